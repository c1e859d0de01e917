//! Confirms: what the caller itself may agree to, by a token or in advance.

use std::collections::VecDeque;

use jawb_browser::Session;
use jawb_policy::token::ConfirmTokens;
use jawb_protocol::text::excerpt;
use jawb_protocol::{
    Class, Code, ConfirmToken, ConfirmedVia, Decision, Download, DownloadState, Error, Result, Summary,
};

use crate::call::Call;
use crate::now_ms;

#[derive(Default)]
pub struct Confirms {
    tokens: ConfirmTokens,
    /// The downloads that wait for these tokens, from the commands of these fingerprints. They have arrived, so a repeated
    /// command must not run again.
    downloads: VecDeque<(ConfirmToken, String, Download)>,
}

/// How the caller has confirmed what `digest` stands for. If it has not, the error has a token with which it can.
pub fn confirm(
    call: &Call,
    digest: &str,
    (class, reason): (Class, &str),
    summary: &Summary,
    why: &str,
) -> Result<ConfirmedVia> {
    let unattended = call.caller.key.as_ref().is_some_and(|key| key.info.terms.unattended);
    let standing = [
        (call.options.yes, ConfirmedVia::Yes),
        (unattended, ConfirmedVia::Unattended),
        (call.daemon.settings().autonomous, ConfirmedVia::Autonomous),
    ];
    let standing = standing.into_iter().find_map(|(applies, via)| applies.then_some(via));
    let tokens = &mut call.daemon.confirms.lock().tokens;
    let mut step = call.step.lock();
    let given = call.options.confirm_token.as_ref();
    let redeemed = given.is_some_and(|token| tokens.redeem(token, digest, now_ms()));
    // One token confirms its whole request, which may be of more than one class.
    let earlier = step.confirmed_via.filter(|via| *via == ConfirmedVia::Token);
    if let Some(via) = redeemed.then_some(ConfirmedVia::Token).or(earlier).or(standing) {
        (step.class, step.decision, step.confirmed_via) = (step.class.max(class), Decision::Confirm, Some(via));
        return Ok(via);
    }
    let token = ConfirmToken::random();
    tokens.issue(token.clone(), digest.into(), now_ms());
    let spent = if given.is_some() { " (the token given is used, expired or for another request)" } else { "" };
    let hint = format!("If the user wants this, repeat the command with --confirm-token {token} within 60 s.");
    Err(Error::new(Code::ConfirmationRequired, format!("{summary} {why}{spent}"), hint).reason(reason).with(
        |details| {
            (details.class, details.summary, details.confirm_token) = (Some(class), Some(summary.clone()), Some(token));
        },
    ))
}

/// `--allow-local-network`.
pub fn allow_local_network(call: &Call) -> Result<ConfirmedVia> {
    let summary = Summary { action: call.step.lock().command.clone(), ..Summary::default() };
    call.pass(Class::LocalNetwork, None, None)?;
    let why = "would let a public page reach this machine and its network, and has not run";
    confirm(call, &call.fingerprint, (Class::LocalNetwork, "local_network"), &summary, why)
}

/// Lets `download` be fetched, if it is harmless or the caller confirms it.
pub fn confirm_download(call: &Call, session: &Session, download: &mut Download) -> Result<()> {
    call.raise_class(Class::Download);
    let action = call.step.lock().command.clone();
    if download.state != DownloadState::Unconfirmed {
        return Ok(());
    }
    let summary = Summary { action, url: Some(download.url.clone()), ..Summary::default() };
    let why = format!("brought {}, which may be a program, and cannot be saved yet", excerpt(&download.name));
    let confirmed = confirm(
        call,
        &format!("{}{}", call.fingerprint, download.id),
        (Class::Download, "unknown_type"),
        &summary,
        &why,
    );
    if let Some(token) = confirmed.as_ref().err().and_then(|error| error.details.confirm_token.clone()) {
        let waiting = &mut call.daemon.confirms.lock().downloads;
        waiting.push_front((token, call.fingerprint.clone(), download.clone()));
        waiting.truncate(100);
    }
    confirmed?;
    call.daemon.confirms.lock().downloads.retain(|(.., waiting)| waiting.id != download.id);
    session.confirm_download(&download.id);
    download.state = DownloadState::Complete;
    Ok(())
}

impl Call {
    /// The download that this command brought the first time, if it is now repeated to confirm that.
    pub fn repeated_download(&self) -> Option<Download> {
        let confirms = self.daemon.confirms.lock();
        confirms
            .downloads
            .iter()
            .find(|(token, command, _)| {
                Some(token) == self.options.confirm_token.as_ref() && *command == self.fingerprint
            })
            .map(|(.., download)| download.clone())
    }
}
