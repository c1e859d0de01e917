//! Guards against the death of Chromium's network or storage process, and against a Chromium that no longer answers.
//!
//! Chromium replaces that process by itself, but the new process has lost every session's proxy and cookies. It sends
//! all traffic to Chromium's default proxy instead. jawb makes that default a dead end, so nothing leaves.
//!
//! No DevTools call gives a session its proxy back, so jawb then stops Chromium. The next tab starts a new Chromium, in
//! which each profile has its saved state.
//!
//! A new storage process has lost what every session had stored, which must not be saved over a profile. So its death is
//! handled in the same way.

use std::io;
use std::net::Ipv4Addr;
use std::pin::pin;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use jawb_os::BrowserProcess;
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::json;
use tokio::net::TcpListener;

use super::cdp::{BROWSER, Cdp};
use super::folders::Folders;
use crate::Guard;

/// Chromium has no event for the death of its network process, so the process is looked for this often.
const CHECK_EVERY: Duration = Duration::from_secs(1);

/// A Chromium that has not answered for this many checks in a row is frozen. They are counted, and not timed, because
/// the daemon itself may have been suspended meanwhile.
const CHECKS_UNTIL_FROZEN: u32 = 15;
/// After this many, a command's timeout is put down to Chromium, and not to a page or a server.
const CHECKS_UNTIL_SILENT: u32 = 2;

/// The processes that hold the sessions' state, by Chromium's names for them.
const SERVICES: [(&str, Fault); 2] =
    [("network.mojom.NetworkService", Fault::NetworkDied), ("storage.mojom.StorageService", Fault::StorageDied)];

/// Why jawb has stopped Chromium.
#[derive(Debug, Clone, Copy)]
pub enum Fault {
    NetworkDied,
    StorageDied,
    /// This follows the death of the process from which Chromium forks the others.
    NoNewPages,
    Frozen,
    /// Another user could make a folder of the same name, and so get at downloads and uploads.
    FolderLost,
    /// The daemon ends too, since no client could find it.
    DataDirectoryLost,
}

impl Fault {
    pub fn describe(self) -> &'static str {
        match self {
            Self::NetworkDied => "Chromium's network process died",
            Self::StorageDied => "Chromium's storage process died",
            Self::NoNewPages => "Chromium could no longer start a process for a page",
            Self::Frozen => "Chromium did not answer for 15 s",
            Self::FolderLost => "Chromium's folder in /dev/shm was removed",
            Self::DataDirectoryLost => "jawb's data directory was deleted or replaced",
        }
    }
}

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

/// Watches the processes that the sessions of one Chromium were set up in.
pub struct Watchdog {
    cdp: Cdp,
    chromium: Arc<Mutex<Option<BrowserProcess>>>,
    /// For each of [`SERVICES`], the id of the first process that Chromium listed.
    pids: [OnceLock<u64>; 2],
    fault: OnceLock<Fault>,
    /// How many checks in a row Chromium has left unanswered.
    missed_checks: AtomicU32,
}

impl Watchdog {
    pub fn new(cdp: Cdp, chromium: Arc<Mutex<Option<BrowserProcess>>>) -> Self {
        Self { cdp, chromium, pids: Default::default(), fault: OnceLock::new(), missed_checks: AtomicU32::new(0) }
    }

    /// Why Chromium was stopped, if jawb has stopped it for a fault.
    pub fn fault(&self) -> Option<Fault> {
        self.fault.get().copied()
    }

    /// Whether Chromium has not answered for some seconds. It may still recover.
    pub fn is_silent(&self) -> bool {
        self.missed_checks.load(Ordering::Relaxed) >= CHECKS_UNTIL_SILENT
    }

    /// Records the fault, and kills Chromium, which ends every tab.
    pub fn stop_chromium(&self, fault: Fault) {
        if self.fault.set(fault).is_ok() {
            tracing::warn!("{}, so Chromium is stopped", fault.describe());
        }
        *self.chromium.lock() = None;
    }

    /// Stops Chromium once its main process or its network process no longer answers.
    pub async fn watch_for_freeze(self: Arc<Self>) {
        while self.cdp.is_open() {
            // The answer passes through both processes. No tab uses the default session, so it has no cookies.
            let mut answer = pin!(self.cdp.run(BROWSER, "Storage.getCookies", json!({})));
            while tokio::time::timeout(CHECK_EVERY, &mut answer).await.is_err() {
                let missed = self.missed_checks.fetch_add(1, Ordering::Relaxed) + 1;
                if missed == CHECKS_UNTIL_FROZEN {
                    return self.stop_chromium(Fault::Frozen);
                }
            }
            self.missed_checks.store(0, Ordering::Relaxed);
            tokio::time::sleep(CHECK_EVERY).await;
        }
    }

    /// Checks the processes and the folders at intervals, and whenever something connects to the dead end, until
    /// Chromium has gone.
    pub async fn watch(self: Arc<Self>, dead_end: DeadEnd, folders: Folders) {
        while self.cdp.is_open() {
            // A connection alone proves nothing, because Chromium's own background traffic also arrives here.
            let connection = tokio::time::timeout(CHECK_EVERY, dead_end.listener.accept()).await;
            if matches!(connection, Ok(Err(_))) {
                // The process is probably out of file descriptors, so wait for some to be closed.
                tokio::time::sleep(CHECK_EVERY).await;
            }
            self.check().await;
            // jawb itself removes the folder once it has ended Chromium.
            if folders.is_memory_lost() && self.chromium.lock().is_some() {
                self.stop_chromium(Fault::FolderLost);
            }
            // Closing the connection only now lets a command fail with the real cause, and not with a proxy error.
            drop(connection);
        }
    }

    /// Asks Chromium for the ids of the processes, unless they are known.
    pub async fn learn_pids(&self) {
        if self.pids.iter().any(|pid| pid.get().is_none()) {
            self.check().await;
        }
    }

    /// Stops Chromium if one of the processes has gone or has been replaced.
    pub async fn check(&self) {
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
        let known = self.pids.each_ref().map(|pid| pid.get().copied());
        let Ok(listed) = self.cdp.call::<Listed>(BROWSER, "SystemInfo.getProcessInfo", json!({})).await else { return };
        for (index, (kind, fault)) in SERVICES.into_iter().enumerate() {
            let current = listed.process_info.iter().find(|process| process.kind == kind).map(|process| process.id);
            match (known[index], current) {
                (Some(_), _) if known[index] != current => self.stop_chromium(fault),
                (None, Some(pid)) => _ = self.pids[index].set(pid),
                _ => {}
            }
        }
    }
}
