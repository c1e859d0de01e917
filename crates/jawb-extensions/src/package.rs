//! An extension's files, checked as a whole.

use std::collections::BTreeMap;

use jawb_policy::pack::Pack;
use jawb_protocol::commands::{Extension, ExtensionTool};
use jawb_protocol::text::{line, map_strings, strip};
use jawb_protocol::{About, Backing, Code, Effect, Error, Grants, Reason, Result};
use serde_json::{Map, Value, json};

use crate::document::{Document, Mistake};
use crate::manifest::{Manifest, Tool};
use crate::reader::Rule;
use crate::request::Template;
use crate::step::{Action, Step};
use crate::{Contents, SharedRunner, builtin, hub_manifest, sha256, template};

pub const MANIFEST: &str = "jawb-extension.toml";
/// The manifest in the form of jawb's public hub. It counts only where there is no [`MANIFEST`].
pub const HUB_MANIFEST: &str = "extension.toml";
/// The source of what comes with jawb.
pub const BUILT_IN: &str = "built-in";
const MOST_BYTES: usize = 1 << 20;
/// The magic number of WebAssembly, and the version and layer of a component.
const START_OF_A_COMPONENT: &[u8] = b"\0asm\x0d\0\x01\0";

#[derive(Clone)]
pub struct Package {
    /// It has no consent yet.
    pub extension: Extension,
    pub files: BTreeMap<String, String>,
    /// By each tool's full name.
    pub bodies: BTreeMap<String, Body>,
    pub policy: Option<Pack>,
    /// The script of site tools.
    pub script: Option<String>,
}

/// What a tool has besides its listing.
#[derive(Clone, Default)]
pub struct Body {
    pub steps: Vec<Value>,
    pub request: Option<Template>,
    pub fields: BTreeMap<String, Rule>,
    pub output_schema: Option<Value>,
}

fn invalid(file: &str, cause: impl std::fmt::Display) -> Error {
    let hint = "Correct it, and load it again. Nothing was installed.";
    Error::new(Code::Config, line(&format!("{file}, {cause}")), hint).with_reason(Reason::InvalidExtension)
}

/// What checks a value against a tool's schema.
pub fn validator(schema: &Value) -> Result<jsonschema::Validator> {
    jsonschema::validator_for(schema).map_err(|error| {
        let cause = jawb_protocol::text::cut(&error.to_string(), 200);
        invalid("a schema", format!("at {}, cannot be used: {cause}", error.instance_path()))
    })
}

impl Package {
    /// Fails unless each of its schemas can be used. That is slow, so it is no part of reading one.
    pub fn check_schemas(&self) -> Result<()> {
        self.extension.tools.iter().try_for_each(|tool| {
            let output = self.bodies.get(&tool.name).and_then(|body| body.output_schema.as_ref());
            let checked = [&tool.input_schema].into_iter().chain(output).try_for_each(|own| validator(own).map(drop));
            checked.map_err(|error| Error { message: format!("for {}, {}", tool.name, error.message), ..error })
        })
    }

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

    /// The package that `contents` make up. The digest of code is that of all its files.
    pub fn from_contents(source: &str, contents: &Contents) -> Result<Self> {
        let bytes = |path: &str| contents.get(path).ok_or_else(|| invalid(path, "which is needed, is missing"));
        let text = |path: &str| String::from_utf8(bytes(path)?.into()).map_err(|_| invalid(path, "is not UTF-8"));
        let mut package = Self::from_folder(source, text)?;
        if let Some(runtime) = &package.extension.runtime {
            bytes(&runtime.entry)?;
        }
        if let Some(component) = &package.extension.about.component
            && !bytes(&component.entry)?.starts_with(START_OF_A_COMPONENT)
        {
            return Err(invalid(&component.entry, "is no WebAssembly component; a core module is not enough"));
        }
        if package.extension.has_code_files() {
            package.extension.digest = contents.digest();
        }
        Ok(package)
    }

