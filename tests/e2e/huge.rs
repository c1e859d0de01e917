//! Pages that are very large, very deep or never at rest get a bounded answer or `E_LIMIT`.

use crate::support::*;

#[track_caller]
fn is_answered_or_refused(jawb: &Jawb, line: &str) {
    let envelope = jawb.envelope(&format!("{line} --timeout-ms 120000"));
    assert!(envelope["ok"] == true || envelope["error"]["code"] == "E_LIMIT", "{line}: {envelope}");
}

#[test]
fn a_million_nodes_give_a_default_observation() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let rows = format!("<div>{}</div>", "<p>Row <b>x</b>".repeat(500)).repeat(500);
    let url = site.page("/", &format!("<button onclick=\"innerText = 'Pressed'\">Top</button>{rows}"));
    jawb.ok(&format!("open {url} --timeout-ms 120000"));
    jawb.ok("wait idle --timeout-ms 120000");
    let page = jawb.text("observe");
    assert!(page.len() < 8192);
    assert_has(&page, &["[1] button \"Top\"", "Row x", "omitted"]);
    assert_has(&jawb.text("click 1 --timeout-ms 120000"), &["Pressed"]);
    is_answered_or_refused(&jawb, "observe --full");
    is_answered_or_refused(&jawb, "read");
}

#[test]
fn a_page_nested_ten_thousand_deep_is_answered() {
    let (site, jawb) = (Site::start(), Jawb::new());
    jawb.open(&site.page("/", &format!("{}<button onclick=fetch('/deep')>Bottom</button>", "<div>".repeat(10_000))));
    assert_has(&jawb.text("read"), &["Bottom"]);
    jawb.ok("click --text Bottom");
    assert_eq!(site.received("/deep").len(), 1);

    // The parser flattens what it nests past 512, and a script does not.
    let built = "<body><script>let at = document.body; for (let n = 0; n < 10000; n++) at = at.appendChild(document.createElement('div'));
        at.append('Bottom')</script>";
    is_answered_or_refused(&jawb, &format!("open {}", site.page("/built", built)));
    assert_has(&jawb.text(&format!("open {}", site.url("/next"))), &["Received"]);
}

#[test]
fn a_page_that_never_rests_can_be_read_and_used() {
    let (site, jawb) = visit_alone(
        "<button onclick=fetch('/pressed')>Stop</button><div id=feed></div><script>
        const churn = new MessageChannel(); let n = 0;
        churn.port1.onmessage = () => { feed.innerHTML = `<p>Tick ${n++}`.repeat(20); churn.port2.postMessage(0) };
        churn.port2.postMessage(0); setInterval(() => fetch('/poll'), 20)</script>",
    );
    assert_has(&jawb.text("observe --full"), &["Tick"]);
    assert_has(&jawb.text("read"), &["Tick"]);
    assert!(jawb.text("click --text Stop").len() < 8192);
    assert_eq!(site.received("/pressed").len(), 1);
}

#[test]
fn a_document_over_the_limit_is_stopped_and_its_start_is_given() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let filler = format!("<!--{}-->", "x".repeat(1 << 20)).repeat(40);
    let url = site.page("/", &format!("<h1>Top</h1>{filler}<h1>Bottom</h1>"));
    let answer = jawb.envelope(&format!("open {url} --timeout-ms 120000")).to_string();
    assert_has(&answer, &["Top", "W_TRUNCATED", "20 MB"]);
    assert_lacks(&answer, &["Bottom"]);
}

#[test]
fn a_large_document_that_has_arrived_but_is_slow_to_parse_is_stopped() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let _never = site.withhold("/slow.js", Reply::html(""));
    let filler = format!("<!--{}-->", "x".repeat(1 << 20)).repeat(5);
    let url = site.page("/", &format!("<h1>Top</h1>{filler}<script src=/slow.js></script><h1>Bottom</h1>"));
    let answer = jawb.envelope(&format!("open {url} --timeout-ms 18000")).to_string();
    assert_has(&answer, &["Top", "W_TRUNCATED", "4 MB"]);
    assert_lacks(&answer, &["Bottom"]);
}

