//! Follows what a person types into a tab, and has it masked key by key. A page may send it on or close at any key.
//!
//! Two things are masked, because neither is enough. A field's value has the person's corrections, but a page that sends
//! a code at its last digit may be gone before that can be read. A run of keys has a code that is spread over six fields.

use std::collections::HashMap;
use std::sync::Arc;

use jawb_protocol::{TabId, random_hex};
use parking_lot::Mutex;

use super::masks::Masks;

/// A longer text is masked in pieces of this many characters.
const LONGEST_RUN: usize = 500;

pub struct Typing {
    masks: Arc<Masks>,
    runs: Mutex<HashMap<TabId, Run>>,
}

/// The characters that have been typed in a row.
#[derive(Default)]
struct Run {
    /// Its name among the masks, or empty before its first character.
    place: String,
    text: String,
    /// Whether the last field took one character, so that the run goes on in the next box even after a click.
    is_in_boxes: bool,
}

impl Typing {
    pub fn new(masks: Arc<Masks>) -> Self {
        Self { masks, runs: Mutex::default() }
    }

    /// Changes the run of `tab`, and masks it as it is then.
    fn change_run(&self, tab: &TabId, change: impl FnOnce(&mut String)) {
        let (place, text) = {
            let mut runs = self.runs.lock();
            let run = runs.entry(tab.clone()).or_default();
            if run.place.is_empty() || run.text.len() > LONGEST_RUN {
                *run = Run { place: random_hex(8), ..Run::default() };
            }
            change(&mut run.text);
            (run.place.clone(), run.text.clone())
        };
        self.masks.set_typed_by_person(&place, &text);
    }

    /// The person types or pastes `text` at the caret.
    pub fn add(&self, tab: &TabId, text: &str) {
        if text.chars().count() > 1 {
            self.add_whole(tab, text);
        }
        if !text.contains(['\n', '\r']) && text.len() <= LONGEST_RUN {
            self.change_run(tab, |run| run.push_str(text));
        }
    }

    /// The person gives a text all at once, as to a prompt.
    pub fn add_whole(&self, tab: &TabId, text: &str) {
        self.runs.lock().entry(tab.clone()).or_default();
        for line in text.lines() {
            for piece in line.chars().collect::<Vec<_>>().chunks(LONGEST_RUN) {
                self.masks.set_typed_by_person(&random_hex(8), &String::from_iter(piece));
            }
        }
    }

    /// The person presses Backspace.
    pub fn erase(&self, tab: &TabId) {
        self.change_run(tab, |run| {
            run.pop();
        });
    }

    /// The person moves the caret or the focus.
    pub fn end_run(&self, tab: &TabId) {
        if let Some(run) = self.runs.lock().get_mut(tab).filter(|run| !run.is_in_boxes) {
            *run = Run::default();
        }
    }

    /// The field with this identity holds `value` now.
    pub fn note_field(&self, tab: &TabId, (document, key): (u64, u32), value: &str) {
        self.runs.lock().entry(tab.clone()).or_default().is_in_boxes = value.chars().count() == 1;
        let start: String = value.chars().take(LONGEST_RUN).collect();
        self.masks.set_typed_by_person(&format!("{tab} {document} {key}"), &start);
    }

    /// Whether the person has typed into `tab` since it was last handed back.
    pub fn has_typed_in(&self, tab: &TabId) -> bool {
        self.runs.lock().contains_key(tab)
    }

    /// The tab has been handed back. What was typed stays masked.
    pub fn forget(&self, tab: &TabId) {
        self.runs.lock().remove(tab);
    }
}
