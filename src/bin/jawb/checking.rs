//! The commands with which a developer checks a site: `emulate`, `audit`, `mock` and `record`.

use std::path::PathBuf;

use clap::Subcommand;
use jawb_protocol::commands::{Audit, Emulate, MockAdd, MockClear, MockList, RecordStart, RecordStop};
use jawb_protocol::{Code, Command, Error, Result, limit};

use crate::args::EmulateArgs;
use crate::run::Cli;
use crate::{confirm, files};

#[derive(Subcommand)]
pub enum MockVerb {
    /// Answer the requests that match a glob. It needs a confirm
    Add {
        /// Such as '/api/*'. It may cover the whole address, or start at its host or its path
        glob: String,
        /// The HTTP status [default with a body: 200]
        #[arg(long, value_name = "N")]
        status: Option<u16>,
        /// The response's text, or @ and the file that holds it
        #[arg(long, value_name = "TEXT|@FILE", allow_hyphen_values = true)]
        body: Option<String>,
        /// The response's media type [default: told from the address and the body]
        #[arg(long, value_name = "TYPE")]
        content_type: Option<String>,
        /// Wait this long first. By itself, it delays the real request
        #[arg(long, value_name = "N")]
        delay_ms: Option<u64>,
        /// Fail the request, as a lost connection does
        #[arg(long)]
        abort: bool,
    },
    /// List the tab's mocks, and how often each has matched
    List,
    /// Remove the tab's mocks
    Clear,
}

#[derive(Subcommand)]
pub enum RecordVerb {
    /// Start a video of the tab. Secrets are blacked out
    Start,
    /// End the video, and save it
    Stop {
        /// Where to write the WebM file [default: a new file in the temporary folder]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
}

pub fn emulate(cli: &Cli, given: EmulateArgs) -> u8 {
    cli.send(&Emulate {
        color_scheme: given.color_scheme,
        reduced_motion: given.reduced_motion,
        locale: given.locale,
        timezone: given.timezone,
        geolocation: given.geolocation,
        offline: given.offline,
        headers: given.header,
        user_agent: given.user_agent,
        permissions: given.permission,
        throttle: given.throttle,
        reset: given.reset,
    })
}

pub fn audit(cli: &Cli) -> u8 {
    let without_axe = jawb_hub::provide_axe(&cli.client);
    let mut envelope = confirm::call(cli, &Audit {});
    envelope.warnings.extend(without_axe.filter(|_| envelope.ok));
    cli.output.print(&envelope)
}

pub fn mock(cli: &Cli, verb: Option<MockVerb>) -> u8 {
    match verb.unwrap_or(MockVerb::List) {
        MockVerb::Add { glob, status, body, content_type, delay_ms, abort } => {
            let body = body.map(text_or_file).transpose();
            cli.try_send(body.map(|body| MockAdd { glob, status, body, content_type, delay_ms, abort }))
        }
        MockVerb::List => cli.send(&MockList {}),
        MockVerb::Clear => cli.send(&MockClear {}),
    }
}

fn text_or_file(given: String) -> Result<String> {
    match given.strip_prefix('@') {
        Some(path) => files::text(std::fs::File::open(path), path, limit::VALUE_BYTES),
        None => Ok(given),
    }
}

pub fn record(cli: &Cli, verb: RecordVerb) -> u8 {
    let RecordVerb::Stop { out } = verb else { return cli.send(&RecordStart {}) };
    // A video is given only once, so its place is tried first.
    if let Some(out) = &out {
        let ending = out.extension().unwrap_or_default();
        let place = if ending.eq_ignore_ascii_case("webm") {
            files::check_writable(out)
        } else {
            Err(Error::new(
                Code::Usage,
                "the video is a WebM file, and it is still being recorded",
                "Give a name that ends in .webm.",
            ))
        };
        if let Err(error) = place {
            return cli.output.fail(RecordStop::NAME, error);
        }
    }
    files::print_saved(cli, confirm::call(cli, &RecordStop {}), |video| {
        files::save(std::mem::take(&mut video.data), out, ".webm").map(|path| video.path = Some(path))
    })
}
