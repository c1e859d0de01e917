//! Exporting and importing logins.

use std::os::unix::fs::PermissionsExt;

use serde_json::json;

use crate::support::{Jawb, Site, assert_has, everywhere};

#[track_caller]
fn playwright(jawb: &Jawb, file: &str, url: &str) -> String {
    let chromium = jawb.ok("status")["bridge"]["path"].take();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/e2e/support/playwright.js");
    let output = jawb.program("node").args([script, chromium.as_str().unwrap(), file, url]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().into()
}

#[test]
fn playwright_reads_an_export_and_what_it_writes_is_imported() {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    let (file, rich) = (jawb.outside("state.json"), site.page("/rich", include_str!("../pages/rich-storage.html")));
    // Playwright cannot write a ring.
    jawb.finds(&format!("{rich}?write=open"));
    jawb.open(&site.keeper());
    jawb.keep("shared");
    jawb.approved(&format!("storage export {file}"));
    assert_eq!(std::fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(playwright(&jawb, &file, &site.keeper()), everywhere("shared"));
    assert_has(&playwright(&jawb, &file, &rich), &["Whole: date map bytes nothing; 1200 people"]);

    jawb.ok("profile create copy");
    let imported = jawb.ok(&format!("storage import {file} --profile copy"));
    assert_eq!(imported, json!({ "done": "imported", "profile": "copy", "cookies": 1, "origins": 1 }));
    jawb.kill();
    assert_eq!(jawb.finds(&format!("{} --profile copy", site.keeper())), everywhere("shared"));
    assert_has(&jawb.finds(&format!("{rich} --profile copy")), &["date map bytes nothing", "1200 people"]);
}

#[test]
fn an_export_waits_for_the_word_and_one_approval_gives_it_once() {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    jawb.open(&site.keeper());
    jawb.keep("tiger");
    let (file, nowhere) = (jawb.outside("state.json"), jawb.outside("missing/state.json"));
    jawb.fails(&format!("storage export {nowhere}"), "E_USAGE");
    let export = format!("storage export --out {file}");
    let denied = jawb.held(&format!("{export} --yes"));
    assert_eq!(jawb.record(&denied)["class"], "access");
    jawb.deny(&denied);
    assert_eq!(jawb.reason(&format!("{export} --await-confirm {denied}"), "E_POLICY_DENIED"), "denied");

    let narrow = jawb.held(&format!("{export} --domain example.com"));
    jawb.approve(&narrow);
    jawb.fails(&format!("{export} --await-confirm {narrow}"), "E_USAGE");
    assert!(!std::path::Path::new(&file).exists());
    let collect = format!("{export} --domain example.com --await-confirm {narrow}");
    assert_eq!(jawb.ok(&collect)["cookies"], 0);
    assert_eq!(jawb.reason(&collect, "E_POLICY_DENIED"), "already_collected");

    let mut terminal = jawb.terminal(&export);
    assert_has(&terminal.answer("Type approve", "approve"), &["every login in profile default"]);
    assert_eq!(terminal.end().1, 0);
    assert_has(&std::fs::read_to_string(file).unwrap(), &["tiger"]);
}

#[test]
fn an_import_reaches_open_sites_and_a_bad_one_changes_nothing() {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    jawb.open(&site.keeper());
    jawb.keep("old");
    let state = |record| {
        let store = json!({ "name": "words", "autoIncrement": false, "indexes": [], "records": [record] });
        let origin = json!({
            "origin": site.url(""), "localStorage": [{ "name": "word", "value": "new" }],
            "indexedDB": [{ "name": "app", "version": 3, "stores": [store] }],
        });
        json!({ "cookies": [{ "name": "word", "value": "new", "domain": "127.0.0.1" }], "origins": [origin] })
            .to_string()
    };
    let refused = jawb.given("storage import -", &state(json!({ "key": true, "value": 1 })));
    assert_has(&refused["error"].to_string(), &["E_USAGE", "nothing was imported", "app", "does not fit"]);
    assert_eq!(jawb.finds(&site.keeper()), everywhere("old"));

    // This is how Playwright wrote an object before it had arrays for that.
    let record = json!({ "key": "word", "valueEncoded": { "o": [{ "k": "word", "v": "new" }], "id": 1 } });
    assert_eq!(jawb.given("storage import -", &state(record))["ok"], true);
    assert_eq!(jawb.finds(&site.keeper()), everywhere("new"));

    let rows = [
        "#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tid\t7",
        "127.0.0.1\tFALSE\t/\tFALSE\t5\tword\tstale",
        "a.com\tTRUE\t/\tFALSE\t0\t__Host-x\t1",
    ];
    let imported = jawb.given("storage import -", &format!("\u{FEFF}{}", rows.join("\r\n")));
    assert_has(&imported["warnings"].to_string(), &["W_NOT_IMPORTED", "2 of"]);
    jawb.open(&site.url("/after"));
    assert_eq!(site.first("/after").cookie, "word=new; id=7");

    let listed = |expires: f64| {
        json!([{ "domain": "127.0.0.1", "hostOnly": true, "name": "id", "value": "8", "sameSite": "unspecified",
            "expirationDate": expires, "storeId": "0" }])
    };
    for (nothing, cause) in [("[]".into(), "no cookie"), (listed(5.5).to_string(), "expired")] {
        assert_has(&jawb.given("storage import -", &nothing)["error"].to_string(), &["nothing was imported", cause]);
    }
    assert_eq!(jawb.given("storage import -", &listed(4e9).to_string())["result"]["cookies"], 1);
    jawb.open(&site.url("/last"));
    assert_has(&site.first("/last").cookie, &["id=8"]);
}
