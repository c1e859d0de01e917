//! The requests that a tab has in flight. They tell a command when the page has settled.

use std::collections::HashMap;
use std::time::Duration;

use jawb_protocol::text::cut;
use tokio::time::Instant;

const MOST_REQUESTS: usize = 2000;
/// A response that is still arriving after this long is a stream, or a body that the page never reads.
const FOR_A_BODY: Duration = Duration::from_millis(600);

/// A request that has not ended.
pub struct PendingRequest {
    method: String,
    url: String,
    frame: String,
    began: Instant,
    /// When the response began to arrive.
    answered: Option<Instant>,
    /// Whether the page is likely to change when the request ends. Pictures and beacons are not awaited.
    awaited: bool,
}

impl PendingRequest {
    pub fn new(method: String, url: &str, frame: String, awaited: bool) -> Self {
        Self { method, url: cut(url, 2000), frame, began: Instant::now(), answered: None, awaited }
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    pub fn frame(&self) -> &str {
        &self.frame
    }

    /// The method and the address. The query is left out, because it may hold a secret.
    pub fn name(&self) -> String {
        cut(&format!("{} {}", self.method, self.url.split('?').next().unwrap_or_default()), 160)
    }

    pub fn is_answered(&self) -> bool {
        self.answered.is_some()
    }

    /// When to stop waiting for the body. This is `None` until the response has begun to arrive.
    pub fn body_deadline(&self) -> Option<Instant> {
        self.answered.map(|answered| answered + FOR_A_BODY)
    }
}

#[derive(Default)]
pub struct Requests {
    pending: HashMap<String, PendingRequest>,
    finished: u64,
}

impl Requests {
    pub fn sent(&mut self, id: String, request: PendingRequest) {
        if self.pending.len() < MOST_REQUESTS {
            self.pending.insert(id, request);
        }
    }

    /// Records that a response has begun to arrive, and returns its request.
    pub fn answered(&mut self, id: &str, media_type: &str) -> Option<&PendingRequest> {
        let request = self.pending.get_mut(id)?;
        request.answered = Some(Instant::now());
        if media_type == "text/event-stream" {
            request.awaited = false;
        }
        Some(request)
    }

    /// Records that a request has succeeded or failed, and returns the request.
    pub fn finish(&mut self, id: &str) -> Option<PendingRequest> {
        let request = self.pending.remove(id)?;
        if request.awaited {
            self.finished += 1;
        }
        Some(request)
    }

    /// Forgets the requests of `frame`, apart from the request with the id `except`.
    pub fn forget_frame(&mut self, frame: &str, except: Option<&str>) {
        self.pending.retain(|id, request| request.frame != frame || Some(id.as_str()) == except);
    }

    pub fn clear(&mut self) {
        self.pending.clear();
    }

    /// How many awaited requests have ended.
    pub fn finished_count(&self) -> u64 {
        self.finished
    }

    /// The requests that are still worth waiting for. With `since`, only those that began at that time or later.
    pub fn awaited(&self, since: Option<Instant>) -> impl Iterator<Item = &PendingRequest> {
        self.pending
            .values()
            .filter(move |request| request.awaited && since.is_none_or(|since| request.began >= since))
            .filter(|request| request.body_deadline().is_none_or(|deadline| deadline > Instant::now()))
    }

    /// The awaited request that has been pending longest. If there is none and the page `is_loading`, any pending
    /// request counts, because a picture can hold up the load.
    pub fn oldest(&self, is_loading: bool) -> Option<&PendingRequest> {
        let awaited = self.awaited(None).min_by_key(|request| request.began);
        awaited.or_else(|| self.pending.values().filter(|_| is_loading).min_by_key(|request| request.began))
    }

    pub fn is_idle(&self) -> bool {
        self.awaited(None).next().is_none()
    }
}
