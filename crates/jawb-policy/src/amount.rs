//! Finds an order's total among a page's lines, and gives up rather than guess.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::price;
use crate::words::{VOCABULARY, Words};

/// A label of more words than this is a sentence that happens to mention a total.
const LONGEST_LABEL: usize = 8;

/// The total that the page shows, given the pressed control's label and the page's visible lines in order.
///
/// It is `None` when there is no labelled total or price on the control, and when those disagree.
pub fn total(control: &str, lines: &[String]) -> Option<String> {
    let (control, lines) =
        (without_remarks(control), lines.iter().map(|line| without_remarks(line)).collect::<Vec<_>>());
    let mut sums = Vec::new();
    let labelled = lines.iter().enumerate().filter(|(_, line)| labels_total(line)).filter_map(|(index, line)| {
        match price::all(line).is_empty() {
            true => lines.get(index + 1).filter(|next| Words::of(&price::remove(next)).len() <= 1),
            false => Some(line),
        }
    });
    for line in std::iter::once(&control).chain(labelled) {
        // Raised cents, as in "$49^99", are not read as a sum.
        if line.contains('^') {
            return None;
        }
        // In a row of a table the sum is in the last cell. Two different sums in one place are no total.
        sums.extend(line.rsplit(" | ").map(price::all).find(|found| !found.is_empty()).unwrap_or_default());
    }
    let first = sums.first()?;
    sums.iter().all(|sum| sums.iter().all(|other| are_equal(sum, other))).then(|| (*first).to_owned())
}

/// Whether two sums are one: "$12" and "USD $12.00" are, and "12 USD" and "12 EUR" are not.
fn are_equal(a: &str, b: &str) -> bool {
    let parts = |sum: &str| {
        let (code, rest): (String, String) =
            sum.chars().filter(|c| !c.is_whitespace()).partition(|c| c.is_alphabetic());
        let (number, sign): (String, String) = rest.chars().partition(|c| c.is_numeric() || ".,'’".contains(*c));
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

fn labels_total(line: &str) -> bool {
    // Only the words before the first sum label it.
    let label = price::all(line).first().and_then(|sum| line.split(sum).next()).unwrap_or(line);
    let words = Words::of(label);
    words.len() <= LONGEST_LABEL && words.has(&VOCABULARY.total) && !words.has(&VOCABULARY.not_total)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on(control: &str, page: &str) -> Option<String> {
        total(control, &page.lines().map(String::from).collect::<Vec<_>>())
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
        let of = |lines: &[&str]| {
            super::total("Place order", &lines.iter().map(|line| (*line).to_owned()).collect::<Vec<_>>())
        };
        assert_eq!(of(&["Total (incl. $3.50 tax) | $38.50"]).unwrap(), "$38.50");
        assert_eq!(of(&["Gesamt (inkl. 19,00 € MwSt.)", "119,00 €"]).unwrap(), "119,00 €");
        assert_eq!(of(&["Total with $3.50 tax | $38.50"]).unwrap(), "$38.50");
        assert_eq!(of(&["Total ~~$60.00~~ $45.00"]).unwrap(), "$45.00");
        assert_eq!([of(&["Total $49^99"]), of(&["Total with $3.50 tax: $38.50"])], [None, None]);
    }
}
