//! Headers, the user agent, permissions and a slow network.

use crate::support::*;

#[test]
fn a_header_goes_only_to_the_present_origin_and_a_secret_in_it_never_comes_back() {
    let (site, other, jawb) = (Site::start(), Site::start(), Jawb::new().with_keyfile());
    site.reply("/moved", Reply::redirect(302, &other.url("/landed")));
    site.reply("/echo", Reply::new(200, "text/plain", "tiger-lily"));
    let page = format!(
        "<button onclick=\"fetch('/moved'); fetch('{}'); fetch('/echo').then((r) => r.text()).then((t) => innerText = `Got ${{t}}`)\">Go</button>",
        other.url("/direct")
    );
    let tab = jawb.open(&site.page("/", &page));
    assert_eq!(jawb.given(&format!("secret set api --origin {}", site.url("")), "tiger-lily")["ok"], true);
    let emulate = "emulate --header 'X-Tenant: demo' --header 'Authorization: Bearer vault:api' --user-agent Probe/1";
    assert_eq!(jawb.reason(emulate, "E_CONFIRMATION_REQUIRED"), "added_header");
    jawb.fails("emulate --header 'X-HTTP-Method-Override: POST' --yes", "E_USAGE");
    let answers = jawb.text(&format!("{emulate} --yes")) + &jawb.text("click --text Go") + &jawb.text("trace");
    assert_has(&answers, &["header authorization to", "Got ••••"]);
    assert_lacks(&answers, &["tiger-lily"]);
    let echo = site.first("/echo");
    assert_eq!(
        [echo.header("authorization"), echo.header("x-tenant"), echo.header("user-agent")],
        ["Bearer tiger-lily", "demo", "Probe/1"]
    );
    assert_eq!(jawb.reason("eval 1 --yes", "E_POLICY_DENIED"), "secret_in_tab");

    site.reply("/report.csv", Reply::new(200, "text/csv", "a,b"));
    jawb.ok(&format!("download {} --out report.csv", site.url("/report.csv")));
    jawb.ok(&format!("open {} --tab {tab}", site.page("/links", "<a href=/popup target=_blank>Pop</a>")));
    jawb.ok("click --text Pop");
    assert_eq!(
        [site.first("/report.csv").header("x-tenant"), site.first("/popup").header("x-tenant")],
        ["demo", "demo"]
    );

    other.reply("/detour", Reply::redirect(302, &site.url("/redirected")));
    let frame = other.page("/frame", &format!("<img src={}>", site.url("/framed")));
    for address in [site.page("/framing", &format!("<iframe src={frame}></iframe>")), other.url("/detour")] {
        jawb.ok(&format!("open {address} --tab {tab}"));
    }
    let tenants = ["/framing", "/framed", "/redirected"].map(|path| site.first(path).header("x-tenant").to_owned());
    assert_eq!(tenants, ["demo", "", ""]);

    jawb.ok(&format!("open {} --tab {tab}", other.page("/page", &format!("<img src={}>", site.url("/picture")))));
    for request in [other.first("/landed"), other.first("/direct"), other.first("/page"), site.first("/picture")] {
        assert_eq!([request.header("authorization"), request.header("x-tenant")], ["", ""], "{}", request.path);
    }
    assert_eq!(jawb.reason("emulate --header 'A: vault:api' --yes", "E_POLICY_DENIED"), "secret_origin_mismatch");
    jawb.ok(&format!("open {} --tab {tab}", site.url("/")));
    jawb.ok("emulate --header 'X-Tenant: default'");
    jawb.ok(&format!("open {} --tab {tab}", site.url("/after")));
    assert_eq!(site.first("/after").header("x-tenant"), "");
    jawb.ok("emulate --reset");
    jawb.ok(&format!("open {} --tab {tab}", site.url("/reset")));
    assert_eq!(site.first("/reset").header("authorization"), "");
}

#[test]
fn a_permission_and_a_slow_network_reach_the_page() {
    let (site, jawb) = visit("<h1>Here</h1>");
    let states = "Promise.all(['geolocation', 'camera'].map(async (name) => (await navigator.permissions.query({ name })).state))";
    let ask = || jawb.ok(&format!("eval \"{states}\" --yes"))["returned"].to_string();
    assert_eq!(jawb.reason("emulate --permission camera", "E_CONFIRMATION_REQUIRED"), "permission");
    jawb.ok("emulate --permission Geolocation,camera=denied --throttle slow-3g");
    assert_eq!(ask(), r#"["granted","denied"]"#);
    assert_eq!(
        jawb.ok("eval navigator.connection.effectiveType --yes")["returned"].as_str().map(|kind| kind.ends_with("2g")),
        Some(true)
    );
    jawb.ok("emulate --reset");
    assert_eq!(ask(), r#"["prompt","prompt"]"#);
    let granting = jawb.ok("emulate --permission camera --yes")["tab"].as_str().unwrap().to_owned();
    jawb.open(&site.url("/"));
    assert_eq!(ask(), r#"["prompt","granted"]"#);
    jawb.ok(&format!("close --tab {granting}"));
    until("the grant has ended with its tab", || (ask() == r#"["prompt","prompt"]"#).then_some(()));
    jawb.fails("emulate --permission local-network-access", "E_USAGE");
    jawb.fails("emulate --throttle fast", "E_USAGE");
}
