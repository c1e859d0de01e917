//! Finds a payment card's number among a request's values.

use std::sync::LazyLock;

use jawb_protocol::facts::Field;
use regex::Regex;

use crate::field::{self, FieldKind};
use crate::words::Words;

/// A name that ends in one of these words names an identifier, and not a card number.
const ID_WORDS: [&str; 27] = [
    "id",
    "ids",
    "uid",
    "uuid",
    "guid",
    "sid",
    "cid",
    "pid",
    "ts",
    "t",
    "time",
    "timestamp",
    "nonce",
    "token",
    "cursor",
    "sku",
    "ean",
    "gtin",
    "isbn",
    "imei",
    "tracking",
    "ref",
    "reference",
    "hash",
    "seed",
    "version",
    "cb",
];
/// Other things that have numbers. A name such as `order_number` does not name a card number.
const NUMBERED_THINGS: [&str; 9] =
    ["order", "tracking", "invoice", "serial", "ticket", "gift", "loyalty", "phone", "item"];

/// Matches digits that are ungrouped or grouped as on a card. They must not be part of a word, a path or a fraction.
static RUN: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"[0-9]{13,19}|[0-9]{4}(?:[ -][0-9]{4}){3}(?:[ -][0-9]{3}\b)?|[0-9]{4}[ -][0-9]{6}[ -][0-9]{4,5}";
    Regex::new(&format!(r"(?:^|[^\w./-])({number})(?:$|[^\w./-]|\.(?:\s|$))"))
        .expect("the pattern is fixed, and the tests use it")
});

/// Whether `value`, which is sent under `name`, holds a card number.
///
/// With `named_only`, ungrouped digits count only if `name` is the name of a card field.
pub fn is_in(name: &str, value: &str, named_only: bool) -> bool {
    RUN.captures_iter(value).filter_map(|found| found.get(1)).any(|run| {
        let digits: Vec<u32> = run.as_str().chars().filter_map(|c| c.to_digit(10)).collect();
        if !passes_luhn(&digits) || !has_issuer(&digits) {
            return false;
        }
        let grouped = digits.len() < run.len();
        let looks_like_card = grouped || (!named_only && (14..=16).contains(&digits.len()));
        is_card_name(name) || (looks_like_card && !is_id_name(name))
    })
}

fn is_card_name(name: &str) -> bool {
    let field = Field { kind: "text".into(), name: name.into(), ..Field::default() };
    field::kind(&field) == FieldKind::CardNumber || matches!(Words::of_name(name).last(), "card" | "cc" | "pan" | "ccn")
}

fn is_id_name(name: &str) -> bool {
    let words = Words::of_name(name);
    let numbered = matches!(words.last(), "number" | "no" | "num" | "code")
        && words.iter().any(|word| NUMBERED_THINGS.contains(&word));
    numbered || ID_WORDS.contains(&words.last()) || (words.last().len() > 5 && words.last().ends_with("id"))
}

fn passes_luhn(digits: &[u32]) -> bool {
    let weighed = digits.iter().rev().enumerate().map(|(place, digit)| digit << (place % 2));
    weighed.map(|product| product / 10 + product % 10).sum::<u32>() % 10 == 0
}

fn has_issuer(digits: &[u32]) -> bool {
    let prefix = digits.iter().take(4).fold(0, |prefix, digit| prefix * 10 + digit);
    match prefix {
        // Visa
        4000..=4999 => matches!(digits.len(), 13 | 16 | 19),
        // Mir, and both ranges of Mastercard
        2200..=2204 | 2221..=2720 | 5100..=5599 => digits.len() == 16,
        // American Express
        3400..=3499 | 3700..=3799 => digits.len() == 15,
        // Diners Club
        3000..=3059 | 3600..=3699 | 3800..=3999 => matches!(digits.len(), 14 | 16),
        // JCB; Maestro, Discover, UnionPay and RuPay
        3528..=3589 | 5000..=5099 | 5600..=6999 => digits.len() >= 16,
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::is_in;

    #[test]
    fn a_card_number_is_found_under_any_name_but_an_ids() {
        for value in [
            "4242424242424242",
            "5555 5555 5555 4444",
            "3782-822463-10005",
            "my card is 6011111111111117.",
            "<n>3566002020360505</n>",
        ] {
            assert!(is_in("x", value, false), "{value}");
        }
        for name in ["id", "userId", "post.ids", "order_number", "tracking-no", "ts", "sessionid"] {
            assert!(!is_in(name, "4242424242424242", false), "{name}");
        }
        for value in [
            "4242424242424241",
            "1234567812345670",
            "0.4242424242424242",
            "a4242424242424242",
            "/p/4242424242424242",
            "42424242424242424242",
        ] {
            assert!(!is_in("x", value, false), "{value}");
        }
        assert!(is_in("card[number]", "4242424242424242", true) && !is_in("z", "4242424242424242", true));
    }

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn exactly_one_check_digit_makes_a_card(start in "(4[0-9]|5[1-5])[0-9]{13}") {
            prop_assert_eq!((0..10).filter(|last| is_in("n", &format!("{start}{last}"), false)).count(), 1);
        }
    }
}
