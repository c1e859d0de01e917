//! How a command names an element.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::text::excerpt;
use crate::{Code, Error, Result, hint, is_default};

/// An element: an `id`, or exactly one of `text`, `role`, `css` and `at`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Target {
    /// An id from an observation or a diff.
    #[serde(skip_serializing_if = "is_default")]
    pub id: Option<u32>,
    /// With `id`: fail unless the tab is still at this revision.
    #[serde(skip_serializing_if = "is_default")]
    pub id_revision: Option<u64>,
    /// A label or visible text. An exact match beats a partial one.
    #[serde(skip_serializing_if = "is_default")]
    pub text: Option<String>,
    /// `ROLE` or `ROLE:NAME`.
    #[serde(skip_serializing_if = "is_default")]
    pub role: Option<String>,
    /// A CSS selector, tried in every frame and shadow root.
    #[serde(skip_serializing_if = "is_default")]
    pub css: Option<String>,
    /// Whatever lies at this place in the viewport, as pixels from its left and its top.
    #[serde(skip_serializing_if = "is_default")]
    pub at: Option<[u32; 2]>,
    /// Which of several matches, from 1.
    #[serde(skip_serializing_if = "is_default")]
    pub nth: Option<usize>,
}

/// The one way in which a valid [`Target`] names its element.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Selector<'a> {
    /// By id.
    Id(u32),
    /// By label or text.
    Text(&'a str),
    /// By role, and by name if there is one.
    Role(&'a str, Option<&'a str>),
    /// By CSS selector.
    Css(&'a str),
    /// By place.
    At([u32; 2]),
}

impl Target {
    /// The element with this id.
    pub fn id(id: u32) -> Self {
        Self { id: Some(id), ..Self::default() }
    }

    /// The element with this label or text.
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: Some(text.into()), ..Self::default() }
    }

    /// The element with this `ROLE` or `ROLE:NAME`.
    pub fn role(role: impl Into<String>) -> Self {
        Self { role: Some(role.into()), ..Self::default() }
    }

    /// The element that this selector matches.
    pub fn css(css: impl Into<String>) -> Self {
        Self { css: Some(css.into()), ..Self::default() }
    }

    /// Checks that the fields name one element in one way.
    pub fn selector(&self) -> Result<Selector<'_>> {
        let usage = |message| {
            let hint = hint![
                "Give an id from ",
                command("observe"),
                ", or one of ",
                flag("text"),
                ", ",
                flag("role"),
                " (ROLE or ROLE:NAME) and ",
                flag("css"),
                "."
            ];
            Err(Error::new(Code::Usage, message, hint))
        };
        let selector = match (self.id, self.text.as_deref(), self.role.as_deref(), self.css.as_deref()) {
            (None, None, None, None) if let Some(place) = self.at => Selector::At(place),
            _ if self.at.is_some() => return usage("the target was given in more than one way"),
            (Some(id), None, None, None) => Selector::Id(id),
            (None, Some(text), None, None) => Selector::Text(text.trim()),
            (None, None, Some(role), None) => match role.split_once(':') {
                Some((role, name)) => Selector::Role(role.trim(), Some(name.trim())),
                None => Selector::Role(role.trim(), None),
            },
            (None, None, None, Some(css)) => Selector::Css(css.trim()),
            (None, None, None, None) => return usage("no target was given"),
            _ => return usage("the target was given in more than one way"),
        };
        match selector {
            Selector::Text("") | Selector::Role("", _) | Selector::Css("") => usage("the target is empty"),
            Selector::Id(_) if self.nth.is_some() => usage("an id names one element, so it takes no nth"),
            _ if self.nth == Some(0) => usage("nth counts from 1"),
            _ if self.id.is_none() && self.id_revision.is_some() => usage("a revision needs an id"),
            _ => Ok(selector),
        }
    }
}

impl Display for Selector<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Id(id) => write!(f, "id {id}"),
            Self::Text(text) => write!(f, "text {}", excerpt(text)),
            Self::Role(role, None) => write!(f, "role {}", excerpt(role)),
            Self::Role(role, Some(name)) => write!(f, "role {} named {}", excerpt(role), excerpt(name)),
            Self::At([x, y]) => write!(f, "the place {x},{y}"),
            Self::Css(css) => write!(f, "selector {}", excerpt(css)),
        }
    }
}
