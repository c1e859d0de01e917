//! `grant`.

use jawb_policy::grant::{lasts, window};
use jawb_protocol::commands::{Grant, GrantCreate, GrantList, GrantRevoke, GrantsGiven};
use jawb_protocol::text::excerpt;
use jawb_protocol::{Class, Code, Error, Result, Summary};

use super::keys::LONGEST_S;
use super::runs::find_tool;
use super::secrets::secret_name;
use crate::call::Call;
use crate::pipeline::Handler;
use crate::{Daemon, now_ms};

const MOST_PER_KEY: usize = 100;

fn list(daemon: &Daemon, revoked: Option<String>) -> Result<GrantsGiven> {
    daemon.with_keys(false, |keys| {
        let grants = keys.iter().flat_map(|key| &key.grants).filter(|grant| lasts(grant, now_ms())).cloned().collect();
        Ok(GrantsGiven { grants, revoked })
    })
}

fn no_key(name: &str) -> Error {
    Error::new(Code::NotFound, format!("there is no key {}", excerpt(name)), "Run `jawb key list`.")
}

impl Handler for GrantCreate {
    const CLASS: Class = Class::Access;

    fn collects(&self) -> bool {
        true
    }

    async fn run(self, call: &Call) -> Result<Grant> {
        let usage = |message: &str, hint: &str| Err(Error::new(Code::Usage, message, hint));
        let (name, (package, tool)) = (self.key.trim().to_lowercase(), find_tool(&call.daemon, &self.tool)?);
        let key = call.daemon.find_key(|key| key.info.terms.name == name).ok_or_else(|| no_key(&name))?;
        let terms = Self { key: name, account: secret_name(&self.account)?, tool: tool.name, ..self };
        if !(1..=LONGEST_S).contains(&terms.expires_in_s) || terms.uses == 0 {
            return usage(
                "a grant has a use or more, and lasts from a second to ten years",
                "Give values within those.",
            );
        }
        if terms.window.as_deref().is_some_and(|own| own.len() > 13 || window(own).is_none()) {
            return usage("that is no window", "Give two different times of day in UTC, such as 09:00-17:00.");
        }
        let request = package.bodies.get(&terms.tool).and_then(|body| body.request.as_ref());
        let is_sent = request.is_none_or(|request| request.secrets().contains(&terms.account));
        if !is_sent || !package.extension.about.grants.secrets.contains(&terms.account) {
            let message = format!("{} does not use the secret {}", terms.tool, terms.account);
            return usage(&message, "Run `jawb extension show ID` for those that it does.");
        }
        if !key.has_tool(&terms.tool) {
            let hint = format!("Make a key with --scope tool:{}.", terms.tool);
            return usage(&format!("the key {} may not call {}", terms.key, terms.tool), &hint);
        }
        let (digest, access) = (package.extension.digest, Some(terms.to_string()));
        let held = call.daemon.digest(&(&terms, &key.hash, &digest));
        let summary = Summary { action: "grant-create".into(), access, ..Summary::default() };
        let grant = Grant { id: format!("g_{}", jawb_protocol::random_hex(4)), terms, digest, created_ms: 0, used: 0 };
        let (terms, hash) = (grant.terms.clone(), key.hash.clone());
        let store = move |daemon: &Daemon, _| {
            daemon.with_keys(true, |keys| {
                let key = keys.iter_mut().find(|key| key.hash == hash).ok_or_else(|| no_key(&grant.terms.key))?;
                key.grants.retain(|grant| lasts(grant, now_ms()));
                let full = || Error::new(Code::Limit, "a key has 100 grants at most", "Run `jawb grant revoke`.");
                (key.grants.len() < MOST_PER_KEY)
                    .then(|| key.grants.push(Grant { created_ms: now_ms(), ..grant }))
                    .ok_or_else(full)
            })
        };
        call.hold_change((Class::Access, summary, held), store).await?;
        let made = call.daemon.current(&key).and_then(|key| key.grants.iter().rfind(|own| own.terms == terms).cloned());
        made.ok_or_else(|| Error::new(Code::NotFound, "that grant has ended since", "Run `jawb grant list`."))
    }
}

impl Handler for GrantList {
    const CLASS: Class = Class::Read;

    async fn run(self, call: &Call) -> Result<GrantsGiven> {
        list(&call.daemon, None)
    }
}

impl Handler for GrantRevoke {
    const CLASS: Class = Class::Interact;

    async fn run(self, call: &Call) -> Result<GrantsGiven> {
        let id = self.id.trim().to_lowercase();
        let unknown =
            || Error::new(Code::NotFound, format!("there is no grant {}", excerpt(&id)), "Run `jawb grant list`.");
        call.daemon.with_keys(true, |keys| {
            keys.iter_mut().find_map(|key| key.grants.extract_if(.., |grant| grant.id == id).next()).ok_or_else(unknown)
        })?;
        list(&call.daemon, Some(id))
    }
}
