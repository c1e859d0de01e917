//! Reaches an origin's storage through an empty page of that origin. The page is not a tab, and contacts no server.

use std::time::Duration;

use jawb_protocol::state::Parts;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Reason, Result};
use serde_json::{Value, json};

use super::browser_failed;
use crate::Session;
use crate::chromium::cdp::{BROWSER, Cdp, Failure};
use crate::tab::STORAGE;

const PATIENCE: Duration = Duration::from_secs(20);
/// How many hidden pages are remembered. A page that is closing may still request its icon, so it cannot be forgotten
/// at once.
const REMEMBERED: usize = 256;

/// A page that is no tab. It closes when this is dropped.
pub struct HiddenPage {
    cdp: Cdp,
    target: String,
    /// Its DevTools session.
    pub devtools: String,
}

impl Drop for HiddenPage {
    fn drop(&mut self) {
        self.cdp.post(BROWSER, "Target.closeTarget", json!({ "targetId": self.target }));
    }
}

impl Session {
    /// The address at which a hidden page starts. No web page can know this address.
    pub(crate) fn hidden_url(&self) -> String {
        format!("about:blank#{}", self.context)
    }

    pub(crate) async fn open_hidden(&self) -> Result<HiddenPage, Failure> {
        let text = |reply: Value, field: &str| reply[field].as_str().unwrap_or_default().to_owned();
        let create = |how: &str| {
            let options = json!({ "url": self.hidden_url(), "browserContextId": self.context, how: true });
            self.cdp.call(BROWSER, "Target.createTarget", options)
        };
        let created = match create("hidden").await {
            // Chromium creates a hidden page only when the session already has another page.
            Err(Failure::Refused(_)) => create("newWindow").await,
            created => created,
        };
        let mut page =
            HiddenPage { cdp: self.cdp.clone(), target: text(created?, "targetId"), devtools: String::new() };
        self.hidden.lock().push_front(page.target.clone());
        self.hidden.lock().truncate(REMEMBERED);
        let attach = json!({ "targetId": page.target, "flatten": true });
        page.devtools = text(self.cdp.call(BROWSER, "Target.attachToTarget", attach).await?, "sessionId");
        Ok(page)
    }

    /// Calls a function of `storage.js` at `origin`. The kinds of storage in `emptied` are cleared first.
    pub(super) async fn call_hidden(
        &self,
        origin: &str,
        emptied: Option<&str>,
        function: &str,
        args: Value,
    ) -> Result<Value> {
        let cdp = &self.cdp;
        let calling = async {
            let page = self.open_hidden().await?;
            let devtools = &page.devtools;
            // The site's service worker would serve the real page instead of an empty one.
            cdp.post(devtools, "Network.enable", json!({}));
            cdp.run(devtools, "Network.setBypassServiceWorker", json!({ "bypass": true })).await?;
            if let Some(kinds) = emptied {
                let what = json!({ "origin": origin, "storageTypes": kinds });
                cdp.run(devtools, "Storage.clearDataForOrigin", what).await?;
            }
            cdp.run(devtools, "Page.navigate", json!({ "url": origin })).await?;
            let expression = format!("{}.{function}(...{args})", STORAGE);
            let call = json!({ "expression": expression, "awaitPromise": true, "returnByValue": true });
            cdp.call::<Value>(devtools, "Runtime.evaluate", call).await
        };
        let mut answer = match tokio::time::timeout(PATIENCE, calling).await {
            Ok(Ok(answer)) => answer,
            Ok(Err(Failure::Refused(cause))) => return Err(browser_failed(&excerpt(&cause))),
            Ok(Err(Failure::Gone)) => return Err(browser_failed("its page closed")),
            Err(_) => return Err(browser_failed("it took too long")),
        };
        if answer.get("exceptionDetails").is_none() {
            return Ok(answer["result"]["value"].take());
        }
        let details = &answer["exceptionDetails"];
        let messages = [&details["exception"]["description"], &details["text"]];
        let thrown = messages.into_iter().find_map(|text| text.as_str()?.lines().next()).unwrap_or_default();
        let message = format!("the browser does not take the storage of {origin}: {}", excerpt(thrown));
        Err(Error::new(Code::Config, message, "Try again.").with_reason(Reason::RestoreFailed))
    }

    /// Replaces the storage of `origin` in this session with `parts`. If `databases` is false, only localStorage is
    /// replaced.
    pub async fn place_storage(&self, origin: &str, parts: &Parts, databases: bool) -> Result<()> {
        let kinds = if databases { "local_storage,indexeddb" } else { "local_storage" };
        self.call_hidden(origin, Some(kinds), "restoreStorage", json!([origin, parts])).await.map(drop)
    }
}
