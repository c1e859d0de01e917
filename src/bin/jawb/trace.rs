//! `trace`.

use clap::Args;
use jawb_protocol::Envelope;
use jawb_protocol::commands::{Command, Steps, Trace, TraceClear};

use crate::output::Text;
use crate::output::say;
use crate::run::Cli;

#[derive(Args)]
pub struct TraceArgs {
    /// `clear` forgets them
    #[arg(value_parser = ["clear"])]
    action: Option<String>,
    /// How many [default: 50]
    #[arg(long, value_name = "N")]
    last: Option<usize>,
    /// Go on printing steps as they happen
    #[arg(long, conflicts_with = "action")]
    pub follow: bool,
    /// Only the steps of this run
    #[arg(long, value_name = "R", conflicts_with = "action")]
    run: Option<String>,
    /// Only the steps that have these words in their command, control, address, agent, amount or outcome
    #[arg(long, value_name = "WORDS", conflicts_with_all = ["action", "follow"])]
    find: Option<String>,
    /// Print what was done in --tab, or in the last tab, as a scenario for uat.run
    #[arg(long, conflicts_with_all = ["action", "follow", "run", "last"])]
    as_scenario: bool,
    /// With `clear`: only the steps of this key
    #[arg(long, value_name = "NAME", requires = "action")]
    key: Option<String>,
}

pub fn run(cli: &Cli, args: TraceArgs) -> u8 {
    match args {
        TraceArgs { action: Some(_), key, .. } => cli.send(&TraceClear { key }),
        TraceArgs { as_scenario: true, .. } => {
            let trace = cli.client.call(&Trace { last: Some(10_000), ..Trace::default() }, &cli.options);
            let scenario = trace.into_result().and_then(|trace| jawb_runner::scenario_of(&trace.steps));
            cli.output.print(&Envelope::new(Trace::NAME, scenario.map(|text| Text { text })).untrusted())
        }
        TraceArgs { last, run, find, follow: false, .. } => {
            cli.send(&Trace { last, run: run.map(Into::into), find, ..Trace::default() })
        }
        TraceArgs { last, run, .. } => follow(cli, &Trace { last, run: run.map(Into::into), ..Trace::default() }),
    }
}

/// Prints the latest steps, then each new one. With `--json`, each is an envelope on a line of its own.
fn follow(cli: &Cli, trace: &Trace) -> u8 {
    let start = || Ok((cli.client.events()?, cli.client.call(trace, &cli.options).into_result()?.steps));
    let (events, past) = match start() {
        Ok(started) => started,
        Err(error) => return cli.output.fail(Trace::NAME, error),
    };
    let tab = &cli.options.tab;
    let events = events.filter(|step| trace.run.is_none() || step.run == trace.run);
    let new = events.filter(|step| (tab.is_none() || step.tab == *tab) && !past.iter().any(|old| old.id == step.id));
    let is_read = past.iter().cloned().chain(new).all(|step| match cli.output.json {
        true => say(format_args!(
            "{}\n",
            serde_json::json!(Envelope::new(Trace::NAME, Ok(Steps { steps: vec![step] })).untrusted())
        )),
        false => say(format_args!("{step}\n")),
    });
    is_read.then(|| crate::output::tell("the daemon has stopped, so the trace ends here\n"));
    0
}
