//! Code extensions, on a real Node.js. Their verified install is in `polkit`.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::*;

/// A daemon with `com.example.code`, whose tool `go` gives what `script`, the body of an async function, returns.
fn coded(limits: &str) -> Jawb {
    let jawb = Jawb::new();
    let grants = format!("runtime.entry = 'dist/main.mjs'\nfiles = ['write:out']\n{limits}");
    let manifest = manifest("code", &grants, "effect = 'credential'\noutput_schema = 'out.json'");
    jawb.write("code/jawb-extension.toml", &manifest.replace("'workflow'", "'code'").replace("'steps'", "'exec'"));
    jawb.write("code/in.json", r#"{"type": "object"}"#);
    jawb.write("code/out.json", r#"{"type": "object"}"#);
    jawb.write(
        "code/dist/main.mjs",
        "import child from 'node:child_process';
        export function activate(ctx) {
          ctx.registerTool('go', ({ script, url }, run) => (async () => {}).constructor('run', 'url', 'child', script)(run, url, child));
          ctx.registerHook('*', (step) => { (globalThis.steps ??= []).push(step); });
        }",
    );
    jawb.with_code("code")
}

fn go(jawb: &Jawb, script: &str) -> Value {
    jawb.tool("go", json!({ "script": script }))
}

fn reason(envelope: Value) -> String {
    envelope["error"]["details"]["reason"].as_str().unwrap_or_else(|| panic!("{envelope}")).into()
}

#[test]
fn it_gets_only_the_path_and_a_folder_of_its_own_and_its_log_stays_text() {
    let mut jawb = coded("");
    jawb.env.extend([("CLOUD_TOKEN", "x".into()), ("NODE_OPTIONS", "--require /nonexistent".into())]);
    let script = r"console.log('said \x1b[2J'); child.execSync('echo from a child', { stdio: 'inherit' });
        return { env: Object.keys(process.env), cwd: process.cwd(), folders: run.folders }";
    let output =
        jawb.command("--json tool call go --input").arg(json!({ "script": script }).to_string()).output().unwrap();
    let (home, envelope) =
        (jawb.outside("cache/jawb-exthost/com.example.code"), serde_json::from_slice::<Value>(&output.stdout).unwrap());
    assert_eq!(envelope["result"]["output"], json!({ "env": ["PATH"], "cwd": home, "folders": [jawb.outside("out")] }));
    let log = String::from_utf8(output.stderr).unwrap();
    assert!(
        log.contains("[com.example.code] said [2J\n") && log.contains("[com.example.code] from a child\n"),
        "{log}"
    );
    assert_has(&jawb.text("extension list"), &["consent verified, code with your full access"]);
    jawb.ok("extension remove code");
    assert!(!std::path::Path::new(&home).exists() && files_under(&jawb.dir().join("extensions")).is_empty());
}

#[test]
fn a_changed_file_a_bad_value_a_full_heap_and_an_old_node_each_fail_with_their_reason() {
    let mut jawb = coded("limits.memory_mb = 32");
    for (script, expected) in [
        ("return 7", "invalid_output"),
        ("", "invalid_output"),
        ("return { long: 'a'.repeat(9e6) }", "invalid_output"),
        ("return { n: 1n }", "extension_error"),
        ("throw new Error('no')", "extension_error"),
        ("process.exit(0)", "extension_error"),
        ("for (const all = []; ; ) all.push({ all: [all] })", "memory_limit"),
    ] {
        assert_eq!(reason(go(&jawb, script)), expected, "{script}");
    }
    let installed =
        files_under(&jawb.dir().join("extensions")).into_keys().find(|path| path.ends_with("main.mjs")).unwrap();
    for path in [installed, jawb.outside("code/dist/main.mjs").into()] {
        let (before, added) = (std::fs::read(&path).unwrap(), path.with_file_name("added.js"));
        std::fs::write(&path, [&before[..], b" "].concat()).unwrap();
        assert_eq!(reason(go(&jawb, "return {}")), "package_modified");
        std::fs::write(&path, before).and_then(|()| std::fs::write(&added, "")).unwrap();
        assert_eq!(reason(go(&jawb, "return {}")), "package_modified");
        std::fs::remove_file(added).unwrap();
    }
    assert_eq!(go(&jawb, "return {}")["ok"], true);
    jawb.write("code/dist/added.js", "");
    assert_eq!(jawb.reason("extension update code", "E_POLICY_DENIED"), "code_install_needs_verification");

    jawb.write("old-node", "#!/bin/sh\necho 20.1.0 $0");
    stdout_of(jawb.program("chmod").args(["+x", "old-node"]));
    for node in ["old-node", "no-node"] {
        jawb.env.push(("JAWB_NODE", jawb.outside(node)));
        assert_eq!(jawb.reason("tool call go", "E_CONFIG"), "runtime_missing");
    }
}

#[test]
fn a_runaway_child_is_killed_with_its_parent_however_that_ends() {
    let jawb = coded("limits.max_run_seconds = 5");
    let mark = format!("runaway-{}", jawb_protocol::random_hex(4));
    // It leaves its process group, and its parent. The mark is in no other command line.
    let spawn = format!(
        "child.execSync('setsid sh -c \"sleep 600; : {}' + '{}\" </dev/null >/dev/null 2>&1 &');",
        &mark[..4],
        &mark[4..]
    );
    let start = |then: &str| {
        let input = json!({ "script": format!("{spawn} {then}") }).to_string();
        let child = jawb.command("--json tool call go --input").arg(input).stdout(Stdio::piped()).spawn().unwrap();
        until("the child runs", || (!processes_with(&mark).is_empty()).then_some(()));
        child
    };
    let until_gone = || until("the child is gone", || processes_with(&mark).is_empty().then_some(()));
    for (signal, ending) in [("CONT", "run_limit"), ("INT", "canceled"), ("KILL", "")] {
        let client = start("for (;;);");
        kill(signal, client.id());
        assert_has(&String::from_utf8(client.wait_with_output().unwrap().stdout).unwrap(), &[ending]);
        until_gone();
    }
    assert_eq!(go(&jawb, &format!("{spawn} return {{}}"))["ok"], true);
    until_gone();
}

#[test]
fn its_commands_are_bounded_by_its_run_and_under_mcp_it_has_one_process_and_its_hooks() {
    let (site, jawb) = (Site::start(), coded(""));
    let url = site.page("/", &format!("{CHECKOUT}<input type=password aria-label=Password>"));
    jawb.ok("status");
    let mut mcp = Mcp::ready(&jawb, "");
    let mut go = |script: &str| {
        let mut result = mcp.call("ext_com_example_code_go", json!({ "script": script, "url": url }));
        assert_eq!(result["isError"], false, "{result}");
        result["structuredContent"]["result"]["output"].take()
    };
    let first = go("const tab = (globalThis.kept = run.jawb.tab((await run.jawb.open(url)).result.tab));
        const why = ({ error }) => error.details.confirm_token ?? error.details.reason;
        await tab.fill({ target: { text: 'Deliver to' }, value: 'Harbour Road' });
        return { pid: process.pid, refused: [
          await run.jawb.open(url.replace('127.0.0.1', 'localhost') + 'outside'),
          await run.jawb.open(url, { profile: 'default' }),
          await tab.fill({ target: { text: 'Password' }, value: 'x', yes: true }),
          await tab.click({ target: { text: 'Place order' }, yes: true }),
        ].map(why) }");
    assert_eq!(first["refused"], json!(["outside_matches", "session_not_granted", "secret_field", "purchase_label"]));
    assert_eq!([site.count("outside"), site.count("placed")], [0, 0]);
    jawb.approve(&jawb.next_hold());
    site.first("/placed");

    let late = go("return { pid: process.pid, why: (await kept.open(url + 'late')).error.details.reason }");
    assert_eq!((late, site.count("late")), (json!({ "pid": first["pid"], "why": "no_run" }), 0));

    jawb.open(&format!("http://localhost:{}/not-its-own", site.port));
    jawb.open(&site.url("/its-own"));
    let steps = until("the hook has run", || {
        Some(go("return { steps }").to_string()).filter(|steps| steps.contains("/its-own"))
    });
    assert_lacks(&steps, &["not-its-own", "Harbour Road"]);
    jawb.ok("extension disable code");
    until("its process has ended", || {
        (!std::path::Path::new(&format!("/proc/{}", first["pid"])).exists()).then_some(())
    });
}

#[test]
fn the_example_finds_broken_links_and_its_hook_runs_under_watch() {
    let (site, jawb) = (Site::start(), Jawb::new());
    jawb.ok("extension new links --shape code");
    let jawb = jawb.with_code("links");
    site.reply("/gone", Reply::new(404, "text/html", "Not found"));
    let url = site.page(
        "/",
        "<a href=/fine>Fine</a> <a href=/fine#top>Again</a> <a href=gone>Gone</a> <a href=OTHER/away>Away</a>",
    );
    let found = json!({ "checked": 2, "unchecked": 0, "broken": [{ "url": site.url("/gone"), "why": "HTTP 404" }] });
    assert_eq!(jawb.tool("check", json!({ "url": url }))["result"]["output"], found);
    assert_eq!(reason(jawb.tool("check", json!({ "url": "http://other.localhost" }))), "outside_matches");

    let mut watch = jawb.terminal("extension watch");
    watch.0.exp_string("watching for: com.example.links").unwrap();
    site.reply("/loop", Reply::redirect(302, "/loop"));
    jawb.fails(&format!("open {}", site.url("/loop")), "E_NAVIGATION");
    watch.0.exp_string(&format!("[com.example.links] {} did not open", site.url("/loop"))).unwrap();
}
