//! A request, socket traffic or a dialog that waits for a person. After the approval it is sent as it was, and the
//! command that caused it is finished.

use std::sync::Arc;

use jawb_browser::Tab;
use jawb_policy::hold::Refusal;
use jawb_policy::purchase::gate::{TabView, Ticket};
use jawb_protocol::commands::{Acted, HeldPage};
use jawb_protocol::facts::Route;
use jawb_protocol::{HoldKind, Reason, Result, Summary, random_hex};
use tokio::time::Instant;

use super::command::{note_unanswered, watch};
use super::held_page::{page_for_person, picture_of_viewport, picture_with_prices};
use super::outgoing::Outgoing;
use super::source::RequestSource;
use crate::call::Call;
use crate::daemon::Daemon;
use crate::hold::{HeldAction, hold};
use crate::names::without_credentials;
use crate::rules;
use crate::state::gate::{TabCommand, view_of};
use crate::state::holds::{Approved, Held, HoldResult, NewHold, Subject};

struct HeldRequest {
    outgoing: Outgoing,
    source: RequestSource,
    /// The hold ends when the sending tab has left this document.
    document: u64,
    /// The command that caused it.
    command: Option<Arc<TabCommand>>,
    ticket: OpenTicket,
}

/// A hold in the policy's state machine. If it is dropped unanswered, whatever has joined the hold is refused.
struct OpenTicket {
    daemon: Arc<Daemon>,
    ticket: Ticket,
}

impl Drop for OpenTicket {
    fn drop(&mut self) {
        self.daemon.gate.refused(self.ticket, false);
    }
}

pub async fn hold_request(
    daemon: &Arc<Daemon>,
    outgoing: Outgoing,
    source: RequestSource,
    ticket: Ticket,
    kind: HoldKind,
    reason: Reason,
) {
    let ticket = OpenTicket { daemon: daemon.clone(), ticket };
    if source.is_closed_page() {
        // A hold ends when its page is gone, so this one is refused without asking.
        return;
    }
    let command = causing_command(daemon, &source);
    let document = source.tab.as_ref().map_or(0, |tab| last_document(tab, &outgoing));
    let summary = summarize(daemon, &outgoing, &source);
    let mut page = HeldPage::default();
    // The page that the tab is leaving says nothing about an address that the agent has asked for.
    if let Some(tab) = source.tab.as_ref().filter(|_| outgoing.route() != Some(Route::OwnNavigation)) {
        let is_same_page = |command: &&Arc<TabCommand>| command.summary.url == summary.url;
        let before_press = command.as_ref().filter(is_same_page).and_then(|command| command.picture.clone());
        let now = match kind {
            _ if source.stops_page => None,
            HoldKind::Order => picture_with_prices(daemon, tab, &summary).await,
            HoldKind::Step => picture_of_viewport(tab, &summary).await,
        };
        page = page_for_person(daemon, tab, now.or(before_press));
    }
    let request = NewHold {
        subject: Subject::Request { tab: source.acting_tab.as_ref().map(|tab| tab.id.clone()), kind },
        summary,
        digest: random_hex(32),
        profile: source.tab.as_ref().and_then(|tab| tab.session.profile()).map(String::from),
        reason: Some(reason),
        page,
    };
    let caller = command.as_ref().map(|command| command.caller.clone()).unwrap_or_default();
    let action = HeldRequest { outgoing, source: source.clone(), document, command: command.clone(), ticket };
    let held = hold(daemon, &caller, request, action);

    let (Some(tab), Some(acting_tab)) = (&source.tab, &source.acting_tab) else { return };
    match held {
        Ok(held) => {
            if tab.id != acting_tab.id {
                daemon.gate.add_waiting(&tab.id, held.clone(), None, source.stops_page);
            }
            daemon.gate.add_waiting(&acting_tab.id, held, command, source.stops_page);
        }
        Err(no_room) => daemon.gate.refuse(&acting_tab.id, no_room),
    }
}

/// The command that is running in the tab or has just ended, or else a press on the page that is still showing.
fn causing_command(daemon: &Daemon, source: &RequestSource) -> Option<Arc<TabCommand>> {
    let tab = source.acting_tab.as_ref()?;
    let command = daemon.gate.latest_command(&tab.id)?;
    let pressed_this_page = command.control.is_some() && command.summary.url == Some(without_credentials(&tab.url()));
    (daemon.gate.is_in_window(&tab.id) || pressed_this_page).then_some(command)
}

/// The last document of `tab` in which `outgoing` is still wanted.
fn last_document(tab: &Tab, outgoing: &Outgoing) -> u64 {
    // A page that is being left sends such a request on purpose to outlive it. A new popup's first document is yet to come.
    let outlives_page = tab.is_navigating() && outgoing.route() == Some(Route::Fetch);
    tab.document() + u64::from(outlives_page || tab.document() == 0)
}

