//! Finds an order's total among a page's lines, and gives up rather than guess.
//!
//! A table's row arrives as one line, which has both the label and the sum. Elsewhere they are separate lines. Those
//! belong together only if they are near each other both in the document's order and on the screen.

use std::sync::LazyLock;

use icu_properties::CodePointMapData;
use icu_properties::props::BidiClass;
use jawb_protocol::facts::{Line, Place};
use regex::{Captures, Regex};

use crate::price;
use crate::words::{VOCABULARY, Words};

/// A label of more words than this is a sentence that happens to mention a total.
const LONGEST_LABEL: usize = 8;

/// How many lines apart in the document's order a label and its sum may be.
const NEAR: usize = 5;

/// What joins the cells of a table's row.
const CELL_BORDER: &str = " | ";

/// The total that the page shows, given the pressed control's label and the page's visible lines in order.
///
/// It is `None` when there is no labelled total or price on the control, and when those disagree.
pub fn total(control: &str, lines: &[Line]) -> Option<String> {
    let labelled = total_labels(lines).flat_map(|label| lines_with_sum(lines, label));
    let texts: Vec<String> =
        std::iter::once(control).chain(labelled.map(|line| line.text.as_str())).map(without_remarks).collect();
    let mut sums = Vec::new();
    for text in &texts {
        // Raised cents, as in "$49^99", are not read as a sum.
        if text.contains('^') {
            return None;
        }
        // In a row of a table the sum is in the last cell. Two different sums in one place are no total.
        sums.extend(text.rsplit(CELL_BORDER).map(price::all).find(|found| !found.is_empty()).unwrap_or_default());
    }
    let first = sums.first()?;
    sums.iter().all(|sum| sums.iter().all(|other| are_equal(sum, other))).then(|| (*first).to_owned())
}

/// Whether the page has a labelled total with a sum, even if [`total`] cannot tell what it comes to.
///
/// A total makes the gate stricter, so a sum next to the label in the document counts here wherever it is drawn.
pub fn shows_total(lines: &[Line]) -> bool {
    total_labels(lines).any(|label| {
        let adjoins_sum = neighbours(lines, label, 1).any(|index| is_bare_sum(&lines[index]));
        !lines_with_sum(lines, label).is_empty() || (adjoins_sum && !lines[label].text.contains(CELL_BORDER))
    })
}

/// The index of each line that labels a total.
fn total_labels(lines: &[Line]) -> impl Iterator<Item = usize> {
    (0..lines.len()).filter(|&index| labels_total(&lines[index]))
}

fn labels_total(line: &Line) -> bool {
    let is_choice_or_header = matches!(&*line.role, "radio" | "checkbox" | "option" | "columnheader");
    // Most lines end here, before the slower search for sums.
    if is_choice_or_header || !Words::of(&line.text).has(&VOCABULARY.total) {
        return false;
    }
    let words = Words::of(label_in(&without_remarks(&line.text)));
    words.spoken_len() <= LONGEST_LABEL && words.has(&VOCABULARY.total) && !words.has(&VOCABULARY.not_total)
}

/// The part of `text` that says what its first sum is. That is the part before the sum, with one exception.
fn label_in(text: &str) -> &str {
    let sums = price::all(text);
    let Some((before, after)) = sums.first().and_then(|sum| text.split_once(sum)) else { return text };
    // A sum that floats to the right comes first in the document, so its row reads "$84.98 Total:".
    let is_label = after.trim_end().ends_with([':', '：']) || Words::of(after).len() == 1;
    if before.trim().is_empty() && sums.len() == 1 && is_label { after } else { before }
}

/// The lines that give the sum for the label at index `label`.
fn lines_with_sum(lines: &[Line], label: usize) -> Vec<&Line> {
    let text = without_remarks(&lines[label].text);
    if !price::all(&text).is_empty() {
        return vec![&lines[label]];
    }
    // A table's row without a sum is a row of headers, or its sum has not loaded yet.
    if text.contains(CELL_BORDER) {
        return Vec::new();
    }
    let mut sums: Vec<_> = neighbours(lines, label, NEAR).filter(|&sum| is_sum_beside(lines, label, sum)).collect();
    if sums.is_empty() && has_sum_below(lines, label) {
        sums.push(label + 1);
    }
    sums.into_iter().map(|sum| &lines[sum]).collect()
}

