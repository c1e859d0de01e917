//! The daemon itself: its state and its health.

use std::fmt::{self, Display};

use crate::is_default;
use crate::text::line;

wire! {
    /// Reports the daemon's state. It never waits for a page.
    #[serde(deny_unknown_fields)]
    pub struct Status {}

    /// The daemon's state.
    pub struct StatusReport {
        /// The daemon's version.
        pub version: String,
        /// The API level.
        pub api_level: u32,
        /// The daemon's process.
        pub pid: u32,
        /// Where it listens.
        pub url: String,
        /// The profile that new tabs use.
        pub profile: String,
        /// How many tabs are open.
        pub tabs: usize,
        /// How many holds wait for a person.
        pub held: usize,
        /// The browser.
        pub bridge: Bridge,
        /// Where the keys of saved state live: `keyfile`, `secret-service`, `keychain` or `credential-manager`.
        /// With `none` nothing is saved, and `locked` is a store that cannot be opened.
        pub vault_store: String,
        /// What an approval proves: `asserted` or `verified`.
        pub approval_assurance: String,
        /// Whether a person has the desktop app open.
        #[cfg(feature = "latest")]
        #[serde(default)]
        pub app_is_open: bool,
    }

    /// The browser behind the daemon.
    pub struct Bridge {
        /// `running`, `stopped` (it starts with the next tab) or `missing`.
        pub state: String,
        /// Chromium's executable.
        pub path: Option<String>,
        /// Chromium's version, while it runs.
        pub version: Option<String>,
        /// Chromium's process, while it runs.
        pub pid: Option<u32>,
    }

    /// Starts Chromium and loads a page, as the first `open` would.
    #[serde(deny_unknown_fields)]
    pub struct Doctor {}

    /// What `doctor` found.
    pub struct Checkup {
        /// In the order tried.
        pub checks: Vec<Finding>,
    }

    /// One thing that `doctor` found to work.
    pub struct Finding {
        /// What was tried.
        pub name: String,
        /// What was found.
        pub detail: String,
        /// What would make it better.
        #[serde(default, skip_serializing_if = "is_default")]
        pub fix: Option<String>,
    }

    /// Closes every tab and stops the daemon. Nothing that is held is sent.
    #[serde(deny_unknown_fields)]
    pub struct Shutdown {}

    /// The daemon that is stopping.
    pub struct Stopping {
        /// Its process, or null when none ran.
        pub pid: Option<u32>,
    }
}

impl Display for StatusReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Bridge { state, path, version, .. } = &self.bridge;
        let browser: Vec<_> = [Some(state), version.as_ref(), path.as_ref()].into_iter().flatten().cloned().collect();
        writeln!(f, "daemon     jawbd {}, API {}, pid {}, {}", self.version, self.api_level, self.pid, self.url)?;
        writeln!(f, "browser    {}", line(&browser.join(", ")))?;
        writeln!(f, "profile    {}", self.profile)?;
        writeln!(f, "tabs       {}", self.tabs)?;
        writeln!(f, "held       {}", self.held)?;
        writeln!(f, "vault      {}", self.vault_store)?;
        writeln!(f, "approvals  {}", self.approval_assurance)
    }
}

impl Display for Checkup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for Finding { name, detail, fix } in &self.checks {
            writeln!(f, "{:<5}{name:<11}{}", if fix.is_some() { "note" } else { "ok" }, line(detail))?;
            fix.iter().try_for_each(|fix| writeln!(f, "{:16}{fix}", ""))?;
        }
        Ok(())
    }
}

impl Display for Stopping {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.pid {
            Some(pid) => writeln!(f, "stopped the daemon (pid {pid})"),
            None => writeln!(f, "no daemon is running"),
        }
    }
}
