//! What a handler knows of its command: who sent it, with which options, and for which tab.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use jawb_browser::{Job, Tab};
use jawb_protocol::text::cut;
use jawb_protocol::{Class, Code, Envelope, Error, Options, PendingId, Reason, Result, TabId, Warning, hint, limit};
use parking_lot::Mutex;
use serde_json::value::RawValue;
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

use super::record::{StepRecord, as_traced};
use super::tab_use::{TabUse, Turn};
use crate::daemon::Daemon;
use crate::names::without_credentials;
use crate::state::caller::Caller;
use crate::state::desk::paused;
use crate::state::holds::{Held, HoldResult};
use crate::state::keys::outside_scope;

/// Saving may take this long even when a command's time has run out.
const FOR_SAVING: Duration = Duration::from_secs(1);

/// An envelope whose result is already JSON.
pub type Answer = Envelope<Box<RawValue>>;

pub struct Call {
    pub daemon: Arc<Daemon>,
    pub caller: Caller,
    pub options: Options,
    /// Its deadline and its warnings.
    pub job: Job,
    pub record: StepRecord,
    pub tab_use: TabUse,
    /// The same for a repeat of the command, and for no other command.
    pub fingerprint: String,
    /// The tab and the profile that it is for. A confirm token or a pass for it works nowhere else.
    pub place: (Option<TabId>, Option<String>),
    /// Whether its row in the command table lets it load a page.
    pub may_load: bool,
    /// The rules for which it has spent a person's approval.
    pub passed_rules: Mutex<Vec<String>>,
    has_had_effect: AtomicBool,
    /// Closes when the caller no longer waits for the answer.
    caller_waits: Option<watch::Sender<()>>,
}

impl Call {
    pub fn new(daemon: Arc<Daemon>, caller: Caller, options: Options, command: &str, class: Class) -> Self {
        let timeout_ms = options.timeout_ms.unwrap_or(Options::DEFAULT_TIMEOUT_MS).min(limit::TIMEOUT_MS);
        Self {
            job: Job::new(Duration::from_millis(timeout_ms)),
            record: StepRecord::new(&caller, command, class),
            tab_use: TabUse::default(),
            fingerprint: String::new(),
            place: (None, None),
            may_load: false,
            passed_rules: Mutex::default(),
            has_had_effect: AtomicBool::new(false),
            caller_waits: None,
            daemon,
            caller,
            options,
        }
    }

    /// The caller counts as waiting for as long as the result lives.
    pub fn follow_caller(&mut self) -> watch::Receiver<()> {
        self.caller_waits.insert(watch::Sender::default()).subscribe()
    }

    /// Whether the caller has gone, so that nobody will get the answer.
    pub fn is_abandoned(&self) -> bool {
        self.caller_waits.as_ref().is_some_and(watch::Sender::is_closed)
    }

    /// Notes that a page has been given its input, or a write has been sent. From now on it cannot be canceled.
    pub fn note_effect(&self) {
        self.has_had_effect.store(true, Ordering::SeqCst);
    }

    pub(super) fn has_had_effect(&self) -> bool {
        self.has_had_effect.load(Ordering::SeqCst)
    }

    /// Records the page that the command is about, without any credential in its address.
    pub fn note_url(&self, url: &str) {
        self.record.note_url(cut(&self.daemon.masks.redact(&without_credentials(url)), 500));
    }

    /// The profile that the caller has named, in lower case.
    pub fn named_profile(&self) -> Option<String> {
        self.options.profile.as_ref().map(|name| name.trim().to_lowercase())
    }

