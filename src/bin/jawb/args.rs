//! The commands and their flags. Help and completions are made from these.

use std::path::PathBuf;

use clap::builder::BoolishValueParser;
use clap::{Args, Parser, Subcommand};

use crate::acts::ActVerb;
use crate::daemon::DaemonVerb;
use crate::setup::SetupVerb;
use crate::state::{CookiesVerb, ProfileVerb, SecretVerb, StorageVerb};
use crate::target::TargetArgs;

const AFTER_HELP: &str = "\
A TARGET is an id from `observe`, or one of --text, --role and --css. Every act prints what it changed.

Exit codes: 0 done, 1 the page did not allow it, 2 the call is wrong, 3 jawb cannot run, 4 timed out, 5 policy.
Variables: JAWB_DATA_DIR, JAWB_DAEMON, JAWB_CHROME, JAWB_AGENT, JAWB_KEY, JAWB_VAULT_KEYFILE.";

/// A web browser for AI agents in which no money moves without a person
#[derive(Parser)]
#[command(name = "jawb", version, after_help = AFTER_HELP, max_term_width = 120)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Verb,
    #[command(flatten)]
    pub globals: Globals,
}

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Options of every command")]
pub struct Globals {
    /// Print exactly one JSON envelope
    #[arg(long, global = true)]
    pub json: bool,
    /// Use this tab, not the agent's current one
    #[arg(long, global = true, value_name = "T")]
    pub tab: Option<String>,
    /// Use this profile, not the chosen one
    #[arg(long, global = true, value_name = "P")]
    pub profile: Option<String>,
    /// Use the daemon at this loopback URL
    #[arg(long, global = true, value_name = "URL")]
    pub daemon: Option<String>,
    /// The deadline [default: 30000]
    #[arg(long, global = true, value_name = "N")]
    pub timeout_ms: Option<u64>,
    /// Confirm in advance. It never approves a purchase
    #[arg(long, global = true)]
    pub yes: bool,
    /// Confirm with the token that this same command was given
    #[arg(long, global = true, value_name = "CT")]
    pub confirm_token: Option<String>,
    /// Wait for the outcome of this same command's hold
    #[arg(long, global = true, value_name = "PC")]
    pub await_confirm: Option<String>,
    /// Let a public page reach this machine and its network, for this command. It needs a confirm
    #[arg(long, global = true)]
    pub allow_local_network: bool,
}

#[derive(Args)]
pub struct DialogArgs {
    /// How to answer a dialog that the act opens
    #[arg(long, value_parser = ["accept", "dismiss"], default_value = "dismiss", ignore_case = true)]
    pub dialog: String,
    /// What to type into a prompt, with --dialog accept
    #[arg(long, value_name = "TEXT")]
    pub dialog_text: Option<String>,
}

// The flags that `observe` and `read` share.
#[derive(Args)]
pub struct LookArgs {
    /// Open this page first
    pub url: Option<String>,
    /// The whole page
    #[arg(long)]
    pub full: bool,
    /// Only what is inside this element
    #[arg(long, value_name = "ID")]
    pub element: Option<u32>,
    /// This page of the output, from 1
    #[arg(long, value_name = "N")]
    pub page: Option<usize>,
    /// Keep what a person could not see, marked with the reason
    #[arg(long)]
    pub show_hidden: bool,
    /// Run the page's scripts
    #[arg(long)]
    pub js: bool,
}

// The flags that `console` and `network` share.
#[derive(Args)]
pub struct LogArgs {
    /// Only those that hold this text
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub filter: Option<String>,
    /// Only the latest this many
    #[arg(long, value_name = "N")]
    pub last: Option<usize>,
    /// Those of the tab's earlier pages too
    #[arg(long)]
    pub all: bool,
    /// Forget them afterwards
    #[arg(long)]
    pub clear: bool,
}

