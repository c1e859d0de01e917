//! Handing a tab to a person, and what the desktop app is told.

use std::fmt::{self, Display};

use crate::{Confirmation, Ending, PendingId, TabId, TabInfo, TraceId};

wire! {
    /// Asks a person to take the tab over in the desktop app, waits until they hand it back, and observes it.
    #[serde(deny_unknown_fields)]
    pub struct Handoff {
        /// What they are to do, such as signing in.
        pub reason: String,
    }

    /// Takes a tab over, after which no agent can act in it or look at it. It needs the confirmer's token.
    #[serde(deny_unknown_fields)]
    pub struct Pause {}

    /// Hands a tab back. It needs the confirmer's token.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct Resume {
        /// Tell an agent that waits that the person will not do it.
        pub declined: bool,
    }

    /// A picture of the viewport that waits for no command and disturbs none. It needs the confirmer's token.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct Glance {
        /// Say where the element with this id is.
        pub outline: Option<u32>,
    }

    /// A picture of a viewport.
    pub struct Glimpse {
        /// The JPEG, in base64.
        pub data: String,
        /// Left, top, width and height in its pixels, if the page could tell.
        pub outline: Option<[f64; 4]>,
    }

    /// Gives the page of a hold as it was when the hold was raised. It needs the confirmer's token.
    #[serde(deny_unknown_fields)]
    pub struct HoldPage {
        /// The hold.
        pub pending: PendingId,
    }

    /// A page as it was when something on it was held.
    #[derive(Default)]
    pub struct HeldPage {
        /// Its picture, with card numbers and secrets covered, if one could be taken.
        pub picture: Option<Glimpse>,
        /// Its rows that have a price, such as the items and the total.
        pub prices: Vec<String>,
    }

    /// A hold that has ended.
    pub struct EndedHold {
        /// The hold.
        pub hold: Confirmation,
        /// How it ended.
        pub ending: Ending,
        /// The same in words.
        pub outcome: String,
    }

    /// All that the desktop app shows at a glance. `GET /v1/desk` streams it.
    pub struct Desk {
        /// The holds that wait or run, oldest first.
        pub holds: Vec<Confirmation>,
        /// The open tabs.
        pub tabs: Vec<DeskTab>,
        /// The newest step of the trace.
        pub last_step: Option<TraceId>,
        /// The holds that have lately ended, newest first.
        #[cfg(feature = "latest")]
        #[serde(default)]
        pub ended: Vec<EndedHold>,
    }

    /// A tab, and who has it.
    pub struct DeskTab {
        /// The tab.
        #[serde(flatten)]
        pub info: TabInfo,
        /// The agent that opened it.
        pub agent: Option<String>,
        /// What its agent asks a person to do.
        pub handoff: Option<String>,
        /// The tab that a person has taken over: this one, or the one that opened it.
        pub taken: Option<TabId>,
    }
}

impl Display for Glimpse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "JPEG")
    }
}

impl Display for HeldPage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.prices.iter().try_for_each(|row| writeln!(f, "{}", crate::text::quote(row)))
    }
}

impl Handoff {
    /// How long the CLI and the MCP server wait, unless they are told otherwise.
    pub const TIMEOUT_MS: u64 = 600_000;
}
