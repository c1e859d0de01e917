//! Text from a page stays text.

use jawb_protocol::text::{line, map_strings, quote, strip};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

#[test]
fn invisible_characters_are_stripped_and_counted() {
    assert_eq!(strip("a\u{200B}b\u{202E}c\u{E0041}\u{200D}d\u{FE01}\u{1b}"), ("abcd".into(), 6));
}

#[test]
fn joiners_that_spelling_needs_are_kept() {
    for text in ["👩\u{200D}👩\u{200D}👧", "🏳\u{FE0F}\u{200D}🌈", "👩🏽\u{200D}💻", "می\u{200C}خواهم", "क्\u{200D}ष"]
    {
        assert_eq!(strip(text), (text.into(), 0));
    }
}

#[test]
fn the_keys_of_json_are_text_too() {
    let mut value = serde_json::json!([{ "a\u{9B}": { "\u{E0041}b": "c\u{202E}" } }]);
    map_strings(&mut value, &mut line);
    assert_eq!(value, serde_json::json!([{ "a": { "b": "c" } }]));
}

#[test]
fn a_run_of_joiners_carries_nothing() {
    assert_eq!(strip("ی\u{200C}\u{200D}\u{200C}خ"), ("ی\u{200C}خ".into(), 2));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn quoted_text_is_one_json_string_without_controls(text in "(?s).*|[\"\\\\\n\x1b\u{2028}a]*") {
        let quoted = quote(&text);
        prop_assert!(!quoted.chars().any(char::is_control));
        prop_assert_eq!(serde_json::from_str::<String>(&quoted).unwrap(), strip(&text).0);
    }
}
