use std::sync::Arc;

use jawb_protocol::Reason;
use tokio::net::TcpListener;

use super::*;
use crate::{Egress, Rules, SystemNetwork};

fn with_variables(variables: &[(&str, &str)]) -> Upstream {
    let read = |wanted: &str| variables.iter().find(|(name, _)| *name == wanted).map(|(_, value)| (*value).into());
    Upstream::new(None, read).unwrap()
}

fn is_proxied(no_proxy: &str, host: &str, port: u16) -> bool {
    let upstream = with_variables(&[("https_proxy", "proxy.test:3128"), ("NO_PROXY", no_proxy)]);
    upstream.proxy_for(&Host::parse(host).unwrap(), port, Lane::Secure).is_some()
}

#[test]
fn no_proxy_exempts_names_subdomains_ports_and_ranges() {
    let no_proxy = "Direct.test, .inner.test *.star.test,port.test:8443,10.0.0.0/8,192.0.2.7:8443,[fd12::1],fd34::/16";
    for host in ["direct.test", "a.direct.test", "a.inner.test", "a.star.test", "10.2.3.4", "[fd12::1]", "[fd34::9]"] {
        assert!(!is_proxied(no_proxy, host, 443), "{host}");
    }
    for host in ["indirect.test", "port.test", "192.0.2.7", "[fd12::2]", "odd{name}.test"] {
        assert!(is_proxied(no_proxy, host, 443), "{host}");
    }
    assert!(!is_proxied(no_proxy, "port.test", 8443));
    assert!(!is_proxied(no_proxy, "192.0.2.7", 8443));
}

#[test]
fn a_star_in_no_proxy_exempts_names_and_addresses() {
    for host in ["a.test", "192.0.2.7", "[fd12::1]"] {
        assert!(!is_proxied("*", host, 443), "{host}");
        assert!(is_proxied("", host, 443), "{host}");
    }
}

#[test]
fn each_lane_uses_its_variable_before_all_proxy() {
    let host = Host::parse("a.test").unwrap();
    let upstream = with_variables(&[("https_proxy", "lower.test"), ("HTTPS_PROXY", "upper.test")]);
    assert_eq!(upstream.proxy_for(&host, 443, Lane::Secure).unwrap().host_str(), Some("lower.test"));
    assert_eq!(upstream.proxy_for(&host, 80, Lane::Plain), None);

    let upstream = with_variables(&[("HTTP_PROXY", "http.test"), ("ALL_PROXY", "socks5://all.test")]);
    assert_eq!(upstream.proxy_for(&host, 80, Lane::Plain).unwrap().host_str(), Some("http.test"));
    assert_eq!(upstream.proxy_for(&host, 443, Lane::Secure).unwrap().host_str(), Some("all.test"));
}

/// Starts a mock proxy on loopback, and connects through it. `prefix` is the proxy's scheme and credentials.
///
/// The mock runs `handshake` and then echoes whatever it receives. It never connects to the target.
async fn connect_through_mock(prefix: &str, handshake: impl AsyncFnOnce(&mut TcpStream)) -> Result<Box<dyn Stream>> {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    let egress = Arc::new(Egress::new(Box::new(SystemNetwork)));
    let upstream = with_variables(&[("ALL_PROXY", &format!("{prefix}{address}"))]);
    egress.set_rules(Rules { upstream, ..Rules::default() });
    let mock = async {
        let (mut client, _) = listener.accept().await.unwrap();
        handshake(&mut client).await;
        tokio::spawn(async move {
            let (mut reader, mut writer) = client.split();
            tokio::io::copy(&mut reader, &mut writer).await
        });
    };
    let (connection, ()) = tokio::join!(egress.connect("shop.localhost", address.port(), Lane::Secure), mock);
    connection
}

async fn assert_receives(stream: &mut (impl AsyncRead + Unpin), expected: &[u8]) {
    let mut received = vec![0; expected.len()];
    stream.read_exact(&mut received).await.unwrap();
    assert_eq!(received, expected);
}

