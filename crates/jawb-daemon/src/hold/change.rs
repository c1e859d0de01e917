//! Holds in which no page has a part, such as an install or a new key.

use std::sync::Arc;

use jawb_protocol::{Code, ConfirmedVia, Error, PendingId, Result, hint};

use super::lifecycle::{HeldAction, hold};
use crate::call::Call;
use crate::daemon::Daemon;
use crate::state::holds::{Approved, Held, HoldResult, NewHold};

/// What is done to the daemon's state once a person has approved.
pub trait Change: FnOnce(&Daemon, ConfirmedVia) -> Result<()> + Send + 'static {}

impl<F: FnOnce(&Daemon, ConfirmedVia) -> Result<()> + Send + 'static> Change for F {}

struct HeldChange<F>(F);

impl<F: Change> HeldAction for HeldChange<F> {
    async fn run(self, call: &Call, _: &Held, approved: Approved) -> Result<HoldResult> {
        (self.0)(&call.daemon, approved.via)?;
        Ok(HoldResult::Nothing)
    }
}

/// Holds `change`, and returns the error with which the command answers.
pub fn raise_change(call: &Call, request: NewHold, change: impl Change) -> Error {
    match hold(&call.daemon, &call.caller, request, HeldChange(change)) {
        Ok(held) => held.required(),
        Err(no_room) => no_room,
    }
}

/// Holds `change` and fails with the hold; or with `--await-confirm`, waits until the change has been made.
pub async fn hold_change(call: &Call, request: NewHold, change: impl Change) -> Result<Arc<Held>> {
    match &call.options.await_confirm {
        Some(pending) => await_own_hold(call, pending, |held| held.digest == request.digest).await,
        None => Err(raise_change(call, request, change)),
    }
}

/// Waits until the hold `pending` has been approved and has run. It fails at once unless `is_own` is true of the hold.
pub async fn await_own_hold(call: &Call, pending: &PendingId, is_own: impl Fn(&Held) -> bool) -> Result<Arc<Held>> {
    let held = call.daemon.holds.seen_by(pending, &call.caller)?;
    if !is_own(&held) {
        let message = format!("{pending} holds {}, and not this command as it is now", held.summary);
        return Err(Error::new(Code::Usage, message, hint!["Leave ", flag("await-confirm"), " out, to ask anew."]));
    }
    call.await_hold(pending).await?;
    Ok(held)
}
