//! `extension`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use clap::Subcommand;
use jawb_extensions::{BUILT_IN, Package, builtin, is_called};
use jawb_protocol::commands::*;
use jawb_protocol::text::line;
use jawb_protocol::{Backing, Code, Envelope, Error, Result, Warning};

use crate::output::tell;
use crate::run::Cli;
use crate::{author, confirm};

#[derive(Subcommand)]
pub enum ExtensionVerb {
    /// Install a built-in extension, a listed one or a package. It waits for a person
    Install {
        /// An id such as app.jawb.uat, ID@VERSION, the HTTPS address of a package, npm:NAME@VERSION or git+URL#REV
        #[arg(value_name = "ID|URL", required_unless_present = "file")]
        id: Option<String>,
        /// A package on this machine
        #[arg(long, value_name = "PKG", conflicts_with = "id")]
        file: Option<PathBuf>,
        /// Refuse the package unless it has this digest
        #[arg(long, value_name = "HEX")]
        sha256: Option<String>,
    },
    /// Install an extension from its folder. It waits for a person
    Load {
        /// The folder that has jawb-extension.toml or extension.toml
        #[arg(long, value_name = "DIR")]
        dev: PathBuf,
    },
    /// List the installed extensions, and the built-in ones
    List,
    /// Find extensions in the trusted indexes
    Search { words: Vec<String> },
    /// Show an extension's grants and tools
    Show { id: String },
    /// Offer a disabled extension's tools again
    Enable { id: String },
    /// End an extension's runs, and take its tools away
    Disable { id: String },
    /// Fetch the indexes, and with an id take in that extension's changes, which may wait for a person
    Update { id: Option<String> },
    /// Forget an extension and its consent
    Remove { id: String },
    /// Give the steps of the trace to the hooks of code extensions, until it is interrupted
    Watch,
    /// Make an extension from a working example
    New {
        /// A new folder. Its name is the extension's id, or the end of it
        #[arg(default_value = "my-workflow")]
        dir: PathBuf,
        #[arg(long, default_value = "workflow", ignore_case = true, value_parser = author::EXAMPLES.map(|example| example.shape))]
        shape: String,
    },
    /// Make a package of an extension's folder
    Pack {
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// The package [default: ID-VERSION.tar.gz]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
        /// Sign it with this secret key, from `jawb hub keygen`
        #[arg(long, value_name = "FILE")]
        key: Option<PathBuf>,
    },
    /// Add, list or remove the keys that sign packages and indexes
    #[command(subcommand)]
    Trust(TrustVerb),
}

#[derive(Subcommand)]
pub enum TrustVerb {
    /// Trust a key. It waits for a person
    Add {
        /// A public key, or its file
        key: String,
        /// The index that it signs
        #[arg(long, value_name = "URL|PATH")]
        index: Option<String>,
    },
    /// List the trusted keys, and the state of their indexes
    List,
    /// Forget a key and its index
    Remove { key: String },
}

pub fn run(cli: &Cli, verb: ExtensionVerb) -> u8 {
    let refresh = || jawb_hub::refresh(&cli.client, None);
    match verb {
        ExtensionVerb::Install { id, file, sha256 } => {
            let id = id.unwrap_or_default();
            let is_built_in = builtin::ALL.iter().any(|own| is_called(&own.extension.about.id, &id));
            let warnings = if is_built_in { Vec::new() } else { refresh() };
            let command = match file {
                Some(file) => jawb_hub::from_source(&cli.client, whole_path(&file), sha256),
                None if is_built_in && sha256.is_some() => Err(Error::new(
                    Code::Usage,
                    "a built-in extension is no package, and has no digest",
                    "Leave --sha256 out.",
                )),
                None if jawb_hub::is_source(&id) => jawb_hub::from_source(&cli.client, id, sha256),
                None => jawb_hub::to_install(&cli.client, &id).map(|mut command| {
                    command
                        .package
                        .iter_mut()
                        .for_each(|package| package.sha256 = sha256.clone().or(package.sha256.take()));
                    command
                }),
            };
            send(cli, command, warnings)
        }
        ExtensionVerb::Load { dev } => cli.try_send(to_load(&dev)),
        ExtensionVerb::List => cli.send(&ExtensionList {}),
        ExtensionVerb::Search { words } => send(cli, Ok(ExtensionSearch { query: words.join(" ") }), refresh()),
        ExtensionVerb::Show { id } => cli.send(&ExtensionShow { id }),
        ExtensionVerb::Enable { id } => cli.send(&ExtensionEnable { id }),
        ExtensionVerb::Disable { id } => cli.send(&ExtensionDisable { id }),
        ExtensionVerb::Remove { id } => cli.send(&ExtensionRemove { id }),
        ExtensionVerb::Update { id: None } => {
            send(cli, Ok(ExtensionList {}), [refresh(), jawb_hub::outdated(&cli.client)].concat())
        }
        ExtensionVerb::Update { id: Some(id) } => match cli.client.run(&ExtensionShow { id }).map(|own| own.about) {
            Ok(about) if about.source == BUILT_IN => cli.send(&ExtensionInstall { id: about.id, package: None }),
            Ok(about) if about.trust == Backing::Dev => cli.try_send(to_load(about.source.as_ref())),
            Ok(about) => {
                let warnings = refresh();
                let command = match about.trust {
                    Backing::Listed => jawb_hub::to_install(&cli.client, &about.id),
                    // One version on npm, or one commit, must always be the same bytes.
                    _ if about.source.starts_with("npm:") || about.source.starts_with("git+") => {
                        jawb_hub::from_source(&cli.client, about.source, about.sha256)
                    }
                    _ => jawb_hub::from_source(&cli.client, about.source, None),
                };
                send(cli, command.map(|command| ExtensionInstall { id: about.id, ..command }), warnings)
            }
            Err(error) => cli.output.fail(ExtensionShow::NAME, error),
        },
        ExtensionVerb::Watch => cli.output.fail("extension-watch", watch(cli)),
        ExtensionVerb::New { dir, shape } => cli.output.finish("extension-new", author::scaffold(&dir, &shape)),
        ExtensionVerb::Pack { dir, out, key } => {
            cli.output.finish("extension-pack", author::pack(&dir, out, key.as_deref()))
        }
        ExtensionVerb::Trust(TrustVerb::Add { key, index }) => trust(cli, key, index),
        ExtensionVerb::Trust(TrustVerb::List) => cli.send(&TrustList {}),
        ExtensionVerb::Trust(TrustVerb::Remove { key }) => cli.try_send(key_in(key).map(|key| TrustRemove { key })),
    }
}

