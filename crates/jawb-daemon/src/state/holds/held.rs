//! One hold. The rules of its life are in [`jawb_policy::hold`]; this adds the clock, and lets tasks wait for it.

use std::collections::HashSet;
use std::time::Duration;

use jawb_policy::hold::{Hold, Refusal};
use jawb_protocol::commands::HeldPage;
use jawb_protocol::text::{cut, excerpt, line};
use jawb_protocol::{
    Code, Confirmation, ConfirmedVia, Envelope, Error, HoldKind, HoldState, PendingId, Reason, Result, Summary,
    Warning, hint,
};
use parking_lot::Mutex;
use tokio::sync::{Notify, watch};

use super::subject::{Asker, HoldResult, NewHold, Subject};
use crate::clock::now_ms;

pub struct Held {
    pub id: PendingId,
    pub subject: Subject,
    pub summary: Summary,
    pub digest: String,
    pub profile: Option<String>,
    pub asker: Asker,
    pub created_ms: u64,
    /// Closes the system's dialog that the daemon has raised for it.
    pub close_prompt: Notify,
    /// The fingerprints of other commands that have failed with this hold, only because it stops their page.
    bystanders: Mutex<HashSet<String>>,
    reason: Option<Reason>,
    progress: watch::Sender<Progress>,
    /// Tells those who watch all holds that this one has changed its state.
    list_changed: watch::Sender<()>,
}

struct Progress {
    hold: Hold,
    /// Whether the person typed `steps`.
    all_steps: bool,
    answered_by: Option<String>,
    /// Its page as it was, until the hold has ended.
    page: HeldPage,
    /// Whether it expired because its tab closed, and not because its time ran out.
    has_lost_tab: bool,
    outcome: Option<Envelope<HoldResult>>,
    finished_ms: Option<u64>,
    /// Whether an approval that works only once has been used.
    is_spent: bool,
}

/// The one permission to run what a hold is about.
#[derive(Clone, Copy)]
pub struct Approved {
    pub via: ConfirmedVia,
    /// Whether the person typed `steps`.
    pub all_steps: bool,
}

impl Held {
    pub(super) fn new(request: NewHold, asker: Asker, lifetime_ms: u64, list_changed: watch::Sender<()>) -> Self {
        let NewHold { subject, summary, digest, profile, reason, page } = request;
        let created_ms = now_ms();
        let progress = watch::Sender::new(Progress {
            hold: Hold::new(digest.clone(), created_ms + lifetime_ms),
            all_steps: false,
            answered_by: None,
            page,
            has_lost_tab: false,
            outcome: None,
            finished_ms: None,
            is_spent: false,
        });
        let (id, close_prompt) = (PendingId::random(), Notify::new());
        let bystanders = Mutex::default();
        Self {
            id,
            subject,
            summary,
            digest,
            profile,
            asker,
            created_ms,
            close_prompt,
            bystanders,
            reason,
            progress,
            list_changed,
        }
    }

    /// Lets time pass, applies `change`, and wakes whoever waits on the hold.
    fn change<T>(&self, change: impl FnOnce(&mut Progress) -> T) -> T {
        let mut outcome = None;
        self.progress.send_modify(|progress| {
            let before = progress.hold.state();
            progress.hold.tick(now_ms());
            outcome = Some(change(progress));
            if progress.hold.state() != before {
                self.list_changed.send_replace(());
            }
        });
        outcome.expect("send_modify calls its closure")
    }

    pub fn state(&self) -> HoldState {
        self.progress.borrow().hold.state()
    }

    pub fn is_pending(&self) -> bool {
        self.state() == HoldState::Pending
    }

    /// Whether it waits or runs.
    pub fn is_open(&self) -> bool {
        matches!(self.state(), HoldState::Pending | HoldState::Approved)
    }

    /// When it ended, once it has.
    pub(super) fn finished_ms(&self) -> Option<u64> {
        self.progress.borrow().finished_ms
    }

    pub fn refusal(&self) -> Option<Refusal> {
        self.progress.borrow().hold.refusal()
    }

    pub fn has_lost_tab(&self) -> bool {
        self.progress.borrow().has_lost_tab
    }

