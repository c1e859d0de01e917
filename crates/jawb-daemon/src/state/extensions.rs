//! The installed extensions, each with the grants that a person agreed to.

use std::collections::BTreeMap;
use std::sync::Arc;

use jawb_extensions::{BUILT_IN, Contents, Package, builtin, is_called};
use jawb_policy::pack::Pack;
use jawb_protocol::commands::{Extension, Grant};
use jawb_protocol::text::{excerpt, line};
use jawb_protocol::{Backing, Code, Error, Grants, Reason, Result, Warning, hint};
use jawb_store::DataDir;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::config::Config;
use super::keys::Keys;

const FILE: &str = "extensions.json";
const FORMAT: u32 = 1;
/// The folder that has a folder for each code extension, named by its digest.
const CODE_FOLDER: &str = "extensions";
const MOST_EXTENSIONS: usize = 100;

pub struct Extensions {
    dir: DataDir,
    config: Arc<Config>,
    keys: Arc<Keys>,
    /// `None` until the file has been read.
    installed: Mutex<Option<Arc<Installed>>>,
}

#[derive(Clone, Default)]
pub struct Installed {
    /// By id.
    pub packages: Vec<Package>,
    pub unreadable: Vec<Unreadable>,
}

/// An entry of the file that this jawb cannot read. It is written back as it was, until it is removed or replaced.
#[derive(Clone)]
pub struct Unreadable {
    pub id: String,
    cause: String,
    entry: Value,
}

impl Unreadable {
    pub fn warning(&self) -> Warning {
        let id = line(&self.id);
        let cause = format!("the extension {id} is left out, because it cannot be read: {}. ", line(&self.cause));
        Warning::extension_unreadable(hint!["{cause}Install it again, or ", run("extension remove {id}"), "."])
    }

    /// Whether it may be a policy pack in force. Only an entry that is plainly disabled is known not to be.
    pub fn may_be_in_force(&self) -> bool {
        self.entry["enabled"] != false
    }
}

#[derive(Deserialize)]
struct File {
    extensions: Vec<Value>,
}

/// One entry of the file.
#[derive(Serialize, Deserialize)]
struct Stored {
    id: String,
    source: String,
    consent: Option<String>,
    enabled: bool,
    grants: Grants,
    /// Empty for a built-in, whose files are those of the running jawb.
    files: BTreeMap<String, String>,
    /// Only for code, whose digest covers more than those files.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    digest: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    package: Option<Provenance>,
}

/// What was established about an extension that came in a package.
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
        Self {
            files: if about.source == BUILT_IN { BTreeMap::new() } else { files.clone() },
            consent: extension.consent.clone(),
            enabled: extension.enabled,
            digest: extension.has_code_files().then(|| extension.digest.clone()),
            package: about.sha256.map(|sha256| Provenance {
                sha256,
                trust: about.trust,
                publisher: about.publisher,
                revoked: extension.revoked.clone(),
            }),
            id: about.id,
            source: about.source,
            grants: about.grants,
        }
    }

    fn into_package(self) -> Result<Package> {
        let built_in =
            builtin::ALL.iter().find(|package| self.source == BUILT_IN && package.extension.about.id == self.id);
        let mut package = match built_in {
            Some(package) => package.clone(),
            None => Package::from_files(&self.source, &self.files)?,
        };
        let extension = &mut package.extension;
        extension.consent = self.consent;
        extension.enabled = self.enabled;
        // The built-in of a newer jawb may ask for more, and gets that only by a new consent.
        extension.about.grants = self.grants;
        if let Some(digest) = self.digest {
            extension.digest = digest;
        }
        if let Some(provenance) = self.package {
            extension.about.sha256 = Some(provenance.sha256);
            extension.about.trust = provenance.trust;
            extension.about.publisher = provenance.publisher;
            extension.revoked = provenance.revoked;
        }
        Ok(package)
    }
}

impl Installed {
    fn read(entries: Vec<Value>) -> Self {
        let mut installed = Self::default();
        for entry in entries {
            let stored = Stored::deserialize(&entry).map_err(|error| error.to_string());
            match stored.and_then(|stored| stored.into_package().map_err(|error| error.message)) {
                Ok(package) => installed.packages.push(package),
                Err(cause) => {
                    let id = entry["id"].as_str().unwrap_or("unnamed").to_owned();
                    installed.unreadable.push(Unreadable { id, cause, entry });
                }
            }
        }
        installed
    }

    fn to_file(&self) -> Value {
        let readable = self.packages.iter().map(|package| serde_json::json!(Stored::of(package)));
        let entries: Vec<_> =
            readable.chain(self.unreadable.iter().map(|unreadable| unreadable.entry.clone())).collect();
        serde_json::json!({ "format": FORMAT, "extensions": entries })
    }

    /// The rules of the enabled packs. While an entry cannot be read, no rule that is `in_force` is taken away.
    fn packs(&self, in_force: &Pack) -> Pack {
        let enabled = self.packages.iter().filter(|package| package.extension.enabled);
        let packs = enabled.flat_map(|package| &package.policy).fold(Pack::default(), Pack::and);
        if self.unreadable.iter().any(Unreadable::may_be_in_force) { in_force.clone().and(&packs) } else { packs }
    }

