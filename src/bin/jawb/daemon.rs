//! `daemon`.

use clap::Subcommand;
use jawb_protocol::commands::{Status, Stopping};
use jawb_protocol::discovery::LOG_FILE;
use jawb_protocol::text::strip;
use jawb_protocol::{Envelope, Result};

use crate::output::Text;
use crate::run::Cli;

#[derive(Subcommand)]
pub enum DaemonVerb {
    /// Start it. Any other command does too
    Start,
    /// Close every tab and stop it
    Stop,
    /// Stop it, and start it with today's settings and environment
    Restart,
    /// Print the end of its log
    Logs,
}

const LOG_LINES: usize = 200;

pub fn run(cli: &Cli, verb: &DaemonVerb) -> u8 {
    let start = || cli.client.run(&Status {});
    match verb {
        DaemonVerb::Start => cli.output.finish("daemon-start", start()),
        DaemonVerb::Stop => cli.output.print(&stop_and(cli, "daemon-stop", Ok)),
        DaemonVerb::Restart => cli.output.print(&stop_and(cli, "daemon-restart", |_| start())),
        DaemonVerb::Logs => {
            let log = std::fs::read(cli.client.data_dir().join(LOG_FILE)).unwrap_or_default();
            let log = strip(&String::from_utf8_lossy(&log)).0;
            let lines: Vec<_> = log.split_inclusive('\n').collect();
            cli.output.finish("daemon-logs", Ok(Text { text: lines[lines.len().saturating_sub(LOG_LINES)..].concat() }))
        }
    }
}

/// Stops the daemon, and answers with the result of `next` and with the warnings of the stop.
fn stop_and<T>(cli: &Cli, command: &str, next: impl FnOnce(Stopping) -> Result<T>) -> Envelope<T> {
    match cli.client.stop_with_warnings() {
        Ok((stopping, warnings)) => Envelope { warnings, ..Envelope::new(command, next(stopping)) },
        Err(error) => Envelope::new(command, Err(error)),
    }
}
