//! Where a tab's mocks may answer. A mock is as strong as a script, and could also falsify a checkout.

use jawb_browser::{Paused, Tab, origin_of};
use jawb_policy::address::{self, Zone};
use jawb_policy::purchase::page::Stage;
use jawb_protocol::facts::Route;
use jawb_protocol::{Code, Error, Reason, Result, hint};

use super::examine::{Depth, Examination, examine};
use crate::daemon::Daemon;

/// Whether `url` is on this machine by its very name. A name that only resolves to it could resolve elsewhere later.
fn is_loopback(url: &str) -> bool {
    let host = url::Url::parse(url).ok().and_then(|url| address::canonical(url.host_str()?));
    let addresses = host.and_then(|host| address::literal(&host));
    addresses.is_some_and(|addresses| addresses.iter().all(|ip| address::zone(*ip) == Zone::Loopback))
}

/// Whether nothing may be bought in `tab`, because a person could be shown a price that is not the shop's.
pub fn forbids_purchases(tab: &Tab) -> bool {
    tab.is_mocked() && !is_loopback(&tab.url())
}

pub fn in_checkout() -> Error {
    let message =
        "a mock could falsify what a person approves, so it is refused in a checkout that is not on this machine";
    let hint = hint!["To buy, ", run("open URL"), " in a new tab."];
    Error::new(Code::PolicyDenied, message, hint).with_reason(Reason::MockInCheckout)
}

pub async fn check_may_mock(daemon: &Daemon, tab: &Tab) -> Result<()> {
    let url = tab.url();
    if url == "about:blank" || is_loopback(&url) {
        return Ok(());
    }
    let is_examined = examine(daemon, tab, Depth::Lines).await == Examination::Done;
    let page = daemon.gate.page(&tab.id);
    if !is_examined
        || page.stage() != Stage::Outside
        || page.can_be_ordered_from()
        || daemon.holds.has_pending_in(&tab.id)
    {
        return Err(in_checkout());
    }
    Ok(())
}

/// Has the tab's mocks answer `paused`. The request is returned if it is still to be sent.
pub fn apply_mocks(daemon: &Daemon, paused: Paused) -> Option<Paused> {
    let Some(tab) = paused.source.tab.clone().filter(|tab| tab.is_mocked()) else { return Some(paused) };
    let Some(owner) = daemon.fleet.owner_of(&tab) else { return Some(paused) };
    // The answer runs in these documents: the one that it becomes, or those that asked for it.
    let documents = match paused.request.route {
        Route::Fetch => paused.source.pages.clone(),
        _ => vec![paused.request.url.clone()],
    };
    let documents: Vec<_> = documents.iter().filter(|url| !url.starts_with("about:")).collect();
    let is_within_bounds = !documents.is_empty() && documents.iter().all(|url| owner.check_url(url).is_ok());
    let may_answer = |added_on: Option<&str>| {
        let is_covered = |url: &&String| match added_on {
            Some(origin) if !is_loopback(origin) => origin_of(url).as_deref() == Some(origin),
            _ => is_loopback(url),
        };
        is_within_bounds && documents.iter().all(is_covered)
    };
    tab.apply_mocks(paused, may_answer)
}
