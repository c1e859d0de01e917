//! What the tests share.

mod flows;
mod jawb;
mod picture;
mod site;

use std::time::{Duration, Instant};

pub use self::flows::{Flow, MARK};
pub use self::jawb::{Jawb, Terminal};
pub use self::site::{Reply, Site, certificate};

/// A site whose `/` is `html`, and a daemon with that page open.
pub fn visit(html: &str) -> (Site, Jawb) {
    let (site, jawb) = (Site::start(), Jawb::new());
    jawb.open(&site.page("/", html));
    (site, jawb)
}

/// Waits until `probe` gives something.
#[track_caller]
pub fn until<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let began = Instant::now();
    loop {
        if let Some(found) = probe() {
            return found;
        }
        assert!(began.elapsed() < Duration::from_secs(30), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(10));
    }
}

/// Asserts that `text` holds each of `parts`, in that order.
#[track_caller]
pub fn assert_has(text: &str, parts: &[&str]) {
    let mut rest = text;
    for part in parts {
        let Some(at) = rest.find(part) else { panic!("{part:?} is missing or out of order in:\n{text}") };
        rest = &rest[at + part.len()..];
    }
}

#[track_caller]
pub fn assert_lacks(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(!text.contains(part), "{part:?} is in:\n{text}");
    }
}

/// The processes whose command line holds `mark`.
pub fn processes_with(mark: &str) -> Vec<String> {
    let entries = std::fs::read_dir("/proc").unwrap().flatten();
    let marked = entries.filter(|entry| {
        String::from_utf8_lossy(&std::fs::read(entry.path().join("cmdline")).unwrap_or_default()).contains(mark)
    });
    marked.map(|entry| entry.file_name().to_string_lossy().into()).collect()
}

pub fn kill(signal: &str, pid: impl ToString) {
    assert!(
        std::process::Command::new("sh")
            .args(["-c", "kill -s $0 $1", signal, &pid.to_string()])
            .status()
            .unwrap()
            .success()
    );
}
