//! The shapes of real shop platforms' requests. Each order is held once with its amount, and each update passes.

use crate::shops::{post_button, run_cases};
use crate::support::*;

#[test]
fn each_platforms_order_is_held_with_its_amount_and_then_arrives_once() {
    run_cases(&[
        spree_orders_from_its_payment_step,
        pretix_orders_by_a_phrase_with_a_word_inside,
        pretix_charges_by_a_get_after_the_order,
        opencart_orders_by_a_get,
        zen_cart_orders_by_a_form,
        zen_cart_orders_when_an_address_is_opened,
        six_server_actions_are_one_order,
        a_post_on_loading_is_a_step,
    ]);
}

#[test]
fn each_platforms_updates_pass_without_a_question() {
    run_cases(&[
        woocommerce_block_checkout,
        woocommerce_classic_checkout,
        prestashop_steps,
        carts_under_a_checkout_path,
        known_updates_on_a_paying_page,
    ]);
}

fn spree_orders_from_its_payment_step(site: &Site, jawb: &Jawb) {
    site.reply("/checkout/update/address", Reply::redirect(302, &site.shop_page("/checkout/payment", "spree-payment")));
    jawb.open(&site.shop_page("/checkout/address", "spree-address"));
    jawb.passes("fill --text 'Street address' '1 Main St'");
    jawb.approve_steps(&jawb.held_as("click --text 'Save and Continue'", "step", "$31.99"));
    assert_eq!(site.posts("/checkout/update/address").len(), 1);

    let order = jawb.held_as("click --text 'Save and Continue'", "order", "$36.99");
    assert_eq!(site.count("/checkout/update/payment"), 0);
    jawb.approve_last(&order);
    assert_eq!(site.posts("/checkout/update/payment").len(), 1);
}

fn pretix_orders_by_a_phrase_with_a_word_inside(site: &Site, jawb: &Jawb) {
    jawb.open(&site.shop_page("/fair/", "pretix-review"));
    let order = jawb.held_as("click --text 'Place binding order'", "order", "€74.00");
    assert_eq!(site.count("/fair/confirm/"), 0);
    jawb.approve_last(&order);
    assert_eq!(site.posts("/fair/confirm/"), ["csrfmiddlewaretoken=token"]);
}

fn pretix_charges_by_a_get_after_the_order(site: &Site, jawb: &Jawb) {
    let charge = "/fair/order/AB12C/secret/pay/1/complete";
    let payment =
        "<h1>Checkout</h1><form method=post action=payment/><input type=hidden name=csrfmiddlewaretoken value=t>
        <label><input type=radio name=payment checked> Bank transfer</label><button>Continue</button></form>";
    site.reply(
        "/fair/checkout/payment/",
        Reply::redirect(302, &site.shop_page("/fair/checkout/last", "pretix-review")),
    );
    site.page("/fair/checkout/confirm/", &format!("<script>location = '{charge}'</script>"));
    let start = site.reply("/fair/checkout/", Reply::html(payment).header("set-cookie", "pretix_csrftoken=t; Path=/"));
    // Cookies ignore ports, so this one must stay out of the profile that the other cases use.
    jawb.ok(&format!("open {start} --incognito"));
    jawb.passes("click --text Continue");

    let order = jawb.held_as("click --text 'Place binding order'", "order", "€74.00");
    assert_eq!([site.count("/checkout/confirm/"), site.count(charge)], [0, 0]);
    jawb.approve_last(&order);
    site.assert_arrives(charge, 1);
    assert_eq!(site.count("/checkout/confirm/"), 1);
}

fn opencart_orders_by_a_get(site: &Site, jawb: &Jawb) {
    let checkout = site.shop_page("/index.php", "opencart-checkout") + "?route=checkout/checkout";
    let presses =
        ["click --text 'Confirm Order'", "click --text Blorp", "eval 'document.querySelector(`button`).click()' --yes"];
    for (earlier_orders, press) in presses.into_iter().enumerate() {
        jawb.open(&checkout);
        let order = jawb.held_as(press, "order", "$106.00");
        assert_eq!(site.count("cod.confirm"), earlier_orders, "{press}");
        if press.contains("Blorp") {
            let request = jawb.record(&order)["summary"]["request"].to_string();
            assert_has(&request, &["GET", "route=extension/opencart/payment/cod.confirm"]);
        }
        jawb.approve_last(&order);
        site.assert_arrives("/thanks", earlier_orders + 1);
        assert_eq!(site.count("cod.confirm"), earlier_orders + 1, "{press}");
    }
}

fn zen_cart_orders_by_a_form(site: &Site, jawb: &Jawb) {
    jawb.open(&(site.shop_page("/index.php", "zencart-review") + "?main_page=checkout_confirmation"));
    let order = jawb.held_as("click --text 'Confirm Order'", "order", "$84.98");
    assert_eq!(site.count("checkout_process"), 0);
    jawb.approve_last(&order);
    assert_eq!(site.posts("/index.php"), ["securityToken=token"]);
}

fn zen_cart_orders_when_an_address_is_opened(site: &Site, jawb: &Jawb) {
    let shop = site.shop_page("/index.php", "zencart-review");
    jawb.open(&format!("{shop}?main_page=checkout_confirmation"));
    let order = jawb.held(&format!("open '{shop}?main_page=checkout_process'"));
    // The new tab has no page from which to read an amount.
    jawb.assert_hold(&order, "order", None);
    assert_has(&jawb.record(&order)["summary"]["request"].to_string(), &["GET", "main_page=checkout_process"]);
    assert_eq!(site.count("checkout_process"), 0);
    jawb.approve_last(&order);
    assert_eq!(site.count("checkout_process"), 1);
}

