//! Relays an HTTP or HTTPS connection, and keeps Chromium from sending a request twice once the connection is retired.
//!
//! When a connection that Chromium has reused closes without an answer, Chromium sends the request again, even a POST.
//! It does not do so on a new connection, or after a TLS error. Retiring uses one of those facts for each protocol:
//!
//! - An HTTP/1.1 connection is closed when the browser begins its next request, and none of that request is forwarded.
//!   Chromium then sends the request on a new connection.
//! - An HTTP/2 connection keeps running, because closing it would break or repeat the other requests that share it.
//!   When the server closes it, the browser is given a TLS error instead of a close.
//!
//! Nothing is decrypted. The type and the length of each TLS record are enough to follow a connection.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};
use tokio::net::TcpStream;

use super::tls::{Record, Records};
use crate::{Lane, Stream};

const REQUEST_BUFFER_BYTES: usize = 32 << 10;
/// Only as much of this is touched as a response fills.
const RESPONSE_BUFFER_BYTES: usize = 256 << 10;
/// Chromium's HTTP/2 preface makes a record of about 90 bytes. Its shortest HTTP/1.1 request is well over this length.
const LONGEST_HTTP2_PREFACE: usize = 150;
/// How long a record that may be a closing alert is held back, to see whether the server closes the connection.
const CLOSE_FOLLOWS_ALERT_WITHIN: Duration = Duration::from_secs(1);
/// How long the browser is given to read a TLS error and close its end.
const BROWSER_CLOSES_WITHIN: Duration = Duration::from_secs(5);
/// How long the browser is given to read what came before a server's reset. A reset discards what is still unsent.
const BROWSER_READS_WITHIN: Duration = Duration::from_secs(1);
/// Bytes that are no TLS record, and are enough to spoil the longest record that is partly sent.
static INVALID_TLS: [u8; 20 << 10] = [0xFF; 20 << 10];

/// One connection from the browser to a server.
pub struct Connection {
    pub host: String,
    pub port: u16,
    traffic: Mutex<Traffic>,
    /// The count of bytes from servers, which the connections of a session share.
    bytes_received: Arc<AtomicU64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// The TLS handshake, before the browser's ChangeCipherSpec record.
    Greeting,
    /// The TLS handshake, before the browser's Finished message.
    Finishing,
    /// The connection is ready, and the browser has sent nothing on it.
    Unused,
    Http1,
    Http2,
}

/// What is known about a connection from the bytes that have passed.
struct Traffic {
    stage: Stage,
    /// The browser's TLS records. This is `None` for plain HTTP.
    records: Option<Records>,
    server_spoke_last: bool,
    retired: bool,
    /// A connection that is retired during its handshake was opened for a request that is still waiting. That request
    /// would fail if the connection closed, and Chromium never repeats it, so it may pass.
    allows_first_request: bool,
}

impl Traffic {
    fn new(lane: Lane) -> Self {
        let is_encrypted = lane == Lane::Secure;
        Self {
            stage: if is_encrypted { Stage::Greeting } else { Stage::Unused },
            records: is_encrypted.then(Records::default),
            server_spoke_last: false,
            retired: false,
            allows_first_request: false,
        }
    }

    fn retire(&mut self) {
        self.retired = true;
        self.allows_first_request |= matches!(self.stage, Stage::Greeting | Stage::Finishing);
    }

    /// Notes bytes that the browser has written, and returns whether they may be forwarded.
    fn browser_wrote(&mut self, bytes: &[u8]) -> bool {
        match self.records.as_mut().map(|records| records.read(bytes)) {
            Some(records) => records.iter().all(|record| self.browser_wrote_record(record)),
            None => self.browser_wrote_http1(),
        }
    }

    fn browser_wrote_record(&mut self, record: &Record) -> bool {
        match self.stage {
            Stage::Greeting if record.is_change_cipher_spec() => self.stage = Stage::Finishing,
            Stage::Finishing if record.may_be_finished() => self.stage = Stage::Unused,
            Stage::Unused if record.is_data() && record.length <= LONGEST_HTTP2_PREFACE => self.stage = Stage::Http2,
            Stage::Unused | Stage::Http1 if record.is_data() => return self.browser_wrote_http1(),
            _ => {}
        }
        true
    }

    fn browser_wrote_http1(&mut self) -> bool {
        let is_first_request = self.stage == Stage::Unused;
        // If the browser also spoke last, these bytes continue an upload.
        let begins_request = is_first_request || self.server_spoke_last;
        self.stage = Stage::Http1;
        self.server_spoke_last = false;
        !self.retired || !begins_request || (is_first_request && self.allows_first_request)
    }
}

impl Connection {
    pub fn new(host: String, port: u16, lane: Lane, bytes_received: Arc<AtomicU64>) -> Self {
        Self { host, port, traffic: Mutex::new(Traffic::new(lane)), bytes_received }
    }

    pub fn retire(&self) {
        self.traffic.lock().retire();
    }

    fn is_retired_http2(&self) -> bool {
        let traffic = self.traffic.lock();
        traffic.retired && traffic.stage == Stage::Http2
    }

    fn may_be_in_http1_response(&self) -> bool {
        let traffic = self.traffic.lock();
        traffic.stage == Stage::Http1 && traffic.server_spoke_last
    }