    pub fn page(&self) -> HeldPage {
        self.progress.borrow().page.clone()
    }

    /// How it ended, once it has.
    pub fn known_outcome(&self) -> Option<Envelope<HoldResult>> {
        self.progress.borrow().outcome.clone()
    }

    /// The host and the port of its page.
    pub fn site(&self) -> Option<String> {
        site_of(&self.summary)
    }

    fn left_ms(&self) -> u64 {
        self.progress.borrow().hold.expires_in_ms(now_ms())
    }

    /// Uses up its approval, and returns whether that was still unused.
    pub fn spend(&self) -> bool {
        self.change(|progress| !std::mem::replace(&mut progress.is_spent, true))
    }

    /// Ends it, unless a person has already answered.
    pub fn withdraw(&self, why: Refusal) {
        self.change(|progress| progress.hold.withdraw(why));
    }

    pub(super) fn shorten(&self, expires_ms: u64) {
        self.change(|progress| progress.hold.shorten(expires_ms));
    }

    pub fn can_approve(&self, digest: &str) -> Result<()> {
        self.change(|progress| progress.hold.can_approve(digest, now_ms())).map_err(|refusal| self.refused(refusal))
    }

    /// Takes a person's approval of what `digest` stands for. `by` names the terminal or the device.
    pub fn approve(&self, digest: &str, Approved { via, all_steps }: Approved, by: &str) -> Result<()> {
        let approved = self.change(|progress| {
            progress.hold.approve(digest, via, now_ms())?;
            progress.all_steps = all_steps;
            progress.answered_by = Some(cut(&line(by), 80));
            Ok(())
        });
        approved.map_err(|refusal| self.refused(refusal))
    }

    /// Takes a person's denial, and waits until what was held has been dropped.
    pub async fn deny(&self, by: &str) -> Result<Confirmation> {
        let denied = self.change(|progress| {
            progress.hold.deny(now_ms())?;
            progress.answered_by.get_or_insert_with(|| cut(&line(by), 80));
            Ok(())
        });
        denied.map_err(|refusal| self.refused(refusal))?;
        self.outcome().await;
        Ok(self.record())
    }

    /// Resolves once it no longer waits.
    pub async fn answered(&self) {
        let _ = self.progress.subscribe().wait_for(|progress| progress.hold.state() != HoldState::Pending).await;
    }

    /// Waits for a person, for the time to run out, or for `withdrawn`.
    pub async fn decision(&self, withdrawn: impl Future<Output = Refusal>) -> Result<Approved, Refusal> {
        // The time is looked at again now and then, because a device that comes online may shorten it.
        let expired = async {
            while self.left_ms() > 0 {
                tokio::time::sleep(Duration::from_millis(self.left_ms().min(10_000))).await;
            }
        };
        tokio::select! {
            () = self.answered() => {}
            () = expired => self.withdraw(Refusal::Expired),
            refusal = withdrawn => self.change(|progress| {
                progress.has_lost_tab = refusal == Refusal::Expired && progress.hold.state() == HoldState::Pending;
                progress.hold.withdraw(refusal);
            }),
        }
        self.change(|progress| match progress.hold.claim() {
            Some(via) => Ok(Approved { via, all_steps: progress.all_steps }),
            None => Err(progress.hold.refusal().unwrap_or(Refusal::AlreadyApproved)),
        })
    }

    /// Records how it ended. An approved hold still counts as refused if its last check failed.
    pub fn finish(&self, outcome: Envelope<HoldResult>) {
        let is_the_cause =
            |refusal: &Refusal| outcome.error.as_ref().is_some_and(|error| error.has_reason(refusal.reason()));
        let refusal = [Refusal::PageChanged, Refusal::Superseded].into_iter().find(is_the_cause);
        self.change(|progress| {
            progress.hold.finish(refusal);
            progress.page = HeldPage::default();
            progress.outcome = Some(outcome);
            progress.finished_ms = Some(now_ms());
        });
        self.list_changed.send_replace(());
    }

