//! A gate with one tab, for the tests in this folder.

mod cases;
mod interleavings;

use jawb_protocol::facts::{ActFacts, Request};

use super::*;
use crate::purchase::testing::{address, examined, page, pressing, request};

const CARD_FORM: &str = "field:cc-number=|Total $5.00";
const ADDRESS_FORM: &str = "field:street-address=|Total $5.00";
const UNKNOWN_WRITE: &str = "POST /rpc a=1";
const KNOWN_ORDER: &str = "POST /?wc-ajax=checkout a=1";
const KNOWN_PAYMENT: &str = "POST https://api.stripe.com/v1/payment_intents/pi_1/confirm";
const KNOWN_UPDATE: &str = "POST /?wc-ajax=update_order_review a=1";
const CARD_NUMBER: &str = "POST https://api.stripe.com/v1/tokens card[number]=4242424242424242";
const MINUTE_MS: u64 = 60_000;

/// Drives a gate with one tab, as the daemon would.
struct Browser {
    gate: PurchaseGate,
    tab: TabView,
    settings: Settings,
    now_ms: u64,
}

impl Browser {
    /// A browser whose agent has just opened this page.
    fn at(path: &str, parts: &str) -> Self {
        let id = TabId::random();
        let tab = TabView { id, opener: None, session: 1, url: "about:blank".into(), document: 0 };
        let mut browser = Self { gate: PurchaseGate::default(), tab, settings: Settings::default(), now_ms: 0 };
        browser.open(path, parts);
        browser
    }

    fn open(&mut self, path: &str, parts: &str) {
        self.gate.navigation_began(&self.tab);
        self.load(path, parts);
        self.gate.command_ended(&self.tab.id, self.now_ms);
    }

    /// The page goes to another document by itself.
    fn load(&mut self, path: &str, parts: &str) {
        self.tab.document += 1;
        self.tab.url = address(path);
        self.show(parts);
    }

    /// The same document shows something else.
    fn show(&mut self, parts: &str) {
        self.gate.page_examined(&self.tab, page(&self.tab.url, parts), self.now_ms);
    }

    fn act(&mut self, facts: &ActFacts, is_press: bool, frame: Option<&str>) {
        self.gate.act_began(&self.tab, &Act { facts, is_press, url: &self.tab.url, frame });
        self.gate.command_ended(&self.tab.id, self.now_ms);
    }

    fn press(&mut self, label: &str) {
        self.act(&pressing("button", label), true, None);
    }

    fn press_in_frame(&mut self, origin: &str) {
        self.act(&pressing("button", "Onward"), true, Some(origin));
    }

    fn press_with_approval(&mut self) {
        self.press("Place order");
        self.gate.act_approved(&self.tab, self.now_ms);
    }

    fn edit(&mut self) {
        self.act(&ActFacts::default(), false, None);
    }

    fn source(&self) -> Source {
        Source {
            tab: Some(self.tab.clone()),
            acting_tab: Some(self.tab.clone()),
            session: Some(self.tab.session),
            pages: vec![self.tab.url.clone()],
            ..Source::default()
        }
    }

    fn send_from(&mut self, source: &Source, request: &ExaminedRequest) -> Decision {
        self.gate.decide(Attempt::Request(request), source, &self.settings, Gate::Approve, self.now_ms)
    }

    fn send_request(&mut self, request: &Request) -> Decision {
        self.send_from(&self.source(), &examined(request))
    }

    fn send(&mut self, text: &str) -> Decision {
        self.send_request(&request(text))
    }

    fn approve(&mut self, ticket: Ticket) -> Vec<Release> {
        self.gate.approved(ticket, false, self.now_ms).into_iter().map(|(_, release)| release).collect()
    }

    /// An edit causes a step, and a person answers it with `steps`.
    fn approve_all_steps(&mut self) {
        self.edit();
        let step = held(self.send(UNKNOWN_WRITE), HoldKind::Step);
        self.gate.approved(step, true, self.now_ms);
    }
}

#[track_caller]
fn held(decision: Decision, expected: HoldKind) -> Ticket {
    match decision {
        Decision::Hold(ticket, kind, _) if kind == expected => ticket,
        other => panic!("expected a hold of the kind {expected:?}, but got {other:?}"),
    }
}
