//! Compares the items of a page with those that it had before.

use std::collections::HashMap;
use std::ops::Range;

use super::snapshot::{Item, Part};
use crate::tab::Node;

/// An item, and whether the agent has been shown it.
#[derive(Clone)]
pub struct BaselineItem {
    pub item: Item,
    pub was_shown: bool,
    /// Whether the item's position in the baseline matches its position on the page.
    pub in_order: bool,
    /// Whether it lay outside the part of the page that was last walked.
    pub is_beyond: bool,
}

/// The page as jawb last saw it.
#[derive(Default, Clone)]
pub struct Baseline {
    pub items: Vec<BaselineItem>,
    /// Whether the whole page was walked. If so, any item that is not in the baseline is new.
    pub whole: bool,
}

/// Matches the current items with the items of a baseline.
pub struct Pairing {
    /// For each current item, the index of the same item in the baseline.
    pub earlier: Vec<Option<usize>>,
    /// The indexes of the baseline's items that match no current item.
    pub missing: Vec<usize>,
}

impl Baseline {
    /// A control matches only if its node is the same. Text matches if its words are the same, even in another node.
    pub fn pair(&self, items: &[Item]) -> Pairing {
        fn identity(item: &Item, by_node: bool) -> (Option<Node>, &str) {
            ((by_node || !item.is_text()).then_some(item.node), if item.is_text() { &item.element.label } else { "" })
        }
        let mut earlier = vec![None; items.len()];
        let mut missing: Vec<usize> = (0..self.items.len()).collect();
        for by_node in [true, false] {
            let mut waiting: HashMap<_, Vec<usize>> = HashMap::new();
            for index in missing.into_iter().rev() {
                waiting.entry(identity(&self.items[index].item, by_node)).or_default().push(index);
            }
            for (item, paired) in items.iter().zip(&mut earlier).filter(|(_, paired)| paired.is_none()) {
                *paired = waiting.get_mut(&identity(item, by_node)).and_then(Vec::pop);
            }
            missing = waiting.into_values().flatten().collect();
            missing.sort_unstable();
        }
        missing.retain(|index| self.items[*index].item.part != Part::Outline);
        Pairing { earlier, missing }
    }

    /// The range of `items` whose order the page has changed.
    pub fn reordered(&self, items: &[Item], earlier: &[Option<usize>]) -> Range<usize> {
        let mut counts: HashMap<&str, usize> = HashMap::new();
        for item in items {
            *counts.entry(&item.element.label).or_default() += 1;
        }
        // Text that occurs twice may have been matched with the wrong copy, so its order proves nothing.
        let is_sure =
            |item: &Item| item.part == Part::Content && (!item.is_text() || counts[&*item.element.label] == 1);
        let pairs = earlier.iter().enumerate().filter_map(|(now, old)| Some((now, (*old)?)));
        let pairs: Vec<_> = pairs.filter(|(now, old)| is_sure(&items[*now]) && self.items[*old].in_order).collect();
        let mut before: Vec<_> = pairs.iter().map(|(_, old)| *old).collect();
        before.sort_unstable();
        let mut moved = pairs.iter().zip(before).filter(|((_, old), before)| old != before).map(|((now, _), _)| *now);
        let stretch = moved.next().zip(moved.next_back()).map_or(0..0, |(first, last)| first..last + 1);
        if items[stretch.clone()].iter().any(|item| item.fresh) { stretch } else { 0..0 }
    }

    /// Whether `item` differs from the baseline's item at `index`, which it was matched with.
    pub fn has_changed(&self, index: usize, item: &Item) -> bool {
        let old = &self.items[index].item;
        old.element != item.element && old.part != Part::Outline && item.part != Part::Outline
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn baseline(items: &[Item]) -> Baseline {
        Baseline {
            items: items
                .iter()
                .map(|item| BaselineItem { item: item.clone(), was_shown: true, in_order: true, is_beyond: false })
                .collect(),
            whole: true,
        }
    }

    #[test]
    fn a_look_alike_control_is_another_and_rerendered_text_is_the_same() {
        let old = baseline(&[Item::sample(1, "text", "Mug", 0), Item::sample(2, "button", "Pick", 0)]);
        let pairing = old.pair(&[Item::sample(3, "text", "Mug", 0), Item::sample(4, "button", "Pick", 0)]);
        assert_eq!((pairing.earlier, pairing.missing), (vec![Some(0), None], vec![1]));
    }

    #[test]
    fn of_two_equal_texts_the_one_that_went_is_missing() {
        let old = baseline(&[Item::sample(1, "text", "Row", 0), Item::sample(2, "text", "Row", 0)]);
        let pairing = old.pair(&[Item::sample(2, "text", "Row", 0)]);
        assert_eq!((pairing.earlier, pairing.missing), (vec![Some(1)], vec![0]));
    }
}
