//! Answers a server's demand for a user name and a password.
//!
//! Without a window, Chromium would open a dialog that nobody can see, and that swallows all input to the page.

use jawb_protocol::commands::Prompt;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Reason, Warning, hint};
use serde::Deserialize;
use serde_json::{Value, json};

use super::cdp::{BROWSER, Cdp, Event};
use super::targets::Targets;
use crate::Tab;
use crate::tab::Asker;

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

/// Answers the challenge to a request. Without `credentials`, the page gets the server's refusal.
pub fn send_credentials(cdp: &Cdp, request: &str, credentials: Option<(String, String)>) {
    let response = match credentials {
        Some((user, password)) => json!({ "response": "ProvideCredentials", "username": user, "password": password }),
        None => json!({ "response": "CancelAuth" }),
    };
    respond(cdp, request, response);
}

fn respond(cdp: &Cdp, request: &str, response: Value) {
    cdp.post(BROWSER, "Fetch.continueWithAuth", json!({ "requestId": request, "authChallengeResponse": response }));
}

impl Targets {
    pub fn answer_challenge(&self, event: &Event) -> Option<()> {
        let challenge: AuthRequired = event.params()?;
        match self.source_of(&challenge.frame_id).tab {
            Some(tab) => self.answer_for(&tab, challenge),
            None => send_credentials(&self.cdp, &challenge.request_id, None),
        }
        Some(())
    }

    fn answer_for(
        &self,
        tab: &Tab,
        AuthRequired { request_id, frame_id, resource_type, auth_challenge }: AuthRequired,
    ) {
        let origin = auth_challenge.origin;
        let credentials = tab.secrets.credentials_for(&origin);
        let were_refused = credentials.is_some() && !tab.secrets.note_challenge(&request_id);
        if were_refused {
            tab.session.http_users.lock().remove(&origin);
        } else if let Some((user, _)) = &credentials {
            tab.session.http_users.lock().insert(origin, user.clone());
            return send_credentials(&self.cdp, &request_id, credentials);
        }
        if tab.session.has_windows && !were_refused {
            return respond(&self.cdp, &request_id, json!({ "response": "Default" }));
        }
        let asks_person = || {
            let prompt = Prompt::Credentials { site: origin.clone() };
            tab.update(|state| state.person.ask(prompt, Asker::Request(request_id.clone())))
        };
        if self.guard.is_with_person(tab) && asks_person() {
            return;
        }
        let origin = excerpt(&self.guard.conceal(&origin));
        // For a whole page, Chromium fails the navigation or shows an empty page, and there is no input to swallow.
        let is_page = resource_type == "Document" && tab.target == frame_id;
        if were_refused && is_page {
            let hint = hint!["Check them. The user corrects a secret with ", command("secret set"), "."];
            let refusal =
                Error::new(Code::Navigation, format!("{origin} refused the user name and the password"), hint);
            tab.note_refusal(true, refusal.with_reason(Reason::CredentialsRefused));
        }
        // A refusal that has a page of its own is shown, and fails no navigation.
        let advice = if were_refused {
            hint!["{origin} refused the user name and the password"]
        } else {
            hint![
                "{origin} asked for a user name and password, and the prompt was canceled; ",
                command("open URL --auth vault:NAME"),
                " answers it"
            ]
        };
        tab.update(|state| state.unreported.add_warning(Warning::prompt_canceled(advice)));
        if is_page {
            respond(&self.cdp, &request_id, json!({ "response": if were_refused { "CancelAuth" } else { "Default" } }));
        } else {
            send_credentials(&self.cdp, &request_id, None);
        }
    }
}
