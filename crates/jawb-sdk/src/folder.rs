//! A folder of the caller's that is uploaded whole.

use std::path::{Path, PathBuf};

use jawb_protocol::commands::File;
use jawb_protocol::text::line;
use jawb_protocol::{Code, Error, Result, limit};

use crate::files::{self, cannot_read};

/// A folder, and the files that were in it when it was listed.
pub struct Folder {
    root: PathBuf,
    files: Vec<PathBuf>,
}

impl Folder {
    /// Lists the folder that `paths` name. Returns `None` if they name no folder.
    pub fn among(paths: &[impl AsRef<Path>]) -> Result<Option<Self>> {
        let Some(root) = paths.iter().map(AsRef::as_ref).find(|path| path.is_dir()) else { return Ok(None) };
        if paths.len() > 1 {
            return Err(Error::new(Code::Usage, "a folder is uploaded by itself", "Give one folder, or else files."));
        }
        let mut files = Vec::new();
        list(root, &mut files)?;
        if files.is_empty() {
            let message = format!("{} has no files", line(&root.to_string_lossy()));
            return Err(Error::new(Code::Usage, message, "Check the path."));
        }
        files.sort();
        Ok(Some(Self { root: root.into(), files }))
    }

    /// The path of each file, at any depth.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The files to upload, each with its place in the folder.
    pub fn read(&self) -> Result<Vec<File>> {
        // A path such as `.` does not say what the folder is called.
        let whole = self.root.canonicalize().map_err(|error| cannot_read(&self.root, error))?;
        let name = whole.file_name().unwrap_or_default();
        let mut read = files::read(&self.files)?;
        for (file, path) in read.iter_mut().zip(&self.files) {
            let inside = path.strip_prefix(&self.root).ok().and_then(Path::parent).unwrap_or(Path::new(""));
            let parts: Vec<_> = [name].into_iter().chain(inside).map(|part| part.to_string_lossy()).collect();
            file.folder = Some(parts.join("/"));
        }
        Ok(read)
    }
}

fn list(folder: &Path, files: &mut Vec<PathBuf>) -> Result<()> {
    for entry in std::fs::read_dir(folder).map_err(|error| cannot_read(folder, error))? {
        let entry = entry.map_err(|error| cannot_read(folder, error))?;
        let path = entry.path();
        let kind = entry.file_type().map_err(|error| cannot_read(&path, error))?;
        if kind.is_dir() {
            list(&path, files)?;
        } else if kind.is_file() {
            files.push(path);
        } else {
            // A link could bring in a file from anywhere, which the caller has not named.
            let message = format!("{} is a link or a special file", line(&path.to_string_lossy()));
            return Err(Error::new(Code::Usage, message, "Upload a copy of the folder that has only plain files."));
        }
        if files.len() > limit::FOLDER_FILES {
            return Err(Error::new(Code::Limit, "the folder has more than 5,000 files", "Upload less at a time."));
        }
    }
    Ok(())
}