    fn has_code(&self, digest: &str) -> bool {
        self.packages.iter().any(|package| package.extension.digest == digest)
            || self.unreadable.iter().any(|unreadable| unreadable.entry["digest"] == digest)
    }

    /// A grant ends with the files that it was given for, so that installing the same files again does not bring it back.
    fn keeps(&self, grant: &Grant) -> bool {
        self.has_code(&grant.digest)
            || self.unreadable.iter().any(|unreadable| grant.terms.tool.starts_with(&format!("{}.", unreadable.id)))
    }
}

/// The one of `all` that has `given` as its name, or as the end of its name. `what` names the kind of thing in an error.
pub fn find<'a, T>(all: impl Iterator<Item = (&'a str, T)>, given: &str, what: &str) -> Result<Option<T>> {
    let mut matches: Vec<_> = all.filter(|(name, _)| is_called(name, given)).collect();
    if let Some(whole) = matches.iter().position(|(name, _)| name.eq_ignore_ascii_case(given.trim())) {
        return Ok(Some(matches.swap_remove(whole).1));
    }
    if matches.len() > 1 {
        let names: Vec<String> = matches.iter().map(|(name, _)| (*name).into()).collect();
        let message = format!("{} {what}s end in {}: {}", names.len(), excerpt(given), names.join(", "));
        let error = Error::new(Code::Usage, message, "Give more of its name.").with_reason(Reason::AmbiguousName);
        return Err(error.with(|details| details.options = names));
    }
    Ok(matches.pop().map(|(_, found)| found))
}

impl Extensions {
    pub fn new(dir: DataDir, config: Arc<Config>, keys: Arc<Keys>) -> Self {
        Self { dir, config, keys, installed: Mutex::default() }
    }

    fn load(&self, cached: &mut Option<Arc<Installed>>) -> Result<Arc<Installed>> {
        if let Some(installed) = cached {
            return Ok(installed.clone());
        }
        let entries = self.dir.load::<File>(FILE, FORMAT)?.map(|file| file.extensions).unwrap_or_default();
        Ok(cached.insert(Arc::new(Installed::read(entries))).clone())
    }

    pub fn installed(&self) -> Result<Arc<Installed>> {
        self.load(&mut self.installed.lock())
    }

    /// Puts what `change` makes of the extension `id` in its place, with its `code`, on disk first.
    ///
    /// It returns whether the extension is different now, in which case its runs must be ended.
    pub fn replace(
        &self,
        id: &str,
        code: Option<&Contents>,
        change: impl FnOnce(Option<Package>) -> Option<Package>,
    ) -> Result<bool> {
        let mut cached = self.installed.lock();
        let before = self.load(&mut cached)?;
        let mut after = Installed::clone(&before);
        after.unreadable.retain(|unreadable| unreadable.id != id);
        let old = after.packages.extract_if(.., |package| package.extension.about.id == id).next();
        let old_extension: Option<Extension> = old.as_ref().map(|package| package.extension.clone());
        let new = change(old);
        let is_different = old_extension.as_ref() != new.as_ref().map(|package| &package.extension);
        after.packages.extend(new);
        if after.packages.len() > MOST_EXTENSIONS {
            return Err(Error::new(
                Code::Limit,
                format!("{MOST_EXTENSIONS} extensions are installed"),
                "Remove one first.",
            ));
        }
        after.packages.sort_by(|a, b| a.extension.about.id.cmp(&b.extension.about.id));

        let packs_before = self.config.settings().pack.clone();
        if let Err(error) = self.store(&after, code, &packs_before) {
            self.delete_unused_code(&before);
            self.config.set_packs(packs_before)?;
            return Err(error);
        }
        let after = cached.insert(Arc::new(after));
        self.delete_unused_code(after);
        self.keys.keep_grants(|grant| after.keeps(grant))?;
        Ok(is_different)
    }

    fn store(&self, installed: &Installed, code: Option<&Contents>, packs_before: &Pack) -> Result<()> {
        if let Some(code) = code {
            self.write_code(code)?;
        }
        self.config.set_packs(installed.packs(packs_before))?;
        self.dir.store(FILE, &installed.to_file())
    }

    /// Puts the installed packs in force, in case the packs' own file is gone.
    pub fn restore_packs(&self) -> Result<()> {
        let no_packs = Pack::default();
        match self.installed() {
            Ok(installed) if self.config.settings().pack == no_packs => {
                self.config.set_packs(installed.packs(&no_packs))
            }
            _ => Ok(()),
        }
    }

    fn write_code(&self, code: &Contents) -> Result<()> {
        let folder = self.dir.path().join(CODE_FOLDER).join(code.digest());
        if Contents::of_folder(&folder).is_ok_and(|present| present.digest() == code.digest()) {
            return Ok(());
        }
        let _ = std::fs::remove_dir_all(&folder);
        code.write(&folder).map_err(|error| {
            let message = line(&format!("cannot write in {}: {error}", folder.display()));
            Error::new(Code::Config, message, "Check its owner and the free space.")
        })
    }

    fn delete_unused_code(&self, installed: &Installed) {
        for entry in std::fs::read_dir(self.dir.path().join(CODE_FOLDER)).into_iter().flatten().flatten() {
            if !installed.has_code(&entry.file_name().to_string_lossy()) {
                let _ = std::fs::remove_dir_all(entry.path());
            }
        }
    }
}
