//! The app's own window: a separate Chromium with a profile of its own.

use std::process::{Child, Command, Stdio};

use jawb_sdk::protocol::commands::Status;
use jawb_sdk::protocol::{Code, Error, Result};

use crate::{App, failed};

impl App {
    /// Opens the window, which is paired as it opens. It is closed when the process that this gives ends.
    pub fn open_window(&self) -> Result<Child> {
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
            std::fs::write(
                &start,
                format!("<meta http-equiv=refresh content='0;url={}/#{}'>", self.url, self.devices.new_ticket()),
            )?;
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
        launch().map_err(|error| failed("open the window", &error, hint))
    }
}
