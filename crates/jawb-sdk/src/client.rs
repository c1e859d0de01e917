//! The client: finds the daemon and sends it commands.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use jawb_protocol::commands::{Shutdown, Step, Stopping};
use jawb_protocol::discovery::{ADDRESS_FILE, Address, TOKEN_FILE};
use jawb_protocol::text::excerpt;
use jawb_protocol::{
    API_LEVEL, Code, Command, Confirmation, Confirmations, Envelope, Error, Options, PendingId, Result, VERSION,
    Warning, header, hint, limit,
};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::connection::{self, Connection};

/// The daemon keeps each deadline. The client gives up this much later, in case the daemon itself is stuck.
const GRACE: Duration = Duration::from_secs(10);
pub(crate) const LONGEST: Duration = Duration::from_millis(limit::TIMEOUT_MS).saturating_mul(2);

/// A client of one daemon. It is cheap to clone, and its calls block.
#[derive(Clone)]
pub struct Client {
    http: ureq::Agent,
    data_dir: PathBuf,
    address: Option<SocketAddr>,
    starts: bool,
    key: Option<String>,
    /// Sent with every request.
    headers: BTreeMap<&'static str, String>,
}

impl Client {
    /// A client of the daemon of `data_dir`.
    pub fn new(data_dir: impl Into<PathBuf>) -> Self {
        let client = Self {
            http: connection::agent(connection::BUFFER_BYTES),
            data_dir: data_dir.into(),
            address: None,
            starts: true,
            key: None,
            headers: BTreeMap::new(),
        };
        client.named(format!("jawb-sdk/{VERSION}"))
    }

    /// A client that honours `JAWB_DATA_DIR`, `JAWB_DAEMON`, `JAWB_AGENT`, `JAWB_KEY` and `JAWB_INSTALLATION`.
    pub fn from_env() -> Result<Self> {
        Self::from_env_at(None)
    }

    /// Like [`Self::from_env`], but `daemon` takes the place of `JAWB_DAEMON`.
    pub fn from_env_at(daemon: Option<&str>) -> Result<Self> {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let data_dir = jawb_os::data_dir()
            .ok_or_else(|| Error::new(Code::Config, "this user has no home folder", "Set JAWB_DATA_DIR."))?;
        let client = variable("JAWB_AGENT").into_iter().fold(Self::new(data_dir), Self::agent);
        let client = match variable("JAWB_KEY") {
            Some(key) => client.with_key(key, variable("JAWB_INSTALLATION").unwrap_or_else(jawb_os::installation)),
            None => client,
        };
        match daemon.map(String::from).or_else(|| variable("JAWB_DAEMON")) {
            Some(url) => client.at(&url),
            None => Ok(client),
        }
    }

    /// Uses the daemon at this loopback URL, and never starts one.
    pub fn at(self, url: &str) -> Result<Self> {
        Ok(Self { address: Some(connection::loopback_address(url)?), ..self })
    }

    /// Names the agent. Each agent has its own current tab.
    pub fn agent(self, agent: impl Into<String>) -> Self {
        self.header(header::AGENT, agent)
    }

    /// Names this program in the trace.
    pub fn named(self, name: impl Into<String>) -> Self {
        self.header(header::CLIENT, name)
    }

    /// Names its calls, so that the same agent can end one with [`Cancel`](jawb_protocol::commands::Cancel).
    pub fn cancellable(self, name: impl Into<String>) -> Self {
        self.header(header::CALL, name)
    }

    /// Makes its commands the steps of a run, within that run's grants.
    pub fn within(self, run: &jawb_protocol::RunId) -> Self {
        self.header(header::RUN, run.as_str()).attached()
    }

    /// Uses a scoped key in place of the daemon's token. Its first use from each `installation` is held for a person.
    pub fn with_key(self, key: impl Into<String>, installation: impl Into<String>) -> Self {
        Self { key: Some(format!("jk_{}", key.into().trim().trim_start_matches("jk_"))), ..self }
            .header(header::INSTALLATION, installation)
            .attached()
    }

    /// Has downloads of any size given as tickets, which [`Self::fetch`] takes, in place of their `data`.
    #[cfg(feature = "latest")]
    pub fn with_tickets(self) -> Self {
        self.header(header::TICKETS, "1")
    }

