//! Who may call. No web page may, whatever it knows, and nobody may without the token.

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName};
use axum::middleware::Next;
use axum::response::Response;
use jawb_protocol::{API_LEVEL, Code, Error, Result, header};
use subtle::ConstantTimeEq;

use super::{Shared, command_of, refuse};

/// The one route that needs no token.
pub const HEALTH: &str = "/v1/health";

pub async fn admit(State(daemon): Shared, request: Request, next: Next) -> Response {
    let mut response = match check(&request, &daemon.tokens.daemon) {
        Ok(()) => next.run(request).await,
        Err(error) => refuse(&command_of(request.uri()), error),
    };
    response.headers_mut().insert(HeaderName::from_static(header::API), API_LEVEL.into());
    response
}

fn check(request: &Request, token: &str) -> Result<()> {
    let headers = request.headers();
    let forbidden = |message, reason| {
        Err(Error::new(Code::PolicyDenied, message, "Call it from a program, at 127.0.0.1.").reason(reason))
    };
    if headers.contains_key(ORIGIN) {
        return forbidden("the daemon takes no request from a web page", "origin_not_allowed");
    }
    // A page that has pointed its own name at 127.0.0.1 still sends that name.
    if !names_loopback(headers) {
        return forbidden("the Host header is not a loopback address", "host_not_loopback");
    }
    let bearer = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    let known = bearer.is_some_and(|(scheme, given)| scheme.eq_ignore_ascii_case("bearer") && is_token(given, token));
    if request.uri().path() == HEALTH {
        return Ok(());
    }
    if known {
        return headers.get(header::RUN).map_or(Ok(()), |_| crate::runs::check_scope(&command_of(request.uri())));
    }
    let hint = "Send `Authorization: Bearer` and the contents of daemon.token in the data directory.";
    Err(Error::new(Code::Unauthorized, "the token is missing or wrong", hint))
}

fn names_loopback(headers: &HeaderMap) -> bool {
    let authority = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    authority.filter(|authority| !authority.as_str().contains('@')).is_some_and(|authority| {
        let host = authority.host().trim_matches(['[', ']']);
        host.eq_ignore_ascii_case("localhost") || host.parse::<std::net::IpAddr>().is_ok_and(|ip| ip.is_loopback())
    })
}

pub fn is_token(given: &str, token: &str) -> bool {
    given.trim().as_bytes().ct_eq(token.as_bytes()).into()
}
