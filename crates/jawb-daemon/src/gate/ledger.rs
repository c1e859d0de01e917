//! What the gate remembers: each tab's page, its act's window, what a person has approved there, and what waits.

use std::collections::HashMap;
use std::sync::Arc;

use jawb_browser::{Sent, Tab};
use jawb_policy::purchase::context::{Contexts, site_of};
use jawb_policy::purchase::effect::Allowance;
use jawb_policy::purchase::page::{Page, is_checkout_url};
use jawb_protocol::facts::ActFacts;
use jawb_protocol::{Error, HoldKind, PendingId, Summary, TabId, Warning};
use parking_lot::Mutex;
use tokio::sync::watch;

use crate::call::Caller;
use crate::holds::Held;
use crate::now_ms;

const WINDOW_MS: u64 = 3000;
const STEPS_MS: u64 = 600_000;
const MOST_NOTICES: usize = 3;

/// A command, and the time in which what the page sends is taken for its doing.
#[derive(Clone)]
pub struct Window {
    /// Tells it from the tab's other windows.
    pub number: u64,
    pub caller: Caller,
    /// The same for a repeat of the command.
    pub fingerprint: String,
    pub summary: Summary,
    /// For an act. A navigation has none, so what its page sends by itself is outside any window.
    pub facts: Option<ActFacts>,
    pub sent: Sent,
    pub steps_approved: bool,
    /// Whether a hold of its own has ended without an approval. What the page then retries is refused unasked.
    pub refused: bool,
    /// `None` while the command runs.
    pub ends_ms: Option<u64>,
}

/// An approved order.
pub struct Order {
    pub allowance: Allowance,
    pub site: Option<String>,
    /// The other sites' frames that were showing before it, and so are no challenge.
    pub frames: Vec<String>,
    /// Whether the agent has since acted on another site's page, which may be a bank's or another shop's.
    pub strayed: bool,
}

/// A request, socket or dialog that is held.
#[derive(Clone)]
pub struct Waiting {
    pub held: Arc<Held>,
    pub window: Option<(u64, String)>,
    pub is_socket: bool,
    /// Whether the page's script is stopped until it is answered.
    pub stops_page: bool,
    pub announced: bool,
    /// Turns true once its approval is in the ledger, and closes when it has ended either way.
    pub released: watch::Receiver<bool>,
}

#[derive(Default)]
pub struct Book {
    /// The page as it was last looked at, and which document that was.
    pub page: Page,
    pub document: Option<u64>,
    pub looked_ms: u64,
    /// Its lines, if they were read then.
    pub lines: Vec<String>,
    pub window: Option<Window>,
    /// The site whose steps a person has approved, and until when.
    pub steps: Option<(Option<String>, u64)>,
    pub order: Option<Order>,
    pub has_ordered: bool,
    /// An act whose window a navigation has replaced before its end, and that end.
    pub lingering: Option<(ActFacts, u64)>,
    pub waiting: Vec<Waiting>,
    /// Why something that the running act caused was refused.
    pub refusal: Option<Error>,
    /// How many of its requests are being looked into.
    pub judging: usize,
    pub local_network: bool,
    notices: Vec<Warning>,
}

#[derive(Default)]
pub struct Books {
    pub contexts: Contexts,
    tabs: HashMap<TabId, Book>,
}

#[derive(Default)]
pub struct Ledger {
    books: Mutex<Books>,
    changed: watch::Sender<()>,
}

pub fn site(url: &str) -> Option<String> {
    site_of(&url.parse().ok()?)
}

impl Books {
    pub fn of(&mut self, tab: &TabId) -> &mut Book {
        self.tabs.entry(tab.clone()).or_default()
    }

    /// Whether the page of `tab` is in payment context.
    pub fn in_context(&self, tab: &Tab) -> bool {
        let url = tab.url();
        is_checkout_url(&url)
            || site(&url).is_some_and(|site| self.contexts.holds(Some(tab.session.id), &site, now_ms()))
    }

    /// Forgets the tabs that have closed.
    pub fn prune(&mut self, open: &[Arc<Tab>]) {
        self.tabs.retain(|id, _| open.iter().any(|tab| tab.id == *id));
    }
}

impl Book {
    pub fn open_window(&self) -> Option<&Window> {
        self.window.as_ref().filter(|window| window.ends_ms.is_none_or(|ends_ms| now_ms() < ends_ms))
    }

    /// The act in whose window the tab is.
    pub fn act(&self) -> Option<ActFacts> {
        let lingering = || self.lingering.clone().filter(|(_, ends_ms)| now_ms() < *ends_ms).map(|(facts, _)| facts);
        self.open_window().and_then(|window| window.facts.clone()).or_else(lingering)
    }

