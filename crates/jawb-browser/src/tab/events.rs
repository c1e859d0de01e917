//! Applies Chromium's events to a tab's state.

use jawb_protocol::commands::Prompt;
use jawb_protocol::text::{cut, strip};
use jawb_protocol::{Code, Dialog, DownloadId, Error, Warning, hint};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Tab;
use super::problem::load_failed;
use super::state::{Asker, BodyState, End, PageTool, PendingRequest, Progress, State};
use super::world::world_name;
use crate::chromium::cdp::Event;
use crate::chromium::json::repair;
use crate::origin::{origin_of, without_credentials};

/// The parameters that jawb reads from any of the events in this file. A missing parameter gets its default.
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
    mode: String,
    navigation_type: String,
    message: String,
    default_prompt: String,
    name: String,
    payload: String,
    data: Option<Value>,
    backend_node_id: Option<i64>,
    execution_context_id: Option<i64>,
    error_text: String,
    canceled: bool,
    status_code: u16,
    data_length: usize,
    context: Context,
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

/// An execution context.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Context {
    id: i64,
    name: String,
    aux_data: Value,
}

/// Applies one event. The `&str` is the DevTools session that the event came from.
type Handler = fn(&Tab, &mut State, &str, Params);

impl Tab {
    /// Applies an event. Returns `None` if the event is of no interest, or cannot be read.
    pub(crate) fn handle(&self, event: &Event) -> Option<()> {
        self.log(event);
        let handler: Handler = match event.method {
            "Inspector.targetCrashed" => Self::on_crash,
            "Page.frameAttached" => |_, state, devtools, params| state.frames.attach(params.frame_id, devtools),
            "Page.frameDetached" => Self::on_frame_detached,
            "Page.frameRequestedNavigation" => Self::on_navigation_requested,
            "Page.windowOpen" => Self::on_window_open,
            "Page.frameStartedNavigating" => Self::on_navigation_started,
            "Page.frameNavigated" => Self::on_navigation_committed,
            "Page.navigatedWithinDocument" => |tab, state, _, params| {
                if params.frame_id == tab.target {
                    state.navigation.moved_within_document(without_credentials(&params.url));
                }
            },
            "Page.domContentEventFired" => |tab, state, devtools, _| tab.advance(state, devtools, Progress::Parsed),
            "Page.loadEventFired" => |tab, state, devtools, _| tab.advance(state, devtools, Progress::Loaded),
            "Page.frameStoppedLoading" => |tab, state, devtools, params| {
                state.frames.set_navigating(&params.frame_id, false);
                if params.frame_id == tab.target {
                    tab.advance(state, devtools, Progress::Loaded);
                }
            },
            "Page.javascriptDialogOpening" => Self::on_dialog,
            "Page.screencastFrame" => return self.on_screencast_frame(event),
            "Input.dragIntercepted" => |_, state, _, params| state.input.set_drag_data(params.data),
            "Page.fileChooserOpened" => Self::on_file_chooser,
            "Runtime.executionContextCreated" => |tab, state, _, Params { context, .. }| {
                if context.name == world_name(&tab.target) && context.aux_data["frameId"] == tab.target {
                    state.navigation.set_script_context(context.id);
                }
            },
            "Runtime.executionContextDestroyed" | "Runtime.executionContextsCleared" => {
                |_, state, devtools, params| state.frames.lose_context(devtools, params.execution_context_id)
            }
            "Runtime.bindingCalled" => Self::on_binding_called,
            "Network.requestWillBeSent" => Self::on_request,
            "Network.responseReceived" => Self::on_response,
            // This also comes for a response that the page does not get, because of CORS or because the page has gone.
            "Network.responseReceivedExtraInfo" => |_, state, _, params| {
                // These two ask for the same request again, and the next hop has the same id.
                if !matches!(params.status_code, 307 | 308) {
                    state.writes.forget(&params.request_id);
                }
            },
            "Network.loadingFinished" => |_, state, _, params| {
                if state.navigation.is_arriving_through(&params.request_id) {
                    state.navigation.set_body_state(BodyState::Ended);
                }
                state.requests.finish(&params.request_id);
            },
            "Network.dataReceived" => |tab, state, _, params| {
                state.navigation.count_bytes(&params.request_id, params.data_length);
                tab.check_document_size(state);
            },
            "Network.loadingFailed" => Self::on_request_failed,
            "Network.webSocketCreated" | "Network.webSocketFrameSent" => |_, state, _, _| state.sockets.note_reported(),
            "Network.webSocketClosed" => |_, state, _, _| state.sockets.note_judged(),
            "WebMCP.toolsAdded" => |_, state, _, params| state.tools.add(params.tools),
            "WebMCP.toolsRemoved" => |_, state, _, params| state.tools.remove(&params.tools),
            "WebMCP.toolResponded" => {
                let response = event.params()?;
                self.update(|state| state.tools.responded(response));
                return Some(());
            }
            _ => return None,
        };
        let params = event.params()?;
        self.update(|state| handler(self, state, event.session, params));
        Some(())
    }

