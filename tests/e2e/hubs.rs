//! `hub check` and `hub build`, and the docs' way from a new extension to its revocation.

use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::{Value, json};

use crate::support::*;

/// A proxy that takes every tunnel to `site`, which so stands in for every host.
fn stand_in(site: &Site) -> String {
    let (listener, port) = (TcpListener::bind("127.0.0.1:0").unwrap(), site.port);
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            BufReader::new(&client).lines().map_while(Result::ok).find(String::is_empty);
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
            let server = TcpStream::connect(("127.0.0.1", port)).unwrap();
            for (mut from, mut to) in [(client.try_clone().unwrap(), server.try_clone().unwrap()), (server, client)] {
                std::thread::spawn(move || (std::io::copy(&mut from, &mut to), to.shutdown(std::net::Shutdown::Write)));
            }
        }
    });
    url
}

/// A keeper of a hub whose every request goes to `site`.
fn keeper(site: &Site) -> Jawb {
    let mut jawb = Jawb::new();
    jawb.write("site.pem", &certificate());
    jawb.env.extend([("SSL_CERT_FILE", jawb.outside("site.pem")), ("HTTPS_PROXY", stand_in(site))]);
    jawb
}

/// The kinds of the faults that `hub check` finds, and their messages.
#[track_caller]
fn faults(jawb: &Jawb, flags: &str) -> String {
    let envelope = jawb.envelope(&format!("hub check hub {flags}"));
    let faults = envelope["result"]["faults"].as_array().unwrap_or_else(|| panic!("{envelope}"));
    assert_eq!(envelope["ok"], faults.is_empty());
    faults
        .iter()
        .map(|own| format!("{}: {}\n", own["kind"].as_str().unwrap(), own["message"].as_str().unwrap()))
        .collect()
}

fn add(jawb: &Jawb, id: &str) -> Value {
    jawb.ok(&format!("extension new {id}"));
    jawb.list(id)
}

#[test]
fn an_id_is_owned_through_its_github_account_its_domains_file_or_its_txt_record() {
    let site = Site::secure();
    let jawb = keeper(&site);
    let flags = format!("--github-api {} --doh {}", site.url("/github"), site.url("/dns"));
    let missing = Reply::new(404, "text/plain", "");
    add(&jawb, "io.github.ada.notes");
    assert_eq!((faults(&jawb, &flags), site.count("/")), (String::new(), 0));

    add(&jawb, "io.github.team.notes");
    for (status, found) in [(404, "ownership: ada is not the GitHub account team"), (403, "HTTP 403"), (204, "")] {
        site.reply("/github/orgs/team/public_members/ada", Reply::new(status, "text/plain", ""));
        let faults = faults(&jawb, &flags);
        assert!(faults.contains(found) && faults.is_empty() == found.is_empty(), "{faults}");
    }

    add(&jawb, "localhost.tools.notes");
    let record = |data: &str| Reply::json(json!({ "Status": 0, "Answer": [{ "type": 16, "data": data }] }));
    let file = |text: &str| Reply::new(200, "text/plain", text);
    for (file, record, is_owned) in [
        (missing.clone(), Reply::json(json!({ "Status": 3 })), false),
        (file("github:adam\n"), record("\"github:eve\""), false),
        (file("\u{FEFF}github:eve\r\nGitHub:Ada\r\n"), missing.clone(), true),
        (missing, record("\"github:ada\""), true),
    ] {
        site.reply("/.well-known/jawb-hub.txt", file);
        site.reply("/dns", record);
        assert_eq!(faults(&jawb, &flags).is_empty(), is_owned);
    }
    assert_has(&site.first("/.well-known/jawb-hub.txt").headers, &["host: tools.localhost\n"]);
    assert_eq!(site.first("/dns").path, "/dns?name=_jawb-hub.tools.localhost&type=TXT");

    assert_eq!(faults(&jawb, &format!("{flags} --author eve")).matches("eve changes it").count(), 3);
    jawb.build_hub();
    assert_eq!(faults(&jawb, &format!("{flags} --author eve")), "");
    for (revoked, found) in [
        ("id = 'io.github.ada.notes'", "eve changes it"),
        ("id = 'com.example.unlisted'", "eve revokes what is not listed"),
        ("id = 'io.github.ada.notes', version = 'v0.1.0'", "a version such as"),
    ] {
        jawb.write("hub/revocations.toml", &format!("revocations = [{{ {revoked}, reason = 'No' }}]"));
        assert_has(&faults(&jawb, &format!("{flags} --author eve")), &[found]);
    }
    jawb.edit("hub/listings/localhost.tools.notes.toml", "['ada']", "['ada', 'eve']");
    assert_has(
        &faults(&jawb, &format!("{flags} --author eve")),
        &["github:eve is not in", "eve changes it, and only ada may"],
    );
}

