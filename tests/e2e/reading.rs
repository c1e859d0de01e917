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
    let (site, jawb) = (Site::start(), Jawb::new());
    for (media, body) in [("text/plain", "one *two*\n  <three>"), ("application/json", r#"{"a": [1, 2]}"#)] {
        let url = site.reply("/file", Reply::new(200, media, body));
        assert_eq!(jawb.ok(&format!("read {url} --format text"))["content"], body);
    }
}
