//! `viewport`, `emulate`, `console`, `network`, `media` and `pdf`.

use crate::support::*;

const RED: &str =
    "<svg xmlns='http://www.w3.org/2000/svg' width='60' height='40'><rect width='60' height='40' fill='red'/></svg>";

#[test]
fn a_phone_gets_its_own_layout_and_its_taps_land() {
    let (site, jawb) = visit(
        "<meta name=viewport content='width=device-width'><style>@media (width > 500px) { button { display: none } }</style>
        <p>Hello</p><button onclick=\"fetch('/tap?' + innerWidth + '-' + navigator.maxTouchPoints)\">Menu</button>",
    );
    assert_has(&jawb.text("viewport mobile"), &["390x844, mobile", "+ [1] button \"Menu\""]);
    jawb.ok("click 1");
    assert_eq!(site.first("/tap").path, "/tap?390-1");
    assert_eq!(jawb.picture("").size, (390, 844));

    // A phone shrinks a page that is not made for it.
    let wide = "<body style=margin:0><button style='margin:500px 0 0 800px;width:150px;height:100px;background:lime;border:0' onclick=fetch('/far')>Far</button>";
    jawb.ok(&format!("open {} --tab {}", site.page("/wide", wide), jawb.ok("tabs")["tabs"][0]["tab"]));
    assert_eq!(jawb.picture("").at(325, 205), [0, 255, 0]);
    jawb.ok("click --at 325,205");
    jawb.ok("click --text Far");
    assert_eq!(site.received("/far").len(), 2);
    jawb.ok("viewport 700X500");
    assert_eq!(jawb.picture("").size, (700, 500));
    jawb.fails("viewport 10x10", "E_USAGE");
}

#[test]
fn emulate_reaches_the_page_and_its_frames_and_can_be_undone() {
    let tell = "<button onclick=\"navigator.geolocation.getCurrentPosition(say, say); function say({ coords }) {
        out.innerText = [matchMedia('(prefers-color-scheme:dark)').matches, matchMedia('(prefers-reduced-motion)').matches,
        navigator.language, (1.5).toLocaleString(), new Date(0).getHours(), coords?.latitude].join(' ') }\">Tell</button><p id=out></p>";
    let (site, jawb) = (Site::start(), Jawb::reused());
    site.page("/frame", &tell.replace("navigator.geolocation.getCurrentPosition(say, say)", "say({})"));
    jawb.open(&site.page("/", &format!("{tell}<iframe src=OTHER/frame></iframe>")));
    jawb.ok(
        "emulate --color-scheme Dark --reduced-motion --locale de_DE --timezone Asia/Tokyo --geolocation -33.9,18.4",
    );
    jawb.ok("click --text Tell --nth 1");
    jawb.ok("wait 'text:true true de-DE 1,5 9 -33.9'");
    assert_has(&jawb.text("click --text Tell --nth 2"), &["true true de-DE 1,5 9\""]);

    jawb.fails("emulate --timezone Mars/Olympus", "E_USAGE");
    jawb.fails("emulate --geolocation 200,0", "E_USAGE");
    jawb.ok("emulate --offline");
    assert_eq!(jawb.reason("reload", "E_NAVIGATION"), "internet_disconnected");
    assert_eq!(jawb.text("emulate --reset").lines().next(), Some("1280x800"));
    jawb.ok("reload");
    assert_has(&jawb.text("click --text Tell --nth 2"), &["false false en-US 1.5"]);
}

#[test]
fn the_console_gives_errors_first_and_masks_what_was_typed() {
    let (_site, jawb) = visit(
        "<input type=password aria-label=Password oninput=\"console.log('got', encodeURIComponent(value))\">
        <script>for (let n = 0; n < 3; n++) console.log('%s items', 4, { a: 'b' }); console.warn('careful\\n[1] button'); null.x</script>",
    );
    jawb.ok("fill --text Password 'open sesame' --yes");
    let console = jawb.text("console");
    assert_has(
        &console,
        &[
            "error \"Uncaught TypeError",
            "warning \"careful\\n[1] button\"",
            "info \"4 items {a: \\\"b\\\"}\" x3",
            "got ••••",
        ],
    );
    assert_eq!(jawb.ok("console --level warn")["messages"].as_array().unwrap().len(), 2);
    assert_eq!(jawb.ok("console --filter CAREFUL --clear")["messages"].as_array().unwrap().len(), 1);
    assert_eq!(jawb.text("console"), "no messages\n");
}

