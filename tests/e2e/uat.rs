//! The built-in extensions, and scenarios from the trace.

use serde_json::{Value, json};

use crate::support::*;

fn with(extension: &str) -> (Site, Jawb) {
    let (site, jawb) = (Site::start(), Jawb::new());
    jawb.approved(&format!("extension install {extension}"));
    (site, jawb)
}

/// A scenario with a criterion for each list of steps.
fn scenario(base: &str, criteria: &[&str]) -> String {
    let criteria = criteria
        .iter()
        .zip(1..)
        .map(|(steps, n)| format!("[[criteria]]\nid = 'AC{n}'\ntext = 'Works'\nsteps = [{steps}]\n"));
    format!("[scenario]\nid = 's'\nbase_url = '{base}'\n{}", criteria.collect::<String>())
}

fn report(jawb: &Jawb, folder: &str) -> Value {
    serde_json::from_str(&jawb.read(&format!("{folder}/report.json"))).unwrap()
}

fn verdicts(report: &Value) -> String {
    let all =
        report["criteria"].as_array().unwrap().iter().map(|criterion| criterion["verdict"].as_str().unwrap_or("-"));
    all.collect::<Vec<_>>().join(" ")
}

fn without_times_and_ids(mut value: Value) -> Value {
    match &mut value {
        Value::Array(items) => items.iter_mut().for_each(|item| *item = without_times_and_ids(item.take())),
        Value::Object(fields) => fields.retain(|key, field| {
            *field = without_times_and_ids(field.take());
            !["started_at", "ended_at", "duration_ms", "run_id", "trace_ids", "pending_confirmation"]
                .contains(&key.as_str())
        }),
        _ => {}
    }
    value
}

