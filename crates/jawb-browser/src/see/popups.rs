//! The tabs that a page opens.

use std::time::Duration;

use jawb_protocol::{Result, TabInfo};
use serde_json::json;

use crate::tab::{Progress, State};
use crate::{Job, Tab};

const FOR_A_POPUP: Duration = Duration::from_secs(3);
const MOST_POPUPS: usize = 5;

impl Tab {
    /// Waits until each tab that the page has opened has an address, and describes those tabs.
    pub(super) async fn await_popups(&self, job: &Job) -> Vec<TabInfo> {
        let opened = self.state().unreported.popups();
        let give_up = job.patience(FOR_A_POPUP);
        let mut tabs = Vec::new();
        for tab in opened.iter().take(MOST_POPUPS) {
            let _ = tokio::time::timeout_at(give_up, tab.await_title(job)).await;
            if !tab.is_closed() {
                tabs.push(tab.info());
            }
        }
        tabs
    }

    async fn await_title(&self, job: &Job) -> Result<()> {
        // A window that a script opens blank, and writes to, never navigates.
        let begun = self.wait_until(|State { navigation, .. }| {
            navigation.document() > 0 || navigation.is_pending() || navigation.has_failed()
        });
        let _ = tokio::time::timeout(Duration::from_millis(500), begun).await;
        self.wait_until(|state| !state.navigation.is_pending() && state.navigation.has_reached(Progress::Parsed))
            .await?;
        let title: String = self
            .on_stable_page(job, || async { self.ask(&*self.main_world().await?, "title", json!([])).await })
            .await?;
        self.set_title(&title);
        Ok(())
    }
}
