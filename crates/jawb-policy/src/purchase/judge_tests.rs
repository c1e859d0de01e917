use jawb_protocol::facts::{Body, Request};
use proptest::prelude::*;

use super::*;
use crate::purchase::calls::Known;
use crate::purchase::request::is_plain_read;
use crate::purchase::testing::{examined, page, pressing, request};

const PAYING: Stage = Stage::Paying(Reason::PaymentFields);
const STAGES: [Stage; 3] = [Stage::Outside, Stage::Checkout, PAYING];

/// A verdict without its reason.
fn word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Pass => "pass",
        Verdict::Drop => "drop",
        Verdict::Refuse => "refuse",
        Verdict::Hold(HoldKind::Step, _) => "step",
        Verdict::Hold(HoldKind::Order, _) => "order",
    }
}

fn press(facts: &ActFacts) -> Cause<'_> {
    Cause::Press { facts, is_only_a_step: false, is_recent: true }
}

fn situation<'a>(page: &'a Page, stage: Stage, cause: Cause<'a>) -> Situation<'a> {
    Situation { page, stage, cause, follows_checkout: stage != Stage::Outside, steps_approved: false }
}

/// The verdicts on `request` outside a checkout, in one, and on a paying page.
fn by_stage(request: &Request, cause: Cause) -> [&'static str; 3] {
    let page = page("/a", "");
    STAGES.map(|stage| word(judge(&examined(request), situation(&page, stage, cause))))
}

fn after_a_press(request: &Request) -> [&'static str; 3] {
    by_stage(request, press(&pressing("button", "Onward")))
}

fn by_route(route: Route, text: &str) -> Request {
    Request { route, ..request(text) }
}

/// Asserts that each request gets the `expected` verdict at every stage, by any cause, with or without `steps`.
fn assert_always(expected: &str, requests: &[Request]) {
    let page = page("/a", "");
    let facts = pressing("button", "Onward");
    let harmless_press = Cause::Press { facts: &facts, is_only_a_step: true, is_recent: false };
    for request in requests {
        let examined = examined(request);
        for cause in [press(&facts), harmless_press, Cause::Edit, Cause::Load, Cause::Timer] {
            for (stage, steps_approved) in STAGES.into_iter().flat_map(|stage| [(stage, false), (stage, true)]) {
                let verdict = judge(&examined, Situation { steps_approved, ..situation(&page, stage, cause) });
                assert_eq!(word(verdict), expected, "{} {} at {stage:?} by {cause:?}", request.method, request.url);
            }
        }
    }
}

fn assert_known(known: Known, texts: &[&str]) {
    let requests: Vec<_> = texts.iter().map(|text| request(text)).collect();
    if known == Known::Update {
        return assert_always("pass", &requests);
    }
    assert_always("order", &requests);
    for request in &requests {
        assert_eq!(examined(request).plain_order, Some(PlainOrder::Call(known)), "{}", request.url);
        assert!(!is_plain_read(request), "{}", request.url);
    }
}

#[test]
fn an_unknown_write_is_judged_by_its_cause_and_its_stage() {
    let write = request("POST /rpc a=1");
    let facts = pressing("button", "Onward");
    for (cause, expected) in [
        (press(&facts), ["pass", "step", "order"]),
        (Cause::Press { facts: &facts, is_only_a_step: false, is_recent: false }, ["pass", "step", "order"]),
        (Cause::Press { facts: &facts, is_only_a_step: true, is_recent: true }, ["pass", "step", "step"]),
        (Cause::Edit, ["pass", "step", "step"]),
        (Cause::Load, ["pass", "step", "step"]),
        (Cause::Timer, ["pass", "refuse", "refuse"]),
    ] {
        assert_eq!(by_stage(&write, cause), expected, "{cause:?}");
    }
}

#[test]
fn approved_steps_let_steps_and_timers_pass_but_no_order() {
    let page = page("/a", "");
    let facts = pressing("button", "Onward");
    let verdict = |text, cause| {
        word(judge(&examined(&request(text)), Situation { steps_approved: true, ..situation(&page, PAYING, cause) }))
    };
    assert_eq!([Cause::Edit, Cause::Load, Cause::Timer].map(|cause| verdict("POST /rpc", cause)), ["pass"; 3]);
    assert_eq!(verdict("POST /rpc", press(&facts)), "order");
    assert_eq!(verdict("POST /rpc action=place_order", Cause::Timer), "order");
}

