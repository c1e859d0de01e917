//! The routes of `/v1`. Every answer is an envelope, whatever was wrong with the request.

mod access;
mod body;
mod confirmations;
mod files;
mod openapi;
mod respond;
mod streams;

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::{StatusCode, Uri};
use axum::response::Response;
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Extension, Router, middleware};
use jawb_protocol::discovery::{Health, proof};
use jawb_protocol::{API_LEVEL, Command, Envelope, VERSION, commands, with_commands};
use tokio::net::TcpListener;

use self::respond::{json, misrouted, refuse, respond};
use crate::daemon::Daemon;
use crate::handler::Handler;
use crate::pipeline;
use crate::state::caller::Caller;

pub async fn serve(listener: TcpListener, daemon: Arc<Daemon>) {
    macro_rules! routes {
        ($($command:ident, $name:literal, $output:ident, $page_text:literal;)*) => {
            Router::new()$(.route(concat!("/v1/", $name), post(command::<commands::$command>)))*
        };
    }
    let router = with_commands!(routes)
        .route(access::HEALTH, get(health))
        .route("/v1/openapi.json", get(async || json(StatusCode::OK, &openapi::document())))
        .route("/v1/events", get(streams::events))
        .route("/v1/desk", get(streams::desk))
        .route("/v1/files/{ticket}", get(files::file))
        .merge(confirmations::routes())
        .fallback(async |uri: Uri| misrouted(StatusCode::NOT_FOUND, &uri, "is no route"))
        .method_not_allowed_fallback(async |uri: Uri| {
            misrouted(StatusCode::METHOD_NOT_ALLOWED, &uri, "takes another method")
        })
        .layer(middleware::from_fn_with_state(daemon.clone(), access::admit))
        .with_state(daemon.clone());
    let listener = listener.tap_io(|connection| drop(connection.set_nodelay(true)));
    // Given the router itself, axum would build every route anew for each connection.
    let server = axum::serve(listener, router.into_make_service());
    let _ = server.with_graceful_shutdown(async move { daemon.shutdown.port_closed().await }).await;
}

async fn command<C: Handler>(
    State(daemon): State<Arc<Daemon>>,
    Extension(caller): Extension<Caller>,
    request: Request,
) -> Response {
    match body::command::<C>(request).await {
        Ok((command, options)) => respond(&pipeline::execute(daemon, caller, options, command).await),
        Err(error) => refuse(<C as Command>::NAME, error),
    }
}

async fn health(State(daemon): State<Arc<Daemon>>, uri: Uri) -> Response {
    let query = uri.query().and_then(|query| query.strip_prefix("challenge="));
    let proof = query.and_then(|query| match query.split_once("&key=") {
        Some((challenge, id)) => daemon.keys.find(|key| key.info.id == id).map(|key| proof(&key.hash, challenge)),
        None => Some(proof(&daemon.tokens.daemon, query)),
    });
    respond(&Envelope::new("health", Ok(Health { version: VERSION.into(), api_level: API_LEVEL, proof })))
}
