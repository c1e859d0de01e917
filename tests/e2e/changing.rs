//! After a change, jawb walks only the parts that it can have affected. The result is that of a whole walk.

use serde_json::{Value, json};

use crate::support::*;

/// Runs `changing.html`, which loads two copies of the page script, and returns how many of its walks were partial.
fn compare_walks(site: &Site, jawb: &Jawb, query: &str) -> u64 {
    let earlier = site.received("/report").len();
    let url = site.page("/", include_str!("../pages/changing.html"));
    // The observation of `open` may scroll the page, so the comparison begins only after it.
    let begin = site.withhold(&format!("/begin{earlier}"), Reply::html(""));
    jawb.ok(&format!("open '{url}?{query}&begin=/begin{earlier}'"));
    begin();
    let report = until("the page has reported", || site.received("/report").into_iter().nth(earlier));
    let report: Value = serde_json::from_str(&report.body).unwrap();
    assert_eq!(report["differences"], json!([]), "{query}");
    jawb.ok("close --all");
    report["partial"].as_u64().unwrap()
}

#[test]
fn after_random_changes_a_kept_walk_equals_a_fresh_one() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    for (path, code) in files_under(&source("crates/jawb-browser/page")) {
        for copy in ["keeping", "forgetting"] {
            let name = path.file_name().unwrap().display();
            site.reply(&format!("/{copy}/{name}"), Reply::new(200, "text/javascript", code.clone()));
        }
    }
    for seed in 1..=repeats(1, 40) {
        for query in ["blocks=36&steps=60", "blocks=150&steps=30&near"] {
            let partial = compare_walks(&site, &jawb, &format!("seed={}&{query}", seed * 7919));
            assert!(partial >= 3, "only {partial} walks were partial with {query} and seed {seed}");
        }
    }
}

#[test]
fn what_a_script_hides_beside_a_change_of_text_is_gone_and_a_new_checkout_is_noticed() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    let steps = ["/step0", "/step1", "/step2"].map(|path| site.withhold(path, Reply::html("")));
    let page = "<style></style><p id=count>Count 0<p id=note>Quokka<p id=asked>Nickname<p><input aria-labelledby=asked>
        <p><button onclick=\"fetch('/placed', { method: 'POST' })\">Continue</button><script>
        const steps = [() => {}, () => document.styleSheets[0].insertRule('#note { color: #fff }'), () => (asked.textContent = 'Card number')];
        steps.forEach((step, i) => fetch(`/step${i}`).then(() => (step(), (count.textContent = `Count ${i + 1}`))))</script>";
    jawb.open(&site.page("/", &format!("{page}{}", "<p>Row</p>".repeat(300))));
    let after = |step: usize| {
        steps[step]();
        let has_counted = |page: &String| page.contains(&format!("Count {}", step + 1));
        until("the page has changed", || Some(jawb.text("observe")).filter(has_counted))
    };
    assert_has(&after(0), &["Quokka", "textbox \"Nickname\""]);
    assert_lacks(&after(1), &["Quokka"]);
    assert_has(&after(2), &["textbox \"Card number\""]);
    jawb.held("click --text Continue");
    assert!(site.received("/placed").is_empty());
}

#[test]
fn a_small_page_that_grows_into_a_large_checkout_has_its_listeners_and_its_card_field_noticed() {
    let (site, jawb) = visit(
        "<p><button onclick=grow()>Next</button><div id=rest></div><script>
        function grow() {
            rest.innerHTML = '<div id=more>Gift options</div><p><label>Card number <input></label><p><button id=go>Continue</button>'
                + '<p>Row</p>'.repeat(5000);
            more.addEventListener('click', () => {});
            go.onclick = () => fetch('/placed', { method: 'POST' });
        }</script>",
    );
    assert_has(&jawb.text("click --text Next"), &["clickable \"Gift options\"", "textbox \"Card number\""]);
    jawb.held("click --text Continue");
    assert!(site.received("/placed").is_empty());
}

#[test]
fn a_saved_card_in_a_component_that_replaces_another_is_noticed() {
    let (site, jawb) = visit(
        "<div><div id=step></div></div><button onclick=\"show('You will be charged $24.00 now to Visa 4242.')\">Next</button>
        <button onclick=\"fetch('/placed', { method: 'POST' })\">Continue</button><script>
        function show(text) {
            step.replaceChildren(document.createElement('div'));
            step.firstChild.attachShadow({ mode: 'open' }).innerHTML = `<p>${text}`;
        }
        show('Your address')</script>",
    );
    jawb.ok("click --text Next");
    jawb.held("click --text Continue");
    assert!(site.received("/placed").is_empty());
}

