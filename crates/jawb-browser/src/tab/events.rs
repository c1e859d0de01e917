//! Applies Chromium's events to a tab's state.

use jawb_protocol::text::{cut, excerpt, line};
use jawb_protocol::{Code, Dialog, Error, hint};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::state::{Flight, Frame, Progress};
use super::{End, State, Tab};
use crate::act::PageTool;
use crate::chromium::cdp::Event;
use crate::chromium::json::repair;
use crate::profile::origin_of;

const MOST_FORMS: usize = 20;
const MOST_FLIGHTS: usize = 2000;

/// The fields that jawb reads, of all the events that it reads.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Params {
    frame_id: String,
    loader_id: String,
    request_id: String,
    url: String,
    #[serde(rename = "type")]
    kind: String,
    reason: String,
    disposition: String,
    navigation_type: String,
    message: String,
    default_prompt: String,
    payload: String,
    data: Option<Value>,
    backend_node_id: Option<i64>,
    error_text: String,
    canceled: bool,
    frame: Resource,
    request: Resource,
    response: Resource,
    tools: Vec<PageTool>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Resource {
    id: String,
    loader_id: String,
    url: String,
    url_fragment: String,
    unreachable_url: Option<String>,
    method: String,
    status: u16,
    mime_type: String,
}

type Apply = fn(&Tab, &mut State, &str, Params);

impl Tab {
    pub(crate) fn handle(&self, event: &Event) -> Option<()> {
        self.log(event);
        let apply: Apply = match event.method {
            "Inspector.targetCrashed" => |tab, state, devtools, _| {
                state.end = state.end.or((devtools == tab.devtools).then_some(End::Crashed));
                tab.session.cdp.abandon(devtools);
            },
            "Page.frameAttached" => |_, state, devtools, params| {
                state.frames.insert(params.frame_id, Frame::new(devtools));
            },
            "Page.frameDetached" => |_, state, _, params| {
                if params.reason != "swap" {
                    state.frames.remove(&params.frame_id);
                    state.flights.retain(|_, flight| flight.frame != params.frame_id);
                }
            },
            "Page.frameRequestedNavigation" => |tab, state, _, params| {
                state.asked |= params.frame_id == tab.target && params.disposition == "currentTab";
                state.own_navigation &= params.frame_id != tab.target;
            },
            "Page.windowOpen" => |_, state, _, _| state.asked = state.happenings.opened.is_empty(),
            "Page.frameStartedNavigating" => Self::started,
            "Page.frameNavigated" => Self::committed,
            "Page.navigatedWithinDocument" => |tab, state, _, params| {
                if params.frame_id == tab.target {
                    (state.url, state.moves, state.asked) = (params.url, state.moves + 1, false);
                    state.own_navigation &= state.pending.is_some();
                }
            },
            "Page.domContentEventFired" => |tab, state, devtools, _| tab.advance(state, devtools, Progress::Parsed),
            "Page.loadEventFired" => |tab, state, devtools, _| tab.advance(state, devtools, Progress::Loaded),
            "Page.frameStoppedLoading" => |tab, state, devtools, params| {
                if params.frame_id == tab.target {
                    tab.advance(state, devtools, Progress::Loaded);
                }
            },
            "Page.javascriptDialogOpening" => Self::answer_dialog,
            "Input.dragIntercepted" => |_, state, _, params| state.dragged = params.data,
            "Page.fileChooserOpened" => |_, state, _, params| state.chooser = params.backend_node_id,
            "Runtime.bindingCalled" => |_, state, _, params| {
                serde_json::from_str(&repair(params.payload.into()))
                    .into_iter()
                    .for_each(|form| state.sent_forms.push_front(form));
                state.sent_forms.truncate(MOST_FORMS);
            },
            "Network.requestWillBeSent" => Self::sent,
            "Network.responseReceived" => Self::answered,
            "Network.loadingFinished" => |_, state, _, params| drop(land(state, &params.request_id)),
            "Network.loadingFailed" => Self::failed,
            "WebMCP.toolsAdded" => |_, state, _, params| state.change_tools(params.tools, true),
            "WebMCP.toolsRemoved" => |_, state, _, params| state.change_tools(params.tools, false),
            "WebMCP.toolResponded" => {
                return event.params().map(|answer| self.state.send_modify(|state| state.tool_answer = answer));
            }
            _ => return None,
        };
        let params = event.params()?;
        self.state.send_modify(|state| apply(self, state, event.session, params));
        Some(())
    }

