//! Looks at a page for the signs of a checkout, and tells the gate what it has found.

use std::time::Duration;

use jawb_browser::{Job, Tab};
use jawb_policy::purchase::page::{Page, SAVED_CARD_CUE};
use jawb_protocol::Reason;
use tokio::time::Instant;

use crate::daemon::Daemon;
use crate::state::gate::view_of;

const PATIENCE: Duration = Duration::from_secs(10);

/// How closely to look.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Depth {
    /// Read the page's lines only if something suggests a checkout.
    Signs,
    /// Read them in any case, because a person may be asked about this page.
    Lines,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Examination {
    Done,
    /// A frame did not answer, or the page was cut for its size. The missing part may have the card's field.
    Incomplete,
    /// The page is being left, and answers nothing. What was last seen of it stands.
    PageIsLeaving,
    Failed,
}

/// Examines the page for a frame that it has just begun to load. A page may load hundreds at once, so they share one
/// examination, which always begins after the last of them was asked for.
pub async fn examine_for_frame(daemon: &Daemon, tab: &Tab) -> Examination {
    let requested = Instant::now();
    let queue = daemon.gate.examination_queue(&tab.id);
    let mut last_began = queue.lock().await;
    if last_began.is_some_and(|began| began > requested) && daemon.gate.examined(tab).is_some() {
        return Examination::Done;
    }
    let began = Instant::now();
    let examination = examine(daemon, tab, Depth::Signs).await;
    if examination == Examination::Done {
        *last_began = Some(began);
    }
    examination
}

pub async fn examine(daemon: &Daemon, tab: &Tab, depth: Depth) -> Examination {
    let job = Job::new(PATIENCE);
    let view = view_of(tab);
    let signs = match tab.signs(Some(SAVED_CARD_CUE), &job).await {
        Ok(Some(signs)) => signs,
        Ok(None) => return Examination::PageIsLeaving,
        Err(error) if error.has_reason(Reason::TabClosed) => return Examination::PageIsLeaving,
        Err(_) => return Examination::Failed,
    };
    let mut page = Page::new(&view.url, &signs, &daemon.config.settings().pack);
    let follows_checkout = daemon.gate.checkout_note(&view).is_some();
    let mut lines = Vec::new();
    if depth == Depth::Lines || page.needs_reading() || follows_checkout || daemon.gate.is_in_script(&tab.id) {
        lines = tokio::select! {
            biased;
            read = tab.lines(&job) => match read {
                Ok(lines) => lines,
                Err(_) => return Examination::Failed,
            },
            () = tab.begins_to_leave() => return Examination::PageIsLeaving,
        };
        page.read(&lines);
    }
    if tab.document() != view.document {
        return Examination::PageIsLeaving;
    }
    daemon.gate.page_examined(&view, page, lines, signs.is_incomplete);
    if signs.is_incomplete { Examination::Incomplete } else { Examination::Done }
}
