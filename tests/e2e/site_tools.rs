//! An extension's script adds tools to a site's pages, and all that it causes passes the policy.

use serde_json::{Value, json};

use crate::support::*;

const SCRIPT: &str = r#"
    fetch('/loaded');
    const post = () => fetch('/posted', { method: 'POST' }).then(() => ({}), () => ({}));
    const sendForm = () => void document.forms[0].submit();
    jawb.registerTool('look', () => ({ text: 'T\u200Bea', page: typeof ofThePage, jawb: typeof api, left: globalThis.left ??= Math.random() }));
    jawb.registerTool('peek', post);
    jawb.registerTool('post', post);
    jawb.registerTool('press', sendForm);
    jawb.registerTool('send', sendForm);
    jawb.registerTool('leave', () => void (location = location.href.replace('127.0.0.1', 'localhost') + 'elsewhere'));
    jawb.registerTool('linger', () => void addEventListener('click', () => fetch('/lingered')));
    jawb.registerTool('spin', () => { for (;;); });
    jawb.registerTool('misfit', () => 7);
    jawb.registerTool('place_order', sendForm);
"#;

fn with_tools(config: &str) -> Jawb {
    let jawb = Jawb::with_config(config).with_keyfile();
    let tools = [
        ("look", "read"),
        ("peek", "read"),
        ("leave", "read"),
        ("linger", "read"),
        ("spin", "read"),
        ("misfit", "read"),
        ("post", "act"),
        ("press", "act"),
        ("send", "submit"),
        ("place_order", "submit"),
    ];
    let tools = tools.map(|(name, effect)| {
        let schema = if name == "misfit" { "output_schema = 'any.json'" } else { "" };
        format!(
            "[[tools]]\nname = '{name}'\ndescription = 'A test'\neffect = '{effect}'\nrunner = 'script'\n{schema}\n"
        )
    });
    let top =
        "id = 'com.example.site'\nversion = '1.0.0'\npublisher = 'Example'\npurpose = 'A test'\nshape = 'site-tools'
        matches.origins = ['http://127.0.0.1:*']\nruntime.entry = 'tools.js'\nlimits.max_run_seconds = 3\n";
    jawb.write("site/jawb-extension.toml", &format!("{top}{}", tools.concat()));
    jawb.write("site/any.json", r#"{"type": "object"}"#);
    jawb.write("site/tools.js", SCRIPT);
    let consent = jawb.record(&jawb.held("extension load --dev site"))["summary"].to_string();
    assert_has(&consent, &["can do what you can on pages of those origins", "also what is hidden"]);
    jawb.approved("extension load --dev site");
    jawb
}

#[test]
fn it_runs_only_when_called_in_a_world_of_its_own_and_never_beside_a_secret() {
    let (site, jawb) = (Site::start(), with_tools(""));
    let page = "<script>var ofThePage = 1</script><input aria-label=Word><button onclick=fetch('/clicked')>Go</button>";
    let url = site.page("/", page);
    let tab = jawb.open(&url.replace("127.0.0.1", "localhost"));
    assert_lacks(&jawb.text("tools"), &["look"]);
    assert_eq!(jawb.reason("tool call site.look", "E_POLICY_DENIED"), "outside_matches");
    jawb.ok(&format!("open {url} --tab {tab}"));
    assert_has(&jawb.text("tools"), &["com.example.site.look"]);
    assert_eq!(site.count("/loaded"), 0);

    let (first, second) = (jawb.envelope("tool call look"), jawb.envelope("tool call look"));
    let returned = &first["result"]["returned"];
    assert_eq!([&returned["text"], &returned["page"], &returned["jawb"]], ["Tea", "undefined", "undefined"], "{first}");
    assert_ne!(returned["left"], second["result"]["returned"]["left"]);
    assert_ne!(first["trust"], Value::Null);
    assert_eq!(jawb.ok("eval 'typeof left + typeof jawb' --yes")["returned"], "undefinedundefined");

    jawb.ok("tool call linger");
    jawb.ok("click --text Go");
    assert_eq!((site.count("/clicked"), site.count("/lingered")), (1, 0));
    assert_eq!(jawb.reason("tool call misfit", "E_RUN_FAILED"), "invalid_output");
    assert_eq!(jawb.reason("tool call spin", "E_POLICY_DENIED"), "run_limit");

    assert_eq!(jawb.given(&format!("secret set word --origin {}", site.url("")), "tiger-lily")["ok"], true);
    let fill = "fill --text Word --secret-ref vault:word --yes";
    assert_eq!(jawb.reason(fill, "E_POLICY_DENIED"), "script_in_page");
    jawb.ok("reload");
    jawb.ok(fill);
    assert_eq!(jawb.reason("tool call look", "E_POLICY_DENIED"), "secret_in_tab");
}

#[test]
fn what_it_causes_keeps_to_its_ceiling_and_an_order_is_held_whatever_the_gate_allows() {
    let (site, jawb) = (Site::start(), with_tools(""));
    jawb.weaken("purchase.gate allow");
    let tab = jawb.open(&site.page("/", "<form method=post action=/sent><input name=q></form>"));
    assert_eq!(jawb.reason("tool call peek", "E_POLICY_DENIED"), "exceeds_max_effect");
    assert_eq!(jawb.reason("tool call press --yes", "E_POLICY_DENIED"), "exceeds_max_effect");
    assert_eq!(jawb.reason("tool call leave", "E_POLICY_DENIED"), "outside_matches");
    let token = jawb.fails("tool call post", "E_CONFIRMATION_REQUIRED")["details"]["confirm_token"].take();
    assert_eq!([site.count("/posted"), site.count("/sent"), site.count("/elsewhere")], [0, 0, 0]);
    jawb.ok(&format!("tool call post --confirm-token {}", token.as_str().unwrap()));
    jawb.ok("tool call send --yes");
    assert_eq!([site.count("/posted"), site.count("/sent")], [1, 1]);

    let checkout = "<h1>Checkout</h1><form method=post action=/placed><input autocomplete=cc-number></form>";
    jawb.ok(&format!("open {} --tab {tab}", site.page("/checkout", checkout)));
    jawb.deny(&jawb.held("tool call send --yes"));
    let pending = jawb.held("tool call place_order --yes");
    assert_eq!(site.count("/placed"), 0);
    assert_eq!(jawb.approve(&pending)["ok"], true);
    jawb.ok(&format!("tool call place_order --await-confirm {pending}"));
    assert_eq!(site.count("/placed"), 1);
}

#[test]
fn the_example_works_through_the_api() {
    let (site, jawb) = (Site::start(), Jawb::new());
    jawb.ok("extension new todos --shape site-tools");
    jawb.approved("extension load --dev todos");
    let add = "if (event.key === 'Enter') nextSibling.insertAdjacentHTML('beforeend', `<li><input class=toggle type=checkbox><label>${value}`)";
    jawb.open(&site.page("/", &format!("<input class=new-todo onkeydown=\"{add}\"><ul id=list class=todo-list></ul>")));
    let call = |body: Value| jawb.api("POST", "/v1/tool-call", &body.to_string());
    assert_eq!(call(json!({ "name": "add", "input": {}, "yes": true }))["error"]["details"]["reason"], "bad_input");
    assert_eq!(call(json!({ "name": "add", "input": { "title": "Tea" }, "yes": true }))["ok"], true);
    assert_eq!(
        call(json!({ "name": "list" }))["result"]["returned"],
        json!({ "todos": [{ "title": "Tea", "done": false }] })
    );
}
