//! Works out which tab a request belongs to, and which value of `purchase.gate` applies to it.

use std::sync::Arc;

use jawb_browser::Tab;
use jawb_policy::purchase::gate::Source;
use jawb_policy::purchase::path::site;
use jawb_policy::settings::Gate;
use jawb_protocol::{Class, Warning};

use crate::daemon::Daemon;
use crate::rules::is_ruled;
use crate::state::gate::view_of;

/// Where a request, socket traffic or a dialog comes from.
#[derive(Clone)]
pub struct RequestSource {
    /// The tab that sent it. For a shared or service worker, it is the tab that the worker most likely serves.
    pub tab: Option<Arc<Tab>>,
    /// The tab whose command may have caused it: the same tab, or the one that has just opened it as a popup.
    pub acting_tab: Option<Arc<Tab>>,
    /// The addresses of the page, the frame or the worker that it comes from.
    pub pages: Vec<String>,
    /// Whether the page was asked about itself just now, and did not answer.
    pub examination_failed: bool,
    /// Whether the page's script is stopped until this is answered.
    pub stops_page: bool,
    session: Option<u64>,
}

impl RequestSource {
    /// `destination` is the site that the request goes to.
    pub fn new(daemon: &Daemon, from: &jawb_browser::Source, destination: Option<String>) -> Self {
        let is_acting = |tab: &Arc<Tab>| daemon.gate.is_in_window(&tab.id);
        let served_tab = || {
            // What a closed page has left behind has no session, and belongs to no tab.
            let session = from.session?;
            let sites: Vec<String> = from.pages.iter().filter_map(|page| site(page)).chain(destination).collect();
            let may_be_served = |tab: &Arc<Tab>| {
                tab.session.id == session && site(&tab.url()).is_some_and(|site| sites.contains(&site))
            };
            daemon.fleet.tabs().into_iter().filter(may_be_served).max_by_key(is_acting)
        };
        let tab = from.tab.clone().or_else(served_tab);
        let opener = tab.as_ref().and_then(|tab| daemon.fleet.tab(tab.opener.as_ref()?).ok());
        let acting_opener = opener.filter(|opener| is_acting(opener) && !tab.as_ref().is_some_and(is_acting));
        Self {
            acting_tab: acting_opener.or(tab.clone()),
            tab,
            pages: from.pages.clone(),
            examination_failed: false,
            stops_page: false,
            session: from.session,
        }
    }

    /// Whether it is what a page has left behind when its tab closed.
    pub fn is_closed_page(&self) -> bool {
        self.tab.is_none() && self.session.is_none()
    }

    /// The source as it is at this moment, for the policy.
    pub fn view(&self) -> Source {
        Source {
            tab: self.tab.as_deref().map(view_of),
            acting_tab: self.acting_tab.as_deref().map(view_of),
            session: self.session,
            pages: self.pages.clone(),
            sent_forms: self.tab.as_ref().map(|tab| tab.sent_forms()).unwrap_or_default(),
            examination_failed: self.examination_failed,
        }
    }

    pub fn gate(&self, daemon: &Daemon) -> Gate {
        let gate = match &self.tab {
            Some(tab) => gate_of_tab(daemon, tab),
            None => gate_of_unknown_owner(daemon),
        };
        if is_ruled(daemon, Class::PurchaseLike, self.pages.clone()) { gate.stricter(Gate::Approve) } else { gate }
    }
}

/// The value of `purchase.gate` for `tab`. It is never `allow` for an extension, for a key, or against a rule.
pub fn gate_of_tab(daemon: &Daemon, tab: &Tab) -> Gate {
    if super::mocks::forbids_purchases(tab) {
        return Gate::Deny;
    }
    let Some(owner) = daemon.fleet.owner_of(tab) else { return gate_of_unknown_owner(daemon) };
    let gate = daemon.config.settings().gate_of(tab.session.profile());
    let needs_person = owner.is_bounded()
        || daemon.gate.site_tool_in(tab).is_some()
        || is_ruled(daemon, Class::PurchaseLike, vec![tab.url()]);
    if needs_person { gate.stricter(Gate::Approve) } else { gate }
}

/// The strictest gate that any owner could have.
fn gate_of_unknown_owner(daemon: &Daemon) -> Gate {
    let settings = daemon.config.settings();
    let strictest = settings.profile_gates.values().copied().fold(settings.gate, Gate::stricter);
    let nobody_is_bounded = daemon.keys.all().is_ok_and(|keys| keys.is_empty()) && daemon.runs.all().is_empty();
    if nobody_is_bounded { strictest } else { strictest.stricter(Gate::Approve) }
}

/// The warning of `purchase.gate = "allow"`.
pub fn ungated_warning() -> Warning {
    Warning::purchase_ungated("something that may spend money ran unasked, because purchase.gate is \"allow\"")
}
