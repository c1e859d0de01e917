//! The desktop app, in a real browser. `tests/clients/desktop.js` is the person.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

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

fn run(part: &str, site: &Site) -> Jawb {
    let jawb = Jawb::new().with_keyfile();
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
fn a_person_signs_in_through_the_live_view_and_the_password_is_recorded_nowhere() {
    let site = Site::start();
    let place = |top| format!("style='position:fixed;left:100px;top:{top}px;width:400px;height:80px'");
    site.page(
        "/login",
        &format!("<form method=post action=/session><input name=a type=password aria-label=Password {}></form><button {}>Buy now</button>", place(100), place(300)),
    );
    site.reply("/session", Reply::redirect(303, "/account").header("set-cookie", "who=ada"));
    site.page("/account", "<h1>Your account</h1>");
    let jawb = run("handoff", &site);
    assert_eq!(
        (site.first("/session").body.as_str(), site.first("/later").cookie.as_str()),
        ("a=Zq7-x%C3%A9", "who=ada")
    );
    let told = ["trace --last 1000 --json", "network --all", "console --all", "daemon logs"]
        .map(|line| jawb.text(line))
        .concat();
    assert_lacks(&told, &["Zq7", "\"press\"", "/session"]);
    assert_eq!(jawb.reason("eval 1 --yes", "E_POLICY_DENIED"), "secret_in_tab");
}

#[test]
fn a_stranger_reads_nothing_and_approves_nothing_and_a_paired_device_changes_the_settings() {
    let site = Site::start();
    site.page("/checkout", CHECKOUT);
    let jawb = run("strangers", &site);
    assert!(site.received("/placed").is_empty());
    assert_eq!(jawb.ok("config get approval.always_confirm")["value"], serde_json::json!(["upload"]));
    assert_has(
        &(jawb.text("key list") + &jawb.text("extension list")),
        &["ci: scope read", "screens 1.0.0 (builtin, consent asserted)"],
    );
}
