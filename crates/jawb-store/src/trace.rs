//! The trace. It names sites and controls, so without a key to encrypt it, it stays in memory.

use std::collections::VecDeque;

use jawb_protocol::TabId;
use jawb_protocol::commands::Step;
use parking_lot::Mutex;

const MOST_STEPS: usize = 10_000;
const OLDEST_MS: u64 = 7 * 24 * 3600 * 1000;

/// The latest steps, bounded by count and age.
#[derive(Default)]
pub struct TraceLog(Mutex<VecDeque<Step>>);

impl TraceLog {
    /// Adds a step.
    pub fn record(&self, step: Step) {
        let mut steps = self.0.lock();
        while steps.len() >= MOST_STEPS || steps.front().is_some_and(|old| old.time_ms + OLDEST_MS < step.time_ms) {
            steps.pop_front();
        }
        steps.push_back(step);
    }

    /// The last `count` steps, of `tab` if one is given, oldest first.
    pub fn last(&self, count: usize, tab: Option<&TabId>) -> Vec<Step> {
        let steps = self.0.lock();
        let wanted = steps.iter().rev().filter(|step| tab.is_none() || step.tab.as_ref() == tab);
        let mut last: Vec<_> = wanted.take(count).cloned().collect();
        last.reverse();
        last
    }

    /// Forgets every step, and says how many there were.
    pub fn clear(&self) -> usize {
        std::mem::take(&mut *self.0.lock()).len()
    }
}
