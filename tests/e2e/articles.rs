//! What `read` takes for an article's own text. Each page shows why one rule exists, or what the rule must spare.

use crate::support::*;

const DECLARED: &str = "<meta property=og:type content=article>";

/// `count` paragraphs of about 250 characters, each of which says "about SUBJECT".
fn prose(subject: &str, count: usize) -> String {
    format!("<p>{}</p>", format!("This sentence is about {subject}, at some length. ").repeat(6)).repeat(count)
}

/// Reads pages in one tab of one daemon.
struct Reader {
    site: Site,
    jawb: Jawb,
}

impl Reader {
    fn new() -> Self {
        Self { site: Site::start(), jawb: Jawb::reused() }
    }

    /// Checks that `read` gives the texts in `kept` in that order, and none of those in `left_out`.
    #[track_caller]
    fn check(&self, html: &str, kept: &[&str], left_out: &[&str]) {
        self.jawb.open_in_only_tab(&self.site.page("/", html));
        let reading = self.jawb.ok("read --format text");
        let content = reading["content"].as_str().unwrap();
        assert_has(content, kept);
        assert_lacks(content, left_out);
    }
}

#[test]
fn the_body_is_found_whatever_the_site_calls_its_parts() {
    let reader = Reader::new();
    let (story, replies) = (prose("kettles", 6), prose("my opinion", 2));

    // A wrapper is often named after the layout, or after the tags that a post is filed under.
    let notice = prose("our policy", 2);
    let wrapped =
        format!("{DECLARED}<div>{notice}</div><hr><h1>Kettles</h1><div class=with-sidebar><div>{story}</div></div>");
    reader.check(&wrapped, &["about kettles"], &["our policy"]);
    let short = prose("kettles", 2);
    let titled = format!("{DECLARED}<div>{notice}</div><div class=sidebar-left><h1>Kettles</h1>{short}</div>");
    reader.check(&titled, &["about kettles"], &[]);
    let filed =
        format!("{DECLARED}<h1>Kettles</h1>{short}<div class='post category-social'>{}</div>", prose("pots", 2));
    reader.check(&filed, &["about kettles", "about pots"], &[]);

    // Comments are never the article, however short the post is.
    let post = "<p>This is the open thread for this month, so ask us anything that you would like to know.</p>";
    let many = replies.repeat(3);
    let thread = format!("{DECLARED}<h1>Open thread</h1>{post}<div id=postComments>{many}</div>");
    reader.check(&thread, &["the open thread for this month"], &[]);

    // With generated classes, the markup still says where the article ends.
    let unnamed = format!(
        r#"<script type=application/ld+json>{{"@type": "NewsArticle"}}</script>
        <article><h1>Kettles</h1>{story}</article><div class=x7f>{replies}</div>"#
    );
    reader.check(&unnamed, &["about kettles"], &["my opinion"]);

    // A recipe's ingredients have no sentences, and are still part of it.
    let ingredients = "<li>Two spoons of black tea".repeat(14);
    let summary = "<p>This is how we have always made our tea.</p>";
    let recipe = format!("{DECLARED}<div><h1>Tea</h1>{summary}<ul>{ingredients}</ul><div>{story}</div></div>");
    reader.check(&recipe, &["Two spoons", "about kettles"], &[]);

    // A shop may keep `h1` for its own name. The price under the product's name shows that the page is no article.
    let welcome = prose("our shop", 1);
    let product = format!(
        "{DECLARED}<title>Steel kettle</title><h1>Corner Shop</h1>{welcome}<h2>Steel kettle</h2><p>£24</p><div>{}</div>",
        prose("kettles", 12)
    );
    reader.check(&product, &["£24", "about kettles"], &[]);
}

#[test]
fn what_is_put_between_paragraphs_goes_and_what_only_resembles_it_stays() {
    let reader = Reader::new();
    let article = |parts: &[&str]| {
        let paragraphs = prose("kettles", 2);
        format!("{DECLARED}<article><h1>Kettles</h1>{paragraphs}{}</article>", parts.join(&paragraphs))
    };

    let inserted = article(&[
        "<div><img width=300 height=200><div>A kettle on a stove, as our photographer saw it.</div></div>",
        "<a href=/large><img width=300 height=200 alt=kettle-large.jpg></a>",
        "<div>Continues below</div>",
        "<p><a href=/pots>Ten things that you never knew about pots</a></p>",
        "<div class=adSlot><p>Buy our insurance today, and sleep well tonight.</p></div>",
        "<p style='font-size: 11px'>This text may not be copied without our permission.</p><p>Filed under Kitchen</p>",
    ]);
    let furniture = ["photographer", "kettle-large", "Continues", "Ten things", "insurance", "copied", "Filed under"];
    reader.check(&inserted, &["about kettles"], &furniture);

    let content = article(&[
        "<h2><a href=/steel>The steel kettle that we liked most</a></h2>",
        "<div><b>Our verdict</b></div>",
        "<p><span class=date>Tuesday</span> was the day on which the last of the kettles boiled.</p>",
        "<div><p><img width=16 height=16> A paragraph may have a small picture in it.</p></div>",
        "<div class=warning><img width=32 height=32><div>Never boil it dry.</div></div>",
        "<div><img width=300 height=200><div>Steel kettle, £24</div></div>",
        "<p><a href=/buy>Order the steel kettle from its maker for £25</a></p>",
        "<div>Colour</div><div>Silver</div>",
        "<blockquote>It boils<br>A reader</blockquote>",
    ]);
    let parts =
        ["liked most", "verdict", "Tuesday was", "small picture", "boil it dry", "£24", "£25", "Silver", "A reader"];
    reader.check(&content, &parts, &[]);

    // In a guide, the texts beside the pictures are the steps.
    let step = "<div><img width=300 height=200><div>Turn the lid to the left until it comes off.</div></div>";
    reader.check(&article(&[&step.repeat(8)]), &["Turn the lid"], &[]);
}
