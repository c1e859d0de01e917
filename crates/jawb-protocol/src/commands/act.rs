//! Giving a page input.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{ConfirmedVia, Diff, Element, TabId, Target, is_default, wire_name};

/// Defines an act. Every act can answer the dialogs that it opens.
macro_rules! acts {
    ($($(#[$doc:meta])* pub struct $name:ident { $($fields:tt)* })*) => {wire! {$(
        $(#[$doc])*
        #[derive(Default)]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            $($fields)*
            /// How to answer a dialog that the act opens.
            #[serde(default)]
            pub dialog: DialogAnswer,
            /// What to type into a prompt that is accepted.
            pub dialog_text: Option<String>,
        }
    )*}};
}

acts! {
    /// Clicks an element.
    pub struct Click {
        /// What to click.
        pub target: Target,
        /// The keys to hold down meanwhile.
        #[cfg(feature = "latest")]
        #[serde(default, skip_serializing_if = "is_default")]
        pub modifiers: Vec<Modifier>,
    }

    /// Double-clicks an element.
    pub struct Dblclick {
        /// What to click.
        pub target: Target,
        /// The keys to hold down meanwhile.
        #[cfg(feature = "latest")]
        #[serde(default, skip_serializing_if = "is_default")]
        pub modifiers: Vec<Modifier>,
    }

    /// Clicks an element with the right button, for the page's own context menu.
    pub struct Rightclick {
        /// What to click.
        pub target: Target,
        /// The keys to hold down meanwhile.
        #[cfg(feature = "latest")]
        #[serde(default, skip_serializing_if = "is_default")]
        pub modifiers: Vec<Modifier>,
    }

    /// Drags an element onto another, to a place, or by a distance.
    pub struct Drag {
        /// What to drag. With `at`, the drag begins at exactly that place.
        pub target: Target,
        /// Where to let it go. With `at`, the drag ends at exactly that place.
        #[serde(default, skip_serializing_if = "is_default")]
        pub to: Target,
        /// In place of `to`: how many pixels to move right and down. Negative numbers move left and up.
        #[cfg(feature = "latest")]
        #[serde(default, skip_serializing_if = "is_default")]
        pub by: Option<[i32; 2]>,
    }

    /// Runs a script in the page. What it returns has not passed the rules on hidden text, nor been masked.
    pub struct Eval {
        /// JavaScript, which may use `await`. Its last expression is the result.
        pub script: String,
    }

    /// Moves the pointer onto an element.
    pub struct Hover {
        /// What to point at.
        pub target: Target,
    }

    /// Sends a form.
    pub struct Submit {
        /// The form, or anything in it.
        pub target: Target,
    }

    /// Turns a checkbox, radio button or switch on.
    pub struct Check {
        /// The control.
        pub target: Target,
    }

    /// Turns a checkbox or switch off.
    pub struct Uncheck {
        /// The control.
        pub target: Target,
    }

    /// Replaces a field's value, or with `fields` several.
    pub struct Fill {
        /// The field.
        pub target: Option<Target>,
        /// The new value.
        pub value: Option<String>,
        /// `vault:NAME`, in place of `value`. The daemon fills that secret, if the field is on one of its origins.
        #[serde(default, skip_serializing_if = "is_default")]
        pub secret_ref: Option<String>,
        /// Fields, selects and boxes to set in order, in place of `target`.
        #[serde(default, skip_serializing_if = "is_default")]
        pub fields: Vec<FieldValue>,
    }

    /// Calls a tool that the page offers.
    pub struct ToolCall {
        /// Its name, from `tools`.
        pub name: String,
        /// Its input, which must fit its schema.
        #[serde(default)]
        pub input: serde_json::Map<String, serde_json::Value>,
    }

    /// Types text key by key: after what the field holds, or at its caret if it has the focus.
    pub struct Type {
        /// The field. Without one, whatever has the focus.
        pub target: Option<Target>,
        /// The text. A newline is the Enter key.
        pub text: String,
    }

    /// Inserts text at the caret, without key events.
    pub struct Paste {
        /// The field. Without one, whatever has the focus.
        pub target: Option<Target>,
        /// The text.
        pub text: String,
    }

    /// Presses a key or a chord.
    pub struct Press {
        /// Such as `Enter`, `a` or `Control+a`.
        pub key: String,
        /// Focus this first.
        pub target: Option<Target>,
        /// How often to press it, from 1 to 100. Each press gets its own decision.
        #[cfg(feature = "latest")]
        #[serde(default, skip_serializing_if = "is_default")]
        pub times: Option<usize>,
    }

    /// Picks options of a select, listbox or combobox.
    pub struct Select {
        /// The control.
        pub target: Target,
        /// Labels, or else values.
        pub options: Vec<String>,
    }

    /// Hands files to a file input, a button that opens a chooser, or a drop zone.
    pub struct Upload {
        /// What takes them.
        pub target: Target,
        /// The files. The daemon never opens a caller's path.
        pub files: Vec<super::File>,
    }

    /// Scrolls the page, or the scroller around an element.
    pub struct Scroll {
        /// The scroller, or anything in it.
        pub target: Option<Target>,
        /// Which way.
        pub direction: Direction,
    }
}

