//! `batch`. Each step is an ordinary command, with a decision of its own.

use std::fmt::{self, Display};
use std::sync::Arc;

use clap::Parser;
use jawb_protocol::{Code, Envelope, Error, Options, Result, limit};
use serde::Serialize;
use serde_json::Value;

use crate::args::{Arguments, Verb};
use crate::files;
use crate::output::{say, tell};
use crate::run::Cli;

#[derive(Serialize)]
struct Done {
    steps: Vec<Value>,
}

impl Display for Done {
    /// Prints nothing, because each step has already printed its result.
    fn fmt(&self, _: &mut fmt::Formatter<'_>) -> fmt::Result {
        Ok(())
    }
}

pub fn run(cli: &Cli) -> u8 {
    if cli.options.await_confirm.is_some() || cli.options.confirm_token.is_some() {
        let message = "--await-confirm and --confirm-token are for one command, and would run every step again";
        let hint = "Run only the step that stopped with that flag, and then a batch of the steps after it.";
        return cli.output.fail("batch", Error::new(Code::Usage, message, hint));
    }
    let steps = match files::text(Ok(std::io::stdin()), "stdin", limit::REQUEST_BYTES).and_then(|script| parse(&script))
    {
        Ok(steps) => steps,
        Err(error) => return cli.output.fail("batch", error),
    };
    let count = steps.len();
    let kept = Arc::default();
    let mut failed = None;
    for (Arguments { command, globals }, number) in steps.into_iter().zip(1..) {
        let mut step = Cli::new(cli.client.clone(), globals);
        step.options = with_batch_options(step.options, &cli.options);
        step.output.json = cli.output.json;
        if cli.output.json {
            step.output.kept = Some(Arc::clone(&kept));
        } else {
            say(format_args!("step {number}\n"));
        }
        let code = step.run(command);
        if code != 0 {
            failed = Some((number, code));
            break;
        }
    }
    let steps = std::mem::take(&mut *kept.lock());
    let Some((number, code)) = failed else {
        return cli.output.print(&Envelope::new("batch", Ok(Done { steps })).untrusted());
    };
    let stopped = format!("the batch stopped at step {number} of {count}");
    match steps.last().and_then(|last| serde_json::from_value::<Error>(last["error"].clone()).ok()) {
        Some(error) => {
            let mut error = Error { message: format!("{stopped}: {}", error.message), ..error };
            error.details.step = Some(number);
            error.details.steps = steps;
            cli.output.print(&Envelope::<Done>::new("batch", Err(error)).untrusted());
        }
        None => tell(format_args!("{stopped}\n")),
    }
    code
}

/// A step's options, with those of the batch filled in where the step has none.
fn with_batch_options(step: Options, batch: &Options) -> Options {
    Options {
        tab: step.tab.or(batch.tab.clone()),
        profile: step.profile.or(batch.profile.clone()),
        timeout_ms: step.timeout_ms.or(batch.timeout_ms),
        yes: step.yes || batch.yes,
        allow_local_network: step.allow_local_network || batch.allow_local_network,
        ..step
    }
}

/// Every step, from lines as a shell would split them or from a JSON array of arrays of words.
fn parse(script: &str) -> Result<Vec<Arguments>> {
    let is_json = script.trim_start().starts_with('[');
    let wrong = |number: usize, cause: &str| {
        let message = format!("{} {number}: {cause}. Nothing ran", if is_json { "step" } else { "line" });
        Error::new(Code::Usage, message, "Give one command a line, such as `click 12`, quoted as in a POSIX shell.")
    };
    let lines: Vec<Option<Vec<String>>> = if is_json {
        serde_json::from_str(script).map_err(|error| {
            Error::new(
                Code::Usage,
                format!("stdin is no JSON array of commands: {error}"),
                r#"Give one such as [["click", "12"]]."#,
            )
        })?
    } else {
        script.lines().map(shlex::split).collect()
    };
    let lines: Vec<_> =
        lines.into_iter().zip(1..).filter(|(words, _)| words.as_ref().is_none_or(|words| !words.is_empty())).collect();
    match lines.len() {
        0 => return Err(wrong(1, "there is no command")),
        1..=limit::STEPS => {}
        _ => return Err(Error::new(Code::Limit, "a batch has 1,000 steps at most. Nothing ran", "Split it.")),
    }
    let step = |(words, number): (Option<Vec<String>>, usize)| {
        let words = words.ok_or_else(|| wrong(number, "a quote is not closed"))?;
        let words = words.iter().map(String::as_str).skip_while(|word| *word == "jawb");
        let step = Arguments::try_parse_from(["jawb"].into_iter().chain(words))
            .map_err(|error| wrong(number, &crate::cause_of(&error)))?;
        match step.command {
            Verb::Batch
            | Verb::Demo
            | Verb::Desktop { .. }
            | Verb::Login { .. }
            | Verb::Mcp { .. }
            | Verb::Secret { verb: Some(crate::state::SecretVerb::Set { .. }) }
            | Verb::Extension { verb: crate::extension::ExtensionVerb::Watch }
            | Verb::Trace(crate::trace::TraceArgs { follow: true, .. }) => {
                Err(wrong(number, "that command cannot be a step"))
            }
            _ if step.globals.daemon.is_some() => Err(wrong(number, "--daemon goes on the batch itself")),
            _ => Ok(step),
        }
    };
    lines.into_iter().map(step).collect()
}
