//! What the tests share.

mod browser;
mod extensions;
mod flows;
mod jawb;
mod keeper;
mod mcp;
mod picture;
mod pool;
mod site;

use std::time::{Duration, Instant};

pub use self::browser::Browser;
pub use self::extensions::node;
pub use self::flows::{Flow, MARK};
pub use self::jawb::{Jawb, Terminal};
pub use self::keeper::everywhere;
pub use self::mcp::Mcp;
pub use self::site::{Reply, Site, certificate, tls_config};

/// A site whose `/` is `html`, and a reused daemon with that page open.
pub fn visit(html: &str) -> (Site, Jawb) {
    visit_with(Jawb::reused(), html)
}

/// Like [`visit`], with a daemon that no other test uses.
pub fn visit_alone(html: &str) -> (Site, Jawb) {
    visit_with(Jawb::new(), html)
}

fn visit_with(jawb: Jawb, html: &str) -> (Site, Jawb) {
    let site = Site::start();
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
        // A probe is often a process, so a long wait asks less often.
        std::thread::sleep((began.elapsed() / 8).clamp(Duration::from_millis(10), Duration::from_millis(250)));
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

/// Every file under `folder`, through links, with its bytes.
pub fn files_under(folder: &std::path::Path) -> std::collections::BTreeMap<std::path::PathBuf, Vec<u8>> {
    let paths = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let read = |path: std::path::PathBuf| match path.is_file() {
        true => std::fs::read(&path).map(|bytes| (path, bytes)).into_iter().collect(),
        false => files_under(&path),
    };
    paths.flat_map(read).collect()
}

/// A process that lives until this is dropped, and the first line that it printed.
pub struct Helper(pub std::process::Child, pub String);

impl Helper {
    /// `command` must print a line once it is ready, and end when its stdin does.
    pub fn start(command: &mut std::process::Command) -> Self {
        use std::io::BufRead;
        let mut child =
            command.stdin(std::process::Stdio::piped()).stdout(std::process::Stdio::piped()).spawn().unwrap();
        let line = std::io::BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self(child, line)
    }
}

impl Drop for Helper {
    fn drop(&mut self) {
        self.0.wait().unwrap();
    }
}

/// How often to repeat something slow: `long` times under `scripts/soak`, and otherwise `usual`.
pub fn repeats<T>(usual: T, long: T) -> T {
    if std::env::var_os("JAWB_TEST_LONG").is_some() { long } else { usual }
}

/// A file of the repository.
pub fn source(path: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// What a program prints, if it succeeds.
#[track_caller]
pub fn stdout_of(command: &mut std::process::Command) -> String {
    let output = command.output().unwrap();
    let printed = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success(), "{command:?}: {printed}{}", String::from_utf8_lossy(&output.stderr));
    printed
}

/// A checkout whose order goes to `/placed`.
pub const CHECKOUT: &str = "<h1>Checkout</h1><table><tr><td>Total<td>$28.50</table>
    <form method=post action=/placed><label>Deliver to <input required></label><button>Place order</button></form>";

/// The manifest that `Jawb::workflow` loads.
pub fn manifest(name: &str, grants: &str, tool: &str) -> String {
    format!(
        "id = 'com.example.{name}'\nversion = '1.0.0'\npublisher = 'Example'\npurpose = 'A test'\nshape = 'workflow'\n\
        matches.origins = ['http://127.0.0.1:*']\n{grants}\n\
        [[tools]]\nname = 'go'\ndescription = 'Goes'\nrunner = 'steps'\ninput_schema = 'in.json'\n{tool}\n"
    )
}

/// Whether `line` is a heading in `--help` that has commands under it.
pub fn lists_commands(line: &str) -> bool {
    line.ends_with(':') && !line.starts_with("Options") && line != "Arguments:"
}
