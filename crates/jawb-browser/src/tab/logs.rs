//! Keeps what a page logs and requests, as Chromium tells of it. Nothing here is masked yet.

use std::collections::VecDeque;

use jawb_protocol::commands::{Exchange, Level, Message};
use jawb_protocol::text::cut;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::time::Instant;

use super::{State, Tab};
use crate::chromium::cdp::Event;

const MOST_KEPT: usize = 1000;
const LONGEST_KEPT: usize = 8000;

/// Something that is kept, and the document of the tab that it belongs to.
pub struct Entry<T> {
    pub document: u64,
    pub what: T,
}

/// A request, with what is needed to ask Chromium for its bodies.
pub struct Recorded {
    pub exchange: Exchange,
    pub devtools: String,
    pub chromium_id: String,
    pub headers: [Option<Box<RawValue>>; 2],
    pub body: Option<String>,
    pub has_body: bool,
    began: Instant,
}

#[derive(Default)]
pub struct Logs {
    pub messages: VecDeque<Entry<Message>>,
    pub requests: VecDeque<Entry<Recorded>>,
    last_id: u32,
}

impl Logs {
    /// The last request since `began` that may have changed something, and has been answered.
    pub fn write_since(&self, began: Instant) -> Option<&Exchange> {
        let recent = self.requests.iter().rev().map(|entry| &entry.what).take_while(|own| own.began >= began);
        recent
            .map(|own| &own.exchange)
            .find(|own| !matches!(&*own.method, "GET" | "HEAD" | "OPTIONS") && own.status.is_some())
    }
}

/// The fields that are read, of all the events that are kept.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Told {
    request_id: String,
    frame_id: String,
    #[serde(rename = "type", alias = "level")]
    kind: String,
    error_text: String,
    request: Side,
    response: Side,
    redirect_response: Option<Side>,
    args: Vec<Value>,
    #[serde(alias = "exceptionDetails")]
    entry: Option<Box<Told>>,
    exception: Option<Value>,
    text: String,
    url: String,
    line_number: u32,
    stack_trace: Value,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Side {
    url: String,
    method: String,
    status: u16,
    headers: Option<Box<RawValue>>,
    post_data: Option<String>,
    has_post_data: bool,
}

impl Recorded {
    /// Failures are 0, documents and what scripts ask for 1, and the rest 2.
    pub fn rank(&self) -> u8 {
        let Exchange { status, error, kind, url, .. } = &self.exchange;
        let failed = error.as_ref().is_some_and(|error| error != "canceled") || *status >= Some(400);
        let asked = matches!(kind.as_str(), "document" | "fetch" | "xhr" | "eventsource" | "ping");
        if failed && !url.ends_with("/favicon.ico") { 0 } else { 2 - u8::from(asked) }
    }

    fn answer(&mut self, response: Side) {
        (self.exchange.status, self.headers[1]) = (Some(response.status), response.headers);
    }

    fn end(&mut self) {
        self.exchange.duration_ms = u64::try_from(self.began.elapsed().as_millis()).ok();
    }
}

/// Adds `entry`. When the list is full, the oldest of the least important goes.
fn keep<T, R: Ord>(list: &mut VecDeque<Entry<T>>, entry: Entry<T>, rank: impl Fn(&T) -> R) {
    if list.len() >= MOST_KEPT {
        let spare =
            list.iter().enumerate().rev().max_by_key(|(_, old)| (old.document < entry.document, rank(&old.what)));
        spare.map(|(index, _)| index).and_then(|index| list.remove(index));
    }
    list.push_back(entry);
}

/// A logged value, much as a console shows it.
fn show(remote: &Value) -> String {
    let plain = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    let Some(properties) = remote["preview"]["properties"]
        .as_array()
        .filter(|_| remote["subtype"].is_null() || remote["subtype"] == "array")
    else {
        return ["value", "description", "type"]
            .iter()
            .find_map(|name| remote.get(name))
            .map(plain)
            .unwrap_or_default();
    };
    let is_list = remote["subtype"] == "array";
    let parts = properties.iter().map(|property| {
        let value =
            if property["type"] == "string" { property["value"].to_string() } else { plain(&property["value"]) };
        if is_list { value } else { format!("{}: {value}", plain(&property["name"])) }
    });
    let inside =
        parts.chain((remote["preview"]["overflow"] == true).then(|| "…".into())).collect::<Vec<_>>().join(", ");
    if is_list { format!("[{inside}]") } else { format!("{{{inside}}}") }
}

/// The arguments of a `console` call as one text, with its `%s` and their like filled in.
fn format(args: &[Value]) -> String {
    let mut rest = args.iter().map(show);
    let first = rest.next().unwrap_or_default();
    let mut parts = first.split('%');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.strip_prefix(['s', 'd', 'i', 'f', 'o', 'O', 'c']).and_then(|after| Some((rest.next()?, after))) {
            Some((value, after)) => text.extend([if part.starts_with('c') { "" } else { &value }, after]),
            None => text.extend(["%", part]),
        }
    }
    rest.fold(text, |text, value| format!("{text} {value}"))
}

