//! Decides which origins a tab may have changed, and saves them.

use std::collections::BTreeSet;
use std::sync::Arc;

use futures_util::future::join_all;
use jawb_protocol::{Result, Warning};

use crate::origin::origin_of;
use crate::{Session, Tab};

impl Tab {
    /// Restores the storage of `origin`. This must finish before a page of that origin is requested.
    pub(crate) async fn prepare_origin(&self, origin: &str) -> Result<()> {
        let Some(saving) = &self.session.saving else { return Ok(()) };
        self.session.restore(saving, origin).await?;
        self.update(|state| self.note_visit(state, origin));
        Ok(())
    }

    /// The origins that the tab's frames are at now.
    fn origins(&self) -> BTreeSet<String> {
        self.state().frames.urls().filter_map(origin_of).collect()
    }

    /// The origin of the main frame, if the page is able to return its storage now.
    fn readable_origin(&self) -> Option<String> {
        origin_of(&self.url()).filter(|_| !self.is_navigating() && !self.is_closed() && !self.is_scriptless())
    }
}

impl Session {
    /// Saves the cookies, and the storage that `acting_tab` may have changed. Without an `acting_tab`, saves all
    /// storage that has changed. `tabs` lists every open tab. The warnings describe data that can never be saved.
    pub async fn save(&self, acting_tab: Option<&Tab>, tabs: &[Arc<Tab>]) -> Result<Vec<Warning>> {
        let Some(saving) = &self.saving else { return Ok(Vec::new()) };
        let tabs = tabs.iter().map(|tab| &**tab).filter(|tab| tab.session.id == self.id);
        let (related, others): (Vec<_>, Vec<_>) = tabs.partition(|tab| {
            acting_tab.is_none_or(|acting| acting.id == tab.id || Some(&acting.id) == tab.opener.as_ref())
        });
        let related: Vec<_> = acting_tab.into_iter().chain(related).collect();

        // Always read the tab's current origin, because the event for a change to its localStorage may not have arrived
        // yet.
        let mut wanted: BTreeSet<_> = acting_tab.and_then(Tab::readable_origin).into_iter().collect();
        let mut touched: BTreeSet<_> = related.iter().flat_map(|tab| tab.origins()).collect();
        if let Some(tab) = acting_tab {
            touched.extend(tab.update(|state| state.origins.take_visited()));
        }
        // Skip an origin that only other tabs have been at, because those tabs made the change.
        let is_ours =
            |origin: &String| touched.contains(origin) || others.iter().all(|tab| !tab.origins().contains(origin));
        wanted.extend(saving.changed().into_iter().filter(is_ours));

        let origins = wanted.iter().map(|origin| async {
            let tab = related.iter().copied().find(|tab| tab.readable_origin().as_ref() == Some(origin));
            let problems = self.save_origin(saving, origin, tab).await?;
            let warn = |problem| Warning::profile_not_saved(format!("of {}, not all is saved: {problem}", &*origin));
            Ok(problems.into_iter().map(warn).collect::<Vec<_>>())
        });
        let cookies = self.save_cookies_after(saving, acting_tab);
        let (cookies, origins) = tokio::join!(cookies, join_all(origins.collect::<Vec<_>>()));
        let mut warnings = cookies.and(origins.into_iter().collect::<Result<Vec<_>>>())?.concat();
        let mut unreported = saving.unreported.lock();
        warnings.extend(unreported.drain(..).filter(|old| !warnings.contains(old)).collect::<Vec<_>>());
        warnings.truncate(5);
        if acting_tab.is_none() {
            unreported.clone_from(&warnings);
        }
        Ok(warnings)
    }
}
