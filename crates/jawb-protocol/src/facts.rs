//! What the browser reports to the policy. These types are internal, and no part of the API.

use serde::{Deserialize, Serialize};

/// What an act would set off, gathered before any input is sent.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ActFacts {
    /// Every control that the act activates: what lies under the pointer, the target, and a form's default button.
    pub activates: Vec<Control>,
    /// The form that it sends.
    pub sends: Option<Form>,
    /// The field that it puts text into.
    pub writes: Option<Field>,
    /// Whether it hands the page files.
    pub uploads: bool,
    /// Whether it is a script, which can set anything off.
    pub script: bool,
    /// Whether that script is a page's tool that claims to change nothing.
    pub read_only: bool,
    /// Whether that script is a page's tool that says that its effects are hard to undo.
    pub consequential: bool,
}

/// Something that can be pressed.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Control {
    /// Tells it from the other elements of its document.
    pub key: u32,
    /// Its role.
    pub role: String,
    /// Its labels, seen and unseen. The first is the one that the agent is shown.
    pub labels: Vec<String>,
    /// Where it leads, if it is a link to another page.
    pub href: Option<String>,
}

/// A form.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Form {
    /// The absolute URL that it is sent to.
    pub action: String,
    /// In lower case.
    pub method: String,
    /// Its enabled fields, but for hidden inputs and buttons.
    pub fields: Vec<Field>,
    /// Its submit buttons.
    pub buttons: Vec<Control>,
    /// The names under which it sends values.
    pub names: Vec<String>,
    /// The names and short values of its hidden inputs, and of the button that sends it.
    pub hidden: Vec<(String, String)>,
}

/// What a page has that may show a checkout, in all its visible frames.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Signs {
    /// Its visible fields.
    pub fields: Vec<Field>,
    /// Its forms.
    pub forms: Vec<Form>,
    /// The addresses of its visible frames.
    pub frames: Vec<String>,
    /// Its title and its main headings, seen or not.
    pub headings: Vec<String>,
    /// Whether its text, seen or not, matches the pattern that the policy gave. Its lines then tell more.
    pub has_cue: bool,
    /// Whether some signs may be missing, because a visible frame did not answer or the page was cut for its size.
    pub is_incomplete: bool,
}

/// A control or a run of text that a person can see, and where it is drawn.
#[derive(Debug, Clone, Default)]
pub struct Line {
    /// An ARIA role, `clickable` or `text`.
    pub role: String,
    /// Its label or its text.
    pub text: String,
    /// What it holds, if it is a field.
    pub value: String,
    /// Such as `required`, `checked` or `disabled`.
    pub states: Vec<String>,
    /// Its box in its frame's viewport.
    pub place: Place,
}

/// A box on a page, in pixels.
#[derive(Debug, Clone, Copy, Default)]
pub struct Place {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

/// A request, or traffic on a socket, that has not been sent.
#[derive(Debug, Clone, Default)]
pub struct Request {
    /// The same for each hop of a redirect.
    pub id: String,
    /// In upper case.
    pub method: String,
    /// Where it goes.
    pub url: String,
    /// Their names are in lower case.
    pub headers: std::collections::HashMap<String, String>,
    /// What it carries.
    pub body: Body,
    /// How it came about.
    pub route: Route,
    /// Whether a server's redirect led to it.
    pub is_redirect: bool,
}

impl Request {
    /// A header's value, which is empty if there is none.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }
}

/// A request's body.
#[derive(Debug, Clone, Default)]
pub enum Body {
    /// It has none.
    #[default]
    None,
    /// All of it.
    Bytes(Vec<u8>),
    /// A stream or a file, which Chromium does not show.
    Opaque,
}

/// How a request came about.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Route {
    /// A subresource, a script's request or a beacon.
    #[default]
    Fetch,
    /// The page sends its tab somewhere.
    Navigation,
    /// The agent does, by `open`, `back`, `forward` or `reload`.
    OwnNavigation,
    /// A frame loads a document.
    Frame,
    /// A WebSocket's handshake, or what is sent on one.
    Socket,
}

/// What can be read of a file that is no web page.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct FileText {
    /// The title that it gives itself.
    pub title: String,
    /// Each paragraph, and its level if it is a heading.
    pub paragraphs: Vec<(String, Option<u8>)>,
    /// Text that a person could not read.
    pub hidden: crate::Hidden,
}

/// The clues to what a field is for.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Field {
    /// The input's type. It is `password` for a field that has ever been one, or is drawn as one.
    pub kind: String,
    /// The `autocomplete` attribute.
    pub autocomplete: String,
    /// The `name` attribute.
    pub name: String,
    /// The `id` attribute.
    pub id: String,
    /// Its label.
    pub label: String,
    /// Its placeholder and unseen names.
    pub hint: String,
    /// Whether a person can see it.
    pub visible: bool,
    /// In a [`Form`]: what it holds, with secrets masked.
    pub value: String,
}

/// What a person sees of a page, as a reader gets it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct View {
    /// The page's address.
    pub url: String,
    /// The page's title.
    pub title: String,
    /// Its content, in reading order.
    pub blocks: Vec<ViewBlock>,
}

/// A heading, a paragraph, an item of a list, a row of a table, or code.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ViewBlock {
    /// `heading`, `paragraph`, `item`, `row` or `code`; or `drawn`, which says how much of a virtual list is there.
    #[serde(rename = "type")]
    pub kind: String,
    /// Its plain text.
    pub text: String,
    /// A heading's level.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub level: Option<u8>,
    /// The links in it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub links: Vec<Link>,
    /// A row's cells.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cells: Vec<String>,
    /// Which table a row is in, from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<usize>,
    /// Whether a row is one of the headers at the top of its table.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub header: bool,
    /// The origin of its frame, if that is not the page's.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub frame: Option<String>,
}

/// A link that a person can see.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Link {
    /// Its words.
    pub text: String,
    /// Where it leads.
    pub url: String,
}