/// What to do with a JavaScript dialog.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum DialogAnswer {
    /// Cancel it.
    #[default]
    Dismiss,
    /// Press OK.
    Accept,
}

/// Which way to scroll.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// Most of a screen up.
    Up,
    /// Most of a screen down.
    #[default]
    Down,
    /// To the start.
    Top,
    /// To the end.
    Bottom,
    /// Most of a screen to the left.
    #[cfg(feature = "latest")]
    Left,
    /// Most of a screen to the right.
    #[cfg(feature = "latest")]
    Right,
}

/// A key that is held down during a click.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Modifier {
    /// Shift.
    #[serde(alias = "shift")]
    Shift,
    /// Control.
    #[serde(alias = "control", alias = "Ctrl", alias = "ctrl")]
    Control,
    /// Alt, or Option on a Mac.
    #[serde(alias = "alt", alias = "Option", alias = "option")]
    Alt,
    /// The Windows key, or Command on a Mac.
    #[serde(alias = "meta", alias = "Command", alias = "command", alias = "Cmd", alias = "cmd")]
    Meta,
}

wire! {
    /// One of the fields of a `fill`.
    #[serde(deny_unknown_fields)]
    pub struct FieldValue {
        /// The field.
        pub target: Target,
        /// Its text, its option's label, or `true` or `false` for a box.
        pub value: String,
    }

    /// An act that happened.
    pub struct Acted {
        /// The tab.
        pub tab: TabId,
        /// The page's address afterwards.
        pub url: String,
        /// The tab's revision afterwards.
        pub revision: u64,
        /// The element that was acted on, read back afterwards if it is still there.
        #[serde(default, skip_serializing_if = "is_default")]
        pub target: Option<Element>,
        /// After `fill`, `type` and `select`: what the field now holds.
        #[serde(default, skip_serializing_if = "is_default")]
        pub value: Option<String>,
        /// After `fill` with `fields`: each, as it was at the end.
        #[serde(default, skip_serializing_if = "is_default")]
        pub fields: Vec<Element>,
        /// After `eval` or a tool call: what it gave, unless that was null or undefined.
        #[serde(default, skip_serializing_if = "is_default")]
        pub returned: Option<serde_json::Value>,
        /// How the act was confirmed, if it had to be.
        #[serde(default, skip_serializing_if = "is_default")]
        pub confirmed_via: Option<ConfirmedVia>,
        /// What changed.
        pub diff: Diff,
    }
}

impl Display for Acted {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let targets: Vec<_> = self.target.iter().chain(&self.fields).collect();
        targets.iter().try_for_each(|target| writeln!(f, "done: {target}"))?;
        if targets.is_empty() {
            writeln!(f, "done")?;
        }
        self.returned
            .iter()
            .try_for_each(|value| writeln!(f, "returned: {}", crate::text::line(&value.to_string())))?;
        if let Some(via) = &self.confirmed_via {
            writeln!(f, "confirmed_via: {}", wire_name(via))?;
        }
        // The first line has already given the target as it now is.
        let mut diff = self.diff.clone();
        diff.changed.retain(|element| !targets.contains(&element));
        diff.fmt(f)
    }
}
