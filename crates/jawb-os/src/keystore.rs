//! The operating system's key store. Its calls block, and may wait for a person to unlock it.

#[cfg(target_os = "macos")]
use apple_native_keyring_store::keychain::Store;
use keyring_core::api::CredentialStoreApi;
use keyring_core::{Entry, Error};
#[cfg(windows)]
use windows_native_keyring_store::Store;
#[cfg(all(unix, not(target_os = "macos")))]
use zbus_secret_service_keyring_store::Store;

/// What `status` calls it.
pub const NAME: &str = if cfg!(windows) {
    "credential-manager"
} else if cfg!(target_os = "macos") {
    "keychain"
} else {
    "secret-service"
};

/// Why the key store did not answer.
pub type Unreachable = String;

fn with_entry<T>(id: &str, work: impl FnOnce(Entry) -> Result<T, Error>) -> Result<T, Unreachable> {
    Store::new().and_then(|store| work(store.build("jawb", id, None)?)).map_err(|error| error.to_string())
}

/// Whether there is one to ask.
pub fn is_available() -> bool {
    Store::new().is_ok()
}

/// The key that is kept under `id`, if any.
pub fn get(id: &str) -> Result<Option<String>, Unreachable> {
    with_entry(id, |entry| match entry.get_password() {
        Err(Error::NoEntry) => Ok(None),
        found => found.map(Some),
    })
}

/// Keeps `key` under `id`.
pub fn set(id: &str, key: &str) -> Result<(), Unreachable> {
    with_entry(id, |entry| entry.set_password(key))
}

/// Removes the key that is kept under `id`.
pub fn remove(id: &str) -> Result<(), Unreachable> {
    with_entry(id, |entry| entry.delete_credential())
}
