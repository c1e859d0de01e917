//! One tab.

mod components;
mod device;
mod events;
mod family;
mod frames;
mod headers;
mod live;
mod logs;
mod metrics;
mod mocks;
mod navigate;
mod objects;
mod partial;
mod permissions;
mod problem;
mod script;
mod secrets;
mod settle;
mod state;
mod world;

use std::pin::pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Weak};
use std::time::Duration;

use jawb_protocol::facts::Route;
use jawb_protocol::text::{cut, line};
use jawb_protocol::{Code, Error, Reason, Result, TabId, TabInfo, hint};
use parking_lot::Mutex;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::sync::{OwnedMutexGuard, watch};
use tokio::time::{Instant, timeout};

pub(crate) use self::frames::FrameEntry;
pub use self::headers::HeaderValue;
pub use self::navigate::{Go, parse_url};
pub(crate) use self::problem::{load_failed, too_large_near_viewport};
pub(crate) use self::script::{AUDIT, ENCODER, SITE_TOOL, STORAGE};
pub use self::secrets::Credentials;
use self::secrets::Secrets;
pub(crate) use self::state::{Asker, DialogAnswers, End, Entry, FilesSent, PageTool, Pointer, Progress, State};
pub(crate) use self::world::{Node, World};
use crate::Session;
use crate::chromium::Fault;
use crate::chromium::cdp::{BROWSER, Failure};
use crate::origin::origin_of;
use crate::see::Memory;

/// After a command has timed out, a page that does not answer for this long is taken to be stuck in a script.
const FROZEN_AFTER: Duration = Duration::from_millis(300);
const TO_INTERRUPT: Duration = Duration::from_millis(700);
const VERY_MANY_NODES: f64 = 200_000.0;
const STOPPED_AFTER: Duration = Duration::from_millis(500);
const LONGEST_TITLE: usize = 150;

/// A page in a window of its own.
pub struct Tab {
    /// The tab's id.
    pub id: TabId,
    /// The tab whose page opened this tab.
    pub opener: Option<TabId>,
    /// The opener, the opener's opener, and so on.
    pub openers: Vec<TabId>,
    /// The session that holds the tab's cookies and storage.
    pub session: Arc<Session>,
    /// Chromium's id of the page, and of its main frame.
    pub(crate) target: String,
    /// The DevTools session of the main frame.
    pub(crate) devtools: String,
    state: watch::Sender<State>,
    pub(crate) memory: Mutex<Memory>,
    pub(crate) secrets: Secrets,
    pub(crate) family: Arc<family::Family>,
    mocks: Mutex<mocks::TabMocks>,
    /// A popup shares them with its opener.
    headers: Arc<Mutex<Vec<HeaderValue>>>,
    queue: Arc<tokio::sync::Mutex<()>>,
    is_spare: AtomicBool,
    weak_self: Weak<Self>,
}

impl Tab {
    pub(crate) fn new(session: Arc<Session>, target: &str, devtools: &str, opener: Option<&Tab>) -> Arc<Self> {
        let tab = Arc::new_cyclic(|weak_self| Self {
            weak_self: weak_self.clone(),
            id: TabId::random(),
            opener: opener.map(|opener| opener.id.clone()),
            openers: opener
                .iter()
                .flat_map(|opener| [&opener.id].into_iter().chain(&opener.openers))
                .cloned()
                .collect(),
            session,
            target: target.into(),
            devtools: devtools.into(),
            state: watch::Sender::new(State::new(target, devtools, opener.map(Tab::url))),
            memory: Mutex::default(),
            secrets: opener.map(|opener| opener.secrets.for_popup()).unwrap_or_default(),
            family: opener.map(|opener| opener.family.clone()).unwrap_or_default(),
            mocks: Mutex::default(),
            headers: opener.map(|opener| opener.headers.clone()).unwrap_or_default(),
            queue: Arc::default(),
            is_spare: AtomicBool::new(false),
        });
        if let Some(opener) = opener {
            tab.family.note_popup(opener.is_mocked(), opener.secrets.has_had_site_tool(opener.document()));
            let expected_download = opener.state().input.expected_download();
            tab.update(|state| state.input.expect_download(expected_download));
            opener.update(|state| {
                state.navigation.stop_expecting();
                state.unreported.add_popup(&tab);
            });
        }
        tab
    }

    /// Another handle to the tab, for a task that outlives its caller.
    pub(crate) fn shared(&self) -> Option<Arc<Self>> {
        self.weak_self.upgrade()
    }

