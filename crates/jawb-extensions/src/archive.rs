//! All of an extension's files: in a `.tar.gz`, in a folder, and in memory, where they are checked before any is written.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::io::{self, Read};
use std::path::Path;

use jawb_protocol::text::{cut, excerpt, line};
use jawb_protocol::{Code, Error, Reason, Result, hex, limit};
use sha2::{Digest, Sha256};

use crate::{HUB_MANIFEST, MANIFEST};

const MOST_BYTES: u64 = 64 << 20;
const MOST_FILES: usize = 5000;
/// ELF, and Mach-O in each byte order, width and bundle.
const NATIVE_STARTS: [&[u8]; 6] = [
    b"\x7fELF",
    b"\xfe\xed\xfa\xce",
    b"\xfe\xed\xfa\xcf",
    b"\xce\xfa\xed\xfe",
    b"\xcf\xfa\xed\xfe",
    b"\xca\xfe\xba\xbe",
];
const NATIVE_ENDINGS: [&str; 5] = [".node", ".so", ".dylib", ".dll", ".exe"];
/// What lies in an author's folder, and is no part of the extension.
const LEFT_OUT_ENDINGS: [&str; 4] = [".tar.gz", ".tgz", ".minisig", ".key"];

/// Plain files, by their paths with forward slashes.
#[derive(Default)]
pub struct Contents {
    files: BTreeMap<String, Vec<u8>>,
    /// The paths in lower case, of which a disk may keep only one.
    folded: BTreeSet<String>,
    bytes: u64,
}

