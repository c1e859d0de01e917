//! `setup`.

mod host;
mod host_file;
mod keyfile;

use std::path::{Path, PathBuf};

use clap::Subcommand;
use jawb_protocol::{Code, Error, Result};
use jawb_store::DataDir;

use self::host::Host;
pub use self::keyfile::offer_keyfile;
use crate::confirm;
use crate::output::Text;
use crate::run::Cli;

#[derive(Subcommand)]
pub enum SetupVerb {
    #[command(flatten)]
    Host(Host),
    /// Have polkit verify whoever approves a hold. Run it with sudo
    Polkit,
    /// Make a key for saved logins, on a machine without a key store
    Keyfile {
        /// A new file for JAWB_VAULT_KEYFILE to name. Without it, jawb chooses the file and finds it by itself
        path: Option<PathBuf>,
    },
    /// Stop the daemon and delete what jawb has stored, after asking
    Remove,
}

pub fn run(cli: &Cli, verb: &SetupVerb) -> u8 {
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
                "setup-polkit",
                installed.map(|place| Text {
                    text: format!("{place}\nFrom now on, the system verifies whoever approves a hold.\n"),
                }),
            )
        }
        SetupVerb::Host(host) => cli.output.finish("setup-host", host::run(cli, host)),
        SetupVerb::Keyfile { path: Some(path) } => cli.output.finish("setup-keyfile", keyfile::make_at(cli, path)),
        SetupVerb::Keyfile { path: None } => cli.output.finish("setup-keyfile", keyfile::make_and_use(cli)),
        SetupVerb::Remove => cli.output.finish("setup-remove", remove(cli)),
    }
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
            "deleted:\n{list}To remove the programs too, uninstall their package, such as with `cargo uninstall jawb`.\n"
        ),
    })
}
