//! Reaches the web through another proxy: `egress.proxy`, or the one that the usual variables name.

use std::io;
use std::net::IpAddr;

use base64::prelude::{BASE64_STANDARD, Engine};
use jawb_browser::{Lane, Stream};
use jawb_policy::settings::proxy_url;
use jawb_protocol::{Code, Error, Result};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use url::{Host, Url};

const LONGEST_HEAD: usize = 256 << 10;

/// Which proxy serves what.
#[derive(Default)]
pub struct Upstream {
    plain: Option<Url>,
    secure: Option<Url>,
    /// The entries of `NO_PROXY`.
    exempt: Vec<String>,
}

impl Upstream {
    /// `configured` if there is one, and otherwise what `variable` gives.
    pub fn new(configured: Option<&Url>, variable: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let read = |name: &str| {
            [name.to_lowercase(), name.into()]
                .iter()
                .filter_map(|name| variable(name))
                .find(|value| !value.trim().is_empty())
        };
        let choose = |name: &str| match (configured, read(name).or_else(|| read("ALL_PROXY"))) {
            (None, Some(value)) => proxy_url(&value).map(Some).ok_or_else(|| {
                let message = format!("{name} or ALL_PROXY is not an http:// or socks5:// address");
                Error::new(Code::Config, message, "Correct it, or set egress.proxy.")
            }),
            _ => Ok(configured.cloned()),
        };
        let exempt = read("NO_PROXY")
            .unwrap_or_default()
            .split([',', ' '])
            .filter(|entry| !entry.is_empty())
            .map(str::to_lowercase)
            .collect();
        Ok(Self { plain: choose("HTTP_PROXY")?, secure: choose("HTTPS_PROXY")?, exempt })
    }

    /// The proxy for a connection, unless it goes direct.
    pub fn proxy_for(&self, host: &Host, port: u16, lane: Lane) -> Option<&Url> {
        let proxy = if lane == Lane::Plain {
            self.plain.as_ref()
        } else {
            self.secure.as_ref().or(self.plain.as_ref().filter(|_| lane == Lane::Socket))
        };
        proxy.filter(|_| !self.exempt.iter().any(|entry| exempts(entry, host, port)))
    }
}

fn exempts(entry: &str, host: &Host, port: u16) -> bool {
    let name = host.to_string();
    let entry = entry.strip_suffix(&format!(":{port}")).unwrap_or(entry).trim_start_matches(['*', '.']);
    let bits = |ip: IpAddr| match ip {
        IpAddr::V4(ip) => (u128::from(ip.to_bits()) << 96, true),
        IpAddr::V6(ip) => (ip.to_bits(), false),
    };
    let in_range = || {
        let (network, length) = entry.split_once('/').unwrap_or((entry, "128"));
        let ((own, own_kind), (network, kind)) =
            (bits(name.trim_matches(['[', ']']).parse().ok()?), bits(network.parse().ok()?));
        Some(own_kind == kind && (own ^ network).leading_zeros() >= length.parse().ok()?)
    };
    entry.is_empty() || name == entry || name.ends_with(&format!(".{entry}")) || in_range() == Some(true)
}

/// Has the proxy at the other end of `stream` connect it to `host`.
pub async fn through(
    proxy: &Url,
    mut stream: TcpStream,
    host: &Host,
    port: u16,
    lane: Lane,
) -> io::Result<Box<dyn Stream>> {
    let decode = |text| percent_encoding::percent_decode_str(text).collect::<Vec<u8>>();
    let (user, password) = (decode(proxy.username()), decode(proxy.password().unwrap_or_default()));
    if proxy.scheme() != "http" {
        return socks(&mut stream, &user, &password, host, port).await.map(|()| Box::new(stream) as _);
    }
    let basic = BASE64_STANDARD.encode([&user[..], b":", &password].concat());
    let credentials = if user.is_empty() { String::new() } else { format!("Proxy-Authorization: Basic {basic}\r\n") };
    if lane == Lane::Plain {
        let (near, far) = tokio::io::duplex(64 << 10);
        tokio::spawn(forward(far, stream, format!("http://{host}:{port}"), credentials));
        return Ok(Box::new(near));
    }
    stream
        .write_all(format!("CONNECT {host}:{port} HTTP/1.1\r\nHost: {host}:{port}\r\n{credentials}\r\n").as_bytes())
        .await?;
    match head(&mut stream).await?.split(' ').nth(1) {
        Some("200") => Ok(Box::new(stream)),
        Some("407") => Err(io::Error::other("the proxy wants other credentials")),
        _ => Err(io::Error::other("the proxy refused")),
    }
}

