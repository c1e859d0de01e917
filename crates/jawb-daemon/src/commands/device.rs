//! `viewport` and `emulate`.

use jawb_protocol::commands::{Emulate, Emulated, Viewport};
use jawb_protocol::{Class, Result};

use crate::call::Call;
use crate::pipeline::Handler;

impl Handler for Viewport {
    const CLASS: Class = Class::Interact;

    async fn run(self, call: &Call) -> Result<Emulated> {
        call.note_values([self.size.clone()]);
        call.tab().await?.viewport(&self.size, &call.job).await
    }
}

impl Handler for Emulate {
    const CLASS: Class = Class::Interact;

    async fn run(self, call: &Call) -> Result<Emulated> {
        call.note_values([serde_json::json!(self).to_string()]);
        call.tab().await?.emulate(&self, &call.job).await
    }
}
