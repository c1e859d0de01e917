use std::collections::BTreeMap;

use jawb_protocol::facts::{ActFacts, Request};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, TestRunner};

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

#[track_caller]
fn held_as_order(decision: Decision) -> Ticket {
    held(decision, HoldKind::Order)
}

#[test]
fn sprees_save_and_continue_is_an_order_even_after_steps() {
    let mut browser = Browser::at("/checkout/address", ADDRESS_FORM);
    browser.approve_all_steps();
    browser.press("Save and Continue");
    assert_eq!(browser.send("POST /checkout/update/address a=1"), Decision::Send);
    browser.load("/checkout/payment", "radio:Check|Total $5.00|button:Save and Continue");
    browser.press("Save and Continue");
    held_as_order(browser.send("POST /checkout/update/payment a=1"));
}

#[test]
fn approving_a_step_that_waited_does_not_release_the_order_of_a_later_press() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    browser.edit();
    let step = held(browser.send(UNKNOWN_WRITE), HoldKind::Step);
    browser.press("Confirm");
    browser.gate.approved(step, true, browser.now_ms);
    browser.now_ms += 1500;
    held_as_order(browser.send(UNKNOWN_WRITE));
}

#[test]
fn a_late_write_is_an_order_whatever_the_agent_has_done_on_the_page_since() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    browser.approve_all_steps();
    browser.press("Onward");
    browser.show("Please wait");
    browser.edit();
    browser.press("Apply coupon");
    browser.now_ms += 5 * MINUTE_MS;
    held_as_order(browser.send(UNKNOWN_WRITE));
}

#[test]
fn a_late_write_from_the_page_that_a_press_led_to_is_an_order() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    browser.press("Onward");
    browser.load("/wait", "Please wait");
    browser.now_ms += MINUTE_MS;
    held_as_order(browser.send(UNKNOWN_WRITE));
}

#[test]
fn a_write_from_a_pressed_page_as_it_is_left_is_an_order_and_one_from_the_next_page_passes() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    browser.press("Onward");
    browser.now_ms += MINUTE_MS;
    browser.open("https://news.example/", "");
    let from = |page: &str| Source { pages: vec![address(page)], ..browser.source() };
    let (old_page, new_frame) = (from("/checkout"), from("https://video.example/embed"));
    let write = examined(&request(UNKNOWN_WRITE));
    assert_eq!(browser.send_from(&new_frame, &write), Decision::Send);
    held_as_order(browser.send_from(&old_page, &write));
}

#[test]
fn a_link_out_of_a_checkout_leads_to_an_ordinary_page() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    browser.act(&pressing("link", "Our story"), true, None);
    browser.load("/about", "");
    assert_eq!(browser.send(UNKNOWN_WRITE), Decision::Send);
}

#[test]
fn a_saved_card_that_the_press_reveals_makes_its_write_an_order() {
    let mut browser = Browser::at("/team", "button:Add seats");
    browser.press("Add seats");
    browser.show("You will be charged $24.00 now to Visa 4242.");
    held_as_order(browser.send(UNKNOWN_WRITE));
}

#[test]
fn an_unknown_write_from_a_page_that_could_not_be_examined_is_an_order() {
    let mut browser = Browser::at("/team", "");
    browser.press("Add seats");
    let source = Source { examination_failed: true, ..browser.source() };
    assert_eq!(browser.send_from(&source, &examined(&request(KNOWN_UPDATE))), Decision::Send);
    held_as_order(browser.send_from(&source, &examined(&request(UNKNOWN_WRITE))));
}

#[test]
fn a_write_on_load_is_a_step_and_a_timer_is_refused_until_steps() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    let step = held(browser.send("POST /create-payment-intent {}"), HoldKind::Step);
    browser.now_ms += MINUTE_MS;
    assert_eq!(browser.send(UNKNOWN_WRITE), Decision::RefuseUncaused);
    browser.gate.approved(step, true, browser.now_ms);
    assert_eq!(browser.send(UNKNOWN_WRITE), Decision::Send);
}

#[test]
fn a_press_that_goes_on_after_its_step_was_approved_can_still_be_held_as_an_order() {
    let mut browser = Browser::at("/item", "");
    browser.press("Onward");
    let step = held(browser.send("POST /checkout/start"), HoldKind::Step);
    browser.now_ms += MINUTE_MS;
    browser.approve(step);
    browser.gate.command_resumed(&browser.tab.id);
    held_as_order(browser.send("POST /api/orders {}"));
}

