//! The commands that look after jawb itself.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use clap::CommandFactory;
use jawb_protocol::commands::Status;
use jawb_protocol::discovery::LOG_FILE;
use jawb_protocol::text::{line, strip};
use jawb_protocol::{Code, Error, Result};
use jawb_store::DataDir;
use serde::Serialize;

use crate::args::{Arguments, DaemonVerb, SetupVerb};
use crate::confirm;
use crate::run::Cli;

const LOG_LINES: usize = 200;

/// A result that is only text.
#[derive(Serialize)]
pub struct Text {
    pub text: String,
}

impl Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

pub fn daemon(cli: &Cli, verb: &DaemonVerb) -> u8 {
    let start = || cli.client.run(&Status {});
    match verb {
        DaemonVerb::Start => cli.output.finish("daemon", start()),
        DaemonVerb::Stop => cli.output.finish("daemon", cli.client.stop()),
        DaemonVerb::Restart => cli.output.finish("daemon", cli.client.stop().and_then(|_| start())),
        DaemonVerb::Logs => {
            let log = std::fs::read(cli.client.data_dir().join(LOG_FILE)).unwrap_or_default();
            let log = strip(&String::from_utf8_lossy(&log)).0;
            let lines: Vec<_> = log.split_inclusive('\n').collect();
            cli.output.finish("daemon", Ok(Text { text: lines[lines.len().saturating_sub(LOG_LINES)..].concat() }))
        }
    }
}

pub fn mcp(cli: &Cli, all_tools: bool) -> u8 {
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let agent = variable("JAWB_AGENT").unwrap_or_else(|| format!("mcp-{}", jawb_protocol::random_hex(4)));
    let client = cli.client.clone().agent(agent).named(format!("jawb-mcp/{}", jawb_protocol::VERSION));
    let transcript = variable("JAWB_MCP_TRANSCRIPT").map(PathBuf::from);
    let served = jawb_mcp::serve(jawb_mcp::Setup { client, options: cli.options.clone(), all_tools, transcript });
    // Stdout is the protocol's, even with --json.
    served.map_or_else(|error| crate::output::Output::new(false).fail("mcp", error), |()| 0)
}

pub fn skill(cli: &Cli) -> u8 {
    cli.output.finish("skill", Ok(Text { text: include_str!("SKILL.md").into() }))
}

pub fn completions(cli: &Cli, shell: clap_complete::Shell) -> u8 {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "jawb", &mut script);
    cli.output.finish("completions", Ok(Text { text: String::from_utf8_lossy(&script).into() }))
}

pub fn man(cli: &Cli, folder: &Path) -> u8 {
    let name = line(&folder.to_string_lossy());
    let written = std::fs::create_dir_all(folder).and_then(|()| clap_mangen::generate_to(Arguments::command(), folder));
    let failed = |error| Error::new(Code::Usage, format!("cannot write to {name}: {error}"), "Give another folder.");
    cli.output
        .finish("man", written.map(|()| Text { text: format!("wrote the man pages to {name}\n") }).map_err(failed))
}

pub fn setup(cli: &Cli, verb: &SetupVerb) -> u8 {
    match verb {
        SetupVerb::Polkit => {
            let failed = |error| {
                Error::new(
                    Code::Config,
                    format!("cannot install polkit's action: {error}"),
                    "Install polkitd, then run `sudo $(which jawb) setup polkit`.",
                )
            };
            let installed = jawb_os::verifier::install().map_err(failed);
            cli.output.finish(
                "setup",
                installed.map(|place| Text {
                    text: format!("{place}\nFrom now on, the system verifies whoever approves a hold.\n"),
                }),
            )
        }
        SetupVerb::Keyfile { path } => cli.output.finish("setup", keyfile(cli, path)),
        SetupVerb::Remove => cli.output.finish("setup", remove(cli)),
    }
}

fn keyfile(cli: &Cli, path: &Path) -> Result<Text> {
    jawb_store::keyfile::create(path, cli.client.data_dir())?;
    let path = line(&std::path::absolute(path).unwrap_or(path.into()).to_string_lossy());
    let text = format!(
        "made {path}. Keep a copy: without it, nothing that is saved can be opened.\n\
         Put the first line in your shell's profile, and run both:\n  export JAWB_VAULT_KEYFILE={}\n  jawb daemon restart\n",
        shlex::try_quote(&path).unwrap_or_default()
    );
    Ok(Text { text })
}

/// The working directories of the code that is installed in `dir`.
fn code_folders(dir: &Path) -> Vec<PathBuf> {
    let stored = std::fs::read(dir.join("extensions.json")).unwrap_or_default();
    let stored: serde_json::Value = serde_json::from_slice(&stored).unwrap_or_default();
    let ids = stored["extensions"].as_array().into_iter().flatten().filter_map(|own| own["id"].as_str());
    ids.filter(|id| jawb_extensions::is_id(id)).filter_map(jawb_os::code_folder).filter(|own| own.exists()).collect()
}

fn remove(cli: &Cli) -> Result<Text> {
    cli.client.stop()?;
    let dir = cli.client.data_dir();
    let entries = [DataDir::contents(dir), code_folders(dir)].concat();
    let list: String = entries.iter().map(|entry| format!("  {}\n", entry.display())).collect();
    if entries.is_empty() {
        return Ok(Text { text: format!("jawb has stored nothing in {}\n", dir.display()) });
    }
    let agrees = || confirm::can_ask(cli) && confirm::agrees(format_args!("This deletes:\n{list}Delete them?"));
    if !cli.options.yes && !agrees() {
        let message =
            format!("the daemon is stopped, and nothing was deleted. This would delete:\n{}", list.trim_end());
        return Err(Error::new(Code::ConfirmationRequired, message, "Answer y on a terminal, or add --yes."));
    }
    let delete = |entry: &PathBuf| {
        if entry.is_dir() { jawb_os::remove_scratch(entry) } else { std::fs::remove_file(entry) }.map_err(|error| {
            Error::new(Code::Config, format!("cannot delete {}: {error}", entry.display()), "Check its owner.")
        })
    };
    if let Some(daemon) = jawb_os::find_daemon().filter(|_| entries.iter().any(|entry| entry.ends_with("state.db"))) {
        // It says itself if it fails. The key is then of no use, since what it opens is about to go.
        let _ = std::process::Command::new(daemon).arg("--forget-key").env("JAWB_DATA_DIR", dir).status();
    }
    entries.iter().try_for_each(delete)?;
    // The folder goes only if nothing else is in it.
    let _ = std::fs::remove_dir(dir);
    Ok(Text {
        text: format!(
            "deleted:\n{list}To remove the programs too, run `cargo uninstall jawb`, or delete the archive's files.\n"
        ),
    })
}
