//! What a tab shares with its opener and its popups. Their pages can script each other, so a script that jawb has let into one
//! may be in all. It cannot be told when such a script is gone, so the marks last as long as the tabs.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

#[derive(Default)]
pub struct Family {
    has_popups: AtomicBool,
    is_mocked: AtomicBool,
    has_had_site_tool: AtomicBool,
}

impl Family {
    /// Records a new popup, and what its opener's page has at that moment.
    pub fn note_popup(&self, is_opener_mocked: bool, has_opener_had_site_tool: bool) {
        self.has_popups.store(true, SeqCst);
        self.is_mocked.fetch_or(is_opener_mocked, SeqCst);
        self.has_had_site_tool.fetch_or(has_opener_had_site_tool, SeqCst);
    }

    /// A tab without popups keeps its own record, which ends with its document.
    pub fn note_mock(&self) {
        self.is_mocked.fetch_or(self.has_popups.load(SeqCst), SeqCst);
    }

    pub fn note_site_tool(&self) {
        self.has_had_site_tool.fetch_or(self.has_popups.load(SeqCst), SeqCst);
    }

    pub fn is_mocked(&self) -> bool {
        self.is_mocked.load(SeqCst)
    }

    pub fn has_had_site_tool(&self) -> bool {
        self.has_had_site_tool.load(SeqCst)
    }
}
