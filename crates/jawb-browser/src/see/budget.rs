//! Chooses what fits a result's budget: a dialog, then messages, then what is nearest the viewport.

use jawb_protocol::text::cut;

use super::snapshot::{Item, Part};

/// How many bytes of text the elements of one result may take. The result's other lines then still fit in 8 KB.
pub const BUDGET: usize = 6700;
const OUTLINE_BYTES: usize = 900;
const LONGEST_TEXT: usize = 400;

/// The bytes of an item's line, with room for its id and marks.
pub fn cost(item: &Item) -> usize {
    item.element.to_string().len() + if item.is_text() { 3 } else { 11 } + if item.covered { 10 } else { 0 }
}

/// How far `item` is outside a viewport of `height`. Distance above counts double, because pages are read downwards.
pub fn distance(item: &Item, height: i32) -> i64 {
    let (y, height) = (i64::from(item.y), i64::from(height));
    (y - height).max(-2 * (y + 40)).max(0)
}

fn rank(item: &Item, height: i32) -> (u8, i64) {
    let distance = distance(item, height);
    match item.part {
        Part::Dialog => (0, distance),
        Part::Message => (1, distance),
        _ if item.fresh => (2, distance),
        Part::Chrome if distance > 0 => (3, 3 * distance + i64::from(height)),
        Part::Chrome => (3, 1),
        Part::Content | Part::Outline => (3, distance),
    }
}

/// Cuts the label and the value of `item` to `most` characters. Also returns whether anything was cut.
pub fn shortened(item: &Item, most: usize) -> (Item, bool) {
    let mut short = item.clone();
    short.element.label = cut(&item.element.label, most);
    short.element.value = item.element.value.as_deref().map(|value| cut(value, most));
    let changed = short.element != item.element;
    (short, changed)
}

/// The items that fit a budget.
#[derive(Default)]
pub struct Fitted {
    /// The chosen items in their original order, each with its index in the original list.
    pub kept: Vec<(usize, Item)>,
    /// How many were left out or cut short.
    pub left: usize,
}

/// Chooses the most useful `items` that fit in `budget` bytes. With `outline`, part of the budget is reserved for the
/// headings of what is left out.
pub fn fit(items: &[&Item], height: i32, budget: usize, outline: bool) -> Fitted {
    if items.iter().map(|item| cost(item)).sum::<usize>() <= budget {
        return Fitted { kept: items.iter().map(|item| (*item).clone()).enumerate().collect(), left: 0 };
    }
    let is_heading = |item: &Item| outline && item.element.role == "heading" && item.part != Part::Chrome;
    let reserve = items.iter().filter(|item| is_heading(item)).map(|item| cost(item)).sum::<usize>().min(OUTLINE_BYTES);
    let mut order: Vec<usize> = (0..items.len()).collect();
    order.sort_by_key(|index| (items[*index].part == Part::Outline, rank(items[*index], height)));

    let mut fitted = Fitted { kept: Vec::new(), left: items.len() };
    let mut spent = 0;
    let mut take = |index: usize, most: usize, limit: usize| {
        let (item, shortened) = shortened(items[index], most);
        let fits = spent + cost(&item) <= limit;
        if fits {
            spent += cost(&item);
            fitted.left -= usize::from(!shortened);
            fitted.kept.push((index, item));
        }
        fits
    };
    // Stop at the first item that does not fit, so that the part of the page that is shown has no gaps.
    let taken = order.iter().take_while(|index| take(**index, LONGEST_TEXT, budget.saturating_sub(reserve))).count();
    let mut headings: Vec<usize> = order[taken..].iter().copied().filter(|index| is_heading(items[*index])).collect();
    headings.sort_by_key(|index| &items[*index].element.states);
    for index in headings {
        take(index, 60, budget);
    }
    fitted.kept.sort_by_key(|(index, _)| *index);
    fitted
}

/// Splits `items` into pages of `budget` bytes. A long text is split into pieces, so no text is lost.
pub fn paginate(items: Vec<Item>, budget: usize) -> Vec<Vec<Item>> {
    let mut pages = Vec::new();
    let mut page = Vec::new();
    let mut spent = 0;
    for item in items.into_iter().flat_map(|item| pieces(item, budget / 5)) {
        if spent + cost(&item) > budget {
            pages.push(std::mem::take(&mut page));
            spent = 0;
        }
        spent += cost(&item);
        page.push(item);
    }
    pages.push(page);
    pages
}

fn pieces(item: Item, most: usize) -> Vec<Item> {
    if !item.is_text() {
        return vec![shortened(&item, most / 2).0];
    }
    let chars: Vec<char> = item.element.label.chars().collect();
    let blank = shortened(&item, 0).0;
    let piece = |chars: &[char]| {
        let mut piece = blank.clone();
        piece.element.label = chars.iter().collect();
        piece
    };
    chars.chunks(most).map(piece).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn items() -> impl Strategy<Value = Vec<Item>> {
        let role = prop::sample::select(vec!["text", "link", "heading"]);
        let label =
            ("[a\"😀]{1,20}", prop_oneof![9 => Just(1), 1 => 1..400usize]).prop_map(|(word, times)| word.repeat(times));
        let item = (role, label, -5000..9000i32).prop_map(|(role, label, y)| Item::sample(1, role, &label, y));
        prop::collection::vec(item, 0..200)
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn what_is_kept_fits_and_what_is_not_is_counted(items in items()) {
            let fitted = fit(&items.iter().collect::<Vec<_>>(), 800, BUDGET, true);
            prop_assert!(fitted.kept.iter().map(|(_, item)| cost(item)).sum::<usize>() <= BUDGET);
            prop_assert!(fitted.kept.is_sorted_by(|a, b| a.0 < b.0));
            let whole = fitted.kept.iter().filter(|(index, item)| item.element == items[*index].element).count();
            prop_assert_eq!(whole + fitted.left, items.len());
        }

        #[test]
        fn pages_fit_and_lose_no_text(items in items()) {
            let text = |items: &[Item]| items.iter().filter(|i| i.is_text()).map(|i| &*i.element.label).collect::<String>();
            let pages = paginate(items.clone(), BUDGET);
            prop_assert!(pages.iter().all(|page| page.iter().map(cost).sum::<usize>() <= BUDGET));
            prop_assert_eq!(text(&pages.concat()), text(&items));
        }
    }

    #[test]
    fn a_far_dialog_and_message_beat_the_text_in_view() {
        let mut items: Vec<_> = (0..500).map(|y| Item::sample(1, "text", "a line of the article", y)).collect();
        items.push(Item { part: Part::Dialog, ..Item::sample(2, "button", "Accept", 9000) });
        items.push(Item { part: Part::Message, ..Item::sample(3, "text", "Added to cart", -9000) });
        let fitted = fit(&items.iter().collect::<Vec<_>>(), 800, BUDGET, true);
        assert_eq!(fitted.kept.iter().rev().take(2).map(|(index, _)| *index).collect::<Vec<_>>(), [501, 500]);
    }
}
