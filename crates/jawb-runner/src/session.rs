//! Sends a run's commands, and keeps what they leave behind.

use std::path::PathBuf;

use jawb_sdk::Client;
use jawb_sdk::protocol::commands::{Close, Run};
use jawb_sdk::protocol::{Code, Command, Error, Options, Result, TabId, TraceId, Warning};
use serde::de::DeserializeOwned;

use crate::{Canceler, Host, Progress, bad_input};

pub const STEP_TIMEOUT_MS: u64 = 10_000;
const MOST_WARNINGS: usize = 5;

pub struct Session<'a> {
    /// For what is outside the run's scope.
    pub client: &'a Client,
    pub run: &'a Run,
    pub host: &'a dyn Host,
    /// Those that every step has: its tab, its profile, and `yes`.
    pub options: Options,
    /// Whether a person may be asked about a step.
    pub asks: bool,
    pub trace_ids: Vec<TraceId>,
    pub warnings: Vec<Warning>,
    /// Whether a page has been opened, and so the browser runs.
    pub is_warm: bool,
    /// The HTTP error that the last `open` met.
    pub bad_status: Option<u16>,
    /// Whether a tab must stay open at the end, for something in it that waits for a person.
    pub has_hold: bool,
    /// The folder of the scenario's file, if the run has one.
    pub scenario_folder: Option<PathBuf>,
    /// The tabs that pages have opened, and that have not been switched to.
    pub popups: Vec<TabId>,
    /// The tabs that were left for a popup, latest last.
    pub openers: Vec<TabId>,
    pub stepper: Client,
    canceler: &'a Canceler,
    /// Why no command can be sent.
    broken: Option<Error>,
    steps: (usize, usize),
}

impl<'a> Session<'a> {
    pub fn new(
        client: &'a Client,
        given: &Options,
        run: &'a Run,
        host: &'a dyn Host,
        canceler: &'a Canceler,
        broken: Option<Error>,
    ) -> Self {
        let Options { profile, timeout_ms, yes, .. } = given.clone();
        Self {
            client,
            run,
            host,
            options: Options { profile, timeout_ms, yes, ..Options::default() },
            asks: false,
            trace_ids: Vec::new(),
            warnings: Vec::new(),
            is_warm: false,
            bad_status: None,
            has_hold: false,
            scenario_folder: None,
            popups: Vec::new(),
            openers: Vec::new(),
            stepper: client.clone().within(&run.id),
            canceler,
            broken,
            steps: (0, 0),
        }
    }

    pub fn input<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_value(self.run.input.clone().into()).map_err(|error| bad_input(error, "Correct the input."))
    }

    /// The first profile that the extension is granted.
    pub fn granted_profile(&self) -> Option<String> {
        self.run.extension.about.grants.sessions.iter().find_map(|own| own.strip_prefix("profile:")).map(String::from)
    }

    /// The profile to use where none is named: none, if the extension may use incognito tabs.
    pub fn usual_profile(&self) -> Option<String> {
        self.granted_profile()
            .filter(|_| !self.run.extension.about.grants.sessions.iter().any(|own| own == "incognito"))
    }

    pub fn expect_steps(&mut self, total: usize) {
        self.steps = (0, total);
    }

    /// Says that the next step begins.
    pub fn announce(&mut self, what: &str) {
        self.host.progress(Progress::Step { done: self.steps.0, total: self.steps.1, what });
        self.steps.0 += 1;
    }

    pub fn check_going(&self) -> Result<()> {
        self.canceler.check()?;
        self.broken.clone().map_or(Ok(()), Err)
    }

    pub fn send<C: Command>(&mut self, command: &C, timeout_ms: u64) -> Result<C::Output> {
        let mut options = Options { timeout_ms: Some(timeout_ms), ..self.options.clone() };
        loop {
            self.check_going()?;
            let mut envelope = self.stepper.call(command, &options);
            self.trace_ids.extend(envelope.trace_id.take());
            self.check_going()?;
            let warnings = std::mem::take(&mut envelope.warnings);
            let outcome = envelope.into_result();
            match outcome.as_ref().err().filter(|_| self.asks).and_then(|error| self.host.confirm(error)) {
                Some(Options { confirm_token, await_confirm, .. }) => {
                    let timeout_ms = Some(timeout_ms).filter(|_| await_confirm.is_none());
                    options = Options { confirm_token, await_confirm, timeout_ms, ..options };
                }
                None => return outcome.and_then(|result| self.heed(warnings).map(|()| result)),
            }
        }
    }

    /// Keeps the warnings that explain a result, and fails on one that the page has had something held.
    fn heed(&mut self, warnings: Vec<Warning>) -> Result<()> {
        for warning in warnings {
            if warning.code == "W_HOLD_PENDING" {
                let holds = self.client.confirmations()?;
                let own = holds
                    .into_iter()
                    .find(|hold| hold.tab.is_some() && warning.message.contains(hold.pending.as_str()));
                if let Some(hold) = own {
                    let hint = format!("Ask the user to run `jawb confirm {}` in a terminal.", hold.pending);
                    let error =
                        Error::new(Code::ConfirmationRequired, format!("{} is held for a person", hold.summary), hint);
                    return Err(error.with(|details| details.pending = Some(hold.pending)));
                }
            }
            let is_news = !matches!(&*warning.code, "W_NO_CHANGE" | "W_UNVERIFIED" | "W_TAB_CLOSED")
                && !self.warnings.contains(&warning);
            self.warnings.extend((is_news && self.warnings.len() < MOST_WARNINGS).then_some(warning));
        }
        Ok(())
    }

    /// Closes its tab and any that this opened, which expires what is held there.
    pub fn close_tabs(&mut self) {
        self.options.tab = None;
        self.popups.clear();
        self.openers.clear();
        // If this is refused, the end of the run closes them.
        let _ = self.stepper.run(&Close { all: true });
    }
}
