//! Holds each weakening of the settings by itself.

use std::sync::Arc;

use jawb_policy::hold::Refusal;
use jawb_protocol::{Change, Result, Summary};

use crate::call::Call;
use crate::daemon::Daemon;
use crate::hold::{self, HeldAction};
use crate::state::caller::Caller;
use crate::state::config::Config;
use crate::state::holds::{Approved, Held, HoldResult, NewHold, Subject};

struct Weakening {
    config: Arc<Config>,
    change: Change,
}

impl HeldAction for Weakening {
    async fn withdrawn(&mut self) -> Refusal {
        self.config.superseded(&self.change).await;
        Refusal::Superseded
    }

    async fn run(self, _: &Call, held: &Held, _: Approved) -> Result<HoldResult> {
        if self.config.grant(&self.change)? { Ok(HoldResult::Nothing) } else { Err(held.refused(Refusal::Superseded)) }
    }

    fn refuse(self, _: Refusal) {
        self.config.drop_proposal(&self.change);
    }
}

fn hold_one(daemon: &Arc<Daemon>, caller: &Caller, change: Change, asked_by: Option<String>) -> Result<Arc<Held>> {
    let summary = Summary { action: "config".into(), changes: vec![change.clone()], asked_by, ..Summary::default() };
    let request = NewHold::new(Subject::Weakening, summary, daemon.digest(&("config", &change)));
    hold::hold(daemon, caller, request, Weakening { config: daemon.config.clone(), change })
}

/// Holds a weakening that a command has proposed.
pub fn hold_proposal(call: &Call, change: Change) -> Result<Arc<Held>> {
    hold_one(&call.daemon, &call.caller, change.clone(), None)
        .inspect_err(|_| call.daemon.config.drop_proposal(&change))
}

/// Holds the weakenings that are in `config.toml`.
pub fn hold_file(daemon: &Arc<Daemon>, changes: Vec<Change>) -> Result<Vec<Arc<Held>>> {
    changes.into_iter().map(|change| hold_one(daemon, &Caller::default(), change, Some("config.toml".into()))).collect()
}

/// Holds the weakenings that are in `config.toml`, and warns the caller of them.
pub fn announce_file(call: &Call, changes: Vec<Change>) -> Result<()> {
    if let [first, others @ ..] = hold_file(&call.daemon, changes)?.as_slice() {
        call.job.warn(first.announcement(others.len()));
    }
    Ok(())
}
