//! Puts a page's rows together into tables.

use jawb_protocol::facts::ViewBlock;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Table {
    /// The nearest heading before it.
    pub heading: Option<String>,
    /// The name of each column, or nothing if the table has no headers.
    pub columns: Vec<String>,
    /// All rows have the same length.
    pub rows: Vec<Vec<String>>,
    /// For a grid that draws only some of its rows, which those are.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drawn: Option<String>,
}

pub fn all_in(blocks: &[ViewBlock]) -> Vec<Table> {
    let mut tables = Vec::new();
    let mut listed = std::collections::HashSet::new();
    let mut heading = None;
    for (index, block) in blocks.iter().enumerate() {
        if block.kind == "heading" {
            heading = Some(&block.text);
        }
        if let Some(number) = block.table.filter(|number| listed.insert(*number)) {
            tables.push(Table { heading: heading.cloned(), ..starting_at(&blocks[index..], number) });
        }
    }
    tables
}

/// The table with this `number`. Other blocks may lie between its rows, such as the details of an expanded row.
pub fn starting_at(blocks: &[ViewBlock], number: usize) -> Table {
    let is_row = |block: &ViewBlock| block.table == Some(number);
    let all: Vec<_> = blocks.iter().filter(|block| is_row(block)).collect();
    let width = all.iter().map(|row| row.cells.len()).max().unwrap_or_default();
    let (headers, body) = all.split_at(all.iter().take_while(|row| row.header).count());
    let padded =
        |row: &&ViewBlock| row.cells.iter().cloned().chain(std::iter::repeat(String::new())).take(width).collect();
    let next = blocks.iter().rposition(is_row).and_then(|last| blocks.get(last + 1));
    Table {
        heading: None,
        columns: if headers.is_empty() {
            Vec::new()
        } else {
            (0..width).map(|column| name_of(column, headers)).collect()
        },
        rows: body.iter().map(padded).collect(),
        drawn: next.filter(|next| next.kind == "drawn").map(|note| note.text.clone()),
    }
}

/// The headers above a column, from top to bottom. One that spans rows is given once.
fn name_of(column: usize, headers: &[&ViewBlock]) -> String {
    let mut parts: Vec<&str> = headers.iter().filter_map(|row| row.cells.get(column)).map(String::as_str).collect();
    parts.retain(|part| !part.is_empty());
    parts.dedup();
    parts.join(" / ")
}
