//! On a large page, a search walks only the parts that may have its words. It finds what a whole walk finds.

use crate::support::*;

fn rows(range: std::ops::Range<u32>) -> String {
    range
        .map(|row| format!("<tr><td>Item {row}<td><button onclick=fetch('/open?{row}')>Open-{row}-x</button>"))
        .collect()
}

#[test]
fn what_lies_far_down_a_large_page_is_found_by_any_of_its_names_and_hidden_text_is_not() {
    let filler = format!("<table>{}</table>", rows(0..800));
    let far = "<p>A quo<b>kka</b> sat here<p style=opacity:0>A wombat hid<p style=color:#fff>A wombat paled
        <p><button aria-label='Feed the numbat' onclick=fetch('/fed')>+</button><input value=bilby aria-label=Pet>
        <div id=plain>Tickle the dingo</div><div id=open></div><div id=closed></div><i id=drawn></i>
        <iframe srcdoc='<p>A potoroo in a frame'></iframe><label for=late>Echidna</label>";
    let script = "<style>#drawn::before { content: 'A drawn kowari' }</style><script>
        plain.addEventListener('click', () => {});
        document.getElementById('open').attachShadow({ mode: 'open' }).innerHTML = '<p>An open quoll';
        document.getElementById('closed').attachShadow({ mode: 'closed' }).innerHTML = '<p>A closed dunnart'</script>";
    let (site, jawb) = visit(&format!("{filler}<div>{far}<input id=late></div>{filler}{script}"));

    assert_has(&jawb.text("observe --find 'the dingo'"), &["clickable \"Tickle the dingo\""]);
    for word in ["quokka", "numbat", "bilby", "quoll", "potoroo", "kowari", "dunnart"] {
        assert_has(&jawb.text(&format!("observe --find {word}")), &[word]);
        jawb.ok(&format!("wait text:{word}"));
    }
    assert_lacks(&jawb.text("observe --find wombat"), &["wombat"]);
    assert_lacks(&jawb.text("observe --find quokka"), &["wombat"]);
    jawb.ok("wait no-text:wombat");
    jawb.fails("click --text 'A wombat hid'", "E_NOT_FOUND");
    assert_has(&jawb.fails("click --text Open-700-x", "E_AMBIGUOUS").to_string(), &["2 elements"]);
    jawb.ok("click --role 'button:Feed the numbat'");
    site.first("/fed");
    assert_has(&jawb.text("fill --text Echidna spiny"), &["\"Echidna\" = \"spiny\""]);
}

#[test]
fn a_row_is_found_and_pressed_in_a_table_that_is_too_large_to_walk() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    let url = site.page("/", &format!("<table style=table-layout:fixed;width:600px>{}</table>", rows(0..15_000)));
    jawb.ok(&format!("open {url} --timeout-ms 120000"));
    jawb.ok("wait idle --timeout-ms 120000");
    assert_has(&jawb.text("observe --find 'Item 14321'"), &["Item 14321", "button \"Open-14321-x\""]);
    let wait_for_button = |name: &str, timeout_ms: u32| {
        let target = serde_json::json!({ "role": format!("button:{name}") });
        let body = serde_json::json!({ "condition": "element", "target": target, "timeout_ms": timeout_ms });
        jawb.api("POST", "/v1/wait", &body.to_string())
    };
    assert_eq!(wait_for_button("Open-14321-x", 30_000)["ok"], true);
    assert_eq!(wait_for_button("Wombat", 500)["error"]["code"], "E_TIMEOUT");
    jawb.ok("click --text Open-14321-x");
    assert_eq!(site.first("/open").path, "/open?14321");
    jawb.fails("click --text Wombat", "E_NOT_FOUND");
}

#[test]
fn words_that_lie_loose_or_run_through_several_elements_are_found_far_down_a_huge_page() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    let lines: String = (0..1500).map(|line| format!("<b>let</b> total_{line} = 1;\n")).collect();
    let terms: String = (0..400).map(|term| format!("<dt>Term</dt> <dd>{term}</dd>")).collect();
    let page = format!(
        "<pre>{lines}<span hidden>let total_1401</span></pre><dl>{terms}<dt>Wombats</dt> <dd>4217</dd></dl>
         <div id=host></div><script>host.attachShadow({{ mode: 'open' }}).innerHTML = 'Order <b>shipped</b>'</script>
         <div id=greeting>Alice</div><script>greeting.attachShadow({{ mode: 'open' }}).innerHTML = '<p>Welcome, <slot></slot>!'</script>
         <div><form hidden><input name=textContent></form></div>Inventory report"
    );
    // These elements cost no layout, and make the page too large for a second, whole walk after a search.
    let ballast = format!("<div hidden>{}</div>", "<b></b>".repeat(50_000));
    jawb.ok(&format!("open {} --timeout-ms 120000", site.page("/", &format!("{page}{ballast}"))));
    jawb.ok("wait idle --timeout-ms 120000");
    let found = jawb.text("observe --find total_1400");
    assert_has(&found, &["total_1400"]);
    assert_lacks(&found, &["total_700"]);
    for words in ["let total_1401", "Wombats 4217", "Order shipped", "Welcome, Alice", "Inventory report"] {
        jawb.ok(&format!("wait 'text:{words}'"));
    }
}

