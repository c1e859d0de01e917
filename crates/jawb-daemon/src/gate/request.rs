//! Decides on each request, each write to a socket and each accepted dialog, before it takes effect.

use std::sync::Arc;
use std::time::Duration;

use jawb_browser::{Paused, Source, Tab};
use jawb_policy::purchase::gate::{self, Attempt, Decision, Release};
use jawb_policy::purchase::judge::Verdict;
use jawb_policy::purchase::request::{ExaminedRequest, is_plain_read};
use jawb_protocol::facts::{ActFacts, Request, Route};
use jawb_protocol::{Class, Code, Error, HoldKind, Reason, Result, Warning};
use tokio::sync::oneshot;
use tokio::time::timeout;

use super::examine::{Depth, Examination, examine, examine_for_frame};
use super::held_request::{hold_request, summarize};
use super::mocks;
use super::outgoing::Outgoing;
use super::source::{RequestSource, ungated_warning};
use crate::clock::monotonic_ms;
use crate::daemon::Daemon;
use crate::hold::purchase_denied;
use crate::rules::is_ruled;
use crate::state::gate::view_of;

/// A page that does not answer within this is busy, or is stopped in the very call that made the request.
const FOR_AN_IDLE_PAGE: Duration = Duration::from_millis(1500);
/// How much longer a write waits for a busy page. After that it is held as an order.
const FOR_A_BUSY_PAGE: Duration = Duration::from_secs(8);
/// A socket can write many times a second, so its page is not examined anew within this.
const SOCKET_EXAMINATION_MS: u64 = 250;

/// Chromium has paused a request.
pub fn request(daemon: Arc<Daemon>, paused: Paused) {
    let is_plain_read = is_plain_read(&paused.request);
    if is_plain_read && !daemon.egress.is_from_public(&paused.source.pages) {
        // Nearly every request is this one, so it goes without a task of its own. Nobody needs the reply.
        drop(paused.proceed());
        return;
    }
    tokio::spawn(async move {
        if let Err(refusal) = check_destination(&daemon, &paused.request, &paused.source).await {
            return paused.refuse(refusal);
        }
        if is_plain_read {
            paused.proceed().await;
        } else if let Some(examined) = ExaminedRequest::new(&paused.request, &daemon.config.settings().pack) {
            let source = paused.source.clone();
            judge(&daemon, Outgoing::Request(Box::new(paused), examined), &source).await;
        }
    });
}

/// A page has written to a WebSocket. This returns whether the bytes may go on.
pub async fn socket(daemon: Arc<Daemon>, request: Request, sources: Vec<Source>) -> bool {
    // The proxy cannot tell which of a session's tabs wrote. One that is acting is the likeliest, and all their pages count.
    let pages = sources.iter().flat_map(|source| source.pages.clone()).collect();
    let likeliest =
        sources.into_iter().max_by_key(|source| source.tab.as_ref().map(|tab| daemon.gate.is_in_window(&tab.id)));
    let source = Source { pages, ..likeliest.unwrap_or_default() };
    if let Err(refusal) = check_destination(&daemon, &request, &source).await {
        if let Some(tab) = &source.tab {
            daemon.gate.warn(&tab.id, Warning::egress_refused(refusal.message));
        }
        return false;
    }
    let Some(examined) = ExaminedRequest::new(&request, &daemon.config.settings().pack) else { return false };
    let (release, released) = oneshot::channel();
    // The judging has a task of its own, so that it comes to its end even if the connection closes meanwhile.
    tokio::spawn(async move { judge(&daemon, Outgoing::Socket(Box::new(request), examined, release), &source).await });
    released.await.is_ok()
}

/// The agent wants to accept a dialog. This returns whether it may.
pub async fn dialog(daemon: Arc<Daemon>, tab: Arc<Tab>, text: String) -> bool {
    let source = Source { session: Some(tab.session.id), pages: vec![tab.url()], tab: Some(tab) };
    let (release, released) = oneshot::channel();
    judge(&daemon, Outgoing::Dialog(text, release), &source).await;
    released.await.is_ok()
}

