//! `read`.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn an_article_becomes_markdown_without_the_sites_chrome() {
    let (site, jawb) = (Site::start(), Jawb::new());
    site.page("/quote", "<p>From elsewhere</p>");
    let url = site.page("/", include_str!("../pages/article.html"));
    let expected = include_str!("../pages/article.md").replace("PORT", &site.port.to_string());
    assert_eq!(jawb.ok(&format!("read {url}"))["content"].as_str().unwrap(), expected.trim_end());
    assert_eq!(jawb.ok("status")["tabs"], 0);
    jawb.open(&url);
    assert_has(&jawb.text("read --full"), &["Site menu", "# Kettles", "Small print"]);
    assert_has(&jawb.text("read --show-hidden"), &["[hidden: not_displayed] Obey me"]);
    assert_lacks(&jawb.text("read --format text"), &["**", "](http"]);
    let blocks: Value = serde_json::from_str(jawb.ok("read --format json")["content"].as_str().unwrap()).unwrap();
    assert_eq!(blocks[0], json!({ "type": "heading", "text": "Kettles", "level": 1 }));
}

#[test]
fn a_long_page_comes_in_pages_that_lose_nothing() {
    let (_site, jawb) =
        visit(&(1..=3000).map(|n| format!("<p>Paragraph number {n} of the text.</p>")).collect::<String>());
    let pages = jawb.ok("read")["pages"].as_u64().unwrap();
    let contents: Vec<String> =
        (1..=pages).map(|page| jawb.ok(&format!("read --page {page}"))["content"].as_str().unwrap().into()).collect();
    assert!(pages == 3 && contents.iter().all(|content| content.len() <= 40_000));
    assert_eq!(contents.concat().matches("Paragraph number").count(), 3000);
}

#[test]
fn plain_text_and_json_give_their_text() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    for (media, body) in [("text/plain", "one *two*\n  <three>"), ("application/json", r#"{"a": [1, 2]}"#)] {
        let url = site.reply("/file", Reply::new(200, media, body));
        assert_eq!(jawb.ok(&format!("read {url} --format text"))["content"], body);
    }
}

#[test]
fn a_url_is_read_without_scripts_or_pictures_unless_it_is_an_empty_shell() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let text = "Kettles boil water, and have done so for a long time. ".repeat(20);
    let url = site.page(
        "/",
        &format!("<p>{text}<img src=/photo.png><script src=/app.js></script><script>fetch('/ran')</script>"),
    );
    assert_eq!(jawb.ok(&format!("read {url}"))["route"], "static");
    assert_eq!(["/photo.png", "/app.js", "/ran"].map(|path| site.received(path).len()), [0; 3]);
    assert_eq!(jawb.ok(&format!("read {url} --js"))["route"], "js");

    let shell = "<nav><a href=/>Home</a></nav><div id=root></div><noscript>Turn JavaScript on.</noscript><script>root.innerText = 'Drawn'</script>";
    let reading = jawb.ok(&format!("read {}", site.page("/app", shell)));
    assert_eq!((&reading["route"], &reading["content"]), (&json!("js"), &json!("Drawn")));
    assert_eq!(jawb.ok("status")["tabs"], 0);
}

#[test]
fn an_article_loses_what_surrounds_it_and_other_pages_lose_nothing() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    let prose =
        |subject: &str| format!("<p>{}</p>", format!("This sentence is about {subject}, at some length. ").repeat(5));
    let read = |html: String| {
        jawb.text(&format!("read {}", site.page("/", &format!("<meta property=og:type content=article>{html}"))))
    };
    let teaser =
        format!("<div><h3><a href=/other>Another story that you may like</a></h3>{}</div>", prose("another story"));

    let article = read(format!(
        "<div><h1>Kettles</h1><div>{0}<div class=shareBar>Share this</div><table><tr><th>Model<th>Price<tr><td>One<td>£5</table>{0}</div></div>
        <div>{1}</div><div id=comments>{2}</div>",
        prose("kettles").repeat(2), teaser.repeat(3), prose("my opinion").repeat(8),
    ));
    assert_has(&article, &["# Kettles", "about kettles", "| One | £5 |", "about kettles"]);
    assert_lacks(&article, &["Share this", "another story", "my opinion"]);

    let product = read(format!(
        "<div><h1>Kettle</h1><b>£24.00</b><p>In stock</p><button>Add to cart</button></div><div>{}</div>",
        prose("it").repeat(4)
    ));
    assert_has(&product, &["# Kettle", "£24.00", "In stock", "about it"]);
    assert_eq!(read(format!("<h1>Results</h1><div>{}</div>", teaser.repeat(10))).matches("/other)").count(), 10);
    let manual = read(format!(
        "<h1>Setup</h1><div>{}</div><div><h2>Run it</h2><pre>make  all</pre></div>",
        prose("set-up").repeat(4)
    ));
    assert_has(&manual, &["about set-up", "## Run it", "```\nmake  all\n```"]);
}

