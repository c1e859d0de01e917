//! Lists and calls the tools that a page offers by WebMCP.

use std::sync::Arc;

use jawb_protocol::commands::{Tool, ToolList};
use jawb_protocol::facts::{ActFacts, Control, Field};
use jawb_protocol::text::{cut, excerpt, line, map_strings, strip};
use jawb_protocol::{Code, Error, Omitted, Reason, Result, Warning, hint};
use serde_json::{Map, Value, json};

use super::{Plan, Prepared};
use crate::see::BUDGET;
use crate::tab::{PageTool, State, World};
use crate::{Job, Tab};

const LONGEST_DESCRIPTION: usize = 500;

/// Cancels a tool's invocation when dropped, so that the tool stops if the command is abandoned.
struct CancelOnDrop<'a> {
    tab: &'a Tab,
    world: &'a World,
    invocation: Value,
}

impl Drop for CancelOnDrop<'_> {
    fn drop(&mut self) {
        self.tab.session.cdp.post(&self.world.devtools, "WebMCP.cancelInvocation", self.invocation.take());
    }
}

impl Tab {
    /// Lists the page's tools. With a `name`, lists only that tool.
    pub async fn tools(&self, name: Option<&str>, job: &Job) -> Result<ToolList> {
        let offered = match name {
            Some(name) => vec![self.tool(name, job).await?],
            None => self.offered(job).await?,
        };
        let mut tools: Vec<Tool> =
            offered.into_iter().map(|(tool, world)| present_tool(tool, &world, &*self.session.guard)).collect();
        let mut room = BUDGET.saturating_sub(tools.iter().map(|tool| tool.name.len() + 70).sum());
        let mut shortened = 0;
        if name.is_none() {
            for tool in &mut tools {
                match room.checked_sub(tool.to_string().len()) {
                    Some(left) => room = left,
                    None => {
                        tool.description.clear();
                        tool.input_schema = Value::Null;
                        shortened += 1;
                    }
                }
            }
        }
        let hint = hint!["{shortened} tools are only named; ", run("tools NAME"), " for one"];
        Ok(ToolList { tools, omitted: (shortened > 0).then(|| Omitted::new(shortened, hint)) })
    }

    /// The tools of the frames that a person can see, the main frame's first.
    async fn offered(&self, job: &Job) -> Result<Vec<(PageTool, Arc<World>)>> {
        self.await_commit(job).await?;
        // The reply to this call arrives after the events for every tool that the page has registered so far.
        self.ask::<u64>(&*self.main_world().await?, "pageSize", json!([])).await?;
        let is_framed = self.state().tools.iter().any(|tool| tool.frame_id != self.target);
        let roots = if is_framed { self.query("html", job).await? } else { Default::default() };
        let is_seen = |world: &World| {
            world.owner.is_none() || roots.seen.iter().chain(&roots.unseen).any(|root| *root == world.node(root.key))
        };
        let state = self.state();
        let mut offered: Vec<_> = state
            .tools
            .iter()
            .filter_map(|tool| Some((tool.clone(), state.frames.world_of_frame(&tool.frame_id)?)))
            .filter(|(_, world)| is_seen(world))
            .collect();
        offered.sort_by_key(|(_, world)| world.owner.is_some());
        Ok(offered)
    }

    async fn tool(&self, name: &str, job: &Job) -> Result<(PageTool, Arc<World>)> {
        let offered = self.offered(job).await?;
        let names = offered.iter().map(|(tool, _)| line(&tool.name)).collect();
        offered.into_iter().find(|(tool, _)| tool.name == name).ok_or_else(|| {
            let error = Error::new(
                Code::NotFound,
                format!("the page has no tool {}", excerpt(name)),
                hint![run("tools"), " to list them."],
            );
            error.with_reason(Reason::UnknownTool).with(|details| details.options = names)
        })
    }

    pub(super) async fn prepare_tool(&self, name: &str, input: &Map<String, Value>, job: &Job) -> Result<Prepared> {
        let (tool, world) = self.tool(name, job).await?;
        check_input(&tool, input)?;
        let mut facts = ActFacts::default();
        if let Some(form) = tool.backend_node_id {
            self.pass_nodes(&world, "adoptToolForm", &[form]).await?;
            facts = self.ask(&world, "toolFacts", json!([input])).await?;
            if tool.annotations["autosubmit"] != true {
                facts.activates.clear();
                facts.sends = None;
            }
        }
        let mut facts = self.facts_of_tool(facts, name, input);
        facts.read_only = tool.annotations["readOnly"] == true;
        facts.consequential = tool.annotations["consequential"] == true;
        Ok(Prepared { facts, target: None, plan: Plan::Tool(tool, world, input.clone()) })
    }

