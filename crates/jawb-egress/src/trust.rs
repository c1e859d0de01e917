//! `tls.trust`: certificates that are trusted only for loopback and LAN hosts.
//!
//! Chromium can only be told to trust a key for every host. The daemon therefore verifies a local server's certificate
//! itself, and encrypts the connection to Chromium with a bridge key. The daemon generates the bridge key at start and
//! uses that key for nothing else.

use std::io;
use std::path::{Path, PathBuf};
use std::pin::Pin;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::task::{Context, Poll};

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_browser::Stream;
use jawb_protocol::{Code, Error, Result};
use rcgen::{CertifiedKey, KeyPair, PublicKeyData};
use sha2::{Digest, Sha256};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, BufReader, DuplexStream, ReadBuf, copy_bidirectional};
use tokio_rustls::rustls::client::WebPkiServerVerifier;
use tokio_rustls::rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use tokio_rustls::rustls::{self, ClientConfig, DigitallySignedStruct, RootCertStore, ServerConfig, SignatureScheme};
use tokio_rustls::{TlsAcceptor, TlsConnector};

/// The first byte of a TLS connection.
const TLS_HANDSHAKE: u8 = 0x16;

static BRIDGE_KEY: LazyLock<CertifiedKey<KeyPair>> = LazyLock::new(|| {
    rcgen::generate_simple_self_signed(["localhost".into()]).expect("the system has a source of randomness")
});

/// The hash of the public bridge key, in the form that Chromium takes for a key to trust.
pub fn own_key() -> String {
    BASE64_STANDARD.encode(Sha256::digest(BRIDGE_KEY.signing_key.subject_public_key_info()))
}

#[derive(Clone)]
pub struct Trust {
    /// The trusted certificates, as DER in base64.
    pub certificates: Vec<String>,
    pub to_server: TlsConnector,
    to_browser: TlsAcceptor,
}

impl Trust {
    /// Loads the certificates in `files`, whose paths may be relative to `base`. Returns `None` if there are no files.
    pub fn load(files: &[PathBuf], base: &Path) -> Result<Option<Self>> {
        let unusable = |what: &dyn std::fmt::Display| {
            Error::new(Code::Config, format!("tls.trust: {what}"), "Give PEM files that hold certificates.")
        };
        let mut pinned = Vec::new();
        for file in files.iter().map(|file| base.join(file)) {
            let text = std::fs::read_to_string(&file)
                .map_err(|error| unusable(&format!("cannot read {}: {error}", file.display())))?;
            let found: Vec<_> =
                CertificateDer::pem_slice_iter(text.trim_start_matches('\u{FEFF}').as_bytes()).flatten().collect();
            if found.is_empty() {
                return Err(unusable(&format!("{} has no certificate", file.display())));
            }
            pinned.extend(found);
        }
        if pinned.is_empty() {
            return Ok(None);
        }
        let certificates = pinned.iter().map(|certificate| BASE64_STANDARD.encode(certificate)).collect();
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(pinned.clone());
        #[expect(deprecated, reason = "it lacks post-quantum key exchange, which a dev server does not need")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let chains = WebPkiServerVerifier::builder_with_provider(roots.into(), provider.clone())
            .build()
            .map_err(|error| unusable(&error))?;
        let client = ClientConfig::builder_with_provider(provider.clone())
            .with_safe_default_protocol_versions()
            .map_err(|error| unusable(&error))?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(Verifier { pinned, chains }));
        let key = PrivatePkcs8KeyDer::from(BRIDGE_KEY.signing_key.serialize_der());
        let server =
            ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions().and_then(|server| {
                server.with_no_client_auth().with_single_cert(vec![BRIDGE_KEY.cert.der().clone()], key.into())
            });
        let server = server.map_err(|error| unusable(&error))?;
        Ok(Some(Self {
            certificates,
            to_server: Arc::new(client.with_no_client_auth()).into(),
            to_browser: Arc::new(server).into(),
        }))
    }

    /// Relays between the browser and a local `server`, and returns the browser's end of the relay.
    ///
    /// If `tls.trust` does not cover the server's certificate, `reconnect` opens a new connection. That connection is
    /// relayed unchanged, so Chromium verifies the certificate itself.
    pub fn bridge(
        self,
        host: String,
        server: Box<dyn Stream>,
        reconnect: impl Future<Output = Result<Box<dyn Stream>>> + Send + 'static,
    ) -> Box<dyn Stream> {
        let (browser_end, daemon_end) = tokio::io::duplex(64 << 10);
        let was_reset = Arc::new(AtomicBool::new(false));
        let (from_server, to_server) = tokio::io::split(browser_end);
        let browser_end = tokio::io::join(from_server.chain(Ending { was_reset: was_reset.clone() }), to_server);
        tokio::spawn(async move {
            let mut browser = BufReader::new(daemon_end);
            let relayed = self.relay(host, &mut browser, server, reconnect).await;
            was_reset
                .store(relayed.is_err_and(|error| error.kind() == io::ErrorKind::ConnectionReset), Ordering::SeqCst);
        });
        Box::new(browser_end)
    }

    async fn relay(
        self,
        host: String,
        browser: &mut BufReader<DuplexStream>,
        mut server: Box<dyn Stream>,
        reconnect: impl Future<Output = Result<Box<dyn Stream>>>,
    ) -> io::Result<(u64, u64)> {
        if browser.fill_buf().await?.first() == Some(&TLS_HANDSHAKE) {
            let name = ServerName::try_from(host).map_err(io::Error::other)?;
            server = match self.to_server.connect(name, server).await {
                Ok(mut server) => {
                    return copy_bidirectional(&mut self.to_browser.accept(browser).await?, &mut server).await;
                }
                Err(_) => reconnect.await.map_err(io::Error::other)?,
            };
        }
        copy_bidirectional(browser, &mut server).await
    }
}

/// What the browser reads after a relay's last byte. A reset must not look like the end of a whole response.
struct Ending {
    was_reset: Arc<AtomicBool>,
}

impl AsyncRead for Ending {
    fn poll_read(self: Pin<&mut Self>, _: &mut Context<'_>, _: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        let was_reset = self.was_reset.load(Ordering::SeqCst);
        Poll::Ready(if was_reset { Err(io::ErrorKind::ConnectionReset.into()) } else { Ok(()) })
    }
}

/// Accepts a certificate that is signed by a trusted certificate. Also accepts a trusted certificate itself, which is
/// what a server with a self-signed certificate presents.
#[derive(Debug)]
struct Verifier {
    pinned: Vec<CertificateDer<'static>>,
    chains: Arc<WebPkiServerVerifier>,
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        chain: &[CertificateDer],
        name: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if self.pinned.iter().any(|pinned| pinned == certificate) {
            return Ok(ServerCertVerified::assertion());
        }
        self.chains.verify_server_cert(certificate, chain, name, ocsp, now)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.chains.verify_tls12_signature(message, certificate, signed)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.chains.verify_tls13_signature(message, certificate, signed)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.chains.supported_verify_schemes()
    }
}
