//! `setup HOST`: where each agent's host keeps its servers and skills, and what jawb adds there.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use jawb_protocol::commands::Login;
use jawb_protocol::text::line;
use jawb_protocol::{Code, Error, Result};
use serde_json::{Map, Value, json};

use super::host_file::{self, HostFile};
use crate::manuals::SKILL;
use crate::output::Text;
use crate::run::Cli;

#[derive(Subcommand)]
pub enum Host {
    /// Add jawb to Claude Code
    ClaudeCode(HostArgs),
    /// Add jawb to Claude Desktop
    ClaudeDesktop(HostArgs),
    /// Add jawb to Codex
    Codex(HostArgs),
    /// Add jawb to Cursor
    Cursor(HostArgs),
    /// Add jawb to Gemini CLI
    Gemini(HostArgs),
    /// Add jawb to opencode
    Opencode(HostArgs),
    /// Add jawb to Visual Studio Code
    Vscode(HostArgs),
}

#[derive(Args)]
pub struct HostArgs {
    /// Add the skill, which teaches the command line, in place of the MCP server
    #[arg(long)]
    skill: bool,
    /// Take it out again
    #[arg(long)]
    undo: bool,
}

/// One host's places, and the entry that starts jawb there.
struct Layout {
    file: PathBuf,
    /// The key under which the file lists its servers.
    servers: &'static str,
    entry: Value,
    skills: Option<PathBuf>,
}

pub fn run(cli: &Cli, host: &Host) -> Result<Text> {
    use Host::*;
    let (ClaudeCode(arguments)
    | ClaudeDesktop(arguments)
    | Codex(arguments)
    | Cursor(arguments)
    | Gemini(arguments)
    | Opencode(arguments)
    | Vscode(arguments)) = host;
    let layout = layout_of(host)?;
    let text = match (arguments.skill, arguments.undo) {
        (false, false) => add_server(cli, &layout)?,
        (false, true) => remove_server(&layout)?,
        (true, false) => add_skill(cli, &skill_file(&layout)?)?,
        (true, true) => remove_skill(cli, &skill_file(&layout)?)?,
    };
    if !arguments.undo {
        super::offer_keyfile(cli);
    }
    Ok(Text { text: line(&text) + "\n" })
}

fn path_in(variable: &str) -> Option<PathBuf> {
    std::path::absolute(std::env::var_os(variable)?).ok()
}

/// jawb's own variables that are set here. A host may not pass them on, and would then start another daemon.
fn own_variables() -> Map<String, Value> {
    let mut variables = Map::new();
    for name in ["JAWB_DATA_DIR", "JAWB_VAULT_KEYFILE"] {
        variables.extend(path_in(name).map(|path| (name.into(), path.to_string_lossy().into())));
    }
    // This one may be a name on the PATH.
    variables.extend(std::env::var("JAWB_CHROME").ok().map(|chrome| ("JAWB_CHROME".into(), chrome.into())));
    variables
}

