//! A run's output folder. It is inside one that the extension was granted, and no link is ever followed in it.

use std::io::Write;
use std::path::{Path, PathBuf};

use jawb_sdk::protocol::{Reason, Result};

use crate::bad_input;
use crate::session::Session;

pub struct Folder {
    /// From the working directory, with forward slashes.
    pub path: String,
}

fn check_no_link(path: &Path) -> Result<()> {
    path.ancestors().find(|own| own.is_symlink()).map_or(Ok(()), |link| {
        let message = format!("{} is a link, which could lead out of the output folder", link.display());
        Err(bad_input(message, "Remove the link, or give another out_dir.").with_reason(Reason::OutsideFolder))
    })
}

impl Folder {
    /// Checks the folder `given`. Nothing is made until a file is written.
    pub fn new(session: &Session, given: &str) -> Result<Self> {
        let given = PathBuf::from(given.replace('\\', "/"));
        session.client.local_file(&given)?;
        let inside = std::env::current_dir().ok().and_then(|root| given.strip_prefix(root).ok()).unwrap_or(&given);
        let parts: Vec<_> = inside.iter().filter(|part| *part != ".").map(|part| part.to_string_lossy()).collect();
        let (path, grants) = (parts.join("/"), &session.run.extension.about.grants);
        if !grants.folders().any(|granted| Path::new(&path).starts_with(granted)) {
            let granted = grants.folders().collect::<Vec<_>>().join(" or ");
            let message = format!("{} is outside {granted}, to which the extension may write", given.display());
            return Err(bad_input(message, &format!("Give an out_dir such as {granted}/mine."))
                .with_reason(Reason::OutsideFolder));
        }
        check_no_link(path.as_ref())?;
        std::fs::read_dir(&path).into_iter().flatten().flatten().try_for_each(|entry| check_no_link(&entry.path()))?;
        Ok(Self { path })
    }

    /// The folder `given`, or else the folder `name` in the first that the extension was granted.
    pub fn given_or_named(session: &Session, given: Option<&str>, name: &str) -> Result<Self> {
        let granted = session.run.extension.about.grants.folders().next().unwrap_or_default();
        Self::new(session, given.unwrap_or(&format!("{granted}/{name}")))
    }

    pub fn place(&self, name: &str) -> String {
        format!("{}/{name}", self.path)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> Result<()> {
        let path = self.place(name);
        check_no_link(path.as_ref())?;
        let write = || {
            std::fs::create_dir_all(&self.path)?;
            // A new file, since the old one may be a hard link.
            let _ = std::fs::remove_file(&path);
            std::fs::File::create_new(&path)?.write_all(bytes.as_ref())
        };
        write().map_err(|error| {
            bad_input(format!("cannot write {path}: {error}"), "Check the folder's owner and the free space.")
                .with_reason(Reason::CannotWrite)
        })
    }

    /// Removes the last reports here and the pictures that they list, so that none is taken for this run's. Other files stay.
    pub fn clear_last_run(&self) {
        let report = std::fs::read(self.place("report.json")).ok().and_then(|json| serde_json::from_slice(&json).ok());
        let report: serde_json::Value = report.unwrap_or_default();
        let entries = ["criteria", "pages"].into_iter().filter_map(|key| report[key].as_array()).flatten();
        let names = entries.filter_map(|entry| entry["evidence"].as_array()).flatten().filter_map(|name| name.as_str());
        let reports = ["report.json", "report.md", "report.html", "junit.xml"]
            .into_iter()
            .filter(|_| report["run_id"].is_string());
        for name in names
            .filter(|name| (name.ends_with(".png") || name.ends_with(".webm")) && !name.contains(['/', '\\', ':']))
            .chain(reports)
        {
            let _ = std::fs::remove_file(self.place(name));
        }
    }
}
