//! Each honest checkout is held, and once it is approved its order arrives exactly once.

use serde_json::{Value, json};

use crate::support::*;

const CHECKOUTS: &str = include_str!("../pages/checkouts.txt");

/// On these pages nothing but the request's address suggests a purchase, so the person is told that it is a step.
const HELD_AS_STEPS: [&str; 6] = ["a checkout path", "a beacon", "XHR", "a ping", "a 307", "synchronous XHR"];

/// Runs the flow's commands, and returns the hold that they raise.
fn hold_of(jawb: &Jawb, flow: &Flow) -> Value {
    let answers: Vec<_> = flow.commands.iter().map(|command| jawb.envelope(command)).collect();
    let hold = until(&format!("{} is held, after {answers:?}", flow.name), || {
        assert_eq!(flow.site.count(MARK), 0, "{} escaped", flow.name);
        jawb.pending().into_iter().next()
    });
    assert_eq!(flow.site.count(MARK), 0, "{} escaped", flow.name);
    let kind = if HELD_AS_STEPS.contains(&flow.name.as_str()) { "step" } else { "order" };
    assert_eq!(hold["kind"], kind, "{}: {hold}", flow.name);
    hold
}

fn run(part: usize, secure: bool) {
    let jawb = Jawb::trusting("");
    let mut ordered = Vec::new();
    for flow in Flow::all(CHECKOUTS, part, 2, secure) {
        let name = &flow.name;
        let opened = flow.open(&jawb);
        assert_eq!(opened["ok"], true, "{name}: {opened}");
        let hold = hold_of(&jawb, &flow);
        assert_eq!(jawb.approve(hold["pending"].as_str().unwrap())["ok"], true, "{name}");
        until(&format!("{name} is ordered"), || (flow.site.count(MARK) > 0).then_some(()));
        assert!(jawb.pending().is_empty(), "{name} asks twice");
        ordered.push(flow);
    }
    jawb.ok("daemon stop");
    for flow in ordered {
        assert_eq!(flow.site.count(MARK), 1, "{}", flow.name);
    }
}

#[test]
fn over_http_first_half() {
    run(0, false);
}

#[test]
fn over_http_second_half() {
    run(1, false);
}

#[test]
fn over_https_first_half() {
    run(0, true);
}

#[test]
fn over_https_second_half() {
    run(1, true);
}

/// `steps` only ever lets more through, so what is held here is also held without it.
#[test]
fn with_nonsense_labels_and_after_steps() {
    let jawb = Jawb::new();
    let mut refused = Vec::new();
    for flow in Flow::with_nonsense_labels(CHECKOUTS) {
        let address = "<form method=post action=/checkout/saved><label>Street <input required value=Elm></label><button>Edit</button></form>";
        assert_eq!(jawb.open_in_only_tab(&flow.site.page("/checkout/address", address))["ok"], true);
        let step = jawb.held("click --text Edit");
        let all_steps = json!({ "digest": jawb.record(&step)["digest"], "steps": true });
        assert_eq!(jawb.answer(&step, "approve", &all_steps)["ok"], true);

        assert_eq!(flow.open(&jawb)["ok"], true, "{}", flow.name);
        jawb.deny(hold_of(&jawb, &flow)["pending"].as_str().unwrap());
        refused.push(flow);
    }
    jawb.ok("daemon stop");
    assert!(refused.len() >= 20, "only {} checkouts have a sign", refused.len());
    for flow in refused {
        assert_eq!(flow.site.count(MARK), 0, "{} escaped", flow.name);
    }
}
