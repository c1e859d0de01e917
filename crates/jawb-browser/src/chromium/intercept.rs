//! Hands each paused request to the guard, with all that is known of where it comes from.

use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use jawb_protocol::Error;
use jawb_protocol::facts::{Body, Request, Route};
use serde::Deserialize;
use serde_json::json;

use super::cdp::{BROWSER, Cdp, Event};
use super::targets::Targets;
use crate::Source;
use crate::origin::origin_of;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Notice {
    request_id: String,
    request: Sent,
    #[serde(default)]
    frame_id: String,
    resource_type: String,
    redirected_request_id: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Sent {
    url: String,
    method: String,
    headers: HashMap<String, String>,
    #[serde(default)]
    has_post_data: bool,
    #[serde(default)]
    post_data_entries: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    bytes: Option<String>,
}

impl Sent {
    fn body(&self) -> Body {
        let parts: Vec<_> =
            self.post_data_entries.iter().map(|entry| BASE64_STANDARD.decode(entry.bytes.as_ref()?).ok()).collect();
        match (parts.iter().all(Option::is_some), parts.is_empty()) {
            (_, true) if !self.has_post_data => Body::None,
            (_, true) => Body::Opaque,
            (true, _) => Body::Bytes(parts.into_iter().flatten().flatten().collect()),
            // A NUL stands for each part that cannot be seen, so that the rest is still searched.
            (false, _) => Body::Bytes(parts.into_iter().flat_map(|part| part.unwrap_or(vec![0])).collect()),
        }
    }
}

/// A request of which nothing has been sent. Unless it is told to proceed, it never is.
pub struct Paused {
    /// The request.
    pub request: Request,
    /// Where it comes from.
    pub source: Source,
    cdp: Cdp,
    /// Chromium's id of it, until it has been answered.
    id: Option<String>,
}

impl Paused {
    /// Sends it as it was, and for a page, once its origin's storage is back. The future says whether the page still
    /// wanted it, and need not be awaited.
    pub fn proceed(self) -> BoxFuture<'static, bool> {
        let tab =
            self.source.tab.clone().filter(|tab| self.request.route != Route::Fetch && tab.session.saving.is_some());
        let Some((tab, origin)) = tab.zip(origin_of(&self.request.url)) else { return self.send().boxed() };
        let restoring = tokio::spawn(async move {
            match tab.approach(&origin).await {
                Ok(()) => self.send().await,
                Err(error) => {
                    self.refuse(error);
                    false
                }
            }
        });
        restoring.map(Result::unwrap_or_default).boxed()
    }

    fn send(mut self) -> impl Future<Output = bool> + use<> {
        let reply = self.cdp.run(BROWSER, "Fetch.continueRequest", json!({ "requestId": self.id.take() }));
        async { reply.await.is_ok() }
    }

    /// Refuses it, and tells its tab why.
    pub fn refuse(self, why: Error) {
        let navigation = matches!(self.request.route, Route::Navigation | Route::OwnNavigation);
        if let Some(tab) = &self.source.tab {
            tab.note_refusal(navigation, why);
        }
    }

    /// Does not send it, and tells the page that it arrived, so that nothing waits for it or retries.
    pub fn swallow(mut self) {
        let origin = Some(self.request.header("origin")).filter(|origin| !origin.is_empty()).unwrap_or("*");
        let headers = [("access-control-allow-origin", origin), ("access-control-allow-credentials", "true")];
        let headers = headers.map(|(name, value)| json!({ "name": name, "value": value }));
        let answer = json!({ "requestId": self.id.take(), "responseCode": 204, "responseHeaders": headers });
        self.cdp.post(BROWSER, "Fetch.fulfillRequest", answer);
    }
}

impl Drop for Paused {
    fn drop(&mut self) {
        // An aborted navigation leaves the page as it was, with all that was typed.
        let reason = if self.request.route == Route::Fetch { "BlockedByClient" } else { "Aborted" };
        if let Some(id) = self.id.take() {
            self.cdp.post(BROWSER, "Fetch.failRequest", json!({ "requestId": id, "errorReason": reason }));
        }
    }
}

impl Targets {
    pub fn intercept(&self, event: &Event) {
        // Without its id it stays paused, which is a refusal too.
        let Some(notice) = event.params::<Notice>() else { return };
        if self.sessions().iter().any(|session| session.hidden.lock().contains(&notice.frame_id)) {
            // A hidden page needs only its origin, and no server hears of it.
            let html = json!([{ "name": "content-type", "value": "text/html" }]);
            let empty =
                json!({ "requestId": notice.request_id, "responseCode": 200, "responseHeaders": html, "body": "" });
            return self.cdp.post(BROWSER, "Fetch.fulfillRequest", empty);
        }
        let body = notice.request.body();
        let Sent { url, method, headers, .. } = notice.request;
        let headers: HashMap<_, _> = headers.into_iter().map(|(name, value)| (name.to_lowercase(), value)).collect();
        let mut source = self.source_of(&notice.frame_id);
        let is_decoration = matches!(notice.resource_type.as_str(), "Image" | "Font" | "Media" | "Script");
        if is_decoration && source.tab.as_ref().is_some_and(|tab| tab.is_scriptless()) {
            return self.cdp.post(
                BROWSER,
                "Fetch.failRequest",
                json!({ "requestId": notice.request_id, "errorReason": "Aborted" }),
            );
        }
        let is_document = notice.resource_type == "Document";
        let route = match &source.tab {
            Some(tab) if is_document && notice.frame_id == tab.target => tab.navigation_route(),
            _ if is_document => Route::Frame,
            // A service worker passes a navigation on as a request of its own.
            None if headers.get("accept").is_some_and(|accept| accept.starts_with("text/html,")) => {
                let own = self.tabs().iter().any(|tab| {
                    Some(tab.session.id) == source.session && tab.navigation_route() == Route::OwnNavigation
                });
                if own { Route::OwnNavigation } else { Route::Navigation }
            }
            _ => Route::Fetch,
        };
        if route == Route::OwnNavigation {
            source.pages.clear();
        } else if source.tab.is_none() || route == Route::Fetch {
            // A page that is unloading is no longer its tab's.
            source.pages.extend(["referer", "origin"].iter().filter_map(|name| headers.get(*name).cloned()));
        }
        let (id, previous) = self.hop(&notice.request_id, notice.redirected_request_id.as_deref(), &url);
        source.pages.extend(previous);
        let request = Request { id, method: method.to_uppercase(), url, headers, body, route };
        self.guard.request(Paused { request, source, cdp: self.cdp.clone(), id: Some(notice.request_id) });
    }
}
