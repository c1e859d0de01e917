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
