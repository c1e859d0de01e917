//! The main frame's document, and the navigation that may be about to replace it.
//!
//! A navigation is first *expected*, when the page asks for it. It is *pending* once Chromium has started it. It ends
//! when a new document commits, or when it is aborted.

use std::collections::HashSet;

use jawb_protocol::Error;

/// How far the main frame's document has loaded.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    Committed,
    Parsed,
    #[default]
    Loaded,
}

/// How much of the main frame's document has arrived.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum BodyState {
    Arriving,
    #[default]
    Ended,
    /// jawb has stopped its load, because of its size.
    Stopped,
    /// jawb has removed a part of it, because it had too many elements.
    TooManyElements,
    /// Its connection has failed.
    BrokenOff,
}

/// Whether Chromium draws the main frame's document.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub enum Drawing {
    /// It is drawn as usual, and jawb has not looked at it yet.
    #[default]
    Unseen,
    /// It is large, so `oversize.js` may have paused its drawing until it is parsed.
    MayBePaused,
    /// jawb has looked at the document, so it is drawn from now on.
    Seen,
}

/// The response that brings the main frame's document.
#[derive(Default)]
struct Body {
    request: String,
    bytes_received: usize,
    /// Whether it is so slow that it is to be stopped at the lower limit of `partial.rs`.
    has_lower_limit: bool,
    state: BodyState,
}

#[derive(Default)]
pub struct Navigation {
    url: String,
    title: String,
    status: Option<u16>,
    progress: Progress,
    /// The address of the page that opened this tab.
    opener_url: Option<String>,
    /// How many documents the main frame has committed.
    document: u64,
    body: Body,
    drawing: Drawing,
    /// The execution context in which jawb's prepared script has run for the main frame's latest document.
    script_context: Option<i64>,
    /// The frames of the current document whose own documents have broken off.
    broken_frames: HashSet<String>,
    /// How many times the address has changed within a document.
    moves: u64,
    /// Whether the page has asked to navigate or to open a window, and Chromium has not yet started to.
    expected: bool,
    /// The loader id of the navigation that has started, and has not yet committed or been aborted.
    pending_loader: Option<String>,
    /// The loader id and the HTTP status of the latest response to a navigation.
    response: Option<(String, u16)>,
    /// Why the latest navigation failed.
    failure: Option<Error>,
    /// Whether the agent, and not the page, started the current navigation.
    by_agent: bool,
}

impl Navigation {
    pub fn blank(opener_url: Option<String>) -> Self {
        Self { url: "about:blank".into(), opener_url, ..Self::default() }
    }

    pub fn url(&self) -> &str {
        &self.url
    }

