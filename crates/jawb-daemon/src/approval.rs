//! How a person's approval reaches a hold: from a terminal, the app or the system's own dialog, and past the verifier.

use std::sync::Arc;
use std::time::Duration;

use jawb_os::verifier::{self, Unverified};
use jawb_policy::settings::{Assurance, Channel, Settings};
use jawb_protocol::text::{cut, line};
use jawb_protocol::{Approval, Code, Confirmation, ConfirmedVia, Error, HoldKind, Reason, Result, hint};

use crate::daemon::Daemon;
use crate::state::holds::{Approved, Held};

/// A dialog of the daemon's own that finds nobody to ask has ended by then.
const FOR_THE_VERIFIER: Duration = Duration::from_secs(2);

/// Whether approvals must pass the system's verifier.
pub fn must_verify(settings: &Settings) -> bool {
    match settings.assurance {
        Assurance::Verified => true,
        Assurance::VerifiedIfAvailable => verifier::is_available(),
        Assurance::Asserted => false,
    }
}

/// Takes an approval that a terminal or the desktop app passes on, and waits until what was held has run.
pub async fn approve(daemon: &Daemon, held: &Held, approval: &Approval) -> Result<Confirmation> {
    held.can_approve(&approval.digest)?;
    if approval.steps && held.subject.kind() != Some(HoldKind::Step) {
        return Err(Error::new(
            Code::Usage,
            "only a step can be approved with `steps`",
            "Approve it by itself, or deny it.",
        ));
    }
    let settings = daemon.config.settings();
    let (channel, asserted, verified) = match approval.device {
        Some(_) => (Channel::Desktop, ConfirmedVia::DesktopAsserted, ConfirmedVia::DesktopVerified),
        None => (Channel::Terminal, ConfirmedVia::TtyAsserted, ConfirmedVia::TtyVerified),
    };
    if !settings.channels.contains(&channel) {
        return Err(held.not_taken(Reason::ChannelDisabled));
    }
    let via = if must_verify(&settings) {
        verify_approval(daemon, held, approval).await?;
        verified
    } else {
        asserted
    };

    let by = approval.device.as_deref().unwrap_or("terminal");
    let approved = Approved { via, all_steps: approval.steps };
    held.approve(&approval.digest, approved, by)?;
    if approval.steps {
        for step in daemon.holds.steps_beside(held) {
            // A step that has expired or been denied in this very moment stays so.
            let _ = step.approve(&step.digest, approved, by);
        }
    }
    held.outcome().await;
    match held.refusal() {
        Some(refusal) => Err(held.refused(refusal)),
        None => Ok(held.record()),
    }
}

async fn verify_approval(daemon: &Daemon, held: &Held, approval: &Approval) -> Result<()> {
    if approval.steps {
        // The daemon's own dialog asks about one step only, so it makes way for this one.
        held.close_prompt.notify_one();
    }
    let Ok(_verifying) = tokio::time::timeout(FOR_THE_VERIFIER, daemon.holds.verifying.lock()).await else {
        return Err(held.not_taken(Reason::VerificationInProgress));
    };
    let verified = ask_system(held, approval.steps).await;
    held.can_approve(&approval.digest)?;
    verified.map_err(|failure| match failure {
        Unverified::Canceled => held.not_taken(Reason::VerificationCanceled),
        Unverified::Failed => held.not_taken(Reason::VerificationFailed),
        Unverified::Unavailable(why) => {
            let error = held.not_taken(Reason::VerificationUnavailable);
            Error { message: format!("{}: {}", error.message, line(&why)), ..error }
        }
    })
}

/// Has the system verify the user, if approvals are verified. `message` says what for.
pub async fn verify_user(daemon: &Daemon, message: &str) -> Result<()> {
    if !must_verify(&daemon.config.settings()) {
        return Ok(());
    }
    let _verifying = daemon.holds.verifying.lock().await;
    verifier::verify(message).await.map_err(|failure| {
        let (reason, cause) = match failure {
            Unverified::Canceled => (Reason::VerificationCanceled, "its dialog was canceled".into()),
            Unverified::Failed => (Reason::VerificationFailed, "the attempt failed".into()),
            Unverified::Unavailable(why) => (Reason::VerificationUnavailable, line(&why)),
        };
        let message = format!("the system did not verify the user: {cause}");
        Error::new(Code::PolicyDenied, message, hint!["Try again, or ", run("doctor"), "."]).with_reason(reason)
    })
}

/// The `prompt` channel: raises the system's dialog for a new hold, unless the app is there to show it.
pub async fn prompt(daemon: Arc<Daemon>, held: Arc<Held>) {
    let settings = daemon.config.settings();
    let app_shows_it = daemon.desk.is_online()
        && settings.channels.contains(&Channel::Desktop)
        && settings.channels.first() != Some(&Channel::Prompt);
    if app_shows_it || !settings.channels.contains(&Channel::Prompt) || !must_verify(&settings) {
        return;
    }
    let _verifying = daemon.holds.verifying.lock().await;
    // A page that asks again straight after a denial must not wear the person down with dialogs.
    if daemon.holds.was_just_denied(held.subject.tab()) {
        return;
    }
    let verified = tokio::select! {
        verified = ask_system(&held, false) => verified,
        () = held.close_prompt.notified() => return,
    };
    // Either answer fails only if the hold has been answered on another channel meanwhile.
    match verified {
        Ok(()) => {
            let _ =
                held.approve(&held.digest, Approved { via: ConfirmedVia::PromptVerified, all_steps: false }, "prompt");
        }
        Err(Unverified::Canceled) => {
            let _ = held.deny("prompt").await;
        }
        Err(_) => {}
    }
}

/// Has the system verify the user, for as long as `held` waits.
async fn ask_system(held: &Held, all_steps: bool) -> Result<(), Unverified> {
    if !verifier::is_available() {
        return Err(Unverified::Unavailable(format!("{} is not set up", verifier::NAME)));
    }
    let host = held.site().unwrap_or("an unknown site".into());
    let amount = held.summary.amount.as_deref().unwrap_or("an amount that the page does not make clear");
    let profile = held.profile.as_ref().map_or("incognito".into(), |name| format!("profile {name}"));
    let again = if held.summary.repeats.is_some() { ", again within 10 minutes" } else { "" };
    let message = match held.subject.kind() {
        Some(HoldKind::Order) => format!("jawb: approve a purchase on {host} of {amount} ({profile}){again}"),
        Some(HoldKind::Step) if all_steps => format!("jawb: approve the steps of a checkout on {host} ({profile})"),
        Some(HoldKind::Step) => format!("jawb: approve one step of a checkout on {host} ({profile})"),
        None => format!("jawb: approve {}", held.summary),
    };
    let mocked = if held.summary.mocked { "; its tab is MOCKED" } else { "" };
    let message = cut(&line(&message), 400) + mocked;
    tokio::select! {
        biased;
        () = held.answered() => Err(Unverified::Failed),
        verified = verifier::verify(&message) => verified,
    }
}