#[test]
fn each_criterion_gets_its_verdict_and_a_file_from_windows_gives_the_same_report() {
    let (site, jawb) = with("uat");
    site.page(
        "/",
        "<form action=/search><input name=q aria-label=Search><label>Size <select name=s><option>Small<option>Large</select></label>
        <label><input type=checkbox name=i onchange=\"setTimeout(() => late.hidden = false, 500)\"> In stock</label><button>Go</button></form>
        <button id=late hidden onclick=this.remove()>Late</button>",
    );
    site.page("/search", "<h1>Blue Kettle</h1><p hidden>Hidden offer");
    site.page("/checkout", CHECKOUT);
    site.page(
        "/odd",
        "<pre>```\n# Owned ![x](/x) &lt;/failure>]]>&amp;</pre><button>Add</button><button>Add</button><input type=password aria-label=Password>
        <script>console.error('`` <img src=x> | @everyone')</script>",
    );
    let text = include_str!("../pages/scenario.toml").replace("BASE", &site.url(""));
    jawb.write("s.toml", &text);
    assert_eq!(
        jawb.tool("validate", json!({ "scenario": "s.toml" }))["result"]["output"]["unsupported_steps"],
        json!([{ "criterion": "AC6", "step": "upload", "line": 49 }])
    );
    assert!(site.received("/").is_empty());

    let (shown, code) = jawb.terminal(r#"tool call uat.run --input '{"scenario": "s.toml"}'"#).end();
    assert_has(
        &shown,
        &[
            "AC1 step 1: open",
            "PASS      AC1 A search",
            "BLOCKED   AC8",
            "1 PASS, 3 FAIL, 2 UNCERTAIN, 2 BLOCKED",
            "report: jawb-uat/shop/report.md",
        ],
    );
    let first = report(&jawb, "jawb-uat/shop");
    assert_eq!((code, verdicts(&first).as_str()), (0, "PASS FAIL FAIL FAIL UNCERTAIN UNCERTAIN BLOCKED BLOCKED"));
    assert_eq!(site.first("/search").path, "/search?q=kettle&s=Large&i=on");
    assert_eq!(first["criteria"][0]["evidence"], json!(["AC1-mobile-light.png", "AC1-mobile-dark.png"]));
    assert_has(first["criteria"][7]["reason"].as_str().unwrap(), &["exceeds_max_effect"]);
    assert_eq!(jawb.record(first["criteria"][6]["pending_confirmation"].as_str().unwrap())["state"], "expired");
    assert!(
        site.received("/placed").is_empty()
            && site.received("/never").is_empty()
            && jawb.ok("tabs")["tabs"] == json!([])
    );
    assert_has(
        &jawb.read("jawb-uat/shop/report.md"),
        &[
            "# shop: 1 PASS",
            r"| **FAIL** | AC2: Prices \| are \<b\>shown\</b\> | [AC2-step2.png](AC2-step2.png) | `tr_",
            "`expected the text \"£\" within 300 ms`",
            "The page showed:\n\n````text\n",
            "# Owned",
            "\n````\n\n![AC2 at step 2](AC2-step2.png)",
            "``` expected no console errors, and the first is \"`` <img src=x> | @everyone\"",
        ],
    );
    assert_lacks(&(jawb.read("jawb-uat/shop/report.md") + &first.to_string()), &["tiger-lily"]);
    let count = "import sys, xml.etree.ElementTree as x; t = x.parse(sys.argv[1]); print([len(t.findall('.//' + n)) for n in ('testcase', 'failure', 'skipped')], t.find('.//failure').text)";
    assert_has(
        &stdout_of(jawb.program("python3").args(["-c", count, "jawb-uat/shop/junit.xml"])),
        &["[8, 3, 4]", "</failure>]]>&"],
    );

    jawb.write("s.toml", &format!("\u{FEFF}{}", text.replace('\n', "\r\n").replace("{ open", "{ Open")));
    let again = jawb.tool("uat.run", json!({ "scenario": "s.toml" }));
    assert_eq!(again["result"]["output"]["summary"], json!({ "PASS": 1, "FAIL": 3, "UNCERTAIN": 2, "BLOCKED": 2 }));
    assert_eq!(without_times_and_ids(report(&jawb, "jawb-uat/shop")), without_times_and_ids(first));
}

#[test]
fn a_mistake_or_a_folder_that_leads_out_stops_it_before_anything_runs() {
    let (site, jawb) = with("uat");
    let (good, elsewhere) = (scenario(&site.url(""), &["{ open = '/' }"]), tempfile::tempdir().unwrap());
    let wrong =
        scenario(&site.url(""), &["{ open = '/' }", "{ open = '/' },\n{ expect_txt = 'a' }", "{ click = 'a' }"]);
    for tool in ["validate", "run"] {
        let envelope = jawb.tool(tool, json!({ "scenario": wrong }));
        assert_has(envelope["error"]["message"].as_str().unwrap(), &["line 12", "the nearest is { expect_text"]);
        assert_eq!(
            (&envelope["error"]["code"], &envelope["result"]["output"]["errors"][1]["line"]),
            (&json!("E_CONFIG"), &json!(16))
        );
    }
    jawb.write("jawb-uat/planted/keep", "");
    std::os::unix::fs::symlink(elsewhere.path(), jawb.outside("jawb-uat/link")).unwrap();
    std::os::unix::fs::symlink(jawb.outside(""), jawb.outside("jawb-uat/up")).unwrap();
    std::os::unix::fs::symlink(elsewhere.path().join("x"), jawb.outside("jawb-uat/planted/report.md")).unwrap();
    let folders = [
        "jawb-uat/../src",
        "src",
        "jawb-uat/link/a",
        "jawb-uat/up/src",
        "jawb-uat/planted",
        elsewhere.path().to_str().unwrap(),
    ];
    let others = [
        json!({ "scenario": scenario("https://example.com", &["{ open = '/' }"]) }),
        json!({ "scenario": scenario(&site.url(""), &["{ open = '/' }, { fill_secret = { target = 'a', ref = 'uat.username' } }"]) }),
        json!({ "scenario": good, "fail_on": ["BAD"] }),
        json!({ "scenario": good, "profile": "uat" }),
    ];
    for input in folders.map(|out_dir| json!({ "scenario": good, "out_dir": out_dir })).into_iter().chain(others) {
        assert_eq!(jawb.tool("run", input.clone())["error"]["code"], "E_CONFIG", "{input}");
    }
    assert_eq!(
        jawb.tool("run", json!({ "scenario": good, "profile": "default" }))["error"]["details"]["reason"],
        "session_not_granted"
    );
    assert!(site.received("/").is_empty() && files_under(elsewhere.path()).is_empty());
    std::fs::remove_file(jawb.outside("jawb-uat/up")).unwrap();
}

#[test]
fn fail_on_sets_the_exit_code_and_a_missing_site_or_daemon_is_no_verdict() {
    let (site, jawb) = with("uat");
    let failing = scenario(
        &site.url(""),
        &["{ open = '/' }, { expect_text = 'never', timeout_ms = 200 }", "{ open = '/second' }"],
    );
    let envelope = jawb.tool("run", json!({ "scenario": failing, "fail_on": ["fail"], "stop_on_first_fail": true }));
    let failed = report(&jawb, "jawb-uat/s");
    assert_eq!(
        (&envelope["error"]["code"], &failed["exit_code"], &failed["run"]),
        (&json!("E_RUN_FAILED"), &json!(1), &json!("completed"))
    );
    assert_eq!(
        (verdicts(&failed).as_str(), &failed["criteria"][1]["reason"], site.received("/second").len()),
        ("FAIL UNCERTAIN", &json!("not run"), 0)
    );

    // Bound and not listening, so that nothing else can take the port.
    let closed = tokio::net::TcpSocket::new_v4().unwrap();
    closed.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let nowhere = format!("http://{}", closed.local_addr().unwrap());
    for (tool, base) in [("uat.run".into(), &nowhere), (format!("uat.run --daemon {nowhere}"), &site.url(""))] {
        std::fs::write(jawb.outside("jawb-uat/s/junit.xml"), "old").unwrap();
        assert_eq!(
            jawb.tool(&tool, json!({ "scenario": scenario(base, &["{ open = '/' }"]) }))["error"]["code"],
            "E_HARNESS_DRIFT"
        );
        let drift = report(&jawb, "jawb-uat/s");
        assert_eq!(
            (&drift["run"], &drift["exit_code"], verdicts(&drift).as_str()),
            (&json!("harness_drift"), &json!(3), "-")
        );
        assert_has(&jawb.read("jawb-uat/s/junit.xml"), &["<error"]);
        assert!(
            drift["criteria"][0]["steps"][0]["command"] == "open"
                && !std::path::Path::new(&jawb.outside("jawb-uat/s/AC1-step2.png")).exists()
        );
    }
}

#[test]
fn an_interrupt_closes_its_tabs_and_its_report_says_canceled() {
    let (site, jawb) = with("uat");
    let input = json!({ "scenario": scenario(&site.url(""), &["{ open = '/' }, { expect_text = 'never', timeout_ms = 600000 }"]) });
    let mut child = jawb
        .command("tool call run --input")
        .arg(input.to_string())
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    site.first("/");
    kill("INT", child.id());
    assert_eq!((child.wait().unwrap().code(), &report(&jawb, "jawb-uat/s")["run"]), (Some(1), &json!("canceled")));
    until("its tab is closed", || (jawb.ok("tabs")["tabs"] == json!([])).then_some(()));
}

#[test]
fn what_an_agent_did_replays_up_to_the_order_and_no_secret_enters_the_scenario() {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    jawb.approved("extension install uat");
    site.page("/search", "<form method=post action=/basket/1><button>Add</button></form><form method=post action=/basket/2><button>Add</button></form>");
    site.page("/basket/2", "<a href=/checkout>Go on</a>");
    site.page("/checkout", CHECKOUT);
    let home = site.page("/", "<form action=/search><input name=q aria-label=Search></form><input type=password aria-label=Password><input aria-label=Member>");
    let tab = jawb.open(&home);
    for line in ["fill 1 'a \"b\"'", "press Enter", "click 5", "click --text 'Go on'", "fill --field 'Deliver to=Rome'"]
    {
        jawb.ok(line);
    }
    jawb.fails("click --text Nowhere", "E_NOT_FOUND");
    jawb.deny(&jawb.held("click --text 'Place order'"));
    jawb.write("s.toml", &jawb.text(&format!("trace --tab {tab} --as-scenario")));
    jawb.tool("uat.run", json!({ "scenario": "s.toml" }));
    let judged = &report(&jawb, "jawb-uat/recorded")["criteria"][0];
    assert!(
        judged["verdict"] == "BLOCKED" && judged["reason"].as_str().unwrap().contains("Place order"),
        "{judged}\n{}",
        jawb.read("s.toml")
    );
    assert_eq!(site.received("/search")[1].path, "/search?q=a+%22b%22");
    assert_eq!(["/basket/1", "/basket/2", "/placed"].map(|path| site.received(path).len()), [0, 2, 0]);

    jawb.given(&format!("secret set member --origin {}", site.url("")), "marigold");
    jawb.open(&format!("{home}?token=sesame-seed"));
    for line in [
        "fill 3 --secret-ref member",
        "fill 2 tiger-lily --yes",
        "press Z 2 --yes",
        "fill 1 4111111111111111",
        "type 1 tiger-lily",
    ] {
        jawb.ok(line);
    }
    let printed = jawb.text("trace --as-scenario");
    assert_has(&printed, &["Member", "left out", "Password", "left out"]);
    assert_lacks(
        &format!("{printed}{}", jawb.ok("trace --last 500")),
        &["marigold", "tiger-lily", "4111", "sesame", "\"Z\""],
    );
    assert_eq!(jawb.tool("validate", json!({ "scenario": printed }))["ok"], true);
}

#[test]
fn screens_photographs_each_page_as_each_device_without_cookies() {
    let (site, jawb) = with("screens");
    let page = "<meta name=viewport content='width=device-width'><script>document.cookie = 'seen=1';
        fetch(`/seen?${innerWidth}-${matchMedia('(prefers-color-scheme: dark)').matches}`)</script>";
    site.page("/", page);
    site.reply("/a/b", Reply::new(404, "text/html", "Gone"));
    let outside = jawb.tool("capture", json!({ "base_url": site.url(""), "pages": ["/", "https://example.com/"] }));
    assert!(outside["error"]["code"] == "E_CONFIG" && site.received("/").is_empty());
    let output = jawb.tool("screens.capture", json!({ "base_url": site.url("") }))["result"]["output"].take();
    let names = ["mobile-light", "mobile-dark", "desktop-light", "desktop-dark"]
        .map(|name| format!("jawb-screens/screens/home-{name}.png"));
    assert_eq!((&output["pages"][0]["verdict"], &output["pages"][0]["paths"]), (&json!("PASS"), &json!(names)));
    assert_eq!(std::fs::read(jawb.outside(&names[0])).unwrap()[16..20], 390u32.to_be_bytes());
    let seen: Vec<_> = site.received("/seen").into_iter().map(|request| request.path).collect();
    assert_eq!(seen, ["/seen?390-false", "/seen?390-true", "/seen?1280-false", "/seen?1280-true"]);
    assert!(site.received("/").iter().all(|request| request.cookie.is_empty()));

    jawb.tool("capture", json!({ "base_url": site.url(""), "pages": ["/a/b"], "viewports": ["500x400"], "schemes": ["dark"], "name": "gone" }));
    assert_has(&jawb.read("jawb-screens/gone/report.md"), &["1 UNCERTAIN", "HTTP 404", "![](a-b-500x400-dark.png)"]);
}
