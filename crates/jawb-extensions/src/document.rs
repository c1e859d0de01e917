//! A TOML file as JSON that still knows its lines. A byte order mark, CRLF and the letter case of keys make no difference.

use std::collections::HashMap;
use std::fmt::{self, Display};

use jawb_protocol::text::{cut, excerpt, line};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use serde_path_to_error::Segment;
use toml_edit::Item;

/// Serde's phrases, and what an author of TOML calls the same things. A single word could be one of the author's keys.
const TOML_WORDS: [(&str, &str); 5] = [
    ("unknown field", "unknown key"),
    ("missing field", "missing key"),
    ("no fields", "no keys"),
    ("a sequence", "a list"),
    ("type: sequence", "type: list"),
];

/// Something wrong in a file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Mistake {
    /// From 1.
    pub line: usize,
    pub message: String,
}

impl Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

pub struct Document {
    pub root: Value,
    /// By JSON pointer.
    lines: HashMap<String, usize>,
}

struct Reader {
    line_ends: Vec<usize>,
    lines: HashMap<String, usize>,
}

impl Reader {
    fn line(&self, span: Option<std::ops::Range<usize>>) -> Option<usize> {
        span.map(|span| self.line_ends.partition_point(|end| *end < span.start) + 1)
    }

    fn read(&mut self, item: &Item, at: &str) -> Result<Value, Mistake> {
        self.lines.extend(self.line(item.span()).map(|line| (at.to_owned(), line)));
        if let Some(table) = item.as_table_like() {
            let mut fields = Map::new();
            for (key, item) in table.iter() {
                // An API tells its fields apart by their letter case.
                let is_an_apis = at.split('/').nth(3) == Some("request") && at.split('/').count() > 4;
                let name = if is_an_apis { key.into() } else { key.to_lowercase() };
                let value = self.read(item, &format!("{at}/{name}"))?;
                if fields.insert(name, value).is_some() {
                    let line = self.line(item.span()).unwrap_or(1);
                    return Err(Mistake {
                        line,
                        message: format!("{} is there twice, in different letter case", excerpt(key)),
                    });
                }
            }
            return Ok(fields.into());
        }
        Ok(match item.as_value() {
            Some(toml_edit::Value::String(text)) => text.value().as_str().into(),
            Some(toml_edit::Value::Integer(number)) => (*number.value()).into(),
            Some(toml_edit::Value::Float(number)) => (*number.value()).into(),
            Some(toml_edit::Value::Boolean(truth)) => (*truth.value()).into(),
            Some(toml_edit::Value::Datetime(date)) => date.value().to_string().into(),
            _ => {
                let items = (0..).map_while(|index| Some((index, item.get(index)?)));
                items.map(|(index, item)| self.read(item, &format!("{at}/{index}"))).collect::<Result<_, _>>()?
            }
        })
    }
}

impl Document {
    pub fn parse(text: &str) -> Result<Self, Mistake> {
        let text = text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n");
        let mut reader =
            Reader { line_ends: text.match_indices('\n').map(|(at, _)| at).collect(), lines: HashMap::new() };
        let document = toml_edit::Document::parse(text.as_str()).map_err(|error| Mistake {
            line: reader.line(error.span()).unwrap_or(1),
            message: line(error.message()),
        })?;
        Ok(Self { root: reader.read(document.as_item(), "")?, lines: reader.lines })
    }

    /// Puts `root` in place of what was read. Each of `places` is a pointer into `root`, and the one that it comes from.
    pub fn replace(&mut self, root: Value, places: &[(&str, &str)]) {
        self.root = root;
        for (new, old) in places {
            let line = self.mistake(old, "").line;
            self.lines.insert((*new).into(), line);
        }
    }

    /// A mistake on the line of what `pointer` names, or of what holds that.
    pub fn mistake(&self, mut pointer: &str, message: impl Display) -> Mistake {
        while !self.lines.contains_key(pointer) && !pointer.is_empty() {
            pointer = pointer.rsplit_once('/').map_or("", |(outer, _)| outer);
        }
        Mistake { line: self.lines.get(pointer).copied().unwrap_or(1), message: cut(&line(&message.to_string()), 400) }
    }

    pub fn typed<T: DeserializeOwned>(&self) -> Result<T, Mistake> {
        serde_path_to_error::deserialize(&self.root).map_err(|error| {
            let part = |segment: &Segment| match segment {
                Segment::Seq { index } => format!("/{index}"),
                other => format!("/{other}"),
            };
            let message =
                TOML_WORDS.iter().fold(error.to_string(), |message, (serdes, ours)| message.replace(serdes, ours));
            self.mistake(&error.path().iter().map(part).collect::<String>(), message)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::Document;

    #[test]
    fn a_mistake_names_the_keys_as_they_were_written() {
        let Ok(document) = Document::parse("[fields]\nsequence = 1") else { panic!("it is TOML") };
        let Err(mistake) = document.typed::<BTreeMap<String, BTreeMap<String, Vec<u8>>>>() else {
            panic!("a number is no list")
        };
        assert_eq!(mistake.message, "fields.sequence: invalid type: integer `1`, expected a list");
    }
}
