//! A web server on loopback that records what it receives.

use std::collections::HashMap;
use std::sync::Arc;

use axum::Router;
use axum::body::Body;
use axum::extract::{Request, State};
use axum::response::Response;
use parking_lot::Mutex;
use tokio::runtime::Runtime;
use tokio::sync::watch;

use super::until;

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
}

#[derive(Default)]
struct Shared {
    replies: Mutex<HashMap<String, Reply>>,
    received: Mutex<Vec<Received>>,
}

pub struct Site {
    pub port: u16,
    shared: Arc<Shared>,
    _runtime: Runtime,
}

impl Site {
    pub fn start() -> Self {
        let runtime = tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let shared = Arc::new(Shared::default());
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let port = listener.local_addr().unwrap().port();
        runtime.spawn(axum::serve(listener, Router::new().fallback(answer).with_state(shared.clone())).into_future());
        Self { port, shared, _runtime: runtime }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// Sets what `path` answers, to any method, and returns its URL.
    pub fn reply(&self, path: &str, reply: Reply) -> String {
        self.shared.replies.lock().insert(path.into(), reply);
        self.url(path)
    }

    /// Serves `html` at `path`. In it, `OTHER` is this server under another site's name.
    pub fn page(&self, path: &str, html: &str) -> String {
        self.reply(path, Reply::html(&html.replace("OTHER", &format!("http://localhost:{}", self.port))))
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
    let (head, body) = request.into_parts();
    let body = axum::body::to_bytes(body, usize::MAX).await.unwrap_or_default();
    shared.received.lock().push(Received {
        method: head.method.to_string(),
        path: head.uri.to_string(),
        body: String::from_utf8_lossy(&body).into(),
        cookie: head.headers.get("cookie").map_or("", |cookie| cookie.to_str().unwrap()).into(),
    });
    let reply = shared.replies.lock().get(head.uri.path()).cloned();
    let reply =
        reply.unwrap_or_else(|| Reply::html(&format!("<title>Received</title><h1>Received {}</h1>", head.uri.path())));
    if let Some(mut released) = reply.released {
        drop(released.wait_for(|released| *released).await);
    }
    let response = Response::builder().status(reply.status).header("access-control-allow-origin", "*");
    let response = reply.headers.iter().fold(response, |response, (name, value)| response.header(*name, value));
    response.body(Body::from(reply.body)).unwrap()
}
