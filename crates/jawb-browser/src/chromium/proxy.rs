//! The SOCKS5 proxy that is a session's only route to the network. The proxy runs in the daemon, so no traffic leaves
//! once the daemon has died.

use std::collections::VecDeque;
use std::io;
use std::net::Ipv4Addr;
use std::sync::{Arc, Weak};
use std::time::Duration;

use jawb_protocol::Error;
use parking_lot::Mutex;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

use super::socks::{destination, reply};
use super::targets::Targets;
use crate::{Guard, Lane};

/// Chromium sends WebSockets to the `socks` entry before any other.
const LANES: [(&str, Lane); 3] = [("http", Lane::Plain), ("https", Lane::Secure), ("socks", Lane::Socket)];
const GREETING_TIMEOUT: Duration = Duration::from_secs(10);
const FAILURES_KEPT: usize = 64;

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
}

impl Proxy {
    pub async fn start(targets: &Arc<Targets>, session: u64) -> io::Result<Self> {
        let context = Context {
            guard: targets.guard.clone(),
            targets: Arc::downgrade(targets),
            session,
            failures: Failures::default(),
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
        let rules =
            LANES.iter().zip(&self.ports).map(|((scheme, _), port)| format!("{scheme}=socks5://127.0.0.1:{port}"));
        rules.collect::<Vec<_>>().join(";")
    }

    /// Why the last connection for `url` failed. SOCKS can tell Chromium only that a connection failed, not why.
    pub fn failure(&self, url: &str) -> Option<Error> {
        let url = url::Url::parse(url).ok()?;
        let wanted = (url.host_str()?.trim_matches(['[', ']']), url.port_or_known_default()?);
        let failures = self.context.failures.lock();
        failures.iter().find(|(host, port, _)| (host.as_str(), *port) == wanted).map(|(.., error)| error.clone())
    }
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

    let mut server = match context.guard.connect(host.clone(), port, lane).await {
        Ok(server) => server,
        Err(error) => {
            context.failures.lock().push_front((host, port, error));
            context.failures.lock().truncate(FAILURES_KEPT);
            return client.write_all(&reply(false)).await;
        }
    };
    client.write_all(&reply(true)).await?;
    match lane {
        Lane::Socket => super::sockets::relay(client, server, context.targets, context.session, &host, port).await,
        _ => tokio::io::copy_bidirectional_with_sizes(&mut client, &mut server, 32 << 10, 32 << 10).await.map(drop),
    }
}
