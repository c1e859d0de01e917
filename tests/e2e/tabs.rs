//! Opening, moving, sharing and closing tabs, and waiting in them.

use serde_json::json;

use crate::support::*;

#[test]
fn open_gives_the_page_and_history_moves_as_in_a_browser() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    site.page("/one", "<title>One</title><a href=/two>On</a>");
    site.reply("/", Reply::redirect(302, "/one"));
    let opened = jawb.ok(&format!("open localhost:{}", site.port));
    assert_eq!((&opened["title"], &opened["status"]), (&json!("One"), &json!(200)));
    assert_eq!(opened["observation"]["elements"], json!([{ "id": 1, "role": "link", "label": "On" }]));
    assert_eq!(jawb.reason("back", "E_NAVIGATION"), "no_history");
    jawb.ok("click 1");
    assert_eq!(jawb.ok("back")["title"], "One");
    assert_eq!(jawb.ok("forward")["title"], "Received");
    assert_eq!(jawb.reason("forward", "E_NAVIGATION"), "no_history");
    let before = site.received("/two").len();
    jawb.ok("reload");
    assert_eq!(site.received("/two").len(), before + 1);
}

#[test]
fn history_within_one_document_moves_too() {
    let (site, jawb) = visit(
        "<p id=p>Start</p><button onclick=\"history.pushState(0, '', '/app'); p.innerText = 'App'\">Go</button><script>onpopstate = () => p.innerText = location.pathname + '!'</script>",
    );
    assert_eq!(jawb.ok("click --text Go")["url"], site.url("/app"));
    assert_has(&jawb.text("back"), &["\"/!\""]);
    let tab = jawb.ok("tabs")["tabs"][0]["tab"].take();
    assert_eq!(jawb.ok(&format!("open {} --tab {tab}", site.url("/#part")))["url"], site.url("/#part"));
}

#[test]
fn an_error_status_is_a_page_and_a_dead_address_is_an_error_that_leaves_no_tab() {
    let (site, jawb) = (Site::start(), Jawb::new());
    for body in ["<h1>Gone</h1>", ""] {
        assert_eq!(
            jawb.ok(&format!("open {}", site.reply("/gone", Reply::new(404, "text/html", body))))["status"],
            404
        );
    }
    // Bound and not listening, so that nothing else can take the port.
    let dead = tokio::net::TcpSocket::new_v4().unwrap();
    dead.bind(([127, 0, 0, 1], 0).into()).unwrap();
    let dead = dead.local_addr().unwrap();
    assert_eq!(jawb.reason(&format!("open {dead}"), "E_NAVIGATION"), "connection_refused");
    assert_eq!(
        jawb.reason(&format!("open {}", site.reply("/loop", Reply::redirect(302, "/loop"))), "E_NAVIGATION"),
        "too_many_redirects"
    );
    assert_eq!(jawb.reason("open file:///etc/passwd", "E_USAGE"), "scheme_not_allowed");
    let _never = site.withhold("/slow", Reply::html(""));
    jawb.fails(&format!("open {} --timeout-ms 2000", site.url("/slow")), "E_TIMEOUT");
    assert_eq!(jawb.ok("status")["tabs"], 2);
    jawb.open(&site.page("/", &format!("<a href=http://{dead}>Dead</a>")));
    assert_eq!(jawb.reason("click --text Dead", "E_NAVIGATION"), "connection_refused");
    assert_has(&jawb.text("back"), &["Dead"]);
}

#[test]
fn sessions_keep_their_cookies_apart_and_end_with_their_last_tab() {
    let (site, jawb) = (Site::start(), Jawb::reused());
    let sign_in = |name: &str, flags: &str| {
        jawb.ok(&format!(
            "open {} {flags}",
            site.reply("/in", Reply::html("").header("set-cookie", &format!("user={name}")))
        ));
    };
    let user = |flags: &str| {
        jawb.ok(&format!("open {} {flags}", site.url("/who")));
        site.received("/who").pop().unwrap().cookie
    };
    sign_in("ann", "");
    sign_in("bob", "--session work");
    sign_in("eve", "--incognito");
    assert_eq!(
        [user(""), user("--session work"), user("--incognito"), user("--session play")],
        ["user=ann", "user=bob", "", ""]
    );
    jawb.ok("close --all");
    assert_eq!([user(""), user("--session work")], ["user=ann", ""]);
}

#[test]
fn each_agent_has_its_own_current_tab() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let agent =
        |name: &str, line: &str| Jawb::envelope_of(jawb.command(&format!("--json {line}")).env("JAWB_AGENT", name));
    for name in ["ann", "bob"] {
        agent(name, &format!("open {}", site.url(&format!("/{name}"))));
    }
    assert_eq!(agent("ann", "read")["result"]["content"], "# Received /ann");
    assert_eq!(jawb.reason("read", "E_NOT_FOUND"), "no_tab");
    assert_eq!(jawb.reason("read --tab t_none", "E_NOT_FOUND"), "unknown_tab");
    agent("ann", "close --all");
    assert_eq!(agent("bob", "read")["result"]["content"], "# Received /bob");
    assert_eq!(agent("ann", "read")["error"]["code"], "E_NOT_FOUND");
}

#[test]
fn wait_returns_when_its_condition_holds_with_what_changed() {
    let (site, jawb) = visit(
        "<p id=spinner>Loading</p><p hidden>Secret</p><script>const s = new EventSource('/push'); s.onmessage = () => { s.close();
         spinner.remove(); document.body.insertAdjacentHTML('beforeend', '<p class=ready>All <b>done</b></p>'); history.pushState(0, '', '/orders/7') }</script>",
    );
    for condition in ["text:done", "text:Secret", "element:.ready", "gone:#spinner", "url:*/orders/*"] {
        jawb.fails(&format!("wait {condition} --timeout-ms 300"), "E_TIMEOUT");
    }
    site.reply("/push", Reply::new(200, "text/event-stream", "data: go\n\n"));
    jawb.ok("reload");
    jawb.ok("wait 'text:all done'");
    for condition in ["element:.ready", "gone:#spinner", "url:*/orders/*", "idle"] {
        assert_eq!(jawb.ok(&format!("wait {condition}"))["diff"]["added"], json!([]));
    }
    jawb.fails("wait soon", "E_USAGE");
    jawb.fails("wait element:<", "E_USAGE");
}

#[test]
fn a_request_that_outlasts_an_act_is_named_and_wait_idle_reports_its_result() {
    let (site, jawb) =
        visit("<button onclick=\"fetch('/slow').then(() => document.body.append('Arrived'))\">Load</button>");
    let release = site.withhold("/slow", Reply::html(""));
    assert!(jawb.warnings("click --text Load").contains(&"W_STILL_LOADING".into()));
    jawb.fails("wait idle --timeout-ms 300", "E_TIMEOUT");
    release();
    assert_eq!(jawb.ok("wait idle")["diff"]["added"], json!([{ "role": "text", "label": "Arrived" }]));
}

#[test]
fn an_open_that_runs_out_of_time_leaves_no_tab() {
    let (site, jawb) = visit_alone("First");
    jawb.fails(&format!("open {} --timeout-ms 1", site.url("/")), "E_TIMEOUT");
    jawb.open(&site.url("/"));
    crate::support::until("two tabs are left", || (jawb.ok("status")["tabs"] == 2).then_some(()));
}