/// Most proxies tunnel only to port 443, so plain HTTP is handed to them, one request to a connection.
async fn forward(
    mut browser: impl Stream,
    mut proxy: TcpStream,
    origin: String,
    credentials: String,
) -> io::Result<()> {
    let request = head(&mut browser).await?.replacen(' ', &format!(" {origin}"), 1);
    let kept = request
        .split_inclusive("\r\n")
        .filter(|line| *line != "\r\n" && !line.to_lowercase().starts_with("connection:"));
    proxy.write_all(format!("{}{credentials}Connection: close\r\n\r\n", kept.collect::<String>()).as_bytes()).await?;
    let ((mut from_browser, mut to_browser), (mut from_proxy, mut to_proxy)) =
        (tokio::io::split(browser), proxy.split());
    let answer = async {
        // Said first, so that Chromium sends no second request here, whatever the proxy says.
        let response = head(&mut from_proxy).await?.replacen("\r\n", "\r\nConnection: close\r\n", 1);
        to_browser.write_all(response.as_bytes()).await?;
        tokio::io::copy(&mut from_proxy, &mut to_browser).await
    };
    tokio::select! {
        ended = answer => ended.map(drop),
        ended = tokio::io::copy(&mut from_browser, &mut to_proxy) => ended.map(drop),
    }
}

/// Reads an HTTP message's head, and not a byte more.
async fn head(stream: &mut (impl AsyncRead + Unpin)) -> io::Result<String> {
    let mut bytes = Vec::new();
    while !bytes.ends_with(b"\r\n\r\n") && bytes.len() < LONGEST_HEAD {
        bytes.push(stream.read_u8().await?);
    }
    Ok(String::from_utf8_lossy(&bytes).into())
}

async fn socks(stream: &mut TcpStream, user: &[u8], password: &[u8], host: &Host, port: u16) -> io::Result<()> {
    let counted =
        |bytes: &[u8]| u8::try_from(bytes.len()).map(|length| [&[length], bytes].concat()).map_err(io::Error::other);
    let mut exchange = async |message: &[u8], expected: u8, complaint: &'static str| {
        stream.write_all(message).await?;
        (stream.read_u16().await?.to_be_bytes()[1] == expected).then_some(()).ok_or_else(|| io::Error::other(complaint))
    };
    let method = if user.is_empty() { 0 } else { 2 };
    exchange(&[5, 1, method], method, "the proxy wants other credentials").await?;
    if method == 2 {
        exchange(&[vec![1], counted(user)?, counted(password)?].concat(), 0, "the proxy wants other credentials")
            .await?;
    }
    let name = counted(host.to_string().trim_matches(['[', ']']).as_bytes())?;
    exchange(&[&[5, 1, 0, 3], &name[..], &port.to_be_bytes()].concat(), 0, "the proxy refused").await?;
    let bound = match stream.read_u16().await? & 0xFF {
        1 => 4,
        4 => 16,
        _ => stream.read_u8().await?.into(),
    };
    stream.read_exact(&mut vec![0; bound + 2]).await.map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_proxy_exempts_names_subdomains_ports_and_ranges() {
        let variables =
            [("https_proxy", "proxy.test:3128"), ("NO_PROXY", "Direct.test, .inner.test,port.test:8443,10.0.0.0/8")];
        let upstream = Upstream::new(None, |name| {
            variables.iter().find(|(own, _)| *own == name).map(|(_, value)| (*value).into())
        })
        .unwrap();
        let proxied = |host, port| upstream.proxy_for(&Host::parse(host).unwrap(), port, Lane::Secure).is_some();
        assert!(proxied("indirect.test", 443) && proxied("port.test", 443) && proxied("11.0.0.1", 443));
        assert!(
            !proxied("direct.test", 443)
                && !proxied("a.inner.test", 443)
                && !proxied("port.test", 8443)
                && !proxied("10.2.3.4", 443)
        );
        assert!(upstream.proxy_for(&Host::parse("a.test").unwrap(), 80, Lane::Plain).is_none());
    }
}
