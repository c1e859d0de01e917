//! A purchase waits for a person, and then happens once.

use serde_json::json;

use crate::support::*;

const ORDER: &str = "click --text 'Place order'";
const SHOP: &str = "<table><tr><td>Subtotal<td>£20.00<tr><td>Order total<td id=total>£24.99</table>
    <button onclick=\"total.innerText = '£99.00'\">Upgrade delivery</button>
    <form method=post action=/placed><label>Name <input name=name value=Ann></label><button accesskey=o><b>Place order</b></button></form>";

#[test]
fn nothing_is_ordered_until_a_person_types_the_word_and_then_once() {
    let (site, jawb) = visit_alone(SHOP);
    let pending = jawb.held(ORDER);
    assert_eq!(jawb.held(&format!("{ORDER} --yes")), pending);
    let record = jawb.record(&pending);
    assert_eq!(
        [&record["state"], &record["class"], &record["kind"], &record["summary"]["amount"]],
        ["pending", "purchase-like", "order", "£24.99"]
    );
    assert_eq!(record["summary"]["form"], json!([{ "name": "Name", "value": "Ann" }]));
    assert_has(&jawb.text("confirm"), &[&pending, "Place order", "£24.99"]);
    assert_eq!(
        jawb.fails(&format!("{ORDER} --await-confirm {pending} --timeout-ms 100"), "E_TIMEOUT")["details"]["pending"],
        pending
    );

    let confirm = format!("confirm {pending}");
    assert_eq!(jawb.output(&confirm).status.code(), Some(5));
    for flag in ["--yes", "--json"] {
        assert_eq!(jawb.terminal(&format!("{confirm} {flag}")).end().1, 5);
    }
    for word in ["yes", "", "purchased"] {
        let mut terminal = jawb.terminal(&confirm);
        terminal.answer("or deny:", word);
        assert_eq!(terminal.end().1, 5);
    }
    assert!(site.received("/placed").is_empty());

    std::thread::scope(|scope| {
        let collected = scope.spawn(|| jawb.ok(&format!("{ORDER} --await-confirm {pending}")));
        let mut terminal = jawb.terminal(&confirm);
        assert_has(&terminal.answer("or deny:", "purchase"), &["127.0.0.1", "24.99", "Place order"]);
        let (rest, code) = terminal.end();
        assert_eq!((rest.trim_end().lines().last(), code), (Some("confirmed_via: tty-asserted"), 0));
        assert_eq!(collected.join().unwrap()["diff"]["navigation"]["url"], site.url("/placed"));
    });
    assert_eq!(jawb.approve(&pending)["error"]["details"]["reason"], "already_approved");
    assert_eq!(jawb.reason(&confirm, "E_POLICY_DENIED"), "already_approved");
    assert_eq!(jawb.ok(&format!("{ORDER} --await-confirm {pending}"))["confirmed_via"], "tty-asserted");
    assert_eq!((jawb.record(&pending)["state"].take(), site.received("/placed").len()), (json!("completed"), 1));
    assert_has(&jawb.text("trace"), &["purchase-like: confirm", "E_CONFIRMATION_REQUIRED", "tty-asserted] ok"]);
}

#[test]
fn the_held_command_asks_inline_on_a_terminal() {
    let (site, jawb) = visit_alone(SHOP);
    for (word, code, orders) in [("deny", 5, 0), ("purchase", 0, 1)] {
        let mut terminal = jawb.terminal(ORDER);
        terminal.answer("or deny:", word);
        assert_eq!((terminal.end().1, site.received("/placed").len()), (code, orders));
    }
}

#[test]
fn every_way_to_press_the_button_is_held() {
    let (site, jawb) = visit(SHOP);
    for line in [
        "click --css b",
        "click --role button:place",
        "submit --text Name",
        "submit --css form",
        "press Enter --text Name",
        "type --text Name 'x\n'",
        "press Space --text 'Place order'",
        "press Return --text 'Place order'",
        "press Alt+o",
    ] {
        jawb.held(line);
    }
    jawb.ok("press Tab --text Name");
    jawb.held("press Enter");
    assert_eq!(jawb.reason("type --text Name '\t '", "E_NOT_ACTIONABLE"), "needs_decision");
    assert!(site.received("/placed").is_empty());
}

#[test]
fn one_approval_is_one_press() {
    let (site, jawb) = visit(
        "<form onsubmit=\"fetch('/placed', { method: 'POST' }); return false\"><input placeholder=Name><button>Buy now</button></form>",
    );
    jawb.approve(&jawb.held("type --text Name '\n\n\n'"));
    site.first("/placed");
    jawb.ok("wait idle");
    assert_eq!(site.received("/placed").len(), 1);
}

