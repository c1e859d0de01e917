//! What a page has logged and requested. Credentials are masked.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::write_list;
use crate::text::{line, quote};
use crate::{Omitted, TabId, is_default, wire_name};

/// How grave a console message is. Graver ones come first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Level {
    /// `console.error`, an uncaught exception or the browser's own error.
    Error,
    /// A warning.
    #[serde(alias = "warn")]
    Warning,
    /// `console.log` and its like.
    #[serde(alias = "log")]
    Info,
    /// `console.debug`.
    Debug,
}

wire! {
    /// Lists the page's console messages, errors first, within 8 KB.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct Console {
        /// Only messages at least this grave.
        pub level: Option<Level>,
        /// Only those that hold this text.
        pub filter: Option<String>,
        /// Only the latest this many.
        pub last: Option<usize>,
        /// Those of the tab's earlier pages too.
        pub all: bool,
        /// Forget them afterwards.
        pub clear: bool,
    }

    /// A page's console.
    pub struct Messages {
        /// The tab.
        pub tab: TabId,
        /// By level, and then oldest first.
        pub messages: Vec<Message>,
        /// What is left out.
        pub omitted: Option<Omitted>,
    }

    /// One console message.
    pub struct Message {
        /// How grave it is.
        pub level: Level,
        /// Its text.
        pub text: String,
        /// The script and line that it came from.
        #[serde(default, skip_serializing_if = "is_default")]
        pub source: Option<String>,
        /// How many times in a row it was logged.
        pub count: u32,
    }

    /// Lists the page's requests within 8 KB, failed ones first and then documents and fetches; or gives one whole.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct Network {
        /// Give this request, with its headers and bodies.
        pub id: Option<u32>,
        /// Only those that failed, or have a status of 400 or more.
        pub failed: bool,
        /// Only this type, such as `fetch`, `document`, `script` or `image`.
        #[serde(rename = "type")]
        pub kind: Option<String>,
        /// Only those whose method, address or status holds this text.
        pub filter: Option<String>,
        /// Only the latest this many.
        pub last: Option<usize>,
        /// Those of the tab's earlier pages too.
        pub all: bool,
        /// Forget them afterwards.
        pub clear: bool,
    }

    /// A page's requests.
    pub struct Requests {
        /// The tab.
        pub tab: TabId,
        /// Failed ones, then documents and fetches, then the rest; each oldest first.
        pub requests: Vec<Exchange>,
        /// What is left out.
        pub omitted: Option<Omitted>,
    }

    /// One request, and what became of it.
    #[derive(Default)]
    #[serde(default)]
    pub struct Exchange {
        /// Its number in the tab.
        pub id: u32,
        /// Its method.
        pub method: String,
        /// Its address.
        pub url: String,
        /// Such as `document`, `fetch`, `script` or `image`.
        #[serde(rename = "type")]
        pub kind: String,
        /// The HTTP status, once there is one.
        pub status: Option<u16>,
        /// Why it failed.
        #[serde(skip_serializing_if = "is_default")]
        pub error: Option<String>,
        /// How long it took, once it has ended.
        pub duration_ms: Option<u64>,
        /// With `id`: what was sent.
        #[serde(skip_serializing_if = "is_default")]
        pub request: Option<Payload>,
        /// With `id`: what came back.
        #[serde(skip_serializing_if = "is_default")]
        pub response: Option<Payload>,
    }

    /// One direction of an exchange.
    pub struct Payload {
        /// Their names are in lower case. Cookies are never among them.
        pub headers: BTreeMap<String, String>,
        /// The start of the body, unless it is binary or the browser no longer has it.
        pub body: Option<String>,
    }
}

impl Display for Messages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_list(f, &self.messages, "messages", self.omitted.as_ref())
    }
}

impl Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", wire_name(&self.level), quote(&self.text))?;
        if self.count > 1 {
            write!(f, " x{}", self.count)?;
        }
        self.source.iter().try_for_each(|source| write!(f, " at {}", quote(source)))?;
        writeln!(f)
    }
}

impl Display for Requests {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_list(f, &self.requests, "requests", self.omitted.as_ref())
    }
}

impl Display for Exchange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let outcome = self.error.as_deref().map(line).or(self.status.map(|status| status.to_string()));
        write!(
            f,
            "[{}] {} {} {} ({}",
            self.id,
            outcome.as_deref().unwrap_or("pending"),
            line(&self.method),
            line(&self.url),
            self.kind
        )?;
        self.duration_ms.iter().try_for_each(|ms| write!(f, ", {ms} ms"))?;
        writeln!(f, ")")?;
        for (sign, payload) in [('>', &self.request), ('<', &self.response)] {
            let Some(Payload { headers, body }) = payload else { continue };
            headers.iter().try_for_each(|(name, value)| writeln!(f, "{sign} {}: {}", line(name), quote(value)))?;
            body.iter().try_for_each(|body| writeln!(f, "{sign} body {}", quote(body)))?;
        }
        Ok(())
    }
}
