//! Finds an order's total among a page's lines, and gives up rather than guess.

use crate::price;
use crate::words::{VOCABULARY, Words};

/// A label of more words than this is a sentence that happens to mention a total.
const LONGEST_LABEL: usize = 8;

/// The total that the page shows, given the pressed control's label and the page's visible lines in order.
///
/// It is `None` when there is no labelled total or price on the control, and when those disagree.
pub fn total(control: &str, lines: &[String]) -> Option<String> {
    let mut sums: Vec<&str> = price::all(control);
    for (index, line) in lines.iter().enumerate() {
        if !labels_total(line) {
            continue;
        }
        let mut found = price::all(line);
        if found.is_empty() {
            let next = lines.get(index + 1).filter(|next| Words::of(&price::remove(next)).len() <= 1);
            found = next.map(|next| price::all(next)).unwrap_or_default();
        }
        // "Total £12.00 (includes £2.00 VAT)": the sum comes before its remarks.
        sums.extend(found.first());
    }
    let digits = |sum: &str| sum.replace(".00", "").replace(|c: char| c.is_whitespace() || c.is_alphabetic(), "");
    let first = sums.first()?;
    sums.iter().all(|sum| digits(sum) == digits(first)).then(|| (*first).to_owned())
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
    }
}
