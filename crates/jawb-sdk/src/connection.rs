//! HTTP to one daemon that has proved who it is.

use std::io::Read;
use std::net::SocketAddr;
use std::time::Duration;

use jawb_protocol::discovery::{Health, proof};
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Envelope, Error, Result, header, hint, random_hex};
use serde::de::DeserializeOwned;
use ureq::config::Config;
use ureq::http::{Request, Response, Uri};
use ureq::unversioned::resolver::{ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{NextTimeout, TcpConnector};
use ureq::{Agent, Body};

const HEALTH_TIMEOUT: Duration = Duration::from_secs(3);
/// Most commands are a process of their own, which pays for every page of memory that it touches.
pub const BUFFER_BYTES: usize = 16 << 10;
/// A download is received in larger pieces.
#[cfg(feature = "latest")]
pub const FILE_BUFFER_BYTES: usize = 256 << 10;

/// An HTTP client that goes nowhere but where it is told. It receives up to `input_bytes` at a time.
pub fn agent(input_bytes: usize) -> Agent {
    let config = Agent::config_builder().proxy(None).max_redirects(0).http_status_as_error(false);
    let config = config.input_buffer_size(input_bytes).output_buffer_size(BUFFER_BYTES);
    Agent::with_parts(config.build(), TcpConnector::default(), Literal)
}

/// Takes an address as it is written. The usual resolver starts a thread for every request.
#[derive(Debug)]
struct Literal;

impl Resolver for Literal {
    fn resolve(&self, uri: &Uri, _: &Config, _: NextTimeout) -> Result<ResolvedSocketAddrs, ureq::Error> {
        let mut addresses = self.empty();
        addresses.push(uri.authority().and_then(|own| own.as_str().parse().ok()).ok_or(ureq::Error::HostNotFound)?);
        Ok(addresses)
    }
}

/// The address in `url`, if that is `http://`, a loopback address or `localhost`, and a port, in canonical form.
pub fn loopback_address(url: &str) -> Result<SocketAddr> {
    let authority = url.strip_prefix("http://").map(|rest| rest.strip_suffix('/').unwrap_or(rest));
    let address = authority.and_then(|authority| match authority.strip_prefix("localhost:") {
        Some(port) => format!("127.0.0.1:{port}").parse::<SocketAddr>().ok(),
        None => authority.parse().ok(),
    });
    address.filter(|address| address.ip().is_loopback()).ok_or_else(|| {
        let hint = "Give it as http://127.0.0.1:PORT. To reach another machine, forward its port over SSH.";
        Error::new(Code::Usage, format!("{} is not a loopback daemon address", excerpt(url)), hint)
    })
}

/// A daemon that holds the same token as this client.
pub struct Connection {
    agent: Agent,
    address: SocketAddr,
    headers: Vec<(&'static str, String)>,
}

impl Connection {
    /// Challenges whatever listens at `address`. The token is sent only to something that already knows it.
    pub fn open(agent: &Agent, address: SocketAddr, token: Option<&str>, least_level: u32) -> Result<Self> {
        let mut connection = Self { agent: agent.clone(), address, headers: Vec::new() };
        let challenge = random_hex(16);
        // Of a scoped key, the daemon has only the hash.
        let hash = token.filter(|token| token.starts_with("jk_")).map(jawb_protocol::discovery::hash_of);
        let key = hash.as_ref().map(|hash| format!("&key={}", &hash[..16])).unwrap_or_default();
        let response =
            connection.send("GET", &format!("health?challenge={challenge}{key}"), Vec::new(), HEALTH_TIMEOUT)?;
        let level = response.headers().get(header::API).and_then(|level| level.to_str().ok()?.parse::<u32>().ok());
        match level {
            None => return Err(connection.unavailable("what listens there is not jawbd")),
            Some(level) if level < least_level => {
                let message = format!("the daemon has API level {level}, and this client needs {least_level}");
                return Err(Error::new(Code::VersionMismatch, message, hint![run("daemon restart"), "."]));
            }
            Some(_) => {}
        }
        let answer = connection.parse::<Health>(response)?.into_result()?.proof;
        let Some(token) = token.filter(|token| answer == Some(proof(hash.as_deref().unwrap_or(token), &challenge)))
        else {
            if hash.is_some() {
                let hint =
                    hint!["Check JAWB_KEY and JAWB_DAEMON. The user lists the keys with ", command("key list"), "."];
                return Err(Error::new(
                    Code::Unauthorized,
                    format!("the daemon at {address} does not know this key"),
                    hint,
                ));
            }
            let message = format!("the daemon at {address} does not belong to this data directory");
            return Err(Error::new(Code::Unauthorized, message, "Set JAWB_DATA_DIR to that daemon's data directory."));
        };
        connection.headers.push(("authorization", format!("Bearer {token}")));
        Ok(connection)
    }

    /// Sends this header with every request.
    pub fn header(mut self, name: &'static str, value: String) -> Self {
        self.headers.push((name, value));
        self
    }

    /// Sends one request under `/v1`.
    pub fn send(&self, method: &str, route: &str, body: Vec<u8>, timeout: Duration) -> Result<Response<Body>> {
        let mut request = Request::builder().method(method).uri(format!("http://{}/v1/{route}", self.address));
        for (name, value) in &self.headers {
            request = request.header(*name, value.as_bytes());
        }
        let request = request.header("content-type", "application/json").body(body).map_err(|error| {
            Error::new(Code::Usage, format!("cannot send that: {error}"), "Leave control characters out of names.")
        })?;
        let request = self.agent.configure_request(request).timeout_global(Some(timeout)).build();
        self.agent.run(request).map_err(|error| {
            let mut error = self.unavailable(error);
            if method == "POST" {
                error.message += ". If this was an act, it may have happened";
            }
            error
        })
    }

    /// Reads the envelope in a response.
    pub fn parse<T: DeserializeOwned>(&self, response: Response<Body>) -> Result<Envelope<T>> {
        let mut body = Vec::new();
        response.into_body().into_reader().read_to_end(&mut body).map_err(|error| self.unavailable(error))?;
        serde_json::from_slice(&body).map_err(|_| self.unavailable("the answer is not an envelope"))
    }

    pub fn unavailable(&self, cause: impl std::fmt::Display) -> Error {
        let hint =
            hint![run("daemon logs"), " to see why. Without ", flag("daemon"), ", the next command starts a new one."];
        Error::new(Code::DaemonUnavailable, format!("no answer from a daemon at {}: {cause}", self.address), hint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_canonical_loopback_addresses_are_accepted() {
        for url in ["http://127.0.0.1:4180", "http://[::1]:4180/", "http://localhost:4180"] {
            assert_eq!(loopback_address(url).unwrap().port(), 4180);
        }
        let others = "http://203.0.113.5:4180 http://127.1:4180 http://0x7f.0.0.1:1 http://127.0.0.1.example:1 \
            http://127.0.0.1:1@a.example http://localhost:1@a.example https://127.0.0.1:1 http://0.0.0.0:1 \
            http://127.0.0.1:1/v1 127.0.0.1:1";
        for url in others.split_whitespace() {
            assert_eq!(loopback_address(url).unwrap_err().code, Code::Usage, "{url}");
        }
    }
}
