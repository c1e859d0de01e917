//! One command on its way: its caller, its tab's queue, its deadline, and its step in the trace.

use std::any::TypeId;
use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use jawb_browser::{Job, Tab};
use jawb_protocol::commands::Step;
use jawb_protocol::text::cut;
use jawb_protocol::{Class, Code, Decision, Envelope, Error, Options, PendingId, Result, TraceId, Warning, limit};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::value::RawValue;
use tokio::sync::OwnedMutexGuard;

use crate::holds::Subject;
use crate::pipeline::{Answer, broken};
use crate::runs::Run;
use crate::{Daemon, now_ms};

/// Who says that they sent a command.
#[derive(Clone, Default)]
pub struct Caller {
    pub client: Option<String>,
    /// Empty for a caller that names none.
    pub agent: String,
    /// Its name for this one call.
    pub call: Option<String>,
    /// The run that it takes a step of.
    pub run: Option<Arc<Run>>,
    pub key: Option<Arc<crate::keys::Key>>,
    /// With a key: what its installation calls itself.
    pub installation: String,
    /// Whether it has the confirmer's token, and so speaks for a person.
    pub is_person: bool,
}

/// One command on its way.
pub struct Call {
    pub daemon: Arc<Daemon>,
    pub caller: Caller,
    pub options: Options,
    /// The same for a repeat of the command, and for no other.
    pub fingerprint: String,
    pub job: Job,
    pub step: Mutex<Step>,
    /// The saving of its tab's profile, once that has begun.
    pub saving: Mutex<Option<tokio::task::JoinHandle<Result<Vec<Warning>>>>>,
    /// Whether a page has been given its input, after which it cannot be canceled.
    pub begun: AtomicBool,
    /// The digest and the rule of the pass that it has spent.
    pub passed: Mutex<Option<(String, String)>>,
    began: Instant,
    /// The tab whose turn it has had.
    pub using: Mutex<Option<Arc<Tab>>>,
}

/// A tab, for as long as it is this command's turn.
pub struct Turn {
    pub tab: Arc<Tab>,
    _turn: OwnedMutexGuard<()>,
}

impl Deref for Turn {
    type Target = Tab;

    fn deref(&self) -> &Tab {
        &self.tab
    }
}

impl Call {
    pub fn new(daemon: Arc<Daemon>, caller: Caller, options: Options, command: &str, class: Class) -> Self {
        let mut step = Step {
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
            agent: Some(caller.agent.clone()).filter(|agent| !agent.is_empty()),
            key: None,
            answered_by: None,
            run: None,
            extension: None,
            attribution: None,
            replay: Vec::new(),
        };
        caller.run.iter().for_each(|run| run.mark(&mut step));
        let timeout = options.timeout_ms.unwrap_or(Options::DEFAULT_TIMEOUT_MS).min(limit::TIMEOUT_MS);
        let job = Job::new(Duration::from_millis(timeout));
        Self {
            daemon,
            caller,
            options,
            fingerprint: String::new(),
            job,
            step: step.into(),
            saving: Mutex::default(),
            begun: AtomicBool::new(false),
            passed: Mutex::default(),
            began: Instant::now(),
            using: Mutex::default(),
        }
    }

    /// The command's tab, once the commands before it there have ended.
    pub async fn tab(&self) -> Result<Turn> {
        let turn = self.take_turn(self.find_tab()?).await;
        if self.is_kept_from(&turn) { Err(crate::desk::paused()) } else { Ok(turn) }
    }

    /// The command's tab, at once.
    pub fn find_tab(&self) -> Result<Arc<Tab>> {
        let tab = self.reach_tab()?;
        if self.is_kept_from(&tab) { Err(crate::desk::paused()) } else { Ok(tab) }
    }

    /// Whether a person has `tab`, and the caller is none.
    pub fn is_kept_from(&self, tab: &Tab) -> bool {
        !self.caller.is_person && self.daemon.desk.lent(tab).is_some()
    }

