//! The requests that can change something on a server, for as long as no answer to them has been seen.

use jawb_protocol::text::cut;
use tokio::time::Instant;

use crate::origin::origin_of;

const MOST_WRITES: usize = 500;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// The guard has not yet let it go.
    Paused,
    Sent,
    /// It was sent, and at this time it failed or its page went away.
    Lost(Instant),
}

struct Write {
    /// The id that Chromium's `Network` events give it.
    id: String,
    frame: String,
    origin: Option<String>,
    /// Its method, and its address without the query.
    name: String,
    stage: Stage,
}

/// Oldest first.
#[derive(Default)]
pub struct Writes(Vec<Write>);

impl Writes {
    pub fn paused(&mut self, id: &str, frame: &str, method: &str, url: &str) {
        if self.0.len() >= MOST_WRITES {
            self.0.remove(0);
        }
        let name = cut(&format!("{method} {}", url.split(['?', '#']).next().unwrap_or_default()), 2000);
        self.0.push(Write { id: id.into(), frame: frame.into(), origin: origin_of(url), name, stage: Stage::Paused });
    }

    pub fn sent(&mut self, id: &str) {
        if let Some(write) = self.0.iter_mut().find(|write| write.id == id) {
            write.stage = Stage::Sent;
        }
    }

    /// Forgets a request that has been answered, or that will never be sent.
    pub fn forget(&mut self, id: &str) {
        self.0.retain(|write| write.id != id);
    }

    pub fn failed(&mut self, id: &str) {
        self.lose(|write| write.id == id);
    }

    /// Records that a frame has gone. Chromium may report no more about the frame's requests.
    pub fn frame_gone(&mut self, frame: &str) {
        self.lose(|write| write.frame == frame);
    }

    /// Records that the page has gone, with all its frames.
    pub fn page_gone(&mut self) {
        self.lose(|_| true);
    }

    fn lose(&mut self, is_affected: impl Fn(&Write) -> bool) {
        self.0.retain(|write| write.stage != Stage::Paused || !is_affected(write));
        for write in &mut self.0 {
            if write.stage == Stage::Sent && is_affected(write) {
                write.stage = Stage::Lost(Instant::now());
            }
        }
    }

    /// The name of the oldest request that was sent, has no answer, and had not ended by `began`.
    pub fn unanswered_since(&self, began: Instant) -> Option<&str> {
        let unanswered = self.0.iter().find(|write| match write.stage {
            Stage::Paused => false,
            Stage::Sent => true,
            Stage::Lost(when) => when >= began,
        });
        unanswered.map(|write| write.name.as_str())
    }

    /// How many requests to `origin` are paused, or are waiting for an answer.
    pub fn open_to(&self, origin: &str) -> usize {
        let open = self.0.iter().filter(|write| matches!(write.stage, Stage::Paused | Stage::Sent));
        open.filter(|write| write.origin.as_deref() == Some(origin)).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHOP: &str = "https://shop.example";

    fn paused_order() -> Writes {
        let mut writes = Writes::default();
        writes.paused("1", "main", "POST", "https://shop.example/order?token=x");
        writes
    }

    #[test]
    fn a_write_that_was_never_sent_is_open_but_not_unanswered() {
        let began = Instant::now();
        let mut writes = paused_order();
        assert_eq!((writes.open_to(SHOP), writes.unanswered_since(began)), (1, None));
        writes.failed("1");
        assert_eq!((writes.open_to(SHOP), writes.unanswered_since(began)), (0, None));
    }

    #[test]
    fn a_write_that_was_sent_stays_unanswered_after_its_page_has_gone() {
        let began = Instant::now();
        let mut writes = paused_order();
        writes.sent("1");
        writes.page_gone();
        assert_eq!(
            (writes.open_to(SHOP), writes.unanswered_since(began)),
            (0, Some("POST https://shop.example/order"))
        );
        assert_eq!(writes.unanswered_since(Instant::now() + std::time::Duration::from_secs(1)), None);
    }
}
