//! Confirms: what the caller itself may agree to, by a token or in advance.

use jawb_browser::Session;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Class, Code, ConfirmedVia, Download, DownloadState, Error, Reason, Result, Summary, hint};

use crate::call::Call;

/// Something that the caller must confirm.
pub struct Question<'a> {
    /// Stands for exactly what would happen.
    pub digest: &'a str,
    pub class: Class,
    pub reason: Reason,
    pub summary: &'a Summary,
    /// The rest of the sentence that begins with the summary.
    pub consequence: &'a str,
}

/// How the caller has confirmed. If it has not, the error has a token with which it can.
pub fn confirm(call: &Call, question: Question) -> Result<ConfirmedVia> {
    let Question { class, reason, summary, consequence, .. } = question;
    let digest = call.daemon.digest(&(question.digest, &call.fingerprint, &call.place));
    if let Some(via) = confirmed_via(call, &digest) {
        call.record.note_class(class);
        call.record.note_confirmed(Some(via));
        return Ok(via);
    }
    let token = call.daemon.confirms.issue(digest);
    let mut message = format!("{summary} {consequence}");
    if call.options.confirm_token.is_some() {
        message += " (the token given is used, expired or for another request)";
    }
    let hint = hint!["If the user wants this, repeat it with ", flag("confirm-token {token}"), " within 60 s."];
    Err(Error::new(Code::ConfirmationRequired, message, hint).with_reason(reason).with(|details| {
        details.class = Some(class);
        details.summary = Some(summary.clone());
        details.confirm_token = Some(token);
    }))
}

fn confirmed_via(call: &Call, digest: &str) -> Option<ConfirmedVia> {
    let is_redeemed =
        call.options.confirm_token.as_ref().is_some_and(|token| call.daemon.confirms.redeem(token, digest));
    // One token confirms its whole request, which may ask more than once.
    if is_redeemed || call.record.confirmed_via() == Some(ConfirmedVia::Token) {
        Some(ConfirmedVia::Token)
    } else if call.options.yes {
        Some(ConfirmedVia::Yes)
    } else if call.caller.key().is_some_and(|key| key.info.terms.unattended) {
        Some(ConfirmedVia::Unattended)
    } else if call.daemon.config.settings().autonomous {
        Some(ConfirmedVia::Autonomous)
    } else {
        None
    }
}

/// Lets `download` be fetched, if it is harmless or the caller confirms it.
pub fn confirm_download(call: &Call, session: &Session, download: &mut Download) -> Result<()> {
    call.record.note_class(Class::Download);
    if download.state != DownloadState::Unconfirmed {
        return Ok(());
    }
    let question = Question {
        digest: download.id.as_str(),
        class: Class::Download,
        reason: Reason::UnknownType,
        summary: &Summary { action: call.record.command(), url: Some(download.url.clone()), ..Summary::default() },
        consequence: &format!("brought {}, which may be a program, and cannot be saved yet", excerpt(&download.name)),
    };
    if let Err(error) = confirm(call, question) {
        if let Some(token) = error.details.confirm_token.clone() {
            call.daemon.confirms.keep_download(token, &call.fingerprint, download.clone());
        }
        return Err(error);
    }
    call.daemon.confirms.forget_download(&download.id);
    session.confirm_download(&download.id);
    download.state = DownloadState::Complete;
    Ok(())
}

/// The download that this command brought the first time, if the command is now repeated to confirm that.
pub fn repeated_download(call: &Call) -> Option<Download> {
    call.daemon.confirms.waiting_download(call.options.confirm_token.as_ref()?, &call.fingerprint)
}
