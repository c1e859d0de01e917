//! `tools`.

use jawb_protocol::commands::{ToolList, Tools};
use jawb_protocol::{Class, Result};

use crate::pipeline::{Call, Handler};

impl Handler for Tools {
    const CLASS: Class = Class::Read;

    async fn run(self, call: &Call) -> Result<ToolList> {
        call.tab().await?.tools(self.name.as_deref(), &call.job).await
    }
}
