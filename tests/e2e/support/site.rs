//! A web server on loopback that records what it receives.

use std::collections::HashMap;
use std::net::SocketAddr;
use std::sync::{Arc, LazyLock};

use axum::Router;
use axum::body::Body;
use axum::extract::ws::{WebSocket, WebSocketUpgrade};
use axum::extract::{FromRequestParts, Request, State};
use axum::response::Response;
use parking_lot::Mutex;
use tokio::net::{TcpListener, TcpStream};
use tokio::runtime::Runtime;
use tokio::sync::watch;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::crypto::ring;
use tokio_rustls::rustls::pki_types::PrivatePkcs8KeyDer;

use super::until;

static IDENTITY: LazyLock<rcgen::CertifiedKey<rcgen::KeyPair>> = LazyLock::new(|| {
    rcgen::generate_simple_self_signed(["127.0.0.1".into(), "localhost".into(), "tools.localhost".into()]).unwrap()
});

/// The certificate of every secure site, in PEM.
pub fn certificate() -> String {
    IDENTITY.cert.pem()
}

/// The TLS settings of a server that presents [`certificate`].
pub fn tls_config() -> ServerConfig {
    let key = PrivatePkcs8KeyDer::from(IDENTITY.signing_key.serialize_der());
    #[expect(deprecated, reason = "it lacks post-quantum key exchange, which a test does not need")]
    let config = ServerConfig::builder_with_provider(ring::default_provider().into())
        .with_safe_default_protocol_versions()
        .unwrap();
    config.with_no_client_auth().with_single_cert(vec![IDENTITY.cert.der().clone()], key.into()).unwrap()
}

/// What a path answers.
#[derive(Clone)]
pub struct Reply {
    status: u16,
    headers: Vec<(&'static str, String)>,
    body: Vec<u8>,
    /// It is not sent until this turns true.
    released: Option<watch::Receiver<bool>>,
}

impl Reply {
    pub fn new(status: u16, media: &str, body: impl Into<Vec<u8>>) -> Self {
        Self { status, headers: vec![("content-type", media.into())], body: body.into(), released: None }
    }

    pub fn json(value: serde_json::Value) -> Self {
        Self::new(200, "application/json", value.to_string())
    }

    pub fn html(html: &str) -> Self {
        Self::new(200, "text/html; charset=utf-8", format!("<!doctype html>{html}"))
    }

    pub fn redirect(status: u16, to: &str) -> Self {
        Self::new(status, "text/plain", "").header("location", to)
    }

    pub fn header(mut self, name: &'static str, value: &str) -> Self {
        self.headers.push((name, value.into()));
        self
    }
}

/// A request that arrived.
#[derive(Debug, Clone)]
pub struct Received {
    pub method: String,
    /// With its query.
    pub path: String,
    pub body: String,
    pub cookie: String,
    /// A line for each: its name, a colon and a space, and its value.
    pub headers: String,
}

impl Received {
    /// The value of the header `name`, which is in lower case; or nothing if it was not sent.
    pub fn header(&self, name: &str) -> &str {
        self.headers.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap_or_default()
    }
}

#[derive(Default)]
struct Shared {
    replies: Mutex<HashMap<String, Reply>>,
    received: Mutex<Vec<Received>>,
}

pub struct Site {
    pub port: u16,
    shared: Arc<Shared>,
    scheme: &'static str,
    _runtime: Runtime,
}

impl Site {
    pub fn start() -> Self {
        Self::serve(None)
    }

    /// A site on HTTPS, with the self-signed certificate of [`certificate`].
    pub fn secure() -> Self {
        Self::serve(Some(Arc::new(tls_config()).into()))
    }

