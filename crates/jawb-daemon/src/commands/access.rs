//! Holds a command that would hand over logins or a key. One approval lets that one command answer once.

use jawb_protocol::{Class, Code, Error, Reason, Result, Summary, hint};

use crate::call::Call;
use crate::hold::hold_change;
use crate::state::holds::{NewHold, Subject};

/// Raises the hold on `what` of `profile`; or with `--await-confirm`, waits for it and spends its approval.
pub async fn permit_access(call: &Call, profile: Option<&str>, what: String) -> Result<()> {
    call.record.note_class(Class::Access);
    let summary = Summary { action: call.record.command(), access: Some(what), ..Summary::default() };
    let digest = call.daemon.digest(&(&call.fingerprint, profile));
    let request = NewHold { profile: profile.map(String::from), ..NewHold::new(Subject::Access, summary, digest) };
    let held = hold_change(call, request, |_, _| Ok(())).await?;
    call.record.note_confirmed(held.record().confirmed_via);
    if held.spend() {
        return Ok(());
    }
    let hint = hint!["Run the command without ", flag("await-confirm"), ", to ask anew."];
    Err(Error::new(Code::PolicyDenied, format!("{} has been collected", held.id), hint)
        .with_reason(Reason::AlreadyCollected))
}
