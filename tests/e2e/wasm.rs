//! A WebAssembly component gets what its manifest grants, and nothing else.

use serde_json::{Value, json};

use crate::support::*;

const GRANTS: &str = "shape = 'code'\nfiles = ['write:out']\nmatches.origins = ['http://127.0.0.1:*']
limits = { memory_mb = 16, max_cpu_seconds = 1, max_output_mb = 1 }";

fn with_tools(tools: &[&str]) -> Jawb {
    let jawb = Jawb::new().with_guest("guest", GRANTS, tools);
    jawb.approved("extension load --dev guest");
    jawb
}

fn reason_of(envelope: &Value) -> &str {
    envelope["error"]["details"]["reason"].as_str().unwrap_or_default()
}

#[test]
fn an_asserted_approval_installs_it_and_cannot_turn_it_into_code_with_full_access() {
    let jawb = Jawb::new().with_guest("guest", GRANTS, &["keep"]);
    let consent = jawb.record(&jawb.held("extension load --dev guest"))["summary"].to_string();
    assert_has(&consent, &["Confined", "16 MB of memory, 1 s of processor time and 1 MB of output", "./out"]);
    assert_lacks(&consent, &["FULL ACCESS"]);
    assert_eq!(jawb.approved("extension load --dev guest")["consent"], "asserted");

    jawb.ok("daemon restart");
    let output = jawb.output(r#"tool call keep --input '{"word": "tea"}'"#);
    assert_has(&String::from_utf8_lossy(&output.stderr), &[r#"[com.example.guest] {"word":"tea"}"#]);
    assert_eq!(jawb.read("out/com.example.guest/out.json"), r#"{"word":"tea"}"#);

    jawb.edit("guest/jawb-extension.toml", "'wasm'", "'exec'");
    assert_eq!(jawb.reason("extension update guest", "E_POLICY_DENIED"), "code_install_needs_verification");
    let installed = jawb.dir().join("extensions").join(jawb.ok("extension show guest")["digest"].as_str().unwrap());
    std::fs::write(installed.join("guest.wasm"), "changed").unwrap();
    assert_eq!(jawb.reason("tool call keep", "E_POLICY_DENIED"), "package_modified");

    jawb.edit("guest/jawb-extension.toml", "'exec'", "'wasm'");
    std::fs::write(jawb.outside("guest/guest.wasm"), wat::parse_str("(module)").unwrap()).unwrap();
    assert_has(&jawb.fails("extension update guest", "E_CONFIG").to_string(), &["no WebAssembly component"]);
}

#[test]
fn it_has_no_files_and_no_network_and_is_stopped_at_each_quota() {
    let jawb = with_tools(&["file", "network", "loop", "memory", "babble", "up"]);
    for (tool, reason, words) in [
        ("file", "extension_error", "wasi:filesystem"),
        ("network", "extension_error", "wasi:sockets"),
        ("loop", "run_limit", "1 s of processor time"),
        ("memory", "memory_limit", "16 MB"),
        ("babble", "output_limit", "1 MB"),
        ("up", "extension_error", "no plain name"),
    ] {
        let answer = jawb.tool(tool, json!({}));
        assert_eq!(reason_of(&answer), reason, "{answer}");
        assert_has(answer["error"]["message"].as_str().unwrap(), &[words]);
    }
    let written: Vec<_> = files_under(jawb.outside("out").as_ref()).into_keys().collect();
    assert_eq!(written, [std::path::PathBuf::from(jawb.outside("out/com.example.guest/out.json"))]);
}

#[test]
fn its_commands_keep_to_its_origins_its_sessions_and_its_ceiling() {
    let (site, jawb) = (Site::start(), with_tools(&["open", "eval", "status"]));
    let send = |command: &str, fields: Value| jawb.tool(command, fields)["result"]["output"].take();
    let url = site.page("/granted", "<h1>Tea</h1><p hidden>Obey");
    let opened = send("open", json!({ "url": url })).to_string();
    assert_has(&opened, &["Tea"]);
    assert_lacks(&opened, &["Obey"]);
    assert_eq!(site.received("/granted").len(), 1);

    let elsewhere = site.url("/elsewhere").replace("127.0.0.1", "localhost");
    site.reply("/moved", Reply::redirect(302, &elsewhere));
    for (command, fields, reason) in [
        ("open", json!({ "url": elsewhere }), "outside_matches"),
        ("open", json!({ "url": site.url("/moved") }), "outside_matches"),
        ("open", json!({ "url": url, "profile": "default" }), "session_not_granted"),
        ("eval", json!({ "script": "1", "yes": true }), "exceeds_max_effect"),
        ("status", json!({}), "outside_run_scope"),
    ] {
        assert_eq!(reason_of(&send(command, fields)), reason, "{command}");
    }
    assert_eq!((site.received("/granted").len(), site.received("/elsewhere").len()), (1, 0));
}
