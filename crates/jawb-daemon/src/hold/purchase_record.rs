//! Keeps the record of an order's hold up to date, in words that a person can read later.

use jawb_policy::hold::Refusal;
use jawb_protocol::commands::Purchase;
use jawb_protocol::{Envelope, HoldKind, Summary};
use jawb_store::StoredPurchase;

use super::ending::ending_of;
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
    let answer = match held.refusal() {
        _ if is_approved => "approved",
        None => "waiting",
        Some(Refusal::Denied) => "denied",
        Some(Refusal::Expired) => "expired",
        Some(_) => "withdrawn",
    };
    let (ending, outcome) = match outcome.map(|outcome| ending_of(held, outcome)) {
        Some((ending, words)) => (Some(ending), words),
        None if is_approved => (None, "no result is known yet; the order may have been placed".into()),
        None => (None, "nothing has been sent".into()),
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
        ending,
        picture,
    };
    daemon.purchases.record(StoredPurchase { purchase, approved_ms: is_approved.then(now_ms) }).await;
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
