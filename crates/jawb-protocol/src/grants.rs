//! What an extension is, and what it may do.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Class;
use crate::text::{line, quote};

/// How much a step does. Each includes those before it.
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

impl From<Class> for Effect {
    fn from(class: Class) -> Self {
        use Class::*;
        match class {
            Read | Navigate => Self::Read,
            Interact => Self::Act,
            Submit => Self::Submit,
            Download | Upload | Credential | Script | LocalNetwork => Self::Credential,
            PurchaseLike | Access | Extension | Config => Self::Purchase,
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
    /// `workflow`, `code`, `api-tools` or `policy-pack`.
    pub shape: String,
    /// `built-in`, or the folder, file or address that it came from.
    pub source: String,
    /// `builtin`, `listed`, `signed`, `unlisted` or `dev`.
    pub trust: String,
    /// The SHA-256 of its package, if it came in one.
    #[serde(default)]
    pub sha256: Option<String>,
    /// What it may do.
    pub grants: Grants,
    /// The requests of API tools, or the rules of a policy pack.
    #[serde(default)]
    pub does: Vec<String>,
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
            (self.max_effect > old.max_effect).then(|| format!("ceiling {}", effects.join(" -> "))),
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

    /// What a run of page commands reads, sends and writes.
    fn in_words(&self) -> [(&'static str, String); 3] {
        let profiles: Vec<_> = self.sessions.iter().filter_map(|own| own.strip_prefix("profile:")).collect();
        let reads = match profiles.join(" and ").as_str() {
            "" => "pages of those origins and the frames in them, signed out".into(),
            names => {
                format!("pages of those origins and the frames in them, also signed in as you are in profile {names}")
            }
        };
        let sends = match self.max_effect {
            Effect::Read => "only the addresses that it opens there",
            Effect::Act => "clicks and typed text to those pages, and whatever their scripts then send",
            Effect::Submit => "clicks, typed text and forms to those pages, but no password",
            Effect::Credential => "clicks, typed text, forms and passwords to those pages",
            Effect::Purchase => {
                "clicks, typed text, forms and passwords to those pages, and orders once you approve each"
            }
        };
        let writes = match self.folders().map(|folder| format!("./{folder}")).collect::<Vec<_>>().join(" and ").as_str()
        {
            "" => "no files".into(),
            folders => format!("files under {folders}, wherever it is run"),
        };
        [("Reads", reads), ("Sends", sends.into()), ("Writes", writes)]
    }
}

impl About {
    /// The publisher, the source, and what is known of them.
    fn by(&self) -> String {
        let known = match self.trust.as_str() {
            "listed" => "listed: it passed an index's automated checks, which are no review",
            "signed" => "signed by a key that you trust; the publisher is its own claim",
            "unlisted" => "UNLISTED: nobody vouches for it, and the publisher is its own claim",
            _ => return format!("{}, from {}", quote(&self.publisher), self.source),
        };
        format!("{}, from {} ({known})", quote(&self.publisher), self.source)
    }

    /// What it reads, sends and writes, in plain words.
    fn in_words(&self) -> [(&'static str, String); 3] {
        let words = match self.shape.as_str() {
            "code" => ["anything that you can", "anything, to anyone", "any file that you can"],
            "api-tools" => [
                "the replies to those requests",
                "those requests, with its input and those secrets; a write after a confirm, an order once you approve",
                "no files",
            ],
            "policy-pack" => ["nothing", "nothing", "nothing; it only makes jawb's decisions stricter"],
            _ => return self.grants.in_words(),
        };
        [("Reads", words[0].into()), ("Sends", words[1].into()), ("Writes", words[2].into())]
    }

    /// What a person is shown of it: headings, and their texts.
    pub fn rows(&self) -> Vec<[String; 2]> {
        let Grants { origins, sessions, secrets, files, max_effect, max_steps, max_run_seconds } = &self.grants;
        let list = |items: &[String]| if items.is_empty() { "none".into() } else { items.join(", ") };
        let mut rows = vec![("Id", format!("{} {} ({})", self.id, self.version, self.shape)), ("By", self.by())];
        rows.extend(self.sha256.clone().map(|sha256| ("SHA-256", sha256)));
        rows.push(("Purpose", quote(&self.purpose)));
        if self.shape == "code" {
            let warning =
                "This code has your FULL ACCESS to this machine. The grants bound only its use of jawb's pages.";
            rows.push(("Warning", warning.into()));
        }
        if self.shape != "policy-pack" {
            rows.extend([
                ("Origins", list(origins)),
                ("Sessions", list(sessions)),
                ("Secrets", list(secrets)),
                ("Files", list(files)),
                (
                    "Ceiling",
                    match &*self.shape {
                        "api-tools" => format!("{}; {max_run_seconds} s a call", crate::wire_name(max_effect)),
                        _ => {
                            format!("{}; {max_steps} steps and {max_run_seconds} s a run", crate::wire_name(max_effect))
                        }
                    },
                ),
            ]);
        }
        rows.extend(self.does.iter().map(|what| ("Does", what.clone())).chain(self.in_words()));
        rows.into_iter().map(|(name, text)| [name.into(), line(&text)]).collect()
    }

    /// How it differs from `old`, of what a person has agreed to.
    pub fn changes_from(&self, old: &Self) -> Vec<String> {
        let changed = [
            ("shape", &old.shape, &self.shape),
            ("version", &old.version, &self.version),
            ("trust", &old.trust, &self.trust),
        ];
        let changed = changed.into_iter().filter(|(_, old, new)| old != new);
        let mut changes = self.grants.beyond(&old.grants);
        changes.extend(changed.map(|(name, old, new)| format!("{name} {old} -> {new}")));
        changes.extend((self.source != old.source).then(|| format!("source {}", self.source)));
        changes.extend(self.does.iter().filter(|what| !old.does.contains(what)).cloned());
        changes
            .extend(old.does.iter().filter(|what| !self.does.contains(what)).map(|what| format!("no longer {what}")));
        changes
    }
}

impl Display for About {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.rows().iter().try_for_each(|[name, text]| writeln!(f, "  {name:<9}{text}"))
    }
}
