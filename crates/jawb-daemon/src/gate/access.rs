//! Holds a command that would hand over logins. One approval lets that one command answer once.

use jawb_protocol::{Class, Code, ConfirmedVia, Error, Result, Summary};

use crate::holds::Subject;
use crate::pipeline::Call;

/// Raises the hold on `what` of `profile`; or with `--await-confirm`, waits for it and spends its approval.
pub async fn permit_access(call: &Call, profile: Option<&str>, what: String) -> Result<()> {
    call.raise_class(Class::Access);
    let digest = call.daemon.digest(&(&call.fingerprint, profile));
    if let Some(pending) = &call.options.await_confirm {
        let held = call.daemon.holds.get(pending)?;
        let again = "Run the command without --await-confirm, to ask anew.";
        if held.subject.digest != digest {
            return Err(Error::new(
                Code::Usage,
                format!("{pending} holds {}, and not this command", held.subject.summary),
                again,
            ));
        }
        call.collect(pending, None).await?;
        call.step.lock().confirmed_via = held.record().confirmed_via;
        let spent = || {
            Error::new(Code::PolicyDenied, format!("{pending} has been collected"), again).reason("already_collected")
        };
        return held.spend().then_some(()).ok_or_else(spent);
    }
    let summary = Summary { action: call.step.lock().command.clone(), access: Some(what), ..Summary::default() };
    let subject = Subject {
        class: Class::Access,
        kind: None,
        tab: None,
        summary,
        digest,
        profile: profile.map(String::from),
        result: None,
    };
    call.hold(subject, |_, _| Ok(()))
}

impl Call {
    /// Holds a change that `summary` shows and `digest` stands for; or with `--await-confirm`, waits until it is made.
    pub async fn hold_change(
        &self,
        (class, summary, digest): (Class, Summary, String),
        change: impl FnOnce(&crate::Daemon, ConfirmedVia) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let Some(pending) = &self.options.await_confirm else {
            return self
                .hold(Subject { class, kind: None, tab: None, summary, digest, profile: None, result: None }, change);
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
