//! The purchase gate as a state machine. Each method is an event, and takes the time of a monotonic clock.
//!
//! The daemon reports what the agent does, what pages show and what a person answers. The gate says what becomes of
//! each request. It holds no request itself: a [`Ticket`] stands for one that waits.

use std::collections::HashMap;

use jawb_protocol::facts::{Form, Route};
use jawb_protocol::{HoldKind, Reason, TabId};

use super::allowance::Allowance;
use super::checkouts::Checkouts;
use super::judge::{Cause, Situation, Verdict, judge};
use super::page::{Page, Stage};
use super::path;
use super::request::ExaminedRequest;
pub use super::tab::Act;
use super::tab::{Coverage, SendingDocument, TabGate};
use crate::classify::is_purchase_dialog;
use crate::label;
use crate::settings::{Detection, Gate, Settings};

/// More requests than this are refused, so that a page cannot fill the daemon's memory while a hold waits.
const MOST_IN_A_HOLD: usize = 100;

/// Stands for a request or a dialog that waits. A hold is known by the ticket of the first in it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Ticket(u64);

/// What a page wants to do.
#[derive(Clone, Copy)]
pub enum Attempt<'a> {
    Request(&'a ExaminedRequest),
    /// Go on after a dialog with this text, which the agent wants to accept.
    Dialog(&'a str),
}

impl<'a> Attempt<'a> {
    fn request(self) -> Option<&'a ExaminedRequest> {
        match self {
            Self::Request(request) => Some(request),
            Self::Dialog(_) => None,
        }
    }
}

/// A tab, as it is at the moment of an event.
#[derive(Debug, Clone)]
pub struct TabView {
    pub id: TabId,
    pub opener: Option<TabId>,
    pub session: u64,
    pub url: String,
    pub document: u64,
}

/// Where an attempt comes from.
#[derive(Debug, Clone, Default)]
pub struct Source {
    /// The tab whose page it comes from. A page that has closed has none.
    pub tab: Option<TabView>,
    /// The tab whose command may have caused it: the same tab, or the one that opened it.
    pub acting_tab: Option<TabView>,
    pub session: Option<u64>,
    /// The addresses of the page, frame or worker that it comes from.
    pub pages: Vec<String>,
    /// The forms that the page has begun to send.
    pub sent_forms: Vec<Form>,
    /// Whether the page should have been examined just now, and did not answer.
    pub examination_failed: bool,
}

/// What the daemon must do with an attempt.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Decision {
    Send,
    /// Send it as part of an order that a person has approved.
    SendWithOrder,
    /// Send it with a warning, because `purchase.gate` is `allow`.
    SendUngated,
    /// Do not send it, and tell the page that it arrived.
    Drop,
    /// Do not send it, because nothing that the agent did caused it.
    RefuseUncaused,
    /// Do not send it, because its hold has been refused or is full.
    RefuseRepeat,
    /// Do not send it, because `purchase.gate` is `deny`.
    Deny,
    /// Raise a hold for it.
    Hold(Ticket, HoldKind, Reason),
    /// Keep it until the hold that it has joined is answered.
    Join(Ticket),
}

/// What becomes of an attempt that joined a hold, once that hold is approved.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Release {
    Send,
    /// It is a second order. Pass it to [`PurchaseGate::hold_second_order`].
    AskAgain,
}

struct WaitingHold {
    tab: Option<TabView>,
    session: Option<u64>,
    first: WaitingAttempt,
    joined: Vec<WaitingAttempt>,
}

struct WaitingAttempt {
    ticket: Ticket,
    kind: HoldKind,
    /// The number of the tab's latest command when the page made the attempt, if that is known.
    command: Option<u64>,
    /// A dialog has none.
    request: Option<ExaminedRequest>,
}

impl WaitingAttempt {
    fn has_same_command(&self, other: &Self) -> bool {
        self.command.is_some() && self.command == other.command
    }

