//! What `jawb mcp` does for real hosts: results as text, calls that return in time, and a link to the app.

use serde_json::{Value, json};

use crate::support::*;

fn host(jawb: &Jawb, name: &str, flags: &str, capabilities: Value) -> Mcp {
    let mut mcp = Mcp::start(jawb, flags);
    mcp.initialize_as(name, "2025-11-25", capabilities);
    mcp
}

#[track_caller]
fn text_of_error(result: &Value) -> &str {
    assert_eq!(result["isError"], true, "{result}");
    result["content"][0]["text"].as_str().unwrap()
}

#[test]
fn the_hosts_that_drop_text_get_nothing_else_unless_a_flag_says_otherwise() {
    let jawb = Jawb::new();
    for (name, flags, is_structured) in [
        ("claude-code", "", false),
        ("codex-mcp-client", "", false),
        ("Visual Studio Code - Insiders", "", false),
        ("a-released-program", "", true),
        ("a-released-program", "--results TEXT", false),
        ("claude-code", "--results structured", true),
    ] {
        let mut mcp = host(&jawb, name, flags, json!({}));
        let result = mcp.call("jawb_tabs", json!({}));
        assert_eq!(result.get("structuredContent").is_some(), is_structured, "{name} {flags}");
        let misfit = mcp.request("tools/call", json!({ "name": "jawb_open", "arguments": { "address": "x" } }));
        assert_eq!(misfit["error"]["code"] == -32602, is_structured, "{misfit}");
    }
}

#[test]
fn a_result_as_text_has_the_page_its_picture_and_the_hint_of_an_error() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let mut mcp = host(&jawb, "claude-code", "", json!({}));
    let page = mcp.text("jawb_open", json!({ "url": site.page("/", "<button>Brew</button>") }));
    assert_has(&page, &["untrusted", "[1] button \"Brew\""]);
    let picture = mcp.call("jawb_screenshot", json!({}));
    let kinds: Vec<_> = picture["content"].as_array().unwrap().iter().map(|block| &block["type"]).collect();
    assert_eq!(kinds, ["text", "image"]);
    assert_has(text_of_error(&mcp.call("jawb_open", json!({ "address": "x" }))), &["E_USAGE", "address", "hint:"]);
    assert_has(text_of_error(&mcp.call("jawb_eval", json!({ "script": "1" }))), &["--tools all"]);
}

#[test]
fn a_call_that_would_outlast_the_host_is_taken_up_again_and_runs_once() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let release = site.withhold("/slow", Reply::html("<h1>At last</h1>"));
    let mut mcp = host(&jawb, "codex-mcp-client", "--return-within-ms 300", json!({}));
    let arguments = json!({ "url": site.url("/slow") });
    assert_has(text_of_error(&mcp.call("jawb_open", arguments.clone())), &["still running", "same arguments"]);
    site.first("/slow");
    release();
    let page = until("the call has ended", || {
        Some(mcp.call("jawb_open", arguments.clone())).filter(|result| result["isError"] == false)
    });
    assert_has(&page.to_string(), &["At last"]);
    assert_eq!((site.received("/slow").len(), jawb.ok("tabs")["tabs"].as_array().unwrap().len()), (1, 1));
}

#[test]
fn a_long_wait_is_shortened_and_a_handoff_stays_open_meanwhile() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let tab = jawb.open(&site.page("/", "<h1>Sign in</h1>"));
    let mut mcp = host(&jawb, "claude-code", "--return-within-ms 500", json!({}));
    let wait = json!({ "tab": tab, "condition": "text:Never", "timeout_ms": 600_000 });
    assert_has(text_of_error(&mcp.call("jawb_wait", wait)), &["E_TIMEOUT"]);
    for _ in 0..2 {
        let handoff = json!({ "tab": tab, "reason": "Sign in" });
        assert_has(text_of_error(&mcp.call("jawb_handoff", handoff)), &["E_TIMEOUT", "repeat this command"]);
    }
}

#[test]
fn a_host_that_can_show_a_link_gets_one_to_the_app_and_its_answer_approves_nothing() {
    let (site, jawb) = (Site::start(), Jawb::new());
    site.page("/placed", "<h1>Thank you</h1>");
    let mut mcp = host(&jawb, "test", "", json!({ "elicitation": { "url": {} } }));
    mcp.text("jawb_open", json!({ "url": site.page("/checkout", CHECKOUT) }));
    mcp.text("jawb_fill", json!({ "target": { "text": "Deliver to" }, "value": "Quay" }));
    let held = mcp.fails("jawb_click", json!({ "target": { "text": "Place order" } }), "E_CONFIRMATION_REQUIRED");
    let pending = held["details"]["pending"].as_str().unwrap();

    assert_has(&mcp.text("jawb_confirmation", json!({ "pending": pending })), &["has NOT run"]);
    let offer = mcp.message(|message| message["method"] == "elicitation/create");
    let (app, place) = offer["params"]["url"].as_str().unwrap().split_once('#').unwrap();
    assert_eq!((&offer["params"]["mode"], place), (&"url".into(), &*format!("approvals/{pending}")));
    assert_has(
        &ureq::get(app).config().proxy(None).build().call().unwrap().body_mut().read_to_string().unwrap(),
        &["jawb"],
    );
    mcp.write(json!({ "jsonrpc": "2.0", "id": offer["id"], "result": { "action": "accept" } }).to_string());
    assert_has(&mcp.text("jawb_confirmation", json!({ "pending": pending })), &["has NOT run"]);
    assert!(site.received("/placed").is_empty());

    jawb.approve(pending);
    assert_has(&mcp.text("jawb_confirmation", json!({ "pending": pending })), &["Thank you"]);
    mcp.message(|message| message["method"] == "notifications/elicitation/complete");
    assert!(!mcp.others.iter().any(|message| message["method"] == "elicitation/create"));
    until("the app has ended by itself", || (!jawb.dir().join("desktop.json").exists()).then_some(()));
}
