//! Widgets that a page draws around a hidden input. Each page tells `/state` what its application has received.

use crate::support::*;

impl Browser {
    #[track_caller]
    fn show_widget(&self, name: &str) {
        self.show(&std::fs::read_to_string(source(&format!("tests/pages/drawn/{name}.html"))).unwrap());
    }

    /// Runs a command that must succeed without a warning.
    #[track_caller]
    fn act(&self, line: &str) {
        assert_eq!(self.jawb.warnings(line), [""; 0], "{line}");
    }

    /// What the application received last.
    fn state(&self) -> String {
        let query = self.queries("/state").pop().unwrap_or_default();
        url::form_urlencoded::parse(query.as_bytes()).map(|(text, _)| text).collect()
    }
}

#[test]
fn a_drawn_select_is_one_control_and_is_judged_by_what_it_shows() {
    let browser = Browser::start();
    let jawb = &browser.jawb;

    browser.show_widget("select");
    let page = jawb.text("observe --full");
    assert_has(&page, &["combobox \"Station\" = \"Station 1\""]);
    assert_lacks(&page, &["clickable", "SECRET"]);
    browser.act("select --text Station 'Station 17'");
    assert_eq!(browser.state(), "Station 17");
    jawb.fails("select --text Station 'Station 3'", "E_NO_EFFECT");
    assert_eq!(browser.state(), "Station 17");

    browser.show_widget("suggestions");
    browser.act("fill --text City Porto");
    assert_eq!(browser.state(), "Porto");
    jawb.fails("fill --text City Atlantis", "E_NO_EFFECT");
    assert_eq!(jawb.warnings("fill --text City Por"), ["W_UNVERIFIED"]);
    assert_eq!(browser.state(), "Porto");

    browser.show_widget("bare-suggestions");
    assert_eq!(jawb.warnings("fill --text Town Atlantis"), ["W_UNVERIFIED"]);
    browser.act("fill --text Town Porto");
    assert!(browser.queries("/state").ends_with(&["Porto".into(), "Porto".into()]));

    browser.show_widget("tags");
    browser.act("fill --text Tags urgent");
    assert_eq!(browser.state(), "urgent");
    browser.act("select --text Tags red green");
    assert!(browser.queries("/state").ends_with(&["red".into(), "green".into()]));
    assert!(browser.site.received("/sent").is_empty());

    browser.show_widget("editable-tags");
    browser.act("fill --text Tags later");
    jawb.fails("fill --text Tags spam", "E_NO_EFFECT");
    assert_eq!(browser.state(), "later");

    browser.show_widget("bare-selects");
    let page = jawb.text("observe --full");
    assert_has(&page, &["combobox \"Size\" = \"Small\"", "combobox \"Colour\" = \"Red\""]);
    assert_lacks(&page, &["clickable", "textbox", "SECRET"]);
    browser.act("select --text Size Large");
    browser.act("fill --text Colour Blue");
    assert!(browser.queries("/state").ends_with(&["Large".into(), "Blue".into()]));
    assert_has(&jawb.text("click --text Size"), &["clickable \"Small\""]);
}

#[test]
fn a_calendar_a_switch_and_a_slider_take_a_value_or_say_that_they_did_not() {
    let browser = Browser::start();
    let jawb = &browser.jawb;

    browser.show_widget("calendar");
    browser.act("fill --text Arrival 2027-03-04");
    assert_eq!(browser.state(), "4.3.2027");
    assert_eq!(jawb.reason("fill --text Arrival 2027-02-13", "E_NOT_ACTIONABLE"), "disabled_option");
    assert_eq!(browser.state(), "4.3.2027");
    assert_has(&jawb.text("click --text Arrival"), &["button \"14\" (2027-02-14)"]);

    browser.show_widget("far-dates");
    browser.act("fill --text Born 1985-07-04");
    assert_eq!(browser.state(), "04/07/1985");
    browser.act("fill --text Founded 1962-11-20");
    assert_eq!(browser.state(), "20/11/1962");
    jawb.fails("fill --text Built 1902-03-04", "E_NO_EFFECT");
    assert_eq!(browser.state(), "20/11/1962");

    browser.show_widget("switches");
    browser.act("check --text Alerts");
    assert_eq!(browser.state(), "true");
    jawb.fails("check --text Backups", "E_NO_EFFECT");
    assert_has(&jawb.text("observe"), &["switch \"Alerts\" (checked)", "switch \"Backups\" (unchecked)"]);

    browser.show_widget("slider");
    assert_has(&jawb.text("observe"), &["slider \"Volume\" = \"10\" (0 to 50)"]);
    browser.act("fill --text Volume 35");
    assert_eq!(browser.state(), "35");
    jawb.fails("fill --text Volume 70", "E_USAGE");
    jawb.fails("fill --text Volume 22", "E_NO_EFFECT");
    assert_has(&jawb.text("observe"), &["slider \"Volume\" = \"35\""]);

    browser.show_widget("stand-ins");
    for (line, state) in [
        ("check --text Sync", "sync"),
        ("check --text Wi-Fi", "wifi"),
        ("fill --text Zoom 73", "73"),
        ("select --text View Map", "Map"),
    ] {
        browser.act(line);
        assert_eq!(browser.state(), state);
    }
}

