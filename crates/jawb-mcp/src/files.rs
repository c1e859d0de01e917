//! The tools that read or write files, which stay under the working directory.

use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_sdk::files;
use jawb_sdk::folder::Folder;
use jawb_sdk::local_page::is_path;
use jawb_sdk::protocol::commands::{File, Open, OpenFiles, RecordStop, SavedFile, Upload};
use jawb_sdk::protocol::text::line;
use jawb_sdk::protocol::{Code, Command, Envelope, Error, Reason, Result};

use crate::call::{Call, Outcome};
use crate::reply::Reply;

/// `jawb_open`, of an address or of a local page.
pub fn open(mut call: Call) -> Outcome {
    let open: Open = call.command()?;
    if is_path(&open.url) {
        return open_page(call, Path::new(&open.url), false);
    }
    Ok(Reply::of(&call.client.call(&open, &call.options)))
}

/// `jawb_open_files`, which can also let the page reach other origins.
pub fn open_with_choice(mut call: Call) -> Outcome {
    let (path, allows): (PathBuf, Option<bool>) = (call.take("path")?, call.take("allow_other_origins")?);
    open_page(call, &path, allows == Some(true))
}

fn open_page(mut call: Call, path: &Path, allow_other_origins: bool) -> Outcome {
    // The server's own profile is for tabs on the web.
    call.options.profile = None;
    let envelope = match place_of(&call, path).and_then(|place| call.client.local_page(&place)) {
        Ok(page) => call.client.call(&OpenFiles { allow_other_origins, ..page }, &call.options),
        Err(error) => Envelope::new(OpenFiles::NAME, Err(error)),
    };
    Ok(Reply::of(&envelope))
}

pub fn save_video(mut call: Call) -> Outcome {
    let out: Option<PathBuf> = call.take("out")?;
    let out = out.unwrap_or_else(|| format!("jawb-videos/{}.webm", jawb_sdk::protocol::random_hex(4)).into());
    let failed = |error| Ok(Reply::of(&Envelope::<String>::new(RecordStop::NAME, Err(error))));
    // A video is given only once, so its place is tried first.
    let place = match new_file(&call, &out) {
        Ok(_) if !out.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("webm")) => {
            return failed(unwritable(&out, "the video is a .webm file"));
        }
        Ok(place) => place,
        Err(error) => return failed(error),
    };
    let mut envelope = call.ask::<RecordStop>()?;
    if let Some(video) = &mut envelope.result {
        let bytes = BASE64_STANDARD.decode(std::mem::take(&mut video.data)).unwrap_or_default();
        if let Err(error) = write_new(&place, &mut bytes.as_slice()) {
            return failed(unwritable(&out, error));
        }
        video.path = Some(out.to_string_lossy().into());
    }
    Ok(Reply::of(&envelope))
}

fn write_new(place: &Path, bytes: &mut impl std::io::Read) -> std::io::Result<u64> {
    place.parent().map(std::fs::create_dir_all).transpose()?;
    let mut new = std::fs::File::create_new(place)?;
    // A fragment would be taken for the file, and would keep another try from writing it.
    std::io::copy(bytes, &mut new).inspect_err(|_| _ = std::fs::remove_file(place))
}

pub fn upload(mut call: Call) -> Outcome {
    let paths: Vec<PathBuf> = call.take("files")?;
    match read_allowed(&call, &paths) {
        Ok(files) => call.or("files", serde_json::json!(files)).send::<Upload>(),
        Err(error) => Ok(Reply::of(&Envelope::<String>::new(Upload::NAME, Err(error)))),
    }
}

/// Reads the files, or the one folder, that `paths` name. Each file of a folder must pass the same checks as a path.
fn read_allowed(call: &Call, paths: &[PathBuf]) -> Result<Vec<File>> {
    if paths.is_empty() {
        return Err(Error::new(Code::Usage, "files is empty", "Give at least one path."));
    }
    for path in paths {
        let place = place_of(call, path)?;
        if !place.is_file() && !place.is_dir() {
            return Err(Error::new(Code::Usage, line(&format!("{} is no file", path.display())), "Check the path."));
        }
    }
    let Some(folder) = Folder::among(paths)? else { return files::read(paths) };
    for path in folder.files() {
        place_of(call, path)?;
    }
    folder.read()
}

/// Runs a command that gives a download's bytes, and writes them to a new file.
pub fn fetch<C: Command<Output = SavedFile>>(mut call: Call) -> Outcome {
    let out: Option<PathBuf> = call.take("out")?;
    let failed = |error| Ok(Reply::of(&Envelope::<String>::new(C::NAME, Err(error))));
    if let Some(Err(error)) = out.as_ref().map(|out| new_file(&call, out)) {
        return failed(error);
    }
    call.client = call.client.with_tickets();
    let mut envelope = call.ask::<C>()?;
    let Some(file) = &mut envelope.result else { return Ok(Reply::of(&envelope)) };
    let out = out.unwrap_or_else(|| format!("jawb-downloads/{}{}", file.download.id, file.download.suffix()).into());
    let mut save = || {
        let place = new_file(&call, &out)?;
        let mut bytes = call.client.fetch(&file.ticket.take().unwrap_or_default())?;
        write_new(&place, &mut bytes).map_err(|error| unwritable(&out, error))
    };
    if let Err(error) = save() {
        return failed(error);
    }
    file.path = Some(out.to_string_lossy().into());
    Ok(Reply::of(&envelope))
}

/// Where `path` leads. Hidden files hold keys and settings, and a host may start its servers in any folder.
fn place_of(call: &Call, path: &Path) -> Result<PathBuf> {
    let (place, root) = (call.client.local_file(path)?, call.client.local_file(Path::new("."))?);
    let is_hidden = place.iter().skip(root.iter().count()).any(|part| part.as_encoded_bytes().starts_with(b"."));
    let (message, hint) = match (root.parent(), is_hidden) {
        (Some(_), false) => return Ok(place),
        (None, _) => {
            ("the working directory is the whole disk".into(), "The user can start the server in a project's folder.")
        }
        _ => (
            line(&format!("{} is hidden, or in a hidden folder", path.display())),
            "Give a path in which no name begins with a dot.",
        ),
    };
    Err(Error::new(Code::Config, message, hint).with_reason(Reason::OutsideFolder))
}

fn new_file(call: &Call, out: &Path) -> Result<PathBuf> {
    if out.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(unwritable(out, "that names a folder, and no file"));
    }
    Some(place_of(call, out)?).filter(|place| !place.exists()).ok_or_else(|| unwritable(out, "it exists"))
}

fn unwritable(out: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(Code::Usage, line(&format!("cannot write {}: {cause}", out.display())), "Give another name as out.")
}