/// Whether the line at `sum` is a sum that a person would read as the rest of the label's row.
fn is_sum_beside(lines: &[Line], label: usize, sum: usize) -> bool {
    let (label_place, sum_place) = (lines[label].place, lines[sum].place);
    let follows_label = if is_right_to_left(&lines[label].text) {
        sum_place.right < label_place.right
    } else {
        sum_place.left > label_place.left
    };
    if !(follows_label && share_row(label_place, sum_place) && is_bare_sum(&lines[sum])) {
        return false;
    }
    // The label's cell may go on below it ("2 products"), and the row may have cells with numbers.
    let is_in_label_cell = |line: &Line| share_column(line.place, label_place) && !share_column(line.place, sum_place);
    let is_number_cell = |line: &Line| share_row(line.place, sum_place) && !has_words(line);
    let between = &lines[label.min(sum) + 1..label.max(sum)];
    if !between.iter().all(|line| is_in_label_cell(line) || is_number_cell(line)) {
        return false;
    }
    // A shipping option's price is nearer to that option's name than to the total's label.
    let distance =
        |place: Place| place.left.saturating_sub(sum_place.right).max(sum_place.left.saturating_sub(place.right));
    !labels_on_row(lines, sum).any(|line| !is_in_label_cell(line) && distance(line.place) < distance(label_place))
}

/// Whether the line after the label is a sum that is drawn directly below it, and has no other label.
fn has_sum_below(lines: &[Line], label: usize) -> bool {
    let is_sum_below = |upper: usize| {
        lines
            .get(upper + 1)
            .is_some_and(|lower| is_directly_below(lower.place, lines[upper].place) && is_bare_sum(lower))
    };
    // With a second sum below the first, the label is a column's header.
    is_sum_below(label) && !is_sum_below(label + 1) && labels_on_row(lines, label + 1).next().is_none()
}

/// The nearby lines that are drawn at the same height as the sum at index `sum`, and could say what it is for.
fn labels_on_row(lines: &[Line], sum: usize) -> impl Iterator<Item = &Line> {
    neighbours(lines, sum, NEAR)
        .map(|index| &lines[index])
        .filter(move |line| line.role != "button" && share_row(line.place, lines[sum].place) && has_words(line))
}

/// The indexes of the lines that are at most `reach` before or after `index`.
fn neighbours(lines: &[Line], index: usize, reach: usize) -> impl Iterator<Item = usize> {
    (index.saturating_sub(reach)..lines.len().min(index + reach + 1)).filter(move |&other| other != index)
}

fn is_bare_sum(line: &Line) -> bool {
    let is_choice = matches!(&*line.role, "radio" | "checkbox" | "option");
    !is_choice && !price::all(&without_remarks(&line.text)).is_empty() && !has_words(line)
}

/// Whether `line` says more than numbers, currencies and notes such as "incl. VAT".
fn has_words(line: &Line) -> bool {
    let words = Words::of(&price::remove(&without_remarks(&line.text))).without(&VOCABULARY.sum_note);
    words.iter().any(|word| word.contains(char::is_alphabetic) && !price::is_currency_code(word))
}

fn is_right_to_left(text: &str) -> bool {
    let classes = CodePointMapData::<BidiClass>::new();
    text.chars().any(|c| [BidiClass::RightToLeft, BidiClass::ArabicLetter].contains(&classes.get(c)))
}

fn height(place: Place) -> i32 {
    place.bottom.saturating_sub(place.top)
}

/// Whether two boxes are at the same height. Boxes of neighbouring rows may overlap by a pixel or two.
fn share_row(a: Place, b: Place) -> bool {
    a.bottom.min(b.bottom).saturating_sub(a.top.max(b.top)) > height(a).min(height(b)) / 3
}

fn share_column(a: Place, b: Place) -> bool {
    a.left.max(b.left) < a.right.min(b.right)
}

fn is_directly_below(lower: Place, upper: Place) -> bool {
    let is_lower = lower.top > upper.top && !share_row(lower, upper);
    is_lower && share_column(lower, upper) && lower.top.saturating_sub(upper.bottom) <= height(upper).max(height(lower))
}