    /// Relays until the connection ends. `before_tls_error` is called if a server's close is turned into a TLS error.
    pub async fn relay(&self, mut browser: TcpStream, server: impl Stream, before_tls_error: impl FnOnce()) {
        let (mut from_browser, mut to_browser) = browser.split();
        let (from_server, to_server) = tokio::io::split(server);
        // Either direction ends with an error if the whole connection must end.
        let ended = tokio::try_join!(
            self.forward_requests(&mut from_browser, to_server),
            self.forward_responses(from_server, &mut to_browser)
        );
        if self.is_retired_http2() {
            before_tls_error();
            // Closing with unread bytes would reset the connection, and the reset could overtake the error.
            let ending = async {
                to_browser.write_all(&INVALID_TLS).await?;
                tokio::io::copy(&mut from_browser, &mut tokio::io::sink()).await
            };
            let _ = tokio::time::timeout(BROWSER_CLOSES_WITHIN, ending).await;
        } else if ended.is_err() && self.may_be_in_http1_response() {
            // A response without a length ends when its connection closes. Only a reset tells Chromium that it broke off.
            let _ = tokio::time::timeout(BROWSER_READS_WITHIN, from_browser.read_u8()).await;
            let _ = browser.set_zero_linger();
        }
    }

    async fn forward_requests(
        &self,
        mut browser: impl AsyncRead + Unpin,
        mut server: impl AsyncWrite + Unpin,
    ) -> io::Result<()> {
        let mut buffer = vec![0; REQUEST_BUFFER_BYTES];
        loop {
            let length = browser.read(&mut buffer).await?;
            if length == 0 {
                return server.shutdown().await;
            }
            if !self.traffic.lock().browser_wrote(&buffer[..length]) {
                return Err(io::ErrorKind::ConnectionAborted.into());
            }
            server.write_all(&buffer[..length]).await?;
            server.flush().await?;
        }
    }

    async fn forward_responses(
        &self,
        server: impl AsyncRead + Unpin,
        mut browser: impl AsyncWrite + Unpin,
    ) -> io::Result<()> {
        let mut server = BufReader::new(server);
        let mut records = self.traffic.lock().records.is_some().then(Records::default);
        let mut buffer = Vec::with_capacity(RESPONSE_BUFFER_BYTES);
        loop {
            buffer.clear();
            let length = server.read_buf(&mut buffer).await?;
            if length == 0 && self.is_retired_http2() {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            if length == 0 {
                return browser.shutdown().await;
            }
            self.traffic.lock().server_spoke_last = true;
            self.bytes_received.fetch_add(length as u64, Ordering::SeqCst);
            let mut bytes = &buffer[..];
            let last_record = records.as_mut().and_then(|records| records.read(bytes).pop());

            // Chromium takes a closing alert for a close, so such an alert must not reach it.
            if let Some(alert) = last_record.filter(|record| record.may_be_alert() && self.is_retired_http2()) {
                let (before, body) = bytes.split_at(alert.body_offset);
                browser.write_all(before).await?;
                if let Ok(next) = tokio::time::timeout(CLOSE_FOLLOWS_ALERT_WITHIN, server.fill_buf()).await
                    && next?.is_empty()
                {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
                bytes = body;
            }
            browser.write_all(bytes).await?;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The type and length of the records that a browser sends in a handshake.
    const HANDSHAKES: [&[(u8, u16)]; 4] = [
        // TLS 1.3, without and with a second ClientHello.
        &[(22, 1800), (20, 1), (23, 53)],
        &[(22, 1800), (20, 1), (22, 600), (23, 53)],
        // TLS 1.2, in full and resumed.
        &[(22, 1800), (22, 37), (20, 1), (22, 40)],
        &[(22, 1800), (20, 1), (22, 40)],
    ];
    const REQUEST: (u8, u16) = (23, 500);
    const HTTP2_PREFACE: (u8, u16) = (23, 87);

    fn write(traffic: &mut Traffic, (kind, length): (u8, u16)) -> bool {
        traffic.browser_wrote(&[&[kind, 3, 3], &length.to_be_bytes()[..], &vec![0; length.into()]].concat())
    }

    fn after(records: &[(u8, u16)]) -> Traffic {
        let mut traffic = Traffic::new(Lane::Secure);
        assert!(records.iter().all(|record| write(&mut traffic, *record)));
        traffic
    }

    #[test]
    fn a_retired_connection_finishes_its_upload_and_takes_no_further_request() {
        let mut traffic = Traffic::new(Lane::Plain);
        assert!(traffic.browser_wrote(b"POST / HTTP/1.1"));
        traffic.retire();
        assert!(traffic.browser_wrote(b"the rest of the body"));
        traffic.server_spoke_last = true;
        assert!(!traffic.browser_wrote(b"POST / HTTP/1.1"));
    }

    #[test]
    fn a_retired_connection_that_was_idle_from_the_start_takes_no_request() {
        for handshake in HANDSHAKES {
            let mut traffic = after(handshake);
            traffic.retire();
            assert!(!write(&mut traffic, REQUEST), "{handshake:?}");
        }
    }

    #[test]
    fn a_connection_that_is_retired_during_its_handshake_takes_one_request() {
        for handshake in HANDSHAKES {
            let (finished, earlier) = handshake.split_last().unwrap();
            let mut traffic = after(earlier);
            traffic.retire();
            traffic.server_spoke_last = true;
            assert!(write(&mut traffic, *finished) && write(&mut traffic, REQUEST), "{handshake:?}");
            traffic.server_spoke_last = true;
            assert!(!write(&mut traffic, REQUEST), "{handshake:?}");
        }
    }

    #[test]
    fn a_retired_http2_connection_keeps_running() {
        for handshake in HANDSHAKES {
            let mut traffic = after(&[handshake, &[HTTP2_PREFACE]].concat());
            traffic.retire();
            traffic.server_spoke_last = true;
            assert!(write(&mut traffic, REQUEST), "{handshake:?}");
        }
    }
}