    /// Whether it does the same as `first`, so that one hold is enough for both, whatever caused them.
    fn repeats(&self, first: &Self) -> bool {
        let (Some(request), Some(first_request)) = (&self.request, &first.request) else { return false };
        let both_sockets = request.route == Route::Socket && first_request.route == Route::Socket;
        let both_plain_orders = request.is_plain_order() && first_request.is_plain_order();
        both_sockets || (request.shape == first_request.shape && (both_plain_orders || self.command.is_none()))
    }
}

#[derive(Default)]
pub struct PurchaseGate {
    tabs: HashMap<TabId, TabGate>,
    checkouts: Checkouts,
    holds: Vec<WaitingHold>,
    /// The id and the command of each request that the latest approval left to be asked about again.
    second_orders: Vec<(String, Option<u64>)>,
    tickets_issued: u64,
}

impl PurchaseGate {
    fn tab(&mut self, id: &TabId) -> &mut TabGate {
        self.tabs.entry(id.clone()).or_default()
    }

    /// The tab's page has been examined.
    pub fn page_examined(&mut self, tab: &TabView, mut page: Page, now_ms: u64) {
        if let Some(site) = path::site(&tab.url) {
            if page.begins_checkout() {
                self.checkouts.begin(tab.session, site, path::shown(&tab.url), now_ms);
            } else if page.shows_order_is_over() {
                self.checkouts.end_if_ordered(tab.session, site);
            }
        }
        page.set_follows_checkout(self.checkout_page(tab, now_ms).is_some());
        self.tab(&tab.id).set_page(page, tab.document);
    }

    /// The agent gives a page input.
    pub fn act_began(&mut self, tab: &TabView, act: &Act) {
        let stage = self.tab(&tab.id).last_page().stage();
        for id in [&tab.id].into_iter().chain(&tab.opener) {
            self.tab(id).end_order_unless_challenge(act, stage);
        }
        self.tab(&tab.id).begin_act(act, tab.document);
    }

    /// An edit takes a further step. Setting a widget may take Enter or a button, and that is a press like any other.
    pub fn edit_went_on(&mut self, tab: &TabView, step: &Act) {
        let pressed = &step.facts.activates;
        if !pressed.is_empty() && !label::only_chooses(pressed) {
            self.act_began(tab, step);
        }
    }

    /// A person approved the act that has just begun as an order.
    pub fn act_approved(&mut self, tab: &TabView, now_ms: u64) {
        let command = self.tab(&tab.id).command_number();
        self.enter_order(tab, Some(command), Allowance::default(), now_ms);
    }

    /// The agent sends the tab to another page.
    pub fn navigation_began(&mut self, tab: &TabView) {
        for id in [&tab.id].into_iter().chain(&tab.opener) {
            self.tab(id).end_order();
        }
        self.tab(&tab.id).begin_navigation(tab.document);
    }

    /// The tab's latest command goes on, after what it caused has been approved.
    pub fn command_resumed(&mut self, tab: &TabId) {
        self.tab(tab).resume_command();
    }

    /// The tab's latest command has ended.
    pub fn command_ended(&mut self, tab: &TabId, now_ms: u64) {
        self.tab(tab).end_command(now_ms);
    }

    /// An approved request turned out to be no longer wanted by its page, so its order covers nothing.
    pub fn order_abandoned(&mut self, tab: &TabId) {
        self.tab(tab).end_order();
    }

    /// Forgets the tabs that are not among `open`.
    pub fn keep_tabs(&mut self, open: &[TabId]) {
        self.tabs.retain(|id, _| open.contains(id));
    }

