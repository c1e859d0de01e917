//! Words the problems that the in-page code reports.

use jawb_protocol::text::{cut, excerpt, line, quote};
use jawb_protocol::{Code, Error};
use serde::Deserialize;

use crate::Guard;

const OBSERVE: &str = "Run `jawb observe` to see the page as it is now.";
const OPTIONS_SHOWN: usize = 25;

/// The `Problem` of `dom.js`. `detail` and `options` may be the page's words.
#[derive(Deserialize)]
pub struct Problem {
    reason: String,
    detail: String,
    options: Vec<String>,
}

impl Problem {
    /// With its secrets masked, before its words are cut.
    pub fn concealed(self, guard: &dyn Guard) -> Self {
        let options = self.options.iter().map(|option| guard.conceal(option)).collect();
        Self { detail: guard.conceal(&self.detail), options, ..self }
    }
}

impl From<Problem> for Error {
    fn from(Problem { reason, detail, options }: Problem) -> Self {
        use Code::*;
        let options: Vec<_> = options.iter().take(500).map(|option| cut(&line(option), 80)).collect();
        let listed = || {
            let shown: Vec<_> = options.iter().take(OPTIONS_SHOWN).map(|option| quote(option)).collect();
            shown.join(", ") + if options.len() > OPTIONS_SHOWN { ", …" } else { "" }
        };
        let named = excerpt(&detail);
        let (code, message, hint) = match reason.as_str() {
            "stale" => (Stale, "that element is no longer on the page".into(), OBSERVE),
            "hidden" => (
                NotActionable,
                format!("a person could not see that element ({})", line(&detail)),
                "Open the menu, tab or section that holds it first.",
            ),
            "disabled" => (NotActionable, "that element is disabled".into(), "Do what the page asks for first."),
            "readonly" => (NotActionable, "that field is read-only".into(), "Click it, in case a picker sets it."),
            "covered" => (
                NotActionable,
                format!("that element is covered by {named}"),
                "Close or answer what covers it first; `jawb observe` lists an open dialog at the top.",
            ),
            "moving" => {
                (NotActionable, "that element does not stop moving".into(), "Run `jawb wait idle`, then retry.")
            }
            "unreachable" => (NotActionable, "the pointer cannot reach that element".into(), OBSERVE),
            "no_focus" => {
                (NotActionable, "that element does not take the keyboard's focus".into(), "Click it instead.")
            }
            "no_form" => (NotActionable, "that element is in no form".into(), "Click the button that sends it."),
            "suggestions" => {
                (NotActionable, "that field takes any text, and only suggests some".into(), "Use `jawb fill`.")
            }
            "no_options" => (NoEffect, "that control shows no options".into(), "Click it, then click an option."),
            "no_option" => (NotFound, format!("there is no option {named}; it has {}", listed()), "Give one of those."),
            "many_options" => (Ambiguous, format!("{named} fits {}", listed()), "Give the whole label, or its value."),
            "disabled_option" => (NotActionable, format!("the option {named} is disabled"), "Choose another."),
            "one_option" => (Usage, "that select takes one option".into(), "Quote a label that has spaces."),
            "outside" => {
                (Usage, "that place is outside the viewport".into(), "Give pixels as `jawb screenshot` shows them.")
            }
            "no_medium" => {
                (NotActionable, "that element is no picture, sound or film".into(), "Run `jawb media` for their ids.")
            }
            "too_long" => {
                (NotActionable, "that field is too short for the secret".into(), "Check that it is the right field.")
            }
            "one_file" => (Usage, "that input takes one file".into(), "Upload them one at a time."),
            "no_files" => (
                NoEffect,
                "that element opened no file chooser, and took no drop".into(),
                "Try --css input[type=file].",
            ),
            "format" => (Usage, format!("that field takes {}", line(&detail)), "Give the value in that form."),
            "bad_selector" => (Usage, format!("{named} is not a CSS selector"), "To match words, use --text."),
            _ => (
                Limit,
                "the page is too large to go through whole".into(),
                "Use plain `jawb observe` with `jawb scroll`, or --element ID for one part.",
            ),
        };
        let cover = (reason == "covered").then(|| line(&detail));
        Error::new(code, message, hint)
            .reason(reason)
            .with(|details| (details.cover, details.options) = (cover, options))
    }
}

/// The document that a call was for has been replaced.
pub fn document_gone() -> Error {
    Error::new(Code::Stale, "the page or frame that this was for is gone", OBSERVE).reason("document_gone")
}

/// Chromium refused a call. It gives no code for a document that has gone, only words.
pub fn refused(cause: &str) -> Error {
    let gone =
        ["context", "Could not find object", "navigated", "No frame", "Session with", "Not attached", "collected"];
    if gone.iter().any(|sign| cause.contains(sign)) {
        return document_gone();
    }
    failed(cause)
}

/// A call into the page failed for `cause`.
pub fn failed(cause: &str) -> Error {
    // A call that passes nodes has no way to return a problem but to throw it.
    if cause.starts_with("Problem: too_large") {
        return Problem { reason: "too_large".into(), detail: String::new(), options: Vec::new() }.into();
    }

    let message = format!("the page could not be examined: {}", excerpt(cause));
    Error::new(Code::NotActionable, message, "Run `jawb reload`, and try again.").reason("page_error")
}
