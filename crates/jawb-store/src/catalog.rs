//! The open store: which profiles and secrets there are.

use std::collections::BTreeMap;

use jawb_protocol::state::Edit;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Hint, Reason, Result, hint, limit, random_hex};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::profile::Profile;
use jawb_seal::Key;

/// The profile that always exists.
pub const DEFAULT_PROFILE: &str = "default";
/// The keeper of a store in memory that stands in for one on disk.
pub const LOCKED: &str = "locked";
const CATALOG: &str = "catalog";
/// A shorter value is too common to be masked for good.
const DISTINCT: usize = 6;

/// One secret of the vault.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Secret {
    /// Its value.
    pub value: String,
    /// The origins and patterns that it may be filled into.
    pub origins: Vec<String>,
    /// Whether a page has ever been given it.
    pub filled: bool,
}

#[derive(Clone, Serialize, Deserialize)]
struct Listed {
    id: String,
    key: String,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Catalog {
    profiles: BTreeMap<String, Listed>,
    /// The profile that each agent has chosen. The agent without a name chooses for all that have not.
    chosen: BTreeMap<String, String>,
    secrets: BTreeMap<String, Secret>,
    /// The latest values that pages were given, and that have since been removed or replaced.
    #[serde(default)]
    retired: Vec<String>,
}

/// The profiles and the vault, unlocked.
pub struct Store {
    /// The store's own rows, under the root key.
    pub(crate) root: Profile,
    catalog: Mutex<Catalog>,
    /// Where its key is: `keyfile`, the key store's name, `none` or [`LOCKED`].
    pub keeper: String,
    /// Why it is only in memory, and the fix.
    pub unsaved: Option<Hint>,
}

impl Store {
    /// Where something is saved and its key is missing, that is why a name is not found.
    fn unless_locked(&self, unknown: Error) -> Error {
        match self.unsaved.as_ref().filter(|_| self.keeper == LOCKED) {
            Some(why) => Error::new(Code::Config, "the saved profiles and secrets are locked", why.clone())
                .with_reason(Reason::NoKey),
            None => unknown,
        }
    }
}

fn unknown_profile(name: &str) -> Error {
    let hint = hint![run("profile list"), ", or make it with ", command("profile create NAME"), "."];
    Error::new(Code::NotFound, format!("there is no profile {}", excerpt(name)), hint)
        .with_reason(Reason::UnknownProfile)
}

fn unknown_secret(name: &str) -> Error {
    let hint = hint![run("secret list"), ". The user adds one with ", command("secret set NAME --origin ORIGIN"), "."];
    Error::new(Code::NotFound, format!("there is no secret {}", excerpt(name)), hint).with_reason(Reason::UnknownSecret)
}

fn check_room(count: usize, most: usize, what: &str) -> Result<()> {
    let full = || Error::new(Code::Limit, format!("there are {most} {what}, which is the limit"), "Remove one first.");
    (count <= most).then_some(()).ok_or_else(full)
}

impl Store {
    pub(crate) fn load(root: Profile, keeper: String, unsaved: Option<Hint>) -> Result<Self> {
        let catalog =
            root.read(CATALOG)?.get(CATALOG).map_or(Ok(Catalog::default()), |json| serde_json::from_str(json));
        let catalog = catalog.map_err(|_| root.database.damaged("its list of profiles cannot be read"))?;
        let store = Self { root, catalog: catalog.into(), keeper, unsaved };
        if store.profiles().is_empty() {
            store.create_profile(DEFAULT_PROFILE)?;
        }
        Ok(store)
    }

    /// Changes the catalog, on disk first. The rows of a profile that has gone go with it.
    fn change(&self, change: impl FnOnce(&mut Catalog) -> Result<()>) -> Result<()> {
        let mut catalog = self.catalog.lock();
        let mut changed = catalog.clone();
        change(&mut changed)?;
        let stays = |value: &String| changed.secrets.values().any(|secret| secret.value == *value);
        let gone =
            catalog.secrets.values().filter(|old| old.filled && old.value.len() >= DISTINCT && !stays(&old.value));
        changed.retired.splice(..0, gone.map(|old| old.value.clone()).collect::<Vec<_>>());
        changed.retired.truncate(limit::SECRETS);
        let edit =
            Edit { group: CATALOG.into(), part: CATALOG.into(), json: Some(serde_json::json!(changed).to_string()) };
        self.root.write_and(&[edit], |transaction| {
            for (_, gone) in catalog.profiles.iter().filter(|(name, _)| !changed.profiles.contains_key(*name)) {
                transaction.execute("DELETE FROM parts WHERE owner = ?", [&gone.id])?;
                transaction.execute("DELETE FROM trace WHERE owner = ?", [&gone.id])?;
            }
            Ok(())
        })?;
        *catalog = changed;
        self.root.database.flush();
        Ok(())
    }

