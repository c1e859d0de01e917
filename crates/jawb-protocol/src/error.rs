//! The one error type. Its code decides the HTTP status and the exit code.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Class, ConfirmToken, Element, Hint, HoldKind, PendingId, Reason, Summary, is_default, wire_name};

/// A result whose error can be sent to a client.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What kind of failure this is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Code {
    /// No such element, tab, option or hold.
    #[serde(rename = "E_NOT_FOUND")]
    NotFound,
    /// Several things match.
    #[serde(rename = "E_AMBIGUOUS")]
    Ambiguous,
    /// The id's element or its document is gone.
    #[serde(rename = "E_STALE")]
    Stale,
    /// The element is hidden, covered, disabled, moving or of the wrong kind.
    #[serde(rename = "E_NOT_ACTIONABLE")]
    NotActionable,
    /// The input was delivered, and the page did not take it.
    #[serde(rename = "E_NO_EFFECT")]
    NoEffect,
    /// A page could not be loaded.
    #[serde(rename = "E_NAVIGATION")]
    Navigation,
    /// The tab's process or the browser died.
    #[serde(rename = "E_TAB_CRASHED")]
    TabCrashed,
    /// A run ended with a failed step, or with a verdict that it was told to fail on.
    #[serde(rename = "E_RUN_FAILED")]
    RunFailed,
    /// The call is malformed.
    #[serde(rename = "E_USAGE")]
    Usage,
    /// A setting or a file is wrong.
    #[serde(rename = "E_CONFIG")]
    Config,
    /// The input or the page is past a limit.
    #[serde(rename = "E_LIMIT")]
    Limit,
    /// The daemon cannot be reached or started.
    #[serde(rename = "E_DAEMON_UNAVAILABLE")]
    DaemonUnavailable,
    /// Chromium cannot be found or started.
    #[serde(rename = "E_BROWSER_UNAVAILABLE")]
    BrowserUnavailable,
    /// A run could not judge, because the daemon, the browser or the site was missing.
    #[serde(rename = "E_HARNESS_DRIFT")]
    HarnessDrift,
    /// The daemon is older than the client needs.
    #[serde(rename = "E_VERSION_MISMATCH")]
    VersionMismatch,
    /// The credentials are missing or wrong.
    #[serde(rename = "E_UNAUTHORIZED")]
    Unauthorized,
    /// The deadline passed.
    #[serde(rename = "E_TIMEOUT")]
    Timeout,
    /// Nothing ran: the act needs a confirm token or a person.
    #[serde(rename = "E_CONFIRMATION_REQUIRED")]
    ConfirmationRequired,
    /// The policy refused.
    #[serde(rename = "E_POLICY_DENIED")]
    PolicyDenied,
    /// Too many calls.
    #[serde(rename = "E_RATE_LIMITED")]
    RateLimited,
}

impl Code {
    /// The CLI's exit code.
    pub fn exit_code(self) -> u8 {
        use Code::*;
        match self {
            NotFound | Ambiguous | Stale | NotActionable | NoEffect | Navigation | TabCrashed | RunFailed => 1,
            Usage | Config | Limit => 2,
            DaemonUnavailable | BrowserUnavailable | VersionMismatch | Unauthorized | HarnessDrift => 3,
            Timeout => 4,
            ConfirmationRequired | PolicyDenied | RateLimited => 5,
        }
    }

    /// The HTTP status. What a page does is never a server error.
    pub fn http_status(self) -> u16 {
        use Code::*;
        match self {
            Usage | Config | VersionMismatch => 400,
            Unauthorized => 401,
            PolicyDenied => 403,
            NotFound => 404,
            Timeout => 408,
            Ambiguous | Stale | ConfirmationRequired => 409,
            Limit => 413,
            NotActionable | NoEffect | Navigation | TabCrashed | RunFailed => 422,
            RateLimited => 429,
            DaemonUnavailable | BrowserUnavailable | HarnessDrift => 503,
        }
    }
}

impl std::fmt::Display for Code {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&wire_name(self))
    }
}

/// A failure, with its cause and the next step.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Error {
    /// What programs branch on.
    pub code: Code,
    /// The cause. Page text in it is quoted.
    pub message: String,
    /// What to run next.
    pub hint: String,
    /// Evidence.
    #[serde(default)]
    pub details: Box<Details>,
}

