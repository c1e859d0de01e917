//! `jawb-extension.toml`, and the rules that it must keep.

use std::collections::BTreeMap;

use jawb_policy::origin::OriginPattern;
use jawb_policy::pack::Pack;
use jawb_protocol::commands::{Component, Runtime};
use jawb_protocol::text::{excerpt, line};
use jawb_protocol::{Effect, Grants, Shape};
use serde::Deserialize;
use serde_json::Value;

use crate::document::{Document, Mistake};
use crate::reader::Rule;
use crate::request::Template;
use crate::{SharedRunner, is_file_name, is_id};

pub const LONGEST_RUN_SECONDS: u64 = 3600;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    pub id: String,
    pub version: String,
    pub publisher: String,
    pub purpose: String,
    pub shape: Shape,
    browser_sessions: Option<Vec<String>>,
    #[serde(default)]
    pub secrets: Vec<String>,
    #[serde(default)]
    pub files: Vec<String>,
    /// The maker's reason for a grant, by the grant's key.
    #[serde(default)]
    pub why: BTreeMap<String, String>,
    #[serde(default)]
    pub matches: Matches,
    #[serde(default)]
    limits: Limits,
    pub runtime: Option<Start>,
    pub policy: Option<Pack>,
    #[serde(default)]
    pub tools: Vec<Tool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Start {
    pub node: Option<String>,
    pub entry: String,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Matches {
    pub origins: Vec<String>,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Limits {
    max_steps: u32,
    max_run_seconds: u64,
    memory_mb: u32,
    max_cpu_seconds: u32,
    max_output_mb: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_steps: 100, max_run_seconds: 60, memory_mb: 256, max_cpu_seconds: 10, max_output_mb: 16 }
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tool {
    pub name: String,
    pub description: String,
    pub effect: Effect,
    max_effect: Option<Effect>,
    pub runner: String,
    pub input_schema: Option<String>,
    pub output_schema: Option<String>,
    #[serde(default)]
    pub steps: Vec<Value>,
    pub request: Option<Template>,
    /// A declarative reader's rules, by the key that each fills.
    #[serde(default)]
    pub fields: BTreeMap<String, Rule>,
}

impl Tool {
    pub fn ceiling(&self) -> Effect {
        self.max_effect.unwrap_or(self.effect)
    }

    pub fn shared_runner(&self) -> Option<SharedRunner> {
        SharedRunner::of("", &self.runner)
    }
}

fn is_word(word: &str) -> bool {
    is_file_name(word) && !word.contains('.')
}

pub fn is_relative(path: &str) -> bool {
    path.split('/').all(is_file_name)
}

/// Brings the words and paths whose letter case or slashes mean nothing into one form.
fn normalise(key: &str, value: &mut Value) {
    match value {
        Value::Object(fields) if !matches!(key, "steps" | "request" | "why" | "fields") => {
            fields.iter_mut().for_each(|(key, value)| normalise(key, value))
        }
        Value::Array(items) => items.iter_mut().for_each(|item| normalise(key, item)),
        Value::String(text) => match key {
            "id" | "name" | "shape" | "runner" | "effect" | "max_effect" | "browser_sessions" | "secrets" => {
                *text = text.trim().to_lowercase();
            }
            "files" | "entry" | "input_schema" | "output_schema" => {
                let path = text.trim().replace('\\', "/").replace(":./", ":");
                *text = path.trim_start_matches("./").trim_end_matches('/').into();
            }
            _ => {}
        },
        _ => {}
    }
}

impl Manifest {
    pub fn parse(mut document: Document, built_in: bool) -> Result<(Self, Document), Mistake> {
        normalise("", &mut document.root);
        if document.root["shape"] == "reader" {
            let tools = document.root.get_mut("tools").and_then(Value::as_array_mut).into_iter().flatten();
            for tool in tools.filter_map(Value::as_object_mut) {
                tool.entry("effect").or_insert("read".into());
            }
        }
        let mut manifest: Self = document.typed()?;
        for (index, origin) in manifest.matches.origins.iter_mut().enumerate() {
            let wrong = |error: jawb_protocol::Error| {
                document.mistake(&format!("/matches/origins/{index}"), format!("{}. {}", error.message, error.hint))
            };
            *origin = OriginPattern::parse(origin).map_err(wrong)?.to_string();
        }
        manifest.check(&document, built_in).map(|()| (manifest, document))
    }

    fn check(&self, document: &Document, built_in: bool) -> Result<(), Mistake> {
        let check = |holds: bool, at: &str, rule: &str| holds.then_some(()).ok_or_else(|| document.mistake(at, rule));
        let each = |items: &[String], at: &str, fits: &dyn Fn(&str) -> bool, rule: &str| {
            check(items.len() <= 20, at, "a list has 20 entries at most")?;
            items.iter().try_for_each(|item| check(fits(item), at, &format!("{} is not {rule}", excerpt(item))))
        };
        let prose = |text: &str, at: &str, most: usize| {
            let fits = !text.trim().is_empty() && text.chars().count() <= most && line(text) == text;
            check(fits, at, &format!("this is one line of 1 to {most} characters, all of them visible"))
        };
        check(is_id(&self.id), "/id", "an id is a reversed domain and a name, such as com.example.notes")?;
        check(built_in || !self.id.starts_with("app.jawb."), "/id", "app.jawb is for built-in extensions")?;
        prose(&self.publisher, "/publisher", 64)?;
        let claims_jawb =
            self.publisher.to_lowercase().split(|c: char| !c.is_alphanumeric()).any(|word| word == "jawb");
        check(built_in || !claims_jawb, "/publisher", "the publisher jawb is for built-in extensions")?;
        prose(&self.purpose, "/purpose", 200)?;
        let is_version = is_file_name(&self.version) && semver::Version::parse(&self.version).is_ok();
        check(is_version, "/version", "a version is one such as 1.0.0 or 1.0.0-beta.1")?;
        let is_session = |own: &str| own == "incognito" || own.strip_prefix("profile:").is_some_and(is_word);
        each(&self.sessions(), "/browser_sessions", &is_session, "incognito or profile:NAME")?;
        each(&self.secrets, "/secrets", &is_file_name, "the name of a secret")?;
        let is_folder = |own: &str| own.strip_prefix("write:").is_some_and(is_relative);
        each(&self.files, "/files", &is_folder, "write:FOLDER, with a plain folder under the working directory")?;
        for (grant, reason) in &self.why {
            let is_grant = matches!(grant.as_str(), "browser_sessions" | "secrets" | "files");
            check(is_grant, "/why", "a reason is for browser_sessions, secrets or files")?;
            prose(reason, "/why", 200)?;
        }
        self.check_shape(document)?;
        let Limits { max_steps, max_run_seconds, memory_mb, max_cpu_seconds, max_output_mb } = self.limits;
        check((1..=600).contains(&max_cpu_seconds), "/limits/max_cpu_seconds", "max_cpu_seconds is from 1 to 600")?;
        check((1..=100).contains(&max_output_mb), "/limits/max_output_mb", "max_output_mb is from 1 to 100")?;
        check((1..=10_000).contains(&max_steps), "/limits/max_steps", "max_steps is from 1 to 10000")?;
        check(
            (1..=LONGEST_RUN_SECONDS).contains(&max_run_seconds),
            "/limits/max_run_seconds",
            "max_run_seconds is from 1 to 3600",
        )?;
        check((16..=4096).contains(&memory_mb), "/limits/memory_mb", "memory_mb is from 16 to 4096")?;
        self.tools.iter().enumerate().try_for_each(|(index, tool)| {
            let at = |key: &str| format!("/tools/{index}/{key}");
            check(is_word(&tool.name), &at("name"), "a tool's name has 1 to 64 letters, digits, - and _")?;
            check(
                self.tools[..index].iter().all(|other| other.name != tool.name),
                &at("name"),
                "an earlier tool has this name",
            )?;
            prose(&tool.description, &at("description"), 1024)?;
            check(tool.ceiling().includes(tool.effect), &at("max_effect"), "max_effect cannot be below effect")?;
            self.check_runner(tool, built_in).map_err(|(key, rule)| document.mistake(&at(key), rule))?;
            [("input_schema", &tool.input_schema), ("output_schema", &tool.output_schema)].iter().try_for_each(
                |(key, path)| {
                    check(
                        path.as_deref().is_none_or(is_relative),
                        &at(key),
                        "a schema is a file in the extension's folder",
                    )
                },
            )
        })
    }

    pub fn has_pages(&self) -> bool {
        matches!(self.shape, Shape::Workflow | Shape::Code)
    }

    pub fn sessions(&self) -> Vec<String> {
        self.browser_sessions
            .clone()
            .unwrap_or_else(|| self.has_pages().then(|| "incognito".into()).into_iter().collect())
    }

    pub fn component(&self) -> Option<Component> {
        let entry = self.runtime.as_ref().filter(|_| self.runner() == "wasm")?.entry.clone();
        let Limits { memory_mb, max_cpu_seconds, max_output_mb, .. } = self.limits;
        Some(Component { entry, memory_mb, max_cpu_seconds, max_output_mb })
    }

    /// The file of the script of site tools.
    pub fn script(&self) -> Option<&str> {
        Some(&self.runtime.as_ref().filter(|_| self.runner() == "script")?.entry)
    }

    pub fn runtime(&self) -> Option<Runtime> {
        let Start { node, entry } = self.runtime.as_ref().filter(|_| self.runner() == "exec")?;
        Some(Runtime {
            node: node.clone().unwrap_or(">=22".into()),
            entry: entry.clone(),
            memory_mb: self.limits.memory_mb,
        })
    }

    pub fn grants(&self) -> Grants {
        Grants {
            origins: self.matches.origins.clone(),
            sessions: self.sessions(),
            secrets: self.secrets.clone(),
            files: self.files.clone(),
            max_effect: self.tools.iter().map(Tool::ceiling).fold(Effect::Read, Effect::wider),
            max_steps: self.limits.max_steps,
            max_run_seconds: self.limits.max_run_seconds,
        }
    }
}
