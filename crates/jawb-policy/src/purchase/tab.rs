//! What the gate remembers of one tab: its page, the agent's latest command, and what a person has approved there.

use jawb_protocol::facts::{ActFacts, Route};
use jawb_protocol::{HoldKind, Reason};

use super::allowance::Allowance;
use super::judge::{Cause, Verdict};
use super::page::{self, Page, Stage};
use super::path;
use super::request::ExaminedRequest;
use crate::label;

/// What a page sends this soon after a command has ended is still taken for that command's doing.
const WINDOW_MS: u64 = 3000;
const STEPS_MS: u64 = 10 * 60 * 1000;
/// An approved order covers nothing after this, even if the agent never acts again. A bank's challenge takes minutes.
const ORDER_MS: u64 = 10 * 60 * 1000;

/// An act that is about to give a page input.
pub struct Act<'a> {
    pub facts: &'a ActFacts,
    /// Whether the command presses something, as `click` does and `fill` does not.
    pub is_press: bool,
    /// The address of the tab's page.
    pub url: &'a str,
    /// The origin of the frame that the target is in, unless that is the main frame.
    pub frame: Option<&'a str>,
}

#[derive(Default)]
pub struct TabGate {
    page: Page,
    /// The document that `page` is of.
    document: u64,
    command: Command,
    /// The latest press whose requests may still come.
    press: Option<Press>,
    /// The site whose steps a person has approved, and until when.
    steps: Option<(Option<String>, u64)>,
    order: Option<ApprovedOrder>,
    /// Whether an order has ever been approved here, so that sending a form again may repeat it.
    has_ordered: bool,
}

/// The latest act or navigation of the agent's.
#[derive(Default)]
struct Command {
    /// Counts the tab's commands.
    number: u64,
    kind: CommandKind,
    /// The document that the tab had when the command began.
    document: u64,
    is_running: bool,
    window_ends_ms: u64,
    steps_approved: bool,
    /// Whether a hold has ended without an approval since the command began.
    was_refused: bool,
}

#[derive(Default, Clone, Copy, PartialEq, Eq)]
enum CommandKind {
    Press,
    Edit,
    #[default]
    Navigation,
}

#[derive(Clone)]
struct Press {
    command: u64,
    facts: ActFacts,
    /// The page's address, stage and document at the press.
    url: String,
    stage: Stage,
    document: u64,
    is_only_a_step: bool,
    /// When its window ends. That is not known while it runs.
    window_ends_ms: Option<u64>,
}

impl Press {
    fn may_order(&self) -> bool {
        matches!(self.stage, Stage::Paying(_)) && !self.is_only_a_step
    }

    fn is_recent(&self, now_ms: u64) -> bool {
        self.window_ends_ms.is_none_or(|ends_ms| now_ms < ends_ms)
    }
}

struct ApprovedOrder {
    allowance: Allowance,
    site: Option<String>,
    ends_ms: u64,
    /// The other sites' frames that were showing at the approval. A frame that comes later may be a bank's challenge.
    earlier_frames: Vec<String>,
    /// Whether the agent has since acted on another site's page, which may be a bank's or another shop's.
    has_acted_elsewhere: bool,
}

impl ApprovedOrder {
    /// Whether a frame with this origin may be a bank's. A press in a wallet or in an earlier frame may be a new order.
    fn may_be_a_bank(&self, origin: &str) -> bool {
        let site = path::site(origin);
        let was_there = self.earlier_frames.iter().any(|frame| path::site(frame) == site);
        site != self.site && !was_there && !page::is_provider(origin)
    }
}

impl TabGate {
    /// The page as it was last examined, unless the tab has had another `document` since.
    pub fn page(&self, document: u64) -> Option<&Page> {
        (self.document == document).then_some(&self.page)
    }

    pub fn last_page(&self) -> &Page {
        &self.page
    }

    pub fn set_page(&mut self, page: Page, document: u64) {
        self.page = page;
        self.document = document;
    }

    pub fn command_number(&self) -> u64 {
        self.command.number
    }

    /// Whether a command is running, or ended only a moment ago.
    pub fn is_in_window(&self, now_ms: u64) -> bool {
        self.command.is_running || now_ms < self.command.window_ends_ms
    }

    /// Whether a script is running, or ended only a moment ago.
    pub fn is_in_script(&self, now_ms: u64) -> bool {
        self.press.as_ref().is_some_and(|press| press.facts.script && press.is_recent(now_ms))
    }

    fn begin_command(&mut self, kind: CommandKind, document: u64) {
        self.command =
            Command { number: self.command.number + 1, kind, document, is_running: true, ..Command::default() };
    }

