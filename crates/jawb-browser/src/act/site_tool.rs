//! Runs an extension's site tool in the page, in an isolated world that only this one call has.

use std::sync::Arc;
use std::time::Duration;

use jawb_protocol::facts::ActFacts;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Effect, Error, Reason, Result, hint, random_hex};
use serde_json::{Map, Value, json};

use super::{Plan, Prepared};
use crate::Tab;
use crate::tab::SITE_TOOL;

/// One call of a site tool.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SiteTool {
    /// Its full name, which begins with its extension's id.
    pub name: String,
    /// The digest of its extension.
    pub digest: String,
    pub script: String,
    pub input: Map<String, Value>,
    pub output_schema: Option<Value>,
    /// The origins that it is granted.
    pub origins: Vec<String>,
    pub ceiling: Effect,
    pub longest: Duration,
}

impl SiteTool {
    fn own_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    fn failure(&self, reason: Reason, what: String) -> Error {
        let hint = hint![run("observe"), " to see what it did before that."];
        let code = if reason == Reason::ToolFailed { Code::NoEffect } else { Code::RunFailed };
        Error::new(code, format!("{} {what}", self.name), hint).with_reason(reason)
    }

    fn check_output(&self, output: &Value) -> Result<()> {
        let Some(schema) = &self.output_schema else { return Ok(()) };
        jsonschema::validate(schema, output).map_err(|error| {
            let fault = excerpt(&error.masked_with(format!("output{}", error.instance_path())).to_string());
            self.failure(Reason::InvalidOutput, format!("ran, and its output does not fit its schema: {fault}"))
        })
    }
}

/// Ends what the script has left running when dropped, also if the command is abandoned.
struct EndOnDrop<'a> {
    tab: &'a Tab,
    runner: Value,
}

impl Drop for EndOnDrop<'_> {
    fn drop(&mut self) {
        let params = json!({ "objectId": self.runner, "functionDeclaration": "function() { this.end() }" });
        self.tab.session.cdp.post(&self.tab.devtools, "Runtime.callFunctionOn", params);
    }
}

impl Tab {
    pub(super) async fn prepare_site_tool(&self, tool: &Arc<SiteTool>) -> Result<Prepared> {
        self.refuse_after_secret("a site tool")?;
        let world = self.main_world().await?;
        let facts = ActFacts {
            read_only: tool.ceiling == Effect::Read,
            consequential: tool.ceiling == Effect::Purchase,
            ..self.facts_of_tool(ActFacts::default(), tool.own_name(), &tool.input)
        };
        Ok(Prepared { facts, target: None, plan: Plan::SiteTool(tool.clone(), world) })
    }

    /// Runs `tool` in the document of `judged`, which is jawb's own world there, and returns its output.
    pub(super) async fn call_site_tool(&self, tool: &SiteTool, judged: &crate::tab::World) -> Result<Option<Value>> {
        let request = json!({ "frameId": self.target, "worldName": format!("site-tool-{}", random_hex(8)) });
        let context = self.call::<Value>("Page.createIsolatedWorld", request).await?["executionContextId"].take();
        let evaluate =
            |code: &str| self.call::<Value>("Runtime.evaluate", json!({ "expression": code, "contextId": context }));
        let end = EndOnDrop { tab: self, runner: evaluate(SITE_TOOL).await?["result"]["objectId"].take() };
        // The page may have left since its origin was checked. The new world is then in another document.
        self.world_of(judged.node(0))?;
        self.secrets.note_site_tool(self.document());
        self.family.note_site_tool();

        let running = async {
            let loaded = evaluate(&tool.script).await?;
            if loaded.get("exceptionDetails").is_some() {
                return Ok(loaded);
            }
            let params = json!({
                "objectId": end.runner,
                "functionDeclaration": "function(name, input) { return this.run(name, input) }",
                "arguments": [{ "value": tool.own_name() }, { "value": tool.input }],
                "awaitPromise": true,
            });
            self.call::<Value>("Runtime.callFunctionOn", params).await
        };
        let Ok(answer) = tokio::time::timeout(tool.longest, self.unless_leaving(running)).await else {
            self.recover().await;
            let message = format!("{} may run for {} s, and was stopped", tool.name, tool.longest.as_secs());
            let error = Error::new(Code::PolicyDenied, message, "If the extension is yours, raise max_run_seconds.");
            return Err(error.with_reason(Reason::RunLimit));
        };
        // A tool that navigates away returns nothing.
        let Some(answer) = answer? else { return Ok(None) };
        if let Some(details) = answer.get("exceptionDetails") {
            let thrown = &details["exception"];
            let cause = self.error_excerpt([&thrown["description"], &thrown["value"], &details["text"]]);
            return Err(tool.failure(Reason::ToolFailed, format!("failed: {cause}")));
        }
        let json = crate::chromium::json::repair(answer["result"]["value"].as_str().unwrap_or_default().into());
        let output = serde_json::from_str(&json)
            .map_err(|_| tool.failure(Reason::InvalidOutput, "ran, and returned what is not JSON".into()))?;
        tool.check_output(&output)?;
        super::eval::returned(output)
    }
}