    /// Begins a command's window.
    pub fn begin(&mut self, window: Window) {
        let last = self.window.take();
        self.window = Some(Window { number: last.as_ref().map_or(0, |last| last.number + 1), ..window });
        self.lingering = last.and_then(|last| last.facts.zip(last.ends_ms)).or(self.lingering.take());
        // A refusal from before is no answer to this command.
        self.refusal
            .take()
            .into_iter()
            .for_each(|refusal| self.notify(Warning::payment_context_refused(refusal.message)));
    }

    pub fn steps_pass(&self, url: &str) -> bool {
        self.steps.as_ref().is_some_and(|(approved, ends_ms)| *approved == site(url) && now_ms() < *ends_ms)
    }

    /// Enters a person's approval of what was held at `url`.
    pub fn approve(&mut self, kind: HoldKind, steps: bool, url: &str) {
        self.window.iter_mut().for_each(|window| window.steps_approved = true);
        if steps {
            self.steps = Some((site(url), now_ms() + STEPS_MS));
        }
        if kind == HoldKind::Order {
            self.order = Some(Order {
                allowance: Allowance::new(now_ms()),
                site: site(url),
                frames: self.page.foreign_frames.clone(),
                strayed: false,
            });
            self.has_ordered = true;
        }
    }

    /// Leaves a warning for the tab's next command.
    pub fn notify(&mut self, warning: Warning) {
        if self.notices.len() < MOST_NOTICES && !self.notices.contains(&warning) {
            self.notices.push(warning);
        }
    }

    pub fn pending(&self) -> impl Iterator<Item = &Waiting> {
        self.waiting.iter().filter(|waiting| waiting.held.is_pending())
    }
}

/// While this lives, a tab's window stays open.
pub struct Acting<'a>(pub &'a Ledger, pub &'a TabId);

impl Drop for Acting<'_> {
    fn drop(&mut self) {
        self.0
            .with(self.1, |book| book.window.iter_mut().for_each(|window| window.ends_ms = Some(now_ms() + WINDOW_MS)));
    }
}

impl Ledger {
    /// Changes the books, and wakes whoever waits on them.
    pub fn change<T>(&self, change: impl FnOnce(&mut Books) -> T) -> T {
        let outcome = change(&mut self.books.lock());
        self.changed.send_replace(());
        outcome
    }

    pub fn with<T>(&self, tab: &TabId, change: impl FnOnce(&mut Book) -> T) -> T {
        self.change(|books| change(books.of(tab)))
    }

    /// Waits until `probe` gives something.
    pub async fn until<T>(&self, mut probe: impl FnMut(&mut Books) -> Option<T>) -> T {
        let mut changes = self.changed.subscribe();
        loop {
            if let Some(found) = probe(&mut self.books.lock()) {
                return found;
            }
            let _ = changes.changed().await;
        }
    }

    /// Waits until a hold keeps the page of `tab` from answering, if it ever does.
    pub async fn blocked(&self, tab: impl Fn() -> Option<Arc<Tab>>) -> Error {
        self.until(|books| {
            let tab = tab()?;
            books
                .of(&tab.id)
                .pending()
                .find(|waiting| waiting.stops_page || tab.is_navigating())
                .map(|waiting| waiting.held.required())
        })
        .await
    }

    /// Fails with the hold, if a request that this same command caused in one of `tabs` still waits.
    pub fn check_repeat(&self, tabs: &[Arc<Tab>], fingerprint: &str) -> Result<(), Error> {
        let same = |waiting: &&Waiting| waiting.window.as_ref().is_some_and(|(_, own)| own == fingerprint);
        let held = tabs.iter().find_map(|tab| {
            self.with(&tab.id, |book| book.pending().find(same).map(|waiting| waiting.held.required()))
        });
        held.map_or(Ok(()), Err)
    }

    /// Whether anything of `tab` is held.
    pub fn holds_any(&self, tab: &TabId) -> bool {
        self.with(tab, |book| book.pending().next().is_some())
    }

    /// The warnings that wait for the next command of `tab`. That command's own error is about `told`.
    pub fn notices(&self, tab: &TabId, told: Option<&PendingId>) -> Vec<Warning> {
        self.with(tab, |book| {
            book.waiting.retain(|waiting| waiting.held.is_open());
            let mut notices = std::mem::take(&mut book.notices);
            notices.extend(book.refusal.take().map(|refusal| Warning::payment_context_refused(refusal.message)));
            for Waiting { held, announced, .. } in &mut book.waiting {
                if !std::mem::replace(announced, true) && Some(&held.id) != told && held.is_pending() {
                    notices.push(held.announcement());
                }
            }
            notices
        })
    }
}