    /// The bytes of the download that `ticket` stands for, as they arrive.
    #[cfg(feature = "latest")]
    pub fn fetch(&self, ticket: &str) -> Result<impl std::io::Read + use<>> {
        if !ticket.chars().all(|c| c.is_ascii_alphanumeric()) {
            return Err(Error::new(Code::Usage, "that is no ticket", "Give the `ticket` of a download's answer."));
        }
        let with_large_buffer = Self { http: connection::agent(connection::FILE_BUFFER_BYTES), ..self.clone() };
        body_of(&with_large_buffer.connect()?, &format!("files/{ticket}"))
    }

    /// Never starts a daemon.
    pub fn attached(self) -> Self {
        Self { starts: false, ..self }
    }

    fn header(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.headers.insert(name, value.into());
        self
    }

    /// The data directory.
    pub fn data_dir(&self) -> &Path {
        &self.data_dir
    }

    /// Runs a command on the agent's current tab, and returns its result.
    pub fn run<C: Command>(&self, command: &C) -> Result<C::Output> {
        self.call(command, &Options::default()).into_result()
    }

    /// Runs a command, and returns the whole envelope. A failure to reach the daemon is an envelope too.
    pub fn call<C: Command>(&self, command: &C, options: &Options) -> Envelope<C::Output> {
        self.post(C::NAME, command, options)
    }

    /// Like [`Self::call`], for a command that is known only by its name and its JSON.
    pub fn call_by_name(&self, name: &str, fields: &Map<String, Value>, options: &Options) -> Envelope<Value> {
        if name.is_empty() || !name.chars().all(|c| c.is_ascii_lowercase() || c == '-') {
            let message = format!("{} is no command", excerpt(name));
            return Envelope::new("", Err(Error::new(Code::Usage, message, "GET /v1/openapi.json lists them.")));
        }
        self.post(name, fields, options)
    }

    fn post<T: DeserializeOwned>(&self, name: &str, command: &impl Serialize, options: &Options) -> Envelope<T> {
        let timeout = match options.timeout_ms {
            None if options.await_confirm.is_some() => LONGEST,
            timeout => Duration::from_millis(timeout.unwrap_or(Options::DEFAULT_TIMEOUT_MS)).min(LONGEST) + GRACE,
        };
        let send = || exchange(&self.connect()?, name, Some(&Body { command, options }), timeout);
        send().unwrap_or_else(|error| Envelope::new(name, Err(error)))
    }

    /// The holds that wait for a person, oldest first.
    pub fn confirmations(&self) -> Result<Vec<Confirmation>> {
        Ok(self.get::<Confirmations>("confirmations")?.confirmations)
    }

    /// One hold, in any state.
    pub fn confirmation(&self, pending: &PendingId) -> Result<Confirmation> {
        self.get(&confirmation_route(pending)?)
    }

    /// Each step of the trace from now on. It ends when the daemon stops.
    pub fn events(&self) -> Result<impl Iterator<Item = Step> + use<>> {
        stream(&self.connect()?, "events")
    }

    /// Stops the daemon if one is running, and returns once Chromium has gone and the store and the port are closed.
    pub fn stop(&self) -> Result<Stopping> {
        self.stop_with_warnings().map(|(stopping, _)| stopping)
    }

    /// Like [`Self::stop`]. The warnings say what could not be saved.
    pub fn stop_with_warnings(&self) -> Result<(Stopping, Vec<Warning>)> {
        // A daemon of any level can be stopped, or there would be no way to upgrade.
        let connection = match self.running(0) {
            Some(connection) => connection?,
            None => return Ok((Stopping { pid: None }, Vec::new())),
        };
        let mut answer: Envelope<Stopping> = exchange(&connection, Shutdown::NAME, Some(&Shutdown {}), GRACE)?;
        let warnings = std::mem::take(&mut answer.warnings);
        let stopping = answer.into_result()?;
        let began = Instant::now();
        while matches!(self.running(0), Some(Ok(_))) && began.elapsed() < GRACE {
            std::thread::sleep(Duration::from_millis(2));
        }
        Ok((stopping, warnings))
    }

