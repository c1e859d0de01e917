//! What the browser asks of the policy.

use futures_util::future::BoxFuture;
use jawb_protocol::Result;
use jawb_protocol::facts::Field;
use tokio::net::TcpStream;

/// A request that is paused before any of it has been sent.
pub struct Request {
    /// Where it goes.
    pub url: String,
}

/// Decides what the browser may do. Its methods must not block: some run on the thread that reads Chromium.
pub trait Guard: Send + Sync + 'static {
    /// Whether a request may be sent.
    fn request(&self, request: &Request) -> Result<()>;

    /// Opens a connection for the browser, which has no other way out. `host` has not been resolved.
    fn connect(&self, host: String, port: u16) -> BoxFuture<'static, Result<TcpStream>>;

    /// Says that jawb has begun, or ceased, to listen on a loopback port.
    fn own_port(&self, port: u16, listening: bool);

    /// Whether what a field holds must be masked.
    fn is_secret(&self, field: &Field) -> bool;
}
