//! `outcome` and `cancel`.

use std::any::TypeId;
use std::time::Duration;

use jawb_protocol::commands::{Acted, ApiReply, Cancel, Canceled, HoldOutcome, Opened, Outcome};
use jawb_protocol::text::cut;
use jawb_protocol::{Class, HoldState, Result};

use crate::call::Call;
use crate::pipeline::{Handler, broken};

/// So that the answer is that it still waits, and not that the deadline has passed.
const RESERVE: Duration = Duration::from_millis(20);
const MOST_CANCELED: usize = 256;

impl Handler for Outcome {
    const CLASS: Class = Class::Read;
    const TRACED: bool = false;

    async fn run(self, call: &Call) -> Result<HoldOutcome> {
        let held = call.daemon.holds.collected_by(&self.pending, &call.caller)?;
        let waits = call.options.timeout_ms.is_some() || held.record().state != HoldState::Pending;
        let until = if waits { call.job.deadline() - RESERVE } else { tokio::time::Instant::now() };
        let answer = tokio::time::timeout_at(until, held.outcome()).await.ok().flatten().cloned();
        let mut outcome = HoldOutcome { hold: held.record(), acted: None, opened: None, replied: None };
        let Some(answer) = answer else { return Ok(outcome) };
        answer.warnings.iter().for_each(|warning| call.job.warn(warning.clone()));
        let result = answer.into_result()?;
        if held.subject.result == Some(TypeId::of::<Acted>()) {
            outcome.acted = serde_json::from_str(result.get()).map_err(broken)?;
        } else if held.subject.result == Some(TypeId::of::<Opened>()) {
            outcome.opened = serde_json::from_str(result.get()).map_err(broken)?;
        } else if held.subject.result == Some(TypeId::of::<ApiReply>()) {
            outcome.replied = serde_json::from_str(result.get()).map_err(broken)?;
        }
        Ok(outcome)
    }
}

impl Handler for Cancel {
    const CLASS: Class = Class::Read;
    const TRACED: bool = false;

    async fn run(self, call: &Call) -> Result<Canceled> {
        // It is remembered, since it may overtake its call.
        call.daemon.canceled.send_modify(|canceled| {
            canceled.push_front((call.caller.agent.clone(), cut(&self.call, 200)));
            canceled.truncate(MOST_CANCELED);
        });
        Ok(Canceled {})
    }
}