    fn get<T: DeserializeOwned>(&self, route: &str) -> Result<T> {
        exchange(&self.connect()?, route, None::<&()>, GRACE)?.into_result()
    }

    /// The daemon, started if need be. It is challenged before every call, since its port may have changed hands.
    pub(crate) fn connect(&self) -> Result<Connection> {
        self.running(API_LEVEL).unwrap_or_else(|| match self.starts {
            true => crate::start::start(&self.data_dir, || self.running(API_LEVEL)),
            false => Err(Error::new(
                Code::DaemonUnavailable,
                "the daemon is not running",
                hint![run("daemon logs"), " to see why."],
            )),
        })
    }

    /// The daemon, or `None` if this data directory has none.
    fn running(&self, least_level: u32) -> Option<Result<Connection>> {
        let read = |name| std::fs::read_to_string(self.data_dir.join(name)).ok();
        let open = |address| {
            Connection::open(
                &self.http,
                address,
                self.key.clone().or_else(|| read(TOKEN_FILE)).as_deref().map(str::trim),
                least_level,
            )
        };
        let connection = match self.address {
            Some(address) => open(address),
            None => {
                let published: Address = serde_json::from_str(&read(ADDRESS_FILE)?).ok()?;
                match open(connection::loopback_address(&published.url).ok()?) {
                    Err(error) if error.code != Code::VersionMismatch && self.key.is_none() => return None,
                    connection => connection,
                }
            }
        };
        Some(connection.map(|connection| {
            self.headers.iter().fold(connection, |connection, (name, value)| connection.header(name, value.clone()))
        }))
    }
}

/// A command's fields beside the options.
#[derive(Serialize)]
pub(crate) struct Body<'a, C> {
    #[serde(flatten)]
    pub command: &'a C,
    #[serde(flatten)]
    pub options: &'a Options,
}

/// The server-sent events of a route.
pub(crate) fn stream<T: DeserializeOwned>(
    connection: &Connection,
    route: &str,
) -> Result<impl Iterator<Item = T> + use<T>> {
    let lines = BufReader::new(body_of(connection, route)?).lines().map_while(std::io::Result::ok);
    Ok(lines.filter_map(|line| serde_json::from_str(line.strip_prefix("data:")?).ok()))
}

/// What a route sends, however long that takes.
fn body_of(connection: &Connection, route: &str) -> Result<impl std::io::Read + use<>> {
    let response = connection.send("GET", route, Vec::new(), Duration::from_secs(365 * 24 * 3600))?;
    if !response.status().is_success() {
        let refusal = connection.parse::<()>(response)?.into_result().err();
        return Err(refusal.unwrap_or_else(|| connection.unavailable("it refused")));
    }
    Ok(response.into_body().into_reader())
}

/// A `POST` of `body`, or without one a `GET`.
pub(crate) fn exchange<T: DeserializeOwned>(
    connection: &Connection,
    route: &str,
    body: Option<&impl Serialize>,
    timeout: Duration,
) -> Result<Envelope<T>> {
    let bytes = body.map(serde_json::to_vec).transpose().map_err(|error| {
        Error::new(Code::Usage, format!("the command cannot be written as JSON: {error}"), "Check its fields.")
    })?;
    if bytes.as_ref().is_some_and(|bytes| bytes.len() > limit::request_bytes(route)) {
        let message = format!("the request is larger than {} MB", limit::request_bytes(route) >> 20);
        return Err(Error::new(Code::Limit, message, "Send less at a time."));
    }
    let method = if bytes.is_some() { "POST" } else { "GET" };
    connection.parse(connection.send(method, route, bytes.unwrap_or_default(), timeout)?)
}

/// The route of a hold. An id cannot reach another route.
pub(crate) fn confirmation_route(pending: &PendingId) -> Result<String> {
    let id = pending.as_str();
    if id.is_empty() || !id.chars().all(|c| c.is_ascii_alphanumeric() || c == '_') {
        let message = format!("{} is not the id of a hold", excerpt(id));
        return Err(Error::new(Code::Usage, message, hint![run("confirm"), " to list the holds."]));
    }
    Ok(format!("confirmations/{id}"))
}
