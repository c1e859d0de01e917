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

/// A stored download. Dropping it deletes the download.
pub trait KeptFile: Send + Sync {
    /// Its size in bytes.
    fn size(&self) -> u64;

    /// One piece of it, counted from 0. After the last piece, this is empty. It may block.
    fn piece(&self, index: u64) -> Result<Vec<u8>>;
}

/// The kind of traffic that a connection carries. The proxy has one port for each kind, and tells them apart by port.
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
    /// The request's tab. Shared workers, service workers and pages that have closed have no tab.
    pub tab: Option<Arc<Tab>>,
    /// The id of the request's session.
    pub session: Option<u64>,
    /// The addresses that the request comes from: the page, the frame or worker, and the previous hop of a redirect.
    pub pages: Vec<String>,
}

/// Decides what the browser may do. The methods must not block, because some run on the thread that reads Chromium's
/// messages.
pub trait Guard: Send + Sync + 'static {
    /// Decides on a request, now or later. Dropping `paused` refuses the request.
    fn request(&self, paused: Paused);

    /// Whether the bytes that a page has written to a WebSocket may be sent. If not, the connection is closed.
    fn socket(&self, request: Request, sources: Vec<Source>) -> BoxFuture<'static, bool>;

    /// Whether the agent may accept a dialog. The dialog stays open until the verdict arrives.
    fn dialog(&self, tab: Arc<Tab>, message: String) -> BoxFuture<'static, bool>;

    /// Whether a person has taken the tab over, and so answers its dialogs and prompts.
    fn is_with_person(&self, tab: &Tab) -> bool;

    /// Opens a connection for the browser, which has no other route to the network. `host` has not been resolved.
    fn connect(&self, host: String, port: u16, lane: Lane) -> BoxFuture<'static, Result<Box<dyn Stream>>>;

    /// Reports that jawb has started or stopped listening on a loopback port.
    fn own_port(&self, port: u16, listening: bool);

    /// Whether the value of a field must be masked.
    fn is_secret(&self, field: &Field) -> bool;

    /// Whether a header of this name carries a credential.
    fn names_credential(&self, name: &str) -> bool;

    /// Removes the credentials from an address, a body or a log line.
    fn redact(&self, text: &str) -> String;

    /// Masks the vault's secrets in `text`. Text that the policy will judge must never be masked.
    fn conceal(&self, text: &str) -> String;

    /// Whether [`Self::conceal`] has anything to look for.
    fn has_secrets(&self) -> bool;

    /// Stores a download. Unlike the other methods, this one may block.
    fn keep_download(&self, source: &mut dyn std::io::Read) -> Result<Arc<dyn KeptFile>>;

    /// The media type of a download that begins with `bytes`, if the download is harmless enough to keep without a person's confirmation.
    fn harmless_type(&self, name: &str, bytes: &[u8]) -> Option<&'static str>;
}
