//! `/v1`, as any HTTP client meets it.

use jawb_protocol::Target;
use jawb_protocol::commands::{Click, Open, Status};
use serde_json::json;

use crate::support::*;

#[test]
fn only_health_answers_without_the_token() {
    let jawb = Jawb::new();
    let (status, health, level) = jawb.http("GET", "/v1/health", &[], "");
    assert_eq!((status, &health["ok"], level), (200, &json!(true), jawb_protocol::API_LEVEL.to_string()));
    for (route, methods) in jawb.api("GET", "/v1/openapi.json", "")["paths"]
        .as_object()
        .unwrap()
        .iter()
        .filter(|(route, _)| *route != "/v1/health")
    {
        let method = if methods.get("post").is_some() { "POST" } else { "GET" };
        for headers in [&[][..], &[("authorization", "Bearer wrong")]] {
            let (status, envelope, level) = jawb.http(method, &route.replace("{pending}", "pc_1"), headers, "");
            assert_eq!(
                (status, &envelope["error"]["code"], level.as_str()),
                (401, &json!("E_UNAUTHORIZED"), "45"),
                "{route}"
            );
        }
    }
}

#[test]
fn a_web_page_is_refused_even_with_the_token() {
    let jawb = Jawb::new();
    for header in
        [("origin", "http://127.0.0.1"), ("origin", "null"), ("host", "shop.example"), ("host", "127.0.0.1.example")]
    {
        for (method, route) in [("POST", "/v1/status"), ("GET", "/v1/health")] {
            assert_eq!(jawb.http(method, route, &[("authorization", &jawb.bearer()), header], "").0, 403, "{header:?}");
        }
    }
    assert_eq!(
        jawb.http("POST", "/v1/status", &[("authorization", &jawb.bearer()), ("host", "localhost:1")], "").0,
        200
    );
}

#[test]
fn a_malformed_request_names_its_fault_and_harms_no_tab() {
    let (_site, jawb) = visit_alone("<h1>Still here</h1>");
    for (method, route, body, code, says) in [
        ("POST", "/v1/click", "{", "E_USAGE", "not a JSON object"),
        ("POST", "/v1/click", "[]", "E_USAGE", "not a JSON object"),
        ("POST", "/v1/click", "{}", "E_USAGE", "missing field `target`"),
        ("POST", "/v1/click", r#"{"target":{"id":"one"}}"#, "E_USAGE", "target.id"),
        ("POST", "/v1/click", r#"{"target":{"id":1,"text":"a"}}"#, "E_USAGE", "more than one way"),
        ("POST", "/v1/observe", r#"{"ful":true}"#, "E_USAGE", "unknown field `ful`"),
        ("POST", "/v1/observe", r#"{"timeout_ms":-1}"#, "E_USAGE", "timeout_ms"),
        ("POST", "/v1/observe", r#"{"timeout_ms":18446744073709551615}"#, "E_LIMIT", "an hour"),
        ("POST", "/v1/observe", r#"{"page":0}"#, "E_USAGE", "no page 0"),
        ("POST", "/v1/observe", r#"{"profile":"work"}"#, "E_NOT_FOUND", "no profile"),
        ("POST", "/v1/nothing", "{}", "E_USAGE", "no route"),
        ("GET", "/v1/click", "", "E_USAGE", "another method"),
        ("GET", "/v1/confirmations/%ff", "", "E_NOT_FOUND", "no hold"),
    ] {
        let error = jawb.api(method, route, body)["error"].take();
        assert_eq!(error["code"], code, "{route} {body}");
        assert_has(error["message"].as_str().unwrap(), &[says]);
    }
    let long = json!({ "target": { "id": 1 }, "value": "x".repeat((1 << 20) + 1) });
    assert_eq!(jawb.api("POST", "/v1/fill", &long.to_string())["error"]["code"], "E_LIMIT");
    assert_has(&jawb.text("observe"), &["Still here"]);
}

#[test]
fn the_sdk_acts_and_the_event_stream_and_trace_record_it() {
    let (site, jawb) = (Site::start(), Jawb::new());
    jawb.ok("daemon start");
    let client = jawb_sdk::Client::new(jawb.dir()).named("a test");
    let mut events = client.events().unwrap();
    let opened = client.run(&Open { url: site.page("/", "<a href=/next>Next</a>"), ..Open::default() }).unwrap();
    let clicked = client.call(&Click { target: Target::text("Next"), ..Click::default() }, &Default::default());
    assert_eq!(clicked.result.unwrap().diff.navigation.unwrap().url, site.url("/next"));
    assert_eq!(client.run(&Status {}).unwrap().tabs, 1);

    let click = events.find(|step| step.command == "click").unwrap();
    assert_eq!((Some(click.id), click.tab), (clicked.trace_id, Some(opened.tab.clone())));
    let steps = jawb.ok(&format!("trace --tab {} --last 1", opened.tab))["steps"].take();
    assert_eq!(
        (&steps[0]["client"], &steps[0]["target"]["label"], &steps[0]["decision"]),
        (&json!("a test"), &json!("Next"), &json!("allow"))
    );
    jawb.ok("trace clear");
    assert_eq!(jawb.ok("trace")["steps"], json!([]));
}
