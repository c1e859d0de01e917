//! Tabs that `read URL` has finished with. The next `read URL` takes one, because a new tab costs more than a page.

use std::sync::Arc;
use std::time::{Duration, Instant};

use jawb_browser::{Session, Tab};
use parking_lot::Mutex;

use super::owner::Owner;

const MOST: usize = 8;
const LIFETIME: Duration = Duration::from_secs(10);

/// A tab that runs no scripts, sends no requests and is listed nowhere. Dropping this closes it.
pub struct SpareTab {
    tab: Option<Arc<Tab>>,
    owner: Owner,
    since: Instant,
}

impl SpareTab {
    pub fn new(tab: Arc<Tab>, owner: Owner) -> Self {
        tab.set_spare(true);
        Self { tab: Some(tab), owner, since: Instant::now() }
    }
}

impl Drop for SpareTab {
    fn drop(&mut self) {
        if let Some(tab) = &self.tab {
            tab.close();
        }
    }
}

#[derive(Default)]
pub struct SpareTabs(Arc<Mutex<Vec<SpareTab>>>);

impl SpareTabs {
    /// Keeps `spare` for a short time.
    pub fn offer(&self, spare: SpareTab) {
        let mut spares = self.0.lock();
        if spares.len() < MOST {
            spares.push(spare);
        }
        let spares = self.0.clone();
        tokio::spawn(async move {
            tokio::time::sleep(LIFETIME).await;
            spares.lock().retain(|spare| spare.since.elapsed() < LIFETIME);
        });
    }

    /// A tab that `owner` has left in `session`. It is still spare.
    pub fn take(&self, session: &Session, owner: &Owner) -> Option<Arc<Tab>> {
        let mut spares = self.0.lock();
        let fits = |tab: &Arc<Tab>| tab.session.id == session.id && !tab.is_closed();
        let place = spares.iter().rposition(|spare| spare.owner == *owner && spare.tab.as_ref().is_some_and(fits))?;
        spares.remove(place).tab.take()
    }
}