/// The evidence for an error. Only the fields that apply are present.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Details {
    /// A finer cause than the code, in `snake_case`.
    #[serde(skip_serializing_if = "is_default")]
    pub reason: Option<String>,
    /// The class that the policy gave the act.
    #[serde(skip_serializing_if = "is_default")]
    pub class: Option<Class>,
    /// Whether a held purchase is the order or a step towards it.
    #[serde(skip_serializing_if = "is_default")]
    pub kind: Option<HoldKind>,
    /// The hold that waits, or waited, for a person.
    #[serde(skip_serializing_if = "is_default")]
    pub pending: Option<PendingId>,
    /// Repeat the command with this to confirm it. A hold never has one.
    #[serde(skip_serializing_if = "is_default")]
    pub confirm_token: Option<ConfirmToken>,
    /// What would happen.
    #[serde(skip_serializing_if = "is_default")]
    pub summary: Option<Summary>,
    /// The elements that matched, or came near.
    #[serde(skip_serializing_if = "is_default")]
    pub candidates: Vec<Element>,
    /// The options that the control has.
    #[serde(skip_serializing_if = "is_default")]
    pub options: Vec<String>,
    /// What lies over the target.
    #[serde(skip_serializing_if = "is_default")]
    pub cover: Option<String>,
    /// In a batch, or a `fill` of several fields: which one failed, from 1. Those before it were done.
    #[serde(skip_serializing_if = "is_default")]
    pub step: Option<usize>,
    /// The HTTP status with which an API answered.
    #[serde(skip_serializing_if = "is_default")]
    pub status: Option<u16>,
    /// After `E_RATE_LIMITED`: in how many seconds to try again.
    #[serde(skip_serializing_if = "is_default")]
    pub retry_after_s: Option<u64>,
    /// In a batch: the envelopes of the steps that ran.
    #[serde(skip_serializing_if = "is_default")]
    pub steps: Vec<serde_json::Value>,
    /// The error's `hint` with its commands and flags as data, if it names any.
    #[cfg(feature = "latest")]
    #[serde(skip_serializing_if = "is_default")]
    pub hint_parts: Vec<crate::HintPart>,
}

impl Error {
    /// Every error has a hint, so the constructor asks for one.
    pub fn new(code: Code, message: impl Into<String>, hint: impl Into<Hint>) -> Self {
        Self { code, message: message.into(), hint: String::new(), details: Box::default() }.with_hint(hint)
    }

    /// The same error with another hint.
    pub fn with_hint(mut self, hint: impl Into<Hint>) -> Self {
        let hint = hint.into();
        self.hint = hint.to_string();
        #[cfg(feature = "latest")]
        {
            self.details.hint_parts = hint.into_wire_parts();
        }
        self
    }

    /// The message and the hint together, for a warning that passes this error on.
    #[cfg(feature = "latest")]
    pub fn explanation(&self) -> Hint {
        crate::hint![text("{}. ", self.message), hint(Hint::from_wire(&self.hint, &self.details.hint_parts))]
    }

    /// Sets `details.reason`.
    pub fn with_reason(self, reason: Reason) -> Self {
        self.with(|details| details.reason = Some(reason.to_string()))
    }

    /// Whether `details.reason` is `reason`.
    pub fn has_reason(&self, reason: Reason) -> bool {
        self.details.reason.as_deref() == Some(reason.as_str())
    }

    /// Sets `details.reason` by its name. [`Self::with_reason`] cannot be misspelled.
    pub fn reason(self, reason: impl Into<String>) -> Self {
        self.with(|details| details.reason = Some(reason.into()))
    }

    /// Adds evidence.
    pub fn with(mut self, fill: impl FnOnce(&mut Details)) -> Self {
        fill(&mut self.details);
        self
    }

    /// Whether `details.reason` has this name. [`Self::has_reason`] cannot be misspelled.
    pub fn is(&self, reason: &str) -> bool {
        self.details.reason.as_deref() == Some(reason)
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.code, self.message)
    }
}

impl std::error::Error for Error {}
