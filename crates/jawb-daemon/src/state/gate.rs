//! Joins the purchase gate, which is a pure state machine in `jawb-policy`, to the clock and to the daemon's tasks.
//!
//! The rules and their state are in [`PurchaseGate`]. What is kept here only tells commands what has become of their
//! requests: which holds wait in a tab, and which warnings its next command must carry.

use std::collections::HashMap;
use std::sync::Arc;

use jawb_browser::{Sent, SiteTool, Tab};
use jawb_policy::purchase::gate::{Act, Attempt, Decision, PurchaseGate, Release, Source, TabView, Ticket};
use jawb_policy::purchase::judge::Verdict;
use jawb_policy::purchase::page::Page;
use jawb_policy::settings::{Gate, Settings};
use jawb_protocol::facts::Line;
use jawb_protocol::text::{cut, line};
use jawb_protocol::{Error, PendingId, Result, Summary, TabId, Warning};
use parking_lot::Mutex;
use tokio::sync::{oneshot, watch};
use tokio::time::Instant;

use super::caller::Caller;
use super::holds::{ControlId, Held};
use crate::clock::monotonic_ms;

const MOST_WARNINGS: usize = 3;

#[derive(Default)]
pub struct GateState {
    inner: Mutex<Inner>,
    changed: watch::Sender<()>,
}

#[derive(Default)]
struct Inner {
    gate: PurchaseGate,
    tabs: HashMap<TabId, TabRecord>,
    /// How to wake each attempt that has joined a hold. Dropping the sender refuses the attempt.
    joined: HashMap<Ticket, oneshot::Sender<Release>>,
    /// Counts the holds on requests, so that a command can tell those raised since it began.
    holds_raised: u64,
}

#[derive(Default)]
struct TabRecord {
    examined: Examined,
    examining_for_frames: ExaminationQueue,
    command: Option<Arc<TabCommand>>,
    waiting: Vec<WaitingRequest>,
    /// Why something that the running command caused was refused.
    refusal: Option<Error>,
    warnings: Vec<Warning>,
    /// How many of the tab's requests are being judged.
    being_judged: usize,
    /// How many running commands let the tab's page reach the local network.
    local_network_permits: usize,
    /// The site tool whose call is under way.
    site_tool: Option<Arc<SiteTool>>,
    /// Whether a write has been sent since an order was last approved.
    has_sent_order: bool,
}

/// The requests for a tab's frames take this lock to examine its page. It holds when the last examination that succeeded began.
pub type ExaminationQueue = Arc<tokio::sync::Mutex<Option<Instant>>>;

/// What was last read of a tab's page.
#[derive(Clone, Default)]
pub struct Examined {
    pub document: u64,
    pub time_ms: u64,
    /// Whether a part of the page could not be examined.
    pub is_incomplete: bool,
    /// Empty if the page gave no reason to read its lines.
    pub lines: Arc<Vec<Line>>,
}

/// An act or a navigation, for the holds that its requests may raise.
pub struct TabCommand {
    pub caller: Caller,
    /// The same for a repeat of the command.
    pub fingerprint: String,
    pub summary: Summary,
    pub is_navigation: bool,
    /// The control that it pressed.
    pub control: Option<ControlId>,
    /// The page just before a press that may order. Once a navigation is held, no picture can be taken.
    pub picture: Option<jawb_protocol::commands::Glimpse>,
    /// The act's input, once it has been sent.
    pub sent: Mutex<Sent>,
}

/// A hold on a request, as the commands of its tab see it.
#[derive(Clone)]
pub struct WaitingRequest {
    pub held: Arc<Held>,
    /// The command that caused the request.
    pub command: Option<Arc<TabCommand>>,
    /// Whether the page's script is stopped until the hold is answered.
    pub stops_page: bool,
    number: u64,
    is_announced: bool,
}

/// The attempts that joined a hold which has been approved. Dropping this refuses them.
pub struct JoinedAttempts(Vec<(oneshot::Sender<Release>, Release)>);

impl JoinedAttempts {
    pub fn wake(self) {
        for (sender, release) in self.0 {
            // An attempt that its page has given up no longer listens.
            let _ = sender.send(release);
        }
    }
}

/// `tab` as the policy sees it.
pub fn view_of(tab: &Tab) -> TabView {
    TabView {
        id: tab.id.clone(),
        opener: tab.opener.clone(),
        session: tab.session.id,
        url: tab.url(),
        document: tab.document(),
    }
}

impl Inner {
    fn tab(&mut self, id: &TabId) -> &mut TabRecord {
        self.tabs.entry(id.clone()).or_default()
    }

    /// Adds the receiver on which an attempt that has joined a hold waits.
    fn with_receiver(&mut self, decision: Decision) -> (Decision, Option<oneshot::Receiver<Release>>) {
        let Decision::Join(ticket) = decision else { return (decision, None) };
        let (sender, receiver) = oneshot::channel();
        self.joined.insert(ticket, sender);
        (decision, Some(receiver))
    }
}

