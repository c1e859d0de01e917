//! Scoped keys, and which credential opens which route.

use serde_json::json;

use crate::support::*;

/// A client with a new key, an approved installation, and no access to the data directory.
pub fn keyed(jawb: &Jawb, terms: &str) -> Jawb {
    let key = jawb.approved(&format!("key create {terms}"))["key"].as_str().unwrap().to_owned();
    let mut client = Jawb::new();
    client.env = vec![("JAWB_KEY", key), ("JAWB_DAEMON", jawb.url()), ("XDG_CACHE_HOME", client.outside("cache"))];
    let pending = client.held("tabs");
    jawb.approve(&pending);
    client.ok(&format!("tabs --await-confirm {pending}"));
    client
}

/// The least credential for each route. Each is also open to those after it, but that a run has only the first.
const ROUTES: [(&str, &str); 5] = [
    ("nothing", "health"),
    (
        "run",
        "open back forward reload close wait observe read screenshot pdf viewport emulate console network media media-save tools \
         tool-call click dblclick rightclick drag eval hover submit check uncheck fill type paste press select scroll upload download \
         files/{ticket} inspect audit mock-add mock-list mock-clear record-start record-stop",
    ),
    (
        "key",
        "open-files status tabs trace outcome cancel handoff run-start run-end tools/call extension-list confirmations confirmations/{pending} openapi.json",
    ),
    (
        "token",
        "downloads-list downloads-save profile-list profile-create profile-use profile-delete cookies-list cookies-clear storage-export \
         storage-import storage-clear secret-set secret-list secret-rm config-list config-get config-set config-unset config-reload \
         extension-install extension-load extension-show extension-enable extension-disable extension-remove key-create key-list \
         key-revoke grant-create grant-list grant-revoke extension-search trust-add trust-list trust-remove index-update \
         egress-check doctor shutdown trace-clear events purchases",
    ),
    (
        "confirmer",
        "confirmations/{pending}/approve confirmations/{pending}/deny pause resume glance desk watch input hold-page login",
    ),
];

