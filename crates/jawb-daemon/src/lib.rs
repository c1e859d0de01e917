//! jawb's daemon.
//!
//! Every command takes one path: `http` authenticates and parses it, `pipeline` admits it as a `call` with a deadline,
//! its handler in `commands` finds its tab, and `gate` decides on an act before its input is sent, and on each request
//! before it leaves.

mod approvals;
mod bounds;
mod call;
mod commands;
mod config;
mod desk;
mod egress;
mod extensions;
mod fleet;
mod gate;
mod grants;
mod guard;
mod holds;
mod http;
mod keys;
mod pdf;
mod pipeline;
mod runs;
mod saving;
mod trust;
mod vault;

use std::collections::VecDeque;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use jawb_policy::mask::Mask;
use jawb_protocol::commands::Step;
use jawb_protocol::discovery::Address;
use jawb_protocol::{Code, Error, Result};
use jawb_store::{DataDir, Tokens, TraceLog};
use parking_lot::Mutex;
use sha2::{Digest, Sha256};
use tokio::net::TcpListener;
use tokio::sync::{Notify, broadcast, watch};

use crate::config::Config;
use crate::egress::{Egress, SystemNetwork};
use crate::fleet::Fleet;
use crate::gate::{Confirms, Ledger};
use crate::guard::PolicyGuard;
use crate::holds::Holds;
use crate::vault::Vault;

const USUAL_PORT: u16 = 4180;

/// What every command shares.
struct Daemon {
    dir: DataDir,
    url: String,
    tokens: Tokens,
    config: Config,
    egress: Arc<Egress>,
    fleet: Fleet,
    extensions: extensions::Registry,
    trust: trust::Signers,
    runs: runs::Runs,
    keys: keys::Keys,
    desk: desk::Desk,
    holds: Holds,
    ledger: Ledger,
    confirms: Mutex<Confirms>,
    /// What agents have put into password and card fields, which a page may send or log under any name.
    typed: Mutex<Mask>,
    /// Held while the system's dialog is up.
    verifying: tokio::sync::Mutex<()>,
    vault: Vault,
    trace: TraceLog,
    events: broadcast::Sender<Step>,
    /// The agent and the name of each call that has lately been canceled.
    canceled: watch::Sender<VecDeque<(String, String)>>,
    told_to_stop: Notify,
    /// Closes the port. A client takes that as the end, so it is set only once the store is closed.
    stopping: watch::Sender<bool>,
}

impl Daemon {
    /// An address, a body or a log line without secrets, typed passwords or anything else that looks like a credential.
    fn redact(&self, text: &str) -> String {
        jawb_policy::credentials::mask(&self.typed.lock().apply(&self.vault.mask.read().apply(text)))
    }

    fn record(&self, mut step: Step) {
        step.url = step.url.map(|url| self.redact(&url));
        step.target.iter_mut().for_each(|target| target.label = self.redact(&target.label));
        step.replay.iter_mut().for_each(|replay| self.redact_replay(replay));
        self.trace.record(step.clone());
        self.desk.note_step(&step.id);
        let _ = self.events.send(step);
    }

    /// A digest of `what`. It is keyed, so that a typed secret cannot be guessed from one that any client can read.
    fn digest(&self, what: &impl serde::Serialize) -> String {
        let mut hasher = Sha256::new_with_prefix(&self.tokens.confirm);
        let _ = serde_json::to_writer(&mut hasher, what);
        jawb_protocol::hex(&hasher.finalize())
    }

    async fn stopped(&self) {
        let _ = self.stopping.subscribe().wait_for(|stopping| *stopping).await;
    }
}

