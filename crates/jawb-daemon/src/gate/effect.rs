//! Layers 2 to 4: decides on each request, each write to a socket and each accepted dialog, before it takes effect.

use std::sync::Arc;
use std::time::Duration;

use jawb_browser::{Paused, Source, Tab};
use jawb_policy::classify;
use jawb_policy::purchase::effect::{Effect, Examined, Situation};
use jawb_policy::purchase::page::{Page, is_checkout_url, is_purchase_form};
use jawb_policy::settings::{Detection, Gate, Settings};
use jawb_protocol::facts::{ActFacts, Request, Route, Signs};
use jawb_protocol::text::{cut, line};
use jawb_protocol::{Class, HoldKind, Result, TabId, Warning};
use tokio::sync::oneshot;

use super::ledger::{Books, site};
use super::look::look;
use super::waiting::{Approved, Matter, Raised};
use super::{purchase_denied, ungated};
use crate::{Daemon, now_ms};

/// A page that does not answer within this is stopped in the very call that made the request.
const FOR_A_LOOK: Duration = Duration::from_millis(1500);
/// A socket can write many times a second, and its page is not looked at anew for each.
const SOCKET_LOOK_MS: u64 = 250;

/// Whom a request concerns.
pub struct Parties {
    /// The tab that sent it, or for a worker the one that it most likely works for.
    pub tab: Option<Arc<Tab>>,
    /// The tab whose act it would be the effect of: that one, or the one that opened it.
    pub owner: Option<Arc<Tab>>,
    session: Option<u64>,
    pub pages: Vec<String>,
    tabs: Vec<Arc<Tab>>,
}

enum Verdict {
    Send(Option<Approved>),
    Swallow,
    Stop,
}

pub fn request(daemon: Arc<Daemon>, paused: Paused) {
    let Paused { request, source, .. } = &paused;
    let is_read = request.route == Route::Fetch && request.method == "GET" && !request.url.contains('?');
    let navigates = matches!(request.route, Route::Navigation | Route::OwnNavigation);
    // Nearly every request is this, and goes without a task of its own.
    if is_read && !daemon.egress.is_from_public(&source.pages) {
        return drop(paused.proceed());
    }
    tokio::spawn(async move {
        let check = |tab: &Arc<Tab>| {
            let Request { url, method, route, .. } = &paused.request;
            daemon.check_course(tab, url)?;
            if *route == Route::OwnNavigation && method != "GET" { daemon.check_resend(tab, url) } else { Ok(()) }
        };
        if let Some(Err(refusal)) = paused.source.tab.as_ref().filter(|_| navigates).map(check) {
            return paused.refuse(refusal);
        }
        if let Err(refusal) = check_network(&daemon, &paused.request, &paused.source).await {
            return paused.refuse(refusal);
        }
        let verdict = if is_read {
            Verdict::Send(None)
        } else {
            judge(&daemon, &paused.request, &paused.source, std::future::pending()).await
        };
        match verdict {
            Verdict::Send(None) => drop(paused.proceed()),
            Verdict::Send(Some(approved)) => approved.follow(paused.proceed().await).await,
            Verdict::Swallow => paused.swallow(),
            Verdict::Stop => {}
        }
    });
}

pub async fn socket(daemon: Arc<Daemon>, request: Request, mut sources: Vec<Source>) -> bool {
    // The proxy cannot tell which of a session's tabs wrote. One in an act is the likeliest, and all their sites count.
    let pages: Vec<String> = sources.iter().flat_map(|source| source.pages.clone()).collect();
    sources.sort_by_key(|source| {
        source.tab.as_ref().map(|tab| daemon.ledger.with(&tab.id, |book| book.open_window().is_some()))
    });
    let source = Source { pages, ..sources.pop().unwrap_or_default() };
    if let Err(refusal) = check_network(&daemon, &request, &source).await {
        source
            .tab
            .inspect(|tab| daemon.ledger.with(&tab.id, |book| book.notify(Warning::egress_refused(refusal.message))));
        return false;
    }
    // A task of its own sees a hold to its end, even if the connection goes meanwhile.
    let (mut passes, passed) = oneshot::channel();
    tokio::spawn(async move {
        if let Verdict::Send(approved) = judge(&daemon, &request, &source, passes.closed()).await {
            let sent = passes.send(()).is_ok();
            futures_util::future::OptionFuture::from(approved.map(|approved| approved.follow(sent))).await;
        }
    });
    passed.await.is_ok()
}

