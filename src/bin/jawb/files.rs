//! The commands that read or write the caller's files. The daemon only ever sees bytes.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_protocol::commands::{Command, Download, File, SavedFile, Screenshot};
use jawb_protocol::text::line;
use jawb_protocol::{Code, Envelope, Error, Result, limit};

use crate::confirm;
use crate::run::Cli;
use crate::target::TargetArgs;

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
    write().map_err(|error: std::io::Error| {
        let place = out.unwrap_or_else(std::env::temp_dir);
        Error::new(
            Code::Usage,
            format!("cannot write {}: {error}", place.display()),
            "Give --out a file in a folder that exists.",
        )
    })
}