    /// A page wants to send a request or to go on after a dialog. `gate` is the value of `purchase.gate` for its tab.
    pub fn decide(
        &mut self,
        attempt: Attempt,
        source: &Source,
        settings: &Settings,
        gate: Gate,
        now_ms: u64,
    ) -> Decision {
        let verdict = self.verdict(attempt, source, settings, now_ms);
        if verdict == Verdict::Drop {
            return Decision::Drop;
        }
        let mut related_tabs = source.tab.iter().flat_map(|tab| [&tab.id].into_iter().chain(&tab.opener));
        let covered = related_tabs.find_map(|id| self.tab(id).cover(attempt.request(), verdict, now_ms));
        let verdict = match covered {
            Some(Coverage::PartOfOrder) => return Decision::SendWithOrder,
            Some(Coverage::SecondOrder) => Verdict::Hold(HoldKind::Order, Reason::SecondOrder),
            None => verdict,
        };
        match (verdict, gate) {
            (Verdict::Pass, _) => Decision::Send,
            (Verdict::Drop, _) => Decision::Drop,
            (Verdict::Refuse | Verdict::Hold(..), Gate::Allow) => Decision::SendUngated,
            (Verdict::Refuse, _) => Decision::RefuseUncaused,
            (Verdict::Hold(..), Gate::Deny) => Decision::Deny,
            (Verdict::Hold(kind, reason), Gate::Approve) => {
                let command = source.acting_tab.as_ref().map(|tab| self.tab(&tab.id).command_number());
                self.hold(attempt, source, command, kind, reason)
            }
        }
    }

    /// Holds an attempt for which [`Self::approved`] gave [`Release::AskAgain`].
    pub fn hold_second_order(&mut self, attempt: Attempt, source: &Source) -> Decision {
        // It still belongs to the command during which it was sent. Its approval must not cover a later one.
        let is_this_request = |(id, _): &mut (String, _)| attempt.request().is_some_and(|request| request.id == *id);
        let command = self.second_orders.extract_if(.., is_this_request).next().and_then(|(_, command)| command);
        self.hold(attempt, source, command, HoldKind::Order, Reason::SecondOrder)
    }

    /// What the rules say of an attempt, leaving aside approved orders and `purchase.gate`. It changes nothing.
    pub fn verdict(&self, attempt: Attempt, source: &Source, settings: &Settings, now_ms: u64) -> Verdict {
        let request = attempt.request();
        let page = self.sending_page(source, settings, now_ms);
        let unknown_tab = TabGate::default();
        let acting = source.acting_tab.as_ref().and_then(|tab| self.tabs.get(&tab.id)).unwrap_or(&unknown_tab);
        let (cause, stage) = self.cause_and_stage(request, source, &page, acting, now_ms);
        // Standard detection knows no checkouts. It still holds a charge to a saved card that an act causes.
        let is_strict = settings.detection == Detection::Strict;
        let follows_act = matches!(cause, Cause::Press { is_recent: true, .. } | Cause::Edit);
        let charges_saved_card = follows_act && stage == Stage::Paying(Reason::SavedPaymentMethod);
        let stage = if is_strict || charges_saved_card { stage } else { Stage::Outside };

        let request = match attempt {
            Attempt::Request(request) => request,
            Attempt::Dialog(text) => {
                let may_buy = stage != Stage::Outside || is_purchase_dialog(text) || settings.pack.is_said_in(text);
                return if may_buy { Verdict::Hold(HoldKind::Order, Reason::Dialog) } else { Verdict::Pass };
            }
        };
        if request.is_write && request.route == Route::OwnNavigation && acting.has_ordered() {
            return Verdict::Hold(HoldKind::Order, Reason::SecondOrder);
        }
        let in_checkout = |site: String| self.checkouts.page(source.session, &site, now_ms).is_some();
        // `steps` was given for a checkout. What a product page sends to a checkout's address may be a whole order.
        let is_checkout_page =
            stage != Stage::Outside || page.stage() != Stage::Outside || page.url().is_some_and(path::is_checkout);
        let checkout_steps_pass = is_checkout_page
            && source.acting_tab.as_ref().is_some_and(|tab| acting.checkout_steps_pass(&tab.url, now_ms));
        let situation = Situation {
            page: &page,
            stage,
            cause,
            follows_checkout: is_strict && request.site().is_some_and(in_checkout),
            steps_approved: checkout_steps_pass || acting.command_steps_pass(now_ms),
        };
        match judge(request, situation) {
            Verdict::Pass | Verdict::Hold(HoldKind::Step, _)
                if source.examination_failed
                    && (request.is_write || request.route == Route::Socket)
                    && !request.is_harmless =>
            {
                if request.is_analytics {
                    Verdict::Drop
                } else {
                    Verdict::Hold(HoldKind::Order, Reason::NotExamined)
                }
            }
            verdict => verdict,
        }
    }

