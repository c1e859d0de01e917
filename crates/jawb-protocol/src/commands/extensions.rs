//! Installing and listing extensions.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use serde_json::Value;

use crate::text::{line, quote};
use crate::{About, Backing, Effect, is_default};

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

    /// An extension's WebAssembly component, and its quotas for one call. It is in `extensions/DIGEST` of the data directory.
    #[derive(Eq)]
    pub struct Component {
        /// Its file.
        pub entry: String,
        /// All of its memory.
        pub memory_mb: u32,
        /// The time that it may compute for. Waiting for a page does not count.
        pub max_cpu_seconds: u32,
        /// Its result, its files and its log together.
        pub max_output_mb: u32,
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
        /// `steps`, `exec`, `wasm`, `script`, `fields`, `http`, or one of jawb's own.
        pub runner: String,
        /// The JSON Schema of its input.
        pub input_schema: Value,
    }
}

impl Extension {
    fn standing(&self) -> String {
        let standing = [
            Some(self.about.trust.to_string()),
            Some(self.consent.as_ref().map_or("not installed".into(), |consent| format!("consent {consent}"))),
            self.runtime.as_ref().map(|_| "code with your full access".into()),
            self.about.has_confined_code().then(|| "confined code".into()),
            (!self.enabled && self.consent.is_some()).then(|| "disabled".into()),
            self.revoked.as_ref().map(|reason| format!("REVOKED {}", quote(reason))),
        ];
        standing.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    /// Whether it is installed with all the files of its folder, which its digest then covers.
    pub fn has_code_files(&self) -> bool {
        self.runtime.is_some() || self.about.has_confined_code()
    }

    /// Whether it is neither jawb's nor in a folder of the user's.
    pub fn is_third_party(&self) -> bool {
        !matches!(self.about.trust, Backing::Builtin | Backing::Dev)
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
