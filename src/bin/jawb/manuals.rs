//! `skill`, `completions` and `man`.

use std::path::Path;

use clap::CommandFactory;
use jawb_protocol::text::line;
use jawb_protocol::{Code, Error};

use crate::args::Arguments;
use crate::output::Text;
use crate::run::Cli;

pub const SKILL: &str = include_str!("SKILL.md");

pub fn skill(cli: &Cli) -> u8 {
    cli.output.finish("skill", Ok(Text { text: SKILL.into() }))
}

pub fn completions(cli: &Cli, shell: clap_complete::Shell) -> u8 {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "jawb", &mut script);
    cli.output.finish("completions", Ok(Text { text: String::from_utf8_lossy(&script).into() }))
}

pub fn man(cli: &Cli, folder: &Path) -> u8 {
    let name = line(&folder.to_string_lossy());
    // A man page's synopsis is made from the arguments, which for an act are only words.
    let commands = Arguments::command().mut_subcommands(|command| match command.get_overridden_usage().cloned() {
        Some(usage) => {
            let forms = usage.to_string().lines().map(str::trim).collect::<Vec<_>>().join("\n\n");
            let about = command.get_about().cloned().unwrap_or_default();
            command.long_about(format!(
                "{about}:\n\n{forms}\n\nA TARGET is an id from observe, or one of --text, --role and --css."
            ))
        }
        None => command,
    });
    let written = std::fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(commands, folder));
    let failed = |error| Error::new(Code::Usage, format!("cannot write to {name}: {error}"), "Give another folder.");
    cli.output
        .finish("man", written.map(|()| Text { text: format!("wrote the man pages to {name}\n") }).map_err(failed))
}