    pub(crate) fn read(source: &str, built_in: bool, read: impl Fn(&str) -> Result<String>) -> Result<Self> {
        let is_hub_form = read(MANIFEST).is_err() && read(HUB_MANIFEST).is_ok();
        let file = if is_hub_form { HUB_MANIFEST } else { MANIFEST };
        let mut files = BTreeMap::new();
        let mut read = |path: &str| {
            let text = read(path)?.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
            files.insert(path.to_owned(), text.clone());
            let too_large = || Error::new(Code::Limit, "an extension's files have 1 MB at most", "Make it smaller.");
            (files.values().map(String::len).sum::<usize>() <= MOST_BYTES).then_some(text).ok_or_else(too_large)
        };
        let mut document = Document::parse(&read(file)?).map_err(|own| invalid(file, own))?;
        if is_hub_form {
            hub_manifest::translate(&mut document).map_err(|own| invalid(file, own))?;
        }
        let (manifest, document) = Manifest::parse(document, built_in).map_err(|own| invalid(file, own))?;
        let (grants, mut tools, mut bodies) = (manifest.grants(), Vec::new(), BTreeMap::new());
        let mut does = manifest.policy.as_ref().map(Pack::in_words).unwrap_or_default();
        for (index, tool) in manifest.tools.iter().enumerate() {
            let mut schema =
                |path: &Option<String>| path.as_ref().map(|path| parse_schema(path, &read(path)?)).transpose();
            let mut input_schema = schema(&tool.input_schema)?
                .or_else(|| usual_schema(tool.shared_runner()?))
                .unwrap_or(json!({ "type": "object", "additionalProperties": false }));
            input_schema.as_object_mut().map(|schema| schema.entry("properties").or_insert(json!({})));
            if tool.runner == "steps" {
                check_steps(tool, &input_schema, &grants, &document, index).map_err(|own| invalid(file, own))?;
            }
            if let Some(runner) = tool.shared_runner() {
                does.push(format!("{}: {}", tool.name, runner.in_words(tool.ceiling().includes(Effect::Credential))));
            }
            if let Some(request) = &tool.request {
                let wrong = |cause| invalid(file, document.mistake(&format!("/tools/{index}/request"), cause));
                check_request(tool, request, &input_schema, &grants).map_err(wrong)?;
                does.push(format!("{}: {}", tool.name, request.in_words()));
            }
            let name = format!("{}.{}", manifest.id, tool.name);
            bodies.insert(
                name.clone(),
                Body {
                    steps: tool.steps.clone(),
                    request: tool.request.clone(),
                    fields: tool.fields.clone(),
                    output_schema: schema(&tool.output_schema)?,
                },
            );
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
        let script = manifest.script().map(&mut read).transpose()?;
        let component = manifest.component();
        let (runtime, trust) = (manifest.runtime(), if built_in { Backing::Builtin } else { Backing::Dev });
        let Manifest { id, version, publisher, purpose, shape, policy, why, .. } = manifest;
        let extension = Extension {
            about: About {
                id,
                version,
                publisher,
                purpose,
                shape,
                source: source.into(),
                trust,
                sha256: None,
                grants,
                does,
                why,
                component,
            },
            consent: None,
            enabled: false,
            digest: sha256(json!(files).to_string().as_bytes()),
            tools,
            revoked: None,
            runtime,
        };
        Ok(Self { extension, files, bodies, policy, script })
    }
}

/// All the input that `runner` takes.
fn usual_schema(runner: SharedRunner) -> Option<Value> {
    let mut tools = builtin::ALL.iter().flat_map(|package| &package.extension.tools);
    Some(tools.find(|tool| tool.name == runner.built_in_tool())?.input_schema.clone())
}

fn check_request(tool: &Tool, request: &Template, schema: &Value, grants: &Grants) -> Result<(), String> {
    let url = request.check(schema["properties"].as_object().into_iter().flat_map(Map::keys), &grants.secrets)?;
    if !jawb_policy::origin::covers(&grants.origins, url.as_str()) {
        return Err(format!("{} is not among the origins under [matches]", url.origin().ascii_serialization()));
    }
    let is_honest = tool.effect != Effect::Read || !request.is_write();
    is_honest
        .then_some(())
        .ok_or_else(|| format!(r#"a {} is a write, so its effect is "submit" or above"#, request.method()))
}

fn parse_schema(path: &str, text: &str) -> Result<Value> {
    let schema: Value = serde_json::from_str(text).map_err(|error| invalid(path, format!("is not JSON: {error}")))?;
    // A model reads it, and a person must be able to read the same.
    let mut invisible = strip(&schema.to_string()).1;
    map_strings(&mut schema.clone(), &mut |text| {
        invisible += strip(text).1;
        String::new()
    });
    if invisible > 0 {
        return Err(invalid(path, "has invisible characters"));
    }
    let is_object = schema["type"] == "object" && schema.get("properties").is_none_or(Value::is_object);
    is_object.then_some(schema).ok_or_else(|| invalid(path, r#"must be a schema with "type": "object""#))
}

fn check_steps(tool: &Tool, schema: &Value, grants: &Grants, document: &Document, index: usize) -> Result<(), Mistake> {
    // One of these passes wherever a placeholder may stand. The run checks each step again, with its real input.
    let names = schema["properties"].as_object().into_iter().flat_map(Map::keys);
    let samples = ["mobile", "down", "idle", "light", "accept", "button", "popup"]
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
            Action::ExpectScreenshot(_) => Err(wrong("only a scenario has a folder of stored pictures")),
            Action::Screenshot { .. } | Action::Screens(_) if grants.files.is_empty() => {
                Err(wrong(r#"pictures need a folder; add files = ["write:FOLDER"]"#))
            }
            _ => Ok(()),
        }
    })
}
