//! The installed extensions, each with the grants that a person agreed to.

use std::collections::BTreeMap;
use std::sync::Arc;

use jawb_extensions::{BUILT_IN, Package, builtin, is_called};
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Grants, Result};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::Daemon;

const FILE: &str = "extensions.json";
const FORMAT: u32 = 1;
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
}

impl Stored {
    fn of(Package { extension, files, .. }: &Package) -> Self {
        let about = extension.about.clone();
        let files = if about.source == BUILT_IN { BTreeMap::new() } else { files.clone() };
        let (consent, enabled) = (extension.consent.clone(), extension.enabled);
        Self { id: about.id, source: about.source, consent, enabled, grants: about.grants, files }
    }

    fn package(self) -> Result<Package> {
        let built_in = builtin::ALL.iter().find(|own| self.source == BUILT_IN && own.extension.about.id == self.id);
        let mut package = built_in.cloned().map_or_else(|| Package::from_files(&self.source, &self.files), Ok)?;
        let extension = &mut package.extension;
        // A newer jawb's built-in may ask for more, and gets that only by a new consent.
        (extension.consent, extension.enabled, extension.about.grants) = (self.consent, self.enabled, self.grants);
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

    /// Puts what `change` makes of the extension `id` in its place, on disk first, and ends its runs.
    pub fn change_extension(&self, id: &str, change: impl FnOnce(Option<Package>) -> Option<Package>) -> Result<()> {
        let mut slot = self.extensions.0.lock();
        let mut all = Vec::clone(&*self.loaded(&mut slot)?);
        let old = all.iter().position(|own| own.extension.about.id == id).map(|index| all.remove(index));
        let new = change(old.clone());
        let is_same = old.map(|own| own.extension) == new.as_ref().map(|own| own.extension.clone());
        all.extend(new);
        if all.len() > MOST {
            return Err(Error::new(Code::Limit, format!("{MOST} extensions are installed"), "Remove one first."));
        }
        all.sort_by(|a, b| a.extension.about.id.cmp(&b.extension.about.id));
        let file = File { format: FORMAT, extensions: all.iter().map(Stored::of).collect() };
        self.dir.store(FILE, &serde_json::json!(file))?;
        *slot = Some(Arc::new(all));
        if !is_same {
            self.end_runs_of(id);
        }
        Ok(())
    }
}
