//! Downloads on disk, under a key that only this process has.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use jawb_protocol::{Code, Error, Result};
use tempfile::{NamedTempFile, TempPath};

use crate::data_dir::unusable;
use jawb_seal::{Key, SEAL_BYTES};

/// A download is sealed in pieces of this size, so that it is never in memory whole.
const PIECE_BYTES: u64 = 1 << 20;

/// The folder of one daemon's downloads.
pub struct DownloadFolder {
    path: PathBuf,
    key: Key,
}

/// One download. Dropping it removes its file.
pub struct SealedFile {
    path: TempPath,
    key: Key,
    /// The size of what was downloaded.
    pub size: u64,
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

    /// Writes all that `source` gives under a random name.
    pub fn keep(&self, source: &mut dyn Read) -> Result<SealedFile> {
        let mut write = || {
            jawb_os::make_private_dir(&self.path)?;
            let (mut file, path) = NamedTempFile::with_prefix_in("", &self.path)?.into_parts();
            let mut kept = SealedFile { path, key: self.key.clone(), size: 0 };
            let mut piece = Vec::new();
            while source.take(PIECE_BYTES).read_to_end(&mut piece)? > 0 {
                file.write_all(&self.key.seal(&kept.place(kept.size / PIECE_BYTES), &piece))?;
                kept.size += piece.len() as u64;
                piece.clear();
            }
            Ok(kept)
        };
        write().map_err(|error: io::Error| unusable(&self.path, &error))
    }
}

impl SealedFile {
    /// What a piece is bound to, so that it cannot be moved within its file or to another.
    fn place(&self, index: u64) -> String {
        format!("{} {index}", self.path.display())
    }

    /// One piece of what was downloaded, counted from 0. After the last piece, this is empty.
    pub fn piece(&self, index: u64) -> Result<Vec<u8>> {
        let length = self.size.saturating_sub(index * PIECE_BYTES).min(PIECE_BYTES);
        if length == 0 {
            return Ok(Vec::new());
        }
        let mut sealed = Vec::with_capacity((length + SEAL_BYTES) as usize);
        let mut read = || {
            let mut file = std::fs::File::open(&self.path)?;
            file.seek(SeekFrom::Start(index * (PIECE_BYTES + SEAL_BYTES)))?;
            file.take(length + SEAL_BYTES).read_to_end(&mut sealed)
        };
        read().map_err(|error| unusable(&self.path, &error))?;
        let changed = || Error::new(Code::Config, "that download's file has been changed", "Download it again.");
        self.key.open(&self.place(index), &sealed).ok_or_else(changed)
    }
}
