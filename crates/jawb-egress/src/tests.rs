use super::*;
use jawb_protocol::Reason;

/// A network that records each call and never connects. It resolves `a_b_c_d.test` to the address `a.b.c.d`.
#[derive(Clone, Default)]
struct Recorder {
    calls: Arc<Mutex<Vec<String>>>,
}

impl Network for Recorder {
    fn resolve<'a>(&'a self, name: &'a str) -> BoxFuture<'a, io::Result<Vec<IpAddr>>> {
        self.calls.lock().push(format!("resolve {name}"));
        let addresses = name.split('.').filter_map(|label| label.replace('_', ".").parse().ok()).collect();
        async { Ok(addresses) }.boxed()
    }

    fn dial(&self, address: SocketAddr) -> BoxFuture<'_, io::Result<TcpStream>> {
        self.calls.lock().push(format!("dial {address}"));
        async { Err(io::ErrorKind::ConnectionRefused.into()) }.boxed()
    }
}

fn egress(config: &str) -> (Arc<Egress>, Recorder) {
    let recorder = Recorder::default();
    let egress = Egress::new(Box::new(recorder.clone()));
    let Settings { hosts, local_network, proxy, .. } = Settings::parse(config, "config").unwrap();
    egress.set_rules(Rules {
        hosts,
        local_network,
        upstream: Upstream::new(proxy.as_ref(), |_| None).unwrap(),
        trust: None,
    });
    egress.own_port(4180, true);
    (Arc::new(egress), recorder)
}

/// Tries to connect, and returns the reason for the failure and the calls that were made to the network.
async fn attempt(config: &str, host: &str, port: u16) -> (Reason, Vec<String>) {
    let (egress, recorder) = egress(config);
    let reason = egress.connect(host, port, Lane::Secure).await.err().unwrap().details.reason.unwrap();
    (Reason::parse(&reason).unwrap(), recorder.calls.lock().clone())
}

#[tokio::test]
async fn metadata_is_never_dialled_in_any_spelling_even_when_allowed() {
    let typed = ["169.254.169.254", "2852039166", "0xA9.0xFE.0xA9.0xFE", "::ffff:169.254.169.254", "[fd00:ec2::254]"];
    let named = ["Metadata.Google.Internal.", "169_254_169_254.test", "203_0_113_9.169_254_0_1.test"];
    for host in typed.into_iter().chain(named) {
        for config in ["", "egress.proxy = '203.0.113.1:3128'", "egress.allow = ['169.254.169.254', '*.test']"] {
            let (reason, asked) = attempt(config, host, 80).await;
            assert_eq!(reason, Reason::MetadataAddress, "{host}");
            assert!(asked.iter().all(|step| step.starts_with("resolve")), "{host}: {asked:?}");
        }
    }
}

#[tokio::test]
async fn the_daemons_port_is_never_dialled() {
    for host in ["127.0.0.1", "localhost", "a.localhost", "0.0.0.0", "::1", "127.1", "127_0_0_1.test"] {
        let (reason, asked) = attempt("", host, 4180).await;
        assert_eq!(reason, Reason::ControlPort, "{host}");
        assert!(asked.iter().all(|step| step.starts_with("resolve")), "{host}: {asked:?}");
    }
}

#[tokio::test]
async fn a_host_outside_the_allow_list_is_not_even_resolved() {
    let outcome = attempt("egress.allow = ['127.0.0.1']", "203_0_113_9.test", 80).await;
    assert_eq!(outcome, (Reason::HostNotAllowed, vec![]));
}

#[tokio::test]
async fn the_address_that_was_checked_is_the_one_dialled() {
    let (reason, asked) = attempt("", "203_0_113_9.test", 443).await;
    assert_eq!(reason, Reason::ConnectionRefused);
    assert_eq!(asked, ["resolve 203_0_113_9.test", "dial 203.0.113.9:443"]);
}

#[tokio::test]
async fn a_public_page_reaches_nothing_local_and_a_local_page_does() {
    let (egress, recorder) = egress("");
    let public = |page: &str| egress.is_from_public(&[page.into()]);
    for url in [
        "http://127.0.0.1:3000",
        "http://localhost",
        "ws://192.168.1.1",
        "http://[fd12::1]",
        "https://10_0_0_7.test",
        "http://203_0_113_9.10_0_0_7.test",
    ] {
        assert!(egress.check_not_local(url).await.unwrap_err().has_reason(Reason::LocalNetwork), "{url}");
    }
    egress.check_not_local("https://203_0_113_9.test").await.unwrap();
    assert!(
        public("https://203_0_113_9.test/")
            && public("https://never-seen.test/")
            && public("http://203_0_113_9.10_0_0_7.test")
    );
    assert!(!public("http://localhost:3000/") && !public("https://10_0_0_7.test/") && !public("about:blank"));
    assert!(recorder.calls.lock().iter().all(|step| step.starts_with("resolve")));
    assert!(!self::egress("egress.local_network = 'allow'").0.is_from_public(&["https://203.0.113.9/".into()]));
}

#[tokio::test]
async fn the_check_of_a_request_and_its_dial_share_one_resolution() {
    let (egress, recorder) = egress("");
    egress.check_not_local("https://203_0_113_9.test").await.unwrap();
    assert!(egress.connect("203_0_113_9.test", 443, Lane::Secure).await.is_err());
    assert_eq!(*recorder.calls.lock(), ["resolve 203_0_113_9.test", "dial 203.0.113.9:443"]);
}

#[tokio::test]
async fn a_proxy_elsewhere_is_dialled_for_the_web_and_not_for_loopback() {
    let config = "egress.proxy = 'http://203.0.113.1:3128'";
    assert_eq!(attempt(config, "unknown.test", 443).await.1, ["resolve unknown.test", "dial 203.0.113.1:3128"]);
    assert_eq!(attempt(config, "127.0.0.1", 3000).await.1, ["dial 127.0.0.1:3000"]);
}