    /// The address that the page's requests are attributed to. For a blank popup, this is the address of its opener.
    pub fn attributed_url(&self) -> &str {
        match &self.opener_url {
            Some(opener_url) if !self.url.starts_with("http") => opener_url,
            _ => &self.url,
        }
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn set_title(&mut self, title: String) {
        self.title = title;
    }

    /// The HTTP status that the current document came with.
    pub fn status(&self) -> Option<u16> {
        self.status
    }

    /// A number that identifies the current document. It is 0 for the blank document that every tab starts with.
    pub fn document(&self) -> u64 {
        self.document
    }

    /// A value that changes with every navigation, including one within a document.
    pub fn position(&self) -> (u64, u64) {
        (self.document, self.moves)
    }

    pub fn has_reached(&self, progress: Progress) -> bool {
        self.progress >= progress
    }

    pub fn is_expected(&self) -> bool {
        self.expected
    }

    pub fn is_pending(&self) -> bool {
        self.pending_loader.is_some()
    }

    /// Whether `request` fetches the pending navigation's document. Chromium gives such a request its loader's id.
    pub fn is_waiting_for(&self, request: &str) -> bool {
        self.pending_loader.as_deref() == Some(request)
    }

    /// Whether the current document may be about to be replaced.
    pub fn is_leaving(&self) -> bool {
        self.is_pending() || self.expected
    }

    pub fn is_by_agent(&self) -> bool {
        self.by_agent
    }

    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    pub fn fail(&mut self, failure: Error) {
        self.failure = Some(failure);
    }

    pub fn take_failure(&mut self) -> Option<Error> {
        self.failure.take()
    }

    /// Makes commands wait briefly for a navigation, a popup or a download to start.
    pub fn expect(&mut self) {
        self.expected = true;
    }

    pub fn stop_expecting(&mut self) {
        self.expected = false;
    }

    /// A command is about to navigate. `by_agent` is false when the page chose the address.
    pub fn begin_command(&mut self, by_agent: bool) {
        self.failure = None;
        self.by_agent = by_agent;
    }

    /// Stops attributing navigations to the agent, unless the agent's navigation is still pending. Otherwise the page's
    /// next navigation would be mistaken for the agent's.
    pub fn end_command(&mut self) {
        if !self.is_pending() {
            self.by_agent = false;
        }
    }

    pub fn requested_by_page(&mut self, in_this_tab: bool) {
        self.expected |= in_this_tab;
        self.by_agent = false;
    }

    pub fn started(&mut self, loader: String) {
        self.pending_loader = Some(loader);
        self.expected = false;
        self.failure = None;
    }

    pub fn responded(&mut self, loader: String, status: u16) {
        self.response = Some((loader, status));
    }

    /// A new document has replaced the old one. `is_error_page` says that Chromium drew the document itself.
    pub fn committed(&mut self, loader: &str, url: String, is_error_page: bool) {
        self.status = self.response.take().filter(|(responder, _)| responder == loader).map(|(_, status)| status);
        // Chromium also draws an error page for an error status without a body. That navigation has not failed.
        if !is_error_page || self.status.is_some() {
            self.failure = None;
        }
        self.url = url;
        self.document += 1;
        let state = if is_error_page { BodyState::Ended } else { BodyState::Arriving };
        self.body = Body { request: loader.into(), bytes_received: 0, has_lower_limit: false, state };
        self.drawing = Drawing::Unseen;
        self.broken_frames.clear();
        self.progress = Progress::Committed;
        self.pending_loader = None;
        self.expected = false;
        self.by_agent = false;
    }

    /// Counts `bytes` if `request` brings the current document.
    pub fn count_bytes(&mut self, request: &str, bytes: usize) {
        if self.body.request == request {
            self.body.bytes_received = self.body.bytes_received.saturating_add(bytes);
        }
    }

    /// Whether the current document has neither arrived whole nor been parsed.
    pub fn is_awaiting_bytes(&self) -> bool {
        self.body.state == BodyState::Arriving && !self.has_reached(Progress::Parsed)
    }

    /// Whether the current document is still arriving, and already has more than `bytes`.
    pub fn is_arriving_beyond(&self, bytes: usize) -> bool {
        self.body.state == BodyState::Arriving && self.body.bytes_received > bytes
    }

    pub fn has_lower_limit(&self) -> bool {
        self.body.has_lower_limit
    }

    pub fn set_lower_limit(&mut self, applies: bool) {
        self.body.has_lower_limit = applies;
    }

    /// Whether the current document is still arriving through `request`.
    pub fn is_arriving_through(&self, request: &str) -> bool {
        self.body.state == BodyState::Arriving && self.body.request == request
    }

    pub fn body_state(&self) -> BodyState {
        self.body.state
    }

    pub fn set_body_state(&mut self, state: BodyState) {
        self.body.state = state;
    }

    pub fn drawing(&self) -> Drawing {
        self.drawing
    }

    pub fn set_drawing(&mut self, drawing: Drawing) {
        self.drawing = drawing;
    }

    pub fn script_context(&self) -> Option<i64> {
        self.script_context
    }

    pub fn set_script_context(&mut self, context: i64) {
        self.script_context = Some(context);
    }

    pub fn has_broken_frame(&self) -> bool {
        !self.broken_frames.is_empty()
    }

    pub fn add_broken_frame(&mut self, frame: &str) {
        self.broken_frames.insert(frame.into());
    }

    /// The frame has gone, or has another document.
    pub fn forget_broken_frame(&mut self, frame: &str) {
        self.broken_frames.remove(frame);
    }

    pub fn moved_within_document(&mut self, url: String) {
        self.url = url;
        self.moves += 1;
        self.expected = false;
        self.end_command();
    }

    pub fn advance(&mut self, progress: Progress) {
        self.progress = self.progress.max(progress);
    }

    /// The pending navigation's request was cancelled, so the current document stays.
    pub fn aborted(&mut self) {
        self.pending_loader = None;
        self.by_agent = false;
    }

    /// A `beforeunload` dialog was dismissed, so the current document stays.
    pub fn unload_dismissed(&mut self) {
        self.pending_loader = None;
        self.expected = false;
    }
}
