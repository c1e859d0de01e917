//! Drives `keeper.html`.

use super::{Jawb, Site};

impl Site {
    pub fn keeper(&self) -> String {
        self.page("/keeper", include_str!("../../pages/keeper.html"))
    }
}

impl Jawb {
    /// Has the current tab keep `word`.
    #[track_caller]
    pub fn keep(&self, word: &str) {
        self.ok(&format!("fill --text Word {word}"));
        self.ok("click --text Keep");
        self.ok(&format!("wait text:database={word}."));
    }

    /// The line that the current tab shows, which ends in a full stop.
    #[track_caller]
    pub fn found(&self) -> String {
        self.ok("wait text:.");
        self.ok("observe")["elements"].as_array().unwrap().last().unwrap()["label"].as_str().unwrap().into()
    }

    /// What a new tab finds, which is then closed. `open` is a URL and any flags.
    #[track_caller]
    pub fn finds(&self, open: &str) -> String {
        self.ok(&format!("open {open}"));
        let found = self.found();
        self.ok("close");
        found
    }
}

/// What the page shows when it has `word` in all three places.
pub fn everywhere(word: &str) -> String {
    format!("cookie={word} local={word} database={word}.")
}
