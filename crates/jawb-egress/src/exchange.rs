//! Sends an HTTP request for the daemon, under the same egress rules as the browser's requests.
//!
//! The request carries no cookies and is never retried.

use std::sync::{Arc, LazyLock};

use http_body_util::{BodyExt, Full};
use hyper::body::Bytes;
use hyper::header::{CONTENT_ENCODING, HOST, LOCATION, USER_AGENT};
use jawb_browser::{Lane, Stream};
use jawb_extensions::request::Request;
use jawb_protocol::text::line;
use jawb_protocol::{Code, Error, Reason, Result, VERSION};
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::pki_types::ServerName;
use tokio_rustls::rustls::{self, ClientConfig, RootCertStore};
use url::{Position, Url};

use super::{Connection, Egress, unreachable, unreadable, web_host};

/// The TLS client that trusts the system's root certificates.
static SYSTEM_TLS: LazyLock<TlsConnector> = LazyLock::new(|| {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    #[expect(deprecated, reason = "it lacks post-quantum key exchange, and the one that has it needs CMake to build")]
    let config = ClientConfig::builder_with_provider(rustls::crypto::ring::default_provider().into());
    let config = config.with_safe_default_protocol_versions().expect("ring has the default versions");
    Arc::new(config.with_root_certificates(roots).with_no_client_auth()).into()
});

pub struct Reply {
    pub status: u16,
    pub location: Option<String>,
    /// A body that is longer than the limit is cut off soon after the limit.
    pub body: Vec<u8>,
}

pub const MAY_HAVE_ARRIVED: &str = "The write may have arrived; check that before you repeat it.";

impl Egress {
    async fn open(&self, url: &Url) -> Result<Box<dyn Stream>> {
        let (host, port) = web_host(url.as_str()).ok_or_else(|| unreadable(url.as_str()))?;
        let host = self.check_host(&host.to_string(), port)?;
        if url.scheme() == "http" {
            return Ok(self.reach(&host, port, Lane::Plain).await?.stream);
        }
        let name = ServerName::try_from(host.to_string().trim_matches(['[', ']']).to_owned());
        let name = name.map_err(|_| unreadable(url.as_str()))?;
        let Connection { mut stream, is_local } = self.reach(&host, port, Lane::Secure).await?;
        if is_local && let Some(trust) = self.rules().trust.clone() {
            match trust.to_server.connect(name.clone(), stream).await {
                Ok(secure) => return Ok(Box::new(secure)),
                Err(_) => stream = self.reach(&host, port, Lane::Secure).await?.stream,
            }
        }
        match SYSTEM_TLS.connect(name, stream).await {
            Ok(secure) => Ok(Box::new(secure)),
            Err(error) if error.kind() == std::io::ErrorKind::InvalidData => {
                let message = line(&format!("no secure connection to {host}:{port}: {error}"));
                Err(Error::new(Code::Navigation, message, "For a local server, set tls.trust.")
                    .with_reason(Reason::BadCertificate))
            }
            Err(error) => Err(unreachable(&host, port, &error)),
        }
    }

    /// Sends `request`, and reads about `max_bytes` of the reply. Redirects are not followed.
    pub async fn exchange(&self, Request { method, url, headers, body }: Request, max_bytes: usize) -> Result<Reply> {
        let authority = &url[Position::BeforeHost..Position::AfterPort];
        let broken = |cause: &dyn std::fmt::Display| {
            let message = line(&format!("the exchange with {authority} failed: {cause}"));
            let hint = if matches!(&*method, "GET" | "HEAD") { "Try again." } else { MAY_HAVE_ARRIVED };
            Error::new(Code::Navigation, message, hint).with_reason(Reason::ConnectionFailed)
        };
        let target = &url[Position::BeforePath..Position::AfterQuery];
        let mut head = hyper::Request::builder().method(method.as_str()).uri(target).header(HOST, authority);
        if headers.iter().all(|(name, _)| *name != USER_AGENT.as_str()) {
            head = head.header(USER_AGENT, format!("jawb/{VERSION}"));
        }
        for (name, value) in headers {
            head = head.header(name, value.into_bytes());
        }
        let request = head.body(Full::new(Bytes::from(body))).map_err(|error| broken(&error))?;
        let stream = hyper_util::rt::TokioIo::new(self.open(&url).await?);
        let (mut sender, connection) =
            hyper::client::conn::http1::handshake(stream).await.map_err(|error| broken(&error))?;
        // This task ends when the sender and the response are dropped.
        tokio::spawn(connection);
        let mut response = sender.send_request(request).await.map_err(|error| broken(&error))?;
        if response.headers().get(CONTENT_ENCODING).is_some_and(|encoding| encoding != "identity") {
            return Err(broken(&"the reply is compressed, which was not asked for"));
        }
        let location = response.headers().get(LOCATION).and_then(|value| value.to_str().ok()).map(String::from);
        let mut reply = Reply { status: response.status().as_u16(), location, body: Vec::new() };
        while reply.body.len() <= max_bytes
            && let Some(frame) = response.body_mut().frame().await
        {
            reply.body.extend(frame.map_err(|error| broken(&error))?.into_data().unwrap_or_default());
        }
        Ok(reply)
    }
}
