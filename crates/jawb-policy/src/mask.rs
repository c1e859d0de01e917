//! Hides known secret values, in each form in which a page commonly hands one back.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use jawb_protocol::text::MASK;
use regex::{Regex, RegexBuilder};
use serde_json::Value;

/// Shorter than this, a value's other letter cases and its base64 are too likely to be something else.
const DISTINCT: usize = 6;
const MOST_VALUES: usize = 200;

/// The fields of an envelope that hold only jawb's own words and ids, or bytes. A short secret must not change them, nor
/// hide from a person what they are asked to approve. `content` is formatted from values that were masked before.
const OWN_FIELDS: &str = "access action agent amount changes class client closed code command confirm_token \
    confirmed_via content current data decision digest hidden hint hint_parts id kind level media opener outcome pending profile \
    reason role route sameSite session site source state states tab trace_id trust type";
/// The fields in which a page chooses the keys too.
const OPEN_FIELDS: [&str; 4] = ["body", "returned", "input_schema", "headers"];
static ID: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\b(?:[td]_[0-9a-f]{8}|pc_[0-9a-f]{12}|ct_[0-9a-f]{32})\b").expect("the pattern is valid")
});

/// The values to hide; and those of them that may be forgotten, the oldest first.
#[derive(Default, Clone)]
pub struct Mask(Vec<(String, Regex)>, VecDeque<String>);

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
        self.0.push((value.into(), pattern));
        // A long value may be shown only as far as one of its lines.
        value
            .lines()
            .filter(|line| *line != value && line.trim().len() >= DISTINCT)
            .for_each(|line| _ = self.add(line));
        true
    }

    /// Hides `value` until it is no longer among the latest 200 that were added this way.
    pub fn add_among_latest(&mut self, value: &str) {
        self.1.retain(|known| known != value.trim());
        if self.add(value) {
            self.1.push_back(value.trim().into());
        }
        if let Some(oldest) = (self.1.len() > MOST_VALUES).then(|| self.1.pop_front()).flatten() {
            self.0.retain(|(known, _)| *known != oldest);
        }
    }

    /// Whether it hides nothing.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Takes the values out of the strings of an answer, or of part of one.
    pub fn apply_to_answer(&self, answer: &mut Value) {
        match answer {
            Value::String(text) => {
                let mut ids = ID.find_iter(text).map(|id| id.as_str());
                *text = ID.split(text).map(|part| self.apply(part) + ids.next().unwrap_or_default()).collect();
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.apply_to_answer(item)),
            Value::Object(fields) => {
                for (name, field) in
                    fields.iter_mut().filter(|(name, _)| !OWN_FIELDS.split(' ').any(|own| own == *name))
                {
                    if OPEN_FIELDS.contains(&name.as_str()) {
                        self.apply_to_all(field)
                    } else {
                        self.apply_to_answer(field)
                    }
                }
            }
            _ => {}
        }
    }

    fn apply_to_all(&self, value: &mut Value) {
        match value {
            Value::String(text) => *text = self.apply(text).into(),
            Value::Number(number) if self.apply(&number.to_string()).contains(MASK) => *value = MASK.into(),
            Value::Array(items) => items.iter_mut().for_each(|item| self.apply_to_all(item)),
            Value::Object(fields) => {
                fields.values_mut().for_each(|field| self.apply_to_all(field));
                *fields =
                    std::mem::take(fields).into_iter().map(|(name, field)| (self.apply(&name).into(), field)).collect();
            }
            _ => {}
        }
    }

    /// `text` without the values.
    pub fn apply<'a>(&self, text: &'a str) -> Cow<'a, str> {
        // All are looked for in the text as it is, so that masking one cannot break up another.
        let mut found: Vec<_> = self.0.iter().flat_map(|(_, pattern)| pattern.find_iter(text)).collect();
        if found.is_empty() {
            return text.into();
        }
        found.sort_by_key(regex::Match::start);
        let (mut masked, mut done) = (String::new(), 0);
        for own in found {
            masked.extend(text.get(done..own.start()).into_iter().flat_map(|before| [before, MASK]));
            done = done.max(own.end());
        }
        (masked + &text[done..]).into()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_value_that_overlaps_another_does_not_uncover_it() {
        let mut mask = super::Mask::default();
        assert!(["sk-abc123", "Your key is s", "first line\nsecond line"].iter().all(|value| mask.add(value)));
        assert_eq!(mask.apply("Your key is sk-abc123, first line…"), "••••, ••••…");
    }

    #[test]
    fn of_many_typed_values_the_latest_are_hidden() {
        let mut mask = super::Mask::default();
        (0..=super::MOST_VALUES).for_each(|number| mask.add_among_latest(&format!("<{number}>")));
        assert_eq!(mask.apply("<0> <1> <200>"), "<0> •••• ••••");
    }

    #[test]
    fn in_an_answer_a_short_value_is_masked_and_ids_and_structure_stay() {
        let mut mask = super::Mask::default();
        assert!(mask.add("e2") && mask.add("77"));
        let answer = |secret: &str, number: serde_json::Value| {
            serde_json::json!({
                "tab": "t_e2e2e2e2", "revision": 77, "elements": [{ "id": 77, "role": "e2", "label": format!("is {secret}") }],
                "message": format!("{secret} is held as pc_e2e2e2e2e277"), "returned": { "id": secret, secret: number },
            })
        };
        let mut masked = answer("e2", 77.into());
        mask.apply_to_answer(&mut masked);
        assert_eq!(masked, answer("••••", "••••".into()));
    }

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
