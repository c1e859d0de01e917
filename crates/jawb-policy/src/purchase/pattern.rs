//! The patterns of `data/calls.toml`, which explains their form.

use serde::Deserialize;
use wildmatch::WildMatch;

/// One pattern. A request matches if it meets every condition.
#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern {
    /// Without one, the pattern stands for every write.
    pub method: Option<String>,
    pub conditions: Vec<Condition>,
}

pub enum Condition {
    /// The last segments of the path.
    PathEnd(Vec<WildMatch>),
    /// Segments in a row, anywhere in the path.
    PathPart(Vec<WildMatch>),
    /// A parameter of the query, and its value.
    Parameter(String, WildMatch),
    /// A field of the body or the query, and its value.
    Field(String, WildMatch),
    /// A field that must be there, with any value.
    HasField(String),
    /// A field that must not be there.
    NoField(String),
    /// A header, and its value.
    Header(String, WildMatch),
    /// The name or the field of a GraphQL mutation.
    Operation(WildMatch),
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut pattern = Self { method: None, conditions: Vec::new() };
        for word in text.split_whitespace() {
            if word.chars().all(|c| c.is_ascii_uppercase()) {
                pattern.method = Some(word.into());
            } else {
                pattern.conditions.push(Condition::parse(word).ok_or(format!("{word} is no condition"))?);
            }
        }
        if pattern.conditions.is_empty() { Err(format!("{text} has no condition")) } else { Ok(pattern) }
    }
}

impl Condition {
    fn parse(word: &str) -> Option<Self> {
        let name_and_value = |text: &str| {
            let (name, value) = text.split_once('=').unwrap_or((text, "*"));
            (name.to_owned(), WildMatch::new_case_insensitive(value))
        };
        if let Some(path) = word.strip_prefix('/') {
            let segments = |path: &str| path.split('/').map(WildMatch::new_case_insensitive).collect();
            return Some(match path.strip_suffix("/**") {
                Some(part) => Self::PathPart(segments(part)),
                None => Self::PathEnd(segments(path)),
            });
        }
        if let Some((name, value)) = word.strip_prefix('?').map(name_and_value) {
            return Some(Self::Parameter(name, value));
        }
        let (kind, rest) = word.split_once(':')?;
        let (name, value) = name_and_value(rest);
        match kind {
            "field" if rest.contains('=') => Some(Self::Field(name, value)),
            "field" => Some(Self::HasField(name)),
            "without" => Some(Self::NoField(name)),
            "header" => Some(Self::Header(name, value)),
            "op" => Some(Self::Operation(WildMatch::new_case_insensitive(rest))),
            _ => None,
        }
    }
}
