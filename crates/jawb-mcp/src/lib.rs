//! `jawb mcp`: each tool call is an ordinary command through the SDK. It decides nothing, and cannot answer a hold.

mod call;
mod dialect;
mod extensions;
mod files;
mod invitation;
mod reply;
mod results;
mod running;
mod schema;
mod server;
mod tools;
mod transcript;
mod transport;

use std::path::PathBuf;
use std::time::Duration;

use jawb_sdk::Client;
use jawb_sdk::protocol::{Code, Error, Options, PendingId, Result};
use rmcp::ServiceExt;

pub use self::results::Results;

/// Starts the desktop app for a hold if it is not running, and gives its address.
pub type AddressOfApp = fn(&Client, &PendingId) -> Option<String>;

/// How the server was started.
pub struct Setup {
    /// It names the agent.
    pub client: Client,
    /// What each call has unless it says otherwise.
    pub options: Options,
    /// Whether to offer the tools for media, scripts, dragging and emulation too.
    pub all_tools: bool,
    pub results: Results,
    /// How soon every call returns. Without it, that is limited only for a host that gets text.
    pub return_within: Option<Duration>,
    pub address_of_app: AddressOfApp,
    /// A file to which both directions are added.
    pub transcript: Option<PathBuf>,
}

/// Serves stdin and stdout until stdin closes.
pub fn serve(setup: Setup) -> Result<()> {
    let transcript = setup.transcript.as_deref().map(transcript::Transcript::open).transpose()?;
    let failed = |cause: String| Error::new(Code::Usage, format!("the MCP server stopped: {cause}"), "Start it again.");
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_time().build().map_err(|own| failed(own.to_string()))?;
    let served = runtime.block_on(async {
        let stdio = transport::Stdio::start(transcript);
        let drained = stdio.drained();
        let served = match server::Server::new(setup).serve(stdio).await {
            Ok(running) => running.waiting().await.map(drop).map_err(|error| failed(error.to_string())),
            Err(rmcp::service::ServerInitializeError::ConnectionClosed(_)) => Ok(()),
            Err(error) => Err(failed(error.to_string())),
        };
        drained.await;
        served
    });
    // A call that is still blocked has had its time.
    runtime.shutdown_background();
    served
}
