//! Holds a command that would hand over logins. One approval lets that one command answer once.

use jawb_protocol::{Class, Code, Error, Result, Summary};

use crate::holds::Subject;
use crate::pipeline::Call;

/// Raises the hold on `what` of `profile`; or with `--await-confirm`, waits for it and spends its approval.
pub async fn permit_access(call: &Call, profile: &str, what: String) -> Result<()> {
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
        profile: Some(profile.into()),
        result: None,
    };
    let (held, new) = call.daemon.raise(subject, call.daemon.settings())?;
    let (daemon, caller, required) = (call.daemon.clone(), call.caller.clone(), held.required());
    if new {
        tokio::spawn(async move {
            let verdict = held.verdict(std::future::pending()).await;
            held.finish(held.call(&daemon, caller, verdict.as_ref().ok().copied()).answer(verdict.map(drop), true));
        });
    }
    Err(required)
}
