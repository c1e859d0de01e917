//! The app's own window: a separate Chromium with a profile of its own.

use std::process::{Command, Stdio};

use jawb_sdk::protocol::commands::Status;
use jawb_sdk::protocol::{Code, Error, PendingId, Result};

use crate::{App, failed};

impl App {
    /// Whether its own window is open.
    pub fn has_window(&self) -> bool {
        self.window.lock().as_mut().is_some_and(|window| matches!(window.try_wait(), Ok(None)))
    }

    pub(crate) fn close_window(&self) {
        if let Some(mut window) = self.window.lock().take() {
            // This fails only if it has been closed already.
            let _ = window.kill();
        }
    }

    /// Opens the window at `hold`, unless it is open. It is paired as it opens.
    pub fn open_window(&self, hold: Option<&PendingId>) -> Result<()> {
        let mut window = self.window.lock();
        if window.as_mut().is_some_and(|window| matches!(window.try_wait(), Ok(None))) {
            return Ok(());
        }
        // The id goes into a page, and may come from any program on this machine.
        let is_id = |id: &&str| id.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let hold = hold.map(PendingId::as_str).filter(is_id).unwrap_or_default();
        let hint = "Run `jawb desktop --no-open`, and open its address in any browser.";
        let chromium = self.client.run(&Status {})?.bridge.path.filter(|_| jawb_os::has_display());
        let chromium = chromium
            .ok_or_else(|| Error::new(Code::BrowserUnavailable, "there is no display, or no Chromium", hint))?;
        let profile = self.client.data_dir().join("desktop");
        let launch = || {
            let allowed = serde_json::json!({ format!("{},*", self.url): { "setting": 1 } });
            let preferences = serde_json::json!({ "profile": { "content_settings": { "exceptions": { "notifications": allowed } } } });
            std::fs::create_dir_all(profile.join("Default"))?;
            std::fs::write(profile.join("Default/Preferences"), preferences.to_string())?;
            // Other users can read a command line, so the ticket goes in a file.
            let start = profile.join("start.html");
            let address = format!("{}/#{}/{hold}", self.url, self.devices.new_ticket());
            std::fs::write(&start, format!("<meta http-equiv=refresh content='0;url={address}'>"))?;
            let start = url::Url::from_file_path(std::path::absolute(start)?)
                .map_err(|()| std::io::ErrorKind::InvalidFilename)?;
            Command::new(chromium)
                .args([
                    "--no-first-run",
                    "--no-default-browser-check",
                    "--disable-background-networking",
                    "--disable-component-update",
                ])
                .args(["--disable-sync", "--password-store=basic", "--window-size=1100,800"])
                .args(jawb_os::flags_for_this_machine())
                .arg(format!("--user-data-dir={}", profile.display()))
                .arg(format!("--app={start}"))
                .stdin(Stdio::null())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
        };
        *window = Some(launch().map_err(|error| failed("open the window", &error, hint))?);
        Ok(())
    }
}

/// Has the app at `url`, which another process runs, open its window at `hold`.
pub fn ask_for_window(url: &str, hold: Option<&PendingId>) -> Result<()> {
    let agent: ureq::Agent = ureq::Agent::config_builder().proxy(None).build().into();
    agent.post(format!("{url}/window")).send(hold.map_or("", PendingId::as_str)).map(drop).map_err(|_| {
        let message = format!("the app is running at {url}, and cannot open a window from where it was started");
        Error::new(Code::BrowserUnavailable, message, "Open that address, or end the other one first.")
    })
}
