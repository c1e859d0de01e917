//! A command's turn in its tab, and the saving of what it changed there.

use std::ops::Deref;
use std::sync::Arc;

use jawb_browser::Tab;
use jawb_protocol::{Result, Warning, hint};
use parking_lot::Mutex;
use tokio::sync::OwnedMutexGuard;
use tokio::task::JoinHandle;
use tokio::time::{Instant, timeout_at};

use crate::state::fleet::Fleet;
use crate::state::gate::TabGuard;
use crate::state::spare_tabs::SpareTab;

/// A tab, for as long as it is this command's turn.
pub struct Turn<'a> {
    pub tab: Arc<Tab>,
    /// Fields are dropped in order, so `--allow-local-network` has ended before the tab's next command begins.
    pub(super) _local_network: Option<TabGuard<'a>>,
    pub(super) queue: Option<OwnedMutexGuard<()>>,
}

impl Turn<'_> {
    /// Lets the tab's next command begin, while this one goes on watching the page.
    pub fn let_others_pass(&mut self) {
        self.queue = None;
    }
}

impl Deref for Turn<'_> {
    type Target = Arc<Tab>;

    fn deref(&self) -> &Arc<Tab> {
        &self.tab
    }
}

/// The tab that a command has last had its turn in.
#[derive(Default)]
pub struct TabUse {
    tab: Mutex<Option<Arc<Tab>>>,
    /// The saving of a tab's profile, once that has begun.
    saving: Mutex<Option<JoinHandle<Result<Vec<Warning>>>>>,
    /// The tab, if the command leaves it to another. Until this command has answered, it must stay as it is.
    spare: Mutex<Option<SpareTab>>,
}

impl TabUse {
    pub fn tab(&self) -> Option<Arc<Tab>> {
        self.tab.lock().clone()
    }

    pub(super) fn set(&self, tab: Arc<Tab>) {
        *self.tab.lock() = Some(tab);
    }

    pub fn leave_spare(&self, spare: SpareTab) {
        *self.spare.lock() = Some(spare);
    }

    pub fn take_spare(&self) -> Option<SpareTab> {
        self.spare.lock().take()
    }

    /// Begins to save a tab that the command will change no more, so that the rest of its work goes on meanwhile.
    pub fn begin_saving(&self, tab: Arc<Tab>, fleet: &Fleet) {
        let mut saving = self.saving.lock();
        if saving.is_none() && tab.session.profile().is_some() {
            let tabs = fleet.tabs();
            *saving = Some(tokio::spawn(async move { tab.session.save(Some(&tab), &tabs).await }));
        }
    }

    /// Waits for the saving until `deadline`. The command has happened by now, so a failure is only a warning.
    pub(super) async fn finish_saving(&self, deadline: Instant) -> Vec<Warning> {
        let Some(saving) = self.saving.lock().take() else { return Vec::new() };
        let problem = match timeout_at(deadline, saving).await {
            Ok(Ok(Ok(warnings))) => return warnings,
            Ok(Ok(Err(_))) if !self.tab().is_some_and(|tab| tab.session.has_browser()) => {
                hint![
                    "Chromium has gone before it gave what this command stored, so that is lost; sign in again if need be"
                ]
            }
            Ok(Ok(Err(error))) => hint!["the latest logins are not saved yet: ", hint(error.explanation())],
            Ok(Err(_)) | Err(_) => hint!["the latest logins are still being saved"],
        };
        vec![Warning::profile_not_saved(problem)]
    }
}