    /// Reads the tab's state. Events wait while the result is held, so it must not be held across an `await`.
    pub(crate) fn state(&self) -> watch::Ref<'_, State> {
        self.state.borrow()
    }

    /// Changes the tab's state, and wakes the commands that are waiting on it.
    pub(crate) fn update<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut result = None;
        self.state.send_modify(|state| result = Some(change(state)));
        result.expect("send_modify always runs its closure")
    }

    /// Waits until earlier commands on this tab have finished. Later commands wait until the guard is dropped.
    pub async fn turn(&self) -> OwnedMutexGuard<()> {
        self.queue.clone().lock_owned().await
    }

    /// The page's address.
    pub fn url(&self) -> String {
        self.state().navigation.url().to_owned()
    }

    /// What `tabs` shows. This makes no call into the page.
    pub fn info(&self) -> TabInfo {
        let state = self.state();
        TabInfo {
            tab: self.id.clone(),
            url: state.navigation.url().to_owned(),
            title: state.navigation.title().to_owned(),
            current: false,
            opener: self.opener.clone(),
            session: self.session.name.clone(),
            incognito: self.session.saving.is_none(),
            profile: self.session.profile().map(String::from),
            crashed: matches!(state.end(), Some(End::Crashed | End::BrowserDied)),
        }
    }

    /// A spare tab is not among the browser's tabs, and all its requests are refused.
    pub fn set_spare(&self, is_spare: bool) {
        self.is_spare.store(is_spare, Ordering::SeqCst);
    }

    pub(crate) fn is_spare(&self) -> bool {
        self.is_spare.load(Ordering::SeqCst)
    }

    /// Closes the tab, without running the page's `beforeunload` handlers.
    pub fn close(&self) {
        self.end(End::Closed);
        self.session.cdp.post(BROWSER, "Target.closeTarget", json!({ "targetId": self.target }));
    }

    /// Whether the tab has been closed.
    pub fn is_closed(&self) -> bool {
        self.state().end() == Some(End::Closed)
    }

    /// Waits until the tab has closed or crashed, and returns the error for a command that was using the tab.
    pub async fn ended(&self) -> Error {
        let _ = self.state.subscribe().wait_for(|state| state.end().is_some()).await;
        self.ended_error()
    }

    /// Whether the process behind a DevTools session is stuck in a script.
    async fn is_frozen(&self, devtools: &str, patience: Duration) -> bool {
        let probe = self.session.cdp.run(devtools, "Runtime.evaluate", json!({ "expression": "0" }));
        timeout(patience, probe).await.is_err()
    }

    /// Stops the load or the script that made a command time out, and says what held the page up.
    pub async fn recover(&self) -> Option<&'static str> {
        let was_navigating = self.is_navigating();
        if was_navigating {
            self.session.cdp.post(&self.devtools, "Page.stopLoading", json!({}));
        }
        if self.session.watchdog.is_silent() {
            return Some("Chromium itself does not answer, and jawb replaces it once that has lasted 15 s");
        }
        if was_navigating {
            return Some("the server did not answer, or sent too little to show, so the load was stopped");
        }
        let sessions = self.state().frames.devtools_sessions();
        let causes = futures_util::future::join_all(sessions.iter().map(|session| self.free_process(session))).await;
        causes.into_iter().flatten().next()
    }

    /// Stops the script that keeps the process behind a DevTools session from answering, if there is one.
    async fn free_process(&self, devtools: &str) -> Option<&'static str> {
        let cdp = &self.session.cdp;
        let mut idle = pin!(cdp.run(devtools, "Runtime.evaluate", json!({ "expression": "0" })));
        if timeout(FROZEN_AFTER, &mut idle).await.is_ok() {
            return None;
        }
        // Chromium answers this call in the middle of a script, but not in the middle of parsing or layout.
        // A new tab is already closing when its first page has timed out, and `Self::metrics` would then send nothing.
        let asking = cdp.call::<metrics::Metrics>(devtools, "Performance.getMetrics", json!({}));
        let Ok(Ok(metrics)) = timeout(TO_INTERRUPT, asking).await else {
            return Some("the page's process does not answer, and may be frozen or drawing a very large page");
        };
        // An idle page must not get the call below, because it would kill the page's next script.
        if timeout(FROZEN_AFTER / 3, idle).await.is_ok() {
            return None;
        }
        cdp.post(devtools, "Runtime.terminateExecution", json!({}));
        // In such a page, the script that was running may well have been jawb's own.
        if metrics.get("Nodes") > Some(VERY_MANY_NODES) {
            return Some("the page is very large, and reading it or running its script took too long");
        }
        Some("a script did not end, so it was stopped")
    }

    pub(crate) fn end(&self, end: End) {
        self.update(|state| state.set_end(end));
        let sessions = self.state().frames.devtools_sessions();
        for session in sessions {
            self.session.cdp.abandon(&session);
        }
    }

    /// Whether the main frame is waiting for a server. The page answers no call until the server has answered.
    pub fn is_navigating(&self) -> bool {
        self.state().navigation.is_pending()
    }

    /// A number that changes whenever the main frame gets a new document.
    pub fn document(&self) -> u64 {
        self.state().navigation.document()
    }

    /// Resolves once the main frame has a later document than `document`.
    pub async fn has_left(&self, document: u64) {
        let _ = self.state.subscribe().wait_for(|state| state.navigation.document() > document).await;
    }

    /// Resolves once the main frame waits for a server.
    pub async fn begins_to_leave(&self) {
        let _ = self.state.subscribe().wait_for(|state| state.navigation.is_pending()).await;
    }

    /// Whether the page stands still in a synchronous request to `url`.
    ///
    /// Chromium does not say which requests are synchronous. It answers the call below even in the middle of a long
    /// script, so a page that has an open `XMLHttpRequest` and stays silent is waiting for that request.
    pub async fn is_stopped_in_request(&self, url: &str) -> bool {
        let Some(devtools) = self.state().logs.open_xhr_to(url).map(|request| request.devtools.clone()) else {
            return false;
        };
        let probe = self.session.cdp.run(&devtools, "Performance.getMetrics", json!({}));
        timeout(STOPPED_AFTER, probe).await.is_err()
    }

    /// `METHOD URL` of a write that has left the browser, had not ended by `began`, and failed or has no response yet.
    /// The server may have acted on it.
    pub fn unanswered_write_since(&self, began: Instant) -> Option<String> {
        let name = self.state().writes.unanswered_since(began)?.to_owned();
        Some(cut(&self.redact(&name), 160))
    }

    /// How many of this tab's writes to the origin of `url` are paused, or have been sent and have no response yet.
    pub fn open_writes_to(&self, url: &str) -> usize {
        origin_of(url).map_or(0, |origin| self.state().writes.open_to(&origin))
    }

    pub(crate) fn navigation_route(&self) -> Route {
        if self.state().navigation.is_by_agent() { Route::OwnNavigation } else { Route::Navigation }
    }

    /// The page's address, followed by the address of `frame` unless that is the main frame. A blank popup gives its
    /// opener's address as its own.
    pub(crate) fn addresses(&self, frame: &str) -> Vec<String> {
        let state = self.state();
        let top = state.navigation.attributed_url();
        let inner = if frame == self.target { None } else { state.frames.url(frame) };
        [top].into_iter().chain(inner).map(|url| url.replacen("blob:", "", 1)).collect()
    }

    /// Whether a `download` is waiting for the file that its click brings to this tab.
    pub(crate) fn expects_download(&self) -> bool {
        self.state().input.expected_download().strong_count() > 0
    }

    pub(crate) fn is_scriptless(&self) -> bool {
        self.state().emulation.is_scriptless()
    }

    pub(crate) fn has_frame(&self, frame: &str) -> bool {
        self.state().frames.contains(frame)
    }

    pub(crate) fn set_title(&self, title: &str) -> String {
        let title = cut(&self.session.guard.conceal(&line(title)), LONGEST_TITLE);
        self.update(|state| state.navigation.set_title(title.clone()));
        title
    }

    /// Waits until `condition` is true of the state. Fails if the tab ends first.
    pub(crate) async fn wait_until(&self, condition: impl Fn(&State) -> bool) -> Result<()> {
        let mut changes = self.state.subscribe();
        let alive = changes
            .wait_for(|state| state.end().is_some() || condition(state))
            .await
            .is_ok_and(|state| state.end().is_none());
        if alive { Ok(()) } else { Err(self.ended_error()) }
    }

    /// Sends a DevTools call to the main frame now, and returns its reply to wait for.
    pub(crate) fn call<T: DeserializeOwned>(
        &self,
        method: &str,
        params: Value,
    ) -> impl Future<Output = Result<T>> + use<'_, T> {
        self.call_in(&self.devtools, method, params)
    }

    pub(crate) fn call_in<T: DeserializeOwned>(
        &self,
        devtools: &str,
        method: &str,
        params: Value,
    ) -> impl Future<Output = Result<T>> + use<'_, T> {
        let has_ended = self.state().end().is_some();
        let reply = if has_ended { None } else { Some(self.session.cdp.call(devtools, method, params)) };
        async move {
            match reply.ok_or_else(|| self.ended_error())?.await {
                Ok(result) => Ok(result),
                Err(_) if self.state().end().is_some() || !self.session.cdp.is_open() => Err(self.ended_error()),
                Err(Failure::Gone) => Err(problem::document_gone()),
                Err(Failure::Refused(cause)) => Err(problem::refused(&cause)),
            }
        }
    }

    fn ended_error(&self) -> Error {
        let again = hint![run("open URL"), " for a new tab."];
        match self.state().end() {
            Some(End::Closed) => {
                let hint = hint![run("tabs"), " to see the open ones."];
                Error::new(Code::NotFound, format!("tab {} has closed", self.id), hint).with_reason(Reason::TabClosed)
            }
            Some(End::Crashed) => Error::new(Code::TabCrashed, format!("the page in {} crashed", self.id), again)
                .with_reason(Reason::PageCrashed),
            _ => {
                let fault = self.session.watchdog.fault();
                let cause = match fault {
                    Some(fault) => format!("{}, so jawb stopped Chromium", fault.describe()),
                    None => "Chromium exited".into(),
                };
                let losses = match fault {
                    Some(Fault::DataDirectoryLost) => "The logins, secrets and settings went with that directory",
                    _ => "A profile has what its last finished command stored, and incognito sessions have ended",
                };
                let hint =
                    hint![run("open URL"), " for a new tab. {losses}. An act that was running may have happened."];
                Error::new(Code::TabCrashed, format!("{cause}, and its tabs are lost"), hint)
                    .with_reason(Reason::BrowserExited)
            }
        }
    }
}