#[test]
fn a_wrong_changed_or_unwelcome_listing_is_named_and_is_not_built() {
    let site = Site::secure();
    let (jawb, id) = (keeper(&site), "io.github.ada.notes");
    let (packed, listing) = (add(&jawb, id), format!("hub/listings/{id}.toml"));
    let (path, sha256) = (packed["path"].as_str().unwrap(), packed["sha256"].as_str().unwrap());
    site.reply("/@ada%2Fnotes/0.1.0", Reply::json(json!({ "dist": { "tarball": site.url("/notes.tgz") } })));
    site.reply("/notes.tgz", Reply::new(200, "application/gzip", std::fs::read(jawb.outside(path)).unwrap()));
    let (sound, flags) = (jawb.read(&listing), format!("--npm-registry {}", site.url("")));
    jawb.build_hub();
    for (old, new, found) in [
        (&path[4..], "npm:@ada/notes", ""),
        (&path[4..], &site.url("/notes.tgz"), ""),
        ("id =", "\u{FEFF}ID =", ""),
        ("\n", "\r\n", ""),
        (sha256, &sha256.to_uppercase(), ""),
        (&path[4..], &site.url("/other.tgz"), "package: 0.1.0: its source has the sha256"),
        (&path[4..], "../hub.key", "listing: line 6: a source is"),
        ("owners", "owner", "listing: line 2"),
        ("0.1.0", "0.2.0", "package: 0.2.0: its manifest says io.github.ada.notes 0.1.0\nchanged: 0.1.0 is listed"),
    ] {
        jawb.write(&listing, &sound.replace(old, new));
        let faults = faults(&jawb, &flags);
        assert!(faults.starts_with(found) && faults.is_empty() == found.is_empty(), "{new}: {faults}");
    }
    std::fs::remove_file(jawb.outside(&listing)).unwrap();
    jawb.edit(&format!("{id}/look.json"), "The page", "The new page");
    jawb.list(id);
    assert_has(&faults(&jawb, ""), &["changed: 0.1.0 is listed with the sha256"]);
    let published = files_under(jawb.outside("hub/site").as_ref());
    jawb.fails("hub build hub --key hub.key", "E_RUN_FAILED");
    assert!(published == files_under(jawb.outside("hub/site").as_ref()));

    jawb.write(&listing, &sound);
    let purposes = [
        ("Scrape LinkedIn profiles", "a LinkedIn scraper"),
        ("Tries every coupon at checkout", "a coupon applier"),
        ("Solves reCAPTCHA", "a CAPTCHA solver"),
        ("Stealth mode", "a tool for evasion"),
        ("Fills one-time codes unattended", "an unattended second factor"),
        ("An AI side-panel", "an AI sidebar"),
    ];
    for (index, (purpose, _)) in purposes.iter().enumerate() {
        jawb.ok(&format!("extension new io.github.ada.p{index}"));
        jawb.edit(
            &format!("io.github.ada.p{index}/jawb-extension.toml"),
            "Photograph a local page, and give its text",
            purpose,
        );
        jawb.list(&format!("io.github.ada.p{index}"));
    }
    assert_has(&faults(&jawb, ""), &purposes.map(|(_, kind)| kind));
    assert_eq!(faults(&jawb, "--despite io.github.ada.p0").lines().count(), 5);

    // `pack` would refuse it too.
    jawb.edit(&format!("{id}/look.json"), "The new", r"The\u200b");
    let hidden = jawb_extensions::Contents::of_folder(jawb.outside(id).as_ref()).unwrap().pack().unwrap();
    jawb.edit(&listing, sha256, &jawb_extensions::sha256(&hidden));
    std::fs::write(jawb.outside(path), hidden).unwrap();
    assert_has(&faults(&jawb, ""), &["package: 0.1.0: look.json, has invisible characters"]);
}

#[test]
fn the_docs_take_an_author_from_new_to_a_listed_install_a_call_over_mcp_and_a_revocation() {
    let (site, jawb) = (Site::start(), Jawb::new());
    site.page("/", "<p>Welcome");
    let page = std::fs::read_to_string(source("docs/publishing.md")).unwrap().replace("localhost:3000", &site.url(""));
    let tutorial = page.split("\n## Packages").next().unwrap();
    let (mut sha256, mut mcp) = (String::new(), None);
    for (language, block) in tutorial.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap()) {
        match language {
            "toml" => {
                let path = block.lines().next().unwrap().trim_start_matches("# ");
                let before = std::fs::read_to_string(jawb.outside(path)).unwrap_or_default();
                jawb.write(path, &(before + &block.replace("THE SHA256 THAT PACK PRINTED", &sha256)));
            }
            "json" => {
                let call: Value = serde_json::from_str(block).unwrap();
                let mcp = mcp.insert(Mcp::ready(&jawb, ""));
                assert_has(&json!(mcp.tools()).to_string(), &["[extension io.github.you.notes 0.1.0, listed]"]);
                assert_has(&mcp.text(call["name"].as_str().unwrap(), call["arguments"].clone()), &["Welcome"]);
            }
            _ => {
                for (line, shown) in
                    format!("\n{block}").split("\n$ jawb ").skip(1).map(|step| step.split_once('\n').unwrap())
                {
                    let (mut terminal, mut printed) = (jawb.terminal(line), String::new());
                    if shown.contains("or deny: install") {
                        printed = terminal.answer("or deny:", "install") + "or deny: install";
                    }
                    printed += &terminal.end().0;
                    assert_has(&printed, &shown.split(['\n', '…']).map(str::trim).collect::<Vec<_>>());
                    printed.split_once("sha256 = \"").inspect(|(_, rest)| sha256 = rest[..64].into());
                }
            }
        }
    }
    let mut mcp = mcp.unwrap();
    mcp.message(|message| message["method"] == "notifications/tools/list_changed");
    assert_lacks(&json!(mcp.tools()).to_string(), &["io.github.you.notes"]);
}
