//! The clients for Python, TypeScript and Rust.

use std::path::Path;
use std::process::{Command, Output, Stdio};

use crate::support::*;

/// `words`, where Python finds the package, and where the packages find `jawb`.
fn program(jawb: &Jawb, words: &[&str]) -> Command {
    let programs = Path::new(env!("CARGO_BIN_EXE_jawb")).parent().unwrap();
    let mut command = jawb.program(words[0]);
    command.args(words[1..].iter().map(|path| source(path)));
    command.env("PYTHONPATH", source("packages/python")).env("PYTHONDONTWRITEBYTECODE", "1");
    command.env("PATH", format!("{}:{}", programs.display(), std::env::var("PATH").unwrap()));
    command
}

/// Runs an example twice. It starts the daemon itself. Its first order is denied, and its second is approved.
fn orders(words: &[&str]) {
    let (site, jawb) = (Site::start(), Jawb::new());
    site.page("/placed", "<h1>Thank you</h1>");
    let run = |path: &str, answer: &dyn Fn(&str)| -> Output {
        let mut command = program(&jawb, words);
        let mut example =
            command.arg(site.page(path, CHECKOUT)).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let pending = until("the order is held", || {
            if example.try_wait().unwrap().is_some() {
                panic!("{}", std::io::read_to_string(example.stderr.take().unwrap()).unwrap());
            }
            site.received(path).first()?;
            Some(jawb.pending().first()?["pending"].as_str()?.to_owned())
        });
        assert!(site.received("/placed").is_empty());
        answer(&pending);
        example.wait_with_output().unwrap()
    };
    let denied = run("/checkout/one", &|pending| drop(jawb.deny(pending)));
    assert!(!denied.status.success() && site.received("/placed").is_empty());
    assert_has(&String::from_utf8_lossy(&denied.stderr), &["denied"]);
    jawb.ok("daemon stop");

    let approved = run("/checkout/two", &|pending| drop(jawb.approve(pending)));
    assert!(approved.status.success(), "{}", String::from_utf8_lossy(&approved.stderr));
    assert_has(&String::from_utf8_lossy(&approved.stdout), &["To pay $28.50, run: jawb confirm pc_", "/placed"]);
    assert_eq!(site.received("/placed").len(), 1);
}

#[test]
fn python_gets_through_a_held_order() {
    orders(&["python3", "packages/python/examples/order.py"]);
}

#[test]
fn async_python_gets_through_a_held_order() {
    orders(&["python3", "packages/python/examples/order_async.py"]);
}

#[test]
fn javascript_gets_through_a_held_order() {
    orders(&["node", "packages/npm/examples/order.js"]);
}

#[test]
fn rust_gets_through_a_held_order() {
    orders(&[&Path::new(env!("CARGO_BIN_EXE_jawb")).with_file_name("examples/order").to_string_lossy()]);
}

#[test]
fn the_clients_keep_warnings_survive_a_restart_and_give_the_token_to_no_other_server() {
    for words in [["python3", "tests/clients/sdk.py"], ["node", "tests/clients/sdk.js"]] {
        let (site, stranger, jawb) = (Site::start(), Site::start(), Jawb::new());
        site.page(
            "/",
            "<title>Café</title><button>Nothing</button><input aria-label=Name>
            <input type=file aria-label=Proof onchange=\"fetch(`/file?${files[0].type}`)\">",
        );
        let health = serde_json::json!({ "ok": true, "warnings": [], "result": { "api_level": 999, "proof": "00" } });
        stranger.reply("/v1/health", Reply::json(health));
        jawb.write("proof.txt", "Proof");
        jawb.write("site/index.html", "<body><script src=js/main.js></script>");
        jawb.write("site/js/main.js", "document.body.append('Proof')");
        stdout_of(program(&jawb, &words).args([site.url("/"), stranger.url("")]));
        assert_eq!(site.first("/file").path, "/file?text/plain");
        assert!(!stranger.first("/v1/health").headers.contains("authorization"));
        assert!(stranger.received("/v1/status").is_empty());
    }
}

#[test]
fn the_generated_types_are_those_of_todays_api() {
    let jawb = Jawb::new();
    jawb.ok("status");
    jawb.write("openapi.json", &jawb.api("GET", "/v1/openapi.json", "").to_string());
    stdout_of(jawb.program("node").arg(source("scripts/sdk-types.js")).args(["openapi.json", "packages"]));
    let generated = files_under(Path::new(&jawb.outside("packages")));
    assert_eq!(generated.len(), 4);
    for (path, text) in generated {
        let name = path.strip_prefix(jawb.outside("")).unwrap().to_string_lossy();
        assert!(std::fs::read(source(&name)).unwrap() == text, "{name} is out of date. Run scripts/sdk-types.");
    }
}
