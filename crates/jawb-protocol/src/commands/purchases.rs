//! The record of the orders that were held.

use std::fmt::{self, Display};

use crate::text::{line, quote};
use crate::{PendingId, is_default};

wire! {
    /// Lists the orders that were held for a person, newest first. The list is kept apart from the trace, and does not expire.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct Purchases {
        /// How many. The default is 50.
        pub last: Option<usize>,
        /// Only this hold, with its picture.
        pub pending: Option<PendingId>,
    }

    /// Orders that were held.
    pub struct PurchaseList {
        /// Newest first.
        pub purchases: Vec<Purchase>,
        /// How many older ones are left out.
        pub older: usize,
    }

    /// One order that was held, and what came of it.
    pub struct Purchase {
        /// Its hold.
        pub pending: PendingId,
        /// When it was held, in milliseconds since 1970.
        pub time_ms: u64,
        /// The agent or key that asked. An agent's name is its own claim.
        pub agent: Option<String>,
        /// The profile that it was in.
        pub profile: Option<String>,
        /// The host of its page.
        pub site: Option<String>,
        /// The total as the page showed it, or null when the page did not make it clear.
        pub amount: Option<String>,
        /// What was held, such as `click on button "Place order"`.
        pub action: String,
        /// `waiting`, `approved`, `denied`, `expired` or `withdrawn`.
        pub answer: String,
        /// `terminal`, `prompt`, or the name of a paired device.
        pub answered_by: Option<String>,
        /// What came of it, in words.
        pub outcome: String,
        /// What came of it, once it has ended. A record from before API level 43 has none.
        #[cfg(feature = "latest")]
        #[serde(default, skip_serializing_if = "is_default")]
        pub ending: Option<crate::Ending>,
        /// With `pending`: a JPEG of the page when it was held, in base64, with card numbers covered.
        #[serde(default, skip_serializing_if = "is_default")]
        pub picture: Option<String>,
    }
}

impl Display for Purchase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = i64::try_from(self.time_ms).ok().and_then(|ms| jiff::Timestamp::from_millisecond(ms).ok());
        let site = line(self.site.as_deref().unwrap_or("an unknown site"));
        let amount = line(self.amount.as_deref().unwrap_or("amount not clear"));
        writeln!(f, "{} {} {site}, {amount}", time.unwrap_or_default().strftime("%F %TZ"), self.pending)?;
        let agent = self.agent.as_deref().map_or("an agent without a name".into(), quote);
        writeln!(f, "  {agent} asked: {}", line(&self.action))?;
        let answerer = self.answered_by.as_deref().map(|name| format!(" ({})", line(name))).unwrap_or_default();
        writeln!(f, "  {}{answerer}: {}", self.answer, line(&self.outcome))
    }
}

impl Display for PurchaseList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::write_list(f, &self.purchases, "purchases", None)?;
        if self.older > 0 {
            writeln!(f, "omitted: {} older ones; give --last N", self.older)?;
        }
        Ok(())
    }
}
