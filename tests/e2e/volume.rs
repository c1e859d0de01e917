//! Large downloads, large profiles, and many pages read one after another.

use std::io::{Read, Write};

use serde_json::json;

use crate::support::*;

#[test]
fn a_download_of_many_pieces_arrives_whole_and_its_ticket_works_once_for_its_caller() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let text: String = (0..400_000).map(|number| format!("{number}\n")).collect();
    let url = site.reply("/rows.csv", Reply::new(200, "text/csv", text.clone()));
    assert_eq!(jawb.ok(&format!("download {url} --out rows.csv"))["size"], text.len());
    assert!(jawb.read("rows.csv") == text);

    let bearer = jawb.bearer();
    let ticket = || {
        let headers = [("authorization", &*bearer), ("x-jawb-tickets", "1")];
        let answer = jawb.http("POST", "/v1/download", &headers, &json!({ "url": url }).to_string()).1;
        assert_eq!(answer["result"].get("data"), None);
        format!("/v1/files/{}", answer["result"]["ticket"].as_str().unwrap())
    };
    let route = ticket();
    assert_eq!(jawb.http("GET", &route, &[], "").0, 401);
    assert_eq!(jawb.http("GET", &route, &[("authorization", &bearer), ("x-jawb-agent", "other")], "").0, 404);
    let route = ticket();
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    let mut response = agent.get(format!("{}{route}", jawb.url())).header("authorization", &bearer).call().unwrap();
    assert!(response.body_mut().read_to_string().unwrap() == text);
    assert_eq!(jawb.api("GET", &route, "")["error"]["code"], "E_NOT_FOUND");
}

#[test]
fn a_download_over_the_limit_is_refused_before_it_has_arrived() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/film.zip", listener.local_addr().unwrap());
    let server = std::thread::spawn(move || {
        let mut client = listener.accept().unwrap().0;
        assert!(client.read(&mut [0; 4096]).unwrap() > 0);
        let head = "HTTP/1.1 200 OK\r\ncontent-type: application/zip\r\ncontent-length: 3000000000\r\n\r\n";
        client.write_all(&[head.as_bytes(), &[0; 4096]].concat()).unwrap();
        // This ends when jawb hangs up.
        let _ = client.read_to_end(&mut Vec::new());
    });
    let error = Jawb::reused().fails(&format!("download {url}"), "E_LIMIT");
    assert_has(error["message"].as_str().unwrap(), &["2 GB"]);
    server.join().unwrap();
}

#[test]
fn reading_one_address_after_another_gives_each_page_and_leaves_nothing_that_acts() {
    let (site, jawb) = (Site::start(), Jawb::new());
    let article = |word: &str| format!("<h1>{word}</h1><p>{}", "Opening hours are nine to five. ".repeat(20));
    for word in ["First", "Second"] {
        let reading = jawb.ok(&format!("read {}", site.page("/news", &article(word))));
        assert_has(reading["content"].as_str().unwrap(), &[word]);
        assert_eq!(jawb.ok("tabs")["tabs"], json!([]));
    }
    let empty = jawb.envelope(&format!("read {}", site.reply("/empty", Reply::new(204, "text/html", ""))));
    assert_eq!(empty["ok"], false, "{empty}");
    let third = jawb.text(&format!("read {}#part", site.page("/news", &article("Third"))));
    assert_has(&third, &["Third"]);
    let drawn = site.page("/app", "<div id=root></div><script>root.innerText = 'Drawn by a script'</script>");
    assert_has(&jawb.text(&format!("read {drawn}")), &["Drawn by a script"]);

    jawb.ok(&format!(
        "read {}",
        site.page("/leaves", &format!("<meta http-equiv=refresh content=1;url=/left>{}", article("A")))
    ));
    // This page leaves later than the one that was read would.
    jawb.open(&site.page("/clock", "<meta http-equiv=refresh content=2;url=/later>"));
    site.first("/later");
    assert!(site.received("/left").is_empty());
}

#[test]
fn in_a_large_profile_each_change_survives_a_kill() {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    let cookie =
        |n| json!({ "name": "c", "value": "v", "domain": format!("h{n}.example"), "path": "/", "expires": -1 });
    jawb.write("many.json", &json!({ "cookies": (0..400).map(cookie).collect::<Vec<_>>(), "origins": [] }).to_string());
    jawb.ok("storage import many.json --yes");
    site.reply("/sign-in", Reply::html("").header("set-cookie", "server=set; HttpOnly"));
    let url = site.page("/", include_str!("../pages/large-profile.html"));
    let after_a_kill = |label: &str| {
        jawb.open(&url);
        jawb.ok("wait text:Holds");
        // Two looks at a page that does nothing let jawb stop fetching the cookies.
        for _ in 0..3 {
            jawb.ok("observe");
        }
        // The second change of a database is saved as a difference from the first.
        for times in ["once", "twice"] {
            jawb.ok(&format!("click --text {label}"));
            let waited = jawb.envelope(&format!("wait 'text:Done {times}'"));
            assert_eq!(waited["ok"], true, "{label} {times}: {}", jawb.ok("console"));
        }
        jawb.kill();
    };
    for label in ["Fill", "Middle", "Small", "Script", "Server"] {
        after_a_kill(label);
    }
    jawb.open(&url);
    jawb.ok("wait 'text:Holds 2000 whole rows, 2 edits and the note 2'");
    assert_has(&site.received("/").pop().unwrap().cookie, &["script=set"]);
    assert_has(&site.received("/").pop().unwrap().cookie, &["server=set"]);
    jawb.ok("close --all");
    after_a_kill("Reset");
    jawb.open(&url);
    jawb.ok("wait 'text:Holds 0 whole rows'");
}
