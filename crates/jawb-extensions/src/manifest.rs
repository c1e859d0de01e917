//! `jawb-extension.toml`, and the rules that it must keep.

use std::collections::BTreeMap;

use jawb_policy::origin::OriginPattern;
use jawb_policy::pack::Pack;
use jawb_protocol::commands::Runtime;
use jawb_protocol::text::{excerpt, line};
use jawb_protocol::{Effect, Grants, Shape};
use serde::Deserialize;
use serde_json::Value;

use crate::document::{Document, Mistake};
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
    secrets: Vec<String>,
    #[serde(default)]
    files: Vec<String>,
    /// The maker's reason for a grant, by the grant's key.
    #[serde(default)]
    pub why: BTreeMap<String, String>,
    #[serde(default)]
    matches: Matches,
    #[serde(default)]
    limits: Limits,
    runtime: Option<Start>,
    pub policy: Option<Pack>,
    #[serde(default)]
    pub tools: Vec<Tool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Start {
    node: Option<String>,
    entry: String,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Matches {
    origins: Vec<String>,
}

#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Limits {
    max_steps: u32,
    max_run_seconds: u64,
    memory_mb: u32,
}

impl Default for Limits {
    fn default() -> Self {
        Self { max_steps: 100, max_run_seconds: 60, memory_mb: 256 }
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

fn is_relative(path: &str) -> bool {
    path.split('/').all(is_file_name)
}

/// Brings the words and paths whose letter case or slashes mean nothing into one form.
fn normalise(key: &str, value: &mut Value) {
    match value {
        Value::Object(fields) if !matches!(key, "steps" | "request" | "why") => {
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
        let runner = self.check_shape(document)?;
        let Limits { max_steps, max_run_seconds, memory_mb } = self.limits;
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
            let shared = tool.shared_runner().filter(|_| self.shape == Shape::Workflow);
            let others = if runner == "steps" { ", scenario.validate, scenario.run or screens.capture" } else { "" };
            check(
                tool.runner == runner || built_in || shared.is_some(),
                &at("runner"),
                &format!("a tool of this shape has runner = {runner:?}{others}"),
            )?;
            let has_folder = !self.files.is_empty() || !shared.is_some_and(SharedRunner::opens_pages);
            check(has_folder, &at("runner"), "this runner writes reports, so it needs the grant write:FOLDER")?;
            check(tool.steps.is_empty() || tool.runner == "steps", &at("steps"), "only a workflow's tool has steps")?;
            check(
                tool.request.is_some() == (runner == "http"),
                &at("request"),
                "each API tool has a request, and no other tool",
            )?;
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

    /// Checks that it has what its shape needs and nothing that only another uses, and gives the runner of its tools.
    fn check_shape(&self, document: &Document) -> Result<&'static str, Mistake> {
        let runner = match self.shape {
            Shape::Workflow => "steps",
            Shape::Code => "exec",
            Shape::ApiTools => "http",
            Shape::PolicyPack => "",
        };
        let (is_pack, start) = (self.shape == Shape::PolicyPack, self.runtime.as_ref());
        let counted = |count: usize| if is_pack { count == 0 } else { (1..=20).contains(&count) };
        let is_range = |range: &String| semver::VersionReq::parse(range).is_ok();
        let rules = [
            (
                counted(self.matches.origins.len()),
                "/matches/origins",
                "an extension has 1 to 20 [matches] origins, and a policy pack none",
            ),
            (counted(self.tools.len()), "/tools", "an extension has 1 to 20 [[tools]], and a policy pack none"),
            (
                self.sessions().is_empty() != self.has_pages() || self.only_validates(),
                "/browser_sessions",
                "a workflow or code needs a session, such as incognito, and no other shape has one",
            ),
            (self.has_pages() || self.files.is_empty(), "/files", "only a workflow or code writes files"),
            (!is_pack || self.secrets.is_empty(), "/secrets", "a policy pack has no secrets"),
            (
                is_pack == self.policy.as_ref().is_some_and(|pack| *pack != Pack::default()),
                "/policy",
                "a policy pack has rules under [policy], and no other shape does",
            ),
            (
                (self.shape == Shape::Code) == start.is_some(),
                "/runtime",
                "code has a [runtime] with its entry, and no other shape does",
            ),
            (
                start.is_none_or(|start| is_relative(&start.entry)),
                "/runtime/entry",
                "the entry is a file in the extension's folder",
            ),
            (
                start.and_then(|start| start.node.as_ref()).is_none_or(is_range),
                "/runtime/node",
                r#"node is a range such as ">=22" or ">=22, <25""#,
            ),
        ];
        if let Some((_, at, rule)) = rules.into_iter().find(|(holds, ..)| !holds) {
            return Err(document.mistake(at, rule));
        }
        let fault = self.policy.as_ref().and_then(Pack::fault);
        fault.map_or(Ok(runner), |(key, cause)| Err(document.mistake(&format!("/policy/{key}"), cause)))
    }

    fn only_validates(&self) -> bool {
        let validates = |tool: &Tool| tool.shared_runner() == Some(SharedRunner::ValidateScenario);
        self.has_pages() && self.tools.iter().all(validates)
    }

    fn has_pages(&self) -> bool {
        matches!(self.shape, Shape::Workflow | Shape::Code)
    }

    fn sessions(&self) -> Vec<String> {
        self.browser_sessions
            .clone()
            .unwrap_or_else(|| self.has_pages().then(|| "incognito".into()).into_iter().collect())
    }

    pub fn runtime(&self) -> Option<Runtime> {
        let Start { node, entry } = self.runtime.as_ref()?;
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