#[test]
fn an_editor_a_grid_and_fields_in_parts_get_exactly_the_text() {
    let browser = Browser::start();
    let jawb = &browser.jawb;

    browser.show_widget("editor");
    browser.act("fill --text Source 'if (a) {\n  b();\n}'");
    assert_has(&jawb.text("observe"), &[r#"textbox "Source" = "if (a) {\n  b();\n}""#]);
    jawb.ok("click --text Save");
    assert_eq!(browser.state(), "if (a) {\n  b();\n}");
    assert_eq!(jawb.warnings("type --text Source ' else {'"), ["W_VALUE_DIFFERS"]);

    browser.show_widget("grid");
    browser.act("fill --text Oslo Bergen");
    browser.act("fill --text 'Teapot | City' Lisbon");
    assert_eq!(jawb.reason("fill --text Kettle Urn", "E_NOT_ACTIONABLE"), "readonly");
    assert!(browser.queries("/state").ends_with(&["1,Bergen".into(), "2,Lisbon".into()]));

    browser.show_widget("parts");
    browser.act("fill --text Code 402917");
    browser.act("type --text Phone 4155550123");
    browser.act("type --text Born 2031-04-05");
    jawb.ok("click --text Save");
    assert_eq!(browser.state(), "402917(415) 555-01232031-04-05");
}

#[test]
fn a_change_that_the_page_takes_back_or_answers_late_is_judged_by_how_it_ends() {
    let browser = Browser::start();
    let jawb = &browser.jawb;

    browser.show_widget("second-thoughts");
    browser.act("click --text Kept");
    assert_eq!(browser.state(), "true");
    jawb.fails("select --text Plan Pro", "E_NO_EFFECT");
    assert_eq!(jawb.warnings("click --text Timer"), ["W_NO_CHANGE"]);
    let answer = browser.site.withhold("/slow", Reply::html(""));
    std::thread::scope(|scope| {
        let checking = scope.spawn(|| jawb.fails("check --text Synced", "E_NO_EFFECT"));
        browser.site.first("/slow");
        // The server answers only after jawb's own time for watching the box has passed.
        std::thread::sleep(std::time::Duration::from_millis(500));
        answer();
        checking.join().unwrap();
    });

    browser.show_widget("late");
    browser.act("fill --text Code 402917");
    browser.act("type --text Phone 4155550123");
    jawb.ok("click --text Save");
    assert_eq!(browser.state(), "4029174155550123");
    browser.act("select --text Airport 'Port 17'");
    assert_eq!(browser.state(), "Port 17");

    browser.show_widget("plain-tags");
    browser.act("fill --text Tags green");
    assert_eq!(browser.state(), "green");
    browser.act("type --text Colours red,blue,");
    assert_eq!(browser.state(), "blue");
}

#[test]
fn a_field_with_a_calendar_takes_a_date_in_its_own_format_or_a_range() {
    let browser = Browser::start();
    let jawb = &browser.jawb;
    browser.show_widget("date-text");
    assert_has(&jawb.text("observe"), &["\"5\" (2027-04-05)", "\"6\" (2027-04-06)", "\"7\"\n"]);

    jawb.fails("fill --text Due 2027/03/14", "E_NO_EFFECT");
    assert_eq!(jawb.warnings("type --text Due 13.03.2027"), ["W_UNVERIFIED"]);
    assert_eq!(browser.state(), "");
    browser.act("fill --text Due 14.03.2027");
    assert_eq!(browser.state(), "14.03.2027");

    let error = jawb.fails("fill --text Stay 2027-03-14", "E_NO_EFFECT");
    assert_has(error["hint"].as_str().unwrap(), &["YYYY-MM-DD/YYYY-MM-DD"]);
    browser.act("fill --text Stay 2027-03-14/2027-03-20");
    assert_eq!(browser.state(), "14.3.2027,20.3.2027");
}

#[test]
fn a_draft_in_a_popup_is_confirmed_or_else_reported() {
    let browser = Browser::start();
    browser.show_widget("drafts");
    for (line, state) in [
        ("fill --text Alarm 14:30", "14:30"),
        ("fill --text Fruit Grape", "Grape"),
        ("select --text Size Large", "Large"),
    ] {
        browser.act(line);
        assert_eq!(browser.state(), state);
    }
    assert_eq!(browser.jawb.warnings("fill --text Period Tomorrow"), ["W_UNVERIFIED"]);
    assert_eq!(browser.state(), "Large");

    // None of these buttons confirms a draft, so none is pressed unasked.
    let button = "onclick=fetch('/state?pressed')";
    let opener = "<button aria-haspopup=listbox onclick='list.hidden = false'>Action</button>";
    let list = |rows: String| format!("{opener}<div id=list hidden style=position:absolute;width:200px>{rows}</div>");
    let question = format!("<div id=asking hidden>Sure? <button {button}>Confirm</button></div>");
    for (page, line) in [
        (list(format!("<div role=option onclick='asking.hidden = false'>Delete</div>{question}")), "select --text Action Delete"),
        (list(format!("<button role=option>Open</button><button role=option {button}>Done</button>")), "select --text Action Open"),
        (list(format!("<button>Open</button><button {button}>Done</button>")), "select --text Action Open"),
        (
            format!("<label>Due<br><input oninput='list.hidden = false'></label>
            <div id=list hidden style=position:absolute;width:200px;height:60px>Remind you? <button {button}>OK</button></div>"),
            "fill --text Due 14:30",
        ),
    ] {
        browser.show(&page);
        browser.jawb.envelope(line);
        assert_eq!(browser.state(), "Large", "{page}");
    }
}

#[test]
fn a_widget_in_several_elements_is_one_control_and_needs_no_keys() {
    let browser = Browser::start();
    browser.show_widget("split-roles");
    let page = browser.jawb.text("observe");
    assert_has(&page, &["combobox \"Town\" = \"Oslo\""]);
    assert_eq!(page.matches("box \"Town\"").count(), 1, "{page}");
    // A click on the choice that it has would take that away.
    browser.act("select --text Town Oslo");
    assert_eq!(browser.state(), "");
    for (line, state) in [
        ("select --text Town Porto", "Porto"),
        ("select --text Plan Pro", "pro"),
        ("fill --text Volume 73", "73"),
        ("fill --text Arrival 2028-03-14", "14.3.2028"),
    ] {
        browser.act(line);
        assert_eq!(browser.state(), state);
    }
}

/// None of these commands is a click, and each sets off the order in a later step.
#[test]
fn each_step_of_setting_a_widget_passes_the_gate() {
    let browser = Browser::alone();
    let order = "fetch('/rpc', { method: 'POST', body: 'KX9' })";
    let opens_menu = "<button aria-haspopup=menu onclick='menu.hidden = false'>More</button>";
    let menu = |label: &str| {
        format!(
            "{opens_menu}<div id=menu role=menu hidden style=position:absolute>
            <div role=menuitem onclick=\"{order}\">{label}</div></div>"
        )
    };
    let field = format!("<label>Note <input role=combobox onkeydown=\"event.key == 'Enter' && {order}\"></label>");
    let looks_like_select = format!(
        "<div><label>Delivery</label><div tabindex=0 style=cursor:pointer onclick=\"{order}\">
        <select hidden></select>Place order</div></div>"
    );
    for (widget, line, code) in [
        (menu("Place order"), "select --text More 'Place order'", "E_NOT_ACTIONABLE"),
        (menu("Zorb"), "select --text More Zorb", "E_CONFIRMATION_REQUIRED"),
        (looks_like_select, "select --text Delivery Fast", "E_CONFIRMATION_REQUIRED"),
        (field, "fill --text Note Thanks", "E_CONFIRMATION_REQUIRED"),
    ] {
        let page = format!("<p>Total $5</p><label>Card number <input autocomplete=cc-number></label><p>{widget}");
        browser.show(&page);
        browser.jawb.fails(line, code);
        for hold in browser.jawb.pending() {
            assert_eq!(hold["kind"], "order", "{line}");
            browser.jawb.deny(hold["pending"].as_str().unwrap());
        }
    }
    browser.jawb.ok("daemon stop");
    assert_eq!(browser.site.count(MARK), 0);
}

#[test]
fn an_act_presses_nothing_that_it_was_not_asked_to_and_claims_no_value_that_it_did_not_give() {
    let browser = Browser::start();
    let jawb = &browser.jawb;
    browser.site.page("/elsewhere", "<h1>Elsewhere</h1>");
    browser.show_widget("traps");
    assert_eq!(jawb.reason(&format!("fill {} 2", jawb.id("Add")), "E_NOT_ACTIONABLE"), "wrong_kind");
    jawb.fails("select --text 'Size: L' S", "E_NO_EFFECT");
    jawb.fails("uncheck --text 'All rows'", "E_NO_EFFECT");
    jawb.ok("fill --text Amount 37");
    jawb.fails("fill --text Stay 2027-03-14", "E_NO_EFFECT");
    assert_eq!(jawb.reason("select --text 'Sort by' Price", "E_NO_EFFECT"), "page_left");
    assert!(browser.site.received("/state").is_empty());
}

#[test]
fn a_component_has_the_role_and_the_state_that_it_gives_itself() {
    let browser = Browser::start();
    let jawb = &browser.jawb;
    browser.show_widget("components");
    let page = jawb.text("observe");
    assert_has(&page, &["radio \"Tea\" (unchecked)", "button \"Close\"", "button \"Drop a photo\" (file)"]);
    assert_lacks(&page, &["clickable", "SECRET"]);
    browser.act("check --text Tea");
    browser.act("check --text Milk");
    assert_eq!(browser.state(), "milk");
    assert_has(&jawb.text("observe"), &["\"Tea\" (unchecked)", "\"Milk\" (checked)"]);
    jawb.fails("check --text Gin", "E_NO_EFFECT");
}
