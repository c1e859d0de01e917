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

    jawb.ok(&format!("open {} --tab {tab}", other.page("/page", &format!("<img src={}>", site.url("/picture")))));
    for request in [other.first("/landed"), other.first("/direct"), other.first("/page"), site.first("/picture")] {
        assert_eq!([request.header("authorization"), request.header("x-tenant")], ["", ""], "{}", request.path);
    }
    assert_eq!(jawb.reason("emulate --header 'A: vault:api' --yes", "E_POLICY_DENIED"), "secret_origin_mismatch");
    jawb.ok("emulate --reset");
    jawb.ok(&format!("open {} --tab {tab}", site.url("/after")));
    assert_eq!(site.first("/after").header("x-tenant"), "");
}

#[test]
fn a_permission_and_a_slow_network_reach_the_page() {
    let (_site, jawb) = visit("<h1>Here</h1>");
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
    jawb.fails("emulate --permission local-network-access", "E_USAGE");
    jawb.fails("emulate --throttle fast", "E_USAGE");
}