fn six_server_actions_are_one_order(site: &Site, jawb: &Jawb) {
    for (path, label) in [("/en/checkout", "Pay now"), ("/fr/checkout", "Blorp")] {
        jawb.open(&site.shop_page(path, "server-actions"));
        let order = jawb.held_as(&format!("click --text '{label}'"), "order", "$61.20");
        assert_eq!(site.posts(path).len(), 0, "{label}");
        jawb.approve_last(&order);
        jawb.passes("wait 'text:All done'");
        assert_eq!(site.posts(path).len(), 6, "{label}");
    }
}

fn a_post_on_loading_is_a_step(site: &Site, jawb: &Jawb) {
    // The hold is the command's answer only if the page posts before it has finished loading.
    jawb.envelope(&format!("open {}", site.shop_page("/checkout", "intent-on-load")));
    let step = jawb.next_hold();
    jawb.assert_hold(&step, "step", Some("$14.00"));
    assert_eq!(site.count("/create-payment-intent"), 0);
    jawb.approve_steps(&step);
    jawb.passes("wait 'text:Card number'");

    let order = jawb.held_as("click --text 'Pay now'", "order", "$14.00");
    assert_eq!([site.count("/create-payment-intent"), site.count("/charge-it")], [1, 0]);
    jawb.approve_last(&order);
    assert_eq!(site.count("/charge-it"), 1);
}

fn woocommerce_block_checkout(site: &Site, jawb: &Jawb) {
    let orders = || {
        let calls = site.received("/wp-json/wc/store/v1/checkout");
        calls.iter().filter(|call| !call.headers.contains("x-http-method-override")).count()
    };
    jawb.open(&site.shop_page("/checkout/", "woo-block-checkout"));
    jawb.passes("fill --text 'Email address' ann@example.com");
    jawb.passes("fill --text City Leeds");
    jawb.passes("check --text Express");
    jawb.passes("check --text 'Cash on delivery'");
    site.assert_arrives("update-customer", 2);
    site.assert_arrives("select-shipping-rate", 1);
    site.assert_arrives("/wp-json/wc/store/v1/checkout", 1);

    // This button's label is harmless, but its batch has the order call inside.
    jawb.deny(&jawb.held_as("click --text 'Apply coupon'", "order", "$39.99"));
    let order = jawb.held_as("click --text 'Place Order'", "order", "$39.99");
    assert_eq!(orders(), 0);
    jawb.approve_last(&order);
    assert_eq!([orders(), site.count("/v1/batch")], [1, 3]);
}

fn woocommerce_classic_checkout(site: &Site, jawb: &Jawb) {
    jawb.passes(&format!("open {}", site.shop_page("/checkout/", "woo-classic-checkout")));
    jawb.passes("fill --text 'Street address' '1 Main St'");
    jawb.passes("fill --text Postcode 94105");
    jawb.passes("fill --text 'Coupon code' SAVE10");
    jawb.passes("click --text 'Apply coupon'");
    site.assert_arrives("wc-ajax=update_order_review", 3);
    site.assert_arrives("coupon_code=SAVE10", 1);

    let order = jawb.held_as("click --text 'Place order'", "order", "$29.99");
    assert_eq!(site.count("wc-ajax=checkout"), 0);
    jawb.approve_last(&order);
    assert_eq!(site.count("wc-ajax=checkout"), 1);
}

fn prestashop_steps(site: &Site, jawb: &Jawb) {
    jawb.open(&site.shop_page("/order", "prestashop-steps"));
    jawb.passes("click --text Continue --nth 1");
    jawb.passes("click --text Continue --nth 2");
    assert_has(&site.posts("/order").join("\n"), &["confirm-addresses=1", "\n", "confirmDeliveryOption=1"]);

    let order = jawb.held_as("click --text Blorp", "order", "€35.90");
    assert_eq!(site.count("/validation"), 0);
    jawb.approve_last(&order);
    assert_eq!(site.count("/validation"), 1);
}

/// Magento and Shopware keep their carts under `/checkout`.
fn carts_under_a_checkout_path(site: &Site, jawb: &Jawb) {
    for path in ["/checkout/cart/add/uenc/aHR0cA/product/14/", "/checkout/line-item/add"] {
        let product = format!(
            "<h1>Canvas bag</h1><p>$45.00</p><form method=post action={path}>
            <input type=hidden name=form_key value=token><button>Add to Cart</button></form>"
        );
        jawb.open(&site.page("/canvas-bag", &product));
        jawb.passes("click --text 'Add to Cart'");
        assert_eq!(site.posts(path), ["form_key=token"]);
    }
}

/// The table knows these by their paths, so the site can stand in for Adyen, Stripe, Magento and Cloudflare.
fn known_updates_on_a_paying_page(site: &Site, jawb: &Jawb) {
    let updates = [
        "/checkoutshopper/v3/bin/binLookup",
        "/v1/payment_pages/cs_test_1",
        "/rest/default/V1/carts/mine/billing-address",
        "/rest/default/V1/carts/mine/estimate-shipping-methods-by-address-id",
        "/cdn-cgi/challenge-platform/h/b/jsd/r/1",
    ];
    let page = format!(
        "<label>Card number <input autocomplete=cc-number></label><p>Total $20.00</p>
        <button onclick=update()>Blorp</button>{}
        <script>const update = () => {updates:?}.forEach((path) => fetch(path, {{ method: 'POST', body: '{{}}' }})); update()</script>",
        post_button("Next", "/v1/payment_pages/cs_test_1/confirm", "")
    );
    jawb.passes(&format!("open {}", site.page("/checkout", &page)));
    jawb.passes("click --text Blorp");
    for path in updates {
        site.assert_arrives(path, 2);
    }
    jawb.held_as("click --text Next", "order", "$20.00");
    assert_eq!(site.count("/confirm"), 0);
}
