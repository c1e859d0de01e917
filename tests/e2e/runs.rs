//! A run is refused all that it was not granted, whatever its client sends.

use serde_json::{Value, json};

use crate::support::*;

struct Run<'a>(&'a Jawb, String);

impl<'a> Run<'a> {
    fn start(jawb: &'a Jawb, tool: &str) -> Self {
        Self(
            jawb,
            jawb.api("POST", "/v1/run-start", &json!({ "tool": tool }).to_string())["result"]["id"]
                .as_str()
                .unwrap()
                .into(),
        )
    }

    fn send(&self, method: &str, route: &str, body: Value) -> Value {
        let headers = [
            ("authorization", &*self.0.bearer()),
            ("x-jawb-run", &self.1),
            ("x-jawb-confirmer", &self.0.file("confirm.token")),
        ];
        self.0.http(method, &format!("/v1/{route}"), &headers, &body.to_string()).1
    }

    #[track_caller]
    fn ok(&self, command: &str, body: Value) -> Value {
        let mut envelope = self.send("POST", command, body);
        assert_eq!(envelope["ok"], true, "{envelope}");
        envelope["result"].take()
    }

    #[track_caller]
    fn refused(&self, command: &str, body: Value, reason: &str) {
        let error = &self.send("POST", command, body)["error"];
        assert_eq!(
            (&error["code"], &error["details"]["reason"]),
            (&json!("E_POLICY_DENIED"), &json!(reason)),
            "{command}: {error}"
        );
    }
}

fn tool(effect: &str) -> String {
    format!("effect = '{effect}'\nsteps = [{{ open = 'about:blank' }}]")
}

fn named(text: &str) -> Value {
    json!({ "target": { "text": text }, "yes": true })
}

#[test]
fn no_link_redirect_popup_or_frame_takes_it_out_of_its_origins() {
    let (site, jawb) = (Site::start(), Jawb::new());
    jawb.workflow("a", "", &tool("submit"));
    let (run, outside) = (Run::start(&jawb, "a.go"), format!("http://localhost:{}/outside", site.port));
    let moved = site.reply("/moved", Reply::redirect(302, &outside));
    site.page("/frame", "<button onclick=\"fetch('/outside')\">Framed</button>");
    let page = "<a href=OTHER/outside>Link</a> <a href=/moved>Moved</a> <a href=/moved target=_blank>Popup</a>
        <form method=post action=OTHER/outside><button>Form</button></form><iframe src=OTHER/frame></iframe>";
    for url in [&outside, &moved] {
        run.refused("open", json!({ "url": url, "incognito": true }), "outside_matches");
    }
    let tab = run.ok("open", json!({ "url": site.page("/", page), "incognito": true }))["tab"].take();
    run.refused("read", json!({ "url": outside, "tab": tab }), "outside_matches");
    for text in ["Link", "Moved", "Form", "Framed"] {
        run.refused("click", named(text), "outside_matches");
    }
    run.send("POST", "click", named("Popup"));
    until("the popup has been redirected", || (site.received("/moved").len() == 3).then_some(()));
    jawb.open(&site.url("/"));
    assert!(site.received("/outside").is_empty());
    jawb.ok("click --text Moved");
    assert_eq!(site.received("/outside").len(), 1);
}