    /// A frame has moved to a process of its own.
    pub(crate) fn adopt_frame(&self, frame: &str, devtools: &str) {
        let own = Frame::new(devtools);
        self.state.send_modify(|state| drop(state.frames.insert(frame.into(), own)));
    }

    /// The guard refused the main frame's navigation, or another of the page's requests.
    pub(crate) fn refused(&self, navigation: bool, refusal: Error) {
        self.state.send_modify(|state| match navigation {
            true => state.failure = Some(refusal),
            false => state.happenings.refused(&refusal),
        });
    }

    fn started(&self, state: &mut State, _: &str, params: Params) {
        if params.frame_id == self.target && !params.navigation_type.to_lowercase().ends_with("samedocument") {
            (state.pending, state.asked, state.failure) = (Some(params.loader_id), false, None);
        }
    }

    fn committed(&self, state: &mut State, devtools: &str, Params { frame, .. }: Params) {
        state.flights.retain(|id, flight| flight.frame != frame.id || *id == frame.loader_id);
        origin_of(&frame.url).inspect(|origin| self.visit(state, origin));
        state.tools.retain(|tool| tool.frame_id != frame.id && frame.id != self.target);
        if frame.id == self.target {
            state.frames.clear();
            state.flights.clear();
            state.status = state.response.take().filter(|(loader, _)| *loader == frame.loader_id).map(|(_, code)| code);
            // Chromium draws a page of its own for an error status without a body.
            if frame.unreachable_url.is_none() || state.status.is_some() {
                state.failure = None;
            }
            state.url = frame.unreachable_url.unwrap_or(frame.url.clone() + &frame.url_fragment);
            state.own_navigation = false;
            state.sent_forms.clear();
            (state.document, state.progress) = (state.document + 1, Progress::Committed);
            (state.pending, state.asked) = (None, false);
            state.happenings.console_errors.clear();
        }
        state.frames.insert(frame.id, Frame { url: frame.url, ..Frame::new(devtools) });
    }

    fn advance(&self, state: &mut State, devtools: &str, progress: Progress) {
        if devtools == self.devtools {
            state.progress = state.progress.max(progress);
        }
    }

    fn answer_dialog(&self, state: &mut State, devtools: &str, params: Params) {
        let answers = state.answers.clone();
        let unloading = params.kind == "beforeunload";
        let accepted = answers.accept || (unloading && answers.leaving);
        if unloading && !accepted {
            (state.pending, state.asked) = (None, false);
        }
        let (cdp, devtools, text) =
            (self.session.cdp.clone(), devtools.to_owned(), answers.text.unwrap_or(params.default_prompt));
        let answer = move |accept| {
            cdp.post(&devtools, "Page.handleJavaScriptDialog", json!({ "accept": accept, "promptText": text }))
        };
        let said = jawb_protocol::text::strip(&params.message).0;
        let message = cut(&self.session.guard.conceal(&said), 500);
        let decides = accepted && matches!(params.kind.as_str(), "confirm" | "prompt");
        let dialog = Dialog { kind: params.kind, message, accepted, untrusted: true };
        let Some(tab) = self.itself.upgrade().filter(|_| decides) else {
            state.happenings.dialog = Some(dialog);
            return answer(accepted);
        };
        tokio::spawn(async move {
            let accepted = tab.session.guard.dialog(tab.clone(), cut(&said, 500)).await;
            tab.state.send_modify(|state| state.happenings.dialog = Some(Dialog { accepted, ..dialog }));
            answer(accepted);
        });
    }

    fn sent(&self, state: &mut State, _: &str, params: Params) {
        // A worker's script ends in the worker's own session, where it may never be seen to.
        let awaited = matches!(params.kind.as_str(), "XHR" | "Fetch" | "Document" | "Script" | "Stylesheet")
            && params.request.url.starts_with("http")
            && !(params.kind == "Script" && params.loader_id.is_empty());
        if state.flights.len() < MOST_FLIGHTS {
            let url = cut(&params.request.url, 2000);
            let flight = Flight {
                method: params.request.method,
                url,
                frame: params.frame_id,
                began: Instant::now(),
                answered: None,
                awaited,
            };
            state.flights.insert(params.request_id, flight);
        }
    }

