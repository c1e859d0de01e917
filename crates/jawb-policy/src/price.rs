//! Finds sums of money in text.

use std::sync::LazyLock;

use regex::Regex;

const CODES: &str = "USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|NZD|SEK|NOK|DKK|PLN|CZK|HUF|RON|TRY|RUB|UAH|INR|BRL|MXN|KRW|SGD|\
                     HKD|ZAR|AED|SAR|ILS|THB|IDR|VND";
const BEFORE: &str = r"Rp\.?|Rs\.?|kr\.?";
const AFTER: &str =
    r"(?:kr|zł|Kč|Ft|lei|TL|руб|грн|лв|đ|(?i:euros?|dollars?|pounds))\b|円|元|원|บาท|ر\.س|د\.إ|ج\.م|ريال|درهم";

/// What may stand between a number and its currency. Right-to-left formats add marks that set the direction.
const SPACE: &str = r"[\u{200E}\u{200F}\u{61C}]?\s?[\u{200E}\u{200F}\u{61C}]?";

static PRICE: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"\d+(?:[.,'’ \u{A0}\u{202F}]\d{3}\b|,\d{2}\b|[.,٬]\d{3})*(?:[.,٫]\d{1,2})?";
    let before = format!(r"(?:\b[A-Z]{{1,2}}\$|\p{{Sc}}|\b(?:{CODES}|{BEFORE})){SPACE}{number}");
    let after = format!(r"{number}(?:,-)?{SPACE}(?:\p{{Sc}}|(?:{CODES})\b|{AFTER})");
    Regex::new(&format!("{before}|{after}")).expect("the pattern is fixed, and the tests use it")
});

/// Each sum in `text`, as it is written there.
pub fn all(text: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let mut from = 0;
    while let Some(price) = PRICE.find_at(text, from) {
        // In "2 $30.00" the sign belongs to the number after it.
        let sign = price.as_str().chars().next_back().filter(|c| !c.is_alphanumeric());
        if let Some(sign) = sign.filter(|_| text[price.end()..].starts_with(|c: char| c.is_ascii_digit())) {
            from = price.end() - sign.len_utf8();
            continue;
        }
        found.push(price.as_str());
        from = price.end();
    }
    found
}

/// Whether `word` is a currency's code, in any letter case.
pub fn is_currency_code(word: &str) -> bool {
    CODES.split('|').any(|code| code.eq_ignore_ascii_case(word))
}

/// `text` without its sums.
pub fn remove(text: &str) -> String {
    all(text).into_iter().fold(text.to_owned(), |text, price| text.replacen(price, " ", 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sums_are_found_as_written() {
        for sum in ["£24.99", "$1,299.00", "1.299,00 €", "1 299,50 zł", "CHF 1'200.50", "12 USD", "3,980円", "R$ 59,90"]
        {
            assert_eq!(all(&format!("Total: {sum} today")), [sum]);
        }
        assert_eq!(all("₹1,23,456.00"), ["₹1,23,456.00"]);
    }

    #[test]
    fn right_to_left_sums_are_found() {
        for sum in ["74.00\u{A0}\u{200F}₪", "١٬٢٠٠٫٥٠ ر.س"] {
            assert_eq!(all(&format!("\u{200F}{sum}")), [sum]);
        }
    }

    #[test]
    fn a_quantity_before_a_sum_is_no_sum() {
        assert_eq!(all("Mug 2 $30.00"), ["$30.00"]);
    }

    #[test]
    fn plain_numbers_are_no_sums() {
        assert!(all("Page 2 of 10, 24.99 km, 3 kroketter, RUST 2024").is_empty());
    }
}
