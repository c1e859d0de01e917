//! A confirm token, a rule's pass and a tab's owner stay where they belong.
//!
//! No page on loopback counts as public, so the end of `--allow-local-network` is tested in the daemon's gate state.

use serde_json::{Value, json};

use crate::scoped_keys::keyed;
use crate::support::*;

const CONFIRM: &str = "E_CONFIRMATION_REQUIRED";

/// A daemon with the profiles `default` and `work`.
fn with_two_profiles() -> Jawb {
    let jawb = Jawb::new().with_keyfile();
    jawb.ok("profile create work");
    jawb
}

#[track_caller]
fn open_in(jawb: &Jawb, profile: &str, url: &str) -> String {
    jawb.ok(&format!("open {url} --profile {profile}"))["tab"].as_str().unwrap().into()
}

#[test]
fn a_confirm_token_works_only_in_its_own_tab_and_profile() {
    let (site, jawb) = (Site::start(), with_two_profiles());
    let url =
        site.page("/", "<form method=post action=/sent><input type=password value=a><button>Send</button></form>");
    let [own_tab, other_tab, other_profile] = ["default", "default", "work"].map(|name| open_in(&jawb, name, &url));
    let token_for = |line: &str| jawb.fails(line, CONFIRM)["details"]["confirm_token"].as_str().unwrap().to_owned();

    for (line, path) in [
        ("eval 'fetch(`/evaluated`).then(() => 1)'", "/evaluated"),
        ("click --text Send", "/sent"),
        ("open SITE/opened --allow-local-network", "/opened"),
    ] {
        let line = line.replace("SITE", &site.url(""));
        // The last case names no tab, and so goes to the current one.
        for elsewhere in [format!("--tab {other_tab}"), format!("--tab {other_profile}"), String::new()] {
            let token = token_for(&format!("{line} --tab {own_tab}"));
            let error = jawb.fails(&format!("{line} {elsewhere} --confirm-token {token}"), CONFIRM);
            assert_has(error["message"].as_str().unwrap(), &["for another request"]);
        }
        assert!(site.received(path).is_empty(), "{line}");
        let token = token_for(&format!("{line} --tab {own_tab}"));
        jawb.ok(&format!("{line} --tab {own_tab} --confirm-token {token}"));
        assert_eq!(site.received(path).len(), 1, "{line}");
    }

    // This command opens a tab of its own, so only the profile tells the two apart.
    let line = format!("open {} --allow-local-network", site.url("/new"));
    let token = token_for(&line);
    jawb.fails(&format!("{line} --profile work --confirm-token {token}"), CONFIRM);
    let token = token_for(&line);
    jawb.ok("profile use work");
    jawb.fails(&format!("{line} --confirm-token {token}"), CONFIRM);
    assert!(site.received("/new").is_empty());
    jawb.ok(&format!("{line} --confirm-token {}", token_for(&line)));
    assert_eq!(site.received("/new").len(), 1);
}

#[test]
fn a_rules_pass_works_only_in_its_own_tab_and_profile() {
    let (site, jawb) = (Site::start(), with_two_profiles());
    let url = site.page("/", "<h1>Statement</h1>");
    let [own_tab, other_tab, other_profile] = ["default", "default", "work"].map(|name| open_in(&jawb, name, &url));
    jawb.ok("config set approval.always_confirm read@127.0.0.1");

    let pending = jawb.held(&format!("observe --tab {own_tab}"));
    assert_eq!(jawb.approve(&pending)["ok"], true);
    for tab in [other_tab, other_profile] {
        assert_ne!(jawb.held(&format!("observe --tab {tab}")), pending);
        assert_ne!(jawb.held(&format!("observe --tab {tab} --await-confirm {pending}")), pending);
    }
    assert_has(&jawb.text(&format!("observe --tab {own_tab}")), &["Statement"]);

    let open = format!("open {}", site.url("/account"));
    let pending = jawb.held(&open);
    assert_eq!(jawb.approve(&pending)["ok"], true);
    for elsewhere in ["--profile work", "--incognito"] {
        assert_ne!(jawb.held(&format!("{open} {elsewhere} --await-confirm {pending}")), pending);
    }
    jawb.ok("profile use work");
    assert_ne!(jawb.held(&open), pending);
    assert!(site.received("/account").is_empty());
    jawb.ok("profile use default");
    jawb.ok(&open);
    assert_eq!(site.received("/account").len(), 1);
}

