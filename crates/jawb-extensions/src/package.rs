//! An extension's files, checked as a whole.

use std::collections::BTreeMap;

use jawb_protocol::commands::{Extension, ExtensionTool};
use jawb_protocol::text::{line, strip};
use jawb_protocol::{About, Code, Error, Grants, Result};
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use crate::document::{Document, Mistake};
use crate::manifest::{Manifest, Tool};
use crate::step::{Action, Step};
use crate::template;

pub const MANIFEST: &str = "jawb-extension.toml";
/// The source of what comes with jawb.
pub const BUILT_IN: &str = "built-in";
const MOST_BYTES: usize = 1 << 20;

#[derive(Clone)]
pub struct Package {
    /// It has no consent yet.
    pub extension: Extension,
    pub files: BTreeMap<String, String>,
    /// Each tool's steps and output schema, by its full name.
    pub bodies: BTreeMap<String, (Vec<Value>, Option<Value>)>,
}

fn invalid(file: &str, cause: impl std::fmt::Display) -> Error {
    let hint = "Correct it, and load it again. Nothing was installed.";
    Error::new(Code::Config, line(&format!("{file}, {cause}")), hint).reason("invalid_extension")
}

impl Package {
    /// The package of a folder, whose files `read` gives by their paths.
    pub fn from_folder(folder: &str, read: impl Fn(&str) -> Result<String>) -> Result<Self> {
        Self::read(folder, false, read)
    }

    /// The package of a folder whose files have been read.
    pub fn from_files(folder: &str, files: &BTreeMap<String, String>) -> Result<Self> {
        Self::from_folder(folder, |path| {
            files.get(path).cloned().ok_or_else(|| invalid(path, "which is needed, is missing"))
        })
    }

    pub(crate) fn read(source: &str, built_in: bool, read: impl Fn(&str) -> Result<String>) -> Result<Self> {
        let mut files = BTreeMap::new();
        let mut read = |path: &str| {
            let text = read(path)?.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
            files.insert(path.to_owned(), text.clone());
            let too_large = || Error::new(Code::Limit, "an extension's files have 1 MB at most", "Make it smaller.");
            (files.values().map(String::len).sum::<usize>() <= MOST_BYTES).then_some(text).ok_or_else(too_large)
        };
        let (manifest, document) = Manifest::parse(&read(MANIFEST)?, built_in).map_err(|own| invalid(MANIFEST, own))?;
        let (grants, mut tools, mut bodies) = (manifest.grants(), Vec::new(), BTreeMap::new());
        for (index, tool) in manifest.tools.iter().enumerate() {
            let mut schema =
                |path: &Option<String>| path.as_ref().map(|path| parse_schema(path, &read(path)?)).transpose();
            let mut input_schema =
                schema(&tool.input_schema)?.unwrap_or(json!({ "type": "object", "additionalProperties": false }));
            input_schema.as_object_mut().map(|schema| schema.entry("properties").or_insert(json!({})));
            if tool.runner == "steps" {
                check_steps(tool, &input_schema, &grants, &document, index).map_err(|own| invalid(MANIFEST, own))?;
            }
            let name = format!("{}.{}", manifest.id, tool.name);
            bodies.insert(name.clone(), (tool.steps.clone(), schema(&tool.output_schema)?));
            let (description, runner) = (tool.description.clone(), tool.runner.clone());
            tools.push(ExtensionTool {
                name,
                description,
                effect: tool.effect,
                max_effect: tool.ceiling(),
                runner,
                input_schema,
            });
        }
        let Manifest { id, version, publisher, purpose, shape, .. } = manifest;
        let extension = Extension {
            about: About { id, version, publisher, purpose, shape, source: source.into(), grants },
            trust: if built_in { "builtin" } else { "dev" }.into(),
            consent: None,
            enabled: false,
            digest: jawb_protocol::hex(&Sha256::digest(json!(files).to_string())),
            tools,
        };
        Ok(Self { extension, files, bodies })
    }
}

fn parse_schema(path: &str, text: &str) -> Result<Value> {
    let schema: Value = serde_json::from_str(text).map_err(|error| invalid(path, format!("is not JSON: {error}")))?;
    // A model reads it, and a person must be able to read the same.
    if strip(&schema.to_string()).1 > 0 {
        return Err(invalid(path, "has invisible characters"));
    }
    let is_object = schema["type"] == "object" && schema.get("properties").is_none_or(Value::is_object);
    is_object.then_some(schema).ok_or_else(|| invalid(path, r#"must be a schema with "type": "object""#))
}

fn check_steps(tool: &Tool, schema: &Value, grants: &Grants, document: &Document, index: usize) -> Result<(), Mistake> {
    // One of these passes wherever a placeholder may stand. The run checks each step again, with its real input.
    let names = schema["properties"].as_object().into_iter().flat_map(Map::keys);
    let samples = ["mobile", "down", "idle", "light", "accept", "button"]
        .map(|word| names.clone().map(|name| (name.clone(), word.into())).collect::<Map<_, _>>());
    let at = format!("/tools/{index}/steps");
    if tool.steps.is_empty() {
        return Err(document
            .mistake(&at, r#"a workflow's tool needs steps, such as steps = [{ open = "https://example.com" }]"#));
    }
    tool.steps.iter().enumerate().try_for_each(|(index, step)| {
        let wrong = |cause: &str| document.mistake(&format!("{at}/{index}"), cause);
        let parse = |sample| template::fill(step, sample).and_then(|step| Step::parse(&step));
        let step = samples[1..]
            .iter()
            .map(parse)
            .fold(parse(&samples[0]), |best, next| best.or_else(|first| next.or(Err(first))));
        let step = step.map_err(|cause| wrong(&cause))?;
        match step.action {
            Action::Open(_) => Ok(()),
            _ if index == 0 => Err(wrong("a run has a tab of its own, so its first step is open")),
            Action::Unsupported => Err(wrong(&format!("a workflow cannot {}", step.name))),
            Action::Screenshot { .. } | Action::Screens(_) if grants.files.is_empty() => {
                Err(wrong(r#"pictures need a folder; add files = ["write:FOLDER"]"#))
            }
            _ => Ok(()),
        }
    })
}
