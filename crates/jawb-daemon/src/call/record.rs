//! The step that a command leaves in the trace.

use std::time::Instant;

use jawb_browser::Tab;
use jawb_protocol::commands::{Replay, Step};
use jawb_protocol::text::{cut, line};
use jawb_protocol::{
    Class, Code, ConfirmedVia, Decision, Ending, Error, PendingId, Reason, Summary, SummaryTarget, TraceId,
};
use parking_lot::Mutex;

use crate::clock::{milliseconds, now_ms};
use crate::state::caller::Caller;
use crate::state::holds::Held;
use crate::state::owner::Owner;
use crate::state::runs::Run;

const LONGEST_ABOUT: usize = 200;

pub struct StepRecord {
    step: Mutex<Step>,
    began: Instant,
}

impl StepRecord {
    pub fn new(caller: &Caller, command: &str, class: Class) -> Self {
        let agent = match &caller.owner {
            Owner::Run(_) => None,
            owner => Some(owner.name()).filter(|name| !name.is_empty()),
        };
        let step = Step {
            id: TraceId::random(),
            time_ms: now_ms(),
            tab: None,
            profile: None,
            command: command.into(),
            target: None,
            url: None,
            class,
            decision: Decision::Allow,
            confirmed_via: None,
            pending: None,
            outcome: "ok".into(),
            reason: None,
            duration_ms: 0,
            client: caller.client.clone(),
            agent,
            key: caller.key().map(|key| key.info.id.clone()),
            answered_by: None,
            run: None,
            extension: None,
            attribution: None,
            replay: Vec::new(),
            amount: None,
            about: None,
            ending: None,
        };
        let record = Self { step: Mutex::new(step), began: Instant::now() };
        if let Some(run) = caller.run() {
            record.note_run(run);
        }
        record
    }

    pub fn command(&self) -> String {
        self.step.lock().command.clone()
    }

    pub fn confirmed_via(&self) -> Option<ConfirmedVia> {
        self.step.lock().confirmed_via
    }

    pub fn has_tab(&self) -> bool {
        self.step.lock().tab.is_some()
    }

    pub fn has_url(&self) -> bool {
        self.step.lock().url.is_some()
    }

    pub fn note_tab(&self, tab: &Tab) {
        let mut step = self.step.lock();
        step.tab = Some(tab.id.clone());
        step.profile = tab.session.profile().map(String::from);
    }

    pub fn note_profile(&self, name: &str) {
        self.step.lock().profile = Some(name.into());
    }

    pub(super) fn note_url(&self, url: String) {
        self.step.lock().url = Some(url);
    }

    pub fn note_run(&self, run: &Run) {
        let mut step = self.step.lock();
        step.run = Some(run.id.clone());
        step.extension = Some(run.extension.clone());
        step.attribution = Some("client-claim".into());
    }

    pub fn note_extension(&self, id: &str) {
        self.step.lock().extension = Some(id.into());
    }

    /// Notes the setting or the key that the command is about.
    pub fn note_about(&self, about: String) {
        self.step.lock().about = Some(cut(&line(&about), LONGEST_ABOUT));
    }

    pub fn note_ending(&self, ending: Ending) {
        self.step.lock().ending = Some(ending);
    }

    pub fn note_reason(&self, reason: Option<Reason>) {
        self.step.lock().reason = reason.map(|reason| reason.to_string());
    }

    /// The step is shown with the strictest class that it has been given. No decision reads this.
    pub fn note_class(&self, class: Class) {
        let mut step = self.step.lock();
        step.class = step.class.max(class);
    }

    pub fn note_act(&self, target: Option<SummaryTarget>, replay: Replay) {
        let mut step = self.step.lock();
        step.target = target;
        step.replay.push(replay);
    }

    /// Notes the input of a command that is no act, so that it can be replayed.
    pub fn note_values(&self, values: impl IntoIterator<Item = String>) {
        self.step.lock().replay.push(Replay { values: values.into_iter().collect(), ..Replay::default() });
    }

    pub fn note_confirmed(&self, via: Option<ConfirmedVia>) {
        let mut step = self.step.lock();
        step.decision = Decision::Confirm;
        step.confirmed_via = via;
    }

    pub fn note_pending(&self, pending: Option<PendingId>) {
        self.step.lock().pending = pending;
    }

    /// Notes that the command waits for `held`, or ends it.
    pub fn note_hold(&self, held: &Held) {
        let mut step = self.step.lock();
        step.tab = held.subject.tab().cloned();
        step.profile = held.profile.clone();
        step.class = held.subject.class();
        step.pending = Some(held.id.clone());
        step.decision = Decision::Confirm;
    }

    /// Notes that the command is the end of `held`.
    pub fn note_end_of_hold(&self, held: &Held, via: Option<ConfirmedVia>) {
        self.note_hold(held);
        let answered_by = held.record().answered_by;
        let mut step = self.step.lock();
        step.confirmed_via = via;
        step.answered_by = answered_by;
        step.target = held.summary.target.clone();
        step.url = held.summary.url.clone();
        step.agent = held.asker.owner().and(held.asker.name());
        describe_subject(&mut step, &held.summary);
    }

    /// The step, now that the command has ended.
    pub(super) fn finish(&self, error: Option<&Error>) -> Step {
        let mut step = self.step.lock().clone();
        step.duration_ms = milliseconds(self.began.elapsed());
        let Some(error) = error else { return step };
        if let Some(summary) = &error.details.summary {
            describe_subject(&mut step, summary);
        }
        step.outcome = error.code.to_string();
        step.reason = error.details.reason.clone();
        step.pending = error.details.pending.clone().or(step.pending);
        step.class = step.class.max(error.details.class.unwrap_or(step.class));
        step.decision = match error.code {
            Code::PolicyDenied => Decision::Deny,
            Code::ConfirmationRequired => Decision::Confirm,
            _ => step.decision,
        };
        step
    }
}

/// Says in `step` how much a hold was for, and what it was about besides a page.
fn describe_subject(step: &mut Step, summary: &Summary) {
    let change = summary.changes.first().map(|change| format!("{} = {}", change.key, change.to));
    let extension = summary.extension.as_ref().map(|consent| consent.about.id.clone());
    let about = change.or(extension).or(summary.access.clone());
    step.amount = summary.amount.clone();
    step.about = about.map(|about| cut(&line(&about), LONGEST_ABOUT));
}

/// What the trace keeps of `caller`'s step, if anything.
pub(super) fn as_traced(step: Step, caller: &Caller) -> Option<Step> {
    if caller.is_person {
        // What a person does is recorded only if it is held or is about access, and never with what they typed.
        let is_administration = matches!(step.class, Class::Access | Class::Extension | Class::Config);
        return (step.pending.is_some() || is_administration).then(|| Step { replay: Vec::new(), ..step });
    }
    if caller.key().is_none_or(|key| key.info.terms.full_trace) {
        return Some(step);
    }
    Some(Step {
        tab: None,
        profile: None,
        target: None,
        url: None,
        reason: None,
        duration_ms: 0,
        client: None,
        agent: None,
        run: None,
        extension: None,
        attribution: None,
        replay: Vec::new(),
        amount: None,
        about: None,
        ..step
    })
}
