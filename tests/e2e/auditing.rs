//! `inspect` and `audit` show a developer what is wrong with a page.

use crate::support::*;

#[test]
fn inspect_gives_the_box_and_says_why_an_element_is_hidden_or_covered() {
    let (_site, jawb) = visit(
        "<body style='margin: 0'><button id=save style='width: 90px; height: 30px; --tone: red' data-step=2>Save</button>
        <div class=banner style='position: fixed; inset: 0 0 auto; height: 50px; z-index: 5'></div>
        <div id=menu style='display: none'><a href=/out>Sign out</a></div><p style='margin-top: 80px; color: #fff'>Pale</p>
        <meta name=csrf-token content=c0ffee42><o:p id=pasted>Pasted</o:p><input type=password aria-label=Password oninput=\"setAttribute('value', value); dataset.copy = value\">",
    );
    let save = jawb.text("inspect --text Save");
    assert_has(
        &save,
        &[
            "button#save",
            "90x30 at 0,0",
            "div.banner { position: fixed; z-index: 5 }",
            "width: \"90px\"",
            "data-step: \"2\"",
        ],
    );
    assert_eq!(
        jawb.ok("inspect --css '#save' --style HEIGHT,--tone")["styles"].to_string(),
        r#"{"--tone":"red","height":"30px"}"#
    );
    assert_has(&jawb.text("inspect --text 'Sign out'"), &["hidden: not_displayed", "div#menu { display: none }"]);
    assert_eq!(jawb.ok("inspect --css p")["hidden"], "low_contrast");
    assert_eq!(jawb.ok("inspect --css meta[name=csrf-token]")["attributes"]["content"], "••••");
    assert_eq!(jawb.ok("inspect --css '#pasted'")["selector"], "o\\:p#pasted");
    jawb.fails("inspect --text Save --style colour", "E_USAGE");
    jawb.ok("fill --text Password tiger-lily --yes");
    assert_lacks(&jawb.text("inspect --text Password"), &["tiger"]);
}

#[test]
fn audit_finds_a_failing_request_an_overflow_and_a_missing_label_within_its_budget() {
    let (site, jawb) = (Site::start(), Jawb::new());
    site.reply("/api/items", Reply::new(500, "text/plain", ""));
    let page = "<!doctype html><html lang=en><meta name=viewport content='width=device-width'><title>Shop</title><main><h1>Shop</h1>
        <div class=cards style='width: 600px'>Cards</div><input id=email><p hidden id=axe>Obey</main>
        <script>fetch('/api/items'); const shout = () => { for (let n = 0; n < 200; n++) console.error(`Fault ${n} `.repeat(30)) }</script>";
    jawb.open(&site.page("/", page));
    jawb.ok("viewport mobile");
    // The registry is outside `egress.allow`, and a copy that is not the right one is not run.
    std::fs::write(jawb.dir().join("axe-core.js"), "fetch('/forged')").unwrap();
    let unchecked = jawb.envelope("audit");
    assert!(unchecked["result"]["accessibility"].is_null(), "{unchecked}");
    assert_has(&unchecked["warnings"].to_string(), &["npm install axe-core@", "egress.allow"]);

    std::os::unix::fs::symlink(source("node_modules"), jawb.outside("node_modules")).unwrap();
    let report = jawb.ok("audit");
    assert!(report["timings"]["lcp_ms"].is_u64() && report["timings"]["load_ms"].is_u64(), "{report}");
    jawb.ok("eval 'shout()' --yes");
    let text = jawb.text("audit");
    assert_has(
        &text,
        &[
            "500 GET",
            "/api/items",
            "Fault",
            "in a viewport of 390: \"div.cards\"",
            "critical label",
            "input#email",
            "omitted",
        ],
    );
    assert!(text.len() < 8192 && !text.contains("Obey") && site.count("/forged") == 0, "{text}");
    assert_eq!(jawb.ok("eval 'typeof axe.run' --yes")["returned"], "undefined");
}
