//! `jawb purchases`: the lasting record of every order that was held.

use serde_json::Value;

use crate::shops::post_button;
use crate::support::*;

const ORDER: &str = "click --text 'Place order'";
/// How the bytes of a JPEG begin in base64.
const JPEG_IN_BASE64: &str = "/9j/4AAQ";

/// Opens a checkout for `amount` whose form goes to `action`, and has its order held.
fn hold_order(site: &Site, jawb: &Jawb, amount: &str, action: &str) -> String {
    let page = format!("<p>Total {amount}</p><form method=post action={action}><button>Place order</button></form>");
    jawb.open(&site.page("/checkout", &page));
    jawb.held_as(ORDER, "order", amount)
}

fn purchase(jawb: &Jawb, pending: &str) -> Value {
    jawb.ok(&format!("purchases {pending}"))["purchases"][0].take()
}

fn picture_of(jawb: &Jawb, pending: &str) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    jawb.ok(&format!("purchases {pending} --out {}", file.path().display()));
    std::fs::read(file).unwrap()
}

#[track_caller]
fn assert_listed(jawb: &Jawb, pending: &str, amount: &str, answer: &str, outcome: &str) {
    let listed = purchase(jawb, pending);
    assert_eq!([&listed["amount"], &listed["answer"]], [amount, answer], "{listed}");
    assert_has(listed["outcome"].as_str().unwrap(), &[outcome]);
}

#[test]
fn every_order_hold_is_listed_with_its_answer_and_its_outcome_in_words() {
    let (site, mut jawb) = (Site::start(), Jawb::new());
    jawb.env.push(("JAWB_AGENT", "ann".into()));
    site.page("/placed", "<title>Order 1001</title>");
    site.reply("/broken", Reply::new(500, "text/html", "<p>Sorry"));
    assert_eq!(jawb.text("purchases"), "no purchases\n");

    let placed = hold_order(&site, &jawb, "$1.00", "/placed");
    jawb.approve(&placed);
    let failed = hold_order(&site, &jawb, "$2.00", "/broken");
    jawb.approve(&failed);
    let denied = hold_order(&site, &jawb, "$3.00", "/placed");
    jawb.deny(&denied);
    let withdrawn = hold_order(&site, &jawb, "$4.00", "/placed");
    jawb.ok("reload");
    jawb.fails(&format!("{ORDER} --await-confirm {withdrawn}"), "E_POLICY_DENIED");
    let expired = hold_order(&site, &jawb, "$5.00", "/placed");
    jawb.ok("close");
    jawb.fails(&format!("{ORDER} --await-confirm {expired}"), "E_POLICY_DENIED");
    let waiting = hold_order(&site, &jawb, "$6.00", "/placed");
    jawb.open(&site.page("/checkout", &format!("<p>Total $7.00</p>{}", post_button("Apply coupon", "/coupon", ""))));
    let step = jawb.held_as("click --text 'Apply coupon'", "step", "$7.00");
    assert_eq!([site.count("/placed"), site.count("/broken")], [1, 1]);

    assert_listed(&jawb, &placed, "$1.00", "approved", "Order 1001");
    assert_listed(&jawb, &failed, "$2.00", "approved", "HTTP 500");
    assert_listed(&jawb, &denied, "$3.00", "denied", "nothing was sent");
    assert_listed(&jawb, &withdrawn, "$4.00", "withdrawn", "nothing was sent");
    assert_listed(&jawb, &expired, "$5.00", "expired", "nothing was sent");
    assert_listed(&jawb, &waiting, "$6.00", "waiting", "nothing has been sent");
    jawb.fails(&format!("purchases {step}"), "E_NOT_FOUND");

    let listed = jawb.text("purchases");
    assert_has(&listed, &[&waiting, &expired, &withdrawn, &denied, &failed, &placed]);
    let host = format!("127.0.0.1:{}", site.port);
    assert_has(&listed, &[&placed, &host, "$1.00", "ann", "Place order", "approved (terminal)", "Order 1001"]);
    let newest = jawb.text("purchases --last 2");
    assert_has(&newest, &[&waiting, &expired, "4 older"]);
    assert_lacks(&newest, &[&withdrawn]);
}

#[test]
fn the_picture_shows_the_page_as_it_was_held_with_the_card_number_covered() {
    let (site, jawb) = visit_alone(
        "<body style='margin: 0; background: red'>
        <input autocomplete=cc-number value=4242424242424242 style='display: block; width: 400px; height: 100px'>
        <button onclick=\"document.body.style.background = 'blue'\">Place order</button>",
    );
    let pending = jawb.held(ORDER);
    jawb.approve_last(&pending);
    let picture = picture_of(&jawb, &pending);
    assert_eq!(picture[..3], [0xFF, 0xD8, 0xFF]);

    // The tests can decode only PNG, so the browser shows the JPEG and takes a screenshot of it.
    site.reply("/held.jpg", Reply::new(200, "image/jpeg", picture));
    jawb.open(&site.page("/viewer", "<body style='margin: 0'><img src=/held.jpg>"));
    let shown = jawb.picture("");
    let is_bright = |x, y| shown.at(x, y).map(|channel| channel > 128);
    assert_eq!(is_bright(600, 300), [true, false, false]);
    assert!((10..120).all(|x| is_bright(x, 52) == [false; 3]));
}

#[test]
fn the_record_is_encrypted_and_survives_a_kill_and_the_clearing_of_the_trace() {
    let (site, mut jawb) = (Site::start(), Jawb::new().with_keyfile());
    jawb.env.push(("JAWB_AGENT", "quartermaster".into()));
    site.page("/placed", "<title>Order 1001</title>");
    let placed = hold_order(&site, &jawb, "$731.19", "/placed");
    jawb.approve(&placed);
    let waiting = hold_order(&site, &jawb, "$842.27", "/placed");
    let before = purchase(&jawb, &placed);
    let picture = picture_of(&jawb, &placed);
    jawb.kill();

    assert_eq!(purchase(&jawb, &placed), before);
    assert_listed(&jawb, &waiting, "$842.27", "expired", "the daemon stopped");
    jawb.ok("trace clear");
    assert_lacks(&jawb.text("trace"), &[&placed]);
    jawb.ok("daemon stop");

    let files = files_under(jawb.dir());
    assert!(files.contains_key(&jawb.dir().join("state.db")));
    for (path, bytes) in files {
        let text = String::from_utf8_lossy(&bytes);
        for secret in ["quartermaster", "731.19", "842.27", "Place order", "Order 1001", "JFIF", JPEG_IN_BASE64] {
            assert!(!text.contains(secret), "{secret} is readable in {}", path.display());
        }
    }
    assert_eq!(purchase(&jawb, &placed), before);
    assert!(picture_of(&jawb, &placed) == picture);
    assert_eq!(site.count("/placed"), 1);

    let again = hold_order(&site, &jawb, "$731.19", "/placed");
    assert_has(&jawb.record(&again)["summary"]["repeats"].to_string(), &[&placed]);
}