#[test]
fn a_match_in_a_long_listing_comes_with_its_whole_line_and_is_not_joined_to_a_distant_one() {
    let line = |number: u32| match number {
        3000 => "stop(<i>\"no wombats\"</i>, <b>now</b>);<br>".into(),
        4000 => format!("<b>let</b> wombats = {}<i>7</i>;<br>", "<i>1</i> + ".repeat(12)),
        _ => format!("<b>let</b> total = <i>{number}</i>;<br>"),
    };
    let (_site, jawb) = visit(&format!("<pre>{}</pre>", (0..5000).map(line).collect::<String>()));
    let found = jawb.ok("observe --find wombats");
    let labels = found["elements"].as_array().unwrap().iter().map(|element| element["label"].as_str().unwrap());
    let matches: Vec<_> = labels.filter(|label| label.contains("wombats")).collect();
    assert_eq!(matches, ["stop(\"no wombats\", now);", &format!("let wombats = {}7;", "1 + ".repeat(12))]);

    // A whole walk would give this paragraph as one text. Each match here is a part of it, and says so.
    let words: String = (0..5000).map(|number| format!("<i>w{number}x</i>-")).collect();
    let (_site, jawb) = visit(&format!("<p style=width:300px>{words}<i>w3000x</i>"));
    let found = jawb.text("observe --find w3000x");
    assert_has(&found, &["\"…w2970x-", "w2999x-w3000x-w3001x", "-w3030x…\"", "w4999x-w3000x\""]);
}

#[test]
fn text_under_a_cover_that_is_placed_far_from_its_parent_is_not_found() {
    let browser = Browser::start();
    let lines: String = (0..5000)
        .map(
            |number| {
                if number == 3000 { "Two wombats<br>".into() } else { format!("<b>let</b> total = {number};<br>") }
            },
        )
        .collect();
    let style = "position:absolute;top:59900px;left:0;width:200px;height:300px;background:#000";
    let sheet = browser.site.reply("/cover.css", Reply::new(200, "text/css", format!(".cover {{ {style} }}")));
    let of_another_origin = sheet.replace("127.0.0.1", "localhost");
    let covers = [
        (format!("<div style={style}></div>"), String::new()),
        (String::new(), format!("<footer>End<p><i style={style}></i></footer>")),
        (String::new(), format!("<link rel=stylesheet href={sheet}><div><div class=cover></div></div>")),
        (String::new(), format!("<link rel=stylesheet href={of_another_origin}><div><div class=cover></div></div>")),
    ];
    let page = |inside: &str, after: &str| format!("<pre style=line-height:20px;margin:0>{lines}{inside}</pre>{after}");
    browser.show(&page("", ""));
    assert_has(&browser.jawb.text("observe --find wombats"), &["Two wombats"]);
    for (inside, after) in covers {
        browser.show(&page(&inside, &after));
        assert_lacks(&browser.jawb.text("observe --find wombats"), &["wombats"]);
        browser.jawb.ok("click --text 'total = 2990;'");
        let near = browser.jawb.text("observe");
        assert_has(&near, &["total = 2990;"]);
        assert_lacks(&near, &["wombats"]);
    }
}

#[test]
fn a_small_menu_that_is_placed_far_from_its_parent_is_listed() {
    let menu = "<div id=menu style=position:absolute;top:200px;left:200px;background:#fff>Rename</div>
        <script>menu.addEventListener('click', () => {})</script>";
    let (_site, jawb) = visit(&format!("{}<footer>End{menu}</footer>", "<p>One more row of text</p>".repeat(5000)));
    assert_has(&jawb.text("observe"), &["clickable \"Rename\""]);
}