    /// Records that a frame has moved to a separate process.
    pub(crate) fn adopt_frame(&self, frame: &str, devtools: &str) {
        self.update(|state| state.frames.attach(frame.into(), devtools));
    }

    /// Records that the guard refused the main frame's navigation, or another of the page's requests.
    pub(crate) fn note_refusal(&self, is_navigation: bool, refusal: Error) {
        if is_navigation {
            self.update(|state| state.navigation.fail(refusal));
        } else {
            self.update(|state| state.unreported.add_refusal(&refusal));
        }
    }

    /// Records that the guard has judged a write to a host that the tab has a socket to.
    pub(crate) fn note_socket_write_judged(&self) {
        self.update(|state| state.sockets.note_judged());
    }

    /// Records that the page has started a download. No navigation follows, so commands stop waiting for one.
    pub(crate) fn note_download(&self, id: DownloadId) {
        self.update(|state| {
            state.unreported.set_download(id);
            state.navigation.stop_expecting();
        });
    }

    /// For a profile's tab, records that a frame is at `origin`, and has Chromium report changes to its databases.
    pub(crate) fn note_visit(&self, state: &mut State, origin: &str) {
        if self.session.saving.is_none() {
            return;
        }
        let is_first_visit = state.origins.visit(origin);
        if is_first_visit {
            let key = json!({ "storageKey": format!("{origin}/") });
            self.session.cdp.post(&self.devtools, "Storage.trackIndexedDBForStorageKey", key);
        }
    }

    fn on_crash(&self, state: &mut State, devtools: &str, _: Params) {
        if devtools == self.devtools && state.end().is_none() {
            state.set_end(End::Crashed);
        }
        self.session.cdp.abandon(devtools);
    }

    fn on_frame_detached(&self, state: &mut State, _: &str, params: Params) {
        // A swapped frame lives on in another process.
        if params.reason != "swap" {
            state.frames.detach(&params.frame_id);
            state.navigation.forget_broken_frame(&params.frame_id);
            state.requests.forget_frame(&params.frame_id, None);
            state.writes.frame_gone(&params.frame_id);
        }
    }

    fn on_navigation_requested(&self, state: &mut State, _: &str, params: Params) {
        if params.frame_id == self.target {
            state.navigation.requested_by_page(params.disposition == "currentTab");
        }
        // A modifier key sends a link or a form to a new tab, and no `Page.windowOpen` comes for that.
        let opens_tab = matches!(params.disposition.as_str(), "newTab" | "newWindow");
        if opens_tab && state.input.is_modified() && !state.unreported.has_popups() {
            state.navigation.expect();
        }
    }

    fn on_window_open(&self, state: &mut State, _: &str, _: Params) {
        // The new tab may have been announced before this event, and then there is nothing left to wait for.
        if state.unreported.has_popups() {
            state.navigation.stop_expecting();
        } else {
            state.navigation.expect();
        }
    }

