//! Held requests, payment context, steps, and what follows an approved order.

use serde_json::json;

use crate::support::*;

const CARD: &str = "<input autocomplete=cc-number placeholder=Card>";

fn posting(label: &str, path: &str) -> String {
    format!(
        "<button onclick=\"fetch('{path}', {{ method: 'POST' }}).then(() => this.after('Sent'), () => this.after('Failed'))\">{label}</button>"
    )
}

#[test]
fn a_whole_checkout_asks_twice_and_the_second_time_shows_the_total() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    let step = |path: &str, next: &str, more: &str| {
        site.reply(&format!("{path}/send"), Reply::redirect(303, next));
        site.page(path, &format!("<form method=post action={path}/send>{more}<button>Continue</button></form>"))
    };
    step("/checkout/address", "/checkout/last", "<input name=street>");
    step(
        "/checkout/last",
        "/thanks",
        "<p>Subtotal $20.00</p><p>Total $24.99</p><input type=hidden name=action value=place_order>",
    );
    jawb.open(&step("/checkout", "/checkout/address", "<input name=email>"));
    let mut terminal = jawb.terminal("click --text Continue");
    assert_has(&terminal.answer("or deny:", "steps"), &["a step in a checkout"]);
    assert_eq!(terminal.end().1, 0);
    jawb.ok("click --text Continue");

    let pending = jawb.held("click --text Continue");
    let record = jawb.record(&pending);
    assert_eq!([&record["kind"], &record["summary"]["amount"]], ["order", "$24.99"]);
    assert_eq!(
        jawb.answer(&pending, "approve", &json!({ "digest": record["digest"], "steps": true }))["error"]["code"],
        "E_USAGE"
    );
    assert!(site.received("/checkout/last/send").is_empty());
    jawb.approve(&pending);
    assert_eq!((site.received("/checkout/last/send").len(), site.received("/thanks").len()), (1, 1));
}

#[test]
fn one_acts_steps_are_one_hold_and_its_approval_covers_no_other_act() {
    let (site, jawb) = visit(
        "<p>Total $9</p><button onclick=\"['a', 'b'].forEach((step) => fetch('/checkout/' + step, { method: 'POST' }))\">Next</button>",
    );
    let pending = jawb.held("click --text Next");
    assert_eq!(jawb.held("click --text Next"), pending);
    let record = jawb.record(&pending);
    assert_eq!([&record["kind"], &record["action"], &record["summary"]["amount"]], ["step", "click", "$9"]);
    jawb.approve(&pending);
    assert_eq!(jawb.ok(&format!("click --text Next --await-confirm {pending}"))["confirmed_via"], "tty-asserted");
    assert_eq!([site.count("/checkout/a"), site.count("/checkout/b")], [1, 1]);
    assert_ne!(jawb.held("click --text Next"), pending);
}

#[test]
fn while_a_navigation_is_held_observe_answers_from_memory_and_a_denial_keeps_what_was_typed() {
    let (site, jawb) = visit_alone(&format!(
        "{CARD}<form id=f method=post action=/rpc><input name=n placeholder=Name></form><a href=# onclick=f.submit()>Next</a>"
    ));
    jawb.ok("fill --text Name Ann");
    let pending = jawb.held("click --text Next");
    let observed = jawb.envelope("observe");
    assert_has(&observed.to_string(), &["Ann", "W_HOLD_PENDING", "last seen"]);
    assert_eq!(jawb.held("read"), pending);
    jawb.deny(&pending);
    assert_eq!(jawb.ok("type --text Name a")["value"], "Anna");
    assert!(site.received("/rpc").is_empty());
    jawb.approve(&jawb.held("click --text Next"));
    assert_eq!(site.first("/rpc").body, "n=Anna");
}

#[test]
fn a_checkout_belongs_to_the_session_and_the_site_and_covers_only_pages_with_a_total() {
    let (site, jawb) = visit_alone(CARD);
    let posts = "<script>fetch('/rpc', { method: 'POST' }).then(() => document.body.append('Sent'))</script>";
    let with_total = format!("<p>Total $5</p>{posts}");
    jawb.envelope(&format!("open {}", site.page("/other", &with_total)));
    let step = jawb.next_hold();
    assert_eq!((jawb.record(&step)["kind"].take(), site.count("/rpc")), (json!("step"), 0));
    jawb.deny(&step);
    let elsewhere = Site::start();
    for (url, flags) in [
        (site.url("/other"), "--incognito"),
        (elsewhere.page("/", &with_total), ""),
        (site.page("/news", &format!("<p>News</p>{posts}")), ""),
    ] {
        jawb.ok(&format!("open {url} {flags}"));
        jawb.ok("wait text:Sent");
    }

    jawb.ok(&format!("open {}", site.url("/search?q=tea")));
    let open = format!("open {}", site.url("/go?action=place_order"));
    let pending = jawb.held(&open);
    assert_eq!(jawb.held(&open), pending);
    assert!(site.received("/go").is_empty());
    jawb.approve(&pending);
    assert_eq!(jawb.ok(&format!("{open} --await-confirm {pending}"))["title"], "Received");
}

