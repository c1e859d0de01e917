//! Readers, which turn what a person sees of a page into data. They get a [`View`], and have no way to the page.

mod csv;
mod rules;
mod tables;

use std::collections::HashSet;

use jawb_protocol::facts::View;
use serde_json::{Value, json};

pub use self::csv::to_csv;
pub use self::rules::{Rule, apply};

/// A reader that is written in Rust.
pub type BuiltIn = fn(&View) -> Value;

/// The readers that need no install.
pub const BUILT_IN: [(&str, BuiltIn); 2] = [("links", links), ("tables", tables)];

/// Every link, in reading order. A link with the words and the address of an earlier one is left out.
fn links(view: &View) -> Value {
    let mut listed = HashSet::new();
    let links: Vec<_> = view.blocks.iter().flat_map(|block| &block.links).filter(|link| listed.insert(*link)).collect();
    json!({ "links": links })
}

fn tables(view: &View) -> Value {
    json!({ "tables": tables::all_in(&view.blocks) })
}
