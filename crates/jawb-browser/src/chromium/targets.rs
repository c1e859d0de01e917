//! Follows Chromium's pages, frames and workers, and hands each event to its tab.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use jawb_protocol::limit;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Session;
use super::cdp::{BROWSER, Cdp, Event};
use super::sources::{Initiator, Sources};
use crate::tab::End;
use crate::{Guard, Tab};

/// The parameters that make every new target wait until jawb has set it up.
pub fn auto_attach() -> Value {
    json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true })
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TargetInfo {
    target_id: String,
    #[serde(rename = "type")]
    kind: String,
    title: String,
    url: String,
    opener_id: Option<String>,
    browser_context_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Params {
    session_id: Option<String>,
    target_info: Option<TargetInfo>,
    request_id: Option<String>,
    url: Option<String>,
}

#[derive(Default)]
struct Registry {
    tabs: Vec<Arc<Tab>>,
    /// The tab that each DevTools session belongs to. A tab has a session for its page, and for some frames and
    /// workers.
    routes: HashMap<String, Arc<Tab>>,
    sessions: HashMap<String, Weak<Session>>,
}

/// Every page, frame and worker that Chromium has open.
pub struct Targets {
    pub cdp: Cdp,
    pub guard: Arc<dyn Guard>,
    pub sources: Mutex<Sources>,
    registry: Mutex<Registry>,
}

impl Targets {
    pub fn new(cdp: Cdp, guard: Arc<dyn Guard>) -> Self {
        Self { cdp, guard, sources: Mutex::default(), registry: Mutex::default() }
    }

    pub fn tabs(&self) -> Vec<Arc<Tab>> {
        self.registry.lock().tabs.iter().filter(|tab| !tab.is_closed() && !tab.is_spare()).cloned().collect()
    }

    pub fn tab_of_frame(&self, frame: &str) -> Option<Arc<Tab>> {
        self.registry.lock().tabs.iter().find(|tab| tab.has_frame(frame)).cloned()
    }

    pub fn sessions(&self) -> Vec<Arc<Session>> {
        self.registry.lock().sessions.values().filter_map(Weak::upgrade).collect()
    }

    pub fn adopt(&self, session: &Arc<Session>) {
        let mut registry = self.registry.lock();
        registry.sessions.retain(|_, session| session.strong_count() > 0);
        registry.sessions.insert(session.context.clone(), Arc::downgrade(session));
    }

    pub fn browser_died(&self) {
        let tabs = self.registry.lock().tabs.clone();
        for tab in tabs.iter().filter(|tab| !tab.is_closed()) {
            tab.end(End::BrowserDied);
        }
    }

    pub fn handle(&self, event: &Event) -> Option<()> {
        match event.method {
            "Fetch.requestPaused" => self.intercept(event),
            "Fetch.authRequired" => self.answer_challenge(event)?,
            "Target.attachedToTarget" => {
                let params: Params = event.params()?;
                self.attached(event.session, &params.session_id?, &params.target_info?);
            }
            "Target.detachedFromTarget" => self.detached(&event.params::<Params>()?.session_id?),
            "Target.targetInfoChanged" => {
                let info = event.params::<Params>()?.target_info?;
                self.tab_of_frame(&info.target_id)?.set_title(&info.title);
            }
            "Browser.downloadWillBegin" => self.download_began(event)?,
            "Browser.downloadProgress" => self.download_progressed(event)?,
            method if method.starts_with("DOMStorage.") || method.starts_with("Storage.indexedDB") => {
                let tab = self.registry.lock().routes.get(event.session).cloned();
                tab?.session.saving.as_ref()?.note(event)?;
            }
            "Network.webSocketCreated" | "Network.webSocketClosed" => {
                let Params { request_id, url, .. } = event.params()?;
                let tab = self.registry.lock().routes.get(event.session).cloned();
                self.note_socket(event.session, tab.clone(), request_id?, url.and_then(|url| url.parse().ok()));
                tab?.handle(event)?;
            }
            _ => {
                let tab = self.registry.lock().routes.get(event.session).cloned();
                tab?.handle(event)?;
            }
        }
        Some(())
    }

    fn attached(&self, parent: &str, session: &str, info: &TargetInfo) {
        let owner = self.registry.lock().routes.get(parent).cloned();
        let tab = match (info.kind.as_str(), owner) {
            ("page", None) if self.sessions().iter().any(|session| session.hidden_url() == info.url) => None,
            ("page", None) => match self.new_tab(session, info) {
                Some(tab) => Some(tab),
                None => return self.cdp.post(BROWSER, "Target.closeTarget", json!({ "targetId": info.target_id })),
            },
            ("iframe", Some(tab)) => {
                tab.adopt_frame(&info.target_id, session);
                Some(tab)
            }
            (_, owner) => owner.filter(|_| info.kind == "worker"),
        };
        let post = |method, params| self.cdp.post(session, method, params);
        let is_worker = info.kind.ends_with("worker");
        if is_worker {
            let worker_session =
                self.sessions().into_iter().find(|session| Some(&session.context) == info.browser_context_id.as_ref());
            let initiator = Initiator {
                tab: tab.as_ref().map(Arc::downgrade).unwrap_or_default(),
                session: worker_session.map(|session| session.id),
                url: info.url.replacen("blob:", "", 1),
            };
            self.sources.lock().add_worker(session, &info.target_id, initiator);
        }
        if is_worker || tab.is_some() {
            // The page's process keeps the latest bodies, so that `network ID` can show them.
            let buffers =
                json!({ "maxTotalBufferSize": 8 << 20, "maxResourceBufferSize": 2 << 20, "maxPostDataSize": 8 << 10 });
            post("Network.enable", buffers);
            post("Target.setAutoAttach", auto_attach());
        }
        if let Some(tab) = tab {
            tab.apply_emulation(session);
            post("Runtime.enable", json!({}));
            if !is_worker {
                for method in ["Page.enable", "Log.enable", "Performance.enable", "WebMCP.enable"] {
                    post(method, json!({}));
                }
                if tab.session.saving.is_some() {
                    post("DOMStorage.enable", json!({}));
                }
                post("Page.setInterceptFileChooserDialog", json!({ "enabled": !tab.session.is_persons }));
                post("Runtime.addBinding", json!({ "name": "reportForm", "executionContextName": "jawb-forms" }));
                let source = include_str!("../../page/watcher.js");
                let watcher = json!({ "source": source, "worldName": "jawb-forms", "runImmediately": true });
                post("Page.addScriptToEvaluateOnNewDocument", watcher);
                if !tab.session.has_windows {
                    post("Runtime.addBinding", json!({ "name": "reportPasskey" }));
                    let canceller = json!({ "source": include_str!("../../page/passkeys.js"), "runImmediately": true });
                    post("Page.addScriptToEvaluateOnNewDocument", canceller);
                }
            }
            if info.kind == "page" {
                tab.prepare_script();
            }
            self.registry.lock().routes.insert(session.to_owned(), tab);
        }
        self.cdp.post(session, "Runtime.runIfWaitingForDebugger", json!({}));
    }

    /// Creates the tab for a new page. Returns `None` if the page is in no session, or if there are too many tabs.
    fn new_tab(&self, devtools: &str, info: &TargetInfo) -> Option<Arc<Tab>> {
        let opener = match &info.opener_id {
            Some(opener) => self.tab_of_frame(opener),
            // This is how `open_tab` begins a tab.
            None if info.url == "about:blank" => None,
            None => self.likely_opener(info.browser_context_id.as_deref()?),
        };
        if self.tabs().len() >= limit::TABS {
            return None;
        }
        let mut registry = self.registry.lock();
        let session = registry.sessions.get(info.browser_context_id.as_ref()?)?.upgrade()?;
        let tab = Tab::new(session, &info.target_id, devtools, opener.as_deref());
        registry.tabs.push(tab.clone());
        Some(tab)
    }

    /// The tab that has opened a page for which Chromium names no opener, as after a click with Control held down.
    /// Without an opener, the page's requests would not count as that click's, and the page would have no owner.
    fn likely_opener(&self, context: &str) -> Option<Arc<Tab>> {
        let in_session = self.tabs().into_iter().filter(|tab| tab.session.context == context);
        let ranked = in_session.filter_map(|tab| {
            let rank = tab.state().input.rank_as_opener()?;
            Some((rank, tab))
        });
        ranked.max_by_key(|(rank, _)| *rank).map(|(_, tab)| tab)
    }

    fn detached(&self, session: &str) {
        let mut registry = self.registry.lock();
        let mut ended = vec![session.to_owned()];
        if let Some(tab) = registry.routes.remove(session).filter(|tab| tab.devtools == session) {
            tab.end(End::Closed);
            registry.tabs.retain(|other| other.id != tab.id);
            ended.extend(registry.routes.extract_if(|_, other| other.id == tab.id).map(|(session, _)| session));
        }
        drop(registry);
        for session in &ended {
            self.sources.lock().remove_worker(session);
            self.cdp.abandon(session);
        }
    }
}
