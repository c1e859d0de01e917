//! `console` and `network`. They take no turn, so they answer while the tab is busy or stuck.

use jawb_protocol::commands::{Console, Messages, Network, Requests};
use jawb_protocol::{Class, Result};

use crate::call::Call;
use crate::pipeline::Handler;

impl Handler for Console {
    const CLASS: Class = Class::Read;

    async fn run(self, call: &Call) -> Result<Messages> {
        Ok(call.find_tab()?.console(&self))
    }
}

impl Handler for Network {
    const CLASS: Class = Class::Read;

    async fn run(self, call: &Call) -> Result<Requests> {
        call.find_tab()?.network(&self).await
    }
}
