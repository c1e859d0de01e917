//! The placeholders of steps and of requests, and how a value goes into an address.

use jawb_protocol::text::excerpt;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

const HOW_TO_WRITE: &str = "a placeholder is written {{input.NAME}} or {{secret.NAME}}";
pub const IN_AN_ADDRESS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

pub enum Piece<'a> {
    Text(&'a str),
    Input(&'a str),
    Secret(&'a str),
}

pub fn pieces(text: &str) -> Result<Vec<Piece<'_>>, String> {
    let mut parts = text.split("{{");
    let mut pieces = vec![Piece::Text(parts.next().unwrap_or_default())];
    for part in parts {
        let named = part.split_once("}}").and_then(|(inside, rest)| Some((inside.trim().split_once('.')?, rest)));
        pieces.extend(match named {
            Some((("input", name), rest)) => [Piece::Input(name), Piece::Text(rest)],
            Some((("secret", name), rest)) => [Piece::Secret(name), Piece::Text(rest)],
            _ => return Err(HOW_TO_WRITE.into()),
        });
    }
    let is_half =
        |piece: &Piece| matches!(piece, Piece::Text(text) if text.contains("{input.") || text.contains("{secret."));
    if pieces.iter().any(is_half) { Err(HOW_TO_WRITE.into()) } else { Ok(pieces) }
}

pub fn scalar(value: &Value, name: &str) -> Result<String, String> {
    match value {
        Value::String(text) => Ok(text.clone()),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => Err(format!("{} must be text, a number or a truth value", excerpt(name))),
    }
}

/// Some servers decode a path before they resolve it, so not even an encoded `../` is sent.
pub fn in_a_path(given: &str, name: &str) -> Result<String, String> {
    if given.split(['/', '\\']).any(|part| matches!(part.split(';').next(), Some("" | "." | ".."))) {
        return Err(format!("{} cannot be {} in an address", excerpt(name), excerpt(given)));
    }
    Ok(utf8_percent_encode(given, IN_AN_ADDRESS).to_string())
}
