//! Who may call. No web page may, whatever it knows, and nobody may without the token.

use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, HeaderName};
use axum::middleware::Next;
use axum::response::Response;
use jawb_protocol::text::{cut, line};
use jawb_protocol::{API_LEVEL, Code, Error, Reason, Result, header};

use super::respond::{command_of, refuse};
use crate::authorize::{Credentials, check_sender};
use crate::daemon::Daemon;
use crate::state::caller::Caller;
use crate::state::keys::{Key, is_token};
use crate::state::owner::Owner;

/// The one route that needs no token.
pub const HEALTH: &str = "/v1/health";

pub async fn admit(State(daemon): State<Arc<Daemon>>, mut request: Request, next: Next) -> Response {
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
        Err(Error::new(Code::PolicyDenied, message, "Call it from a program, at 127.0.0.1.").with_reason(reason))
    };
    if headers.contains_key(ORIGIN) {
        return forbidden("the daemon takes no request from a web page", Reason::OriginNotAllowed);
    }
    // A page that has pointed its own name at 127.0.0.1 still sends that name.
    if !names_loopback(headers) {
        return forbidden("the Host header is not a loopback address", Reason::HostNotLoopback);
    }
    let bearer = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
    if request.uri().path() == HEALTH {
        return Ok(Caller::default());
    }
    let given = bearer.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer")).map_or("", |(_, given)| given);
    let key = if is_token(given, &daemon.tokens.daemon) { None } else { Some(authenticate(daemon, given)?) };
    caller(daemon, headers, &command_of(request.uri()), key)
}

fn authenticate(daemon: &Daemon, given: &str) -> Result<Arc<Key>> {
    let hint = "Send `Authorization: Bearer` and a scoped key, or the contents of daemon.token in the data directory.";
    let unknown = || Error::new(Code::Unauthorized, "the token is missing, wrong, expired or revoked", hint);
    daemon.keys.authenticate(given).ok_or_else(unknown)
}

/// Who sends a request to `route`, if they may.
fn caller(daemon: &Daemon, headers: &HeaderMap, route: &str, key: Option<Arc<Key>>) -> Result<Caller> {
    let claim = |name| headers.get(name).map(|value| cut(&line(&String::from_utf8_lossy(value.as_bytes())), 200));
    let agent = claim(header::AGENT).unwrap_or_default();
    let run = claim(header::RUN);
    let has_confirmer_token = claim(header::CONFIRMER).is_some_and(|given| is_token(&given, &daemon.tokens.confirm));
    let is_person = has_confirmer_token && key.is_none() && run.is_none();
    check_sender(route, &Credentials { has_key: key.is_some(), names_run: run.is_some(), is_person })?;
    let owner = match (run, key) {
        (Some(run), key) => Owner::Run(daemon.runs.get(&run.into(), key.as_deref())?),
        (None, Some(key)) => Owner::Key(key, agent),
        (None, None) => Owner::Agent(agent),
    };
    Ok(Caller {
        owner,
        is_person,
        client: claim(header::CLIENT),
        wants_tickets: headers.contains_key(header::TICKETS),
        call_name: claim(header::CALL),
        installation: claim(header::INSTALLATION).unwrap_or_default(),
    })
}

fn names_loopback(headers: &HeaderMap) -> bool {
    let authority = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    authority.filter(|authority| !authority.as_str().contains('@')).is_some_and(|authority| {
        let host = authority.host().trim_matches(['[', ']']);
        host.eq_ignore_ascii_case("localhost") || host.parse::<std::net::IpAddr>().is_ok_and(|ip| ip.is_loopback())
    })
}
