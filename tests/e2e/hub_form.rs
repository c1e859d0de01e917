//! Manifests and listings in the form of jawb's public hub, and jawb's own runners under another extension's grants.

use serde_json::json;

use crate::support::*;

const MANIFEST: &str = "checks/extension.toml";

/// Makes the example in `checks`, for `site`.
fn staging_checks(jawb: &Jawb, site: &Site) {
    jawb.ok("extension new checks --shape scenarios");
    for file in [MANIFEST, "checks/avatar.toml"] {
        jawb.edit(file, "https://staging.example.com", &site.url(""));
    }
}

#[test]
fn the_example_signs_in_with_a_secret_and_uploads_only_from_its_scenarios_folder() {
    let (site, jawb) = (Site::start(), Jawb::new().with_keyfile());
    site.page(
        "/sign-in",
        "<form method=post action=/account><label>Email <input name=email></label>
        <label>Password <input type=password name=password></label><button>Sign in</button></form>",
    );
    site.page(
        "/account",
        "<form method=post action=/avatar enctype=multipart/form-data>
        <label>Avatar <input type=file name=avatar></label><button>Save</button></form>",
    );
    site.page("/avatar", "Saved");
    staging_checks(&jawb, &site);
    assert_eq!(jawb.given(&format!("secret set staging.password --origin {}", site.url("")), "tiger-lily")["ok"], true);
    let consent = jawb.record(&jawb.held("extension load --dev checks")).to_string();
    assert_has(&consent, &["A scenario signs in as the test user"]);
    assert_has(&consent, &["may upload files"]);
    jawb.deny(&jawb.next_hold());
    jawb.approved("extension load --dev checks");

    let run = |scenario: &str, flags: &str| {
        let input = json!({ "scenario": scenario }).to_string();
        Jawb::envelope_of(jawb.command(&format!("--json tool call checks.run {flags} --input")).arg(input))
    };
    assert_eq!(run("checks/avatar.toml", "")["result"]["output"]["summary"]["BLOCKED"], 1);
    assert!(site.received("/account").is_empty());
    let passed = run("checks/avatar.toml", "--yes");
    assert_eq!(passed["result"]["output"]["summary"]["PASS"], 1, "{passed}");
    assert_has(&site.first("/account").body, &["password=tiger-lily"]);
    assert_has(&site.first("/avatar").body, &["avatar.svg", "<circle"]);
    assert_lacks(&jawb.read("staging-reports/avatar/report.json"), &["tiger-lily"]);

    jawb.write("notes.txt", "private");
    jawb.write("checks/.env", "private");
    std::os::unix::fs::symlink(jawb.outside("notes.txt"), jawb.outside("checks/link.txt")).unwrap();
    let uploading = |file: &str| {
        let steps = format!(
            "[{{ open = '/account' }}, {{ upload = {{ target = 'Avatar', file = '{file}' }} }}, {{ click = 'Save' }}]"
        );
        format!(
            "[scenario]\nid = 'a'\nbase_url = '{}'\n[[criteria]]\nid = 'A'\ntext = 'A'\nsteps = {steps}",
            site.url("")
        )
    };
    for file in ["../notes.txt", ".env", "link.txt"] {
        jawb.write("checks/other.toml", &uploading(file));
        assert_has(&run("checks/other.toml", "--yes").to_string(), &["cannot upload"]);
    }
    assert_has(&run(&uploading("notes.txt"), "--yes").to_string(), &["an inline scenario has no folder"]);
    assert_eq!(site.count("private"), 0);

    site.page("/list", "<script>fetch('/api').then((r) => r.text()).then((text) => document.write(text))</script>");
    let steps = "[{ open = '/account' }, { mock = { glob = '/api', body = 'Made up' } }, { open = '/list' }, { expect_text = 'Made up' }]";
    let header = format!("[scenario]\nid = 'm'\nbase_url = '{}'", site.url(""));
    let mocked = run(&format!("{header}\n[[criteria]]\nid = 'A'\ntext = 'A'\nsteps = {steps}"), "--yes");
    assert_eq!(mocked["result"]["output"]["summary"]["PASS"], 1, "{mocked}");
    assert!(site.received("/api").is_empty());
}

