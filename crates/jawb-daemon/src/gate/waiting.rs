//! The hold on a request, a socket or a dialog: from the moment that it is paused to the result of its command.

use std::any::TypeId;
use std::sync::Arc;

use jawb_browser::{Sent, Tab};
use jawb_policy::hold::Refusal;
use jawb_policy::purchase::effect::Examined;
use jawb_policy::settings::Gate;
use jawb_protocol::commands::{Acted, Opened};
use jawb_protocol::{Class, ConfirmedVia, HoldKind, Summary, random_hex};
use tokio::sync::watch;

use super::act::attend;
use super::effect::Parties;
use super::ledger::{Acting, Books, Waiting, Window};
use super::look::watch_for_challenge;
use crate::call::{Call, without_credentials};
use crate::holds::{Held, Subject};
use crate::{Daemon, now_ms};

/// What is to be held.
pub struct Matter {
    pub kind: HoldKind,
    pub reason: &'static str,
    pub request: Option<String>,
    pub dialog: Option<String>,
    pub is_socket: bool,
    pub stops_page: bool,
}

pub enum Raised {
    Own(Box<OwnHold>),
    /// It waits with another of the same act. This turns true if that is approved, and closes if not.
    Joined(watch::Receiver<bool>),
}

/// A hold that somebody must see to its end.
pub struct OwnHold {
    daemon: Arc<Daemon>,
    held: Arc<Held>,
    tab: Option<Arc<Tab>>,
    owner: Option<Arc<Tab>>,
    window: Option<Window>,
    release: watch::Sender<bool>,
}

/// A hold that a person has approved.
pub struct Approved(Box<OwnHold>, ConfirmedVia);

impl Matter {
    pub fn summary(&self, books: &mut Books, parties: &Parties) -> Summary {
        let acted =
            parties.owner.as_ref().and_then(|tab| books.of(&tab.id).open_window()).map(|window| window.summary.clone());
        let mut summary = acted.unwrap_or_else(|| Summary { action: "request".into(), ..Summary::default() });
        if let Some(tab) = parties.tab.as_ref().filter(|tab| books.of(&tab.id).document == Some(tab.document())) {
            let pressed = summary.target.as_ref().filter(|_| summary.url == Some(without_credentials(&tab.url())));
            let words = self.dialog.as_deref().or(pressed.map(|target| target.label.as_str()));
            summary.amount = jawb_policy::amount::total(words.unwrap_or_default(), &books.of(&tab.id).lines);
        }
        let page = parties
            .tab
            .as_ref()
            .map(|tab| tab.url())
            .filter(|url| url.starts_with("http"))
            .or(parties.pages.first().cloned());
        let is_own_navigation = summary.action != "request" && summary.target.is_none() && parties.pages.is_empty();
        let url = page.filter(|_| !is_own_navigation).map(|page| without_credentials(&page)).or(summary.url);
        Summary { url, request: self.request.clone(), dialog: self.dialog.clone(), ..summary }
    }

    /// Raises a hold, or joins the one that the same act or the same tab's sockets have. `None` refuses it.
    pub fn raise(&self, daemon: &Arc<Daemon>, parties: &Parties) -> Option<Raised> {
        let settings = daemon.settings();
        daemon.ledger.change(|books| {
            let window = parties.owner.as_ref().and_then(|tab| books.of(&tab.id).open_window()).cloned();
            if window.as_ref().is_some_and(|window| window.refused) {
                return None;
            }
            let number = window.as_ref().map(|window| window.number);
            let shares = |other: &&Waiting| {
                let same_act = number.is_some() && other.window.as_ref().map(|(own, _)| *own) == number;
                let undecided = other.released.has_changed().is_ok() && !*other.released.borrow();
                undecided
                    && other.held.subject.kind >= Some(self.kind)
                    && (same_act || (self.is_socket && other.is_socket))
            };
            if let Some(other) = parties.owner.as_ref().and_then(|tab| books.of(&tab.id).waiting.iter().find(shares)) {
                return Some(Raised::Joined(other.released.clone()));
            }
            let navigates = window.as_ref().is_some_and(|window| window.facts.is_none());
            let subject = Subject {
                class: Class::PurchaseLike,
                kind: Some(self.kind),
                tab: parties.owner.as_ref().map(|tab| tab.id.clone()),
                summary: self.summary(books, parties),
                digest: random_hex(32),
                profile: parties.tab.as_ref().and_then(|tab| tab.session.profile()).map(String::from),
                result: Some(if navigates { TypeId::of::<Opened>() } else { TypeId::of::<Acted>() }),
            };
            let (held, _) = daemon.raise(subject, settings).ok()?;
            held.explain(self.reason);
            let (release, released) = watch::channel(false);
            let cause = window.as_ref().map(|window| (window.number, window.fingerprint.clone()));
            let Self { is_socket, stops_page, .. } = *self;
            let waiting =
                Waiting { held: held.clone(), window: cause, is_socket, stops_page, announced: false, released };
            let popup = parties.tab.as_ref().filter(|tab| Some(&tab.id) != held.subject.tab.as_ref());
            popup.inspect(|tab| books.of(&tab.id).waiting.push(Waiting { window: None, ..waiting.clone() }));
            parties.owner.as_ref().inspect(|tab| books.of(&tab.id).waiting.push(waiting));
            let (tab, owner) = (parties.tab.clone(), parties.owner.clone());
            Some(Raised::Own(Box::new(OwnHold { daemon: daemon.clone(), held, tab, owner, window, release })))
        })
    }
}

