use jawb_protocol::facts::{Body, Signs};
use proptest::prelude::*;

use super::*;

const SHOP: &str = "https://shop.example";
const STEP: Option<HoldKind> = Some(HoldKind::Step);
const ORDER: Option<HoldKind> = Some(HoldKind::Order);

/// `METHOD URL BODY`, where a path stands for a URL of the shop.
fn request(line: &str) -> Request {
    let mut words = line.splitn(3, ' ');
    let (method, url, body) = (words.next().unwrap(), words.next().unwrap(), words.next());
    let url = Url::parse(SHOP).unwrap().join(url).unwrap().into();
    let body = body.map_or(Body::None, |body| Body::Bytes(body.into()));
    Request { id: jawb_protocol::random_hex(4), method: method.into(), url, body, ..Request::default() }
}

fn effect(request: &Request, in_window: bool, in_context: bool) -> Effect {
    let (page, act) = (Page::new(SHOP, &Signs::default()), ActFacts::default());
    let situation = Situation { page: &page, act: in_window.then_some(&act), in_context, steps_approved: false };
    Examined::new(request, SHOP).unwrap().judge(situation)
}

fn held(request: &Request, in_window: bool, in_context: bool) -> Option<HoldKind> {
    if let Effect::Hold(kind, _) = effect(request, in_window, in_context) { Some(kind) } else { None }
}

const ORDER_CALLS: [&str; 17] = [
    r#"POST /checkouts/unstable/graphql?operationName=SubmitForCompletion {"id":"abc"}"#,
    r#"POST /api/graphql.json {"query":"mutation M { cartSubmitForCompletion(a: 1) { b } }"}"#,
    "POST /?wc-ajax=checkout a=1",
    "POST /wp-json/wc/store/v1/checkout {}",
    "POST /index.php?rest_route=%2Fwc%2Fstore%2Fv1%2Fcheckout {}",
    "POST /rest/default/V1/guest-carts/x/payment-information {}",
    r#"POST /graphql [{"query":"{ cart }"},{"query":"mutation { setPaymentMethodAndPlaceOrder { a } }"}]"#,
    r#"POST /graphql/ {"operationName":"Proposal","query":"mutation Proposal { checkoutComplete { a } }"}"#,
    "POST /store/carts/c_1/complete/",
    "POST https://api.stripe.com/v1/payment_intents/pi_1/confirm a=1",
    "POST https://api.stripe.com/v1/payment_pages/cs_1/confirm",
    "POST /checkoutshopper/v1/sessions/CS1/payments {}",
    "POST /v2/checkout/orders/5O1/capture",
    "POST /checkout_sessions/1/complete {}",
    "POST /x {\"a\":{\"b\":[4242424242424242]}}",
    "PUT /x data=%7B%22n%22%3A%224242+4242+4242+4242%22%7D",
    "GET /pixel?card_number=4242424242424242",
];

#[test]
fn a_plain_order_is_held_however_late_and_in_either_mode() {
    for line in ORDER_CALLS {
        assert_eq!(held(&request(line), false, false), ORDER, "{line}");
    }
    let mut multipart =
        request("POST /x --b\r\nContent-Disposition: form-data; name=\"n\"\r\n\r\n378282246310005\r\n--b--");
    multipart.headers.insert("content-type".into(), "multipart/form-data; boundary=b".into());
    assert_eq!(held(&multipart, false, false), ORDER);
}

#[test]
fn what_only_updates_passes_in_a_checkout() {
    let mut overridden = request("POST /wp-json/wc/store/v1/checkout {}");
    overridden.headers.insert("x-http-method-override".into(), "PUT".into());
    let lines = [
        r#"POST /checkouts/graphql?operationName=Proposal {"id":"abc"}"#,
        "POST /?wc-ajax=update_order_review a=1",
        "POST /rest/V1/carts/mine/set-payment-information {}",
        "POST /rest/V1/carts/mine/shipping-information {}",
        r#"POST /graphql {"query":"mutation A { checkoutEmailUpdate { a } }"}"#,
        r#"POST /graphql {"operationName":"placeOrder","query":"query placeOrder { total }"}"#,
        "POST /store/carts/c_1/line-items {}",
        "POST /v1/payment_pages/cs_1/init",
        "POST /v1/sessions/CS1/setup",
        "POST /v2/checkout/orders {}",
        "POST /checkout_sessions/1 {}",
        "GET /checkout/total?a=1",
    ];
    for request in lines.map(request).iter().chain([&overridden]) {
        assert_eq!([effect(request, true, true), effect(request, false, true)], [Effect::Pass; 2], "{}", request.url);
    }
}

