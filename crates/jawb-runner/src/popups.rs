//! The step `switch`, with which a scenario follows a popup and comes back.

use std::time::{Duration, Instant};

use jawb_extensions::step::Switch;
use jawb_sdk::protocol::commands::Wait;
use jawb_sdk::protocol::{Code, Diff, Result};

use crate::perform::unmet;
use crate::session::Session;

/// Each look counts as one of the run's steps.
const BETWEEN_LOOKS: Duration = Duration::from_millis(400);

impl Session<'_> {
    pub fn note_popups(&mut self, diff: &Diff) {
        self.popups.extend(diff.opened_tabs.iter().map(|popup| popup.tab.clone()));
    }

    pub fn switch(&mut self, to: Switch, timeout_ms: u64) -> Result<()> {
        if to == Switch::Opener {
            self.options.tab = Some(self.openers.pop().ok_or_else(|| unmet("this tab is no popup".into()))?);
            return Ok(());
        }
        let deadline = Instant::now() + Duration::from_millis(timeout_ms);
        while self.popups.is_empty() {
            if Instant::now() > deadline {
                return Err(unmet(format!("expected a popup within {timeout_ms} ms")));
            }
            std::thread::sleep(BETWEEN_LOOKS);
            // Any address will do. The diff has the tabs that the page has opened meanwhile.
            match self.send(&Wait { condition: "url:*".into(), target: None }, timeout_ms) {
                Ok(waited) => self.note_popups(&waited.diff),
                Err(error) if error.code == Code::Timeout => {}
                Err(error) => return Err(error),
            }
        }
        let opener = std::mem::replace(&mut self.options.tab, self.popups.pop());
        self.openers.extend(opener);
        Ok(())
    }
}
