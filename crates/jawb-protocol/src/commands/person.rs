//! What a person does in a tab that they have taken over, and in a window of their own.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{File, Modifier};

wire! {
    /// Waits up to a second for a tab's next picture or prompt. It needs the confirmer's token.
    #[derive(Default)]
    #[serde(default, deny_unknown_fields)]
    pub struct Watch {
        /// The `version` of the last answer.
        pub after: u64,
    }

    /// A tab as it is now.
    pub struct LiveView {
        /// Rises with each picture and each prompt.
        pub version: u64,
        /// A JPEG of the viewport in base64, if there is a newer one than `after`.
        pub data: Option<String>,
        /// The viewport's width and height. A place in an event is in these pixels.
        pub size: [f64; 2],
        /// What the page or the browser asks the person.
        pub prompt: Option<Prompt>,
        /// The `version` at which that prompt opened, which tells it from an earlier one with the same words.
        pub prompt_version: u64,
        /// Whether the page's script keeps it from drawing and from taking input.
        pub is_frozen: bool,
    }

    /// Gives a tab that has been taken over the person's input. It needs the confirmer's token.
    #[serde(deny_unknown_fields)]
    pub struct Input {
        /// In order. The first that is held or fails ends the command.
        pub events: Vec<InputEvent>,
    }

    /// The tab has been given every event.
    pub struct InputTaken {}

    /// One option in a [`Prompt`].
    pub struct PromptOption {
        /// Its words.
        pub label: String,
        /// Whether it is chosen now.
        pub is_selected: bool,
        /// Whether it cannot be chosen.
        pub is_disabled: bool,
    }

    /// Opens a real window on a profile, waits until a person has closed it, and saves their login. It needs the
    /// confirmer's token.
    #[serde(deny_unknown_fields)]
    pub struct Login {
        /// The page to sign in at.
        pub url: String,
        /// The caller's values of the variables in [`Login::DISPLAY_VARIABLES`].
        #[serde(default)]
        pub display: std::collections::BTreeMap<String, String>,
    }
}

impl Login {
    /// The environment variables that say where a window is shown.
    pub const DISPLAY_VARIABLES: [&str; 4] = ["DISPLAY", "XAUTHORITY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR"];
}

/// What a browser would show outside the page, where no picture of the viewport has it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Prompt {
    /// A page's dialog. An `answer` ends it.
    Dialog {
        /// `alert`, `confirm`, `prompt` or `beforeunload`.
        r#type: String,
        /// The page's words.
        message: String,
        /// What a `prompt` is filled with at first.
        text: String,
    },
    /// A server's demand for a user name and a password. `credentials` ends it.
    Credentials {
        /// Who asks.
        site: String,
    },
    /// A file chooser. `files` ends it.
    Files {
        /// Whether it takes several.
        is_multiple: bool,
    },
    /// The list of a native select. `options` ends it.
    Options {
        /// The select's name.
        label: String,
        /// Its options.
        options: Vec<PromptOption>,
    },
    /// The picker of a date, a time or a colour. An `answer` ends it.
    Picker {
        /// The field's name.
        label: String,
        /// The `type` of the input.
        r#type: String,
        /// Its value, and its least and greatest.
        data: [String; 3],
    },
}

/// One thing that a person does.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum InputEvent {
    /// The pointer moves to this place.
    Move {
        /// Across and down.
        at: [f64; 2],
    },
    /// The main button goes down.
    Press {
        /// Across and down.
        at: [f64; 2],
        /// 2 for the second press of a double click.
        count: u8,
        /// The keys that are down.
        #[serde(default)]
        modifiers: Vec<Modifier>,
    },
    /// The main button goes up, or the finger is lifted.
    Release {
        /// Across and down.
        at: [f64; 2],
    },
    /// A finger begins to swipe. `move` and `release` then stand for that finger.
    Touch {
        /// Across and down.
        at: [f64; 2],
    },
    /// The wheel turns.
    Wheel {
        /// Across and down.
        at: [f64; 2],
        /// Pixels to the right and down.
        by: [f64; 2],
    },
    /// A key or a chord, as `press` names it.
    Key {
        /// Such as `a`, `Enter` or `Control+z`.
        key: String,
    },
    /// Text that is pasted, or that comes from a phone's keyboard or an input method.
    Text {
        /// All of it.
        text: String,
    },
    /// Accepts the open dialog, or gives the open picker its value.
    Answer {
        /// For a `prompt` or a picker.
        #[serde(default)]
        text: String,
    },
    /// Answers the demand for a user name and a password.
    Credentials {
        /// The user name.
        user: String,
        /// The password.
        password: String,
    },
    /// Picks from the open list.
    Options {
        /// Which option, from 0.
        index: usize,
    },
    /// Answers the open file chooser.
    Files {
        /// The files.
        files: Vec<File>,
    },
    /// Cancels whatever prompt is open.
    Dismiss {},
    /// Gives the viewport this size until the tab is handed back.
    Resize {
        /// Width and height.
        size: [u32; 2],
    },
}

impl Display for LiveView {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "version {}", self.version)
    }
}

impl Display for InputTaken {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "done")
    }
}
