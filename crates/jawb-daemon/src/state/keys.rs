//! The scoped keys, what each may do, and the secrets that each has been granted.

use std::collections::BTreeSet;
use std::sync::Arc;

use jawb_policy::always::tool_matches;
use jawb_policy::grant;
use jawb_policy::rate::Rates;
use jawb_protocol::commands::{Grant, KeyInfo};
use jawb_protocol::discovery::hash_of;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Class, Code, Error, Reason, Result, wire_name};
use jawb_store::DataDir;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use subtle::ConstantTimeEq;

use crate::clock::now_ms;

const FILE: &str = "keys.json";
const FORMAT: u32 = 1;
const MOST_INSTALLATIONS: usize = 50;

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

/// The error for what a key's terms do not allow.
pub fn outside_scope(what: impl std::fmt::Display) -> Error {
    Error::new(Code::PolicyDenied, format!("this key may not {what}"), "Ask the user for a key that may.")
        .with_reason(Reason::OutsideKeyScope)
}

/// Compares a token that a caller gave with the right one, in a time that does not depend on where they differ.
pub fn is_token(given: &str, token: &str) -> bool {
    given.trim().as_bytes().ct_eq(token.as_bytes()).into()
}

impl Key {
    pub fn name(&self) -> &str {
        &self.info.terms.name
    }

    fn has_expired(&self) -> bool {
        self.info.terms.expires_in_s.is_some_and(|seconds| now_ms() >= self.info.created_ms + seconds * 1000)
    }

    pub fn check_class(&self, class: Class) -> Result<()> {
        let sufficient: &[&str] = match class {
            Class::Read | Class::Navigate => &["read", "act", "submit"],
            Class::Interact => &["act", "submit"],
            Class::Submit | Class::Download | Class::Upload | Class::Credential => &["submit"],
            _ => &[],
        };
        if self.info.terms.scopes.iter().any(|scope| sufficient.contains(&scope.as_str())) {
            return Ok(());
        }
        let needs = sufficient.first().map(|scope| format!(", which needs the scope {scope}")).unwrap_or_default();
        Err(outside_scope(format_args!("do what is of class {}{needs}", wire_name(&class))))
    }

    pub fn check_url(&self, url: &str) -> Result<()> {
        let origins = &self.info.terms.origins;
        if origins.is_empty() || url == "about:blank" || jawb_policy::origin::covers(origins, url) {
            return Ok(());
        }
        Err(outside_scope(format_args!("leave {}", origins.join(" and "))))
    }

    /// `session` is `incognito`, `profile:NAME` or `session:NAME`.
    pub fn check_session(&self, session: &str) -> Result<()> {
        let profile = session.strip_prefix("profile:");
        if session == "incognito" || (profile.is_some() && profile == self.info.terms.use_profile.as_deref()) {
            return Ok(());
        }
        Err(outside_scope(format_args!("use the session {}", excerpt(session))))
    }

    pub fn has_tool(&self, tool: &str) -> bool {
        let mut patterns = self.info.terms.scopes.iter().filter_map(|scope| scope.strip_prefix("tool:"));
        patterns.any(|pattern| tool_matches(pattern, tool))
    }
}

/// A tool that wants to use stored secrets for a key.
#[derive(Clone, Copy)]
pub struct SecretUse<'a> {
    /// The digest of the tool's extension.
    pub digest: &'a str,
    pub tool: &'a str,
    pub secrets: &'a BTreeSet<String>,
}

/// What a check does to the number of uses that a grant has left.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counting {
    /// There must be a use left, and it stays.
    Check,
    /// One use of each grant is spent, or else none is.
    Spend,
    /// A run goes on with the use that it has spent.
    AlreadySpent,
}

pub struct Keys {
    dir: DataDir,
    /// `None` until the file has been read.
    all: Mutex<Option<Vec<Key>>>,
    rates: Mutex<Rates>,
}

impl Keys {
    pub fn new(dir: DataDir) -> Self {
        Self { dir, all: Mutex::default(), rates: Mutex::default() }
    }

    fn load(&self, cached: &mut Option<Vec<Key>>) -> Result<Vec<Key>> {
        if cached.is_none() {
            *cached = Some(self.dir.load::<File>(FILE, FORMAT)?.map(|file| file.keys).unwrap_or_default());
        }
        Ok(cached.clone().unwrap_or_default())
    }

    /// Every key, oldest first.
    pub fn all(&self) -> Result<Vec<Key>> {
        self.load(&mut self.all.lock())
    }

