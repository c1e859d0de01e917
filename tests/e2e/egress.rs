//! What the browser may reach. The rules on metadata and LAN addresses are tested in the daemon, without a network.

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
