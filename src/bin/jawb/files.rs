//! The commands that read or write the caller's files. The daemon only ever sees bytes.

use std::io::{BufReader, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use base64::prelude::BASE64_STANDARD;
use base64::read::DecoderReader;
use jawb_protocol::commands::{Command, Download, File, Pdf, Purchases, SavedFile, Screenshot, StorageExport};
use jawb_protocol::text::line;
use jawb_protocol::{Code, Envelope, Error, Result, hint, limit};
pub use jawb_sdk::files::{read, text};
use jawb_sdk::folder::Folder;
use serde_json::{Map, Value};

use crate::confirm;
use crate::output::Output;
use crate::run::Cli;
use crate::target::TargetArgs;

/// Writing a large file in smaller pieces takes noticeably longer.
const WRITE_BYTES: usize = 256 << 10;

/// Reads the files, or the one folder, that `paths` name.
pub fn to_upload(paths: &[String]) -> Result<Vec<File>> {
    match Folder::among(paths)? {
        Some(folder) => folder.read(),
        None => read(paths),
    }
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
    let cli = &Cli {
        client: cli.client.clone().with_tickets(),
        options: cli.options.clone(),
        output: Output::new(cli.output.json),
    };
    print_saved(cli, confirm::call(cli, command), |file| {
        let bytes = cli.client.fetch(&file.ticket.take().unwrap_or_default())?;
        write(bytes, out, &file.download.suffix()).map(|path| file.path = Some(path))
    })
}

pub fn screenshot(cli: &Cli, mut target: TargetArgs, full: bool, annotate: bool, out: Option<PathBuf>) -> u8 {
    match target.optional() {
        Ok(target) => {
            print_saved(cli, confirm::call(cli, &Screenshot { target, full, annotate, max_side: None }), |image| {
                save(std::mem::take(&mut image.data), out, ".png").map(|path| image.path = Some(path))
            })
        }
        Err(error) => cli.output.fail(Screenshot::NAME, error),
    }
}

pub fn pdf(cli: &Cli, out: Option<PathBuf>) -> u8 {
    print_saved(cli, confirm::call(cli, &Pdf {}), |pdf| {
        save(std::mem::take(&mut pdf.data), out, ".pdf").map(|path| pdf.path = Some(path))
    })
}

/// Lists orders. With `out`, it writes the picture of the one order that was asked for.
pub fn purchases(cli: &Cli, command: &Purchases, out: Option<PathBuf>) -> u8 {
    print_saved(cli, confirm::call(cli, command), |list| {
        let picture = list.purchases.first_mut().and_then(|purchase| purchase.picture.take());
        match (picture, out) {
            (Some(picture), Some(out)) => {
                let path = save(picture, Some(out), ".jpg")?;
                crate::output::tell(format_args!("picture: {}\n", line(&path)));
                Ok(())
            }
            (None, Some(_)) => {
                let hint = hint![
                    "Leave ",
                    flag("out"),
                    " out. The newest 200 orders keep a picture, if their page could be drawn."
                ];
                Err(Error::new(Code::NotFound, "that order has no picture", hint))
            }
            (_, None) => Ok(()),
        }
    })
}

/// Writes a profile's logins to a file that only its owner can read.
pub fn export(cli: &Cli, command: &StorageExport, out: Option<PathBuf>) -> u8 {
    // An approval is spent once, so the place is tried before a person is asked.
    let place = out.as_ref().and_then(|out| std::path::absolute(out).ok());
    let folder = place.as_deref().and_then(Path::parent).map_or_else(std::env::temp_dir, PathBuf::from);
    if let Err(error) = check_writable(place.as_ref().unwrap_or(&folder.join("jawb.json"))) {
        return cli.output.fail(StorageExport::NAME, error);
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

/// Fails unless a file can be made at `out`.
pub fn check_writable(out: &Path) -> Result<()> {
    let tried = std::path::absolute(out).and_then(|place| match place.parent() {
        Some(folder) if !place.is_dir() => draft_in(folder).map(drop),
        _ => Err(ErrorKind::IsADirectory.into()),
    });
    // The error's own text would name the draft, which the caller has never heard of.
    tried.map_err(|error| match error.kind() {
        ErrorKind::NotFound => unwritable(Some(out.into()), &std::io::Error::other("its folder does not exist")),
        kind => unwritable(Some(out.into()), &kind.into()),
    })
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

pub fn print_saved<T: serde::Serialize + std::fmt::Display>(
    cli: &Cli,
    mut envelope: Envelope<T>,
    save: impl FnOnce(&mut T) -> Result<()>,
) -> u8 {
    match envelope.result.as_mut().map(save) {
        Some(Err(error)) => cli.output.fail(&envelope.command, error),
        _ => cli.output.print(&envelope),
    }
}

/// Like [`write`], for `data` in base64.
pub fn save(data: String, out: Option<PathBuf>, suffix: &str) -> Result<String> {
    write(DecoderReader::new(data.as_bytes(), &BASE64_STANDARD), out, suffix)
}

/// Writes `bytes` to `out`, or to a new private file in the temporary folder, and returns where.
fn write(bytes: impl Read, out: Option<PathBuf>, suffix: &str) -> Result<String> {
    let mut bytes = BufReader::with_capacity(WRITE_BYTES, bytes);
    let mut write = || {
        let place = out.as_deref().map(std::path::absolute).transpose()?;
        // A device, a pipe or a link is written through.
        if let Some(place) = place.as_ref().filter(|place| place.symlink_metadata().is_ok_and(|own| !own.is_file())) {
            std::io::copy(&mut bytes, &mut std::fs::File::create(place)?)?;
            return Ok(place.to_string_lossy().into());
        }
        // An earlier file of that name stays until the new one is whole.
        let mut draft = match place.as_deref().and_then(Path::parent) {
            Some(folder) => draft_in(folder)?,
            None => tempfile::Builder::new().prefix("jawb-").suffix(suffix).tempfile()?,
        };
        std::io::copy(&mut bytes, &mut draft)?;
        let path = match place {
            Some(place) => draft.persist(&place).map(|_| place)?,
            None => draft.keep()?.1,
        };
        Ok(path.to_string_lossy().into())
    };
    write().map_err(|error| unwritable(out, &error))
}

/// A new file with the permissions that the user's files usually get.
fn draft_in(folder: &Path) -> std::io::Result<tempfile::NamedTempFile> {
    tempfile::Builder::new().prefix(".jawb-").make_in(folder, |path| std::fs::File::create_new(path))
}

fn unwritable(out: Option<PathBuf>, error: &std::io::Error) -> Error {
    let message = format!("cannot write {}: {error}", out.unwrap_or_else(std::env::temp_dir).display());
    Error::new(Code::Usage, line(&message), "Give a file in a folder that exists, and that you can write to.")
}