#[test]
fn an_unknown_write_is_judged_by_its_path_its_window_and_its_context() {
    let (checkout, other) = (request("POST /checkout/address street=1"), request("POST /api/x a=1"));
    assert_eq!([held(&checkout, true, false), held(&other, true, true)], [STEP; 2]);
    assert_eq!([effect(&checkout, false, false), effect(&other, true, false)], [Effect::Pass; 2]);
    assert_eq!(effect(&other, false, true), Effect::Refuse);
    assert_eq!(
        effect(&request("POST https://www.google-analytics.com/g/collect?en=purchase"), true, true),
        Effect::Drop
    );
    for line in [
        "POST /checkout/ action=place_order",
        "POST /checkout/confirm",
        "POST /api/orders {}",
        "POST /payments/collect n=4242424242424242",
        "POST /checkout/x \0\x01",
    ] {
        assert_eq!(held(&request(line), true, false), ORDER, "{line}");
    }
}

#[test]
fn in_a_checkout_a_navigation_with_a_query_counts_and_the_agents_own_only_with_an_order_word() {
    let go =
        |route, url: &str| held(&Request { route, ..request(&format!("GET {url}")) }, route == Route::Navigation, true);
    assert_eq!([go(Route::Navigation, "/next?a=1"), go(Route::OwnNavigation, "/next?action=buy")], [STEP, ORDER]);
    for (route, url) in [
        (Route::Navigation, "/next"),
        (Route::Navigation, "/back?code=1&state=2"),
        (Route::OwnNavigation, "/s?q=tea&order=price"),
    ] {
        assert_eq!(go(route, url), None, "{url}");
    }
}

#[test]
fn an_allowance_covers_one_orders_follow_ups_and_no_second_order() {
    let admits = |lines: &[&str]| {
        let mut allowance = Allowance::new(0);
        lines.iter().map(|line| allowance.admits(&Examined::new(&request(line), SHOP).unwrap(), 1)).collect::<Vec<_>>()
    };
    let card = "POST https://api.stripe.com/v1/tokens card[number]=4242424242424242";
    let paid =
        [card, "POST /v1/payment_intents/pi_1/confirm", "POST /?wc-ajax=checkout", "POST /status", "POST /status"];
    assert_eq!(admits(&paid), [true; 5]);
    assert_eq!(
        admits(&["POST /v1/payment_intents/pi_1/confirm", "POST /v1/payment_intents/pi_2/confirm"]),
        [true, false]
    );
    assert_eq!(admits(&["POST /api/x", "POST /api/x"]), [true, false]);
    assert_eq!(admits(&["POST /api/validate", "POST /api/checkout", "POST /api/checkout"]), [true, true, false]);
    assert_eq!(
        admits(&["POST /?wc-ajax=intent", "POST /?wc-ajax=checkout", "POST /checkout/status", "POST /checkout/status"]),
        [true; 4]
    );
    assert_eq!(admits(&["POST /orders", "GET /orders/123?thanks=1"]), [true; 2]);
    assert_eq!(
        admits(&["POST /checkout/pay", "POST /checkout/complete", "POST /?wc-ajax=checkout"]),
        [true, true, false]
    );

    let (mut allowance, poll) = (Allowance::new(0), Examined::new(&request("GET /status"), SHOP).unwrap());
    assert!(!allowance.admits(&poll, FOLLOW_UP_MS));
    allowance.challenge(CHALLENGE_MS - 2);
    assert!(allowance.admits(&poll, CHALLENGE_MS - 1) && !allowance.admits(&poll, CHALLENGE_MS));
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_situation_lets_a_plain_order_pass(line in prop::sample::select(&ORDER_CALLS[..]), flags in any::<[bool; 3]>()) {
        let (page, act) = (Page::default(), ActFacts::default());
        let situation = Situation { page: &page, act: flags[0].then_some(&act), in_context: flags[1], steps_approved: flags[2] };
        let effect = Examined::new(&request(line), SHOP).unwrap().judge(situation);
        prop_assert!(matches!(effect, Effect::Hold(HoldKind::Order, _)));
    }

    #[test]
    fn no_body_lets_an_unknown_write_pass_in_a_checkout(bytes in prop_oneof![any::<Vec<u8>>(), "[\\[\\]{}\":,=&%a4 ]{0,60}".prop_map(Vec::from)]) {
        let request = Request { body: Body::Bytes(bytes), ..request("POST /x") };
        prop_assert!(held(&request, true, true).is_some());
    }
}