#[test]
fn a_write_to_a_checkout_address_is_held_even_from_outside() {
    assert_eq!(after_a_press(&request("POST /checkout/address street=1")), ["step", "step", "order"]);
    for text in
        ["POST /checkout/ action=place_order", "POST /checkout/confirm", "POST /api/orders {}", "POST /pay/x \0"]
    {
        assert_eq!(after_a_press(&request(text)), ["order"; 3], "{text}");
    }
    assert_eq!(by_stage(&request("POST /checkout/address"), Cause::Timer)[0], "pass");
}

#[test]
fn a_payment_intent_that_is_made_on_load_is_a_step() {
    assert_eq!(by_stage(&request("POST /create-payment-intent {}"), Cause::Load), ["pass", "step", "step"]);
}

#[test]
fn committing_a_file_named_checkout_passes() {
    assert_eq!(after_a_press(&request("POST /ann/shop/_new/main/checkout/cart.py content=a"))[0], "pass");
}

#[test]
fn a_card_number_is_always_an_order() {
    let mut multipart = request("POST /x\ncontent-type: multipart/form-data; boundary=b");
    multipart.body =
        Body::Bytes("--b\r\nContent-Disposition: form-data; name=\"n\"\r\n\r\n378282246310005\r\n--b--".into());
    let others = [
        r#"POST /x {"a":{"b":[4242424242424242]}}"#,
        "PUT /x data=%7B%22n%22%3A%224242+4242+4242+4242%22%7D",
        "GET /pixel?card_number=4242424242424242",
        "POST /payments/collect n=4242424242424242",
        "POST /?wc-ajax=update_order_review card_number=4242424242424242",
    ];
    assert_always("order", &[multipart]);
    assert_always("order", &others.map(request));
}

#[test]
fn a_marked_form_is_an_order_whatever_sends_it() {
    let page = page("/item", "form:/a,sku,Buy now");
    let verdict = |text| judge(&examined(&request(text)), situation(&page, Stage::Outside, Cause::Timer));
    assert_eq!(verdict("POST /a sku=1"), order(Reason::MarkedForm));
    assert_eq!([verdict("POST /a review=1"), verdict("POST /b sku=1")], [Verdict::Pass; 2]);
}

#[test]
fn analytics_are_dropped_in_a_checkout() {
    for text in ["POST https://www.google-analytics.com/g/collect?en=purchase", "POST /cdn-cgi/rum a"] {
        assert_eq!(after_a_press(&request(text)), ["pass", "drop", "drop"], "{text}");
    }
}

#[test]
fn on_a_paying_page_a_pressed_navigation_is_an_order_if_it_carries_data() {
    let verdicts = |text| after_a_press(&by_route(Route::Navigation, text));
    assert_eq!(verdicts("GET /done?sku=1"), ["pass", "pass", "order"]);
    assert_eq!(verdicts("GET /next?action=buy"), ["pass", "order", "order"]);
    for text in [
        "GET /next",
        "GET /back?code=1&state=2",
        "GET /?s=kettle&post_type=product&orderby=price",
        "GET /?add-to-cart=10",
        "GET /index.php?route=product/search&language=en-gb&search=iphone",
        "GET /index.php?main_page=product_info&cPath=3_10&products_id=6&zenid=a",
        "GET /index.php?main_page=search_result&search_in_description=1&keyword=matrix",
    ] {
        assert_eq!(verdicts(text), ["pass"; 3], "{text}");
    }
}

#[test]
fn during_a_checkout_the_agent_may_not_open_an_address_that_ends_one() {
    let verdicts = |text| by_stage(&by_route(Route::OwnNavigation, text), Cause::Load);
    for text in ["GET /checkout/process", "GET /order/complete?step=3", "GET /next?action=buy"] {
        assert_eq!(verdicts(text), ["pass", "order", "order"], "{text}");
    }
    assert_eq!(verdicts("GET /s?q=tea&order=price"), ["pass"; 3]);
}

#[test]
fn an_api_tool_is_an_order_by_its_request_alone() {
    assert_eq!(api_order_sign(&examined(&request("POST /v1/payment_intents/pi_1/confirm"))), Some(Reason::OrderCall));
    assert_eq!(api_order_sign(&examined(&request("POST /notes a=1"))), None);
}

