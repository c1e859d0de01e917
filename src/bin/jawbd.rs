//! `jawbd`: the daemon. Any `jawb` command starts it, so it is run by hand only to choose its address or watch its log.

use std::io::{Read, Write};
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;
use jawb_protocol::{Code, Error, Result};
use jawb_store::DataDir;

/// An act of many steps needs over 2 MB in an unoptimised build. A stack takes memory only as far as it is used.
const STACK_BYTES: usize = 8 << 20;

/// The daemon of jawb, a web browser for AI agents
#[derive(Parser)]
#[command(name = "jawbd", version, after_help = "Its data directory is JAWB_DATA_DIR, or the platform's own for jawb.")]
struct Arguments {
    /// Listen on this loopback address [default: 127.0.0.1:4180, or a free port]
    #[arg(long, value_name = "ADDR")]
    listen: Option<SocketAddr>,
    /// Keep the key of the saved logins in this file, and not in the system's key store [env: JAWB_VAULT_KEYFILE]
    #[arg(long, value_name = "PATH")]
    vault_keyfile: Option<PathBuf>,
    /// Write an error that stops it as one line of JSON
    #[arg(long)]
    json: bool,
    /// Be the daemon's helper: read a PDF on stdin, and write its `visible` text or `all` of it as JSON
    #[arg(long, hide = true)]
    read_pdf: Option<String>,
    /// Be the helper of `jawb setup remove`: take the key out of the system's key store
    #[arg(long, hide = true)]
    forget_key: bool,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    jawb_os::forbid_core_dumps();
    if let Some(which) = &arguments.read_pdf {
        jawb_os::limit_this_process(2 << 30, 120);
        let mut bytes = Vec::new();
        let read = std::io::stdin().read_to_end(&mut bytes).map(|_| jawb_pdf::read(bytes, which == "all"));
        return read
            .and_then(|text| std::io::stdout().write_all(&serde_json::to_vec(&text)?))
            .map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS);
    }
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false).init();
    let Err(error) = run(&arguments) else { return ExitCode::SUCCESS };
    let said =
        if arguments.json { serde_json::json!(error).to_string() } else { format!("{error}\nhint: {}", error.hint) };
    // One write, since daemons that start together share a log.
    let _ = std::io::stderr().write_all(format!("{said}\n").as_bytes());
    error.code.exit_code().into()
}

fn run(arguments: &Arguments) -> Result<()> {
    let data_dir = jawb_os::data_dir()
        .ok_or_else(|| Error::new(Code::Config, "this user has no home folder", "Set JAWB_DATA_DIR."))?;
    if arguments.forget_key {
        return jawb_store::forget_key(&DataDir::open(&data_dir)?);
    }
    let variable = std::env::var_os("JAWB_VAULT_KEYFILE").filter(|path| !path.is_empty()).map(PathBuf::from);
    let keyfile = match arguments.vault_keyfile.clone().or(variable) {
        Some(given) => Some(given),
        None => jawb_store::keyfile::remembered(&DataDir::open(&data_dir)?)?,
    };
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(2)
        .thread_stack_size(STACK_BYTES)
        .enable_all()
        .build()
        .map_err(|error| {
            Error::new(Code::DaemonUnavailable, format!("cannot start threads: {error}"), "Check this user's limits.")
        })?;
    let outcome = runtime
        .block_on(async { jawb_daemon::serve(&data_dir, arguments.listen, keyfile, jawb_os::interrupted()).await });
    runtime.shutdown_background();
    outcome
}
