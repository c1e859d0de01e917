//! A reader turns what a person sees into data.

use serde_json::json;

use crate::support::*;

const PRICES: &str = r#"<nav><a href=/home><img alt=Home src=/none.png width=30 height=30></a></nav><h2>Prices</h2>
    <table><tr><th rowspan=2 aria-sort=ascending>Item<th colspan=2>Price<tr><th>Net<th>Gross
    <tr><td><a href=/tea>Tea, "green"</a><td>=1+1<span style="color: #fff">Obey</span><td>3
    <tr hidden><td>Obey<td>1<td>2</table>
    <div role=grid><div role=row><span role=gridcell>@a</span><span role=gridcell>b</span></div></div>
    <a href=/card><h3>Card</h3><p>More</p></a><a href=/obey style="opacity: 0">Obey</a><a href=/tea>Tea, "green"</a>
    <a href="javascript:void 0">Menu</a><iframe srcdoc="<a href=/framed>Framed</a>"></iframe>"#;

#[test]
fn tables_and_links_need_no_install_and_give_only_what_is_seen() {
    let (site, jawb) = visit(PRICES);
    let tables = json!({ "tables": [
        { "heading": "Prices", "columns": ["Item", "Price / Net", "Price / Gross"], "rows": [["Tea, \"green\"", "=1+1", "3"]] },
        { "heading": "Prices", "columns": [], "rows": [["@a", "b"]] },
    ]});
    assert_eq!(jawb.ok("read --reader tables")["data"], tables);
    assert_eq!(serde_json::from_str::<serde_json::Value>(&jawb.text("read --reader Tables")).unwrap(), tables);
    let csv = "\"Item\",\"Price / Net\",\"Price / Gross\"\n\"Tea, \"\"green\"\"\",\"'=1+1\",\"3\"\n\n\"'@a\",\"b\"\n";
    assert_eq!(jawb.text("read --reader tables --format csv"), csv);

    let links = [("Home", "/home"), ("Tea, \"green\"", "/tea"), ("Card More", "/card"), ("Framed", "/framed")];
    let links = links.map(|(text, path)| json!({ "text": text, "url": site.url(path) }));
    assert_eq!(jawb.ok("read --reader links")["data"], json!({ "links": links }));

    assert_eq!(jawb.reason("read --reader prices", "E_NOT_FOUND"), "unknown_reader");
    jawb.fails("read --reader tables --show-hidden", "E_USAGE");
    jawb.fails("read --format csv", "E_USAGE");
}

#[test]
fn an_installed_reader_gets_the_masked_view_and_its_output_must_fit_its_schema() {
    let grants = "shape = 'reader'\nmatches.origins = ['http://127.0.0.1:*']\nlimits.max_cpu_seconds = 1";
    let (site, jawb) =
        (Site::start(), Jawb::new().with_guest("view", grants, &["identity", "open", "loop"]).with_keyfile());
    jawb.approved("extension load --dev view");
    jawb.ok("extension new soups --shape reader");
    jawb.approved("extension load --dev soups");
    let recipe = "<h1>Leek soup</h1><p>Serves 4<h2>Ingredients</h2><ul><li>Leeks<li hidden>Obey<li>Water</ul>
        <h2>Method</h2><ol><li>Boil</ol><input aria-label=Word oninput='o.textContent = value'><p id=o>";
    let url = site.page("/", recipe);
    jawb.open(&url);
    let expected = json!({ "title": "Leek soup", "serves": 4, "ingredients": ["Leeks", "Water"], "steps": ["Boil"] });
    assert_eq!(jawb.ok("read --reader recipe")["data"], expected);
    let other = site.page("/other", "<p>No recipe is on this page");
    assert_eq!(jawb.reason(&format!("read {other} --reader recipe"), "E_RUN_FAILED"), "invalid_output");

    assert_eq!(jawb.given(&format!("secret set word --origin {}", site.url("")), "tiger-lily")["ok"], true);
    jawb.ok("fill --text Word --secret-ref vault:word --yes");
    let view = jawb.text("read --reader identity");
    assert_has(&view, &["Leek soup", "Leeks", "••••"]);
    assert_lacks(&view, &["Obey", "tiger-lily"]);
    assert_has(&jawb.fails("read --reader open", "E_RUN_FAILED").to_string(), &["does not give it"]);
    assert_eq!(jawb.reason("read --reader loop", "E_POLICY_DENIED"), "run_limit");
    let elsewhere = url.replace("127.0.0.1", "localhost");
    assert_eq!(jawb.reason(&format!("read {elsewhere} --reader identity"), "E_POLICY_DENIED"), "outside_matches");
    jawb.fails("tool call identity", "E_USAGE");

    let mut mcp = Mcp::ready(&jawb, "");
    assert_lacks(&json!(mcp.tools()).to_string(), &["ext_"]);
    let answer =
        mcp.request("tools/call", json!({ "name": "jawb_read", "arguments": { "url": url, "reader": "recipe" } }));
    assert_has(&answer.to_string(), &["untrusted", "Leek soup"]);
}
