//! An order needs an approval of its own, whenever it is sent, and one approval places one order.

use crate::shops::{post_button, run_cases};
use crate::support::*;

#[test]
fn an_order_is_held_however_late_it_comes_and_however_busy_its_page_is() {
    run_cases(&[
        a_step_is_approved_between_a_press_and_its_post,
        a_post_comes_long_after_its_press,
        a_saved_card_is_on_a_page_of_11000_elements,
        a_click_reveals_a_saved_card_and_blocks_the_page,
    ]);
}

#[test]
fn one_approval_places_one_order() {
    run_cases(&[
        steps_releases_the_waiting_steps_and_no_order,
        a_control_named_in_two_ways_is_one_hold,
        a_second_known_order_call_is_asked_about_again,
        a_hold_ends_when_its_page_is_gone,
        a_hold_says_that_it_repeats_an_approved_order,
    ]);
}

fn a_step_is_approved_between_a_press_and_its_post(site: &Site, jawb: &Jawb) {
    let push = site.withhold("/push", Reply::new(200, "text/event-stream", "data: go\n\n"));
    jawb.open(&site.shop_page("/checkout", "late-order"));
    let step = jawb.held_as("click --text 'Apply coupon'", "step", "$48.00");
    jawb.ok("click --text Confirm");
    jawb.approve_steps(&step);
    site.assert_arrives("/coupon", 1);

    push();
    let order = jawb.next_hold();
    jawb.assert_hold(&order, "order", Some("$48.00"));
    assert_eq!(site.count("/rpc"), 0);
    jawb.approve_last(&order);
    site.assert_arrives("/rpc", 1);
}

fn a_post_comes_long_after_its_press(site: &Site, jawb: &Jawb) {
    jawb.open(&site.shop_page("/checkout", "late-order"));
    jawb.approve_steps(&jawb.held_as("click --text 'Apply coupon'", "step", "$48.00"));
    jawb.envelope("click --text Blorp");
    let order = jawb.next_hold();
    jawb.assert_hold(&order, "order", Some("$48.00"));
    assert_eq!(site.count("/rpc"), 0);
    jawb.approve_last(&order);
    site.assert_arrives("/rpc", 1);
}

fn a_saved_card_is_on_a_page_of_11000_elements(site: &Site, jawb: &Jawb) {
    let history = "<li><b>Signed in</b>".repeat(5500);
    let button = post_button("Continue", "/rpc", "");
    jawb.open(
        &site
            .page("/account", &format!("<ul>{history}</ul><p>Visa ending in 4242<p>Total due today $49.00<p>{button}")),
    );
    let order = jawb.held_as("click --css button", "order", "$49.00");
    assert_eq!(site.count("/rpc"), 0);
    jawb.approve_last(&order);
    site.assert_arrives("/rpc", 1);
}

fn a_click_reveals_a_saved_card_and_blocks_the_page(site: &Site, jawb: &Jawb) {
    jawb.open(&site.shop_page("/account", "busy-after-reveal"));
    let order = jawb.held_as("click --text Continue", "order", "$49.00");
    assert_eq!(site.count("/rpc"), 0);
    jawb.approve_last(&order);
    site.assert_arrives("/rpc", 1);
}

fn steps_releases_the_waiting_steps_and_no_order(site: &Site, jawb: &Jawb) {
    jawb.open(&site.shop_page("/checkout", "late-order"));
    let edit = jawb.held_as("fill --text 'Gift note' Enjoy", "step", "$48.00");
    let coupon = jawb.held_as("click --text 'Apply coupon'", "step", "$48.00");
    let order = jawb.held_as("click --text Next", "order", "$48.00");
    assert_ne!(edit, coupon);
    assert_eq!(["/note", "/coupon", "/rpc"].map(|path| site.count(path)), [0, 0, 0]);

    jawb.approve_steps(&edit);
    site.assert_arrives("/note", 1);
    site.assert_arrives("/coupon", 1);
    assert_eq!(jawb.record(&order)["state"], "pending");
    assert_eq!(site.count("/rpc"), 0);
    jawb.approve_last(&order);
    site.assert_arrives("/rpc", 1);
}