impl Tab {
    /// Keeps `event`, if it is of the console or the network.
    pub(super) fn log(&self, event: &Event) -> Option<()> {
        let apply: fn(&Self, &mut State, &str, Told) = match event.method {
            "Runtime.consoleAPICalled" | "Runtime.exceptionThrown" | "Log.entryAdded" => Self::log_message,
            "Network.requestWillBeSent" => Self::log_request,
            "Network.responseReceived" | "Network.loadingFinished" | "Network.loadingFailed" => Self::log_outcome,
            _ => return None,
        };
        let told = event.params()?;
        self.state.send_modify(|state| apply(self, state, event.session, told));
        Some(())
    }

    fn log_message(&self, state: &mut State, devtools: &str, mut told: Told) {
        let is_own = told.entry.as_ref().is_none_or(|entry| entry.kind.is_empty());
        let told = told.entry.take().map_or(told, |entry| *entry);
        let level = match told.kind.as_str() {
            "" | "error" | "assert" => Level::Error,
            "warning" => Level::Warning,
            "debug" | "verbose" | "trace" => Level::Debug,
            _ => Level::Info,
        };
        // Otherwise every logged object would be kept for a debugger that never looks.
        self.session.cdp.post(devtools, "Runtime.releaseObjectGroup", serde_json::json!({ "objectGroup": "console" }));
        let said = [told.text, told.exception.as_ref().map(show).unwrap_or_default(), format(&told.args)];
        let text = cut(said.join(" ").trim(), LONGEST_KEPT);
        // The browser asks for this by itself.
        if told.url.ends_with("/favicon.ico") {
            return;
        }
        if is_own && level == Level::Error {
            state.happenings.console_error(text.lines().next().unwrap_or_default().into());
        }
        let top = &told.stack_trace["callFrames"][0];
        let (url, line) = match (top["url"].as_str(), top["lineNumber"].as_u64()) {
            (Some(url), Some(line)) if told.url.is_empty() => (url, line),
            _ => (told.url.as_str(), told.line_number.into()),
        };
        let line = if is_own || line > 0 { format!(":{}", line + 1) } else { String::new() };
        let source = url.split('?').next().filter(|url| !url.is_empty()).map(|url| cut(url, 2000) + &line);
        let document = state.document;
        match state.logs.messages.back_mut().filter(|last| last.document == document).map(|last| &mut last.what) {
            Some(last) if (last.level, &last.text) == (level, &text) => last.count = last.count.saturating_add(1),
            _ => keep(
                &mut state.logs.messages,
                Entry { document, what: Message { level, text, source, count: 1 } },
                |message| message.level,
            ),
        }
    }

    fn log_request(&self, state: &mut State, devtools: &str, told: Told) {
        let Side { url, method, headers, post_data, has_post_data, .. } = told.request;
        if let Some((response, hop)) = told.redirect_response.zip(find(state, &told.request_id)) {
            hop.answer(response);
            hop.end();
            hop.chromium_id.clear();
        }
        if !url.starts_with("http") {
            return;
        }
        // A navigation belongs to the page that it brings.
        let document = state.document + u64::from(told.kind == "Document" && told.frame_id == self.target);
        let logs = &mut state.logs;
        logs.last_id += 1;
        let exchange = Exchange {
            id: logs.last_id,
            method,
            url: cut(&url, LONGEST_KEPT),
            kind: told.kind.to_lowercase(),
            ..Exchange::default()
        };
        let what = Recorded {
            exchange,
            devtools: devtools.into(),
            chromium_id: told.request_id,
            headers: [headers, None],
            body: post_data,
            has_body: has_post_data,
            began: Instant::now(),
        };
        keep(&mut logs.requests, Entry { document, what }, Recorded::rank);
    }

    fn log_outcome(&self, state: &mut State, _: &str, told: Told) {
        let Some(recorded) = find(state, &told.request_id) else { return };
        if told.response.status > 0 {
            return recorded.answer(told.response);
        }
        recorded.end();
        let cause = || self.session.proxy.failure(&recorded.exchange.url)?.details.reason;
        recorded.exchange.error = match told.error_text.trim_start_matches("net::ERR_") {
            "" | "ABORTED" | "HTTP_RESPONSE_CODE_FAILURE" if recorded.exchange.status.is_some() => None,
            "" => None,
            "ABORTED" => Some("canceled".into()),
            error if error.starts_with("BLOCKED_BY_CLIENT") => Some("refused_by_jawb".into()),
            error => error.contains("SOCKS").then(cause).flatten().or(Some(error.to_lowercase())),
        };
    }
}

fn find<'a>(state: &'a mut State, id: &str) -> Option<&'a mut Recorded> {
    state.logs.requests.iter_mut().rev().map(|entry| &mut entry.what).find(|recorded| recorded.chromium_id == id)
}