#[test]
fn every_route_with_every_credential() {
    let jawb = Jawb::new();
    let key = format!("Bearer {}", keyed(&jawb, "ci --scope submit tool:*").env[0].1);
    let revoked = format!("Bearer {}", keyed(&jawb, "old --scope submit").env[0].1);
    jawb.ok("key revoke old");
    jawb.workflow("a", "limits.max_run_seconds = 600", "effect = 'purchase'\nsteps = [{ open = 'about:blank' }]");
    let run = jawb.api("POST", "/v1/run-start", r#"{"tool": "a.go"}"#)["result"]["id"].as_str().unwrap().to_owned();
    let (token, confirmer) = (jawb.bearer(), jawb.file("confirm.token"));
    let (auth, person) = ("authorization", ("x-jawb-confirmer", &*confirmer));
    let bearing_confirmer = format!("Bearer {confirmer}");
    let credentials: [(usize, &[(&str, &str)]); 10] = [
        (0, &[]),
        (0, &[person]),
        (0, &[(auth, &bearing_confirmer)]),
        (0, &[(auth, &revoked)]),
        (0, &[(auth, &key), ("x-jawb-run", &run)]),
        (1, &[(auth, &token), ("x-jawb-run", &run), person]),
        (2, &[(auth, &key)]),
        (2, &[(auth, &key), person]),
        (3, &[(auth, &token)]),
        (4, &[(auth, &token), person]),
    ];
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
    let paths = jawb.api("GET", "/v1/openapi.json", "")["paths"].take();
    for (path, methods) in paths.as_object().unwrap() {
        let needs = ROUTES.iter().position(|(_, routes)| routes.split(' ').any(|own| own == &path[4..]));
        let needs = needs.unwrap_or_else(|| panic!("{path} has no entry"));
        // A body that fits no command shows that a route was reached, and runs nothing.
        let body = if needs == 4 { "{}" } else { r#"{"no_such_field": 1}"# };
        for (level, headers) in credentials {
            let request =
                ureq::http::Request::builder().method(if methods.get("post").is_some() { "POST" } else { "GET" });
            let request =
                request.uri(format!("{}{}", jawb.url(), path.replace("{pending}", "pc_1").replace("{ticket}", "1")));
            let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
            let status = agent.run(request.body(body).unwrap()).unwrap().status().as_u16();
            assert_eq!(!matches!(status, 401 | 403), level >= needs, "{path} gave {status} to {headers:?}");
        }
    }
}

#[test]
fn a_key_has_only_its_scope_its_origins_its_tabs_and_its_part_of_the_trace() {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    let page = "<form method=post action=/sent><input aria-label=Name><button>Send</button></form><a href=OTHER/outside>Away</a><script>document.cookie = 'a=1'</script>";
    let theirs = jawb.open(&site.page("/", page));
    jawb.given(&format!("secret set mine --origin {}", site.url("")), "tiger-lily");
    let held = jawb.held("cookies list --show-values");
    let mut client = keyed(&jawb, &format!("ci --scope act --origin {}", site.url("")));
    assert_lacks(&jawb.file("keys.json"), &[&client.env[0].1]);

    let own = client.open(&site.url("/"));
    assert_eq!(site.received("/")[1].cookie, "");
    client.ok("fill --text Name Ada");
    let away = format!("open http://localhost:{}/outside", site.port);
    for line in [
        "click --text Send --yes",
        "eval 1 --yes",
        "click --text Away",
        "fill --text Name --secret-ref mine",
        "config set purchase.gate deny",
        "key create more --scope read",
        "open about:blank --profile default",
        "open about:blank --session shared",
        &away,
        &format!("observe --tab {theirs}"),
        &format!("close --tab {theirs}"),
        &format!("tabs --await-confirm {held}"),
    ] {
        assert_eq!(client.reason(line, "E_POLICY_DENIED"), "outside_key_scope", "{line}");
    }
    assert!(site.received("/sent").is_empty() && site.received("/outside").is_empty());
    assert_eq!(
        (&client.ok("tabs")["tabs"][0]["tab"], &client.ok("confirm")["confirmations"]),
        (&json!(own), &json!([]))
    );
    let steps = client.ok("trace")["steps"].take();
    assert_has(&steps.to_string(), &["\"fill\"", "\"key\""]);
    assert_lacks(&steps.to_string(), &["Ada", "Name", "127.0.0.1", "t_", "secret-set"]);
    assert_eq!(jawb.ok("trace clear --key ci")["cleared"], steps.as_array().unwrap().len());
    assert_has(&jawb.text("trace"), &["secret-set"]);

    client.env.push(("JAWB_INSTALLATION", "another".into()));
    client.held("observe");
    client.env.pop();
    jawb.ok("key revoke ci");
    client.fails("observe", "E_UNAUTHORIZED");
    assert_eq!(jawb.ok("tabs")["tabs"].as_array().unwrap().len(), 1);
    let brief =
        format!("Bearer {}", jawb.approved("key create brief --scope read --expires 1s")["key"].as_str().unwrap());
    until("it has expired", || {
        (jawb.http("GET", "/v1/confirmations", &[("authorization", &brief)], "").0 == 401).then_some(())
    });
}

#[test]
fn writes_are_limited_or_held_and_an_order_is_held_for_any_key() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let url = site.page("/", "<form method=post><input type=password aria-label=Password><button>Send</button></form>");
    let posts = || site.received("/").iter().filter(|request| request.method == "POST").count();
    let mut client = keyed(&jawb, "bot --scope submit --unattended --writes-per-minute 2 --full-trace");
    client.open(&url);
    assert_eq!([(); 2].map(|()| client.ok("click --text Send")["confirmed_via"].take()), ["unattended", "unattended"]);
    client.env.push(("JAWB_INSTALLATION", client.read("cache/jawb/installation")));
    let headers =
        [("authorization", format!("Bearer {}", client.env[0].1)), ("x-jawb-installation", client.env[3].1.clone())];
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
    let request = headers
        .iter()
        .fold(agent.post(format!("{}/v1/click", jawb.url())), |request, (name, value)| request.header(*name, value));
    let response = request.send(r#"{"target": {"text": "Send"}}"#).unwrap();
    assert!(
        response.status() == 429
            && (1..=60).contains(&response.headers()["retry-after"].to_str().unwrap().parse::<u32>().unwrap())
    );
    assert_eq!(posts(), 2);
    assert_has(&client.text("trace"), &["Send", "E_RATE_LIMITED"]);

    jawb.weaken("purchase.gate allow");
    let careful = keyed(&jawb, "careful --scope submit --confirm-all");
    careful.open(&url);
    let pending = careful.held("click --text Send --yes");
    assert_eq!((&jawb.record(&pending)["agent"], posts()), (&json!("key careful"), 2));
    client.fails(&format!("click 1 --await-confirm {pending}"), "E_POLICY_DENIED");
    jawb.approve(&pending);
    careful.ok(&format!("click --text Send --await-confirm {pending}"));
    assert_eq!(posts(), 3);
    assert_eq!((careful.reason("reload", "E_POLICY_DENIED").as_str(), posts()), ("resend", 3));
    let stranger = [("authorization", &*format!("Bearer {}", careful.env[0].1)), ("x-jawb-installation", "unknown")];
    assert_eq!(
        jawb.http("GET", &format!("/v1/confirmations/{pending}"), &stranger, "").1["error"]["code"],
        "E_POLICY_DENIED"
    );

    client.open(&site.page("/buy", "<button onclick=\"fetch('/placed', { method: 'POST' })\">Buy now</button>"));
    client.held("click --text 'Buy now'");
    assert!(site.received("/placed").is_empty());
}
