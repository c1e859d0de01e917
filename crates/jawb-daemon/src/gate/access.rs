//! Holds a command that would hand over logins. One approval lets that one command answer once.

use jawb_protocol::{Class, Code, Error, Result, Summary};

use crate::call::Call;
use crate::holds::Subject;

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
    let subject = Subject { profile: profile.map(String::from), ..Subject::new(Class::Access, summary, digest) };
    call.hold(subject, |_, _| Ok(()))
}
