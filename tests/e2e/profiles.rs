//! Logins last, each in its own profile.

use serde_json::json;

use crate::support::{Jawb, Reply, Site, assert_has, assert_lacks, everywhere, kill};

#[test]
fn every_kind_of_cookie_is_sent_again_after_a_restart() {
    let (site, jawb) = (Site::secure(), Jawb::trusting("").with_keyfile());
    let cookies = ["brief=1; HttpOnly", "lasting=2; Max-Age=9999", "__Host-own=3; Secure; Path=/", "gone=4"];
    let login = cookies.iter().fold(Reply::html("In"), |reply, cookie| reply.header("set-cookie", cookie));
    site.reply("/set", Reply::html("").header("set-cookie", "chip=5; Secure; SameSite=None; Partitioned"));
    jawb.open(&site.reply("/login", login));
    jawb.open(
        &site.page("/embed", "<iframe src=OTHER/set></iframe><script>document.cookie = 'gone=; Max-Age=0'</script>"),
    );
    jawb.ok("daemon restart");
    jawb.open(&site.page("/later", "<iframe src=OTHER/framed></iframe>"));
    jawb.open(&site.url("/alone").replace("127.0.0.1", "localhost"));
    let mut sent: Vec<_> = site.first("/later").cookie.split("; ").map(String::from).collect();
    sent.sort();
    assert_eq!(sent, ["__Host-own=3", "brief=1", "lasting=2"]);
    assert_eq!([site.first("/framed").cookie, site.first("/alone").cookie], ["chip=5", ""]);
}

#[test]
fn what_json_cannot_hold_comes_back_whole_and_what_cannot_be_saved_is_named() {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    let url = site.page("/", include_str!("../pages/rich-storage.html"));
    let told = [jawb.envelope(&format!("open {url}?write")), jawb.envelope("wait text:Whole")];
    assert_has(&json!(told).to_string(), &["W_PROFILE_NOT_SAVED", "CryptoKey"]);
    jawb.kill();
    assert_eq!(jawb.finds(&url), "Whole: date map bytes nothing file ring key; 1200 people; local true.");
    assert_eq!(site.received("/").len(), 2, "restoring asks the server nothing");
}

#[test]
fn what_a_page_stores_as_it_leaves_or_in_a_frame_or_a_popup_outlasts_a_kill() {
    let (shop, login, framed, popup) = (Site::start(), Site::start(), Site::start(), Site::start());
    let jawb = Jawb::new().with_keyfile();
    let away = shop.page(
        "/",
        &format!("<iframe src={}></iframe>", framed.page("/", "<script>localStorage.word = 'framed'</script>")),
    );
    let window = popup.page("/", "<script>localStorage.word = 'popped'; opener.postMessage('', '*'); close()</script>");
    jawb.open(&login.page(
        "/",
        &format!(
            "<button onclick=\"window.open('{window}'); onmessage = () => innerText = 'Back'\">Pop</button>
            <button onclick=\"localStorage.word = 'left'; location = '{}'\">Go</button>",
            shop.page("/via", "Via").replace("127.0.0.1", "localhost")
        ),
    ));
    for line in ["click --text Pop", "wait text:Back", "click --text Go", &format!("open {away}")] {
        jawb.ok(line);
    }
    jawb.kill();
    for (site, word) in [(login, "left"), (framed, "framed"), (popup, "popped")] {
        assert_has(&jawb.finds(&site.keeper()), &[&format!("local={word}")]);
    }
}

#[test]
fn a_sign_out_lasts_and_another_sites_frame_does_not_replace_an_origins_own_storage() {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    let (own, other) = (site.keeper(), site.keeper().replace("127.0.0.1", "localhost"));
    for url in [&own, &other] {
        jawb.open(url);
        jawb.keep("first");
        jawb.ok("close");
    }
    site.page("/inner", "<script>localStorage.word = 'partitioned'</script>");
    jawb.open(&site.page(
        "/out",
        "<iframe src=OTHER/inner></iframe><script>localStorage.clear(); document.cookie = 'word=; Max-Age=0';
        indexedDB.deleteDatabase('app').onsuccess = () => document.body.append('Signed out')</script>",
    ));
    jawb.ok("wait 'text:Signed out'");
    jawb.kill();
    assert_eq!([jawb.finds(&own), jawb.finds(&other)], [everywhere("undefined"), everywhere("first")]);
}

