//! Installing extensions, and running workflows.

use std::process::Command;

use serde_json::json;

use crate::support::*;

const OPENS: &str = "effect = 'read'\nsteps = [{ open = '{{input.url}}' }]";

#[test]
fn an_install_waits_for_a_person_who_is_shown_what_it_may_do() {
    let jawb = Jawb::new();
    assert_eq!(jawb.reason("tool call uat.run", "E_CONFIG"), "not_installed");
    let pending = jawb.held("extension install app.jawb.uat --yes");
    assert!(jawb.record(&pending)["class"] == "extension" && !jawb.dir().join("extensions.json").exists());
    let mut wrong = jawb.terminal(&format!("confirm {pending}"));
    let card = wrong.answer("Type install to approve", "approve");
    assert_has(
        &card,
        &[
            "app.jawb.uat 1.0.0",
            "built-in",
            "http://localhost:*",
            "profile:uat",
            "uat.password",
            "submit",
            "Reads",
            "Sends",
            "./jawb-uat",
        ],
    );
    assert_eq!(wrong.end().1, 5);
    jawb.deny(&pending);
    assert_eq!(jawb.ok("ext list")["extensions"], json!([]));

    let mut terminal = jawb.terminal("extension install uat");
    terminal.answer("Type install to approve", "install");
    assert_has(&terminal.end().0, &["builtin, consent asserted"]);
    jawb.ok("extension disable uat");
    jawb.ok("daemon restart");
    assert_eq!(jawb.reason("tool call uat.run", "E_CONFIG"), "disabled");
    jawb.ok("extension enable uat");
    assert_has(&jawb.text("tools"), &["app.jawb.uat.validate", "app.jawb.uat.run"]);
    assert_eq!(jawb.reason("tool call run", "E_USAGE"), "bad_input");
    jawb.ok("extension remove app.jawb.uat");
    jawb.held("extension install uat");
}

#[test]
fn a_new_workflow_runs_as_it_stands_and_only_wider_grants_ask_again() {
    let (site, jawb) = (Site::start(), Jawb::new());
    jawb.ok("extension new notes");
    jawb.fails("extension new notes", "E_USAGE");
    assert_eq!(jawb.approved("extension load --dev notes")["trust"], "dev");
    assert_eq!(jawb.tool("look", json!({}))["ok"], true);
    let output = jawb.tool("notes.look", json!({ "url": site.page("/", "<p>Welcome") }))["result"]["output"].take();
    assert_eq!(
        (&output["page"]["content"], &output["files"]),
        (&json!("Welcome"), &json!(["jawb-out/look-step2.png"]))
    );
    assert!(std::fs::read(jawb.outside("jawb-out/look-step2.png")).unwrap().starts_with(b"\x89PNG"));
    assert_eq!(jawb.ok("tabs")["tabs"], json!([]));

    let path = "notes/jawb-extension.toml";
    let windows =
        format!("\u{FEFF}{}", jawb.read(path).replace("# { expect_text", "{ Expect_Text").replace('\n', "\r\n"));
    jawb.write(path, &windows);
    assert_eq!(jawb.warnings("tool call look"), ["W_NOT_UPDATED"]);
    jawb.ok("extension update notes");
    let failed = jawb.fails("tool call look --timeout-ms 500", "E_RUN_FAILED");
    assert_has(failed["message"].as_str().unwrap(), &["step 2 of 3", "Welcome"]);

    jawb.write(
        path,
        &windows.replace("secrets = []", "secrets = ['bank']").replace("max_effect = \"act\"", "max_effect = 'submit'"),
    );
    let pending = jawb.held("extension update notes");
    assert_eq!(jawb.record(&pending)["summary"]["extension"]["wider"], json!(["secret bank", "ceiling act -> submit"]));
    assert_eq!(jawb.ok("extension show notes")["grants"]["secrets"], json!([]));

    jawb.ok("extension new other");
    jawb.approved("extension load --dev other");
    assert_eq!(
        jawb.fails("tool call look", "E_USAGE")["details"]["options"],
        json!(["com.example.notes.look", "com.example.other.look"])
    );
}