#[test]
fn a_checkout_path_without_a_price_or_an_address_ends_on_leaving_it() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    for (content, lasts) in [("How to take payments", false), ("Total $5", true)] {
        site.page("/notes", &format!("<p>Total $5</p>{}", posting("Save", "/rpc")));
        jawb.open(&site.page("/checkout", &format!("<p>{content}</p><a href=/notes>Leave</a>")));
        jawb.ok("click --text Leave");
        assert_eq!(jawb.envelope("click --text Save")["ok"], !lasts);
    }
}

#[test]
fn a_form_that_a_checkout_page_sends_while_it_loads_is_held() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    let page =
        "<form id=f method=post action=/rpc><input type=hidden name=sku value=1></form><script>f.submit()</script>";
    jawb.envelope(&format!("open {}", site.page("/checkout/wait", page)));
    jawb.next_hold();
    assert_eq!(site.count("/rpc"), 0);
}

#[test]
fn a_held_order_is_not_sent_once_its_page_shows_another_total() {
    let quantity = "<input aria-label=Quantity oninput=\"total.innerText = 'Total $50'\">";
    let (site, jawb) = visit(&format!("{CARD}<p id=total>Total $5</p>{quantity}{}", posting("Next", "/rpc")));
    let pending = jawb.held("click --text Next");
    assert_eq!(jawb.record(&pending)["summary"]["amount"], "$5");
    jawb.ok("fill --text Quantity 10");
    jawb.approve(&pending);
    assert_eq!(jawb.reason(&format!("click --text Next --await-confirm {pending}"), "E_POLICY_DENIED"), "page_changed");
    assert_eq!(site.count("/rpc"), 0);
}

#[test]
fn a_hold_that_comes_after_its_act_is_announced_once() {
    let (site, jawb) = visit_alone(
        "<script>const s = new EventSource('/push'); s.onmessage = () => { s.close(); fetch('/?wc-ajax=checkout', { method: 'POST' }) }</script>",
    );
    let release = site.withhold("/push", Reply::new(200, "text/event-stream", "data: go\n\n"));
    jawb.ok("reload");
    release();
    let pending = jawb.next_hold();
    assert_eq!([jawb.warnings("observe"), jawb.warnings("observe")], [vec!["W_HOLD_PENDING"], vec![]]);
    jawb.approve(&pending);
    assert_eq!(site.count("wc-ajax"), 1);
    assert_has(&jawb.text("trace"), &[&format!("{pending}, tty-asserted] ok")]);
}

#[test]
fn an_orders_follow_ups_pass_a_second_order_is_held_and_a_new_act_ends_the_allowance() {
    let (site, jawb) = visit_alone(&format!(
        "{CARD}<iframe id=bank hidden></iframe>{}<button onclick=\"pay()\">Pay now</button><script>const post = (path) => fetch(path, {{ method: 'POST' }});
         async function pay() {{ await post('/v1/payment_intents/pi_1/confirm'); bank.src = 'OTHER/bank?id=1'; bank.hidden = false }}
         onmessage = async () => {{ await post('/status'); await post('/status'); await post('/v1/payment_intents/pi_2/confirm') }}</script>",
        posting("Save", "/rpc"),
    ));
    site.page("/bank", "<button onclick=\"fetch('/challenge', { method: 'POST' }).then(() => parent.postMessage(1, '*'))\">It is me</button>");
    jawb.approve(&jawb.held("click --text 'Pay now'"));
    jawb.ok("wait 'text:It is me'");
    jawb.envelope("click --text 'It is me'");
    jawb.deny(&jawb.next_hold());
    assert_eq!(["pi_1", "/challenge", "/status", "pi_2"].map(|mark| site.count(mark)), [1, 1, 2, 0]);
    jawb.held("click --text Save");
}

