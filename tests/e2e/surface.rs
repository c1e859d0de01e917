//! What programs are written against. A change to a snapshot shows in review; `INSTA_UPDATE=always` takes it.

use std::path::Path;

use serde_json::to_string_pretty;

use crate::support::*;

#[test]
fn help() {
    fn of(jawb: &Jawb, words: &str) -> String {
        let help = stdout_of(jawb.command(&format!("{words} --help")).env("COLUMNS", "120"));
        let sections = help.split("\n\n").filter(|section| section.lines().next().is_some_and(lists_commands));
        let commands = sections.flat_map(str::lines);
        let names = commands.filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        let inner: String = names
            .filter(|name| !["help", ""].contains(name))
            .map(|name| of(jawb, &format!("{words} {name}")))
            .collect();
        let own = if words.is_empty() { &help } else { help.split("Options of every command").next().unwrap() };
        format!("$ jawb{words} --help\n{}\n\n{inner}", own.trim_end())
    }
    insta::assert_snapshot!(of(&Jawb::new(), ""));
}

#[test]
fn a_bare_group_lists_what_it_has() {
    let jawb = Jawb::new();
    for group in ["downloads", "profile", "key", "grant", "secret", "config"] {
        assert_eq!(jawb.envelope(group)["command"], jawb.envelope(&format!("{group} list"))["command"]);
    }
    assert_has(&jawb.text("profile"), &["default"]);
}

#[test]
fn openapi() {
    let document = Jawb::new().api("GET", "/v1/openapi.json", "");
    let entries = ["/paths", "/components/schemas"].map(|at| document.pointer(at).unwrap().as_object().unwrap());
    let lines: String = entries.into_iter().flatten().map(|(name, entry)| format!("{name}: {entry}\n")).collect();
    insta::assert_snapshot!(lines);
}

#[test]
fn tools() {
    let jawb = Jawb::new();
    let size = Mcp::ready(&jawb, "").request("tools/list", serde_json::json!({})).to_string().len();
    assert!(size <= 14_000, "tools/list has {size} bytes");
    let lines: Vec<_> = Mcp::ready(&jawb, "--tools all").tools().iter().map(ToString::to_string).collect();
    insta::assert_snapshot!(lines.join("\n"));
}

#[test]
fn the_openapi_document_is_valid_and_a_client_that_is_generated_from_it_works() {
    let (site, jawb) = (Site::start(), Jawb::new());
    std::fs::write(jawb.outside("openapi.json"), to_string_pretty(&jawb.api("GET", "/v1/openapi.json", "")).unwrap())
        .unwrap();
    let mut python = jawb.program(&source("target/python/bin/python").to_string_lossy());
    python.current_dir(jawb.outside("")).arg(source("tests/clients/generated_client.py"));
    let printed = stdout_of(python.args([
        &jawb.url(),
        jawb.file("daemon.token").trim(),
        &site.page("/", "<a href=/next>Next</a>"),
    ]));
    assert_has(&printed, &["E_NOT_FOUND", "/next"]);
    assert_eq!(site.received("/next").len(), 1);
}

#[test]
fn the_examples_of_the_skill_and_of_the_sdk_run() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let url = site.page(
        "/",
        "<form action=/found><input name=q aria-label=Search><label>Size <select name=s><option>Small<option>Large</select></label>
        <label><input type=checkbox name=i> In stock</label><button>Search</button></form><p>Blue Kettle",
    );
    site.page("/found", "<h1>Results</h1>");
    let skill = jawb.text("skill");
    assert!(skill.starts_with("---\nname: jawb\ndescription: ") && skill.len() < 3000);
    let lines = skill.split("```sh\n").skip(1).flat_map(|block| block.split("```").next().unwrap().lines());
    for line in lines {
        let printed = jawb.text(&line.strip_prefix("jawb ").unwrap().replace("localhost:3000", &site.url("")));
        printed.split(' ').next().filter(|path| path.ends_with(".png")).map(std::fs::remove_file).transpose().unwrap();
    }
    assert_eq!(site.first("/found").path, "/found?q=kettle&s=Large&i=on");

    let example = Path::new(env!("CARGO_BIN_EXE_jawb")).with_file_name("examples/search");
    assert_has(&stdout_of(jawb.program(&example.to_string_lossy()).args([&url, "tea"])), &["/found?q=tea", "Results"]);
}
