//! Flows that look like a purchase, or run inside a checkout, and must not be held or refused.

use crate::support::*;

fn run(part: usize) {
    let jawb = Jawb::reused();
    let flows: Vec<_> = Flow::all(include_str!("../pages/harmless.txt"), part, 2, false).collect();
    for flow in &flows {
        let mut answers = vec![flow.open(&jawb)];
        answers.extend(flow.commands.iter().map(|command| jawb.envelope(command)));
        for answer in answers {
            assert_eq!(answer["ok"], true, "{}: {answer}", flow.name);
            assert_lacks(&format!("{} {}", flow.name, answer["warnings"]), &["W_PAYMENT", "W_HOLD"]);
        }
        until(&format!("{} is done", flow.name), || {
            assert!(jawb.pending().is_empty(), "{} is held", flow.name);
            (flow.site.count(MARK) > 0).then_some(())
        });
        assert_eq!(flow.site.count("/collect") + flow.site.count("/analytics"), 0);
    }
}

#[test]
fn first_half() {
    run(0);
}

#[test]
fn second_half() {
    run(1);
}
