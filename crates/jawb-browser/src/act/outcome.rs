//! Watches input arrive in a frame.

use jawb_protocol::text::quote;
use jawb_protocol::{Code, Error, Reason, Result, Warning, hint};
use serde::Deserialize;
use serde_json::json;

use crate::tab::Node;
use crate::{Job, Tab};

/// Where a press of the pointer went.
#[derive(Default, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Press {
    Landed,
    /// The press was about to land on another element, and was stopped before that element received it.
    Missed,
    /// The target's frame saw no press at all.
    #[serde(rename = "")]
    Unseen,
    /// The page was left before it could be asked.
    #[default]
    PageLeft,
}

/// What `outcome` in `main.js` saw.
#[derive(Default, Deserialize)]
pub struct Outcome {
    pub press: Press,
    pub hovered: bool,
    /// Whether the frame certainly got none of the pointer's events.
    silent: bool,
    invalid: Vec<String>,
}

impl Outcome {
    /// Fails if the page got nothing of a press, and warns if that cannot be told.
    pub fn check_press_arrived(&self, job: &Job) -> Result<()> {
        if self.press != Press::Unseen {
            return Ok(());
        }
        if self.silent {
            let message = "the page never got the press; one of the browser's own dialogs may be in the way";
            let hint = hint![run("observe"), ". If nothing has changed, ", command("reload"), " closes such a dialog."];
            return Err(Error::new(Code::NoEffect, message, hint).with_reason(Reason::Unreachable));
        }
        job.warn(Warning::unverified("the press was not seen to reach that element; check what changed"));
        Ok(())
    }
}

impl Tab {
    /// Runs `input` while the frame of `node` watches for the input to arrive. If `sends` is true, a form that fails
    /// its validation is an error.
    pub(super) async fn watch_input(
        &self,
        node: Node,
        pointer: bool,
        sends: bool,
        input: impl Future<Output = Result<()>>,
    ) -> Result<Outcome> {
        let world = self.world_of(node)?;
        self.ask_of::<()>(node, "expect", &[pointer.into()]).await?;
        input.await?;
        let outcome: Outcome = self.unless_leaving(self.ask(&world, "outcome", json!([]))).await?.unwrap_or_default();
        if !sends || outcome.invalid.is_empty() {
            return Ok(outcome);
        }
        let reasons: Vec<_> = outcome.invalid.iter().map(|reason| quote(reason)).collect();
        let message = format!("the form was not sent: {}", reasons.join(", "));
        Err(Error::new(Code::NoEffect, message, "Correct those fields, and send it again.")
            .with_reason(Reason::FormInvalid))
    }
}