    /// The command's tab, once the commands before it there have ended.
    pub async fn tab(&self) -> Result<Turn<'_>> {
        let turn = self.take_turn(self.tab_without_waiting()?).await;
        self.check_not_handed_over(&turn)?;
        self.daemon.desk.forget_missed_answer(&turn.id);
        Ok(turn)
    }

    /// The command's tab, for a command that can run beside others.
    pub fn tab_without_waiting(&self) -> Result<Arc<Tab>> {
        let tab = self.tab_even_if_handed_over()?;
        self.check_not_handed_over(&tab)?;
        Ok(tab)
    }

    /// The command's tab, even if a person has it.
    pub fn tab_even_if_handed_over(&self) -> Result<Arc<Tab>> {
        let tab = self.daemon.fleet.tab_or_current(self.options.tab.as_ref(), &self.caller.owner)?;
        if tab.session.is_persons {
            return Err(paused());
        }
        self.check_may_use(&tab)?;
        self.record.note_tab(&tab);
        match self.named_profile() {
            Some(name) if tab.session.profile() != Some(&name) => {
                let actual =
                    tab.session.profile().map_or("incognito".into(), |profile| format!("of profile {profile}"));
                let hint = hint![run("open URL --profile {name}"), ", or leave ", flag("profile"), " out."];
                Err(Error::new(Code::Usage, format!("tab {} is {actual}", tab.id), hint)
                    .with_reason(Reason::OtherProfile))
            }
            _ => Ok(tab),
        }
    }

    /// Fails if the caller has a key or is in a run, and `tab` is not theirs.
    pub fn check_may_use(&self, tab: &Tab) -> Result<()> {
        if self.caller.owner.may_use_tab_of(self.daemon.fleet.owner_of(tab).as_ref()) {
            return Ok(());
        }
        Err(match self.caller.run() {
            Some(run) => run.refuse(Reason::OutsideRunScope, "can use only the tabs of its run"),
            None => outside_scope("use a tab that it did not open"),
        })
    }

    /// Fails if `tab` has been handed over to a person, and the caller is an agent.
    pub fn check_not_handed_over(&self, tab: &Tab) -> Result<()> {
        if !self.caller.is_person && self.daemon.desk.handover(tab).is_some() { Err(paused()) } else { Ok(()) }
    }

    /// Waits for the commands that came before in `tab`.
    pub async fn take_turn(&self, tab: Arc<Tab>) -> Turn<'_> {
        self.record.note_tab(&tab);
        let queue = tab.turn().await;
        self.tab_use.set(tab.clone());
        self.daemon.gate.turn_began();
        if !self.record.has_url() {
            self.note_url(&tab.url());
        }
        let permit = self.options.allow_local_network.then(|| self.daemon.gate.permit_local_network(&tab.id));
        Turn { tab, _local_network: permit, queue: Some(queue) }
    }

    /// Saves what `tab` may have changed of its profile.
    pub async fn save(&self, tab: Arc<Tab>) {
        self.tab_use.begin_saving(tab, &self.daemon.fleet);
        for warning in self.tab_use.finish_saving(self.job.deadline().max(Instant::now() + FOR_SAVING)).await {
            self.job.warn(warning);
        }
    }

    /// For `--await-confirm`: waits until a hold has ended, and returns it with its result. This runs nothing.
    pub async fn await_hold(&self, pending: &PendingId) -> Result<(Arc<Held>, HoldResult)> {
        let held = self.daemon.holds.collected_by(pending, &self.caller)?;
        self.record.note_hold(&held);
        self.record.note_reason(Some(Reason::Collected));
        // Unless the caller has given a deadline, the hold's own time to answer is the limit.
        let outcome = match self.options.timeout_ms {
            Some(_) => timeout_at(self.job.deadline(), held.outcome()).await,
            None => Ok(held.outcome().await),
        };
        let Ok(outcome) = outcome else {
            let hint = hint![await_hold(pending.clone()), " to go on waiting."];
            let error = Error::new(Code::Timeout, format!("{pending} still waits for a person"), hint);
            return Err(held.about(error.with_reason(Reason::Pending)));
        };
        for warning in &outcome.warnings {
            self.job.warn(warning.clone());
        }
        Ok((held, outcome.into_result()?))
    }

    /// Wraps the outcome with the command's warnings and those of its tab. With `is_traced`, it records the step.
    pub fn answer<T>(&self, outcome: Result<T>, is_traced: bool) -> Envelope<T> {
        let step = self.record.finish(outcome.as_ref().err());
        let mut answer = Envelope::new(&step.command, outcome);
        answer.warnings = self.job.take_warnings();
        if let Some(tab) = self.tab_use.tab() {
            let of_tab = self.daemon.gate.take_warnings(&tab.id, step.pending.as_ref());
            answer.warnings.retain(|warning| !of_tab.contains(warning));
            answer.warnings.extend(of_tab);
        }
        if self.tab_use.tab().is_some_and(|tab| tab.is_mocked()) && !step.command.starts_with("mock-") {
            answer.warnings.push(Warning::mocked(
                "this tab has a mock, or its page was loaded with one, so it may not be what the site would show",
            ));
        }
        if is_traced && let Some(step) = as_traced(step, &self.caller) {
            answer.trace_id = Some(step.id.clone());
            self.daemon.trace.record(step);
        }
        answer
    }
}