    /// Waits until it has ended, and returns how.
    pub async fn outcome(&self) -> Envelope<HoldResult> {
        let mut progress = self.progress.subscribe();
        let ended = progress.wait_for(|progress| progress.outcome.is_some()).await;
        ended.ok().and_then(|progress| progress.outcome.clone()).expect("the hold keeps the sender, and has an outcome")
    }

    /// The hold as the API gives it.
    pub fn record(&self) -> Confirmation {
        let (hold, answered_by) = self.change(|progress| (progress.hold.clone(), progress.answered_by.clone()));
        Confirmation {
            pending: self.id.clone(),
            class: self.subject.class(),
            kind: self.subject.kind(),
            state: hold.state(),
            reason: hold.refusal().map(|refusal| refusal.reason().to_string()),
            tab: self.subject.tab().cloned(),
            profile: self.profile.clone(),
            site: self.site(),
            action: self.subject.tab().map(|_| self.summary.action.clone()),
            summary: self.summary.clone(),
            digest: self.digest.clone(),
            created_ms: self.created_ms,
            expires_in_ms: hold.expires_in_ms(now_ms()),
            confirmed_via: hold.confirmed_via(),
            agent: self.asker.name(),
            answered_by,
        }
    }

    /// The answer to the command that is held.
    pub fn required(&self) -> Error {
        let (id, summary) = (&self.id, &self.summary);
        let is_step = self.subject.kind() == Some(HoldKind::Step);
        let as_what = if is_step { " as a step of a checkout" } else { "" };
        let message = match self.subject {
            Subject::Result { .. } => format!("{summary} has run, and the page that it led to is held for a person"),
            _ if summary.request.is_some() => format!("{summary} is held for a person{as_what}, and has not been sent"),
            _ => format!("{summary} is held for a person{as_what}, and has not run"),
        };
        let mut advice = format!(
            "Ask the user to run `jawb confirm {id}` in a terminal, or to answer in `jawb desktop`, within {} s. ",
            self.left_ms() / 1000
        );
        if let Some(site) = self.site() {
            advice += &format!("It is on {}. ", excerpt(&site));
        }
        if is_step {
            advice += "They can approve all of its steps at once. ";
        }
        for note in [&summary.repeats, &summary.checkout].into_iter().flatten() {
            advice += &format!("{note} ");
        }
        let hint = hint!["{advice}", await_hold(id.clone()), " for the outcome."];
        let error = self.about(Error::new(Code::ConfirmationRequired, message, hint));
        error.with(|details| details.reason = self.reason.map(|reason| reason.to_string()))
    }

    pub fn note_bystander(&self, fingerprint: &str) {
        self.bystanders.lock().insert(fingerprint.into());
    }

    /// Whether the command with `fingerprint` was only stopped by this hold. The hold's result is then not its own.
    pub fn is_bystander(&self, fingerprint: &str) -> bool {
        self.bystanders.lock().contains(fingerprint)
    }

    /// The warning for a command that the hold does not stop. `others` is the number of further holds that are new.
    pub fn announcement(&self, others: usize) -> Warning {
        let (id, summary) = (&self.id, &self.summary);
        let more =
            if others > 0 { format!(". {others} more are held, which `jawb confirm` lists") } else { String::new() };
        Warning::hold_pending(format!("{summary} is held as {id}; ask the user to run `jawb confirm {id}`{more}"))
    }

    pub fn refused(&self, refusal: Refusal) -> Error {
        self.not_taken(refusal.reason())
    }

    /// The error for an answer that was not taken, or a hold that did not run.
    pub fn not_taken(&self, reason: Reason) -> Error {
        self.about(jawb_protocol::refusal(&self.id, reason.as_str()))
    }

    /// Adds this hold to an error's details.
    pub fn about(&self, error: Error) -> Error {
        error.with(|details| {
            details.pending = Some(self.id.clone());
            details.class = Some(self.subject.class());
            details.kind = self.subject.kind();
            details.summary = Some(self.summary.clone());
        })
    }
}

/// The host and the port of the page that `summary` is about.
pub fn site_of(summary: &Summary) -> Option<String> {
    let origin = url::Url::parse(summary.url.as_deref()?).ok()?.origin().ascii_serialization();
    origin.split_once("://").map(|(_, site)| site.into())
}
