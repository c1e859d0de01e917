//! The one way out. A name is checked, resolved once, and each address checked before that same address is dialled.

use std::collections::HashSet;
use std::io;
use std::net::{IpAddr, SocketAddr};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, select_ok};
use jawb_policy::address::{self, Barred, HostRules};
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Result};
use parking_lot::Mutex;
use tokio::net::TcpStream;
use url::{Host, Url};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(20);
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

pub struct Egress {
    rules: HostRules,
    network: Box<dyn Network>,
    own_ports: Mutex<HashSet<u16>>,
}

impl Egress {
    pub fn new(rules: HostRules, network: Box<dyn Network>) -> Self {
        Self { rules, network, own_ports: Mutex::default() }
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
        self.rules.check_host(&host, own_port).map_err(|barred| refusal(barred, &host, port))?;
        Ok(host)
    }

    pub async fn connect(&self, host: &str, port: u16) -> Result<TcpStream> {
        let host = self.check_host(host, port)?;
        let connecting = async {
            let addresses = self.addresses(&host, port).await?;
            let attempts = addresses.iter().zip(0..).map(|(ip, place)| {
                // This machine answers or refuses at once, so its addresses need no head start.
                let wait = if ip.is_loopback() { Duration::ZERO } else { HEAD_START * place };
                async move {
                    if !wait.is_zero() {
                        tokio::time::sleep(wait).await;
                    }
                    self.network.dial(SocketAddr::new(*ip, port)).await
                }
                .boxed()
            });
            select_ok(attempts).await.map(|(stream, _)| stream).map_err(|error| unreachable(&host, port, &error))
        };
        let timed_out = |_| Err(unreachable(&host, port, &io::ErrorKind::TimedOut.into()));
        tokio::time::timeout(CONNECT_TIMEOUT, connecting).await.unwrap_or_else(timed_out)
    }

    /// The addresses of `host`, of which there is at least one. If any is barred, all are.
    async fn addresses(&self, host: &Host, port: u16) -> Result<Vec<IpAddr>> {
        let addresses = match address::literal(host) {
            Some(addresses) => addresses,
            None => self.network.resolve(&host.to_string()).await.unwrap_or_default(),
        };
        if addresses.is_empty() {
            let message = format!("no address was found for {host}");
            return Err(Error::new(Code::Navigation, message, "Check its spelling, and the network.")
                .reason("name_not_resolved"));
        }
        let own_port = self.own_ports.lock().contains(&port);
        let checked = addresses.iter().try_for_each(|ip| self.rules.check_address(*ip, own_port));
        checked.map(|()| addresses).map_err(|barred| refusal(barred, host, port))
    }
}

fn refusal(barred: Barred, host: &Host, port: u16) -> Error {
    let (reason, why, hint) = match barred {
        Barred::MetadataAddress => {
            ("metadata_address", "is link-local or a cloud's metadata service", "No setting allows this.")
        }
        Barred::ControlPort => {
            ("control_port", "is one of jawb's own ports", "No setting allows this. Use `jawb status`.")
        }
        Barred::HostNotAllowed => ("host_not_allowed", "is not in egress.allow", "The user can add it in config.toml."),
        Barred::HostDenied => ("host_denied", "is in egress.deny", "The user can remove it in config.toml."),
    };
    let place = if barred == Barred::ControlPort { format!("{host}:{port}") } else { host.to_string() };
    Error::new(Code::PolicyDenied, format!("{place} {why}"), hint).reason(reason)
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
mod tests {
    use std::sync::Arc;

    use jawb_policy::settings::Settings;

    use super::*;

    /// Resolves `a_b_c_d.test` to that address, notes what it is asked, and connects to nothing.
    #[derive(Clone, Default)]
    struct Recorder(Arc<Mutex<Vec<String>>>);

    impl Network for Recorder {
        fn resolve<'a>(&'a self, name: &'a str) -> BoxFuture<'a, io::Result<Vec<IpAddr>>> {
            self.0.lock().push(format!("resolve {name}"));
            let addresses = name.split('.').filter_map(|label| label.replace('_', ".").parse().ok()).collect();
            async { Ok(addresses) }.boxed()
        }

        fn dial(&self, address: SocketAddr) -> BoxFuture<'_, io::Result<TcpStream>> {
            self.0.lock().push(format!("dial {address}"));
            async { Err(io::ErrorKind::ConnectionRefused.into()) }.boxed()
        }
    }

    /// The reason that a connection ends with, and what the network was asked.
    async fn attempt(config: &str, host: &str, port: u16) -> (String, Vec<String>) {
        let recorder = Recorder::default();
        let egress = Egress::new(Settings::parse(config, "config").unwrap().hosts, Box::new(recorder.clone()));
        egress.own_port(4180, true);
        let reason = egress.connect(host, port).await.unwrap_err().details.reason.unwrap();
        (reason, recorder.0.lock().clone())
    }

    #[tokio::test]
    async fn metadata_is_never_dialled_in_any_spelling_even_when_allowed() {
        let typed =
            ["169.254.169.254", "2852039166", "0xA9.0xFE.0xA9.0xFE", "::ffff:169.254.169.254", "[fd00:ec2::254]"];
        let named = ["Metadata.Google.Internal.", "169_254_169_254.test", "203_0_113_9.169_254_0_1.test"];
        for host in typed.into_iter().chain(named) {
            for config in ["", "egress.allow = ['169.254.169.254', '*.test']"] {
                let (reason, asked) = attempt(config, host, 80).await;
                assert_eq!(reason, "metadata_address", "{host}");
                assert!(asked.iter().all(|step| step.starts_with("resolve")), "{host}: {asked:?}");
            }
        }
    }

    #[tokio::test]
    async fn the_daemons_port_is_never_dialled() {
        for host in ["127.0.0.1", "localhost", "a.localhost", "0.0.0.0", "::1", "127.1", "127_0_0_1.test"] {
            let (reason, asked) = attempt("", host, 4180).await;
            assert_eq!(reason, "control_port", "{host}");
            assert!(asked.iter().all(|step| step.starts_with("resolve")), "{host}: {asked:?}");
        }
    }

    #[tokio::test]
    async fn a_host_outside_the_allow_list_is_not_even_resolved() {
        let outcome = attempt("egress.allow = ['127.0.0.1']", "203_0_113_9.test", 80).await;
        assert_eq!(outcome, ("host_not_allowed".into(), vec![]));
    }

    #[tokio::test]
    async fn the_address_that_was_checked_is_the_one_dialled() {
        let (reason, asked) = attempt("", "203_0_113_9.test", 443).await;
        assert_eq!(reason, "connection_refused");
        assert_eq!(asked, ["resolve 203_0_113_9.test", "dial 203.0.113.9:443"]);
    }
}