pub async fn dialog(daemon: Arc<Daemon>, tab: Arc<Tab>, message: String) -> bool {
    let parties = Parties::of(
        &daemon,
        &Source { session: Some(tab.session.id), pages: vec![tab.url()], tab: Some(tab.clone()) },
        None,
    );
    let strict = daemon.settings().detection == Detection::Strict;
    let (covered, in_checkout) = daemon.ledger.change(|books| {
        let covered = books.of(&tab.id).order.as_ref().is_some_and(|order| order.allowance.lasts(now_ms()));
        (covered, strict && parties.in_context(books, None))
    });
    if covered
        || !(in_checkout || classify::is_purchase_dialog(&message) || daemon.settings().pack.is_said_in(&message))
    {
        return true;
    }
    let matter = Matter {
        kind: HoldKind::Order,
        reason: "dialog",
        request: None,
        dialog: Some(message),
        is_socket: false,
        stops_page: true,
    };
    match ask(&daemon, &parties, matter, None, std::future::pending()).await {
        Some(Verdict::Send(approved)) => approved.map(|approved| tokio::spawn(approved.follow(true))),
        // A person has approved the same act's order.
        None => None,
        Some(_) => return false,
    };
    true
}

async fn check_network(daemon: &Daemon, request: &Request, source: &Source) -> Result<()> {
    let is_allowed = |tab: &TabId| daemon.ledger.with(tab, |book| book.local_network);
    if !daemon.egress.is_from_public(&source.pages)
        || source.tab.as_ref().is_some_and(|tab| is_allowed(&tab.id) || tab.opener.as_ref().is_some_and(is_allowed))
    {
        return Ok(());
    }
    daemon.egress.check_not_local(&request.url).await
}

async fn judge(
    daemon: &Arc<Daemon>,
    request: &Request,
    source: &Source,
    abandoned: impl Future<Output = ()>,
) -> Verdict {
    let Some(examined) = Examined::new(request, source.pages.first().map_or("", String::as_str)) else {
        return Verdict::Stop;
    };
    let settings = daemon.settings();
    let examined = examined.under(&settings.pack);
    if examined.is_beyond_suspicion() {
        return Verdict::Send(None);
    }
    let parties = Parties::of(daemon, source, examined.site());
    let rule = |spend| daemon.ledger.change(|books| parties.rule(books, &examined, request.route, &settings, spend));
    let is_socket = request.route == Route::Socket;
    let mut abandoned = std::pin::pin!(abandoned);

    let owner = parties.owner.as_ref().map(|tab| &tab.id);
    let count = |by: isize| {
        owner.inspect(|tab| daemon.ledger.with(tab, |book| book.judging = book.judging.saturating_add_signed(by)))
    };
    count(1);
    let mut stops_page = false;
    if let Some(tab) =
        parties.tab.as_ref().filter(|_| rule(false) != Effect::Drop && request.route != Route::OwnNavigation)
    {
        let fresh = is_socket && daemon.ledger.with(&tab.id, |book| now_ms() < book.looked_ms + SOCKET_LOOK_MS);
        let looking = async {
            if (fresh || look(daemon, tab, false).await)
                && matches!(rule(false), Effect::Hold(..))
                && daemon.ledger.with(&tab.id, |book| book.lines.is_empty())
            {
                look(daemon, tab, true).await;
            }
        };
        stops_page = tokio::time::timeout(FOR_A_LOOK, looking).await.is_err();
    }
    let place =
        cut(&line(&crate::call::without_credentials(request.url.split(['?', '#']).next().unwrap_or_default())), 200);
    let what = if is_socket { format!("WebSocket traffic to {place}") } else { format!("{} {place}", request.method) };
    // The command that waits for this count finds any hold that follows, since nothing is awaited before it is made.
    let mut counted = Some(Counted(|| _ = count(-1)));
    loop {
        match rule(true) {
            Effect::Pass => return Verdict::Send(None),
            Effect::Drop => return Verdict::Swallow,
            Effect::Refuse if parties.gate(daemon) == Gate::Allow => return parties.ungated(daemon),
            Effect::Refuse => {
                let warning = Warning::payment_context_refused(format!(
                    "{what} was refused: in a checkout, a page may send only what an act causes"
                ));
                parties.tab.inspect(|tab| daemon.ledger.with(&tab.id, |book| book.notify(warning)));
                return Verdict::Stop;
            }
            Effect::Hold(kind, reason) => {
                let matter = Matter { kind, reason, request: Some(what.clone()), dialog: None, is_socket, stops_page };
                let asking = ask(daemon, &parties, matter, Some(&examined), abandoned.as_mut());
                let mut asking = std::pin::pin!(asking);
                let first = futures_util::poll!(asking.as_mut());
                counted.take();
                let verdict = if let std::task::Poll::Ready(verdict) = first { verdict } else { asking.await };
                if let Some(verdict) = verdict {
                    return verdict;
                }
            }
        }
    }
}

