//! One failure does not spoil what comes after it, and none is silent.

use jawb_protocol::commands::{Cancel, Open, Wait};
use serde_json::{Value, json};

use crate::support::*;

const TOOL: &str = "effect = 'read'\nsteps = [{ open = 'about:blank' }]";

#[test]
fn a_config_file_that_failed_is_applied_once_its_certificate_is_there() {
    let (site, jawb) = (Site::secure(), Jawb::new());
    jawb.ok("status");
    jawb.configure("tls.trust = ['site.pem']\napproval.timeout_s = 77");
    assert_eq!(jawb.warnings("status"), ["W_CONFIG_NOT_APPLIED"]);
    assert_ne!(jawb.ok("config get approval.timeout_s")["value"], 77);

    // The text of the config file stays the same from here on.
    std::fs::write(jawb.dir().join("site.pem"), certificate()).unwrap();
    assert_lacks(&jawb.warnings("status").join(" "), &["W_CONFIG_NOT_APPLIED"]);
    assert_eq!(jawb.ok("config get approval.timeout_s")["value"], 77);
    jawb.open(&site.page("/", "<h1>Trusted</h1>"));
    assert_eq!(site.received("/").len(), 1);
}

#[test]
fn a_cancel_ends_one_call_and_the_later_calls_of_that_client_work() {
    let (site, jawb) = (Site::start(), Jawb::new());
    jawb.ok("daemon start");
    let canceler = jawb_sdk::Client::new(jawb.dir());
    let client = canceler.clone().cancellable("shopping");
    let cancel = || canceler.run(&Cancel { call: "shopping".into() }).unwrap();
    let open = |path: &str| client.run(&Open { url: site.url(path), ..Open::default() });

    // A cancel may overtake the client's first call.
    cancel();
    assert_eq!(open("/overtaken").unwrap_err().details.reason.as_deref(), Some("canceled"));
    open("/first").unwrap();

    let _release = site.withhold("/slow", Reply::html("<h1>Late</h1>"));
    std::thread::scope(|scope| {
        let slow = scope.spawn(|| open("/slow"));
        site.first("/slow");
        cancel();
        assert_eq!(slow.join().unwrap().unwrap_err().details.reason.as_deref(), Some("canceled"));
    });
    open("/second").unwrap();
    client.run(&Wait { condition: "text:Received /second".into(), target: None }).unwrap();
    assert_eq!(["/overtaken", "/first", "/second"].map(|path| site.received(path).len()), [0, 1, 1]);
}

/// The entry of `extensions.json` for `com.example.NAME`.
fn stored_entry(jawb: &Jawb, name: &str) -> Option<Value> {
    let file: Value = serde_json::from_str(&jawb.file("extensions.json")).unwrap();
    file["extensions"].as_array().unwrap().iter().find(|entry| entry["id"] == format!("com.example.{name}")).cloned()
}

/// The ids that `extension list` gives, and the text of its warnings.
fn listed(jawb: &Jawb) -> (Vec<String>, String) {
    let envelope = jawb.envelope("extension list");
    assert_eq!(envelope["ok"], true, "{envelope}");
    let extensions = envelope["result"]["extensions"].as_array().unwrap();
    let ids = extensions.iter().map(|extension| extension["id"].as_str().unwrap().into()).collect();
    (ids, envelope["warnings"].to_string())
}

/// The names of the extensions' tools over MCP, and the description of `jawb_tools`.
fn listed_over_mcp(mcp: &mut Mcp) -> (Vec<String>, String) {
    let tools = mcp.tools();
    let names = tools.iter().map(|tool| tool["name"].as_str().unwrap().to_owned());
    let finder = tools.iter().find(|tool| tool["name"] == "jawb_tools").unwrap();
    (names.filter(|name| name.starts_with("ext_")).collect(), finder["description"].as_str().unwrap().into())
}

#[test]
fn an_unreadable_extension_is_left_out_with_a_warning_and_kept_until_it_is_removed() {
    let jawb = Jawb::new();
    jawb.workflow("broken", "", TOOL);
    jawb.workflow("good", "", TOOL);
    jawb.ok("daemon stop");
    let mut broken = stored_entry(&jawb, "broken").unwrap();
    broken["files"]["jawb-extension.toml"] = "This is not a manifest.".into();
    let file = json!({ "format": 1, "extensions": [broken, stored_entry(&jawb, "good")] });
    std::fs::write(jawb.dir().join("extensions.json"), file.to_string()).unwrap();

    let (ids, warnings) = listed(&jawb);
    assert_eq!(ids, ["com.example.good"]);
    assert_has(&warnings, &["W_EXTENSION_UNREADABLE", "com.example.broken", "extension remove"]);
    let mut mcp = Mcp::ready(&jawb, "");
    let (names, description) = listed_over_mcp(&mut mcp);
    assert_eq!(names, ["ext_com_example_good_go"]);
    assert_has(&description, &["may be missing", "cannot be read"]);
    assert_has(&mcp.text("jawb_tools", json!({})), &["com.example.broken"]);

    jawb.workflow("later", "", TOOL);
    assert!(stored_entry(&jawb, "later").is_some());
    assert_eq!(stored_entry(&jawb, "broken"), Some(broken));

    // The entry could be a policy pack, so its removal waits for a person.
    assert_eq!(jawb.approved("extension remove com.example.broken")["removed"], "com.example.broken");
    assert_eq!(stored_entry(&jawb, "broken"), None);
    assert_eq!(listed(&jawb), (vec!["com.example.good".into(), "com.example.later".into()], "[]".into()));
    assert_lacks(&listed_over_mcp(&mut mcp).1, &["may be missing"]);
}

#[test]
fn over_mcp_a_failed_listing_says_so_and_keeps_the_tools_that_were_known() {
    let jawb = Jawb::new();
    jawb.workflow("good", "", TOOL);
    let mut mcp = Mcp::ready(&jawb, "");
    let (names, description) = listed_over_mcp(&mut mcp);
    assert_eq!(names, ["ext_com_example_good_go"]);
    assert_lacks(&description, &["may be missing"]);

    // The running daemon has read the file already. Its successor cannot.
    std::fs::write(jawb.dir().join("extensions.json"), "{ cut off").unwrap();
    jawb.ok("daemon restart");
    jawb.fails("extension list", "E_CONFIG");
    let (kept_names, description) = listed_over_mcp(&mut mcp);
    assert_has(&description, &["may be missing", "E_CONFIG"]);
    assert_eq!(kept_names, names);

    let mut fresh_mcp = Mcp::ready(&jawb, "");
    assert_has(&listed_over_mcp(&mut fresh_mcp).1, &["may be missing", "E_CONFIG"]);
    assert_has(&fresh_mcp.call("jawb_tools", json!({})).to_string(), &["extensions.json"]);
    let error = fresh_mcp.fails("ext_com_example_good_go", json!({}), "E_CONFIG");
    assert_has(error["message"].as_str().unwrap(), &["extensions.json"]);
}

#[test]
fn a_page_that_never_stays_and_one_that_never_comes_get_true_errors() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    let _never = site.withhold("/slow", Reply::html("Late"));
    jawb.open(&site.page("/", "First"));
    let error = jawb.fails(&format!("open {} --timeout-ms 3000", site.url("/slow")), "E_TIMEOUT");
    assert_has(error["hint"].as_str().unwrap(), &["No tab was left open"]);
    let endless = site.page("/loop", "<script>location.replace('/loop?' + Math.random())</script>");
    assert_eq!(jawb.reason(&format!("open {endless}"), "E_NAVIGATION"), "too_many_redirects");
}
