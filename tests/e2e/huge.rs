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
fn a_large_document_that_has_arrived_is_not_stopped_for_a_slow_script() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let release = site.withhold("/slow.js", Reply::new(200, "text/javascript", ""));
    let filler = format!("<!--{}-->", "x".repeat(1 << 20)).repeat(5);
    let url = site.page("/", &format!("<h1>Top</h1>{filler}<script src=/slow.js></script><h1>Bottom</h1>"));
    let opened = jawb.envelope(&format!("open {url} --timeout-ms 40000")).to_string();
    assert_has(&opened, &["Top", "W_STILL_LOADING"]);
    assert_lacks(&opened, &["W_TRUNCATED"]);
    release();
    jawb.ok("wait text:Bottom");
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
    assert_has(&jawb.text("observe --find 'Line 1000'"), &["Line 1001"]);
    assert_lacks(&jawb.text("observe --find 'Line 250000'"), &["Line 250001"]);
}

const POSTING_BUTTON: &str = "<button onclick=\"fetch('/rpc', { method: 'POST', body: 'KX9' })\">Next</button>";
const CARD_FIELD: &str = "<input autocomplete=cc-number aria-label=Card>";
const FLOOD: &str = "list.innerHTML = '<div>x</div>'.repeat(1e6)";

/// With this many bytes and nodes, a page's drawing is paused. They are hidden, so that the test is quick.
fn heavy_padding(megabytes: usize) -> String {
    format!("<!--{}--><div hidden>{}</div>", "x".repeat(megabytes << 20), "<i>x</i>".repeat(80_000))
}

#[test]
fn a_page_of_too_many_elements_is_cut_to_its_start_however_it_gets_them() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let page = |middle: &str| format!("<a href=/next>Top</a><p>First words</p>{middle}<p>Last words");
    let sent = site.page("/sent", &page(&"<div>x</div>".repeat(1_000_000)));
    let scripted = site.page("/scripted", &page(&format!("<div id=list></div><script>{FLOOD}</script>")));
    let assert_is_cut = |command: &str| {
        let answer = jawb.envelope(&format!("{command} --timeout-ms 120000"));
        assert_eq!(answer["ok"], true, "{answer}");
        assert_has(&answer["warnings"].to_string(), &["W_TRUNCATED", "800,000 elements"]);
    };
    assert_is_cut(&format!("read {sent}"));
    for url in [sent, scripted] {
        assert_is_cut(&format!("open {url}"));
        assert_is_cut(&format!("screenshot --out {}", jawb.dir().join("cut.png").display()));
        assert_has(&jawb.text("observe"), &["First words"]);
        assert_lacks(&jawb.text("observe --find words"), &["Last"]);
        jawb.ok("click --text Top");
        std::fs::remove_file(jawb.dir().join("cut.png")).unwrap();
    }
    assert_eq!(site.received("/next").len(), 2);
}

#[test]
fn a_page_that_gets_too_many_elements_after_input_loses_only_most_of_the_new_ones() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let in_one_element = "list.innerHTML = '<div>' + '<p>x</p>'.repeat(9e5)";
    let row_by_row =
        "for (let n = 0; n < 9000; n++) list.insertAdjacentHTML('beforeend', '<p>' + '<i></i>'.repeat(100))";
    let then_moving_the_field = format!("{row_by_row}; document.body.append(who); old.textContent = 'Footer'");
    for (earlier, flood) in [FLOOD, in_one_element, &then_moving_the_field].into_iter().enumerate() {
        let report = "fetch(`/kept/${who.value}/${old.innerText}?${list.querySelectorAll('*').length}`)";
        jawb.open(&site.page(
            "/",
            &format!(
                "<button onclick=\"{flood}; setTimeout(() => {report})\">Grow</button>
                <div id=list></div><input id=who aria-label=Name><p id=old>Footer"
            ),
        ));
        jawb.ok("fill --text Name Casey");
        let answer = jawb.envelope("click --text Grow --timeout-ms 120000");
        assert_has(&answer["warnings"].to_string(), &["W_TRUNCATED", "800,000 elements"]);
        let report = until("the page has reported", || site.received("/kept/Casey/Footer").into_iter().nth(earlier));
        let kept: usize = report.path.rsplit('?').next().unwrap().parse().unwrap();
        assert!((10_000..50_000).contains(&kept), "{kept} elements are left of {flood}");
        jawb.ok("close");
    }
}

#[test]
fn a_write_of_a_page_that_was_cut_is_held() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let too_many = format!("<div id=list hidden></div><script>{FLOOD}</script>");
    for middle in [heavy_padding(30), too_many] {
        let url = site.page("/", &format!("{POSTING_BUTTON}{middle}"));
        assert_has(&jawb.envelope(&format!("open {url} --timeout-ms 60000")).to_string(), &["Next", "W_TRUNCATED"]);
        jawb.deny(&jawb.held("click --text Next"));
    }
    assert_eq!(site.count("KX9"), 0);
}

/// Opens a page whose parser waits for a script after `padding`, until the page has been through several frames.
fn open_with_slow_parser(padding: &str, rest: &str, fragment: &str) -> (Site, Jawb) {
    let (site, jawb) = (Site::start(), Jawb::new());
    let release = site.withhold("/slow.js", Reply::new(200, "text/javascript", ""));
    let count_frames =
        "<script>let left = 5; (function next() { left-- ? requestAnimationFrame(next) : fetch('/drawn') })()</script>";
    let start = "<input aria-label=Name autofocus><div id=tall style=height:9000px>Start</div>";
    let url =
        site.page("/", &format!("<!doctype html>{start}{padding}{count_frames}<script src=/slow.js></script>{rest}"));
    std::thread::scope(|scope| {
        let opening = scope.spawn(|| jawb.warnings(&format!("open {url}{fragment} --timeout-ms 120000")));
        site.first("/drawn");
        release();
        assert!(!opening.join().unwrap().contains(&"W_TRUNCATED".into()));
    });
    (site, jawb)
}

#[test]
fn a_page_that_is_large_only_in_bytes_is_drawn_as_usual() {
    let data = format!("<script type=application/json>{}</script>", "1".repeat(3 << 20));
    let probe = "<script>scrollTo(0, 3000); fetch(`/probe/${tall.innerText}/${scrollY}`)</script>";
    let (site, _jawb) = open_with_slow_parser(&data, probe, "");
    site.first("/probe/Start/3000");
}

#[test]
fn a_heavy_page_within_the_limits_is_whole_and_keeps_its_focus_and_its_anchor() {
    let end = "<h2 id=end>The end</h2><script>
        onload = () => fetch(`/loaded/${tall.innerText}/${document.activeElement.localName}`);
        onscroll = () => scrollY > 8000 && fetch('/anchor')</script>";
    let (site, jawb) = open_with_slow_parser(&heavy_padding(2), end, "");
    site.first("/loaded/Start/input");
    assert_has(&jawb.text("observe --find 'The end' --timeout-ms 120000"), &["heading \"The end\""]);

    let (site, _jawb) = open_with_slow_parser(&heavy_padding(2), end, "#end");
    site.first("/anchor");
}

#[test]
fn the_gate_sees_a_heavy_checkout_that_is_still_being_parsed() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let _never = site.withhold("/slow.js", Reply::html(""));
    let url =
        site.page("/", &format!("{CARD_FIELD}{POSTING_BUTTON}{}<script src=/slow.js></script>", heavy_padding(2)));
    assert_has(&jawb.envelope(&format!("open {url}")).to_string(), &["Card", "W_STILL_LOADING"]);
    jawb.held("click --text Next");
    assert_eq!(site.count("KX9"), 0);
}
