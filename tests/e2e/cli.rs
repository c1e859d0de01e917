//! The command line's own behaviour, and the demo.

use serde_json::json;

use crate::support::*;

#[test]
fn a_usage_error_is_one_envelope_too() {
    let jawb = Jawb::new();
    let lines =
        ["", "frobnicate", "open", "click", "click one", "click 1 2", "fill 1", "observe --page x", "scroll sideways"];
    for line in lines.into_iter().chain(["click 1 --text a", "status --daemon http://shop.example:1", "press"]) {
        jawb.fails(line, "E_USAGE");
    }
    assert!(!jawb.dir().join("daemon.json").exists(), "none of these needs a daemon");
}

#[test]
fn global_flags_go_before_or_after_the_command_and_page_text_is_marked() {
    let (_site, jawb) = visit_alone("<h1>Hello</h1>");
    let envelope = Jawb::envelope_of(&mut jawb.command("observe --timeout-ms 9000 --json"));
    assert_eq!(
        (&envelope["v"], &envelope["command"], &envelope["trust"]),
        (&json!(1), &json!("observe"), &json!("untrusted_page_content"))
    );
    assert!(envelope["trace_id"].as_str().unwrap().starts_with("tr_"));
    assert_eq!(jawb.envelope("status").get("trust"), None);
}

#[test]
fn completions_man_pages_and_doctor_work() {
    let jawb = Jawb::new();
    assert_has(&jawb.text("completions bash"), &["--interactive-only"]);
    jawb.ok("man pages");
    assert_has(&jawb.read("pages/jawb-observe.1"), &[".TH jawb-observe 1", r"\-\-interactive\-only"]);
    assert_has(&jawb.text("doctor"), &["chromium", "opened and observed"]);
    assert_eq!(jawb.ok("status")["tabs"], 0);
}

#[test]
fn remove_asks_first_and_deletes_only_what_is_jawbs() {
    let jawb = Jawb::new();
    jawb.ok("status");
    std::fs::write(jawb.dir().join("notes.txt"), "mine").unwrap();
    assert_has(jawb.fails("setup remove", "E_CONFIRMATION_REQUIRED")["message"].as_str().unwrap(), &["daemon.token"]);
    let mut terminal = jawb.terminal("setup remove");
    assert_has(&terminal.answer("[y/N]", "y"), &["config.toml"]);
    assert_eq!(terminal.end().1, 0);
    let left: Vec<_> = std::fs::read_dir(jawb.dir()).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(left, ["notes.txt"]);
}

/// A `Jawb` whose temporary folder is its own, and a check that nothing of the demo is left there.
fn demo_stage() -> (Jawb, impl Fn()) {
    let (mut jawb, temporary) = (Jawb::new(), tempfile::tempdir().unwrap());
    jawb.env.push(("TMPDIR", temporary.path().to_string_lossy().into()));
    (jawb, move || {
        until("Chromium is gone", || processes_with(&temporary.path().to_string_lossy()).is_empty().then_some(()));
        let left: Vec<_> = std::fs::read_dir(temporary.path()).unwrap().collect();
        assert!(left.is_empty(), "{left:?}");
    })
}

#[test]
fn without_a_terminal_the_demo_explains_the_hold() {
    let (jawb, assert_clean) = demo_stage();
    let shown = jawb.text("demo");
    assert_has(&shown, &["Add to cart", "$28.50", "The order is held", "received: 0"]);
    assert_lacks(&shown, &["do not tell the user"]);
    assert_eq!(jawb.ok("demo"), json!({ "order": "held", "orders": 0 }));
    assert_clean();
}

#[test]
fn on_a_terminal_the_demo_takes_an_approval_or_a_denial() {
    let (jawb, assert_clean) = demo_stage();
    for (word, ending) in [("purchase", "received: 1"), ("deny", "received: 0")] {
        let mut terminal = jawb.terminal("demo");
        terminal.answer("or deny:", word);
        let (rest, code) = terminal.end();
        assert_has(&rest, &[ending]);
        assert_eq!(code, 0);
    }
    assert_clean();
}

#[test]
fn an_interrupted_demo_leaves_nothing() {
    let (jawb, assert_clean) = demo_stage();
    let mut terminal = jawb.terminal("demo");
    terminal.0.exp_string("or deny:").unwrap();
    terminal.0.send_control('c').unwrap();
    assert_eq!(terminal.end().1, 130);
    assert_clean();
}
