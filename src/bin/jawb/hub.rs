//! `hub`.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use jawb_extensions::signature;
use jawb_hub::{Hub, Services};
use jawb_protocol::text::line;
use jawb_protocol::{Code, Envelope, Error, Result};

use crate::author::read_key;
use crate::output::Text;
use crate::run::Cli;

#[derive(Subcommand)]
pub enum HubVerb {
    /// Make a secret key in a new file, and its public key beside that
    Keygen {
        #[arg(default_value = "hub.key")]
        file: PathBuf,
    },
    /// Check each listing: its packages, its owners, and that no listed version has changed
    Check {
        #[command(flatten)]
        hub: HubArgs,
        /// The GitHub login of whoever proposes the change. It must own what has changed
        #[arg(long, value_name = "LOGIN")]
        author: Option<String>,
    },
    /// Write the index and a copy of each package, and sign the index
    Build {
        #[command(flatten)]
        hub: HubArgs,
        /// The secret key's file
        #[arg(long, value_name = "FILE")]
        key: PathBuf,
        /// For how long the index is current
        #[arg(long, default_value_t = 7)]
        days: u64,
    },
}

#[derive(Args)]
pub struct HubArgs {
    /// The folder that has listings/
    #[arg(default_value = ".")]
    dir: PathBuf,
    /// The folder of the published index [default: DIR/site]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// List this extension although it is flagged
    #[arg(long, value_name = "ID")]
    despite: Vec<String>,
    #[arg(long, value_name = "URL", default_value = "https://api.github.com")]
    github_api: String,
    #[arg(long, value_name = "URL", default_value = "https://registry.npmjs.org")]
    npm_registry: String,
    /// The resolver that is asked for TXT records
    #[arg(long, value_name = "URL", default_value = "https://cloudflare-dns.com/dns-query")]
    doh: String,
}

impl From<HubArgs> for Hub {
    fn from(HubArgs { dir, out, despite, github_api, npm_registry, doh }: HubArgs) -> Self {
        let despite = despite.iter().map(|id| id.trim().to_lowercase()).collect();
        Self {
            site: out.unwrap_or(dir.join("site")),
            folder: dir,
            despite,
            services: Services { github_api, npm_registry, doh },
        }
    }
}

/// An envelope that has its report beside the error that this gives.
fn judged<T>(command: &str, outcome: Result<T>, error: impl Fn(&T) -> Option<Error>) -> Envelope<T> {
    match outcome.as_ref().ok().and_then(error) {
        Some(error) => Envelope { ok: false, error: Some(error), ..Envelope::new(command, outcome) },
        None => Envelope::new(command, outcome),
    }
}

pub fn run(cli: &Cli, verb: HubVerb) -> u8 {
    match verb {
        HubVerb::Keygen { file } => cli.output.finish("hub-keygen", keygen(&file)),
        HubVerb::Check { hub, author } => {
            cli.output
                .print(&judged("hub-check", jawb_hub::check(&hub.into(), author.as_deref()), |report| report.error()))
        }
        HubVerb::Build { hub, key, days } => {
            let built = read_key(&key).and_then(|secret| jawb_hub::build(&hub.into(), &secret, days));
            cli.output.print(&judged("hub-build", built, |built| built.report.error()))
        }
    }
}

fn keygen(file: &Path) -> Result<Text> {
    let (public_file, [secret, public]) = (file.with_extension("pub"), signature::generate()?);
    let [shown, shown_public] = [file, &public_file].map(|path| line(&path.to_string_lossy()));
    if file.exists() || public_file.exists() || file == public_file {
        let message = format!("{shown} and {shown_public} are not two new files");
        return Err(Error::new(Code::Usage, message, "Give a new name that ends in .key. No key is replaced."));
    }
    jawb_hub::write_new(file, &secret).and_then(|()| jawb_hub::write_new(&public_file, &public))?;
    let key = signature::public_key(&public)?;
    Ok(Text {
        text: format!(
            "made {shown}. It has no password, so keep it out of the repository.\n{shown_public} has the public key: {key}\n"
        ),
    })
}