    fn on_navigation_started(&self, state: &mut State, _: &str, params: Params) {
        if params.navigation_type.to_lowercase().ends_with("samedocument") {
            return;
        }
        state.frames.set_navigating(&params.frame_id, true);
        if params.frame_id == self.target {
            state.navigation.started(params.loader_id);
        }
    }

    fn on_navigation_committed(&self, state: &mut State, devtools: &str, Params { frame, .. }: Params) {
        if let Some(origin) = origin_of(&frame.url) {
            self.note_visit(state, &origin);
        }
        if frame.id == self.target {
            let is_error_page = frame.unreachable_url.is_some();
            let url = frame.unreachable_url.unwrap_or(frame.url.clone() + &frame.url_fragment);
            state.navigation.committed(&frame.loader_id, without_credentials(&url), is_error_page);
            state.person.take_prompt();
            state.frames.clear();
            state.requests.clear();
            state.writes.page_gone();
            state.tools.clear();
            state.sent_forms.clear();
            state.unreported.clear_console_errors();
        } else {
            // The request for the frame's new document may still be receiving its body.
            state.requests.forget_frame(&frame.id, Some(&frame.loader_id));
            state.navigation.forget_broken_frame(&frame.id);
            state.writes.frame_gone(&frame.id);
            state.tools.forget_frame(&frame.id);
        }
        state.frames.commit(frame.id, devtools, frame.url);
    }

    fn advance(&self, state: &mut State, devtools: &str, progress: Progress) {
        if devtools == self.devtools {
            state.navigation.advance(progress);
        }
    }

