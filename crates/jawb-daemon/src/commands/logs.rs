//! `console` and `network`. They take no turn, so they answer while the tab is busy or stuck.

use jawb_protocol::Result;
use jawb_protocol::commands::{Console, Messages, Network, Requests};

use crate::call::Call;
use crate::handler::Handler;

impl Handler for Console {
    async fn run(self, call: &Call) -> Result<Messages> {
        Ok(call.tab_without_waiting()?.console(&self))
    }
}

impl Handler for Network {
    async fn run(self, call: &Call) -> Result<Requests> {
        call.tab_without_waiting()?.network(&self).await
    }
}
