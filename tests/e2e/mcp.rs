//! What the tools do, and what they keep from the model.

use serde_json::{Value, json};

use crate::support::*;

fn named(text: &str) -> Value {
    json!({ "target": { "text": text } })
}

#[test]
fn each_tool_reaches_the_page_and_its_hints_name_tools() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let mut mcp = Mcp::ready(&jawb, "");
    let url = site.page(
        "/",
        "<form method=post action=/sent><label>Name <input name=n></label><label>Town <input name=t></label>
        <label>Size <select name=s><option>S<option>L</select></label><label><input type=checkbox name=c checked> News</label>
        </form><button ondblclick=\"this.innerText='Twice'\" onmouseenter=\"this.innerText='Near'\">Far</button>
        <pre>cargo build --all-targets `jawb observe`</pre><p style='margin-top:5000px'>The end
        <script>console.error('oops'); document.modelContext.registerTool({ name: 'hello', description: 'Greets', annotations: { readOnlyHint: true }, execute: () => 'hi' })</script>",
    );
    let target = |text| json!({ "text": text });
    for (tool, arguments, shown) in [
        ("open", json!({ "url": url }), "untrusted page content"),
        ("fill", json!({ "fields": [{ "target": target("Name"), "value": "Ada" }] }), "= \"Ada\""),
        ("type", json!({ "target": target("Town"), "text": "Rom" }), "= \"Rom\""),
        ("press", json!({ "key": "e" }), "Rome"),
        ("select", json!({ "target": target("Size"), "options": ["L"] }), "= \"L\""),
        ("check", json!({ "target": target("News"), "checked": false }), "checkbox"),
        ("hover", named("Far"), "Near"),
        ("click", json!({ "target": target("Near"), "double": true }), "Twice"),
        ("read", json!({ "full": true }), "cargo build --all-targets `jawb observe`"),
        ("observe", json!({ "find": "cargo" }), "cargo build --all-targets `jawb observe`"),
        ("scroll", json!({ "direction": "bottom" }), "done"),
        ("wait", json!({ "condition": "text:The end" }), "waited"),
        ("console", json!({}), "oops"),
        ("network", json!({}), "200 GET"),
        ("tools", json!({}), "Greets"),
        ("tool_call", json!({ "name": "hello" }), "hi"),
        ("submit", named("Name"), "/sent"),
        ("history", json!({ "op": "back" }), "Town"),
        ("viewport", json!({ "size": "mobile" }), "390x844"),
        ("tabs", json!({}), "* t_"),
        ("trace", json!({}), "dblclick"),
    ] {
        assert_has(&mcp.text(&format!("jawb_{tool}"), arguments), &[shown]);
    }
    assert_eq!(site.first("/sent").body, "n=Ada&t=Rome&s=L");
    let missed = mcp.call("jawb_click", named("Nowhere"));
    assert_has(
        &missed.to_string(),
        &["Call jawb_observe with find", "Call jawb_observe with find", "untrusted_page_content"],
    );
    assert_has(&jawb.ok("trace --last 1").to_string(), &["\"mcp-", "jawb-mcp/"]);

    Mcp::ready(&jawb, "").fails("jawb_observe", json!({}), "E_NOT_FOUND");
    assert_has(&mcp.text("jawb_close", json!({})), &["closed t_"]);
}

#[test]
fn a_cancelled_wait_ends_and_an_act_that_had_not_begun_never_runs() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let mut mcp = Mcp::ready(&jawb, "");
    mcp.text("jawb_open", json!({ "url": site.page("/", "<a href=/next>Next</a>") }));
    let wait = mcp.begin("jawb_wait", json!({ "condition": "text:never", "timeout_ms": 600_000 }));
    mcp.message(|message| message["params"]["progress"].as_f64() > Some(0.5));
    let release = site.withhold("/slow", Reply::html("<a href=/next>Next</a>"));
    let tab = jawb.ok("tabs")["tabs"][0]["tab"].take();
    let open = mcp.begin("jawb_open", json!({ "url": site.url("/slow"), "tab": tab }));
    site.first("/slow");
    let click = mcp.begin("jawb_click", named("Next"));
    let canceled = |command: &str| {
        let steps = jawb.ok("trace")["steps"].take();
        steps
            .as_array()
            .unwrap()
            .iter()
            .any(|step| step["command"] == command && step["reason"] == "canceled")
            .then_some(())
    };
    mcp.cancel(click);
    until("the click is canceled", || canceled("click"));
    mcp.cancel(wait);
    until("the wait is canceled", || canceled("wait"));
    release();
    mcp.message(|message| message["id"] == open);
    assert_has(&mcp.text("jawb_observe", json!({})), &["Next"]);
    assert!(site.received("/next").is_empty() && mcp.others.iter().all(|message| message.get("id").is_none()));
}

