//! Which origins a tab answers for, and saving them.

use std::collections::BTreeSet;
use std::sync::Arc;

use futures_util::future::join_all;
use jawb_protocol::{Result, Warning};

use crate::origin::origin_of;
use crate::{Session, Tab};

impl Tab {
    /// Gets `origin` ready for a page of it, which has not yet been asked for.
    pub(crate) async fn approach(&self, origin: &str) -> Result<()> {
        let Some(saving) = &self.session.saving else { return Ok(()) };
        self.session.restore(saving, origin).await?;
        self.update(|state| self.note_visit(state, origin));
        Ok(())
    }

    /// The origins of its frames now.
    fn origins(&self) -> BTreeSet<String> {
        self.state().frames.urls().filter_map(origin_of).collect()
    }

    /// The origin whose storage its main frame can give now.
    fn own_origin(&self) -> Option<String> {
        origin_of(&self.url()).filter(|_| !self.is_navigating() && !self.is_closed() && !self.is_scriptless())
    }
}

impl Session {
    /// Saves the cookies, and the storage that `own` may have changed; or without one, all that has changed. `tabs` are
    /// all that are open. The warnings are of what no later try will save.
    pub async fn save(&self, own: Option<&Tab>, tabs: &[Arc<Tab>]) -> Result<Vec<Warning>> {
        let Some(saving) = &self.saving else { return Ok(Vec::new()) };
        let tabs = tabs.iter().map(|tab| &**tab).filter(|tab| tab.session.id == self.id);
        let (near, others): (Vec<_>, Vec<_>) =
            tabs.partition(|tab| own.is_none_or(|own| own.id == tab.id || Some(&own.id) == tab.opener.as_ref()));
        let near: Vec<_> = own.into_iter().chain(near).collect();

        // Word of a change to the tab's own localStorage may be on its way, so that is looked at in any case.
        let mut wanted: BTreeSet<_> = own.and_then(Tab::own_origin).into_iter().collect();
        let mut touched: BTreeSet<_> = near.iter().flat_map(|tab| tab.origins()).collect();
        if let Some(tab) = own {
            touched.extend(tab.update(|state| state.origins.take_visited()));
        }
        // What another tab is at, and this one has not been to, is that tab's doing.
        let is_ours =
            |origin: &String| touched.contains(origin) || others.iter().all(|tab| !tab.origins().contains(origin));
        wanted.extend(saving.changed().into_iter().filter(is_ours));

        let origins = wanted.iter().map(|origin| async {
            let tab = near.iter().copied().find(|tab| tab.own_origin().as_ref() == Some(origin));
            let problems = self.save_origin(saving, origin, tab).await?;
            let warn = |problem| Warning::profile_not_saved(format!("of {}, not all is saved: {problem}", &*origin));
            Ok(problems.into_iter().map(warn).collect::<Vec<_>>())
        });
        let cookies = async { self.save_cookies(saving, &mut *saving.jar.lock().await).await };
        let (cookies, origins) = tokio::join!(cookies, join_all(origins.collect::<Vec<_>>()));
        let mut warnings = cookies.and(origins.into_iter().collect::<Result<Vec<_>>>())?.concat();
        let mut untold = saving.untold.lock();
        warnings.extend(untold.drain(..).filter(|old| !warnings.contains(old)).collect::<Vec<_>>());
        warnings.truncate(5);
        if own.is_none() {
            untold.clone_from(&warnings);
        }
        Ok(warnings)
    }
}
