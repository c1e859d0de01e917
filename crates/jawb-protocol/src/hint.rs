//! Advice that names commands and flags as data, so that each client can word it for its own user.

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::PendingId;

/// Advice on what to do next. `Display` words it for the command line, and [`hint!`](crate::hint!) builds one.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Hint(Vec<HintPart>);

/// One piece of a hint. A command is written as on the command line, without the word `jawb`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum HintPart {
    /// Words that are the same for every client.
    Text(String),
    /// The advice to run this command. The client supplies the verb.
    Run(String),
    /// A mention of this command.
    Command(String),
    /// A flag without its dashes, and then any value: `find TEXT`.
    Flag(String),
    /// The advice to wait for the outcome of this hold.
    Await(PendingId),
}

/// Builds a [`Hint`] from its parts, each of which takes the arguments of `format!`.
///
/// ```
/// let tab = "t_1";
/// let hint = jawb_protocol::hint![run("close --tab {tab}"), ", or add ", flag("all"), "."];
/// assert_eq!(hint.to_string(), "Run `jawb close --tab t_1`, or add --all.");
/// ```
///
/// A part is a string, `text(…)`, `run(…)`, `command(…)`, `flag(…)`, `await_hold(ID)`, or `hint(OTHER)`.
#[macro_export]
macro_rules! hint {
    (@part $text:literal) => { $crate::HintPart::Text(format!($text)) };
    (@part text($($arguments:tt)*)) => { $crate::HintPart::Text(format!($($arguments)*)) };
    (@part run($($arguments:tt)*)) => { $crate::HintPart::Run(format!($($arguments)*)) };
    (@part command($($arguments:tt)*)) => { $crate::HintPart::Command(format!($($arguments)*)) };
    (@part flag($($arguments:tt)*)) => { $crate::HintPart::Flag(format!($($arguments)*)) };
    (@part await_hold($pending:expr)) => { $crate::HintPart::Await($pending) };
    (@part hint($other:expr)) => { $other };
    ($($first:tt $(($($arguments:tt)*))?),* $(,)?) => {
        $crate::Hint::default()$(.and($crate::hint!(@part $first $(($($arguments)*))?)))*
    };
}

impl Hint {
    /// This hint, followed by `more`.
    pub fn and(mut self, more: impl Into<Self>) -> Self {
        self.0.extend(more.into().0);
        self
    }

    /// The hint that travelled as `text` and `parts`. Parts that no longer spell the text are ignored.
    pub fn from_wire(text: &str, parts: &[HintPart]) -> Self {
        let hint = Self(parts.to_vec());
        if hint.to_string() == text { hint } else { text.into() }
    }

    /// The parts to send beside the text. A hint that is only words needs none.
    pub fn into_wire_parts(self) -> Vec<HintPart> {
        let is_only_text = self.0.iter().all(|part| matches!(part, HintPart::Text(_)));
        if is_only_text { Vec::new() } else { self.0 }
    }

    /// The hint in the words that `word` gives each part. A part that begins a sentence gets a capital if it is advice.
    pub fn worded(&self, word: impl Fn(&HintPart) -> String) -> String {
        let mut sentences = String::new();
        for part in &self.0 {
            let mut words = word(part);
            let begins_sentence = sentences.is_empty() || sentences.ends_with(". ");
            if begins_sentence
                && matches!(part, HintPart::Run(_) | HintPart::Await(_))
                && let Some(first_letter) = words.get_mut(..1)
            {
                first_letter.make_ascii_uppercase();
            }
            sentences.push_str(&words);
        }
        sentences
    }
}

impl<T: Into<String>> From<T> for Hint {
    fn from(text: T) -> Self {
        HintPart::Text(text.into()).into()
    }
}

impl From<HintPart> for Hint {
    fn from(part: HintPart) -> Self {
        Self(vec![part])
    }
}

impl Display for HintPart {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => f.write_str(text),
            Self::Run(command) => write!(f, "run `jawb {command}`"),
            Self::Command(command) => write!(f, "`jawb {command}`"),
            Self::Flag(flag) => write!(f, "--{flag}"),
            Self::Await(pending) => write!(f, "repeat this command with --await-confirm {pending}"),
        }
    }
}

impl Display for Hint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.worded(HintPart::to_string))
    }
}