#[test]
fn a_denied_order_is_an_error_and_a_password_needs_its_token() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let mut mcp = Mcp::ready(&jawb, "");
    mcp.text("jawb_open", json!({ "url": site.page("/in", "<input type=password aria-label=Password>") }));
    let mut fill = json!({ "target": { "text": "Password" }, "value": "tiger-lily" });
    fill["confirm_token"] =
        mcp.fails("jawb_fill", fill.clone(), "E_CONFIRMATION_REQUIRED")["details"]["confirm_token"].take();
    assert_has(&mcp.text("jawb_fill", fill), &["••••", "confirmed_via: token"]);

    mcp.text("jawb_open", json!({ "url": site.page("/checkout", &CHECKOUT.replace(" required", "")) }));
    let pending = mcp.fails("jawb_click", named("Place order"), "E_CONFIRMATION_REQUIRED")["details"]["pending"].take();
    assert_has(
        &mcp.text("jawb_confirmation", json!({ "pending": pending, "timeout_ms": 50 })),
        &["$28.50", "has NOT run"],
    );
    jawb.deny(pending.as_str().unwrap());
    assert_eq!(
        mcp.fails("jawb_confirmation", json!({ "pending": pending }), "E_POLICY_DENIED")["details"]["reason"],
        "denied"
    );
    assert!(site.received("/placed").is_empty());
}

#[test]
fn no_result_has_the_token_or_a_path_of_this_machine_and_the_transcript_has_no_picture() {
    let (site, mut jawb) = (Site::start(), Jawb::new().with_keyfile());
    jawb.ok("status");
    jawb.env.push(("JAWB_MCP_TRANSCRIPT", jawb.outside("transcript")));
    let private =
        [jawb.file("daemon.token").trim().to_owned(), jawb.dir().to_string_lossy().into(), jawb.outside("key")];
    let mut mcp = Mcp::ready(&jawb, "");
    let url = site.page("/", &format!("<p>{} {}/state.db {}", private[0], private[1], private[2]));
    let results = [mcp.call("jawb_open", json!({ "url": url })), mcp.call("jawb_status", json!({}))];
    assert_has(&results[0].to_string(), &["<redacted> <data_dir>/state.db <vault_keyfile>"; 2]);
    let status = &results[1]["structuredContent"]["result"];
    assert!(
        status["vault_store"] == "keyfile" && !status["bridge"]["path"].as_str().unwrap().contains('/'),
        "{status}"
    );
    let picture = mcp.call("jawb_screenshot", json!({}))["content"][1]["data"].take();

    let transcript = std::fs::read_to_string(jawb.outside("transcript")).unwrap();
    assert_has(&transcript, &["\"in\"", "jawb_screenshot", "\"out\"", "image/png"]);
    assert_lacks(&transcript, &[&picture.as_str().unwrap()[..40], &private[0], &private[1], &private[2]]);
}

#[test]
fn files_stay_under_the_working_directory() {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    let mut mcp = Mcp::ready(&jawb, "--tools all --yes");
    let notes =
        site.reply("/notes.txt", Reply::new(200, "text/plain", "tea").header("content-disposition", "attachment"));
    let page = "<input type=file aria-label=File onchange=\"fetch('/got', { method: 'POST', body: files[0] })\">";
    mcp.text("jawb_open", json!({ "url": site.page("/", page) }));
    let elsewhere = tempfile::tempdir().unwrap();
    std::fs::write(elsewhere.path().join("diary"), "private").unwrap();
    std::os::unix::fs::symlink(elsewhere.path(), jawb.outside("link")).unwrap();
    std::os::unix::fs::symlink(elsewhere.path().join("new"), jawb.outside("dangling")).unwrap();
    for path in [
        "link/diary",
        "../diary",
        "a/../../diary",
        "dangling",
        "key",
        ".ssh/id",
        &elsewhere.path().join("diary").to_string_lossy(),
    ] {
        mcp.fails("jawb_upload", json!({ "target": { "text": "File" }, "files": [path] }), "E_CONFIG");
        mcp.fails("jawb_download", json!({ "url": notes, "out": path }), "E_CONFIG");
    }
    assert_eq!((site.received("/notes.txt").len(), files_under(elsewhere.path()).len()), (0, 1));

    assert_has(&mcp.text("jawb_download", json!({ "url": notes, "out": "in/notes.txt" })), &["saved to in/notes.txt"]);
    mcp.fails("jawb_download", json!({ "url": notes, "out": "in/notes.txt" }), "E_USAGE");
    mcp.text("jawb_upload", json!({ "target": { "text": "File" }, "files": ["in/notes.txt"] }));
    assert_eq!((site.first("/got").body.as_str(), site.received("/got").len()), ("tea", 1));
}

#[test]
fn no_default_result_is_over_8_kb() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let mut mcp = Mcp::ready(&jawb, "");
    let page = "<body><script>for (let i = 0; i < 300; i++) { console.error(i + 'é'.repeat(300)); fetch(`/${i}${'x'.repeat(200)}`);
        document.body.insertAdjacentHTML('beforeend', `<button onclick=\"for (b of document.querySelectorAll('button')) b.append('!')\">${i} ${'語 '.repeat(30)}</button>`) }</script>";
    let url = format!("{}?{}", site.page("/", page), "long=1&".repeat(100));
    let mut calls =
        vec![("open", json!({ "url": url })), ("click", json!({ "target": { "role": "button", "nth": 1 } }))];
    calls.extend(["observe"; 20].into_iter().chain(["console", "network", "trace"]).map(|tool| (tool, json!({}))));
    for (tool, arguments) in calls {
        let length = mcp.text(&format!("jawb_{tool}"), arguments).len();
        assert!((2000..=8000).contains(&length), "{tool}: {length}");
    }
}
