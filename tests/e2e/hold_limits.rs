//! No page, tab or agent can use up the holds of the others, or flood an answer with warnings.

use crate::shops::{post_button, run_cases};
use crate::support::*;

#[test]
fn a_page_that_keeps_posting_crowds_nothing_out() {
    run_cases(&[warnings_about_a_flood_fit_the_budget, a_card_number_every_100_ms_is_one_hold]);
}

fn a_card_number_every_100_ms_is_one_hold(site: &Site, jawb: &Jawb) {
    let page = "<p>Total $3.00</p><button onclick='setInterval(send, 100)'>Blorp</button><script>let sent = 0; function send() {
        fetch('/rpc', { method: 'POST', body: 'number=4242424242424242' });
        if (++sent == 40) fetch('/fortieth') }</script>";
    jawb.open(&site.page("/checkout", page));
    jawb.envelope("click --text Blorp");
    site.first("/fortieth");
    assert_eq!(jawb.pending().len(), 1);
    jawb.assert_hold(&jawb.next_hold(), "order", Some("$3.00"));

    let as_bob = |line: &str| Jawb::envelope_of(jawb.command(&format!("--json {line}")).env("JAWB_AGENT", "bob"));
    as_bob(&format!("open {}", site.page("/kettle", &post_button("Buy now", "/rpc", ""))));
    assert_eq!(as_bob("click --text 'Buy now'")["error"]["details"]["kind"], "order");
    as_bob("close");
    assert_eq!(site.count("/rpc"), 0);
}

fn warnings_about_a_flood_fit_the_budget(site: &Site, jawb: &Jawb) {
    jawb.envelope(&format!("open {}", site.shop_page("/checkout", "noisy-checkout")));
    site.first("/flooded");
    let is_order = |hold: &serde_json::Value| hold["kind"] == "order";
    until("the card numbers are held", || jawb.pending().into_iter().find(is_order));
    let output = jawb.output("observe");
    let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(printed.len() <= 8192, "{} bytes: {printed}", printed.len());
    assert_has(&printed, &["W_HOLD_PENDING"]);
    assert_has(&printed, &["W_PAYMENT_CONTEXT_REFUSED", "/checkout", "30 minutes"]);
    assert_eq!([site.count("/ping"), site.count("/far/")], [0, 0]);

    let step = jawb.next_hold();
    jawb.assert_hold(&step, "step", Some("$12.00"));
    jawb.approve_steps(&step);
    let released = site.count("/ping");
    until("the timer's posts pass", || (site.count("/ping") > released + 1).then_some(()));
    assert_eq!(site.count("4242"), 0);
}

#[test]
fn a_tab_has_ten_holds_and_an_agent_thirty() {
    let (site, mut jawb) = (Site::start(), Jawb::new());
    let shop = site.page("/", &post_button("Buy now", "/rpc", "").repeat(11));
    let buy = |nth: usize| format!("click --css button --nth {nth}");
    jawb.env.push(("JAWB_AGENT", "ann".into()));
    for _ in 0..3 {
        jawb.open(&shop);
        for nth in 1..=10 {
            jawb.held(&buy(nth));
        }
        assert_has(&jawb.fails(&buy(11), "E_LIMIT")["message"].to_string(), &["10 holds of this tab"]);
    }
    let fourth_tab = jawb.open(&shop);
    assert_has(&jawb.fails(&buy(1), "E_LIMIT")["message"].to_string(), &["30 holds of this agent"]);

    jawb.env.push(("JAWB_AGENT", "bob".into()));
    jawb.open(&shop);
    jawb.assert_hold(&jawb.held(&buy(1)), "order", None);

    jawb.env.pop();
    jawb.deny(&jawb.next_hold());
    jawb.held(&format!("{} --tab {fourth_tab}", buy(1)));
    assert_eq!(site.count("/rpc"), 0);
}
