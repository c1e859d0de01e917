//! What the agent is shown of a page: elements, observations and diffs, with their text form.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::{line, quote};
use crate::{Hint, TabId, is_default};

/// One control, or one run of text.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Element {
    /// What to act on. It belongs to one thing and is never reused in its tab.
    #[serde(default, skip_serializing_if = "is_default")]
    pub id: Option<u32>,
    /// An ARIA role, `clickable` for any other element that reacts to the pointer, or `text`.
    pub role: String,
    /// The name, or for role `text` the text.
    pub label: String,
    /// What a field holds. Passwords and card numbers are masked.
    #[serde(default, skip_serializing_if = "is_default")]
    pub value: Option<String>,
    /// What an empty field shows, unless that is its label.
    #[serde(default, skip_serializing_if = "is_default")]
    pub placeholder: Option<String>,
    /// Such as `checked`, `disabled`, `expanded` or `12 options`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub states: Vec<String>,
    /// The origin of the frame that it came from, unless that is the main frame.
    #[serde(default, skip_serializing_if = "is_default")]
    pub frame: Option<String>,
    /// With `show_hidden`: why a person could not see it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: Option<String>,
    /// The name of the group or dialog that a control belongs to. Among an error's candidates: the words of its row
    /// or card, which tell it from the others.
    #[serde(default, skip_serializing_if = "is_default")]
    pub within: Option<String>,
    /// Where a link leads. It is given for a link without a name, and with `urls` for every link.
    #[cfg(feature = "latest")]
    #[serde(default, skip_serializing_if = "is_default")]
    pub url: Option<String>,
}

impl Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(id) = self.id {
            write!(f, "[{id}] ")?;
        }
        if self.role != "text" {
            write!(f, "{} ", self.role)?;
        }
        f.write_str(&quote(&self.label))?;
        if let Some(value) = &self.value {
            write!(f, " = {}", quote(value))?;
        }
        if let Some(placeholder) = &self.placeholder {
            write!(f, " placeholder {}", quote(placeholder))?;
        }
        if !self.states.is_empty() {
            write!(f, " ({})", self.states.join(", "))?;
        }
        if let Some(reason) = &self.hidden {
            write!(f, " (hidden: {reason})")?;
        }
        #[cfg(feature = "latest")]
        if let Some(url) = &self.url {
            write!(f, " to {}", quote(url))?;
        }
        if let Some(words) = &self.within {
            write!(f, " in {}", quote(words))?;
        }
        match &self.frame {
            Some(origin) => write!(f, " @{}", line(origin)),
            None => Ok(()),
        }
    }
}

/// How many pieces of text were left out because a person could not read them, by reason.
pub type Hidden = BTreeMap<String, u32>;

/// A page as the agent sees it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Observation {
    /// The tab.
    pub tab: TabId,
    /// The page's address.
    pub url: String,
    /// The page's title.
    pub title: String,
    /// Rises each time that the tab is seen to have changed.
    pub revision: u64,
    /// In reading order, but an open dialog comes first.
    pub elements: Vec<Element>,
    /// What did not fit, or null when this is everything.
    pub omitted: Option<Omitted>,
    /// Text that a person could not read.
    pub hidden: Hidden,
}

/// What a result leaves out to stay in its budget.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Omitted {
    /// Elements that were looked at and left out or cut short. More may lie further from the viewport.
    pub elements: usize,
    /// How far the page goes on above the viewport.
    #[serde(skip_serializing_if = "is_default")]
    pub screens_above: u32,
    /// How far the page goes on below the viewport.
    #[serde(skip_serializing_if = "is_default")]
    pub screens_below: u32,
    /// How many pages the list has, when it is paged.
    #[serde(skip_serializing_if = "is_default")]
    pub pages: Option<usize>,
    /// How much is left, and how to get it.
    pub hint: String,
    /// The `hint` with its commands and flags as data, if it names any.
    #[cfg(feature = "latest")]
    #[serde(skip_serializing_if = "is_default")]
    pub hint_parts: Vec<crate::HintPart>,
}

impl Omitted {
    /// Says that this many elements are left out, and how to get them.
    pub fn new(elements: usize, hint: Hint) -> Self {
        Self {
            elements,
            hint: hint.to_string(),
            #[cfg(feature = "latest")]
            hint_parts: hint.into_wire_parts(),
            ..Self::default()
        }
    }
}

/// The first line of a result: which tab, and where it is.
pub(crate) fn write_place(f: &mut fmt::Formatter<'_>, tab: &TabId, title: &str, url: &str) -> fmt::Result {
    writeln!(f, "{tab} {} {}", quote(title), line(&crate::text::cut(url, 200)))
}

pub(crate) fn write_hidden(f: &mut fmt::Formatter<'_>, hidden: &Hidden) -> fmt::Result {
    if hidden.is_empty() {
        return Ok(());
    }
    let counts: Vec<_> = hidden.iter().map(|(reason, count)| format!("{count} {reason}")).collect();
    writeln!(f, "hidden: {}", counts.join(", "))
}

impl Display for Observation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_place(f, &self.tab, &self.title, &self.url)?;
        for element in &self.elements {
            writeln!(f, "{element}")?;
        }
        if self.elements.is_empty() {
            writeln!(f, "nothing to show")?;
        }
        if let Some(omitted) = &self.omitted {
            writeln!(f, "omitted: {}", omitted.hint)?;
        }
        write_hidden(f, &self.hidden)
    }
}

/// A page that a tab has arrived at.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Navigation {
    /// The address, after redirects.
    pub url: String,
    /// The page's title.
    pub title: String,
    /// The HTTP status, or null when the page did not come from a server.
    pub status: Option<u16>,
    /// The page's default observation.
    pub observation: Observation,
}

