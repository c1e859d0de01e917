//! `grant`.

use jawb_policy::grant::{lasts, window};
use jawb_protocol::commands::{Grant, GrantCreate, GrantList, GrantRevoke, GrantsGiven};
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Hint, Result, Summary, hint};

use super::keys::LONGEST_S;
use super::tool_lookup::find_tool;
use crate::call::Call;
use crate::clock::now_ms;
use crate::daemon::Daemon;
use crate::handler::Handler;
use crate::hold::hold_change;
use crate::names::secret_name;
use crate::state::holds::{NewHold, Subject};

const MOST_PER_KEY: usize = 100;

fn list(daemon: &Daemon, revoked: Option<String>) -> Result<GrantsGiven> {
    let all = daemon.keys.all()?.into_iter().flat_map(|key| key.grants);
    Ok(GrantsGiven { grants: all.filter(|grant| lasts(grant, now_ms())).collect(), revoked })
}

fn no_key(name: &str) -> Error {
    Error::new(Code::NotFound, format!("there is no key {}", excerpt(name)), hint![run("key list"), "."])
}

/// Gives `grant` to the key that has `hash`.
fn add(daemon: &Daemon, hash: &str, grant: Grant) -> Result<()> {
    daemon.keys.change(|keys| {
        let key = keys.iter_mut().find(|key| key.hash == hash).ok_or_else(|| no_key(&grant.terms.key))?;
        key.grants.retain(|grant| lasts(grant, now_ms()));
        if key.grants.len() >= MOST_PER_KEY {
            return Err(Error::new(Code::Limit, "a key has 100 grants at most", hint![run("grant revoke"), "."]));
        }
        key.grants.push(Grant { created_ms: now_ms(), ..grant });
        Ok(())
    })
}

impl Handler for GrantCreate {
    fn awaits_its_hold(&self) -> bool {
        true
    }

    async fn run(self, call: &Call) -> Result<Grant> {
        let usage = |message: &str, hint: Hint| Err(Error::new(Code::Usage, message, hint));
        let name = self.key.trim().to_lowercase();
        let (package, tool) = find_tool(&call.daemon, &self.tool)?;
        let key = call.daemon.keys.find(|key| key.info.terms.name == name).ok_or_else(|| no_key(&name))?;
        let terms = Self { key: name, account: secret_name(&self.account)?, tool: tool.name, ..self };
        if !(1..=LONGEST_S).contains(&terms.expires_in_s) || terms.uses == 0 {
            return usage(
                "a grant has a use or more, and lasts from a second to ten years",
                "Give values within those.".into(),
            );
        }
        if terms.window.as_deref().is_some_and(|text| text.len() > 13 || window(text).is_none()) {
            return usage("that is no window", "Give two different times of day in UTC, such as 09:00-17:00.".into());
        }
        let request = package.bodies.get(&terms.tool).and_then(|body| body.request.as_ref());
        let is_sent = request.is_none_or(|request| request.secrets().contains(&terms.account));
        if !is_sent || !package.extension.about.grants.secrets.contains(&terms.account) {
            let message = format!("{} does not use the secret {}", terms.tool, terms.account);
            return usage(&message, hint![run("extension show ID"), " for those that it does."]);
        }
        if !key.has_tool(&terms.tool) {
            let hint = hint!["Make a key with ", flag("scope tool:{}", terms.tool), "."];
            return usage(&format!("the key {} may not call {}", terms.key, terms.tool), hint);
        }
        let digest = package.extension.digest;
        let summary = Summary { action: "grant-create".into(), access: Some(terms.to_string()), ..Summary::default() };
        let request = NewHold::new(Subject::Access, summary, call.daemon.digest(&(&terms, &key.hash, &digest)));
        let id = format!("g_{}", jawb_protocol::random_hex(4));
        let grant = Grant { id, terms: terms.clone(), digest, created_ms: 0, used: 0 };
        let hash = key.hash.clone();
        hold_change(call, request, move |daemon: &Daemon, _| add(daemon, &hash, grant)).await?;
        let grants = call.daemon.keys.current(&key).map(|key| key.grants.clone()).unwrap_or_default();
        let made = grants.into_iter().rfind(|grant| grant.terms == terms);
        made.ok_or_else(|| Error::new(Code::NotFound, "that grant has ended since", hint![run("grant list"), "."]))
    }
}

impl Handler for GrantList {
    async fn run(self, call: &Call) -> Result<GrantsGiven> {
        list(&call.daemon, None)
    }
}

impl Handler for GrantRevoke {
    async fn run(self, call: &Call) -> Result<GrantsGiven> {
        let id = self.id.trim().to_lowercase();
        let unknown =
            || Error::new(Code::NotFound, format!("there is no grant {}", excerpt(&id)), hint![run("grant list"), "."]);
        call.daemon.keys.change(|keys| {
            keys.iter_mut().find_map(|key| key.grants.extract_if(.., |grant| grant.id == id).next()).ok_or_else(unknown)
        })?;
        list(&call.daemon, Some(id))
    }
}
