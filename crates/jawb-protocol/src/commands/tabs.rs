//! Opening, moving, listing and closing tabs.

use std::fmt::{self, Display};

use crate::element::write_place;
use crate::text::quote;
use crate::{Dialog, Diff, Navigation, TabId, TabInfo, is_default};

wire! {
    /// Opens a page in a new tab, or in `tab`.
    #[derive(Default)]
    #[serde(deny_unknown_fields)]
    pub struct Open {
        /// An http(s) URL or `about:blank`. The scheme may be left out.
        pub url: String,
        /// Use a fresh in-memory session, which ends with its last tab.
        #[serde(default)]
        pub incognito: bool,
        /// Use the in-memory session of this name, which tabs share.
        pub session: Option<String>,
        /// Set this viewport before the page loads.
        #[serde(default, skip_serializing_if = "is_default")]
        pub viewport: Option<String>,
        /// Set this colour scheme before the page loads.
        #[serde(default, skip_serializing_if = "is_default")]
        pub color_scheme: Option<String>,
        /// `vault:NAME` of a secret that holds `USER:PASSWORD`, for HTTP Basic and Digest at that secret's origins.
        #[cfg(feature = "latest")]
        #[serde(default, skip_serializing_if = "is_default")]
        pub auth: Option<String>,
    }

    /// Opens a page from a folder whose files the client has read, in an incognito tab. With `tab`, that tab's folder is replaced.
    #[derive(Default)]
    #[serde(deny_unknown_fields)]
    pub struct OpenFiles {
        /// The page's file, by its name in the folder.
        pub page: String,
        /// The bytes of each file in base64, by its path from the folder, such as `css/site.css`.
        pub files: std::collections::BTreeMap<String, String>,
        /// Let the page reach other origins. That needs a confirm.
        #[serde(default)]
        pub allow_other_origins: bool,
    }

    /// Goes back one page.
    #[serde(deny_unknown_fields)]
    pub struct Back {}

    /// Goes forward one page.
    #[serde(deny_unknown_fields)]
    pub struct Forward {}

    /// Loads the page again.
    #[serde(deny_unknown_fields)]
    pub struct Reload {}

    /// A tab and the page that it has arrived at.
    pub struct Opened {
        /// The tab.
        pub tab: TabId,
        /// The page.
        #[serde(flatten)]
        pub page: Navigation,
        /// A dialog that opened on the way.
        #[serde(default, skip_serializing_if = "is_default")]
        pub dialog: Option<Dialog>,
    }

    /// Lists the open tabs.
    #[serde(deny_unknown_fields)]
    pub struct Tabs {}

    /// The open tabs.
    pub struct TabList {
        /// Oldest first.
        pub tabs: Vec<TabInfo>,
    }

    /// Closes a tab.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct Close {
        /// Close every tab. A named agent closes only its own.
        pub all: bool,
    }

    /// The tabs that were closed.
    pub struct Closed {
        /// Their ids.
        pub closed: Vec<TabId>,
        /// The agent's current tab now.
        pub current: Option<TabId>,
    }

    /// Waits until something holds, and reports what changed.
    #[serde(deny_unknown_fields)]
    pub struct Wait {
        /// `text:TEXT`, `no-text:TEXT`, `element:CSS`, `gone:CSS`, `url:GLOB` or `idle`.
        pub condition: String,
        /// For a bare `element` or `gone`: what to look for, by text, role or selector.
        #[serde(default, skip_serializing_if = "is_default")]
        pub target: Option<crate::Target>,
    }

    /// The end of a wait.
    pub struct Waited {
        /// The tab.
        pub tab: TabId,
        /// The page's address.
        pub url: String,
        /// How long it took.
        pub waited_ms: u64,
        /// What changed.
        pub diff: Diff,
    }
}

impl Display for Opened {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", Diff { dialog: self.dialog.clone(), ..Diff::default() }, self.page)
    }
}

impl Display for TabList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.tabs.is_empty() {
            return writeln!(f, "no tabs");
        }
        for tab in &self.tabs {
            f.write_str(if tab.current { "* " } else { "  " })?;
            match &tab.session {
                Some(name) => write!(f, "(session {}) ", quote(name))?,
                None if tab.incognito => f.write_str("(incognito) ")?,
                None => tab
                    .profile
                    .iter()
                    .filter(|name| *name != "default")
                    .try_for_each(|name| write!(f, "(profile {name}) "))?,
            }
            if tab.crashed {
                f.write_str("(crashed) ")?;
            }
            write_place(f, &tab.tab, &tab.title, &tab.url)?;
        }
        Ok(())
    }
}

impl Display for Closed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.closed.is_empty() {
            writeln!(f, "no tabs to close")?;
        }
        for tab in &self.closed {
            writeln!(f, "closed {tab}")?;
        }
        self.current.iter().try_for_each(|tab| writeln!(f, "the current tab is {tab}"))
    }
}

impl Display for Waited {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "waited {} ms\n{}", self.waited_ms, self.diff)
    }
}
