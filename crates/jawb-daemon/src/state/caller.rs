//! Who has sent a command.

use std::sync::Arc;

use super::keys::Key;
use super::owner::Owner;
use super::runs::Run;

#[derive(Clone, Default)]
pub struct Caller {
    pub owner: Owner,
    /// Whether it has the confirmer's token, and so speaks for a person.
    pub is_person: bool,
    /// What the program calls itself.
    pub client: Option<String>,
    /// The name by which this call can be canceled.
    pub call_name: Option<String>,
    /// Whether it fetches a download by a ticket, and not inside an answer.
    pub wants_tickets: bool,
    /// With a key: what its installation calls itself.
    pub installation: String,
}

impl Caller {
    pub fn key(&self) -> Option<&Arc<Key>> {
        self.owner.key()
    }

    pub fn run(&self) -> Option<&Arc<Run>> {
        self.owner.run()
    }
}
