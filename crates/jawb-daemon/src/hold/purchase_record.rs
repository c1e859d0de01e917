//! Keeps the record of an order's hold up to date, in words that a person can read later.

use jawb_policy::hold::Refusal;
use jawb_protocol::commands::Purchase;
use jawb_protocol::text::{cut, excerpt, line};
use jawb_protocol::{Envelope, HoldKind, Reason, Summary};
use jawb_store::StoredPurchase;

use crate::clock::now_ms;
use crate::daemon::Daemon;
use crate::state::holds::{Held, HoldResult, site_of};

const REPEAT_MS: u64 = 10 * 60 * 1000;

/// Records where `held` stands, if it is an order. `outcome` is known once it has ended.
pub async fn note(daemon: &Daemon, held: &Held, outcome: Option<&Envelope<HoldResult>>, picture: Option<String>) {
    if held.subject.kind() != Some(HoldKind::Order) {
        return;
    }
    let record = held.record();
    let is_approved = record.confirmed_via.is_some();
    let (answer, outcome) = match (held.refusal(), outcome) {
        (Some(Refusal::Denied), _) => ("denied", "nothing was sent".into()),
        (Some(Refusal::Expired), _) => {
            ("expired", "nobody answered in time, or its tab closed; nothing was sent".into())
        }
        (Some(Refusal::Superseded), _) => ("withdrawn", "a newer hold took its place; nothing was sent".into()),
        (Some(_), _) => ("withdrawn", "its page changed or went away; nothing was sent".into()),
        (None, Some(outcome)) => ("approved", in_words(outcome)),
        (None, None) if is_approved => ("approved", "no result is known yet; the order may have been placed".into()),
        (None, None) => ("waiting", "nothing has been sent".into()),
    };
    let purchase = Purchase {
        pending: held.id.clone(),
        time_ms: held.created_ms,
        agent: record.agent,
        profile: record.profile,
        site: record.site,
        amount: held.summary.amount.clone(),
        action: daemon.masks.redact(&Summary { amount: None, ..held.summary.clone() }.to_string()),
        answer: answer.into(),
        answered_by: record.answered_by,
        outcome: daemon.masks.redact(&outcome),
        picture,
    };
    daemon.purchases.record(StoredPurchase { purchase, approved_ms: is_approved.then(now_ms) }).await;
}

/// What came of an approved order. jawb cannot know whether the shop took it, so this says only what was seen.
fn in_words(outcome: &Envelope<HoldResult>) -> String {
    if let Some(unanswered) = outcome.warnings.iter().find(|warning| warning.code == "W_ORDER_UNANSWERED") {
        return unanswered.message.clone();
    }
    if let Some(error) = &outcome.error {
        let never_ran = [Reason::PageChanged, Reason::PurchaseDenied, Reason::Paused, Reason::FormInvalid];
        let caveat = if never_ran.into_iter().any(|reason| error.has_reason(reason)) {
            "it was not sent"
        } else {
            "it did not finish, and the order may have been placed"
        };
        return format!("{caveat}: {}", cut(&line(&error.message), 300));
    }
    let page = match &outcome.result {
        Some(HoldResult::Acted(acted)) => acted.diff.navigation.as_deref(),
        Some(HoldResult::Opened(opened)) => Some(&opened.page),
        Some(HoldResult::ApiReply(reply)) => return format!("it was sent, and the API answered HTTP {}", reply.status),
        Some(HoldResult::Nothing) | None => return "it was sent".into(),
    };
    let Some(page) = page else { return "it ran, and the tab stayed on its page".into() };
    match page.status.filter(|status| *status >= 400) {
        Some(status) => format!("it ran, and the shop answered HTTP {status}"),
        None => format!("it ran, and the tab went to {}", excerpt(&page.title)),
    }
}

/// Says so if an order of the same site and amount was approved in the last 10 minutes.
pub fn repeat_note(daemon: &Daemon, summary: &Summary) -> Option<String> {
    let (site, amount) = (site_of(summary)?, summary.amount.as_ref()?);
    let earlier = daemon.purchases.all().ok()?.into_iter().find(|record| {
        let is_same = record.purchase.site.as_ref() == Some(&site) && record.purchase.amount.as_ref() == Some(amount);
        is_same && record.approved_ms.is_some_and(|approved_ms| now_ms() < approved_ms + REPEAT_MS)
    })?;
    Some(format!(
        "The same site and amount were already approved in the last 10 minutes, as {}, so this may be a second order.",
        earlier.purchase.pending
    ))
}
