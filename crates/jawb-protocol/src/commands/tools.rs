//! The tools that a page offers by WebMCP.

use std::fmt::{self, Display};

use serde_json::Value;

use crate::text::{line, quote};
use crate::{Omitted, is_default};

wire! {
    /// Lists the tools that the page offers, within 8 KB, and the extensions' tools.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct Tools {
        /// Only this one, whole.
        pub name: Option<String>,
    }

    /// The tools that can be called.
    pub struct ToolList {
        /// In the order in which they were offered.
        pub tools: Vec<Tool>,
        /// What is left out.
        pub omitted: Option<Omitted>,
    }

    /// One tool. All but `source` and `origin` is its maker's claim.
    pub struct Tool {
        /// What to call.
        pub name: String,
        /// `page`, or the id of its extension.
        pub source: String,
        /// The origin of the frame that offers it.
        #[serde(default, skip_serializing_if = "is_default")]
        pub origin: Option<String>,
        /// What it says that it does.
        pub description: String,
        /// The JSON Schema of its input, or null where that is left out.
        pub input_schema: Value,
        /// Whether it claims to change nothing.
        pub read_only: bool,
        /// Whether invisible characters were stripped from its texts.
        #[serde(default, skip_serializing_if = "is_default")]
        pub hidden_characters: bool,
        /// Whether it says that its effects are hard to undo. A call of it is held for a person.
        #[cfg(feature = "latest")]
        #[serde(default, skip_serializing_if = "is_default")]
        pub consequential: bool,
    }
}

impl Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let traits = [
            Some(&*self.source),
            self.origin.as_deref(),
            self.read_only.then_some("claims to be read-only"),
            #[cfg(feature = "latest")]
            self.consequential.then_some("consequential: a call is held for a person"),
            self.hidden_characters.then_some("had hidden characters"),
        ];
        let traits: Vec<_> = traits.into_iter().flatten().collect();
        writeln!(f, "{} {} ({})", line(&self.name), quote(&self.description), line(&traits.join(", ")))?;
        if self.input_schema.is_null() {
            Ok(())
        } else {
            writeln!(f, "  input: {}", line(&self.input_schema.to_string()))
        }
    }
}

impl Display for ToolList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::write_list(f, &self.tools, "tools", self.omitted.as_ref())
    }
}
