//! Hides known secret values, including the encodings in which pages commonly echo a value.

use std::borrow::Cow;
use std::collections::{HashMap, VecDeque};
use std::sync::LazyLock;

use base64::prelude::{BASE64_STANDARD_NO_PAD, Engine};
use jawb_protocol::text::MASK;
use regex::Regex;
use serde_json::Value;

/// A shorter value is not masked in other letter cases or in base64, because those would match unrelated text.
const MIN_DISTINCT_LENGTH: usize = 6;
/// What a person has typed is masked from this many characters on. Anything shorter is on every page.
const MIN_TYPED_CHARS: usize = 3;
const MAX_RECENT_VALUES: usize = 200;

/// The fields of an envelope that are never masked. They hold only jawb's words, ids or raw bytes.
///
/// Masking a short secret here could corrupt an id, or hide from a person what they are asked to approve. `content` is
/// in the list because it is formatted from values that are already masked.
const UNMASKED_FIELDS: &str = "access action agent amount changes class client closed code command confirm_token \
    confirmed_via content current data decision digest ending hidden hint hint_parts id kind level media opener outcome pending picture profile \
    reason role route sameSite session site source state states tab trace_id trust type";
/// The fields in which the page chooses the keys as well as the values. Everything in these fields is masked.
const PAGE_DEFINED_FIELDS: [&str; 4] = ["body", "returned", "input_schema", "headers"];
static ID: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\b(?:[td]_[0-9a-f]{8}|pc_[0-9a-f]{12}|ct_[0-9a-f]{32})\b").expect("the pattern is valid")
});

/// A set of secret values to hide.
#[derive(Default, Clone)]
pub struct Mask {
    secrets: Vec<Secret>,
    /// The values from `add_among_latest`, oldest first. Only these values are ever forgotten.
    recent: VecDeque<String>,
    /// What each place that a person types into holds. It has no pattern while it is too short to be masked.
    typed: HashMap<String, (String, Option<Regex>)>,
}

#[derive(Clone)]
struct Secret {
    value: String,
    /// Matches every spelling of `value`.
    pattern: Regex,
}

/// A pattern that matches `c` unchanged, percent-encoded once or twice, or escaped for JSON or HTML.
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
    let plain = regex::escape(&c.to_string());
    let code = u32::from(c);
    if c.is_ascii_alphanumeric() {
        plain
    } else {
        format!(r"(?:{percent}|{units}|&#0*{code};|&#x(?i:{code:x});{named}|\\?{plain})")
    }
}

/// A pattern that matches every spelling of `value`, unless `value` is blank or too long to search for.
fn pattern_for(value: &str) -> Option<String> {
    let distinct = value.len() >= MIN_DISTINCT_LENGTH;
    // A field may format a number by putting separators between groups of digits.
    let is_number = distinct && value.chars().all(|c| c.is_ascii_digit() || c == ' ' || c == '-');
    let parts: Vec<_> = value.chars().filter(|c| !is_number || c.is_ascii_digit()).map(spellings).collect();
    if parts.is_empty() {
        return None;
    }
    let pattern = parts.join(if is_number { "(?:[ +-]|%20)?" } else { "" });
    if distinct {
        return Some(format!("(?i:{pattern})|{}=*", regex::escape(&BASE64_STANDARD_NO_PAD.encode(value))));
    }
    Some(pattern)
}

/// The pattern for something that a person has typed. A short word is masked only where it stands by itself.
fn pattern_for_typed(value: &str) -> Option<Regex> {
    let pattern = pattern_for(value).filter(|_| value.chars().count() >= MIN_TYPED_CHARS)?;
    let is_short_word = value.len() < MIN_DISTINCT_LENGTH && value.chars().all(|c| c.is_ascii_alphabetic());
    Regex::new(&if is_short_word { format!(r"(?i-u:\b{pattern}\b)") } else { pattern }).ok()
}

