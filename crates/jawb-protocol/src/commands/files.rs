//! Files that go to a page, and come from one.

use std::fmt::{self, Display};

use crate::text::line;
use crate::{DownloadId, Target, is_default};

wire! {
    /// A file to upload.
    #[derive(Eq)]
    #[serde(deny_unknown_fields)]
    pub struct File {
        /// Its name, without a folder.
        pub name: String,
        /// Its media type.
        #[serde(default, rename = "type")]
        pub media: String,
        /// Its bytes, in base64.
        pub data: String,
    }

    /// Downloads what an element offers, or what is at a URL, and gives its bytes.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct Download {
        /// What to click.
        pub target: Option<Target>,
        /// Or else, what to fetch with the tab's cookies.
        pub url: Option<String>,
    }

    /// Lists the downloads that are kept.
    #[serde(deny_unknown_fields)]
    pub struct Downloads {}

    /// The downloads that are kept.
    pub struct DownloadList {
        /// Oldest first.
        pub downloads: Vec<crate::Download>,
    }

    /// Gives the bytes of a download that is kept.
    #[serde(deny_unknown_fields)]
    pub struct DownloadsSave {
        /// Which.
        pub id: DownloadId,
    }

    /// A download and its bytes.
    pub struct SavedFile {
        /// What it is.
        #[serde(flatten)]
        pub download: crate::Download,
        /// Its bytes, in base64. The CLI gives `path` instead.
        #[serde(default, skip_serializing_if = "is_default")]
        pub data: String,
        /// The file that the CLI wrote.
        #[serde(default, skip_serializing_if = "is_default")]
        pub path: Option<String>,
    }
}

impl Display for DownloadList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.downloads.is_empty() {
            return writeln!(f, "no downloads");
        }
        self.downloads.iter().try_for_each(|download| writeln!(f, "{download}"))
    }
}

impl Display for SavedFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.download)?;
        self.path.iter().try_for_each(|path| writeln!(f, "saved to {}", line(path)))
    }
}