    fn on_dialog(&self, state: &mut State, devtools: &str, params: Params) {
        if self.session.is_persons {
            // The window shows the dialog itself.
            return;
        }
        let accepted = state.dialogs.accepts(&params.kind);
        if !accepted && self.session.guard.is_with_person(self) {
            let message = cut(&strip(&params.message).0, 2000);
            let prompt = Prompt::Dialog { r#type: params.kind.clone(), message, text: params.default_prompt.clone() };
            if state.person.ask(prompt, Asker::Dialog(devtools.into())) {
                return;
            }
        }
        if params.kind == "beforeunload" && !accepted {
            state.navigation.unload_dismissed();
        }
        let cdp = self.session.cdp.clone();
        let devtools = devtools.to_owned();
        let text = state.dialogs.prompt_text(params.default_prompt);
        let answer = move |accept| {
            cdp.post(&devtools, "Page.handleJavaScriptDialog", json!({ "accept": accept, "promptText": text }))
        };
        let unmasked = strip(&params.message).0;
        let message = cut(&self.session.guard.conceal(&unmasked), 500);
        let needs_verdict = accepted && matches!(params.kind.as_str(), "confirm" | "prompt");
        let dialog = Dialog { kind: params.kind, message, accepted, untrusted: true };
        if needs_verdict && let Some(tab) = self.weak_self.upgrade() {
            tokio::spawn(async move {
                let accepted = tab.session.guard.dialog(tab.clone(), cut(&unmasked, 500)).await;
                tab.update(|state| state.unreported.set_dialog(Dialog { accepted, ..dialog }));
                answer(accepted);
            });
        } else {
            state.unreported.set_dialog(dialog);
            answer(accepted);
        }
    }

    fn on_binding_called(&self, state: &mut State, _: &str, params: Params) {
        match params.name.as_str() {
            "reportForm" => {
                if let Ok(form) = serde_json::from_str(&repair(params.payload.into())) {
                    state.sent_forms.add(form);
                }
            }
            "reportCut" if params.payload == "elements" => state.navigation.set_body_state(BodyState::TooManyElements),
            "reportCut" => state.navigation.set_body_state(BodyState::Stopped),
            "reportPasskey" => {
                let message = "the page asked for a passkey, and the prompt was canceled; sign in another way";
                state.unreported.add_warning(Warning::prompt_canceled(message));
            }
            _ => {}
        }
    }

    fn on_file_chooser(&self, state: &mut State, _: &str, params: Params) {
        state.input.set_file_chooser(params.backend_node_id);
        let advice = match params.backend_node_id {
            Some(input) if self.session.guard.is_with_person(self) => {
                let prompt = Prompt::Files { is_multiple: params.mode == "selectMultiple" };
                state.person.ask(prompt, Asker::Chooser(params.frame_id, input));
                return;
            }
            Some(_) if state.input.is_uploading() => return,
            Some(_) => hint!["the page asked for a file, and got none; ", command("upload"), " gives it one"],
            // A script's picker has no input, and Chromium does not say which picker it is.
            None => hint![
                "the page's file picker was canceled; ",
                command("upload"),
                " answers one that opens a file, and ",
                command("download"),
                " one that saves"
            ],
        };
        state.unreported.add_warning(Warning::prompt_canceled(advice));
    }

    fn on_request(&self, state: &mut State, _: &str, params: Params) {
        // The request for a worker's script ends in the worker's session, so this tab may never see it end.
        let is_worker_script = params.kind == "Script" && params.loader_id.is_empty();
        let awaited = matches!(params.kind.as_str(), "XHR" | "Fetch" | "Document" | "Script" | "Stylesheet")
            && params.request.url.starts_with("http")
            && !is_worker_script;
        let request = PendingRequest::new(params.request.method, &params.request.url, params.frame_id, awaited);
        state.requests.sent(params.request_id, request);
    }

    fn on_response(&self, state: &mut State, _: &str, params: Params) {
        state.writes.forget(&params.request_id);
        let status = params.response.status;
        let request = state.requests.answered(&params.request_id, &params.response.mime_type);
        if let Some(request) = request
            && matches!(params.kind.as_str(), "XHR" | "Fetch")
            && status >= 400
        {
            state.unreported.add_console_error(format!("{}: HTTP {status}", request.name()));
        }
        if params.kind == "Document" && params.frame_id == self.target {
            state.navigation.responded(params.loader_id, status);
        }
    }

    fn on_request_failed(&self, state: &mut State, _: &str, params: Params) {
        state.writes.failed(&params.request_id);
        let was_canceled = params.canceled || params.error_text == "net::ERR_ABORTED";
        if state.navigation.is_arriving_through(&params.request_id) {
            state.navigation.set_body_state(if was_canceled { BodyState::Ended } else { BodyState::BrokenOff });
        }
        let is_main = state.navigation.is_waiting_for(&params.request_id);
        let request = match state.requests.finish(&params.request_id) {
            Some(request) => request,
            // A navigation can fail before Chromium has announced its request.
            None if is_main => PendingRequest::new("GET".into(), "", self.target.clone(), false),
            None => return,
        };
        let net_error = &params.error_text;
        // When the guard refuses a request, the guard reports why. Chromium's error would add nothing.
        if was_canceled || net_error.contains("BLOCKED_BY_CLIENT") {
            if is_main {
                state.navigation.aborted();
            }
            return;
        }
        if params.kind == "Document" && request.frame() != self.target && request.is_answered() {
            state.navigation.add_broken_frame(request.frame());
        }
        let proxy_failure = self.session.proxy.cause_of(request.url(), net_error);
        let cause = proxy_failure.unwrap_or_else(|| load_failed(&self.session.guard.conceal(request.url()), net_error));
        if is_main || (params.kind == "Document" && state.input.is_acting_in(request.frame())) {
            // The navigation stays pending until Chromium commits its error page.
            state.navigation.fail(cause);
        } else if cause.code == Code::PolicyDenied {
            state.unreported.add_refusal(&cause);
        } else if matches!(params.kind.as_str(), "XHR" | "Fetch" | "Document") {
            let reason = cause.details.reason.unwrap_or_default();
            state.unreported.add_console_error(format!("{}: {reason}", request.name()));
        }
    }
}
