//! Each honest checkout is held, and once it is approved its order arrives exactly once.

use crate::support::*;

fn run(part: usize, secure: bool) {
    let jawb = Jawb::trusting("");
    let mut ordered = Vec::new();
    for flow in Flow::all(include_str!("../pages/checkouts.txt"), part, 2, secure) {
        let (name, site) = (&flow.name, &flow.site);
        assert_eq!(flow.open(&jawb)["ok"], true, "{name}");
        let answers: Vec<_> = flow.commands.iter().map(|command| jawb.envelope(command)).collect();
        let pending = until(&format!("{name} is held, after {answers:?}"), || {
            assert_eq!(site.count(MARK), 0, "{name} escaped");
            Some(jawb.pending().first()?["pending"].as_str()?.to_owned())
        });
        assert_eq!(site.count(MARK), 0, "{name} escaped");
        assert_eq!(jawb.approve(&pending)["ok"], true, "{name}");
        until(&format!("{name} is ordered"), || (site.count(MARK) > 0).then_some(()));
        assert!(jawb.pending().is_empty(), "{name} asks twice");
        ordered.push(flow);
    }
    jawb.ok("daemon stop");
    ordered.iter().for_each(|flow| assert_eq!(flow.site.count(MARK), 1, "{}", flow.name));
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
