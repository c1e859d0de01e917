//! The copies of uploaded folders. A page reads such a folder's files later, so its session keeps the copy.

use std::path::{Path, PathBuf};

use super::Session;

const MOST_KEPT: usize = 4;

/// A place for a copy of a folder. Dropping this deletes the copy.
pub struct FolderCopy(PathBuf);

impl FolderCopy {
    pub fn new(session: &Session) -> Self {
        Self(session.download_folder.join(format!("upload-{}", jawb_protocol::random_hex(8))))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for FolderCopy {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.0);
    }
}

impl Session {
    /// Keeps `copy` until the session ends, or until several newer folders have been uploaded.
    pub(crate) fn keep_folder(&self, copy: FolderCopy) {
        let mut folders = self.uploaded_folders.lock();
        folders.push_front(copy);
        folders.truncate(MOST_KEPT);
    }
}
