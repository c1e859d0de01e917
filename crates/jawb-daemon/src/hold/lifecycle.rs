//! The one life of every hold: it is raised, waits, is checked again, runs and ends.
//!
//! [`hold`] is the only way to raise a hold, and it starts the task that ends it. So none can be left unfinished.

use std::sync::Arc;

use jawb_policy::hold::Refusal;
use jawb_policy::settings::Gate;
use jawb_protocol::{Class, Code, Ending, Envelope, Error, HoldKind, Options, Reason, Result, Summary, Warning};

use super::ending::ending_of;
use super::purchase_record;
use crate::approval;
use crate::call::Call;
use crate::daemon::Daemon;
use crate::failure::internal;
use crate::state::caller::Caller;
use crate::state::holds::{Approved, Asker, Held, HoldResult, NewHold};

/// What a hold keeps from happening. Dropping it must leave it undone.
pub trait HeldAction: Send + Sized + 'static {
    /// Resolves if there is no longer anything to approve, as when the page has gone.
    fn withdrawn(&mut self) -> impl Future<Output = Refusal> + Send {
        std::future::pending()
    }

    /// Checks that it is still what the person was shown, and does it.
    fn run(self, call: &Call, held: &Held, approved: Approved) -> impl Future<Output = Result<HoldResult>> + Send;

    /// Gives it up.
    fn refuse(self, _: Refusal) {}
}

/// Holds `action` for a person. If the same is held already, that hold is returned and `action` is dropped.
pub fn hold(daemon: &Arc<Daemon>, caller: &Caller, mut request: NewHold, action: impl HeldAction) -> Result<Arc<Held>> {
    let tab = request.subject.tab().and_then(|id| daemon.fleet.tab(id).ok());
    let asker = match &tab {
        Some(tab) if daemon.desk.is_taken(tab) => Asker::Person,
        Some(tab) => Asker::Owner(daemon.fleet.owner_of(tab).unwrap_or_default()),
        None => Asker::Owner(caller.owner.clone()),
    };
    let mut picture = request.page.picture.as_ref().map(|picture| picture.data.clone());
    if matches!(asker, Asker::Person) {
        // Whoever has the daemon's token can list holds, so a person's hold must not show what they typed.
        request.summary.form.clear();
        request.summary.input = None;
        picture = None;
    }
    request.summary.mocked = tab.as_ref().is_some_and(|tab| tab.is_mocked());
    if tab.is_none() && request.summary.asked_by.is_none() {
        request.summary.asked_by = caller.client.clone();
    }
    if request.subject.kind() == Some(HoldKind::Order) {
        request.summary.repeats = purchase_record::repeat_note(daemon, &request.summary);
    }
    let timeout_s = daemon.config.settings().approval_timeout_s;
    let (held, is_new) = daemon.holds.add(request, asker, timeout_s, daemon.desk.is_online())?;
    if is_new {
        tokio::spawn(approval::prompt(daemon.clone(), held.clone()));
        tokio::spawn(super::notification::notify(daemon.clone(), held.clone()));
        tokio::spawn(see_through(daemon.clone(), caller.clone(), held.clone(), picture, action));
    }
    Ok(held)
}

async fn see_through(
    daemon: Arc<Daemon>,
    caller: Caller,
    held: Arc<Held>,
    picture: Option<String>,
    action: impl HeldAction,
) {
    purchase_record::note(&daemon, &held, None, picture).await;
    // The action has a task of its own, so that the hold ends even if the action panics.
    let acting = tokio::spawn(wait_and_run(daemon.clone(), caller, held.clone(), action));
    let outcome = acting.await.unwrap_or_else(|panic| {
        held.withdraw(Refusal::Expired);
        Envelope::new(&held.summary.action, Err(internal(panic)))
    });
    purchase_record::note(&daemon, &held, Some(&outcome), None).await;
    held.finish(outcome);
}

async fn wait_and_run(
    daemon: Arc<Daemon>,
    caller: Caller,
    held: Arc<Held>,
    mut action: impl HeldAction,
) -> Envelope<HoldResult> {
    let decision = held.decision(action.withdrawn()).await;
    // The rest is a command of its own, whose deadline and whose step in the trace begin now.
    let call = Call::new(daemon.clone(), caller, Options::default(), &held.summary.action, held.subject.class());
    call.record.note_end_of_hold(&held, decision.ok().map(|approved| approved.via));
    let is_denied_by_now =
        held.subject.kind().is_some() && daemon.config.settings().gate_of(held.profile.as_deref()) == Gate::Deny;
    let outcome = match decision {
        Err(refusal) => {
            action.refuse(refusal);
            Err(held.refused(refusal))
        }
        Ok(_) if is_denied_by_now => {
            action.refuse(Refusal::Denied);
            Err(purchase_denied(&held.summary))
        }
        Ok(approved) => {
            // The approval is on disk before the order leaves, so the record is right even if the daemon is killed.
            purchase_record::note(&daemon, &held, None, None).await;
            call.in_time(action.run(&call, &held, approved)).await
        }
    };
    let mut so_far = Envelope::new(&held.summary.action, outcome.clone());
    so_far.warnings = call.job.take_warnings();
    let (ending, words) = ending_of(&held, &so_far);
    call.record.note_ending(ending);
    let is_told = outcome.is_err() || so_far.warnings.iter().any(|warning| warning.code == "W_ORDER_UNANSWERED");
    if held.subject.kind() == Some(HoldKind::Order) && ending != Ending::Done && !is_told {
        call.job.warn(Warning::http_error(format!("{words}; check with the shop before you order again")));
    }
    for warning in so_far.warnings {
        call.job.warn(warning);
    }
    call.answer(outcome, true)
}

/// The refusal of `purchase.gate = "deny"`.
pub fn purchase_denied(summary: &Summary) -> Error {
    let message = format!("{summary} may spend money, and purchase.gate is \"deny\"");
    let error = Error::new(Code::PolicyDenied, message, "Tell the user; only they can buy here.");
    error.with_reason(Reason::PurchaseDenied).with(|details| {
        details.class = Some(Class::PurchaseLike);
        details.summary = Some(summary.clone());
    })
}
