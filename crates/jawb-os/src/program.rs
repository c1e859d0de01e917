//! The process of a code extension.

use std::io;
use std::path::PathBuf;
use std::process::{Child, Command};

use crate::system::{Tree, kill_tree, spawn_tree};

/// A child that is killed with its process group, or on Windows its job, when this is dropped. On Linux it adopts the
/// orphans of what it starts, so that it can find them all.
pub struct Program(Tree);

impl Program {
    /// Starts `command`, with no environment but what a program cannot do without.
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let kept: &[&str] = if cfg!(windows) { &["PATH", "SystemRoot", "TEMP", "TMP"] } else { &["PATH"] };
        command.env_clear().envs(kept.iter().filter_map(|name| Some((name, std::env::var_os(name)?))));
        spawn_tree(command).map(Self)
    }

    /// The child, for its pipes. It must not be waited for.
    pub fn child(&mut self) -> &mut Child {
        &mut self.0.child
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        kill_tree(&mut self.0);
    }
}

/// The working directory of the code extension `id`.
pub fn code_folder(id: &str) -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("jawb-exthost").join(id))
}
