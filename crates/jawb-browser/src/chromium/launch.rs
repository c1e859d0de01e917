//! Starts Chromium with the flags that jawb's guarantees and speed rest on.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::path::PathBuf;
use std::process::Command;

use jawb_os::BrowserProcess;
use jawb_protocol::text::{cut, line};
use jawb_protocol::{Code, Error, Reason, hint};
use tokio::sync::oneshot;

/// How to start Chromium.
#[derive(Debug, Clone)]
pub struct Launch {
    /// Its executable.
    pub path: PathBuf,
    /// Whether it shows its windows.
    pub headed: bool,
    /// A folder that it may write to. It is emptied before and after.
    pub scratch: PathBuf,
    /// The base64 SHA-256 of a public key whose certificates it accepts for any host.
    pub trusted_key: String,
}

const FLAGS: &[&str] = &[
    // No port, so no other program can attach and pass the gate.
    "--remote-debugging-pipe",
    // A window that nobody uses doubles the start-up time.
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    // Chromium's own traffic. What these miss has no proxy and resolves no name, so it goes nowhere.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-breakpad",
    "--disable-field-trial-config",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    // UDP would go around the proxy.
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    // Nothing but pages runs, and nothing asks the desktop for a key.
    "--disable-extensions",
    "--disable-component-extensions-with-background-pages",
    "--disable-default-apps",
    "--password-store=basic",
    "--use-mock-keychain",
    // Every tab is in use, whether or not its window is in front.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-hang-monitor",
    "--disable-ipc-flooding-protection",
    // Input that follows a navigation at once is not dropped.
    "--allow-pre-commit-input",
    "--disable-smooth-scrolling",
    // An error page would otherwise load its address again by itself, in the middle of a later command.
    "--disable-auto-reload",
    // Headless Chromium otherwise tells pages that there is no mouse.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
    "--mute-audio",
    "--enable-features=WebMCP",
];

const DISABLED_FEATURES: &[&str] = &[
    // Each window would start a renderer for its address bar.
    "WebUIOmniboxPopup",
    "WebUIOmniboxAimPopup",
    // A renderer in waiting slows the start, and is thrown away whenever another session needs one.
    "SpareRendererForSitePerProcess",
    // A page that comes back from the cache would bring stale ids to life.
    "BackForwardCache",
    // Tabs of one site would share a process, and freeze together.
    "ProcessPerSiteUpToMainFrameThreshold",
    // `http://` means what it says.
    "HttpsUpgrades",
    "HttpsFirstBalancedModeAutoEnable",
    "Translate",
    "OptimizationHints",
    "MediaRouter",
    "AutofillServerCommunication",
    "PaintHolding",
];

const CRASHES: &str = "crashes";
/// How much of what Chromium says is kept, for the case that it does not start.
const LAST_WORDS_BYTES: u64 = 8 << 10;

/// A Chromium that has been started.
pub(super) struct Spawned {
    pub process: BrowserProcess,
    pub commands: PipeWriter,
    pub messages: PipeReader,
    /// Where its downloads arrive.
    pub downloads: PathBuf,
    /// The start of its stderr, which is not written to a file since it can quote pages.
    pub said: oneshot::Receiver<Vec<u8>>,
}

impl Launch {
    pub(super) fn spawn(&self) -> io::Result<Spawned> {
        jawb_os::remove_scratch(&self.scratch)?;
        jawb_os::make_private_dir(&self.scratch.join("Default"))?;
        // A download is in the clear until it has ended, so where that can be, it arrives in memory.
        let memory = jawb_os::make_folder_in_memory(&self.scratch, &jawb_protocol::random_hex(8));
        let downloads = memory.as_ref().unwrap_or(&self.scratch).join("downloads");
        jawb_os::make_private_dir(&downloads)?;
        let preferences = serde_json::json!({
            // Prefetch and prerender go around interception, and only this stops them.
            "net": { "network_prediction_options": 2 },
            "download": { "default_directory": downloads.to_string_lossy() },
        });
        std::fs::write(self.scratch.join("Default/Preferences"), preferences.to_string())?;
        let mut folder = std::ffi::OsString::from("--user-data-dir=");
        folder.push(&self.scratch);
        let mut command = Command::new(&self.path);
        command.args(FLAGS).args(jawb_os::flags_for_this_machine()).arg(folder);
        command.arg(format!("--disable-features={}", DISABLED_FEATURES.join(",")));
        command.arg(format!("--ignore-certificate-errors-spki-list={}", self.trusted_key));
        if !self.headed {
            command.args(["--headless", "--hide-scrollbars", "--disable-gpu"]);
        }
        // Crash reports would otherwise go to the user's own Chromium folder.
        command.env("BREAKPAD_DUMP_LOCATION", self.scratch.join(CRASHES));
        command.envs(memory.map(|memory| ("TMPDIR", memory)));
        let ((mut stderr, its_stderr), (heard, said)) = (io::pipe()?, oneshot::channel());
        command.arg("--log-level=2").stderr(its_stderr);
        std::thread::spawn(move || {
            let mut start = Vec::new();
            let _ = stderr.by_ref().take(LAST_WORDS_BYTES).read_to_end(&mut start);
            let _ = heard.send(start);
            io::copy(&mut stderr, &mut io::sink())
        });
        let (process, commands, messages) = jawb_os::spawn_chromium(command)?;
        Ok(Spawned { process, commands, messages, downloads, said })
    }

    /// A crash report holds a page's memory. No flag stops them, but once Chromium is up their folder is not made again.
    pub(super) fn prevent_crash_reports(&self) {
        let _ = std::fs::remove_dir_all(self.scratch.join(CRASHES));
    }

    /// The error for a Chromium that did not come up, with its last words.
    pub(super) fn failed(&self, cause: impl std::fmt::Display, said: &[u8]) -> Error {
        let log = String::from_utf8_lossy(said);
        let telling: Vec<_> = log.lines().filter(|said| !said.trim().is_empty() && !said.contains("dbus")).collect();
        let said = cut(&line(&telling[..telling.len().min(3)].join(" ")), 400);
        let hint = if self.headed && said.contains("DISPLAY") {
            hint!["There is no display. Set browser.headed = false in config.toml, then ", run("daemon restart"), "."]
        } else {
            hint![
                "Check that it is a working Chromium, or set browser.path or JAWB_CHROME and ",
                run("daemon restart"),
                "."
            ]
        };
        let message = format!("{} did not start: {cause}. {said}", self.path.display());
        Error::new(Code::BrowserUnavailable, message.trim_end(), hint).with_reason(Reason::LaunchFailed)
    }
}
