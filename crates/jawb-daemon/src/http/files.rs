//! The route that streams a download to the holder of its ticket.

use std::sync::Arc;

use axum::Extension;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};

use super::respond::refuse;
use crate::daemon::Daemon;
use crate::state::caller::Caller;

/// This many pieces are decrypted ahead of the one that is being sent.
const PIECES_AHEAD: usize = 2;

pub async fn file(
    State(daemon): State<Arc<Daemon>>,
    Extension(caller): Extension<Caller>,
    Path(ticket): Path<String>,
) -> Response {
    let file = match daemon.tickets.redeem(&ticket, &caller.owner) {
        Ok(file) => file,
        Err(error) => return refuse("files", error),
    };
    // A piece that cannot be read ends the response short of this length, which every client takes for a failure.
    let headers = [(CONTENT_TYPE, "application/octet-stream".into()), (CONTENT_LENGTH, file.size().to_string())];
    let readings = stream::iter(0..).map(move |index| {
        let file = file.clone();
        async move { tokio::task::spawn_blocking(move || file.piece(index).map_err(std::io::Error::other)).await? }
    });
    let pieces = readings
        .buffered(PIECES_AHEAD)
        .take_while(|piece| std::future::ready(!piece.as_ref().is_ok_and(Vec::is_empty)));
    (headers, Body::from_stream(pieces)).into_response()
}
