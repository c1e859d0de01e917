//! Remembers that a tab has held a vault secret, or text that a person typed.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use super::Node;

/// Gives the user name and the password for HTTP authentication at an origin, if they may be sent there.
pub type Credentials = Box<dyn Fn(&str) -> Option<(String, String)> + Send + Sync>;

/// How many requests are remembered to have been given credentials.
const MOST_CHALLENGES: usize = 100;

/// A popup shares both flags with the tab that opened it, because the two pages can script each other.
#[derive(Default)]
pub struct Secrets {
    had_secret: Arc<AtomicBool>,
    /// A person's typing is tracked separately, because no mask knows what the person typed.
    had_person: Arc<AtomicBool>,
    /// The fields of this tab that have been filled with a vault secret, or that a person has typed into.
    filled_fields: Mutex<HashSet<Node>>,
    /// The latest document in which a site tool has run.
    site_tool_document: Mutex<Option<u64>>,
    credentials: Mutex<Option<Credentials>>,
    /// The latest requests that have been given the credentials.
    challenged: Mutex<VecDeque<String>>,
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

    pub fn note_sent(&self) {
        self.had_secret.store(true, Ordering::SeqCst);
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

    pub fn note_site_tool(&self, document: u64) {
        *self.site_tool_document.lock() = Some(document);
    }

    pub fn has_had_site_tool(&self, document: u64) -> bool {
        *self.site_tool_document.lock() == Some(document)
    }

    pub fn set_credentials(&self, credentials: Credentials) {
        *self.credentials.lock() = Some(credentials);
    }

    pub fn credentials_for(&self, origin: &str) -> Option<(String, String)> {
        self.credentials.lock().as_ref()?(origin)
    }

    /// Notes that a request is given the credentials. Returns false if it has had them, and so they were refused.
    pub fn note_challenge(&self, request: &str) -> bool {
        let mut challenged = self.challenged.lock();
        let is_first = !challenged.iter().any(|earlier| earlier == request);
        challenged.push_front(request.into());
        challenged.truncate(MOST_CHALLENGES);
        is_first
    }

    pub fn was_filled(&self, field: Node) -> bool {
        self.filled_fields.lock().contains(&field)
    }

    pub fn filled_fields(&self) -> HashSet<Node> {
        self.filled_fields.lock().clone()
    }
}