    /// Adds to `facts` what the name and the input of a tool say of it.
    pub(super) fn facts_of_tool(&self, mut facts: ActFacts, name: &str, input: &Map<String, Value>) -> ActFacts {
        // The policy judges the tool's name as a button's label, so `place_order` counts as "Place order".
        facts.activates.push(Control { key: 0, role: "button".into(), labels: vec![name_as_words(name)], href: None });
        let mut named = input.keys().map(|name| Field { kind: "text".into(), name: name.clone(), ..Field::default() });
        facts.writes = facts.writes.or_else(|| named.find(|field| self.session.guard.is_secret(field)));
        facts.script = true;
        facts
    }

    /// Runs a tool, and returns its output.
    pub(super) async fn call_tool(
        &self,
        tool: &PageTool,
        world: &World,
        input: Map<String, Value>,
        job: &Job,
    ) -> Result<Option<Value>> {
        let mut params = json!({ "frameId": tool.frame_id, "input": input });
        match &tool.tool_id {
            Some(id) => params["toolId"] = id.as_str().into(),
            None => params["toolName"] = tool.name.as_str().into(),
        }
        let call: Value = self.call_in(&world.devtools, "WebMCP.invokeTool", params).await?;
        if tool.backend_node_id.is_some() && tool.annotations["autosubmit"] != true {
            job.warn(Warning::unverified("the tool fills its form in and does not send it; click the form's button"));
            return Ok(None);
        }
        let _cancel = CancelOnDrop { tab: self, world, invocation: call.clone() };
        let answered = |state: &State| state.tools.last_response()["invocationId"] == call["invocationId"];
        if self.unless_leaving(self.wait_until(answered)).await?.is_none() {
            return Ok(None);
        }
        let mut answer = self.state().tools.last_response().clone();
        if answer["status"] != "Completed" || answer["output"]["isError"] == true {
            let output = &answer["output"]["content"][0]["text"];
            let cause = self.error_excerpt([&answer["exception"]["description"], &answer["errorText"], output]);
            let hint = hint![run("observe"), " to see what it did before that."];
            return Err(
                Error::new(Code::NoEffect, format!("the tool failed: {cause}"), hint).with_reason(Reason::ToolFailed)
            );
        }
        super::eval::returned(answer["output"].take())
    }
}

/// Splits a name in camel case, or with `_`, `-` or `.` in it, into words.
fn name_as_words(name: &str) -> String {
    let mut words = String::new();
    for c in name.chars() {
        if c.is_uppercase() && words.ends_with(char::is_lowercase) {
            words.push(' ');
        }
        words.push(c);
    }
    words.replace(['_', '-', '.'], " ")
}

fn present_tool(tool: PageTool, world: &World, guard: &dyn crate::Guard) -> Tool {
    let mut hidden_characters = false;
    let mut clean = |text: &str| {
        let (kept, stripped) = strip(text);
        hidden_characters |= stripped > 0;
        cut(&guard.conceal(&kept), LONGEST_DESCRIPTION)
    };
    let (name, description) = (clean(&tool.name), clean(&tool.description));
    let mut input_schema = tool.input_schema.unwrap_or(json!({ "type": "object" }));
    map_strings(&mut input_schema, &mut clean);
    let read_only = tool.annotations["readOnly"] == true;
    Tool {
        name,
        source: "page".into(),
        origin: Some(world.origin.clone()),
        description,
        input_schema,
        read_only,
        consequential: tool.annotations["consequential"] == true,
        hidden_characters,
    }
}

/// Validates `input` against the tool's schema, which Chromium does not do.
fn check_input(tool: &PageTool, input: &Map<String, Value>) -> Result<()> {
    let Some(schema) = &tool.input_schema else { return Ok(()) };
    let validator = jsonschema::validator_for(schema).map_err(|error| {
        let message = format!("the tool's own schema cannot be used: {}", excerpt(&error.to_string()));
        Error::new(Code::NotActionable, message, "Use the page's controls instead.").with_reason(Reason::BadSchema)
    })?;
    // The values are left out, since one may be a password.
    validator.validate(&Value::Object(input.clone())).map_err(|error| {
        let message = format!(
            "the input does not fit the tool's schema: {}",
            excerpt(&error.masked_with(format!("input{}", error.instance_path())).to_string())
        );
        Error::new(Code::Usage, message, hint![run("tools {}", tool.display_name()), " for the schema."])
            .with_reason(Reason::BadInput)
    })
}
