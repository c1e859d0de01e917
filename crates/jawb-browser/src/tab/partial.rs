//! Documents of which only the start is shown: those that are too large or endless, and those that break off.

use jawb_protocol::{Hint, Warning, hint};
use serde_json::json;

use super::Tab;
use super::state::State;
use crate::Job;

/// Drawing more than this would take gigabytes.
const MOST_BYTES: usize = 20 << 20;
/// Beyond this, each layout of a document with many lines takes seconds, and the document arrives ever more slowly.
const MANY_BYTES: usize = 4 << 20;
/// A large document may take one part in this many of a command's time. Drawing and reading its start needs the rest.
const PARTS_OF_THE_DEADLINE: u32 = 6;

impl Tab {
    pub(super) fn stop_if_over_the_limit(&self, state: &mut State) {
        if state.navigation.is_arriving_beyond(MOST_BYTES) {
            self.stop_document(state, hint!["the page is over the limit of 20 MB"], Hint::default());
        }
    }

    /// Stops a large document that is still arriving when its part of the command's time has passed. This never returns.
    pub(super) async fn stop_if_large_and_slow<T>(&self, job: &Job) -> T {
        let allowed = job.timeout() / PARTS_OF_THE_DEADLINE;
        tokio::time::sleep(allowed).await;
        if self.wait_until(|state| state.navigation.is_arriving_beyond(MANY_BYTES)).await.is_ok() {
            let cause =
                hint![text("the page is over 4 MB and was still arriving after {:.1} s", allowed.as_secs_f32())];
            let advice = hint!["a longer ", flag("timeout-ms"), " allows it up to 20 MB, and "];
            self.update(|state| self.stop_document(state, cause, advice));
        }
        std::future::pending().await
    }

    fn stop_document(&self, state: &mut State, cause: Hint, advice: Hint) {
        self.session.cdp.post(&self.devtools, "Page.stopLoading", json!({}));
        state.navigation.note_stopped();
        state.unreported.add_warning(Warning::truncated(hint![
            hint(cause),
            ", so its load was stopped and only its start is there; ",
            hint(advice),
            command("download URL"),
            " saves a file whole"
        ]));
    }
}

pub(super) fn broke_off() -> Warning {
    Warning::truncated(
        "the connection broke before the whole page had arrived, so some or all of it is missing; load it again",
    )
}
