//! Filling, typing, choosing and sending forms.

use serde_json::json;

use crate::support::*;

#[test]
fn every_kind_of_field_takes_its_value_and_the_server_gets_it() {
    let (site, jawb) = visit(include_str!("../pages/form.html"));
    for (label, value) in [
        ("Name", "Zoë & co"),
        ("Count", "-3"),
        ("Day", "2027-02-03"),
        ("Time", "09:30"),
        ("Level", "7"),
        ("Colour", "#ff0000"),
        ("Notes", "a\nb"),
        ("Old", ""),
    ] {
        assert_eq!(jawb.ok(&format!("fill --text {label} '{value}'"))["value"], value);
    }
    assert_eq!(jawb.ok("type --text Email .org")["value"], "ann@example.org");
    assert_eq!(jawb.ok("select --text Letter Alpha")["value"], "Alpha");
    assert_eq!(jawb.ok("select --text Toppings ham Olives")["value"], "Ham, Olives");
    for line in [
        "check --text 'Gift wrap'",
        "check --text 'Gift wrap'",
        "uncheck --text Newsletter",
        "check --text Express",
        "submit --text Name",
    ] {
        jawb.ok(line);
    }
    assert_eq!(
        site.first("/sent").body,
        "name=Zo%C3%AB+%26+co&email=ann%40example.org&count=-3&day=2027-02-03&time=09%3A30&level=7&colour=%23ff0000&notes=a%0D%0Ab&old=\
         &letter=a&toppings=Ham&toppings=Olives&wrap=on&post=express"
    );
}

#[test]
fn a_value_that_does_not_fit_names_the_format_and_changes_nothing() {
    let (_site, jawb) = visit(include_str!("../pages/form.html"));
    let before = jawb.text("observe");
    for (line, says) in [
        ("Day 03/02/2027", "YYYY-MM-DD"),
        ("Level 11", "0 to 10"),
        ("Colour red", "#rrggbb"),
        ("Count many", "number"),
        ("Name 'a\nb'", "one line"),
    ] {
        assert_has(jawb.fails(&format!("fill --text {line}"), "E_USAGE")["message"].as_str().unwrap(), &[says]);
    }
    assert_eq!(
        jawb.fails("select --text Letter Beta", "E_NOT_FOUND")["details"]["options"],
        json!(["None", "Alpha", "Other"])
    );
    assert_eq!(jawb.reason("uncheck --text Standard", "E_NOT_ACTIONABLE"), "wrong_kind");
    assert_eq!(jawb.reason("check --css form", "E_NOT_ACTIONABLE"), "wrong_kind");
    assert_eq!(jawb.reason("fill --text Send x", "E_NOT_ACTIONABLE"), "wrong_kind");
    jawb.fails("press Entr", "E_USAGE");
    assert_eq!(jawb.text("observe"), before);
}

#[test]
fn a_field_that_ends_up_otherwise_is_reported() {
    let (_site, jawb) = visit_alone(
        "<input placeholder=Short maxlength=3><input placeholder=Fixed value=X readonly><input placeholder=Off value=X disabled>
         <input placeholder=Phone oninput=\"value = value.replace(/(\\d{3})(\\d+)/, '($1) $2')\"><input placeholder=Deaf oninput=\"value = ''\">
         <label>Stubborn <select onchange=\"setTimeout(() => this.selectedIndex = 0)\"><option>A<option>B</select></label>
         <label><input type=checkbox onclick=\"return false\">Stuck</label>",
    );
    for (line, holds) in [("Short abcdef", "abc"), ("Phone 5551234", "(555) 1234")] {
        let envelope = jawb.envelope(&format!("fill --text {line}"));
        assert_eq!(
            (&envelope["result"]["value"], &envelope["warnings"][0]["code"]),
            (&json!(holds), &json!("W_VALUE_DIFFERS"))
        );
    }
    assert_eq!(jawb.reason("fill --text Fixed Y", "E_NOT_ACTIONABLE"), "readonly");
    assert_eq!(jawb.reason("fill --text Off Y --timeout-ms 2000", "E_NOT_ACTIONABLE"), "disabled");
    for line in ["fill --text Deaf Y", "type --text Deaf Y", "select --text Stubborn B", "check --text Stuck"] {
        jawb.fails(line, "E_NO_EFFECT");
    }
}

