//! `{{input.NAME}}` in a workflow's steps. The input stays data: it can be no part of a selector, or of an address's form.

use jawb_protocol::text::excerpt;
use percent_encoding::utf8_percent_encode;
use serde_json::{Map, Value};

use crate::placeholder::{IN_AN_ADDRESS, Piece, in_a_path, pieces, scalar};

/// `step` with each placeholder replaced by what `input` has.
pub fn fill(step: &Value, input: &Map<String, Value>) -> Result<Value, String> {
    fill_under("", step, input)
}

fn fill_under(key: &str, value: &Value, input: &Map<String, Value>) -> Result<Value, String> {
    match value {
        Value::String(text) => fill_text(key, text, input).map(Value::from),
        Value::Array(items) => items.iter().map(|item| fill_under(key, item, input)).collect(),
        Value::Object(fields) => {
            fields.iter().map(|(key, own)| Ok((key.clone(), fill_under(key, own, input)?))).collect()
        }
        other => Ok(other.clone()),
    }
}

fn fill_text(key: &str, text: &str, input: &Map<String, Value>) -> Result<String, String> {
    let mut pieces = pieces(text)?;
    pieces.retain(|piece| !matches!(piece, Piece::Text("")));
    let waits_for = |kind| key == "wait" && text.trim_start().to_lowercase().starts_with(kind);
    let is_selector = key == "css" || waits_for("element") || waits_for("gone");
    let mut filled = String::new();
    for (index, piece) in pieces.iter().enumerate() {
        let name = match *piece {
            Piece::Text(text) => {
                filled += text;
                continue;
            }
            Piece::Input(name) => name,
            Piece::Secret(_) => return Err("a step takes a secret only by fill_secret".into()),
        };
        let given = scalar(input.get(name).ok_or_else(|| format!("the input has no {}", excerpt(name)))?, name)?;
        let is_before_slash = matches!(pieces.get(index + 1), Some(Piece::Text(rest)) if rest.starts_with('/'));
        filled += &match key {
            _ if is_selector && pieces.len() > 1 => {
                return Err("input cannot be part of a selector; use text or role".into());
            }
            "open" if index == 0 && is_before_slash => given.trim_end_matches('/').into(),
            "open" if index > 0 && filled.contains(['?', '#']) => {
                utf8_percent_encode(&given, IN_AN_ADDRESS).to_string()
            }
            "open" if index > 0 => in_a_path(&given, name)?,
            _ => given,
        };
    }
    Ok(filled)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use serde_json::json;

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), ..Config::default() })]

        #[test]
        fn input_stays_data(given in r"(a[/?#&=%. {}]){0,4}(\{\{input\.q\}\})?a[^/\\]{3,6}") {
            let input = Map::from_iter([("q".into(), given.clone().into())]);
            let step = fill(&json!({ "open": "http://a/b/{{input.q}}?q={{ input.q }}", "value": "<{{input.q}}>" }), &input).unwrap();
            let url = url::Url::parse(step["open"].as_str().unwrap()).unwrap();
            prop_assert_eq!(url.path_segments().unwrap().count(), 2);
            prop_assert_eq!(url.query_pairs().collect::<Vec<_>>(), [("q".into(), given.as_str().into())]);
            prop_assert_eq!(&step["value"], &format!("<{given}>"));
            let selector = json!({ "css": "a[b={{input.q}}]" });
            prop_assert!(fill(&selector, &input).is_err());
            let spaced = json!({ "wait": " Element:a[b={{input.q}}]" });
            prop_assert!(fill(&spaced, &input).is_err());
            let (climbing, step) = (Map::from_iter([("q".into(), format!("../{given}").into())]), json!({ "open": "/b/{{input.q}}" }));
            prop_assert!(fill(&step, &climbing).is_err());
        }
    }
}
