//! What the daemon knows of the desktop app: whether a device is online, and which tabs a person has or is asked for.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU16, AtomicUsize, Ordering};

use jawb_browser::Tab;
use jawb_protocol::commands::{self, DeskTab};
use jawb_protocol::discovery::{Address, DESKTOP_FILE};
use jawb_protocol::{Code, Error, TabId, TraceId};
use parking_lot::Mutex;
use tokio::sync::watch;

use crate::Daemon;

/// A tab that is not its agent's for now.
#[derive(Clone, Default)]
pub struct Lent {
    /// What its agent asks for.
    pub reason: Option<String>,
    pub is_taken: bool,
    /// Whether the person declined, once they have handed it back.
    pub returned: Arc<watch::Sender<Option<bool>>>,
}

#[derive(Default)]
pub struct Desk {
    pub lent: watch::Sender<HashMap<TabId, Lent>>,
    /// For a tab that came back while its agent was not waiting: what it had asked for, and whether that was declined.
    pub unheard: Mutex<HashMap<TabId, (String, bool)>>,
    devices: AtomicUsize,
    port: AtomicU16,
    last_step: Mutex<Option<TraceId>>,
}

/// While this lives, a device is online.
pub struct Online(pub Arc<Daemon>);

impl Online {
    pub fn new(daemon: Arc<Daemon>) -> Self {
        daemon.desk.devices.fetch_add(1, Ordering::SeqCst);
        daemon.shield_desktop();
        daemon.holds.begin_showing();
        Self(daemon)
    }
}

impl Drop for Online {
    fn drop(&mut self) {
        self.0.desk.devices.fetch_sub(1, Ordering::SeqCst);
    }
}

impl Desk {
    pub fn is_online(&self) -> bool {
        self.devices.load(Ordering::SeqCst) > 0
    }

    pub fn note_step(&self, id: &TraceId) {
        *self.last_step.lock() = Some(id.clone());
    }

    /// The entry for `tab`, or for a tab that it descends from.
    pub fn lent(&self, tab: &Tab) -> Option<(TabId, Lent)> {
        let lent = self.lent.borrow();
        [&tab.id].into_iter().chain(&tab.openers).find_map(|id| Some((id.clone(), lent.get(id)?.clone())))
    }

    pub fn is_taken(&self, tab: &Tab) -> bool {
        self.lent(tab).is_some_and(|(_, lent)| lent.is_taken)
    }
}

pub fn paused() -> Error {
    let hint = "Run `jawb handoff --reason TEXT` to wait until they hand it back.";
    Error::new(Code::PolicyDenied, "that tab is a person's for now, so no agent can act in it or look at it", hint)
        .reason("paused")
}

impl Daemon {
    /// Keeps every tab from the desktop app's port.
    pub fn shield_desktop(&self) {
        let address = std::fs::read(self.dir.path().join(DESKTOP_FILE))
            .ok()
            .and_then(|json| serde_json::from_slice::<Address>(&json).ok());
        let port = address.and_then(|own| url::Url::parse(&own.url).ok()?.port()).unwrap_or(0);
        let old = self.desk.port.swap(port, Ordering::SeqCst);
        if old != port {
            self.egress.own_port(old, false);
            self.egress.own_port(port, true);
        }
    }

    pub fn desk_now(&self) -> commands::Desk {
        let tabs = self.fleet.owned().into_iter().map(|(tab, agent)| {
            let lent = self.desk.lent(&tab);
            let handoff = lent.as_ref().filter(|(id, _)| *id == tab.id).and_then(|(_, lent)| lent.reason.clone());
            DeskTab {
                info: tab.info(),
                agent: agent.filter(|own| !own.is_empty()),
                handoff,
                taken: lent.filter(|(_, lent)| lent.is_taken).map(|(id, _)| id),
            }
        });
        commands::Desk { holds: self.holds.open(), tabs: tabs.collect(), last_step: self.desk.last_step.lock().clone() }
    }
}