/// Whether two sums are one: "$12" and "USD $12.00" are, and "12 USD" and "12 EUR" are not.
fn are_equal(a: &str, b: &str) -> bool {
    let parts = |sum: &str| {
        let (code, rest): (String, String) =
            sum.chars().filter(|c| !c.is_whitespace()).partition(|c| c.is_alphabetic());
        let (number, sign): (String, String) = rest.chars().partition(|c| c.is_numeric() || ".,'’٫٬".contains(*c));
        let whole = number.strip_suffix(".00").or(number.strip_suffix(",00")).unwrap_or(&number).to_owned();
        (whole, sign, code.to_lowercase())
    };
    let (a, b) = (parts(a), parts(b));
    a.0 == b.0 && a.1 == b.1 && (a.2 == b.2 || a.2.is_empty() || b.2.is_empty())
}

/// `line` without sums that are struck out, or that only remark on another: "Total (incl. $3.50 tax) $38.50".
fn without_remarks(line: &str) -> String {
    static REMARK: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"~~[^~]*~~|[(（][^()（）]*[)）]").expect("the pattern is fixed"));
    // Brackets around a sum alone, as in "Pay ($5)", make no remark.
    let is_remark = |part: &str| {
        part.starts_with('~') || (!price::all(part).is_empty() && !Words::of(&price::remove(part)).is_empty())
    };
    REMARK
        .replace_all(line, |found: &Captures| if is_remark(&found[0]) { " ".into() } else { found[0].to_owned() })
        .into()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// A line of text, 100 pixels wide and 20 high.
    fn at(left: i32, top: i32, text: &str) -> Line {
        let place = Place { left, top, right: left + 100, bottom: top + 20 };
        Line { role: "text".into(), text: text.into(), place, ..Line::default() }
    }

    /// The total of a page whose lines are drawn one below the other.
    fn on(control: &str, page: &str) -> Option<String> {
        total(control, &page.lines().zip(0..).map(|(text, row)| at(0, row * 24, text)).collect::<Vec<_>>())
    }

    fn drawn(page: &[(i32, i32, &str)]) -> Vec<Line> {
        page.iter().map(|&(left, top, text)| at(left, top, text)).collect()
    }

    fn total_of(page: &[(i32, i32, &str)]) -> Option<String> {
        total("Place order", &drawn(page))
    }

    #[test]
    fn the_total_is_told_from_subtotals_and_item_prices() {
        let page = "Item | Quantity | Total\nKettle | 1 | £20.00\nBasket total | £20.00\nTax total £4.99\nOrder total | £24.99";
        assert_eq!(on("Place order", page).as_deref(), Some("£24.99"));
    }

    #[test]
    fn a_label_and_its_sum_may_be_on_two_lines() {
        assert_eq!(on("Kaufen", "Zwischensumme\n10,00 €\nGesamtsumme\n14,90 €").as_deref(), Some("14,90 €"));
    }

    #[test]
    fn a_price_on_the_control_counts() {
        assert_eq!(on("Pay $12", "Kettle $10").as_deref(), Some("$12"));
        assert_eq!(on("Pay $12", "Total $12.00 (includes $2.00 tax)").as_deref(), Some("$12"));
    }

    #[test]
    fn no_total_or_two_different_ones_give_none() {
        assert_eq!(on("Buy", "Kettle £24.99"), None);
        assert_eq!(on("Buy", "Total £1.00\nTotal £900.00"), None);
        assert_eq!(on("Pay £1", "Total £900.00"), None);
        assert_eq!(on("Pay 10,00 €", "Gesamt 1.000,00 €"), None);
        assert_eq!(on("Pay 12 USD", "Total 12 EUR"), None);
        assert_eq!(on("Add funds", "Total balance: $3.20"), None);
        assert_eq!(on("Place order", "Total $40.00\nYour card will be charged $50.00"), None);
    }

    #[test]
    fn a_remark_or_a_struck_sum_is_never_taken_for_the_total() {
        let of = |lines: &[&str]| on("Place order", &lines.join("\n"));
        assert_eq!(of(&["Total (incl. $3.50 tax) | $38.50"]).unwrap(), "$38.50");
        assert_eq!(of(&["Gesamt (inkl. 19,00 € MwSt.)", "119,00 €"]).unwrap(), "119,00 €");
        assert_eq!(of(&["Total with $3.50 tax | $38.50"]).unwrap(), "$38.50");
        assert_eq!(of(&["Total ~~$60.00~~ $45.00"]).unwrap(), "$45.00");
        assert_eq!([of(&["Total $49^99"]), of(&["Total with $3.50 tax: $38.50"])], [None, None]);
    }

    #[test]
    fn the_sum_may_be_in_the_last_cell_of_an_aria_row() {
        let headers = [(0, 0, "Product"), (600, 0, "Price"), (900, 0, "Total")];
        let item = [(0, 20, "Regular ticket"), (600, 20, "€37.00"), (900, 20, "€37.00")];
        let last_row = [(0, 40, "Total"), (0, 60, "2 products"), (900, 40, "€74.00")];
        assert_eq!(total_of(&[headers, item, last_row].concat()).unwrap(), "€74.00");
        assert_eq!(total_of(&[(0, 0, "Total"), (300, 0, "USD"), (400, 0, "$12.00")]).unwrap(), "$12.00");
    }

    #[test]
    fn a_floated_sum_comes_before_its_label() {
        let shipping = [(900, 0, "$5.00"), (790, 0, "Flat Rate (Best Way):")];
        let last_row = [(900, 24, "$84.98"), (790, 24, "Total:")];
        assert_eq!(total_of(&[shipping, last_row].concat()).unwrap(), "$84.98");
        assert_eq!(total_of(&[shipping[0], shipping[1], last_row[1]]), None);
    }

    #[test]
    fn on_a_right_to_left_page_the_sum_is_to_the_left() {
        assert_eq!(total_of(&[(900, 0, "סה\"כ"), (0, 0, "₪74.00")]).unwrap(), "₪74.00");
        assert_eq!(total_of(&[(400, 0, "المجموع"), (900, 0, "15 ر.س")]), None);
    }

    #[test]
    fn a_shipping_price_is_not_taken_while_the_total_loads() {
        let pages: [&[_]; 7] = [
            &[(0, 0, "Express"), (200, 0, "$15.00"), (600, 0, "Total")],
            &[(0, 0, "Total"), (500, 0, "Express"), (700, 0, "$15.00")],
            &[(0, 0, "Total"), (500, 0, "$15.00"), (610, 0, "Express")],
            &[(0, 30, "Total"), (500, 0, "Express"), (500, 30, "$15.00")],
            &[(0, 0, "Total"), (0, 300, "$15.00")],
            &[(0, 0, "Total"), (0, 24, "$15.00"), (110, 24, "Express")],
            &[(0, 0, "Total"), (0, 24, "Express $15.00")],
        ];
        for page in pages {
            assert_eq!(total_of(page), None, "{page:?}");
        }
    }

    #[test]
    fn a_column_header_is_no_total() {
        assert_eq!(on("Buy", "Item | Total\n$20.00"), None);
        assert_eq!(on("Buy", "Total\n$20.00\n$30.00"), None);
        assert_eq!(total_of(&[(0, 0, "Item"), (0, 24, "Kettle"), (300, 0, "Total"), (300, 24, "$20.00")]), None);
        assert!(!shows_total(&drawn(&[(0, 0, "Item | Total"), (0, 24, "Kettle | $20.00")])));
    }

    #[test]
    fn a_suggested_bundle_beside_the_order_leaves_a_total_but_no_amount() {
        let page = drawn(&[(0, 0, "Total"), (200, 0, "$50.00"), (600, 0, "Total price:"), (800, 0, "$80.00")]);
        assert_eq!(total("Place order", &page), None);
        assert!(shows_total(&page));
        assert!(!shows_total(&drawn(&[(0, 0, "Total"), (200, 0, "Calculating…")])));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn the_amount_is_the_total_or_missing_while_that_loads(
            rows in 0..5,
            options in 0..4,
            row_height in 20..60,
            options_top in 0..200,
            [sums_come_first, options_come_first, options_are_left, has_loaded] in any::<[bool; 4]>(),
        ) {
            let row = |left, top, label: &str, sum: &str| {
                let mut cells = vec![at(left, top, label), at(left + 200, top, sum)];
                cells.retain(|cell| !cell.text.is_empty());
                if sums_come_first {
                    cells.reverse();
                }
                cells
            };
            let (summary_left, options_left) = if options_are_left { (500, 0) } else { (0, 500) };
            let mut summary: Vec<_> = (0..rows).flat_map(|n| row(summary_left, n * row_height, "Mug", "$7")).collect();
            summary.extend(row(summary_left, rows * row_height, "Total", if has_loaded { "$99" } else { "" }));
            let shipping: Vec<_> =
                (0..options).flat_map(|n| row(options_left, options_top + n * row_height, "Express", "$15")).collect();
            let page = if options_come_first { [shipping, summary] } else { [summary, shipping] }.concat();

            prop_assert_eq!(total("Place order", &page), has_loaded.then(|| "$99".to_owned()));
        }
    }
}
