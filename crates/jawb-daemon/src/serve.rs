//! Starts the daemon, and stops it.

use std::net::{Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use jawb_protocol::discovery::Address;
use jawb_protocol::{Code, Error, Reason, Result, hint};
use jawb_store::DataDir;
use tokio::net::TcpListener;

use crate::daemon::{Daemon, Setup};
use crate::guard::PolicyGuard;
use crate::state::config::Config;
use crate::{http, weakening};
use jawb_egress::{Egress, SystemNetwork};

const USUAL_PORT: u16 = 4180;
/// Answers that are on their way when the daemon stops get this long to leave.
const FOR_LAST_ANSWERS: Duration = Duration::from_secs(1);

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
        Error::new(Code::DaemonUnavailable, message, hint!["Use it, or ", run("daemon stop"), "."])
            .with_reason(Reason::AlreadyRunning)
    })?;
    let egress = Arc::new(Egress::new(Box::new(SystemNetwork)));
    let config = Arc::new(Config::new(dir.clone(), egress.clone())?);
    let tokens = dir.tokens(&lock)?;
    let downloads = Arc::new(dir.tidy(&lock));
    let (listener, address) = bind(listen).await?;
    egress.own_port(address.port(), true);

    let setup = Setup { dir, url: format!("http://{address}"), tokens, keyfile, egress: egress.clone(), config };
    let daemon = Arc::new_cyclic(|daemon| {
        Daemon::new(setup, Arc::new(PolicyGuard { daemon: daemon.clone(), egress, downloads: downloads.clone() }))
    });
    weakening::hold_file(&daemon, daemon.config.reload()?)?;
    daemon.extensions.restore_packs()?;
    daemon.desk.block_app_port();
    daemon.dir.publish(&Address { url: daemon.url.clone(), pid: std::process::id() }, &lock)?;
    tracing::info!("jawbd {} listens on {}", jawb_protocol::VERSION, daemon.url);
    if daemon.vault.has_store() {
        // If this fails, the first command that needs the store tries again and reports why.
        let vault = daemon.vault.clone();
        tokio::task::spawn_blocking(move || vault.open_blocking());
    }

    let server = tokio::spawn(http::serve(listener, daemon.clone()));
    tokio::select! {
        () = daemon.shutdown.requested() => {}
        () = interrupt => {}
        () = daemon.fleet.stop_when_idle() => {}
        () = daemon.fleet.save_periodically() => {}
        () = until_disowned(&daemon.dir) => {
            // Its files may be another daemon's by now, so nothing is saved or removed there.
            tracing::warn!("the data directory has been deleted or replaced, so jawbd ends");
            daemon.fleet.abandon();
            // The commands that were running now answer with the cause.
            daemon.shutdown.close_port();
            let _ = tokio::time::timeout(FOR_LAST_ANSWERS, server).await;
            std::process::exit(1);
        }
    }
    daemon.fleet.save_and_stop().await;
    downloads.clear();
    if let Some(store) = daemon.vault.opened() {
        store.close();
    }
    daemon.dir.unpublish(&lock);
    drop(lock);
    daemon.shutdown.close_port();
    let _ = tokio::time::timeout(FOR_LAST_ANSWERS, server).await;
    tracing::info!("jawbd has stopped");
    Ok(())
}

/// Resolves once no client could find this daemon any more.
async fn until_disowned(dir: &DataDir) {
    while dir.may_name(std::process::id()) {
        tokio::time::sleep(Duration::from_secs(1)).await;
    }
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
    let cannot_listen = |error: std::io::Error| {
        Error::new(Code::DaemonUnavailable, format!("cannot listen on {}: {error}", choices[0]), "Choose another port.")
    };
    let listener = TcpListener::bind(&choices[..]).await.map_err(cannot_listen)?;
    let address = listener.local_addr().map_err(cannot_listen)?;
    Ok((listener, address))
}
