//! Watches input arrive in a frame.

use jawb_protocol::text::quote;
use jawb_protocol::{Code, Error, Reason, Result};
use serde::Deserialize;
use serde_json::json;

use crate::Tab;
use crate::tab::Node;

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
    invalid: Vec<String>,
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
