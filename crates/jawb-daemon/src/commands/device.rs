//! `viewport` and `emulate`.

use jawb_protocol::Result;
use jawb_protocol::commands::{Emulate, Emulated, Viewport};

use crate::call::Call;
use crate::handler::Handler;

impl Handler for Viewport {
    async fn run(self, call: &Call) -> Result<Emulated> {
        call.record.note_values([self.size.clone()]);
        call.tab().await?.viewport(&self.size, &call.job).await
    }
}

impl Handler for Emulate {
    async fn run(self, call: &Call) -> Result<Emulated> {
        call.record.note_values([serde_json::json!(self).to_string()]);
        call.tab().await?.emulate(&self, &call.job).await
    }
}
