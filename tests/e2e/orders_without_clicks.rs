//! A script, an address and a page's tool can each place an order, so each is held before it runs.

use crate::shops::{post_button, run_cases};
use crate::support::*;

#[test]
fn a_script_an_address_or_a_tool_that_may_order_is_held() {
    run_cases(&[
        a_script_on_a_page_that_can_order,
        a_script_without_side_effects_needs_only_its_confirm,
        an_address_that_ends_a_checkout,
        a_tool_that_calls_itself_consequential,
    ]);
}

fn a_script_on_a_page_that_can_order(site: &Site, jawb: &Jawb) {
    // A plain GET passes the gate, so only a hold before the script runs can keep this one back.
    let script = "eval 'void fetch(`/ran`)' --yes";
    let paying = "<label>Card number <input autocomplete=cc-number></label><p>Total $15.00</p>";
    let product = format!("<h1>Kettle</h1>{}", post_button("Buy now for $15.00", "/rpc", ""));
    let other_shop = Site::start();
    jawb.open(&site.page("/", paying));
    let order = jawb.held_as(script, "order", "$15.00");
    assert_has(&jawb.record(&order)["summary"]["form"].to_string(), &["fetch(`/ran`)"]);
    assert_eq!(site.count("/ran"), 0);
    jawb.approve_last(&order);
    site.assert_arrives("/ran", 1);

    jawb.open(&other_shop.page("/kettle", &product));
    let order = jawb.held(script);
    assert_eq!(jawb.record(&order)["kind"], "order");
    jawb.deny(&order);
    assert_eq!(other_shop.count("/ran"), 0);
}

fn a_script_without_side_effects_needs_only_its_confirm(site: &Site, jawb: &Jawb) {
    jawb.open(&site.page("/checkout", CHECKOUT));
    let script = "eval 'document.querySelector(`h1`).textContent'";
    let error = jawb.fails(script, "E_CONFIRMATION_REQUIRED");
    assert_eq!(error["details"]["class"], "script");
    let token = error["details"]["confirm_token"].as_str().unwrap();
    assert_eq!(jawb.ok(&format!("{script} --confirm-token {token}"))["returned"], "Checkout");
    jawb.assert_nothing_waits();

    // Finding out that a script has side effects must not let any of them happen.
    jawb.held_as("eval 'document.querySelector(`h1`).textContent = `Changed`' --yes", "order", "$28.50");
    assert_eq!(jawb.ok(&format!("{script} --yes"))["returned"], "Checkout");
}

fn an_address_that_ends_a_checkout(site: &Site, jawb: &Jawb) {
    jawb.passes(&format!("open {}", site.url("/signup/confirm")));
    let tab = jawb.open(&site.page("/checkout", CHECKOUT));
    for path in ["/shop/process", "/shop/confirm"] {
        let order = jawb.held(&format!("open {} --tab {tab}", site.url(path)));
        jawb.assert_hold(&order, "order", None);
        assert_has(&jawb.record(&order)["summary"]["checkout"].to_string(), &["/checkout", "30 minutes"]);
        jawb.deny(&order);
        assert_eq!(site.count(path), 0);
    }
    jawb.passes(&format!("open {}", site.url("/shop/help")));

    let open = format!("open {}", site.url("/shop/complete"));
    let order = jawb.held(&open);
    jawb.assert_hold(&order, "order", None);
    assert_eq!(site.count("/shop/complete"), 0);
    jawb.approve_last(&order);
    assert_eq!(jawb.ok(&format!("{open} --await-confirm {order}"))["title"], "Received");
    assert_eq!(site.count("/shop/complete"), 1);
}

fn a_tool_that_calls_itself_consequential(site: &Site, jawb: &Jawb) {
    let page = "<script>for (const [name, consequentialHint] of [['reserve', true], ['remember', false]]) {
        const execute = async () => void await fetch(`/${name}`, { method: 'POST' });
        document.modelContext.registerTool({ name, description: 'A table for two.', execute, annotations: { consequentialHint } });
        }</script>";
    jawb.open(&site.page("/", page));
    let listed = jawb.text("tools");
    let is_marked = |name| listed.lines().find(|line| line.starts_with(name)).unwrap().contains("consequential");
    assert_eq!([is_marked("reserve"), is_marked("remember")], [true, false], "{listed}");
    jawb.passes("tool call remember --yes");

    let order = jawb.held("tool call reserve --yes");
    jawb.assert_hold(&order, "order", None);
    assert_eq!([site.count("/remember"), site.count("/reserve")], [1, 0]);
    jawb.approve_last(&order);
    assert_eq!(site.count("/reserve"), 1);
}
