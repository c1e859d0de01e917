//! What the browser may reach. The rules on metadata and LAN addresses are tested in the daemon, without a network.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::Arc;

use parking_lot::Mutex;

use crate::support::*;

#[test]
fn a_denied_host_gets_nothing_by_any_route() {
    let (site, jawb) = (Site::start(), Jawb::with_config("egress.deny = ['localhost']"));
    let other = format!("http://localhost:{}/out", site.port);
    assert_eq!(jawb.reason(&format!("open {other}"), "E_POLICY_DENIED"), "host_denied");
    assert_eq!(
        jawb.reason(&format!("open {}", site.reply("/hop", Reply::redirect(302, &other))), "E_POLICY_DENIED"),
        "host_denied"
    );
    let url = site.page(
        "/",
        "<a href=OTHER/out>Away</a><img src=OTHER/out><iframe src=OTHER/out></iframe><script>
         const tried = (start) => new Promise((done) => start(done));
         Promise.allSettled([fetch('OTHER/out'), tried((done) => new WebSocket('OTHER/out').onclose = done),
           tried((done) => new Worker(URL.createObjectURL(new Blob(['fetch(`OTHER/out`).catch(() => postMessage(1))']))).onmessage = done),
         ]).then(() => document.body.append('Tried all'))</script>",
    );
    assert!(jawb.warnings(&format!("open {url}")).contains(&"W_EGRESS_REFUSED".into()));
    jawb.ok("wait 'text:Tried all'");
    assert_eq!(jawb.reason("click --text Away", "E_POLICY_DENIED"), "host_denied");
    assert_has(&jawb.text("observe"), &["Away"]);
    assert!(site.received("/out").is_empty());
}

#[test]
fn a_host_outside_the_allow_list_gets_nothing() {
    let (site, jawb) = (Site::start(), Jawb::new());
    std::fs::write(jawb.dir().join("config.toml"), "\u{FEFF}[Egress]\r\nAllow = [\"127.0.0.1\"]\r\n").unwrap();
    assert_eq!(jawb.reason(&format!("open localhost:{}/out", site.port), "E_POLICY_DENIED"), "host_not_allowed");
    jawb.open(&site.url("/in"));
    assert!(site.received("/out").is_empty());
}

#[test]
fn no_page_reaches_the_daemon() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let health = format!("{}/v1/health", jawb.url());
    for url in
        [health.clone(), health.replace("127.0.0.1", "localhost"), site.reply("/hop", Reply::redirect(302, &health))]
    {
        assert_eq!(jawb.reason(&format!("open {url}"), "E_POLICY_DENIED"), "control_port");
    }
    let probe = format!(
        "<body><script>fetch('{health}', {{ mode: 'no-cors' }}).then(() => 'Probe reached', () => 'Probe refused').then((said) => document.body.append(said))</script>"
    );
    jawb.open(&site.page("/", &probe));
    jawb.ok("wait text:Probe");
    assert_has(&jawb.text("observe"), &["Probe refused"]);
}

#[test]
fn a_self_signed_site_is_refused_until_its_certificate_is_trusted() {
    let (site, jawb) = (Site::secure(), Jawb::new());
    let url = site.url("/").replace("127.0.0.1", "localhost");
    let refused =
        || assert_eq!(jawb.reason(&format!("open {url} --incognito"), "E_NAVIGATION"), "cert_authority_invalid");
    refused();
    let file = jawb.dir().join("dev.pem");
    jawb.fails(&format!("config set tls.trust {}", file.display()), "E_CONFIG");
    std::fs::write(&file, rcgen::generate_simple_self_signed(["localhost".into()]).unwrap().cert.pem()).unwrap();
    jawb.ok(&format!("config set tls.trust {}", file.display()));
    refused();
    assert!(site.received("/").is_empty());
    std::fs::write(&file, format!("\u{FEFF}{}", certificate().replace('\n', "\r\n"))).unwrap();
    jawb.ok("config reload");
    assert_eq!(jawb.ok(&format!("open {url}"))["title"], "Received");
}

