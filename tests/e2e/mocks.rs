//! A mock answers in place of the server. It is as strong as a script, and is treated as one.

use crate::support::*;

const PAGE: &str = "<button onclick=\"fetch(to.value, { headers: { 'x-a': 'b' } })
    .then(async (r) => `${r.status} ${r.headers.get('content-type')} ${await r.text()}`, () => 'Failed')
    .then((text) => out.textContent = text)\">Load</button><input id=to aria-label=To value=/api/items><p id=out>";

#[test]
fn a_mock_answers_aborts_or_delays_for_one_tab_after_a_confirm() {
    let (site, jawb) = visit(PAGE);
    site.reply("/api/items", Reply::new(200, "text/plain", "Real"));
    jawb.write("items.json", "\u{FEFF}[\"Tea\"]");
    assert_eq!(jawb.reason("mock add /api/* --body @items.json", "E_CONFIRMATION_REQUIRED"), "script");
    assert_has(&jawb.text("mock"), &["no mocks"]);
    jawb.ok("mock add /api/* --body @items.json --yes");
    let answer = jawb.envelope("click --text Load").to_string();
    assert_has(&answer, &["200 application/json", "Tea", "W_MOCKED"]);
    // No other origin is allowed here, and the request would need a preflight.
    jawb.ok("fill --text To https://api.example/api/items");
    jawb.ok("mock add api.example/* --status 503 --yes");
    assert_has(&jawb.text("click --text Load"), &["503"]);
    jawb.ok("fill --text To /api/items");
    jawb.ok("mock add api/* --abort --yes");
    assert_has(&jawb.text("click --text Load"), &["Failed"]);
    assert_eq!(site.count("/api/items"), 0);
    jawb.ok("mock add /api/* --delay-ms 300 --yes");
    assert_has(&jawb.text("click --text Load"), &["Real"]);
    assert_has(&jawb.text("mock list"), &["answers 503 with 0 bytes (hits: 1)", "after 300 ms (hits: 1)"]);
    jawb.fails("mock add /a --yes", "E_USAGE");
    jawb.fails("mock add /a --abort --status 500 --yes", "E_USAGE");
    assert_eq!(jawb.reason("handoff --reason Sign", "E_POLICY_DENIED"), "script_in_page");

    jawb.ok("mock add /checkout --yes --body '<h1>Checkout</h1><p>Total $1<form method=post action=/placed><button>Place order'");
    let tab = jawb.ok("mock list")["tab"].as_str().unwrap().to_owned();
    jawb.ok(&format!("open {} --tab {tab}", site.url("/checkout")));
    assert_eq!(jawb.record(&jawb.held("click --text 'Place order'"))["summary"]["mocked"], true);
    jawb.ok("mock clear");
    assert_eq!(jawb.warnings("observe").last().unwrap(), "W_MOCKED");
    assert!(!jawb.warnings(&format!("open {} --tab {tab}", site.url("/"))).contains(&"W_MOCKED".into()));
    assert_has(&jawb.text("click --text Load"), &["Real"]);
}

#[test]
fn a_delayed_answer_is_dropped_once_its_mock_has_been_removed() {
    let (site, jawb) = visit(PAGE);
    jawb.ok("mock add /api/* --body Mocked --delay-ms 8000 --yes");
    assert!(jawb.warnings("click --text Load").contains(&"W_STILL_LOADING".into()));
    jawb.ok("mock clear");
    jawb.ok("wait text:Failed");
    assert_eq!(site.count("/api/items"), 0);
}

/// `shop.test` is no loopback name. The daemon has a hosts file of its own, which leads it to the test's server.
#[test]
fn nothing_is_bought_in_a_mocked_tab_that_is_not_on_loopback_and_no_secret_meets_a_mock() {
    let (site, mut jawb) = (Site::start(), Jawb::new());
    jawb.write("hosts", "127.0.0.1 shop.test\n");
    let with_hosts = ["unshare", "-rm", "sh", "-c", "mount --bind hosts /etc/hosts && exec \"$@\"", "sh"];
    jawb.prefix = with_hosts.map(String::from).into();
    std::fs::write(jawb.dir().join("config.toml"), "egress.allow = ['127.0.0.1', 'shop.test']").unwrap();
    let (jawb, shop) = (jawb.with_keyfile(), site.url("").replace("127.0.0.1", "shop.test"));
    site.page("/", "<h1>Shop</h1><input aria-label=Word>");
    site.page("/checkout", CHECKOUT);
    site.page("/opener", "<button onclick=\"window.open('/checkout')\">Pop</button>");
    jawb.open(&format!("{shop}/checkout"));
    assert_eq!(jawb.reason("mock add /price --body 1 --yes", "E_POLICY_DENIED"), "mock_in_checkout");
    jawb.ok("close");

    let tab = jawb.ok(&format!("open {shop} --incognito"))["tab"].as_str().unwrap().to_owned();
    jawb.ok("mock add */other --body Mocked --yes");
    assert_lacks(&jawb.text(&format!("open {} --tab {tab}", site.url("/other"))), &["Mocked"]);
    jawb.ok(&format!("open {shop}/checkout --tab {tab}"));
    jawb.ok("fill --text Deliver Ann");
    assert_eq!(jawb.reason("click --text 'Place order'", "E_POLICY_DENIED"), "mock_in_checkout");
    assert_eq!((site.count("/placed"), jawb.pending().len()), (0, 0));

    assert_eq!(jawb.given(&format!("secret set word --origin {shop}"), "tiger-lily")["ok"], true);
    jawb.ok(&format!("open {shop}/ --tab {tab}"));
    let fill = "fill --text Word --secret-ref vault:word --yes";
    assert_eq!(jawb.reason(fill, "E_POLICY_DENIED"), "script_in_page");
    jawb.ok("mock clear");
    jawb.ok("reload");
    let second = jawb.ok(&format!("open {shop}/opener --incognito"))["tab"].as_str().unwrap().to_owned();
    jawb.ok("mock add */other --body Mocked --yes");
    let popup = jawb.ok("click --text Pop")["diff"]["opened_tabs"][0]["tab"].as_str().unwrap().to_owned();
    jawb.ok(&format!("fill --text Deliver Ann --tab {popup}"));
    let order = format!("click --text 'Place order' --tab {popup}");
    assert_eq!(jawb.reason(&order, "E_POLICY_DENIED"), "mock_in_checkout", "its opener can script a popup");
    jawb.ok(&format!("close --tab {second}"));
    jawb.ok(&format!("open {shop}/ --tab {tab}"));
    jawb.ok(fill);
    assert_eq!(jawb.reason("mock add /a --body b --yes", "E_POLICY_DENIED"), "secret_in_tab");
}