#[test]
fn an_editor_that_renders_a_frame_later_gets_the_text_once() {
    let (_site, jawb) = visit(
        "<div contenteditable role=textbox aria-label=Message id=e>Old</div><p id=state></p><script>e.onbeforeinput = (event) => {
         event.preventDefault(); requestAnimationFrame(() => { e.textContent = event.data; state.append('State: ' + event.data) }) }</script>",
    );
    assert_has(&jawb.text("fill --text Message 'Hello there'"), &["= \"Hello there\"", "+ \"State: Hello there\""]);
}

#[test]
fn select_opens_an_aria_combobox_picks_and_verifies() {
    let (_site, jawb) = visit(include_str!("../pages/aria-combobox.html"));
    assert_eq!(
        jawb.fails("select --text Fruit Mango", "E_NOT_FOUND")["details"]["options"],
        json!(["Apple", "Pear", "Sold out"])
    );
    assert_eq!(jawb.ok("select --text Fruit Pear")["value"], "Pear");
    jawb.fails("select --text Fruit 'Sold out'", "E_NO_EFFECT");
}

#[test]
fn keys_are_real_events_and_chords_work() {
    let (site, jawb) = visit(
        "<form action=/found><input name=q placeholder=Query onkeydown=\"if (event.isTrusted) log.append(event.code + ' ')\"></form><p id=log></p>",
    );
    assert_has(&jawb.text("type --text Query 'a B!'"), &["= \"a B!\"", "KeyA Space KeyB Digit1"]);
    jawb.ok("press Control+a");
    assert_eq!(jawb.ok("press x")["value"], "x");
    jawb.ok("press Enter --text Query");
    assert_eq!(site.first("/found").path, "/found?q=x");
}

#[test]
fn a_form_that_fails_its_own_checks_is_not_called_sent() {
    let (site, jawb) =
        visit("<form action=/sent><label>Email <input required></label><button>Send</button></form><p>Outside</p>");
    for line in ["click --text Send", "submit --text Email", "press Enter --text Email"] {
        assert_has(jawb.fails(line, "E_NO_EFFECT")["message"].as_str().unwrap(), &["not sent", "Email"]);
    }
    assert_eq!(jawb.reason("submit --text Outside", "E_NOT_ACTIONABLE"), "no_form");
    assert!(site.received("/sent").is_empty());
}

#[test]
fn a_password_needs_a_confirm_and_never_comes_back() {
    let (site, jawb) = visit_alone(
        "<form method=post action=/in><label>Word <input type=password name=p id=p></label>
         <button type=button onclick=\"p.type = 'text'\">Show</button><button>Sign in</button></form>",
    );
    for line in ["type --text Word x", "press x --text Word", "press Control+v --text Word"] {
        assert_eq!(jawb.fails(line, "E_CONFIRMATION_REQUIRED")["details"]["class"], "credential");
    }
    let token = jawb.fails("fill --text Word hunter2", "E_CONFIRMATION_REQUIRED")["details"]["confirm_token"].take();
    jawb.fails(&format!("fill --text Word other --confirm-token {token}"), "E_CONFIRMATION_REQUIRED");
    let filled = jawb.ok(&format!("fill --text Word hunter2 --confirm-token {token}"));
    assert_eq!((&filled["value"], &filled["confirmed_via"]), (&json!("••••"), &json!("token")));
    jawb.fails(&format!("fill --text Word hunter2 --confirm-token {token}"), "E_CONFIRMATION_REQUIRED");

    let refused = jawb.fails("click --text 'Sign in'", "E_CONFIRMATION_REQUIRED");
    assert_eq!(refused["details"]["class"], "submit");
    let shown = [
        jawb.text("click --text Show"),
        jawb.text("observe"),
        jawb.text("read --full"),
        jawb.text("trace --json"),
        refused.to_string(),
    ];
    assert_lacks(&shown.concat(), &["hunter2"]);
    jawb.fails("wait text:hunter2 --timeout-ms 300", "E_TIMEOUT");
    assert!(site.received("/in").is_empty());
    let mut terminal = jawb.terminal("click --text 'Sign in'");
    terminal.answer("[y/N]", "y");
    assert_eq!((terminal.end().1, site.first("/in").body), (0, "p=hunter2".into()));
}

