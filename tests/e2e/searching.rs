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
    let (site, jawb) = (Site::start(), Jawb::new());
    let url = site.page("/", &format!("<table style=table-layout:fixed;width:600px>{}</table>", rows(0..15_000)));
    jawb.ok(&format!("open {url} --timeout-ms 120000"));
    jawb.ok("wait idle --timeout-ms 120000");
    assert_has(&jawb.text("observe --find 'Item 14321'"), &["Item 14321", "button \"Open-14321-x\""]);
    jawb.ok("click --text Open-14321-x");
    assert_eq!(site.first("/open").path, "/open?14321");
    jawb.fails("click --text Wombat", "E_NOT_FOUND");
}
