//! What every command goes through: its deadline, its tab's queue, its envelope and its step in the trace.

use std::ops::Deref;
use std::sync::Arc;
use std::time::{Duration, Instant};

use jawb_browser::{Job, Tab};
use jawb_protocol::commands::Step;
use jawb_protocol::text::{cut, excerpt};
use jawb_protocol::{Class, Code, Command, Decision, Envelope, Error, Options, Result, TraceId, limit};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::value::RawValue;
use tokio::sync::OwnedMutexGuard;

use crate::{Daemon, now_ms};

/// An envelope whose result is already JSON.
pub type Answer = Envelope<Box<RawValue>>;

/// A command that the daemon can run. One without a class does not compile.
pub trait Handler: Command {
    /// The least that it is. The gate may find an act to be more.
    const CLASS: Class;
    /// Whether it leaves a step in the trace.
    const TRACED: bool = true;

    fn run(self, call: &Call) -> impl Future<Output = Result<Self::Output>> + Send;
}

/// Who says that they sent a command.
#[derive(Clone, Default)]
pub struct Caller {
    pub client: Option<String>,
    /// Empty for a caller that names none.
    pub agent: String,
}

/// One command on its way.
pub struct Call {
    pub daemon: Arc<Daemon>,
    pub caller: Caller,
    pub options: Options,
    pub job: Job,
    pub step: Mutex<Step>,
    began: Instant,
    /// The tab whose turn it has had.
    using: Mutex<Option<Arc<Tab>>>,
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
        let step = Step {
            id: TraceId::random(),
            time_ms: now_ms(),
            tab: None,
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
        };
        let timeout = options.timeout_ms.unwrap_or(Options::DEFAULT_TIMEOUT_MS).min(limit::TIMEOUT_MS);
        let job = Job::new(Duration::from_millis(timeout));
        Self { daemon, caller, options, job, step: step.into(), began: Instant::now(), using: Mutex::default() }
    }

    /// The command's tab, once the commands before it there have ended.
    pub async fn tab(&self) -> Result<Turn> {
        Ok(self.take_turn(self.daemon.fleet.tab(self.options.tab.as_ref(), &self.caller.agent)?).await)
    }

    pub async fn take_turn(&self, tab: Arc<Tab>) -> Turn {
        self.step.lock().tab = Some(tab.id.clone());
        let _turn = tab.turn().await;
        *self.using.lock() = Some(tab.clone());
        if self.step.lock().url.is_none() {
            self.note_url(&tab.url());
        }
        Turn { tab, _turn }
    }

    /// Records the page that the command is about, without any password in its address.
    pub fn note_url(&self, url: &str) {
        self.step.lock().url = Some(cut(&without_credentials(url), 500));
    }

    /// Runs `work` within the deadline. When that passes, whatever held the tab up is stopped.
    pub async fn in_time<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        if let Ok(outcome) = tokio::time::timeout_at(self.job.deadline(), work).await {
            return outcome;
        }
        let (using, queued) = (self.using.lock().take(), self.step.lock().tab.is_some());
        let cause = match using {
            Some(tab) => tab.recover().await.unwrap_or("the page took too long"),
            None if queued => "an earlier command is still using the tab",
            None => "the browser took too long",
        };
        let message = format!("no result within {} ms: {cause}", self.job.timeout().as_millis());
        let hint = "Run `jawb observe` to see what happened before you repeat it, or give a longer --timeout-ms.";
        Err(Error::new(Code::Timeout, message, hint))
    }

    /// Wraps the outcome, and with `traced` records it.
    pub fn answer(&self, outcome: Result<impl Serialize>, traced: bool) -> Answer {
        let mut step = self.step.lock().clone();
        if let Err(error) = &outcome {
            step.outcome = error.code.to_string();
            step.reason.clone_from(&error.details.reason);
            step.pending = step.pending.or(error.details.pending.clone());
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
        if traced {
            answer.trace_id = Some(step.id.clone());
            self.daemon.record(step);
        }
        answer
    }
}

pub fn without_credentials(url: &str) -> String {
    let Ok(mut parsed) = url::Url::parse(url) else { return url.into() };
    let _ = (parsed.set_username(""), parsed.set_password(None));
    parsed.into()
}

/// Runs a command to its end, even if its caller goes away: half an act is worse than a whole one.
pub async fn execute<C: Handler>(daemon: Arc<Daemon>, caller: Caller, options: Options, command: C) -> Answer {
    let running = tokio::spawn(async move {
        let call = Call::new(daemon, caller, options, C::NAME, C::CLASS);
        match (check(&call.options), &call.options.await_confirm) {
            (Err(error), _) => call.answer(Err::<(), _>(error), C::TRACED),
            (Ok(()), Some(pending)) => call.answer(crate::gate::collect(&call, pending).await, C::TRACED),
            (Ok(()), None) => call.answer(call.in_time(command.run(&call)).await, C::TRACED),
        }
    });
    let answer = running.await.unwrap_or_else(|error| Envelope::new(C::NAME, Err(broken(error))));
    if C::PAGE_TEXT { answer.untrusted() } else { answer }
}

fn check(options: &Options) -> Result<()> {
    match (options.timeout_ms, options.profile.as_deref()) {
        (Some(0), _) => {
            Err(Error::new(Code::Usage, "a deadline of 0 ms cannot be met", "Give --timeout-ms 1 or more."))
        }
        (Some(ms), _) if ms > limit::TIMEOUT_MS => {
            let hint = format!("Give --timeout-ms {} or less.", limit::TIMEOUT_MS);
            Err(Error::new(Code::Limit, "a deadline is an hour at most", hint))
        }
        (_, Some(name)) if name != "default" => {
            let hint = "Leave --profile out, or use `jawb open --session NAME` for separate logins.";
            Err(Error::new(Code::NotFound, format!("there is no profile {}", excerpt(name)), hint)
                .reason("unknown_profile"))
        }
        _ => Ok(()),
    }
}

fn broken(cause: impl std::fmt::Display) -> Error {
    tracing::error!("a command failed inside the daemon: {cause}");
    Error::new(
        Code::DaemonUnavailable,
        "the command failed inside the daemon",
        "Run `jawb daemon logs`, and report it.",
    )
}
