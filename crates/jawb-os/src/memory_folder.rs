//! Private folders in `/dev/shm`. Only Linux has that, so elsewhere none is ever made.
//!
//! A folder is locked for as long as its process uses it. One that is not locked was left by a process that was killed.

use std::fs::File;
use std::path::{Path, PathBuf};

const SHARED_MEMORY: &str = "/dev/shm";
const PREFIX: &str = "jawb-browser-";
/// With less room than this, Chromium's files and its shared memory go to the disk.
const FREE_BYTES_TO_BEGIN: u64 = 1 << 30;
/// A download leaves this much room, since Chromium's pages crash without any.
const FREE_BYTES_TO_LEAVE: u64 = 256 << 20;

/// A folder in memory that no other process of jawb's removes while this value lives.
pub struct MemoryFolder {
    path: PathBuf,
    lock: File,
}

impl MemoryFolder {
    /// Makes a folder, if this machine has room for one. A link named `memory` in `scratch` shows where it is.
    pub fn create(scratch: &Path, unique: &str) -> Option<Self> {
        // A snap may not use a folder there.
        if !has_shared_memory() || scratch.to_string_lossy().contains("/snap/chromium/") {
            return None;
        }
        let path = Path::new(SHARED_MEMORY).join(format!("{PREFIX}{unique}"));
        #[cfg(unix)]
        {
            use std::os::unix::fs::DirBuilderExt;
            std::fs::DirBuilder::new().mode(0o700).create(&path).ok()?;
            std::os::unix::fs::symlink(&path, scratch.join("memory")).ok()?;
        }
        // Another daemon may take the folder for abandoned before it is locked.
        Some(Self { lock: lock(&path)?, path }).filter(Self::is_there)
    }

    /// Where it is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it still exists. Some systems empty `/dev/shm` at a logout, and any user can then take the name.
    pub fn is_there(&self) -> bool {
        is_open_as(&self.path, &self.lock)
    }
}

/// Removes this user's folders that no process is using.
pub(crate) fn remove_abandoned() {
    let entries = std::fs::read_dir(SHARED_MEMORY).into_iter().flatten().flatten();
    for entry in entries.filter(|entry| entry.file_name().to_string_lossy().starts_with(PREFIX)) {
        let folder = entry.path();
        if is_own_folder(&folder)
            && let Some(_lock) = lock(&folder)
        {
            let _ = std::fs::remove_dir_all(folder);
        }
    }
}

/// Whether `folder` is in memory, and `bytes` more in it would leave Chromium's pages too little room.
pub fn would_fill_memory(folder: &Path, bytes: u64) -> bool {
    folder.starts_with(SHARED_MEMORY) && free_bytes() < bytes.saturating_add(FREE_BYTES_TO_LEAVE)
}

/// Whether `/dev/shm` has room for a Chromium.
pub(crate) fn has_shared_memory() -> bool {
    free_bytes() >= FREE_BYTES_TO_BEGIN
}

fn lock(folder: &Path) -> Option<File> {
    File::open(folder).ok().filter(|handle| handle.try_lock().is_ok())
}

#[cfg(unix)]
fn is_own_folder(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    std::fs::symlink_metadata(path).is_ok_and(|found| found.is_dir() && found.uid() == crate::system::user_id())
}

/// Whether `path` still names the folder that `handle` was opened on.
#[cfg(unix)]
fn is_open_as(path: &Path, handle: &File) -> bool {
    use std::os::unix::fs::MetadataExt;
    match (std::fs::symlink_metadata(path), handle.metadata()) {
        (Ok(named), Ok(open)) => (named.dev(), named.ino()) == (open.dev(), open.ino()) && is_own_folder(path),
        _ => false,
    }
}

#[cfg(unix)]
fn free_bytes() -> u64 {
    crate::system::free_shared_memory()
}

#[cfg(not(unix))]
fn is_own_folder(_: &Path) -> bool {
    false
}

#[cfg(not(unix))]
fn is_open_as(_: &Path, _: &File) -> bool {
    false
}

#[cfg(not(unix))]
fn free_bytes() -> u64 {
    0
}
