//! Turns the problems that Chromium and the in-page code report into errors.

use jawb_protocol::text::{cut, excerpt, line, quote};
use jawb_protocol::{Code, Error, Hint, Reason, hint};
use serde::Deserialize;

use crate::Guard;

const OPTIONS_SHOWN: usize = 25;

fn observe_again() -> Hint {
    hint![run("observe"), " to see the page as it is now."]
}

/// The `Problem` of `dom.js`. `detail` and `options` may contain text from the page.
#[derive(Deserialize)]
pub struct Problem {
    reason: Reason,
    detail: String,
    options: Vec<String>,
}

impl Problem {
    /// Masks the secrets. This must happen before the text is cut, because half a secret would not be recognised.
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
        let (code, message, hint) = match reason {
            Reason::Stale => (Stale, "that element is no longer on the page".into(), observe_again()),
            Reason::Hidden => (
                NotActionable,
                format!("a person could not see that element ({})", line(&detail)),
                hint!["Open the menu, tab or section that holds it first."],
            ),
            Reason::Disabled => {
                (NotActionable, "that element is disabled".into(), hint!["Do what the page asks for first."])
            }
            Reason::Readonly => {
                (NotActionable, "that field is read-only".into(), hint!["Click it, in case a picker sets it."])
            }
            Reason::Covered => (
                NotActionable,
                format!("that element is covered by {named}"),
                hint![
                    "Close or answer what covers it first; ",
                    command("observe"),
                    " lists an open dialog at the top."
                ],
            ),
            Reason::Moving => {
                (NotActionable, "that element does not stop moving".into(), hint![run("wait idle"), ", then retry."])
            }
            Reason::Unreachable => (NotActionable, "the pointer cannot reach that element".into(), observe_again()),
            Reason::NoFocus => {
                (NotActionable, "that element does not take the keyboard's focus".into(), hint!["Click it instead."])
            }
            Reason::NoForm => {
                (NotActionable, "that element is in no form".into(), hint!["Click the button that sends it."])
            }
            Reason::NoOptions => {
                (NoEffect, "that control shows no options".into(), hint!["Click it, then click an option."])
            }
            Reason::NoOption => {
                (NotFound, format!("there is no option {named}; it has {}", listed()), hint!["Give one of those."])
            }
            Reason::ManyOptions => {
                (Ambiguous, format!("{named} fits {}", listed()), hint!["Give the whole label, or its value."])
            }
            Reason::DisabledOption => {
                (NotActionable, format!("the option {named} is disabled"), hint!["Choose another."])
            }
            Reason::OneOption => {
                (Usage, "that select takes one option".into(), hint!["Quote a label that has spaces."])
            }
            Reason::Outside => (
                Usage,
                "that place is outside the viewport".into(),
                hint!["Give pixels as ", command("screenshot"), " shows them."],
            ),
            Reason::NoMedium => (
                NotActionable,
                "that element is no picture, sound or film".into(),
                hint![run("media"), " for their ids."],
            ),
            Reason::TooLong => (
                NotActionable,
                "that field is too short for the secret".into(),
                hint!["Check that it is the right field."],
            ),
            Reason::OneFile => (Usage, "that input takes one file".into(), hint!["Upload them one at a time."]),
            Reason::NoFiles => (
                NoEffect,
                "that element opened no file chooser, and took no drop".into(),
                hint!["Try ", flag("css"), " input[type=file]."],
            ),
            Reason::Format => {
                (Usage, format!("that field takes {}", line(&detail)), hint!["Give the value in that form."])
            }
            Reason::BadSelector => {
                (Usage, format!("{named} is not a CSS selector"), hint!["To match words, use ", flag("text"), "."])
            }
            _ => (
                Limit,
                "the page is too large to go through whole within the limit of 10 s a pass, or 2 s above 400,000 elements"
                    .into(),
                hint![
                    "Use plain ",
                    command("observe"),
                    " with ",
                    command("scroll"),
                    ", or ",
                    flag("element"),
                    " ID for one part."
                ],
            ),
        };
        let cover = (reason == Reason::Covered).then(|| line(&detail));
        Error::new(code, message, hint).with_reason(reason).with(|details| {
            details.cover = cover;
            details.options = options;
        })
    }
}

/// Not even a default observation ends in time. In a paragraph of a million elements, each is slow to measure.
pub fn too_large_near_viewport() -> Error {
    let message = "the page is so large that even the part near the viewport takes more than the limit of 10 s a pass, or 2 s above 400,000 elements";
    Error::new(Code::Limit, message, hint![run("download URL"), " to save it as a file."]).with_reason(Reason::TooLarge)
}

/// The document that a call was for has been replaced.
pub fn document_gone() -> Error {
    Error::new(Code::Stale, "the page or frame that this was for is gone", observe_again())
        .with_reason(Reason::DocumentGone)
}

/// The error for a call that Chromium refused. Chromium has no error code for a document that has gone, so the message
/// is searched.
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
    // A call that passes nodes can report a problem only by throwing it.
    if cause.starts_with("Problem: too_large") {
        return Problem { reason: Reason::TooLarge, detail: String::new(), options: Vec::new() }.into();
    }

    let message = format!("the page could not be examined: {}", excerpt(cause));
    Error::new(Code::NotActionable, message, hint![run("reload"), ", and try again."]).with_reason(Reason::PageError)
}

/// The error for a page that Chromium could not load.
pub fn load_failed(url: &str, net_error: &str) -> Error {
    let name = net_error.trim_start_matches("net::ERR_");
    let (cause, hint) = match name {
        _ if name.starts_with("CERT") => (
            "its certificate is not trusted",
            hint![
                "Check the address. For a local server, the user adds its certificate or its CA to the setting tls.trust."
            ],
        ),
        "SSL_PROTOCOL_ERROR" => ("it does not speak HTTPS", hint!["Try the address with http://."]),
        "TOO_MANY_REDIRECTS" => {
            ("it redirects without end", hint!["Try ", flag("incognito"), ", in case a cookie causes the loop."])
        }
        "INVALID_AUTH_CREDENTIALS" => (
            "it wants a user name and a password",
            hint!["Add ", flag("auth vault:NAME"), ", for a secret that holds USER:PASSWORD."],
        ),
        "UNSAFE_PORT" => ("browsers do not connect to that port", hint!["Serve the page on another port."]),
        "EMPTY_RESPONSE" | "CONNECTION_CLOSED" | "CONNECTION_RESET" => {
            ("the server closed the connection", hint!["Check that it speaks HTTP, and whether it wants https://."])
        }
        "CACHE_MISS" => ("it was the answer to a form, which is not sent again", hint!["Open the form's page anew."]),
        _ => ("Chromium gave up", hint!["Check the address, and try again."]),
    };
    let message = format!("cannot load {}: {cause} ({})", excerpt(url), line(net_error));
    // The reason is Chromium's own name for the failure, so it is not one of `Reason`.
    Error::new(Code::Navigation, message, hint).with(|details| details.reason = Some(name.to_lowercase()))
}
