//! Classes, and the record of an action that waits for a person.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Code, Error, PendingId, Reason, TabId, hint};

/// What kind of thing a command does. Later classes are stricter, and the strictest that fits wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Class {
    /// Looks, and changes nothing.
    Read,
    /// Opens, moves or closes a tab.
    Navigate,
    /// Gives a page input.
    Interact,
    /// Sends a form.
    Submit,
    /// Keeps a file that a page offers.
    Download,
    /// Hands a page a file.
    Upload,
    /// Puts text into a password or card field.
    Credential,
    /// Runs the caller's script in a page.
    Script,
    /// Lets a public page reach this machine or its network.
    LocalNetwork,
    /// May spend money.
    PurchaseLike,
    /// Would run, but for a rule that a person always confirms it.
    Escalated,
    /// Hands over a profile's logins.
    Access,
    /// Installs an extension.
    Extension,
    /// Loosens a guard.
    Config,
}

impl Class {
    /// What a person types to approve a hold of this class.
    pub fn word(self) -> &'static str {
        match self {
            Self::PurchaseLike => "purchase",
            Self::Config => "weaken",
            Self::Extension => "install",
            _ => "approve",
        }
    }
}

/// The policy's answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    /// It runs.
    Allow,
    /// It runs once the caller or a person has confirmed it.
    Confirm,
    /// It never runs.
    Deny,
}

/// How near a held purchase is to spending money.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum HoldKind {
    /// Part of a checkout, such as sending an address.
    Step,
    /// The order itself, or something that may be.
    Order,
}

/// Where a hold stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum HoldState {
    /// It waits for a person.
    Pending,
    /// A person approved it, and it is running.
    Approved,
    /// It ran.
    Completed,
    /// It will never run.
    Denied,
    /// Its time ran out or its tab closed, and it will never run.
    Expired,
}

/// What came of a hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Ending {
    /// It ran, and jawb saw nothing go wrong.
    Done,
    /// It did not run.
    NotSent,
    /// It ran, and the site answered with an error.
    Failed,
    /// It began to run, and jawb does not know whether it took effect.
    Uncertain,
}

/// How an action was confirmed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum ConfirmedVia {
    /// The caller confirmed in advance.
    Yes,
    /// The caller repeated the command with its confirm token.
    Token,
    /// A client that could read `confirm.token` said that a person typed the word.
    TtyAsserted,
    /// A person typed the word, and the operating system told the daemon that it verified them.
    TtyVerified,
    /// The operating system verified a person in the dialog that the daemon raised.
    PromptVerified,
    /// The desktop app said that a person approved it on a paired device.
    DesktopAsserted,
    /// A person approved it on a paired device, and the operating system verified them.
    DesktopVerified,
    /// `approval.autonomous` confirmed it.
    Autonomous,
    /// Its scoped key is unattended.
    Unattended,
}

/// What would happen, for the one who is asked. Its text comes from the page.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    /// The command.
    pub action: String,
    /// The control that it sets off.
    pub target: Option<SummaryTarget>,
    /// The page's address.
    pub url: Option<String>,
    /// The visible fields of the form that it sends, with secrets masked.
    pub form: Vec<FormField>,
    /// The order's total as the page shows it. Null when the page does not make it clear.
    pub amount: Option<String>,
    /// When a request is held, and not the act before it: its method and address. Of the query, only what
    /// says where the request goes is kept.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request: Option<String>,
    /// When accepting a dialog is held: its text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dialog: Option<String>,
    /// For class `config`: what would be weakened.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub changes: Vec<Change>,
    /// The always-confirm rule that holds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// For class `access`: what would be handed over.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub access: Option<String>,
    /// For class `extension`: what would be installed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub extension: Option<Box<crate::Consent>>,
    /// For a purchase: which page put the tab in a checkout, and how that ends.
    #[cfg(feature = "latest")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub checkout: Option<String>,
    /// For an order: says so if the same site and amount were approved in the last 10 minutes.
    #[cfg(feature = "latest")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repeats: Option<String>,
    /// Whether the tab has mocks, so that what is shown may not be the site's.
    #[cfg(feature = "latest")]
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub mocked: bool,
    /// The text, the options, the key or the script that the command would give the page. A secret is masked.
    #[cfg(feature = "latest")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<String>,
    /// The origin of the frame that the control is in, unless that is the page itself.
    #[cfg(feature = "latest")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frame: Option<String>,
    /// The origin that the form would be sent to, unless that is the page's own.
    #[cfg(feature = "latest")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub destination: Option<String>,
    /// Where no page is involved: the program that asks, by its own claim, or `config.toml`.
    #[cfg(feature = "latest")]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub asked_by: Option<String>,
}

/// One setting in a [`Summary`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Change {
    /// Its name.
    pub key: String,
    /// What is in force.
    pub from: String,
    /// What is asked for.
    pub to: String,
}

/// The control in a [`Summary`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SummaryTarget {
    /// Its id in the tab.
    pub id: Option<u32>,
    /// Its label.
    pub label: String,
    /// Its role.
    pub role: String,
}

/// One field in a [`Summary`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct FormField {
    /// Its label, or else its name.
    pub name: String,
    /// Its value.
    pub value: String,
}

