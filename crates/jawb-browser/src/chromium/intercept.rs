//! Puts each paused request to the guard. One that cannot be read is refused.

use serde::Deserialize;
use serde_json::json;

use super::cdp::{BROWSER, Event};
use super::targets::Targets;
use crate::Request;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Paused {
    request_id: String,
    request: PausedRequest,
    #[serde(default)]
    frame_id: String,
    resource_type: String,
}

#[derive(Deserialize)]
struct PausedRequest {
    url: String,
}

impl Targets {
    pub fn intercept(&self, event: &Event) {
        // Without its id it stays paused, which is a refusal too.
        let Some(paused) = event.params::<Paused>() else { return };
        let Err(refusal) = self.guard.request(&Request { url: paused.request.url }) else {
            return self.cdp.post(BROWSER, "Fetch.continueRequest", json!({ "requestId": paused.request_id }));
        };
        let navigation = paused.resource_type == "Document";
        if let Some(tab) = self.tab_of_frame(&paused.frame_id) {
            tab.refused(navigation && paused.frame_id == tab.target, refusal);
        }
        // An aborted navigation leaves the page as it was.
        let reason = if navigation { "Aborted" } else { "BlockedByClient" };
        self.cdp.post(BROWSER, "Fetch.failRequest", json!({ "requestId": paused.request_id, "errorReason": reason }));
    }
}
