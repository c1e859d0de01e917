//! The keyfile, for a machine without a key store.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use jawb_protocol::text::line;
use jawb_protocol::{Code, Error, Hint, Reason, Result, hint};
use sha2::{Digest, Sha256};
use zeroize::Zeroizing;

use crate::DataDir;
use jawb_seal::Key;

/// The file in the data directory that says where its keyfile is.
pub(crate) const POINTER: &str = "keyfile.json";
const MARK: &str = "jawb-key-";
const VERSION: &str = "1";
const BYTES: std::ops::RangeInclusive<usize> = 32..=4096;

fn fault(path: &Path, cause: impl std::fmt::Display, hint: impl Into<Hint>) -> Error {
    Error::new(Code::Config, line(&format!("the keyfile {} {cause}", path.display())), hint)
        .with_reason(Reason::BadKeyfile)
}

/// A key that lies beside what it encrypts would be copied with it.
fn check_place(path: &Path, data_dir: &Path) -> Result<()> {
    let real = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        path.ancestors().find_map(|up| Some(up.canonicalize().ok()?.join(path.strip_prefix(up).ok()?)))
    };
    match real(path).zip(real(data_dir)) {
        Some((file, dir)) if file.starts_with(&dir) => {
            Err(fault(path, "is in the data directory", "Keep it elsewhere, such as ~/.config/jawb.key."))
        }
        _ => Ok(()),
    }
}

/// Writes a new keyfile that only its owner can read. It never replaces a file.
pub fn create(path: &Path, data_dir: &Path) -> Result<()> {
    check_place(path, data_dir)?;
    let write = || {
        let path = std::path::absolute(path)?;
        let folder = path.parent().unwrap_or(&path);
        std::fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        writeln!(file, "{MARK}{VERSION} {}", Key::random().to_hex())?;
        file.as_file().sync_all()?;
        file.persist_noclobber(&path)?;
        Ok(())
    };
    write().map_err(|error: io::Error| match error.kind() {
        io::ErrorKind::AlreadyExists => {
            fault(path, "already exists, and is left as it is", "Set JAWB_VAULT_KEYFILE to it, or give another path.")
        }
        kind => fault(path, format_args!("cannot be written: {kind}"), "Give a path that you can write to."),
    })
}

#[derive(serde::Deserialize)]
struct Pointer {
    path: PathBuf,
}

/// Has every later daemon of `dir` use the keyfile at `path`, unless it is given another.
pub fn remember(dir: &DataDir, path: &Path) -> Result<()> {
    dir.store(POINTER, &serde_json::json!({ "format": 1, "path": path.to_string_lossy() }))
}

/// The keyfile that [`remember`] has been given.
pub fn remembered(dir: &DataDir) -> Result<Option<PathBuf>> {
    Ok(dir.load::<Pointer>(POINTER, 1)?.map(|pointer| pointer.path))
}

pub(crate) fn read(path: &Path, data_dir: &Path) -> Result<Key> {
    check_place(path, data_dir)?;
    let mut bytes = Zeroizing::new(Vec::new());
    let most = *BYTES.end() as u64 + 1;
    std::fs::File::open(path).and_then(|file| file.take(most).read_to_end(&mut bytes)).map_err(|error| {
        let hint = hint![
            "Correct JAWB_VAULT_KEYFILE and ",
            run("daemon restart"),
            ", or make it with `jawb setup keyfile PATH`."
        ];
        fault(path, format_args!("cannot be read: {error}"), hint)
    })?;
    parse(&bytes).map_err(|(cause, hint)| fault(path, cause, hint))
}

/// jawb's own form, or else any random bytes that the user has made.
fn parse(bytes: &[u8]) -> Result<Key, (&'static str, &'static str)> {
    let content = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes).trim_ascii();
    let text = Zeroizing::new(String::from_utf8_lossy(content).to_ascii_lowercase());
    match text.strip_prefix(MARK).map(|rest| rest.split_once(char::is_whitespace).unwrap_or((rest, ""))) {
        Some((VERSION, hex)) => Key::from_hex(hex.trim()).ok_or(("is damaged", "Put your copy of it back.")),
        Some(_) => Err(("is of a newer jawb", "Upgrade jawb.")),
        None if text.replace('\0', "").contains(MARK) => Err(("is not one line of UTF-8", "Save it as it was made.")),
        None if BYTES.contains(&bytes.len()) && !content.is_empty() => Ok(Key::new(Sha256::digest(content).into())),
        None => Err(("does not have 32 to 4096 bytes", "Make one with `jawb setup keyfile PATH`.")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_keyfile_gives_the_same_key_however_it_was_saved_or_says_why_not() {
        let hex = "0f".repeat(32);
        let clean = format!("jawb-key-1 {hex}");
        for saved in [format!("{clean}\n"), format!("\u{FEFF}{clean}\r\n\r\n"), clean.to_uppercase()] {
            assert_eq!(parse(saved.as_bytes()).unwrap().to_hex(), hex);
        }
        let wide: Vec<u8> = clean.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let newer = clean.replace("-1", "-2");
        let faults =
            [&clean.as_bytes()[..60], newer.as_bytes(), &wide, b"short"].map(|bytes| parse(bytes).err().unwrap().0);
        assert_eq!(
            faults,
            ["is damaged", "is of a newer jawb", "is not one line of UTF-8", "does not have 32 to 4096 bytes"]
        );
        assert_ne!(parse(&[7; 32]).unwrap().to_hex(), parse(&[8; 32]).unwrap().to_hex());
    }
}
