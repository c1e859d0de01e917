//! Connects through an upstream proxy, which `egress.proxy` or the usual environment variables name.

use std::io;

use base64::prelude::{BASE64_STANDARD, Engine};
use futures_util::TryFutureExt;
use http_body_util::Empty;
use hyper::body::Bytes;
use hyper::client::conn::http1;
use hyper::header::{HOST, PROXY_AUTHORIZATION};
use hyper::{Request, StatusCode, Uri};
use hyper_util::client::proxy::matcher::Matcher;
use hyper_util::rt::TokioIo;
use jawb_browser::{Lane, Stream};
use jawb_policy::settings::proxy_url;
use jawb_protocol::{Code, Error, Result};
use percent_encoding::percent_decode_str;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt, BufWriter};
use tokio::net::TcpStream;
use url::{Host, Url};

const MAX_HEAD_BYTES: usize = 256 << 10;

/// The proxy settings, which decide whether a connection uses a proxy.
#[derive(Default)]
pub struct Upstream {
    http_proxy: Option<Url>,
    https_proxy: Option<Url>,
    no_proxy: String,
}

impl Upstream {
    /// Uses the `configured` proxy if there is one, and otherwise the proxies in the environment. `variable` reads an
    /// environment variable. `NO_PROXY` applies in both cases.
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
        Ok(Self {
            http_proxy: choose("HTTP_PROXY")?,
            https_proxy: choose("HTTPS_PROXY")?,
            no_proxy: read("NO_PROXY").unwrap_or_default(),
        })
    }

    /// The proxy for a connection, or `None` if the connection goes direct.
    pub fn proxy_for(&self, host: &Host, port: u16, lane: Lane) -> Option<&Url> {
        let proxy = match lane {
            Lane::Plain => self.http_proxy.as_ref(),
            Lane::Secure => self.https_proxy.as_ref(),
            Lane::Socket => self.https_proxy.as_ref().or(self.http_proxy.as_ref()),
        }?;
        if self.is_in_no_proxy(host, port) { None } else { Some(proxy) }
    }

    fn is_in_no_proxy(&self, host: &Host, port: u16) -> bool {
        // hyper-util's matcher knows neither `host:port` nor `*.name`, and its `*` does not cover IP addresses.
        let port_suffix = format!(":{port}");
        let entries = self.no_proxy.split([',', ' ']).filter(|entry| !entry.is_empty()).map(|entry| {
            match entry.strip_suffix(&port_suffix).unwrap_or(entry).trim_start_matches(['*', '.']) {
                "" => "*,0.0.0.0/0,::/0",
                name => name.trim_matches(['[', ']']),
            }
        });
        // The matcher gets a placeholder, because it would take a proxy address that it cannot parse to mean "direct".
        let matcher = Matcher::builder().all("placeholder.invalid").no(entries.collect::<Vec<_>>().join(",")).build();
        format!("http://{host}").parse::<Uri>().is_ok_and(|uri| matcher.intercept(&uri).is_none())
    }
}

/// Asks `proxy` for a connection to `host`. The caller has already connected `stream` to the proxy.
pub async fn connect(
    proxy: &Url,
    stream: TcpStream,
    host: &Host,
    port: u16,
    lane: Lane,
) -> io::Result<Box<dyn Stream>> {
    if proxy.scheme() != "http" {
        return socks_tunnel(proxy, stream, host, port).await;
    }
    if lane != Lane::Plain {
        return http_tunnel(stream, format!("{host}:{port}"), basic_authorization(proxy)).await;
    }
    // Most HTTP proxies tunnel only to port 443, so plain HTTP is sent to them as an ordinary request.
    let (browser_end, daemon_end) = tokio::io::duplex(64 << 10);
    tokio::spawn(forward_one_request(daemon_end, stream, format!("http://{host}:{port}"), basic_authorization(proxy)));
    Ok(Box::new(browser_end))
}

