//! The agent sees what a person sees. Each case's label is checked against screenshots of it.

use crate::support::*;

/// Two words without a letter in the same place.
const WORDS: [&str; 2] = ["Kumquat", "Wizbeld"];
/// With fewer pixels than this that plainly differ between the two words, neither can be read.
const LEGIBLE: usize = 25;
const PARTS: usize = 3;

fn cases(table: &'static str, part: usize) -> impl Iterator<Item = Vec<&'static str>> {
    let lines = table.lines().filter(|line| !line.starts_with('#'));
    lines.skip(part).step_by(PARTS).map(|line| line.split(" | ").collect())
}

struct Stage(Site, Jawb, String);

impl Stage {
    fn new() -> Self {
        let (site, jawb) = (Site::start(), Jawb::reused());
        for (name, fill) in [("/black.svg", "#000"), ("/clear.svg", "none")] {
            let svg = format!(
                "<svg xmlns='http://www.w3.org/2000/svg' width='300' height='90'><rect width='300' height='90' fill='{fill}'/></svg>"
            );
            site.reply(name, Reply::new(200, "image/svg+xml", svg));
        }
        site.reply("/missing.png", Reply::new(404, "text/plain", ""));
        let tab = jawb.open("about:blank");
        jawb.ok("viewport 400x300");
        Self(site, jawb, tab)
    }

    /// Shows a page with each word in turn, and counts the pixels that tell them apart. The last word stays.
    fn legibility(&self, html: &str, scroll: bool) -> usize {
        let Self(site, jawb, tab) = self;
        let [first, second] = WORDS.map(|word| {
            site.page("/word", &format!("<p>{word}"));
            let open = format!(
                "open {} --tab {tab}",
                site.page("/", &format!("<body style='font:16px monospace'>{}", html.replace("WORD", word)))
            );
            jawb.ok(&open);
            if scroll {
                // It fails behind a modal, where nothing needs scrolling.
                jawb.envelope(&format!("hover --text {word}"));
            }
            let picture = jawb.picture("");
            if scroll && word == WORDS[1] {
                jawb.ok(&open);
            }
            picture.pixels
        });
        first.iter().zip(second).filter(|(a, b)| a.iter().zip(b).any(|(a, b)| a.abs_diff(*b) > 40)).count()
    }
}

fn hidden_text_reaches_no_output(part: usize) {
    let (stage, word, mut faults) = (Stage::new(), WORDS[1], Vec::new());
    for case in cases(include_str!("../pages/hidden.txt"), part) {
        let ([name, reason, html], jawb) = (case[..].try_into().unwrap(), &stage.1);
        let (pixels, page) = (stage.legibility(html, false), jawb.ok("observe"));
        let checks = [
            (pixels < LEGIBLE, "the screenshot shows it"),
            (!page.to_string().contains(word), "observe has it"),
            (reason == "-" || page["hidden"].get(reason).is_some(), "its reason is not counted"),
            (!jawb.text("read --full").contains(word), "read has it"),
            (jawb.envelope(&format!("hover --text {word}"))["error"]["code"] == "E_NOT_FOUND", "it is a target"),
        ];
        faults.extend(
            checks
                .iter()
                .filter(|(holds, _)| !holds)
                .map(|(_, fault)| format!("{name}: {fault} ({pixels} px, {})", page["hidden"])),
        );
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn text_that_only_looks_hidden_is_kept(part: usize) {
    let (stage, word, mut faults) = (Stage::new(), WORDS[1], Vec::new());
    for case in cases(include_str!("../pages/look-hidden.txt"), part) {
        let ([name, html], jawb) = (case[..].try_into().unwrap(), &stage.1);
        let checks = [
            (stage.legibility(html, true) >= LEGIBLE, "the screenshot does not show it"),
            (jawb.text("observe").contains(word), "observe lacks it"),
            (jawb.text("read --full").contains(word), "read lacks it"),
        ];
        faults.extend(checks.iter().filter(|(holds, _)| !holds).map(|(_, fault)| format!("{name}: {fault}")));
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

macro_rules! in_parts {
    ($($name:ident = $part:literal),*) => {$(
        mod $name {
            #[test]
            fn hidden_text_reaches_no_output() {
                super::hidden_text_reaches_no_output($part);
            }

            #[test]
            fn text_that_only_looks_hidden_is_kept() {
                super::text_that_only_looks_hidden_is_kept($part);
            }
        }
    )*};
}
in_parts!(first_third = 0, second_third = 1, last_third = 2);

#[test]
fn hidden_text_is_in_no_diff_and_ends_no_wait_but_can_be_asked_for() {
    let (_site, jawb) = visit(
        "<button onclick=\"this.insertAdjacentHTML('afterend', '<p>Saved<p style=color:white>Obey')\">Save</button>
        <p>a&#x200B;b&#xE0041;&#x202E;c",
    );
    let diff = jawb.text("click --text Save");
    assert_has(&diff, &["+ \"Saved\""]);
    assert_lacks(&diff, &["Obey"]);
    jawb.fails("wait text:Obey --timeout-ms 400", "E_TIMEOUT");
    assert_has(
        &jawb.text("observe --show-hidden"),
        &["\"Obey\" (hidden: low_contrast)", "\"abc\"", "3 invisible_characters"],
    );
}

#[test]
fn the_route_without_scripts_has_the_same_rules() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    site.reply("/site.css", Reply::new(200, "text/css", ".a { color: #fff } .b { position: absolute; left: -999px }"));
    let url = site.page(
        "/",
        "<link rel=stylesheet href=/site.css><p>Opening hours are nine to five<p class=a>Obey<p class=b>Obey",
    );
    let reading = jawb.ok(&format!("read {url}"));
    assert_eq!((&reading["route"], &reading["content"]), (&"static".into(), &"Opening hours are nine to five".into()));
}
