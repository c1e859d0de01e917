//! The routes on which holds are listed and answered.

use std::sync::Arc;

use axum::Router;
use axum::extract::rejection::PathRejection;
use axum::extract::{Path, Request, State};
use axum::http::HeaderMap;
use axum::response::Response;
use axum::routing::{get, post};
use jawb_protocol::{Approval, Code, Confirmations, Envelope, Error, Result, header, limit};
use serde::Serialize;

use super::access::is_token;
use super::{Shared, body, respond};
use crate::Daemon;
use crate::holds::Held;

use serde::de::DeserializeOwned;

type Id = Result<Path<String>, PathRejection>;

pub fn routes() -> Router<Arc<Daemon>> {
    Router::new()
        .route("/v1/confirmations", get(list))
        .route("/v1/confirmations/{pending}", get(one))
        .route("/v1/confirmations/{pending}/approve", post(approve))
        .route("/v1/confirmations/{pending}/deny", post(deny))
}

async fn list(State(daemon): Shared) -> Response {
    answer(&daemon, "confirmations", Ok(Confirmations { confirmations: daemon.holds.pending() }))
}

async fn one(State(daemon): Shared, id: Id) -> Response {
    answer(&daemon, "confirmation", find(&daemon, id).map(|held| held.record()))
}

async fn approve(State(daemon): Shared, id: Id, request: Request) -> Response {
    let approve = async {
        check_confirmer(&daemon, request.headers())?;
        let held = find(&daemon, id)?;
        let approval: Approval = body::typed(body::object(request, limit::REQUEST_BYTES).await?)?;
        daemon.approve(&held, &approval).await
    };
    answer(&daemon, "approve", approve.await)
}

async fn deny(State(daemon): Shared, id: Id, headers: HeaderMap) -> Response {
    let deny = async {
        check_confirmer(&daemon, &headers)?;
        find(&daemon, id)?.deny().await
    };
    answer(&daemon, "deny", deny.await)
}

fn find(daemon: &Daemon, id: Id) -> Result<Arc<Held>> {
    daemon.holds.get(&id.map(|Path(id)| id).unwrap_or_default().into())
}

fn check_confirmer(daemon: &Daemon, headers: &HeaderMap) -> Result<()> {
    let given = headers.get(header::CONFIRMER).and_then(|value| value.to_str().ok());
    given.is_some_and(|given| is_token(given, &daemon.tokens.confirm)).then_some(()).ok_or_else(|| {
        let hint = "A person answers a hold, with `jawb confirm` on a terminal.";
        Error::new(Code::Unauthorized, "the confirmer's token is missing or wrong", hint).reason("confirmer_required")
    })
}

fn answer(daemon: &Daemon, command: &str, outcome: Result<impl Serialize + DeserializeOwned>) -> Response {
    let envelope = daemon.vault.concealed(Envelope::new(command, outcome));
    respond(&envelope.unwrap_or_else(|error| Envelope::new(command, Err(error))).untrusted())
}
