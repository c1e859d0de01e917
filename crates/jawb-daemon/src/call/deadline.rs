//! Runs a command's work until it ends, or until something else must end it.

use jawb_protocol::{Code, Error, Reason, Result, hint};

use super::context::Call;

impl Call {
    /// Runs `work` within the deadline, and then saves what it changed of its profile.
    pub async fn in_time<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        let outcome = self.until_interrupted(work).await;
        let outcome = self.check_bounds_afterwards(outcome);
        let browser_exited = outcome.as_ref().is_err_and(|error| error.has_reason(Reason::BrowserExited));
        let timed_out = outcome.as_ref().is_err_and(|error| error.code == Code::Timeout);
        match self.tab_use.tab().filter(|_| !browser_exited) {
            // Nothing has been acknowledged, so the answer need not wait for the saving.
            Some(tab) if timed_out => self.tab_use.begin_saving(tab, &self.daemon.fleet),
            Some(tab) => self.save(tab).await,
            None => {}
        }
        outcome
    }

    async fn until_interrupted<T>(&self, work: impl Future<Output = Result<T>>) -> Result<T> {
        tokio::select! {
            biased;
            (held, cause) = self.daemon.gate.blocked(|| self.tab_use.tab()) => {
                if !self.has_had_effect() && cause.is_none_or(|cause| cause.fingerprint != self.fingerprint) {
                    held.note_bystander(&self.fingerprint);
                }
                return Err(held.required());
            }
            canceled = self.canceled() => return Err(canceled),
            paused = self.handed_over() => return Err(paused),
            outcome = work => return outcome,
            () = tokio::time::sleep_until(self.job.deadline()) => {}
        }
        // The work has been dropped by now. Whatever held the tab up is stopped, so that the next command can use it.
        let cause = match self.tab_use.tab() {
            Some(tab) => tab.recover().await.unwrap_or("the page took too long"),
            None if self.record.has_tab() => "an earlier command is still using the tab",
            None => "the browser took too long",
        };
        let message = format!("no result within {} ms: {cause}", self.job.timeout().as_millis());
        // A new tab closes when its first page does not load.
        if self.tab_use.tab().is_some_and(|tab| tab.is_closed()) {
            let hint = hint!["No tab was left open. Repeat it with a longer ", flag("timeout-ms"), "."];
            return Err(Error::new(Code::Timeout, message, hint));
        }
        let hint = hint![
            run("observe"),
            " to see what happened before you repeat it, or give a longer ",
            flag("timeout-ms"),
            "."
        ];
        Err(Error::new(Code::Timeout, message, hint))
    }

    fn check_bounds_afterwards<T>(&self, outcome: Result<T>) -> Result<T> {
        if outcome.as_ref().is_err_and(|error| error.code != Code::ConfirmationRequired) {
            // When a run's time is up its tabs are closed, and that is the cause of whatever then fails.
            if let Some(run) = self.caller.run() {
                run.check_time()?;
            }
            return outcome;
        }
        // A service worker or the history can bring a page of another origin without a request that could be refused.
        if let Some(url) = self.tab_use.tab().map(|tab| tab.url()).filter(|url| url.starts_with("http")) {
            self.caller.owner.check_url(&url)?;
        }
        outcome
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
