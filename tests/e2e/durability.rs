//! Kills, full disks and damaged files cost nothing that was saved.

use std::process::Command;
use std::time::Duration;

use crate::support::{Helper, Jawb, Site, assert_has, everywhere, files_under};

/// The last number that a finished command has kept: by a click, by the wait after it, and as a secret's origin.
fn write_until_killed(jawb: &Jawb, url: &str, mut kept: [u32; 3], first: u32) -> [u32; 3] {
    // With --daemon, no command starts a new one.
    let done = |line: String, input: String| jawb.given(&format!("{line} --daemon {url}"), &input)["ok"] == true;
    for number in first.. {
        let lines = [
            ("batch".into(), format!("fill --text Word {number}\nclick --text Keep")),
            (format!("wait text:database={number}."), String::new()),
            (format!("secret set counter --origin http://localhost:{number}"), "value".into()),
        ];
        for (slot, (line, input)) in kept.iter_mut().zip(lines) {
            if !done(line, input) {
                return kept;
            }
            *slot = number;
        }
    }
    kept
}

#[test]
fn after_a_kill_at_any_moment_every_finished_command_is_there_and_nothing_is_left() {
    let kills = crate::support::repeats::<u32>(8, 100);
    let (site, mut jawb) = (Site::start(), Jawb::new().with_keyfile());
    std::fs::create_dir(jawb.outside("tmp")).unwrap();
    jawb.env.push(("TMPDIR", jawb.outside("tmp")));
    jawb.open(&site.keeper());
    jawb.keep("1000");
    jawb.given("secret set counter --origin http://localhost:1000", "value");
    let mut kept = [1000; 3];
    for round in 1..=kills {
        let (url, memory) = (jawb.url(), std::fs::read_link(jawb.dir().join("browser/memory")));
        kept = std::thread::scope(|scope| {
            let writing = scope.spawn(|| write_until_killed(&jawb, &url, kept, 1000 + 100 * round));
            // Every other kill waits until writes have finished, however slow the machine is.
            let marker = format!("localhost:{}", 1000 + 100 * round);
            let has_written = || jawb.text("secret list").contains(&marker[..marker.len() - 2]).then_some(());
            (round % 2 == 0).then(|| crate::support::until("a write has finished", has_written));
            std::thread::sleep(Duration::from_millis(u64::from(round) * 7919 % 900));
            jawb.kill();
            writing.join().unwrap()
        });
        let secret = jawb.text("secret list");
        assert!(!jawb.dir().join("browser").exists() && !memory.is_ok_and(|folder| folder.exists()));
        assert_eq!(std::fs::read_dir(jawb.outside("tmp")).unwrap().count(), 0);
        jawb.open(&site.keeper());
        let found = jawb.found() + &secret;
        let numbers: Vec<u32> = found.split(|c: char| !c.is_ascii_digit()).flat_map(str::parse).collect();
        let least = [kept[0], kept[0], kept[1], kept[2]];
        assert!(numbers.len() == 4 && numbers.iter().zip(least).all(|(is, least)| *is >= least), "{found} {kept:?}");
    }
}

