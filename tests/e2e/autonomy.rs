//! Autonomy, and the rules that beat it.

use serde_json::json;

use crate::support::*;

const FORM: &str = "<form method=post action=/sent><input aria-label=Name><button>Send</button></form><input type=password aria-label=Password>";

#[test]
fn autonomy_is_a_weakening_that_confirms_by_itself_and_never_buys() {
    let (site, jawb) = visit_alone(&format!("{FORM}{}", CHECKOUT.replace(" required", "")));
    let pending = jawb.held("config set approval.autonomous true");
    jawb.fails("fill --text Password x", "E_CONFIRMATION_REQUIRED");
    jawb.approve(&pending);
    assert_eq!(jawb.ok("fill --text Password x")["confirmed_via"], "autonomous");
    assert_eq!(jawb.ok("trace --last 1")["steps"][0]["confirmed_via"], "autonomous");
    jawb.held("click --text 'Place order'");
    assert!(site.received("/placed").is_empty());
}

#[test]
fn a_rule_holds_an_act_for_a_person_whatever_else_would_confirm_it_and_outlasts_its_removal() {
    let (site, jawb) = visit_alone(FORM);
    jawb.weaken("approval.autonomous true");
    jawb.ok("config set approval.always_confirm credential,submit@127.0.0.1");
    jawb.ok("fill --text Name Ada");
    jawb.deny(&jawb.held("fill --text Password x --yes"));
    jawb.deny(&jawb.held("press Enter --text Name"));
    jawb.deny(&jawb.held("eval 'document.forms[0].submit()' --yes"));
    let pending = jawb.held("click --text Send --yes");
    assert!(jawb.record(&pending)["expires_in_ms"].as_u64() > Some(25 * 60_000) && site.received("/sent").is_empty());
    let online = jawb_sdk::Client::new(jawb.dir()).desk().unwrap().next().unwrap();
    assert!((4 * 60_000..=5 * 60_000).contains(&online.holds[0].expires_in_ms));
    let mut terminal = jawb.terminal(&format!("confirm {pending}"));
    assert_has(&terminal.answer("Type approve to approve", "approve"), &["always confirm", "submit@127.0.0.1", "Send"]);
    assert_eq!((terminal.end().1, site.received("/sent").len()), (0, 1));

    assert_eq!((jawb.reason("reload", "E_POLICY_DENIED").as_str(), site.received("/sent").len()), ("resend", 1));

    // That approval was of no order, so the page has no allowance.
    jawb.open(&site.page(
        "/pay",
        "<button onclick=\"fetch('/api/orders', { method: 'POST', body: 'card=4111111111111111' })\">Next</button>",
    ));
    jawb.held("click --text Next");

    jawb.configure("");
    jawb.ok("daemon restart");
    jawb.open(&site.url("/"));
    jawb.held("click --text Send");
    jawb.weaken("approval.always_confirm []");
    jawb.ok("click --text Send");
}

#[test]
fn a_rule_on_a_tool_or_a_download_lets_one_call_through_for_each_approval() {
    let (site, jawb) =
        (Site::start(), Jawb::with_config("approval.always_confirm = ['tool:com.example.a.*', 'download@127.0.0.1']"));
    jawb.workflow("a", "", "effect = 'read'\nsteps = [{ open = '{{input.url}}' }]");
    let call = format!("tool call a.go --input '{}'", json!({ "url": site.page("/", "<p>Hello") }));
    let file = site.reply("/a.txt", Reply::new(200, "text/plain", "a").header("content-disposition", "attachment"));
    for (line, path) in [(call, "/"), (format!("download {file} --out a.txt"), "/a.txt")] {
        let pending = jawb.held(&format!("{line} --yes"));
        assert!(site.received(path).is_empty());
        assert_has(&jawb.record(&pending)["summary"].to_string(), &[&site.url(path)]);
        jawb.approve(&pending);
        jawb.ok(&format!("{line} --await-confirm {pending}"));
        assert_ne!(jawb.held(&line), pending);
        assert_eq!(site.received(path).len(), 1);
    }
}

#[test]
fn a_rule_on_navigation_holds_a_link_and_one_approval_covers_a_read_under_two_rules() {
    let (site, jawb) = visit_alone("<a href=OTHER/far>Far</a> <a href=/near>Near</a>");
    jawb.ok("config set approval.always_confirm navigate@localhost");
    let link = jawb.held("click --text Far");
    assert_eq!(jawb.record(&link)["class"], "escalated");
    jawb.deny(&link);
    assert!(site.received("/far").is_empty());
    jawb.ok("click --text Near");

    jawb.ok("config set approval.always_confirm navigate@localhost,navigate,read");
    let read = format!("read {}", site.page("/news", "<body><script>document.body.append('Made by script')</script>"));
    let pending = jawb.held(&read);
    jawb.approve(&pending);
    assert_has(&jawb.text(&format!("{read} --await-confirm {pending}")), &["Made by script"]);
    assert_ne!(jawb.held(&read), pending);
}

#[test]
fn a_rule_on_a_host_is_tested_against_where_the_command_goes() {
    let (site, jawb) = visit_alone("<img src=OTHER/logo.svg width=90 height=90 alt=Logo>");
    jawb.ok("config set approval.always_confirm read@localhost,download@localhost");
    jawb.held(&format!("media {}", jawb.ok("media")["media"][0]["id"]));
    jawb.held(&format!("observe {}", site.url("/far").replace("127.0.0.1", "localhost")));
    assert!(site.received("/far").is_empty());
}
