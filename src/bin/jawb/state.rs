//! The commands on what is saved: profiles, cookies, storage and secrets.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use jawb_protocol::commands::{
    CookiesClear, CookiesList, ProfileCreate, ProfileDelete, ProfileList, ProfileUse, SecretList, SecretRm, SecretSet,
    StorageClear, StorageExport, StorageImport,
};
use jawb_protocol::{Code, Error, Result, limit};

use crate::files;
use crate::run::Cli;

#[derive(Subcommand)]
pub enum ProfileVerb {
    /// List them
    List,
    /// Make an empty one
    Create { name: String },
    /// Choose the one for new tabs, or with JAWB_AGENT for that agent's
    Use { name: String },
    /// Delete one, with its logins
    #[command(visible_alias = "remove")]
    Delete { name: String },
}

#[derive(Args)]
pub struct Domain {
    /// Only those of this host and its subdomains
    #[arg(long, value_name = "HOST")]
    domain: Option<String>,
}

#[derive(Subcommand)]
pub enum CookiesVerb {
    /// List them, with their values masked
    List {
        #[command(flatten)]
        only: Domain,
        /// Show the values. It is held for a person
        #[arg(long)]
        show_values: bool,
    },
    /// Remove them
    Clear(Domain),
}

#[derive(Subcommand)]
pub enum StorageVerb {
    /// Write cookies, localStorage and IndexedDB as Playwright's storage state. It is held for a person
    Export {
        /// Where to write it [default: a new file in the temporary folder]
        #[arg(conflicts_with = "out")]
        file: Option<PathBuf>,
        /// The same as FILE
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        #[command(flatten)]
        only: Domain,
    },
    /// Add what is in a Playwright storage state or a Netscape cookies.txt
    Import {
        /// The file, or - for stdin
        file: PathBuf,
    },
    /// Remove localStorage and IndexedDB
    Clear(Domain),
}

#[derive(Subcommand)]
pub enum SecretVerb {
    /// Add or replace one. Its value is asked for, or read from stdin
    Set {
        name: String,
        /// Where it may be filled, such as https://example.com, https://*.example.com or http://localhost:*
        #[arg(long, required = true, num_args = 1..)]
        origin: Vec<String>,
        /// Taken only to be refused without being repeated.
        #[arg(hide = true)]
        value: Vec<String>,
    },
    /// List their names and origins
    List,
    /// Remove one
    #[command(visible_alias = "remove")]
    Rm { name: String },
}

pub fn profile(cli: &Cli, verb: ProfileVerb) -> u8 {
    match verb {
        ProfileVerb::List => cli.send(&ProfileList {}),
        ProfileVerb::Create { name } => cli.send(&ProfileCreate { name }),
        ProfileVerb::Use { name } => cli.send(&ProfileUse { name }),
        ProfileVerb::Delete { name } => cli.send(&ProfileDelete { name }),
    }
}

pub fn cookies(cli: &Cli, verb: CookiesVerb) -> u8 {
    match verb {
        CookiesVerb::List { only: Domain { domain }, show_values } => cli.send(&CookiesList { domain, show_values }),
        CookiesVerb::Clear(Domain { domain }) => cli.send(&CookiesClear { domain }),
    }
}

pub fn storage(cli: &Cli, verb: StorageVerb) -> u8 {
    match verb {
        StorageVerb::Export { file, out, only: Domain { domain } } => {
            files::export(cli, &StorageExport { domain }, file.or(out))
        }
        StorageVerb::Import { file } => {
            let content = match file == Path::new("-") {
                true => files::text(Ok(std::io::stdin()), "stdin", limit::IMPORT_BYTES),
                false => files::text(std::fs::File::open(&file), &file.to_string_lossy(), limit::IMPORT_BYTES),
            };
            cli.try_send(content.map(|content| StorageImport { content }))
        }
        StorageVerb::Clear(Domain { domain }) => cli.send(&StorageClear { domain }),
    }
}

pub fn secret(cli: &Cli, verb: SecretVerb) -> u8 {
    match verb {
        SecretVerb::Set { name, origin, value } => {
            crate::setup::offer_keyfile(cli);
            cli.try_send(secret_value(!value.is_empty()).map(|value| SecretSet { name, origins: origin, value }))
        }
        SecretVerb::List => cli.send(&SecretList {}),
        SecretVerb::Rm { name } => cli.send(&SecretRm { name }),
    }
}

fn secret_value(was_an_argument: bool) -> Result<String> {
    let usage = |message: String| Error::new(Code::Usage, message, "Type it at the prompt, or give it on stdin.");
    if was_an_argument {
        return Err(usage("a secret's value is never an argument, which other programs can see".into()));
    }
    if std::io::stdin().is_terminal() {
        return rpassword::prompt_password("Value (not shown): ")
            .map_err(|error| usage(format!("cannot ask: {error}")));
    }
    let value = files::text(Ok(std::io::stdin()), "stdin", limit::VALUE_BYTES)?;
    Ok(value.replace("\r\n", "\n").trim_end_matches(['\n', '\r']).into())
}