#[derive(Args)]
pub struct EmulateArgs {
    /// light or dark
    #[arg(long, value_name = "SCHEME")]
    pub color_scheme: Option<String>,
    /// reduce or no-preference
    #[arg(long, value_name = "CHOICE", num_args = 0..=1, default_missing_value = "reduce")]
    pub reduced_motion: Option<String>,
    /// Such as de-DE
    #[arg(long, value_name = "TAG")]
    pub locale: Option<String>,
    /// Such as Europe/Berlin
    #[arg(long, value_name = "ZONE")]
    pub timezone: Option<String>,
    /// Such as 52.52,13.40
    #[arg(long, value_name = "LAT,LON", allow_hyphen_values = true)]
    pub geolocation: Option<String>,
    /// Cut the network, or with false restore it
    #[arg(long, value_name = "BOOL", num_args = 0..=1, default_missing_value = "true", value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    pub offline: Option<bool>,
    /// Send this header to the page's origin. It needs a confirm. The value may end in vault:NAME
    #[arg(long, value_name = "NAME: VALUE")]
    pub header: Vec<String>,
    /// What the tab calls its browser
    #[arg(long, value_name = "TEXT")]
    pub user_agent: Option<String>,
    /// Grant this to the page's origin, such as notifications. NAME=denied denies it
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub permission: Vec<String>,
    /// slow-3g, slow-4g, 4g, or KBIT_PER_S,LATENCY_MS
    #[arg(long, value_name = "NETWORK")]
    pub throttle: Option<String>,
    /// Undo all of these first
    #[arg(long)]
    pub reset: bool,
}

#[derive(Subcommand)]
pub enum ToolVerb {
    /// Call a tool from `jawb tools`. All that it does passes the same policy as a click
    Call {
        /// An extension's tool, by any unique ending of its name; or else the page's, which page:NAME always is
        name: String,
        /// A JSON object, or @ and the file that holds one
        #[arg(long, value_name = "JSON|@FILE", default_value = "{}")]
        input: String,
        #[command(flatten)]
        dialog: DialogArgs,
    },
}