#[test]
fn only_the_start_of_a_text_over_the_limit_is_kept() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let lines: String = (0..2_500_000).map(|number| format!("Line {number}\n")).collect();
    let url = site.reply("/long.txt", Reply::new(200, "text/plain", lines));
    for command in ["read", "open"] {
        let answer = jawb.envelope(&format!("{command} {url} --timeout-ms 120000")).to_string();
        assert_has(&answer, &["Line 1", "W_TRUNCATED", "20 MB"]);
    }
    assert_has(&jawb.text("observe --find 'Line 80000'"), &["Line 80001"]);
    assert_lacks(&jawb.text("observe --find 'Line 150000'"), &["Line 150001"]);
}

#[test]
fn a_page_of_too_many_elements_is_cut_to_its_start_however_it_gets_them() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let top = "<button onclick=fetch('/pressed')>Top</button><p>First words</p>";
    let sent = site.page("/sent", &format!("{top}{}<p>Last words", "<i>x</i> ".repeat(1_000_000)));
    let grow = "list.innerHTML = '<div>x</div>'.repeat(1e6) + '<p>Last words'";
    let scripted = site.page("/scripted", &format!("{top}<div id=list></div><script>{grow}</script>"));
    let later = site.page("/later", &format!("<button onclick=\"{grow}\">Grow</button>{top}<div id=list></div>"));
    let assert_cut = |command: &str| {
        let answer = jawb.envelope(&format!("{command} --timeout-ms 120000"));
        assert_eq!(answer["ok"], true, "{answer}");
        assert_has(&answer["warnings"].to_string(), &["W_TRUNCATED", "800,000 elements"]);
    };
    assert_cut(&format!("read {sent}"));
    jawb.open(&later);
    for command in ["click --text Grow".into(), format!("open {sent}"), format!("open {scripted}")] {
        assert_cut(&command);
        assert_has(&jawb.text("observe"), &["First words"]);
        assert_lacks(&jawb.text("observe --find words"), &["Last"]);
        jawb.ok("click --text Top");
    }
    assert_eq!(site.received("/pressed").len(), 3);
}

/// Enough bytes for the page's drawing to be paused. The parser then waits for `/slow.js`.
fn padding_and_slow_script() -> String {
    format!("<!--{}--><script src=/slow.js></script>", "x".repeat(3 << 20))
}

#[test]
fn a_large_page_within_the_limits_is_whole_and_its_scripts_and_anchors_work() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let release = site.withhold("/slow.js", Reply::new(200, "text/javascript", ""));
    let padding = padding_and_slow_script();
    let page = format!(
        "<!doctype html><div id=tall style=height:9000px>Start</div>{padding}
        <h2 id=end>The end</h2><input id=field aria-label=Name><p id=found></p>
        <script>found.append('Height ' + tall.offsetHeight);
        addEventListener('DOMContentLoaded', () => found.append(', text ' + tall.innerText));
        onscroll = () => scrollY > 8000 && found.after('At the anchor')</script>"
    );
    let url = site.page("/", &page);
    let opened = std::thread::scope(|scope| {
        let opening = scope.spawn(|| jawb.envelope(&format!("open {url}#end")).to_string());
        site.first("/slow.js");
        release();
        opening.join().unwrap()
    });
    assert_has(&opened, &["The end", "Height 9000, text Start"]);
    jawb.ok("wait 'text:At the anchor'");
    assert_lacks(&opened, &["W_TRUNCATED"]);
}

#[test]
fn the_gate_sees_a_large_checkout_that_is_still_being_parsed() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let _never = site.withhold("/slow.js", Reply::html(""));
    let checkout = "<input autocomplete=cc-number aria-label=Card>
        <button onclick=\"fetch('/rpc', { method: 'POST', body: 'KX9' })\">Next</button>";
    let url = site.page("/", &format!("{checkout}{}", padding_and_slow_script()));
    assert_has(&jawb.envelope(&format!("open {url}")).to_string(), &["Card", "W_STILL_LOADING"]);
    jawb.held("click --text Next");
    assert_eq!(site.count("KX9"), 0);
}
