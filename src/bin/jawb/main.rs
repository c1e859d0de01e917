//! `jawb`: the command line. It is a client of the daemon, through the SDK, and decides nothing itself.

mod acts;
mod args;
mod author;
mod batch;
mod card;
mod checking;
mod confirm;
mod daemon;
mod demo;
mod desktop;
mod extension;
mod files;
mod help;
mod hub;
mod keys;
mod login;
mod manuals;
mod mcp;
mod open;
mod output;
mod read;
mod run;
mod setup;
mod state;
mod target;
mod tool;
mod trace;

use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches};
use jawb_protocol::text::strip;
use jawb_protocol::{Code, Error};

use crate::args::Arguments;
use crate::output::Output;

fn main() -> ExitCode {
    match parse_one_command().map_or_else(parse_any_command, Ok) {
        Ok(arguments) => run::run(arguments),
        Err(error) => misused(&error),
    }
    .into()
}

/// Parses with only the command that was named. Giving each of the others the common flags is a third of a short run.
fn parse_one_command() -> Option<Arguments> {
    let all = Arguments::command();
    let named = all.find_subcommand(std::env::args_os().nth(1)?)?.clone();
    let matches = clap::Command::new("jawb").args(all.get_arguments()).subcommand(named).try_get_matches().ok()?;
    Arguments::from_arg_matches(&matches).ok()
}

fn parse_any_command() -> Result<Arguments, clap::Error> {
    Arguments::from_arg_matches(&help::with_groups(Arguments::command()).try_get_matches()?)
}

/// Prints the help that was asked for, or a usage error in the same form as any other error.
fn misused(error: &clap::Error) -> u8 {
    let words: Vec<String> =
        std::env::args_os().skip(1).map(|word| word.to_string_lossy().into()).take_while(|word| word != "--").collect();
    let json = words.iter().any(|word| word == "--json");
    let bare =
        matches!(error.kind(), ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand | ErrorKind::MissingSubcommand);
    if !error.use_stderr() || (bare && !json) {
        error.exit();
    }
    let commands = Arguments::command();
    let command = words.iter().find(|word| commands.find_subcommand(word).is_some()).map_or("", String::as_str);
    let message = if bare { "no command was given".into() } else { cause_of(error) };
    let hint = format!("Run `{}`.", ["jawb", command, "--help"].join(" ").replace("  ", " "));
    Output::new(json).fail(command, Error::new(Code::Usage, message, hint))
}

/// What clap found wrong, on one line.
fn cause_of(error: &clap::Error) -> String {
    let said = strip(&error.to_string()).0;
    let cause = said.lines().take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"));
    cause.map(str::trim).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ").replacen("error: ", "", 1)
}