// Building the flags of every command would take longer than most commands do.
// Subcommands are in a field, since `defer` does not apply to a variant that is itself marked as a subcommand.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Verb {
    /// Open a page in a new tab, or in --tab, and observe it
    Open {
        /// Such as example.com or localhost:3000, or a local page such as ./report/index.html
        url: String,
        /// Let a local page reach other origins. It needs a confirm
        #[arg(long)]
        allow_other_origins: bool,
        /// Use a fresh in-memory session
        #[arg(long)]
        incognito: bool,
        /// Use the in-memory session of this name, which tabs share
        #[arg(long, value_name = "NAME")]
        session: Option<String>,
        /// Answer HTTP Basic and Digest with this secret, which holds USER:PASSWORD
        #[arg(long, value_name = "vault:NAME")]
        auth: Option<String>,
    },
    /// Sign in to a site yourself, in a real window. Closing the window saves the login for agents
    Login {
        /// Such as shop.example
        url: String,
    },
    /// List what a person sees, with ids to act on
    Observe {
        #[command(flatten)]
        look: LookArgs,
        /// Only controls
        #[arg(long)]
        interactive_only: bool,
        /// Only what holds this text, from anywhere on the page
        #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
        find: Option<String>,
        /// Give the address of every link
        #[arg(long)]
        urls: bool,
    },
    /// Give the page's main content as Markdown
    Read {
        #[command(flatten)]
        look: LookArgs,
        /// The form of the content
        #[arg(long, value_parser = ["md", "text", "json", "csv"], default_value = "md", ignore_case = true)]
        format: String,
        /// Give data as JSON or CSV instead: tables, links, or an extension's reader
        #[arg(long, value_name = "NAME")]
        reader: Option<String>,
    },
    #[command(flatten)]
    Act(ActVerb),
    /// Save what an element offers, or what is at a URL
    #[command(override_usage = "jawb download TARGET|URL [--out FILE]")]
    Download {
        #[command(flatten)]
        target: TargetArgs,
        /// Where to write it [default: a new file in the temporary folder]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// List the downloads that pages have started, or save one
    Downloads {
        #[command(subcommand)]
        verb: Option<DownloadsVerb>,
    },
    /// Wait until something holds, and print what changed
    Wait {
        /// text:TEXT, no-text:TEXT, element:CSS, gone:CSS, url:GLOB or idle
        condition: String,
    },
    /// Save a picture of the viewport, the page or an element
    #[command(override_usage = "jawb screenshot [TARGET] [--full] [--annotate] [--out FILE]")]
    Screenshot {
        #[command(flatten)]
        target: TargetArgs,
        /// The whole page
        #[arg(long)]
        full: bool,
        /// Draw each control's id
        #[arg(long)]
        annotate: bool,
        /// Where to write the PNG [default: a new file in the temporary folder]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Print the page to a PDF
    Pdf {
        /// Where to write it [default: a new file in the temporary folder]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// List the page's pictures, audio and video, or save one
    Media {
        /// The one to save
        id: Option<u32>,
        /// Where to write it [default: a new file in the temporary folder]
        #[arg(long, value_name = "FILE", requires = "id")]
        out: Option<PathBuf>,
        /// This page of the list, from 1
        #[arg(long, value_name = "N", conflicts_with = "id")]
        page: Option<usize>,
    },
    /// Set the tab's viewport
    Viewport {
        /// mobile (390x844, with touch), desktop (1280x800) or WxH
        size: String,
    },
    /// Change what the tab tells pages of the user. `default` undoes a setting
    Emulate(EmulateArgs),
    /// List the page's console messages, errors first
    Console {
        /// Only messages at least this grave: error, warning, info or debug
        #[arg(long)]
        level: Option<String>,
        #[command(flatten)]
        log: LogArgs,
    },
    /// List the page's requests, failed ones first, or show one with its bodies
    Network {
        /// The one to show
        id: Option<u32>,
        /// Only failed ones
        #[arg(long)]
        failed: bool,
        /// Only this type, such as fetch, document, script or image
        #[arg(long = "type", value_name = "TYPE")]
        kind: Option<String>,
        #[command(flatten)]
        log: LogArgs,
    },
    /// Show an element's box, styles and attributes, and why it is hidden or covered
    #[command(override_usage = "jawb inspect TARGET [--style NAME,…]")]
    Inspect {
        #[command(flatten)]
        target: TargetArgs,
        /// These CSS properties, in place of those that usually matter
        #[arg(long, visible_alias = "styles", value_name = "NAME", value_delimiter = ',', allow_hyphen_values = true)]
        style: Vec<String>,
    },
    /// Report the page's timings, failed requests, console errors, overflow and accessibility faults
    Audit,
    /// Answer the tab's requests in place of the server
    Mock {
        #[command(subcommand)]
        verb: Option<crate::checking::MockVerb>,
    },
    /// Make a video of the tab
    Record {
        #[command(subcommand)]
        verb: crate::checking::RecordVerb,
    },
    /// List the page's tools and the extensions'
    Tools {
        /// Show only this one
        name: Option<String>,
    },
    /// Call a tool
    Tool {
        #[command(subcommand)]
        verb: ToolVerb,
    },
    /// Install, list and write extensions, which add tools
    #[command(visible_alias = "ext")]
    Extension {
        #[command(subcommand)]
        verb: crate::extension::ExtensionVerb,
    },
    /// Check a repository of listings, and build its signed index
    Hub {
        #[command(subcommand)]
        verb: crate::hub::HubVerb,
    },
    /// Run commands from stdin, one a line, and stop at the first that fails
    Batch,
    /// Go back one page
    Back,
    /// Go forward one page
    Forward,
    /// Load the page again
    Reload,
    /// List the open tabs
    Tabs,
    /// Close the tab
    Close {
        /// Close every tab, or with JAWB_AGENT that agent's
        #[arg(long)]
        all: bool,
    },
    /// List what is held for a person, or answer one hold on this terminal
    Confirm {
        /// The hold, such as pc_1a2b3c4d5e6f
        #[arg(value_name = "PC")]
        pending: Option<String>,
    },
    /// Ask a person to take the tab over in `jawb desktop`, and wait until they hand it back
    Handoff {
        /// What they are to do
        #[arg(long, value_name = "TEXT")]
        reason: String,
    },
    /// Open the app in which a person approves, watches and takes over
    Desktop(crate::desktop::DesktopArgs),
    /// Make, list or revoke keys for programs that should not hold the daemon's token
    Key {
        #[command(subcommand)]
        verb: Option<crate::keys::KeyVerb>,
    },
    /// Let a key's tool use a stored secret
    Grant {
        #[command(subcommand)]
        verb: Option<crate::keys::GrantVerb>,
    },
    /// List the orders that were held for a person, and what came of each
    Purchases {
        /// Only the order that was held as this
        pending: Option<String>,
        /// How many, newest first [default: 50]
        #[arg(long, value_name = "N", conflicts_with = "pending")]
        last: Option<usize>,
        /// Write the picture of its page to this JPEG file
        #[arg(long, value_name = "FILE", requires = "pending")]
        out: Option<PathBuf>,
    },
    /// List the latest commands and decisions
    Trace(crate::trace::TraceArgs),
    /// List, make, choose or delete the profiles that logins are saved in
    Profile {
        #[command(subcommand)]
        verb: Option<ProfileVerb>,
    },
    /// List or clear a profile's cookies
    Cookies {
        #[command(subcommand)]
        verb: CookiesVerb,
    },
    /// Export, import or clear what a profile has saved
    Storage {
        #[command(subcommand)]
        verb: StorageVerb,
    },
    /// Keep passwords that an agent can fill and cannot read
    Secret {
        #[command(subcommand)]
        verb: Option<SecretVerb>,
    },
    /// Show or change the settings
    Config {
        #[command(subcommand)]
        verb: Option<ConfigVerb>,
    },
    /// Show the daemon's state
    Status,
    /// Start, stop or restart the daemon, or print its log
    Daemon {
        #[command(subcommand)]
        verb: DaemonVerb,
    },
    /// Start Chromium as `open` would, and name the fix for anything that fails
    Doctor,
    /// Connect an agent's host, make a key for logins, or remove what jawb has stored
    Setup {
        #[command(subcommand)]
        verb: SetupVerb,
    },
    /// Serve jawb's tools to an MCP host, on stdin and stdout
    Mcp(crate::mcp::McpArgs),
    /// Print a SKILL.md that teaches a coding agent this CLI
    Skill,
    /// Print completions for a shell
    Completions { shell: clap_complete::Shell },
    /// Write the man pages into a folder
    Man { folder: PathBuf },
    /// Watch an agent shop in a built-in store, up to the order that stops for you
    Demo,
}

#[derive(Subcommand)]
pub enum DownloadsVerb {
    /// List them
    List,
    /// Write one to a file
    Save {
        /// Such as d_1a2b3c4d
        id: String,
        /// Where to write it [default: a new file in the temporary folder]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
}

#[derive(Subcommand)]
pub enum ConfigVerb {
    /// Show every setting
    List,
    /// Show one setting
    Get { key: String },
    /// Write a setting to config.toml. A weaker value waits for a person
    Set {
        key: String,
        /// The items of a list are parted by commas
        #[arg(allow_negative_numbers = true)]
        value: String,
    },
    /// Take a setting out of config.toml
    Unset { key: String },
    /// Read config.toml again, and ask again for whatever it weakens
    Reload,
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::Arguments;

    #[test]
    fn no_flags_or_subcommands_of_a_command_are_built_before_it_is_used() {
        let commands = Arguments::command();
        for command in commands.get_subcommands() {
            assert_eq!(command.get_arguments().count(), 0, "{command}");
            assert_eq!(command.get_subcommands().count(), 0, "{command}");
        }
    }
}