    /// Stores what `change` makes of the keys. If either fails, the keys stay as they were.
    pub fn change<T>(&self, change: impl FnOnce(&mut Vec<Key>) -> Result<T>) -> Result<T> {
        let mut cached = self.all.lock();
        let mut keys = self.load(&mut cached)?;
        let outcome = change(&mut keys)?;
        self.dir.store(FILE, &serde_json::json!({ "format": FORMAT, "keys": keys }))?;
        *cached = Some(keys);
        Ok(outcome)
    }

    pub fn find(&self, wanted: impl Fn(&Key) -> bool) -> Option<Arc<Key>> {
        self.all().ok()?.into_iter().find(wanted).map(Arc::new)
    }

    /// The key that a caller gave, unless it has expired.
    pub fn authenticate(&self, given: &str) -> Option<Arc<Key>> {
        let hash = hash_of(given);
        self.find(|key| is_token(&hash, &key.hash) && !key.has_expired())
    }

    /// `key` as it is now, unless it has expired or been revoked.
    pub fn current(&self, key: &Key) -> Option<Arc<Key>> {
        self.find(|stored| stored.hash == key.hash && !stored.has_expired())
    }

    /// Notes that a person has let the key with this id be used from `installation`.
    pub fn add_installation(&self, id: &str, installation: String) -> Result<()> {
        self.change(|keys| {
            if let Some(key) = keys.iter_mut().find(|key| key.info.id == id) {
                key.info.installations.insert(0, installation);
                key.info.installations.truncate(MOST_INSTALLATIONS);
            }
            Ok(())
        })
    }

    /// Fails if `key` has used up this minute's writes to `target`, which is a host or a tool.
    pub fn check_rate(&self, key: &Key, target: &str, counting: Counting) -> Result<()> {
        let mut rates = self.rates.lock();
        let most = key.info.terms.writes();
        let bucket = format!("{} {target}", key.info.id);
        if let Some(wait_ms) = rates.wait_ms(&bucket, most, now_ms()) {
            let seconds = wait_ms.div_ceil(1000);
            let message = format!("this key has made its {most} writes a minute to {}", excerpt(target));
            return Err(Error::new(Code::RateLimited, message, format!("Try again in {seconds} s."))
                .with(|details| details.retry_after_s = Some(seconds)));
        }
        if counting == Counting::Spend {
            rates.count(&bucket, now_ms());
        }
        Ok(())
    }

    /// Fails unless `key` has a grant for each secret that a tool wants.
    pub fn check_grants(&self, key: &Key, wanted: SecretUse, counting: Counting) -> Result<()> {
        if wanted.secrets.is_empty() {
            return Ok(());
        }
        let check = |keys: &mut Vec<Key>| {
            let stored = keys.iter_mut().find(|stored| stored.hash == key.hash);
            let grants = stored.map(|stored| stored.grants.as_mut_slice()).unwrap_or_default();
            wanted.secrets.iter().try_for_each(|secret| {
                use_grant(grants, secret, wanted, counting).map_err(|cause| {
                    let terms = format!("--key {} --account {secret} --tool {}", key.name(), wanted.tool);
                    outside_scope(format_args!("use the secret {secret}: {cause}"))
                        .with_hint(format!("Ask the user to run `jawb grant create {terms} --expires 1d --uses 1`."))
                })
            })
        };
        if counting == Counting::Spend { self.change(check) } else { check(&mut self.all()?) }
    }

    /// Forgets every grant for which `stays` is false.
    pub fn keep_grants(&self, stays: impl Fn(&Grant) -> bool) -> Result<()> {
        if self.all()?.iter().flat_map(|key| &key.grants).all(&stays) {
            return Ok(());
        }
        self.change(|keys| {
            for key in keys {
                key.grants.retain(&stays);
            }
            Ok(())
        })
    }
}

/// Finds a grant of `secret` that counts now, or says why there is none.
fn use_grant(grants: &mut [Grant], secret: &str, wanted: SecretUse, counting: Counting) -> Result<(), &'static str> {
    let now = now_ms();
    let mut cause = "it has no grant for this tool as the extension is now";
    for candidate in grants {
        if candidate.terms.account != secret || candidate.terms.tool != wanted.tool || candidate.digest != wanted.digest
        {
            continue;
        }
        let counts = match counting {
            Counting::AlreadySpent => candidate.used > 0 && grant::untimely(candidate, now).is_none(),
            Counting::Check | Counting::Spend => grant::counts(candidate, now),
        };
        if counts {
            if counting == Counting::Spend {
                candidate.used += 1;
            }
            return Ok(());
        }
        cause = grant::untimely(candidate, now).unwrap_or("its grant is used up");
    }
    Err(cause)
}
