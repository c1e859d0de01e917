//! Installing from a real npm registry and from a real git server.

use std::net::TcpListener;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::support::*;

#[test]
fn a_package_from_npm_is_pinned_and_none_of_its_scripts_runs() {
    let mut jawb = Jawb::new().with_hub();
    let registry =
        Helper::start(Command::new(node()).arg(source("tests/clients/registry.js")).arg(jawb.outside("registry")));
    jawb.ok("extension new notes");
    let mark = jawb.outside("ran");
    let scripts = ["preinstall", "install", "postinstall", "prepare"]
        .map(|name| (name.to_owned(), json!(format!("touch {mark}"))));
    let about = json!({ "name": "@ada/notes", "version": "0.1.0", "scripts": serde_json::Map::from_iter(scripts) });
    jawb.write("notes/package.json", &about.to_string());
    let token = format!("--{}/:_authToken=any", registry.1.trim_start_matches("http:"));
    let publish = ["publish", "./notes", "--ignore-scripts", "--no-update-notifier", "--registry", &registry.1, &token];
    stdout_of(jawb.program("npm").env("npm_config_cache", jawb.outside("cache")).args(publish));
    // npm 10 runs `prepare` when it packs, whatever it is told.
    let _ = std::fs::remove_file(&mark);

    jawb.write(".npmrc", &format!("\u{FEFF}@ada:registry = {}\r\n", registry.1));
    jawb.env.push(("npm_config_registry", "http://tools.localhost:1".into()));
    jawb.fails("extension install npm:@ada/notes@9.0.0", "E_NOT_FOUND");
    jawb.fails("extension install npm:@ada/notes@^0.1.0", "E_USAGE");
    assert_eq!(jawb.reason("extension install npm:notes", "E_USAGE"), "not_https");
    let pinned = format!("extension install npm:@ada/notes@0.1.0 --sha256 {}", "0".repeat(64));
    assert_eq!(jawb.reason(&pinned, "E_POLICY_DENIED"), "digest_mismatch");

    let installed = jawb.approved("extension install npm:@ada/notes");
    assert_eq!((&installed["source"], &installed["trust"]), (&json!("npm:@ada/notes@0.1.0"), &json!("unlisted")));
    assert_eq!(jawb.ok("extension update notes")["sha256"], installed["sha256"]);
    assert!(!Path::new(&mark).exists());
}

#[test]
fn a_tarball_that_its_registry_does_not_describe_is_refused() {
    let (site, mut jawb) = (Site::start(), Jawb::new().with_hub());
    jawb.env.push(("npm_config_registry", site.url("/")));
    let tarball = site.reply("/notes.tgz", Reply::new(200, "application/gzip", "other bytes"));
    site.reply("/notes/1.0.0", Reply::json(json!({ "dist": { "tarball": tarball, "integrity": "sha512-AAAA" } })));
    assert_eq!(jawb.reason("extension install npm:notes@1.0.0", "E_POLICY_DENIED"), "digest_mismatch");
}

/// Serves the repositories in `folder` with `git daemon`, and returns its address.
fn serve_git(folder: String) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("git://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let mut daemon = Command::new("git");
            daemon.args([
                "daemon",
                "--inetd",
                "--export-all",
                "--log-destination=none",
                &format!("--base-path={folder}"),
            ]);
            daemon.stdin(OwnedFd::from(client.try_clone().unwrap())).stdout(OwnedFd::from(client)).status().unwrap();
        }
    });
    url
}

#[test]
fn a_commit_of_a_git_repository_is_installed_and_no_hook_or_filter_runs() {
    let mut jawb = Jawb::new().with_hub();
    jawb.ok("extension new notes");
    jawb.write("notes/.gitattributes", "* filter=mark\n");
    let git = |jawb: &Jawb, line: &str| {
        let author = ["-C", "notes", "-c", "user.name=Ada", "-c", "user.email=ada@example.com"];
        stdout_of(jawb.program("git").args(author).args(line.split(' '))).trim().to_owned()
    };
    for line in ["init --initial-branch=main", "add .", "commit -m First", "tag -a v1 -m First"] {
        git(&jawb, line);
    }
    let first = git(&jawb, "rev-parse HEAD");
    jawb.edit("notes/jawb-extension.toml", "0.1.0", "0.2.0");
    git(&jawb, "commit -am Second");

    let mark = jawb.outside("ran");
    jawb.write("hooks/reference-transaction", &format!("#!/bin/sh\ntouch {mark}\n"));
    stdout_of(jawb.program("chmod").args(["+x", "hooks/reference-transaction"]));
    let config =
        format!("[core]\nhooksPath = {}\n[filter \"mark\"]\nsmudge = touch {mark} && cat\n", jawb.outside("hooks"));
    jawb.write("gitconfig", &config);
    jawb.env.push(("GIT_CONFIG_GLOBAL", jawb.outside("gitconfig")));

    let url = format!("git+{}/notes", serve_git(jawb.outside("")));
    let installed = jawb.approved(&format!("extension install '{url}#v1'"));
    assert_eq!((&installed["version"], &installed["source"]), (&json!("0.1.0"), &json!(format!("{url}#{first}"))));
    assert_eq!(jawb.ok("extension update notes")["sha256"], installed["sha256"]);
    assert_eq!(jawb.approved(&format!("extension install {url}"))["version"], "0.2.0");
    assert!(!Path::new(&mark).exists());

    assert_eq!(jawb.reason(&format!("extension install '{url}#missing'"), "E_NAVIGATION"), "fetch_failed");
    for wrong in
        [&format!("{url}#--upload-pack=x"), "git+file:///tmp/notes", "git+ext::sh", "git+https://ada:word@localhost/x"]
    {
        assert_lacks(&jawb.fails(&format!("extension install '{wrong}'"), "E_USAGE").to_string(), &["word"]);
    }
    jawb.configure("egress.deny = ['tools.localhost']");
    jawb.ok("config reload");
    jawb.fails("extension install git+https://tools.localhost/notes", "E_POLICY_DENIED");
}
