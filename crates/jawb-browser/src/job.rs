//! One command's deadline and warnings.

use std::time::Duration;

use jawb_protocol::Warning;
use parking_lot::Mutex;
use tokio::time::Instant;

/// The part of the time limit that is kept back for building the answer.
const RESERVE: Duration = Duration::from_millis(400);

/// The deadline and the warnings that all the steps of one command share.
pub struct Job {
    began: Instant,
    timeout: Duration,
    warnings: Mutex<Vec<Warning>>,
}

impl Job {
    /// A job that must end within `timeout`.
    pub fn new(timeout: Duration) -> Self {
        Self { began: Instant::now(), timeout, warnings: Mutex::default() }
    }

    /// When the command must end.
    pub fn deadline(&self) -> Instant {
        self.began + self.timeout
    }

    /// How long the command was given.
    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// When a wait of length `wanted` should give up. This is early enough for the command to report why it gave up.
    pub fn patience(&self, wanted: Duration) -> Instant {
        (Instant::now() + wanted).min(self.deadline() - RESERVE.min(self.timeout / 4))
    }

    /// Adds a warning, unless the job already has the same warning.
    pub fn warn(&self, warning: Warning) {
        let mut warnings = self.warnings.lock();
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }

    /// Takes the warnings so far.
    pub fn take_warnings(&self) -> Vec<Warning> {
        std::mem::take(&mut self.warnings.lock())
    }
}
