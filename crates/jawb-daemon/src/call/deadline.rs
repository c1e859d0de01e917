//! Runs a command's work until it ends, or until something else must end it.

use futures_util::future::BoxFuture;
use futures_util::{FutureExt, TryFutureExt};
use jawb_protocol::{Code, Error, Reason, Result, hint};

use super::context::Call;
use crate::failure::internal;

impl Call {
    /// Runs `work` within the deadline, and then saves what it changed of its profile.
    pub async fn in_time<T: Send>(&self, work: impl Future<Output = Result<T>> + Send) -> Result<T> {
        let mut result = None;
        self.run_in_time(work.map_ok(|value| result = Some(value)).boxed()).await?;
        result.ok_or_else(|| internal("a command ended without a result"))
    }

    /// `work` is boxed so that this is compiled once for all commands.
    async fn run_in_time(&self, work: BoxFuture<'_, Result<()>>) -> Result<()> {
        let finished = tokio::select! {
            biased;
            error = self.interrupted() => Some(Err(error)),
            outcome = work => Some(outcome),
            () = tokio::time::sleep_until(self.job.deadline()) => None,
        };
        // The work has been dropped by now.
        let outcome = match finished {
            Some(outcome) => outcome,
            None => Err(self.recover_from_timeout().await),
        };
        let outcome = self.check_bounds_afterwards(outcome.as_ref().err()).and(outcome);
        self.save_afterwards(outcome.as_ref().err()).await;
        outcome
    }

    async fn save_afterwards(&self, error: Option<&Error>) {
        let browser_exited = error.is_some_and(|error| error.has_reason(Reason::BrowserExited));
        let timed_out = error.is_some_and(|error| error.code == Code::Timeout);
        match self.tab_use.tab().filter(|_| !browser_exited) {
            // Nothing has been acknowledged, so the answer need not wait for the saving.
            Some(tab) if timed_out => self.tab_use.begin_saving(tab, &self.daemon.fleet),
            Some(tab) => self.save(tab).await,
            None => {}
        }
    }

    /// Resolves if a hold blocks the command's page, its caller cancels it, or a person takes its tab.
    async fn interrupted(&self) -> Error {
        tokio::select! {
            biased;
            (held, cause) = self.daemon.gate.blocked(|| self.tab_use.tab()) => {
                if !self.has_had_effect() && cause.is_none_or(|cause| cause.fingerprint != self.fingerprint) {
                    held.note_bystander(&self.fingerprint);
                }
                held.required()
            }
            canceled = self.canceled() => canceled,
            paused = self.handed_over() => paused,
        }
    }

    /// Stops whatever held the tab up, so that the next command can use it. Returns the error that says what that was.
    async fn recover_from_timeout(&self) -> Error {
        let cause = match self.tab_use.tab() {
            Some(tab) => tab.recover().await.unwrap_or("the page took too long"),
            None if self.record.has_tab() => "an earlier command is still using the tab",
            None => "the browser took too long",
        };
        let message = format!("no result within {} ms: {cause}", self.job.timeout().as_millis());
        // A new tab closes when its first page does not load.
        if self.tab_use.tab().is_some_and(|tab| tab.is_closed()) {
            let hint = hint!["No tab was left open. Repeat it with a longer ", flag("timeout-ms"), "."];
            return Error::new(Code::Timeout, message, hint);
        }
        let hint = hint![
            run("observe"),
            " to see what happened before you repeat it, or give a longer ",
            flag("timeout-ms"),
            "."
        ];
        Error::new(Code::Timeout, message, hint)
    }

    /// `error` is the command's own, if it has failed.
    fn check_bounds_afterwards(&self, error: Option<&Error>) -> Result<()> {
        if error.is_some_and(|error| error.code != Code::ConfirmationRequired) {
            // When a run's time is up its tabs are closed, and that is the cause of whatever then fails.
            if let Some(run) = self.caller.run() {
                run.check_time()?;
            }
            return Ok(());
        }
        // A service worker or the history can bring a page of another origin without a request that could be refused.
        if let Some(url) = self.tab_use.tab().map(|tab| tab.url()).filter(|url| url.starts_with("http")) {
            self.caller.owner.check_url(&url)?;
        }
        Ok(())
    }

    /// Resolves if the caller cancels the command before it has had any effect.
    async fn canceled(&self) -> Error {
        if let Some(name) = &self.caller.call_name {
            let mut receiver = self.daemon.cancels.register(&self.caller.owner, name);
            let is_canceled = receiver.wait_for(|is_canceled| *is_canceled).await.is_ok();
            if is_canceled && !self.has_had_effect() {
                return Error::new(Code::Timeout, "the caller canceled it", "Repeat it if it is still wanted.")
                    .with_reason(Reason::Canceled);
            }
        }
        std::future::pending().await
    }

    /// Resolves if a person takes the command's tab over while it runs.
    async fn handed_over(&self) -> Error {
        let mut changes = self.daemon.desk.changes();
        loop {
            // The daemon keeps the sender, so this cannot fail.
            let _ = changes.changed().await;
            if let Some(Err(paused)) = self.tab_use.tab().map(|tab| self.check_not_handed_over(&tab)) {
                return paused;
            }
        }
    }
}