    /// Begins an act on `document`.
    pub fn begin_act(&mut self, act: &Act, document: u64) {
        // Clicking a radio button or a text field is an edit, as `check` and `fill` are.
        let only_chooses = act.facts.sends.is_none() && !act.facts.script && label::only_chooses(&act.facts.activates);
        if !act.is_press || only_chooses {
            return self.begin_command(CommandKind::Edit, document);
        }
        self.begin_command(CommandKind::Press, document);
        let in_wallet = act.frame.is_some_and(page::is_provider);
        let mut press = Press {
            command: self.command.number,
            facts: act.facts.clone(),
            stage: if in_wallet { Stage::Paying(Reason::PaymentFields) } else { self.page.stage_for(act.facts) },
            url: act.url.into(),
            document,
            is_only_a_step: self.page.is_only_a_step(&act.facts.activates),
            window_ends_ms: None,
        };
        // An earlier press may not have sent its order yet, and a harmless press must not hide that.
        if let Some(earlier) = self.press.as_ref().filter(|earlier| earlier.may_order() && earlier.document == document)
        {
            press.stage = earlier.stage;
            press.is_only_a_step = false;
        }
        self.press = Some(press);
    }

    pub fn begin_navigation(&mut self, document: u64) {
        self.begin_command(CommandKind::Navigation, document);
    }

    /// Opens the latest command's window again, because what it caused has been approved and now goes on.
    pub fn resume_command(&mut self) {
        self.command.is_running = true;
        if let Some(press) = self.press.as_mut().filter(|press| press.command == self.command.number) {
            press.window_ends_ms = None;
        }
    }

    pub fn end_command(&mut self, now_ms: u64) {
        self.command.is_running = false;
        self.command.window_ends_ms = now_ms + WINDOW_MS;
        if let Some(press) = self.press.as_mut().filter(|press| press.command == self.command.number) {
            press.window_ends_ms = Some(self.command.window_ends_ms);
        }
    }

    /// Ends an approved order's allowance, unless `act` may be the answer to a bank's challenge.
    pub fn end_order_unless_challenge(&mut self, act: &Act, stage: Stage) {
        let Some(order) = &mut self.order else { return };
        let is_on_shop = path::site(act.url) == order.site;
        let goes_on = if is_on_shop {
            let has_new_frame = self.page.foreign_frames.iter().any(|frame| !order.earlier_frames.contains(frame));
            has_new_frame && act.frame.is_some_and(|frame| order.may_be_a_bank(frame))
        } else {
            stage == Stage::Outside
        };
        order.has_acted_elsewhere |= !is_on_shop;
        if !goes_on {
            self.order = None;
        }
    }

    pub fn end_order(&mut self) {
        self.order = None;
    }

    /// The cause of a request from `sender`, and the stage that the page had if a press is the cause.
    ///
    /// The latest press is the cause of whatever its own document sends, however late. Only a press that cannot be the
    /// order gives way to an edit that is under way. For any other document, see [`Self::reaches_next_page`].
    pub fn cause(&self, request: Option<&ExaminedRequest>, sender: SendingDocument, now_ms: u64) -> (Cause<'_>, Stage) {
        let is_own_navigation = request.is_some_and(|request| request.route == Route::OwnNavigation);
        let in_window = self.is_in_window(now_ms);
        let is_editing =
            in_window && self.command.kind == CommandKind::Edit && sender.document == self.command.document;
        if let Some(press) = self.press.as_ref().filter(|_| !is_own_navigation) {
            let is_cause = if press.document == sender.document {
                press.may_order() || !is_editing
            } else {
                self.reaches_next_page(press, request, sender, now_ms)
            };
            if is_cause {
                let is_recent = press.is_recent(now_ms) || is_editing;
                return (
                    Cause::Press { facts: &press.facts, is_only_a_step: press.is_only_a_step, is_recent },
                    press.stage,
                );
            }
        }
        let cause = if is_editing {
            Cause::Edit
        } else if in_window || is_own_navigation {
            Cause::Load
        } else {
            Cause::Timer
        };
        (cause, Stage::Outside)
    }