impl Display for Navigation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(status) = self.status.filter(|status| *status >= 400) {
            writeln!(f, "HTTP {status}")?;
        }
        self.observation.fmt(f)
    }
}

/// What changed since the tab's last result.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Diff {
    /// Elements that appeared or came into view.
    pub added: Vec<Element>,
    /// Elements that are gone.
    pub removed: Vec<Element>,
    /// Elements whose label, value or states changed, as they are now.
    pub changed: Vec<Element>,
    /// Elements that have changed places, in their new order.
    #[serde(skip_serializing_if = "is_default")]
    pub reordered: Vec<Element>,
    /// The new page, when the tab went to one.
    #[serde(skip_serializing_if = "is_default")]
    pub navigation: Option<Box<Navigation>>,
    /// The new address, when it changed within the same document.
    #[serde(skip_serializing_if = "is_default")]
    pub url: Option<String>,
    /// Tabs that the page opened.
    #[serde(skip_serializing_if = "is_default")]
    pub opened_tabs: Vec<TabInfo>,
    /// The last JavaScript dialog that the page opened.
    #[serde(skip_serializing_if = "is_default")]
    pub dialog: Option<Dialog>,
    /// A download that the page started.
    #[serde(skip_serializing_if = "is_default")]
    pub download: Option<Download>,
    /// Uncaught exceptions, `console.error` messages, and requests of the page that failed.
    #[serde(skip_serializing_if = "is_default")]
    pub console_errors: Vec<String>,
    /// Changes that did not fit.
    #[serde(skip_serializing_if = "is_default")]
    pub omitted: Option<Omitted>,
}

impl Display for Diff {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Dialog { kind, message, accepted, .. }) = &self.dialog {
            let answer = if *accepted { "accepted" } else { "dismissed" };
            writeln!(f, "dialog: {kind} {} ({answer}, untrusted)", quote(message))?;
        }
        self.url.iter().try_for_each(|url| writeln!(f, "address: {}", line(&crate::text::cut(url, 200))))?;
        for tab in &self.opened_tabs {
            f.write_str("opened tab: ")?;
            write_place(f, &tab.tab, &tab.title, &tab.url)?;
        }
        self.download.iter().try_for_each(|download| writeln!(f, "download: {download}"))?;
        for error in &self.console_errors {
            writeln!(f, "console error: {}", quote(error))?;
        }
        for (sign, elements) in [('-', &self.removed), ('~', &self.changed), ('+', &self.added)] {
            for element in elements {
                writeln!(f, "{sign} {element}")?;
            }
        }
        if !self.reordered.is_empty() {
            writeln!(f, "now in this order:")?;
            self.reordered.iter().try_for_each(|element| writeln!(f, "  {element}"))?;
        }
        if let Some(omitted) = &self.omitted {
            writeln!(f, "omitted: {}", omitted.hint)?;
        }
        match &self.navigation {
            Some(navigation) => write!(f, "navigated: {navigation}"),
            None => Ok(()),
        }
    }
}

/// An open tab.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TabInfo {
    /// The tab.
    pub tab: TabId,
    /// The page's address.
    pub url: String,
    /// The page's title.
    pub title: String,
    /// Whether this is the calling agent's current tab.
    #[serde(default)]
    pub current: bool,
    /// The tab whose page opened this one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub opener: Option<TabId>,
    /// The name of its in-memory session.
    #[serde(default, skip_serializing_if = "is_default")]
    pub session: Option<String>,
    /// Whether it is in an in-memory session, named or not.
    #[serde(default, skip_serializing_if = "is_default")]
    pub incognito: bool,
    /// Its profile, unless it is incognito.
    #[serde(default, skip_serializing_if = "is_default")]
    pub profile: Option<String>,
    /// Whether its process has died.
    #[serde(default, skip_serializing_if = "is_default")]
    pub crashed: bool,
}

/// An `alert`, `confirm`, `prompt` or `beforeunload` dialog.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Dialog {
    /// Which of the four it was.
    #[serde(rename = "type")]
    pub kind: String,
    /// Its text.
    pub message: String,
    /// Whether it was accepted or dismissed.
    pub accepted: bool,
    /// Always true: the page wrote the message.
    pub untrusted: bool,
}

/// A file that a page offered.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Download {
    /// Its id, for `downloads save`.
    pub id: crate::DownloadId,
    /// The name that the page suggests.
    pub name: String,
    /// Where it comes from.
    pub url: String,
    /// Its media type, by its name.
    #[serde(rename = "type")]
    pub media: String,
    /// In bytes, so far.
    pub size: u64,
    /// How far it has come.
    pub state: DownloadState,
}

/// How far a download has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DownloadState {
    /// It is arriving.
    InProgress,
    /// It can be saved.
    Complete,
    /// It may be a program, so saving it needs a confirm.
    Unconfirmed,
    /// It did not arrive.
    Failed,
}

impl Download {
    /// The extension of its name with the dot, if that is plain. No more of a page's name for a file is ever used.
    pub fn suffix(&self) -> String {
        let extension = self.name.rsplit_once('.').map(|(_, extension)| extension);
        let plain = extension.filter(|own| own.len() <= 8 && own.chars().all(|c| c.is_ascii_alphanumeric()));
        plain.map(|own| format!(".{own}")).unwrap_or_default()
    }
}

impl Display for Download {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} {} ({}, {} bytes, {})",
            self.id,
            quote(&self.name),
            self.media,
            self.size,
            crate::wire_name(&self.state)
        )
    }
}
