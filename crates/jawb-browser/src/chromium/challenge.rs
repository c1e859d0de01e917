//! Answers a server's demand for a user name and a password.
//!
//! Without a window, Chromium would open a dialog that nobody can see, and that swallows all input to the page.

use jawb_protocol::Warning;
use jawb_protocol::text::excerpt;
use serde::Deserialize;
use serde_json::json;

use super::cdp::{BROWSER, Event};
use super::targets::Targets;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct AuthRequired {
    request_id: String,
    #[serde(default)]
    frame_id: String,
    resource_type: String,
    auth_challenge: Challenge,
}

#[derive(Deserialize)]
struct Challenge {
    origin: String,
}

impl Targets {
    pub fn answer_challenge(&self, event: &Event) -> Option<()> {
        let AuthRequired { request_id, frame_id, resource_type, auth_challenge } = event.params()?;
        let tab = self.source_of(&frame_id).tab;
        // For a whole page, Chromium fails the navigation or shows an empty page, and there is no input to swallow.
        let is_page = resource_type == "Document" && tab.as_ref().is_some_and(|tab| tab.target == frame_id);
        let has_windows = tab.as_ref().is_some_and(|tab| tab.session.has_windows);
        let cancels = !is_page && !has_windows;
        if let Some(tab) = tab.filter(|_| !has_windows) {
            let origin = excerpt(&self.guard.conceal(&auth_challenge.origin));
            let message = format!(
                "{origin} asked for a user name and a password, and the prompt was canceled; \
                 to give them, open an address such as https://user:password@host/"
            );
            tab.update(|state| state.unreported.add_warning(Warning::prompt_canceled(message)));
        }
        let response = json!({ "response": if cancels { "CancelAuth" } else { "Default" } });
        self.cdp.post(
            BROWSER,
            "Fetch.continueWithAuth",
            json!({ "requestId": request_id, "authChallengeResponse": response }),
        );
        Some(())
    }
}
