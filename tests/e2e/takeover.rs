//! A person uses an agent's tab, and the agent learns nothing of what they type.

use serde_json::{Value, json};

use crate::desktop::run;
use crate::support::*;

fn site_with_form() -> Site {
    let site = Site::start();
    site.page("/form", include_str!("../pages/takeover.html"));
    let allow = "opener.postMessage('allowed'); window.close()";
    site.page("/popup", &format!("<button style='width:300px;height:60px' onclick=\"{allow}\">Allow</button>"));
    site
}

/// The value of each of these fields in a multipart body.
fn parts<const N: usize>(body: &str, names: [&str; N]) -> [String; N] {
    names.map(|name| {
        let part = body.split_once(&format!("name=\"{name}\"")).unwrap().1;
        part.split_once("\r\n\r\n").unwrap().1.split("\r\n--").next().unwrap().into()
    })
}

#[test]
fn a_mouse_and_a_keyboard_finish_a_form_with_every_kind_of_control() {
    let site = site_with_form();
    run("form", &site);
    let story = ["a", "b", "c"].map(|letter| letter.repeat(204)).join("\r\n");
    assert_eq!(
        parts(&site.first("/sent").body, ["who", "story", "land", "day", "proof", "nick", "level", "undone"]),
        ["Ada King", &story, "Wales", "2027-03-14", "the passport", "Countess", "100", ""]
    );
}

#[test]
fn a_finger_swipes_and_taps_a_page_that_has_the_phones_size() {
    let site = site_with_form();
    run("touch", &site);
    assert_eq!(parts(&site.first("/sent").body, ["who", "land"]), ["Grace", "Wales"]);
}

/// Takes the only tab over, gives it `events`, waits for `done`, and hands it back.
fn as_person(jawb: &Jawb, events: &[Value], done: impl FnOnce()) {
    let (person, tab) = (jawb_sdk::Client::new(jawb.dir()), jawb.ok("tabs")["tabs"][0]["tab"].take());
    assert!(person.as_person("pause", &json!({ "tab": tab })).ok);
    let taken = person.as_person("input", &json!({ "tab": tab, "events": events }));
    assert!(taken.ok, "{:?}", taken.error);
    done();
    assert!(person.as_person("resume", &json!({ "tab": tab })).ok);
}

/// A key for each character. A tab and a line break stand for their keys.
fn keys(text: &str) -> Vec<Value> {
    let name = |character| match character {
        '\t' => "Tab".into(),
        '\n' => "Enter".into(),
        other => String::from(other),
    };
    text.chars().map(|character| json!({ "type": "key", "key": name(character) })).collect()
}

#[test]
fn a_name_a_password_and_a_code_in_boxes_reach_the_agent_by_no_route() {
    let (site, jawb) = visit_alone(
        "<form action=/code><input name=user aria-label=User><input name=word type=password aria-label=Password>
        <button type=button onclick=\"form.word.type = 'text'\">Show password</button><button>Next</button></form>",
    );
    let boxes = "<input maxlength=1 aria-label=Digit oninput='this.nextElementSibling?.focus()'>".repeat(6);
    let send = "const code = [...this.elements].map(box => box.value).join('');
        if (code.length == 6) {
          document.title = out.textContent = code + ' ' + new URLSearchParams(location.search).get('user');
          console.log(code); fetch('/verify?' + code)
        }";
    site.page("/code", &format!("<form oninput=\"{send}\">{boxes}</form><p id=out></p>"));
    let typed = ["quillon", "Vw9-tarn", "738291"];
    let all_routes = || {
        let routes = ["observe --full --show-hidden", "read", "tabs", "console --all", "network --all", "trace --json"];
        routes.map(|line| jawb.text(line)).concat()
    };

    as_person(&jawb, &keys("\tquillon\tVw9-tarn\t"), || {});
    let picture = || {
        jawb.ok("screenshot --out page.png");
        std::fs::read(jawb.outside("page.png")).unwrap()
    };
    jawb.ok("click --text 'Show password'");
    assert_lacks(&all_routes(), &typed);
    let before = picture();
    // The picture is the same whatever the password is.
    let mut retype = vec![json!({ "type": "key", "key": "Shift+Tab" }), json!({ "type": "key", "key": "Control+a" })];
    retype.extend(keys("Xy4-moor\t"));
    as_person(&jawb, &retype, || {});
    jawb.ok("click --text 'Show password'");
    assert!(before == picture());

    jawb.ok("click --text Next --yes");
    assert_eq!(site.first("/code").path, "/code?user=quillon&word=Xy4-moor");
    as_person(&jawb, &keys("\t738291"), || assert_eq!(site.first("/verify").path, "/verify?738291"));
    let told = all_routes() + &jawb.envelope("back").to_string() + &all_routes();
    assert_lacks(&told, &["quillon", "Xy4-moor", "738291", "= \"7\""]);
    assert_eq!(jawb.reason("wait text:738 --timeout-ms 200", "E_TIMEOUT"), "not_met");
}

