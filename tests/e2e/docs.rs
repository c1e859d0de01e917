//! Every example in the docs runs as it is written, but for its addresses and the id of its hold.

use std::path::Path;

use jawb_sdk::protocol::Reason;

use crate::support::{CHECKOUT, Jawb, Site, assert_has, files_under};

/// The blocks in `language`: the README's, then those of `docs` by the names of their files.
fn examples(language: &str) -> Vec<String> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let pages = [std::fs::read(root.join("README.md")).unwrap()].into_iter().chain(
        files_under(&root.join("docs"))
            .into_iter()
            // That page has a test of its own.
            .filter(|(path, _)| path.extension().unwrap() == "md" && !path.ends_with("publishing.md"))
            .map(|(_, text)| text),
    );
    let text = String::from_utf8(pages.flatten().collect()).unwrap();
    text.split(&format!("```{language}\n")).skip(1).map(|rest| rest.split("```").next().unwrap().into()).collect()
}

#[test]
fn each_terminal_session_ends_as_it_is_shown() {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    site.page("/checkout", &format!("{CHECKOUT}<input type=password aria-label=Password>"));
    site.page(
        "/booking",
        concat!(include_str!("../pages/drawn/select.html"), include_str!("../pages/drawn/calendar.html")),
    );
    jawb.write(
        "checkout.toml",
        &examples("toml")
            .into_iter()
            .find(|own| own.starts_with("[scenario]"))
            .unwrap()
            .replace("http://localhost:3000", &site.url("")),
    );
    let sessions = examples("console")
        .concat()
        .replace("localhost:3000", &site.url(""))
        .replace("https://shop.example", &site.url(""));
    for step in format!("\n{sessions}").split("\n$ jawb ").skip(1) {
        let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
        if line.starts_with("confirm pc_") {
            // The examples in between have changed the page, so the order is asked for anew.
            for hold in jawb.pending() {
                jawb.deny(hold["pending"].as_str().unwrap());
            }
            let mut terminal = jawb.terminal(&format!("confirm {}", jawb.held("click 3")));
            terminal.answer("Type purchase to approve, or deny:", "purchase");
            assert_has(&terminal.end().0, &["approved pc_", "confirmed_via: tty-asserted"]);
        } else if shown.contains("Type install to approve") {
            let mut terminal = jawb.terminal(line);
            terminal.answer("Type install to approve, or deny:", "install");
            assert_eq!(terminal.end().1, 0, "{line}");
        } else if line.starts_with("tool call") {
            assert_has(
                &jawb.text(line),
                &shown.lines().filter(|own| !own.contains('…') && !own.starts_with("PASS")).collect::<Vec<_>>(),
            );
        } else {
            let code = shown.split(':').next().filter(|start| start.starts_with("E_"));
            assert_eq!(jawb.given(line, "tiger-lily")["error"]["code"].as_str(), code, "{line}");
        }
    }
    assert_eq!(site.received("/placed").len(), 1);
}

#[test]
fn each_shell_example_succeeds() {
    let site = Site::start();
    let programs = Path::new(env!("CARGO_BIN_EXE_jawb")).parent().unwrap().display();
    // The README's own two are what runs this.
    for example in examples("sh").iter().filter(|example| !example.starts_with("scripts/")) {
        let jawb = Jawb::new();
        std::fs::create_dir_all(jawb.outside(".local/share")).unwrap();
        std::os::unix::fs::symlink(jawb.dir(), jawb.outside(".local/share/jawb")).unwrap();
        jawb.ok("status");
        let mut shell = jawb.program("sh");
        shell.env_remove("CODEX_HOME").env_remove("CLAUDE_CONFIG_DIR").env("XDG_CONFIG_HOME", jawb.outside(".config"));
        shell.env("HOME", jawb.outside("")).env("PATH", format!("{programs}:{}", std::env::var("PATH").unwrap()));
        let output = shell.args(["-ec", &example.replace("example.com", &site.url("/example"))]).output().unwrap();
        assert!(output.status.success(), "{example}{}", String::from_utf8_lossy(&output.stderr));
        assert_eq!(jawb.ok("status")["vault_store"] == "keyfile", example.contains("setup keyfile"));
    }
    assert_eq!(site.received("/example").len(), 1);
}

fn page(name: &str) -> String {
    std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(name)).unwrap()
}

/// The tests of the SDKs run these files.
#[test]
fn the_examples_of_the_sdks_are_the_files_that_are_run() {
    assert_eq!(examples("python"), [page("packages/python/examples/order.py")]);
    assert!(examples("js").contains(&page("packages/npm/examples/order.js")));
}

#[test]
fn every_error_warning_and_reason_is_explained() {
    let explained = page("docs/errors.md");
    let source = page("crates/jawb-protocol/src/error.rs") + &page("crates/jawb-protocol/src/envelope.rs");
    let codes: Vec<_> = source.split('"').filter(|text| text.starts_with("E_") || text.starts_with("W_")).collect();
    assert!(codes.contains(&"E_USAGE") && codes.contains(&"W_NO_CHANGE"));
    for name in codes.into_iter().chain(Reason::ALL.iter().map(|reason| reason.as_str())) {
        assert!(explained.contains(&format!("`{name}`")), "{name}");
    }
}
