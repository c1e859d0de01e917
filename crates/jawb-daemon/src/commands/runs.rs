//! `run-start` and `run-end`.

use jawb_extensions::{Body, Package, builtin, validator};
use jawb_protocol::commands::{Closed, Extension, ExtensionTool, Run, RunEnd, RunStart};
use jawb_protocol::text::excerpt;
use jawb_protocol::{Class, Code, Error, Result};
use serde_json::{Map, Value};

use crate::Daemon;
use crate::call::Call;
use crate::extensions::find;
use crate::gate::ToolRun;
use crate::pipeline::Handler;

/// How `value`, which is called `what`, breaks `schema`. Its content is left out, since that may be a password.
pub fn misfit(schema: &Value, value: &Value, what: &str) -> Result<Option<String>> {
    let fault = validator(schema)?
        .validate(value)
        .err()
        .map(|error| error.masked_with(format!("{what}{}", error.instance_path())).to_string());
    Ok(fault.map(|fault| {
        format!(
            "the {what} does not fit the tool's schema: {}",
            jawb_protocol::text::cut(&jawb_protocol::text::line(&fault), 300)
        )
    }))
}

/// The error for a tool that nothing offers, if a built-in would once it is installed.
pub fn not_installed(name: &str) -> Option<Error> {
    let id = &builtin::with_tool(name)?.extension.about.id;
    let hint = format!("Run `jawb extension install {id}`.");
    Some(Error::new(Code::Config, format!("{id} is not installed"), hint).reason("not_installed"))
}

/// A tool that the caller may call, and input that fits it.
#[derive(Clone)]
pub struct Chosen {
    pub extension: Extension,
    pub tool: ExtensionTool,
    pub body: Body,
    /// With the schema's defaults.
    pub input: Map<String, Value>,
}

/// The tool that has `name` as its own or as the end of that, and its extension.
pub fn find_tool(daemon: &Daemon, name: &str) -> Result<(Package, ExtensionTool)> {
    let installed = daemon.installed()?;
    let tools =
        installed.iter().flat_map(|own| own.extension.tools.iter().map(move |tool| (tool.name.as_str(), (own, tool))));
    let (package, tool) = find(tools, name, "tool")?.ok_or_else(|| {
        let message = format!("no extension has a tool {}", excerpt(name));
        let unknown = || Error::new(Code::NotFound, message, "Run `jawb tools` to list them.").reason("unknown_tool");
        not_installed(name).unwrap_or_else(unknown)
    })?;
    Ok((package.clone(), tool.clone()))
}

pub fn choose(call: &Call, name: &str, mut input: Map<String, Value>) -> Result<Chosen> {
    let (Package { extension, mut bodies, .. }, tool) = find_tool(&call.daemon, name)?;
    call.with_key(|key| {
        let is_its = call.daemon.current(key).is_some_and(|key| key.has_tool(&tool.name));
        is_its.then_some(()).ok_or_else(|| crate::keys::outside_scope(format_args!("call {}", tool.name)))
    })?;
    crate::trust::check_not_revoked(&extension.about, extension.revoked.as_deref())?;
    if !extension.enabled {
        let hint = format!("Run `jawb extension enable {}`.", extension.about.id);
        return Err(Error::new(Code::Config, format!("{} is disabled", extension.about.id), hint).reason("disabled"));
    }
    for (name, field) in tool.input_schema["properties"].as_object().into_iter().flatten() {
        field.get("default").map(|default| input.entry(name).or_insert(default.clone()));
    }
    if let Some(message) = misfit(&tool.input_schema, &input.clone().into(), "input")? {
        let hint = format!("Run `jawb tools {}` for the schema.", tool.name);
        return Err(Error::new(Code::Usage, message, hint).reason("bad_input"));
    }
    Ok(Chosen { body: bodies.remove(&tool.name).unwrap_or_default(), extension, tool, input })
}

impl Handler for RunStart {
    const CLASS: Class = Class::Read;

    async fn run(self, call: &Call) -> Result<Run> {
        let Chosen { extension, tool, body, input } = choose(call, &self.tool, self.input)?;
        if body.request.is_some() {
            let message = format!("{} is an API tool, which has no run", tool.name);
            return Err(Error::new(Code::Usage, message, "Send it to /v1/tools/call.").reason("api_tool"));
        }
        let writes = tool.max_effect >= jawb_protocol::Effect::Submit;
        let check_rate =
            |spends| call.with_key(|key| if writes { call.daemon.check_rate(key, &tool.name, spends) } else { Ok(()) });
        check_rate(false)?;
        call.pass(Class::Read, None, Some(ToolRun { name: &tool.name, writes, input: &input }))?;
        check_rate(true)?;
        let run = call.daemon.begin_run(&extension, &tool, body.output_schema, call.caller.key.clone())?;
        run.mark(&mut call.step.lock());
        Ok(Run { id: run.id.clone(), extension, tool, input, steps: body.steps })
    }
}

impl Handler for RunEnd {
    const CLASS: Class = Class::Navigate;

    async fn run(self, call: &Call) -> Result<Closed> {
        let run = call
            .daemon
            .runs
            .of(&self.run, call.caller.key.as_deref())
            .and_then(|run| call.daemon.runs.take(&run.id))?;
        run.mark(&mut call.step.lock());
        call.step.lock().reason = self.canceled.then(|| "canceled".into());
        let closed = call.daemon.close_tabs_of(&run, self.keep_held);
        for tab in &closed {
            call.save(tab.clone()).await;
        }
        let checked =
            run.output_schema.as_ref().zip(self.output).map(|(schema, output)| misfit(schema, &output, "output"));
        match checked.transpose()?.flatten() {
            Some(message) => {
                Err(Error::new(Code::RunFailed, message, "Tell the extension's maker.").reason("invalid_output"))
            }
            None => Ok(Closed { closed: closed.iter().map(|tab| tab.id.clone()).collect(), current: None }),
        }
    }
}
