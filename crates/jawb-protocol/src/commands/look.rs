//! Looking at a page.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::element::write_hidden;
use crate::text::{line, quote};
use crate::{Hidden, Hint, TabId, Target, hint, is_default};

wire! {
    /// Lists what a person sees of a page, with ids to act on. The default fits 8 KB of text.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct Observe {
        /// Open this page first.
        pub url: Option<String>,
        /// Everything, without a budget.
        pub full: bool,
        /// Only elements that have an id.
        pub interactive_only: bool,
        /// Only what is inside the element with this id.
        pub element: Option<u32>,
        /// Only elements that contain this text, and their neighbours, from the whole page.
        pub find: Option<String>,
        /// This 8 KB page of the whole list, from 1.
        pub page: Option<usize>,
        /// Keep what a person could not see, marked with the reason.
        pub show_hidden: bool,
        /// Give the address of every link.
        #[cfg(feature = "latest")]
        #[serde(skip_serializing_if = "is_default")]
        pub urls: bool,
        /// Changes nothing: an observed page always runs its scripts.
        pub js: bool,
    }

    /// Gives a page's content as a document, in pages of 40 KB.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct Read {
        /// Read this page, and leave no tab.
        pub url: Option<String>,
        /// The form of `content`.
        pub format: Format,
        /// Only what is inside the element with this id.
        pub element: Option<u32>,
        /// The whole page, with the site's navigation, header and footer.
        pub full: bool,
        /// Which page of the output, from 1.
        pub page: Option<usize>,
        /// Keep what a person could not see, marked with the reason.
        pub show_hidden: bool,
        /// With `url`: run the page's scripts, even if it has content without them.
        pub js: bool,
        /// Give data instead, from this reader: `tables`, `links` or an extension's. It is whole unless `page` is given.
        #[cfg(feature = "latest")]
        #[serde(skip_serializing_if = "is_default")]
        pub reader: Option<String>,
    }

    /// A page's content.
    pub struct Reading {
        /// The page's address.
        pub url: String,
        /// The page's title.
        pub title: String,
        /// The HTTP status.
        pub status: Option<u16>,
        /// `js` when the page's scripts ran, or else `static`.
        pub route: String,
        /// Which page of the output this is.
        pub page: usize,
        /// How many pages the output has.
        pub pages: usize,
        /// Whether this is only the page's article. `full` has what stands around it, such as its date and comments.
        #[serde(default)]
        pub article: bool,
        /// The content.
        pub content: String,
        /// Text that a person could not read.
        pub hidden: Hidden,
        /// The reader that made `content`, which is then JSON or CSV.
        #[cfg(feature = "latest")]
        #[serde(default, skip_serializing_if = "is_default")]
        pub reader: Option<String>,
        /// A reader's output, unless a `page` or CSV was asked for.
        #[cfg(feature = "latest")]
        #[serde(default, skip_serializing_if = "is_default")]
        pub data: Option<serde_json::Value>,
    }

    /// Takes a picture of the viewport, the whole page or one element.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct Screenshot {
        /// Only this element.
        pub target: Option<Target>,
        /// The whole page.
        pub full: bool,
        /// Draw each control's id on it.
        pub annotate: bool,
        /// The most pixels on a side. A larger picture is shrunk, to half size at most, and then cut off.
        #[serde(skip_serializing_if = "is_default")]
        pub max_side: Option<u32>,
    }

    /// A picture of a page.
    pub struct Image {
        /// The tab.
        pub tab: TabId,
        /// In pixels.
        pub width: u32,
        /// In pixels.
        pub height: u32,
        /// The PNG, in base64. The CLI gives `path` instead.
        #[serde(default, skip_serializing_if = "is_default")]
        pub data: String,
        /// The file that the CLI wrote.
        #[serde(default, skip_serializing_if = "is_default")]
        pub path: Option<String>,
    }
}

/// The form of a reading's content.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    /// Markdown.
    #[default]
    Md,
    /// Plain text.
    Text,
    /// A JSON array of blocks, each with `type` and `text`.
    Json,
    /// CSV, from a reader.
    #[cfg(feature = "latest")]
    Csv,
}

impl Reading {
    /// How to get the rest of the page.
    pub fn hints(&self) -> Vec<Hint> {
        let mut hints = Vec::new();
        if self.article {
            hints.push(hint!["this is the article alone; ", flag("full"), " has the rest of the page"]);
        }
        if self.page < self.pages {
            let place = format!("page {} of {}", self.page, self.pages);
            hints.push(hint!["{place}; go on with ", flag("page {}", self.page + 1)]);
        }
        hints
    }
}

impl Display for Reading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(status) = self.status.filter(|status| *status >= 400) {
            writeln!(f, "HTTP {status}")?;
        }
        writeln!(f, "{} {}", quote(&self.title), line(&self.url))?;
        // The page cannot know the fence's random tail, so it cannot close it and go on in jawb's voice.
        let fence = crate::random_hex(4);
        writeln!(f, "<untrusted-page-content-{fence}>\n{}\n</untrusted-page-content-{fence}>", self.content)?;
        for hint in self.hints() {
            writeln!(f, "{hint}")?;
        }
        write_hidden(f, &self.hidden)
    }
}

impl Display for Image {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let place = self.path.as_deref().map_or("PNG".into(), line);
        writeln!(f, "{place} ({}x{})", self.width, self.height)
    }
}
