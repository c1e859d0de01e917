//! Documents of which only the start is shown: those that are too large or endless, and those that break off.

use jawb_protocol::{Warning, hint};
use serde_json::json;

use super::Tab;
use super::state::{BodyState, State};
use crate::Job;

/// Drawing more than this would take gigabytes.
const LIMIT_BYTES: usize = 20 << 20;
/// Beyond this, each layout of a document with many lines takes seconds, and the document arrives ever more slowly.
const LIMIT_BYTES_IF_SLOW: usize = 4 << 20;

impl Tab {
    pub(super) fn stop_if_over_the_limit(&self, state: &mut State) {
        if state.navigation.is_arriving_beyond(LIMIT_BYTES) {
            self.stop_document(state);
        }
    }

    /// Stops a large document that is still loading after a sixth of the command's time. Drawing and reading its
    /// start needs the rest. This never returns.
    pub(super) async fn stop_if_large_and_slow<T>(&self, job: &Job) -> T {
        tokio::time::sleep(job.timeout() / 6).await;
        if self.wait_until(|state| state.navigation.is_loading_beyond(LIMIT_BYTES_IF_SLOW)).await.is_ok() {
            self.update(|state| self.stop_document(state));
        }
        std::future::pending().await
    }

    fn stop_document(&self, state: &mut State) {
        self.session.cdp.post(&self.devtools, "Page.stopLoading", json!({}));
        state.navigation.set_body_state(BodyState::Stopped);
    }

    pub(crate) fn was_load_stopped(&self) -> bool {
        self.state().navigation.body_state() == BodyState::Stopped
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
            // This does not advise a reload, since the page may be the answer to an order.
            BodyState::BrokenOff => hint!["the connection broke, so some or all of the page is missing"],
        };
        job.warn(Warning::truncated(message));
    }
}
