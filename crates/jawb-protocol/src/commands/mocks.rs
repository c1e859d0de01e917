//! Mocks, which answer a tab's requests in place of the server.

use std::fmt::{self, Display};

use super::write_list;
use crate::text::quote;
use crate::{TabId, is_default};

wire! {
    /// Answers the tab's requests that match a glob. It needs the same confirm as a script.
    #[derive(Default)]
    #[serde(deny_unknown_fields)]
    pub struct MockAdd {
        /// Such as `/api/*`. It may cover the whole address, or start at its host or its path.
        pub glob: String,
        /// The HTTP status. With a body, it is 200 by default.
        #[serde(default, skip_serializing_if = "is_default")]
        pub status: Option<u16>,
        /// The response's text.
        #[serde(default, skip_serializing_if = "is_default")]
        pub body: Option<String>,
        /// The response's media type. By default it is told from the address and the body.
        #[serde(default, skip_serializing_if = "is_default")]
        pub content_type: Option<String>,
        /// Wait this long first. By itself, it delays the real request.
        #[serde(default, skip_serializing_if = "is_default")]
        pub delay_ms: Option<u64>,
        /// Fail the request, as a lost connection does.
        #[serde(default, skip_serializing_if = "is_default")]
        pub abort: bool,
    }

    /// Lists the tab's mocks.
    #[serde(deny_unknown_fields)]
    pub struct MockList {}

    /// Removes all of the tab's mocks.
    #[serde(deny_unknown_fields)]
    pub struct MockClear {}

    /// A tab's mocks.
    pub struct Mocks {
        /// The tab.
        pub tab: TabId,
        /// Oldest first. Of several that match a request, the newest answers.
        pub mocks: Vec<Mock>,
    }

    /// One mock.
    pub struct Mock {
        /// The addresses that it answers.
        pub glob: String,
        /// The status that it answers with, unless it aborts or only delays.
        pub status: Option<u16>,
        /// The size of its body.
        pub body_bytes: usize,
        /// How long it waits.
        pub delay_ms: u64,
        /// Whether it fails the request.
        pub abort: bool,
        /// How many requests it has matched.
        pub hits: u32,
    }
}

impl Display for Mock {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ", quote(&self.glob))?;
        match self.status {
            Some(status) => write!(f, "answers {status} with {} bytes", self.body_bytes)?,
            None if self.abort => f.write_str("aborts")?,
            None => f.write_str("goes to the server")?,
        }
        if self.delay_ms > 0 {
            write!(f, " after {} ms", self.delay_ms)?;
        }
        writeln!(f, " (hits: {})", self.hits)
    }
}

impl Display for Mocks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_list(f, &self.mocks, "mocks", None)
    }
}