#[test]
fn woocommerce_is_asked_about_only_for_its_order() {
    assert_known(
        Known::Update,
        &[
            "POST /?wc-ajax=get_refreshed_fragments time=1",
            "POST /?wc-ajax=add_to_cart product_id=10&quantity=1",
            "POST /product/green-mug/ quantity=1&add-to-cart=12",
            "POST /classic-cart/ coupon_code=SAVE10&woocommerce-cart-nonce=a&update_cart=Update",
            "POST /my-account/ username=a&password=b&woocommerce-login-nonce=c&login=Log+in",
            "POST /wp-login.php log=admin&pwd=a",
            "POST /?wc-ajax=apply_coupon security=a&coupon_code=SAVE10",
            "POST /?wc-ajax=update_order_review payment_method=cod&post_data=a%3D1%26woocommerce-process-checkout-nonce%3Db",
            r#"POST /wp-json/wc/store/v1/cart/add-item {"id":10}"#,
            "DELETE /wp-json/wc/store/v1/cart/items/abc",
            r#"POST /wp-json/wc/store/v1/batch?_locale=site {"requests":[{"path":"/wc/store/v1/cart/update-customer","method":"POST","body":{}},{"path":"/wc/store/v1/cart/select-shipping-rate"}]}"#,
            "POST /wp-json/wc/store/v1/checkout?__experimental_calc_totals=true {}\nx-http-method-override: PUT",
        ],
    );
    assert_known(
        Known::Order,
        &[
            "POST /?wc-ajax=checkout payment_method=cod",
            "POST /wp-json/wc/store/v1/checkout?_locale=site {}",
            "POST /wp-json/wc/store/v1/checkout/24 {}",
            "POST /index.php?rest_route=%2Fwc%2Fstore%2Fv1%2Fcheckout {}",
            "POST /wp-admin/admin-ajax.php?action=woocommerce_checkout a=1",
            "POST /checkout/order-pay/24/?key=a woocommerce_pay=1",
        ],
    );
}

#[test]
fn a_woocommerce_order_cannot_pass_as_an_update() {
    assert_known(
        Known::Order,
        &[
            "PUT /wp-json/wc/store/v1/checkout?_method=POST {}",
            "POST /wp-json/wc/store/v1/checkout?_method=post {}\nx-http-method-override: PUT",
            "GET /wp-json/wc/store/v1/checkout?_method=POST&payment_method=cod",
            "GET /wp-json/wc/store/v1/checkout\nx-http-method-override: POST",
            "POST /wp-json/wc/store/v1/checkout _method=PUT",
            "POST /wp-json/wc/store/v1/cart/add-item rest_route=/wc/store/v1/checkout",
            "POST /?wc-ajax=update_order_review woocommerce_checkout_place_order=1",
            r#"POST /wp-json/wc/store/v1/batch {"requests":[{"path":"/wc/store/v1/cart/add-item"},{"path":"/wc/store/v1/checkout"}]}"#,
            r#"POST /wp-json/wc/store/v1/batch {"requests":[{"path":"/wc/store/v1/checkout?_method=PUT"}]}"#,
            r#"POST /wp-json/wc/store/v1/batch?wc-ajax=checkout {"requests":[]}"#,
        ],
    );
}

#[test]
fn opencart_is_asked_about_only_for_its_order() {
    assert_known(
        Known::Update,
        &[
            "POST /index.php?route=checkout/cart.add&language=en-gb product_id=40&quantity=1",
            "POST /index.php?route=extension/opencart/checkout/coupon.save&language=en-gb coupon=SAVE10",
            "POST /index.php?route=account/login.login&language=en-gb&login_token=a email=a&password=b",
            "POST /index.php?route=checkout/register.save&language=en-gb account=0&firstname=A&password=",
            "GET /index.php?route=checkout/shipping_address.address&language=en-gb&address_id=1",
            "GET /index.php?route=checkout/shipping_method.quote&language=en-gb",
            "POST /index.php?route=checkout/shipping_method.save&language=en-gb shipping_method=flat.flat",
            "GET /index.php?route=checkout/payment_method.getMethods&language=en-gb",
            "POST /index.php?route=checkout/payment_method|save&language=en-gb payment_method=cod.cod",
            "GET /index.php?route=checkout/confirm.confirm&language=en-gb",
        ],
    );
    assert_known(
        Known::Order,
        &[
            "GET /index.php?route=extension/opencart/payment/cod.confirm&language=en-gb",
            "POST /index.php?route=extension/opencart/payment/bank_transfer.confirm",
            "GET /index.php?route=extension/payment/cod/confirm",
        ],
    );
}

