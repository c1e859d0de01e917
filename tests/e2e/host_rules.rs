//! A rule on reading or loading a host's pages holds every command that would load or show one.

use crate::support::*;

const PRIVATE: &str =
    "<title>Ledger</title><p>Balance of account<p><button onclick=\"this.after('Overdrawn')\">More</button>";

#[test]
fn a_rule_on_a_host_holds_each_way_to_its_pages() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let private = site.page("/private", PRIVATE).replace("127.0.0.1", "localhost");
    let public = site.page("/public", "<a href=OTHER/private>Onward</a>");
    let on_private = jawb.open(&private);
    let after_private = jawb.open(&private);
    jawb.ok(&format!("open {public} --tab {after_private}"));
    let on_public = jawb.open(&public);
    let assert_held = |line: &str| {
        let error = jawb.fails(line, "E_CONFIRMATION_REQUIRED");
        assert_eq!(error["details"]["class"], "escalated", "{line}");
        assert_lacks(&error.to_string(), &["Ledger", "Balance", "Overdrawn"]);
        jawb.deny(error["details"]["pending"].as_str().unwrap());
    };
    let loads = [
        format!("open {private}"),
        format!("reload --tab {on_private}"),
        format!("back --tab {after_private}"),
        format!("download {private} --tab {on_public}"),
    ];
    let follow_link = format!("click --text Onward --tab {on_public}");

    jawb.ok("config set approval.always_confirm navigate@localhost");
    for line in loads.iter().chain([&follow_link]) {
        assert_held(line);
        assert_eq!(site.count("/private"), 2, "{line}");
    }

    jawb.weaken("approval.always_confirm read@localhost");
    for line in loads.iter().chain([&follow_link]) {
        assert_held(line);
    }
    assert_held(&format!("click --text More --tab {on_private}"));
    jawb.open(&public);
}
