//! Who may call. No web page may, whatever it knows, and nobody may without the token.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName};
use axum::middleware::Next;
use axum::response::Response;
use jawb_protocol::text::{cut, line};
use jawb_protocol::{API_LEVEL, Code, Error, Result, header};
use subtle::ConstantTimeEq;

use super::{Shared, command_of, refuse};
use crate::Daemon;
use crate::call::Caller;
use crate::keys::Key;

/// The one route that needs no token.
pub const HEALTH: &str = "/v1/health";

pub async fn admit(State(daemon): Shared, mut request: Request, next: Next) -> Response {
    let mut response = match check(&request, &daemon) {
        Ok(caller) => {
            request.extensions_mut().insert(caller);
            next.run(request).await
        }
        Err(error) => refuse(&command_of(request.uri()), error),
    };
    response.headers_mut().insert(HeaderName::from_static(header::API), API_LEVEL.into());
    response
}

fn check(request: &Request, daemon: &Daemon) -> Result<Caller> {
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
    if request.uri().path() == HEALTH {
        return Ok(Caller::default());
    }
    let given = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map_or("", |(_, given)| given);
    let key = (!is_token(given, &daemon.tokens.daemon)).then(|| {
        let hint =
            "Send `Authorization: Bearer` and a scoped key, or the contents of daemon.token in the data directory.";
        daemon
            .authenticate(given)
            .ok_or_else(|| Error::new(Code::Unauthorized, "the token is missing, wrong, expired or revoked", hint))
    });
    caller(daemon, headers, &command_of(request.uri()), key.transpose()?)
}

/// Who sends a request to `route`, if they may.
fn caller(daemon: &Daemon, headers: &HeaderMap, route: &str, key: Option<Arc<Key>>) -> Result<Caller> {
    let claim = |name| headers.get(name).map(|value| cut(&line(&String::from_utf8_lossy(value.as_bytes())), 200));
    let (agent, run) = (claim(header::AGENT).unwrap_or_default(), claim(header::RUN));
    key.iter().try_for_each(|_| crate::keys::check_route(route))?;
    let run = run
        .map(|id| crate::runs::check_scope(route).and_then(|()| daemon.runs.of(&id.into(), key.as_deref())))
        .transpose()?;
    Ok(Caller {
        client: claim(header::CLIENT),
        agent: run
            .as_ref()
            .map(|run| run.id.to_string())
            .or(key.as_ref().map(|key| key.agent(&agent)))
            .unwrap_or(agent),
        call: claim(header::CALL),
        installation: claim(header::INSTALLATION).unwrap_or_default(),
        is_person: key.is_none()
            && run.is_none()
            && claim(header::CONFIRMER).is_some_and(|given| is_token(&given, &daemon.tokens.confirm)),
        run,
        key,
    })
}

pub fn confirmer_required() -> Error {
    let hint = "A person does this, with `jawb confirm` on a terminal or in `jawb desktop`.";
    Error::new(Code::Unauthorized, "the confirmer's token is missing or wrong", hint).reason("confirmer_required")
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