async fn assert_echoes(mut tunnel: Box<dyn Stream>) {
    tunnel.write_all(b"ping").await.unwrap();
    assert_receives(&mut tunnel, b"ping").await;
}

async fn connect_with_answer(answer: &str) -> Result<Box<dyn Stream>> {
    connect_through_mock("http://ann:p%40ss@", async |client| {
        let port = client.local_addr().unwrap().port();
        let head = read_head(client).await.unwrap();
        assert!(head.starts_with(&format!("CONNECT shop.localhost:{port} HTTP/1.1\r\n")), "{head}");
        assert!(head.contains("\r\nProxy-Authorization: Basic YW5uOnBAc3M=\r\n"), "{head}");
        client.write_all(answer.as_bytes()).await.unwrap();
    })
    .await
}

#[tokio::test]
async fn any_2xx_answer_to_connect_opens_the_tunnel() {
    for head in [
        "HTTP/1.1 200 OK",
        "HTTP/1.0 200 Connection established",
        "HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Length: 9",
        "HTTP/1.1 201 Created",
        "HTTP/1.1 204 No Content",
        "HTTP/1.0 204 No Content",
        "HTTP/1.1 299 Fine",
    ] {
        assert_echoes(connect_with_answer(&format!("{head}\r\n\r\n")).await.expect(head)).await;
    }
}

#[tokio::test]
async fn bytes_that_arrive_with_the_answer_to_connect_are_kept() {
    let mut tunnel = connect_with_answer("HTTP/1.1 200 OK\r\n\r\nhello").await.unwrap();
    assert_receives(&mut tunnel, b"hello").await;
}

#[tokio::test]
async fn any_other_answer_to_connect_is_a_proxy_failure() {
    for (answer, cause) in [
        ("HTTP/1.1 407 Who\r\nContent-Length: 0\r\n\r\n", "wants other credentials"),
        ("HTTP/1.1 403 Forbidden\r\n\r\n", "refused"),
        ("Not HTTP\r\n\r\n", "through the proxy"),
    ] {
        let error = connect_with_answer(answer).await.err().unwrap();
        assert!(error.has_reason(Reason::ProxyFailed), "{error}");
        assert!(error.message.contains(cause), "{error}");
    }
}

/// The SOCKS5 greeting that offers both "no authentication" and "user name and password".
const SOCKS_GREETING: &[u8] = &[5, 2, 0, 2];

async fn accept_socks_request(client: &mut TcpStream) {
    assert_receives(client, b"\x05\x01\x00\x03\x0eshop.localhost").await;
    assert_eq!(client.read_u16().await.unwrap(), client.local_addr().unwrap().port());
    client.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).await.unwrap();
}

#[tokio::test]
async fn a_socks_proxy_may_choose_no_authentication_although_there_are_credentials() {
    let tunnel = connect_through_mock("socks5://ann:pw@", async |client| {
        assert_receives(client, SOCKS_GREETING).await;
        client.write_all(&[5, 0]).await.unwrap();
        accept_socks_request(client).await;
    });
    assert_echoes(tunnel.await.unwrap()).await;
}

#[tokio::test]
async fn a_socks_user_needs_no_password() {
    let tunnel = connect_through_mock("socks5://ann@", async |client| {
        assert_receives(client, SOCKS_GREETING).await;
        client.write_all(&[5, 2]).await.unwrap();
        assert_receives(client, b"\x01\x03ann\x00").await;
        client.write_all(&[1, 0]).await.unwrap();
        accept_socks_request(client).await;
    });
    assert_echoes(tunnel.await.unwrap()).await;
}

#[tokio::test]
async fn a_socks_proxy_that_accepts_no_method_is_a_proxy_failure() {
    let tunnel = connect_through_mock("socks5://ann:pw@", async |client| {
        assert_receives(client, SOCKS_GREETING).await;
        client.write_all(&[5, 0xFF]).await.unwrap();
    });
    assert!(tunnel.await.err().unwrap().has_reason(Reason::ProxyFailed));
}
