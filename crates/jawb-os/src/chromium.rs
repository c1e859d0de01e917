//! Finds Chromium, and runs it as a child that cannot outlive this process.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{self, PipeReader, PipeWriter};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::mpsc;

use crate::system;

const NAMES: [&str; 7] = [
    "chromium",
    "chromium-browser",
    "google-chrome-stable",
    "google-chrome",
    "chrome",
    "microsoft-edge",
    "microsoft-edge-stable",
];

/// The executable that `configured` names, or without it the first Chromium in the usual places. A snap comes last.
pub fn find_chromium(configured: Option<&Path>) -> Option<PathBuf> {
    match configured {
        Some(path) => which::which(path).ok(),
        None => best_of(system::chromium_places().into_iter().chain(NAMES.map(PathBuf::from))),
    }
}

/// The first of `candidates` that is installed and is no snap, or else the first snap.
fn best_of(candidates: impl Iterator<Item = PathBuf>) -> Option<PathBuf> {
    candidates.filter_map(|candidate| which::which(candidate).ok()).min_by_key(|found| is_snap(found))
}

/// Whether `path` is a snap, or Ubuntu's script that starts one. A snap cannot write to jawb's data directory.
pub fn is_snap(path: &Path) -> bool {
    const LONGEST_SCRIPT: u64 = 16 << 10;
    let is_small = path.metadata().is_ok_and(|file| file.len() < LONGEST_SCRIPT);
    path.starts_with("/snap")
        || path.canonicalize().is_ok_and(|real| real.ends_with("bin/snap"))
        || (is_small && std::fs::read_to_string(path).is_ok_and(|script| script.contains("/snap/bin/")))
}

/// The user agent that the Chromium at `path` sends when it has a window, if it says which version it is.
pub fn usual_user_agent(path: &Path) -> Option<String> {
    let platform = match std::env::consts::OS {
        "windows" => "Windows NT 10.0; Win64; x64",
        "macos" => "Macintosh; Intel Mac OS X 10_15_7",
        _ => "X11; Linux x86_64",
    };
    let remembered = version_file(path).and_then(|file| std::fs::read_to_string(file).ok());
    let major =
        remembered.as_deref().and_then(major_in).or_else(|| major_in(&system::chromium_version_words(path)?))?;
    Some(format!("Mozilla/5.0 ({platform}) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/{major}.0.0.0 Safari/537.36"))
}

/// Keeps the version that the Chromium at `path` has given, such as `Chrome/156.0.1.2`, so that the next start need not ask.
pub fn remember_version(path: &Path, version: &str) {
    let Some(file) = version_file(path) else { return };
    if std::fs::read_to_string(&file).is_ok_and(|remembered| remembered == version) {
        return;
    }
    let _ = file.parent().map(std::fs::create_dir_all);
    let _ = std::fs::write(file, version);
}

/// The file in the cache folder for the program that is now at `path`.
fn version_file(path: &Path) -> Option<PathBuf> {
    let mut hasher = DefaultHasher::new();
    (path, path.metadata().ok()?.modified().ok()?).hash(&mut hasher);
    Some(dirs::cache_dir()?.join(format!("jawb/chromium-{:016x}", hasher.finish())))
}

/// The major version in words such as `Chrome/156.0.1.2`.
pub fn major_in(words: &str) -> Option<u32> {
    words.split([' ', '/']).find_map(|word| word.split_once('.')?.0.parse().ok())
}

/// Whether this process could show a window.
pub fn has_display() -> bool {
    let is_set = |name: &str| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    !cfg!(target_os = "linux") || is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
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

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn another_browser_is_preferred_to_the_script_that_starts_a_snap() {
        let folder = tempfile::tempdir().unwrap();
        let program = |name: &str, script: &str| {
            let path = folder.path().join(name);
            std::fs::write(&path, script).unwrap();
            std::fs::set_permissions(&path, PermissionsExt::from_mode(0o755)).unwrap();
            path
        };
        let snap = program("chromium", "#!/bin/sh\nexec /snap/bin/chromium\n");
        let edge = program("microsoft-edge", "#!/bin/sh\n");
        let absent = folder.path().join("chrome");
        assert_eq!(best_of([snap.clone(), absent.clone(), edge.clone()].into_iter()), Some(edge));
        assert_eq!(best_of([absent, snap.clone()].into_iter()), Some(snap));
    }
}
