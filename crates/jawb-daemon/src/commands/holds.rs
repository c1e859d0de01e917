//! `outcome` and `cancel`.

use std::time::Duration;

use jawb_protocol::Result;
use jawb_protocol::commands::{Cancel, Canceled, HoldOutcome, Outcome};
use jawb_protocol::text::cut;
use tokio::time::{Instant, timeout_at};

use crate::call::Call;
use crate::handler::Handler;
use crate::state::holds::HoldResult;

/// Waiting ends this long before the deadline, so that the answer is that the hold still waits, and not a timeout.
const RESERVE: Duration = Duration::from_millis(20);

impl Handler for Outcome {
    const TRACED: bool = false;

    async fn run(self, call: &Call) -> Result<HoldOutcome> {
        let held = call.daemon.holds.collected_by(&self.pending, &call.caller)?;
        let waits = call.options.timeout_ms.is_some() || !held.is_pending();
        let until = if waits { call.job.deadline() - RESERVE } else { Instant::now() };
        let answer = timeout_at(until, held.outcome()).await;
        let mut outcome = HoldOutcome { hold: held.record(), acted: None, opened: None, replied: None };
        let Ok(answer) = answer else { return Ok(outcome) };
        for warning in &answer.warnings {
            call.job.warn(warning.clone());
        }
        match answer.into_result()? {
            HoldResult::Acted(acted) => outcome.acted = Some(*acted),
            HoldResult::Opened(opened) => outcome.opened = Some(*opened),
            HoldResult::ApiReply(reply) => outcome.replied = Some(reply),
            HoldResult::Nothing => {}
        }
        Ok(outcome)
    }
}

impl Handler for Cancel {
    const TRACED: bool = false;

    async fn run(self, call: &Call) -> Result<Canceled> {
        call.daemon.cancels.cancel(&call.caller.owner, &cut(&self.call, 200));
        Ok(Canceled {})
    }
}