impl Mask {
    /// Hides `value` from now on. Returns false if the value is blank or too long to search for.
    pub fn add(&mut self, value: &str) -> bool {
        let value = value.trim();
        if self.secrets.iter().any(|secret| secret.value == value) {
            return true;
        }
        let Some(pattern) = pattern_for(value).and_then(|pattern| Regex::new(&pattern).ok()) else { return false };
        self.secrets.push(Secret { value: value.into(), pattern });
        // A page may show only one line of a value that has several, so each line is hidden too.
        for line in value.lines() {
            if line != value && line.trim().len() >= MIN_DISTINCT_LENGTH {
                self.add(line);
            }
        }
        true
    }

    /// Hides `value` until it is no longer among the latest 200 that were added this way.
    pub fn add_among_latest(&mut self, value: &str) {
        self.recent.retain(|known| known != value.trim());
        if self.add(value) {
            self.recent.push_back(value.trim().into());
        }
        if self.recent.len() > MAX_RECENT_VALUES
            && let Some(oldest) = self.recent.pop_front()
        {
            self.secrets.retain(|secret| secret.value != oldest);
        }
    }

    /// Hides `value` in place of what a person had typed into `place` before.
    pub fn set_typed(&mut self, place: &str, value: &str) {
        let value = value.trim();
        let known = self.typed.values().find(|(other, _)| other == value).cloned();
        self.typed.insert(place.into(), known.unwrap_or_else(|| (value.into(), pattern_for_typed(value))));
    }

    /// What a person has typed into `place`.
    pub fn typed(&self, place: &str) -> &str {
        self.typed.get(place).map_or("", |(value, _)| value)
    }

    /// Whether there are no values to hide.
    pub fn is_empty(&self) -> bool {
        self.secrets.is_empty() && self.typed.is_empty()
    }

    /// Masks the secrets in the strings of an answer, or of a part of an answer. Ids that jawb made are left intact.
    pub fn apply_to_answer(&self, answer: &mut Value) {
        match answer {
            Value::String(text) => {
                let mut ids = ID.find_iter(text).map(|id| id.as_str());
                *text = ID.split(text).map(|part| self.apply(part) + ids.next().unwrap_or_default()).collect();
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.apply_to_answer(item)),
            Value::Object(fields) => {
                for (name, field) in
                    fields.iter_mut().filter(|(name, _)| !UNMASKED_FIELDS.split(' ').any(|unmasked| unmasked == *name))
                {
                    if PAGE_DEFINED_FIELDS.contains(&name.as_str()) {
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

    /// Returns `text` with every secret masked.
    pub fn apply<'a>(&self, text: &'a str) -> Cow<'a, str> {
        // Find all matches in the original text first. Otherwise masking one secret could split an overlapping secret.
        let typed = self.typed.values().filter_map(|(_, pattern)| pattern.as_ref());
        let patterns = self.secrets.iter().map(|secret| &secret.pattern).chain(typed);
        let mut found: Vec<_> = patterns.flat_map(|pattern| pattern.find_iter(text)).collect();
        if found.is_empty() {
            return text.into();
        }
        found.sort_by_key(regex::Match::start);
        let mut masked = String::new();
        let mut done = 0;
        for secret in found {
            // A match that overlaps the previous match only extends the part that is already masked.
            if secret.start() >= done {
                masked += &text[done..secret.start()];
                masked += MASK;
            }
            done = done.max(secret.end());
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
        for number in 0..=super::MAX_RECENT_VALUES {
            mask.add_among_latest(&format!("<{number}>"));
        }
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

    #[test]
    fn what_is_being_typed_replaces_its_earlier_form_and_a_short_word_is_masked_only_whole() {
        let mut mask = Mask::default();
        for typed in ["k", "ket", "kettle7"] {
            mask.set_typed("password", typed);
        }
        mask.set_typed("user", "ann");
        assert_eq!(mask.apply("Ann, annual ket: kettle7"), format!("{MASK}, annual ket: {MASK}"));
    }
}
