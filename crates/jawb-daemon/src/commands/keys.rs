//! `key`.

use jawb_policy::always::is_tool_pattern;
use jawb_policy::origin::OriginPattern;
use jawb_protocol::commands::{CreatedKey, KeyCreate, KeyInfo, KeyList, KeyRevoke, Keys};
use jawb_protocol::discovery::hash_of;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Class, Code, Error, Result, random_hex};

use crate::call::Call;
use crate::keys::Key;
use crate::pipeline::Handler;
use crate::vault::name_of;
use crate::{gate, now_ms};

const MOST_KEYS: usize = 200;
pub const LONGEST_S: u64 = 3650 * 86_400;

/// The terms in their one form, if they make sense.
async fn checked(call: &Call, mut terms: KeyCreate) -> Result<KeyCreate> {
    let usage = |message: &str, hint: &str| Err(Error::new(Code::Usage, message, hint));
    terms.name = name_of("key", &terms.name, "")?;
    terms.scopes.iter_mut().for_each(|scope| *scope = scope.trim().to_lowercase());
    // An id has three parts or more, so a shorter name would match nothing.
    let is_whole = |name: &str| is_tool_pattern(name) && (name.ends_with('*') || name.split('.').count() > 3);
    let is_scope =
        |own: &String| matches!(&**own, "read" | "act" | "submit") || own.strip_prefix("tool:").is_some_and(is_whole);
    if !(1..=50).contains(&terms.scopes.len()) || !terms.scopes.iter().all(is_scope) || terms.origins.len() > 50 {
        return usage(
            "a key has 1 to 50 scopes, and 50 origins at most",
            "Give --scope read, act, submit, or a tool's whole name, such as tool:app.jawb.uat.run or tool:app.jawb.uat.*.",
        );
    }
    if terms.unattended && terms.confirm_all {
        return usage("--unattended and --confirm-all do not go together", "Give one of them.");
    }
    if !(1..=10_000).contains(&terms.writes()) || terms.expires_in_s.is_some_and(|s| !(1..=LONGEST_S).contains(&s)) {
        return usage(
            "a key makes 1 to 10,000 writes a minute, and lasts from a second to ten years",
            "Give values within those.",
        );
    }
    terms.origins =
        terms.origins.iter().map(|own| Ok(OriginPattern::parse(own)?.to_string())).collect::<Result<_>>()?;
    if let Some(name) = &mut terms.use_profile {
        *name = name_of("profile", name, "")?;
        call.store().await?.profile(name)?;
    }
    Ok(terms)
}

fn check_room(keys: &[Key], name: &str) -> Result<()> {
    if keys.iter().any(|key| key.info.terms.name == name) {
        let hint =
            format!("Choose another name. If its secret is lost, run `jawb key revoke {name}` and make it again.");
        return Err(Error::new(Code::Usage, format!("there is a key called {name}"), hint));
    }
    let full = || Error::new(Code::Limit, format!("there are {MOST_KEYS} keys"), "Revoke one with `jawb key revoke`.");
    (keys.len() < MOST_KEYS).then_some(()).ok_or_else(full)
}

impl Handler for KeyCreate {
    const CLASS: Class = Class::Access;

    fn collects(&self) -> bool {
        true
    }

    async fn run(self, call: &Call) -> Result<CreatedKey> {
        let terms = checked(call, self).await?;
        call.daemon.with_keys(false, |keys| check_room(keys, &terms.name))?;
        gate::permit_access(call, terms.use_profile.as_deref(), format!("the key {terms}")).await?;
        let key = format!("jk_{}", random_hex(32));
        let hash = hash_of(&key);
        let info = KeyInfo { id: hash[..16].into(), terms, created_ms: now_ms(), installations: Vec::new() };
        call.daemon.with_keys(true, |keys| {
            check_room(keys, &info.terms.name).map(|()| keys.push(Key { hash, info: info.clone(), grants: Vec::new() }))
        })?;
        Ok(CreatedKey { key, info })
    }
}

fn list(call: &Call, revoked: Option<String>) -> Result<Keys> {
    call.daemon.with_keys(false, |keys| Ok(Keys { keys: keys.iter().map(|key| key.info.clone()).collect(), revoked }))
}

impl Handler for KeyList {
    const CLASS: Class = Class::Read;

    async fn run(self, call: &Call) -> Result<Keys> {
        list(call, None)
    }
}

impl Handler for KeyRevoke {
    const CLASS: Class = Class::Interact;

    async fn run(self, call: &Call) -> Result<Keys> {
        let (daemon, name) = (&call.daemon, self.name.trim().to_lowercase());
        let mut tabs = daemon.fleet.tabs();
        tabs.retain(|tab| daemon.key_of(&tab.id).is_some_and(|key| key.info.terms.name == name));
        let unknown =
            || Error::new(Code::NotFound, format!("there is no key {}", excerpt(&name)), "Run `jawb key list`.");
        daemon.with_keys(true, |keys| {
            keys.extract_if(.., |key| key.info.terms.name == name).next().ok_or_else(unknown)
        })?;
        tabs.iter().for_each(|tab| tab.close());
        list(call, Some(name))
    }
}