/// A hold, in any state.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Confirmation {
    /// Its id.
    pub pending: PendingId,
    /// Why it is held.
    pub class: Class,
    /// For a purchase: the order, or a step.
    pub kind: Option<HoldKind>,
    /// Where it stands.
    pub state: HoldState,
    /// Why it was denied or expired.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Its tab, or null where no page is involved.
    pub tab: Option<TabId>,
    /// The profile that it is in, if any.
    #[serde(default)]
    pub profile: Option<String>,
    /// The host of its page. Unlike the summary, this is never masked.
    #[serde(default)]
    pub site: Option<String>,
    /// The command that is held, or null where no page is involved.
    pub action: Option<String>,
    /// What would happen.
    pub summary: Summary,
    /// Binds an approval to exactly this.
    pub digest: String,
    /// Milliseconds since 1970.
    pub created_ms: u64,
    /// The time left to answer.
    pub expires_in_ms: u64,
    /// How it was approved.
    pub confirmed_via: Option<ConfirmedVia>,
    /// The agent or key that asks: an agent's name is its own claim.
    #[serde(default)]
    pub agent: Option<String>,
    /// Who answered it: `terminal`, `prompt`, or the name of a paired device.
    #[serde(default)]
    pub answered_by: Option<String>,
}

/// The answer of `GET /v1/confirmations`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
pub struct Confirmations {
    /// The pending holds, oldest first.
    pub confirmations: Vec<Confirmation>,
}

/// The body of `POST /v1/confirmations/{pending}/approve`.
#[derive(Debug, Clone, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Approval {
    /// The digest of the record that the person was shown.
    pub digest: String,
    /// For a `step`: let this tab's further steps on this site pass for 10 minutes too.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub steps: bool,
    /// From the desktop app: the paired device on which the person answered.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub device: Option<String>,
}

/// The body of `POST /v1/confirmations/{pending}/deny`.
#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct Denial {
    /// From the desktop app: the paired device on which the person answered.
    #[serde(default, skip_serializing_if = "crate::is_default")]
    pub device: Option<String>,
}

impl std::fmt::Display for Summary {
    /// One phrase, such as `click on button "Place order" (£24.99)`.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.request.iter().try_for_each(|request| write!(f, "{} from ", crate::text::line(request)))?;
        self.dialog.iter().try_for_each(|text| write!(f, "accepting {} from ", crate::text::excerpt(text)))?;
        f.write_str(if self.action == "request" { "the page" } else { &self.action })?;
        self.access.iter().try_for_each(|what| write!(f, " of {}", crate::text::line(what)))?;
        self.extension.iter().try_for_each(|own| write!(f, " of {} {}", own.about.id, own.about.version))?;
        self.changes.iter().try_for_each(|change| write!(f, " {} = {}", crate::text::line(&change.key), change.to))?;
        self.target
            .iter()
            .try_for_each(|target| write!(f, " on {} {}", target.role, crate::text::excerpt(&target.label)))?;
        self.amount.iter().try_for_each(|amount| write!(f, " ({})", crate::text::line(amount)))
    }
}

/// The error for a hold that did not run, or an answer that was not taken, with the reason of this name explained.
pub fn refusal(pending: &PendingId, reason: &str) -> Error {
    let (message, hint) = match Reason::parse(reason) {
        Some(Reason::Denied) => {
            ("a person denied it, and nothing ran", hint!["Do not try again unless the user asks."])
        }
        Some(Reason::Expired) => {
            let hint = hint!["Repeat it to ask again. If its tab has gone, ", run("open URL"), " first."];
            ("it was not approved in time, or its tab closed, and nothing ran", hint)
        }
        Some(Reason::AlreadyApproved) => {
            ("it has already been approved, and runs only once", hint![run("trace"), " for its outcome."])
        }
        Some(Reason::DigestMismatch) => {
            ("that approval is for something else", hint!["Fetch the hold again, and show it anew."])
        }
        Some(Reason::PageChanged) => (
            "the page, the control or the amount changed while it waited, and nothing ran",
            hint![run("observe"), ", then repeat the act to ask again."],
        ),
        Some(Reason::Superseded) => ("a newer hold took its place", hint![run("confirm"), " to see that one."]),
        Some(Reason::VerificationCanceled) => {
            ("the system's dialog was canceled, and it is still held", hint!["Approve it again, or deny it."])
        }
        Some(Reason::VerificationFailed) => {
            ("the system did not verify the user, and it is still held", hint!["Approve it again, or deny it."])
        }
        Some(Reason::VerificationInProgress) => {
            ("the system is already asking about a hold", hint!["Answer that dialog first."])
        }
        Some(Reason::VerificationUnavailable) => {
            ("the system cannot verify the user, and it is still held", hint![run("doctor"), " for the fix."])
        }
        Some(Reason::ChannelDisabled) => {
            ("approval.channels leaves out this way to answer", hint!["Answer it on another channel, or deny it."])
        }
        _ => ("it was refused", hint![run("trace"), " to see why."]),
    };
    Error::new(Code::PolicyDenied, format!("{pending}: {message}"), hint).with(|details| {
        details.reason = Some(reason.into());
        details.pending = Some(pending.clone());
    })
}
