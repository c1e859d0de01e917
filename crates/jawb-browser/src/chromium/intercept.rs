//! Hands each paused request to the guard, together with where the request comes from.

use std::collections::HashMap;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use jawb_protocol::Error;
use jawb_protocol::facts::{Body, Request, Route};
use serde::Deserialize;
use serde_json::json;

use super::cdp::{BROWSER, Cdp, Event};
use super::inline_files::Header;
use super::targets::Targets;
use crate::origin::origin_of;
use crate::{Source, Tab};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RequestPaused {
    request_id: String,
    request: ChromiumRequest,
    #[serde(default)]
    frame_id: String,
    resource_type: String,
    redirected_request_id: Option<String>,
    network_id: Option<String>,
    /// A request that has been sent, and is paused again at its response, has either a status or an error.
    response_status_code: Option<u16>,
    response_error_reason: Option<String>,
    #[serde(default)]
    response_headers: Vec<Header>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ChromiumRequest {
    url: String,
    method: String,
    headers: HashMap<String, String>,
    #[serde(default)]
    has_post_data: bool,
    #[serde(default)]
    post_data_entries: Vec<BodyPart>,
}

#[derive(Deserialize)]
struct BodyPart {
    bytes: Option<String>,
}

impl ChromiumRequest {
    fn body(&self) -> Body {
        if self.post_data_entries.is_empty() {
            return if self.has_post_data { Body::Opaque } else { Body::None };
        }
        let mut body = Vec::new();
        for part in &self.post_data_entries {
            let bytes = part.bytes.as_ref().and_then(|encoded| BASE64_STANDARD.decode(encoded).ok());
            // A NUL byte stands in for a part that Chromium does not show, so that the other parts are still searched.
            body.extend(bytes.unwrap_or(vec![0]));
        }
        Body::Bytes(body)
    }
}

/// A request that Chromium has paused before sending any of it. It is sent only if [`Self::proceed`] is called.
pub struct Paused {
    /// The request.
    pub request: Request,
    /// Where the request comes from.
    pub source: Source,
    cdp: Cdp,
    /// Chromium's id of the request. This is `None` once Chromium has been told what to do with the request.
    id: Option<String>,
    /// The id under which the tab tracks the request, if it is a write that has not been sent.
    write_id: Option<String>,
    /// Whether `request` has headers that Chromium does not know of yet.
    has_added_headers: bool,
    /// How long it waits once it may proceed.
    delay: Duration,
}

/// An answer that comes from no server.
#[derive(Clone, Default)]
pub struct Response {
    pub status: u16,
    /// Its media type. Text is taken to be UTF-8.
    pub media: String,
    /// Its body, in base64.
    pub data: String,
}

impl Paused {
    /// Sends the request unchanged. A profile's request for a document first waits until its origin's storage has been
    /// restored. The future says whether the page still wanted the request, and need not be awaited.
    pub fn proceed(mut self) -> BoxFuture<'static, bool> {
        if !self.delay.is_zero() {
            let delay = tokio::time::sleep(std::mem::take(&mut self.delay));
            return tokio::spawn(delay.then(|()| self.proceed())).map(Result::unwrap_or_default).boxed();
        }
        let tab =
            self.source.tab.clone().filter(|tab| self.request.route != Route::Fetch && tab.session.saving.is_some());
        let Some((tab, origin)) = tab.zip(origin_of(&self.request.url)) else { return self.send().boxed() };
        let restoring = tokio::spawn(async move {
            match tab.prepare_origin(&origin).await {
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
        if let (Some(tab), Some(id)) = (&self.source.tab, self.write_id.take()) {
            tab.update(|state| {
                state.writes.sent(&id);
                state.upload.note_write(&self.request.body);
            });
        }
        let mut params = json!({ "requestId": self.id.take() });
        if self.request.route != Route::Fetch && self.source.tab.as_ref().is_some_and(|tab| tab.expects_download()) {
            params["interceptResponse"] = true.into();
        }
        if self.has_added_headers {
            // Chromium does not carry these over a redirect, so each hop gets only the headers for its own origin.
            let headers = self.request.headers.iter().map(|(name, value)| json!({ "name": name, "value": value }));
            params["headers"] = headers.collect();
        }
        let reply = self.cdp.run(BROWSER, "Fetch.continueRequest", params);
        async { reply.await.is_ok() }
    }

    /// Refuses the request, and tells its tab why.
    pub fn refuse(self, why: Error) {
        let navigation = matches!(self.request.route, Route::Navigation | Route::OwnNavigation);
        if let Some(tab) = &self.source.tab {
            tab.note_refusal(navigation, why);
        }
    }

    /// Drops the request, but tells the page that it succeeded, so that the page neither waits nor retries.
    pub fn swallow(self) {
        self.answer(Response { status: 204, ..Response::default() });
    }

    /// Has it wait for `delay`, if and when it proceeds.
    pub fn delay(&mut self, delay: Duration) {
        self.delay = delay;
    }

    /// Whether it only asks if another origin would take a request.
    pub fn is_preflight(&self) -> bool {
        self.request.method == "OPTIONS" && self.request.headers.contains_key("access-control-request-method")
    }

    /// Gives the page `response`, and sends nothing. The page may read it from any origin, and no cache keeps it.
    pub fn answer(mut self, Response { status, media, data }: Response) {
        let origin = Some(self.request.header("origin")).filter(|origin| !origin.is_empty()).unwrap_or("*");
        let media = if media.is_empty() { "text/plain".into() } else { media };
        let is_bare_text = media.starts_with("text/") && !media.contains(';');
        let headers = [
            ("access-control-allow-origin", origin),
            ("access-control-allow-credentials", "true"),
            ("access-control-allow-methods", self.request.header("access-control-request-method")),
            ("access-control-allow-headers", self.request.header("access-control-request-headers")),
            ("access-control-max-age", "0"),
            ("cache-control", "no-store"),
            ("content-type", &if is_bare_text { format!("{media}; charset=utf-8") } else { media }),
        ];
        let headers = headers.iter().filter(|(_, value)| !value.is_empty());
        let headers: Vec<_> = headers.map(|(name, value)| json!({ "name": name, "value": value })).collect();
        let answer = json!({
            "requestId": self.id.take(),
            "responseCode": status,
            // Chromium refuses a status that it knows no phrase for.
            "responsePhrase": "From jawb",
            "responseHeaders": headers,
            "body": data,
        });
        self.cdp.post(BROWSER, "Fetch.fulfillRequest", answer);
    }

    /// Fails the request as a lost connection does.
    pub fn fail(mut self) {
        let failure = json!({ "requestId": self.id.take(), "errorReason": "ConnectionFailed" });
        self.cdp.post(BROWSER, "Fetch.failRequest", failure);
    }
}

impl Drop for Paused {
    fn drop(&mut self) {
        if let (Some(tab), Some(id)) = (&self.source.tab, &self.write_id) {
            tab.update(|state| state.writes.forget(id));
        }
        // Aborting a navigation keeps the current page, with everything that was typed into it.
        let reason = if self.request.route == Route::Fetch { "BlockedByClient" } else { "Aborted" };
        if let Some(id) = self.id.take() {
            self.cdp.post(BROWSER, "Fetch.failRequest", json!({ "requestId": id, "errorReason": reason }));
        }
    }
}

/// Tells `tab` of `request` if that is a write, and then returns the id that it is tracked under.
fn track_write(tab: &Tab, request: &Request, frame: &str, network_id: String) -> Option<String> {
    if request.is_redirect {
        // The redirect is the answer to the previous hop.
        tab.update(|state| state.writes.forget(&network_id));
    }
    if matches!(request.method.as_str(), "GET" | "HEAD" | "OPTIONS") {
        return None;
    }
    tab.update(|state| state.writes.paused(&network_id, frame, &request.method, &request.url));
    Some(network_id)
}

impl Targets {
    pub fn intercept(&self, event: &Event) {
        // If the event cannot be read, the request stays paused, so it is never sent.
        let Some(paused) = event.params::<RequestPaused>() else { return };
        if paused.response_status_code.is_some() || paused.response_error_reason.is_some() {
            let RequestPaused { request_id, frame_id, response_status_code, response_headers, .. } = paused;
            return self.continue_response(&request_id, &frame_id, response_status_code, response_headers);
        }
        if self.sessions().iter().any(|session| session.hidden.lock().contains(&paused.frame_id)) {
            // A hidden page only needs to have the right origin. It gets an empty document, and no server is contacted.
            let html = json!([{ "name": "content-type", "value": "text/html" }]);
            let empty =
                json!({ "requestId": paused.request_id, "responseCode": 200, "responseHeaders": html, "body": "" });
            return self.cdp.post(BROWSER, "Fetch.fulfillRequest", empty);
        }
        let body = paused.request.body();
        let ChromiumRequest { url, method, headers, .. } = paused.request;
        let mut headers: HashMap<_, _> =
            headers.into_iter().map(|(name, value)| (name.to_lowercase(), value)).collect();
        let mut source = self.source_of(&paused.frame_id);
        let is_decoration = matches!(paused.resource_type.as_str(), "Image" | "Font" | "Media" | "Script");
        if source.tab.as_ref().is_some_and(|tab| tab.is_spare() || (is_decoration && tab.is_scriptless())) {
            return self.cdp.post(
                BROWSER,
                "Fetch.failRequest",
                json!({ "requestId": paused.request_id, "errorReason": "Aborted" }),
            );
        }
        let is_document = paused.resource_type == "Document";
        let route = match &source.tab {
            Some(tab) if is_document && paused.frame_id == tab.target => tab.navigation_route(),
            _ if is_document => Route::Frame,
            // A service worker forwards a navigation as a new request, which belongs to no tab.
            None if headers.get("accept").is_some_and(|accept| accept.starts_with("text/html,")) => {
                let by_agent = self.tabs().iter().any(|tab| {
                    Some(tab.session.id) == source.session && tab.navigation_route() == Route::OwnNavigation
                });
                if by_agent { Route::OwnNavigation } else { Route::Navigation }
            }
            _ => Route::Fetch,
        };
        if route == Route::OwnNavigation {
            source.pages.clear();
        } else if source.tab.is_none() || route == Route::Fetch {
            // A page that is unloading is no longer its tab's current page, so only the headers name it.
            source.pages.extend(["referer", "origin"].iter().filter_map(|name| headers.get(*name).cloned()));
        }
        let (id, previous) = self.note_request(&paused.request_id, paused.redirected_request_id.as_deref(), &url);
        source.pages.extend(previous);
        // They are added before the guard sees the request, so that it judges what would really be sent.
        let added = source.tab.as_ref().map(|tab| tab.headers_for(&url, route, &source.pages)).unwrap_or_default();
        let has_added_headers = !added.is_empty();
        headers.extend(added);
        let is_redirect = paused.redirected_request_id.is_some();
        let request = Request { id, method: method.to_uppercase(), url, headers, body, route, is_redirect };
        let write_id = match (&source.tab, paused.network_id) {
            (Some(tab), Some(network_id)) => track_write(tab, &request, &paused.frame_id, network_id),
            _ => None,
        };
        let session = match &source.tab {
            Some(tab) => Some(tab.session.clone()),
            None => self.sessions().into_iter().find(|session| Some(session.id) == source.session),
        };
        let (cdp, id) = (self.cdp.clone(), Some(paused.request_id));
        let paused = Paused { request, source, cdp, id, write_id, has_added_headers, delay: Duration::ZERO };
        let unanswered = match session {
            Some(session) => session.answer_from_files(paused),
            None => Some(paused),
        };
        if let Some(paused) = unanswered {
            self.guard.request(paused);
        }
    }
}
