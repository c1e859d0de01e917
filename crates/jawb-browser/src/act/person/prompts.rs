//! Lists, pickers, choosers and dialogs. A browser draws these outside the page, so the person's app shows its own.

use jawb_protocol::commands::{File, InputEvent, Prompt};
use jawb_protocol::{Code, Error, Reason, Result};
use serde_json::json;

use crate::Tab;
use crate::chromium::send_credentials;
use crate::tab::{Asker, Node};

impl Tab {
    /// If `node` has a list or a picker, asks the person in its place and returns true. Enter opens only a list.
    pub(super) async fn open_picker(&self, node: Option<Node>, is_enter: bool) -> Result<bool> {
        let Some(node) = node else { return Ok(false) };
        let arguments = [is_enter.into()];
        let asking = self.ask_of::<Option<Prompt>>(node, "pickerOf", &arguments);
        let Some(prompt) = self.unless_stopped(asking).await?.flatten() else { return Ok(false) };
        self.update(|state| state.person.ask(prompt, Asker::Field(node)));
        Ok(true)
    }

    /// Ends the open prompt. An event that does not fit the prompt cancels it.
    pub(super) async fn answer_prompt(&self, event: &InputEvent) -> Result<()> {
        let Some((prompt, asker)) = self.update(|state| state.person.take_prompt()) else {
            if matches!(event, InputEvent::Dismiss {}) {
                return Ok(());
            }
            let error = Error::new(Code::Stale, "the page no longer asks for that", "Look at the page again.");
            return Err(error.with_reason(Reason::Stale));
        };
        match (asker, event) {
            (Asker::Dialog(devtools), event) => self.answer_dialog(&devtools, prompt, event),
            (Asker::Request(request), InputEvent::Credentials { user, password }) => {
                send_credentials(&self.session.cdp, &request, Some((user.clone(), password.clone())));
            }
            (Asker::Request(request), _) => send_credentials(&self.session.cdp, &request, None),
            (Asker::Chooser(frame, input), InputEvent::Files { files }) => {
                self.unless_leaving(self.answer_chooser(&frame, input, files)).await?;
            }
            (Asker::Field(select), InputEvent::Options { index }) => {
                self.unless_stopped(self.ask_of::<()>(select, "pickOption", &[(*index).into()])).await?;
            }
            (Asker::Field(input), InputEvent::Answer { text }) => {
                self.unless_stopped(self.ask_of::<String>(input, "setFormatted", &[text.as_str().into()])).await?;
            }
            (Asker::Chooser(..) | Asker::Field(_), _) => {}
        }
        Ok(())
    }

    fn answer_dialog(&self, devtools: &str, prompt: Prompt, event: &InputEvent) {
        let Prompt::Dialog { r#type: kind, message, .. } = prompt else { return };
        let text = if let InputEvent::Answer { text } = event { Some(text.clone()) } else { None };
        if kind == "beforeunload" && text.is_none() {
            self.update(|state| state.navigation.unload_dismissed());
        }
        let needs_verdict = text.is_some() && matches!(kind.as_str(), "confirm" | "prompt");
        let (tab, devtools) = (self.shared(), devtools.to_owned());
        // The gate may hold the answer, and the person's next event must not wait for that.
        tokio::spawn(async move {
            let Some(tab) = tab else { return };
            let accept = text.is_some() && (!needs_verdict || tab.session.guard.dialog(tab.clone(), message).await);
            let answer = json!({ "accept": accept, "promptText": text.unwrap_or_default() });
            tab.session.cdp.post(&devtools, "Page.handleJavaScriptDialog", answer);
        });
    }

    async fn answer_chooser(&self, frame: &str, input: i64, files: &[File]) -> Result<()> {
        let known = self.state().frames.world_of_frame(frame);
        let world = match known {
            Some(world) => world,
            None => self.main_world().await?,
        };
        self.pass_nodes(&world, "adoptChooser", &[input]).await?;
        self.deliver_files(world.node(0), files).await
    }
}
