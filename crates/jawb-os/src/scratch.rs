//! The folders that Chromium writes to while it runs.

use std::io;
use std::path::{Path, PathBuf};

/// The link in a scratch folder to its folder in memory.
const LINK: &str = "memory";
const PREFIX: &str = "jawb-browser-";

/// Where `chromium` can keep its scratch folder: `preferred`, unless it is a snap, which cannot reach hidden folders.
pub fn scratch_for(chromium: &Path, preferred: &Path) -> PathBuf {
    let is_snap = chromium.starts_with("/snap")
        || (chromium.ends_with("chromium-browser") && Path::new("/snap/bin/chromium").exists());
    match dirs::home_dir().filter(|_| is_snap) {
        Some(home) => home.join("snap/chromium/common/jawb").join(preferred.to_string_lossy().replace('/', "_")),
        None => preferred.to_owned(),
    }
}

/// Removes a scratch folder, with the folders that belong to it elsewhere.
pub fn remove_scratch(scratch: &Path) -> io::Result<()> {
    if let Some(folder) = std::fs::read_link(scratch.join("SingletonSocket")).ok().as_deref().and_then(Path::parent) {
        // Only these two names are removed, and the folder only if that empties it, wherever the link points.
        let _ = std::fs::remove_file(folder.join("SingletonSocket"));
        let _ = std::fs::remove_file(folder.join("SingletonCookie"));
        let _ = std::fs::remove_dir(folder);
    }
    let is_ours = |folder: &PathBuf| folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with(PREFIX));
    std::fs::read_link(scratch.join(LINK)).ok().filter(is_ours).map_or(Ok(()), |folder| remove(&folder))?;
    remove(scratch)
}

fn remove(folder: &Path) -> io::Result<()> {
    match std::fs::remove_dir_all(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome,
    }
}

/// Makes a private folder that is in memory and goes with `scratch`, if this machine has room for one.
pub fn make_folder_in_memory(scratch: &Path, unique: &str) -> Option<PathBuf> {
    #[cfg(unix)]
    if crate::system::has_shared_memory() && !scratch.to_string_lossy().contains("/snap/chromium/") {
        use std::os::unix::fs::DirBuilderExt;
        let folder = Path::new("/dev/shm").join(format!("{PREFIX}{unique}"));
        // The link comes first, so that no kill leaves a folder that nothing names.
        std::os::unix::fs::symlink(&folder, scratch.join(LINK)).ok()?;
        return std::fs::DirBuilder::new().mode(0o700).create(&folder).ok().map(|()| folder);
    }
    let _ = (scratch, unique);
    None
}
