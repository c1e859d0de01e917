//! Lists and calls the tools that a page offers by WebMCP.

use std::sync::Arc;

use jawb_protocol::commands::{Tool, ToolList};
use jawb_protocol::facts::{ActFacts, Control, Field};
use jawb_protocol::text::{cut, excerpt, line, map_strings, strip};
use jawb_protocol::{Code, Error, Omitted, Reason, Result, Warning, hint};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Plan, Prepared};
use crate::see::BUDGET;
use crate::tab::{PageTool, State, World};
use crate::{Job, Tab};

const LONGEST_DESCRIPTION: usize = 500;

/// Cancels a call that is given up.
struct Running<'a>(&'a Tab, &'a World, Value);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        self.0.session.cdp.post(&self.1.devtools, "WebMCP.cancelInvocation", self.2.take());
    }
}

impl Tab {
    /// The page's tools, or with `name` one of them.
    pub async fn tools(&self, name: Option<&str>, job: &Job) -> Result<ToolList> {
        let offered = match name {
            Some(name) => vec![self.tool(name, job).await?],
            None => self.offered(job).await?,
        };
        let mut tools: Vec<Tool> =
            offered.into_iter().map(|(tool, world)| shown(tool, &world, &*self.session.guard)).collect();
        let (mut room, mut short) = (BUDGET.saturating_sub(tools.iter().map(|tool| tool.name.len() + 70).sum()), 0);
        for tool in tools.iter_mut().filter(|_| name.is_none()) {
            match room.checked_sub(tool.to_string().len()) {
                Some(left) => room = left,
                None => (tool.description, tool.input_schema, short) = (String::new(), Value::Null, short + 1),
            }
        }
        let hint = hint!["{short} tools are only named; ", run("tools NAME"), " for one"];
        Ok(ToolList { tools, omitted: (short > 0).then(|| Omitted::new(short, hint)) })
    }

    /// The tools of the frames that a person can see, the main frame's first.
    async fn offered(&self, job: &Job) -> Result<Vec<(PageTool, Arc<World>)>> {
        self.await_commit(job).await?;
        // A call into the page comes back after whatever it has registered so far.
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
            self.hand_in(&world, "adoptToolForm", &[form]).await?;
            facts = self.ask(&world, "toolFacts", json!([input])).await?;
            if tool.annotations["autosubmit"] != true {
                (facts.activates, facts.sends) = (Vec::new(), None);
            }
        }
        // Its name is its label: `place_order` buys as "Place order" does.
        let words = name
            .chars()
            .zip([' '].into_iter().chain(name.chars()))
            .flat_map(|(c, before)| (c.is_uppercase() && before.is_lowercase()).then_some(' ').into_iter().chain([c]));
        facts.activates.push(Control {
            role: "button".into(),
            labels: vec![words.collect::<String>().replace(['_', '-', '.'], " ")],
            href: None,
        });
        let mut named = input.keys().map(|name| Field { kind: "text".into(), name: name.clone(), ..Field::default() });
        facts.writes = facts.writes.or_else(|| named.find(|field| self.session.guard.is_secret(field)));
        (facts.script, facts.read_only) = (true, tool.annotations["readOnly"] == true);
        Ok(Prepared { facts, target: None, plan: Plan::Tool(tool, world, input.clone()) })
    }

    /// Runs a tool, and returns what it gave.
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
        let _running = Running(self, world, call.clone());
        let answered = |state: &State| state.tools.last_response()["invocationId"] == call["invocationId"];
        if self.unless_leaving(self.until(answered)).await?.is_none() {
            return Ok(None);
        }
        let mut answer = self.state().tools.last_response().clone();
        if answer["status"] != "Completed" || answer["output"]["isError"] == true {
            let own = &answer["output"]["content"][0]["text"];
            let said = self.complaint([&answer["exception"]["description"], &answer["errorText"], own]);
            let hint = hint![run("observe"), " to see what it did before that."];
            return Err(
                Error::new(Code::NoEffect, format!("the tool failed: {said}"), hint).with_reason(Reason::ToolFailed)
            );
        }
        super::eval::returned(answer["output"].take())
    }
}

fn shown(tool: PageTool, world: &World, guard: &dyn crate::Guard) -> Tool {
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
        hidden_characters,
    }
}

/// Chromium does not do this.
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
