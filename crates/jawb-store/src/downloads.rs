//! Downloads on disk, under a key that only this process has.

use std::io::Write;
use std::path::PathBuf;

use jawb_protocol::{Code, Error, Result};
use tempfile::{NamedTempFile, TempPath};

use crate::data_dir::unusable;
use crate::seal::Key;

/// The folder of one daemon's downloads.
pub struct DownloadFolder {
    path: PathBuf,
    key: Key,
}

/// One download. Dropping it removes its file.
pub struct SealedFile {
    path: TempPath,
    key: Key,
}

impl DownloadFolder {
    pub(crate) fn new(path: PathBuf) -> Self {
        let folder = Self { path, key: Key::random() };
        folder.clear();
        folder
    }

    /// Removes every download.
    pub fn clear(&self) {
        let _ = std::fs::remove_dir_all(&self.path);
    }

    /// Writes `bytes` under a random name.
    pub fn keep(&self, bytes: &[u8]) -> Result<SealedFile> {
        let write = || {
            jawb_os::make_private_dir(&self.path)?;
            let mut file = NamedTempFile::with_prefix_in("", &self.path)?;
            let sealed = self.key.seal(&file.path().to_string_lossy(), bytes);
            file.write_all(&sealed).map(|()| SealedFile { path: file.into_temp_path(), key: self.key.clone() })
        };
        write().map_err(|error| unusable(&self.path, &error))
    }
}

impl SealedFile {
    /// What was downloaded.
    pub fn read(&self) -> Result<Vec<u8>> {
        let sealed = std::fs::read(&self.path).map_err(|error| unusable(&self.path, &error))?;
        let changed = || Error::new(Code::Config, "that download's file has been changed", "Download it again.");
        self.key.open(&self.path.to_string_lossy(), &sealed).ok_or_else(changed)
    }
}
