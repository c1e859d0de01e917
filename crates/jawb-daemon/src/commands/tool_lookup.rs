//! Finds an extension's tool by its name, and checks the input for it.

use jawb_extensions::{Body, Package, builtin, validator};
use jawb_protocol::commands::{Extension, ExtensionTool};
use jawb_protocol::text::{cut, excerpt, line};
use jawb_protocol::{Code, Error, Reason, Result, hint};
use serde_json::{Map, Value};

use crate::call::Call;
use crate::daemon::Daemon;
use crate::state::extensions::find;
use crate::state::keys::outside_scope;
use crate::state::trust::check_not_revoked;

/// A tool that the caller may call, and input that fits it.
#[derive(Clone)]
pub struct Chosen {
    pub extension: Extension,
    pub tool: ExtensionTool,
    pub body: Body,
    /// With the schema's defaults.
    pub input: Map<String, Value>,
}

/// How `value`, which is called `what`, breaks `schema`. Its content is left out, since that may be a password.
pub fn misfit(schema: &Value, value: &Value, what: &str) -> Result<Option<String>> {
    let Err(error) = validator(schema)?.validate(value) else { return Ok(None) };
    let fault = error.masked_with(format!("{what}{}", error.instance_path())).to_string();
    Ok(Some(format!("the {what} does not fit the tool's schema: {}", cut(&line(&fault), 300))))
}

/// The tool whose name is `name` or ends with it, and its extension.
pub fn find_tool(daemon: &Daemon, name: &str) -> Result<(Package, ExtensionTool)> {
    let installed = daemon.extensions.installed()?;
    let tools = installed
        .packages
        .iter()
        .flat_map(|package| package.extension.tools.iter().map(move |tool| (tool.name.as_str(), (package, tool))));
    if let Some((package, tool)) = find(tools, name, "tool")? {
        return Ok((package.clone(), tool.clone()));
    }
    if let Some(built_in) = builtin::with_tool(name) {
        let id = &built_in.extension.about.id;
        let error =
            Error::new(Code::Config, format!("{id} is not installed"), hint![run("extension install {id}"), "."]);
        return Err(error.with_reason(Reason::NotInstalled));
    }
    let message = format!("no extension has a tool {}", excerpt(name));
    Err(Error::new(Code::NotFound, message, hint![run("tools"), " to list them."]).with_reason(Reason::UnknownTool))
}

pub fn choose(call: &Call, name: &str, mut input: Map<String, Value>) -> Result<Chosen> {
    let (Package { extension, mut bodies, .. }, tool) = find_tool(&call.daemon, name)?;
    if let Some(key) = call.caller.key()
        && !call.daemon.keys.current(key).is_some_and(|key| key.has_tool(&tool.name))
    {
        return Err(outside_scope(format_args!("call {}", tool.name)));
    }
    check_not_revoked(&extension.about, extension.revoked.as_deref())?;
    if !extension.enabled {
        let id = &extension.about.id;
        let error = Error::new(Code::Config, format!("{id} is disabled"), hint![run("extension enable {id}"), "."]);
        return Err(error.with_reason(Reason::Disabled));
    }
    for (name, field) in tool.input_schema["properties"].as_object().into_iter().flatten() {
        if let Some(default) = field.get("default") {
            input.entry(name).or_insert(default.clone());
        }
    }
    if let Some(message) = misfit(&tool.input_schema, &input.clone().into(), "input")? {
        let hint = hint![run("tools {}", tool.name), " for the schema."];
        return Err(Error::new(Code::Usage, message, hint).with_reason(Reason::BadInput));
    }
    Ok(Chosen { body: bodies.remove(&tool.name).unwrap_or_default(), extension, tool, input })
}