#[test]
fn a_tabs_socket_traffic_is_one_hold_and_a_denial_cuts_it() {
    let (site, jawb) = visit(&format!(
        "{CARD}<button onclick=\"for (const path of ['/a', '/b']) new WebSocket('ws://' + location.host + path).onclose = () => this.after('Cut ')\">Next</button>"
    ));
    jawb.deny(&jawb.held("click --text Next"));
    jawb.ok("wait 'text:Cut Cut'");
    assert!(site.received("/a").is_empty() && site.received("/b").is_empty());
}

#[test]
fn any_dialog_in_a_checkout_needs_a_person_to_be_accepted() {
    let (site, jawb) = visit(&format!("{CARD}<button onclick=\"fetch('/answer/' + confirm('Sure?'))\">Next</button>"));
    jawb.ok("click --text Next");
    let pending = jawb.held("click --text Next --dialog accept");
    assert_eq!(jawb.record(&pending)["summary"]["dialog"], "Sure?");
    jawb.deny(&pending);
    until("it is dismissed", || (site.count("/answer/false") == 2).then_some(()));
    assert_eq!(site.count("/answer/true"), 0);
}

#[test]
fn an_agent_that_waits_for_the_page_does_not_keep_an_approved_act_from_running() {
    let (_site, jawb) = visit_alone(&posting("Buy now", "/rpc"));
    let pending = jawb.held("click --text Buy");
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| jawb.ok("wait text:Sent"));
        assert_eq!(jawb.approve(&pending)["result"]["state"], "completed");
        waiting.join().unwrap();
    });
}

#[test]
fn a_held_request_is_not_sent_once_the_gate_denies() {
    let (site, jawb) = visit_alone(&posting("Next", "/checkout/x"));
    let pending = jawb.held("click --text Next");
    jawb.ok("config set purchase.gate deny");
    jawb.approve(&pending);
    assert_eq!(
        jawb.reason(&format!("click --text Next --await-confirm {pending}"), "E_POLICY_DENIED"),
        "purchase_denied"
    );
    assert!(site.received("/checkout/x").is_empty());
}

#[test]
fn the_gate_can_deny_or_allow_and_standard_detection_has_no_context() {
    let (site, jawb) = (Site::start(), Jawb::with_config("profiles.default.purchase.gate = 'deny'"));
    let url = site.page(
        "/",
        &[CARD.into(), posting("Buy now", "/buy"), posting("Next", "/checkout/x"), posting("Save", "/rpc")].concat(),
    );
    jawb.open(&url);
    for label in ["Buy", "Next", "Save"] {
        assert_eq!(jawb.reason(&format!("click --text {label} --yes"), "E_POLICY_DENIED"), "purchase_denied");
    }
    assert!(jawb.pending().is_empty());
    jawb.ok(&format!("open {url} --incognito"));
    jawb.deny(&jawb.held("click --text Buy"));
    jawb.weaken("purchase.detection standard");
    jawb.ok("click --text Save");
    jawb.deny(&jawb.held("click --text Next"));
    assert_eq!(["/buy", "/checkout", "/rpc"].map(|mark| site.count(mark)), [0, 0, 1]);
    jawb.weaken("purchase.gate allow");
    for label in ["Buy", "Next"] {
        assert_eq!(jawb.warnings(&format!("click --text {label}")), ["W_PURCHASE_UNGATED"]);
    }
    assert_eq!(["/buy", "/checkout"].map(|mark| site.count(mark)), [1, 1]);
}

#[test]
fn reloading_the_answer_to_an_order_does_not_order_again() {
    let (site, jawb) = visit("<form method=post action=/rpc><button>Buy now</button></form>");
    jawb.approve(&jawb.held("click --text Buy"));
    jawb.deny(&jawb.held("reload"));
    assert_eq!(site.received("/rpc").len(), 1);
}

#[test]
fn an_order_at_one_shop_covers_none_at_the_next() {
    let other = Site::start();
    let (_site, jawb) =
        visit(&format!("<a href={}>Buy now</a>", other.page("/", &posting("Next", "/?wc-ajax=checkout"))));
    jawb.approve(&jawb.held("click --text Buy"));
    jawb.held("click --text Next");
    assert_eq!(other.count("wc-ajax"), 0);
}

#[test]
fn a_dialog_that_waits_with_its_acts_order_is_accepted_with_it() {
    let (site, jawb) = visit(&format!(
        "{CARD}<button onclick=\"fetch('/rpc', {{ method: 'POST' }}); fetch('/answer/' + confirm('Sure?'))\">Next</button>"
    ));
    jawb.approve(&jawb.held("click --text Next --dialog accept"));
    until("both have gone", || (site.count("/rpc") == 1 && site.count("/answer/true") == 1).then_some(()));
}

