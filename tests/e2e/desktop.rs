//! The desktop app, in a real browser. `tests/clients/desktop.js` is the person.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use crate::support::*;

/// Runs one part of the script against `app`, and types each code that it prints at the app's terminal.
pub fn person(jawb: &Jawb, mut app: Terminal, part: &str, site: &str, mut on_line: impl FnMut(&str)) {
    let url = app.0.exp_regex(r"http://127\.0\.0\.1:\d+\r").unwrap().1;
    let chromium = jawb_os::find_chromium(std::env::var_os("JAWB_CHROME").as_deref().map(AsRef::as_ref)).unwrap();
    let mut node = jawb.program("node");
    node.arg(source("tests/clients/desktop.js"))
        .args([part, env!("CARGO_BIN_EXE_jawb"), url.trim(), site])
        .arg(chromium);
    let mut child = node.stdout(Stdio::piped()).spawn().unwrap();
    for line in BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap) {
        match line.strip_prefix("code ") {
            Some(code) => drop(app.0.send_line(&code.to_lowercase()).unwrap()),
            None => on_line(&line),
        }
    }
    assert!(child.wait().unwrap().success());
}

pub fn run(part: &str, site: &Site) -> Jawb {
    run_on(Jawb::new(), part, site)
}

fn run_on(jawb: Jawb, part: &str, site: &Site) -> Jawb {
    let jawb = jawb.with_keyfile();
    person(&jawb, jawb.terminal("desktop --no-open --port 0"), part, &site.url(""), |line| println!("{line}"));
    jawb
}

#[test]
fn devices_pair_race_to_answer_and_reconnect_and_approve_all_leaves_an_order_alone() {
    let site = Site::start();
    let style =
        "<body style='font:28px system-ui;margin:60px'><style>input,button{font:inherit;margin:20px 10px}</style>";
    site.page("/checkout", &format!("{style}{CHECKOUT}"));
    site.page("/odd", "<button onclick=\"fetch('/odd-order', { method: 'POST' })\">Buy now &lt;img src=x onerror=alert(1)>&lt;b>bold</button>");
    site.page("/form", "<form method=post action=/sent><button>Send</button></form>");
    run("approvals", &site);
    assert_eq!(["/placed", "/sent", "/odd-order"].map(|path| site.received(path).len()), [1, 2, 0]);
}

#[test]
fn a_hold_shows_its_own_page_and_only_an_order_that_went_through_looks_like_one() {
    let site = Site::start();
    let socks = "history.pushState(0, '', '/socks'); document.body.innerHTML = 'Socks $4'; document.body.style.background = 'blue'";
    site.page(
        "/laptop",
        &format!(
            "<body style='background:#fbb'><table><tr><td>Laptop<td>$480.00<tr><td>Total<td>$480.00</table>
            <button onclick=\"fetch('/?wc-ajax=checkout', {{ method: 'POST' }})\">Finish</button>
            <a href=# onclick=\"{socks}; return false\">See socks</a>"
        ),
    );
    site.reply("/", Reply::new(504, "text/plain", "No answer"));
    let gift_wrap =
        "<button onclick=\"document.querySelector('td + td').textContent = '$31.50'\">Add gift wrap</button>";
    site.page("/checkout", &format!("{CHECKOUT}{gift_wrap}"));
    run("outcomes", &site);
    assert_eq!([site.count("wc-ajax=checkout"), site.count("/placed")], [1, 0]);
}

#[test]
fn a_stranger_reads_nothing_and_approves_nothing() {
    let site = Site::start();
    site.page("/checkout", CHECKOUT);
    run("strangers", &site);
    assert!(site.received("/placed").is_empty());
}

#[test]
fn the_settings_keep_only_what_was_approved() {
    let config = "egress.local_network = 'allow'\nprofiles.work.purchase.gate = 'approve'";
    let jawb = run_on(Jawb::with_config(config), "settings", &Site::start());
    let value = |key: &str| jawb.ok(&format!("config get {key}"))["value"].take();
    assert_eq!(
        ["purchase.gate", "approval.autonomous", "approval.always_confirm"].map(value),
        [json!("deny"), json!(true), json!(["upload"])]
    );
    assert_lacks(&jawb.file("config.toml"), &["\"allow\"", "'allow'"]);
    assert_lacks(&jawb.text("key list"), &["lost"]);
    assert_has(
        &(jawb.text("key list") + &jawb.text("extension list")),
        &["ci: scope read", "screens 1.0.0 (builtin, consent asserted)"],
    );
}

#[test]
fn the_key_and_the_device_of_the_sample_of_format_1_still_get_in() {
    let (mut jawb, mut client) = (Jawb::new(), Jawb::new());
    let sample = |name: &str| std::fs::read_to_string(source(&format!("tests/samples/format-1/{name}"))).unwrap();
    for name in ["keys.json", "devices.json"] {
        std::fs::write(jawb.dir().join(name), sample(&format!("data/{name}"))).unwrap();
    }
    let credentials: std::collections::HashMap<String, String> =
        serde_json::from_str(&sample("credentials.json")).unwrap();
    assert_has(&jawb.text("key list"), &["sample: scope read, http://localhost:3000"]);
    client.env = vec![
        ("JAWB_KEY", credentials["key"].clone()),
        ("JAWB_DAEMON", jawb.url()),
        ("JAWB_INSTALLATION", "sample".into()),
    ];
    client.ok("tabs");
    jawb.env.push(("SAMPLE_TOKEN", credentials["device"].clone()));
    person(&jawb, jawb.terminal("desktop --no-open --port 0"), "sample", "", |_| {});
}