#[test]
fn a_mistake_in_a_manifest_names_its_line_and_nothing_is_held() {
    let (jawb, good) = (Jawb::new(), manifest("a", "", OPENS));
    jawb.write("a/in.json", r#"{"type": "object", "properties": {"url": {}}}"#);
    jawb.write("a/remote.json", r#"{"type": "object", "properties": {"url": {"$ref": "other.json"}}}"#);
    for (old, new, cause) in [
        ("com.example.a", "app.jawb.a", "line 1: app.jawb is for built-in"),
        ("'Example'", "'JAWB'", "line 3: the publisher jawb"),
        ("'A test'", "\"A\\u202Etest\"", "line 4: this is one line"),
        ("'workflow'", "'workflow'\ncolour = 1", "line 6: colour: unknown key"),
        ("127.0.0.1:*", "*.com", "line 6: \"http://*.com\" is no origin"),
        ("'workflow'", "'workflow'\nfiles = ['write:../up']", "line 6: \"write:../up\" is not"),
        ("'steps'", "'builtin'", "line 11:"),
        ("'in.json'", "'../in.json'", "line 12:"),
        ("'in.json'", "'remote.json'", "cannot be used"),
        ("input.url", "input.uri", "line 14: the input has no"),
        ("}]", "},\n{ clik = 'a' }]", "line 15: there is no step \"clik\"; the nearest is { click"),
    ] {
        jawb.write("a/jawb-extension.toml", &good.replace(old, new));
        assert_has(jawb.fails("extension load --dev a", "E_CONFIG")["message"].as_str().unwrap(), &[cause]);
    }
    assert!(jawb.pending().is_empty());
}

#[test]
fn a_workflows_input_stays_data_and_its_order_waits_for_a_person_even_with_the_gate_open() {
    let (site, jawb) = (Site::start(), Jawb::new());
    site.page("/checkout", CHECKOUT);
    site.page("/placed", "<p>Thank you");
    jawb.weaken("purchase.gate allow");
    let steps = "[{ open = '{{input.url}}/checkout?q={{input.q}}' }, { fill = { target = 'Deliver to', value = '{{input.q}}' } },
        { click = 'Place order' }, { expect_text = 'Thank you' }]";
    jawb.workflow("buy", "", &format!("effect = 'act'\nsteps = {steps}"));
    let held = jawb.tool("buy.go", json!({ "url": site.url(""), "q": "a&b={{input.url}}" }))["error"].take();
    assert_eq!((&held["code"], &held["details"]["step"]), (&json!("E_CONFIRMATION_REQUIRED"), &json!(3)));
    assert_eq!(site.first("/checkout").path, "/checkout?q=a%26b%3D%7B%7Binput.url%7D%7D");
    assert!(site.received("/placed").is_empty());
    jawb.approve(held["details"]["pending"].as_str().unwrap());
    assert_eq!(site.received("/placed").len(), 1);

    let mut terminal = jawb.terminal(&format!("tool call buy.go --input '{}'", json!({ "url": site.url("") })));
    assert_has(&terminal.answer("Type purchase to approve", "purchase"), &["[1/4] step 1: open", "$28.50", "tea"]);
    let (shown, code) = terminal.end();
    assert!(code == 0 && shown.contains("Thank you") && site.received("/placed").len() == 2, "{shown}");
}

#[test]
fn roots_file_approves_built_ins_and_nothing_else() {
    let mut jawb = Jawb::new();
    let script = r#"mkdir "$0/etc" && cp -a /etc/. "$0/etc" 2>/dev/null; mount --bind "$0/etc" /etc && mkdir -p /etc/jawb &&
        printf 'app.jawb.uat\r\ncom.example.a\r\n' > /etc/jawb/preapproved-extensions && chmod -R go-w /etc/jawb && echo $$ && exec cat"#;
    let system = Helper::start(Command::new("unshare").args(["-rm", "sh", "-c", script]).arg(jawb.outside("")));
    let directory = format!("--wd={}", jawb.outside(""));
    jawb.prefix =
        ["nsenter", "-U", "-m", "--preserve-credentials", &directory, "-t", &system.1].map(String::from).into();
    assert_eq!(jawb.ok("extension install app.jawb.uat")["consent"], "machine");
    jawb.held("extension install app.jawb.screens");
    jawb.workflow("a", "", OPENS);
    jawb.ok("extension remove uat");
    stdout_of(jawb.program("chmod").args(["o+w", "/etc/jawb/preapproved-extensions"]));
    assert_has(&jawb.fails("extension install uat", "E_CONFIG").to_string(), &["must be root's"]);
    jawb.ok("daemon stop");
    jawb.prefix.clear();
}

#[test]
fn over_mcp_a_tool_is_announced_reports_each_step_and_can_be_cancelled() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let mut mcp = Mcp::ready(&jawb, "");
    let mut modern = Mcp::start(&jawb, "");
    let meta = json!({ "io.modelcontextprotocol/protocolVersion": "2026-07-28", "io.modelcontextprotocol/clientCapabilities": {} });
    let stream =
        modern.send("subscriptions/listen", json!({ "_meta": meta, "notifications": { "toolsListChanged": true } }));
    modern.message(|message| message["method"] == "notifications/subscriptions/acknowledged");
    assert!(mcp.tools().iter().all(|tool| tool["name"].as_str().unwrap().starts_with("jawb_")));
    jawb.approved("extension install uat");
    let is_change = |message: &serde_json::Value| message["method"] == "notifications/tools/list_changed";
    mcp.message(is_change);
    assert_eq!(modern.message(is_change)["params"]["_meta"]["io.modelcontextprotocol/subscriptionId"], stream);
    let tool = mcp.tools().into_iter().find(|tool| tool["name"] == "ext_app_jawb_uat_run").unwrap();
    assert!(
        tool["title"] == "app.jawb.uat.run"
            && tool["description"].as_str().unwrap().starts_with("[extension app.jawb.uat 1.0.0, builtin]")
    );
    assert_eq!(mcp.request("tools/call", json!({ "name": "ext_app_jawb_uat_run" }))["error"]["code"], -32602);

    site.page("/", "<p>Hello");
    let scenario = |text: &str| {
        let steps = format!("[{{ open = '/' }}, {{ expect_text = '{text}', timeout_ms = 600000 }}]");
        json!({ "scenario": format!("scenario = {{ id = 's', base_url = '{}' }}\n[[criteria]]\nid = 'A'\ntext = 'a'\nsteps = {steps}", site.url("")) })
    };
    assert_has(
        &mcp.text("ext_app_jawb_uat_run", scenario("Hello")),
        &["untrusted", "s: 1 PASS", "jawb-uat/s/report.md"],
    );
    let id = mcp.begin("ext_app_jawb_uat_run", scenario("never"));
    for (n, what) in [(1.0, "A step 1: open"), (2.0, "A step 2: expect_text")] {
        let progress = &mcp.message(|message| message["method"] == "notifications/progress")["params"];
        assert_eq!(
            (progress["progress"].as_f64(), progress["total"].as_f64(), &progress["message"]),
            (Some(n), Some(2.0), &json!(what))
        );
    }
    mcp.cancel(id);
    until("its report says so", || {
        std::fs::read_to_string(jawb.outside("jawb-uat/s/report.json"))
            .ok()
            .filter(|report| report.contains("\"run\": \"canceled\""))
    });
    assert_eq!(jawb.ok("tabs")["tabs"], json!([]));
    jawb.ok("extension disable uat");
    mcp.message(is_change);
}

#[test]
fn the_sample_of_format_1_opens_and_a_newer_file_is_left_alone() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let sample = std::fs::read_to_string(source("tests/samples/format-1/data/extensions.json")).unwrap();
    let newer = sample.replace("\"format\": 1", "\"format\": 2");
    std::fs::write(jawb.dir().join("extensions.json"), &newer).unwrap();
    jawb.fails("extension install screens", "E_CONFIG");
    assert_eq!(jawb.file("extensions.json"), newer);
    jawb.open(&site.page("/", "<p>Welcome"));
    jawb.ok("tools");
    std::fs::write(jawb.dir().join("extensions.json"), sample).unwrap();
    assert_has(
        &jawb.text("extension list"),
        &["app.jawb.uat", "(builtin, consent asserted, disabled)", "com.example.notes 0.1.0 (dev"],
    );
    assert_eq!(jawb.tool("look", json!({ "url": site.url("/") }))["result"]["output"]["page"]["content"], "Welcome");
}