/// Runs the daemon of `data_dir` until it is told to stop, or `interrupt` resolves.
pub async fn serve(
    data_dir: &Path,
    listen: Option<SocketAddr>,
    keyfile: Option<PathBuf>,
    interrupt: impl Future<Output = ()>,
) -> Result<()> {
    let dir = DataDir::open(data_dir)?;
    let lock = dir.lock()?.ok_or_else(|| {
        let message = format!("a daemon is already running for {}", data_dir.display());
        Error::new(Code::DaemonUnavailable, message, "Use it, or run `jawb daemon stop`.").reason("already_running")
    })?;
    let (config, tokens) = (Config::new(&dir)?, dir.tokens(&lock)?);
    let downloads = Arc::new(dir.tidy(&lock));
    let (listener, address) = bind(listen).await?;
    let egress = Arc::new(Egress::new(Box::new(SystemNetwork)));
    egress.own_port(address.port(), true);
    let daemon = Arc::new_cyclic(|daemon| Daemon {
        url: format!("http://{address}"),
        tokens,
        fleet: Fleet::new(
            Arc::new(PolicyGuard { daemon: daemon.clone(), egress: egress.clone(), downloads: downloads.clone() }),
            dir.browser_scratch(),
        ),
        config,
        egress,
        ledger: Ledger::default(),
        verifying: tokio::sync::Mutex::default(),
        holds: Holds::default(),
        extensions: Default::default(),
        trust: Default::default(),
        runs: Default::default(),
        keys: Default::default(),
        desk: Default::default(),
        confirms: Mutex::default(),
        typed: Mutex::default(),
        vault: Vault::new(keyfile),
        trace: TraceLog::default(),
        events: broadcast::Sender::new(1024),
        canceled: watch::Sender::default(),
        told_to_stop: Notify::new(),
        stopping: watch::Sender::new(false),
        dir,
    });
    daemon.load_config(true)?;
    daemon.restore_packs()?;
    daemon.shield_desktop();
    daemon.dir.publish(&Address { url: daemon.url.clone(), pid: std::process::id() }, &lock)?;
    tracing::info!("jawbd {} listens on {}", jawb_protocol::VERSION, daemon.url);

    if daemon.has_store() {
        // A failure is told to the first command that needs the store.
        let daemon = daemon.clone();
        tokio::task::spawn_blocking(move || drop(daemon.open_store()));
    }
    let mut server = tokio::spawn(http::serve(listener, daemon.clone()));
    tokio::select! {
        () = daemon.told_to_stop.notified() => {}
        () = interrupt => {}
        () = daemon.fleet.retire_when_idle() => {}
        () = daemon.save_now_and_then() => {}
    }
    daemon.wind_down().await;
    downloads.clear();
    daemon.vault.opened().inspect(|store| store.close());
    daemon.dir.unpublish(&lock);
    drop(lock);
    daemon.stopping.send_replace(true);
    // Answers that are on their way get a moment to leave.
    let _ = tokio::time::timeout(std::time::Duration::from_secs(1), &mut server).await;
    tracing::info!("jawbd has stopped");
    Ok(())
}

async fn bind(listen: Option<SocketAddr>) -> Result<(TcpListener, SocketAddr)> {
    let choices = match listen {
        Some(address) if !address.ip().is_loopback() => {
            let hint = "Give a loopback address such as 127.0.0.1:4180, and reach it from elsewhere over SSH.";
            return Err(Error::new(Code::Usage, format!("jawbd does not listen on {address}"), hint));
        }
        Some(address) => vec![address],
        None => [USUAL_PORT, 0].map(|port| (Ipv4Addr::LOCALHOST, port).into()).into(),
    };
    let bound = TcpListener::bind(&choices[..]).await.and_then(|listener| Ok((listener.local_addr()?, listener)));
    bound.map(|(address, listener)| (listener, address)).map_err(|error| {
        Error::new(Code::DaemonUnavailable, format!("cannot listen on {}: {error}", choices[0]), "Choose another port.")
    })
}

/// Milliseconds since 1970.
fn now_ms() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| u64::try_from(since.as_millis()).unwrap_or(u64::MAX))
}
