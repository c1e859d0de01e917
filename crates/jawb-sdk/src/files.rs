//! The caller's own files. The daemon only ever sees their bytes.

use std::io::Read;
use std::path::{Component, Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_protocol::commands::File;
use jawb_protocol::text::line;
use jawb_protocol::{Code, Error, Reason, Result, limit};

use crate::Client;

pub(crate) fn cannot_read(path: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(Code::Usage, format!("cannot read {}: {cause}", line(&path.to_string_lossy())), "Check the path.")
}

/// The files to upload.
pub fn read(paths: &[impl AsRef<Path>]) -> Result<Vec<File>> {
    let mut room = limit::FILE_BYTES as u64;
    let mut read = |path: &Path| {
        let unreadable = |error: std::io::Error| cannot_read(path, error);
        let too_large = || Error::new(Code::Limit, "the files are larger than 100 MB", "Upload less at a time.");
        let (file, mut bytes) = (std::fs::File::open(path).map_err(unreadable)?, Vec::new());
        room.checked_sub(file.metadata().map_err(unreadable)?.len()).ok_or_else(too_large)?;
        // A pipe has no size until it has been read.
        room = room
            .checked_sub(file.take(room + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64)
            .ok_or_else(too_large)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        // The rest of the fields exist only with the feature `latest`.
        Ok(File {
            name,
            media: mime_guess::from_path(path).first_raw().unwrap_or_default().into(),
            data: BASE64_STANDARD.encode(bytes),
            ..File::default()
        })
    };
    paths.iter().map(|path| read(path.as_ref())).collect()
}

/// Up to `most` bytes of UTF-8, without a byte order mark. `name` is for the errors.
pub fn text(source: std::io::Result<impl Read>, name: &str, most: usize) -> Result<String> {
    let mut text = String::new();
    let read = source.and_then(|source| source.take(most as u64 + 1).read_to_string(&mut text));
    match read {
        Ok(length) if length > most => Err(Error::new(
            Code::Limit,
            format!("{} is larger than {} MB", line(name), most >> 20),
            "Give less at a time.",
        )),
        Ok(_) => Ok(text.strip_prefix('\u{FEFF}').unwrap_or(&text).into()),
        Err(error) => Err(Error::new(
            Code::Usage,
            format!("cannot read {}: {error}", line(name)),
            "Check that it exists, and is saved as UTF-8.",
        )),
    }
}

impl Client {
    /// Where `path` leads, if that is under the working directory and is none of jawb's own files. It need not exist.
    pub fn local_file(&self, path: &Path) -> Result<PathBuf> {
        let refused = |why: &str| {
            let hint = "Give a path under the working directory, without `..` or a link that leads out.";
            Error::new(Code::Config, line(&format!("{} {why}", path.display())), hint)
                .with_reason(Reason::OutsideFolder)
        };
        let root = Path::new(".").canonicalize().map_err(|_| refused("is in a working directory that has gone"))?;
        let place = resolved(&root.join(path)).filter(|place| place.starts_with(&root));
        let place = place.ok_or_else(|| refused("leads out of the working directory"))?;
        if self.own_files().iter().any(|own| place.starts_with(own)) {
            return Err(refused("is one of jawb's own files"));
        }
        Ok(place)
    }

    /// The data directory and the keyfiles, which no page may get.
    pub(crate) fn own_files(&self) -> Vec<PathBuf> {
        let keyfiles = [std::env::var_os("JAWB_VAULT_KEYFILE").map(PathBuf::from), jawb_os::usual_keyfile()];
        let keyfiles = keyfiles.iter().flatten().map(PathBuf::as_path);
        keyfiles.chain([self.data_dir()]).flat_map(Path::canonicalize).collect()
    }
}

/// `path` through the links in as much of it as exists, unless it has `..` or a link to nothing.
fn resolved(path: &Path) -> Option<PathBuf> {
    let existing = path.ancestors().find(|up| up.symlink_metadata().is_ok())?;
    let mut place = existing.canonicalize().ok()?;
    place.extend(path.strip_prefix(existing).ok()?);
    path.components().all(|part| part != Component::ParentDir).then_some(place)
}
