//! Starts a daemon and waits for it.

use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use jawb_protocol::discovery::LOG_FILE;
use jawb_protocol::{Code, Error, Reason, Result, hint};

const PATIENCE: Duration = Duration::from_secs(15);
/// How long the holder of the lock is given to answer before another daemon is tried: it may have been exiting.
const RETRY: Duration = Duration::from_millis(250);

/// Starts `jawbd` for `data_dir`, and returns what `connect` gives once any daemon answers there.
pub fn start<T>(data_dir: &Path, connect: impl Fn() -> Option<Result<T>>) -> Result<T> {
    let began = Instant::now();
    let log_start = std::fs::metadata(data_dir.join(LOG_FILE)).map_or(0, |log| log.len());
    let mut child = spawn(data_dir)?;
    let mut spawned = Instant::now();
    while began.elapsed() < PATIENCE {
        if let Some(connection) = connect() {
            // Collects the daemon's exit, so that a long-lived client keeps no zombie.
            std::thread::spawn(move || child.wait());
            return connection;
        }
        if let Ok(Some(status)) = child.try_wait() {
            match logged_error(data_dir, log_start) {
                Some(error) => return Err(error),
                None if status.code() == Some(Code::Config.exit_code().into()) => {
                    let message = format!("the daemon cannot write to {}, not even its log", data_dir.display());
                    return Err(Error::new(Code::Config, message, "Free some space on that disk."));
                }
                None if spawned.elapsed() > RETRY => (child, spawned) = (spawn(data_dir)?, Instant::now()),
                None => {}
            }
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    let hint = hint![run("daemon logs"), ". If the pid in daemon.json is stuck, kill it."];
    Err(Error::new(Code::DaemonUnavailable, "the daemon did not start answering", hint))
}

fn spawn(data_dir: &Path) -> Result<Child> {
    let program = jawb_os::find_daemon().ok_or_else(|| {
        Error::new(Code::DaemonUnavailable, "jawbd is neither beside this program nor on PATH", "Install jawb again.")
    })?;
    let log = jawb_os::make_private_dir(data_dir).and_then(|()| jawb_os::open_log(&data_dir.join(LOG_FILE)));
    let log = log.map_err(|error| {
        let hint = "Set JAWB_DATA_DIR to a folder that you can write to.";
        Error::new(Code::Config, format!("cannot use {}: {error}", data_dir.display()), hint)
    })?;
    let mut command = Command::new(&program);
    command.arg("--json").env("JAWB_DATA_DIR", data_dir).stdin(Stdio::null()).stdout(Stdio::null()).stderr(log);
    jawb_os::spawn_detached(&mut command).map_err(|error| {
        Error::new(Code::DaemonUnavailable, format!("cannot run {}: {error}", program.display()), "Install jawb again.")
    })
}

/// The error that a daemon logged on its way out, unless it only lost the race for the lock.
fn logged_error(data_dir: &Path, from: u64) -> Option<Error> {
    let mut log = std::fs::File::open(data_dir.join(LOG_FILE)).ok()?;
    let mut text = String::new();
    log.seek(SeekFrom::Start(from)).and_then(|_| log.read_to_string(&mut text)).ok()?;
    text.lines()
        .filter_map(|line| serde_json::from_str::<Error>(line).ok())
        .find(|error| !error.has_reason(Reason::AlreadyRunning))
}