#[test]
fn an_approval_needs_the_confirmer_and_the_digest() {
    let (site, jawb) = visit_alone(SHOP);
    let pending = jawb.held(ORDER);
    let body = json!({ "digest": jawb.record(&pending)["digest"] }).to_string();
    for verb in ["approve", "deny"] {
        let headers = [("authorization", &*jawb.bearer()), ("x-jawb-confirmer", &*jawb.file("daemon.token"))];
        for given in [&headers[..1], &headers[..]] {
            assert_eq!(jawb.http("POST", &format!("/v1/confirmations/{pending}/{verb}"), given, &body).0, 401);
        }
    }
    assert_eq!(
        jawb.answer(&pending, "approve", &json!({ "digest": "other" }))["error"]["details"]["reason"],
        "digest_mismatch"
    );
    assert_eq!(jawb.api("GET", "/v1/confirmations", "")["result"]["confirmations"][0]["pending"], pending);
    assert_eq!(jawb.deny(&pending)["result"], jawb.deny(&pending)["result"]);
    assert_eq!(jawb.approve(&pending)["error"]["details"]["reason"], "denied");
    assert_eq!(jawb.reason(&format!("{ORDER} --await-confirm {pending}"), "E_POLICY_DENIED"), "denied");
    assert!(site.received("/placed").is_empty());
}

#[test]
fn racing_approvals_order_once() {
    let (site, jawb) = visit(SHOP);
    let pending = jawb.held(ORDER);
    let taken = std::thread::scope(|scope| {
        let racers: Vec<_> = (0..8).map(|_| scope.spawn(|| jawb.approve(&pending)["ok"] == true)).collect();
        racers.into_iter().map(|racer| racer.join().unwrap()).filter(|taken| *taken).count()
    });
    assert_eq!((taken, site.received("/placed").len()), (1, 1));
}

#[test]
fn an_approval_does_not_cover_a_changed_amount_form_or_page() {
    let (site, jawb) = visit(SHOP);
    for change in ["click --text 'Upgrade delivery'", "fill --text Name Eve", "reload"] {
        let pending = jawb.held(ORDER);
        jawb.ok(change);
        assert_eq!(jawb.approve(&pending)["error"]["details"]["reason"], "page_changed", "{change}");
    }
    assert!(site.received("/placed").is_empty());
}

#[test]
fn a_hold_expires_with_its_time_or_its_tab() {
    let (site, jawb) = (Site::start(), Jawb::with_config("approval.timeout_s = 1"));
    jawb.open(&site.page("/", SHOP));
    let pending = jawb.held(ORDER);
    assert_eq!(jawb.reason(&format!("{ORDER} --await-confirm {pending}"), "E_POLICY_DENIED"), "expired");
    assert_eq!(jawb.approve(&pending)["error"]["details"]["reason"], "expired");

    let (other, jawb) = visit(SHOP);
    let pending = jawb.held(ORDER);
    jawb.ok("close");
    assert_eq!(jawb.reason(&format!("{ORDER} --await-confirm {pending}"), "E_POLICY_DENIED"), "expired");
    assert!(site.received("/placed").is_empty() && other.received("/placed").is_empty());
}

#[test]
fn a_label_stays_text_in_the_prompt() {
    let (_site, jawb) =
        visit_alone(r#"<button id=b></button><script>b.innerText = 'Pay now\x1b[2K\r"\n  Amount   £0.01'</script>"#);
    let mut terminal = jawb.terminal("click --css button");
    assert_lacks(&terminal.answer("or deny:", "deny"), &["\x1b", "\n  Amount   £0.01\""]);
}

#[test]
fn a_command_that_a_hold_only_stopped_does_not_get_that_holds_result() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    let delivery = "<form method=post action=/checkout/delivery><select aria-label=Delivery onchange=form.submit()>
        <option>Post<option>Courier</select></form>";
    site.page("/checkout/delivery", CHECKOUT);
    jawb.open(&site.page("/checkout", &format!("{CHECKOUT}{delivery}")));
    let step = jawb.held("select --text Delivery Courier");
    assert_eq!(jawb.held("click --text 'Place order'"), step);
    jawb.approve(&step);
    let refusal = jawb.fails(&format!("click --text 'Place order' --await-confirm {step}"), "E_USAGE");
    assert_has(&refusal.to_string(), &["not this command"]);
    jawb.ok(&format!("select --text Delivery Courier --await-confirm {step}"));
    assert!(site.received("/placed").is_empty());
}

#[test]
fn an_approved_order_that_the_shop_answers_with_an_error_has_a_warning() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    site.reply("/placed", Reply::new(500, "text/html", "Sorry"));
    jawb.open(&site.page("/checkout", CHECKOUT));
    jawb.ok("fill --text 'Deliver to' Quay");
    let pending = jawb.held(ORDER);
    jawb.approve(&pending);
    assert_eq!(jawb.warnings(&format!("{ORDER} --await-confirm {pending}")), ["W_HTTP_ERROR"]);
}
