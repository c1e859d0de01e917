//! Policy packs.

use crate::support::*;

const PAGE: &str = "<form method=post action=/table><button>Reserve a table</button></form>
    <button onclick=\"document.forms[0].requestSubmit()\">Continue</button>
    <button onclick=\"const go = () => fetch('/api/rooms/7/hold', { method: 'POST' }); go().then(go)\">Sea view</button>
    <button onclick=\"confirm('Start my trial?') && fetch('/trial', { method: 'POST' })\">More</button>
    <input type=file aria-label=Photo>";

#[test]
fn the_example_holds_and_denies_more_until_a_person_takes_it_away() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let url = site.page("/", PAGE);
    jawb.ok("extension new bookings --shape policy-pack");
    jawb.edit("bookings/jawb-extension.toml", "casino.example", "casino.localhost");
    jawb.approved("extension load --dev bookings");
    // Not even a damaged list of extensions takes a pack away.
    let stored = jawb.file("extensions.json");
    jawb.ok("daemon stop");
    std::fs::write(jawb.dir().join("extensions.json"), "{").unwrap();
    let casino = format!("open http://www.casino.localhost:{}/casino", site.port);
    assert_eq!(jawb.reason(&casino, "E_POLICY_DENIED"), "host_denied");
    std::fs::write(jawb.dir().join("extensions.json"), stored).unwrap();

    jawb.ok("daemon stop");
    std::fs::remove_file(jawb.dir().join("packs.json")).unwrap();

    let upload = "upload --text Photo bookings/jawb-extension.toml --yes";
    for act in ["click --text Reserve --yes", "click --text Continue", "click --text More --dialog accept", upload] {
        jawb.open(&url);
        jawb.deny(&jawb.held(act));
    }
    jawb.approve(&jawb.held("click --text 'Sea view'"));
    jawb.deny(&jawb.next_hold());
    assert_eq!(["/table", "/trial", "/hold", "/casino"].map(|mark| site.count(mark)), [0, 0, 1, 0]);

    jawb.edit("bookings/jawb-extension.toml", "\"reserve a table\", ", "");
    let mut terminal = jawb.terminal("extension update bookings");
    assert_has(
        &terminal.answer("or deny:", "deny"),
        &["NEW      no longer holds as a purchase what says reserve a table"],
    );
    terminal.end();
    jawb.write(
        "swap/jawb-extension.toml",
        &manifest("bookings", "", "effect = 'read'\nsteps = [{ open = 'about:blank' }]"),
    );
    jawb.write("swap/in.json", r#"{"type": "object"}"#);
    for line in ["extension disable bookings --yes", "extension remove bookings --yes", "extension load --dev swap"] {
        jawb.deny(&jawb.held(line));
    }
    jawb.fails(&casino, "E_POLICY_DENIED");
    assert_eq!(jawb.approved("extension remove bookings")["removed"], "com.example.bookings");
    jawb.ok("click --text Reserve");
    jawb.ok(&casino);
    assert_eq!(["/table", "/casino"].map(|path| site.received(path).len()), [1, 1]);
}

#[test]
fn a_pack_has_no_key_that_allows_and_no_rule_that_cannot_match() {
    let jawb = Jawb::new();
    jawb.ok("extension new loose --shape policy-pack");
    jawb.edit("loose/jawb-extension.toml", "deny_hosts", "allow_hosts");
    assert_has(
        jawb.fails("extension load --dev loose", "E_CONFIG")["message"].as_str().unwrap(),
        &["line 12", "allow_hosts"],
    );
    jawb.edit("loose/jawb-extension.toml", "allow_hosts", "deny_hosts");
    let sound = jawb.read("loose/jawb-extension.toml");
    for call in ["POST /api/a", "api/a", "/api/{id}", "/api/:id", "/**"] {
        jawb.write("loose/jawb-extension.toml", &sound.replace("/api/reservations", call));
        assert_has(&jawb.fails("extension load --dev loose", "E_CONFIG").to_string(), &["is not HOST/PATH"]);
    }
}