impl TabRecord {
    fn pending(&self) -> impl Iterator<Item = &WaitingRequest> {
        self.waiting.iter().filter(|waiting| waiting.held.is_pending())
    }

    fn warn(&mut self, warning: Warning) {
        if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Turns a refusal that no command has answered with into a warning.
    fn warn_of_refusal(&mut self) {
        if let Some(refusal) = self.refusal.take() {
            self.warn(Warning::payment_context_refused(refusal.message));
        }
    }
}

/// Undoes something in a tab's record when it is dropped.
pub struct TabGuard<'a> {
    state: &'a GateState,
    tab: TabId,
    undo: fn(&mut Inner, &TabId),
}

impl Drop for TabGuard<'_> {
    fn drop(&mut self) {
        self.state.change(|inner| (self.undo)(inner, &self.tab));
    }
}

/// While this lives, what a tab's page sends is the doing of a running command.
pub struct RunningCommand<'a> {
    guard: TabGuard<'a>,
    holds_before: u64,
}

impl RunningCommand<'_> {
    /// Resolves once something that the command caused is held or refused, with the command's answer.
    pub async fn stopped(&self) -> Error {
        let probe = |inner: &mut Inner| {
            let record = inner.tab(&self.guard.tab);
            let held = record.pending().find(|waiting| waiting.number >= self.holds_before);
            held.map(|waiting| waiting.held.required()).or_else(|| record.refusal.take())
        };
        self.guard.state.wait_for(probe).await
    }

    /// Resolves once none of the tab's requests is being judged.
    pub async fn requests_judged(&self) {
        self.guard.state.wait_for(|inner| (inner.tab(&self.guard.tab).being_judged == 0).then_some(())).await;
    }
}

impl GateState {
    fn change<T>(&self, change: impl FnOnce(&mut Inner) -> T) -> T {
        let outcome = change(&mut self.inner.lock());
        self.changed.send_replace(());
        outcome
    }

    async fn wait_for<T>(&self, mut probe: impl FnMut(&mut Inner) -> Option<T>) -> T {
        let mut changes = self.changed.subscribe();
        loop {
            if let Some(found) = probe(&mut self.inner.lock()) {
                return found;
            }
            let _ = changes.changed().await;
        }
    }

    /// Forgets the tabs that are not among `open`.
    pub fn keep_tabs(&self, open: &[Arc<Tab>]) {
        let open: Vec<TabId> = open.iter().map(|tab| tab.id.clone()).collect();
        let mut inner = self.inner.lock();
        inner.tabs.retain(|id, _| open.contains(id));
        inner.gate.keep_tabs(&open);
    }

    // What pages show.

    pub fn page_examined(&self, tab: &TabView, page: Page, lines: Vec<Line>, is_incomplete: bool) {
        let mut inner = self.inner.lock();
        inner.gate.page_examined(tab, page, monotonic_ms());
        inner.tab(&tab.id).examined =
            Examined { document: tab.document, time_ms: monotonic_ms(), is_incomplete, lines: Arc::new(lines) };
    }

    pub fn examination_queue(&self, tab: &TabId) -> ExaminationQueue {
        self.inner.lock().tab(tab).examining_for_frames.clone()
    }

    pub fn page(&self, tab: &TabId) -> Page {
        self.inner.lock().gate.page(tab)
    }

    /// What was last read of the tab's page, unless the tab has another document by now.
    pub fn examined(&self, tab: &Tab) -> Option<Examined> {
        let document = tab.document();
        Some(self.inner.lock().tab(&tab.id).examined.clone()).filter(|examined| examined.document == document)
    }

    /// Says which page put `tab` in a checkout, and how that ends. It is `None` outside a checkout.
    pub fn checkout_note(&self, tab: &TabView) -> Option<String> {
        let page = cut(&line(self.inner.lock().gate.checkout_page(tab, monotonic_ms())?), 120);
        Some(format!(
            "The checkout was last seen at {page}. It covers that site's pages with a total, until an order \
             completes or for 30 minutes."
        ))
    }

    // What the agent does.