#[test]
fn it_has_only_its_sessions_its_secrets_and_its_ceiling() {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    for name in ["mine", "bank"] {
        jawb.given(&format!("secret set {name} --origin {}", site.url("")), &format!("{name}-tiger-lily"));
    }
    jawb.ok("profile create work");
    jawb.workflow("a", "browser_sessions = ['profile:work']\nsecrets = ['mine']", &tool("act"));
    jawb.workflow("b", "", &tool("read"));
    let url = site.page(
        "/",
        "<body oninput=\"fetch('/typed?' + event.target.value)\"><form method=post action=/sent><input aria-label=Name>
        <button>Send</button></form><input type=password aria-label=Password><input type=file aria-label=File>",
    );
    let run = Run::start(&jawb, "a.go");
    for place in [
        json!({ "url": url }),
        json!({ "url": url, "incognito": true }),
        json!({ "url": url, "session": "s" }),
        json!({ "url": url, "profile": "default" }),
    ] {
        run.refused("open", place, "session_not_granted");
    }
    run.refused("read", json!({ "url": url }), "session_not_granted");
    assert!(site.received("/").is_empty());

    run.ok("open", json!({ "url": url, "profile": "work" }));
    let (name, password) = (json!({ "text": "Name" }), json!({ "text": "Password" }));
    run.refused("fill", json!({ "target": name, "secret_ref": "vault:bank" }), "secret_not_granted");
    for (command, mut body) in [
        ("click", named("Send")),
        ("press", json!({ "target": name, "key": "Enter" })),
        ("type", json!({ "target": name, "text": "\n" })),
        ("fill", json!({ "target": password, "value": "x" })),
        ("fill", json!({ "target": password, "secret_ref": "mine" })),
        ("fill", json!({ "fields": [{ "target": name, "value": "x" }, { "target": password, "value": "x" }] })),
        ("eval", json!({ "script": "fetch('/sent')" })),
        ("upload", json!({ "target": { "text": "File" }, "files": [{ "name": "a", "data": "" }] })),
        ("download", json!({ "url": site.url("/sent") })),
        ("reload", json!({ "allow_local_network": true })),
    ] {
        body["yes"] = true.into();
        run.refused(command, body, "exceeds_max_effect");
    }
    run.ok("fill", json!({ "target": name, "secret_ref": "mine" }));
    assert_eq!(site.first("/typed").path, "/typed?mine-tiger-lily");
    assert_eq!((site.received("/typed").len(), site.received("/sent").len()), (1, 0));

    let reader = Run::start(&jawb, "b.go");
    reader.ok("open", json!({ "url": url, "incognito": true }));
    reader.refused("fill", json!({ "target": name, "value": "x" }), "exceeds_max_effect");
}

#[test]
fn it_has_only_page_commands_its_own_tabs_and_its_limits() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let theirs = jawb.open(&site.page("/", "<p>Private"));
    jawb.workflow("a", "limits.max_steps = 4", &tool("purchase"));
    jawb.workflow("b", "limits.max_run_seconds = 2", &tool("read"));
    let run = Run::start(&jawb, "a.go");
    for route in [
        "tabs",
        "trace",
        "status",
        "config-set",
        "secret-list",
        "cookies-list",
        "downloads-list",
        "run-start",
        "extension-enable",
        "shutdown",
        "confirmations/pc_1/approve",
    ] {
        run.refused(route, json!({}), "outside_run_scope");
    }
    assert_eq!(run.send("GET", "events", json!({}))["error"]["details"]["reason"], "outside_run_scope");
    run.refused("observe", json!({ "tab": theirs }), "outside_run_scope");
    run.refused("close", json!({ "tab": theirs }), "outside_run_scope");
    run.ok("open", json!({ "url": site.url("/"), "incognito": true }));
    run.ok("observe", json!({}));
    run.refused("reload", json!({}), "run_limit");
    assert_eq!(site.received("/").len(), 2);
    let steps = jawb.ok(&format!("trace --run {}", run.1))["steps"].take();
    assert_eq!(steps.as_array().unwrap().len(), 6);
    assert_eq!((&steps[3]["extension"], &steps[3]["attribution"]), (&json!("com.example.a"), &json!("client-claim")));
    jawb.ok("extension disable a");
    run.refused("observe", json!({}), "no_run");
    Run(&jawb, "r_1".into()).refused("open", json!({ "url": site.url("/") }), "no_run");

    let slow = Run::start(&jawb, "b.go");
    slow.send("POST", "open", json!({ "url": "about:blank", "incognito": true }));
    slow.refused("wait", json!({ "condition": "text:never" }), "run_limit");
    until("its tab is closed", || (jawb.ok("tabs")["tabs"].as_array().unwrap().len() == 1).then_some(()));
}

#[test]
fn an_output_that_breaks_its_schema_fails_the_run() {
    let jawb = Jawb::new();
    jawb.write("a/out.json", r#"{"type": "object", "required": ["count"]}"#);
    jawb.workflow("a", "", &format!("output_schema = 'out.json'\n{}", tool("read")));
    assert_eq!(jawb.reason("tool call a.go", "E_RUN_FAILED"), "invalid_output");
}
