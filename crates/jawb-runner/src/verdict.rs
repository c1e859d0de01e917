//! What an error says of the site that is being tested, or of the run.

use jawb_sdk::protocol::text::line;
use jawb_sdk::protocol::{Code, Error, Reason};
use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Pass,
    Fail,
    Uncertain,
    Blocked,
}

impl Verdict {
    pub const ALL: [Self; 4] = [Self::Pass, Self::Fail, Self::Uncertain, Self::Blocked];

    /// What a step's error says of the site, or nothing if the run itself cannot go on.
    pub fn of(error: &Error, opens: bool) -> Option<Self> {
        let is_missing = [Reason::ConnectionRefused, Reason::ConnectionFailed, Reason::NameNotResolved]
            .into_iter()
            .any(|reason| error.has_reason(reason));
        let ends = [
            Reason::Canceled,
            Reason::NoRun,
            Reason::BrowserExited,
            Reason::CannotWrite,
            Reason::OutsideFolder,
            Reason::UnknownProfile,
        ];
        Some(match error.code {
            _ if error.code.exit_code() == 3
                || (opens && is_missing)
                || ends.into_iter().any(|reason| error.has_reason(reason)) =>
            {
                return None;
            }
            _ if error.has_reason(Reason::RunLimit) || error.has_reason(Reason::UnknownSecret) => Self::Uncertain,
            Code::PolicyDenied | Code::ConfirmationRequired | Code::RateLimited => Self::Blocked,
            Code::Ambiguous | Code::Limit | Code::Usage | Code::Config | Code::Timeout | Code::TabCrashed => {
                Self::Uncertain
            }
            _ => Self::Fail,
        })
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&jawb_sdk::protocol::wire_name(self))
    }
}

/// An error's cause, without the ids that differ from run to run.
pub fn reason_of(error: &Error) -> String {
    let is_id = |word: &str| {
        let tail = word.split_once('_').filter(|(kind, _)| matches!(*kind, "t" | "tr" | "ct" | "pc" | "d" | "r"));
        tail.is_some_and(|(_, tail)| tail.len() >= 8 && tail.bytes().take(8).all(|byte| byte.is_ascii_hexdigit()))
    };
    let message = line(&error.message).split(' ').filter(|word| !is_id(word)).collect::<Vec<_>>().join(" ");
    match error.details.reason.as_ref().filter(|_| error.code == Code::PolicyDenied) {
        Some(reason) => format!("{message} ({reason})"),
        None if error.code == Code::Ambiguous => format!("{message}; add nth, from 1, or a role"),
        None => message,
    }
}

/// The error of a run that `cause` has ended.
pub fn ended_by(cause: Error) -> Error {
    match cause.code {
        _ if cause.has_reason(Reason::Canceled) || cause.has_reason(Reason::NoRun) => {
            Error { code: Code::RunFailed, ..cause }.with_reason(Reason::Canceled)
        }
        _ if cause.has_reason(Reason::UnknownProfile) => Error { code: Code::Config, ..cause },
        Code::Config => cause,
        _ => Error { code: Code::HarnessDrift, message: format!("there is no verdict: {}", cause.message), ..cause },
    }
}
