//! Where the key is, what is on disk, and the formats that later versions must go on opening.

use std::path::Path;
use std::process::Command;

use crate::support::{Helper, Jawb, Reply, Site, assert_has, everywhere, files_under, kill, processes_with};

/// A session bus of its own, with gnome-keyring on it. The line is its address.
fn secret_service(home: &str) -> Helper {
    std::fs::create_dir_all(home).unwrap();
    let script = "printf test | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null 2>&1 &
        until dbus-send --session --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetNameOwner \
            string:org.freedesktop.secrets >/dev/null 2>&1; do kill -0 $! || exit; done
        echo $DBUS_SESSION_BUS_ADDRESS; cat >/dev/null; kill $!; wait";
    let mut command = Command::new("dbus-run-session");
    command.args(["--", "sh", "-c", script]).env_clear().env("PATH", std::env::var("PATH").unwrap());
    Helper::start(command.env("HOME", home).env("XDG_RUNTIME_DIR", home))
}

#[test]
fn the_key_is_kept_in_the_secret_service_and_goes_with_the_data() {
    let (site, mut jawb) = (Site::start(), Jawb::new());
    let (home, other_home) = (jawb.outside("home"), jawb.outside("other"));
    let join = |jawb: &mut Jawb, service: &Helper| {
        jawb.ok("daemon stop");
        jawb.env = vec![("DBUS_SESSION_BUS_ADDRESS", service.1.clone())];
    };
    let service = secret_service(&home);
    join(&mut jawb, &service);
    assert_eq!(jawb.ok("status")["vault_store"], "secret-service");
    assert!(!jawb.dir().join("state.db").exists(), "nothing is made until there is something to save");
    assert_eq!(jawb.warnings(&format!("open {}", site.keeper())), [""; 0]);
    jawb.keep("guarded");
    jawb.ok("daemon stop");
    drop(service);

    assert_has(&jawb.envelope("open about:blank")["warnings"].to_string(), &["W_PROFILE_NOT_SAVED", "does not answer"]);
    let service = secret_service(&other_home);
    join(&mut jawb, &service);
    assert_eq!(jawb.reason("open about:blank", "E_CONFIG"), "wrong_key");

    let service = secret_service(&home);
    join(&mut jawb, &service);
    assert_eq!(jawb.finds(&site.keeper()), everywhere("guarded"));
    jawb.ok("daemon stop");
    let copy = std::fs::read(jawb.dir().join("state.db")).unwrap();
    jawb.ok("setup remove --yes");
    std::fs::create_dir_all(jawb.dir()).and_then(|()| std::fs::write(jawb.dir().join("state.db"), copy)).unwrap();
    assert_eq!(jawb.reason("secret list", "E_CONFIG"), "wrong_key");
}

#[test]
fn a_keyfile_is_made_once_and_outside_the_data_directory() {
    let jawb = Jawb::new().with_keyfile();
    let key = std::fs::read(jawb.outside("key")).unwrap();
    for path in [jawb.outside("key"), format!("{}/keys/key", jawb.dir().display())] {
        assert_eq!(jawb.reason(&format!("setup keyfile {path}"), "E_CONFIG"), "bad_keyfile");
    }
    assert_eq!(std::fs::read(jawb.outside("key")).unwrap(), key);
    assert_eq!(jawb.ok("status")["vault_store"], "keyfile");
}

#[test]
fn no_file_has_a_marker_or_the_sites_name() {
    let (site, mut jawb) = (Site::start(), Jawb::new().with_keyfile());
    for name in ["HOME", "TMPDIR"] {
        std::fs::create_dir(jawb.outside(name)).unwrap();
        jawb.env.push((name, jawb.outside(name)));
    }
    let at = |url: String| url.replace("127.0.0.1", "zebrasite.localhost");
    let file = Reply::new(200, "text/plain", "zebrabody ".repeat(50_000))
        .header("content-disposition", "attachment; filename=zebraname.txt");
    jawb.ok("profile create zebraprofile");
    jawb.given("secret set zebrakey --origin 'http://zebrasite.localhost:*'", "zebrasecret");
    for flags in ["--incognito", "--profile zebraprofile"] {
        jawb.ok(&format!("open {}?zebraquery {flags}", at(site.keeper())));
        jawb.keep("zebraword");
        jawb.ok("fill --text Word --secret-ref vault:zebrakey");
        jawb.ok("click --text Keep");
        let saved =
            jawb.ok(&format!("download {} --out {}", at(site.reply("/file", file.clone())), jawb.outside("saved")));
        assert_eq!(saved["size"], 500_000);
    }
    std::fs::remove_file(jawb.outside("saved")).unwrap();
    let ours = processes_with(&jawb.dir().to_string_lossy());
    processes_with("--type=renderer").iter().filter(|pid| ours.contains(pid)).for_each(|pid| kill("ABRT", pid));
    jawb.fails("observe", "E_TAB_CRASHED");

    let assert_clean = || {
        let files = [jawb.dir(), Path::new(&jawb.outside(""))].map(files_under);
        let wide: String = "zebra".chars().flat_map(|c| [c, '\0']).collect();
        for (path, bytes) in files.iter().flatten() {
            let text = format!("{}{}", path.display(), String::from_utf8_lossy(bytes));
            assert!(!["zebra", "emVicm", &wide].iter().any(|marker| text.contains(marker)), "{}", path.display());
        }
        files[0].keys().filter(|path| path.starts_with(jawb.dir().join("downloads"))).count()
    };
    assert_eq!(assert_clean(), 2);
    jawb.kill();
    assert_eq!(assert_clean(), 2);
    jawb.ok("status");
    assert_eq!(assert_clean(), 0);
}

#[test]
fn a_data_directory_of_format_1_opens_whole() {
    let (site, mut jawb) = (Site::start(), Jawb::new());
    let sample = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples/format-1");
    for (path, bytes) in files_under(&sample.join("data")) {
        std::fs::write(jawb.dir().join(path.file_name().unwrap()), bytes).unwrap();
    }
    jawb.env.push(("JAWB_VAULT_KEYFILE", sample.join("keyfile").to_string_lossy().into()));
    assert_has(&jawb.text("trace"), &["storage-import", "open http://127.0.0.1:"]);
    assert_eq!(jawb.text("profile list"), "  default\n* work\n");
    assert_eq!(jawb.ok("config get profiles.work.purchase.gate")["value"], "deny");
    assert_eq!(jawb.reason("open http://denied.localhost", "E_POLICY_DENIED"), "host_denied");
    jawb.approved(&format!("storage export {}", jawb.outside("state.json")));
    let json = |path: &Path| serde_json::from_slice::<serde_json::Value>(&std::fs::read(path).unwrap()).unwrap();
    assert_eq!(json(Path::new(&jawb.outside("state.json"))), json(&sample.join("export.json")));

    jawb.open(&site.page("/", "<form method=post action=/in><input name=k aria-label=Key></form>"));
    jawb.ok("fill 1 --secret-ref vault:sample");
    jawb.ok("press Enter");
    assert_eq!([site.first("/in").body, site.first("/in").cookie], ["k=sample-value", "word=sample"]);
}
