//! Says what came of a hold, for a person. jawb cannot know whether a shop took an order, so this says only what was seen.

use jawb_policy::hold::Refusal;
use jawb_protocol::commands::Acted;
use jawb_protocol::text::{cut, excerpt, line};
use jawb_protocol::{Code, Ending, Envelope, Error, HoldKind, Reason};

use crate::state::holds::{Held, HoldResult, Subject};

/// With these reasons, an approved hold fails before anything is sent.
const NEVER_RAN: [Reason; 5] =
    [Reason::PageChanged, Reason::PurchaseDenied, Reason::Paused, Reason::FormInvalid, Reason::Superseded];

/// How `held` has ended with `outcome`, and the same in words.
pub fn ending_of(held: &Held, outcome: &Envelope<HoldResult>) -> (Ending, String) {
    let is_approved = held.record().confirmed_via.is_some();
    if let Some(refusal) = held.refusal().filter(|_| !is_approved) {
        return (Ending::NotSent, refusal_in_words(held, refusal));
    }
    if let Some(unanswered) = outcome.warnings.iter().find(|warning| warning.code == "W_ORDER_UNANSWERED") {
        return (Ending::Uncertain, unanswered.message.clone());
    }
    if let Some(error) = &outcome.error {
        return failure_in_words(held, error);
    }
    let done = |words: &str| (Ending::Done, words.to_owned());
    match (&held.subject, &outcome.result) {
        (Subject::Result { .. }, _) => done("the agent may see the page"),
        (Subject::Command | Subject::FirstUse, _) => done("the command may now be repeated"),
        (Subject::Access, _) => done("whatever asked may now collect it, once"),
        (Subject::Install | Subject::Weakening, _) => done("it is in force"),
        (_, Some(HoldResult::Acted(acted))) => act_in_words(acted),
        (_, Some(HoldResult::Opened(opened))) => page_in_words(&opened.page),
        (_, Some(HoldResult::ApiReply(reply))) => {
            let ending = if reply.status >= 400 { Ending::Failed } else { Ending::Done };
            (ending, format!("it was sent, and the API answered HTTP {}", reply.status))
        }
        (_, Some(HoldResult::Nothing) | None) => done("it was sent"),
    }
}

fn refusal_in_words(held: &Held, refusal: Refusal) -> String {
    let nothing = if held.subject.tab().is_some() || held.subject.kind().is_some() {
        "nothing was sent"
    } else {
        "nothing was changed"
    };
    match refusal {
        Refusal::Denied => nothing.into(),
        Refusal::Expired if held.has_lost_tab() => format!("its tab closed; {nothing}"),
        Refusal::Expired => format!("nobody answered in time; {nothing}"),
        Refusal::Superseded if held.subject == Subject::Weakening => {
            format!("the setting was changed again; {nothing}")
        }
        Refusal::Superseded => format!("a newer hold took its place; {nothing}"),
        _ => format!("its page changed or went away; {nothing}"),
    }
}

fn failure_in_words(held: &Held, error: &Error) -> (Ending, String) {
    let message = error.message.strip_prefix(&format!("{}: ", held.id)).unwrap_or(&error.message);
    let message = cut(&line(message), 300);
    if NEVER_RAN.into_iter().any(|reason| error.has_reason(reason)) {
        return (Ending::NotSent, format!("it was not sent: {message}"));
    }
    if error.code == Code::ConfirmationRequired {
        return (Ending::Uncertain, format!("it ran, and needs another approval: {message}"));
    }
    match held.subject.kind() {
        Some(HoldKind::Order) => {
            (Ending::Uncertain, format!("it did not finish, and the order may have been placed: {message}"))
        }
        _ if held.subject.tab().is_some() => (Ending::Uncertain, format!("it did not finish: {message}")),
        _ => (Ending::Failed, format!("it failed: {message}")),
    }
}

fn act_in_words(acted: &Acted) -> (Ending, String) {
    if let Some(page) = &acted.diff.navigation {
        return page_in_words(page);
    }
    // A diff names each of a script's requests that got an error, as in "POST https://shop.example/pay: HTTP 500".
    let is_failed_write = |error: &&String| !error.starts_with("GET ") && error.contains(": HTTP ");
    match acted.diff.console_errors.iter().find(is_failed_write) {
        Some(error) => {
            let status = error.rsplit(' ').next().and_then(|status| status.parse().ok()).unwrap_or_default();
            (ending_for_status(status), format!("it ran, and a request failed: {}", cut(&line(error), 200)))
        }
        None => (Ending::Done, "it ran, and the tab stayed on its page".into()),
    }
}

fn page_in_words(page: &jawb_protocol::Navigation) -> (Ending, String) {
    match page.status.filter(|status| *status >= 400) {
        Some(status) => (ending_for_status(status), format!("it ran, and the shop answered HTTP {status}")),
        None if page.title.is_empty() => (Ending::Done, "it ran, and the tab went to a page without a title".into()),
        None => (Ending::Done, format!("it ran, and the tab went to {}", excerpt(&page.title))),
    }
}

/// 502 and 504 come from a gateway that has lost the shop's answer, so the shop may well have taken the order.
fn ending_for_status(status: u16) -> Ending {
    if matches!(status, 502 | 504) { Ending::Uncertain } else { Ending::Failed }
}
