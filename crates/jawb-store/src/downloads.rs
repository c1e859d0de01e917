//! Downloads on disk, each under a key that only this process has.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use jawb_protocol::{Code, Error, Result};
use jawb_seal::{PieceOpener, PieceSealer, TAG_BYTES};
use tempfile::{NamedTempFile, TempPath};

use crate::data_dir::unusable;

/// A download is sealed in pieces of this size, so that it is never in memory whole.
const PIECE_BYTES: u64 = 1 << 20;
const SEALED_PIECE_BYTES: u64 = PIECE_BYTES + TAG_BYTES;

/// The folder of one daemon's downloads.
pub struct DownloadFolder {
    path: PathBuf,
}

/// One download. Dropping it removes its file.
pub struct SealedFile {
    path: TempPath,
    opener: PieceOpener,
    /// The size of what was downloaded.
    pub size: u64,
}

impl DownloadFolder {
    pub(crate) fn new(path: PathBuf) -> Self {
        let folder = Self { path };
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
            let mut sealer = PieceSealer::random();
            let mut size = 0;
            let mut piece = Vec::with_capacity(SEALED_PIECE_BYTES as usize);
            while source.take(PIECE_BYTES).read_to_end(&mut piece)? > 0 {
                size += piece.len() as u64;
                sealer.seal(&mut piece);
                file.write_all(&piece)?;
                piece.clear();
            }
            Ok(SealedFile { path, opener: sealer.finish(), size })
        };
        write().map_err(|error: io::Error| unusable(&self.path, &error))
    }
}

impl SealedFile {
    /// One piece of what was downloaded, counted from 0. After the last piece, this is empty.
    pub fn piece(&self, index: u64) -> Result<Vec<u8>> {
        let length = self.size.saturating_sub(index * PIECE_BYTES).min(PIECE_BYTES);
        if length == 0 {
            return Ok(Vec::new());
        }
        let mut sealed = Vec::with_capacity((length + TAG_BYTES) as usize);
        let mut read = || {
            let mut file = std::fs::File::open(&self.path)?;
            file.seek(SeekFrom::Start(index * SEALED_PIECE_BYTES))?;
            file.take(length + TAG_BYTES).read_to_end(&mut sealed)
        };
        read().map_err(|error| unusable(&self.path, &error))?;
        let changed = || Error::new(Code::Config, "that download's file has been changed", "Download it again.");
        self.opener.open(index, sealed).ok_or_else(changed)
    }
}