async fn socks_tunnel(proxy: &Url, mut stream: TcpStream, host: &Host, port: u16) -> io::Result<Box<dyn Stream>> {
    let decode = |text| percent_decode_str(text).decode_utf8_lossy();
    let credentials = match proxy.username() {
        "" => None,
        user => Some(async_socks5::Auth::new(decode(user), decode(proxy.password().unwrap_or_default()))),
    };
    let target: async_socks5::AddrKind = match host {
        Host::Domain(name) => (name.as_str(), port).into(),
        Host::Ipv4(ip) => (*ip, port).into(),
        Host::Ipv6(ip) => (*ip, port).into(),
    };
    // Without a buffer, the library would send each byte of the handshake in its own packet.
    async_socks5::connect(&mut BufWriter::new(&mut stream), target, credentials).await.map_err(io::Error::other)?;
    Ok(Box::new(stream))
}

/// The value of the `Proxy-Authorization` header, if the proxy's address has credentials.
fn basic_authorization(proxy: &Url) -> Option<String> {
    if proxy.username().is_empty() {
        return None;
    }
    let credentials = format!("{}:{}", proxy.username(), proxy.password().unwrap_or_default());
    Some(format!("Basic {}", BASE64_STANDARD.encode(percent_decode_str(&credentials).collect::<Vec<u8>>())))
}

/// Opens a tunnel with a CONNECT request. Any 2xx status means that the tunnel is open.
async fn http_tunnel(stream: TcpStream, target: String, authorization: Option<String>) -> io::Result<Box<dyn Stream>> {
    let mut request = Request::connect(&target).header(HOST, &target);
    if let Some(authorization) = authorization {
        request = request.header(PROXY_AUTHORIZATION, authorization);
    }
    let request = request.body(Empty::<Bytes>::new()).map_err(io::Error::other)?;
    let (mut sender, connection) = http1::Builder::new()
        .title_case_headers(true)
        .handshake(TokioIo::new(stream))
        .await
        .map_err(io::Error::other)?;
    let accepted = async move {
        match sender.send_request(request).await.map_err(io::Error::other)?.status() {
            status if status.is_success() => Ok(()),
            StatusCode::PROXY_AUTHENTICATION_REQUIRED => Err(io::Error::other("the proxy wants other credentials")),
            _ => Err(io::Error::other("the proxy refused")),
        }
    };
    // `hyper::upgrade` fails after a 204. Taking the socket back once `sender` is dropped works after every 2xx.
    let ((), parts) = tokio::try_join!(accepted, connection.without_shutdown().map_err(io::Error::other))?;
    let (reader, writer) = parts.io.into_inner().into_split();
    Ok(Box::new(tokio::io::join(io::Cursor::new(parts.read_buf).chain(reader), writer)))
}

/// Passes one plain HTTP request to the proxy with an absolute URL, and passes the response back.
async fn forward_one_request(
    mut browser: impl Stream,
    mut proxy: TcpStream,
    origin: String,
    authorization: Option<String>,
) -> io::Result<()> {
    let mut request: String = read_head(&mut browser)
        .await?
        .replacen(' ', &format!(" {origin}"), 1)
        .split_inclusive("\r\n")
        .filter(|line| *line != "\r\n" && !line.to_lowercase().starts_with("connection:"))
        .collect();
    if let Some(authorization) = authorization {
        request += &format!("Proxy-Authorization: {authorization}\r\n");
    }
    request += "Connection: close\r\n\r\n";
    proxy.write_all(request.as_bytes()).await?;

    let (mut from_browser, mut to_browser) = tokio::io::split(browser);
    let (mut from_proxy, mut to_proxy) = proxy.split();
    let pass_response = async {
        // This header goes before the proxy's headers, so that Chromium never reuses the connection.
        let response = read_head(&mut from_proxy).await?.replacen("\r\n", "\r\nConnection: close\r\n", 1);
        to_browser.write_all(response.as_bytes()).await?;
        tokio::io::copy(&mut from_proxy, &mut to_browser).await
    };
    tokio::select! {
        ended = pass_response => ended.map(drop),
        ended = tokio::io::copy(&mut from_browser, &mut to_proxy) => ended.map(drop),
    }
}

/// Reads the first line and the headers of an HTTP message, and leaves the body unread.
async fn read_head(stream: &mut (impl AsyncRead + Unpin)) -> io::Result<String> {
    let mut bytes = Vec::new();
    while !bytes.ends_with(b"\r\n\r\n") && bytes.len() < MAX_HEAD_BYTES {
        bytes.push(stream.read_u8().await?);
    }
    Ok(String::from_utf8_lossy(&bytes).into())
}

#[cfg(test)]
mod tests;
