//! The SOCKS5 proxy that is a session's only route to the network. The proxy runs in the daemon, so no traffic leaves
//! once the daemon has died.

use std::collections::VecDeque;
use std::io;
use std::net::Ipv4Addr;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, LazyLock, Weak};
use std::time::Duration;

use jawb_protocol::{Error, random_hex};
use parking_lot::Mutex;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

use super::connection::Connection;
use super::local_files::{is_local_files_host, sealed};
use super::socks::{destination, reply};
use super::targets::Targets;
use crate::tab::load_failed;
use crate::{Guard, Lane};

/// Chromium sends WebSockets to the `socks` entry before any other.
const LANES: [(&str, Lane); 3] = [("http", Lane::Plain), ("https", Lane::Secure), ("socks", Lane::Socket)];
const GREETING_TIMEOUT: Duration = Duration::from_secs(10);
const FAILURES_KEPT: usize = 64;

/// The name under which Chromium reaches jawb's proxies, and the only host that Chromium can resolve. It is random, so
/// that no page can use it to reach another port on loopback.
pub static HOST: LazyLock<String> = LazyLock::new(|| format!("proxy-{}.invalid", random_hex(8)));

/// How Chromium names the proxy on a loopback port.
pub fn address(port: u16) -> String {
    format!("socks5://{}:{port}", *HOST)
}

type Failures = Arc<Mutex<VecDeque<(String, u16, Error)>>>;

/// One session's listeners on loopback. Dropping the proxy closes every connection.
pub struct Proxy {
    ports: Vec<u16>,
    context: Context,
    _listeners: JoinSet<()>,
}

/// What all the connections of one proxy share.
#[derive(Clone)]
struct Context {
    guard: Arc<dyn Guard>,
    targets: Weak<Targets>,
    session: u64,
    failures: Failures,
    /// Whether it makes no connection at all.
    is_sealed: Arc<AtomicBool>,
    /// The HTTP and HTTPS connections that are open.
    connections: Arc<Mutex<Vec<Weak<Connection>>>>,
    /// How many bytes servers have sent on those connections.
    bytes_received: Arc<AtomicU64>,
    /// The hosts and ports whose close of a retired connection was given to Chromium as a TLS error, latest first.
    closed_by_server: Arc<Mutex<VecDeque<(String, u16)>>>,
}

impl Proxy {
    pub async fn start(targets: &Arc<Targets>, session: u64) -> io::Result<Self> {
        let context = Context {
            guard: targets.guard.clone(),
            targets: Arc::downgrade(targets),
            session,
            failures: Failures::default(),
            is_sealed: Arc::default(),
            connections: Arc::default(),
            bytes_received: Arc::default(),
            closed_by_server: Arc::default(),
        };
        let mut ports = Vec::new();
        let mut listeners = JoinSet::new();
        for (_, lane) in LANES {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
            ports.push(listener.local_addr()?.port());
            listeners.spawn(accept(listener, lane, context.clone()));
        }
        for port in &ports {
            context.guard.own_port(*port, true);
        }
        Ok(Self { ports, context, _listeners: listeners })
    }

    /// The value of Chromium's `proxyServer` setting for this proxy.
    pub fn rules(&self) -> String {
        let rules = LANES.iter().zip(&self.ports).map(|((scheme, _), port)| format!("{scheme}={}", address(*port)));
        rules.collect::<Vec<_>>().join(";")
    }

    /// A sealed proxy also stops what is never paused as a request, such as WebSockets and WebRTC.
    pub fn set_sealed(&self, is_sealed: bool) {
        self.context.is_sealed.store(is_sealed, Ordering::SeqCst);
    }

    pub fn is_sealed(&self) -> bool {
        self.context.is_sealed.load(Ordering::SeqCst)
    }

    /// How many bytes of HTTP and HTTPS responses the session has been sent.
    pub fn bytes_received(&self) -> u64 {
        self.context.bytes_received.load(Ordering::SeqCst)
    }

    /// Why the last connection for `url` failed. SOCKS can tell Chromium only that a connection failed, not why.
    pub fn failure(&self, url: &str) -> Option<Error> {
        let wanted = host_and_port(url)?;
        let failures = self.context.failures.lock();
        failures.iter().find(|(host, port, _)| *host == wanted.0 && *port == wanted.1).map(|(.., error)| error.clone())
    }

    /// The real cause of Chromium's `net_error` for `url`, if the error came from this proxy.
    pub fn cause_of(&self, url: &str, net_error: &str) -> Option<Error> {
        if net_error.contains("SOCKS") {
            return self.failure(url);
        }
        if net_error.contains("SSL_") && self.context.closed_by_server.lock().contains(&host_and_port(url)?) {
            return Some(load_failed(&self.context.guard.conceal(url), "net::ERR_CONNECTION_CLOSED"));
        }
        None
    }

    /// Retires every connection that is open to the host and port of `url`.
    pub fn retire_connections(&self, url: &str) {
        let Some((host, port)) = host_and_port(url) else { return };
        for connection in self.context.connections.lock().iter().filter_map(Weak::upgrade) {
            if connection.host == host && connection.port == port {
                connection.retire();
            }
        }
    }
}

/// The destination of `url`, as Chromium writes it in a SOCKS request.
fn host_and_port(url: &str) -> Option<(String, u16)> {
    let url = url::Url::parse(url).ok()?;
    Some((url.host_str()?.trim_matches(['[', ']']).to_owned(), url.port_or_known_default()?))
}

impl Drop for Proxy {
    fn drop(&mut self) {
        for port in &self.ports {
            self.context.guard.own_port(*port, false);
        }
    }
}

async fn accept(listener: TcpListener, lane: Lane, context: Context) {
    let mut connections = JoinSet::new();
    loop {
        match listener.accept().await {
            Ok((client, _)) => {
                connections.spawn(relay(client, lane, context.clone()));
            }
            // The process is probably out of file descriptors, so wait for some to be closed.
            Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
        }
        while connections.try_join_next().is_some() {}
    }
}

async fn relay(mut client: TcpStream, lane: Lane, context: Context) -> io::Result<()> {
    client.set_nodelay(true)?;
    let (host, port) = tokio::time::timeout(GREETING_TIMEOUT, destination(&mut client)).await??;

    let connected = if context.is_sealed.load(Ordering::SeqCst) || is_local_files_host(&host) {
        Err(sealed())
    } else {
        context.guard.connect(host.clone(), port, lane).await
    };
    let server = match connected {
        Ok(server) => server,
        Err(error) => {
            context.failures.lock().push_front((host, port, error));
            context.failures.lock().truncate(FAILURES_KEPT);
            return client.write_all(&reply(false)).await;
        }
    };
    client.write_all(&reply(true)).await?;
    if lane == Lane::Socket {
        return super::sockets::relay(client, server, context.targets, context.session, &host, port).await;
    }

    let connection = Arc::new(Connection::new(host.clone(), port, lane, context.bytes_received.clone()));
    context.connections.lock().retain(|other| other.strong_count() > 0);
    context.connections.lock().push(Arc::downgrade(&connection));
    let note_close = || {
        let mut closed = context.closed_by_server.lock();
        closed.push_front((host, port));
        closed.truncate(FAILURES_KEPT);
    };
    connection.relay(client, server, note_close).await;
    Ok(())
}
