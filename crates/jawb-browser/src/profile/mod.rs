//! Saves a profile's session as it changes, and restores it. Cookies are restored at once. An origin's storage is
//! restored when a page first needs it.
//!
//! An origin is never saved before it has been restored, so a failed restore cannot overwrite the saved data.

mod cookies;
pub(crate) mod hidden;
mod origins;
mod tab;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use jawb_protocol::state::{Edit, Parts};
use jawb_protocol::{Code, Error, Result, hint};
use parking_lot::Mutex;

/// Where a profile's state is kept. Its methods may block.
pub trait Keeper: Send + Sync + 'static {
    /// The parts of one group.
    fn read(&self, group: &str) -> Result<Parts>;

    /// Makes all of `edits`, or none.
    fn write(&self, edits: &[Edit]) -> Result<()>;
}

/// What a profile's session knows about its saved state.
pub struct SavedProfile {
    pub name: String,
    keeper: Arc<dyn Keeper>,
    jar: tokio::sync::Mutex<cookies::Jar>,
    origins: Mutex<BTreeMap<String, Arc<origins::Origin>>>,
    /// Warnings about data that could not be saved while no command was running. The next command reports them.
    unreported: Mutex<Vec<jawb_protocol::Warning>>,
    /// A counter that puts changes and readings of storage in order.
    clock: AtomicU64,
}

impl SavedProfile {
    pub fn new(name: String, keeper: Arc<dyn Keeper>) -> Self {
        Self {
            name,
            keeper,
            jar: Default::default(),
            origins: Mutex::default(),
            unreported: Mutex::default(),
            clock: AtomicU64::new(1),
        }
    }

    async fn read(&self, group: &str) -> Result<Parts> {
        let (keeper, group) = (self.keeper.clone(), group.to_owned());
        tokio::task::spawn_blocking(move || keeper.read(&group)).await.map_err(|_| browser_failed("it is stopping"))?
    }

    /// Blocks instead of awaiting, so that the write cannot be cancelled. A cancelled write could finish after a newer
    /// one and overwrite it.
    fn write(&self, edits: &[Edit]) -> Result<()> {
        if edits.is_empty() { Ok(()) } else { tokio::task::block_in_place(|| self.keeper.write(edits)) }
    }
}

fn browser_failed(cause: &str) -> Error {
    let message = format!("the browser did not give or take the profile's state: {cause}");
    Error::new(Code::BrowserUnavailable, message, hint!["Try again, or ", run("daemon restart"), "."])
}