    /// The page that an attempt comes from. Of a document that has not been examined, only its address is known.
    fn sending_page(&self, source: &Source, settings: &Settings, now_ms: u64) -> Page {
        let Some(tab) = &source.tab else { return Page::default() };
        let examined = self.tabs.get(&tab.id).and_then(|gate| gate.page(tab.document));
        let mut page =
            examined.cloned().unwrap_or_else(|| Page::unexamined(&tab.url, self.checkout_page(tab, now_ms).is_some()));
        page.add_forms(&source.sent_forms, &settings.pack);
        page
    }

    fn cause_and_stage<'a>(
        &self,
        request: Option<&ExaminedRequest>,
        source: &Source,
        page: &Page,
        acting: &'a TabGate,
        now_ms: u64,
    ) -> (Cause<'a>, Stage) {
        let (Some(tab), Some(acting_tab)) = (&source.tab, &source.acting_tab) else {
            // What a closed page or an orphaned worker sends is judged by its site alone.
            let sites = source.pages.iter().filter_map(|page| path::site(page));
            let mut sites = sites.chain(request.and_then(ExaminedRequest::site));
            let in_checkout = sites.any(|site| self.checkouts.page(source.session, &site, now_ms).is_some());
            return (Cause::Timer, if in_checkout { Stage::Checkout } else { Stage::Outside });
        };
        let mut stage = page.stage();
        if acting_tab.id != tab.id {
            stage = further(stage, acting.last_page().stage());
        }
        let is_fetch = request.is_some_and(|request| request.route == Route::Fetch);
        let is_other_page = |page: &&str| is_fetch && path::site(page).is_some() && !tab.url.starts_with(page);
        let other_pages: Vec<&str> = source.pages.iter().map(String::as_str).filter(is_other_page).collect();
        let sender = SendingDocument { document: acting_tab.document, stage, other_pages: &other_pages };
        let (cause, stage_at_press) = acting.cause(request, sender, now_ms);
        (cause, further(stage, stage_at_press))
    }

    /// Raises a hold, or joins the attempt to one that asks the same question.
    fn hold(
        &mut self,
        attempt: Attempt,
        source: &Source,
        command: Option<u64>,
        kind: HoldKind,
        reason: Reason,
    ) -> Decision {
        let tab = source.acting_tab.as_ref();
        let gate = tab.and_then(|tab| self.tabs.get(&tab.id));
        if gate.is_some_and(TabGate::was_refused) {
            return Decision::RefuseRepeat;
        }
        self.tickets_issued += 1;
        let ticket = Ticket(self.tickets_issued);
        let waiting = WaitingAttempt { ticket, kind, command, request: attempt.request().cloned() };

        let asks_the_same = |hold: &&mut WaitingHold| {
            let is_same_tab = hold.tab.as_ref().map(|tab| &tab.id) == tab.map(|tab| &tab.id);
            let is_same_sender = is_same_tab && (tab.is_some() || hold.session == source.session);
            let covers_kind = hold.first.kind == HoldKind::Order || kind == HoldKind::Step;
            is_same_sender && covers_kind && (waiting.has_same_command(&hold.first) || waiting.repeats(&hold.first))
        };
        match self.holds.iter_mut().find(asks_the_same) {
            Some(hold) if hold.joined.len() >= MOST_IN_A_HOLD => Decision::RefuseRepeat,
            Some(hold) => {
                hold.joined.push(waiting);
                Decision::Join(ticket)
            }
            None => {
                let tab = tab.cloned();
                self.holds.push(WaitingHold { tab, session: source.session, first: waiting, joined: Vec::new() });
                Decision::Hold(ticket, kind, reason)
            }
        }
    }

    fn take_hold(&mut self, ticket: Ticket) -> Option<WaitingHold> {
        self.holds.extract_if(.., |hold| hold.first.ticket == ticket).next()
    }

    /// A person approved a hold, with `all_steps` if they typed `steps`.
    ///
    /// It returns what becomes of the attempts that joined the hold.
    pub fn approved(&mut self, ticket: Ticket, all_steps: bool, now_ms: u64) -> Vec<(Ticket, Release)> {
        let Some(WaitingHold { tab, first, joined, .. }) = self.take_hold(ticket) else { return Vec::new() };
        let mut allowance = Allowance::default();
        if let Some(request) = &first.request {
            allowance.admit(request);
        }
        self.second_orders.clear();
        let mut releases = Vec::new();
        for waiting in joined {
            // An order from another command joined only so that a page cannot raise hold after hold.
            let may_be_covered = waiting.kind == HoldKind::Step || waiting.has_same_command(&first);
            match waiting.request {
                Some(request) if !(may_be_covered && allowance.admit(&request)) => {
                    self.second_orders.push((request.id, waiting.command));
                    releases.push((waiting.ticket, Release::AskAgain));
                }
                _ => releases.push((waiting.ticket, Release::Send)),
            }
        }
        match (&tab, first.kind) {
            (Some(tab), HoldKind::Order) => self.enter_order(tab, first.command, allowance, now_ms),
            (Some(tab), HoldKind::Step) => self.tab(&tab.id).approve_step(first.command, all_steps, &tab.url, now_ms),
            (None, _) => {}
        }
        releases
    }

    fn enter_order(&mut self, tab: &TabView, command: Option<u64>, allowance: Allowance, now_ms: u64) {
        self.tab(&tab.id).approve_order(command, allowance, &tab.url, now_ms);
        if let Some(site) = path::site(&tab.url) {
            self.checkouts.note_order(tab.session, site);
        }
    }

    /// A hold ended without an approval. It returns the attempts that had joined it, which are refused too.
    ///
    /// With `is_answer`, a person denied it or let it expire, so nothing more is asked until the agent acts again.
    pub fn refused(&mut self, ticket: Ticket, is_answer: bool) -> Vec<Ticket> {
        let Some(hold) = self.take_hold(ticket) else { return Vec::new() };
        if let Some(tab) = hold.tab.as_ref().filter(|_| is_answer) {
            self.tab(&tab.id).note_refusal(hold.first.command);
        }
        hold.joined.into_iter().map(|waiting| waiting.ticket).collect()
    }

    /// The tab's page as it was last examined.
    pub fn page(&self, tab: &TabId) -> Page {
        self.tabs.get(tab).map(|gate| gate.last_page().clone()).unwrap_or_default()
    }

    /// The latest checkout page of the tab's site, unless that checkout has ended.
    pub fn checkout_page(&self, tab: &TabView, now_ms: u64) -> Option<&str> {
        self.checkouts.page(Some(tab.session), &path::site(&tab.url)?, now_ms)
    }

    /// Whether a command is running in the tab, or ended only a moment ago.
    pub fn is_in_window(&self, tab: &TabId, now_ms: u64) -> bool {
        self.tabs.get(tab).is_some_and(|gate| gate.is_in_window(now_ms))
    }

    /// Whether a script is running in the tab, or ended only a moment ago.
    pub fn is_in_script(&self, tab: &TabId, now_ms: u64) -> bool {
        self.tabs.get(tab).is_some_and(|gate| gate.is_in_script(now_ms))
    }
}

/// The stage that is nearer to the order.
fn further(first: Stage, second: Stage) -> Stage {
    match (first, second) {
        (Stage::Paying(_), _) | (_, Stage::Outside) => first,
        _ => second,
    }
}

#[cfg(test)]
#[path = "gate_tests/mod.rs"]
mod tests;
