//! `key`.

use jawb_policy::always::is_tool_pattern;
use jawb_policy::origin::OriginPattern;
use jawb_protocol::commands::{CreatedKey, KeyCreate, KeyInfo, KeyList, KeyRevoke, Keys};
use jawb_protocol::discovery::hash_of;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Reason, Result, hint, random_hex};

use super::access::permit_access;
use crate::call::Call;
use crate::clock::now_ms;
use crate::handler::Handler;
use crate::names::name_of;
use crate::state::keys::Key;

const MOST_KEYS: usize = 200;
pub const LONGEST_S: u64 = 3650 * 86_400;

/// The terms in their one form, if they make sense.
async fn checked(call: &Call, mut terms: KeyCreate) -> Result<KeyCreate> {
    let usage = |message: &str, hint: &str| Err(Error::new(Code::Usage, message, hint));
    terms.name = name_of("key", &terms.name, "")?;
    terms.scopes = terms.scopes.iter().map(|scope| scope.trim().to_lowercase()).collect();
    // An id has three parts or more, so a shorter name would match nothing.
    let is_whole = |name: &str| is_tool_pattern(name) && (name.ends_with('*') || name.split('.').count() > 3);
    let is_scope = |scope: &String| {
        matches!(scope.as_str(), "read" | "act" | "submit") || scope.strip_prefix("tool:").is_some_and(is_whole)
    };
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
        terms.origins.iter().map(|origin| Ok(OriginPattern::parse(origin)?.to_string())).collect::<Result<_>>()?;
    if let Some(name) = &mut terms.use_profile {
        *name = name_of("profile", name, "")?;
        call.store().await?.profile(name)?;
    }
    Ok(terms)
}

fn check_room(keys: &[Key], name: &str) -> Result<()> {
    if keys.iter().any(|key| key.info.terms.name == name) {
        let hint = hint![
            "Choose another name. If its secret is lost, run ",
            command("key revoke {name}"),
            " and make it again."
        ];
        return Err(Error::new(Code::Usage, format!("there is a key called {name}"), hint));
    }
    if keys.len() >= MOST_KEYS {
        let hint = hint!["Revoke one with ", command("key revoke"), "."];
        return Err(Error::new(Code::Limit, format!("there are {MOST_KEYS} keys"), hint));
    }
    Ok(())
}

impl Handler for KeyCreate {
    fn awaits_its_hold(&self) -> bool {
        true
    }

    async fn run(self, call: &Call) -> Result<CreatedKey> {
        let terms = checked(call, self).await?;
        check_room(&call.daemon.keys.all()?, &terms.name)?;
        permit_access(call, terms.use_profile.as_deref(), format!("the key {terms}")).await?;
        call.record.note_about(terms.name.clone());
        if call.is_abandoned() {
            let message = "no key was made, because whatever asked for it had stopped waiting";
            return Err(Error::new(Code::Timeout, message, "Ask for it again.").with_reason(Reason::Canceled));
        }
        let key = format!("jk_{}", random_hex(32));
        let hash = hash_of(&key);
        let info = KeyInfo { id: hash[..16].into(), terms, created_ms: now_ms(), installations: Vec::new() };
        call.daemon.keys.change(|keys| {
            check_room(keys, &info.terms.name)?;
            keys.push(Key { hash, info: info.clone(), grants: Vec::new() });
            Ok(())
        })?;
        Ok(CreatedKey { key, info })
    }
}

fn list(call: &Call, revoked: Option<String>) -> Result<Keys> {
    Ok(Keys { keys: call.daemon.keys.all()?.into_iter().map(|key| key.info).collect(), revoked })
}

impl Handler for KeyList {
    async fn run(self, call: &Call) -> Result<Keys> {
        list(call, None)
    }
}

impl Handler for KeyRevoke {
    async fn run(self, call: &Call) -> Result<Keys> {
        let daemon = &call.daemon;
        let name = self.name.trim().to_lowercase();
        call.record.note_about(name.clone());
        let unknown =
            || Error::new(Code::NotFound, format!("there is no key {}", excerpt(&name)), hint![run("key list"), "."]);
        let revoked = daemon
            .keys
            .change(|keys| keys.extract_if(.., |key| key.info.terms.name == name).next().ok_or_else(unknown))?;
        for tab in daemon.fleet.tabs() {
            if daemon.fleet.owner_of(&tab).is_some_and(|owner| owner.key().is_some_and(|key| key.hash == revoked.hash))
            {
                tab.close();
            }
        }
        list(call, Some(name))
    }
}
