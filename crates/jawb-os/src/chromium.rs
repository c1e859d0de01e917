//! Finds Chromium, and runs it as a child that cannot outlive this process.

use std::io::{self, PipeReader, PipeWriter};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;

use crate::system;

const NAMES: [&str; 6] =
    ["chromium", "chromium-browser", "google-chrome-stable", "google-chrome", "chrome", "microsoft-edge"];

/// The executable that `configured` names, or without it the first Chromium in the usual places.
pub fn find_chromium(configured: Option<&Path>) -> Option<PathBuf> {
    match configured {
        Some(path) => which::which(path).ok(),
        None => {
            system::chromium_places().into_iter().chain(NAMES.map(PathBuf::from)).find_map(|p| which::which(p).ok())
        }
    }
}

/// The flags that this machine needs, on top of jawb's own.
pub fn flags_for_this_machine() -> Vec<&'static str> {
    system::chromium_flags()
}

/// A running Chromium. Dropping it kills Chromium and its helpers.
pub struct BrowserProcess {
    tree: system::Tree,
    /// Linux kills the child when the *thread* that started it ends, so that thread waits for this to drop.
    _parent_thread: mpsc::Sender<()>,
}

impl BrowserProcess {
    /// The process id.
    pub fn pid(&self) -> u32 {
        self.tree.child.id()
    }
}

impl Drop for BrowserProcess {
    fn drop(&mut self) {
        system::kill_tree(&mut self.tree);
    }
}

/// Starts `command` with its DevTools pipe, and returns the ends that write commands to it and read its messages.
pub fn spawn_chromium(mut command: Command) -> io::Result<(BrowserProcess, PipeWriter, PipeReader)> {
    let (its_input, commands) = io::pipe()?;
    let (messages, its_output) = io::pipe()?;
    command.stdin(Stdio::null()).stdout(Stdio::null());

    let (started, tree) = mpsc::channel();
    let (_parent_thread, dropped) = mpsc::channel::<()>();
    std::thread::Builder::new().name("chromium-parent".into()).spawn(move || {
        let _ = started.send(system::spawn_with_devtools(command, its_input, its_output));
        let _ = dropped.recv();
    })?;
    let tree = tree.recv().map_err(io::Error::other)??;
    Ok((BrowserProcess { tree, _parent_thread }, commands, messages))
}