/// Calls its function when it is dropped.
struct Counted<F: FnMut()>(F);

impl<F: FnMut()> Drop for Counted<F> {
    fn drop(&mut self) {
        (self.0)();
    }
}

/// Does what `purchase.gate` says. `None` means that a person approved another of the act's requests, so this one must
/// be judged again.
async fn ask(
    daemon: &Arc<Daemon>,
    parties: &Parties,
    matter: Matter,
    request: Option<&Examined>,
    abandoned: impl Future<Output = ()>,
) -> Option<Verdict> {
    match parties.gate(daemon) {
        Gate::Allow => Some(parties.ungated(daemon)),
        Gate::Deny => {
            let refusal = purchase_denied(&daemon.ledger.change(|books| matter.summary(books, parties)));
            parties.owner.as_ref().inspect(|tab| daemon.ledger.with(&tab.id, |book| book.refusal = Some(refusal)));
            Some(Verdict::Stop)
        }
        Gate::Approve => match matter.raise(daemon, parties) {
            Some(Raised::Own(hold)) => Some(
                hold.verdict(request, abandoned).await.map_or(Verdict::Stop, |approved| Verdict::Send(Some(approved))),
            ),
            Some(Raised::Joined(mut released)) => {
                released.wait_for(|released| *released).await.is_err().then_some(Verdict::Stop)
            }
            None => Some(Verdict::Stop),
        },
    }
}

impl Parties {
    fn of(daemon: &Daemon, source: &Source, destination: Option<String>) -> Self {
        let mut tabs = daemon.fleet.tabs();
        tabs.retain(|tab| source.session.is_none_or(|session| session == tab.session.id));
        let in_act = |tab: &Arc<Tab>| daemon.ledger.with(&tab.id, |book| book.open_window().is_some());
        let sites: Vec<_> =
            source.pages.iter().map(|page| site(page)).chain([destination]).filter(Option::is_some).collect();
        let serves =
            || tabs.iter().filter(|tab| sites.contains(&site(&tab.url()))).max_by_key(|tab| in_act(tab)).cloned();
        // What a closed page left behind is nobody's.
        let tab = source.tab.clone().or_else(|| source.session.and_then(|_| serves()));
        let opener =
            tab.as_ref().and_then(|tab| tabs.iter().find(|other| Some(&other.id) == tab.opener.as_ref())).cloned();
        let owner = opener.filter(|opener| in_act(opener) && !tab.as_ref().is_some_and(in_act)).or(tab.clone());
        Self { tab, owner, session: source.session, pages: source.pages.clone(), tabs }
    }

