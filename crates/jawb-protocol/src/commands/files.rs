//! Files that go to a page, and come from one.

use std::fmt::{self, Display};

use super::write_list;
use crate::text::{line, quote};
use crate::{DownloadId, Omitted, Target, is_default};

wire! {
    /// A file to upload.
    #[derive(Default, Eq)]
    #[serde(deny_unknown_fields)]
    pub struct File {
        /// Its name, without a folder.
        pub name: String,
        /// If a whole folder is uploaded: the path from that folder to the file's own, such as `photos/2026`.
        #[cfg(feature = "latest")]
        #[serde(default, skip_serializing_if = "is_default")]
        pub folder: Option<String>,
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

    /// Lists the pictures, audio and video that a person can see on the page, within 8 KB.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct Media {
        /// Which page of the list, from 1.
        pub page: Option<usize>,
    }

    /// A page's media.
    pub struct MediaList {
        /// In reading order.
        pub media: Vec<Medium>,
        /// What is left out.
        pub omitted: Option<Omitted>,
    }

    /// A picture, a sound or a film.
    pub struct Medium {
        /// Its id, as in an observation.
        pub id: u32,
        /// `image`, `audio` or `video`.
        #[serde(rename = "type")]
        pub kind: String,
        /// Its name.
        pub label: String,
        /// The start of its address.
        pub url: String,
        /// Its own, in pixels, or 0 where that is not known.
        pub width: u32,
        /// Its own, in pixels, or 0 where that is not known.
        pub height: u32,
    }

    /// Saves a picture, a sound or a film as a download, and gives its bytes.
    #[serde(deny_unknown_fields)]
    pub struct MediaSave {
        /// Its id.
        pub id: u32,
    }

    /// Prints the page.
    #[serde(deny_unknown_fields)]
    pub struct Pdf {}

    /// A printed page.
    pub struct Printed {
        /// In bytes.
        pub size: u64,
        /// The PDF, in base64. The CLI gives `path` instead.
        #[serde(default, skip_serializing_if = "is_default")]
        pub data: String,
        /// The file that the CLI wrote.
        #[serde(default, skip_serializing_if = "is_default")]
        pub path: Option<String>,
    }

    /// A download and its bytes.
    pub struct SavedFile {
        /// What it is.
        #[serde(flatten)]
        pub download: crate::Download,
        /// Its bytes, in base64. The CLI gives `path` instead.
        #[serde(default, skip_serializing_if = "is_default")]
        pub data: String,
        /// With the header `x-jawb-tickets`: `GET /v1/files/TICKET` gives the bytes to the same caller, once, within a minute.
        #[cfg(feature = "latest")]
        #[serde(default, skip_serializing_if = "is_default")]
        pub ticket: Option<String>,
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

impl Display for MediaList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_list(f, &self.media, "media", self.omitted.as_ref())
    }
}

impl Display for Medium {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = if self.width > 0 { format!(" {}x{}", self.width, self.height) } else { String::new() };
        writeln!(f, "[{}] {} {}{size} {}", self.id, self.kind, quote(&self.label), quote(&self.url))
    }
}

impl Display for Printed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{} ({} bytes)", self.path.as_deref().map_or("PDF".into(), line), self.size)
    }
}
