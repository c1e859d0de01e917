//! Daemons that tests use one after another, because starting Chromium costs as much as a small test.

use std::collections::HashSet;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::Mutex;
use tempfile::TempDir;

use super::Jawb;

/// The commands that leave something behind in a daemon, or show what an earlier test has left.
const NEED_OWN_DAEMON: [&str; 16] = [
    "config",
    "daemon",
    "doctor",
    "downloads",
    "extension",
    "hub",
    "key",
    "login",
    "profile",
    "purchases",
    "run",
    "secret",
    "setup",
    "state",
    "status",
    "trace",
];

/// The data directories of running daemons that no test is using.
static IDLE: Mutex<Vec<TempDir>> = Mutex::new(Vec::new());

/// A process that stops the daemons and deletes their folders once the tests have ended. Rust drops no statics.
static CLEANER: LazyLock<Mutex<Child>> = LazyLock::new(|| {
    let script = r#"sort -u | while read -r dir; do JAWB_DATA_DIR=$dir "$0" daemon stop; rm -rf "$dir"; done"#;
    let mut command = Command::new("sh");
    command.args(["-c", script, env!("CARGO_BIN_EXE_jawb")]).stdin(Stdio::piped());
    Mutex::new(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap())
});

impl Jawb {
    /// A daemon that may have served other tests. This test has it alone, with no tabs and with a new profile.
    pub fn reused() -> Self {
        static PROFILES: AtomicUsize = AtomicUsize::new(0);
        let idle = IDLE.lock().pop();
        let mut jawb = idle.map_or_else(Self::new, Self::in_dir);
        let name = serde_json::json!({ "name": format!("p{}", PROFILES.fetch_add(1, Ordering::Relaxed)) }).to_string();
        for route in ["/v1/profile-create", "/v1/profile-use"] {
            let answer = jawb.api("POST", route, &name);
            assert_eq!(answer["ok"], true, "{answer}");
        }
        jawb.is_reused = true;
        jawb
    }
}

/// Fails a test that sends a reused daemon a command which makes tests depend on each other.
pub(super) fn check_command(words: &[String]) {
    let verb = words.iter().find(|word| !word.starts_with('-')).map_or("", String::as_str);
    assert!(!NEED_OWN_DAEMON.contains(&verb), "`{verb}` needs `Jawb::new()`, not a reused daemon");
}

/// Keeps a daemon, whose tabs have been closed, for the next test.
pub(super) fn give_back(dir: TempDir) {
    use std::io::Write;
    writeln!(CLEANER.lock().stdin.as_mut().unwrap(), "{}", dir.path().display()).unwrap();
    IDLE.lock().push(dir);
}

/// Whether no site has had this port before. A daemon remembers which origins have lately shown a checkout.
pub(super) fn is_new_port(port: u16) -> bool {
    static USED: LazyLock<Mutex<HashSet<u16>>> = LazyLock::new(Mutex::default);
    USED.lock().insert(port)
}
