//! The daemon itself.

use std::time::Instant;

use jawb_os::verifier;
use jawb_protocol::commands::{
    Bridge, Checkup, Cleared, Doctor, Finding, Observe, Shutdown, Status, StatusReport, Steps, Stopping, Trace,
    TraceClear,
};
use jawb_protocol::{API_LEVEL, Class, Result, VERSION};

use super::tabs::tab_for;
use crate::approvals::must_verify;
use crate::fleet::{Place, find_chromium};
use crate::pipeline::{Call, Handler};

const SET_UP: &str = "On Linux, install polkitd and run `sudo $(which jawb) setup polkit`.";

impl Handler for Status {
    const CLASS: Class = Class::Read;

    async fn run(self, call: &Call) -> Result<StatusReport> {
        let daemon = &call.daemon;
        let (browser, path) = (daemon.fleet.browser(), find_chromium(&daemon.settings()).ok());
        let state = if browser.is_some() { "running" } else { path.as_ref().map_or("missing", |_| "stopped") };
        Ok(StatusReport {
            version: VERSION.into(),
            api: API_LEVEL,
            pid: std::process::id(),
            url: daemon.url.clone(),
            profile: "default".into(),
            tabs: daemon.fleet.tabs().len(),
            pending: daemon.holds.pending().len(),
            bridge: Bridge {
                state: state.into(),
                path: path.map(|path| path.to_string_lossy().into()),
                version: browser.as_ref().map(|browser| browser.version().into()),
                pid: browser.and_then(|browser| browser.pid()),
            },
            vault_store: "none".into(),
            approval_assurance: if must_verify(&daemon.settings()) { "verified" } else { "asserted" }.into(),
        })
    }
}

impl Handler for Doctor {
    const CLASS: Class = Class::Read;

    async fn run(self, call: &Call) -> Result<Checkup> {
        let daemon = &call.daemon;
        let found = |name: &str, detail: String, fix: Option<&str>| Finding {
            name: name.into(),
            detail,
            fix: fix.map(String::from),
        };
        let began = Instant::now();
        let (_, tab, _closes) = tab_for(call, "about:blank", Place::Incognito).await?;
        tab.observe(&Observe::default(), &call.job).await?;
        let version = daemon.fleet.browser().map(|browser| browser.version().to_owned()).unwrap_or_default();
        let sandboxed = !jawb_os::flags_for_this_machine().contains(&"--no-sandbox");
        let allowed = daemon
            .settings()
            .hosts
            .allow
            .as_ref()
            .map(|hosts| hosts.iter().map(ToString::to_string).collect::<Vec<_>>());
        let checks = vec![
            found("daemon", format!("jawbd {VERSION} at {}", daemon.url), None),
            found("data", daemon.dir.path().to_string_lossy().into(), None),
            found("chromium", format!("{version} at {}", find_chromium(&daemon.settings())?.display()), None),
            found("page", format!("opened and observed in {} ms", began.elapsed().as_millis()), None),
            match sandboxed {
                true => found("sandbox", "on".into(), None),
                false => {
                    found("sandbox", "off, because the daemon runs as root".into(), Some("Run jawb as another user."))
                }
            },
            match (must_verify(&daemon.settings()), verifier::is_available()) {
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
    const CLASS: Class = Class::Navigate;

    async fn run(self, call: &Call) -> Result<Stopping> {
        call.daemon.fleet.stop();
        call.daemon.stopping.send_replace(true);
        Ok(Stopping { pid: Some(std::process::id()) })
    }
}

impl Handler for Trace {
    const CLASS: Class = Class::Read;
    const TRACED: bool = false;

    async fn run(self, call: &Call) -> Result<Steps> {
        Ok(Steps { steps: call.daemon.trace.last(self.last.unwrap_or(50), call.options.tab.as_ref()) })
    }
}

impl Handler for TraceClear {
    const CLASS: Class = Class::Read;
    const TRACED: bool = false;

    async fn run(self, call: &Call) -> Result<Cleared> {
        Ok(Cleared { cleared: call.daemon.trace.clear() })
    }
}