/// An HTTP proxy that wants `ann:p@ss`, and the first line of each request that it has passed on.
fn proxy() -> (u16, Arc<Mutex<Vec<String>>>) {
    let (listener, seen) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<Vec<String>>>::default());
    let (port, log) = (listener.local_addr().unwrap().port(), seen.clone());
    let serve = move |mut client: TcpStream| {
        let mut reader = BufReader::new(client.try_clone()?);
        let head: Vec<String> =
            reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        if !head.contains(&"Proxy-Authorization: Basic YW5uOnBAc3M=".into()) {
            return client.write_all(b"HTTP/1.1 407 Who\r\nProxy-Authenticate: Basic\r\nContent-Length: 0\r\n\r\n");
        }
        log.lock().push(head[0].clone());
        let place = head[0].split(' ').nth(1).unwrap().trim_start_matches("http://").split('/').next().unwrap();
        let mut server = TcpStream::connect(("127.0.0.1", place.rsplit(':').next().unwrap().parse().unwrap()))?;
        if head[0].starts_with("CONNECT") {
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        } else {
            write!(server, "{}\r\n\r\n", head.join("\r\n").replacen(&format!("http://{place}"), "", 1))?;
        }
        let mut sending = server.try_clone()?;
        std::thread::spawn(move || std::io::copy(&mut reader, &mut sending));
        std::io::copy(&mut server, &mut client).and_then(|_| client.shutdown(std::net::Shutdown::Both))
    };
    std::thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let serve = serve.clone();
            std::thread::spawn(move || serve(client));
        }
    });
    (port, seen)
}

#[test]
fn a_proxy_with_credentials_carries_http_and_https_but_for_no_proxy() {
    let ((port, seen), plain, secure, mut jawb) = (proxy(), Site::start(), Site::secure(), Jawb::trusting(""));
    jawb.env.extend([("ALL_PROXY", format!("http://ann:p%40ss@127.0.0.1:{port}")), ("no_proxy", "localhost".into())]);
    jawb.open(&plain.page("/", "<form method=post action=/sent><input name=a value=1><button>Send</button></form>"));
    jawb.ok("click --text Send");
    assert_eq!(
        (plain.first("/sent").body, jawb.ok(&format!("open {}", secure.url("/")))["title"].take()),
        ("a=1".into(), "Received".into())
    );
    jawb.open(&format!("localhost:{}/direct", plain.port));
    let seen = seen.lock().join("\n");
    assert_has(&seen, &[&format!("POST {}", plain.url("/sent")), &format!("CONNECT 127.0.0.1:{}", secure.port)]);
    assert_lacks(&seen, &["direct"]);

    assert_lacks(&jawb.text(&format!("config set egress.proxy http://ann:wrong@127.0.0.1:{port}")), &["wrong"]);
    assert_eq!(jawb.reason(&format!("open {} --incognito", secure.url("/")), "E_NAVIGATION"), "proxy_failed");
}

#[test]
fn allowing_the_local_network_needs_a_confirm() {
    let (_site, jawb) = visit_alone("<h1>Hello</h1>");
    let details = jawb.fails("reload --allow-local-network", "E_CONFIRMATION_REQUIRED")["details"].take();
    assert_eq!(details["class"], "local-network");
    jawb.ok(&format!("reload --allow-local-network --confirm-token {}", details["confirm_token"]));
}

#[test]
fn a_socks_proxy_gets_the_credentials_and_the_name() {
    let (site, listener) = (Site::start(), TcpListener::bind("127.0.0.1:0").unwrap());
    let jawb = Jawb::with_config(&format!("egress.proxy = 'socks5://ann:pw@{}'", listener.local_addr().unwrap()));
    let (port, heard) = (site.port, Arc::<Mutex<Vec<u8>>>::default());
    let log = heard.clone();
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            for reply in [&[5, 2][..], &[1, 0], &[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]] {
                let mut message = [0; 64];
                let length = client.read(&mut message)?;
                log.lock().extend(&message[..length]);
                client.write_all(reply)?;
            }
            let server = TcpStream::connect(("127.0.0.1", port))?;
            for (mut from, mut to) in [(client.try_clone()?, server.try_clone()?), (server, client)] {
                std::thread::spawn(move || std::io::copy(&mut from, &mut to));
            }
        }
        std::io::Result::Ok(())
    });
    assert_eq!(jawb.ok(&format!("open shop.localhost:{port}"))["title"], "Received");
    assert_has(&String::from_utf8_lossy(&heard.lock()), &["\x03ann\x02pw", "shop.localhost"]);
}