    fn serve(tls: Option<TlsAcceptor>) -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let shared = Arc::new(Shared::default());
        let mut listener = std::iter::repeat_with(|| runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap())
            .find(|listener| super::pool::is_new_port(listener.local_addr().unwrap().port()))
            .unwrap();
        let (port, scheme) = (listener.local_addr().unwrap().port(), if tls.is_some() { "https" } else { "http" });
        if let Some(tls) = tls {
            let inner = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
            let address = inner.local_addr().unwrap();
            runtime.spawn(unwrap_tls(std::mem::replace(&mut listener, inner), tls, address));
        }
        runtime.spawn(axum::serve(listener, Router::new().fallback(answer).with_state(shared.clone())).into_future());
        Self { port, shared, scheme, _runtime: runtime }
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}://127.0.0.1:{}{path}", self.scheme, self.port)
    }

    /// How many requests and socket messages have had `mark` in their address or their body.
    pub fn count(&self, mark: &str) -> usize {
        let carries = |request: &&Received| {
            request.method != "OPTIONS" && (request.path.contains(mark) || request.body.contains(mark))
        };
        self.shared.received.lock().iter().filter(carries).count()
    }

    /// Sets what `path` answers, to any method, and returns its URL.
    pub fn reply(&self, path: &str, reply: Reply) -> String {
        self.shared.replies.lock().insert(path.into(), reply);
        self.url(path)
    }

    /// Serves `html` at `path`. In it, `OTHER` is this server under another site's name.
    pub fn page(&self, path: &str, html: &str) -> String {
        self.reply(path, Reply::html(&html.replace("OTHER", &format!("{}://localhost:{}", self.scheme, self.port))))
    }

    /// Makes `path` wait with its reply until the returned function is called.
    pub fn withhold(&self, path: &str, reply: Reply) -> impl Fn() + use<> {
        let (release, released) = watch::channel(false);
        self.reply(path, Reply { released: Some(released), ..reply });
        move || _ = release.send_replace(true)
    }

    /// The requests for `path` so far, whatever their query.
    pub fn received(&self, path: &str) -> Vec<Received> {
        self.shared
            .received
            .lock()
            .iter()
            .filter(|request| request.path.split('?').next() == Some(path))
            .cloned()
            .collect()
    }

    /// The first request for `path`, once there is one.
    #[track_caller]
    pub fn first(&self, path: &str) -> Received {
        until(&format!("{path} is requested"), || self.received(path).into_iter().next())
    }
}

async fn answer(State(shared): State<Arc<Shared>>, request: Request) -> Response {
    let (mut head, body) = request.into_parts();
    let upgrade = WebSocketUpgrade::from_request_parts(&mut head, &()).await.ok();
    let body = axum::body::to_bytes(body, usize::MAX).await.unwrap_or_default();
    shared.received.lock().push(Received {
        method: head.method.to_string(),
        path: head.uri.to_string(),
        body: String::from_utf8_lossy(&body).into(),
        cookie: head.headers.get("cookie").map_or("", |cookie| cookie.to_str().unwrap()).into(),
        headers: head
            .headers
            .iter()
            .map(|(name, value)| format!("{name}: {}\n", String::from_utf8_lossy(value.as_bytes())))
            .collect(),
    });
    if let Some(upgrade) = upgrade {
        return upgrade
            .protocols(["vite-hmr"])
            .on_upgrade(move |socket| record_messages(socket, shared, head.uri.path().into()));
    }
    let reply = shared.replies.lock().get(head.uri.path()).cloned();
    let reply =
        reply.unwrap_or_else(|| Reply::html(&format!("<title>Received</title><h1>Received {}</h1>", head.uri.path())));
    if let Some(mut released) = reply.released {
        drop(released.wait_for(|released| *released).await);
    }
    let response = Response::builder()
        .status(reply.status)
        .header("access-control-allow-origin", "*")
        .header("access-control-allow-headers", "*");
    let response = reply.headers.iter().fold(response, |response, (name, value)| response.header(*name, value));
    response.body(Body::from(reply.body)).unwrap()
}

/// Records each message of a socket, which it echoes, and then its end as `(closed)`.
async fn record_messages(mut socket: WebSocket, shared: Arc<Shared>, path: String) {
    let record = |body: &str| {
        shared.received.lock().push(Received {
            method: "SOCKET".into(),
            path: path.clone(),
            body: body.into(),
            cookie: String::new(),
            headers: String::new(),
        })
    };
    while let Some(Ok(message)) = socket.recv().await {
        record(message.to_text().unwrap_or_default());
        let _ = socket.send(message).await;
    }
    record("(closed)");
}

async fn unwrap_tls(listener: TcpListener, tls: TlsAcceptor, inner: SocketAddr) {
    while let Ok((client, _)) = listener.accept().await {
        let accepting = tls.accept(client);
        tokio::spawn(async move {
            tokio::io::copy_bidirectional(&mut accepting.await?, &mut TcpStream::connect(inner).await?).await
        });
    }
}
