//! Remembers that a tab has held a vault secret, or text that a person typed.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use super::Node;

/// A popup shares both flags with the tab that opened it, because the two pages can script each other.
#[derive(Default)]
pub struct Secrets {
    had_secret: Arc<AtomicBool>,
    /// A person's typing is tracked separately, because no mask knows what the person typed.
    had_person: Arc<AtomicBool>,
    /// The fields of this tab that have been filled with a vault secret.
    filled_fields: Mutex<HashSet<Node>>,
}

impl Secrets {
    /// The record for a tab that this tab opens.
    pub fn for_popup(&self) -> Self {
        Self { had_secret: self.had_secret.clone(), had_person: self.had_person.clone(), ..Self::default() }
    }

    pub fn note_filled(&self, field: Node) {
        self.had_secret.store(true, Ordering::SeqCst);
        self.filled_fields.lock().insert(field);
    }

    pub fn note_person(&self) {
        self.had_secret.store(true, Ordering::SeqCst);
        self.had_person.store(true, Ordering::SeqCst);
    }

    /// Whether the page may hold a vault secret, or something that a person typed.
    pub fn has_had_secret(&self) -> bool {
        self.had_secret.load(Ordering::SeqCst)
    }

    pub fn has_had_person(&self) -> bool {
        self.had_person.load(Ordering::SeqCst)
    }

    pub fn was_filled(&self, field: Node) -> bool {
        self.filled_fields.lock().contains(&field)
    }

    pub fn filled_fields(&self) -> HashSet<Node> {
        self.filled_fields.lock().clone()
    }
}
