//! One hold. Its rules are in [`jawb_policy::hold`]; this adds time and waiting.

use std::any::TypeId;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use jawb_policy::hold::{Hold, Refusal};
use jawb_protocol::text::{cut, excerpt, line};
use jawb_protocol::{
    Approval, Class, Code, Confirmation, ConfirmedVia, Decision, Error, HoldKind, HoldState, Options, PendingId,
    Result, Summary, TabId, Warning,
};
use tokio::sync::{Notify, watch};

use crate::call::{Call, Caller};
use crate::pipeline::Answer;
use crate::{Daemon, now_ms};

/// What a hold is about.
pub struct Subject {
    pub class: Class,
    pub kind: Option<HoldKind>,
    pub tab: Option<TabId>,
    pub summary: Summary,
    pub digest: String,
    pub profile: Option<String>,
    /// The type of the result that it ends with, which only a command with that result can collect.
    pub result: Option<TypeId>,
}

impl Subject {
    /// One in which no page has a part.
    pub fn new(class: Class, summary: Summary, digest: String) -> Self {
        Self { class, kind: None, tab: None, summary, digest, profile: None, result: None }
    }

    /// The host and port of its page.
    pub fn site(&self) -> Option<String> {
        let url = url::Url::parse(self.summary.url.as_deref()?).ok()?;
        let origin = url.origin().ascii_serialization();
        origin.split_once("://").map(|(_, site)| site.into())
    }
}

/// One hold.
pub struct Held {
    pub id: PendingId,
    pub subject: Subject,
    created_ms: u64,
    pub(super) expires_ms: u64,
    hold: watch::Sender<Hold>,
    reason: OnceLock<&'static str>,
    steps: AtomicBool,
    spent: AtomicBool,
    is_persons: AtomicBool,
    pub(super) finished_ms: OnceLock<u64>,
    /// Withdraws the dialog that the daemon raised for it.
    pub unprompt: Notify,
    pub(super) denied_ms: OnceLock<u64>,
    outcome: OnceLock<Answer>,
    agent: OnceLock<String>,
    /// The id of the key that asks.
    pub key: OnceLock<String>,
    answered_by: OnceLock<String>,
    changed: watch::Sender<()>,
}

impl Held {
    pub(super) fn new(subject: Subject, created_ms: u64, expires_ms: u64, changed: watch::Sender<()>) -> Arc<Self> {
        let hold = watch::Sender::new(Hold::new(subject.digest.clone(), expires_ms));
        Arc::new(Self {
            id: PendingId::random(),
            subject,
            created_ms,
            expires_ms,
            hold,
            reason: OnceLock::new(),
            steps: AtomicBool::new(false),
            spent: AtomicBool::new(false),
            is_persons: AtomicBool::new(false),
            finished_ms: OnceLock::new(),
            unprompt: Notify::new(),
            denied_ms: OnceLock::new(),
            outcome: OnceLock::new(),
            agent: OnceLock::new(),
            key: OnceLock::new(),
            answered_by: OnceLock::new(),
            changed,
        })
    }

    /// Lets time pass, then changes the hold, and wakes whoever waits on it.
    pub(super) fn change<T>(&self, change: impl FnOnce(&mut Hold) -> T) -> T {
        let mut outcome = None;
        self.hold.send_modify(|hold| {
            let before = hold.state();
            hold.tick(now_ms());
            outcome = Some(change(hold));
            (hold.state() != before).then(|| self.changed.send_replace(()));
        });
        outcome.expect("send_modify calls its closure")
    }

    pub(super) fn state(&self) -> HoldState {
        self.hold.borrow().state()
    }

    pub fn is_pending(&self) -> bool {
        self.state() == HoldState::Pending
    }

    /// Whether it waits or runs.
    pub fn is_open(&self) -> bool {
        matches!(self.state(), HoldState::Pending | HoldState::Approved)
    }

    /// Whether its approval only lets its command through when that is sent again.
    pub fn is_pass(&self) -> bool {
        self.subject.summary.rule.is_some() && self.subject.tab.is_none()
    }

