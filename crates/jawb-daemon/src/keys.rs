//! The scoped keys, and what each may do. A key's agents have names under its id, which is how a tab leads back to it.

use std::sync::Arc;

use jawb_policy::always::tool_matches;
use jawb_policy::rate::Rates;
use jawb_protocol::commands::{Grant, KeyInfo};
use jawb_protocol::discovery::hash_of;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Class, Code, Error, Result, TabId, wire_name};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use crate::http::is_token;
use crate::{Daemon, now_ms};

const FILE: &str = "keys.json";
const FORMAT: u32 = 1;
/// What a key may use besides the page commands.
const OWN_ROUTES: &str = "status tabs trace outcome cancel handoff run-start run-end tools tools/call extension-list confirmations openapi.json";

#[derive(Clone, Serialize, Deserialize)]
pub struct Key {
    pub hash: String,
    #[serde(flatten)]
    pub info: KeyInfo,
    #[serde(default)]
    pub grants: Vec<Grant>,
}

#[derive(Deserialize)]
struct File {
    keys: Vec<Key>,
}

#[derive(Default)]
pub struct Keys {
    /// Nothing until the file has been read.
    all: Mutex<Option<Vec<Key>>>,
    rates: Mutex<Rates>,
}

pub fn outside_scope(what: impl std::fmt::Display) -> Error {
    let hint = "Ask the user for a key that may.";
    Error::new(Code::PolicyDenied, format!("this key may not {what}"), hint).reason("outside_key_scope")
}

/// Fails unless a key may send this request at all.
pub fn check_route(route: &str) -> Result<()> {
    let reads_hold = route.strip_prefix("confirmations/").is_some_and(|id| !id.contains('/'));
    let fits = reads_hold || OWN_ROUTES.split(' ').any(|own| own == route) || crate::runs::check_scope(route).is_ok();
    fits.then_some(()).ok_or_else(|| outside_scope(format_args!("use {}", excerpt(route))))
}

impl Key {
    fn lasts(&self) -> bool {
        self.info.terms.expires_in_s.is_none_or(|s| now_ms() < self.info.created_ms + s * 1000)
    }

    /// Its own name for the agent that calls itself `claim`.
    pub fn agent(&self, claim: &str) -> String {
        format!("key {} {} {claim}", self.info.terms.name, self.info.id)
    }

    pub fn check_class(&self, class: Class) -> Result<()> {
        let needs: &[&str] = match class {
            Class::Read | Class::Navigate => &["read", "act", "submit"],
            Class::Interact => &["act", "submit"],
            Class::Submit | Class::Download | Class::Upload | Class::Credential => &["submit"],
            _ => &[],
        };
        let fits = self.info.terms.scopes.iter().any(|scope| needs.contains(&scope.as_str()));
        let lacks = needs.first().map(|scope| format!(", which needs the scope {scope}")).unwrap_or_default();
        fits.then_some(())
            .ok_or_else(|| outside_scope(format_args!("do what is of class {}{lacks}", wire_name(&class))))
    }

    pub fn check_url(&self, url: &str) -> Result<()> {
        let origins = &self.info.terms.origins;
        let fits = origins.is_empty() || url == "about:blank" || jawb_policy::origin::covers(origins, url);
        fits.then_some(()).ok_or_else(|| outside_scope(format_args!("leave {}", origins.join(" and "))))
    }

    pub fn has_tool(&self, tool: &str) -> bool {
        self.info
            .terms
            .scopes
            .iter()
            .filter_map(|scope| scope.strip_prefix("tool:"))
            .any(|pattern| tool_matches(pattern, tool))
    }
}

impl Daemon {
    /// Gives the keys to `change`, and with `writes` stores what it leaves.
    pub fn with_keys<T>(&self, writes: bool, change: impl FnOnce(&mut Vec<Key>) -> Result<T>) -> Result<T> {
        let mut slot = self.keys.all.lock();
        let mut keys = match slot.clone() {
            Some(keys) => keys,
            None => self.dir.load::<File>(FILE, FORMAT)?.map(|file| file.keys).unwrap_or_default(),
        };
        let outcome = change(&mut keys)?;
        if writes {
            self.dir.store(FILE, &serde_json::json!({ "format": FORMAT, "keys": keys }))?;
        }
        *slot = Some(keys);
        Ok(outcome)
    }

    pub fn find_key(&self, wanted: impl Fn(&Key) -> bool) -> Option<Arc<Key>> {
        self.with_keys(false, |keys| Ok(keys.iter().find(|key| wanted(key)).cloned().map(Arc::new))).ok().flatten()
    }

    /// The key that is `given`, unless it has expired.
    pub fn authenticate(&self, given: &str) -> Option<Arc<Key>> {
        let hash = hash_of(given);
        self.find_key(|key| is_token(&hash, &key.hash) && key.lasts())
    }

    /// `key` as it is now, unless it has expired or been revoked.
    pub fn current(&self, key: &Key) -> Option<Arc<Key>> {
        self.find_key(|own| own.hash == key.hash && own.lasts())
    }

    /// The key whose agent, or whose run, opened `tab`.
    pub fn key_of(&self, tab: &TabId) -> Option<Arc<Key>> {
        let owner = self.fleet.owner_of(tab)?;
        match self.runs.find(&owner) {
            Some(run) => run.key.clone(),
            None => owner.starts_with("key ").then(|| self.find_key(|key| owner.starts_with(&key.agent(""))))?,
        }
    }

    /// Fails if `key` has used up this minute's writes to `target`. With `spends`, it counts one.
    pub fn check_rate(&self, key: &Key, target: &str, spends: bool) -> Result<()> {
        let (mut rates, most, both) =
            (self.keys.rates.lock(), key.info.terms.writes(), format!("{} {target}", key.info.id));
        let Some(seconds) = rates.wait_ms(&both, most, now_ms()).map(|ms| ms.div_ceil(1000)) else {
            spends.then(|| rates.count(&both, now_ms()));
            return Ok(());
        };
        let message = format!("this key has made its {most} writes a minute to {}", excerpt(target));
        Err(Error::new(Code::RateLimited, message, format!("Try again in {seconds} s."))
            .with(|details| details.retry_after_s = Some(seconds)))
    }
}
