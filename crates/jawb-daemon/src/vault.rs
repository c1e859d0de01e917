//! Opens the store when it is first needed, and keeps the secrets that pages have been given out of every answer.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};

use jawb_policy::mask::Mask;
use jawb_protocol::{Code, Error, Result};
use jawb_store::Store;
use parking_lot::{Mutex, RwLock};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Daemon;
use crate::call::Call;

#[derive(Default)]
pub struct Vault {
    keyfile: Option<PathBuf>,
    store: OnceLock<Arc<Store>>,
    /// Held while the store is opened. One that failed to open is tried again by the next command.
    opening: Mutex<()>,
    pub mask: RwLock<Mask>,
    /// Whether a tab has been opened in a profile, and told if that is not saved.
    pub warned: AtomicBool,
}

impl Vault {
    pub fn new(keyfile: Option<PathBuf>) -> Self {
        Self { keyfile, ..Self::default() }
    }

    /// The store, if it is open.
    pub fn opened(&self) -> Option<&Arc<Store>> {
        self.store.get()
    }

    /// An answer, or part of one, without the secrets.
    pub fn concealed<T: Serialize + DeserializeOwned>(&self, answer: T) -> Result<T> {
        let mask = self.mask.read();
        if mask.is_empty() {
            return Ok(answer);
        }
        let masked = serde_json::to_value(answer).and_then(|mut answer| {
            mask.apply_to_answer(&mut answer);
            serde_json::from_value(answer)
        });
        masked.map_err(|_| crate::pipeline::broken("an answer could not be masked"))
    }
}

impl Daemon {
    /// Whether there is a store or a key for one. Where there is neither, only what needs saving makes them.
    pub fn has_store(&self) -> bool {
        self.vault.keyfile.is_some() || self.vault.opened().is_some() || self.dir.database_path().exists()
    }

    /// It blocks, and may wait for a person to unlock the system's key store.
    pub fn open_store(&self) -> Result<Arc<Store>> {
        let (vault, _opening) = (&self.vault, self.vault.opening.lock());
        if let Some(store) = vault.opened() {
            return Ok(store.clone());
        }
        let store = Arc::new(Store::open(&self.dir, vault.keyfile.as_deref())?);
        // A site that was given a secret on another day may show it today.
        store.filled().iter().for_each(|value| _ = vault.mask.write().add(value));
        self.trace.attach(store.clone());
        Ok(vault.store.get_or_init(|| store).clone())
    }
}

impl Call {
    pub async fn store(&self) -> Result<Arc<Store>> {
        self.store_by(self.job.deadline()).await
    }

    /// The store, unless opening it takes until `deadline`.
    pub async fn store_by(&self, deadline: tokio::time::Instant) -> Result<Arc<Store>> {
        if let Some(store) = self.daemon.vault.opened() {
            return Ok(store.clone());
        }
        let daemon = self.daemon.clone();
        match tokio::time::timeout_at(deadline, tokio::task::spawn_blocking(move || daemon.open_store())).await {
            Ok(opened) => opened.map_err(crate::pipeline::broken)?,
            Err(_) => {
                let hint = "Unlock the system's key store if it asks, and try again. --incognito works meanwhile.";
                Err(Error::new(Code::Timeout, "the saved logins are still being unlocked", hint).reason("store_locked"))
            }
        }
    }
}

/// The name of a profile or a secret, in lower case. `also` are the characters that it may have besides `-` and `_`.
pub fn name_of(what: &str, given: &str, also: &str) -> Result<String> {
    let name = given.trim().to_ascii_lowercase();
    let fits = |c: char| c.is_ascii_alphanumeric() || "-_".contains(c) || also.contains(c);
    if (1..=64).contains(&name.len()) && name.chars().all(fits) {
        return Ok(name);
    }
    // What was given is not repeated, since it may be a secret in the wrong place.
    Err(Error::new(
        Code::Usage,
        format!("that is no name for a {what}"),
        format!("Give 1 to 64 letters, digits and any of {also}-_"),
    ))
}