    fn answered(&self, state: &mut State, _: &str, params: Params) {
        if let Some(flight) = state.flights.get_mut(&params.request_id) {
            flight.answered = Some(Instant::now());
            flight.awaited &= params.response.mime_type != "text/event-stream";
            if matches!(params.kind.as_str(), "XHR" | "Fetch") && params.response.status >= 400 {
                state.happenings.console_error(format!("{}: HTTP {}", flight.name(), params.response.status));
            }
        }
        if params.kind == "Document" && params.frame_id == self.target {
            state.response = Some((params.loader_id, params.response.status));
        }
    }

    fn failed(&self, state: &mut State, _: &str, params: Params) {
        let Some(flight) = land(state, &params.request_id).or_else(|| self.lost_navigation(state, &params)) else {
            return;
        };
        let cause = params.error_text.contains("SOCKS").then(|| self.session.proxy.failure(&flight.url)).flatten();
        let is_main = state.pending.as_ref() == Some(&params.request_id);
        // Chromium's own reason for a request that the guard refused says nothing, and the guard has said why.
        if params.canceled || params.error_text == "net::ERR_ABORTED" || params.error_text.contains("BLOCKED_BY_CLIENT")
        {
            (state.pending, state.own_navigation) =
                if is_main { (None, false) } else { (state.pending.take(), state.own_navigation) };
            return;
        }
        let cause = cause.unwrap_or_else(|| load_failed(&self.session.guard.conceal(&flight.url), &params.error_text));
        if is_main || (params.kind == "Document" && flight.frame == state.acting_frame) {
            // An error page commits next, and ends the navigation.
            state.failure = Some(cause);
        } else if cause.code == Code::PolicyDenied {
            state.happenings.refused(&cause);
        } else if matches!(params.kind.as_str(), "XHR" | "Fetch" | "Document") {
            state.happenings.console_error(format!("{}: {}", flight.name(), cause.details.reason.unwrap_or_default()));
        }
    }

    /// The flight of a navigation that failed before any request was made.
    fn lost_navigation(&self, state: &State, params: &Params) -> Option<Flight> {
        let (method, url, frame) = ("GET".into(), String::new(), self.target.clone());
        (state.pending.as_ref() == Some(&params.request_id)).then(|| Flight {
            method,
            url,
            frame,
            began: Instant::now(),
            answered: None,
            awaited: false,
        })
    }
}

fn land(state: &mut State, request: &str) -> Option<Flight> {
    state.flights.remove(request).inspect(|flight| state.landed += u64::from(flight.awaited))
}

/// The error for a page that Chromium could not load.
pub(super) fn load_failed(url: &str, net_error: &str) -> Error {
    let name = net_error.trim_start_matches("net::ERR_");
    let (cause, hint) = match name {
        _ if name.starts_with("CERT") => {
            ("its certificate is not trusted", hint!["Check the address and the certificate."])
        }
        "SSL_PROTOCOL_ERROR" => ("it does not speak HTTPS", hint!["Try the address with http://."]),
        "TOO_MANY_REDIRECTS" => {
            ("it redirects without end", hint!["Try ", flag("incognito"), ", in case a cookie causes the loop."])
        }
        "INVALID_AUTH_CREDENTIALS" => {
            ("it wants a user name and a password", hint!["Put them in the address: https://user:password@host/."])
        }
        "UNSAFE_PORT" => ("browsers do not connect to that port", hint!["Serve the page on another port."]),
        "EMPTY_RESPONSE" | "CONNECTION_CLOSED" | "CONNECTION_RESET" => {
            ("the server closed the connection", hint!["Check that it speaks HTTP, and whether it wants https://."])
        }
        "CACHE_MISS" => ("it was the answer to a form, which is not sent again", hint!["Open the form's page anew."]),
        _ => ("Chromium gave up", hint!["Check the address, and try again."]),
    };
    let message = format!("cannot load {}: {cause} ({})", excerpt(url), line(net_error));
    // The reason is Chromium's own name for the failure, so it is not one of `Reason`.
    Error::new(Code::Navigation, message, hint).with(|details| details.reason = Some(name.to_lowercase()))
}
