//! Follows Chromium's pages, frames and workers, and hands each event to its tab.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use jawb_protocol::limit;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Session;
use super::cdp::{BROWSER, Cdp, Event};
use super::sources::{Maker, Sources};
use crate::tab::End;
use crate::{Guard, Tab};

/// Every new target waits until it has been set up.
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
struct About {
    session_id: Option<String>,
    target_info: Option<TargetInfo>,
    request_id: Option<String>,
    url: Option<String>,
}

#[derive(Default)]
struct Known {
    tabs: Vec<Arc<Tab>>,
    /// The tab of each DevTools session: its own, its frames' and its workers'.
    routes: HashMap<String, Arc<Tab>>,
    sessions: HashMap<String, Weak<Session>>,
}

/// All that Chromium has open.
pub struct Targets {
    pub cdp: Cdp,
    pub guard: Arc<dyn Guard>,
    pub sources: Mutex<Sources>,
    known: Mutex<Known>,
}

impl Targets {
    pub fn new(cdp: Cdp, guard: Arc<dyn Guard>) -> Self {
        Self { cdp, guard, sources: Mutex::default(), known: Mutex::default() }
    }

    pub fn tabs(&self) -> Vec<Arc<Tab>> {
        self.known.lock().tabs.iter().filter(|tab| !tab.is_closed()).cloned().collect()
    }

    pub fn tab_of_frame(&self, frame: &str) -> Option<Arc<Tab>> {
        self.known.lock().tabs.iter().find(|tab| tab.has_frame(frame)).cloned()
    }

    pub fn sessions(&self) -> Vec<Arc<Session>> {
        self.known.lock().sessions.values().filter_map(Weak::upgrade).collect()
    }

    pub fn adopt(&self, session: &Arc<Session>) {
        let mut known = self.known.lock();
        known.sessions.retain(|_, session| session.strong_count() > 0);
        known.sessions.insert(session.context.clone(), Arc::downgrade(session));
    }

    pub fn browser_died(&self) {
        self.tabs().iter().for_each(|tab| tab.end(End::BrowserDied));
    }

    pub fn handle(&self, event: &Event) -> Option<()> {
        match event.method {
            "Fetch.requestPaused" => self.intercept(event),
            "Target.attachedToTarget" => {
                let about: About = event.params()?;
                self.attached(event.session, &about.session_id?, &about.target_info?);
            }
            "Target.detachedFromTarget" => self.detached(&event.params::<About>()?.session_id?),
            "Target.targetInfoChanged" => {
                let info = event.params::<About>()?.target_info?;
                self.tab_of_frame(&info.target_id)?.set_title(&info.title);
            }
            "Browser.downloadWillBegin" => self.download_began(event)?,
            "Browser.downloadProgress" => self.download_progressed(event)?,
            method if method.starts_with("DOMStorage.") || method.starts_with("Storage.indexedDB") => {
                let tab = self.known.lock().routes.get(event.session).cloned();
                tab?.session.saving.as_ref()?.note(event)?;
            }
            "Network.webSocketCreated" | "Network.webSocketClosed" => {
                let About { request_id, url, .. } = event.params()?;
                let tab = self.known.lock().routes.get(event.session).cloned();
                self.note_socket(event.session, tab, request_id?, url.and_then(|url| url.parse().ok()));
            }
            _ => {
                let tab = self.known.lock().routes.get(event.session).cloned();
                tab?.handle(event)?;
            }
        }
        Some(())
    }

    fn attached(&self, parent: &str, session: &str, info: &TargetInfo) {
        let owner = self.known.lock().routes.get(parent).cloned();
        let tab = match (info.kind.as_str(), owner) {
            ("page", None) if self.sessions().iter().any(|own| own.hidden_url() == info.url) => None,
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
            let own = self.sessions().into_iter().find(|own| Some(&own.context) == info.browser_context_id.as_ref());
            let maker = Maker {
                tab: tab.as_ref().map(Arc::downgrade).unwrap_or_default(),
                session: own.map(|own| own.id),
                url: info.url.replacen("blob:", "", 1),
            };
            self.sources.lock().workers.insert(session.into(), (info.target_id.clone(), maker));
        }
        if is_worker || tab.is_some() {
            // The page's process keeps the latest bodies, for `network ID`.
            let kept =
                json!({ "maxTotalBufferSize": 8 << 20, "maxResourceBufferSize": 2 << 20, "maxPostDataSize": 8 << 10 });
            post("Network.enable", kept);
            post("Target.setAutoAttach", auto_attach());
        }
        if let Some(tab) = tab {
            tab.dress(session);
            post("Runtime.enable", json!({}));
            if !is_worker {
                ["Page.enable", "Log.enable", "Performance.enable", "WebMCP.enable"]
                    .into_iter()
                    .for_each(|method| post(method, json!({})));
                tab.session.saving.iter().for_each(|_| post("DOMStorage.enable", json!({})));
                post("Page.setInterceptFileChooserDialog", json!({ "enabled": true }));
                post("Runtime.addBinding", json!({ "name": "reportForm", "executionContextName": "jawb-forms" }));
                let watcher = json!({ "source": include_str!("../../page/watcher.js"), "worldName": "jawb-forms", "runImmediately": true });
                post("Page.addScriptToEvaluateOnNewDocument", watcher);
            }
            self.known.lock().routes.insert(session.to_owned(), tab);
        }
        self.cdp.post(session, "Runtime.runIfWaitingForDebugger", json!({}));
    }

    /// A tab for a new page, unless that is outside every session or past the limit.
    fn new_tab(&self, devtools: &str, info: &TargetInfo) -> Option<Arc<Tab>> {
        let opener = info.opener_id.as_deref().and_then(|opener| self.tab_of_frame(opener));
        let room = self.tabs().len() < limit::TABS;
        let mut known = self.known.lock();
        let session = known.sessions.get(info.browser_context_id.as_ref()?)?.upgrade().filter(|_| room)?;
        let tab = Tab::new(session, &info.target_id, devtools, opener.as_deref());
        known.tabs.push(tab.clone());
        Some(tab)
    }

    fn detached(&self, session: &str) {
        let mut known = self.known.lock();
        let mut ended = vec![session.to_owned()];
        if let Some(tab) = known.routes.remove(session).filter(|tab| tab.devtools == session) {
            tab.end(End::Closed);
            known.tabs.retain(|other| other.id != tab.id);
            ended.extend(known.routes.extract_if(|_, other| other.id == tab.id).map(|(session, _)| session));
        }
        drop(known);
        self.sources.lock().workers.retain(|own, _| !ended.contains(own));
        ended.iter().for_each(|session| self.cdp.abandon(session));
    }
}