#[test]
fn a_wrong_key_or_a_damaged_or_newer_store_is_named_and_left_as_it_is() {
    let (site, mut jawb) = (Site::start(), Jawb::new().with_keyfile());
    jawb.open(&site.keeper());
    jawb.keep("precious");
    jawb.ok("daemon stop");
    let path = jawb.dir().join("state.db");
    let good = std::fs::read(&path).unwrap();
    let assert_refused = |jawb: &Jawb, bytes: &[u8], reason: &str| {
        std::fs::write(&path, bytes).unwrap();
        for line in [&format!("open {}", site.keeper()), "secret list", "cookies clear"] {
            assert_eq!(jawb.reason(line, "E_CONFIG"), reason, "{line}");
        }
        jawb.ok("daemon stop");
        assert!(std::fs::read(&path).unwrap() == bytes, "{reason}");
    };
    for length in [0, 100, good.len() / 2 / 4096 * 4096, good.len() - 4096] {
        assert_refused(&jawb, &good[..length], "damaged_store");
    }
    let mut changed = good.clone();
    changed[63] = 2;
    assert_refused(&jawb, &changed, "newer_format");

    jawb.ok(&format!("setup keyfile {}", jawb.outside("other")));
    jawb.env.push(("JAWB_VAULT_KEYFILE", jawb.outside("missing")));
    assert_refused(&jawb, &good, "bad_keyfile");
    jawb.env.push(("JAWB_VAULT_KEYFILE", jawb.outside("other")));
    assert_refused(&jawb, &good, "wrong_key");
    assert_eq!(jawb.ok("status")["vault_store"], "locked");
    jawb.ok("open about:blank --incognito");
    jawb.env.push(("JAWB_VAULT_KEYFILE", String::new()));
    jawb.ok("daemon stop");
    assert_has(&jawb.envelope(&format!("open {}", site.keeper()))["warnings"].to_string(), &["needs its keyfile"]);
    jawb.keep("passing");
    assert_eq!(jawb.reason("fill 1 --secret-ref vault:any", "E_CONFIG"), "no_key");
    jawb.env.truncate(1);
    jawb.ok("daemon restart");
    assert_eq!(jawb.finds(&site.keeper()), everywhere("precious"));
}

#[test]
fn a_full_or_read_only_disk_is_named_and_destroys_nothing() {
    let (site, mut jawb) = (Site::start(), Jawb::new().with_keyfile());
    let script =
        r#"cd "$0" && mount -t tmpfs -o size=40m,mode=700 none "$0" && cp config.toml "$0" && echo $$ && exec cat"#;
    let disk = Helper::start(Command::new("unshare").args(["-rm", "sh", "-c", script]).arg(jawb.dir()));
    jawb.prefix = ["nsenter", "-U", "-m", "--preserve-credentials", "-t", &disk.1].map(String::from).into();
    let shell =
        |script: &str| jawb.program("sh").args(["-c", script]).arg(jawb.dir()).output().unwrap().status.success();
    let (fill, free) = (|| assert!(!shell(r#"cat /dev/zero > "$0/filler""#)), || assert!(shell(r#"rm "$0/filler""#)));

    jawb.open(&site.keeper());
    jawb.keep("before");
    fill();
    assert_eq!(jawb.reason("profile create more", "E_CONFIG"), "disk_full");
    jawb.ok("fill --text Word during");
    assert_has(&jawb.envelope("click --text Keep")["warnings"].to_string(), &["W_PROFILE_NOT_SAVED", "full"]);
    assert_has(&jawb.fails(&format!("download {}", site.url("/keeper")), "E_CONFIG").to_string(), &["No space"]);
    free();
    assert_eq!(jawb.warnings("wait text:database=during."), [""; 0]);
    fill();
    jawb.ok("fill --text Word lost");
    jawb.ok("click --text Keep");
    assert_has(&jawb.envelope("daemon stop")["warnings"].to_string(), &["W_PROFILE_NOT_SAVED", "lost", "full"]);
    free();

    fill();
    assert_has(&jawb.fails("status", "E_CONFIG").to_string(), &["space"]);
    free();
    assert!(shell(r#"mount -o remount,bind,ro "$0""#));
    let inside = std::path::PathBuf::from(format!("/proc/{}/root{}", disk.1, jawb.dir().display()));
    let before = files_under(&inside);
    assert_has(&jawb.fails("status", "E_CONFIG").to_string(), &["Read-only"]);
    assert!(shell(r#"mount -o remount,bind,rw "$0""#) && files_under(&inside) == before);
    assert_eq!(jawb.finds(&site.keeper()), everywhere("during"));
    assert_eq!(jawb.text("profile list"), "* default\n");
    jawb.ok("daemon stop");
}
