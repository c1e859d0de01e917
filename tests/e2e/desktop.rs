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
    assert_eq!(jawb.ok("config get approval.always_confirm")["value"], json!(["upload"]));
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

#[test]
fn what_a_person_types_comes_back_by_no_hold_reload_or_popup() {
    let site = Site::start();
    site.page("/sent", "<button onclick=\"fetch('/again', { method: 'POST', body: 'Zq7' })\">Again</button>");
    site.page("/popup", "<a href=/deeper target=_blank rel=opener>Deeper</a>");
    let page = "<form method=post action=/sent><input name=a aria-label=Note><button>Send</button><button>Buy now</button></form>\
        <a href=/popup target=_blank rel=opener>Popup</a>";
    let jawb = Jawb::new();
    let tab = jawb.open(&site.page("/", page));
    let (bearer, confirmer) = (jawb.bearer(), jawb.file("confirm.token"));
    let as_person = |command: &str, body: serde_json::Value| {
        let headers = [("authorization", &*bearer), ("x-jawb-confirmer", &*confirmer)];
        jawb.http("POST", &format!("/v1/{command}"), &headers, &body.to_string()).1
    };
    let click = |tab: &str, text| as_person("click", json!({ "tab": tab, "target": { "text": text } }));
    let newest = |count| {
        until("the popup is open", || {
            Some(as_person("tabs", json!({}))["result"]["tabs"].get(count)?["tab"].as_str()?.to_owned())
        })
    };
    jawb.ok("fill --text Note Zq7");
    as_person("pause", json!({ "tab": tab }));
    let pending = click(&tab, "Buy now")["error"]["details"]["pending"].as_str().unwrap().to_owned();
    assert_lacks(&jawb.record(&pending).to_string(), &["Zq7"]);
    assert_eq!(jawb.reason(&format!("click 1 --await-confirm {pending}"), "E_POLICY_DENIED"), "paused");
    jawb.deny(&pending);
    click(&tab, "Popup");
    click(&newest(1), "Deeper");
    let deepest = newest(2);
    assert_eq!(jawb.reason(&format!("observe --tab {deepest}"), "E_POLICY_DENIED"), "paused");
    as_person("resume", json!({ "tab": deepest }));

    jawb.ok(&format!("open {} --tab {tab}", site.page("/plain", &page.replace("Buy now", "Other"))));
    jawb.ok(&format!("click --text Send --tab {tab}"));
    jawb.ok(&format!("click --text Again --tab {tab}"));
    let id = &jawb.ok(&format!("network --type fetch --tab {tab}"))["requests"][0]["id"];
    assert_eq!(site.first("/again").body, "Zq7");
    assert_lacks(&jawb.ok(&format!("network {id} --tab {tab}")).to_string(), &["Zq7"]);
    assert_eq!(jawb.reason(&format!("reload --tab {tab}"), "E_POLICY_DENIED"), "resend");
    assert_eq!(site.received("/sent").len(), 1);
}

#[test]
fn a_tab_that_is_handed_back_between_two_waits_ends_the_second() {
    let (_site, jawb) = visit("<h1>Signed in</h1>");
    let tab = json!({ "tab": jawb.ok("tabs")["tabs"][0]["tab"] });
    let (person, wait) = (jawb_sdk::Client::new(jawb.dir()), "handoff --reason 'Sign in'");
    assert!(person.as_person("pause", &tab).ok);
    assert_eq!(jawb.reason(&format!("{wait} --timeout-ms 100"), "E_TIMEOUT"), "pending");
    assert!(person.as_person("resume", &tab).ok);
    assert_has(&jawb.text(&format!("{wait} --timeout-ms 30000")), &["Signed in"]);
    assert_eq!(jawb.reason(&format!("{wait} --timeout-ms 100"), "E_TIMEOUT"), "pending");
}