#[test]
fn a_saved_card_is_noticed_whatever_change_brings_its_words() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    let changes = [
        "digits.firstChild.data = '4242.'",
        "digits.innerHTML = '<a id=card href=/cards>4242</a>.'",
        "digits.firstChild.data = '4242.'; rest.querySelectorAll('p').forEach((row) => row.append('!'))",
        "digits.firstChild.data = '4242.'; for (let n = 0; n < 3000; n++) rest.append('!')",
        "digits.innerHTML = '4242.' + '<i></i>'.repeat(1500)",
    ];
    for change in changes {
        let page = format!(
            "<p>You will be charged $24.00 now to <b>Visa</b> <span id=digits>…</span></p>
            <button onclick=\"{change}\">Next</button>
            <button onclick=\"fetch('/placed', {{ method: 'POST' }})\">Continue</button><div id=rest>{}</div>",
            "<p>Row</p>".repeat(100)
        );
        jawb.open(&site.page("/", &page));
        jawb.ok("click --text Next");
        jawb.deny(&jawb.held("click --text Continue"));
    }
    assert!(site.received("/placed").is_empty());
}

#[test]
fn a_highlight_that_comes_without_a_mutation_hides_its_text() {
    let page =
        "<style>::highlight(out) { color: #fff }</style><p id=note>Quokka</p><button onclick=paint()>Paint</button>
        <script>function paint() {
            const range = new Range();
            range.selectNode(note);
            CSS.highlights.set('out', new Highlight(range));
        }</script>";
    let (_site, jawb) = visit(&format!("{page}{}", "<p>Row</p>".repeat(300)));
    assert_has(&jawb.text("observe"), &["Quokka"]);
    assert_has(&jawb.text("click --text Paint"), &["- \"Quokka\""]);
    assert_lacks(&jawb.text("observe"), &["Quokka"]);
}

#[test]
fn a_far_cell_that_changes_is_given_with_its_row_and_is_not_taken_for_removed_later() {
    let rows: String = (0..2000).map(|row| format!("<tr><td>Item {row}<td>Open")).collect();
    let (_site, jawb) = visit(&format!(
        "<button onclick=\"list.rows[1995].cells[1].innerText = 'Sent'\">Send</button><table id=list>{rows}</table>
        <button>Bottom</button>"
    ));
    assert_has(&jawb.text("click --text Send"), &["+ \"Item 1995 | Sent\""]);
    assert_eq!(jawb.ok("click --text Bottom")["diff"]["removed"], json!([]));
}

#[test]
fn what_is_in_a_frame_that_has_scrolled_away_is_not_taken_for_removed() {
    let page =
        format!("<iframe srcdoc='<button>Framed</button>'></iframe>{}", "<p>One more row of text</p>".repeat(3000));
    let (_site, jawb) = visit(&format!("{page}<button>Bottom</button>"));
    assert_has(&jawb.text("observe"), &["Framed"]);
    assert_eq!(jawb.ok("click --text Bottom")["diff"]["removed"], json!([]));
}

#[test]
fn rows_that_scroll_away_in_a_grid_are_not_removed_and_rows_that_a_sort_brings_back_are_news() {
    let row =
        |n| format!("<div role=row style=display:flex><div role=cell>Item {n}</div><div role=cell>Open</div></div>");
    let rows: String = (0..1500).map(row).collect();
    let (_site, jawb) = visit(&format!(
        "<button onclick='list.append(...[...list.children].reverse())'>Sort</button>
        <div role=table id=list style='height:300px;overflow:auto'>{rows}</div>"
    ));
    assert_eq!(jawb.ok("scroll --css '#list' bottom")["diff"]["removed"], json!([]));
    jawb.ok("scroll --css '#list' top");
    assert_has(&jawb.text("click --text Sort"), &["Item 1499 | Open", "Item 1498 | Open"]);
}

#[test]
fn far_controls_are_not_news_when_only_their_class_changes_and_are_changed_when_their_state_does() {
    let rows: String = (0..1500).map(|n| format!("<p>Row {n}</p>")).collect();
    let (_site, jawb) = visit(&format!(
        "<nav id=menu><a href=/help>Help</a></nav><p><span id=box role=checkbox aria-checked=false>Gift</span></p>{rows}
        <button onclick=\"menu.className = 'stuck'; box.ariaChecked = 'true'\">Toggle</button>"
    ));
    jawb.ok("scroll bottom");
    let diff = jawb.ok("click --text Toggle")["diff"].take();
    assert_eq!(diff["added"], json!([]), "{diff}");
    assert_has(&diff["changed"].to_string(), &["Gift", "\"checked\""]);
}

#[test]
fn new_text_outside_the_viewport_is_news_though_the_same_words_stand_far_away() {
    let rows: String = (0..1500).map(|n| format!("<p>Row {n}</p>")).collect();
    let (_site, jawb) = visit(&format!(
        "<p>This field is required</p>{rows}<div id=slot></div><div style='height:1200px'></div>
        <button onclick=\"slot.innerHTML = '<p>This field is required</p>'\">Send</button>"
    ));
    jawb.ok("scroll bottom");
    assert_has(&jawb.ok("click --text Send")["diff"]["added"].to_string(), &["This field is required"]);
}