#[test]
fn eval_needs_a_confirm_and_what_it_buys_is_held_as_an_order() {
    let (site, jawb) = visit(&format!("{}<script>const answer = {{ n: 42 }}</script>", posting("Buy now", "/rpc")));
    assert_eq!(jawb.fails("eval answer", "E_CONFIRMATION_REQUIRED")["details"]["class"], "script");
    assert_eq!(jawb.ok("eval answer --yes")["returned"], json!({ "n": 42 }));
    let pending = jawb.held("eval 'const b = document.querySelector(`button`); b.innerText = `Wait`; b.click()' --yes");
    assert_eq!((jawb.record(&pending)["kind"].take(), site.count("/rpc")), (json!("order"), 0));
    jawb.approve(&pending);
    assert_eq!(site.count("/rpc"), 1);

    jawb.open(&site.page("/plain", "<script>const answer = { n: 42 }</script>"));
    for script in ["answer", "await Promise.resolve(answer)", "Promise.resolve(answer)"] {
        assert_eq!(jawb.ok(&format!("eval '{script}' --yes"))["returned"], json!({ "n": 42 }));
    }
    assert_has(jawb.fails("eval 'nothing()' --yes", "E_NO_EFFECT")["message"].as_str().unwrap(), &["ReferenceError"]);
}

#[test]
fn a_write_is_held_while_a_visible_frame_does_not_answer() {
    let (site, jawb) = (Site::start(), Jawb::new());
    // The synchronous request keeps the frame's process from answering, and uses no processor time.
    let _never = site.withhold("/never", Reply::html(""));
    let frame = "<p>Framed</p><script>onmessage = () => {
        const request = new XMLHttpRequest(); request.open('GET', '/never', false); request.send() }</script>";
    let frame = site.page("/frame", frame).replace("127.0.0.1", "localhost");
    let go = "frames[0].postMessage(0, '*'); fetch('/wait').then(() => fetch('/rpc', { method: 'POST', body: 'KX9' }))";
    let release = site.withhold("/wait", Reply::html(""));
    jawb.open(&site.page("/", &format!("<iframe src={frame}></iframe><button onclick=\"{go}\">Continue</button>")));
    jawb.ok("wait text:Framed");
    std::thread::scope(|scope| {
        scope.spawn(|| jawb.envelope("click --text Continue"));
        site.first("/never");
        release();
    });
    let hold = jawb.next_hold();
    assert_eq!(site.count("KX9"), 0);
    assert_has(&jawb.record(&hold)["summary"].to_string(), &["/rpc"]);
}

#[test]
fn a_frame_that_waits_for_another_document_gets_no_write_held() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let _never = site.withhold("/next", Reply::html(""));
    let frame = "<p>Framed</p><script>onmessage = () => { location = '/next'; parent.postMessage(0, '*') }</script>";
    let frame = site.page("/frame", frame).replace("127.0.0.1", "localhost");
    let go = "frames[0].postMessage(0, '*'); onmessage = () => fetch('/rpc', { method: 'POST' })";
    jawb.open(&site.page("/", &format!("<iframe src={frame}></iframe><button onclick=\"{go}\">Continue</button>")));
    jawb.ok("wait text:Framed");
    jawb.ok("click --text Continue --timeout-ms 60000");
    site.assert_arrives("/rpc", 1);
}

#[test]
fn a_card_field_counts_in_a_new_frame_that_has_no_address() {
    let site = Site::start();
    let jawb = Jawb::new();
    let page_that_fills = |filling: &str| {
        format!(
            "<button onclick=go()>Continue</button><script>function go() {{
                const {{ body }} = document.body.appendChild(document.createElement('iframe')).contentDocument;
                const field = '<label>Card number <input autocomplete=cc-number></label>';
                {filling};
                fetch('/rpc', {{ method: 'POST' }});
            }}</script>"
        )
    };
    jawb.open(&site.page("/empty", &page_that_fills("")));
    jawb.ok("click --text Continue");
    site.assert_arrives("/rpc", 1);

    for filling in ["body.innerHTML = field", "body.attachShadow({ mode: 'open' }).innerHTML = field"] {
        let shop = Site::start();
        let jawb = Jawb::new();
        jawb.open(&shop.page("/filled", &page_that_fills(filling)));
        jawb.held("click --text Continue");
        assert_eq!(shop.count("/rpc"), 0, "{filling}");
    }
}