#[test]
fn one_approval_covers_all_that_a_press_sets_off_until_the_agent_acts_again() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    browser.press("Onward");
    let order = held_as_order(browser.send("POST /checkout [1]\nnext-action: a"));
    assert!(matches!(browser.send("POST /checkout [2]\nnext-action: b"), Decision::Join(_)));
    assert_eq!(browser.approve(order), [Release::Send]);
    for text in [UNKNOWN_WRITE, UNKNOWN_WRITE, CARD_NUMBER, KNOWN_PAYMENT, KNOWN_ORDER, UNKNOWN_WRITE] {
        assert_eq!(browser.send(text), Decision::SendWithOrder, "{text}");
    }
    browser.press("Onward");
    held_as_order(browser.send(UNKNOWN_WRITE));
}

#[test]
fn a_second_known_order_payment_or_card_number_is_asked_about_again() {
    for text in [KNOWN_ORDER, KNOWN_PAYMENT, CARD_NUMBER] {
        let mut browser = Browser::at("/checkout", CARD_FORM);
        browser.press_with_approval();
        assert_eq!(browser.send(text), Decision::SendWithOrder);
        assert!(matches!(browser.send(text), Decision::Hold(_, HoldKind::Order, Reason::SecondOrder)), "{text}");
    }
}

#[test]
fn a_known_order_that_a_redirect_leads_to_counts_as_the_one_order() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    browser.press_with_approval();
    let card = request(CARD_NUMBER);
    let redirected = Request { id: card.id.clone(), is_redirect: true, ..request("GET /?main_page=checkout_process") };
    assert_eq!([browser.send_request(&card), browser.send_request(&redirected)], [Decision::SendWithOrder; 2]);
    held_as_order(browser.send(KNOWN_ORDER));
}

#[test]
fn an_approval_that_comes_after_the_agent_has_acted_again_covers_only_what_waited() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    browser.press("Onward");
    let order = held_as_order(browser.send(UNKNOWN_WRITE));
    browser.edit();
    browser.approve(order);
    held_as_order(browser.send(KNOWN_ORDER));
}

#[test]
fn an_approval_does_not_release_what_a_later_press_sent_on_the_same_socket() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    let message = Request { route: Route::Socket, ..request("GET wss://shop.example/live") };
    browser.press("Onward");
    let order = held_as_order(browser.send_request(&message));
    browser.send_request(&message);
    browser.press("Onward");
    browser.send_request(&message);
    assert_eq!(browser.approve(order), [Release::Send, Release::AskAgain]);
}

#[test]
fn the_requests_of_closed_pages_share_a_hold_only_if_they_are_alike() {
    let mut browser = Browser::at("/", "");
    let mut send = |text| browser.send_from(&Source::default(), &examined(&request(text)));
    let order = held_as_order(send(KNOWN_ORDER));
    held_as_order(send(KNOWN_PAYMENT));
    assert!(matches!(send(KNOWN_ORDER), Decision::Join(_)));
    assert_eq!(browser.approve(order), [Release::AskAgain]);
}

#[test]
fn a_page_that_posts_a_card_number_again_and_again_gets_one_hold() {
    let mut browser = Browser::at("/a", "");
    let order = held_as_order(browser.send(CARD_NUMBER));
    for _ in 0..2 * MOST_IN_A_HOLD {
        browser.edit();
        assert!(matches!(browser.send(CARD_NUMBER), Decision::Join(_) | Decision::RefuseRepeat));
    }
    assert_eq!(browser.gate.refused(order, true).len(), MOST_IN_A_HOLD);
}

#[test]
fn after_a_denial_nothing_is_asked_until_the_agent_acts_again() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    browser.press("Onward");
    let order = held_as_order(browser.send(UNKNOWN_WRITE));
    browser.gate.refused(order, true);
    assert_eq!(browser.send(UNKNOWN_WRITE), Decision::RefuseRepeat);
    browser.press("Onward");
    held_as_order(browser.send(UNKNOWN_WRITE));
}

#[test]
fn an_approved_order_goes_on_through_a_banks_challenge_in_a_frame_or_on_its_own_page() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    browser.press_with_approval();
    browser.show(&format!("{CARD_FORM}|frame:https://bank.example/challenge"));
    browser.press_in_frame("https://bank.example");
    assert_eq!(browser.send(KNOWN_PAYMENT), Decision::SendWithOrder);
    browser.load("https://bank.example/challenge", "");
    browser.press("Onward");
    assert_eq!(browser.send(KNOWN_ORDER), Decision::SendWithOrder);
    held_as_order(browser.send("POST https://other-shop.example/?wc-ajax=checkout"));
}

