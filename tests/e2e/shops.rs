//! What the tests of the purchase gate share: the pages of `tests/pages/shops`, and checks of holds.

use std::panic::{AssertUnwindSafe, catch_unwind};

use serde_json::json;

use crate::support::*;

/// Runs each case against a site of its own. They share one daemon, and a failure does not hide the later cases.
pub fn run_cases(cases: &[fn(&Site, &Jawb)]) {
    let jawb = Jawb::reused();
    let mut failures = 0;
    for case in cases {
        let site = Site::start();
        if catch_unwind(AssertUnwindSafe(|| case(&site, &jawb))).is_err() {
            failures += 1;
        }
        jawb.ok("close --all");
        until("the closed tabs' holds have ended", || jawb.pending().is_empty().then_some(()));
    }
    assert_eq!(failures, 0, "some cases failed, as printed above");
}

/// A button that posts `body` to `path`.
pub fn post_button(label: &str, path: &str, body: &str) -> String {
    format!("<button onclick=\"fetch('{path}', {{ method: 'POST', body: '{body}' }})\">{label}</button>")
}

impl Site {
    /// Serves the page `name` of `tests/pages/shops` at `path`, and returns its URL.
    pub fn shop_page(&self, path: &str, name: &str) -> String {
        self.page(path, &std::fs::read_to_string(source(&format!("tests/pages/shops/{name}.html"))).unwrap())
    }

    /// The bodies of the POSTs to `path` so far.
    pub fn posts(&self, path: &str) -> Vec<String> {
        let posts = self.received(path).into_iter().filter(|request| request.method == "POST");
        posts.map(|request| request.body).collect()
    }

    /// Waits until `mark` has arrived `times` times, and asserts that it has not arrived more often.
    #[track_caller]
    pub fn assert_arrives(&self, mark: &str, times: usize) {
        until(&format!("{mark} has arrived {times} times"), || (self.count(mark) >= times).then_some(()));
        assert_eq!(self.count(mark), times, "{mark}");
    }
}

impl Jawb {
    #[track_caller]
    pub fn assert_hold(&self, pending: &str, kind: &str, amount: Option<&str>) {
        let record = self.record(pending);
        assert_eq!((record["kind"].as_str(), record["summary"]["amount"].as_str()), (Some(kind), amount), "{record}");
    }

    /// The hold that a command raises, which must be of this kind and amount.
    #[track_caller]
    pub fn held_as(&self, line: &str, kind: &str, amount: &str) -> String {
        let pending = self.held(line);
        self.assert_hold(&pending, kind, Some(amount));
        pending
    }

    /// Approves a hold, and asserts that this leads to no further question.
    #[track_caller]
    pub fn approve_last(&self, pending: &str) {
        let answer = self.approve(pending);
        assert_eq!(answer["result"]["state"], "completed", "{answer}");
        self.assert_nothing_waits();
    }

    /// Approves a step as a person does who types `steps`.
    #[track_caller]
    pub fn approve_steps(&self, pending: &str) {
        let answer =
            self.answer(pending, "approve", &json!({ "digest": self.record(pending)["digest"], "steps": true }));
        assert_eq!(answer["ok"], true, "{answer}");
    }

    #[track_caller]
    pub fn assert_nothing_waits(&self) {
        let pending = self.pending();
        assert!(pending.is_empty(), "{}", json!(pending));
    }

    /// Runs a command, and asserts that the gate neither holds nor refuses anything.
    #[track_caller]
    pub fn passes(&self, line: &str) {
        assert_lacks(&self.warnings(line).join(" "), &["W_HOLD_PENDING", "W_PAYMENT_CONTEXT_REFUSED"]);
        self.assert_nothing_waits();
    }
}
