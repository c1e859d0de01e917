//! Guards against the death of Chromium's network process.
//!
//! Chromium replaces that process by itself, but the new process has lost every session's proxy and cookies. It sends
//! all traffic to Chromium's default proxy instead. jawb makes that default a dead end, so nothing leaves.
//!
//! No DevTools call gives a session its proxy back, so jawb then stops Chromium. The next tab starts a new Chromium, in
//! which each profile has its saved state.

use std::io;
use std::net::Ipv4Addr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use jawb_os::BrowserProcess;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::json;
use tokio::net::TcpListener;

use super::cdp::{BROWSER, Cdp};
use crate::Guard;

/// Chromium has no event for the death of its network process, so the process is looked for this often.
const CHECK_EVERY: Duration = Duration::from_secs(1);

/// Chromium's default proxy: a port on loopback that forwards nothing.
pub struct DeadEnd {
    listener: TcpListener,
    pub port: u16,
    guard: Arc<dyn Guard>,
}

impl DeadEnd {
    pub async fn bind(guard: Arc<dyn Guard>) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let port = listener.local_addr()?.port();
        guard.own_port(port, true);
        Ok(Self { listener, port, guard })
    }
}

impl Drop for DeadEnd {
    fn drop(&mut self) {
        self.guard.own_port(self.port, false);
    }
}

/// The network process that the sessions of one Chromium were set up in.
pub struct NetworkProcess {
    cdp: Cdp,
    chromium: Arc<Mutex<Option<BrowserProcess>>>,
    /// The id of the first network process that Chromium listed.
    pid: OnceLock<u64>,
    died: AtomicBool,
}

impl NetworkProcess {
    pub fn new(cdp: Cdp, chromium: Arc<Mutex<Option<BrowserProcess>>>) -> Self {
        Self { cdp, chromium, pid: OnceLock::new(), died: AtomicBool::new(false) }
    }

    /// Whether Chromium was stopped because its network process had died.
    pub fn has_died(&self) -> bool {
        self.died.load(Ordering::SeqCst)
    }

    /// Records that the network process has died, and kills Chromium, which ends every tab.
    pub fn stop_chromium(&self) {
        if !self.died.swap(true, Ordering::SeqCst) {
            tracing::warn!("Chromium's network process died, so Chromium is stopped");
        }
        *self.chromium.lock() = None;
    }

    /// Checks the process at intervals, and whenever something connects to the dead end, until Chromium has gone.
    pub async fn watch(self: Arc<Self>, dead_end: DeadEnd) {
        while self.cdp.is_open() {
            // A connection alone proves nothing, because Chromium's own background traffic also arrives here.
            let connection = tokio::time::timeout(CHECK_EVERY, dead_end.listener.accept()).await;
            if matches!(connection, Ok(Err(_))) {
                // The process is probably out of file descriptors, so wait for some to be closed.
                tokio::time::sleep(CHECK_EVERY).await;
            }
            self.check().await;
            // Closing the connection only now lets a command fail with the real cause, and not with a proxy error.
            drop(connection);
        }
    }

    /// Asks Chromium for the id of its network process, unless the id is known.
    pub async fn learn_pid(&self) {
        if self.pid.get().is_none() {
            self.check().await;
        }
    }

    /// Stops Chromium if its network process has gone or has been replaced.
    async fn check(&self) {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Listed {
            process_info: Vec<Process>,
        }
        #[derive(Deserialize)]
        struct Process {
            id: u64,
            #[serde(rename = "type")]
            kind: String,
        }
        // This is read before the call, so that an old list is never compared with an id that was learnt later.
        let known = self.pid.get().copied();
        let Ok(listed) = self.cdp.call::<Listed>(BROWSER, "SystemInfo.getProcessInfo", json!({})).await else { return };
        let network = listed.process_info.iter().find(|process| process.kind == "network.mojom.NetworkService");
        let current = network.map(|process| process.id);
        match (known, current) {
            (Some(_), _) if known != current => self.stop_chromium(),
            (None, Some(pid)) => _ = self.pid.set(pid),
            _ => {}
        }
    }
}
