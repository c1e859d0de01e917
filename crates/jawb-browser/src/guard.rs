//! What the browser asks of the policy.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use jawb_protocol::Result;
use jawb_protocol::facts::{Field, Request};
use tokio::io::{AsyncRead, AsyncWrite};

use crate::{Paused, Tab};

/// A connection to a server.
pub trait Stream: AsyncRead + AsyncWrite + Send + Unpin {}

impl<T: AsyncRead + AsyncWrite + Send + Unpin> Stream for T {}

/// Gives the bytes of a download that has been put away, and may block. Dropping it removes them.
pub type KeptFile = dyn Fn() -> Result<Vec<u8>> + Send + Sync;

/// What a connection is for. Each has its own port at the proxy, which is how the proxy knows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    /// `http://`
    Plain,
    /// `https://`
    Secure,
    /// `ws://` and `wss://`
    Socket,
}

/// Where a request comes from, as far as that is known.
#[derive(Clone, Default)]
pub struct Source {
    /// Its tab. A shared or service worker has none, nor has a page that has gone.
    pub tab: Option<Arc<Tab>>,
    /// The id of its session.
    pub session: Option<u64>,
    /// The addresses of the page, the frame or worker, and the redirect that it comes from.
    pub pages: Vec<String>,
}

/// Decides what the browser may do. Its methods must not block: some run on the thread that reads Chromium.
pub trait Guard: Send + Sync + 'static {
    /// Decides on a request, now or later. One that is dropped is refused.
    fn request(&self, paused: Paused);

    /// Whether bytes that a page has written to a WebSocket may go on. If not, the connection is cut.
    fn socket(&self, request: Request, sources: Vec<Source>) -> BoxFuture<'static, bool>;

    /// Whether a dialog that the agent wants to accept may be accepted. It stays open until then.
    fn dialog(&self, tab: Arc<Tab>, message: String) -> BoxFuture<'static, bool>;

    /// Opens a connection for the browser, which has no other way out. `host` has not been resolved.
    fn connect(&self, host: String, port: u16, lane: Lane) -> BoxFuture<'static, Result<Box<dyn Stream>>>;

    /// Says that jawb has begun, or ceased, to listen on a loopback port.
    fn own_port(&self, port: u16, listening: bool);

    /// Whether what a field holds must be masked.
    fn is_secret(&self, field: &Field) -> bool;

    /// Whether a header of this name carries a credential.
    fn names_credential(&self, name: &str) -> bool;

    /// An address, a body or a log line without the credentials that it holds.
    fn redact(&self, text: &str) -> String;

    /// `text` without the vault's secrets. Nothing that the policy judges may pass through this.
    fn conceal(&self, text: &str) -> String;

    /// Whether [`Self::conceal`] has anything to look for.
    fn has_secrets(&self) -> bool;

    /// Puts a download away. Unlike the other methods, it may block.
    fn keep_download(&self, bytes: &[u8]) -> Result<Arc<KeptFile>>;

    /// The media type of a download that may be kept without a confirm.
    fn harmless_type(&self, name: &str, bytes: &[u8]) -> Option<&'static str>;
}
