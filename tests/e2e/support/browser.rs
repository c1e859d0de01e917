//! A site and a daemon that shows one page after another in its only tab.

use super::{Jawb, Site};

pub struct Browser {
    pub site: Site,
    pub jawb: Jawb,
}

impl Browser {
    pub fn start() -> Self {
        Self { site: Site::start(), jawb: Jawb::reused() }
    }

    /// Like [`Self::start`], with a daemon that no other test uses.
    pub fn alone() -> Self {
        Self { site: Site::start(), jawb: Jawb::new() }
    }

    #[track_caller]
    pub fn show(&self, html: &str) {
        let opened = self.jawb.open_in_only_tab(&self.site.page("/", html));
        assert_eq!(opened["ok"], true, "{opened}");
    }

    /// The query of each request for `path` so far.
    pub fn queries(&self, path: &str) -> Vec<String> {
        let received = self.site.received(path).into_iter();
        received.map(|request| request.path.split_once('?').unwrap_or_default().1.into()).collect()
    }
}