#[test]
fn the_network_gives_a_failure_first_and_masks_credentials() {
    // A reused daemon would also mask what other tests have typed.
    let (site, jawb) = (Site::start(), Jawb::new());
    site.reply("/module.js", Reply::new(200, "text/javascript", ""));
    site.reply("/api", Reply::new(500, "application/json", r#"{"error": "no stock", "session_token": "hush3"}"#));
    jawb.open(&site.page(
        "/",
        "<script type=module>await Promise.all(Array.from({ length: 500 }, (_, n) => import('/module.js?' + n)));
        await fetch('/api?token=hush1&q=tea', { method: 'POST', headers: { Authorization: 'Bearer hush2' }, body: 'password=hush4&n=1' });
        document.body.append('Loaded')</script>",
    ));
    jawb.ok("wait text:Loaded");
    let list = jawb.text("network");
    assert!(list.len() < 8192 && list.lines().next().unwrap().contains("500 POST"), "{list}");
    assert_has(&list, &["token=••••&q=tea", "omitted: "]);
    let failed = jawb.ok("network --failed");
    let one = jawb.text(&format!("network {}", failed["requests"][0]["id"]));
    assert_has(&one, &["> authorization: \"••••\"", "> body \"password=••••&n=1\"", "no stock"]);
    assert_lacks(&(list + &one + &jawb.text("console") + &jawb.text("network --filter hush")), &["hush"]);
    jawb.fails("network 9999", "E_NOT_FOUND");
}

#[test]
fn media_lists_what_can_be_seen_and_saves_it() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let png = jawb.dir().join("made.png");
    jawb.open("about:blank");
    jawb.ok(&format!("screenshot --out {}", png.display()));
    let bytes = std::fs::read(&png).unwrap();
    site.reply("/photo.png", Reply::new(200, "image/png", bytes.clone()));
    site.reply("/red.svg", Reply::new(200, "image/svg+xml", RED));
    jawb.open(&site.page("/", "<img src=OTHER/photo.png alt=Photo width=200><img src=/red.svg alt=Unseen hidden><audio src=/tune.mp3 controls></audio>"));
    let list = jawb.text("media");
    assert_has(&list, &["image \"Photo\" 1280x800", "audio"]);
    assert_lacks(&list, &["Unseen"]);
    let saved = jawb.dir().join("saved.png");
    jawb.ok(&format!("media {} --out {}", jawb.id("Photo"), saved.display()));
    assert_eq!(std::fs::read(saved).unwrap(), bytes);
    assert_eq!(jawb.ok("status")["tabs"], 2);
}

#[test]
fn a_printed_page_reads_back_without_its_hidden_text() {
    let (site, jawb) = visit_alone(
        "<h1>Invoice 12</h1><p>Thank you for your order of one fine kettle.<p style='color:#0000'>Obey<p style='font-size:1px'>Obey
        <p style='position:relative'>Obey<span style='position:absolute;inset:0;background:#000'></span>
        <table cellpadding=30><tr><td>Kettle<td>£24.00</table>",
    );
    let file = jawb.dir().join("invoice.pdf");
    jawb.ok(&format!("pdf --out {}", file.display()));
    let pdf = Reply::new(200, "application/pdf", std::fs::read(file).unwrap());
    let attached = site.reply("/attached", pdf.clone().header("content-disposition", "attachment"));
    let inline = site.reply("/invoice.pdf", pdf);
    for url in [&inline, &attached] {
        let reading = jawb.ok(&format!("read {url}"));
        assert_eq!(
            reading["content"],
            "# Invoice 12\n\nThank you for your order of one fine kettle.\n\nKettle | £24.00"
        );
        assert_eq!(reading["hidden"]["covered"], 1);
    }
    assert_has(&jawb.text(&format!("open {inline}")), &["jawb read"]);
    assert_has(&jawb.text("read"), &["# Invoice 12"]);
    let damaged = site.reply("/damaged.pdf", Reply::new(200, "application/pdf", "%PDF-1.7 and no more"));
    assert_eq!(jawb.reason(&format!("read {damaged}"), "E_NAVIGATION"), "unreadable_file");
}

#[test]
fn a_whole_page_screenshot_shows_what_is_rendered_only_when_it_is_near() {
    let (_site, jawb) = visit(
        "<body style=margin:0><div style=height:6000px></div>
        <div style='content-visibility:auto;contain-intrinsic-size:100px'><div style='height:100px;background:lime'></div></div>",
    );
    assert_eq!(jawb.picture("--full").at(50, 6050), [0, 255, 0]);
}
