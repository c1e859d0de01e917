//! Starting, stopping, dying and coming back.

use std::collections::HashSet;
use std::os::unix::fs::PermissionsExt;

use crate::support::*;

fn pids_of_parallel_commands(jawb: &Jawb, count: usize) -> HashSet<u64> {
    std::thread::scope(|scope| {
        let commands: Vec<_> = (0..count).map(|_| scope.spawn(|| jawb.ok("status")["pid"].as_u64().unwrap())).collect();
        commands.into_iter().map(|command| command.join().unwrap()).collect()
    })
}

#[test]
fn ten_commands_at_once_start_one_daemon_in_a_private_directory() {
    let jawb = Jawb::new();
    assert_eq!(pids_of_parallel_commands(&jawb, 10).len(), 1);
    let mode = |name| std::fs::metadata(jawb.dir().join(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!(
        [".", "daemon.json", "daemon.token", "confirm.token", "daemon.log"].map(mode),
        [0o700, 0o600, 0o600, 0o600, 0o600]
    );
    assert_eq!(jawb.ok("status")["bridge"]["state"], "stopped");
    assert_eq!(jawb.program(env!("CARGO_BIN_EXE_jawbd")).output().unwrap().status.code(), Some(3));
}

#[test]
fn a_killed_daemon_takes_chromium_with_it_and_one_new_daemon_follows() {
    let (site, jawb) = visit_alone("<h1>Hello</h1>");
    let mark = jawb.dir().join("browser").to_string_lossy().into_owned();
    assert!(!processes_with(&mark).is_empty());
    let old = jawb.ok("status")["pid"].as_u64().unwrap();
    kill("KILL", old);
    until("Chromium is gone", || processes_with(&mark).is_empty().then_some(()));
    let new = pids_of_parallel_commands(&jawb, 5);
    assert!(new.len() == 1 && !new.contains(&old));
    jawb.open(&site.url("/"));
}

#[test]
fn the_token_is_not_sent_to_whatever_took_the_daemons_port() {
    let (site, jawb) = (Site::start(), Jawb::new());
    jawb.ok("status");
    jawb.ok("daemon stop");
    let level = jawb_protocol::API_LEVEL;
    let result = serde_json::json!({ "version": "1", "api_level": level, "proof": "00" });
    let health = serde_json::json!({ "v": 1, "command": "health", "ok": true, "warnings": [], "result": result });
    site.reply(
        "/v1/health",
        Reply::new(200, "application/json", health.to_string()).header("x-jawb-api", &level.to_string()),
    );
    std::fs::write(jawb.dir().join("daemon.json"), format!(r#"{{"url":"{}","pid":1}}"#, site.url(""))).unwrap();
    assert_ne!(jawb.ok("status")["url"], site.url(""));
    jawb.fails(&format!("status --daemon {}", site.url("")), "E_UNAUTHORIZED");
    assert!(!site.received("/v1/health").is_empty() && site.received("/v1/status").is_empty());

    site.reply("/v1/health", Reply::new(200, "application/json", health.to_string()).header("x-jawb-api", "39"));
    jawb.fails(&format!("status --daemon {}", site.url("")), "E_VERSION_MISMATCH");
    // Its level is no bar to stopping it; here only its proof is.
    jawb.fails(&format!("daemon stop --daemon {}", site.url("")), "E_UNAUTHORIZED");
}

#[test]
fn the_daemon_listens_only_on_loopback_and_clients_ignore_proxies() {
    let (proxy, mut jawb) = (Site::start(), Jawb::new());
    let refused = jawb.program(env!("CARGO_BIN_EXE_jawbd")).args(["--listen", "0.0.0.0:0"]).output().unwrap();
    assert_eq!(refused.status.code(), Some(2));
    jawb.env.extend(["http_proxy", "ALL_PROXY"].map(|name| (name, proxy.url(""))));
    jawb.ok("status");
    assert!(proxy.received("/v1/health").is_empty());
}

#[test]
fn a_missing_or_broken_chromium_is_named_and_the_daemon_lives_on() {
    for (path, reason) in [("/nowhere/chromium", "not_found"), ("/bin/false", "launch_failed")] {
        let mut jawb = Jawb::new();
        jawb.env.push(("JAWB_CHROME", path.into()));
        let pid = jawb.ok("status")["pid"].take();
        for command in ["open about:blank", "doctor"] {
            let error = jawb.fails(command, "E_BROWSER_UNAVAILABLE");
            assert_eq!(error["details"]["reason"], reason);
            assert_has(error["message"].as_str().unwrap(), &[path]);
        }
        assert_eq!(jawb.ok("status")["pid"], pid);
    }
}

#[test]
fn a_wrong_setting_is_named_with_its_line() {
    let jawb = Jawb::with_config("[browser]\nheded = true\n");
    let error = jawb.fails("status", "E_CONFIG");
    assert_has(&error.to_string(), &["browser.headed", "line 3"]);
}

#[test]
fn after_chromium_is_killed_the_error_is_clear_and_the_next_open_works() {
    let (site, jawb) = visit_alone("<h1>Hello</h1>");
    kill("KILL", &jawb.ok("status")["bridge"]["pid"]);
    jawb.fails("observe", "E_TAB_CRASHED");
    jawb.open(&site.url("/"));
    assert_has(&jawb.text("observe"), &["Hello"]);
}

#[test]
fn after_a_page_crashes_the_error_is_clear_and_the_next_open_works() {
    let (site, jawb) = visit_alone("<h1>Hello</h1>");
    let ours: HashSet<_> = processes_with(&jawb.dir().to_string_lossy()).into_iter().collect();
    processes_with("--type=renderer").iter().filter(|pid| ours.contains(*pid)).for_each(|pid| kill("KILL", pid));
    assert_eq!(jawb.reason("observe", "E_TAB_CRASHED"), "page_crashed");
    jawb.ok("close");
    jawb.open(&site.url("/"));
}

#[test]
fn a_frozen_page_delays_nothing_else() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let url = site.page("/", "<button onclick=\"const r = new XMLHttpRequest(); r.open('GET', '/frozen', false); r.send(); for (;;) {}\">Freeze</button>");
    let (other, frozen) = (jawb.open(&url), jawb.open(&url));
    std::thread::scope(|scope| {
        let click = scope.spawn(|| jawb.envelope(&format!("click --text Freeze --tab {frozen} --timeout-ms 600000")));
        site.first("/frozen");
        for line in ["status", "tabs", &format!("observe --tab {other}")] {
            jawb.ok(line);
        }
        assert_has(
            jawb.fails("observe --timeout-ms 200", "E_TIMEOUT")["message"].as_str().unwrap(),
            &["earlier command"],
        );
        assert!(!click.is_finished());
        jawb.ok(&format!("close --tab {frozen}"));
        click.join().unwrap();
    });
    let error = jawb.fails("click --text Freeze --timeout-ms 3000", "E_TIMEOUT");
    assert_has(error["message"].as_str().unwrap(), &["did not end"]);
    assert_has(&jawb.text("observe"), &["Freeze"]);
}

#[test]
fn stopping_leaves_no_browser_and_no_scratch_folder() {
    let (_site, jawb) = visit_alone("<h1>Hello</h1>");
    let first = jawb.ok("status")["pid"].take();
    assert_ne!(jawb.ok("daemon restart")["pid"], first);
    assert!(!jawb.dir().join("browser").exists());
    assert_has(&jawb.text("daemon logs"), &["listens", "stopped"]);
    jawb.ok("daemon stop");
    assert_has(&jawb.text("daemon stop"), &["no daemon"]);
}
