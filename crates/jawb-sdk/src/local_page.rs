//! A page on the caller's disk, with the files of its folder that it may load.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_protocol::commands::OpenFiles;
use jawb_protocol::text::line;
use jawb_protocol::{Code, Error, Result, limit};

use crate::Client;
use crate::files::cannot_read;

const PAGE_ENDINGS: [&str; 4] = ["html", "htm", "xhtml", "svg"];
/// A folder of this name is left out if the whole would be too large with it.
const DEPENDENCIES: &str = "node_modules";

/// Whether `given` is written as a path, and so is no address.
pub fn is_path(given: &str) -> bool {
    given == "."
        || ["./", "../", ".\\", "..\\"].iter().any(|start| given.starts_with(start))
        || Path::new(given).is_absolute()
}

/// The files that are offered so far.
struct Listing<'a> {
    root: &'a Path,
    own_files: &'a [PathBuf],
    has_dependencies: bool,
    /// Each file's place, by its path from the root.
    files: BTreeMap<String, PathBuf>,
    bytes: u64,
}

impl Client {
    /// The command that opens the page at `path`, which is a file or a folder with an `index.html`.
    ///
    /// It has the files of the page's folder, but for hidden ones, jawb's own, and links that lead out of the folder.
    pub fn local_page(&self, path: &Path) -> Result<OpenFiles> {
        let path = if path.is_dir() { path.join("index.html") } else { path.into() };
        let page = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let ending = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
        let shown = line(&path.to_string_lossy());
        if !PAGE_ENDINGS.contains(&ending.as_str()) {
            return Err(Error::new(
                Code::Usage,
                format!("{shown} is no page"),
                "Give an .html or .svg file without a ? or # after its name, or an address.",
            ));
        }
        path.metadata().map_err(|error| cannot_read(&path, error))?;
        let folder = std::path::absolute(&path).and_then(|whole| whole.with_file_name("").canonicalize());
        let (root, own_files) = (folder.map_err(|error| cannot_read(&path, error))?, self.own_files());
        let list = |has_dependencies| {
            let mut listing =
                Listing { root: &root, own_files: &own_files, has_dependencies, files: BTreeMap::new(), bytes: 0 };
            listing.add_folder("", &mut vec![root.clone()]).map(|()| listing.files)
        };
        let places = list(true).or_else(|_| list(false))?;
        if !places.contains_key(&page) {
            let message = format!("{shown} is hidden, is a link out of its folder, or is one of jawb's own files");
            return Err(Error::new(
                Code::Usage,
                message,
                "Open the file itself, under a name that begins with no dot.",
            ));
        }
        // The page gets a 404 for a file that cannot be read, as it would from a server.
        let read = |(name, place)| Some((name, BASE64_STANDARD.encode(std::fs::read(place).ok()?)));
        Ok(OpenFiles { page, files: places.into_iter().filter_map(read).collect(), allow_other_origins: false })
    }
}

impl Listing<'_> {
    /// Adds the last of the `open` folders, whose files' paths begin with `prefix`.
    fn add_folder(&mut self, prefix: &str, open: &mut Vec<PathBuf>) -> Result<()> {
        let entries = open.last().map(std::fs::read_dir).into_iter().flatten().flatten().flatten();
        for entry in entries {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name.starts_with('.') || (name == DEPENDENCIES && !self.has_dependencies) {
                continue;
            }
            let Some(place) = entry.path().canonicalize().ok().filter(|place| self.may_offer(place)) else { continue };
            let Ok(about) = place.metadata() else { continue };
            // A link to a folder above itself would never end.
            if about.is_dir() && !open.contains(&place) {
                open.push(place);
                self.add_folder(&format!("{prefix}{name}/"), open)?;
                open.pop();
            } else if about.is_file() {
                self.bytes += about.len();
                self.files.insert(format!("{prefix}{name}"), place);
            }
            if self.files.len() > limit::FOLDER_FILES || self.bytes > limit::FILE_BYTES as u64 {
                let message = format!("{} has more than 5,000 files or 100 MB", line(&self.root.to_string_lossy()));
                return Err(Error::new(
                    Code::Limit,
                    message,
                    "Put the page in a smaller folder, or serve it over HTTP.",
                ));
            }
        }
        Ok(())
    }

    /// `place` has no link in it.
    fn may_offer(&self, place: &Path) -> bool {
        let is_plain = |inside: &Path| inside.iter().all(|part| !part.as_encoded_bytes().starts_with(b"."));
        place.strip_prefix(self.root).is_ok_and(is_plain) && !self.own_files.iter().any(|own| place.starts_with(own))
    }
}
