//! Makes every outgoing connection, for the browser and for the daemon.
//!
//! A host name is checked against the rules and resolved once. Each of its addresses is then checked, and only those
//! checked addresses are dialled.

mod exchange;
mod pins;
mod trust;
mod upstream;

use std::collections::HashSet;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, select_ok};
use jawb_browser::{Lane, Stream};
use jawb_policy::address::{self, Barred, HostRules, Zone};
use jawb_policy::settings::{LocalNetwork, Settings};
use jawb_protocol::commands::Clearance;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Reason, Result, hint};
use parking_lot::Mutex;
use tokio::net::TcpStream;
use url::{Host, Url};

pub use self::exchange::{MAY_HAVE_ARRIVED, Reply};
use self::pins::Pins;
use self::trust::Trust;
pub use self::trust::own_key;
use self::upstream::Upstream;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// The time limit for resolving a name behind a proxy, where the local resolver may never answer.
const RESOLVE_BEHIND_PROXY: Duration = Duration::from_secs(2);
/// How long to wait for one address of a host before also dialling the next.
const HEAD_START: Duration = Duration::from_millis(250);

/// Resolves names and opens TCP connections. Tests replace this with a network that only records its calls.
pub trait Network: Send + Sync {
    fn resolve<'a>(&'a self, name: &'a str) -> BoxFuture<'a, io::Result<Vec<IpAddr>>>;
    fn dial(&self, address: SocketAddr) -> BoxFuture<'_, io::Result<TcpStream>>;
}

pub struct SystemNetwork;

impl Network for SystemNetwork {
    fn resolve<'a>(&'a self, name: &'a str) -> BoxFuture<'a, io::Result<Vec<IpAddr>>> {
        async move { Ok(tokio::net::lookup_host((name, 0)).await?.map(|address| address.ip()).collect()) }.boxed()
    }

    fn dial(&self, address: SocketAddr) -> BoxFuture<'_, io::Result<TcpStream>> {
        TcpStream::connect(address).boxed()
    }
}

/// The egress settings, with the proxy variables read and the trusted certificates loaded.
#[derive(Default)]
pub struct Rules {
    hosts: HostRules,
    local_network: LocalNetwork,
    upstream: Upstream,
    trust: Option<Trust>,
}

impl Rules {
    /// Paths in `settings` may be relative to `base`.
    pub fn new(settings: &Settings, base: &Path) -> Result<Self> {
        Ok(Self {
            hosts: settings.hosts.clone(),
            local_network: settings.local_network,
            upstream: Upstream::new(settings.proxy.as_ref(), |name| std::env::var(name).ok())?,
            trust: Trust::load(&settings.trust, base)?,
        })
    }
}

struct Connection {
    stream: Box<dyn Stream>,
    /// Whether the server is on this machine or on the LAN.
    is_local: bool,
}

pub struct Egress {
    rules: Mutex<Arc<Rules>>,
    network: Box<dyn Network>,
    /// The loopback ports on which jawb listens. No page may connect to them.
    control_ports: Mutex<HashSet<u16>>,
    pins: Mutex<Pins>,
}

impl Egress {
    pub fn new(network: Box<dyn Network>) -> Self {
        Self { rules: Mutex::default(), network, control_ports: Mutex::default(), pins: Mutex::default() }
    }

    pub fn set_rules(&self, rules: Rules) {
        *self.rules.lock() = Arc::new(rules);
    }

    fn rules(&self) -> Arc<Rules> {
        self.rules.lock().clone()
    }

    /// Records that jawb has started or stopped listening on a loopback port.
    pub fn own_port(&self, port: u16, listening: bool) {
        let mut ports = self.control_ports.lock();
        if listening {
            ports.insert(port);
        } else {
            ports.remove(&port);
        }
    }

    /// Checks a URL against the rules that do not need its host to be resolved.
    pub fn check_url(&self, url: &str) -> Result<()> {
        let parsed = Url::parse(url).map_err(|_| unreadable(url))?;
        match (parsed.scheme(), parsed.host_str(), parsed.port_or_known_default()) {
            ("http" | "https" | "ws" | "wss", Some(host), Some(port)) => self.check_host(host, port).map(drop),
            ("about" | "blob" | "data" | "chrome" | "chrome-extension", ..) => Ok(()),
            _ => Err(unreadable(url)),
        }
    }

    fn check_host(&self, written: &str, port: u16) -> Result<Host> {
        let host = address::canonical(written).ok_or_else(|| unreadable(written))?;
        let is_control_port = self.control_ports.lock().contains(&port);
        self.rules().hosts.check_host(&host, is_control_port).map_err(|barred| refusal(barred, &host, port))?;
        Ok(host)
    }

