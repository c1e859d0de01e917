//! The commands that read or write the caller's files. The daemon only ever sees bytes.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_protocol::commands::{Command, Download, File, Pdf, SavedFile, Screenshot};
use jawb_protocol::text::line;
use jawb_protocol::{Code, Envelope, Error, Result, limit};
use serde_json::{Map, Value};

use crate::confirm;
use crate::run::Cli;
use crate::target::TargetArgs;

use jawb_protocol::commands::StorageExport;
use std::io::ErrorKind;

/// The files to upload.
pub fn read(paths: &[String]) -> Result<Vec<File>> {
    let mut room = limit::FILE_BYTES as u64;
    let read = |path: &String| {
        let unreadable =
            |error| Error::new(Code::Usage, format!("cannot read {}: {error}", line(path)), "Check the path.");
        let too_large = || Error::new(Code::Limit, "the files are larger than 100 MB", "Upload less at a time.");
        let (file, mut bytes) = (std::fs::File::open(path).map_err(unreadable)?, Vec::new());
        room.checked_sub(file.metadata().map_err(unreadable)?.len()).ok_or_else(too_large)?;
        // A pipe has no size until it has been read.
        room = room
            .checked_sub(file.take(room + 1).read_to_end(&mut bytes).map_err(unreadable)? as u64)
            .ok_or_else(too_large)?;
        let name = Path::new(path).file_name().unwrap_or_default().to_string_lossy().into();
        Ok(File {
            name,
            media: mime_guess::from_path(path).first_raw().unwrap_or_default().into(),
            data: BASE64_STANDARD.encode(bytes),
        })
    };
    paths.iter().map(read).collect()
}

pub fn download(cli: &Cli, mut words: TargetArgs, out: Option<PathBuf>) -> u8 {
    let is_url = matches!(&words.words[..], [word] if word.contains(['/', '.', ':']));
    let url = is_url.then(|| words.words.remove(0));
    match words.optional() {
        Ok(target) => fetch(cli, &Download { target, url }, out),
        Err(error) => cli.output.fail(Download::NAME, error),
    }
}

/// Runs a command that gives a download's bytes, and writes them.
pub fn fetch(cli: &Cli, command: &impl Command<Output = SavedFile>, out: Option<PathBuf>) -> u8 {
    print_saved(cli, confirm::call(cli, command), |file| {
        // Of the page's name for it, only a plain extension is used.
        let extension = file.download.name.rsplit_once('.').map(|(_, extension)| extension);
        let suffix = extension
            .filter(|own| own.len() <= 8 && own.chars().all(|c| c.is_ascii_alphanumeric()))
            .map(|own| format!(".{own}"));
        save(std::mem::take(&mut file.data), out, &suffix.unwrap_or_default()).map(|path| file.path = Some(path))
    })
}

pub fn screenshot(cli: &Cli, mut target: TargetArgs, full: bool, annotate: bool, out: Option<PathBuf>) -> u8 {
    match target.optional() {
        Ok(target) => print_saved(cli, confirm::call(cli, &Screenshot { target, full, annotate }), |image| {
            save(std::mem::take(&mut image.data), out, ".png").map(|path| image.path = Some(path))
        }),
        Err(error) => cli.output.fail(Screenshot::NAME, error),
    }
}

pub fn pdf(cli: &Cli, out: Option<PathBuf>) -> u8 {
    print_saved(cli, confirm::call(cli, &Pdf {}), |pdf| {
        save(std::mem::take(&mut pdf.data), out, ".pdf").map(|path| pdf.path = Some(path))
    })
}

/// Writes a profile's logins to a file that only its owner can read.
pub fn export(cli: &Cli, command: &StorageExport, out: Option<PathBuf>) -> u8 {
    // An approval is spent once, so the place is tried before a person is asked.
    let place = out.as_ref().and_then(|out| std::path::absolute(out).ok());
    let folder = place.as_deref().and_then(Path::parent).map_or_else(std::env::temp_dir, PathBuf::from);
    let draft = tempfile::Builder::new().prefix("jawb-").suffix(".json").tempfile_in(&folder);
    if let Some(error) =
        draft.err().or(place.as_ref().filter(|place| place.is_dir()).map(|_| ErrorKind::IsADirectory.into()))
    {
        return cli.output.fail(StorageExport::NAME, unwritable(out, &error.kind().into()));
    }
    print_saved(cli, confirm::call(cli, command), |exported| {
        let mut write = || {
            let mut file = tempfile::Builder::new().prefix("jawb-").suffix(".json").tempfile_in(&folder)?;
            file.write_all(std::mem::take(&mut exported.content).as_bytes())?;
            let path = match place {
                Some(ref place) => file.persist(place).map(|_| place.clone())?,
                None => file.keep()?.1,
            };
            exported.path = Some(path.to_string_lossy().into());
            Ok(())
        };
        write().map_err(|error| unwritable(out, &error))
    })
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

/// A JSON object, or after `@` the file that holds one.
pub fn json_object(given: &str) -> Result<Map<String, Value>> {
    let json = given
        .strip_prefix('@')
        .map_or(Ok(given.into()), |path| text(std::fs::File::open(path), path, limit::VALUE_BYTES))?;
    serde_json::from_str(&json).map_err(|error| {
        Error::new(
            Code::Usage,
            format!("the input is not a JSON object: {error}"),
            r#"Give one such as '{"query": "tea"}'."#,
        )
    })
}

fn print_saved<T: serde::Serialize + std::fmt::Display>(
    cli: &Cli,
    mut envelope: Envelope<T>,
    save: impl FnOnce(&mut T) -> Result<()>,
) -> u8 {
    match envelope.result.as_mut().map(save) {
        Some(Err(error)) => cli.output.fail(&envelope.command, error),
        _ => cli.output.print(&envelope),
    }
}

/// Writes base64 `data` to `out`, or to a new private file in the temporary folder, and returns where.
fn save(data: String, out: Option<PathBuf>, suffix: &str) -> Result<String> {
    let write = || {
        let bytes = BASE64_STANDARD.decode(data).map_err(std::io::Error::other)?;
        let (mut file, path) = match &out {
            Some(path) => (std::fs::File::create(path)?, std::path::absolute(path)?),
            None => tempfile::Builder::new().prefix("jawb-").suffix(suffix).tempfile()?.keep()?,
        };
        file.write_all(&bytes).map(|()| path.to_string_lossy().into())
    };
    write().map_err(|error| unwritable(out, &error))
}

fn unwritable(out: Option<PathBuf>, error: &std::io::Error) -> Error {
    let message = format!("cannot write {}: {error}", out.unwrap_or_else(std::env::temp_dir).display());
    Error::new(Code::Usage, line(&message), "Give a file in a folder that exists, and that you can write to.")
}
