//! Repairs JSON that holds half of a UTF-16 surrogate pair. A page's strings can hold one, but Rust's strings cannot.

use std::borrow::Cow;

/// Replaces the escape of each lone surrogate with the escape of U+FFFD.
pub fn repair(mut json: Cow<'_, str>) -> Cow<'_, str> {
    let unit = |json: &str, at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let mut from = 0;
    while let Some(at) = json.get(from..).and_then(|rest| rest.find('\\')).map(|found| from + found) {
        from = match unit(&json, at) {
            Some(0xD800..0xDC00) if matches!(unit(&json, at + 6), Some(0xDC00..0xE000)) => at + 12,
            Some(0xD800..0xE000) => {
                json.to_mut().replace_range(at..at + 6, "\\uFFFD");
                at + 6
            }
            _ => at + 2,
        };
    }
    json
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded())]

        #[test]
        fn any_utf16_string_is_read_as_its_lossy_form(
            units in prop::collection::vec(prop_oneof![0xD7FFu16..0xE001, Just(0x5C), Just(0x75), Just(0x64)], 0..12)
        ) {
            let escape = |unit: &u16| match unit {
                0x5C => "\\\\".to_owned(),
                0x75 | 0x64 => String::from_utf16_lossy(&[*unit]),
                _ => format!("\\u{unit:04x}"),
            };
            let json = format!("\"{}\"", units.iter().map(escape).collect::<String>());
            let read: String = serde_json::from_str(&super::repair(json.into())).unwrap();
            prop_assert_eq!(read, String::from_utf16_lossy(&units));
        }
    }
}
