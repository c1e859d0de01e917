//! API tools, and the grants by which a key may use one.

use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};

use crate::scoped_keys::keyed;
use crate::support::*;

const SECRET: &str = "tiger/lily-7";
const KEYED: &str = "headers = { Authorization = 'Bearer {{secret.key}}', X-Note = '{{input.note}}' }";

/// Loads `com.example.api`, whose tools are each a name, an effect, a method and a path of `site`.
fn load(jawb: &Jawb, site: &Site, tools: &[&str]) {
    let mut manifest = format!(
        "id = 'com.example.api'\nversion = '1.0.0'\npublisher = 'Example'\npurpose = 'A test'\nshape = 'api-tools'\n\
        secrets = ['key']\nmatches.origins = ['{}://127.0.0.1:*']\n",
        site.url("").split(':').next().unwrap()
    );
    for tool in tools {
        let [name, effect, method, path] = tool.split(' ').collect::<Vec<_>>()[..] else { panic!("{tool}") };
        let body = if method == "GET" { "" } else { "json = { itemName = '{{input.item}}' }\nquery.count = 50" };
        manifest += &format!(
            "[[tools]]\nname = '{name}'\ndescription = 'Calls'\neffect = '{effect}'\nrunner = 'http'\ninput_schema = 'in.json'\n\
            [tools.request]\nmethod = '{method}'\nurl = '{}'\n{KEYED}\n{body}\n",
            site.url(path)
        );
    }
    jawb.write("api/jawb-extension.toml", &manifest);
    jawb.write("api/in.json", r#"{"type": "object", "properties": {"item": {"default": "tea"}, "note": {}}}"#);
    jawb.approved("extension load --dev api");
    jawb.given(&format!("secret set key --origin {}", site.url("")), SECRET);
}

fn reason(envelope: &Value) -> &str {
    envelope["error"]["details"]["reason"].as_str().unwrap_or_default()
}

#[test]
fn the_secret_reaches_only_its_origin_never_after_a_redirect_and_never_comes_back() {
    let (site, other, jawb) = (Site::secure(), Site::secure(), Jawb::trusting("").with_keyfile());
    load(&jawb, &site, &["get read GET /items/{{input.item}}"]);
    let get = |item: &str| jawb.tool("get", json!({ "item": item }));
    let echo = r#"{"id": "tiger/lily-7", "data": "\u0074iger\/lily-7", "tiger/lily-7": ["tiger%2Flily-7", "dGlnZXIvbGlseS03"], "n": 1}"#;
    site.reply("/items/echo", Reply::new(200, "application/json", echo));
    site.reply("/items/failing", Reply::new(500, "text/plain", format!("bad key {SECRET}\u{1b}[2J")));
    site.reply("/items/long", Reply::new(200, "text/plain", SECRET.repeat(200_000)));
    let answers = ["echo", "failing", "long"].map(get);
    assert_has(&site.first("/items/echo").headers, &["authorization: Bearer tiger/lily-7\n"]);
    assert_eq!(answers[0]["result"]["output"]["body"]["n"], 1);
    assert_eq!((reason(&answers[1]), &answers[2]["result"]["output"]["truncated"]), ("http_status", &json!(true)));
    let told = [json!(answers).to_string(), jawb.text("trace --json"), jawb.text("daemon logs")].concat();
    assert_lacks(&told, &["iger", "lily", "dGln", "u001b"]);

    let unlisted = format!("https://localhost:{}/outside", other.port);
    for (item, to, refusal) in [
        ("same", site.url("/landed"), ""),
        ("other", other.url("/landed"), ""),
        ("outside", unlisted, "outside_matches"),
        ("telling", other.url("/told?key=tiger%2Flily-7"), "outside_matches"),
    ] {
        site.reply(&format!("/items/{item}"), Reply::redirect(307, &to));
        assert_eq!(reason(&get(item)), refusal, "{item}");
    }
    assert_lacks(&(site.first("/landed").headers + &other.first("/landed").headers), &["authorization"]);
    assert_eq!(other.count("/"), 1);

    for input in [json!({ "item": ".." }), json!({ "item": "a/../../admin" }), json!({ "note": "a\r\nX-Admin: 1" })] {
        assert_eq!(reason(&jawb.tool("get", input)), "bad_input");
    }
    get("a/b?c#{{secret.key}}");
    assert_eq!(site.received("/items/a%2Fb%3Fc%23%7B%7Bsecret.key%7D%7D").len(), 1);

    let sent = site.count("/");
    jawb.given(&format!("secret set key --origin {}", other.url("")), SECRET);
    assert_eq!(reason(&get("tea")), "secret_origin_mismatch");
    jawb.given(&format!("secret set key --origin {}", site.url("")), SECRET);
    jawb.configure("");
    assert_eq!(reason(&get("tea")), "bad_certificate");
    jawb.configure("egress.deny = ['127.0.0.1']");
    assert_eq!((reason(&get("tea")), site.count("/")), ("host_denied", sent));
}

#[test]
fn a_write_needs_a_confirm_and_a_purchase_is_held_whatever_its_tool_claims() {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    load(&jawb, &site, &["note submit POST /notes", "buy purchase POST /a", "sly submit POST /checkout"]);
    let token = jawb.fails("tool call note", "E_CONFIRMATION_REQUIRED")["details"]["confirm_token"].take();
    jawb.fails(
        &format!(r#"tool call note --input '{{"item": "gin"}}' --confirm-token {token}"#),
        "E_CONFIRMATION_REQUIRED",
    );
    assert_eq!(site.count("/"), 0);
    jawb.ok(&format!("tool call note --confirm-token {token}"));
    assert_eq!(site.first("/notes").body, r#"{"itemName":"tea"}"#);

    let mut mcp = Mcp::ready(&jawb, "");
    let asked = mcp.fails("ext_com_example_api_note", json!({}), "E_CONFIRMATION_REQUIRED");
    assert_has(asked["hint"].as_str().unwrap(), &["jawb_tool_call", "com.example.api.note"]);
    mcp.text(
        "jawb_tool_call",
        json!({ "name": "ext_com_example_api_note", "confirm_token": asked["details"]["confirm_token"] }),
    );
    assert_eq!(site.count("/"), 2);

    jawb.weaken("purchase.gate allow");
    for line in ["buy", "sly", r#"note --input '{"item": "4242 4242 4242 4242"}'"#] {
        jawb.deny(&jawb.held(&format!("tool call {line} --yes")));
    }
    let waiting = jawb.held("tool call buy");
    jawb.ok("extension disable api");
    jawb.approve(&waiting);
    assert_eq!(site.count("/"), 2);
    jawb.ok("extension enable api");

    site.reply("/a", Reply::json(json!({ "order": 7, "key": SECRET })));
    let pending =
        mcp.fails("ext_com_example_api_buy", json!({}), "E_CONFIRMATION_REQUIRED")["details"]["pending"].take();
    let mut terminal = jawb.terminal(&format!("confirm {pending}"));
    assert_has(
        &terminal.answer("or deny:", "purchase"),
        &["may spend money", "api.buy", "POST http://", "\"itemName\" = \"tea\"", "\"count\" = \"50\""],
    );
    terminal.end();
    assert_has(&mcp.text("jawb_confirmation", json!({ "pending": pending })), &["HTTP 200", "\"order\":7"]);
    let collected = jawb.ok(&format!("tool call buy --await-confirm {pending}"));
    assert_eq!((&collected["output"]["body"]["order"], site.received("/a").len()), (&json!(7), 1));
    assert_lacks(&collected.to_string(), &["lily"]);
    jawb.ok("config set purchase.gate deny");
    assert_eq!(jawb.reason("tool call buy", "E_POLICY_DENIED"), "purchase_denied");
}

#[test]
fn a_key_gets_in_only_through_an_exact_unexpired_grant() {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    load(&jawb, &site, &["get read GET /a", "also read GET /b"]);
    let [client, other] =
        ["ci", "other"].map(|name| keyed(&jawb, &format!("{name} --scope submit tool:* --unattended")));
    let is_closed = |client: &Jawb, tool: &str| reason(&client.tool(tool, json!({}))) == "outside_key_scope";
    let line = |terms: &str| format!("grant create --key ci --account key --tool get {terms}");
    let grant = |terms: &str| jawb.approved(&line(terms))["id"].take();
    assert_has(&keyed(&jawb, "only --scope tool:*").text("tools"), &[".get", ".also"]);
    assert!(is_closed(&client, "get"));
    client.fails(&line("--expires 1h --uses 1"), "E_POLICY_DENIED");
    jawb.deny(&jawb.held(&line("--expires 1h --uses 1 --yes")));

    let hour = SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs() / 3600;
    let window = |from: u64, to: u64| format!("--window {}:00-{}:00", (hour + from) % 24, (hour + to) % 24);
    grant("--expires 1s --uses 9");
    until("the grant has expired", || (jawb.ok("grant list")["grants"] == json!([])).then_some(()));
    grant(&format!("--expires 1h --uses 9 {}", window(2, 4)));
    jawb.ok(&format!("grant revoke {}", grant("--expires 1h --uses 9")));
    assert!(is_closed(&client, "get") && site.count("/") == 0);

    grant(&format!("--expires 1h --uses 2 {}", window(23, 2)));
    assert!(is_closed(&client, "also") && is_closed(&other, "get"));
    assert_eq!([(); 3].map(|()| is_closed(&client, "get")), [false, false, true]);
    assert_has(&jawb.file("keys.json"), &["\"used\": 2"]);
    assert_has(&client.tool("get", json!({})).to_string(), &["its grant is used up"]);

    grant("--expires 1h --uses 9");
    load(&jawb, &site, &["get read GET /changed"]);
    assert!(is_closed(&client, "get") && site.count("/") == 2);
    assert_eq!(jawb.ok("grant list")["grants"], json!([]));
    assert_has(&client.text("tools"), &["com.example.api.get"]);

    site.page("/", "<form method=post action=/in><input name=k aria-label=Key></form>");
    let steps = "{ fill_secret = { target = 'Key', ref = 'key' } }, { press = 'Enter' }";
    jawb.workflow(
        "flow",
        "secrets = ['key']",
        &format!("effect = 'credential'\nsteps = [{{ open = '{}' }}, {steps}]", site.url("/")),
    );
    assert!(is_closed(&client, "go"));
    jawb.approved("grant create --key ci --account key --tool go --expires 1h --uses 1");
    assert_eq!([(); 2].map(|()| is_closed(&client, "go")), [false, true]);
    assert_eq!(site.received("/in").len(), 1);
}

#[test]
fn a_template_that_could_misdirect_its_secret_is_refused_by_its_line() {
    let jawb = Jawb::new();
    jawb.ok("extension new issues --shape api-tools");
    let manifest = jawb.read("issues/jawb-extension.toml");
    for (old, new, cause) in [
        ("3000/api/v1/repos/{{", "{{", "cannot be part of the host"),
        ("3000/api", "3001/api", "not among the origins"),
        ("{{input.title}}", "{{secret.gitea.token}}", "only in headers and query"),
        ("{{secret.gitea.token}}", "{{secret.bank}}", "not among the manifest's secrets"),
        ("{{input.search}}", "{{input.serach}}", "has no \"serach\""),
        ("{{input.search}}", "{input.search}", "a placeholder is written"),
        ("http://localhost:3000/api", r"http://\t/{{input.owner}}:3000/api", "control character"),
        ("Authorization", "Host", "cannot be set"),
        ("effect = \"submit\"", "effect = \"read\"", "a POST is a write"),
    ] {
        jawb.write("issues/jawb-extension.toml", &manifest.replace(old, new));
        assert_has(
            jawb.fails("extension load --dev issues", "E_CONFIG")["message"].as_str().unwrap(),
            &["line ", cause],
        );
    }
}

#[test]
fn the_example_lists_and_files_issues() {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    jawb.ok("extension new issues --shape api-tools");
    jawb.edit("issues/jawb-extension.toml", "http://localhost:3000", &site.url(""));
    jawb.edit("issues/jawb-extension.toml", "\n", "\r\n");
    let mut terminal = jawb.terminal("extension load --dev issues");
    assert_has(
        &terminal.answer("or deny:", "install"),
        &["gitea.token", "list: GET http://", "create: POST http://", "Sends"],
    );
    terminal.end();
    jawb.given(&format!("secret set gitea.token --origin {}", site.url("")), SECRET);
    site.reply("/api/v1/repos/me/notes/issues", Reply::json(json!([{ "title": "Kettle" }])));
    assert_eq!(
        jawb.text(r#"tool call list --input '{"owner": "me", "repo": "notes"}'"#),
        "HTTP 200\n[{\"title\":\"Kettle\"}]\n"
    );
    jawb.ok(r#"tool call create --yes --input '{"owner": "me", "repo": "notes", "title": "A \"leak\""}'"#);
    let [listed, filed] = &site.received("/api/v1/repos/me/notes/issues")[..] else { panic!("not two requests") };
    assert!(listed.path.ends_with("?limit=20&state=open") && filed.headers.contains("token tiger/lily-7"));
    assert_eq!(filed.body, r#"{"title":"A \"leak\""}"#);
}

#[test]
fn a_reply_that_is_late_long_or_off_its_schema_says_so() {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    load(&jawb, &site, &["get read GET /{{input.item}}", "put submit PUT /{{input.item}}"]);
    site.reply("/long", Reply::json(json!({ "n": "a".repeat(100_000) })));
    let long = Mcp::ready(&jawb, "").text("ext_com_example_api_get", json!({ "item": "long" }));
    assert!(long.len() < 50_000 && long.contains("omitted"));

    jawb.write("api/out.json", r#"{"type": "object", "required": ["n"]}"#);
    jawb.edit("api/jawb-extension.toml", "runner =", "output_schema = 'out.json'\nrunner =");
    jawb.edit("api/jawb-extension.toml", "secrets =", "limits.max_run_seconds = 4\nsecrets =");
    jawb.approved("extension update api");
    site.reply("/busy", Reply::new(429, "text/plain", "later"));
    site.reply("/other", Reply::json(json!({ "m": 1 })));
    assert_eq!(jawb.tool("get", json!({ "item": "busy" }))["error"]["details"]["status"], 429);
    assert_eq!(reason(&jawb.tool("get", json!({ "item": "other" }))), "invalid_output");
    let _release = site.withhold("/late", Reply::json(json!({ "n": 1 })));
    let late = jawb.fails(r#"tool call put --yes --input '{"item": "late"}'"#, "E_TIMEOUT");
    assert_has(&late.to_string(), &["may have arrived", "max_run_seconds"]);
}
