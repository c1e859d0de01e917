//! The one way out. A name is checked, resolved once, and each address checked before that same address is dialled.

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
use jawb_protocol::{Code, Error, Result};
use parking_lot::Mutex;
use tokio::net::TcpStream;
use url::{Host, Url};

pub use self::exchange::{MAY_HAVE_ARRIVED, Reply};
use self::pins::Pins;
use self::trust::Trust;
pub use self::trust::own_key;
use self::upstream::Upstream;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
/// Behind a proxy, the local resolver may never answer.
const RESOLVE_BEHIND_PROXY: Duration = Duration::from_secs(2);
/// How long an address has before the next one is tried beside it.
const HEAD_START: Duration = Duration::from_millis(250);

/// The resolver and the dialler.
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

/// The part of the settings that is about egress, ready to use.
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

pub struct Egress {
    rules: Mutex<Arc<Rules>>,
    network: Box<dyn Network>,
    own_ports: Mutex<HashSet<u16>>,
    pins: Mutex<Pins>,
}

impl Egress {
    pub fn new(network: Box<dyn Network>) -> Self {
        Self { rules: Mutex::default(), network, own_ports: Mutex::default(), pins: Mutex::default() }
    }

    pub fn set_rules(&self, rules: Rules) {
        *self.rules.lock() = Arc::new(rules);
    }

    fn rules(&self) -> Arc<Rules> {
        self.rules.lock().clone()
    }

    /// Notes that jawb has begun, or ceased, to listen on a loopback port.
    pub fn own_port(&self, port: u16, listening: bool) {
        let mut ports = self.own_ports.lock();
        let _ = if listening { ports.insert(port) } else { ports.remove(&port) };
    }

    /// All that can be told of a URL without resolving it.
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
        let own_port = self.own_ports.lock().contains(&port);
        self.rules().hosts.check_host(&host, own_port).map_err(|barred| refusal(barred, &host, port))?;
        Ok(host)
    }

    /// Whether the local-network rule applies to a request that comes from any of these pages.
    pub fn is_from_public(&self, pages: &[String]) -> bool {
        let is_public = |host: Host| match address::literal(&host) {
            Some(addresses) => addresses.iter().any(|ip| address::zone(*ip) == Zone::Public),
            None => self.pins.lock().may_be_public(&host.to_string()),
        };
        self.rules().local_network == LocalNetwork::Deny
            && pages.iter().filter_map(|page| web_host(page)).any(|(host, _)| is_public(host))
    }

    /// Fails if `url` is on this machine or its network. Its addresses stay pinned for the dial that follows.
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

    /// How a client may download from `url`, if it may.
    pub async fn clear(&self, url: &str) -> Result<Clearance> {
        let (host, port) = web_host(url).ok_or_else(|| unreadable(url))?;
        let addresses = self.addresses(&self.check_host(&host.to_string(), port)?, port).await?;
        let trust = self.rules().trust.clone().filter(|_| all_in(&addresses, Zone::Lan));
        let certificates = trust.map(|trust| trust.certificates).unwrap_or_default();
        Ok(Clearance { loopback: all_in(&addresses, Zone::Loopback), certificates })
    }

    pub async fn connect(self: &Arc<Self>, host: &str, port: u16, lane: Lane) -> Result<Box<dyn Stream>> {
        let host = self.check_host(host, port)?;
        let timed_out = |_| Err(unreachable(&host, port, &io::ErrorKind::TimedOut.into()));
        let (stream, local) =
            tokio::time::timeout(CONNECT_TIMEOUT, self.reach(&host, port, lane)).await.unwrap_or_else(timed_out)?;
        let Some(trust) = self.rules().trust.clone().filter(|_| local && lane != Lane::Plain) else {
            return Ok(stream);
        };
        let (egress, name) = (self.clone(), host.to_string().trim_matches(['[', ']']).to_owned());
        Ok(trust.bridge(name, stream, async move { Ok(egress.reach(&host, port, lane).await?.0) }))
    }

    /// A connection to `host`, and whether that is on this machine or its network.
    async fn reach(&self, host: &Host, port: u16, lane: Lane) -> Result<(Box<dyn Stream>, bool)> {
        let (rules, addresses) = (self.rules(), self.addresses(host, port).await?);
        let local = all_in(&addresses, Zone::Lan);
        if let Some(proxy) = rules.upstream.proxy_for(host, port, lane) {
            let place =
                proxy.host_str().and_then(address::canonical).ok_or_else(|| unreadable("the proxy's address"))?;
            let (gateway, its_port) = (self.resolve(&place).await, proxy.port_or_known_default().unwrap_or(1080));
            // Another machine's loopback is not this one's.
            if !all_in(&addresses, Zone::Loopback) || all_in(&gateway, Zone::Loopback) {
                let failed = |error: io::Error| {
                    let message = format!("cannot reach {host}:{port} through the proxy {place}:{its_port}: {error}");
                    Error::new(Code::Navigation, message, "Check egress.proxy, or the proxy variables.")
                        .reason("proxy_failed")
                };
                let stream = self.dial(&gateway, its_port).await.map_err(failed)?;
                return Ok((upstream::connect(proxy, stream, host, port, lane).await.map_err(failed)?, local));
            }
        }
        if addresses.is_empty() {
            return Err(unresolved(host));
        }
        Ok((Box::new(self.dial(&addresses, port).await.map_err(|error| unreachable(host, port, &error))?), local))
    }

    async fn dial(&self, addresses: &[IpAddr], port: u16) -> io::Result<TcpStream> {
        if addresses.is_empty() {
            return Err(io::ErrorKind::NotFound.into());
        }
        let attempts = addresses.iter().zip(0..).map(|(ip, place)| {
            async move {
                // This machine answers or refuses at once, so its addresses need no head start.
                if place > 0 && !ip.is_loopback() {
                    tokio::time::sleep(HEAD_START * place).await;
                }
                self.network.dial(SocketAddr::new(*ip, port)).await
            }
            .boxed()
        });
        let (stream, _) = select_ok(attempts).await?;
        stream.set_nodelay(true).map(|()| stream)
    }

    /// The addresses of `host`, if it has any. If one is barred, all are.
    async fn addresses(&self, host: &Host, port: u16) -> Result<Vec<IpAddr>> {
        let (rules, addresses) = (self.rules(), self.resolve(host).await);
        let own_port = self.own_ports.lock().contains(&port);
        let checked = addresses.iter().try_for_each(|ip| rules.hosts.check_address(*ip, own_port));
        checked.map(|()| addresses).map_err(|barred| refusal(barred, host, port))
    }

    async fn resolve(&self, host: &Host) -> Vec<IpAddr> {
        let name = host.to_string();
        if let Some(addresses) = address::literal(host).or_else(|| self.pins.lock().get(&name)) {
            return addresses;
        }
        let proxied = self.rules().upstream.proxy_for(host, 443, Lane::Socket).is_some();
        let found = tokio::time::timeout(
            if proxied { RESOLVE_BEHIND_PROXY } else { CONNECT_TIMEOUT },
            self.network.resolve(&name),
        )
        .await;
        match found.ok().and_then(io::Result::ok).unwrap_or_default() {
            // Without a proxy, a name that failed once is tried again: the network may have come back.
            none if none.is_empty() && !proxied => none,
            addresses => self.pins.lock().pin(&name, addresses),
        }
    }
}