/// Opens a popup from a popup, closes the tabs before it, and checks that it is still bound to its owner's origins.
///
/// `send` runs a command as that owner, and returns its envelope. `reason` is how the owner's bounds refuse.
fn check_orphaned_popup(jawb: &Jawb, site: &Site, reason: &str, send: impl Fn(&str, Value) -> Value) {
    let ok = |command: &str, body: Value| {
        let mut envelope = send(command, body);
        assert_eq!(envelope["ok"], true, "{command}: {envelope}");
        envelope["result"].take()
    };
    let click = |tab: &Value, text: &str| json!({ "tab": tab, "target": { "text": text } });
    let tab_at = |path: &str| {
        until(&format!("a tab is at {path}"), || {
            let tabs = jawb.ok("tabs")["tabs"].take();
            Some(tabs.as_array()?.iter().find(|tab| tab["url"] == site.url(path))?["tab"].clone())
        })
    };
    site.page("/middle", "<button onclick=\"window.open('/last')\">Open</button>");
    site.page("/last", "<a href=OTHER/outside>Away</a> <a href=/inside>Stay</a>");
    let url = site.page("/first", "<button onclick=\"window.open('/middle')\">Open</button>");
    let first = ok("open", json!({ "url": url, "incognito": true }))["tab"].take();
    ok("click", click(&first, "Open"));
    let middle = tab_at("/middle");
    ok("click", click(&middle, "Open"));
    let last = tab_at("/last");

    for opener in [middle, first] {
        ok("close", json!({ "tab": opener }));
        // Opening a tab makes the daemon forget the owners that it no longer needs.
        jawb.open("about:blank");
        let refused = send("click", click(&last, "Away"));
        assert_eq!(refused["error"]["details"]["reason"], reason, "{refused}");
        // The bounds are the tab's own, so they also hold when someone else presses the link.
        assert_eq!(jawb.reason(&format!("click --tab {last} --text Away"), "E_POLICY_DENIED"), reason);
    }
    ok("click", click(&last, "Stay"));
    assert_eq!((site.received("/outside").len(), site.received("/inside").len()), (0, 1));
}

#[test]
fn a_popup_keeps_its_keys_or_runs_bounds_when_its_opener_closes() {
    let jawb = Jawb::new();
    let post = |headers: &[(&str, &str)], command: &str, body: Value| {
        jawb.http("POST", &format!("/v1/{command}"), headers, &body.to_string()).1
    };

    let site = Site::start();
    let client = keyed(&jawb, &format!("ci --scope act --origin {}", site.url("")));
    let (key, installation) = (format!("Bearer {}", client.env[0].1), client.read("cache/jawb/installation"));
    let headers = [("authorization", key.as_str()), ("x-jawb-installation", installation.trim())];
    check_orphaned_popup(&jawb, &site, "outside_key_scope", |command, body| post(&headers, command, body));

    let site = Site::start();
    jawb.workflow("a", "", "effect = 'submit'\nsteps = [{ open = 'about:blank' }]");
    let (token, run) = (jawb.bearer(), jawb.api("POST", "/v1/run-start", r#"{"tool": "a.go"}"#));
    let headers = [("authorization", token.as_str()), ("x-jawb-run", run["result"]["id"].as_str().unwrap())];
    check_orphaned_popup(&jawb, &site, "outside_matches", |command, body| post(&headers, command, body));
}