#[test]
fn a_person_signs_in_through_the_live_view_and_the_password_is_recorded_nowhere() {
    let site = Site::start();
    let place = |top| format!("style='position:fixed;left:100px;top:{top}px;width:400px;height:80px'");
    site.page(
        "/login",
        &format!("<form method=post action=/session><input name=a type=password aria-label=Password {}></form><button {}>Buy now</button>", place(100), place(300)),
    );
    site.reply("/session", Reply::redirect(303, "/account").header("set-cookie", "who=ada"));
    site.page("/account", "<h1>Your account</h1>");
    let jawb = run("handoff", &site);
    assert_eq!(
        (site.first("/session").body.as_str(), site.first("/later").cookie.as_str()),
        ("a=Zq7-x%C3%A9", "who=ada")
    );
    let told = ["trace --last 1000 --json", "network --all", "console --all", "daemon logs"]
        .map(|line| jawb.text(line))
        .concat();
    assert_lacks(&told, &["Zq7", "\"press\"", "/session"]);
    assert_eq!(jawb.reason("eval 1 --yes", "E_POLICY_DENIED"), "secret_in_tab");
}

#[test]
fn what_a_person_types_comes_back_by_no_hold_reload_or_popup() {
    let site = Site::start();
    site.page("/sent", "<button onclick=\"fetch('/again', { method: 'POST', body: 'Zq7' })\">Again</button>");
    site.page("/popup", "<a href=/deeper target=_blank rel=opener>Deeper</a>");
    let page = "<form method=post action=/sent><input name=a aria-label=Note><button>Send</button><button>Buy now</button></form>\
        <a href=/popup target=_blank rel=opener>Popup</a>";
    let jawb = Jawb::new();
    let tab = jawb.open(&site.page("/", page));
    let (bearer, confirmer) = (jawb.bearer(), jawb.file("confirm.token"));
    let as_person = |command: &str, body: serde_json::Value| {
        let headers = [("authorization", &*bearer), ("x-jawb-confirmer", &*confirmer)];
        jawb.http("POST", &format!("/v1/{command}"), &headers, &body.to_string()).1
    };
    let click = |tab: &str, text| as_person("click", json!({ "tab": tab, "target": { "text": text } }));
    let newest = |count| {
        until("the popup is open", || {
            Some(as_person("tabs", json!({}))["result"]["tabs"].get(count)?["tab"].as_str()?.to_owned())
        })
    };
    jawb.ok("fill --text Note Zq7");
    as_person("pause", json!({ "tab": tab }));
    let pending = click(&tab, "Buy now")["error"]["details"]["pending"].as_str().unwrap().to_owned();
    assert_lacks(&jawb.record(&pending).to_string(), &["Zq7"]);
    assert_eq!(jawb.reason(&format!("click 1 --await-confirm {pending}"), "E_POLICY_DENIED"), "paused");
    jawb.deny(&pending);
    click(&tab, "Popup");
    click(&newest(1), "Deeper");
    let deepest = newest(2);
    assert_eq!(jawb.reason(&format!("observe --tab {deepest}"), "E_POLICY_DENIED"), "paused");
    as_person("resume", json!({ "tab": deepest }));

    jawb.ok(&format!("open {} --tab {tab}", site.page("/plain", &page.replace("Buy now", "Other"))));
    jawb.ok(&format!("click --text Send --tab {tab}"));
    jawb.ok(&format!("click --text Again --tab {tab}"));
    let id = &jawb.ok(&format!("network --type fetch --tab {tab}"))["requests"][0]["id"];
    assert_eq!(site.first("/again").body, "Zq7");
    assert_lacks(&jawb.ok(&format!("network {id} --tab {tab}")).to_string(), &["Zq7"]);
    assert_eq!(jawb.reason(&format!("reload --tab {tab}"), "E_POLICY_DENIED"), "resend");
    assert_eq!(site.received("/sent").len(), 1);
}

#[test]
fn a_tab_that_is_handed_back_between_two_waits_ends_the_second() {
    let (_site, jawb) = visit_alone("<h1>Signed in</h1>");
    let tab = json!({ "tab": jawb.ok("tabs")["tabs"][0]["tab"] });
    let (person, wait) = (jawb_sdk::Client::new(jawb.dir()), "handoff --reason 'Sign in'");
    assert!(person.as_person("pause", &tab).ok);
    assert_eq!(jawb.reason(&format!("{wait} --timeout-ms 100"), "E_TIMEOUT"), "pending");
    assert!(person.as_person("resume", &tab).ok);
    assert_has(&jawb.text(&format!("{wait} --timeout-ms 30000")), &["Signed in"]);
    assert_eq!(jawb.reason(&format!("{wait} --timeout-ms 100"), "E_TIMEOUT"), "pending");
}

#[test]
fn a_request_whose_caller_has_gone_leaves_the_tab_to_agents_again() {
    let (_site, jawb) = visit_alone("<h1>Sign in</h1>");
    let mut asking = jawb.command("handoff --reason Please").spawn().unwrap();
    until("the tab is the person's", || (jawb.envelope("observe")["ok"] == false).then_some(()));
    asking.kill().unwrap();
    asking.wait().unwrap();
    until("the tab is the agent's", || (jawb.envelope("observe")["ok"] == true).then_some(()));
}
