//! The app's own files, and who may fetch them.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Request, State, WebSocketUpgrade};
use axum::http::header::{CONTENT_TYPE, HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};

use crate::App;

macro_rules! files {
    ($($name:literal)*) => { [$((concat!("/", $name), include_str!(concat!("../app/", $name)))),*] };
}

const HEADERS: [(&str, &str); 5] = [
    (
        "content-security-policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; \
         frame-ancestors 'none'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'",
    ),
    ("x-content-type-options", "nosniff"),
    ("cross-origin-opener-policy", "same-origin"),
    ("cross-origin-resource-policy", "same-origin"),
    ("cache-control", "no-store"),
];

pub fn routes(app: Arc<App>) -> Router {
    let files = files!(
        "app.css" "main.js" "link.js" "dom.js" "words.js" "picture.js" "steady.js" "hold-card.js" "outcomes.js" "approvals.js"
        "tabs.js" "live.js" "pointer.js" "keyboard.js" "prompts.js" "history.js" "purchases.js"
        "change.js" "guards.js" "keys.js" "extensions.js" "settings.js"
    );
    let all = files.into_iter().chain([("/", include_str!("../app/index.html"))]);
    let router = all.fold(Router::new(), |router, (path, text)| {
        let kind = match path.rsplit('.').next() {
            Some("js") => "javascript",
            Some("css") => "css",
            _ => "html",
        };
        router.route(path, get(async move || ([(CONTENT_TYPE, format!("text/{kind}; charset=utf-8"))], text)))
    });
    let link = async |State(app): State<Arc<App>>, upgrade: WebSocketUpgrade| {
        let most = jawb_sdk::protocol::limit::request_bytes("input");
        upgrade.max_message_size(most).max_frame_size(most).on_upgrade(|socket| crate::socket::serve(app, socket))
    };
    router.route("/link", get(link)).route("/window", post(window)).layer(middleware::from_fn(admit)).with_state(app)
}

/// Anybody on this machine may ask for the app's own window. Only the person at the screen can use it.
async fn window(State(app): State<Arc<App>>, hold: String) -> StatusCode {
    match tokio::task::spawn_blocking(move || app.open_window(Some(&hold.into()))).await {
        Ok(Ok(())) => StatusCode::NO_CONTENT,
        _ => StatusCode::SERVICE_UNAVAILABLE,
    }
}

/// A tunnel may have another port, so any is taken; but only with a loopback name, and a socket only from that same origin.
fn is_own(request: &Request) -> bool {
    let text = |name| request.headers().get(name).and_then(|value: &HeaderValue| value.to_str().ok());
    let is_loopback = |host: &&str| {
        host.parse::<Authority>().is_ok_and(|own| matches!(own.host(), "127.0.0.1" | "localhost" | "[::1]"))
    };
    let own = text(HOST).filter(is_loopback).map(|host| format!("http://{host}"));
    own.is_some() && text(ORIGIN).map_or(request.uri().path() != "/link", |origin| Some(origin) == own.as_deref())
}

async fn admit(request: Request, next: Next) -> Response {
    let mut response = if is_own(&request) { next.run(request).await } else { StatusCode::FORBIDDEN.into_response() };
    HEADERS
        .into_iter()
        .for_each(|(name, value)| _ = response.headers_mut().insert(name, HeaderValue::from_static(value)));
    response
}
