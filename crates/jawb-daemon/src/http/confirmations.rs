//! The routes on which holds are listed and answered.

use std::sync::Arc;

use axum::extract::rejection::PathRejection;
use axum::extract::{Path, Request, State};
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Extension, Router};
use jawb_protocol::{Confirmations, Denial, Envelope, Result, limit};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::body;
use super::respond::respond;
use crate::approval;
use crate::daemon::Daemon;
use crate::state::caller::Caller;
use crate::state::holds::Held;

type Id = Result<Path<String>, PathRejection>;

pub fn routes() -> Router<Arc<Daemon>> {
    Router::new()
        .route("/v1/confirmations", get(list))
        .route("/v1/confirmations/{pending}", get(one))
        .route("/v1/confirmations/{pending}/approve", post(approve))
        .route("/v1/confirmations/{pending}/deny", post(deny))
}

async fn list(State(daemon): State<Arc<Daemon>>, Extension(caller): Extension<Caller>) -> Response {
    answer(&daemon, "confirmations", Ok(Confirmations { confirmations: daemon.holds.pending_for(&caller) }))
}

async fn one(State(daemon): State<Arc<Daemon>>, Extension(caller): Extension<Caller>, id: Id) -> Response {
    answer(&daemon, "confirmation", find(&daemon, &caller, id).map(|held| held.record()))
}

async fn approve(
    State(daemon): State<Arc<Daemon>>,
    Extension(caller): Extension<Caller>,
    id: Id,
    request: Request,
) -> Response {
    let approve = async {
        let (held, given) = answered(&daemon, &caller, id, request).await?;
        approval::approve(&daemon, &held, &given).await
    };
    answer(&daemon, "approve", approve.await)
}

async fn deny(
    State(daemon): State<Arc<Daemon>>,
    Extension(caller): Extension<Caller>,
    id: Id,
    request: Request,
) -> Response {
    let deny = async {
        let (held, Denial { device }) = answered(&daemon, &caller, id, request).await?;
        held.deny(device.as_deref().unwrap_or("terminal")).await
    };
    answer(&daemon, "deny", deny.await)
}

fn find(daemon: &Daemon, caller: &Caller, id: Id) -> Result<Arc<Held>> {
    daemon.holds.seen_by(&id.map(|Path(id)| id).unwrap_or_default().into(), caller)
}

/// The hold that a person answers, and the body of their answer.
async fn answered<T: DeserializeOwned>(
    daemon: &Daemon,
    caller: &Caller,
    id: Id,
    request: Request,
) -> Result<(Arc<Held>, T)> {
    Ok((find(daemon, caller, id)?, body::typed(body::object(request, limit::REQUEST_BYTES).await?)?))
}

fn answer(daemon: &Daemon, command: &str, outcome: Result<impl Serialize + DeserializeOwned>) -> Response {
    let envelope = daemon.masks.conceal_answer(Envelope::new(command, outcome));
    respond(&envelope.unwrap_or_else(|error| Envelope::new(command, Err(error))).untrusted())
}
