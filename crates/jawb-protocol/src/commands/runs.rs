//! Calls of extensions' tools.

use std::fmt::{self, Display};

use serde_json::{Map, Value};

use super::{Extension, ExtensionTool};
use crate::RunId;
use crate::text::quote;

const SHOWN_BYTES: usize = 6000;

wire! {
    /// Checks a tool's input, and begins a run. The caller sends each step with the header `x-jawb-run`.
    #[serde(deny_unknown_fields)]
    pub struct RunStart {
        /// The tool's full name, or an ending of it that is unique.
        pub tool: String,
        /// Its input.
        #[serde(default)]
        pub input: Map<String, Value>,
    }

    /// A run that has begun.
    pub struct Run {
        /// Its id.
        pub id: RunId,
        /// Whose it is.
        pub extension: Extension,
        /// Its tool.
        pub tool: ExtensionTool,
        /// Its input, with the schema's defaults.
        pub input: Map<String, Value>,
        /// A workflow's steps, as its manifest has them.
        pub steps: Vec<Value>,
    }

    /// Sends the request of an API tool. A write needs a confirm, and a purchase is held.
    #[serde(deny_unknown_fields)]
    pub struct ApiCall {
        /// The tool's full name, or an ending of it that is unique.
        #[serde(alias = "name")]
        pub tool: String,
        /// Its input.
        #[serde(default)]
        pub input: Map<String, Value>,
    }

    /// What an API answered, with a status of success.
    pub struct ApiReply {
        /// The tool's full name.
        pub tool: String,
        /// The HTTP status.
        pub status: u16,
        /// Its JSON, or else its text, without the secrets.
        pub body: Value,
        /// Whether it went on past 1 MB. It is text then.
        pub truncated: bool,
    }

    /// Ends a run, and closes its tabs.
    #[serde(deny_unknown_fields)]
    pub struct RunEnd {
        /// The run.
        pub run: RunId,
        /// Whether it was canceled.
        #[serde(default)]
        pub canceled: bool,
        /// Leave a tab open in which something waits for a person.
        #[serde(default)]
        pub keep_held: bool,
        /// What it gave, which is checked against the tool's output schema. So is `null`.
        #[serde(default, deserialize_with = "given", skip_serializing_if = "Option::is_none")]
        pub output: Option<Value>,
    }
}

fn given<'de, D: serde::Deserializer<'de>>(value: D) -> Result<Option<Value>, D::Error> {
    serde::Deserialize::deserialize(value).map(Some)
}

impl Display for ApiReply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let body = self.body.as_str().map_or_else(|| self.body.to_string(), quote);
        let shown = &body[..body.floor_char_boundary(SHOWN_BYTES)];
        writeln!(f, "HTTP {}\n{shown}", self.status)?;
        let whole = if self.truncated { "its first 1 MB" } else { "it" };
        if shown.len() < body.len() {
            writeln!(f, "omitted: the rest; the CLI's JSON form has {whole}")
        } else {
            Ok(())
        }
    }
}

impl Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} of {}", self.id, self.tool.name)
    }
}
