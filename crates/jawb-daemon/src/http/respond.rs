//! Turns an envelope into an HTTP response.

use axum::http::header::CONTENT_TYPE;
use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use jawb_protocol::text::{cut, excerpt};
use jawb_protocol::{Code, Envelope, Error};
use serde::Serialize;

pub fn misrouted(status: StatusCode, uri: &Uri, what: &str) -> Response {
    let error =
        Error::new(Code::Usage, format!("{} {what}", excerpt(uri.path())), "GET /v1/openapi.json lists the routes.");
    json(status, &Envelope::<()>::new(&command_of(uri), Err(error)))
}

/// The name for the envelope of a request that reached no handler.
pub fn command_of(uri: &Uri) -> String {
    cut(uri.path().trim_start_matches("/v1/"), 80)
}

pub fn refuse(command: &str, error: Error) -> Response {
    respond(&Envelope::<()>::new(command, Err(error)))
}

pub fn respond(envelope: &Envelope<impl Serialize>) -> Response {
    let status = envelope.error.as_ref().map_or(200, |error| error.code.http_status());
    let mut response = json(StatusCode::from_u16(status).unwrap_or(StatusCode::BAD_REQUEST), envelope);
    if let Some(seconds) = envelope.error.as_ref().and_then(|error| error.details.retry_after_s) {
        response.headers_mut().insert(axum::http::header::RETRY_AFTER, seconds.into());
    }
    response
}

pub fn json(status: StatusCode, body: &impl Serialize) -> Response {
    (status, [(CONTENT_TYPE, "application/json")], serde_json::to_vec(body).unwrap_or_default()).into_response()
}
