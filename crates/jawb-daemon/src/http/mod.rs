//! The routes of `/v1`. Every answer is an envelope, whatever was wrong with the request.

mod access;
mod body;
mod confirmations;
mod openapi;

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::{HeaderMap, StatusCode, Uri, header::CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Router, middleware};
use futures_util::StreamExt;
use jawb_protocol::discovery::{Health, proof};
use jawb_protocol::text::{cut, excerpt, line};
use jawb_protocol::{API_LEVEL, Code, Command, Envelope, Error, VERSION, commands, header, with_commands};
use serde::Serialize;
use tokio::net::TcpListener;

use crate::Daemon;
use crate::pipeline::{self, Caller, Handler};

type Shared = State<Arc<Daemon>>;

pub async fn serve(listener: TcpListener, daemon: Arc<Daemon>) {
    macro_rules! routes {
        ($($command:ident, $name:literal, $output:ident, $page_text:literal;)*) => {
            Router::new()$(.route(concat!("/v1/", $name), post(command::<commands::$command>)))*
        };
    }
    let router = with_commands!(routes)
        .route(access::HEALTH, get(health))
        .route("/v1/openapi.json", get(async || json(StatusCode::OK, &openapi::document())))
        .route("/v1/events", get(events))
        .merge(confirmations::routes())
        .fallback(async |uri: Uri| misrouted(StatusCode::NOT_FOUND, &uri, "is no route"))
        .method_not_allowed_fallback(async |uri: Uri| {
            misrouted(StatusCode::METHOD_NOT_ALLOWED, &uri, "takes another method")
        })
        .layer(middleware::from_fn_with_state(daemon.clone(), access::admit))
        .with_state(daemon.clone());
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    let _ = axum::serve(listener, router).with_graceful_shutdown(async move { daemon.stopped().await }).await;
}

async fn command<C: Handler>(State(daemon): Shared, request: Request) -> Response {
    let mut caller = caller(request.headers());
    if let Some(id) = request.headers().get(header::RUN).map(|id| String::from_utf8_lossy(id.as_bytes()).into_owned()) {
        match daemon.runs.get(&id.clone().into()) {
            Ok(run) => (caller.run, caller.agent) = (Some(run), id),
            Err(error) => return refuse(C::NAME, error),
        }
    }
    match body::command::<C>(request).await {
        Ok((command, options)) => respond(&pipeline::execute(daemon, caller, options, command).await),
        Err(error) => refuse(<C as Command>::NAME, error),
    }
}

fn caller(headers: &HeaderMap) -> Caller {
    let claim = |name| headers.get(name).map(|value| cut(&line(&String::from_utf8_lossy(value.as_bytes())), 200));
    Caller {
        client: claim(header::CLIENT),
        agent: claim(header::AGENT).unwrap_or_default(),
        call: claim(header::CALL),
        run: None,
    }
}

async fn health(State(daemon): Shared, uri: Uri) -> Response {
    let challenge = uri.query().and_then(|query| query.strip_prefix("challenge="));
    let proof = challenge.map(|challenge| proof(&daemon.tokens.daemon, challenge));
    respond(&Envelope::new("health", Ok(Health { version: VERSION.into(), api: API_LEVEL, proof })))
}

/// Server-sent events. A reader that falls too far behind is cut off, and never silently misses a step.
async fn events(State(daemon): Shared) -> Response {
    let steps = futures_util::stream::unfold(daemon.events.subscribe(), async |mut steps| {
        let step = steps.recv().await.ok()?;
        Some((format!("data: {}\n\n", serde_json::json!(step)), steps))
    });
    let stream = futures_util::stream::iter([": jawb\n\n".to_owned()])
        .chain(steps)
        .take_until(async move { daemon.stopped().await });
    ([(CONTENT_TYPE, "text/event-stream")], Body::from_stream(stream.map(Ok::<_, Infallible>))).into_response()
}

fn misrouted(status: StatusCode, uri: &Uri, what: &str) -> Response {
    let error =
        Error::new(Code::Usage, format!("{} {what}", excerpt(uri.path())), "GET /v1/openapi.json lists the routes.");
    json(status, &Envelope::<()>::new(&command_of(uri), Err(error)))
}

/// The name for the envelope of a request that reached no handler.
fn command_of(uri: &Uri) -> String {
    cut(uri.path().trim_start_matches("/v1/"), 80)
}

fn refuse(command: &str, error: Error) -> Response {
    respond(&Envelope::<()>::new(command, Err(error)))
}

fn respond(envelope: &Envelope<impl Serialize>) -> Response {
    let status = envelope.error.as_ref().map_or(200, |error| error.code.http_status());
    json(StatusCode::from_u16(status).unwrap_or(StatusCode::BAD_REQUEST), envelope)
}

fn json(status: StatusCode, body: &impl Serialize) -> Response {
    (status, [(CONTENT_TYPE, "application/json")], serde_json::to_vec(body).unwrap_or_default()).into_response()
}
