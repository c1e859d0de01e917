//! Opens the encrypted store when it is first needed.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use jawb_protocol::{Code, Error, Reason, Result, hint};
use jawb_store::{DataDir, Store};
use parking_lot::Mutex;
use tokio::time::{Instant, timeout_at};

use super::masks::Masks;
use super::trace::Trace;
use crate::failure::internal;

pub struct Vault {
    dir: DataDir,
    keyfile: Option<PathBuf>,
    masks: Arc<Masks>,
    trace: Arc<Trace>,
    store: OnceLock<Arc<Store>>,
    /// Held while the store is being opened. If that fails, the next command tries again.
    opening: Mutex<()>,
    has_opened_profile: AtomicBool,
}

impl Vault {
    pub fn new(dir: DataDir, keyfile: Option<PathBuf>, masks: Arc<Masks>, trace: Arc<Trace>) -> Self {
        Self {
            dir,
            keyfile,
            masks,
            trace,
            store: OnceLock::new(),
            opening: Mutex::default(),
            has_opened_profile: false.into(),
        }
    }

    /// The store, if it is open.
    pub fn opened(&self) -> Option<&Arc<Store>> {
        self.store.get()
    }

    /// Whether there is a store or a key for one. If there is neither, they are made only when something must be saved.
    pub fn has_store(&self) -> bool {
        self.keyfile.is_some() || self.opened().is_some() || self.dir.database_path().exists()
    }

    /// The store, unless opening it takes until `deadline`.
    pub async fn open(self: &Arc<Self>, deadline: Instant) -> Result<Arc<Store>> {
        if let Some(store) = self.opened() {
            return Ok(store.clone());
        }
        let vault = self.clone();
        let Ok(opened) = timeout_at(deadline, tokio::task::spawn_blocking(move || vault.open_blocking())).await else {
            let hint = hint![
                "Unlock the system's key store if it asks, and try again. ",
                flag("incognito"),
                " works meanwhile."
            ];
            let error = Error::new(Code::Timeout, "the saved logins are still being unlocked", hint);
            return Err(error.with_reason(Reason::StoreLocked));
        };
        opened.map_err(internal)?
    }

    /// Opens the store. This may wait for a person to unlock the system's key store.
    pub fn open_blocking(&self) -> Result<Arc<Store>> {
        let _opening = self.opening.lock();
        if let Some(store) = self.opened() {
            return Ok(store.clone());
        }
        let store = Arc::new(Store::open(&self.dir, self.keyfile.as_deref())?);
        // A site that was given a secret on another day may show it today.
        for value in store.filled() {
            self.masks.add_secret(&value);
        }
        self.trace.log().attach(store.clone());
        Ok(self.store.get_or_init(|| store).clone())
    }

    /// Masks `value` from now on, also after a restart, because a page or an API is about to be given it.
    pub fn note_given_out(&self, value: &str) {
        self.masks.add_secret(value);
        // If the disk is full, the value is still masked for as long as this daemon runs.
        let _ = self.opened().map(|store| store.note_filled(value));
    }

    /// Notes that a tab is opened in a profile, and returns whether it is the daemon's first.
    pub fn note_profile_tab(&self) -> bool {
        !self.has_opened_profile.swap(true, Ordering::SeqCst)
    }
}
