//! The parts of the daemon's state, put together.

use std::path::PathBuf;
use std::sync::Arc;

use jawb_browser::Guard;
use jawb_store::{DataDir, Tokens};
use sha2::{Digest, Sha256};

use crate::state::cancels::Cancels;
use crate::state::config::Config;
use crate::state::confirms::Confirms;
use crate::state::desk::Desk;
use crate::state::extensions::Extensions;
use crate::state::fleet::Fleet;
use crate::state::gate::GateState;
use crate::state::holds::Holds;
use crate::state::keys::Keys;
use crate::state::masks::Masks;
use crate::state::purchases::PurchaseLog;
use crate::state::recordings::Recordings;
use crate::state::runs::Runs;
use crate::state::shutdown::Shutdown;
use crate::state::spare_tabs::SpareTabs;
use crate::state::tickets::Tickets;
use crate::state::trace::Trace;
use crate::state::trust::TrustStore;
use crate::state::typing::Typing;
use crate::state::vault::Vault;
use jawb_egress::Egress;

/// What every command shares. The `state` module says in which order the parts' locks may be taken.
pub struct Daemon {
    pub dir: DataDir,
    pub url: String,
    pub tokens: Tokens,
    pub egress: Arc<Egress>,
    pub config: Arc<Config>,
    pub masks: Arc<Masks>,
    pub trace: Arc<Trace>,
    pub vault: Arc<Vault>,
    pub purchases: Arc<PurchaseLog>,
    pub keys: Arc<Keys>,
    pub extensions: Extensions,
    pub trust: TrustStore,
    pub runs: Runs,
    pub fleet: Fleet,
    pub desk: Desk,
    pub typing: Typing,
    pub holds: Holds,
    pub gate: GateState,
    pub confirms: Confirms,
    pub cancels: Cancels,
    pub spare_tabs: SpareTabs,
    pub recordings: Recordings,
    pub tickets: Tickets,
    pub shutdown: Shutdown,
}

/// What a daemon is made from.
pub struct Setup {
    pub dir: DataDir,
    pub url: String,
    pub tokens: Tokens,
    pub keyfile: Option<PathBuf>,
    pub egress: Arc<Egress>,
    pub config: Arc<Config>,
}

impl Daemon {
    /// `guard` answers the browser's questions.
    pub fn new(Setup { dir, url, tokens, keyfile, egress, config }: Setup, guard: Arc<dyn Guard>) -> Self {
        let masks = Arc::new(Masks::default());
        let trace = Arc::new(Trace::new(masks.clone()));
        let vault = Arc::new(Vault::new(dir.clone(), keyfile, masks.clone(), trace.clone()));
        let keys = Arc::new(Keys::new(dir.clone()));
        Self {
            purchases: Arc::new(PurchaseLog::new(vault.clone())),
            extensions: Extensions::new(dir.clone(), config.clone(), keys.clone()),
            trust: TrustStore::new(dir.clone()),
            runs: Runs::default(),
            fleet: Fleet::new(guard, dir.browser_scratch()),
            desk: Desk::new(dir.clone(), egress.clone()),
            typing: Typing::new(masks.clone()),
            holds: Holds::default(),
            gate: GateState::default(),
            confirms: Confirms::default(),
            cancels: Cancels::default(),
            spare_tabs: SpareTabs::default(),
            recordings: Recordings::default(),
            tickets: Tickets::default(),
            shutdown: Shutdown::default(),
            dir,
            url,
            tokens,
            egress,
            config,
            masks,
            trace,
            vault,
            keys,
        }
    }

    /// A digest of `what`. It is keyed, so that nobody can guess a typed secret from a digest that any client can read.
    pub fn digest(&self, what: &impl serde::Serialize) -> String {
        let mut hasher = Sha256::new_with_prefix(&self.tokens.confirm);
        serde_json::to_writer(&mut hasher, what).expect("a hasher takes every write, and the values are plain data");
        jawb_protocol::hex(&hasher.finalize())
    }
}
