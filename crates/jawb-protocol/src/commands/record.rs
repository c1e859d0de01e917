//! A video of a tab.

use std::fmt::{self, Display};

use crate::text::line;
use crate::{TabId, is_default};

wire! {
    /// Starts a video of the tab.
    #[serde(deny_unknown_fields)]
    pub struct RecordStart {}

    /// A video that has begun.
    pub struct Recording {
        /// The tab.
        pub tab: TabId,
    }

    /// Ends the tab's video, and gives it.
    #[serde(deny_unknown_fields)]
    pub struct RecordStop {}

    /// A video of a tab.
    pub struct Video {
        /// The tab.
        pub tab: TabId,
        /// In pixels.
        pub width: u32,
        /// In pixels.
        pub height: u32,
        /// Its length. A pause in which the page stood still is shortened.
        pub duration_ms: u64,
        /// The WebM file, in base64. The CLI gives `path` instead.
        #[serde(default, skip_serializing_if = "is_default")]
        pub data: String,
        /// The file that the CLI wrote.
        #[serde(default, skip_serializing_if = "is_default")]
        pub path: Option<String>,
    }
}

impl Display for Recording {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "recording {}; stop before you close it", self.tab)
    }
}

impl Display for Video {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.path.as_deref().map_or("WebM".into(), line);
        writeln!(f, "{place} ({}x{}, {:.1} s)", self.width, self.height, self.duration_ms as f64 / 1000.0)
    }
}
