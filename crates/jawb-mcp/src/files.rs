//! The tools that read or write files, which stay under the working directory.

use std::io::Write;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_sdk::files;
use jawb_sdk::protocol::commands::{SavedFile, Upload};
use jawb_sdk::protocol::text::line;
use jawb_sdk::protocol::{Code, Command, Envelope, Error, Result};

use crate::call::{Call, Outcome};
use crate::reply::Reply;

pub fn upload(mut call: Call) -> Outcome {
    let paths: Vec<PathBuf> = call.take("files")?;
    let places: Result<Vec<_>> = paths.iter().map(|path| call.client.local_file(path)).collect();
    match places.and_then(|places| files::read(&places)) {
        Ok(files) => call.or("files", serde_json::json!(files)).send::<Upload>(),
        Err(error) => Ok(Reply::of(&Envelope::<String>::new(Upload::NAME, Err(error)))),
    }
}

/// Runs a command that gives a download's bytes, and writes them to a new file.
pub fn fetch<C: Command<Output = SavedFile>>(mut call: Call) -> Outcome {
    let out: Option<PathBuf> = call.take("out")?;
    let failed = |error| Ok(Reply::of(&Envelope::<String>::new(C::NAME, Err(error))));
    if let Some(Err(error)) = out.as_ref().map(|out| new_file(&call, out)) {
        return failed(error);
    }
    let mut envelope = call.ask::<C>()?;
    let Some(file) = &mut envelope.result else { return Ok(Reply::of(&envelope)) };
    let out = out.unwrap_or_else(|| format!("jawb-downloads/{}{}", file.download.id, file.download.suffix()).into());
    let mut write = |place: PathBuf| {
        let bytes = BASE64_STANDARD.decode(std::mem::take(&mut file.data)).map_err(std::io::Error::other)?;
        place.parent().map(std::fs::create_dir_all).transpose()?;
        std::fs::File::create_new(place)?.write_all(&bytes)
    };
    if let Err(error) = new_file(&call, &out).and_then(|place| write(place).map_err(|error| unwritable(&out, error))) {
        return failed(error);
    }
    file.path = Some(out.to_string_lossy().into());
    Ok(Reply::of(&envelope))
}

fn new_file(call: &Call, out: &Path) -> Result<PathBuf> {
    Some(call.client.local_file(out)?).filter(|place| !place.exists()).ok_or_else(|| unwritable(out, "it exists"))
}

fn unwritable(out: &Path, cause: impl std::fmt::Display) -> Error {
    Error::new(Code::Usage, line(&format!("cannot write {}: {cause}", out.display())), "Give another name as out.")
}
