//! Detects recycled rows. A list may keep its rows' nodes and change their text, so that an id comes to stand for a
//! different entry.

use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Hidden, Reason, Result, hint};

use super::locate::normalize;
use super::snapshot::{Item, RawItem};
use crate::Tab;

const ROWS: [&str; 5] = ["clickable", "link", "option", "treeitem", "menuitem"];

fn first_word(item: &Item) -> Option<String> {
    normalize(&item.element.label).split([' ', '…']).find(|word| word.contains(char::is_alphabetic)).map(String::from)
}

fn relabelled(what: &str, now: &Item) -> Error {
    let message = format!("{what} has become {} since it was shown", excerpt(&now.element.label));
    Error::new(Code::Stale, message, hint![run("observe"), "."]).with_reason(Reason::Relabelled)
}

impl Tab {
    /// Fails if the element `now`, or the row that contains it, no longer has the text that the agent was shown.
    pub(crate) async fn check_not_recycled(&self, now: &Item) -> Result<()> {
        let Some((shown, lead)) = self.as_shown(now) else { return Ok(()) };
        let is_other = first_word(&shown).zip(first_word(now)).is_some_and(|(old, new)| !new.starts_with(&old));
        if is_other && ROWS.contains(&&*now.element.role) {
            return Err(relabelled("that element", now));
        }
        let Some((word, lead)) = lead.and_then(|lead| Some((first_word(&lead)?, lead))) else { return Ok(()) };
        let Some(lead) = self.lead_now(&lead).await else { return Ok(()) };
        let label = normalize(&lead.element.label);
        if label.contains(&word) || label.is_empty() || label.ends_with('…') {
            Ok(())
        } else {
            Err(relabelled("its row", &lead))
        }
    }

    /// The row's line or the first text of the row, as it is now.
    async fn lead_now(&self, lead: &Item) -> Option<Item> {
        let Some(row) = lead.row.filter(|_| lead.is_text()) else { return self.describe(lead.node).await.ok() };
        let line: Option<RawItem> = self.ask_of(row, "lineOfRow", &[]).await.ok()?;
        Some(self.item(&*self.world_of(row).ok()?, line?, &mut Hidden::new()))
    }

    /// Returns the element as the agent was shown it. If other rows have the same control, also returns the first text
    /// on the element's line.
    fn as_shown(&self, now: &Item) -> Option<(Item, Option<Item>)> {
        let memory = self.memory.lock();
        let items = &memory.baseline.items;
        let place = items.iter().position(|known| known.was_shown && known.item.node == now.node)?;
        let shown = &items[place].item;
        let is_twin = |item: &Item| {
            item.y != shown.y && item.element.role == shown.element.role && item.element.label == shown.element.label
        };
        let line = items[..place]
            .iter()
            .rev()
            .take(12)
            .take_while(|known| known.was_shown && known.item.y.abs_diff(shown.y) < 16);
        let lead = line.map(|known| &known.item).filter(|item| item.is_text() || item.element.role == "link").last();
        let row = items[..place].iter().rev().take_while(|known| shown.row.is_some() && known.item.row == shown.row);
        let lead = row.last().filter(|known| known.was_shown).map(|known| &known.item).or(lead);
        Some((shown.clone(), lead.filter(|_| items.iter().any(|known| is_twin(&known.item))).cloned()))
    }
}
