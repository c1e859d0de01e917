//! Saves a profile's session as it changes, and restores it: its cookies at once, and each origin when it is first needed.
//!
//! Nothing is saved of an origin that has not been restored, so a failed restore cannot cost what was there.

mod cookies;
mod hidden;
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

/// What a session knows of its saved state.
pub struct Saving {
    pub name: String,
    keeper: Arc<dyn Keeper>,
    jar: tokio::sync::Mutex<cookies::Jar>,
    origins: Mutex<BTreeMap<String, Arc<origins::Origin>>>,
    /// What was found unsaveable while no command ran. The next one says it.
    untold: Mutex<Vec<jawb_protocol::Warning>>,
    /// Puts changes and readings in order.
    clock: AtomicU64,
}

impl Saving {
    pub fn new(name: String, keeper: Arc<dyn Keeper>) -> Self {
        Self {
            name,
            keeper,
            jar: Default::default(),
            origins: Mutex::default(),
            untold: Mutex::default(),
            clock: AtomicU64::new(1),
        }
    }

    async fn read(&self, group: &str) -> Result<Parts> {
        let (keeper, group) = (self.keeper.clone(), group.to_owned());
        tokio::task::spawn_blocking(move || keeper.read(&group)).await.map_err(|_| browser_failed("it is stopping"))?
    }

    /// A write cannot be given up half way, which would let an older one land after a newer.
    fn write(&self, edits: &[Edit]) -> Result<()> {
        if edits.is_empty() { Ok(()) } else { tokio::task::block_in_place(|| self.keeper.write(edits)) }
    }
}

fn browser_failed(cause: &str) -> Error {
    let message = format!("the browser did not give or take the profile's state: {cause}");
    Error::new(Code::BrowserUnavailable, message, hint!["Try again, or ", run("daemon restart"), "."])
}
