//! Hides known secret values, in each form in which a page commonly hands one back.

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use jawb_protocol::text::MASK;
use regex::{Regex, RegexBuilder};

/// Shorter than this, a value's other letter cases and its base64 are too likely to be something else.
const DISTINCT: usize = 6;
const MOST_VALUES: usize = 200;

/// The values to hide.
#[derive(Default, Clone)]
pub struct Mask(Vec<(String, Regex)>);

/// A pattern for `c`: as it is, percent-encoded once or twice, or escaped for JSON or HTML.
fn spellings(c: char) -> String {
    let percent: String = c.to_string().bytes().map(|byte| format!("%(?:25)?(?i:{byte:02x})")).collect();
    let units: String = c.encode_utf16(&mut [0; 2]).iter().map(|unit| format!(r"\\u(?i:{unit:04x})")).collect();
    let named = match c {
        ' ' => r"|\+|\s+",
        '\n' => r"|\\n|\s*",
        '&' => "|&amp;",
        '<' => "|&lt;",
        '>' => "|&gt;",
        '"' => "|&quot;",
        _ => "",
    };
    let (plain, code) = (regex::escape(&c.to_string()), u32::from(c));
    if c.is_ascii_alphanumeric() {
        plain
    } else {
        format!(r"(?:{percent}|{units}|&#0*{code};|&#x(?i:{code:x});{named}|\\?{plain})")
    }
}

impl Mask {
    /// Hides `value` from now on. It returns false for one that is blank, or too long to search for.
    pub fn add(&mut self, value: &str) -> bool {
        let value = value.trim();
        if self.0.iter().any(|(known, _)| known == value) {
            return true;
        }
        let distinct = value.len() >= DISTINCT;
        // A field may set a number's digits in groups.
        let is_number = distinct && value.chars().all(|c| c.is_ascii_digit() || c == ' ' || c == '-');
        let parts: Vec<_> = value.chars().filter(|c| !is_number || c.is_ascii_digit()).map(spellings).collect();
        let mut pattern = parts.join(if is_number { "(?:[ +-]|%20)?" } else { "" });
        if distinct {
            pattern = format!("(?i:{pattern})|{}=*", regex::escape(&BASE64_STANDARD_NO_PAD.encode(value)));
        }
        let Some(pattern) = RegexBuilder::new(&pattern).build().ok().filter(|_| !parts.is_empty()) else {
            return false;
        };
        // The longest comes first, since another may be part of it.
        let place = self.0.partition_point(|(known, _)| known.len() > value.len());
        self.0.insert(place, (value.into(), pattern));
        true
    }

    /// Whether it holds as many values as are worth searching for.
    pub fn is_full(&self) -> bool {
        self.0.len() >= MOST_VALUES
    }

    /// Whether it hides nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `text` without the values.
    pub fn apply<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.0.iter().fold(text.into(), |text, (_, pattern)| match pattern.is_match(&text) {
            true => pattern.replace_all(&text, MASK).into_owned().into(),
            false => text,
        })
    }
}

#[cfg(test)]
mod tests {
    use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(proptest::test_runner::Config { cases: 200, ..crate::seeded() })]

        #[test]
        fn every_common_spelling_is_masked_whole(secret in "[a-z][a-zA-Z0-9 &%\"\\\\/+=é😀.*]{5,12}[a-z]") {
            let mut mask = Mask::default();
            prop_assert!(mask.add(&secret));
            let json = serde_json::json!(secret).to_string();
            for spelling in [
                secret.clone(),
                secret.to_uppercase(),
                utf8_percent_encode(&secret, NON_ALPHANUMERIC).to_string(),
                url::form_urlencoded::byte_serialize(secret.as_bytes()).collect(),
                json[1..json.len() - 1].into(),
                base64::prelude::BASE64_STANDARD.encode(&secret),
            ] {
                prop_assert_eq!(mask.apply(&format!("<{spelling}>")).into_owned(), "<••••>");
            }
        }
    }

    #[test]
    fn a_number_is_masked_in_groups_and_a_longer_value_before_its_part() {
        let mut mask = Mask::default();
        assert!(mask.add("4242424242424242") && mask.add("ab") && mask.add("abcd") && !mask.add(" "));
        assert_eq!(mask.apply("4242 4242 4242 4242, abcd, ab, AB"), "••••, ••••, ••••, AB");
    }
}