#[test]
fn a_press_in_a_wallet_or_in_a_frame_that_was_already_there_is_no_answer_to_a_challenge() {
    let before = format!("{CARD_FORM}|frame:https://tickets.example/widget");
    for origin in ["https://www.paypal.com", "https://tickets.example"] {
        let mut browser = Browser::at("/checkout", &before);
        browser.press_with_approval();
        browser.show(&format!("{before}|frame:https://www.paypal.com/smart/buttons"));
        browser.press_in_frame(origin);
        held_as_order(browser.send(UNKNOWN_WRITE));
    }
}

#[test]
fn a_wallet_button_guards_only_the_presses_inside_its_frame() {
    let mut browser = Browser::at("/item", "$5.00|frame:https://www.paypal.com/smart/buttons");
    browser.press("Add to cart");
    assert_eq!(browser.send(UNKNOWN_WRITE), Decision::Send);
    browser.press_in_frame("https://www.paypal.com");
    held_as_order(browser.send(UNKNOWN_WRITE));
}

#[test]
fn shopping_on_after_a_checkout_is_not_held() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    browser.open("/shop", "Kettle $24.99");
    browser.press("Add to cart");
    assert_eq!(browser.send(UNKNOWN_WRITE), Decision::Send);
}

#[test]
fn a_total_continues_a_checkout_until_an_order_is_over_or_half_an_hour_has_passed() {
    let stage_of_a_total = |browser: &mut Browser| {
        browser.open("/s/3", "Total $5.00");
        browser.gate.page(&browser.tab.id).stage()
    };
    let mut browser = Browser::at("/checkout", CARD_FORM);
    assert_ne!(stage_of_a_total(&mut browser), Stage::Outside);
    browser.now_ms += 30 * MINUTE_MS;
    assert_eq!(stage_of_a_total(&mut browser), Stage::Outside);

    browser.open("/checkout", CARD_FORM);
    browser.press_with_approval();
    browser.load("/checkout/order-received/1", "Total $5.00");
    assert_eq!(stage_of_a_total(&mut browser), Stage::Outside);
}

#[test]
fn sending_a_form_again_after_an_order_is_a_second_order() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    browser.press_with_approval();
    browser.load("/thanks", "");
    browser.gate.navigation_began(&browser.tab);
    held_as_order(browser.send_request(&Request { route: Route::OwnNavigation, ..request(UNKNOWN_WRITE) }));
}

#[test]
fn the_setting_of_the_gate_decides_what_becomes_of_an_order() {
    let mut browser = Browser::at("/checkout", CARD_FORM);
    let (order, source) = (examined(&request(KNOWN_ORDER)), browser.source());
    let mut decide = |gate| browser.gate.decide(Attempt::Request(&order), &source, &browser.settings, gate, 0);
    assert_eq!([decide(Gate::Allow), decide(Gate::Deny)], [Decision::SendUngated, Decision::Deny]);
}