    pub fn name_asker(&self, agent: &str, key: Option<&crate::keys::Key>) {
        let _ = key.map(|key| self.key.set(key.info.id.clone()));
        let name = key.map_or(agent.into(), |key| format!("key {}", key.info.terms.name));
        let _ = (!name.is_empty()).then(|| self.agent.set(name));
        self.changed.send_replace(());
    }

    /// Marks it as raised by the person who has its tab.
    pub fn claim_for_person(&self) {
        self.is_persons.store(true, Ordering::SeqCst);
        self.name_asker("none: a person has the tab", None);
    }

    pub fn is_persons(&self) -> bool {
        self.is_persons.load(Ordering::SeqCst)
    }

    /// Says which sign raised it.
    pub fn explain(&self, reason: &'static str) {
        let _ = self.reason.set(reason);
    }

    /// Whether the person typed `steps`.
    pub fn covers_steps(&self) -> bool {
        self.steps.load(Ordering::SeqCst)
    }

    /// Whether this is the first time that its approval is used.
    pub fn spend(&self) -> bool {
        !self.spent.swap(true, Ordering::SeqCst)
    }

    pub fn withdraw(&self, why: Refusal) {
        self.change(|hold| hold.withdraw(why));
    }

    /// Resolves once it no longer waits.
    pub async fn answered(&self) {
        drop(self.hold.subscribe().wait_for(|hold| hold.state() != HoldState::Pending).await);
    }

    pub fn can_approve(&self, digest: &str) -> Result<()> {
        self.change(|hold| hold.can_approve(digest, now_ms())).map_err(|refusal| self.refused(refusal))
    }

    /// The call in which it ends. Its deadline and its step of the trace begin now.
    pub fn call(&self, daemon: &Arc<Daemon>, caller: Caller, via: Option<ConfirmedVia>) -> Call {
        let Subject { summary, class, tab, .. } = &self.subject;
        let call = Call::new(daemon.clone(), caller, Options::default(), &summary.action, *class);
        {
            let mut step = call.step.lock();
            (step.tab, step.pending, step.decision, step.confirmed_via) =
                (tab.clone(), Some(self.id.clone()), Decision::Confirm, via);
            step.profile.clone_from(&self.subject.profile);
            step.answered_by = self.answered_by.get().cloned();
            (step.target, step.url) = (summary.target.clone(), summary.url.clone());
        }
        call
    }

    pub fn record(&self) -> Confirmation {
        let hold = self.change(|hold| hold.clone());
        let Subject { class, kind, tab, summary, digest, .. } = &self.subject;
        Confirmation {
            pending: self.id.clone(),
            class: *class,
            kind: *kind,
            state: hold.state(),
            reason: hold.refusal().map(|refusal| refusal.reason().into()),
            tab: tab.clone(),
            profile: self.subject.profile.clone(),
            site: self.subject.site(),
            action: tab.as_ref().map(|_| summary.action.clone()),
            summary: summary.clone(),
            digest: digest.clone(),
            created_ms: self.created_ms,
            expires_in_ms: hold.expires_in_ms(now_ms()),
            confirmed_via: hold.confirmed_via(),
            agent: self.agent.get().cloned(),
            answered_by: self.answered_by.get().cloned(),
        }
    }

    /// Approves it, and waits for it to run.
    pub async fn approve(&self, approval: &Approval, via: ConfirmedVia) -> Result<Confirmation> {
        let approve = |hold: &mut Hold| {
            hold.approve(&approval.digest, via, now_ms()).map(|()| {
                self.steps.store(approval.steps, Ordering::SeqCst);
                let usual = if via == ConfirmedVia::PromptVerified { "prompt" } else { "terminal" };
                self.answered_by.get_or_init(|| cut(&line(approval.device.as_deref().unwrap_or(usual)), 80));
            })
        };
        self.change(approve).map_err(|refusal| self.refused(refusal))?;
        self.outcome().await;
        let refusal = self.hold.borrow().refusal();
        refusal.map_or_else(|| Ok(self.record()), |refusal| Err(self.refused(refusal)))
    }

