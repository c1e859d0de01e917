//! Tickets for the downloads that commands have released. A ticket lets a client fetch the bytes as a stream.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use jawb_browser::KeptFile;
use jawb_protocol::{Code, Error, Result, random_hex};
use parking_lot::Mutex;

use super::owner::Owner;

const LIFETIME: Duration = Duration::from_secs(60);

struct Ticket {
    owner: Owner,
    file: Arc<dyn KeptFile>,
}

#[derive(Default)]
pub struct Tickets(Arc<Mutex<HashMap<String, Ticket>>>);

impl Tickets {
    pub fn issue(&self, owner: Owner, file: Arc<dyn KeptFile>) -> String {
        let id = random_hex(16);
        self.0.lock().insert(id.clone(), Ticket { owner, file });
        let (tickets, expiring) = (self.0.clone(), id.clone());
        tokio::spawn(async move {
            tokio::time::sleep(LIFETIME).await;
            tickets.lock().remove(&expiring);
        });
        id
    }

    /// Spends the ticket, and gives its file if the ticket is `owner`'s.
    pub fn redeem(&self, id: &str, owner: &Owner) -> Result<Arc<dyn KeptFile>> {
        let ticket = self.0.lock().remove(id).filter(|ticket| ticket.owner == *owner);
        ticket.map(|ticket| ticket.file).ok_or_else(|| {
            Error::new(
                Code::NotFound,
                "that ticket is unknown, spent or expired",
                "Send the command again for a new one.",
            )
        })
    }
}
