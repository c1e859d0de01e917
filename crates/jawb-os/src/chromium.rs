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

/// Where `chromium` can keep its scratch folder: `preferred`, unless it is a snap, which cannot reach hidden folders.
pub fn scratch_for(chromium: &Path, preferred: &Path) -> PathBuf {
    let is_snap = chromium.starts_with("/snap")
        || (chromium.ends_with("chromium-browser") && Path::new("/snap/bin/chromium").exists());
    match dirs::home_dir().filter(|_| is_snap) {
        Some(home) => home.join("snap/chromium/common/jawb").join(preferred.to_string_lossy().replace('/', "_")),
        None => preferred.to_owned(),
    }
}

/// Removes a scratch folder, with the socket folder that Chromium keeps outside it.
pub fn remove_scratch(scratch: &Path) -> io::Result<()> {
    if let Some(folder) = std::fs::read_link(scratch.join("SingletonSocket")).ok().as_deref().and_then(Path::parent) {
        // Only these two names are removed, and the folder only if that empties it, wherever the link points.
        let _ = std::fs::remove_file(folder.join("SingletonSocket"));
        let _ = std::fs::remove_file(folder.join("SingletonCookie"));
        let _ = std::fs::remove_dir(folder);
    }
    match std::fs::remove_dir_all(scratch) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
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
