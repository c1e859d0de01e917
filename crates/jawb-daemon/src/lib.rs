//! jawb's daemon.
//!
//! Every command takes one path: `http` authenticates and parses it, `pipeline` gives it a deadline and traces it,
//! its handler in `commands` finds its tab, and if it is an act, `gate` decides before any input is sent.

mod commands;
mod egress;
mod fleet;
mod gate;
mod guard;
mod holds;
mod http;
mod pipeline;

use std::net::{Ipv4Addr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use jawb_policy::settings::Settings;
use jawb_policy::token::ConfirmTokens;
use jawb_protocol::commands::Step;
use jawb_protocol::discovery::Address;
use jawb_protocol::{Code, Error, Result};
use jawb_store::{DataDir, Tokens, TraceLog};
use parking_lot::Mutex;
use tokio::net::TcpListener;
use tokio::sync::{broadcast, watch};

use crate::egress::{Egress, SystemNetwork};
use crate::fleet::Fleet;
use crate::guard::PolicyGuard;
use crate::holds::Holds;

const USUAL_PORT: u16 = 4180;

/// What every command shares.
struct Daemon {
    dir: DataDir,
    url: String,
    tokens: Tokens,
    settings: Settings,
    egress: Arc<Egress>,
    fleet: Fleet,
    holds: Holds,
    confirms: Mutex<ConfirmTokens>,
    trace: TraceLog,
    events: broadcast::Sender<Step>,
    stopping: watch::Sender<bool>,
}

impl Daemon {
    fn record(&self, step: Step) {
        self.trace.record(step.clone());
        let _ = self.events.send(step);
    }

    async fn stopped(&self) {
        let _ = self.stopping.subscribe().wait_for(|stopping| *stopping).await;
    }
}

/// Runs the daemon of `data_dir` until it is told to stop, or `interrupt` resolves.
pub async fn serve(data_dir: &Path, listen: Option<SocketAddr>, interrupt: impl Future<Output = ()>) -> Result<()> {
    let dir = DataDir::open(data_dir)?;
    let lock = dir.lock()?.ok_or_else(|| {
        let message = format!("a daemon is already running for {}", data_dir.display());
        Error::new(Code::DaemonUnavailable, message, "Use it, or run `jawb daemon stop`.").reason("already_running")
    })?;
    let settings = Settings::parse(&dir.config()?, &dir.config_path().to_string_lossy())?;
    let (listener, address) = bind(listen).await?;
    let egress = Arc::new(Egress::new(settings.hosts.clone(), Box::new(SystemNetwork)));
    egress.own_port(address.port(), true);
    let daemon = Arc::new(Daemon {
        url: format!("http://{address}"),
        tokens: dir.tokens(&lock)?,
        fleet: Fleet::new(Arc::new(PolicyGuard { egress: egress.clone() }), dir.browser_scratch()),
        settings,
        egress,
        holds: Holds::default(),
        confirms: Mutex::default(),
        trace: TraceLog::default(),
        events: broadcast::Sender::new(1024),
        stopping: watch::Sender::new(false),
        dir,
    });
    daemon.dir.publish(&Address { url: daemon.url.clone(), pid: std::process::id() }, &lock)?;
    tracing::info!("jawbd {} listens on {}", jawb_protocol::VERSION, daemon.url);

    let mut server = tokio::spawn(http::serve(listener, daemon.clone()));
    tokio::select! {
        () = daemon.stopped() => {}
        () = interrupt => {}
        () = daemon.fleet.retire_when_idle() => {}
    }
    daemon.fleet.stop();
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