#[test]
fn screens_are_captured_only_on_the_extensions_origins_and_fit_a_schema_of_the_hubs_kind() {
    let (site, other, jawb) = (Site::start(), Site::start(), Jawb::new());
    staging_checks(&jawb, &site);
    jawb.edit(MANIFEST, "scenario.run", "screens.capture");
    jawb.edit(MANIFEST, "input_schema = \"schemas/run.input.json\"\n", "");
    jawb.write(MANIFEST, &format!("\u{FEFF}{}", jawb.read(MANIFEST).replace('\n', "\r\n")));
    let page =
        json!({ "properties": { "reason": { "type": "string" } }, "required": ["page", "id", "verdict", "files"] });
    let schema = json!({ "type": "object", "properties": { "pages": { "items": page } }, "required": ["report_json"] });
    jawb.write("checks/schemas/run.output.json", &schema.to_string());
    jawb.approved("extension load --dev checks");
    jawb.ok("daemon restart");

    let capture = |site: &Site| {
        jawb.tool("checks.run", json!({ "base_url": site.url(""), "viewports": ["mobile"], "schemes": ["dark"] }))
    };
    let captured = capture(&site);
    let picture = "staging-reports/screens/home-mobile-dark.png";
    assert_eq!(captured["result"]["output"]["pages"][0]["files"], json!([picture]), "{captured}");
    assert!(std::fs::read(jawb.outside(picture)).unwrap().starts_with(b"\x89PNG"));
    assert_eq!((&capture(&other)["ok"], other.count("/")), (&json!(false), 0));
}

#[test]
fn a_mistake_in_the_hubs_form_names_its_line() {
    let (site, jawb) = (Site::start(), Jawb::new());
    staging_checks(&jawb, &site);
    let sound = jawb.read(MANIFEST);
    for (old, new, at, cause) in [
        ("min_api_level = 44", "min_api_level = 9000\nnew_key = 1", "min_api_level", "needs API level 9000"),
        ("secrets = \"A scenario", "# \"A scenario", "secrets = [", "needs its reason"),
        ("version = \"0.1.0\"", "version = \"one\"", "version", "a version is"),
        ("max_steps_per_run = 500", "max_steps_per_run = 0", "max_steps_per_run", "from 1 to 10000"),
        ("[capabilities]\n", "[capabilities]\nuser_identity = true\n", "user_identity", "reserved"),
        ("scenario.run", "shell", "runner", "screens.capture"),
        ("[limits]", "[storage]\n[limits]", "[storage]", "unknown key"),
    ] {
        let text = sound.replace(old, new);
        jawb.write(MANIFEST, &text);
        let line = text.lines().position(|line| line.starts_with(at)).unwrap() + 1;
        let error = jawb.fails("extension load --dev checks", "E_CONFIG");
        assert_has(error["message"].as_str().unwrap(), &[&format!("extension.toml, line {line}:"), cause]);
    }
}

#[test]
fn a_hub_in_that_form_is_checked_and_built_with_its_revocations() {
    let (site, mut jawb) = (Site::secure(), Jawb::new());
    jawb.write("site.pem", &certificate());
    jawb.env.push(("SSL_CERT_FILE", jawb.outside("site.pem")));
    staging_checks(&jawb, &site);
    jawb.edit(MANIFEST, "com.example.checks", "io.github.ada.checks");
    let sha256 = jawb.ok("extension pack checks --out checks.tgz")["sha256"].take();
    let url = site
        .reply("/checks.tgz", Reply::new(200, "application/gzip", std::fs::read(jawb.outside("checks.tgz")).unwrap()));
    let listing = format!(
        "[listing]\nid = 'io.github.ada.checks'\nowners = ['github:ada']\nhomepage = 'https://example.com'\n\
        [[versions]]\nversion = '0.1.0'\nartifact_sha256 = {sha256}\nsource = {{ kind = 'url', url = '{url}' }}\n"
    );
    jawb.write("hub/listings/io.github.ada.checks.toml", &listing);
    assert_eq!(jawb.ok("hub check hub")["faults"], json!([]));
    let jawb = jawb.with_hub();
    assert_eq!(jawb.approved("extension install io.github.ada.checks")["trust"], "listed");

    for (kind, is_enabled) in [("licence", true), ("security", false)] {
        let entry = json!({ "id": "io.github.ada.checks", "versions": "*", "kind": kind, "reason": "Withdrawn", "at": "2026-01-01T00:00:00Z" });
        jawb.write("hub/revocations.json", &json!({ "revoked": [entry], "revoked_sha256": [] }).to_string());
        jawb.build_hub();
        jawb.ok("extension update");
        assert_eq!(jawb.ok("extension show checks")["enabled"], is_enabled);
    }
}