    /// Resolves if a person takes its tab over while it runs.
    async fn displaced(&self) -> Error {
        let mut lent = self.daemon.desk.lent.subscribe();
        while lent.changed().await.is_ok() && !self.using.lock().as_ref().is_some_and(|tab| self.is_kept_from(tab)) {}
        crate::desk::paused()
    }

    /// The command's tab, even if a person has it.
    pub fn reach_tab(&self) -> Result<Arc<Tab>> {
        let tab = self.daemon.fleet.tab(self.options.tab.as_ref(), &self.caller.agent)?;
        self.check_tab(&tab)?;
        self.note_tab(&tab);
        match self.options.profile.as_deref().map(|name| name.trim().to_lowercase()) {
            Some(name) if tab.session.profile() != Some(&name) => {
                let own = tab.session.profile().map_or("incognito".into(), |own| format!("of profile {own}"));
                let hint = format!("Run `jawb open URL --profile {name}`, or leave --profile out.");
                Err(Error::new(Code::Usage, format!("tab {} is {own}", tab.id), hint).reason("other_profile"))
            }
            _ => Ok(tab),
        }
    }

    pub fn note_tab(&self, tab: &Tab) {
        let mut step = self.step.lock();
        (step.tab, step.profile) = (Some(tab.id.clone()), tab.session.profile().map(String::from));
    }

    pub async fn take_turn(&self, tab: Arc<Tab>) -> Turn {
        self.note_tab(&tab);
        let _turn = tab.turn().await;
        *self.using.lock() = Some(tab.clone());
        self.daemon.ledger.with(&tab.id, |book| book.local_network |= self.options.allow_local_network);
        if self.step.lock().url.is_none() {
            self.note_url(&tab.url());
        }
        Turn { tab, _turn }
    }

    pub fn raise_class(&self, class: Class) {
        let mut step = self.step.lock();
        step.class = step.class.max(class);
    }

    /// Records the page that the command is about, without any credential in its address.
    pub fn note_url(&self, url: &str) {
        self.step.lock().url = Some(cut(&self.daemon.redact(&without_credentials(url)), 500));
    }

