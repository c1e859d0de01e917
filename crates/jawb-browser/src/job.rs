//! One command's deadline and warnings.

use std::time::Duration;

use jawb_protocol::Warning;
use parking_lot::Mutex;
use tokio::time::Instant;

/// What is kept of a deadline for building the answer.
const RESERVE: Duration = Duration::from_millis(400);

/// What every step of one command shares.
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

    /// When it must end.
    pub fn deadline(&self) -> Instant {
        self.began + self.timeout
    }

    /// How long it was given.
    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// When a wait of `wanted` should give up, so that there is still time to say why.
    pub fn patience(&self, wanted: Duration) -> Instant {
        (Instant::now() + wanted).min(self.deadline() - RESERVE.min(self.timeout / 4))
    }

    /// Adds a warning, unless it is already there.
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
