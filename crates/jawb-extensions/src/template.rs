//! `{{input.NAME}}` in a workflow's steps. The input stays data: it can be no part of a selector, or of an address's form.

use jawb_protocol::text::excerpt;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value};

pub(crate) const IN_AN_ADDRESS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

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
    let mut pieces = text.split("{{");
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for (index, piece) in pieces.enumerate() {
        let named =
            piece.split_once("}}").and_then(|(inside, rest)| Some((inside.trim().strip_prefix("input.")?, rest)));
        let (name, rest) = named.ok_or("a placeholder is written {{input.NAME}}")?;
        let given = match input.get(name) {
            Some(Value::String(text)) => text.clone(),
            Some(plain @ (Value::Number(_) | Value::Bool(_))) => plain.to_string(),
            _ => return Err(format!("the input has no text, number or truth value called {}", excerpt(name))),
        };
        let leads = index == 0 && filled.is_empty();
        let is_selector = key == "css"
            || (key == "wait" && ["element", "gone"].iter().any(|kind| text.to_lowercase().starts_with(kind)));
        match key {
            _ if is_selector && !(leads && rest.is_empty()) => {
                return Err("input cannot be part of a selector; use text or role".into());
            }
            "open" if leads => {
                filled.push_str(if rest.starts_with('/') { given.trim_end_matches('/') } else { &given })
            }
            "open" if matches!(&*given, "." | "..") => return Err(format!("{name} cannot be {given} in an address")),
            "open" => filled.extend(utf8_percent_encode(&given, IN_AN_ADDRESS)),
            _ => filled.push_str(&given),
        }
        filled.push_str(rest);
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
        fn input_stays_data(given in r"[a-z/?#&=%. {}]{0,8}(\{\{input\.q\}\})?.{3,6}") {
            let input = Map::from_iter([("q".into(), given.clone().into())]);
            let step = fill(&json!({ "open": "http://a/b/{{input.q}}?q={{ input.q }}", "value": "<{{input.q}}>" }), &input).unwrap();
            let url = url::Url::parse(step["open"].as_str().unwrap()).unwrap();
            prop_assert_eq!(url.path_segments().unwrap().count(), 2);
            prop_assert_eq!(url.query_pairs().collect::<Vec<_>>(), [("q".into(), given.as_str().into())]);
            prop_assert_eq!(&step["value"], &format!("<{given}>"));
            let selector = json!({ "css": "a[b={{input.q}}]" });
            prop_assert!(fill(&selector, &input).is_err());
        }
    }
}
