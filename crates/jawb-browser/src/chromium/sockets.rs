//! Relays a WebSocket. The bytes that the page writes wait in the daemon's memory until the guard allows them.

use std::io;
use std::sync::Weak;

use jawb_protocol::facts::{Body, Request, Route};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use super::targets::Targets;
use crate::{Source, Stream};

/// A close frame and the alert that ends TLS, once they are encrypted.
const LONGEST_FAREWELL: usize = 70;

pub async fn relay(
    mut client: TcpStream,
    server: Box<dyn Stream>,
    targets: Weak<Targets>,
    session: u64,
    host: &str,
    port: u16,
) -> io::Result<()> {
    let (mut from_page, mut to_page) = client.split();
    let (mut from_server, mut to_server) = tokio::io::split(server);
    let outbound = async {
        let mut buffer = vec![0; 32 << 10];
        let mut handshake = None;
        loop {
            let length = from_page.read(&mut buffer).await?;
            let bytes = &buffer[..length];
            if bytes.is_empty() {
                return Ok(());
            }
            let request = handshake.get_or_insert_with(|| describe(bytes, host, port));
            if !(request.url.starts_with("ws:") && is_control_frame(bytes)) {
                let Some(browser) = targets.upgrade() else { return Ok(()) };
                let sources = browser.socket_sources(session, host, port);
                if is_farewell(bytes, &sources) {
                    return Ok(());
                }
                let verdict = browser.guard.socket(request.clone(), sources);
                drop(browser);
                let may_send = verdict.await;
                // The sources are looked up again, since Chromium may have reported a new socket only meanwhile.
                let sources = targets.upgrade().map(|browser| browser.socket_sources(session, host, port));
                for tab in sources.into_iter().flatten().filter_map(|source| source.tab) {
                    tab.note_socket_write_judged();
                }
                if !may_send {
                    return Ok(());
                }
            }
            to_server.write_all(bytes).await?;
        }
    };
    tokio::select! {
        ended = outbound => ended,
        ended = tokio::io::copy(&mut from_server, &mut to_page) => ended.map(drop),
    }
}

/// Describes a socket from the first bytes that the page wrote. For an encrypted socket, only the host is known.
fn describe(first: &[u8], host: &str, port: u16) -> Request {
    let head = String::from_utf8_lossy(first);
    let path = head.strip_prefix("GET ").and_then(|rest| rest.split(' ').next());
    let host = if host.contains(':') { format!("[{host}]") } else { host.into() };
    let headers = head.lines().filter(|_| path.is_some()).filter_map(|line| line.split_once(": "));
    Request {
        id: String::new(),
        method: "GET".into(),
        url: path.map_or(format!("wss://{host}:{port}/"), |path| format!("ws://{host}:{port}{path}")),
        headers: headers.map(|(name, value)| (name.to_lowercase(), value.into())).collect(),
        body: Body::None,
        route: Route::Socket,
        is_redirect: false,
    }
}

/// Whether `bytes` are exactly one pong frame or close frame. The browser sends those by itself.
fn is_control_frame(bytes: &[u8]) -> bool {
    matches!(bytes, [0x88 | 0x8A, length @ 0x80..=0xFD, rest @ ..] if rest.len() == usize::from(length - 0x80) + 4)
}

/// Whether `bytes` are what the browser writes to close the encrypted socket of a page that is being left. They cannot
/// be read, so they are not sent. Nobody is asked about them either, and the server sees the connection end.
fn is_farewell(bytes: &[u8], sources: &[Source]) -> bool {
    let is_encrypted_data = bytes.first() == Some(&0x17);
    let is_leaving = |source: &Source| source.tab.as_ref().is_some_and(|tab| tab.is_navigating());
    is_encrypted_data && bytes.len() <= LONGEST_FAREWELL && sources.iter().all(is_leaving)
}
