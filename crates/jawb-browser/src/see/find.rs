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
/// Two items that are this many pixels apart may have others between them that a search has not walked.
const FURTHEST_NEIGHBOUR: u32 = 200;
/// Of a text with more bytes than this, only the passages around the matches are given.
const LONGEST_WHOLE_TEXT: usize = 2000;
const PASSAGE_BYTES: usize = 120;
/// This stands before and after text that is struck out.
const STRUCK: &str = "~~";

/// Whether the label or the value of `item` contains `wanted`, which has been normalised.
fn shows(item: &Item, wanted: &str) -> bool {
    let texts = [Some(&item.element.label), item.element.value.as_ref()];
    texts.into_iter().flatten().any(|text| normalize(text).contains(wanted))
}

/// Whether the item at `index` shows `wanted`, or starts a match that the next line of text ends.
pub(super) fn has_match_at(items: &[Item], index: usize, wanted: &str) -> bool {
    let item = &items[index];
    let goes_on_in = |next: &Item| {
        let is_next_line = next.is_text() && next.y.abs_diff(item.y) < FURTHEST_NEIGHBOUR;
        let both = || normalize(&format!("{} {}", item.element.label, next.element.label));
        is_next_line && !shows(next, wanted) && both().contains(wanted)
    };
    shows(item, wanted) || (item.is_text() && wanted.contains(' ') && items.get(index + 1).is_some_and(goes_on_in))
}

impl Tab {
    /// Keeps the items that contain `text`, with their context. The context is the rest of the item's card, or else the
    /// item's line and its neighbours. With `has_gaps`, the items are of separate parts of the page.
    pub(super) async fn find(&self, items: Vec<Item>, text: &str, has_gaps: bool) -> Result<Vec<Item>> {
        let wanted = normalize(text);
        if wanted.is_empty() {
            return Err(Error::new(Code::Usage, "there is no text to find", "Give the words to look for."));
        }
        let found: Vec<_> = (0..items.len()).filter(|index| has_match_at(&items, *index, &wanted)).collect();
        let cards = found.iter().take(MOST_CARDS).map(|index| self.card_of(&items, *index));
        let mut cards = join_all(cards.collect::<Vec<_>>()).await.into_iter();
        let mut keep = vec![false; items.len()];
        for index in found {
            let is_beside = |near: &usize| {
                let distance = items[*near].y.abs_diff(items[index].y);
                let is_next = near.abs_diff(index) <= 1 && (!has_gaps || distance < FURTHEST_NEIGHBOUR);
                is_next || distance < 12
            };
            let beside = || around(&items, index, 4).filter(is_beside).collect();
            for near in cards.next().flatten().unwrap_or_else(beside) {
                keep[near] = true;
            }
        }
        let mut kept: Vec<_> = items.into_iter().zip(keep).filter_map(|(item, keep)| keep.then_some(item)).collect();
        for item in &mut kept {
            if item.is_text() && item.element.label.len() > LONGEST_WHOLE_TEXT {
                // A row's first cell says which row it is.
                item.element.label = passages_about(&item.element.label, &wanted, item.row.is_some());
            }
            if let Some(value) = item.element.value.as_mut().filter(|value| value.len() > 3 * PASSAGE_BYTES) {
                *value = passages_about(value, &wanted, false);
            }
        }
        Ok(kept)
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

/// The passages of `text` that show `wanted`, with an ellipsis for each gap.
///
/// Its start is kept if it has no match, or with `keeps_start`.
fn passages_about(text: &str, wanted: &str, keeps_start: bool) -> String {
    // A match then lies within two passages, unless much white space stretches it.
    let passages = passages_of(text, PASSAGE_BYTES + 2 * wanted.len());
    let mut keep = vec![false; passages.len()];
    for (index, pair) in passages.windows(2).enumerate() {
        if normalize(&pair.concat()).contains(wanted) {
            keep[index..index + 2].fill(true);
        }
    }
    keep[0] |= keeps_start || !keep.contains(&true);
    let mut shown = String::new();
    let mut is_struck = false;
    for (index, passage) in passages.iter().enumerate() {
        // Each stretch that is shown gets its own marks, so that what is struck out stays so.
        let mark = if is_struck { STRUCK } else { "" };
        let follows_kept = index > 0 && keep[index - 1];
        match (follows_kept, keep[index]) {
            (true, true) => shown.push_str(passage),
            (true, false) => shown.extend([mark, "… "]),
            (false, true) => shown.extend([mark, passage]),
            (false, false) if index == 0 => shown.push_str("… "),
            (false, false) => {}
        }
        is_struck ^= passage.matches(STRUCK).count() % 2 == 1;
    }
    let count_matches = |text| normalize(text).matches(wanted).count();
    if count_matches(&shown) < count_matches(text) { text.to_owned() } else { shown.trim_end().to_owned() }
}

/// Divides `text` into passages of at least `bytes`, but for the last. Each ends after white space if there is any near.
fn passages_of(text: &str, bytes: usize) -> Vec<&str> {
    let mut passages = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let least = rest.ceil_char_boundary(bytes);
        let following = &rest[least..rest.ceil_char_boundary(2 * bytes)];
        let end_of_word = following.find('\n').or_else(|| following.find(' ')).map_or(0, |space| space + 1);
        let rest_of_mark = rest[least + end_of_word..].bytes().take_while(|byte| *byte == b'~').count();
        let (passage, later) = rest.split_at(least + end_of_word + rest_of_mark);
        passages.push(passage);
        rest = later;
    }
    passages
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { cases: 32, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn every_match_in_a_long_text_is_kept_and_most_of_the_rest_is_not(
            fillers in proptest::collection::vec("[a-cé漢 \n]{0,4000}", 3),
        ) {
            let text = fillers.join("Wild\n Quokka");
            let shown = passages_about(&text, "wild quokka", false);
            prop_assert_eq!(normalize(&shown).matches("wild quokka").count(), 2);
            prop_assert!(shown.len() < 3000);
            prop_assert!(passages_about(&text, "wombat", false).len() < 500);
        }
    }

    #[test]
    fn a_passage_of_a_text_that_is_struck_out_is_marked_so() {
        let filler = "word ".repeat(500);
        let shown = passages_about(&format!("Terms ~~{filler}refund {filler}end~~ {filler}refund"), "refund", false);
        let stretches: Vec<_> = shown.split(STRUCK).map(|stretch| stretch.contains("refund")).collect();
        assert_eq!(stretches, [false, true, true]);
    }

    #[test]
    fn a_match_that_white_space_stretches_is_not_lost() {
        let text = format!("wild quokka {}wild{}quokka", "word ".repeat(500), " ".repeat(1000));
        assert_eq!(passages_about(&text, "wild quokka", false), text);
    }
}