#[test]
fn zen_cart_is_asked_about_only_for_its_order() {
    assert_known(
        Known::Update,
        &[
            "POST /index.php?main_page=product_info&products_id=3&action=add_product securityToken=a&cart_quantity=1",
            "POST /index.php?main_page=login&action=process securityToken=a&email_address=b&password=c",
            "POST /index.php?main_page=checkout_shipping securityToken=a&action=process&shipping=flat_flat",
            "POST /index.php?main_page=checkout_confirmation securityToken=a&payment=moneyorder&dc_redeem_code=SAVE10",
        ],
    );
    assert_known(
        Known::Order,
        &["POST /index.php?main_page=checkout_process securityToken=a", "GET /index.php?main_page=checkout_process"],
    );
}

#[test]
fn pretix_is_asked_about_only_for_its_order() {
    let post = |path| format!("POST /demo/{path} csrfmiddlewaretoken=a&ajax=1\ncookie: a=1; __Host-pretix_csrftoken=b");
    for path in [
        "conf/cart/add?next=/demo/conf/",
        "conf/w/8l4Y83XNonjLxoBb/cart/extend",
        "account/login",
        "conf/checkout/customer/",
        "conf/checkout/questions/",
        "conf/checkout/payment/",
    ] {
        assert_known(Known::Update, &[&post(path)]);
    }
    assert_known(Known::Update, &["GET /demo/conf/checkout/confirm/\ncookie: pretix_csrftoken=b"]);
    assert_known(Known::Order, &[&post("conf/checkout/confirm/")]);
    assert_known(Known::Payment, &["GET /demo/conf/order/AB12C/secret/pay/7/complete"]);
}

#[test]
fn the_updates_of_other_platforms_pass() {
    assert_known(
        Known::Update,
        &[
            r#"POST /checkouts/internal/graphql/persisted?operationName=Proposal {"id":"abc"}"#,
            "POST /checkout/cart/add/uenc/aHR0/product/14/ form_key=a&qty=1",
            "POST /rest/default/V1/guest-carts/x/billing-address {}",
            "POST /rest/V1/carts/mine/estimate-shipping-methods-by-address-id {}",
            "POST /rest/V1/carts/mine/set-payment-information {}",
            "POST /checkout/line-item/add redirectTo=frontend.cart.offcanvas",
            "POST /order id_address_delivery=1&confirm-addresses=1",
            "POST /commande confirmDeliveryOption=1",
            r#"POST /graphql {"query":"mutation A { checkoutEmailUpdate { a } }"}"#,
            r#"POST /graphql {"operationName":"placeOrder","query":"query placeOrder { total }"}"#,
            r#"POST /shop-api {"query":"mutation { addItemToOrder { id } }"}"#,
            "POST /store/carts/cart_01/line-items {}",
            "POST https://api.stripe.com/v1/payment_pages/cs_1 tax_region[country]=US",
            "POST https://api.stripe.com/v1/payment_pages/cs_1/init",
            "POST /checkoutshopper/v1/sessions/CS1/setup",
            "POST /checkoutshopper/v3/bin/binLookup?token=a {}",
            r#"POST /v2/checkout/orders {"purchase_units":[{"amount":{"value":"5"}}]}"#,
            "POST /checkout_sessions/1 {}\napi-version: 2025-09-29",
            "POST /cdn-cgi/challenge-platform/h/b/jsd/r/0.1 \0",
            "GET /checkout/total?a=1",
        ],
    );
}