    pub async fn deny(&self, by: &str) -> Result<Confirmation> {
        self.change(|hold| hold.deny(now_ms()).map(|()| _ = self.answered_by.get_or_init(|| cut(&line(by), 80))))
            .map_err(|refusal| self.refused(refusal))?;
        self.denied_ms.get_or_init(now_ms);
        self.outcome().await;
        Ok(self.record())
    }

    fn left_ms(&self) -> u64 {
        self.hold.borrow().expires_in_ms(now_ms())
    }

    /// Resolves when its time runs out, which a device that comes online may make sooner.
    async fn expiry(&self) {
        while self.left_ms() > 0 {
            tokio::time::sleep(Duration::from_millis(self.left_ms().min(10_000))).await;
        }
    }

    /// Waits for a person, for the time to run out, or for `withdrawn`. `Ok` is the one permission to run.
    pub async fn verdict(&self, withdrawn: impl Future<Output = Refusal>) -> Result<ConfirmedVia> {
        let refusal = tokio::select! {
            () = self.answered() => Refusal::Expired,
            () = self.expiry() => Refusal::Expired,
            refusal = withdrawn => refusal,
        };
        let claimed = self.change(|hold| {
            hold.withdraw(refusal);
            hold.claim().ok_or(hold.refusal().unwrap_or(Refusal::AlreadyApproved))
        });
        claimed.map_err(|refusal| self.refused(refusal))
    }

    /// Records how it ended.
    pub fn finish(&self, answer: Answer) {
        let is = |refusal: &Refusal| answer.error.as_ref().is_some_and(|error| error.is(refusal.reason()));
        let refused = [Refusal::PageChanged, Refusal::Superseded].into_iter().find(is);
        let _ = (self.outcome.set(answer), self.finished_ms.set(now_ms()));
        self.change(|hold| hold.finish(refused));
    }

    /// How it ended, once it has.
    pub async fn outcome(&self) -> Option<&Answer> {
        let ended = |hold: &Hold| hold.state() != HoldState::Approved && self.outcome.get().is_some();
        drop(self.hold.subscribe().wait_for(ended).await);
        self.outcome.get()
    }

    /// The answer to the command that is held.
    pub fn required(&self) -> Error {
        let id = &self.id;
        let Summary { request, .. } = &self.subject.summary;
        let what = if self.subject.kind == Some(HoldKind::Step) { " as a step of a checkout" } else { "" };
        let message = format!(
            "{} is held for a person{what}, and has not {}",
            self.subject.summary,
            request.as_ref().map_or("run", |_| "been sent")
        );
        let (site, kind, expires_in_ms) = (self.subject.site(), self.subject.kind, self.left_ms());
        let site = site.map(|site| format!(" It is on {}.", excerpt(&site))).unwrap_or_default();
        let steps = if kind == Some(HoldKind::Step) { " They can approve all of its steps at once." } else { "" };
        let hint = format!(
            "Ask the user to run `jawb confirm {id}` in a terminal, or to answer in `jawb desktop`, within {} s.{site}{steps} \
             Repeat this command with --await-confirm {id} for the outcome.",
            expires_in_ms / 1000
        );
        self.about(
            Error::new(Code::ConfirmationRequired, message, hint)
                .with(|details| details.reason = self.reason.get().map(|reason| (*reason).into())),
        )
    }

    /// The warning for a command that it does not stop.
    pub fn announcement(&self) -> Warning {
        let (id, summary) = (&self.id, &self.subject.summary);
        Warning::hold_pending(format!("{summary} is held as {id}; ask the user to run `jawb confirm {id}`"))
    }

    pub fn refused(&self, refusal: Refusal) -> Error {
        self.about(jawb_protocol::refusal(&self.id, refusal.reason()))
    }

    /// Adds this hold to an error's details.
    pub fn about(&self, error: Error) -> Error {
        error.with(|details| {
            (details.pending, details.class, details.kind) =
                (Some(self.id.clone()), Some(self.subject.class), self.subject.kind);
            details.summary = Some(self.subject.summary.clone());
        })
    }
}
