//! Acts on what real sites are made of: React, component libraries, rich editors, and awkward layouts.

use std::process::Command;
use std::sync::LazyLock;

use serde_json::{Value, json};

use crate::support::*;

static BUNDLE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut esbuild = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/node_modules/.bin/esbuild"));
    esbuild.args([concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pages/widgets.js"), "--bundle", "--minify"]);
    let built = esbuild.output().expect("`npm ci` installs the libraries");
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
    built.stdout
});

fn app(name: &str) -> (Site, Jawb) {
    let (site, jawb) = (Site::start(), Jawb::reused());
    site.reply("/widgets.js", Reply::new(200, "text/javascript", BUNDLE.clone()));
    jawb.open(&format!("{}?{name}", site.page("/", "<body style=padding:20px><script src=/widgets.js></script>")));
    (site, jawb)
}

fn state(site: &Site, jawb: &Jawb) -> Value {
    jawb.ok("click --text Save");
    serde_json::from_str(&site.received("/state").pop().unwrap().body).unwrap()
}

#[test]
fn a_react_form_of_library_components_takes_every_value() {
    let (site, jawb) = app("form");
    for line in [
        "fill --text Name 'Ann Lee'",
        "select --text Fruit Cherry",
        "select --text City Lisbon",
        "check --text Gift",
        "check --text Terms",
        "fill --text Level 70",
        "select --role combobox --nth 3 Banana",
    ] {
        assert_eq!(jawb.warnings(line), [""; 0], "{line}");
    }
    assert_eq!(jawb.ok("fill --text Phone 5551234567")["value"], "(555) 123-4567");
    assert_eq!(
        jawb.fails("select --text Fruit Mango", "E_NOT_FOUND")["details"]["options"],
        json!(["Apple", "Banana", "Cherry"])
    );
    assert_has(
        &jawb.text(&format!("click {}", jawb.id("Delivery notes"))),
        &["dialog \"Leave it at the door?\"", "button \"Agree\""],
    );
    assert_eq!(jawb.reason("click --text Save", "E_NOT_ACTIONABLE"), "covered");
    assert_has(&jawb.text("click --text Agree"), &["- [", "Agree"]);
    let wanted = json!({
        "name": "Ann Lee", "fruit": "Cherry", "city": "Lisbon", "gift": true, "terms": true, "level": 70,
        "phone": "5551234567", "snack": "Banana", "door": true,
    });
    assert_eq!(state(&site, &jawb), wanted);
}

#[test]
fn rich_editors_get_the_exact_text_once() {
    for name in ["quill", "prosemirror"] {
        let (site, jawb) = app(name);
        assert_eq!(jawb.ok("fill --role textbox 'One <b> é😀\nTwo'")["value"], "One <b> é😀\nTwo", "{name}");
        assert_eq!(jawb.warnings("type --role textbox ' more'"), [""; 0], "{name}");
        assert_eq!(state(&site, &jawb)["text"], "One <b> é😀\nTwo more", "{name}");
        jawb.ok("fill --role textbox ''");
        assert_eq!(state(&site, &jawb)["text"], "", "{name}");
    }
}

#[test]
fn a_virtual_list_shows_its_rows_as_it_is_scrolled_and_an_id_stays_with_its_row() {
    let (site, jawb) = app("list");
    let first = jawb.id("Track 0");
    assert_has(&jawb.text(&format!("scroll {first} bottom")), &["+ \"Parcel 4999\""]);
    jawb.fails(&format!("click {first}"), "E_STALE");
    jawb.ok("click --text 'Track 4999'");
    assert_eq!(state(&site, &jawb)["row"], 4999);
}

#[test]
fn a_row_whose_nodes_are_reused_for_another_does_not_keep_its_id() {
    let (site, jawb) = visit(
        "<ul><li><span id=item>Mug £7</span> <button onclick=fetch('/pick')>Pick</button><li>Pen £1 <button>Pick</button></ul>
        <button onclick=\"item.firstChild.data = 'TV £900'\">Next</button>",
    );
    let revision = jawb.ok("observe")["revision"].take();
    jawb.ok("click --text Next");
    jawb.fails(&format!("click 1 --id-revision {revision}"), "E_STALE");
    assert!(site.received("/pick").is_empty());
}

#[test]
fn the_pointer_reaches_wrapped_links_moving_targets_and_transformed_frames() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    site.page("/frame", "<p style=height:90px></p><button style=margin-left:200px onclick=\"fetch('/hit' + location.search)\">Inside</button>");
    jawb.open(&site.page(
        "/",
        "<style>@keyframes slide { from { translate: 600px } } .in { animation: slide .6s linear }</style>
        <p style='font:16px/40px monospace;width:30ch'>Some words that fill a line <a href=# onclick=fetch('/hit?wrapped')>of two</a> lines</p>
        <button onclick=\"setTimeout(() => late.className = 'in')\">Start</button><button id=late onclick=fetch('/hit?late')>Late</button>
        <div style='transform:rotate(25deg) scale(.7);margin:60px;width:320px'><iframe src=OTHER/frame?turned style=padding:9px></iframe></div>
        <div style='zoom:1.5'><iframe src=/frame?zoomed></iframe></div>
        <div style='perspective:500px;margin-top:900px;width:320px'><iframe src=OTHER/frame?tilted style='transform:rotateY(35deg)'></iframe></div>",
    ));
    for target in ["'of two'", "Start", "Late", "Inside --nth 1", "Inside --nth 2", "Inside --nth 3"] {
        jawb.ok(&format!("click --text {target}"));
    }
    let hits: Vec<_> = site.received("/hit").into_iter().map(|hit| hit.path.replace("/hit?", "")).collect();
    assert_eq!(hits, ["wrapped", "late", "turned", "zoomed", "tilted"]);
}
