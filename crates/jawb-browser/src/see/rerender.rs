//! Recognises the controls that a page has replaced with copies, as one does that draws itself anew from a template.
//!
//! An id must never come to stand for a different thing. So a copy inherits its original's id only if nothing says that
//! it is another. A copy that only looks the same gets a new id, and is reported in one line instead of two.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::snapshot::{Item, Part};

/// With more candidates than this, the page is a new one and the comparison would take too long.
const MOST_CANDIDATES: usize = 600;
/// How many items on either side of a control may be on its line.
const LINE_REACH: usize = 4;

/// A control that has gone, and the one that took its place.
#[derive(Debug, PartialEq, Eq)]
pub struct Replacement {
    /// An index into the earlier items.
    pub old: usize,
    /// An index into the current items.
    pub new: usize,
    /// Whether it is known to be the same thing.
    pub keeps_id: bool,
}

/// The frame, role and label of an item. Items that share these look alike.
type Look<'a> = (u64, &'a str, &'a str);

fn look(item: &Item) -> Look<'_> {
    (item.node.world, &item.element.role, &item.element.label)
}

/// The items of a page at one moment.
struct Page<'a> {
    items: &'a [&'a Item],
    alike: HashMap<Look<'a>, Vec<usize>>,
}

impl<'a> Page<'a> {
    fn new(items: &'a [&'a Item]) -> Self {
        let mut alike: HashMap<_, Vec<_>> = HashMap::new();
        for (index, item) in items.iter().enumerate().filter(|(_, item)| !item.is_text()) {
            alike.entry(look(item)).or_default().push(index);
        }
        Self { items, alike }
    }

    /// The indexes of the items that look like the one at `index`, including that one.
    fn twins(&self, index: usize) -> &[usize] {
        self.alike.get(&look(self.items[index])).map_or(&[], Vec::as_slice)
    }

    /// The items of the largest element around `index` that holds no twin of it. Without twins that is the whole page.
    fn card(&self, index: usize) -> Range<usize> {
        let twins = self.twins(index);
        if twins.len() == 1 {
            return 0..self.items.len();
        }
        // The depth at which the items on the two sides of a boundary meet. The page's own ends have none.
        let depth = |boundary: usize| self.items.get(boundary).filter(|_| boundary > 0).map(|item| item.shared_depth);
        let mut card = index..index + 1;
        while let Some(level) = depth(card.start).max(depth(card.end)) {
            let mut wider = card.clone();
            while depth(wider.start) >= Some(level) {
                wider.start -= 1;
            }
            while depth(wider.end) >= Some(level) {
                wider.end += 1;
            }
            if twins.iter().any(|twin| *twin != index && wider.contains(twin)) {
                break;
            }
            card = wider;
        }
        card
    }

    /// The labels and the values in a card.
    fn words(&self, card: Range<usize>) -> HashSet<&'a str> {
        let items = self.items[card].iter().filter(|item| item.part != Part::Outline);
        items.flat_map(|item| [Some(&*item.element.label), item.element.value.as_deref()]).flatten().collect()
    }

    /// The text beside the item at `index`.
    fn line(&self, index: usize) -> String {
        let item = self.items[index];
        let near = &self.items[index.saturating_sub(LINE_REACH)..self.items.len().min(index + LINE_REACH + 1)];
        let beside = near.iter().filter(|other| other.is_text() && other.y.abs_diff(item.y) < 16);
        beside.map(|other| &*other.element.label).collect()
    }

    /// Whether the item says by itself what it is: a link by its address, and a heading by its words.
    fn identifies_itself(&self, index: usize) -> bool {
        let item = self.items[index];
        let same = self.twins(index).iter().filter(|twin| self.items[**twin].signature == item.signature);
        (item.addressed || item.element.role == "heading") && same.count() == 1
    }
}

/// A control that has gone or has come, with what surrounds it.
struct Candidate {
    index: usize,
    card: Range<usize>,
    line: String,
}

fn candidates(page: &Page, indexes: &[usize]) -> Vec<Candidate> {
    let listed = indexes.iter().copied().filter(|index| page.items.get(*index).is_some_and(|item| !item.is_text()));
    let listed: Vec<_> = listed.collect();
    if listed.len() > MOST_CANDIDATES {
        return Vec::new();
    }
    listed.into_iter().map(|index| Candidate { index, card: page.card(index), line: page.line(index) }).collect()
}

