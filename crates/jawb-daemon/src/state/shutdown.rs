//! The two steps in which the daemon stops.

use tokio::sync::{Notify, watch};

#[derive(Default)]
pub struct Shutdown {
    request: Notify,
    port_is_closed: watch::Sender<bool>,
}

impl Shutdown {
    pub fn request(&self) {
        self.request.notify_one();
    }

    pub async fn requested(&self) {
        self.request.notified().await;
    }

    /// A client takes the closed port to mean that all is saved, so this comes after the store is closed.
    pub fn close_port(&self) {
        self.port_is_closed.send_replace(true);
    }

    pub async fn port_closed(&self) {
        let _ = self.port_is_closed.subscribe().wait_for(|is_closed| *is_closed).await;
    }
}
