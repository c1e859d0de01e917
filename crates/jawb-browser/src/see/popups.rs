//! The tabs that a page opens.

use std::time::Duration;

use jawb_protocol::{Result, TabInfo};
use serde_json::json;

use crate::tab::{Progress, State};
use crate::{Job, Tab};

const FOR_A_POPUP: Duration = Duration::from_secs(3);
const MOST_POPUPS: usize = 5;

impl Tab {
    /// The tabs that the page has opened, once they have an address.
    pub(super) async fn await_popups(&self, job: &Job) -> Vec<TabInfo> {
        let opened = self.state().unreported.popups();
        let give_up = job.patience(FOR_A_POPUP);
        let mut tabs = Vec::new();
        for tab in opened.iter().take(MOST_POPUPS) {
            let _ = tokio::time::timeout_at(give_up, tab.introduce(job)).await;
            tabs.extend((!tab.is_closed()).then(|| tab.info()));
        }
        tabs
    }

    async fn introduce(&self, job: &Job) -> Result<()> {
        // A window that a script opens blank, and writes to, never navigates.
        let begun = self.until(|State { navigation, .. }| {
            navigation.document() > 0 || navigation.is_pending() || navigation.has_failed()
        });
        let _ = tokio::time::timeout(Duration::from_millis(500), begun).await;
        self.until(|state| !state.navigation.is_pending() && state.navigation.has_reached(Progress::Parsed)).await?;
        let title: String =
            self.steadily(job, || async { self.ask(&*self.main_world().await?, "title", json!([])).await }).await?;
        self.set_title(&title);
        Ok(())
    }
}
