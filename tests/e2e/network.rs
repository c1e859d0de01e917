//! Faults below the page: Chromium's network process dies, or a server closes a connection without answering.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tokio_rustls::rustls::{ServerConnection, StreamOwned};

use crate::support::*;

/// A checkout that orders over a WebSocket. When its socket closes, it keeps sending the order to `TARGET` by itself.
const RECONNECTING_CHECKOUT: &str = "<input id=card autocomplete=cc-number hidden>
    <button id=ready hidden onclick=\"card.hidden = false\">Card</button>
    <button onclick=\"socket.send('KX9')\">Continue</button>
    <script>
      const socket = new WebSocket(`ws://${location.host}/live`);
      socket.onopen = () => ready.hidden = false;
      socket.onclose = function order() {
        const again = new WebSocket('ws://TARGET/again');
        again.onopen = () => again.send('KX9');
        again.onclose = order;
      };
    </script>";

/// Opens [`RECONNECTING_CHECKOUT`], and shows its card field once its socket is open. `open` is a URL and any flags.
fn open_checkout(jawb: &Jawb, open: &str) {
    jawb.ok(&format!("open {open}"));
    jawb.ok("wait text:Card");
    jawb.ok("click --text Card");
}

/// Kills the network process of the Chromium that this daemon started, and waits until the process has gone.
fn kill_network_process(jawb: &Jawb) {
    let ours = processes_with(&jawb.dir().join("browser").to_string_lossy());
    let network = processes_with("network.mojom.NetworkService").into_iter().find(|pid| ours.contains(pid)).unwrap();
    kill("KILL", &network);
    until("the network process has gone", || (!Path::new("/proc").join(&network).exists()).then_some(()));
}

fn has_stopped_chromium(jawb: &Jawb) -> bool {
    jawb.ok("status")["bridge"]["pid"].is_null()
}

#[track_caller]
fn assert_tab_is_lost(jawb: &Jawb, command: &str) {
    let error = jawb.fails(command, "E_TAB_CRASHED");
    assert_has(error["message"].as_str().unwrap(), &["network process"]);
    assert_has(error["hint"].as_str().unwrap(), &["open URL"]);
}

#[test]
fn a_socket_order_is_never_sent_unasked_after_the_network_process_dies() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let checkout = site.page("/", &RECONNECTING_CHECKOUT.replace("TARGET", &format!("127.0.0.1:{}", site.port)));
    for session in ["", "--incognito"] {
        open_checkout(&jawb, &format!("{checkout} {session}"));
        kill_network_process(&jawb);
        until("the crash has an effect", || (has_stopped_chromium(&jawb) || site.count(MARK) > 0).then_some(()));
        assert_eq!(site.count(MARK), 0);
        assert_tab_is_lost(&jawb, "observe");
    }

    open_checkout(&jawb, &checkout);
    let hold = jawb.held("click --text Continue");
    assert_eq!(site.count(MARK), 0);
    jawb.approve(&hold);
    until("the approved order arrives", || (site.count(MARK) == 1).then_some(()));
}

#[test]
fn a_host_outside_the_allow_list_gets_nothing_after_the_network_process_dies() {
    for (allowed, forbidden) in [("localhost", "127.0.0.1"), ("127.0.0.1", "localhost")] {
        let (site, outside, jawb) = (Site::start(), Site::start(), Jawb::new());
        std::fs::write(jawb.dir().join("config.toml"), format!("egress.allow = ['{allowed}']")).unwrap();
        let target = format!("{forbidden}:{}", outside.port);
        site.page("/", &RECONNECTING_CHECKOUT.replace("TARGET", &target));
        open_checkout(&jawb, &format!("http://{allowed}:{}/", site.port));
        kill_network_process(&jawb);
        until("the crash has an effect", || (has_stopped_chromium(&jawb) || outside.count("/") > 0).then_some(()));
        assert_eq!(jawb.reason(&format!("open http://{target}/"), "E_POLICY_DENIED"), "host_not_allowed");
        assert_eq!(outside.count("/"), 0);
    }
}

