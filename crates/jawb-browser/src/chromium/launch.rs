//! Starts Chromium with the flags that jawb's guarantees and speed depend on.

use std::io::{self, PipeReader, PipeWriter, Read};
use std::path::PathBuf;
use std::process::Command;

use jawb_os::BrowserProcess;
use jawb_protocol::text::{cut, line};
use jawb_protocol::{Code, Error, Reason, hint};
use tokio::sync::oneshot;

use super::folders::{Folders, Storage};
use super::proxy;

/// Whether Chromium shows its windows.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Windows {
    /// It is headless.
    None,
    /// Agents use the windows, and a person can look on.
    Shown,
    /// The windows are a person's own. These environment variables say where they are shown.
    ForPerson(Vec<(String, String)>),
}

/// How to start Chromium.
#[derive(Debug, Clone)]
pub struct Launch {
    /// Chromium's executable.
    pub path: PathBuf,
    /// Whether Chromium shows its windows, and to whom.
    pub windows: Windows,
    /// Whether a frame of another site may use that site's cookies.
    pub third_party_cookies: bool,
    /// A folder that Chromium may write to. The folder is emptied before Chromium starts and after it ends.
    pub scratch: PathBuf,
    /// The base64 SHA-256 of a public key. Chromium accepts that key's certificates for any host.
    pub trusted_key: String,
}

const FLAGS: &[&str] = &[
    // A pipe instead of a port, so that no other program can attach and bypass the gate.
    "--remote-debugging-pipe",
    // A window that nobody uses doubles the start-up time.
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    // These turn off Chromium's own traffic. Any that remains goes to the default proxy, which forwards nothing.
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-breakpad",
    "--disable-field-trial-config",
    // Chromium would otherwise reach loopback without its default proxy.
    "--proxy-bypass-list=<-loopback>",
    // UDP would go around the proxy.
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    // Only pages run, and Chromium never asks the system's key store for a key.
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
    // A spare renderer slows the start, and is thrown away whenever another session needs a renderer.
    "SpareRendererForSitePerProcess",
    // A page restored from this cache would make stale ids valid again.
    "BackForwardCache",
    // Tabs of one site would share a process, and freeze together.
    "ProcessPerSiteUpToMainFrameThreshold",
    // An `http://` address must not be upgraded to HTTPS.
    "HttpsUpgrades",
    "HttpsFirstBalancedModeAutoEnable",
    // Each page of a site would get a new frame and compositor, which makes a navigation a fifth dearer.
    "RenderDocument",
    "Translate",
    "OptimizationHints",
    "MediaRouter",
    "AutofillServerCommunication",
    "PaintHolding",
];

/// How much of Chromium's stderr is kept, to explain a failure to start.
const STDERR_BYTES: u64 = 8 << 10;

/// A Chromium that has been started.
pub(super) struct Spawned {
    pub process: BrowserProcess,
    pub commands: PipeWriter,
    pub messages: PipeReader,
    pub folders: Folders,
    /// The start of Chromium's stderr. This is never written to a file, because it can quote pages.
    pub stderr: oneshot::Receiver<Vec<u8>>,
}

impl Launch {
    /// Starts Chromium. Traffic that has no session's proxy goes to `dead_end_port` on loopback.
    pub(super) fn spawn(&self, dead_end_port: u16, storage: Storage) -> io::Result<Spawned> {
        let folders = Folders::create(&self.scratch, storage)?;
        let preferences = serde_json::json!({
            // Prefetch and prerender bypass interception, and only this preference stops them.
            "net": { "network_prediction_options": 2 },
            // Debian's Chromium blocks them by default, and Chrome does not.
            "profile": { "cookie_controls_mode": if self.third_party_cookies { 0 } else { 1 } },
            "download": { "default_directory": folders.downloads().to_string_lossy() },
        });
        std::fs::write(folders.preferences(), preferences.to_string())?;
        let mut folder = std::ffi::OsString::from("--user-data-dir=");
        folder.push(folders.user_data());
        let mut command = Command::new(&self.path);
        command.args(FLAGS).args(jawb_os::flags_for_this_machine()).arg(folder);
        command.arg(format!("--proxy-server={}", proxy::address(dead_end_port)));
        // Only the proxies' name resolves. The second rule also covers IP addresses, so nothing connects directly.
        command.arg(format!("--host-resolver-rules=MAP {} 127.0.0.1, MAP * ~NOTFOUND", *proxy::HOST));
        command.arg(format!("--disable-features={}", DISABLED_FEATURES.join(",")));
        command.arg(format!("--ignore-certificate-errors-spki-list={}", self.trusted_key));
        // Headless Chromium calls itself HeadlessChrome, which some shops take for a crawler.
        if let Some(usual) = jawb_os::usual_user_agent(&self.path) {
            command.arg(format!("--user-agent={usual} jawb/{}", jawb_protocol::VERSION));
        }
        match &self.windows {
            Windows::None => {
                command.args(["--headless", "--hide-scrollbars", "--disable-gpu"]);
            }
            Windows::Shown => {}
            Windows::ForPerson(display) => {
                command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").envs(display.iter().cloned());
                command.arg("--ozone-platform-hint=auto");
            }
        }
        // Crash reports would otherwise go to the user's own Chromium folder.
        command.env("BREAKPAD_DUMP_LOCATION", folders.crashes());
        command.envs(folders.memory().map(|memory| ("TMPDIR", memory)));
        let (mut stderr_reader, stderr_writer) = io::pipe()?;
        let (sender, stderr) = oneshot::channel();
        command.arg("--log-level=2").stderr(stderr_writer);
        std::thread::spawn(move || {
            let mut start = Vec::new();
            let _ = stderr_reader.by_ref().take(STDERR_BYTES).read_to_end(&mut start);
            let _ = sender.send(start);
            io::copy(&mut stderr_reader, &mut io::sink())
        });
        let (process, commands, messages) = jawb_os::spawn_chromium(command)?;
        Ok(Spawned { process, commands, messages, folders, stderr })
    }

    /// The error for a Chromium that did not start. The message quotes the first lines of `stderr`.
    pub(super) fn failed(&self, cause: impl std::fmt::Display, stderr: &[u8]) -> Error {
        let log = String::from_utf8_lossy(stderr);
        let lines: Vec<_> =
            log.lines().filter(|text| !text.trim().is_empty() && !text.contains("dbus")).take(3).collect();
        let stderr = cut(&line(&lines.join(" ")), 400);
        let lacks_display = stderr.contains("DISPLAY");
        let hint = if lacks_display && matches!(self.windows, Windows::ForPerson(_)) {
            hint!["Check DISPLAY. Without it, ", command("login"), " uses the app instead of a window."]
        } else if lacks_display && self.windows == Windows::Shown {
            hint!["There is no display. Set browser.headed = false in config.toml, then ", run("daemon restart"), "."]
        } else if jawb_os::is_snap(&self.path) {
            hint![
                "A snap cannot write to jawb's data directory. Install Chrome or Edge, then ",
                run("daemon restart"),
                "."
            ]
        } else {
            hint![
                "Check that it is a working Chromium, or set browser.path or JAWB_CHROME and ",
                run("daemon restart"),
                "."
            ]
        };
        let message = format!("{} did not start: {cause}. {stderr}", self.path.display());
        Error::new(Code::BrowserUnavailable, message.trim_end(), hint).with_reason(Reason::LaunchFailed)
    }
}
