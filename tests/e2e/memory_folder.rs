//! Chromium's folder in `/dev/shm`: who removes it, and what happens when it is gone, full or out of reach.

use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;

use crate::support::*;

/// A shell whose processes have a `/dev/shm` of their own, so that no other test's daemon tidies it.
struct OwnMemory {
    shell: Helper,
}

impl OwnMemory {
    fn new() -> Self {
        let script = "mount -t tmpfs -o size=1200m none /dev/shm && echo $$ && exec cat";
        Self { shell: Helper::start(Command::new("unshare").args(["-rm", "sh", "-c", script])) }
    }

    fn jawb(&self) -> Jawb {
        let mut jawb = Jawb::new();
        jawb.prefix = ["nsenter", "-U", "-m", "--preserve-credentials", "-t", &self.shell.1].map(String::from).into();
        jawb
    }

    fn folders(&self) -> Vec<PathBuf> {
        let entries = std::fs::read_dir(format!("/proc/{}/root/dev/shm", self.shell.1)).unwrap();
        entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect()
    }
}

#[test]
fn another_daemon_leaves_a_folder_that_is_in_use_and_removes_one_that_is_not() {
    let memory = OwnMemory::new();
    let (first, copy) = (memory.jawb(), memory.jawb());
    first.open("about:blank");
    assert!(Command::new("cp").arg("-a").arg(first.dir().join("browser")).arg(copy.dir()).status().unwrap().success());
    copy.ok("status");
    assert_eq!(memory.folders().len(), 1);

    first.kill();
    std::fs::remove_dir_all(first.dir().join("browser")).unwrap();
    copy.ok("daemon restart");
    assert_eq!(memory.folders(), [] as [PathBuf; 0]);
}

#[test]
fn a_download_that_would_fill_the_memory_is_stopped_and_a_lost_folder_is_made_anew() {
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/film.zip", listener.local_addr().unwrap());
    let server = std::thread::spawn(move || {
        let mut client = listener.accept().unwrap().0;
        assert!(client.read(&mut [0; 4096]).unwrap() > 0);
        let head = "HTTP/1.1 200 OK\r\ncontent-type: application/zip\r\ncontent-length: 1100000000\r\n\r\n";
        client.write_all(&[head.as_bytes(), &[0; 4096]].concat()).unwrap();
        // This ends when jawb hangs up.
        let _ = client.read_to_end(&mut Vec::new());
    });
    let (site, memory) = (Site::start(), OwnMemory::new());
    let jawb = memory.jawb();
    assert_has(&jawb.fails(&format!("download {url}"), "E_LIMIT").to_string(), &["/dev/shm"]);
    server.join().unwrap();

    jawb.open("about:blank");
    until("the folder is removed", || std::fs::remove_dir_all(&memory.folders()[0]).ok());
    let error = until("the loss is noticed", || Some(jawb.envelope("observe")).filter(|answer| answer["ok"] == false));
    assert_has(&error.to_string(), &["E_TAB_CRASHED", "/dev/shm"]);
    let url = site.reply("/a.csv", Reply::new(200, "text/csv", "a,b"));
    let download = format!("download {url} --out {}", jawb.outside("a.csv"));
    assert_has(&jawb.fails(&download, "E_TAB_CRASHED").to_string(), &["jawb open"]);
    jawb.open("about:blank");
    jawb.ok(&download);
    assert_eq!(jawb.read("a.csv"), "a,b");
}

/// A daemon whose Chromium is started by `script`, in which `$CHROMIUM` is the real one.
fn with_wrapper(script: &str) -> Jawb {
    let mut jawb = Jawb::new();
    let chromium = jawb.ok("status")["bridge"]["path"].take();
    jawb.ok("daemon stop");
    jawb.write("wrapper", &format!("#!/bin/sh\nCHROMIUM={chromium}\n{script}\n"));
    std::fs::set_permissions(jawb.outside("wrapper"), PermissionsExt::from_mode(0o755)).unwrap();
    jawb.env.push(("JAWB_CHROME", jawb.outside("wrapper")));
    jawb
}

#[test]
fn a_chromium_that_cannot_use_the_folder_still_gets_jawbs_preferences_and_saves_downloads() {
    let site = Site::start();
    let has_its_own = r#"exec unshare -rm sh -c 'mount -t tmpfs none /dev/shm && unset TMPDIR && exec "$0" "$@"' "$CHROMIUM" --no-sandbox "$@""#;
    let is_refused = r#"case "$*" in *=/dev/shm/*) exit 1 ;; esac; exec "$CHROMIUM" "$@""#;
    for jawb in [has_its_own, is_refused].map(with_wrapper) {
        jawb.ok(&format!("download {} --out a.csv", site.reply("/a.csv", Reply::new(200, "text/csv", "a,b"))));
        assert_eq!(jawb.read("a.csv"), "a,b");
        assert_has(&jawb.file("browser/Default/Preferences"), &["\"network_prediction_options\":2"]);
        assert!(jawb.dir().join("browser/SingletonLock").is_symlink(), "Chromium does not use that folder");
    }
}
