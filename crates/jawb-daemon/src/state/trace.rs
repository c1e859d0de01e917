//! Records each command, and tells those who follow the trace.

use std::sync::Arc;

use jawb_protocol::TraceId;
use jawb_protocol::commands::{Replay, Step};
use jawb_protocol::text::cut;
use jawb_store::TraceLog;
use parking_lot::Mutex;
use tokio::sync::broadcast;

use super::masks::Masks;

/// Input that is longer than this is not kept for a replay.
const MOST_REPLAY_BYTES: usize = 2000;

pub struct Trace {
    log: TraceLog,
    masks: Arc<Masks>,
    events: broadcast::Sender<Step>,
    last_step: Mutex<Option<TraceId>>,
}

impl Trace {
    pub fn new(masks: Arc<Masks>) -> Self {
        Self { log: TraceLog::default(), masks, events: broadcast::Sender::new(1024), last_step: Mutex::default() }
    }

    pub fn log(&self) -> &TraceLog {
        &self.log
    }

    /// Adds `step`, without any credential that it has.
    pub fn record(&self, mut step: Step) {
        step.url = step.url.map(|url| self.masks.redact(&url));
        if let Some(target) = &mut step.target {
            target.label = self.masks.redact(&target.label);
        }
        for replay in &mut step.replay {
            self.redact_replay(replay);
        }
        self.log.record(step.clone());
        *self.last_step.lock() = Some(step.id.clone());
        // This fails only if nobody follows the trace.
        let _ = self.events.send(step);
    }

    fn redact_replay(&self, replay: &mut Replay) {
        let is_too_long = replay.values.iter().map(String::len).sum::<usize>() > MOST_REPLAY_BYTES;
        if replay.withheld || is_too_long || replay.values.iter().any(|value| self.masks.redact(value) != *value) {
            replay.withheld = true;
            replay.values.clear();
        }
        for target in replay.target.iter_mut().chain(&mut replay.to) {
            for name in [&mut target.text, &mut target.role, &mut target.css].into_iter().flatten() {
                *name = cut(&self.masks.redact(name), 500);
            }
        }
    }

    pub fn follow(&self) -> broadcast::Receiver<Step> {
        self.events.subscribe()
    }

    pub fn last_step(&self) -> Option<TraceId> {
        self.last_step.lock().clone()
    }
}
