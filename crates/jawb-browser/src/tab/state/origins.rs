//! The origins whose storage a profile's tab may have changed.

use std::collections::HashSet;

#[derive(Default)]
pub struct Origins {
    /// The origins whose databases Chromium has been asked to report on.
    tracked: HashSet<String>,
    /// The origins that the tab's frames have been at since the tab was last saved.
    visited: HashSet<String>,
}

impl Origins {
    /// Records a visit, and returns whether it is the tab's first visit to `origin`.
    pub fn visit(&mut self, origin: &str) -> bool {
        self.visited.insert(origin.into());
        self.tracked.insert(origin.into())
    }

    /// The origins visited since this was last called.
    pub fn take_visited(&mut self) -> HashSet<String> {
        std::mem::take(&mut self.visited)
    }
}
