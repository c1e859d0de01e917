//! The routes of `/v1`. Every answer is an envelope, whatever was wrong with the request.

mod access;
mod body;
mod confirmations;
mod openapi;

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Request, State};
use axum::http::header::CONTENT_TYPE;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Extension, Router, middleware};
use futures_util::StreamExt;
use jawb_protocol::discovery::{Health, proof};
use jawb_protocol::text::{cut, excerpt};
use jawb_protocol::{API_LEVEL, Code, Command, Envelope, Error, VERSION, commands, with_commands};
use serde::Serialize;
use tokio::net::TcpListener;

pub use self::access::{confirmer_required, is_token};
use crate::Daemon;
use crate::call::Caller;
use crate::desk::Online;
use crate::pipeline::{self, Handler};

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
        .route("/v1/desk", get(desk))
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

async fn command<C: Handler>(
    State(daemon): Shared,
    Extension(caller): Extension<Caller>,
    request: Request,
) -> Response {
    match body::command::<C>(request).await {
        Ok((command, options)) => respond(&pipeline::execute(daemon, caller, options, command).await),
        Err(error) => refuse(<C as Command>::NAME, error),
    }
}

async fn health(State(daemon): Shared, uri: Uri) -> Response {
    let query = uri.query().and_then(|query| query.strip_prefix("challenge="));
    let proof = query.and_then(|query| match query.split_once("&key=") {
        Some((challenge, id)) => daemon.find_key(|key| key.info.id == id).map(|key| proof(&key.hash, challenge)),
        None => Some(proof(&daemon.tokens.daemon, query)),
    });
    respond(&Envelope::new("health", Ok(Health { version: VERSION.into(), api_level: API_LEVEL, proof })))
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

/// What the desktop app shows, at each change of a hold and every second. While it is read, a device counts as online.
async fn desk(State(daemon): Shared, Extension(caller): Extension<Caller>) -> Response {
    if !caller.is_person {
        return refuse("desk", confirmer_required());
    }
    let (mut holds, lent) = (daemon.holds.changes(), daemon.desk.lent.subscribe());
    holds.mark_changed();
    let states = futures_util::stream::unfold(
        (Online::new(daemon.clone()), holds, lent),
        async |(online, mut holds, mut lent)| {
            tokio::select! {
                _ = holds.changed() => {}
                _ = lent.changed() => {}
                () = tokio::time::sleep(std::time::Duration::from_secs(1)) => {}
            }
            let state = online.0.vault.concealed(online.0.desk_now()).ok()?;
            Some((format!("data: {}\n\n", serde_json::json!(state)), (online, holds, lent)))
        },
    );
    let stream = states.take_until(async move { daemon.stopped().await });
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
    let mut response = json(StatusCode::from_u16(status).unwrap_or(StatusCode::BAD_REQUEST), envelope);
    let seconds = envelope.error.as_ref().and_then(|error| error.details.retry_after_s);
    response.headers_mut().extend(seconds.map(|seconds| (axum::http::header::RETRY_AFTER, seconds.into())));
    response
}

fn json(status: StatusCode, body: &impl Serialize) -> Response {
    (status, [(CONTENT_TYPE, "application/json")], serde_json::to_vec(body).unwrap_or_default()).into_response()
}
