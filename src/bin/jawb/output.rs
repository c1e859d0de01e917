//! Prints an answer: as text, or as exactly one envelope.

use std::fmt::{self, Display};
use std::io::Write;
use std::sync::Arc;

use jawb_protocol::{Envelope, Error, Result};
use parking_lot::Mutex;
use serde::Serialize;
use serde_json::Value;

#[derive(Clone)]
pub struct Output {
    pub json: bool,
    /// In a batch with `--json`, envelopes are kept here and not printed.
    pub kept: Option<Arc<Mutex<Vec<Value>>>>,
}

/// Writes to stdout, and says whether anyone is still reading. A closed pipe is no error.
pub fn say(text: impl Display) -> bool {
    let mut stdout = std::io::stdout().lock();
    stdout.write_all(text.to_string().as_bytes()).and_then(|()| stdout.flush()).is_ok()
}

/// Writes to stderr.
pub fn tell(text: impl Display) {
    let _ = std::io::stderr().write_all(text.to_string().as_bytes());
}

impl Output {
    pub fn new(json: bool) -> Self {
        Self { json, kept: None }
    }

    /// Prints `envelope`, and returns the exit code.
    pub fn print<T: Serialize + Display>(&self, envelope: &Envelope<T>) -> u8 {
        if let Some(kept) = &self.kept {
            kept.lock().push(serde_json::json!(envelope));
        } else if self.json {
            say(serde_json::to_string(envelope).unwrap_or_default() + "\n");
        } else {
            envelope.result.as_ref().map(say);
            tell(envelope.remarks());
        }
        envelope.error.as_ref().map_or(0, |error| error.code.exit_code())
    }

    pub fn finish<T: Serialize + Display>(&self, command: &str, outcome: Result<T>) -> u8 {
        self.print(&Envelope::new(command, outcome))
    }

    pub fn fail(&self, command: &str, error: Error) -> u8 {
        self.finish::<String>(command, Err(error))
    }
}

/// A result that is only text.
#[derive(Serialize)]
pub struct Text {
    pub text: String,
}

impl Display for Text {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