/// Something that may happen next in a random run.
#[derive(Debug, Clone, Copy)]
enum Event {
    Press,
    HarmlessPress,
    ApprovedPress,
    Edit,
    /// The agent opens a page with these parts.
    Open(&'static str),
    /// The page goes to another document by itself.
    Load(&'static str),
    /// The document changes.
    Show(&'static str),
    /// The page sends a request. The number chooses which of its commands, counted back from the latest, caused it.
    Send(&'static str, usize),
    /// A person approves one of the waiting holds, perhaps by typing `steps`.
    Approve(usize, bool),
    Deny(usize),
    Wait(u64),
}

fn event() -> impl Strategy<Value = Event> {
    let parts = || select(&[CARD_FORM, CARD_FORM, ADDRESS_FORM, ""][..]);
    let requests = select(&[UNKNOWN_WRITE, UNKNOWN_WRITE, KNOWN_ORDER, KNOWN_PAYMENT, CARD_NUMBER, KNOWN_UPDATE][..]);
    prop_oneof![
        6 => select(&[Event::Press, Event::Press, Event::HarmlessPress, Event::ApprovedPress, Event::Edit][..]),
        2 => prop_oneof![parts().prop_map(Event::Open), parts().prop_map(Event::Load), parts().prop_map(Event::Show)],
        12 => (requests, select(&[0, 0, 0, 1, 2][..])).prop_map(|(text, age)| Event::Send(text, age)),
        4 => (0..3usize, any::<bool>()).prop_map(|(index, all_steps)| Event::Approve(index, all_steps)),
        1 => (0..3usize).prop_map(Event::Deny),
        2 => select(&[1500, 5000, 11 * MINUTE_MS][..]).prop_map(Event::Wait),
    ]
}

/// A request, with the truth about it that the gate is not told. Commands are known by their places in the run.
#[derive(Clone)]
struct ModelRequest {
    text: &'static str,
    examined: ExaminedRequest,
    is_order: bool,
    caused_by: usize,
    /// The agent's latest command when the page sent it.
    sent_during: usize,
}

struct ModelHold {
    ticket: Ticket,
    kind: HoldKind,
    request: ModelRequest,
}

/// A person's approval of an order.
struct Approval {
    command: usize,
    /// The known order and the known payment, once it has released them.
    released: Vec<&'static str>,
}

/// Checks each request that the gate lets go against what a person has approved.
struct Model<'a> {
    browser: Browser,
    is_paying: bool,
    /// For each command, whether it is a press on a paying page that is not known to be harmless.
    may_order: Vec<bool>,
    /// The commands that can still cause a request, since their document is still there.
    live_commands: Vec<usize>,
    /// The commands that may have led to this document. They can cause its requests until the agent acts on it.
    leading_commands: Vec<usize>,
    holds: Vec<ModelHold>,
    joined: HashMap<Ticket, ModelRequest>,
    approvals: Vec<Approval>,
    has_steps: bool,
    /// How often the runs have reached each state that the property is about.
    reached: &'a mut BTreeMap<&'static str, usize>,
}

impl<'a> Model<'a> {
    fn new(reached: &'a mut BTreeMap<&'static str, usize>) -> Self {
        Self {
            browser: Browser::at("/checkout", CARD_FORM),
            is_paying: true,
            may_order: vec![false],
            live_commands: vec![0],
            leading_commands: Vec::new(),
            holds: Vec::new(),
            joined: HashMap::new(),
            approvals: Vec::new(),
            has_steps: false,
            reached,
        }
    }

    fn reach(&mut self, state: &'static str) {
        *self.reached.entry(state).or_default() += 1;
    }

    fn latest_command(&self) -> usize {
        self.may_order.len() - 1
    }

    fn begin_command(&mut self, may_order: bool) {
        self.may_order.push(may_order);
        self.leading_commands.clear();
        self.live_commands.push(self.latest_command());
    }

    fn apply(&mut self, event: Event) {
        let path_of = |parts: &str| if parts.is_empty() { "/about" } else { "/checkout" };
        match event {
            Event::Press => {
                self.browser.press("Onward");
                self.begin_command(self.is_paying);
            }
            Event::HarmlessPress => {
                self.browser.press("Apply coupon");
                self.begin_command(false);
            }
            Event::ApprovedPress => {
                self.browser.press_with_approval();
                self.begin_command(self.is_paying);
                self.approvals.push(Approval { command: self.latest_command(), released: Vec::new() });
            }
            Event::Edit => {
                self.browser.edit();
                self.begin_command(false);
            }
            Event::Open(parts) => {
                self.browser.open(path_of(parts), parts);
                self.live_commands.clear();
                self.begin_command(false);
                self.is_paying = parts == CARD_FORM;
            }
            Event::Load(parts) => {
                self.browser.load(path_of(parts), parts);
                self.leading_commands.append(&mut self.live_commands);
                self.is_paying = parts == CARD_FORM;
            }
            Event::Show(parts) => {
                self.browser.show(parts);
                self.is_paying = parts == CARD_FORM;
            }
            Event::Send(text, age) => self.send(text, age),
            Event::Approve(..) | Event::Deny(_) if self.holds.is_empty() => {}
            Event::Approve(index, all_steps) => {
                let hold = self.holds.remove(index % self.holds.len());
                self.approve(hold, all_steps);
            }
            Event::Deny(index) => {
                let hold = self.holds.remove(index % self.holds.len());
                self.browser.gate.refused(hold.ticket, true);
            }
            Event::Wait(ms) => self.browser.now_ms += ms,
        }
    }

    fn send(&mut self, text: &'static str, age: usize) {
        let commands = [&self.leading_commands[..], &self.live_commands].concat();
        let caused_by = commands[commands.len().saturating_sub(age + 1)];
        let is_order = if text == UNKNOWN_WRITE { self.may_order[caused_by] } else { text != KNOWN_UPDATE };
        let sent_during = self.latest_command();
        let request = ModelRequest { text, examined: examined(&request(text)), is_order, caused_by, sent_during };
        let decision = self.browser.send_from(&self.browser.source(), &request.examined);
        if text == KNOWN_UPDATE {
            assert!(matches!(decision, Decision::Send | Decision::SendWithOrder), "a known update got {decision:?}");
        }
        if text == UNKNOWN_WRITE && matches!(decision, Decision::Hold(_, HoldKind::Order, _)) && is_order {
            self.reach(if self.has_steps {
                "an unknown order is held after steps"
            } else {
                "an unknown order is held"
            });
            if caused_by != sent_during {
                self.reach("an unknown order is held after a later command");
            }
        }
        self.follow(decision, request);
    }

    fn follow(&mut self, decision: Decision, request: ModelRequest) {
        match decision {
            Decision::Send => self.check_sent_as_no_order(&request),
            Decision::SendWithOrder => {
                let approval = self.approvals.iter().rposition(|approval| approval.command == self.latest_command());
                self.check_sent_with(approval.expect("the latest command has no approval"), &request);
            }
            Decision::Hold(ticket, kind, _) => self.holds.push(ModelHold { ticket, kind, request }),
            Decision::Join(ticket) => {
                self.joined.insert(ticket, request);
            }
            Decision::RefuseRepeat | Decision::RefuseUncaused => self.reach("a request is refused"),
            Decision::SendUngated | Decision::Deny | Decision::Drop => panic!("{decision:?} cannot happen here"),
        }
    }

    fn approve(&mut self, hold: ModelHold, all_steps: bool) {
        let releases = self.browser.gate.approved(hold.ticket, all_steps, self.browser.now_ms);
        if hold.kind == HoldKind::Order {
            self.approvals.push(Approval { command: hold.request.sent_during, released: Vec::new() });
            if hold.request.sent_during != self.latest_command() {
                self.reach("an order is approved after a later command");
            }
        } else {
            self.has_steps |= all_steps;
        }
        let mut released = vec![hold.request];
        for (ticket, release) in releases {
            let request = self.joined.remove(&ticket).unwrap();
            if release == Release::Send {
                self.reach("a request is released with the hold that it joined");
                released.push(request);
            } else {
                self.reach("a second order is asked about again");
                let source = self.browser.source();
                let decision = self.browser.gate.hold_second_order(Attempt::Request(&request.examined), &source);
                self.follow(decision, request);
            }
        }
        for request in &released {
            match hold.kind {
                HoldKind::Order => self.check_sent_with(self.approvals.len() - 1, request),
                HoldKind::Step => self.check_sent_as_no_order(request),
            }
        }
    }

    /// Checks a request that was sent unasked, or as a step.
    fn check_sent_as_no_order(&mut self, request: &ModelRequest) {
        // An approval settles its own press, and the earlier ones whose requests it would have covered.
        let settling = request.caused_by..=request.sent_during;
        let is_settled = self.approvals.iter().any(|approval| settling.contains(&approval.command));
        assert!(!request.is_order || (request.text == UNKNOWN_WRITE && is_settled), "{} was sent", request.text);
    }

    /// Checks a request that was sent under an approval.
    ///
    /// The gate cannot see which command caused a request, so it takes it for the latest one's. That is its limit: a
    /// request that comes only after a later command has begun is covered by the approval of that later command.
    fn check_sent_with(&mut self, approval: usize, request: &ModelRequest) {
        if !request.is_order {
            return;
        }
        self.reach("an order is sent with an approval");
        let approval = &mut self.approvals[approval];
        assert_eq!(approval.command, request.sent_during, "{} was sent by another command's approval", request.text);
        if [KNOWN_ORDER, KNOWN_PAYMENT].contains(&request.text) {
            assert!(!approval.released.contains(&request.text), "one approval sent {} twice", request.text);
            approval.released.push(request.text);
        }
    }
}

#[test]
fn no_order_is_released_except_by_its_own_approval() {
    let reached = std::cell::RefCell::new(BTreeMap::new());
    let outcome = TestRunner::new(Config { cases: 400, ..crate::seeded() }).run(&vec(event(), 1..50), |events| {
        let mut reached = reached.borrow_mut();
        let mut model = Model::new(&mut reached);
        for event in events {
            model.apply(event);
        }
        Ok(())
    });
    outcome.unwrap();
    let reached = reached.into_inner();
    assert!(reached.len() == 8 && reached.values().all(|count| *count >= 10), "too rarely reached: {reached:#?}");
}
