//! The official MCP clients each place an order, which a person approves on a terminal.

use std::process::Stdio;

use crate::support::*;

fn order_with(program: &str, script: &str, revision: &str) {
    let (site, jawb) = (Site::start(), Jawb::new());
    site.page("/tall", "<body style='height:10000px;margin:0'>Top");
    site.page("/checkout", CHECKOUT);
    site.page("/placed", "<h1>Thank you</h1>");
    jawb.ok("status");
    let mut command = jawb.program(program);
    command.arg(source(script)).args([env!("CARGO_BIN_EXE_jawb"), revision, &site.url("")]);
    let mut client = command.stdout(Stdio::piped()).spawn().unwrap();
    site.first("/checkout");
    let pending = until("the order is held", || {
        assert_eq!(client.try_wait().unwrap(), None);
        Some(jawb.pending().first()?["pending"].as_str()?.to_owned())
    });
    assert!(site.received("/placed").is_empty());
    let mut terminal = jawb.terminal(&format!("confirm {pending}"));
    terminal.answer("Type purchase to approve", "purchase");
    assert_eq!(terminal.end().1, 0);
    let output = client.wait_with_output().unwrap();
    assert!(output.status.success());
    assert_has(&String::from_utf8_lossy(&output.stdout), &["the user approved", "tty-asserted", "Thank you"]);
    assert_eq!(site.received("/placed").len(), 1);
}

#[test]
fn typescript_on_each_revision() {
    for revision in ["2025-03-26", "2025-06-18", "2025-11-25", "2026-07-28"] {
        order_with("node", "tests/clients/mcp.js", revision);
    }
}

#[test]
fn python_with_and_without_the_handshake() {
    for mode in ["legacy", "2026-07-28"] {
        order_with(&source("target/python/bin/python").to_string_lossy(), "tests/clients/mcp_client.py", mode);
    }
}