    /// Whether the local-network rule applies to a request that comes from any of these pages.
    pub fn is_from_public(&self, pages: &[String]) -> bool {
        let is_public = |host: Host| match address::literal(&host) {
            // A local file may have come from anywhere, such as by a download.
            _ if jawb_browser::is_local_files_host(&host.to_string()) => true,
            Some(addresses) => addresses.iter().any(|ip| address::zone(*ip) == Zone::Public),
            None => self.pins.lock().may_be_public(&host.to_string()),
        };
        self.rules().local_network == LocalNetwork::Deny
            && pages.iter().filter_map(|page| web_host(page)).any(|(host, _)| is_public(host))
    }

    /// Fails if `url` is on this machine or on the LAN. The host's addresses stay pinned for the dial that follows.
    pub async fn check_not_local(&self, url: &str) -> Result<()> {
        let Some((host, port)) = web_host(url) else { return Ok(()) };
        let addresses = self.addresses(&host, port).await?;
        // A name that has no address now could have a local one when it is dialled.
        if addresses.is_empty() && self.rules().upstream.proxy_for(&host, port, Lane::Socket).is_none() {
            return Err(unresolved(&host));
        }
        let local = addresses.iter().any(|ip| address::zone(*ip) != Zone::Public)
            || self.pins.lock().may_be_local(&host.to_string());
        if local { Err(refusal(Barred::LocalNetwork, &host, port)) } else { Ok(()) }
    }

    /// Checks that a client may download from `url`, and tells the client which certificates to trust there.
    pub async fn clear(&self, url: &str) -> Result<Clearance> {
        let (host, port) = web_host(url).ok_or_else(|| unreadable(url))?;
        let addresses = self.addresses(&self.check_host(&host.to_string(), port)?, port).await?;
        let trust = self.rules().trust.clone().filter(|_| all_local(&addresses));
        let certificates = trust.map(|trust| trust.certificates).unwrap_or_default();
        Ok(Clearance { loopback: all_loopback(&addresses), certificates })
    }

    pub async fn connect(self: &Arc<Self>, host: &str, port: u16, lane: Lane) -> Result<Box<dyn Stream>> {
        let host = self.check_host(host, port)?;
        let timed_out = |_| Err(unreachable(&host, port, &io::ErrorKind::TimedOut.into()));
        let Connection { stream, is_local } =
            tokio::time::timeout(CONNECT_TIMEOUT, self.reach(&host, port, lane)).await.unwrap_or_else(timed_out)?;
        if is_local
            && lane != Lane::Plain
            && let Some(trust) = self.rules().trust.clone()
        {
            let egress = self.clone();
            let name = host.to_string().trim_matches(['[', ']']).to_owned();
            let reconnect = async move { Ok(egress.reach(&host, port, lane).await?.stream) };
            return Ok(trust.bridge(name, stream, reconnect));
        }
        Ok(stream)
    }

    /// Connects to `host`, either directly or through the upstream proxy.
    async fn reach(&self, host: &Host, port: u16, lane: Lane) -> Result<Connection> {
        let rules = self.rules();
        let addresses = self.addresses(host, port).await?;
        let is_local = all_local(&addresses);
        if let Some(proxy) = rules.upstream.proxy_for(host, port, lane) {
            let proxy_host =
                proxy.host_str().and_then(address::canonical).ok_or_else(|| unreadable("the proxy's address"))?;
            let proxy_port = proxy.port_or_known_default().unwrap_or(1080);
            let proxy_addresses = self.resolve(&proxy_host).await;
            // A proxy on another machine cannot reach this machine's loopback, so such a connection goes direct.
            if !all_loopback(&addresses) || all_loopback(&proxy_addresses) {
                let failed = |error: io::Error| {
                    let message =
                        format!("cannot reach {host}:{port} through the proxy {proxy_host}:{proxy_port}: {error}");
                    Error::new(Code::Navigation, message, "Check egress.proxy, or the proxy variables.")
                        .with_reason(Reason::ProxyFailed)
                };
                let to_proxy = self.dial(&proxy_addresses, proxy_port).await.map_err(failed)?;
                let stream = upstream::connect(proxy, to_proxy, host, port, lane).await.map_err(failed)?;
                return Ok(Connection { stream, is_local });
            }
        }
        if addresses.is_empty() {
            return Err(unresolved(host));
        }
        let stream = self.dial(&addresses, port).await.map_err(|error| unreachable(host, port, &error))?;
        Ok(Connection { stream: Box::new(stream), is_local })
    }