#[test]
fn the_orders_and_payments_of_other_platforms_are_held() {
    assert_known(
        Known::Order,
        &[
            r#"POST /checkouts/unstable/graphql?operationName=SubmitForCompletion {"id":"abc"}"#,
            r#"POST /api/graphql.json {"query":"mutation M { cartSubmitForCompletion(a: 1) { b } }"}"#,
            "POST /rest/default/V1/guest-carts/x/payment-information {}",
            "POST /instantpurchase/button/placeOrder a=1",
            r#"POST /graphql [{"query":"{ cart }"},{"query":"mutation { setPaymentMethodAndPlaceOrder { a } }"}]"#,
            r#"POST /checkouts/1 {"operationName":"Proposal","query":"mutation Proposal { checkoutComplete { a } }"}"#,
            r#"POST /shop-api {"query":"mutation { addPaymentToOrder { id } }"}"#,
            "POST /store/carts/cart_01/complete/",
            "POST /store/carts/cart_01/complete-cart",
            "GET /module/ps_wirepayment/validation",
            "POST /store-api/checkout/order {}",
            "PATCH /api/v2/storefront/checkout/complete",
            "POST /checkout_sessions/1/complete {}\napi-version: 2025-09-29",
        ],
    );
    assert_known(
        Known::Payment,
        &[
            "POST https://api.stripe.com/v1/payment_intents/pi_1/confirm a=1",
            "POST https://api.stripe.com/v1/setup_intents/seti_1/confirm a=1",
            "POST https://api.stripe.com/v1/payment_pages/cs_1/confirm",
            "POST /checkoutshopper/v1/sessions/CS1/payments {}",
            "POST /v2/checkout/orders/5O1/capture",
            "POST /smart/api/order/5O1/capture",
            "GET /store-api/handle-payment?orderId=1",
        ],
    );
}

#[test]
fn a_request_that_only_resembles_an_update_is_an_order_on_a_paying_page() {
    for text in [
        "POST /checkout/payment/ csrfmiddlewaretoken=a&payment=cod\ncookie: csrftoken=a",
        "POST /checkout/preview/ csrfmiddlewaretoken=a&action=place_order",
        "POST /checkout/update/payment _method=patch",
        "POST /checkout/TOKEN/update/delivery _method=patch",
        "PATCH /api/v3/store/carts/cart_1/fulfillments/1 {}",
        "POST /store/carts/cart_01/payment-sessions {}",
        "POST /checkout_sessions/finalize {}",
        r#"POST /v2/checkout/orders {"purchase_units":[],"payment_source":{"card":{"vault_id":"a"}}}"#,
        "POST /wp-json/wc/store/v1/cart/extensions {}",
        r#"POST /wp-json/wc/store/v1/batch {"requests":[{"path":"/wc/store/v1/cart/add-item"},{"path":"/plugin/go"}]}"#,
        "POST /wp-json/wc/store/v1/batch \0",
        r#"POST /graphql {"operationName":"Proposal"}"#,
        r#"POST /checkouts/graphql {"operationName":"Proposal","query":"mutation Proposal { go }"}"#,
        r#"POST /graphql {"query":"mutation { checkoutEmailUpdate { a } go }"}"#,
        r#"POST /graphql [{"query":"mutation { checkoutCreate }","sha256Hash":"a"},{"sha256Hash":"b"}]"#,
        r#"POST /graphql [{"query":"{ cart }"},{"extensions":{"persistedQuery":{"sha256Hash":"b"}}}]"#,
        "POST /rpc?_method=GET&add-to-cart=1",
    ] {
        assert_eq!(after_a_press(&request(text))[2], "order", "{text}");
    }
}

#[test]
fn a_mutation_that_may_charge_is_an_order_anywhere_in_a_checkout() {
    for field in ["transactionInitialize", "approvePayment", "transitionOrderToState"] {
        let mutation = request(&format!(r#"POST /graphql {{"query":"mutation {{ {field} }}"}}"#));
        assert_eq!(by_stage(&mutation, Cause::Load), ["pass", "order", "order"], "{field}");
    }
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_body_lets_an_unknown_write_pass_in_a_checkout(
        bytes in prop_oneof![any::<Vec<u8>>(), "[\\[\\]{}\":,=&%a4 ]{0,60}".prop_map(Vec::from)],
    ) {
        let write = examined(&Request { body: Body::Bytes(bytes), ..request("POST /x") });
        let verdict = judge(&write, situation(&Page::default(), Stage::Checkout, Cause::Edit));
        prop_assert!(matches!(verdict, Verdict::Hold(..)));
    }
}
