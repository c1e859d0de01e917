//! Extensions, and the runs of their tools.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde_json::{Map, Value};

use crate::text::{line, quote};
use crate::{About, Effect, RunId, is_default};

const SHOWN_BYTES: usize = 6000;

wire! {
    /// Installs a built-in extension, or a package that the client has fetched. That is held for a person.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct ExtensionInstall {
        /// A built-in extension, or the end of its id if that is unique. With `package`, the id that this must have.
        pub id: String,
        /// The package.
        #[serde(skip_serializing_if = "is_default")]
        pub package: Option<PackageFile>,
    }

    /// A `.tar.gz` of an extension.
    #[serde(deny_unknown_fields)]
    pub struct PackageFile {
        /// Its bytes, in base64.
        pub data: String,
        /// The file or the address that it came from. The daemon never opens it.
        pub source: String,
        /// The SHA-256 that it must have.
        pub sha256: Option<String>,
        /// The text of its `.minisig`.
        pub signature: Option<String>,
    }

    /// Installs an extension that is being written. That is held for a person, unless only its steps have changed.
    #[serde(deny_unknown_fields)]
    pub struct ExtensionLoad {
        /// The folder that the files are from. The daemon never opens it.
        pub folder: String,
        /// The text of `jawb-extension.toml` and of each file that it names, by path.
        pub files: BTreeMap<String, String>,
        /// For code: all of its files as a `.tar.gz`, in base64.
        #[serde(default, skip_serializing_if = "is_default")]
        pub archive: Option<String>,
    }

    /// Lists the extensions.
    #[serde(deny_unknown_fields)]
    pub struct ExtensionList {}

    /// Gives one extension, with its grants and its tools.
    #[serde(deny_unknown_fields)]
    pub struct ExtensionShow {
        /// The extension, or the end of its id if that is unique.
        pub id: String,
    }

    /// Offers a disabled extension's tools again.
    #[serde(deny_unknown_fields)]
    pub struct ExtensionEnable {
        /// The extension, or the end of its id if that is unique.
        pub id: String,
    }

    /// Ends an extension's runs, and takes its tools away.
    #[serde(deny_unknown_fields)]
    pub struct ExtensionDisable {
        /// The extension, or the end of its id if that is unique.
        pub id: String,
    }

    /// Ends an extension's runs, and forgets it and its consent.
    #[serde(deny_unknown_fields)]
    pub struct ExtensionRemove {
        /// The extension, or the end of its id if that is unique.
        pub id: String,
    }

    /// The extensions.
    pub struct Extensions {
        /// Those that are installed, by id.
        pub extensions: Vec<Extension>,
        /// The built-in ones that are not.
        pub available: Vec<About>,
        /// The one that has just been removed.
        #[serde(default, skip_serializing_if = "is_default")]
        pub removed: Option<String>,
    }

    /// One extension.
    pub struct Extension {
        /// What it is.
        #[serde(flatten)]
        pub about: About,
        /// `verified`, `asserted` or `machine`; or null if it is not installed.
        pub consent: Option<String>,
        /// Whether its tools can be called.
        pub enabled: bool,
        /// The SHA-256 of its files.
        pub digest: String,
        /// Its tools.
        pub tools: Vec<ExtensionTool>,
        /// Why an index has revoked it, if one has. It cannot be enabled then.
        #[serde(default, skip_serializing_if = "is_default")]
        pub revoked: Option<String>,
        /// How its code starts, if it has any.
        #[serde(default, skip_serializing_if = "is_default")]
        pub runtime: Option<Runtime>,
    }

    /// How an extension's code starts. Its files are in `extensions/DIGEST` of the data directory.
    pub struct Runtime {
        /// The versions of Node.js that it runs on.
        pub node: String,
        /// The module that exports `activate`.
        pub entry: String,
        /// The cap on its heap.
        pub memory_mb: u32,
    }

    /// One tool of an extension.
    pub struct ExtensionTool {
        /// The extension's id, a dot, and its own name.
        pub name: String,
        /// What it says that it does.
        pub description: String,
        /// What it means to do.
        pub effect: Effect,
        /// The most that a step of it may do.
        pub max_effect: Effect,
        /// `steps`, `exec`, `http` or `builtin`.
        pub runner: String,
        /// The JSON Schema of its input.
        pub input_schema: Value,
    }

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

impl Extension {
    fn standing(&self) -> String {
        let standing = [
            Some(self.about.trust.clone()),
            Some(self.consent.as_ref().map_or("not installed".into(), |consent| format!("consent {consent}"))),
            self.runtime.as_ref().map(|_| "code with your full access".into()),
            (!self.enabled && self.consent.is_some()).then(|| "disabled".into()),
            self.revoked.as_ref().map(|reason| format!("REVOKED {}", quote(reason))),
        ];
        standing.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// Whether it is neither jawb's nor in a folder of the user's.
    pub fn is_third_party(&self) -> bool {
        !matches!(self.about.trust.as_str(), "builtin" | "dev")
    }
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

impl Display for Extension {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} ({})\n{}", self.about.id, self.standing(), self.about.to_string().trim_end())?;
        self.tools.iter().try_for_each(|tool| writeln!(f, "  Tool     {} {}", tool.name, quote(&tool.description)))
    }
}

impl Display for Extensions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(id) = &self.removed {
            return writeln!(f, "removed {}", line(id));
        }
        let installed = self.extensions.iter().map(|own| (&own.about, own.standing()));
        let available = self.available.iter().map(|about| (about, "builtin, not installed".into()));
        installed.chain(available).try_for_each(|(about, standing)| {
            writeln!(f, "{} {} ({standing}) {}", about.id, about.version, quote(&about.purpose))
        })
    }
}

impl Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} of {}", self.id, self.tool.name)
    }
}