#[test]
fn profiles_are_apart_and_are_chosen_and_deleted() {
    let (site, mut jawb) = (Site::start(), Jawb::with_config("profiles.work.purchase.gate = 'deny'").with_keyfile());
    let url = site.keeper();
    jawb.fails(&format!("open {url} --profile work"), "E_NOT_FOUND");
    jawb.ok("profile create Work");
    for line in ["profile create work", "profile create ../x", "profile delete default"] {
        jawb.fails(line, "E_USAGE");
    }
    for (flags, word) in [("", "home"), ("--incognito", "passing"), ("--profile work", "office")] {
        jawb.ok(&format!("open {url} {flags}"));
        jawb.keep(word);
    }
    assert_eq!(jawb.reason("observe --profile default", "E_USAGE"), "other_profile");
    assert_eq!(jawb.reason("profile delete work", "E_USAGE"), "profile_in_use");
    jawb.ok("profile use work");
    assert_eq!(jawb.ok("daemon restart")["profile"], "work");
    assert_eq!([jawb.finds(&url), jawb.finds(&format!("{url} --profile default"))], ["office", "home"].map(everywhere));

    jawb.open(&site.page("/shop", "<button>Place order</button>"));
    assert_eq!(jawb.reason("click 1", "E_POLICY_DENIED"), "purchase_denied");
    jawb.ok("close");

    jawb.env.push(("JAWB_AGENT", "second".into()));
    jawb.ok("profile use default");
    jawb.env.pop();
    assert_eq!(jawb.text("profile list"), "  default\n* work\n");
    assert_eq!(jawb.text("profile delete work"), "deleted work, with its logins\n* default\n");
    assert_lacks(&jawb.text("trace --last 999"), &["/shop"]);
    jawb.ok("profile create work");
    assert_eq!(jawb.finds(&format!("{url} --profile work")), everywhere("undefined"));
}

#[test]
fn cookies_are_listed_masked_and_cleared_by_host_and_storage_too() {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    let (own, other) = (site.keeper(), site.keeper().replace("127.0.0.1", "localhost"));
    for url in [&own, &other] {
        jawb.open(url);
        jawb.keep("tiger");
    }
    assert_eq!(jawb.text("cookies list --domain LOCALHOST"), "\"localhost/\" \"word\" = \"••••\" (session)\n");
    assert_eq!(jawb.approved("cookies list --show-values")["cookies"][1]["value"], "tiger");
    assert_eq!(jawb.ok("cookies clear --domain localhost")["cookies"], 1);
    assert_eq!(jawb.ok("storage clear --domain localhost")["origins"], 1);
    for _ in 0..2 {
        assert_eq!([jawb.finds(&own), jawb.finds(&other)], ["tiger", "undefined"].map(everywhere));
        jawb.kill();
    }
}

#[test]
fn without_a_key_the_first_open_warns_and_logins_outlast_only_the_browser() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let opened = jawb.envelope(&format!("open {}", site.keeper()));
    assert_has(&opened["warnings"].to_string(), &["W_PROFILE_NOT_SAVED", "jawb setup keyfile"]);
    jawb.keep("brief");
    assert_eq!(jawb.warnings("open about:blank"), [""; 0]);
    assert_eq!(jawb.given("secret set a --origin a.com", "value")["error"]["details"]["reason"], "no_key");
    let status = jawb.ok("status");
    assert_eq!(status["vault_store"], "none");
    kill("KILL", &status["bridge"]["pid"]);
    jawb.fails("observe", "E_TAB_CRASHED");
    assert_eq!(jawb.finds(&site.keeper()), everywhere("brief"));
    jawb.ok("daemon restart");
    assert_eq!(jawb.finds(&site.keeper()), everywhere("undefined"));
    assert!(!jawb.dir().join("state.db").exists());
}

#[test]
fn the_trace_outlasts_a_kill_but_for_incognito_steps() {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    let tab = jawb.open(&site.page("/kept", "<form action=/sent><input type=password name=p aria-label=Word></form>"));
    jawb.ok("fill --text Word tiger-lily --yes");
    jawb.ok("press Enter --yes");
    jawb.ok("observe");
    jawb.ok(&format!("open {} --incognito", site.url("/passing")));
    jawb.fails("open http://refused.example --incognito", "E_POLICY_DENIED");
    assert_has(&jawb.text("trace"), &["/kept", "/passing", "refused.example"]);
    jawb.kill();
    let trace = jawb.ok("trace").to_string();
    assert_has(&trace, &["/kept", "credential", "/sent"]);
    assert_lacks(&trace, &["/passing", "refused.example", "tiger-lily"]);
    assert_eq!(jawb.ok(&format!("trace --tab {tab}"))["steps"].as_array().unwrap().len(), 4);
    assert_eq!(jawb.ok("trace clear")["cleared"], 4);
}

#[test]
fn a_database_that_the_page_keeps_busy_is_named_and_the_rest_is_saved() {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    let page = "<script>localStorage.word = 'kept'; const opening = indexedDB.open('busy');
        opening.onupgradeneeded = () => opening.result.createObjectStore('s');
        opening.onsuccess = () => { const store = opening.result.transaction('s', 'readwrite').objectStore('s');
        (function spin() { store.get(1).onsuccess = spin })(); document.documentElement.append('Busy') }</script>";
    let told = [jawb.envelope(&format!("open {}", site.page("/", page))), jawb.envelope("wait text:Busy")];
    assert_has(&json!(told).to_string(), &["W_PROFILE_NOT_SAVED", "busy"]);
    jawb.kill();
    assert_has(&jawb.finds(&site.keeper()), &["local=kept"]);
}