impl OwnHold {
    /// Waits for a person. `abandoned` resolves if the page gives the thing up.
    pub async fn verdict(
        self: Box<Self>,
        request: Option<&Examined>,
        abandoned: impl Future<Output = ()>,
    ) -> Option<Approved> {
        let ended = async |tab: &Option<Arc<Tab>>| match tab {
            Some(tab) => drop(tab.ended().await),
            None => std::future::pending().await,
        };
        let withdrawn = async {
            tokio::select! {
                () = ended(&self.tab) => Refusal::Expired,
                () = ended(&self.owner) => Refusal::Expired,
                () = abandoned => Refusal::PageChanged,
            }
        };
        let Subject { kind, profile, summary, .. } = &self.held.subject;
        let unless_denied = |via| match self.daemon.settings().gate_of(profile.as_deref()) {
            Gate::Deny if kind.is_some() => Err(super::purchase_denied(summary)),
            _ => Ok(via),
        };
        let via = match self.held.verdict(withdrawn).await.and_then(unless_denied) {
            Ok(via) => via,
            Err(error) => {
                if let (Some(owner), Some(own)) = (&self.owner, &self.window) {
                    self.daemon.ledger.with(&owner.id, |book| {
                        book.window.iter_mut().for_each(|window| window.refused |= window.number == own.number)
                    });
                }
                self.held.finish(self.call(None).answer(Err::<(), _>(error), true));
                return None;
            }
        };
        if let (Some(owner), Some(kind)) = (&self.owner, self.held.subject.kind) {
            self.daemon.ledger.with(&owner.id, |book| {
                // The act goes on from here, unless another has come since.
                let later = book
                    .window
                    .take()
                    .filter(|latest| Some(latest.number) != self.window.as_ref().map(|own| own.number));
                book.window = self
                    .window
                    .clone()
                    .map(|own| Window {
                        ends_ms: None,
                        number: later.as_ref().map_or(own.number, |latest| latest.number + 1),
                        ..own
                    })
                    .or(later);
                book.approve(
                    kind,
                    self.held.covers_steps(),
                    self.held.subject.summary.url.as_deref().unwrap_or_default(),
                );
                book.order.as_mut().zip(request).map(|(order, request)| order.allowance.admits(request, now_ms()));
            });
        }
        self.release.send_replace(true);
        Some(Approved(self, via))
    }

    fn call(&self, via: Option<ConfirmedVia>) -> Call {
        self.held.call(&self.daemon, self.window.as_ref().map(|window| window.caller.clone()).unwrap_or_default(), via)
    }
}

impl Approved {
    /// Gives the hold the result that its command would have had. `sent` says whether the page still wanted it.
    pub async fn follow(self, sent: bool) {
        let Self(hold, via) = self;
        let (call, OwnHold { daemon, held, owner, window, .. }) = (hold.call(Some(via)), &*hold);
        let acting = owner.as_ref().map(|tab| Acting(&daemon.ledger, &tab.id));
        let (Some(tab), Some(acting), true) = (owner, acting, sent) else {
            owner.as_ref().filter(|_| !sent).inspect(|tab| daemon.ledger.with(&tab.id, |book| book.order = None));
            let outcome = if sent { Ok(serde_json::Map::new()) } else { Err(held.refused(Refusal::PageChanged)) };
            return held.finish(call.answer(outcome, true));
        };
        let answer = if held.subject.result == Some(TypeId::of::<Opened>()) {
            let opening = async {
                let turn = call.take_turn(tab.clone()).await;
                attend(&call, &turn, acting, tab.resume_open(&call.job)).await
            };
            call.answer(call.in_time(opening).await, true)
        } else {
            let concluding = async {
                let turn = call.take_turn(tab.clone()).await;
                let known = daemon.ledger.with(&tab.id, |book| book.window.clone().filter(|_| window.is_some()));
                let sent = known.map_or_else(Sent::default, |window| window.sent);
                let acted = attend(&call, &turn, acting, tab.conclude(sent.approved(&call.job), &call.job)).await?;
                Ok(Acted { confirmed_via: Some(via), ..acted })
            };
            call.answer(call.in_time(concluding).await, true)
        };
        held.finish(answer);
        watch_for_challenge(daemon, tab).await;
    }
}