/// What a person is shown of `outgoing`.
pub fn summarize(daemon: &Daemon, outgoing: &Outgoing, source: &RequestSource) -> Summary {
    let mut summary = match causing_command(daemon, source) {
        Some(command) => command.summary.clone(),
        None => Summary { action: "request".into(), ..Summary::default() },
    };
    summary.request = outgoing.description();
    summary.dialog = outgoing.dialog_text().map(String::from);
    if outgoing.route() == Some(Route::OwnNavigation) {
        // The page that the tab is leaving says nothing about the address that the agent has asked for.
        let destination = source.tab.as_ref().zip(summary.url.clone());
        summary.checkout =
            destination.and_then(|(tab, url)| daemon.gate.checkout_note(&TabView { url, ..view_of(tab) }));
        return summary;
    }
    let tab_url = source.tab.as_ref().map(|tab| tab.url()).filter(|url| url.starts_with("http"));
    let page_url = tab_url.or(source.pages.first().cloned()).map(|url| without_credentials(&url));
    if let Some(tab) = &source.tab {
        if let Some(examined) = daemon.gate.examined(tab).filter(|examined| !examined.lines.is_empty()) {
            let pressed_here = summary.target.as_ref().filter(|_| summary.url == page_url);
            let words = outgoing.dialog_text().or(pressed_here.map(|target| target.label.as_str()));
            summary.amount = jawb_policy::amount::total(words.unwrap_or_default(), &examined.lines);
        }
        summary.checkout = daemon.gate.checkout_note(&view_of(tab)).or(summary.checkout);
    }
    Summary { url: page_url.or(summary.url), ..summary }
}

impl HeldAction for HeldRequest {
    async fn withdrawn(&mut self) -> Refusal {
        let (Some(tab), Some(acting_tab)) = (&self.source.tab, &self.source.acting_tab) else {
            self.outgoing.abandoned().await;
            return Refusal::PageChanged;
        };
        tokio::select! {
            biased;
            _ = tab.ended() => Refusal::Expired,
            _ = acting_tab.ended() => Refusal::Expired,
            () = tab.has_left(self.document) => Refusal::PageChanged,
            () = self.outgoing.abandoned() => Refusal::PageChanged,
        }
    }

    fn refuse(self, why: Refusal) {
        let is_answer = matches!(why, Refusal::Denied | Refusal::Expired);
        self.ticket.daemon.gate.refused(self.ticket.ticket, is_answer);
    }

    async fn run(self, call: &Call, held: &Held, approved: Approved) -> Result<HoldResult> {
        let gate = &call.daemon.gate;
        let is_order = held.subject.kind() == Some(HoldKind::Order);
        let amount_now = summarize(&call.daemon, &self.outgoing, &self.source).amount;
        if is_order && matches!((&held.summary.amount, &amount_now), (Some(shown), Some(now)) if shown != now) {
            return Err(held.refused(Refusal::PageChanged));
        }
        let began = Instant::now();
        // The window opens before anything is sent, so that what the page does next counts as part of this command.
        let resumed = self.source.acting_tab.map(|tab| (gate.resume_command(&tab.id), tab));
        if let Some(tab) = self.source.tab.as_ref().filter(|_| is_order) {
            self.outgoing.use_fresh_connection(tab);
        }
        let joined = gate.approved(self.ticket.ticket, approved.all_steps);
        let is_still_wanted = self.outgoing.release().await;
        // Otherwise the person is told that nothing was sent, so what joined the hold must not leave either.
        if is_still_wanted {
            joined.wake();
        }
        let Some((running, tab)) = resumed else {
            return if is_still_wanted { Ok(HoldResult::Nothing) } else { Err(held.refused(Refusal::PageChanged)) };
        };
        if !is_still_wanted {
            gate.order_abandoned(&tab.id);
            return Err(held.refused(Refusal::PageChanged));
        }
        if is_order {
            gate.note_order_write(&tab.id);
        }

        let tab = call.take_turn(tab).await;
        let finishing = async {
            if self.command.as_ref().is_some_and(|command| command.is_navigation) {
                return Ok(HoldResult::Opened(Box::new(tab.resume_open(&call.job).await?)));
            }
            let sent = self.command.as_ref().map(|command| command.sent.lock().clone()).unwrap_or_default();
            let acted = tab.conclude(sent.approved(&call.job), &call.job).await?;
            Ok(HoldResult::Acted(Box::new(Acted { confirmed_via: Some(approved.via), ..acted })))
        };
        let mut outcome = watch(call, &tab, running, finishing).await;
        if is_order {
            outcome = note_unanswered(call, &tab, began, outcome);
        }
        let result = outcome?;
        rules::check_result(call, &tab, held.summary.url.as_deref().unwrap_or_default(), || result.clone())?;
        Ok(result)
    }
}