    fn run_command(&self, tab: &TabId, begin: impl FnOnce(&mut Inner)) -> RunningCommand<'_> {
        let holds_before = self.change(|inner| {
            begin(inner);
            // A refusal from before is no answer to this command.
            inner.tab(tab).warn_of_refusal();
            inner.holds_raised
        });
        let undo = |inner: &mut Inner, tab: &TabId| inner.gate.command_ended(tab, monotonic_ms());
        RunningCommand { guard: TabGuard { state: self, tab: tab.clone(), undo }, holds_before }
    }

    /// With `is_approved_order`, a person has approved the act as an order.
    pub fn begin_act(
        &self,
        tab: &TabView,
        act: &Act,
        command: Arc<TabCommand>,
        is_approved_order: bool,
    ) -> RunningCommand<'_> {
        self.run_command(&tab.id, |inner| {
            inner.gate.act_began(tab, act);
            if is_approved_order {
                inner.gate.act_approved(tab, monotonic_ms());
                inner.tab(&tab.id).has_sent_order = false;
            }
            inner.tab(&tab.id).command = Some(command);
        })
    }

    /// The running edit takes a further step.
    pub fn continue_edit(&self, tab: &TabView, step: &Act) {
        self.change(|inner| inner.gate.edit_went_on(tab, step));
    }

    /// A person may just have pressed something in a window of their own.
    pub fn note_unseen_press(&self, tab: &TabView, press: &Act) {
        self.change(|inner| {
            // Within the window of a press, a further request is more likely that press's than another's.
            if !inner.gate.is_in_window(&tab.id, monotonic_ms()) {
                inner.gate.act_began(tab, press);
                inner.gate.command_ended(&tab.id, monotonic_ms());
            }
        });
    }

    pub fn begin_navigation(&self, tab: &TabView, command: Arc<TabCommand>) -> RunningCommand<'_> {
        self.run_command(&tab.id, |inner| {
            inner.gate.navigation_began(tab);
            inner.tab(&tab.id).command = Some(command);
        })
    }

    /// The tab's command goes on, because a request that it caused has been approved.
    pub fn resume_command(&self, tab: &TabId) -> RunningCommand<'_> {
        self.run_command(tab, |inner| inner.gate.command_resumed(tab))
    }

    pub fn is_in_window(&self, tab: &TabId) -> bool {
        self.inner.lock().gate.is_in_window(tab, monotonic_ms())
    }

    pub fn is_in_script(&self, tab: &TabId) -> bool {
        self.inner.lock().gate.is_in_script(tab, monotonic_ms())
    }

    pub fn latest_command(&self, tab: &TabId) -> Option<Arc<TabCommand>> {
        self.inner.lock().tab(tab).command.clone()
    }

    /// Lets the tab's page reach the local network for as long as the guard lives.
    pub fn permit_local_network(&self, tab: &TabId) -> TabGuard<'_> {
        self.inner.lock().tab(tab).local_network_permits += 1;
        let undo = |inner: &mut Inner, tab: &TabId| {
            let permits = &mut inner.tab(tab).local_network_permits;
            *permits = permits.saturating_sub(1);
        };
        TabGuard { state: self, tab: tab.clone(), undo }
    }

    pub fn may_reach_local_network(&self, tab: &TabId) -> bool {
        self.inner.lock().tab(tab).local_network_permits > 0
    }

    /// Holds what the tab sends to the bounds of `tool`, for as long as the guard lives.
    pub fn begin_site_tool(&self, tab: &TabId, tool: Arc<SiteTool>) -> TabGuard<'_> {
        self.inner.lock().tab(tab).site_tool = Some(tool);
        TabGuard { state: self, tab: tab.clone(), undo: |inner, tab| inner.tab(tab).site_tool = None }
    }

    /// The site tool that is running in `tab`, or in the tab that opened it.
    pub fn site_tool_in(&self, tab: &Tab) -> Option<Arc<SiteTool>> {
        let mut inner = self.inner.lock();
        [&tab.id].into_iter().chain(&tab.opener).find_map(|id| inner.tab(id).site_tool.clone())
    }

    // What pages send.

    /// Keeps the tab's running command from answering while the guard lives, since it may have to answer with a hold.
    pub fn begin_judging(&self, tab: &TabId) -> TabGuard<'_> {
        self.inner.lock().tab(tab).being_judged += 1;
        let undo = |inner: &mut Inner, tab: &TabId| {
            let count = &mut inner.tab(tab).being_judged;
            *count = count.saturating_sub(1);
        };
        TabGuard { state: self, tab: tab.clone(), undo }
    }

    /// What the rules would say of an attempt now. This changes nothing.
    pub fn verdict(&self, attempt: Attempt, source: &Source, settings: &Settings) -> Verdict {
        self.inner.lock().gate.verdict(attempt, source, settings, monotonic_ms())
    }

    /// Decides on an attempt. With [`Decision::Join`] comes a receiver for the answer to the hold.
    pub fn decide(
        &self,
        attempt: Attempt,
        source: &Source,
        settings: &Settings,
        gate: Gate,
    ) -> (Decision, Option<oneshot::Receiver<Release>>) {
        let mut inner = self.inner.lock();
        let decision = inner.gate.decide(attempt, source, settings, gate, monotonic_ms());
        inner.with_receiver(decision)
    }

    pub fn hold_second_order(
        &self,
        attempt: Attempt,
        source: &Source,
    ) -> (Decision, Option<oneshot::Receiver<Release>>) {
        let mut inner = self.inner.lock();
        let decision = inner.gate.hold_second_order(attempt, source);
        inner.with_receiver(decision)
    }

    /// Tells the commands of `tab` that a request is held.
    pub fn add_waiting(&self, tab: &TabId, held: Arc<Held>, command: Option<Arc<TabCommand>>, stops_page: bool) {
        self.change(|inner| {
            let waiting = WaitingRequest { held, command, stops_page, number: inner.holds_raised, is_announced: false };
            inner.holds_raised += 1;
            inner.tab(tab).waiting.push(waiting);
        });
    }

    /// A person approved the hold with this ticket. This returns the attempts that joined it, which still wait.
    pub fn approved(&self, ticket: Ticket, all_steps: bool) -> JoinedAttempts {
        let mut inner = self.inner.lock();
        let releases = inner.gate.approved(ticket, all_steps, monotonic_ms());
        JoinedAttempts(
            releases
                .into_iter()
                .filter_map(|(joined, release)| Some((inner.joined.remove(&joined)?, release)))
                .collect(),
        )
    }

    /// The hold with this ticket has ended without an approval. With `is_answer`, it was denied or has expired.
    pub fn refused(&self, ticket: Ticket, is_answer: bool) {
        let mut inner = self.inner.lock();
        for joined in inner.gate.refused(ticket, is_answer) {
            inner.joined.remove(&joined);
        }
    }

    pub fn order_abandoned(&self, tab: &TabId) {
        self.inner.lock().gate.order_abandoned(tab);
    }

    /// Notes that a write of an approved order is sent, and returns whether it is the first.
    pub fn note_order_write(&self, tab: &TabId) -> bool {
        !std::mem::replace(&mut self.inner.lock().tab(tab).has_sent_order, true)
    }

    // What commands are told.

    /// Leaves a warning for the tab's next answer.
    pub fn warn(&self, tab: &TabId, warning: Warning) {
        self.inner.lock().tab(tab).warn(warning);
    }

    /// Has the tab's running command fail with `error`. If none runs, the next one is warned.
    pub fn refuse(&self, tab: &TabId, error: Error) {
        self.change(|inner| inner.tab(tab).refusal = Some(error));
    }

    /// A command has got its tab, so [`Self::blocked`] must look again.
    pub fn turn_began(&self) {
        self.changed.send_replace(());
    }

    /// Resolves if a hold ever keeps the page of the tab that `tab` gives from answering. It gives the hold, and the
    /// command that caused it.
    pub async fn blocked(&self, tab: impl Fn() -> Option<Arc<Tab>>) -> (Arc<Held>, Option<Arc<TabCommand>>) {
        let probe = |inner: &mut Inner| {
            let tab = tab()?;
            let record = inner.tab(&tab.id);
            // A navigation that the page makes may have joined a hold. One that the agent makes ends the older holds.
            let is_leaving_by_command = record.command.as_ref().is_some_and(|command| command.is_navigation);
            let is_blocking = |waiting: &&WaitingRequest| {
                let is_of_that_command = waiting.command.as_ref().is_some_and(|command| command.is_navigation);
                waiting.stops_page || (tab.is_navigating() && (!is_leaving_by_command || is_of_that_command))
            };
            let blocking = record.pending().find(is_blocking)?;
            Some((blocking.held.clone(), blocking.command.clone()))
        };
        self.wait_for(probe).await
    }

    /// Fails with the hold, if a request still waits that a command for which `is_same` is true caused in `tab`.
    pub fn check_not_repeated(&self, tab: &TabId, is_same: impl Fn(&TabCommand) -> bool) -> Result<()> {
        let mut inner = self.inner.lock();
        match inner.tab(tab).pending().find(|waiting| waiting.command.as_deref().is_some_and(&is_same)) {
            Some(waiting) => Err(waiting.held.required()),
            None => Ok(()),
        }
    }

    /// Takes the warnings that wait for the tab's next answer. That answer is itself about the hold `told`.
    pub fn take_warnings(&self, tab: &TabId, told: Option<&PendingId>) -> Vec<Warning> {
        let mut inner = self.inner.lock();
        let record = inner.tab(tab);
        record.waiting.retain(|waiting| waiting.held.is_open());
        record.warn_of_refusal();
        let mut warnings = std::mem::take(&mut record.warnings);
        let new: Vec<_> =
            record.pending().filter(|waiting| !waiting.is_announced && Some(&waiting.held.id) != told).collect();
        // One warning stands for all new holds, so that they cannot crowd the page out of the answer.
        warnings.extend(new.first().map(|first| first.held.announcement(new.len() - 1)));
        for waiting in &mut record.waiting {
            waiting.is_announced = true;
        }
        warnings
    }
}
