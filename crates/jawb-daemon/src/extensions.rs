//! The installed extensions, each with the grants that a person agreed to.

use std::collections::BTreeMap;
use std::sync::Arc;

use jawb_extensions::{BUILT_IN, Contents, Package, builtin, is_called};
use jawb_policy::pack::Pack;
use jawb_protocol::commands::Extension;
use jawb_protocol::text::{excerpt, line};
use jawb_protocol::{Backing, Code, Error, Grants, Result};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::Daemon;

const FILE: &str = "extensions.json";
const FORMAT: u32 = 1;
/// The folder in which each code extension has one, named by its digest.
const CODE: &str = "extensions";
const MOST: usize = 100;

/// Nothing until the file has been read.
#[derive(Default)]
pub struct Registry(Mutex<Option<Arc<Vec<Package>>>>);

#[derive(Serialize, Deserialize)]
struct File {
    format: u32,
    extensions: Vec<Stored>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    id: String,
    source: String,
    consent: Option<String>,
    enabled: bool,
    grants: Grants,
    /// None for a built-in, whose files are the running jawb's.
    files: BTreeMap<String, String>,
    /// Only for code, whose digest is of more than those files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    digest: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    package: Option<Provenance>,
}

/// What was established of an extension that came in a package.
#[derive(Serialize, Deserialize)]
struct Provenance {
    sha256: String,
    trust: Backing,
    publisher: String,
    revoked: Option<String>,
}

impl Stored {
    fn of(Package { extension, files, .. }: &Package) -> Self {
        let about = extension.about.clone();
        let files = if about.source == BUILT_IN { BTreeMap::new() } else { files.clone() };
        let (consent, enabled) = (extension.consent.clone(), extension.enabled);
        let digest = extension.runtime.as_ref().map(|_| extension.digest.clone());
        let (trust, publisher, revoked) = (about.trust, about.publisher, extension.revoked.clone());
        let package = about.sha256.map(|sha256| Provenance { sha256, trust, publisher, revoked });
        Self { id: about.id, source: about.source, consent, enabled, grants: about.grants, files, digest, package }
    }

    fn package(self) -> Result<Package> {
        let built_in = builtin::ALL.iter().find(|own| self.source == BUILT_IN && own.extension.about.id == self.id);
        let mut package = built_in.cloned().map_or_else(|| Package::from_files(&self.source, &self.files), Ok)?;
        let extension = &mut package.extension;
        // A newer jawb's built-in may ask for more, and gets that only by a new consent.
        (extension.consent, extension.enabled, extension.about.grants) = (self.consent, self.enabled, self.grants);
        self.digest.into_iter().for_each(|digest| extension.digest = digest);
        if let Some(Provenance { sha256, trust, publisher, revoked }) = self.package {
            let about = &mut extension.about;
            (about.sha256, about.trust, about.publisher, extension.revoked) = (Some(sha256), trust, publisher, revoked);
        }
        Ok(package)
    }
}

/// The one of `all` that has `given` as its name, or as the end of it.
pub fn find<'a, T>(all: impl Iterator<Item = (&'a str, T)>, given: &str, what: &str) -> Result<Option<T>> {
    let mut matches: Vec<_> = all.filter(|(name, _)| is_called(name, given)).collect();
    if let Some(whole) = matches.iter().position(|(name, _)| name.eq_ignore_ascii_case(given.trim())) {
        matches = vec![matches.swap_remove(whole)];
    }
    if matches.len() > 1 {
        let names: Vec<String> = matches.iter().map(|(name, _)| (*name).into()).collect();
        let message = format!("{} {what}s end in {}: {}", names.len(), excerpt(given), names.join(", "));
        let error = Error::new(Code::Usage, message, "Give more of its name.").reason("ambiguous_name");
        return Err(error.with(|details| details.options = names));
    }
    Ok(matches.pop().map(|(_, found)| found))
}