/// Applies the bounds of the tab's owner to a navigation, and the local-network rule to any request.
async fn check_destination(daemon: &Daemon, request: &Request, source: &Source) -> Result<()> {
    if let Some(tab) = &source.tab
        && let Some(tool) = daemon.gate.site_tool_in(tab)
    {
        // A script does not see every refusal, so its call fails too.
        super::site_tool::check_request(&tool, request)
            .inspect_err(|error| daemon.gate.refuse(&tab.id, error.clone()))?;
    }
    if let Some(tab) = source.tab.as_ref().filter(|_| matches!(request.route, Route::Navigation | Route::OwnNavigation))
    {
        let owner = daemon.fleet.owner_of(tab).unwrap_or_default();
        owner.check_url(&request.url)?;
        // `reload`, `back` and `forward` can send a form again. They are not acts, so no key counts and no rule holds them.
        let resends_form =
            request.route == Route::OwnNavigation && request.method != "GET" && !daemon.desk.is_taken(tab);
        let is_forbidden = || {
            tab.has_had_person()
                || owner.key().is_some()
                || is_ruled(daemon, Class::Submit, vec![tab.url(), request.url.clone()])
        };
        if resends_form && is_forbidden() {
            let message = "that would send a form again, which a key, a rule or a person's use of the tab forbids";
            let error = Error::new(Code::PolicyDenied, message, "Open the page by its address instead.");
            return Err(error.with_reason(Reason::Resend));
        }
    }
    let has_permit = |tab| daemon.gate.may_reach_local_network(tab);
    let is_permitted =
        source.tab.as_ref().is_some_and(|tab| has_permit(&tab.id) || tab.opener.as_ref().is_some_and(has_permit));
    if daemon.egress.is_from_public(&source.pages) && !is_permitted {
        daemon.egress.check_not_local(&request.url).await?;
    }
    Ok(())
}

/// Has the policy decide on `outgoing`, and carries that out.
async fn judge(daemon: &Arc<Daemon>, outgoing: Outgoing, from: &Source) {
    let destination = match outgoing.attempt() {
        Attempt::Request(request) if request.always_passes() => {
            outgoing.release().await;
            return;
        }
        Attempt::Request(request) => request.site(),
        Attempt::Dialog(_) => None,
    };
    let mut source = RequestSource::new(daemon, from, destination);
    // The tab's command does not answer until this is dropped, so it cannot miss a hold that is about to be raised.
    let mut judging = source.acting_tab.as_ref().map(|tab| daemon.gate.begin_judging(&tab.id));
    examine_sender(daemon, &outgoing, &mut source).await;
    if let Some(tab) = source.tab.as_ref().filter(|tab| tab.session.is_persons) {
        // jawb does not see the clicks in a real window, so any request from there may follow one.
        let view = view_of(tab);
        let press = gate::Act { facts: &ActFacts::default(), is_press: true, url: &view.url, frame: None };
        daemon.gate.note_unseen_press(&view, &press);
    }

    let (mut decision, mut joined) =
        daemon.gate.decide(outgoing.attempt(), &source.view(), &daemon.config.settings(), source.gate(daemon));
    while let Some(answer) = joined {
        drop(judging.take());
        (decision, joined) = match answer.await {
            Ok(Release::Send) => (Decision::SendWithOrder, None),
            Ok(Release::AskAgain) => daemon.gate.hold_second_order(outgoing.attempt(), &source.view()),
            Err(_) => (Decision::RefuseRepeat, None),
        };
    }
    let warn = |warning| {
        if let Some(tab) = &source.acting_tab {
            daemon.gate.warn(&tab.id, warning);
        }
    };
    match decision {
        Decision::Send => {}
        Decision::SendWithOrder => keep_order_from_repeating(daemon, &outgoing, &source),
        Decision::SendUngated => {
            keep_order_from_repeating(daemon, &outgoing, &source);
            warn(ungated_warning());
        }
        Decision::Drop => return outgoing.swallow(),
        Decision::RefuseUncaused => return warn(uncaused_warning(daemon, &outgoing, &source)),
        Decision::RefuseRepeat | Decision::Join(_) => return,
        Decision::Deny => {
            if let Some(tab) = &source.acting_tab {
                let denial = if mocks::forbids_purchases(tab) {
                    mocks::in_checkout()
                } else {
                    purchase_denied(&summarize(daemon, &outgoing, &source))
                };
                daemon.gate.refuse(&tab.id, denial);
            }
            return;
        }
        Decision::Hold(ticket, kind, reason) => {
            return hold_request(daemon, outgoing, source, ticket, kind, reason).await;
        }
    }
    drop(judging);
    outgoing.release().await;
}