/// Pairs the items of `before` that are `missing` with the items of `now` that were `added`.
pub fn replacements(before: &[&Item], missing: &[usize], now: &[&Item], added: &[usize]) -> Vec<Replacement> {
    if missing.is_empty() || added.is_empty() {
        return Vec::new();
    }
    let (before, now) = (Page::new(before), Page::new(now));
    let (gone, come) = (candidates(&before, missing), candidates(&now, added));
    let (mut old_words, mut new_words, mut verdicts) = (HashMap::new(), HashMap::new(), HashMap::new());
    // A card is still the same if it has only gained words or only lost them. One whose words were replaced is another.
    let mut is_same_card = |old: &Range<usize>, new: &Range<usize>| {
        *verdicts.entry((old.clone(), new.clone())).or_insert_with(|| {
            let old: &HashSet<_> = old_words.entry(old.clone()).or_insert_with(|| before.words(old.clone()));
            let new: &HashSet<_> = new_words.entry(new.clone()).or_insert_with(|| now.words(new.clone()));
            old.is_subset(new) || new.is_subset(old)
        })
    };
    let letters = |line: &str| line.replace(|c: char| !c.is_alphabetic(), "");
    let mut found = Vec::new();
    for old in &gone {
        let old_item = before.items[old.index];
        for new in &come {
            let new_item = now.items[new.index];
            if look(old_item) != look(new_item) || old_item.element.within != new_item.element.within {
                continue;
            }
            let identify_themselves = || before.identifies_itself(old.index) && now.identifies_itself(new.index);
            let keeps_id = old_item.signature == new_item.signature
                && old.line == new.line
                && (identify_themselves() || is_same_card(&old.card, &new.card));
            let are_alone = before.twins(old.index).len() == 1 && now.twins(new.index).len() == 1;
            if keeps_id || (are_alone && letters(&old.line) == letters(&new.line)) {
                found.push(Replacement { old: old.index, new: new.index, keeps_id });
            }
        }
    }
    without_rivals(found)
}

/// Drops every pair in which either item also fits another.
fn without_rivals(mut found: Vec<Replacement>) -> Vec<Replacement> {
    let (mut olds, mut news) = (HashMap::new(), HashMap::new());
    for pair in &found {
        *olds.entry(pair.old).or_insert(0) += 1;
        *news.entry(pair.new).or_insert(0) += 1;
    }
    found.retain(|pair| olds[&pair.old] == 1 && news[&pair.new] == 1);
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A list of cards, each with its texts one below the other and then a button.
    fn cards(cards: &[&[&str]]) -> Vec<Item> {
        let mut items = Vec::new();
        for card in cards {
            let parts = card.iter().map(|text| ("text", *text)).chain([("button", "Add")]);
            for (place, (role, label)) in parts.enumerate() {
                let y = 50 * i32::try_from(items.len()).unwrap();
                items.push(Item { shared_depth: if place == 0 { 1 } else { 2 }, ..Item::sample(0, role, label, y) });
            }
        }
        items
    }

    /// The pairs that are found when the whole page is drawn anew.
    fn pairs(before: &[&[&str]], now: &[&[&str]]) -> Vec<(usize, usize, bool)> {
        let (before, now) = (cards(before), cards(now));
        let (missing, added): (Vec<_>, Vec<_>) = ((0..before.len()).collect(), (0..now.len()).collect());
        let (before, now): (Vec<_>, Vec<_>) = (before.iter().collect(), now.iter().collect());
        replacements(&before, &missing, &now, &added).iter().map(|pair| (pair.old, pair.new, pair.keeps_id)).collect()
    }

    #[test]
    fn a_button_follows_its_card_when_another_card_goes_or_comes() {
        let (mug, cup): (&[&str], &[&str]) = (&["Mug", "$5"], &["Cup", "$5"]);
        assert_eq!(pairs(&[mug, cup], &[cup]), [(5, 2, true)]);
        assert_eq!(pairs(&[mug], &[cup, mug]), [(2, 5, true)]);
        assert_eq!(pairs(&[mug, cup], &[cup, mug]), [(2, 5, true), (5, 2, true)]);
    }

    #[test]
    fn a_button_whose_card_has_other_words_never_keeps_the_id() {
        assert_eq!(pairs(&[&["Mug", "In stock"]], &[&["Kettle", "In stock"]]), [(2, 2, false)]);
        assert_eq!(pairs(&[&["Order 1"], &["Order 2"]], &[&["Order 3"], &["Order 4"]]), []);
    }

    #[test]
    fn cards_that_cannot_be_told_apart_keep_no_ids() {
        assert_eq!(pairs(&[&["Mug"], &["Mug"]], &[&["Mug"], &["Mug"]]), []);
        assert_eq!(pairs(&[&["Mug"], &["Mug"]], &[&["Mug"]]), []);
    }
}