fn layout_of(host: &Host) -> Result<Layout> {
    let missing = |what| Error::new(Code::Config, format!("cannot find {what}"), "Add jawb to the host by hand.");
    let home = jawb_os::home_dir().ok_or_else(|| missing("the home folder"))?;
    let config = jawb_os::config_dir().ok_or_else(|| missing("the folder of settings"))?;
    // A host that was started from the desktop does not have the shell's PATH.
    let program = jawb_os::find_cli().ok_or_else(|| missing("this program's own file"))?;
    let program = program.to_string_lossy();

    let mut entry = json!({ "command": program, "args": ["mcp"] });
    // `jawb mcp` does not know these hosts by name, so it has to be told to return before they give up on a call.
    if matches!(host, Host::ClaudeDesktop(_) | Host::Cursor(_)) {
        entry["args"] = json!(["mcp", "--return-within-ms", "45000"]);
    }
    let mut key_of_variables = "env";
    let (file, servers, skills) = match host {
        Host::ClaudeCode(_) => {
            entry["type"] = "stdio".into();
            let moved = path_in("CLAUDE_CONFIG_DIR");
            let file = moved.as_ref().unwrap_or(&home).join(".claude.json");
            (file, "mcpServers", Some(moved.unwrap_or(home.join(".claude")).join("skills")))
        }
        Host::ClaudeDesktop(_) => (config.join("Claude/claude_desktop_config.json"), "mcpServers", None),
        Host::Codex(_) => {
            // Codex passes on only the variables that are named. The key store, windows and notifications need these.
            let session = ["DBUS_SESSION_BUS_ADDRESS", "XDG_DATA_HOME"];
            entry["env_vars"] = Login::DISPLAY_VARIABLES.into_iter().chain(session).collect();
            let file = path_in("CODEX_HOME").unwrap_or(home.join(".codex")).join("config.toml");
            (file, "mcp_servers", Some(home.join(".agents/skills")))
        }
        Host::Cursor(_) => (home.join(".cursor/mcp.json"), "mcpServers", Some(home.join(".cursor/skills"))),
        Host::Gemini(_) => {
            let folder = path_in("GEMINI_CLI_HOME").unwrap_or(home).join(".gemini");
            (folder.join("settings.json"), "mcpServers", Some(folder.join("skills")))
        }
        Host::Opencode(_) => {
            entry = json!({ "type": "local", "command": [program, "mcp"] });
            key_of_variables = "environment";
            let folder = path_in("XDG_CONFIG_HOME").unwrap_or(home.join(".config")).join("opencode");
            let with_comments = folder.join("opencode.jsonc");
            let file = if with_comments.exists() { with_comments } else { folder.join("opencode.json") };
            (file, "mcp", Some(folder.join("skills")))
        }
        Host::Vscode(_) => {
            entry["type"] = "stdio".into();
            (config.join("Code/User/mcp.json"), "servers", Some(home.join(".copilot/skills")))
        }
    };
    let variables = own_variables();
    if !variables.is_empty() {
        entry[key_of_variables] = variables.into();
    }
    Ok(Layout { file, servers, entry, skills })
}

/// The error for something of jawb's name that the user may have changed, and which would be lost.
fn differs(what: String) -> Error {
    let message = line(&format!("{what} differs from what jawb would write, and is left as it is"));
    Error::new(Code::ConfirmationRequired, message, "If you do not need it, add --yes.")
}

fn add_server(cli: &Cli, layout: &Layout) -> Result<String> {
    let name = layout.file.display();
    let mut file = HostFile::read(&layout.file, layout.servers)?;
    match file.entry() {
        Some(entry) if entry == layout.entry => return Ok(format!("jawb is in {name} already")),
        Some(_) if !cli.options.yes => return Err(differs(format!("the server jawb in {name}"))),
        _ => file.set_entry(&layout.entry)?,
    }
    file.save()?;
    Ok(format!("added jawb to {name}. Restart the host if it is running."))
}

fn remove_server(layout: &Layout) -> Result<String> {
    let name = layout.file.display();
    let mut file = HostFile::read(&layout.file, layout.servers)?;
    let Some(entry) = file.entry() else { return Ok(format!("jawb is not in {name}")) };
    file.remove_entry();
    file.save()?;
    if entry == layout.entry {
        Ok(format!("removed jawb from {name}"))
    } else {
        Ok(format!("removed jawb from {name}, where it was {entry}"))
    }
}

fn skill_file(layout: &Layout) -> Result<PathBuf> {
    let no_skills = || Error::new(Code::Usage, "this host has no folder of skills", "Leave out --skill.");
    Ok(layout.skills.as_ref().ok_or_else(no_skills)?.join("jawb/SKILL.md"))
}

/// Whether there is a skill at `path`. One that is not today's is an error, unless `--yes` gives it up.
fn has_skill(cli: &Cli, path: &Path) -> Result<bool> {
    match host_file::read(path)? {
        Some(text) if !cli.options.yes && !text.trim_start_matches('\u{feff}').lines().eq(SKILL.lines()) => {
            Err(differs(path.display().to_string()))
        }
        text => Ok(text.is_some()),
    }
}

fn add_skill(cli: &Cli, path: &Path) -> Result<String> {
    has_skill(cli, path)?;
    host_file::write(path, SKILL)?;
    Ok(format!("wrote {}. The agent needs jawb on its PATH.", path.display()))
}

fn remove_skill(cli: &Cli, path: &Path) -> Result<String> {
    if !has_skill(cli, path)? {
        return Ok(format!("there is no {}", path.display()));
    }
    std::fs::remove_file(path).map_err(|error| host_file::fault(path, format_args!("cannot be deleted: {error}")))?;
    // The folder goes only if nothing else is in it.
    let _ = path.parent().map(std::fs::remove_dir);
    Ok(format!("deleted {}", path.display()))
}
