//! The rows of a page that have a price. A person is shown them beside the amount, to see what it is for.

use jawb_protocol::facts::Line;
use jawb_protocol::text::{cut, line};

use crate::price;

const MOST_ROWS: usize = 15;
const LONGEST_ROW: usize = 160;

/// One row, and where it is drawn.
#[derive(Debug, PartialEq, Eq)]
pub struct PricedRow {
    pub text: String,
    pub top: i32,
    pub bottom: i32,
}

/// The rows of `lines` that have a price. Of many, the last are kept, since the total is among them.
pub fn priced_rows(lines: &[Line]) -> Vec<PricedRow> {
    let are_level = |a: &Line, b: &Line| a.place.top < b.place.bottom - 4 && b.place.top < a.place.bottom - 4;
    let mut rows = Vec::new();
    for row in lines.chunk_by(are_level) {
        let texts: Vec<_> = row.iter().map(|part| part.text.as_str()).filter(|text| !text.is_empty()).collect();
        let text = line(&texts.join(" | "));
        if !price::all(&text).is_empty() {
            rows.push(PricedRow {
                text: cut(&text, LONGEST_ROW),
                top: row.iter().map(|part| part.place.top).min().unwrap_or_default(),
                bottom: row.iter().map(|part| part.place.bottom).max().unwrap_or_default(),
            });
        }
    }
    rows.split_off(rows.len().saturating_sub(MOST_ROWS))
}

#[cfg(test)]
mod tests {
    use jawb_protocol::facts::Place;

    use super::*;

    #[test]
    fn a_price_comes_with_the_words_beside_it() {
        let at = |text: &str, top| Line {
            text: text.into(),
            place: Place { top, bottom: top + 20, ..Place::default() },
            ..Line::default()
        };
        let lines =
            [at("Checkout", 0), at("Laptop", 30), at("$480.00", 32), at("Deliver to", 60), at("Total $485", 90)];
        let texts: Vec<_> = priced_rows(&lines).into_iter().map(|row| row.text).collect();
        assert_eq!(texts, ["Laptop | $480.00", "Total $485"]);
    }
}