    /// Leaves all that has been saved in one file, and lets go of it. Nothing can be saved afterwards.
    pub fn close(&self) {
        self.root.database.close();
    }

    /// The names of the profiles.
    pub fn profiles(&self) -> Vec<String> {
        self.catalog.lock().profiles.keys().cloned().collect()
    }

    /// One profile.
    pub fn profile(&self, name: &str) -> Result<Profile> {
        let Listed { id, key } =
            self.catalog.lock().profiles.get(name).cloned().ok_or_else(|| self.unless_locked(unknown_profile(name)))?;
        let key = Key::from_hex(&key).ok_or_else(|| self.root.database.damaged("a profile's key cannot be read"))?;
        Ok(Profile { database: self.root.database.clone(), id, key })
    }

    /// Makes an empty profile, with a key of its own.
    pub fn create_profile(&self, name: &str) -> Result<()> {
        self.change(|catalog| {
            if catalog.profiles.insert(name.into(), Listed { id: random_hex(8), key: Key::random().to_hex() }).is_some()
            {
                let hint = hint!["Use it with ", flag("profile"), " {name}, or give another name."];
                return Err(Error::new(Code::Usage, format!("the profile {name} exists"), hint)
                    .with_reason(Reason::ProfileExists));
            }
            check_room(catalog.profiles.len(), limit::PROFILES, "profiles")
        })
    }

    /// Deletes a profile, with its key, its state and its part of the trace.
    pub fn delete_profile(&self, name: &str) -> Result<()> {
        if name == DEFAULT_PROFILE {
            let hint = hint!["Empty it with ", command("cookies clear"), " and ", command("storage clear"), "."];
            return Err(Error::new(Code::Usage, "the default profile cannot be deleted", hint));
        }
        self.change(|catalog| {
            catalog.chosen.retain(|_, chosen| chosen != name);
            catalog.profiles.remove(name).map(drop).ok_or_else(|| unknown_profile(name))
        })
    }

    /// The profile of the new tabs of `agent`.
    pub fn chosen(&self, agent: &str) -> String {
        let chosen = &self.catalog.lock().chosen;
        chosen.get(agent).or(chosen.get("")).map_or(DEFAULT_PROFILE, String::as_str).into()
    }

    /// Makes `name` the profile of the new tabs of `agent`.
    pub fn choose(&self, agent: &str, name: &str) -> Result<()> {
        self.change(|catalog| {
            catalog.chosen.insert(agent.into(), name.into());
            catalog.profiles.contains_key(name).then_some(()).ok_or_else(|| unknown_profile(name))
        })
    }

    /// Every secret, by name.
    pub fn secrets(&self) -> BTreeMap<String, Secret> {
        self.catalog.lock().secrets.clone()
    }

    /// The values that pages have been given.
    pub fn filled(&self) -> Vec<String> {
        let catalog = self.catalog.lock();
        let current = catalog.secrets.values().filter(|secret| secret.filled).map(|secret| &secret.value);
        current.chain(&catalog.retired).cloned().collect()
    }

    /// One secret.
    pub fn secret(&self, name: &str) -> Result<Secret> {
        self.catalog.lock().secrets.get(name).cloned().ok_or_else(|| self.unless_locked(unknown_secret(name)))
    }

    /// Adds or replaces a secret.
    pub fn set_secret(&self, name: &str, value: String, origins: Vec<String>) -> Result<()> {
        if let Some(why) = &self.unsaved {
            let error =
                Error::new(Code::Config, "there is no key to encrypt a secret with, so it was not kept", why.clone());
            return Err(error.with_reason(Reason::NoKey));
        }
        self.change(|catalog| {
            let filled = catalog.secrets.values().any(|old| old.filled && old.value == value);
            catalog.secrets.insert(name.into(), Secret { value, origins, filled });
            check_room(catalog.secrets.len(), limit::SECRETS, "secrets")
        })
    }

    /// Notes that a page has been given this value.
    pub fn note_filled(&self, value: &str) -> Result<()> {
        if self.catalog.lock().secrets.values().all(|secret| secret.filled || secret.value != value) {
            return Ok(());
        }
        self.change(|catalog| {
            catalog.secrets.values_mut().for_each(|secret| secret.filled |= secret.value == value);
            Ok(())
        })
    }

    /// Removes a secret.
    pub fn remove_secret(&self, name: &str) -> Result<()> {
        self.change(|catalog| catalog.secrets.remove(name).map(drop).ok_or_else(|| unknown_secret(name)))
    }
}
