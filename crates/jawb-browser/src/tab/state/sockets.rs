//! What a tab's WebSockets write. The page reports a write at once, but its bytes reach the guard by way of Chromium's
//! network process. A command waits for that, so that it can answer with the hold that the write raises.

use tokio::time::Instant;

#[derive(Default)]
pub struct Sockets {
    last_reported: Option<Instant>,
    last_judged: Option<Instant>,
}

impl Sockets {
    /// The page has opened a socket or sent a message.
    pub fn note_reported(&mut self) {
        self.last_reported = Some(Instant::now());
    }

    /// The guard has judged a write, or a socket has closed and will bring none.
    pub fn note_judged(&mut self) {
        self.last_judged = Some(Instant::now());
    }

    /// Whether the page has written at or after `since`, and nothing has been judged in that time. Writes are not
    /// matched one to one, since the bytes may be encrypted and may overtake their report.
    pub fn has_write_on_its_way(&self, since: Instant) -> bool {
        self.last_reported >= Some(since) && self.last_judged < Some(since)
    }
}