    /// Whether `press` counts as the cause of a request, although the tab has had another document since.
    ///
    /// | The press | Is the cause of |
    /// |---|---|
    /// | Cannot be the order | What follows within its window, as long as both pages are outside a checkout |
    /// | May be the order | Whatever the pressed page sends as it is left |
    /// | May be the order, and is on a button | Whatever the pages that it led to send, until the agent acts on one |
    /// | May be the order, and is on a link | The same within its window, except for the scripts of an outside page |
    fn reaches_next_page(
        &self,
        press: &Press,
        request: Option<&ExaminedRequest>,
        sender: SendingDocument,
        now_ms: u64,
    ) -> bool {
        let is_recent = press.is_recent(now_ms);
        let is_from_pressed_page = sender.other_pages.iter().any(|page| press.url.starts_with(page));
        let is_from_page_left = is_from_pressed_page || (is_recent && !sender.other_pages.is_empty());
        // The agent has neither navigated since the press nor acted on a later document.
        let led_here = self.command.kind != CommandKind::Navigation && self.command.document == press.document;
        if !press.may_order() {
            // Outside a checkout, the request's address decides. In one, this is only the load of the next step.
            let stays_outside = sender.stage == Stage::Outside && press.stage == Stage::Outside;
            return stays_outside && is_recent && (led_here || is_from_page_left);
        }
        if is_from_page_left {
            return true;
        }
        let is_link = press.facts.activates.iter().any(|control| control.href.is_some());
        if !is_link {
            // A page that says "Please wait" may send the order at any time.
            return led_here;
        }
        // A link out of the checkout leads to an ordinary page, whose scripts may post as they like.
        let is_script_request = request.is_some_and(|request| matches!(request.route, Route::Fetch | Route::Socket));
        led_here && is_recent && !(is_script_request && sender.stage == Stage::Outside)
    }

    /// Whether a person has approved the steps of the checkout at `url` with `steps`.
    pub fn checkout_steps_pass(&self, url: &str, now_ms: u64) -> bool {
        self.steps.as_ref().is_some_and(|(site, ends_ms)| *site == path::site(url) && now_ms < *ends_ms)
    }

    /// Whether a person has approved a step of the command that is running, or has just ended.
    pub fn command_steps_pass(&self, now_ms: u64) -> bool {
        self.command.steps_approved && self.is_in_window(now_ms)
    }

    /// Whether a hold has been denied or has expired since the agent last acted.
    pub fn was_refused(&self) -> bool {
        self.command.was_refused
    }

    pub fn has_ordered(&self) -> bool {
        self.has_ordered
    }

    pub fn note_refusal(&mut self, command: Option<u64>) {
        if command == Some(self.command.number) {
            self.command.was_refused = true;
        }
    }

    /// Takes in a person's approval of a step that `command` caused. With `for_site`, it covers the site's steps.
    pub fn approve_step(&mut self, command: Option<u64>, for_site: bool, url: &str, now_ms: u64) {
        if command == Some(self.command.number) {
            self.command.steps_approved = true;
        }
        if for_site {
            self.steps = Some((path::site(url), now_ms + STEPS_MS));
            self.command.was_refused = false;
        }
    }

    /// Takes in a person's approval of an order that `command` caused.
    pub fn approve_order(&mut self, command: Option<u64>, allowance: Allowance, url: &str, now_ms: u64) {
        self.has_ordered = true;
        // After a later command, nobody can tell which of the two a request follows from.
        if command != Some(self.command.number) {
            return;
        }
        self.press = None;
        self.order = Some(ApprovedOrder {
            allowance,
            site: path::site(url),
            ends_ms: now_ms + ORDER_MS,
            earlier_frames: self.page.foreign_frames.clone(),
            has_acted_elsewhere: false,
        });
    }

    /// What the tab's approved order makes of a request that would otherwise get `verdict`, if it has a say at all.
    pub fn cover(&mut self, request: Option<&ExaminedRequest>, verdict: Verdict, now_ms: u64) -> Option<Coverage> {
        let order = self.order.as_mut().filter(|order| now_ms < order.ends_ms)?;
        let Some(request) = request else { return Some(Coverage::PartOfOrder) };
        let is_order_elsewhere = matches!(verdict, Verdict::Hold(HoldKind::Order, _)) && request.site() != order.site;
        if order.has_acted_elsewhere && is_order_elsewhere {
            return None;
        }
        Some(if order.allowance.admit(request) { Coverage::PartOfOrder } else { Coverage::SecondOrder })
    }
}

/// What a request is to an order that a person has approved.
pub enum Coverage {
    PartOfOrder,
    SecondOrder,
}

/// The document that sends a request.
#[derive(Clone, Copy)]
pub struct SendingDocument<'a> {
    pub document: u64,
    pub stage: Stage,
    /// The pages other than the tab's that a script's request comes from: a frame, or the page that the tab has left.
    pub other_pages: &'a [&'a str],
}
