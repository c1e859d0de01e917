//! A declarative reader: for each key of its output, a rule that picks blocks of the page.

use std::collections::{BTreeMap, HashMap};

use jawb_protocol::facts::{View, ViewBlock};
use regex::{Regex, RegexBuilder};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::tables;

/// One entry of `[tools.fields]`.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    #[serde(rename = "type")]
    kind: Option<Kind>,
    level: Option<u8>,
    /// Only the sections whose heading has these words.
    under: Option<String>,
    pattern: Option<Pattern>,
    #[serde(default)]
    value: Take,
    /// Whether to give a list of all matches, and not the first.
    #[serde(default)]
    all: bool,
}

#[derive(Clone, Copy, Deserialize, serde::Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Heading,
    Paragraph,
    Item,
    Row,
    Code,
}

/// What a rule makes of a block.
#[derive(Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Take {
    #[default]
    Text,
    Number,
    /// Each of its links.
    Link,
    /// Its cells, by the names of their columns.
    Row,
}

#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
struct Pattern(Regex);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(pattern: String) -> Result<Self, String> {
        let built = RegexBuilder::new(&pattern).size_limit(1 << 20).build();
        built
            .map(Self)
            .map_err(|error| format!("the pattern cannot be used: {}", error.to_string().lines().last().unwrap_or("")))
    }
}

/// The output of a reader with these rules. A key whose rule matches nothing is left out, unless it is a list.
pub fn apply(rules: &BTreeMap<String, Rule>, view: &View) -> Value {
    let mut columns = HashMap::new();
    for (index, block) in view.blocks.iter().enumerate() {
        if let Some(table) = block.table {
            columns.entry(table).or_insert_with(|| tables::starting_at(&view.blocks[index..], table).columns);
        }
    }
    let mut output = Map::new();
    for (key, rule) in rules {
        let mut values = rule.blocks_in(view).flat_map(|block| rule.values_of(block, &columns));
        let value = if rule.all { Some(values.collect()) } else { values.next() };
        output.extend(value.map(|value| (key.clone(), value)));
    }
    output.into()
}

impl Rule {
    fn blocks_in<'a>(&'a self, view: &'a View) -> impl Iterator<Item = &'a ViewBlock> {
        let kind = self.kind.as_ref().map(jawb_protocol::wire_name);
        let words = self.under.as_ref().map(|words| words.to_lowercase());
        // The level of the heading whose section this is, while that is a wanted one.
        let mut section: Option<u8> = None;
        view.blocks.iter().filter(move |block| {
            if let (Some(words), Some(level)) = (&words, block.level)
                && section.is_none_or(|outer| level <= outer)
            {
                section = block.text.to_lowercase().contains(words).then_some(level);
                return false;
            }
            (words.is_none() || section.is_some())
                && kind.as_ref().is_none_or(|kind| *kind == block.kind)
                && self.level.is_none_or(|level| block.level == Some(level))
        })
    }

    fn values_of(&self, block: &ViewBlock, columns: &HashMap<usize, Vec<String>>) -> Vec<Value> {
        let Some(text) = self.matched(&block.text) else { return Vec::new() };
        match self.value {
            Take::Text => vec![text.into()],
            Take::Number => number_in(text).into_iter().collect(),
            Take::Link => block.links.iter().map(|link| json!(link)).collect(),
            Take::Row => {
                let names = block.table.filter(|_| !block.header).and_then(|table| columns.get(&table));
                names.map(|names| record(names, &block.cells)).into_iter().collect()
            }
        }
    }

    /// The pattern's first group in `text`, or else all that it matches.
    fn matched<'a>(&self, text: &'a str) -> Option<&'a str> {
        let Some(Pattern(pattern)) = &self.pattern else { return Some(text) };
        let groups = pattern.captures(text)?;
        Some(groups.get(1).or(groups.get(0))?.as_str())
    }
}

/// `text` as a number. `1,234` means different things in different countries, so a number with a comma is not taken.
fn number_in(text: &str) -> Option<Value> {
    serde_json::from_str::<serde_json::Number>(text.trim()).ok().map(Value::Number)
}

/// A column without a name of its own goes by its number.
fn record(names: &[String], cells: &[String]) -> Value {
    let mut record = Map::new();
    for (index, cell) in cells.iter().enumerate() {
        let name = names.get(index).filter(|name| !name.is_empty() && !record.contains_key(*name));
        record.insert(name.cloned().unwrap_or_else(|| (index + 1).to_string()), cell.as_str().into());
    }
    record.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rules_pick_by_section_kind_and_pattern() {
        let blocks = json!([
            { "type": "heading", "level": 1, "text": "Soup" },
            { "type": "paragraph", "text": "Serves 1,5 or so" },
            { "type": "paragraph", "text": "Serves 4" },
            { "type": "heading", "level": 2, "text": "INGREDIENTS" },
            { "type": "item", "text": "Leeks" },
            { "type": "heading", "level": 3, "text": "For the stock" },
            { "type": "item", "text": "Water" },
            { "type": "heading", "level": 2, "text": "Method" },
            { "type": "item", "text": "Boil" },
            { "type": "row", "table": 1, "header": true, "text": "", "cells": ["Per", "Per", ""] },
            { "type": "row", "table": 1, "text": "", "cells": ["a", "b", "c"] },
        ]);
        let rules = json!({
            "serves": { "pattern": "Serves (\\S+)", "value": "number" },
            "ingredients": { "under": "Ingredients", "type": "item", "all": true },
            "rows": { "value": "row", "all": true },
            "absent": { "type": "code" },
        });
        let view = View { blocks: serde_json::from_value(blocks).unwrap(), ..View::default() };
        let expected =
            json!({ "serves": 4, "ingredients": ["Leeks", "Water"], "rows": [{ "Per": "a", "2": "b", "3": "c" }] });
        assert_eq!(apply(&serde_json::from_value(rules).unwrap(), &view), expected);
    }
}
