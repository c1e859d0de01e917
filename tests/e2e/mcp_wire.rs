//! MCP's lines: what cannot be read, batches, revisions, and the end of stdin.

use serde_json::{Value, json};

use crate::support::*;

fn error_code(mcp: &mut Mcp) -> Value {
    mcp.message(|message| message.get("error").is_some())["error"]["code"].take()
}

#[test]
fn garbage_gets_an_error_and_the_server_goes_on() {
    let jawb = Jawb::new();
    let mut mcp = Mcp::start(&jawb, "");
    for initialized in [false, true] {
        for (line, code) in [
            (b"hello".to_vec(), -32700),
            (b"\xff\xfe\x00".to_vec(), -32700),
            (b"[".repeat(100_000), -32700),
            (b"7".to_vec(), -32600),
            (b"[]".to_vec(), -32600),
            (br#"{"jsonrpc":"2.0","id":"x"}"#.to_vec(), -32600),
            (br#"{"jsonrpc":"2.0","id":{},"method":"ping"}"#.to_vec(), -32600),
            (br#"[{"jsonrpc":"2.0","id":"x","method":"ping"}]"#.to_vec(), -32600),
            (b"x".repeat(100 << 20), -32600),
        ] {
            mcp.write(r#"{"jsonrpc":"2.0","id":99,"result":{}}"#);
            mcp.write("");
            mcp.write(&line);
            assert_eq!(error_code(&mut mcp), code, "{}", String::from_utf8_lossy(&line[..line.len().min(50)]));
        }
        if !initialized {
            assert_eq!(mcp.initialize("1999-01-01")["result"]["protocolVersion"], "2025-11-25");
        }
    }
    mcp.write("\u{FEFF}{\"jsonrpc\":\"2.0\",\"id\":\"saved\",\"method\":\"ping\"}\r");
    assert_eq!(mcp.message(|message| message["id"] == "saved")["result"], json!({}));
    assert!(mcp.tools().len() > 20 && mcp.others.is_empty(), "{:?}", mcp.others);
    assert!(!jawb.dir().join("daemon.json").exists(), "listing started the daemon");
}

#[test]
fn each_fault_of_a_request_has_its_code() {
    let jawb = Jawb::new();
    let mut mcp = Mcp::ready(&jawb, "");
    assert_eq!(mcp.request("no/such", json!({}))["error"]["code"], -32601);
    for (tool, arguments, cause) in [
        ("jawb_nothing", json!({}), "no tool"),
        ("jawb_eval", json!({ "script": "1" }), "--tools all"),
        ("jawb_click", json!({}), "target is missing"),
        ("jawb_click", json!({ "target": "Pay" }), "target"),
        ("jawb_click", json!({ "target": { "id": 1 }, "yes": true }), "\"yes\""),
        ("jawb_open", json!({ "url": "a", "profile": "work" }), "\"profile\""),
        ("jawb_history", json!({ "op": "up" }), "back"),
        ("jawb_wait", json!({ "condition": "idle", "timeout_ms": "soon" }), "timeout_ms"),
    ] {
        let error = &mcp.request("tools/call", json!({ "name": tool, "arguments": arguments }))["error"];
        assert_eq!(error["code"], -32602, "{tool}");
        assert_has(error["message"].as_str().unwrap(), &[cause]);
    }
    let meta = json!({ "io.modelcontextprotocol/protocolVersion": "2099-01-01", "io.modelcontextprotocol/clientCapabilities": {} });
    assert_eq!(Mcp::start(&jawb, "").request("tools/list", json!({ "_meta": meta }))["error"]["code"], -32022);
    mcp.fails("jawb_click", json!({ "target": { "id": 1, "text": "Pay" }, "tab": null }), "E_USAGE");
}

#[test]
fn a_batch_gets_one_answer_on_the_revision_that_has_batches() {
    let jawb = Jawb::new();
    let mut mcp = Mcp::start(&jawb, "");
    mcp.initialize("2025-03-26");
    let call = json!({ "jsonrpc": "2.0", "id": "a", "method": "tools/call", "params": { "name": "jawb_tabs" } });
    let note = json!({ "jsonrpc": "2.0", "method": "notifications/initialized" });
    mcp.write(json!([call, note, 5, { "jsonrpc": "2.0", "id": "b", "method": "ping" }]).to_string());
    let answers = mcp.message(|_| true).as_array().unwrap().clone();
    let of = |id: Value| answers.iter().find(|answer| answer["id"] == id).unwrap();
    assert_eq!(
        (answers.len(), &of(Value::Null)["error"]["code"], &of("b".into())["result"]),
        (3, &json!(-32600), &json!({}))
    );
    let result = &of("a".into())["result"];
    let envelope: Value = serde_json::from_str(result["content"][1]["text"].as_str().unwrap()).unwrap();
    assert_eq!((&envelope["result"]["tabs"], result.get("structuredContent")), (&json!([]), None));
}

#[test]
fn when_stdin_closes_a_running_call_still_answers_and_an_endless_one_is_given_up() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let mut mcp = Mcp::ready(&jawb, "");
    let tab = mcp.call("jawb_open", json!({ "url": "about:blank" }))["structuredContent"]["result"]["tab"].take();
    mcp.begin("jawb_wait", json!({ "condition": "text:never", "tab": tab, "timeout_ms": 600_000 }));
    let release = site.withhold("/slow", Reply::html("<p>Arrived"));
    let id = mcp.begin("jawb_open", json!({ "url": site.url("/slow") }));
    site.first("/slow");
    drop(mcp.child.stdin.take());
    release();
    assert_has(&mcp.message(|message| message["id"] == id).to_string(), &["Arrived"]);
    assert!(until("it exits", || mcp.child.try_wait().unwrap()).success());
    jawb.ok(&format!("observe --tab {}", tab.as_str().unwrap()));
}