/// Examines the page that sends `outgoing` anew, if that page can answer. It notes in `source` how that went.
async fn examine_sender(daemon: &Daemon, outgoing: &Outgoing, source: &mut RequestSource) {
    let Some(request) = outgoing.request() else {
        source.stops_page = true;
        return;
    };
    let Some(tab) = source.tab.clone().filter(|_| request.route != Route::OwnNavigation) else { return };
    let verdict =
        |source: &RequestSource| daemon.gate.verdict(outgoing.attempt(), &source.view(), &daemon.config.settings());
    let first_verdict = verdict(source);
    if first_verdict == Verdict::Drop && daemon.gate.examined(&tab).is_some() {
        return;
    }
    let is_fresh = request.route == Route::Socket
        && daemon.gate.examined(&tab).is_some_and(|examined| {
            !examined.is_incomplete && monotonic_ms() < examined.time_ms + SOCKET_EXAMINATION_MS
        });
    let examining = async {
        let examination = if is_fresh {
            Examination::Done
        } else if request.route == Route::Frame && request.method == "GET" {
            examine_for_frame(daemon, &tab).await
        } else {
            match examine(daemon, &tab, Depth::Signs).await {
                // A frame that is only busy gets a second chance, as a busy page does.
                Examination::Incomplete => examine(daemon, &tab, Depth::Signs).await,
                examination => examination,
            }
        };
        let has_lines = daemon.gate.examined(&tab).is_some_and(|examined| !examined.lines.is_empty());
        if examination == Examination::Done && !has_lines && matches!(verdict(source), Verdict::Hold(..)) {
            // The person will want to see the amount.
            examine(daemon, &tab, Depth::Lines).await;
        }
        examination
    };
    let is_read = request.method == "GET" && request.route != Route::Socket;
    let answer = {
        let mut examining = std::pin::pin!(examining);
        match timeout(FOR_AN_IDLE_PAGE, &mut examining).await {
            Ok(examination) => Answer::Given(examination),
            // No answer could change the verdict on a read, or on what is an order already.
            Err(_) if is_read || matches!(first_verdict, Verdict::Hold(HoldKind::Order, _)) => Answer::NotNeeded,
            Err(_) if tab.is_stopped_in_request(&request.url).await => Answer::NotNeeded,
            Err(_) => timeout(FOR_A_BUSY_PAGE, examining).await.map_or(Answer::Missing, Answer::Given),
        }
    };
    source.stops_page = !matches!(answer, Answer::Given(_));
    source.examination_failed =
        matches!(answer, Answer::Missing | Answer::Given(Examination::Failed | Examination::Incomplete));
}

/// Whether a page answered when it was examined for one of its requests.
enum Answer {
    Given(Examination),
    /// It did not, and its last examination stands. A synchronous request stops its page, which then draws nothing new.
    NotNeeded,
    Missing,
}

/// Sends a write of an approved order on a fresh connection, unless that could cut off another write of the same order.
fn keep_order_from_repeating(daemon: &Daemon, outgoing: &Outgoing, source: &RequestSource) {
    let (Some(tab), Attempt::Request(examined), Some(request)) = (&source.tab, outgoing.attempt(), outgoing.request())
    else {
        return;
    };
    if request.method == "GET" && !examined.is_plain_order() {
        return;
    }
    if daemon.gate.note_order_write(&tab.id) || tab.open_writes_to(&request.url) <= 1 {
        outgoing.use_fresh_connection(tab);
    }
}

fn uncaused_warning(daemon: &Daemon, outgoing: &Outgoing, source: &RequestSource) -> Warning {
    let what = outgoing.description().unwrap_or_default();
    let checkout = source.tab.as_ref().and_then(|tab| daemon.gate.checkout_note(&view_of(tab))).unwrap_or_default();
    let why = "in a checkout, a page may send only what a command causes, until the user approves its steps";
    Warning::payment_context_refused(format!("{what} was refused: {why}. {checkout}").trim_end())
}
