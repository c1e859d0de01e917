//! What a site needs before it lets anybody in: HTTP authentication, a usual user agent and third-party cookies.

use std::io::{BufRead, BufReader, Write};

use serde_json::json;

use crate::support::*;

/// A site that demands credentials with `challenge`, whatever it is sent.
fn demanding(challenge: &str) -> Site {
    let site = Site::start();
    site.reply("/", Reply::new(401, "text/html", "Who are you?").header("www-authenticate", challenge));
    site
}

fn authorizations(site: &Site) -> Vec<String> {
    let headers: String = site.received("/").into_iter().map(|request| request.headers).collect();
    headers.lines().filter_map(|line| line.strip_prefix("authorization: ").map(String::from)).collect()
}

#[test]
fn a_challenge_is_answered_once_from_the_vault_and_only_on_the_secrets_origins() {
    let jawb = Jawb::new().with_keyfile();
    let (basic, stranger) = (demanding("Basic realm=a"), demanding("Basic realm=a"));
    let digest = demanding(r#"Digest realm="a", nonce="n", qop="auth""#);
    let origins = format!("--origin {} --origin {}", basic.url(""), digest.url(""));
    assert_eq!(jawb.given(&format!("secret set wiki {origins}"), "ada:open:sesame")["ok"], true);
    let open = |url: String| format!("open {url} --auth vault:wiki --yes");

    let mut told = jawb.envelope(&open(basic.url("/"))).to_string();
    assert_has(&told, &["refused the user name and the password"]);
    assert_eq!(authorizations(&basic), ["Basic YWRhOm9wZW46c2VzYW1l"]);
    told += &jawb.envelope(&open(digest.url("/"))).to_string();
    assert_has(&authorizations(&digest).concat(), &[r#"Digest username="ada""#, "response="]);

    assert_eq!(jawb.reason(&open(stranger.url("/")), "E_POLICY_DENIED"), "secret_origin_mismatch");
    told += &jawb.envelope(&open(basic.reply("/away", Reply::redirect(302, &stranger.url("/"))))).to_string();
    assert_eq!((stranger.received("/").len(), authorizations(&stranger)), (1, vec![]));
    assert_lacks(&(told + &jawb.text("trace --json")), &["sesame", "YWRh"]);
}

#[test]
fn a_second_user_is_refused_where_the_browser_would_send_the_first_ones_password() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            std::thread::spawn(move || {
                let head = BufReader::new(&client).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
                let user = head.filter(|line| line.starts_with("Authorization")).last();
                let (status, body) = user.map_or((401, String::new()), |line| (200, line.len().to_string()));
                let headers = "www-authenticate: Basic realm=a\r\ncontent-type: text/html\r\nconnection: close";
                let _ = write!(client, "HTTP/1.1 {status} X\r\n{headers}\r\n\r\n<title>{body}</title>");
            });
        }
    });
    let jawb = Jawb::new();
    let open = |user: &str| format!("open http://{user}:sesame@{address}/");
    let as_ada = jawb.ok(&open("ada"))["title"].take();
    assert_has(&jawb.fails(&open("bartholomew"), "E_USAGE").to_string(), &["--session", "another user"]);
    assert_ne!(jawb.ok(&format!("{} --session other", open("bartholomew")))["title"], as_ada);
    assert_eq!(jawb.ok(&open("ada"))["title"], as_ada);
}

#[test]
fn a_password_in_an_address_is_used_and_never_printed() {
    let (site, jawb) = (demanding("Basic realm=a"), Jawb::new());
    let with_password = |path: &str| site.url(path).replace("//", "//ada:sesame@");
    site.page("/links", &format!("<a href={}>Wiki</a>", with_password("/wiki")));
    let lines = [format!("open {}", with_password("/")), format!("open {}", with_password("/links"))];
    let mut told = lines.map(|line| jawb.envelope(&line).to_string()).concat();
    assert_eq!(authorizations(&site), ["Basic YWRhOnNlc2FtZQ=="]);
    for line in ["observe", "read", "click --text Wiki", "tabs", "observe", "network --all", "trace"] {
        told += &jawb.ok(line).to_string();
    }
    assert_lacks(&told, &["sesame"]);
}

#[test]
fn jawb_says_what_it_is_and_a_frame_of_another_site_gets_its_cookies_unless_that_is_switched_off() {
    let (site, jawb) = (Site::secure(), Jawb::trusting(""));
    let cookie = "who=ada; SameSite=None; Secure";
    site.reply("/frame", Reply::html("<script>fetch('/inside')</script>").header("set-cookie", cookie));
    let script = "fetch('/facts?' + navigator.webdriver + ',' + navigator.userAgent.includes('jawb/'))";
    let page = site.page("/", &format!("<script>{script}</script><iframe src=OTHER/frame></iframe>"));
    jawb.open(&page);
    assert_eq!(site.first("/facts").path, "/facts?true,true");
    let inside = site.first("/inside");
    assert_eq!(inside.cookie, "who=ada");
    let ending = format!(".0.0.0 Safari/537.36 jawb/{}\n", env!("CARGO_PKG_VERSION"));
    assert_has(&inside.headers, &["user-agent: Mozilla/5.0 (", " Chrome/", &ending]);
    assert_lacks(&(inside.headers + &site.first("/").headers), &["Headless"]);

    jawb.ok("close --all");
    assert_eq!(jawb.ok("config set browser.third_party_cookies false")["value"], json!(false));
    jawb.open(&page);
    assert_eq!(until("the frame has loaded again", || site.received("/inside").get(1).cloned()).cookie, "");
}

#[test]
fn the_error_for_a_self_signed_certificate_names_the_setting() {
    let site = Site::secure();
    let error = Jawb::reused().fails(&format!("open {}", site.url("/")), "E_NAVIGATION");
    assert_has(error["hint"].as_str().unwrap(), &["tls.trust"]);
}
