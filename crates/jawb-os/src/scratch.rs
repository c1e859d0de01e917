//! The folders that Chromium writes to while it runs.

use std::io;
use std::path::{Path, PathBuf};

/// Where `chromium` can keep its scratch folder: `preferred`, unless it is a snap, which cannot reach hidden folders.
pub fn scratch_for(chromium: &Path, preferred: &Path) -> PathBuf {
    let is_snap = chromium.starts_with("/snap")
        || (chromium.ends_with("chromium-browser") && Path::new("/snap/bin/chromium").exists());
    match dirs::home_dir().filter(|_| is_snap) {
        Some(home) => home.join("snap/chromium/common/jawb").join(preferred.to_string_lossy().replace('/', "_")),
        None => preferred.to_owned(),
    }
}

/// Removes a scratch folder with its socket's folder, and every folder in memory that is no longer in use.
pub fn remove_scratch(scratch: &Path) -> io::Result<()> {
    if let Some(folder) = std::fs::read_link(scratch.join("SingletonSocket")).ok().as_deref().and_then(Path::parent) {
        // Only these two names are removed, and the folder only if that empties it, wherever the link points.
        let _ = std::fs::remove_file(folder.join("SingletonSocket"));
        let _ = std::fs::remove_file(folder.join("SingletonCookie"));
        let _ = std::fs::remove_dir(folder);
    }
    crate::memory_folder::remove_abandoned();
    match std::fs::remove_dir_all(scratch) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}