/// The first button is held before it is pressed, and the second only when it posts.
fn a_control_named_in_two_ways_is_one_hold(site: &Site, jawb: &Jawb) {
    for (label, path) in [("Place order", "/first"), ("Blorp", "/second")] {
        let page = format!("<p>Total $9.00</p>{}", post_button(&format!("<b>{label}</b>"), path, ""));
        jawb.open(&site.page("/checkout", &page));
        let order = jawb.held_as(&format!("click --role 'button:{label}'"), "order", "$9.00");
        assert_eq!(jawb.held(&format!("click --text '{label}'")), order);
        jawb.held("click --css b");
        let latest = jawb.held_as("press Enter --css button", "order", "$9.00");
        assert_eq!((jawb.pending().len(), site.count(path)), (1, 0), "{label}");
        jawb.approve_last(&latest);
        assert_eq!(jawb.approve(&order)["ok"], false);
        site.assert_arrives(path, 1);
    }
}

fn a_second_known_order_call_is_asked_about_again(site: &Site, jawb: &Jawb) {
    let page = "<p>Total $9.00</p><button onclick=pay()>Place order</button><script>async function pay() {
        for (const path of ['/prepare', '/?wc-ajax=checkout', '/status', '/?wc-ajax=checkout']) await fetch(path, { method: 'POST' })
        }</script>";
    jawb.open(&site.page("/checkout", page));
    let first = jawb.held_as("click --text 'Place order'", "order", "$9.00");
    jawb.approve(&first);
    let second = jawb.next_hold();
    assert_ne!(second, first);
    jawb.assert_hold(&second, "order", Some("$9.00"));
    assert_has(&jawb.record(&second)["summary"]["repeats"].to_string(), &[&first]);
    jawb.deny(&second);
    assert_eq!(["/prepare", "wc-ajax=checkout", "/status"].map(|mark| site.count(mark)), [1, 1, 1]);
}

fn a_hold_ends_when_its_page_is_gone(site: &Site, jawb: &Jawb) {
    let buttons = [post_button("Place order", "/rpc", ""), post_button("Blorp", "/rpc", "")].concat();
    let tab = jawb.open(&site.page("/checkout", &format!("<p>Total $9.00</p>{buttons}")));
    let act = jawb.held_as("click --text 'Place order'", "order", "$9.00");
    let request = jawb.held_as("click --text Blorp", "order", "$9.00");

    // The holds must not stop the tab from leaving, even if that is slow and other tabs are used meanwhile.
    let answer = site.withhold("/elsewhere", Reply::html("<p>Elsewhere"));
    std::thread::scope(|scope| {
        let leaving = scope.spawn(|| jawb.ok(&format!("open {} --tab {tab}", site.url("/elsewhere"))));
        site.first("/elsewhere");
        jawb.open(&site.url("/meanwhile"));
        answer();
        leaving.join().unwrap();
    });
    until("both holds have ended", || jawb.pending().is_empty().then_some(()));
    for pending in [act, request] {
        assert_eq!(jawb.approve(&pending)["error"]["details"]["reason"], "page_changed");
    }
    assert_eq!(site.count("/rpc"), 0);
}

fn a_hold_says_that_it_repeats_an_approved_order(site: &Site, jawb: &Jawb) {
    let hold_at = |shop: &Site, amount: &str| {
        jawb.open(&shop.page("/checkout", &format!("<p>Total {amount}</p>{}", post_button("Place order", "/rpc", ""))));
        jawb.held_as("click --text 'Place order'", "order", amount)
    };
    let repeats = |pending: &str| jawb.record(pending)["summary"]["repeats"].as_str().map(String::from);
    jawb.deny(&hold_at(site, "$9.00"));
    let first = hold_at(site, "$9.00");
    assert_eq!(repeats(&first), None);
    jawb.approve_last(&first);

    assert_eq!(repeats(&hold_at(site, "$9.50")), None);
    assert_eq!(repeats(&hold_at(&Site::start(), "$9.00")), None);
    let second = hold_at(site, "$9.00");
    assert_has(&repeats(&second).unwrap(), &["last 10 minutes", &first]);
    let mut terminal = jawb.terminal(&format!("confirm {second}"));
    assert_has(&terminal.answer("or deny:", "deny"), &["last 10 minutes"]);
    terminal.end();
    assert_eq!(site.count("/rpc"), 1);
}