#[test]
fn a_login_survives_the_death_of_the_network_process() {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    jawb.open(&site.keeper());
    jawb.keep("safe");

    // The page is idle, so jawb has to notice by itself.
    kill_network_process(&jawb);
    until("Chromium has been stopped", || has_stopped_chromium(&jawb).then_some(()));
    assert_tab_is_lost(&jawb, "observe");
    assert_eq!(jawb.finds(&site.keeper()), everywhere("safe"));

    // A command that needs the network comes first.
    jawb.open(&site.keeper());
    kill_network_process(&jawb);
    assert_tab_is_lost(&jawb, "reload");
    assert_eq!(jawb.finds(&site.keeper()), everywhere("safe"));

    // A command that saves the profile comes first, and finds the cookie jar empty.
    jawb.open(&site.keeper());
    kill_network_process(&jawb);
    jawb.envelope("observe");
    jawb.kill();
    assert_eq!(jawb.finds(&site.keeper()), everywhere("safe"));
}

const FORM_CHECKOUT: &str = "<!doctype html><h1>Checkout</h1><p>Total $28.50</p>
    <form method=post action=/order><input type=hidden name=sku value=KX9><button>Place order</button></form>";
const FETCH_CHECKOUT: &str = "<!doctype html><h1>Checkout</h1><p>Total $28.50</p>
    <button onclick=\"fetch('/order', { method: 'POST', body: 'KX9' }).catch(() => document.body.append('No answer'))\"
    >Place order</button>";

#[derive(Debug, Clone, Copy, PartialEq)]
enum Protocol {
    Http,
    Https,
    Http2,
}

/// A shop that keeps connections alive, and closes a connection without an answer once it has read an order from it.
struct SilentShop {
    url: String,
    orders: Arc<AtomicUsize>,
}

impl SilentShop {
    fn start(protocol: Protocol, page: &'static str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let scheme = if protocol == Protocol::Http { "http" } else { "https" };
        let shop = Self { url: format!("{scheme}://{}/", listener.local_addr().unwrap()), orders: Arc::default() };
        let mut tls = tls_config();
        if protocol == Protocol::Http2 {
            tls.alpn_protocols = vec![b"h2".to_vec()];
        }
        let (tls, orders) = (Arc::new(tls), shop.orders.clone());
        std::thread::spawn(move || {
            for mut client in listener.incoming().flatten() {
                let (tls, orders) = (tls.clone(), orders.clone());
                std::thread::spawn(move || {
                    if protocol == Protocol::Http {
                        return serve_http1(&mut client, page, &orders);
                    }
                    let mut client = StreamOwned::new(ServerConnection::new(tls).unwrap(), client);
                    if protocol == Protocol::Http2 {
                        serve_http2(&mut client, page, &orders)?;
                    } else {
                        serve_http1(&mut client, page, &orders)?;
                    }
                    client.conn.send_close_notify();
                    client.flush()
                });
            }
        });
        shop
    }
}

/// Answers each GET with `page`. Returns when it has read and counted an order.
fn serve_http1(client: &mut (impl Read + Write), page: &str, orders: &AtomicUsize) -> io::Result<()> {
    let mut client = BufReader::new(client);
    loop {
        let head: Vec<_> = client.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        if head.first().ok_or(io::ErrorKind::UnexpectedEof)?.starts_with("POST") {
            let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: ")).unwrap();
            client.read_exact(&mut vec![0; length.parse().unwrap()])?;
            orders.fetch_add(1, Ordering::SeqCst);
            return Ok(());
        }
        let answer = format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{page}", page.len());
        client.get_mut().write_all(answer.as_bytes())?;
    }
}