impl Daemon {
    fn loaded(&self, slot: &mut Option<Arc<Vec<Package>>>) -> Result<Arc<Vec<Package>>> {
        if let Some(installed) = slot {
            return Ok(installed.clone());
        }
        let stored = self.dir.load::<File>(FILE, FORMAT)?.map(|file| file.extensions).unwrap_or_default();
        Ok(slot.insert(Arc::new(stored.into_iter().map(Stored::package).collect::<Result<_>>()?)).clone())
    }

    /// By id.
    pub fn installed(&self) -> Result<Arc<Vec<Package>>> {
        self.loaded(&mut self.extensions.0.lock())
    }

    /// Changes what is recorded of an extension, if it is installed.
    pub fn alter_extension(&self, id: &str, alter: impl FnOnce(&mut Extension)) -> Result<()> {
        self.change_extension(id, None, |own| {
            let mut own = own?;
            alter(&mut own.extension);
            Some(own)
        })
    }

    /// Puts what `change` makes of the extension `id` in its place, with its `code`, on disk first, and ends its runs.
    pub fn change_extension(
        &self,
        id: &str,
        code: Option<&Contents>,
        change: impl FnOnce(Option<Package>) -> Option<Package>,
    ) -> Result<()> {
        let mut slot = self.extensions.0.lock();
        let before = self.loaded(&mut slot)?;
        let mut all = Vec::clone(&before);
        let old = all.iter().position(|own| own.extension.about.id == id).map(|index| all.remove(index));
        let new = change(old.clone());
        let is_same = old.map(|own| own.extension) == new.as_ref().map(|own| own.extension.clone());
        all.extend(new);
        if all.len() > MOST {
            return Err(Error::new(Code::Limit, format!("{MOST} extensions are installed"), "Remove one first."));
        }
        all.sort_by(|a, b| a.extension.about.id.cmp(&b.extension.about.id));
        let file = File { format: FORMAT, extensions: all.iter().map(Stored::of).collect() };
        let stored = code
            .map_or(Ok(()), |code| self.write_code(code))
            .and_then(|()| self.set_packs(packs_of(&all)))
            .and_then(|()| self.dir.store(FILE, &serde_json::json!(file)));
        let now = if stored.is_ok() { Arc::new(all) } else { before };
        self.delete_code_but_that_of(&now);
        self.set_packs(packs_of(slot.insert(now.clone())))?;
        stored?;
        if !is_same {
            self.end_runs_of(id);
        }
        self.end_grants_but_those_of(&now)
    }

    /// Puts the installed packs in force, in case their own file is gone.
    pub fn restore_packs(&self) -> Result<()> {
        let installed = self.installed().ok().filter(|_| self.settings().pack == Pack::default());
        installed.map_or(Ok(()), |installed| self.set_packs(packs_of(&installed)))
    }

    fn write_code(&self, code: &Contents) -> Result<()> {
        let folder = self.dir.path().join(CODE).join(code.digest());
        if Contents::of_folder(&folder).is_ok_and(|there| there.digest() == code.digest()) {
            return Ok(());
        }
        let _ = std::fs::remove_dir_all(&folder);
        code.write(&folder).map_err(|error| {
            let message = line(&format!("cannot write in {}: {error}", folder.display()));
            Error::new(Code::Config, message, "Check its owner and the free space.")
        })
    }

    fn delete_code_but_that_of(&self, installed: &[Package]) {
        for entry in std::fs::read_dir(self.dir.path().join(CODE)).into_iter().flatten().flatten() {
            if installed.iter().all(|own| entry.file_name() != *own.extension.digest) {
                let _ = std::fs::remove_dir_all(entry.path());
            }
        }
    }
}

fn packs_of(installed: &[Package]) -> Pack {
    installed.iter().filter(|own| own.extension.enabled).flat_map(|own| &own.policy).fold(Pack::default(), Pack::and)
}
