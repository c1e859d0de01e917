//! The console messages and the requests that are kept for `console` and `network`. Nothing here is masked yet.

use std::collections::VecDeque;

use jawb_protocol::commands::{Exchange, Message};
use serde_json::value::RawValue;
use tokio::time::Instant;

const MOST_KEPT: usize = 1000;

/// A logged value, and the number of the tab's document that it belongs to.
pub struct Entry<T> {
    pub document: u64,
    pub value: T,
}

/// A request, with what is needed to ask Chromium for its bodies.
pub struct LoggedRequest {
    pub exchange: Exchange,
    pub devtools: String,
    /// Chromium's id of the request. It is emptied after a redirect, because the next hop reuses the id.
    pub chromium_id: String,
    pub request_headers: Option<Box<RawValue>>,
    pub response_headers: Option<Box<RawValue>>,
    pub body: Option<String>,
    pub has_body: bool,
    pub began: Instant,
}

impl LoggedRequest {
    /// How interesting the request is: 0 for a failure, 1 for a document or a script's request, and 2 for the rest.
    pub fn rank(&self) -> u8 {
        let Exchange { status, error, kind, url, .. } = &self.exchange;
        let failed = error.as_ref().is_some_and(|error| error != "canceled") || *status >= Some(400);
        if failed && !url.ends_with("/favicon.ico") {
            0
        } else if matches!(kind.as_str(), "document" | "fetch" | "xhr" | "eventsource" | "ping") {
            1
        } else {
            2
        }
    }

    pub fn answered(&mut self, status: u16, headers: Option<Box<RawValue>>) {
        self.exchange.status = Some(status);
        self.response_headers = headers;
    }

    pub fn ended(&mut self) {
        self.exchange.duration_ms = u64::try_from(self.began.elapsed().as_millis()).ok();
    }
}

#[derive(Default)]
pub struct Logs {
    messages: VecDeque<Entry<Message>>,
    requests: VecDeque<Entry<LoggedRequest>>,
    last_id: u32,
}

impl Logs {
    pub fn messages(&self) -> &VecDeque<Entry<Message>> {
        &self.messages
    }

    /// Adds a message. A repeat of the previous message only raises that message's count.
    pub fn add_message(&mut self, document: u64, message: Message) {
        if let Some(last) = self.messages.back_mut()
            && last.document == document
            && last.value.level == message.level
            && last.value.text == message.text
        {
            last.value.count = last.value.count.saturating_add(1);
        } else {
            push_bounded(&mut self.messages, Entry { document, value: message }, |message| message.level);
        }
    }

    pub fn clear_messages(&mut self) {
        self.messages.clear();
    }

    pub fn requests(&self) -> &VecDeque<Entry<LoggedRequest>> {
        &self.requests
    }

    /// Adds a request, and gives it the id that `network` shows.
    pub fn add_request(&mut self, document: u64, mut request: LoggedRequest) {
        self.last_id += 1;
        request.exchange.id = self.last_id;
        push_bounded(&mut self.requests, Entry { document, value: request }, LoggedRequest::rank);
    }

    /// The request with the id that `network` shows.
    pub fn request(&self, id: u32) -> Option<&LoggedRequest> {
        self.requests.iter().map(|entry| &entry.value).find(|request| request.exchange.id == id)
    }

    /// The latest request with this id of Chromium's.
    pub fn request_mut(&mut self, chromium_id: &str) -> Option<&mut LoggedRequest> {
        self.requests.iter_mut().rev().map(|entry| &mut entry.value).find(|request| request.chromium_id == chromium_id)
    }

    /// The `XMLHttpRequest` to `url` that has no answer yet.
    pub fn open_xhr_to(&self, url: &str) -> Option<&LoggedRequest> {
        self.requests.iter().map(|entry| &entry.value).rfind(|request| {
            let Exchange { kind, status, error, .. } = &request.exchange;
            kind == "xhr" && status.is_none() && error.is_none() && url.starts_with(&request.exchange.url)
        })
    }

    pub fn clear_requests(&mut self) {
        self.requests.clear();
    }

    /// The latest request since `began` that has been answered, and whose method can change something on the server.
    pub fn write_since(&self, began: Instant) -> Option<&Exchange> {
        self.requests
            .iter()
            .rev()
            .map(|entry| &entry.value)
            .take_while(|request| request.began >= began)
            .map(|request| &request.exchange)
            .find(|exchange| !matches!(&*exchange.method, "GET" | "HEAD" | "OPTIONS") && exchange.status.is_some())
    }
}

/// Appends `entry`. A full list first loses one entry: preferably from an earlier document, then the one with the
/// highest rank, then the oldest.
fn push_bounded<T, R: Ord>(list: &mut VecDeque<Entry<T>>, entry: Entry<T>, rank: impl Fn(&T) -> R) {
    if list.len() >= MOST_KEPT {
        let least_useful =
            list.iter().enumerate().rev().max_by_key(|(_, old)| (old.document < entry.document, rank(&old.value)));
        if let Some((index, _)) = least_useful {
            list.remove(index);
        }
    }
    list.push_back(entry);
}
