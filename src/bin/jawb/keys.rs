//! `key` and `grant`.

use clap::Subcommand;
use jawb_protocol::commands::{GrantCreate, GrantList, GrantRevoke, KeyCreate, KeyList, KeyRevoke};

use crate::run::Cli;

#[derive(Subcommand)]
pub enum KeyVerb {
    /// Make a key, and show it once. It waits for a person. With --profile, it has that profile's logins
    Create {
        name: String,
        /// read, act, submit or tool:PATTERN
        #[arg(long, required = true, num_args = 1.., value_delimiter = ',')]
        scope: Vec<String>,
        /// Where its tabs may go [default: anywhere]
        #[arg(long, num_args = 1..)]
        origin: Vec<String>,
        /// Such as 90m, 12h or 30d
        #[arg(long, value_name = "AFTER", value_parser = seconds)]
        expires: Option<u64>,
        /// To each host [default: 10]
        #[arg(long, value_name = "N")]
        writes_per_minute: Option<u32>,
        /// Within its scopes, nothing needs a confirm
        #[arg(long)]
        unattended: bool,
        /// Hold each write for a person
        #[arg(long)]
        confirm_all: bool,
        /// Keep its pages and targets in the trace
        #[arg(long)]
        full_trace: bool,
    },
    /// List the keys
    List,
    /// End a key, and close its tabs
    Revoke { name: String },
}

#[derive(Subcommand)]
pub enum GrantVerb {
    /// Let one key use one secret through one tool. It waits for a person
    Create {
        /// The key's name
        #[arg(long)]
        key: String,
        /// The secret's name
        #[arg(long, visible_alias = "secret", value_name = "SECRET")]
        account: String,
        /// The tool's name, or a unique ending
        #[arg(long)]
        tool: String,
        /// The time of day in UTC, such as 09:00-17:00 [default: all day]
        #[arg(long, value_name = "FROM-TO")]
        window: Option<String>,
        /// Such as 90m, 12h or 30d
        #[arg(long, value_name = "AFTER", value_parser = seconds)]
        expires: u64,
        /// How many calls it covers
        #[arg(long, value_name = "N")]
        uses: u32,
    },
    /// List the grants that still count
    List,
    /// End a grant
    Revoke { id: String },
}

pub fn grant(cli: &Cli, verb: GrantVerb) -> u8 {
    match verb {
        GrantVerb::Create { key, account, tool, window, expires, uses } => {
            cli.send(&GrantCreate { key, account, tool, window, expires_in_s: expires, uses })
        }
        GrantVerb::List => cli.send(&GrantList {}),
        GrantVerb::Revoke { id } => cli.send(&GrantRevoke { id }),
    }
}

fn seconds(written: &str) -> Result<u64, &'static str> {
    let written = written.trim().to_lowercase();
    let units = [('s', 1), ('m', 60), ('h', 3600), ('d', 86_400)];
    let length = units
        .iter()
        .find_map(|(unit, seconds)| written.strip_suffix(*unit)?.parse::<u64>().ok()?.checked_mul(*seconds));
    length.ok_or("it takes a whole number and s, m, h or d, such as 30d")
}

pub fn run(cli: &Cli, verb: KeyVerb) -> u8 {
    match verb {
        KeyVerb::Create { name, scope, origin, expires, writes_per_minute, unattended, confirm_all, full_trace } => cli
            .send(&KeyCreate {
                name,
                scopes: scope,
                origins: origin,
                use_profile: cli.options.profile.clone(),
                expires_in_s: expires,
                writes_per_minute,
                unattended,
                confirm_all,
                full_trace,
            }),
        KeyVerb::List => cli.send(&KeyList {}),
        KeyVerb::Revoke { name } => cli.send(&KeyRevoke { name }),
    }
}