    /// Runs `work` within the deadline, and saves what it changed of its profile.
    pub async fn in_time<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let outcome = self.until_deadline(work).await;
        // A service worker or the history can bring a page of another origin without a request that could be refused.
        let url = self.using.lock().as_ref().map(|tab| tab.url()).filter(|url| url.starts_with("http"));
        let outcome = match outcome {
            Err(error) if error.code != Code::ConfirmationRequired => self.in_run(Run::check_time).and(Err(error)),
            outcome => url.map_or(Ok(()), |url| self.check_url(&url)).and(outcome),
        };
        let using =
            self.using.lock().clone().filter(|_| !outcome.as_ref().is_err_and(|error| error.is("browser_exited")));
        if let Some(tab) = using {
            self.save(tab).await;
        }
        outcome
    }

    /// When the deadline passes, whatever held the tab up is stopped.
    async fn until_deadline<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::select! {
            biased;
            held = self.daemon.ledger.blocked(|| self.using.lock().clone()) => return Err(held),
            canceled = self.canceled() => return Err(canceled),
            displaced = self.displaced() => return Err(displaced),
            outcome = work => return outcome,
            () = tokio::time::sleep_until(self.job.deadline()) => {}
        }
        let (using, queued) = (self.using.lock().clone(), self.step.lock().tab.is_some());
        let cause = match using {
            Some(tab) => tab.recover().await.unwrap_or("the page took too long"),
            None if queued => "an earlier command is still using the tab",
            None => "the browser took too long",
        };
        let message = format!("no result within {} ms: {cause}", self.job.timeout().as_millis());
        let hint = "Run `jawb observe` to see what happened before you repeat it, or give a longer --timeout-ms.";
        Err(Error::new(Code::Timeout, message, hint))
    }

    /// Resolves if the caller cancels it before a page has been given its input.
    async fn canceled(&self) -> Error {
        if let Some(name) = &self.caller.call {
            let own = (self.caller.agent.clone(), name.clone());
            drop(self.daemon.canceled.subscribe().wait_for(|all| all.contains(&own)).await);
            if !self.begun.load(Ordering::SeqCst) {
                return Error::new(Code::Timeout, "the caller canceled it", "Repeat it if it is still wanted.")
                    .reason("canceled");
            }
        }
        std::future::pending().await
    }

    /// `--await-confirm`: runs nothing, and gives the outcome of a hold, whose result must be of this type.
    pub async fn collect(&self, pending: &PendingId, result: Option<TypeId>) -> Result<Box<RawValue>> {
        let held = self.daemon.holds.collected_by(pending, &self.caller)?;
        let Subject { summary, class, tab, .. } = &held.subject;
        {
            let mut step = self.step.lock();
            (step.tab, step.class, step.reason) = (tab.clone(), *class, Some("collected".into()));
            (step.pending, step.decision) = (Some(pending.clone()), Decision::Confirm);
            step.profile.clone_from(&held.subject.profile);
        }
        // Without a deadline of the caller's, the hold's own is the limit.
        let outcome = match self.options.timeout_ms {
            Some(_) => tokio::time::timeout_at(self.job.deadline(), held.outcome()).await.ok().flatten(),
            None => held.outcome().await,
        };
        let Some(answer) = outcome.cloned() else {
            let hint = format!("Repeat this command with --await-confirm {pending} to go on waiting.");
            return Err(held.about(
                Error::new(Code::Timeout, format!("{pending} still waits for a person"), hint).reason("pending"),
            ));
        };
        if answer.ok && (held.subject.result != result || (tab.is_some() && result.is_none())) {
            let message = format!("{pending} was approved and has run, but it held {summary} and not this command");
            return Err(Error::new(
                Code::Usage,
                message,
                "Run this command without --await-confirm, or see `jawb trace`.",
            ));
        }
        answer.warnings.iter().for_each(|warning| self.job.warn(warning.clone()));
        answer.into_result()
    }

    /// Wraps the outcome, and with `traced` records it.
    pub fn answer(&self, outcome: Result<impl Serialize>, traced: bool) -> Answer {
        let mut step = self.step.lock().clone();
        if let Err(error) = &outcome {
            step.outcome = error.code.to_string();
            step.reason.clone_from(&error.details.reason);
            step.pending = error.details.pending.clone().or(step.pending);
            step.class = step.class.max(error.details.class.unwrap_or(step.class));
            step.decision = match error.code {
                Code::PolicyDenied => Decision::Deny,
                Code::ConfirmationRequired => Decision::Confirm,
                _ => step.decision,
            };
        }
        step.duration_ms = u64::try_from(self.began.elapsed().as_millis()).unwrap_or(u64::MAX);
        let written = outcome.and_then(|result| serde_json::value::to_raw_value(&result).map_err(broken));
        let mut answer = Envelope::new(&step.command, written);
        answer.warnings = self.job.take_warnings();
        if let Some(tab) = self.using.lock().take() {
            self.daemon.ledger.with(&tab.id, |book| book.local_network &= !self.options.allow_local_network);
            let notices = self.daemon.ledger.notices(&tab.id, step.pending.as_ref());
            answer.warnings.retain(|own| !notices.contains(own));
            answer.warnings.extend(notices);
        }
        // What a person does is recorded only where it is held.
        if traced && (!self.caller.is_person || step.pending.is_some() || step.class >= Class::Access) {
            answer.trace_id = Some(step.id.clone());
            self.daemon.record(self.caller.traced(step));
        }
        answer
    }
}

pub fn without_credentials(url: &str) -> String {
    let Ok(mut parsed) = url::Url::parse(url) else { return url.into() };
    let _ = (parsed.set_username(""), parsed.set_password(None));
    parsed.into()
}