pub fn sha256(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

fn bad(cause: impl Display) -> Error {
    let message = cut(&line(&format!("the package is refused: {cause}")), 400);
    Error::new(Code::Config, message, "Tell its maker. Nothing was installed.").with_reason(Reason::BadPackage)
}

fn too_large(limit: &str) -> Error {
    Error::new(Code::Limit, format!("a package has {limit} at most"), "Make it smaller. Nothing was installed.")
        .with_reason(Reason::BadPackage)
}

fn is_native(path: &str, bytes: &[u8]) -> bool {
    let pe = || bytes.get(u32::from_le_bytes(*bytes.get(60..)?.first_chunk()?) as usize..);
    NATIVE_ENDINGS.iter().any(|ending| path.to_lowercase().ends_with(ending))
        || NATIVE_STARTS.iter().any(|start| bytes.starts_with(start))
        || (bytes.starts_with(b"MZ") && pe().is_some_and(|header| header.starts_with(b"PE\0\0")))
}

/// Whether `path` stays in its folder, and means the same on every system.
fn is_plain(path: &str) -> bool {
    let is_part = |part: &str| !part.is_empty() && !part.ends_with(['.', ' ']) && !part.contains(['\\', ':']);
    path.len() <= 240 && line(path) == path && path.split('/').all(is_part)
}

impl Contents {
    fn add(&mut self, path: &str, size: u64, source: impl Read) -> Result<()> {
        let (name, folded) = (excerpt(path), path.to_lowercase());
        if !is_plain(path) {
            return Err(bad(format!("{name} is no plain path inside it")));
        }
        self.bytes = self.bytes.saturating_add(size);
        if self.bytes > MOST_BYTES || self.files.len() >= MOST_FILES {
            return Err(too_large("64 MB in 5,000 files, when it is unpacked,"));
        }
        let inside = format!("{folded}/");
        let is_taken = folded.match_indices('/').any(|(end, _)| self.folded.contains(&folded[..end]))
            || self.folded.range(inside.clone()..).next().is_some_and(|other| other.starts_with(&inside));
        if is_taken || !self.folded.insert(folded) {
            return Err(bad(format!("{name} is there twice")));
        }
        let mut bytes = Vec::new();
        source.take(size).read_to_end(&mut bytes).map_err(bad)?;
        if is_native(path, &bytes) {
            return Err(bad(format!("{name} is a native binary")));
        }
        self.files.insert(path.into(), bytes);
        Ok(())
    }

    /// The files of a `.tar.gz`. They may all be in one folder, as in an npm package.
    pub fn unpack(archive: &[u8]) -> Result<Self> {
        if archive.len() > limit::PACKAGE_BYTES {
            return Err(too_large("16 MB"));
        }
        // Headers and padding can be a bomb too.
        let mut stream = flate2::read::MultiGzDecoder::new(archive).take(MOST_BYTES + 2048 * MOST_FILES as u64);
        let unreadable = |error| bad(format!("it is no whole .tar.gz ({error})"));
        let mut contents = Self::default();
        for entry in tar::Archive::new(&mut stream).entries().map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let (kind, path) = (entry.header().entry_type(), String::from_utf8_lossy(&entry.path_bytes()).into_owned());
            let name = path.rsplit('/').next().unwrap_or_default();
            // What macOS and git add to an archive.
            let is_litter = name.starts_with("._") || name == ".DS_Store" || kind.is_pax_global_extensions();
            match kind {
                _ if path.split('/').any(|part| part == "..") => {
                    return Err(bad(format!("{} leads out of it", excerpt(&path))));
                }
                tar::EntryType::Directory | tar::EntryType::XGlobalHeader => {}
                tar::EntryType::Regular if is_litter => {}
                tar::EntryType::Regular => contents.add(path.trim_start_matches("./"), entry.size(), entry)?,
                _ => return Err(bad(format!("{} is a link, or no plain file", excerpt(&path)))),
            }
        }
        // The checksum is at the very end.
        io::copy(&mut stream, &mut io::sink()).map_err(unreadable)?;
        if stream.limit() == 0 {
            return Err(too_large("64 MB, when it is unpacked,"));
        }
        let top = contents.files.keys().next().and_then(|path| Some(format!("{}/", path.split_once('/')?.0)));
        if let Some(top) = top.filter(|top| contents.files.keys().all(|path| path.starts_with(top))) {
            contents.files =
                contents.files.into_iter().map(|(path, bytes)| (path[top.len()..].into(), bytes)).collect();
        }
        let has_manifest = [MANIFEST, HUB_MANIFEST].iter().any(|name| contents.files.contains_key(*name));
        has_manifest.then_some(contents).ok_or_else(|| bad(format!("it has no {MANIFEST}, and no {HUB_MANIFEST}")))
    }

    /// A `.tar.gz` of them, which is the same for the same files.
    pub fn pack(&self) -> Result<Vec<u8>> {
        let mut archive = tar::Builder::new(flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default()));
        for (path, bytes) in &self.files {
            let mut header = tar::Header::new_gnu();
            header.set_size(bytes.len() as u64);
            header.set_mode(0o644);
            header.set_mtime(0);
            archive.append_data(&mut header, path, &bytes[..]).map_err(bad)?;
        }
        let packed = archive.into_inner().and_then(|gzip| gzip.finish()).map_err(bad)?;
        (packed.len() <= limit::PACKAGE_BYTES).then_some(packed).ok_or_else(|| too_large("16 MB"))
    }

    /// Every file in `folder`.
    pub fn of_folder(folder: &Path) -> Result<Self> {
        let mut contents = Self::default();
        contents.gather(folder, "", &|_, _| true).map(|()| contents)
    }

    /// The files in an author's `folder`, but for hidden ones, `node_modules`, packages, keys and the folders `outputs`.
    pub fn of_source<'a>(folder: &Path, outputs: impl Iterator<Item = &'a str>) -> Result<Self> {
        let (mut contents, outputs) = (Self::default(), outputs.collect::<Vec<_>>());
        let is_wanted = |path: &str, name: &str| {
            let is_by_product = LEFT_OUT_ENDINGS.iter().any(|ending| name.to_lowercase().ends_with(ending));
            !(is_by_product || name.starts_with('.') || name == "node_modules" || outputs.contains(&path))
        };
        contents.gather(folder, "", &is_wanted).map(|()| contents)
    }

    fn gather(&mut self, root: &Path, inside: &str, is_wanted: &dyn Fn(&str, &str) -> bool) -> Result<()> {
        let unreadable = |error| bad(format!("cannot read in {}: {error}", root.join(inside).display()));
        for entry in std::fs::read_dir(root.join(inside)).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let (name, kind) =
                (entry.file_name().to_string_lossy().into_owned(), entry.metadata().map_err(unreadable)?);
            let path = format!("{inside}{name}");
            match kind {
                _ if !is_wanted(&path, &name) => {}
                _ if kind.is_dir() => self.gather(root, &format!("{path}/"), is_wanted)?,
                _ if kind.is_file() => {
                    self.add(&path, kind.len(), std::fs::File::open(entry.path()).map_err(unreadable)?)?
                }
                _ => return Err(bad(format!("{} is a link, or no plain file", excerpt(&path)))),
            }
        }
        Ok(())
    }

    /// Writes them into `folder`.
    pub fn write(&self, folder: &Path) -> io::Result<()> {
        self.files.iter().try_for_each(|(path, bytes)| {
            let path = folder.join(path);
            std::fs::create_dir_all(path.parent().unwrap_or(folder)).and_then(|()| std::fs::write(path, bytes))
        })
    }

    pub fn get(&self, path: &str) -> Option<&[u8]> {
        self.files.get(path).map(Vec::as_slice)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    /// The SHA-256 of a line for each file: its own SHA-256, two spaces and its path.
    pub fn digest(&self) -> String {
        sha256(
            self.files
                .iter()
                .map(|(path, bytes)| format!("{}  {path}\n", sha256(bytes)))
                .collect::<String>()
                .as_bytes(),
        )
    }
}
