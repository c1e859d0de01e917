//! The daemon itself.

use std::sync::Arc;
use std::time::{Duration, Instant};

use jawb_os::{keystore, verifier};
use jawb_protocol::commands::{Bridge, Checkup, Doctor, Finding, Observe, Shutdown, Status, StatusReport, Stopping};
use jawb_protocol::{API_LEVEL, Result, VERSION, Warning};
use jawb_store::{DEFAULT_PROFILE, LOCKED, Store};

use super::tabs::{Blank, tab_for};
use crate::approval::must_verify;
use crate::call::{Call, Place};
use crate::handler::Handler;
use crate::state::fleet::find_chromium;

const SET_UP: &str = "On Linux, install polkitd and run `sudo $(which jawb) setup polkit`.";

/// The store if there is one, and where its key is or would be. It makes neither, and waits for no person.
pub async fn peek_at_store(call: &Call) -> (Option<Arc<Store>>, String) {
    let soon = tokio::time::Instant::now() + Duration::from_secs(2);
    if !call.daemon.vault.has_store() {
        let asked = tokio::time::timeout_at(soon, tokio::task::spawn_blocking(keystore::is_available)).await;
        return (None, if matches!(asked, Ok(Ok(true))) { keystore::NAME } else { "none" }.into());
    }
    match call.daemon.vault.open(soon).await {
        Ok(store) => {
            if store.keeper == LOCKED {
                call.warn_if_unsaved(&store);
            }
            (Some(store.clone()), store.keeper.clone())
        }
        Err(error) => {
            call.job.warn(Warning::profile_not_saved(error.explanation()));
            (None, LOCKED.into())
        }
    }
}

impl Handler for Status {
    async fn run(self, call: &Call) -> Result<StatusReport> {
        let daemon = &call.daemon;
        let (browser, path) = (daemon.fleet.browser(), find_chromium(&daemon.config.settings()).ok());
        let state = if browser.is_some() { "running" } else { path.as_ref().map_or("missing", |_| "stopped") };
        let (store, vault_store) = peek_at_store(call).await;
        Ok(StatusReport {
            version: VERSION.into(),
            api_level: API_LEVEL,
            pid: std::process::id(),
            url: daemon.url.clone(),
            profile: match call.caller.key() {
                Some(key) => key.info.terms.use_profile.clone().unwrap_or("incognito".into()),
                None => store.map_or(DEFAULT_PROFILE.into(), |store| store.chosen(&call.caller.owner.name())),
            },
            tabs: daemon.fleet.tabs_for(&call.caller.owner).len(),
            held: daemon.holds.pending_for(&call.caller).len(),
            bridge: Bridge {
                state: state.into(),
                path: path.map(|path| path.to_string_lossy().into()),
                version: browser.as_ref().map(|browser| browser.version().into()),
                pid: browser.and_then(|browser| browser.pid()),
            },
            vault_store,
            approval_assurance: if must_verify(&daemon.config.settings()) { "verified" } else { "asserted" }.into(),
            app_is_open: daemon.desk.is_online(),
        })
    }
}

impl Handler for Doctor {
    async fn run(self, call: &Call) -> Result<Checkup> {
        let daemon = &call.daemon;
        let found = |name: &str, detail: String, fix: Option<&str>| Finding {
            name: name.into(),
            detail,
            fix: fix.map(String::from),
        };
        let began = Instant::now();
        let (_, tab, _closes) = tab_for(call, "about:blank", Place::Incognito(None), Blank::New).await?;
        tab.observe(&Observe::default(), &call.job).await?;
        let version = daemon.fleet.browser().map(|browser| browser.version().to_owned()).unwrap_or_default();
        let sandboxed = !jawb_os::flags_for_this_machine().contains(&"--no-sandbox");
        let allowed = daemon
            .config
            .settings()
            .hosts
            .allow
            .as_ref()
            .map(|hosts| hosts.iter().map(ToString::to_string).collect::<Vec<_>>());
        let store = call.store().await?;
        let checks = vec![
            found("daemon", format!("jawbd {VERSION} at {}", daemon.url), None),
            found("data", daemon.dir.path().to_string_lossy().into(), None),
            match &store.unsaved {
                None => found("logins", format!("saved and encrypted; the key is in the {}", store.keeper), None),
                Some(fix) => found("logins", "in memory only".into(), Some(&fix.to_string())),
            },
            found("chromium", format!("{version} at {}", find_chromium(&daemon.config.settings())?.display()), None),
            found("page", format!("opened and observed in {} ms", began.elapsed().as_millis()), None),
            if sandboxed {
                found("sandbox", "on".into(), None)
            } else {
                found("sandbox", "off, because the daemon runs as root".into(), Some("Run jawb as another user."))
            },
            match (must_verify(&daemon.config.settings()), verifier::is_available()) {
                (true, true) if !sandboxed => {
                    found("approvals", "refused: polkit never asks root".into(), Some("Run jawb as another user."))
                }
                (true, true) => found("approvals", format!("verified by {}", verifier::NAME), None),
                (true, false) => {
                    found("approvals", format!("refused until {} is set up", verifier::NAME), Some(SET_UP))
                }
                (false, available) => found(
                    "approvals",
                    "asserted: any program of this user could give one".into(),
                    Some(if available { "Run `jawb config unset approval.assurance`." } else { SET_UP }),
                ),
            },
            found("egress", allowed.map_or("any host".into(), |hosts| format!("only [{}]", hosts.join(", "))), None),
        ];
        Ok(Checkup { checks })
    }
}

impl Handler for Shutdown {
    async fn run(self, call: &Call) -> Result<Stopping> {
        if let Some(warning) = call.daemon.fleet.save_and_stop().await {
            call.job.warn(warning);
        }
        call.daemon.shutdown.request();
        Ok(Stopping { pid: Some(std::process::id()) })
    }
}
