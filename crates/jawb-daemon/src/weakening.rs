//! Holds whatever `config.toml` weakens.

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
    changes: Vec<Change>,
}

impl HeldAction for Weakening {
    async fn withdrawn(&mut self) -> Refusal {
        self.config.superseded(&self.changes).await;
        Refusal::Superseded
    }

    async fn run(self, _: &Call, held: &Held, _: Approved) -> Result<HoldResult> {
        if self.config.grant(&self.changes)? { Ok(HoldResult::Nothing) } else { Err(held.refused(Refusal::Superseded)) }
    }
}

/// The hold on `changes`, unless there are none.
pub fn hold(daemon: &Arc<Daemon>, changes: Vec<Change>) -> Result<Option<Arc<Held>>> {
    if changes.is_empty() {
        return Ok(None);
    }
    let summary = Summary { action: "config".into(), changes: changes.clone(), ..Summary::default() };
    let request = NewHold::new(Subject::Weakening, summary, daemon.digest(&("config", &changes)));
    hold::hold(daemon, &Caller::default(), request, Weakening { config: daemon.config.clone(), changes }).map(Some)
}
