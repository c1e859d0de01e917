//! What the daemon knows of the desktop app: whether a device is online, and which tabs a person has or is asked to take.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU16, AtomicUsize, Ordering};

use jawb_browser::Tab;
use jawb_protocol::discovery::{Address, DESKTOP_FILE};
use jawb_protocol::{Code, Error, Reason, TabId, hint};
use jawb_store::DataDir;
use parking_lot::Mutex;
use tokio::sync::watch;

use jawb_egress::Egress;

pub struct Desk {
    dir: DataDir,
    egress: Arc<Egress>,
    handovers: watch::Sender<HashMap<TabId, Handover>>,
    /// For a tab that came back while its agent was not waiting: what the agent had asked for, and the answer.
    missed_answers: Mutex<HashMap<TabId, (String, HandoverAnswer)>>,
    devices: Arc<AtomicUsize>,
    app_port: AtomicU16,
}

/// A tab that a person has taken over, or is asked to. No agent may use it or its popups meanwhile.
#[derive(Clone)]
pub struct Handover {
    pub tab: TabId,
    /// What its agent asks the person to do.
    pub reason: Option<String>,
    pub is_taken: bool,
    answer: watch::Sender<Option<HandoverAnswer>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum HandoverAnswer {
    Done,
    Declined,
}

/// While this lives, a device counts as online.
pub struct OnlineDevice(Arc<AtomicUsize>);

impl Drop for OnlineDevice {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::SeqCst);
    }
}

/// An agent's request for a person. Once nobody waits for it, it is withdrawn, unless a person has taken the tab.
struct OpenRequest<'a> {
    desk: &'a Desk,
    tab: TabId,
}

impl Drop for OpenRequest<'_> {
    fn drop(&mut self) {
        let stays = |handover: &Handover| handover.tab != self.tab || handover.is_taken || !handover.answer.is_closed();
        self.desk.handovers.send_modify(|all| all.retain(|_, handover| stays(handover)));
    }
}

impl Desk {
    pub fn new(dir: DataDir, egress: Arc<Egress>) -> Self {
        Self {
            dir,
            egress,
            handovers: watch::Sender::default(),
            missed_answers: Mutex::default(),
            devices: Arc::default(),
            app_port: AtomicU16::new(0),
        }
    }

    pub fn device_online(&self) -> OnlineDevice {
        self.devices.fetch_add(1, Ordering::SeqCst);
        self.block_app_port();
        OnlineDevice(self.devices.clone())
    }

    pub fn is_online(&self) -> bool {
        self.devices.load(Ordering::SeqCst) > 0
    }

    /// Keeps every tab away from the port that the desktop app listens on now.
    pub fn block_app_port(&self) {
        let file = std::fs::read(self.dir.path().join(DESKTOP_FILE)).ok();
        let address = file.and_then(|json| serde_json::from_slice::<Address>(&json).ok());
        let port = address.and_then(|address| url::Url::parse(&address.url).ok()?.port()).unwrap_or(0);
        let old_port = self.app_port.swap(port, Ordering::SeqCst);
        if old_port != port {
            self.egress.own_port(old_port, false);
            self.egress.own_port(port, true);
        }
    }

    /// The handover of `tab`, or of a tab that it descends from. A tab in a person's own window is always theirs.
    pub fn handover(&self, tab: &Tab) -> Option<Handover> {
        if tab.session.is_persons {
            return Some(Handover {
                tab: tab.id.clone(),
                reason: None,
                is_taken: true,
                answer: watch::Sender::default(),
            });
        }
        let handovers = self.handovers.borrow();
        [&tab.id].into_iter().chain(&tab.openers).find_map(|id| handovers.get(id).cloned())
    }

    pub fn is_taken(&self, tab: &Tab) -> bool {
        self.handover(tab).is_some_and(|handover| handover.is_taken)
    }

    /// Tells of each change to the handovers.
    pub fn changes(&self) -> watch::Receiver<HashMap<TabId, Handover>> {
        self.handovers.subscribe()
    }

    /// The tab whose handover covers `tab`. That is the tab itself, unless it is a popup of a tab that is handed over.
    pub fn root_of(&self, tab: &Tab) -> TabId {
        self.handover(tab).map_or(tab.id.clone(), |handover| handover.tab)
    }

    fn change(&self, tab: &TabId, change: impl FnOnce(&mut Handover)) {
        let new = || Handover { tab: tab.clone(), reason: None, is_taken: false, answer: watch::Sender::default() };
        self.handovers.send_modify(|all| change(all.entry(tab.clone()).or_insert_with(new)));
    }

    /// A person takes `tab` over.
    pub fn take(&self, tab: &Tab) {
        self.change(&tab.id, |handover| handover.is_taken = true);
    }

    /// Asks a person to take `tab` over, and waits until they hand it back.
    pub async fn ask(&self, tab: &Tab, reason: String) -> HandoverAnswer {
        let root = self.root_of(tab);
        let missed = self.missed_answers.lock().remove(&root);
        if let Some((asked, answer)) = missed
            && asked == reason
            && self.handover(tab).is_none()
        {
            return answer;
        }
        let _request = OpenRequest { desk: self, tab: root.clone() };
        let mut receiver = None;
        self.change(&root, |handover| {
            handover.reason = Some(reason);
            receiver = Some(handover.answer.subscribe());
        });
        let Some(mut receiver) = receiver else { return HandoverAnswer::Done };
        let answer = receiver.wait_for(Option::is_some).await.ok().and_then(|answer| *answer);
        answer.unwrap_or(HandoverAnswer::Done)
    }

    /// The agent has gone on in `tab`, so its next request is a new one, even with the same reason.
    pub fn forget_missed_answer(&self, tab: &TabId) {
        self.missed_answers.lock().remove(tab);
    }

    /// A person hands back the tab `root`, with its popups.
    pub fn hand_back(&self, root: &TabId, answer: HandoverAnswer) {
        self.handovers.send_modify(|all| {
            let Some(handover) = all.remove(root) else { return };
            let nobody_waits = handover.answer.send(Some(answer)).is_err();
            if let Some(reason) = handover.reason.filter(|_| nobody_waits) {
                self.missed_answers.lock().insert(root.clone(), (reason, answer));
            }
        });
    }
}

/// The error for an agent that turns to a tab which a person has.
pub fn paused() -> Error {
    let hint = hint![run("handoff --reason TEXT"), " to wait until they hand it back."];
    Error::new(Code::PolicyDenied, "that tab is a person's for now, so no agent can act in it or look at it", hint)
        .with_reason(Reason::Paused)
}
