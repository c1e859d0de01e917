//! `batch`, and a `fill` of several fields.

use std::io::{Seek, Write};

use serde_json::Value;

use crate::support::*;

const FORM: &str = "<form method=post action=/sent><label>Name <input name=name></label>
    <label>Size <select name=size><option>Small<option>Large</select></label><label><input type=checkbox name=gift> Gift</label>
    <button>Send</button></form><button onclick=fetch('/bought')>Buy now</button>";

fn batch(jawb: &Jawb, script: &str) -> Value {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(script.as_bytes()).and_then(|()| stdin.rewind()).unwrap();
    Jawb::envelope_of(jawb.command("batch --json --yes").stdin(stdin))
}

#[test]
fn a_batch_runs_its_steps_however_its_file_was_saved() {
    let (site, jawb) = visit(FORM);
    let lines = "\u{FEFF}# Ann's order\r\nfill --text Name 'Ann Lee'\r\n\r\njawb click --text Send\r\nback\r\n";
    let json = r#"[["fill", "--text", "Name", "Ann Lee"], ["click", "--text", "Send"], ["back"]]"#;
    for script in [lines, json] {
        assert_eq!(batch(&jawb, script)["result"]["steps"].as_array().unwrap().len(), 3);
    }
    assert_eq!(site.count("name=Ann+Lee"), 2);
}

#[test]
fn a_batch_stops_at_a_miss_a_hold_or_a_mistake() {
    let (site, jawb) = visit(FORM);
    for (first, code) in
        [("click --text Nothing", "E_NOT_FOUND"), ("click --text 'Buy now'", "E_CONFIRMATION_REQUIRED")]
    {
        let error = &batch(&jawb, &format!("{first}\nclick --text Send"))["error"];
        assert_eq!((&error["code"], &error["details"]["step"]), (&code.into(), &1.into()));
    }
    assert_has(
        batch(&jawb, "click --text Send\nclik 3")["error"]["message"].as_str().unwrap(),
        &["line 2", "Nothing ran"],
    );
    assert_eq!(batch(&jawb, &"click --text Send\n".repeat(1001))["error"]["code"], "E_LIMIT");
    assert!(site.received("/sent").is_empty() && site.received("/bought").is_empty());
}

#[test]
fn one_fill_sets_fields_selects_and_boxes_and_names_the_one_that_fails() {
    let (site, jawb) = visit(FORM);
    let (name, size) = (jawb.id("Name"), jawb.id("Size"));
    let filled = jawb.text(&format!("fill --field {name}=a=b {size}=Large --field Gift=true"));
    assert_has(&filled, &["\"Name\" = \"a=b\"", "\"Size\" = \"Large\"", "\"Gift\" (checked)"]);
    assert_eq!(
        jawb.fails(&format!("fill --field {name}=Bo {size}=Huge Gift=false"), "E_NOT_FOUND")["details"]["step"],
        2
    );
    jawb.ok("click --text Send");
    assert_eq!(site.first("/sent").body, "name=Bo&size=Large&gift=on");
}

#[test]
fn one_token_confirms_a_fill_of_a_name_and_a_password() {
    let (_site, jawb) = visit("<label>User <input></label><label>Password <input type=password></label>");
    let line = "fill --field User=ann Password=sesame";
    let token = jawb.fails(line, "E_CONFIRMATION_REQUIRED")["details"]["confirm_token"].take();
    assert_lacks(&jawb.text("observe"), &["ann"]);
    assert_has(&jawb.text(&format!("{line} --confirm-token {token}")), &["\"ann\"", "\"••••\""]);
}

#[test]
fn a_batch_is_not_run_again_to_collect_a_hold() {
    let jawb = Jawb::new();
    for flag in ["--await-confirm pc_1", "--confirm-token ct_1"] {
        let error = &jawb.given(&format!("batch {flag}"), "status")["error"];
        assert_has(error["message"].as_str().unwrap(), &["every step again"]);
    }
}
