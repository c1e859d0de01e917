//! What an extension is, and what it may do.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Class;

/// How much a step does. Each includes those before it.
// The released SDK has `Ord` here. jawb itself decides with `includes`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Effect {
    /// Opens pages and looks at them.
    Read,
    /// Clicks and types.
    Act,
    /// Sends forms.
    Submit,
    /// Fills passwords and card numbers, uploads, downloads and runs scripts.
    #[serde(alias = "upload", alias = "download", alias = "script")]
    Credential,
    /// Means to buy. Each purchase is held all the same.
    Purchase,
}

impl Effect {
    /// Whether a ceiling of this effect allows a step of the `other`.
    pub fn includes(self, other: Self) -> bool {
        use Effect::*;
        match self {
            Read => other == Read,
            Act => matches!(other, Read | Act),
            Submit => matches!(other, Read | Act | Submit),
            Credential => other != Purchase,
            Purchase => true,
        }
    }

    /// Whichever of the two includes the other.
    #[must_use]
    pub fn wider(self, other: Self) -> Self {
        if self.includes(other) { self } else { other }
    }
}

impl From<Class> for Effect {
    fn from(class: Class) -> Self {
        use Class::*;
        match class {
            Read | Navigate => Self::Read,
            Interact => Self::Act,
            Submit => Self::Submit,
            Download | Upload | Credential | Script | LocalNetwork => Self::Credential,
            PurchaseLike | Escalated | Access | Extension | Config => Self::Purchase,
        }
    }
}

/// All that a run of an extension may use.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Grants {
    /// Where its tabs may go, such as `https://*.example.com` or `http://localhost:*`.
    pub origins: Vec<String>,
    /// `incognito`, or `profile:NAME`.
    pub sessions: Vec<String>,
    /// The names of the secrets that it may fill.
    pub secrets: Vec<String>,
    /// `write:FOLDER`, under the working directory.
    pub files: Vec<String>,
    /// The highest ceiling of its tools.
    pub max_effect: Effect,
    /// Commands in one run.
    pub max_steps: u32,
    /// The length of one run.
    pub max_run_seconds: u64,
}

/// What an extension is made of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Shape {
    /// Steps in pages.
    Workflow,
    /// JavaScript with the user's full access, or a WebAssembly component that is confined.
    // A program without `latest` reads the newer shapes as this one, so that it can still list the extensions.
    #[cfg_attr(not(feature = "latest"), serde(alias = "site-tools", alias = "reader"))]
    Code,
    /// Requests that the daemon sends.
    ApiTools,
    /// Stricter rules.
    PolicyPack,
    /// A script that adds tools to matching pages.
    #[cfg(feature = "latest")]
    SiteTools,
    /// Rules or a WebAssembly component that turn a page into data.
    #[cfg(feature = "latest")]
    Reader,
}

/// Who stands for an extension.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Backing {
    /// It comes with jawb.
    Builtin,
    /// A trusted index has it.
    Listed,
    /// A trusted key signed it.
    Signed,
    /// Nobody.
    Unlisted,
    /// It is from a folder of the user's.
    Dev,
}

impl Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::wire_name(self))
    }
}

impl Display for Backing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&crate::wire_name(self))
    }
}

/// An extension as it presents itself. All but `source`, `trust` and `sha256` is its maker's claim.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct About {
    /// Such as `com.example.notes`.
    pub id: String,
    /// Such as `1.0.0`.
    pub version: String,
    /// Who made it.
    pub publisher: String,
    /// What it is for.
    pub purpose: String,
    /// What it is made of.
    pub shape: Shape,
    /// `built-in`, or the folder, file or address that it came from.
    pub source: String,
    /// Who stands for it.
    pub trust: Backing,
    /// The SHA-256 of its package, if it came in one.
    #[serde(default)]
    pub sha256: Option<String>,
    /// What it may do.
    pub grants: Grants,
    /// The requests of API tools, the rules of a policy pack, or what one of jawb's own runners does.
    #[serde(default)]
    pub does: Vec<String>,
    /// Its maker's reasons for `browser_sessions`, `secrets` and `files`.
    #[cfg(feature = "latest")]
    #[serde(default, skip_serializing_if = "std::collections::BTreeMap::is_empty")]
    pub why: std::collections::BTreeMap<String, String>,
    /// Its WebAssembly component, if it has one.
    #[cfg(feature = "latest")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub component: Option<crate::commands::Component>,
}

/// What a person is asked to install.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Consent {
    /// The extension.
    #[serde(flatten)]
    pub about: About,
    /// What it asks for beyond the version that is installed, if one is.
    pub wider: Vec<String>,
    /// All of it as a person is shown it: headings, and their texts.
    pub rows: Vec<[String; 2]>,
}

impl Grants {
    /// What it has that `old` has not.
    pub fn beyond(&self, old: &Self) -> Vec<String> {
        let lists = [
            ("origin", &self.origins, &old.origins),
            ("session", &self.sessions, &old.sessions),
            ("secret", &self.secrets, &old.secrets),
            ("files", &self.files, &old.files),
        ];
        let added = lists.into_iter().flat_map(|(kind, new, old)| {
            new.iter().filter(|own| !old.contains(own)).map(move |own| format!("{kind} {own}"))
        });
        let effects = [old.max_effect, self.max_effect].map(|effect| crate::wire_name(&effect));
        let raised = [
            (!old.max_effect.includes(self.max_effect)).then(|| format!("ceiling {}", effects.join(" -> "))),
            (self.max_steps > old.max_steps).then(|| format!("steps {} -> {}", old.max_steps, self.max_steps)),
            (self.max_run_seconds > old.max_run_seconds)
                .then(|| format!("seconds {} -> {}", old.max_run_seconds, self.max_run_seconds)),
        ];
        added.chain(raised.into_iter().flatten()).collect()
    }

    /// The folders that it may write to.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.files.iter().filter_map(|grant| grant.strip_prefix("write:"))
    }
}

impl About {
    /// Whether its code is a WebAssembly component, which has only what it is granted.
    pub fn has_confined_code(&self) -> bool {
        #[cfg(feature = "latest")]
        if self.component.is_some() {
            return true;
        }
        false
    }

    /// How it differs from `old`, of what a person has agreed to.
    pub fn changes_from(&self, old: &Self) -> Vec<String> {
        let changed = [
            ("shape", old.shape.to_string(), self.shape.to_string()),
            ("version", old.version.clone(), self.version.clone()),
            ("trust", old.trust.to_string(), self.trust.to_string()),
        ];
        let changed = changed.into_iter().filter(|(_, old, new)| old != new);
        let mut changes = self.grants.beyond(&old.grants);
        changes.extend(changed.map(|(name, old, new)| format!("{name} {old} -> {new}")));
        if old.has_confined_code() && !self.has_confined_code() {
            changes.push("it is no longer a confined component".into());
        }
        changes.extend((self.source != old.source).then(|| format!("source {}", self.source)));
        changes.extend(self.does.iter().filter(|what| !old.does.contains(what)).cloned());
        changes
            .extend(old.does.iter().filter(|what| !self.does.contains(what)).map(|what| format!("no longer {what}")));
        changes
    }
}
