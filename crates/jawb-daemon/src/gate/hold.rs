//! Holds in which no page has a part: a change, an install, a key or a command under a rule.

use jawb_protocol::{Class, Code, ConfirmedVia, Error, Result, Summary};

use crate::call::Call;
use crate::holds::Subject;

impl Call {
    /// Holds a change that `summary` shows and `digest` stands for; or with `--await-confirm`, waits until it is made.
    pub async fn hold_change(
        &self,
        (class, summary, digest): (Class, Summary, String),
        change: impl FnOnce(&crate::Daemon, ConfirmedVia) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let Some(pending) = &self.options.await_confirm else {
            return self.hold(Subject::new(class, summary, digest), change);
        };
        if self.daemon.holds.get(pending)?.subject.digest != digest {
            let message = format!("{pending} does not hold {summary} as it is now");
            return Err(Error::new(Code::Usage, message, "Run the command without --await-confirm, to ask anew."));
        }
        self.collect(pending, None).await.map(drop)
    }

    /// Raises a hold that no page is involved in, and fails with it. `then` runs once a person has approved it.
    pub fn hold(
        &self,
        subject: Subject,
        then: impl FnOnce(&crate::Daemon, ConfirmedVia) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let (held, new) = self.daemon.raise(subject, self.daemon.settings())?;
        let (daemon, caller, required) = (self.daemon.clone(), self.caller.clone(), held.required());
        held.name_asker(&caller.agent, caller.key.as_deref());
        if new {
            tokio::spawn(async move {
                let verdict = held.verdict(std::future::pending()).await;
                let call = held.call(&daemon, caller, verdict.as_ref().ok().copied());
                held.finish(call.answer(verdict.and_then(|via| then(&daemon, via)), true));
            });
        }
        Err(required)
    }
}
