//! Records a page for the person who is asked about it. The agent may have moved on by the time that they look.

use jawb_browser::Tab;
use jawb_policy::priced_rows::{PricedRow, priced_rows};
use jawb_protocol::Summary;
use jawb_protocol::commands::{Glimpse, HeldPage};

use crate::daemon::Daemon;

/// How much room is left above the first price, for its heading.
const MARGIN: i32 = 80;

fn rows_of(daemon: &Daemon, tab: &Tab) -> Vec<PricedRow> {
    daemon.gate.examined(tab).map(|examined| priced_rows(&examined.lines)).unwrap_or_default()
}

fn target_id(summary: &Summary) -> Option<u32> {
    summary.target.as_ref()?.id
}

/// The page as it was last examined, with a picture that was taken earlier.
pub fn page_for_person(daemon: &Daemon, tab: &Tab, picture: Option<Glimpse>) -> HeldPage {
    HeldPage { picture, prices: rows_of(daemon, tab).iter().map(|row| daemon.masks.redact(&row.text)).collect() }
}

/// A picture that has the page's prices, wherever it is scrolled to.
pub async fn picture_with_prices(daemon: &Daemon, tab: &Tab, summary: &Summary) -> Option<Glimpse> {
    let rows = rows_of(daemon, tab);
    let top = rows.iter().map(|row| if row.top < 0 { row.top - MARGIN } else { row.top }).min();
    let bottom = rows.iter().map(|row| row.bottom).max();
    tab.picture_for_hold(target_id(summary), top.zip(bottom).map(|(top, bottom)| top..=bottom)).await
}

/// A picture that changes nothing in the page, so that a press which has been aimed can follow it.
pub async fn picture_of_viewport(tab: &Tab, summary: &Summary) -> Option<Glimpse> {
    tab.picture_for_hold(target_id(summary), None).await
}
