//! Turns Chromium's console and network events into entries of a tab's logs.

use jawb_protocol::commands::{Exchange, Level, Message};
use jawb_protocol::text::cut;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use tokio::time::Instant;

use super::Tab;
use super::state::{LoggedRequest, State};
use crate::chromium::cdp::Event;

const LONGEST_KEPT: usize = 8000;

/// The parameters that jawb reads from any of the events in this file. A missing parameter gets its default.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Params {
    request_id: String,
    frame_id: String,
    #[serde(rename = "type", alias = "level")]
    kind: String,
    error_text: String,
    request: HttpMessage,
    response: HttpMessage,
    redirect_response: Option<HttpMessage>,
    args: Vec<Value>,
    #[serde(alias = "exceptionDetails")]
    entry: Option<Box<Params>>,
    exception: Option<Value>,
    text: String,
    url: String,
    line_number: u32,
    stack_trace: Value,
}

/// A request or a response.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct HttpMessage {
    url: String,
    method: String,
    status: u16,
    headers: Option<Box<RawValue>>,
    post_data: Option<String>,
    has_post_data: bool,
}

fn unquoted(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

/// Shows a logged value much as a console does.
fn show(remote: &Value) -> String {
    let is_array = remote["subtype"] == "array";
    let properties = match remote["preview"]["properties"].as_array() {
        Some(properties) if is_array || remote["subtype"].is_null() => properties,
        _ => {
            let summary = ["value", "description", "type"].iter().find_map(|name| remote.get(name));
            return summary.map(unquoted).unwrap_or_default();
        }
    };
    let mut parts = Vec::new();
    for property in properties {
        let value =
            if property["type"] == "string" { property["value"].to_string() } else { unquoted(&property["value"]) };
        parts.push(if is_array { value } else { format!("{}: {value}", unquoted(&property["name"])) });
    }
    if remote["preview"]["overflow"] == true {
        parts.push("…".into());
    }
    let inside = parts.join(", ");
    if is_array { format!("[{inside}]") } else { format!("{{{inside}}}") }
}

/// Joins the arguments of a `console` call into one text, and fills in format specifiers such as `%s`.
fn format_arguments(args: &[Value]) -> String {
    let mut values = args.iter().map(show);
    let template = values.next().unwrap_or_default();
    let mut parts = template.split('%');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        if let Some(after) = part.strip_prefix(['s', 'd', 'i', 'f', 'o', 'O', 'c'])
            && let Some(value) = values.next()
        {
            // The value for `%c` is a style, which is not shown.
            if !part.starts_with('c') {
                text.push_str(&value);
            }
            text.push_str(after);
        } else {
            text.push('%');
            text.push_str(part);
        }
    }
    values.fold(text, |text, value| format!("{text} {value}"))
}

impl Tab {
    /// Adds `event` to the logs, if it is a console or network event.
    pub(super) fn log(&self, event: &Event) -> Option<()> {
        let apply: fn(&Self, &mut State, &str, Params) = match event.method {
            "Runtime.consoleAPICalled" | "Runtime.exceptionThrown" | "Log.entryAdded" => Self::log_message,
            "Network.requestWillBeSent" => Self::log_request,
            "Network.responseReceived" | "Network.loadingFinished" | "Network.loadingFailed" => Self::log_outcome,
            _ => return None,
        };
        let params = event.params()?;
        self.update(|state| apply(self, state, event.session, params));
        Some(())
    }

    fn log_message(&self, state: &mut State, devtools: &str, mut params: Params) {
        let is_from_script = params.entry.as_ref().is_none_or(|entry| entry.kind.is_empty());
        let params = params.entry.take().map_or(params, |entry| *entry);
        let level = match params.kind.as_str() {
            "" | "error" | "assert" => Level::Error,
            "warning" => Level::Warning,
            "debug" | "verbose" | "trace" => Level::Debug,
            _ => Level::Info,
        };
        // Without this, Chromium keeps every logged object alive in case a debugger inspects it.
        self.session.cdp.post(devtools, "Runtime.releaseObjectGroup", serde_json::json!({ "objectGroup": "console" }));
        let parts =
            [params.text, params.exception.as_ref().map(show).unwrap_or_default(), format_arguments(&params.args)];
        let text = cut(parts.join(" ").trim(), LONGEST_KEPT);
        // Chromium requests the icon by itself, so a missing icon is not the page's error.
        if params.url.ends_with("/favicon.ico") {
            return;
        }
        if is_from_script && level == Level::Error {
            state.unreported.add_console_error(text.lines().next().unwrap_or_default().into());
        }
        let top = &params.stack_trace["callFrames"][0];
        let (url, line) = match (top["url"].as_str(), top["lineNumber"].as_u64()) {
            (Some(url), Some(line)) if params.url.is_empty() => (url, line),
            _ => (params.url.as_str(), params.line_number.into()),
        };
        let line = if is_from_script || line > 0 { format!(":{}", line + 1) } else { String::new() };
        let source = url.split('?').next().filter(|url| !url.is_empty()).map(|url| cut(url, 2000) + &line);
        state.logs.add_message(state.navigation.document(), Message { level, text, source, count: 1 });
    }

    fn log_request(&self, state: &mut State, devtools: &str, params: Params) {
        let HttpMessage { url, method, headers, post_data, has_post_data, .. } = params.request;
        if let Some(response) = params.redirect_response
            && let Some(hop) = state.logs.request_mut(&params.request_id)
        {
            hop.answered(response.status, response.headers);
            hop.ended();
            hop.chromium_id.clear();
        }
        if !url.starts_with("http") {
            return;
        }
        // The request for a new page is logged under the document that it will create.
        let document =
            state.navigation.document() + u64::from(params.kind == "Document" && params.frame_id == self.target);
        let exchange =
            Exchange { method, url: cut(&url, LONGEST_KEPT), kind: params.kind.to_lowercase(), ..Exchange::default() };
        let request = LoggedRequest {
            exchange,
            devtools: devtools.into(),
            chromium_id: params.request_id,
            request_headers: headers,
            response_headers: None,
            body: post_data,
            has_body: has_post_data,
            began: Instant::now(),
        };
        state.logs.add_request(document, request);
    }

    fn log_outcome(&self, state: &mut State, _: &str, params: Params) {
        let Some(request) = state.logs.request_mut(&params.request_id) else { return };
        if params.response.status > 0 {
            request.answered(params.response.status, params.response.headers);
            return;
        }
        request.ended();
        request.exchange.error = match params.error_text.trim_start_matches("net::ERR_") {
            "" | "ABORTED" | "HTTP_RESPONSE_CODE_FAILURE" if request.exchange.status.is_some() => None,
            "" => None,
            "ABORTED" => Some("canceled".into()),
            error if error.starts_with("BLOCKED_BY_CLIENT") => Some("refused_by_jawb".into()),
            error if error.contains("SOCKS") => {
                let proxy_failure = self.session.proxy.failure(&request.exchange.url);
                proxy_failure.and_then(|failure| failure.details.reason).or(Some(error.to_lowercase()))
            }
            error => Some(error.to_lowercase()),
        };
    }
}