fn whole_path(path: &Path) -> String {
    std::path::absolute(path).unwrap_or(path.into()).to_string_lossy().into()
}

/// Sends a command, and adds the `warnings` of what led to it.
fn send<C: Command>(cli: &Cli, command: Result<C>, warnings: Vec<Warning>) -> u8 {
    let mut envelope = command.map_or_else(|error| Envelope::new(C::NAME, Err(error)), |own| confirm::call(cli, &own));
    envelope.warnings.extend(warnings);
    cli.output.print(&envelope)
}

fn to_load(folder: &Path) -> Result<ExtensionLoad> {
    let Package { extension, files, .. } = jawb_runner::read_package(folder)?;
    let archive =
        extension.has_code_files().then(|| jawb_runner::read_contents(&extension.about)?.pack()).transpose()?;
    Ok(ExtensionLoad { folder: extension.about.source, files, archive: archive.map(|own| BASE64_STANDARD.encode(own)) })
}

/// A key has no dot, so a word with one is a file's name.
fn key_in(given: String) -> Result<String> {
    if !given.contains('.') && !Path::new(&given).is_file() {
        return Ok(given);
    }
    jawb_extensions::signature::public_key(&author::read_key(given.as_ref())?)
}

fn trust(cli: &Cli, key: String, index: Option<String>) -> u8 {
    let index = index.map(|index| if index.contains("://") { index } else { whole_path(index.as_ref()) });
    let key = match index.as_ref().filter(|own| !own.contains("://") && !Path::new(own).exists()) {
        Some(path) => Err(Error::new(Code::Usage, line(&format!("there is no {path}")), "Give the hub's site folder.")),
        None => key_in(key).and_then(|key| jawb_extensions::signature::public_key(&key)),
    };
    match key.map(|key| confirm::call(cli, &TrustAdd { key, index })) {
        Ok(added) if added.ok => {
            let warnings = jawb_hub::refresh(&cli.client, None);
            cli.output.print(&Envelope { warnings, ..Envelope::new(TrustAdd::NAME, cli.client.run(&TrustList {})) })
        }
        Ok(held) => cli.output.print(&held),
        Err(error) => cli.output.fail(TrustAdd::NAME, error),
    }
}

/// It goes on until the daemon stops.
fn watch(cli: &Cli) -> Error {
    let (processes, mut client, mut watched) = (Arc::<jawb_runner::Processes>::default(), cli.client.clone(), None);
    loop {
        let installed = client.run(&ExtensionList {}).map(|list| list.extensions);
        let installed = match installed.and_then(|all| processes.follow(&client, &all).map(|()| all)) {
            Ok(installed) => installed,
            Err(error) => return error,
        };
        let code = installed.into_iter().filter(|own| own.enabled && own.runtime.is_some());
        let ids = code.map(|own| own.about.id).collect::<Vec<_>>().join(", ");
        if ids.is_empty() && watched.is_none() {
            return Error::new(Code::Usage, "no code extension is enabled", "Run `jawb extension list`.");
        }
        if watched.replace(ids.clone()).as_ref() != Some(&ids) {
            tell(format_args!("watching for: {ids}\n"));
        }
        client = client.attached();
        std::thread::sleep(Duration::from_secs(1));
    }
}
