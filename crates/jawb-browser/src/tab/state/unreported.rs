//! What the page has done that the next result should report.

use std::sync::{Arc, Weak};

use jawb_protocol::{Dialog, DownloadId, Error, Warning};

use crate::Tab;

const MOST_CONSOLE_ERRORS: usize = 5;
const MOST_WARNINGS: usize = 3;

#[derive(Default)]
pub struct Unreported {
    dialog: Option<Dialog>,
    download: Option<DownloadId>,
    console_errors: Vec<String>,
    popups: Vec<Weak<Tab>>,
    warnings: Vec<Warning>,
}

impl Unreported {
    pub fn set_dialog(&mut self, dialog: Dialog) {
        self.dialog = Some(dialog);
    }

    pub fn take_dialog(&mut self) -> Option<Dialog> {
        self.dialog.take()
    }

    pub fn set_download(&mut self, id: DownloadId) {
        self.download = Some(id);
    }

    pub fn has_download(&self) -> bool {
        self.download.is_some()
    }

    pub fn take_download(&mut self) -> Option<DownloadId> {
        self.download.take()
    }

    pub fn add_console_error(&mut self, error: String) {
        if self.console_errors.len() < MOST_CONSOLE_ERRORS && !self.console_errors.contains(&error) {
            self.console_errors.push(error);
        }
    }

    pub fn console_errors(&self) -> &[String] {
        &self.console_errors
    }

    pub fn clear_console_errors(&mut self) {
        self.console_errors.clear();
    }

    pub fn add_popup(&mut self, tab: &Arc<Tab>) {
        self.popups.push(Arc::downgrade(tab));
    }

    pub fn has_popups(&self) -> bool {
        !self.popups.is_empty()
    }

    /// The popups that still exist.
    pub fn popups(&self) -> Vec<Arc<Tab>> {
        self.popups.iter().filter_map(Weak::upgrade).collect()
    }

    /// Adds a warning that the guard refused one of the page's requests.
    pub fn add_refusal(&mut self, refusal: &Error) {
        self.add_warning(Warning::egress_refused(format!("the page's request was refused: {}", refusal.message)));
    }

    pub fn add_warning(&mut self, warning: Warning) {
        if self.warnings.len() < MOST_WARNINGS && !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    pub fn take_warnings(&mut self) -> Vec<Warning> {
        std::mem::take(&mut self.warnings)
    }
}
