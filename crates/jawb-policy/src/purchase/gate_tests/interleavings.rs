//! Seeded random runs, in which no order may be released except by its own approval.

use std::collections::BTreeMap;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, TestRunner};

use super::*;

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
