//! `observe --find`.

use futures_util::future::join_all;
use jawb_protocol::{Code, Error, Result};
use serde_json::json;

use super::locate::normalize;
use super::snapshot::Item;
use crate::Tab;

/// A container with more items than this does not count as a card.
const IN_A_CARD: usize = 12;
const IN_A_ROW: usize = 100;
const MOST_CARDS: usize = 40;

/// Whether the label or the value of `item` contains `wanted`, which has been normalised.
pub(super) fn shows(item: &Item, wanted: &str) -> bool {
    let texts = [Some(&item.element.label), item.element.value.as_ref()];
    texts.into_iter().flatten().any(|text| normalize(text).contains(wanted))
}

impl Tab {
    /// Keeps the items that contain `text`, with their context. The context is the rest of the item's card, or else the
    /// item's line and its neighbours.
    pub(super) async fn find(&self, items: Vec<Item>, text: &str) -> Result<Vec<Item>> {
        let wanted = normalize(text);
        if wanted.is_empty() {
            return Err(Error::new(Code::Usage, "there is no text to find", "Give the words to look for."));
        }
        let found: Vec<_> = (0..items.len()).filter(|index| shows(&items[*index], &wanted)).collect();
        let cards = found.iter().take(MOST_CARDS).map(|index| self.card_of(&items, *index));
        let mut cards = join_all(cards.collect::<Vec<_>>()).await.into_iter();
        let mut keep = vec![false; items.len()];
        for index in found {
            let is_beside = |near: &usize| near.abs_diff(index) <= 1 || items[*near].y.abs_diff(items[index].y) < 12;
            let beside = || around(&items, index, 4).filter(is_beside).collect();
            for near in cards.next().flatten().unwrap_or_else(beside) {
                keep[near] = true;
            }
        }
        Ok(items.into_iter().zip(keep).filter_map(|(item, keep)| keep.then_some(item)).collect())
    }

    /// The indexes of the items in the same card or row as the item at `index`.
    async fn card_of(&self, items: &[Item], index: usize) -> Option<Vec<usize>> {
        let Item { node, row, .. } = items[index];
        if row.is_some() {
            return Some(around(items, index, IN_A_ROW).filter(|near| items[*near].row == row).collect());
        }
        let near: Vec<_> =
            around(items, index, IN_A_CARD).filter(|near| items[*near].node.world == node.world).collect();
        let keys: Vec<_> = near.iter().map(|near| items[*near].node.key).collect();
        let inside: Option<Vec<bool>> = self.ask_of(node, "cardMates", &[json!(keys), json!(IN_A_CARD)]).await.ok()?;
        Some(near.into_iter().zip(inside?).filter_map(|(near, inside)| inside.then_some(near)).collect())
    }
}

fn around(items: &[Item], index: usize, reach: usize) -> std::ops::Range<usize> {
    index.saturating_sub(reach)..(index + reach + 1).min(items.len())
}
