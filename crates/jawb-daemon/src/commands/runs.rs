//! `run-start` and `run-end`, and the closing of a run's tabs.

use std::sync::Arc;
use std::time::Duration;

use jawb_browser::Tab;
use jawb_protocol::commands::{self, Closed, RunEnd, RunStart};
use jawb_protocol::{Class, Code, Effect, Error, Reason, Result, Shape, hint};

use super::tool_lookup::{Chosen, choose, misfit};
use crate::call::Call;
use crate::daemon::Daemon;
use crate::handler::Handler;
use crate::rules::{self, ToolUse};
use crate::state::keys::Counting;
use crate::state::owner::Owner;
use crate::state::runs::Run;

/// A run is remembered this long after its time is up or its last hold has ended.
const REMEMBERED: Duration = Duration::from_secs(60);

impl Handler for RunStart {
    async fn run(self, call: &Call) -> Result<commands::Run> {
        let Chosen { extension, tool, body, input } = choose(call, &self.tool, self.input)?;
        if body.request.is_some() {
            let message = format!("{} is an API tool, which has no run", tool.name);
            return Err(Error::new(Code::Usage, message, "Send it to /v1/tools/call.").with_reason(Reason::ApiTool));
        }
        check_has_runs(extension.about.shape, &tool.name)?;
        let writes = !matches!(tool.max_effect, Effect::Read | Effect::Act);
        let check_rate = |counting| match call.caller.key() {
            Some(key) if writes => call.daemon.keys.check_rate(key, &tool.name, counting),
            _ => Ok(()),
        };
        check_rate(Counting::Check)?;
        rules::pass(call, &[Class::Read], None, Some(ToolUse { name: &tool.name, writes, input: &input }))?;
        check_rate(Counting::Spend)?;

        let run = Arc::new(Run::new(&extension, &tool, body.output_schema, call.caller.key().cloned()));
        call.daemon.runs.add(run.clone())?;
        call.record.note_run(&run);
        tokio::spawn(clean_up_after(call.daemon.clone(), run.clone()));
        Ok(commands::Run { id: run.id.clone(), extension, tool, input, steps: body.steps })
    }
}

/// Fails for a tool that works on an open page.
fn check_has_runs(shape: Shape, name: &str) -> Result<()> {
    match shape {
        // A client that is told this goes on to call the tool in its tab.
        Shape::SiteTools => {
            let message = format!("{name} is a site tool, which is called in a tab");
            let hint = hint![run("open URL"), " of its site first."];
            Err(Error::new(Code::NotFound, message, hint).with_reason(Reason::UnknownTool))
        }
        Shape::Reader => {
            Err(Error::new(Code::Usage, format!("{name} is a reader"), hint![run("read --reader {name}"), "."]))
        }
        _ => Ok(()),
    }
}

impl Handler for RunEnd {
    async fn run(self, call: &Call) -> Result<Closed> {
        let run = call.daemon.runs.get(&self.run, call.caller.key().map(Arc::as_ref))?;
        run.end();
        call.record.note_run(&run);
        call.record.note_reason(self.canceled.then_some(Reason::Canceled));
        let closed = close_tabs_of(&call.daemon, &run, self.keep_held);
        for tab in &closed {
            call.save(tab.clone()).await;
        }
        if let (Some(schema), Some(output)) = (&run.output_schema, &self.output)
            && let Some(message) = misfit(schema, output, "output")?
        {
            return Err(
                Error::new(Code::RunFailed, message, "Tell the extension's maker.").with_reason(Reason::InvalidOutput)
            );
        }
        Ok(Closed { closed: closed.iter().map(|tab| tab.id.clone()).collect(), current: None })
    }
}

/// Closes a run's tabs once its time is up, because its client may never come back.
async fn clean_up_after(daemon: Arc<Daemon>, run: Arc<Run>) {
    tokio::time::sleep_until(run.deadline).await;
    if !run.has_ended() {
        close_tabs_of(&daemon, &run, false);
    }
    loop {
        let was_held =
            daemon.fleet.tabs_of(&Owner::Run(run.clone())).iter().any(|tab| daemon.holds.has_pending_in(&tab.id));
        tokio::time::sleep(REMEMBERED).await;
        if !was_held {
            break;
        }
    }
    close_tabs_of(&daemon, &run, false);
    daemon.runs.forget(&run.id);
}

/// Closes the tabs of `run`, except those that a person has taken over, and returns them.
fn close_tabs_of(daemon: &Daemon, run: &Arc<Run>, keep_held: bool) -> Vec<Arc<Tab>> {
    let owner = Owner::Run(run.clone());
    let stays = |tab: &Tab| daemon.desk.is_taken(tab) || (keep_held && daemon.holds.has_pending_in(&tab.id));
    let mut tabs = daemon.fleet.tabs_of(&owner);
    tabs.retain(|tab| !stays(tab));
    for tab in &tabs {
        tab.close();
    }
    daemon.fleet.set_current(&owner, None);
    tabs
}

pub fn end_runs_of(daemon: &Daemon, extension: &str) {
    for run in daemon.runs.all() {
        if run.extension == extension && !run.has_ended() {
            run.end();
            close_tabs_of(daemon, &run, false);
        }
    }
}