#[test]
fn a_control_that_is_drawn_anew_is_still_read_back() {
    let (_site, jawb) = visit(
        "<div id=app></div><script>let taken = false; const draw = () => app.innerHTML = `<label><input type=checkbox onchange=draw()>Refused</label>
         <label><input type=checkbox ${taken ? 'checked' : ''} onchange='taken = true; draw()'>Taken</label>
         ${taken ? '<label><input type=checkbox onchange=this.parentNode.remove()>Goes</label>' : ''}`; draw()</script>",
    );
    jawb.fails("check --text Refused", "E_NO_EFFECT");
    assert_eq!(jawb.ok("check --text Taken")["target"]["states"], json!(["checked"]));
    assert_eq!(jawb.warnings("check --text Goes"), ["W_UNVERIFIED"]);
}

#[test]
fn an_option_is_not_taken_because_a_longer_one_or_the_typed_text_shows_its_words() {
    let (_site, jawb) = visit(
        "<div id=c role=combobox aria-controls=l tabindex=0 onclick='l.hidden = false'>Premium Economy</div>
        <ul id=l role=listbox hidden onclick='hidden = true'><li role=option>Premium Economy<li role=option>Economy</ul>
        <input id=t role=combobox aria-controls=m oninput='m.hidden = false'><ul id=m role=listbox hidden><li role=option>Oslo</ul>",
    );
    jawb.fails("select --css '#c' Economy", "E_NO_EFFECT");
    jawb.fails("select --css '#t' Oslo", "E_NO_EFFECT");
}

#[test]
fn a_fill_of_several_fields_reads_each_back_after_the_page_has_checked_it() {
    let (site, jawb) =
        visit("<form action=/sent><label>Name <input name=n onchange='value = value.slice(0, 3)'></label></form>");
    assert_eq!(jawb.warnings("fill --field Name=abcdef"), ["W_VALUE_DIFFERS"]);
    jawb.ok("press Enter");
    assert_eq!(site.first("/sent").path, "/sent?n=abc");
}

#[test]
fn an_editor_that_is_a_frames_body_gets_the_text_and_the_field_before_it_does_not() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    site.page("/editor", "<body contenteditable aria-label=Body><p>Old text");
    for source in ["/editor", "OTHER/editor"] {
        jawb.open(&site.page("/", &format!("<label>Subject <input></label><iframe src={source}></iframe>")));
        jawb.ok("fill --text Subject Hi");
        assert_eq!(jawb.ok("fill --text Body New")["value"], "New");
        jawb.ok("type --text Subject !");
        assert_eq!(jawb.ok("type --text Body er")["value"], "Newer");
        assert_has(&jawb.text("observe"), &["\"Subject\" = \"Hi!\""]);
    }
}

#[test]
fn select_tells_options_apart_by_group_and_takes_none_from_another_control() {
    let (_site, jawb) = visit(
        "<label>Time <select onchange='out.innerText = value'><optgroup label=Monday><option value=17>09:00
        <optgroup label=Tuesday><option value=42>09:00</select></label><p id=out></p>
        <label>City <input list=cities></label><datalist id=cities><option>Oslo</datalist>
        <div role=combobox aria-label=Room tabindex=0>None</div><ul role=listbox aria-label=Floor><li role=option>High</ul>",
    );
    assert_has(
        &jawb.fails("select --text Time 09:00", "E_AMBIGUOUS").to_string(),
        &["Monday: 09:00", "Tuesday: 09:00"],
    );
    assert_has(&jawb.text("select --text Time 'Tuesday: 09:00'"), &["\"42\""]);
    assert_has(&jawb.text(&format!("observe --element {}", jawb.id("Time"))), &["Monday", "Tuesday"]);
    assert_eq!(jawb.reason("select --text City High", "E_NOT_ACTIONABLE"), "suggestions");
    assert_eq!(jawb.reason("select --text Room High", "E_NO_EFFECT"), "no_options");
}

#[test]
fn select_takes_no_longer_word_and_uncheck_clears_a_mixed_box() {
    let (_site, jawb) = visit(
        "<select aria-label=Size><option>-<option>100<option>10.5<option>Nigeria<option>Chad (+235)</select>
        <input type=checkbox id=all aria-label=All><script>all.indeterminate = true</script>",
    );
    for part in ["10", "Niger"] {
        assert_eq!(jawb.reason(&format!("select 1 {part}"), "E_NOT_FOUND"), "no_option");
    }
    assert_eq!(jawb.ok("select 1 chad")["value"], "Chad (+235)");
    assert_eq!(jawb.ok("uncheck 2")["target"]["states"][0], "unchecked");
}