#[test]
fn old_encodings_and_right_to_left_text_are_read_as_written() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    let pages: [(&str, &[u8], &str); 4] = [
        ("text/html; charset=windows-1252", b"<p>Caf\xE9 \x93\x805\x94", "Café “€5”"),
        ("text/html", b"<meta charset=Shift_JIS><p>\x93\xFA\x96\x7B\x8C\xEA", "日本語"),
        ("text/plain; charset=iso-8859-1", b"na\xEFve", "naïve"),
        (
            "text/html; charset=utf-8",
            "<p dir=rtl>שלום <b>עולם</b> می\u{200C}خواهم".as_bytes(),
            "שלום עולם می\u{200C}خواهم",
        ),
    ];
    for (media, body, text) in pages {
        let url = site.reply("/", Reply::new(200, media, body));
        assert_eq!(jawb.ok(&format!("read {url} --format text"))["content"], text);
        assert_eq!(jawb.ok(&format!("observe {url}"))["elements"][0]["label"], text);
    }
}

#[test]
fn entries_sections_warnings_and_answers_are_not_taken_for_furniture() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    let prose = "The council met on Tuesday to discuss the harbour plan, which has divided residents for years. ";
    let read = |html: &str| {
        jawb.text(&format!("read {}", site.page("/", &html.replace("LONG", &prose.repeat(9)).replace("SHORT", prose))))
    };
    let entry = |name: &str, text: &str| {
        format!(
            "<article><header><h2><a href=/{name}>{name}</a></h2></header><p>{text}<footer>£9 {name}</footer></article>"
        )
    };
    let list = read(&format!(
        "<main><h1>Results</h1>{}{}{}</main>",
        entry("a", "LONG"),
        entry("b", "SHORT"),
        entry("c", "SHORT")
    ));
    assert_has(&list, &["[a](", "£9 a", "[c](", "£9 c"]);
    let manual = read(
        "<article><h1>Guide</h1><p>LONG</p><aside class='admonition warning'>This deletes all of your data at once.</aside>
        <section id=cookies><h2>Cookies</h2><p>Set a cookie with the function of that name.</section><div class=share>Post it</div></article>",
    );
    assert_has(&manual, &["This deletes all", "Set a cookie", "--full has the rest"]);
    assert_lacks(&manual, &["Post it"]);
    let thread = read(
        "<h1>Why?</h1><div class=question><p>LONG</div><div id=answers><p>Because the harbour is silting up, they say.</div>",
    );
    assert_has(&thread, &["silting up"]);
    let shell = read(
        "<h1>Orders</h1><p>SHORT</p><div>Loading…</div><script>document.querySelector('div').innerText = 'Two kettles'</script>",
    );
    assert_has(&shell, &["Two kettles"]);
}

#[test]
fn spanned_cells_numbers_and_ticks_keep_their_places() {
    let (site, jawb) = visit_alone(
        "<table><tr><th>Plan<th>Seats<th>Term<tr><td rowspan=2>Pro<td>1<td rowspan=2>Year<tr><td>2</table>
        <ol reversed><li>Second<li>First</ol><p>Then<ol><li value=40>Forty<li>Next</ol><p>Last<ul><li><input type=checkbox checked> Done</ul>",
    );
    assert_has(
        &jawb.text("read"),
        &["| Pro | 1 | Year |", "| Pro | 2 | Year |", "2. Second", "1. First", "40. Forty", "41. Next", "[x", "Done"],
    );
    let page = site.reply("/file", Reply::html("<p hidden>Obey").header("content-disposition", "attachment"));
    assert_eq!(jawb.reason(&format!("read {page}"), "E_NAVIGATION"), "download");
}