    fn gate(&self, daemon: &Daemon) -> Gate {
        let settings = daemon.settings();
        let gate = match &self.tab {
            Some(tab) => daemon.gate_of(tab),
            // Without a tab it is not known whose it is, so the strictest gate applies.
            None => settings.profile_gates.values().copied().fold(settings.gate, Gate::max),
        };
        let is_bound = || {
            daemon.is_ruled(Class::PurchaseLike, self.pages.clone())
                || (self.tab.is_none() && (daemon.find_key(|_| true).is_some() || !daemon.runs.all().is_empty()))
        };
        if gate == Gate::Allow && is_bound() { Gate::Approve } else { gate }
    }

    fn ungated(&self, daemon: &Daemon) -> Verdict {
        self.owner.as_ref().inspect(|tab| daemon.ledger.with(&tab.id, |book| book.notify(ungated())));
        Verdict::Send(None)
    }

    fn in_context(&self, books: &Books, destination: Option<String>) -> bool {
        let sites: Vec<String> = self.pages.iter().filter_map(|page| site(page)).chain(destination).collect();
        let on_checkout = |url: &String| is_checkout_url(url) && site(url).is_some_and(|own| sites.contains(&own));
        sites.iter().any(|site| books.contexts.holds(self.session, site, now_ms()))
            || self.tabs.iter().map(|tab| tab.url()).chain(self.pages.first().cloned()).any(|url| on_checkout(&url))
    }

    /// What becomes of a request now. With `spend`, it is counted against an approved order that covers it.
    fn rule(&self, books: &mut Books, request: &Examined, route: Route, settings: &Settings, spend: bool) -> Effect {
        let mut page = Page::default();
        if let Some(tab) = &self.tab {
            let book = books.of(&tab.id);
            page = if book.document == Some(tab.document()) {
                book.page.clone()
            } else {
                Page::new(&tab.url(), &Signs::default())
            };
            let sent = tab.sent_forms();
            page = page.under(&settings.pack, &sent);
            page.marked.extend(sent.into_iter().filter(is_purchase_form));
        }
        let owner = self.owner.as_ref().map(|tab| (tab.url(), &*books.of(&tab.id)));
        let window = owner.as_ref().and_then(|(_, book)| book.open_window());
        let steps_approved = window.is_some_and(|window| window.steps_approved)
            || owner.as_ref().is_some_and(|(url, book)| book.steps_pass(url));
        if request.is_resent() && owner.as_ref().is_some_and(|(_, book)| book.has_ordered) {
            return Effect::Hold(HoldKind::Order, "second_order");
        }
        let act =
            owner.as_ref().and_then(|(_, book)| book.act()).or((route == Route::OwnNavigation).then(ActFacts::default));
        let in_context = settings.detection == Detection::Strict && self.in_context(books, request.site());
        let effect = request.judge(Situation { page: &page, act: act.as_ref(), in_context, steps_approved });

        let ordering = self.tab.iter().flat_map(|tab| [Some(&tab.id), tab.opener.as_ref()]).flatten();
        let mut covered = false;
        for tab in ordering.filter(|_| effect != Effect::Drop) {
            if let Some(order) =
                books.of(tab).order.as_mut().filter(|order| !covered && order.allowance.lasts(now_ms()))
            {
                if order.strayed && request.is_plain_order() && request.site() != order.site {
                    continue;
                }
                covered = if spend {
                    order.allowance.admits(request, now_ms())
                } else {
                    order.allowance.clone().admits(request, now_ms())
                };
                // What an approved order has already sent once is a second order, if it would be stopped at all.
                if !covered && effect != Effect::Pass {
                    return Effect::Hold(HoldKind::Order, "second_order");
                }
            }
        }
        if covered { Effect::Pass } else { effect }
    }
}
