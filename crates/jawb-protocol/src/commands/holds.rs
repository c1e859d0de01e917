//! Waiting for a hold, and giving up on a call.

use std::fmt::{self, Display};

use super::{Acted, ApiReply, Opened};
use crate::{Confirmation, HoldState, PendingId};

wire! {
    /// Gives the state of a hold, and the result of its act once that has run. With `timeout_ms` it waits so long for a
    /// person. One that was denied or has expired is an error.
    #[serde(deny_unknown_fields)]
    pub struct Outcome {
        /// The hold.
        pub pending: PendingId,
    }

    /// A hold, and what came of it.
    pub struct HoldOutcome {
        /// The hold.
        #[serde(flatten)]
        pub hold: Confirmation,
        /// The result of its act.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub acted: Option<Acted>,
        /// The page that its navigation arrived at.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub opened: Option<Opened>,
        /// What its API answered.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub replied: Option<ApiReply>,
    }

    /// Ends a call, unless a page has been given its input.
    #[serde(deny_unknown_fields)]
    pub struct Cancel {
        /// The `x-jawb-call` header that it was sent with.
        pub call: String,
    }

    /// The daemon has been told.
    pub struct Canceled {}
}

impl Display for HoldOutcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Confirmation { pending, summary, state, expires_in_ms, .. } = &self.hold;
        match state {
            HoldState::Pending => writeln!(
                f,
                "{summary} has NOT run. For {} s more it waits for the user to run `jawb confirm {pending}` in a terminal",
                expires_in_ms / 1000
            )?,
            HoldState::Completed if summary.rule.is_some() && self.hold.tab.is_none() => {
                writeln!(f, "the user approved {summary}; send it again now, and it runs")?
            }
            HoldState::Completed => writeln!(f, "the user approved {summary}")?,
            _ => writeln!(f, "{summary} is {}, and has no result yet", crate::wire_name(state))?,
        }
        self.acted.iter().try_for_each(|acted| acted.fmt(f))?;
        self.replied.iter().try_for_each(|replied| replied.fmt(f))?;
        self.opened.iter().try_for_each(|opened| opened.fmt(f))
    }
}

impl Display for Canceled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "canceled")
    }
}
