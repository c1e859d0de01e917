//! Documents of which only the start is shown: those that are too large or endless, and those that break off.
//!
//! Chromium does not draw a heavy document while it is parsed, so that one which turns out to be over a limit can be cut
//! before its layout. `oversize.js` is the page's side of this, and has the limit in elements.

use jawb_protocol::{Warning, hint};
use serde_json::json;

use super::Tab;
use super::script::call_oversize;
use super::state::{BodyState, Drawing, State};
use crate::Job;

const PAUSE_DRAWING_BYTES: usize = 2 << 20;
/// Drawing more than this would take gigabytes.
const LIMIT_BYTES: usize = 20 << 20;
/// A slow document beyond this may be endless, and laying out what it has would take many seconds.
const LIMIT_BYTES_IF_SLOW: usize = 4 << 20;

impl Tab {
    /// More of the main frame's document may have arrived.
    pub(super) fn check_document_size(&self, state: &mut State) {
        let can_pause = state.navigation.drawing() == Drawing::Unseen && state.navigation.script_context().is_some();
        if can_pause && state.navigation.is_arriving_beyond(PAUSE_DRAWING_BYTES) {
            // Without scripts the page gets no callback in which to weigh itself, and nothing in it notices a pause.
            let function = if state.emulation.is_scriptless() { "pauseDrawing" } else { "pauseDrawingOnceHeavy" };
            self.tell_oversize(state, function);
            state.navigation.set_drawing(Drawing::MayBePaused);
        }
        // A stop would also cut off a form that is being sent.
        if state.navigation.is_leaving() {
            return;
        }
        if state.navigation.is_arriving_beyond(LIMIT_BYTES) {
            self.stop_document(state);
        } else if state.navigation.has_lower_limit() && state.navigation.is_arriving_beyond(LIMIT_BYTES_IF_SLOW) {
            self.stop_slow_document(state);
        }
    }

    fn stop_slow_document(&self, state: &mut State) {
        // The page is asked only once. If it turns out to be parsed already, it stays whole.
        state.navigation.set_lower_limit(false);
        match state.navigation.drawing() {
            Drawing::MayBePaused => self.tell_oversize(state, "stopIfParsing"),
            Drawing::Unseen | Drawing::Seen => self.stop_document(state),
        }
    }

    /// A document whose drawing is paused seems to be empty, to the gate too. So this comes before every look at it.
    /// It also cuts a paused document that has too many elements.
    pub(super) fn end_pause(&self) {
        if self.state().navigation.drawing() == Drawing::Seen {
            return;
        }
        self.update(|state| {
            if state.navigation.drawing() == Drawing::MayBePaused {
                self.tell_oversize(state, "cutOrResume");
            }
            state.navigation.set_drawing(Drawing::Seen);
        });
    }

    /// Lowers the limit for a document that is still arriving after a sixth of the command's time, since drawing and
    /// reading its start needs the rest. The lower limit holds until the page gets an act. This never returns.
    pub(super) async fn lower_limit_if_slow<T>(&self, job: &Job) -> T {
        tokio::time::sleep(job.timeout() / 6).await;
        self.update(|state| {
            state.navigation.set_lower_limit(true);
            self.check_document_size(state);
        });
        std::future::pending().await
    }

    fn stop_document(&self, state: &mut State) {
        // A document that has been looked at is already laid out, and an agent may have ids from any part of it.
        if state.navigation.drawing() == Drawing::MayBePaused {
            self.tell_oversize(state, "stopAndCut");
        } else {
            self.session.cdp.post(&self.devtools, "Page.stopLoading", json!({}));
        }
        state.navigation.set_body_state(BodyState::Stopped);
    }

    /// Calls a function of `oversize.js`. This is one message, since a second would wait behind the parser and a layout.
    fn tell_oversize(&self, state: &State, function: &str) {
        let Some(context) = state.navigation.script_context() else { return };
        let params = json!({ "expression": call_oversize(function), "contextId": context, "silent": true });
        self.session.cdp.post(&self.devtools, "Runtime.evaluate", params);
    }

    pub(crate) fn was_load_stopped(&self) -> bool {
        self.state().navigation.body_state() == BodyState::Stopped
    }

    /// Whether jawb has stopped or cut the document for its size.
    pub(crate) fn was_cut_short(&self) -> bool {
        matches!(self.state().navigation.body_state(), BodyState::Stopped | BodyState::TooManyElements)
    }

    /// Warns if the tab has only a part of its document.
    pub(crate) fn warn_if_partial(&self, job: &Job) {
        if self.state().navigation.has_broken_frame() {
            job.warn(Warning::truncated("a frame's connection broke, so some or all of that frame is missing"));
        }
        let body = self.state().navigation.body_state();
        let message = match body {
            BodyState::Arriving | BodyState::Ended => return,
            BodyState::Stopped => hint![
                "the page's load was stopped, and only its start is there; the limit is 20 MB, or 4 MB after a sixth of ",
                flag("timeout-ms"),
                "; ",
                command("download URL"),
                " saves a file whole"
            ],
            BodyState::TooManyElements => hint![
                "the page passed the limit of 800,000 elements, so a part of it was removed, and its controls may not work; ",
                command("download URL"),
                " saves a file whole"
            ],
            // This does not advise a reload, since the page may be the answer to an order.
            BodyState::BrokenOff => hint!["the connection broke, so some or all of the page is missing"],
        };
        job.warn(Warning::truncated(message));
    }
}