    async fn dial(&self, addresses: &[IpAddr], port: u16) -> io::Result<TcpStream> {
        if addresses.is_empty() {
            return Err(io::ErrorKind::NotFound.into());
        }
        let attempts = addresses.iter().zip(0..).map(|(ip, index)| {
            async move {
                // A loopback address accepts or refuses at once, so it is dialled without a delay.
                if index > 0 && !ip.is_loopback() {
                    tokio::time::sleep(HEAD_START * index).await;
                }
                self.network.dial(SocketAddr::new(*ip, port)).await
            }
            .boxed()
        });
        let (stream, _) = select_ok(attempts).await?;
        stream.set_nodelay(true)?;
        Ok(stream)
    }

    /// Resolves `host`, and fails if any of its addresses is barred. The list is empty if the name does not resolve.
    async fn addresses(&self, host: &Host, port: u16) -> Result<Vec<IpAddr>> {
        let rules = self.rules();
        let addresses = self.resolve(host).await;
        let is_control_port = self.control_ports.lock().contains(&port);
        for ip in &addresses {
            rules.hosts.check_address(*ip, is_control_port).map_err(|barred| refusal(barred, host, port))?;
        }
        Ok(addresses)
    }

    async fn resolve(&self, host: &Host) -> Vec<IpAddr> {
        let name = host.to_string();
        if let Some(addresses) = address::literal(host).or_else(|| self.pins.lock().get(&name)) {
            return addresses;
        }
        let proxied = self.rules().upstream.proxy_for(host, 443, Lane::Socket).is_some();
        let time_limit = if proxied { RESOLVE_BEHIND_PROXY } else { CONNECT_TIMEOUT };
        let found = tokio::time::timeout(time_limit, self.network.resolve(&name)).await;
        let addresses = found.ok().and_then(io::Result::ok).unwrap_or_default();
        // Without a proxy, a failed lookup is not pinned, because the network may be back for the next attempt.
        if addresses.is_empty() && !proxied {
            return addresses;
        }
        self.pins.lock().pin(&name, addresses)
    }
}

/// Whether there are addresses, and none of them is on the internet.
fn all_local(addresses: &[IpAddr]) -> bool {
    !addresses.is_empty() && addresses.iter().all(|ip| address::zone(*ip) != Zone::Public)
}

/// Whether there are addresses, and all of them are this machine's.
fn all_loopback(addresses: &[IpAddr]) -> bool {
    !addresses.is_empty() && addresses.iter().all(|ip| address::zone(*ip) == Zone::Loopback)
}

fn web_host(url: &str) -> Option<(Host, u16)> {
    let url = Url::parse(url).ok()?;
    Some((address::canonical(url.host_str()?)?, url.port_or_known_default()?))
}

fn refusal(barred: Barred, host: &Host, port: u16) -> Error {
    let (reason, why, hint) = match barred {
        Barred::MetadataAddress => {
            (Reason::MetadataAddress, "is link-local or a cloud's metadata service", hint!["No setting allows this."])
        }
        Barred::ControlPort => (
            Reason::ControlPort,
            "is one of jawb's own ports",
            hint!["No setting allows this. Use ", command("status"), "."],
        ),
        Barred::LocalNetwork => (
            Reason::LocalNetwork,
            "is local, and a public page asked for it",
            hint!["If the user wants that, add ", flag("allow-local-network"), "."],
        ),
        Barred::HostNotAllowed => (
            Reason::HostNotAllowed,
            "is not in egress.allow",
            hint!["The user can add it with ", command("config set"), "."],
        ),
        Barred::HostDenied => (
            Reason::HostDenied,
            "is in egress.deny, or in a policy pack's deny_hosts",
            hint!["The user can change that with ", command("config set"), " or ", command("extension disable"), "."],
        ),
    };
    let target = if barred == Barred::ControlPort { format!("{host}:{port}") } else { host.to_string() };
    Error::new(Code::PolicyDenied, format!("{target} {why}"), hint).with_reason(reason)
}

fn unresolved(host: &Host) -> Error {
    Error::new(Code::Navigation, format!("no address was found for {host}"), "Check its spelling, and the network.")
        .with_reason(Reason::NameNotResolved)
}

fn unreadable(url: &str) -> Error {
    let message = format!("{} is not a web address", excerpt(url));
    Error::new(Code::PolicyDenied, message, "Only http and https are reached.").with_reason(Reason::SchemeNotAllowed)
}

fn unreachable(host: &Host, port: u16, error: &io::Error) -> Error {
    let refused = error.kind() == io::ErrorKind::ConnectionRefused;
    let message = format!("cannot connect to {host}:{port}: {}", error.kind());
    let reason = if refused { Reason::ConnectionRefused } else { Reason::ConnectionFailed };
    Error::new(Code::Navigation, message, "Check the address, and that the server is running.").with_reason(reason)
}

#[cfg(test)]
mod tests;
