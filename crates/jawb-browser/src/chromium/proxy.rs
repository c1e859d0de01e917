//! The SOCKS5 proxy that is a session's only way out. It lives in the daemon, so nothing leaves once that has died.

use std::collections::VecDeque;
use std::io;
use std::net::{Ipv4Addr, Ipv6Addr};
use std::sync::{Arc, Weak};
use std::time::Duration;

use jawb_protocol::Error;
use parking_lot::Mutex;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

use super::targets::Targets;
use crate::{Guard, Lane};

/// Chromium sends WebSockets to the `socks` entry before any other.
const LANES: [(&str, Lane); 3] = [("http", Lane::Plain), ("https", Lane::Secure), ("socks", Lane::Socket)];
const VERSION: u8 = 5;
const CONNECT: u8 = 1;
const SUCCEEDED: u8 = 0;
const FAILED: u8 = 1;
const GREETING_TIMEOUT: Duration = Duration::from_secs(10);
const FAILURES_KEPT: usize = 64;

type Failures = Arc<Mutex<VecDeque<(String, u16, Error)>>>;

/// One session's listeners on loopback. Dropping it cuts every connection.
pub struct Proxy {
    ports: Vec<u16>,
    way: Way,
    _listeners: JoinSet<()>,
}

/// What each connection needs.
#[derive(Clone)]
struct Way {
    guard: Arc<dyn Guard>,
    targets: Weak<Targets>,
    session: u64,
    failures: Failures,
}

impl Proxy {
    pub async fn start(targets: &Arc<Targets>, session: u64) -> io::Result<Self> {
        let way = Way {
            guard: targets.guard.clone(),
            targets: Arc::downgrade(targets),
            session,
            failures: Failures::default(),
        };
        let (mut ports, mut _listeners) = (Vec::new(), JoinSet::new());
        for (_, lane) in LANES {
            let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
            ports.push(listener.local_addr()?.port());
            _listeners.spawn(accept(listener, lane, way.clone()));
        }
        ports.iter().for_each(|port| way.guard.own_port(*port, true));
        Ok(Self { ports, way, _listeners })
    }

    /// Chromium's proxy setting for it.
    pub fn rules(&self) -> String {
        let rules =
            LANES.iter().zip(&self.ports).map(|((scheme, _), port)| format!("{scheme}=socks5://127.0.0.1:{port}"));
        rules.collect::<Vec<_>>().join(";")
    }

    /// Why the last connection for `url` failed. SOCKS tells Chromium only that it did.
    pub fn failure(&self, url: &str) -> Option<Error> {
        let url = url::Url::parse(url).ok()?;
        let wanted = (url.host_str()?.trim_matches(['[', ']']), url.port_or_known_default()?);
        let failures = self.way.failures.lock();
        failures.iter().find(|(host, port, _)| (host.as_str(), *port) == wanted).map(|(.., error)| error.clone())
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        self.ports.iter().for_each(|port| self.way.guard.own_port(*port, false));
    }
}

async fn accept(listener: TcpListener, lane: Lane, way: Way) {
    let mut connections = JoinSet::new();
    loop {
        match listener.accept().await {
            Ok((client, _)) => drop(connections.spawn(relay(client, lane, way.clone()))),
            // Out of file descriptors: only time helps.
            Err(_) => tokio::time::sleep(Duration::from_millis(50)).await,
        }
        while connections.try_join_next().is_some() {}
    }
}

async fn relay(mut client: TcpStream, lane: Lane, way: Way) -> io::Result<()> {
    client.set_nodelay(true)?;
    let (host, port) = tokio::time::timeout(GREETING_TIMEOUT, destination(&mut client)).await??;
    let reply = |code| [VERSION, code, 0, 1, 0, 0, 0, 0, 0, 0];
    let mut server = match way.guard.connect(host.clone(), port, lane).await {
        Ok(server) => server,
        Err(error) => {
            way.failures.lock().push_front((host, port, error));
            way.failures.lock().truncate(FAILURES_KEPT);
            return client.write_all(&reply(FAILED)).await;
        }
    };
    client.write_all(&reply(SUCCEEDED)).await?;
    match lane {
        Lane::Socket => super::sockets::relay(client, server, way.targets, way.session, &host, port).await,
        _ => tokio::io::copy_bidirectional_with_sizes(&mut client, &mut server, 32 << 10, 32 << 10).await.map(drop),
    }
}

/// Greets a client, and reads where it wants to go.
async fn destination(client: &mut (impl AsyncRead + AsyncWrite + Unpin)) -> io::Result<(String, u16)> {
    async fn counted(client: &mut (impl AsyncRead + Unpin)) -> io::Result<Vec<u8>> {
        let mut bytes = vec![0; client.read_u8().await?.into()];
        client.read_exact(&mut bytes).await.map(|_| bytes)
    }
    let invalid = || io::Error::from(io::ErrorKind::InvalidData);
    if client.read_u8().await? != VERSION || !counted(client).await?.contains(&0) {
        return Err(invalid());
    }
    client.write_all(&[VERSION, 0]).await?;
    let host = match client.read_u32().await?.to_be_bytes() {
        [VERSION, CONNECT, _, 1] => Ipv4Addr::from(client.read_u32().await?).to_string(),
        [VERSION, CONNECT, _, 3] => String::from_utf8(counted(client).await?).map_err(|_| invalid())?,
        [VERSION, CONNECT, _, 4] => Ipv6Addr::from(client.read_u128().await?).to_string(),
        _ => return Err(invalid()),
    };
    Ok((host, client.read_u16().await?))
}

#[cfg(test)]
mod tests {
    async fn destination(bytes: &[u8]) -> Option<(String, u16)> {
        super::destination(&mut tokio::io::join(bytes, Vec::new())).await.ok()
    }

    #[tokio::test]
    async fn reads_names_and_addresses() {
        assert_eq!(destination(b"\x05\x01\0\x05\x01\0\x03\x03a.b\0\x50").await, Some(("a.b".into(), 80)));
        assert_eq!(destination(b"\x05\x01\0\x05\x01\0\x01\x7f\0\0\x01\x01\xbb").await, Some(("127.0.0.1".into(), 443)));
    }

    #[tokio::test]
    async fn refuses_all_but_a_whole_connect() {
        let whole = b"\x05\x01\0\x05\x01\0\x03\x03a.b\0\x50";
        for end in 0..whole.len() {
            assert_eq!(destination(&whole[..end]).await, None);
        }
        assert_eq!(destination(b"\x05\x01\0\x05\x03\0\x03\x03a.b\0\x50").await, None, "UDP");
        assert_eq!(destination(b"GET / HTTP/1.1\r\n\r\n").await, None);
    }
}
