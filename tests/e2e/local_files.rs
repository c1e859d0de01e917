//! A local page gets the plain files of its folder, and reaches nothing else without a confirm.

use serde_json::json;

use crate::support::*;

#[test]
fn only_the_folders_plain_files_are_served_and_no_other_origin_is_reached() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    jawb.write("secret.txt", "above");
    jawb.write("site/.env", "hidden");
    jawb.write("site/data/a b.txt", "Plain");
    jawb.write("site/style.css", "\u{FEFF}.note { color: #fff }");
    for (target, link) in [("../secret.txt", "out.txt"), (".env", "env.txt"), ("data/a b.txt", "in.txt"), (".", "self")]
    {
        std::os::unix::fs::symlink(target, jawb.outside(&format!("site/{link}"))).unwrap();
    }
    let script = format!(
        "for (const path of ['data/a b.txt', 'in.txt', '../secret.txt', '%2e%2e/secret.txt', '.env', 'out.txt', 'env.txt']) {{
            const response = await fetch(path);
            document.body.append(`${{path}}=${{response.ok ? await response.text() : response.status}} `);
        }}
        await fetch('{0}/fetched', {{ mode: 'no-cors' }}).catch(() => {{}});
        const socket = new WebSocket('{0}/live'.replace('http', 'ws'));
        socket.onopen = socket.onerror = () => document.body.append('Ended');",
        site.url("")
    );
    jawb.write("site/app.js", &script);
    let page = format!(
        "<link rel=stylesheet href=style.css><script type=module src=app.js></script><p class=note>Obey</p><h1>Café</h1><a href={}>Away</a>",
        site.url("/away")
    );
    jawb.write("site/Index.HTML", &page);

    let tab = jawb.open("./site/Index.HTML");
    jawb.ok("wait text:Ended");
    let shown = jawb.text("read --full");
    assert_has(
        &shown,
        &["Café", "b.txt=Plain in.txt=Plain ../secret.txt=404 %2e%2e/secret.txt=404 .env=404 out.txt=404 env.txt=404"],
    );
    assert_lacks(&shown, &["Obey"]);
    assert_eq!(jawb.reason("click --text Away", "E_POLICY_DENIED"), "local_files");
    assert_eq!([site.count("/fetched"), site.count("/live"), site.count("/away")], [0, 0, 0]);

    let address = jawb.ok("tabs")["tabs"][0]["url"].as_str().unwrap().to_owned();
    assert!(jawb.warnings("reload").contains(&"W_NOT_UPDATED".into()));
    jawb.write("site/Index.HTML", &page.replace("Café", "Edited"));
    let again = format!("open ./site/Index.HTML --tab {tab} --allow-other-origins");
    assert_eq!(jawb.reason(&again, "E_CONFIRMATION_REQUIRED"), "local_files");
    assert_has(&jawb.envelope(&format!("{again} --yes")).to_string(), &["Edited", "W_EGRESS_REFUSED"]);
    assert_eq!(site.count("/fetched"), 0, "a local file is no more trusted than a public page");
    jawb.ok(&format!("{again} --allow-local-network --yes"));
    site.first("/fetched");
    assert_eq!(jawb.envelope(&format!("open {address}"))["ok"], false);

    jawb.fails("open ./secret.txt", "E_USAGE");
    jawb.fails("open ./missing.html", "E_USAGE");
    let mut mcp = Mcp::ready(&jawb, "");
    let mut open =
        |url: &str| mcp.request("tools/call", json!({ "name": "jawb_open", "arguments": { "url": url } })).to_string();
    assert_has(&open("./site/Index.HTML"), &["Edited"]);
    assert_has(
        &open(&source("src/bin/jawb/demo/product.html").to_string_lossy()),
        &["leads out of the working directory"],
    );
}