/// Like [`serve_http1`]. It does not decode headers, so any request with a body is an order.
fn serve_http2(client: &mut (impl Read + Write), page: &str, orders: &AtomicUsize) -> io::Result<()> {
    const DATA: u8 = 0;
    const HEADERS: u8 = 1;
    const SETTINGS: u8 = 4;
    const END_STREAM: u8 = 1;
    const END_HEADERS: u8 = 4;
    const STATUS_200: &[u8] = &[0x88];
    let frame = |kind: u8, flags: u8, stream: &[u8], payload: &[u8]| {
        [&u32::try_from(payload.len()).unwrap().to_be_bytes()[1..], &[kind, flags], stream, payload].concat()
    };
    let mut preface = [0; 24];
    client.read_exact(&mut preface)?;
    client.write_all(&frame(SETTINGS, 0, &[0; 4], &[]))?;
    loop {
        let mut header = [0; 9];
        client.read_exact(&mut header)?;
        let [_, high, low, kind, flags, stream @ ..] = header;
        client.read_exact(&mut vec![0; u16::from_be_bytes([high, low]).into()])?;
        if kind == DATA {
            orders.fetch_add(1, Ordering::SeqCst);
            return Ok(());
        }
        if kind == HEADERS && flags & END_STREAM != 0 {
            client.write_all(&frame(HEADERS, END_HEADERS, &stream, STATUS_200))?;
            client.write_all(&frame(DATA, END_STREAM, &stream, page.as_bytes()))?;
        }
    }
}

/// A daemon whose Chromium accepts the shop's certificate itself, so that no `tls.trust` bridge is in between.
fn without_bridge() -> Jawb {
    let mut jawb = Jawb::new();
    let chromium = jawb_os::find_chromium(std::env::var_os("JAWB_CHROME").as_deref().map(Path::new)).unwrap();
    jawb.write("chromium", &format!("#!/bin/sh\nexec '{}' \"$@\" --ignore-certificate-errors\n", chromium.display()));
    std::fs::set_permissions(jawb.outside("chromium"), std::fs::Permissions::from_mode(0o700)).unwrap();
    jawb.env.push(("JAWB_CHROME", jawb.outside("chromium")));
    jawb
}

#[test]
fn an_order_reaches_a_shop_once_although_the_shop_closes_the_connection_unanswered() {
    let (bridged, direct) = (Jawb::trusting(""), without_bridge());
    let cases = [
        (Protocol::Http, "direct", &direct),
        (Protocol::Https, "direct", &direct),
        (Protocol::Http2, "direct", &direct),
        (Protocol::Https, "bridged", &bridged),
    ];
    let mut wrong = Vec::new();
    for (protocol, route, jawb) in cases {
        for (sender, page) in [("form", FORM_CHECKOUT), ("fetch", FETCH_CHECKOUT)] {
            let shop = SilentShop::start(protocol, page);
            jawb.ok(&format!("open {} --incognito", shop.url));
            let hold = jawb.held("click --text 'Place order'");
            assert_eq!(shop.orders.load(Ordering::SeqCst), 0);
            jawb.approve(&hold);

            // Once the page has been told that the request failed, Chromium sends it no more.
            let outcome = jawb.envelope(&format!("click --text 'Place order' --await-confirm {hold}"));
            if page == FETCH_CHECKOUT {
                jawb.ok("wait 'text:No answer'");
            } else {
                assert_has(&outcome["error"].to_string(), &["E_NAVIGATION", "the server closed the connection"]);
            }
            let orders = shop.orders.load(Ordering::SeqCst);
            if orders != 1 {
                wrong.push(format!("{orders} orders from a {sender} over {protocol:?}, {route}"));
            }
            jawb.ok("close");
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn an_order_reaches_a_shop_once_although_the_shop_resets_the_connection_in_its_answer() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    let orders = Arc::new(AtomicUsize::new(0));
    let counted = orders.clone();
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let orders = counted.clone();
            std::thread::spawn(move || {
                serve_http1(&mut client, FETCH_CHECKOUT, &orders)?;
                client.write_all(b"HTTP/1.1 200 OK\r\nContent-")?;
                tokio::net::TcpSocket::from_std_stream(client).set_zero_linger()
            });
        }
    });
    let jawb = Jawb::reused();
    jawb.open(&url);
    jawb.approve(&jawb.held("click --text 'Place order'"));
    until("the page has been told", || jawb.envelope("observe").to_string().contains("No answer").then_some(()));
    assert_eq!(orders.load(Ordering::SeqCst), 1);
}