fn all_in(addresses: &[IpAddr], least: Zone) -> bool {
    !addresses.is_empty() && addresses.iter().all(|ip| address::zone(*ip) >= least)
}

fn web_host(url: &str) -> Option<(Host, u16)> {
    let url = Url::parse(url).ok()?;
    Some((address::canonical(url.host_str()?)?, url.port_or_known_default()?))
}

fn refusal(barred: Barred, host: &Host, port: u16) -> Error {
    let (reason, why, hint) = match barred {
        Barred::MetadataAddress => {
            ("metadata_address", "is link-local or a cloud's metadata service", "No setting allows this.")
        }
        Barred::ControlPort => {
            ("control_port", "is one of jawb's own ports", "No setting allows this. Use `jawb status`.")
        }
        Barred::LocalNetwork => (
            "local_network",
            "is local, and a public page asked for it",
            "If the user wants that, add --allow-local-network.",
        ),
        Barred::HostNotAllowed => {
            ("host_not_allowed", "is not in egress.allow", "The user can add it with `jawb config set`.")
        }
        Barred::HostDenied => (
            "host_denied",
            "is in egress.deny, or in a policy pack's deny_hosts",
            "The user can change that with `jawb config set` or `jawb extension disable`.",
        ),
    };
    let place = if barred == Barred::ControlPort { format!("{host}:{port}") } else { host.to_string() };
    Error::new(Code::PolicyDenied, format!("{place} {why}"), hint).reason(reason)
}

fn unresolved(host: &Host) -> Error {
    Error::new(Code::Navigation, format!("no address was found for {host}"), "Check its spelling, and the network.")
        .reason("name_not_resolved")
}

fn unreadable(url: &str) -> Error {
    let message = format!("{} is not a web address", excerpt(url));
    Error::new(Code::PolicyDenied, message, "Only http and https are reached.").reason("scheme_not_allowed")
}

fn unreachable(host: &Host, port: u16, error: &io::Error) -> Error {
    let refused = error.kind() == io::ErrorKind::ConnectionRefused;
    let message = format!("cannot connect to {host}:{port}: {}", error.kind());
    let reason = if refused { "connection_refused" } else { "connection_failed" };
    Error::new(Code::Navigation, message, "Check the address, and that the server is running.").reason(reason)
}

#[cfg(test)]
mod tests;
