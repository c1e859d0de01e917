//! The settings, and the floor under them.

use serde_json::json;

use crate::support::*;

#[test]
fn set_and_unset_keep_comments_and_a_wrong_key_or_value_changes_nothing() {
    let jawb = Jawb::with_config("# Mine\n[Approval]\ntimeout_s = 60 # a minute\n");
    let before = jawb.file("config.toml");
    assert_has(jawb.fails("config set purchase.gat deny", "E_CONFIG")["hint"].as_str().unwrap(), &["purchase.gate"]);
    assert_has(jawb.fails("config set purchase.gate never", "E_CONFIG")["hint"].as_str().unwrap(), &["approve"]);
    jawb.fails("config get nothing", "E_CONFIG");
    assert_eq!(jawb.file("config.toml"), before);
    assert_eq!(jawb.ok("config set approval.timeout_s 90")["value"], 90);
    assert_eq!(
        jawb.ok("config set egress.deny 'a.example, *.b.example'")["value"],
        json!(["a.example", "*.b.example"])
    );
    assert_eq!(jawb.ok("config set purchase.gate DENY")["value"], "deny");
    assert_eq!(jawb.ok("config unset purchase.gate")["value"], "approve");
    assert_has(&jawb.file("config.toml"), &["# Mine\n[Approval]\ntimeout_s = 90 # a minute\n"]);

    jawb.configure("approval.timeout_s = 'soon'");
    assert_eq!(jawb.warnings("status"), ["W_CONFIG_NOT_APPLIED"]);
    assert_has(jawb.fails("config reload", "E_CONFIG")["message"].as_str().unwrap(), &["line 2"]);
    assert_has(&jawb.text("config list"), &["approval.timeout_s = 90"]);
}

#[test]
fn a_weaker_value_waits_for_the_word_and_lasts_only_as_long_as_the_daemon() {
    let jawb = Jawb::new();
    let gate = || jawb.ok("config get purchase.gate")["value"].take();
    let pending = jawb.held("config set purchase.gate allow --yes");
    let record = jawb.record(&pending);
    assert_eq!((&record["class"], &record["tab"], &record["action"]), (&json!("config"), &json!(null), &json!(null)));
    for (word, code, value) in [("purchase", 5, "approve"), ("weaken", 0, "allow")] {
        let mut terminal = jawb.terminal(&format!("confirm {pending}"));
        assert_has(&terminal.answer("or deny:", word), &["purchase.gate: approve -> allow"]);
        assert_eq!((terminal.end().1, gate()), (code, json!(value)));
    }
    assert_eq!(jawb.ok(&format!("config set purchase.gate allow --await-confirm {pending}"))["value"], "allow");
    jawb.ok("daemon restart");
    assert_eq!((gate(), jawb.pending().len()), (json!("approve"), 1));
    assert_eq!(jawb.ok("config set purchase.gate deny")["value"], "deny");
}

#[test]
fn a_weakening_that_is_denied_or_expires_leaves_no_trace_and_each_hold_has_only_its_own_change() {
    let jawb = Jawb::with_config("purchase.gate = 'deny'");
    let before = jawb.file("config.toml");
    let value = |key: &str| jawb.ok(&format!("config get {key}"))["value"].take();
    let gate = jawb.held("config set purchase.gate allow");
    let autonomy = jawb.held("config set approval.autonomous true");
    let changes = |pending: &str| jawb.record(pending)["summary"]["changes"].take();
    assert_eq!(changes(&gate), json!([{ "key": "purchase.gate", "from": "deny", "to": "allow" }]));
    assert_eq!(changes(&autonomy), json!([{ "key": "approval.autonomous", "from": "false", "to": "true" }]));
    assert_eq!((value("purchase.gate"), jawb.file("config.toml")), (json!("deny"), before));
    jawb.deny(&gate);
    assert_eq!(jawb.approve(&autonomy)["ok"], true);
    jawb.ok("config set approval.timeout_s 1");
    let expiring = jawb.held("config set purchase.gate allow");
    until("the hold has expired", || (jawb.record(&expiring)["state"] == "expired").then_some(()));
    assert_eq!([value("purchase.gate"), value("approval.autonomous")], [json!("deny"), json!(true)]);
    assert_has(&jawb.file("config.toml"), &["purchase.gate = 'deny'"]);
}

#[test]
fn a_weaker_value_in_the_file_waits_rides_on_no_other_approval_and_can_be_withdrawn() {
    let jawb = Jawb::with_config("purchase.gate = 'deny'");
    jawb.ok("status");
    jawb.configure("purchase.gate = 'allow'");
    let gate = || jawb.ok("config get purchase.gate");
    assert_eq!((&gate()["value"], &gate()["configured"]), (&json!("deny"), &json!("allow")));
    let waiting = jawb.next_hold();
    jawb.weaken("approval.autonomous true");
    assert_eq!(gate()["value"], "deny");
    jawb.ok("config set purchase.gate deny");
    assert_eq!(jawb.approve(&waiting)["ok"], false);
    assert_eq!((&gate()["value"], &gate()["configured"]), (&json!("deny"), &json!("deny")));
}

#[test]
fn an_egress_rule_that_is_taken_away_stays_until_a_person_agrees_once() {
    let (site, jawb) = (Site::start(), Jawb::with_config("egress.deny = ['localhost']"));
    let open = format!("open localhost:{}", site.port);
    jawb.ok("status");
    jawb.configure("");
    assert_eq!(jawb.reason(&open, "E_POLICY_DENIED"), "host_denied");
    jawb.ok("daemon restart");
    assert_eq!(jawb.reason(&open, "E_POLICY_DENIED"), "host_denied");
    jawb.approve(&jawb.next_hold());
    jawb.ok("daemon restart");
    jawb.ok(&open);
    assert!(jawb.pending().is_empty());
}

#[test]
fn a_launch_setting_is_applied_or_refused_with_the_fix() {
    let (_site, jawb) = visit_alone("<h1>Hello</h1>");
    assert_eq!(jawb.warnings("config set browser.path /bin/false"), ["W_CONFIG_NOT_APPLIED"]);
    jawb.fails("open about:blank", "E_CONFIG");
    jawb.ok("close --all");
    jawb.fails("open about:blank", "E_BROWSER_UNAVAILABLE");
}

#[test]
fn no_terminal_approves_where_the_settings_want_more() {
    for (config, reason) in [
        ("approval.assurance = 'verified'", "verification_unavailable"),
        ("approval.channels = ['prompt']", "channel_disabled"),
    ] {
        let jawb = Jawb::with_config(config);
        let pending = jawb.held("config set purchase.gate allow");
        assert_eq!(jawb.approve(&pending)["error"]["details"]["reason"], reason);
        assert_eq!(jawb.deny(&pending)["result"]["state"], "denied");
    }
}