#[test]
fn a_large_element_that_only_listens_is_found_by_its_name() {
    let seats = "<i style=display:inline-block;width:8px;height:8px;background:#888></i>".repeat(400);
    let (site, jawb) = visit(&format!(
        "{}<div id=map aria-label='Seat map' style=width:400px>{seats}</div><button>Seat map help</button>
        <script>map.addEventListener('click', () => fetch('/map'))</script>",
        "<p>Row</p>".repeat(5000)
    ));
    jawb.ok("click --text 'Seat map'");
    site.first("/map");
}

#[test]
fn a_search_tells_nothing_of_a_password_and_does_not_take_drawn_text_for_gone() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    let far = "<div><input type=password value=marmot7><p hidden>Unseen</p><i id=drawn></i></div>
        <style>#drawn::before { content: 'A drawn kowari' }</style>";
    let filler = format!("<div>{}</div>", "<p>Row</p>".repeat(500)).repeat(2);
    // These elements cost no layout, and make the page too large for a second, whole walk after a search.
    let ballast = format!("<div hidden>{}</div>", "<b></b>".repeat(50_000));
    jawb.ok(&format!("open {} --timeout-ms 120000", site.page("/", &format!("{filler}{far}{ballast}"))));
    jawb.ok("wait idle --timeout-ms 120000");
    assert_eq!(jawb.ok("observe --find marmot"), jawb.ok("observe --find wombat"));
    jawb.fails("wait no-text:kowari --timeout-ms 3000", "E_TIMEOUT");
}

#[test]
fn a_click_by_text_lands_on_its_words_in_a_long_text() {
    let lines: String = (1..=200).map(|line| format!("<b>{line}</b> entry number {line};\n")).collect();
    let (site, jawb) = visit(&format!(
        "<div style=height:300px;overflow:auto><pre id=log style=line-height:20px;margin:0>{lines}</pre></div>
         <script>log.onclick = ({{ y }}) => fetch('/line?' + Math.ceil((y - log.getBoundingClientRect().top) / 20))</script>"
    ));
    jawb.ok("click --text 'Entry number 170;'");
    assert_eq!(site.first("/line").path, "/line?170");
}

#[test]
fn a_search_shows_a_match_in_a_long_value_or_across_a_line_break() {
    let filler = "lorem ipsum\n".repeat(400);
    let (_site, jawb) = visit(&format!(
        "<textarea aria-label=Log>{filler}The needle\n{filler}</textarea><p>Thank you<br>for your order"
    ));
    assert_has(&jawb.text("observe --find 'the needle'"), &["textbox \"Log\"", "The needle"]);
    assert_has(&jawb.text("observe --find 'Thank you for your order'"), &["Thank you", "for your order"]);
}

#[test]
fn a_search_of_a_large_page_gives_no_distant_item_as_a_neighbour() {
    let fields: String =
        (0..2000).map(|n| format!("<label for=f{n}>Setting {n} name</label><input id=f{n}><br>")).collect();
    let (_site, jawb) = visit(&fields);
    let found = jawb.text("observe --find 'Setting 987 name'");
    assert_has(&found, &["Setting 987 name"]);
    assert_lacks(&found, &["Setting 1987 name"]);
}

#[test]
fn a_click_on_words_that_buy_is_held_wherever_they_lie_in_their_text() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    let lines = "<b>1</b> tea, loose leaf;\n".repeat(200);
    let page = format!(
        "<h1>Review your order</h1><p>Order total: $24.00<pre id=list>{lines}Press here to finish\n{lines}</pre>
         <script>list.onclick = () => fetch('/placed', {{ method: 'POST' }})</script>"
    );
    jawb.open(&site.page("/checkout/review", &page));
    let hold = jawb.held("click --text 'Press here to finish'");
    assert!(site.received("/placed").is_empty());
    assert_eq!(jawb.approve(&hold)["ok"], true);
    site.first("/placed");
}

#[test]
fn a_password_that_was_out_of_sight_stays_masked_when_the_page_shows_it() {
    let far = "<p style=height:9000px>Sign in</p>".repeat(2) + &"<p>Row</p>".repeat(1200);
    let (_site, jawb) = visit(&format!(
        "<button onclick=\"pin.style = ''\">Show</button>{far}
         <input id=pin aria-label=Word value=marmot7 style='opacity:0;-webkit-text-security:disc'>"
    ));
    jawb.ok("click --text Show");
    let found = jawb.text("observe --find Word");
    assert_has(&found, &["textbox \"Word\""]);
    assert_lacks(&found, &["marmot7"]);
}
