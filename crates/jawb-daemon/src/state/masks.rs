//! Keeps secrets and typed passwords out of answers, logs and the trace.

use jawb_policy::credentials;
use jawb_policy::mask::Mask;
use jawb_protocol::Result;
use parking_lot::RwLock;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::failure::internal;

#[derive(Default)]
pub struct Masks {
    /// The vault's secrets that a page or an API has been given, and what people have typed into tabs.
    secrets: RwLock<Mask>,
    /// What agents have put into password and card fields. A page may send or log those under any name.
    typed: RwLock<Mask>,
}

impl Masks {
    pub fn add_secret(&self, value: &str) {
        self.secrets.write().add(value);
    }

    pub fn add_typed(&self, value: &str) {
        self.typed.write().add_among_latest(value);
    }

    /// Masks what a person has in `place` now, and the longest text that they have had there, which may be a password.
    pub fn set_typed_by_person(&self, place: &str, value: &str) {
        let mut secrets = self.secrets.write();
        let longest = format!("{place} at its longest");
        if secrets.typed(&longest).len() <= value.len() {
            secrets.set_typed(&longest, value);
        }
        secrets.set_typed(place, value);
    }

    pub fn has_secrets(&self) -> bool {
        !self.secrets.read().is_empty()
    }

    /// `text` without the vault's secrets.
    pub fn conceal(&self, text: &str) -> String {
        self.secrets.read().apply(text).into()
    }

    /// An address, a body or a log line without secrets, typed passwords or anything else that looks like a credential.
    pub fn redact(&self, text: &str) -> String {
        let concealed = self.conceal(text);
        credentials::mask(&self.typed.read().apply(&concealed))
    }

    /// An answer, or part of one, without the vault's secrets.
    pub fn conceal_answer<T: Serialize + DeserializeOwned>(&self, answer: T) -> Result<T> {
        let secrets = self.secrets.read();
        if secrets.is_empty() {
            return Ok(answer);
        }
        let masked = serde_json::to_value(answer).and_then(|mut answer| {
            secrets.apply_to_answer(&mut answer);
            serde_json::from_value(answer)
        });
        masked.map_err(|_| internal("an answer could not be masked"))
    }
}
