//! The commands. Each is `POST /v1/<name>`, and its body holds the command's fields beside those of [`Options`].

use std::fmt::{self, Display};

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::{ConfirmToken, Omitted, PendingId, TabId, is_default};

/// Defines a command's fields, or a result's, with the derives that all of them have.
macro_rules! wire {
    ($($(#[$meta:meta])* pub struct $name:ident { $($fields:tt)* })*) => {$(
        #[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
        $(#[$meta])*
        pub struct $name { $($fields)* }
    )*};
}

mod act;
mod audit;
mod config;
mod daemon;
mod desk;
mod device;
mod extensions;
mod files;
mod grants;
mod holds;
mod inspect;
mod keys;
mod logs;
mod look;
mod mocks;
mod person;
mod profiles;
mod purchases;
mod record;
mod runs;
mod secrets;
mod table;
mod tabs;
mod tools;
mod trace;
mod trust;

pub use act::*;
pub use audit::*;
pub use config::*;
pub use daemon::*;
pub use desk::*;
pub use device::*;
pub use extensions::*;
pub use files::*;
pub use grants::*;
pub use holds::*;
pub use inspect::*;
pub use keys::*;
pub use logs::*;
pub use look::*;
pub use mocks::*;
pub use person::*;
pub use profiles::*;
pub use purchases::*;
pub use record::*;
pub use runs::*;
pub use secrets::*;
pub use tabs::*;
pub use tools::*;
pub use trace::*;
pub use trust::*;

/// A request that the daemon answers.
pub trait Command: Serialize + DeserializeOwned + JsonSchema + Send + Sync + 'static {
    /// Its route, after `/v1/`.
    const NAME: &'static str;
    /// Whether its answer can carry text from a page.
    const PAGE_TEXT: bool;
    /// Its result. `Display` gives the text form.
    type Output: Serialize + DeserializeOwned + JsonSchema + std::fmt::Display + Send + 'static;
}

macro_rules! implement {
    ($($command:ident, $name:literal, $output:ident, $page_text:literal;)*) => {$(
        impl Command for $command {
            const NAME: &'static str = $name;
            const PAGE_TEXT: bool = $page_text;
            type Output = $output;
        }
    )*};
}

use crate::Observation;
crate::with_commands!(implement);

/// The fields that every command takes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Options {
    /// The tab. Without it, the calling agent's current tab.
    #[serde(skip_serializing_if = "is_default")]
    pub tab: Option<TabId>,
    /// The profile of a new tab, or of a command on cookies or storage. A tab of another profile is refused.
    #[serde(skip_serializing_if = "is_default")]
    pub profile: Option<String>,
    /// The deadline. The default is 30,000.
    #[serde(skip_serializing_if = "is_default")]
    pub timeout_ms: Option<u64>,
    /// Confirms in advance. It never satisfies a hold.
    #[serde(skip_serializing_if = "is_default")]
    pub yes: bool,
    /// The token from this exact request's `E_CONFIRMATION_REQUIRED`.
    #[serde(skip_serializing_if = "is_default")]
    pub confirm_token: Option<ConfirmToken>,
    /// Runs nothing, and waits for the outcome of this hold.
    #[serde(skip_serializing_if = "is_default")]
    pub await_confirm: Option<PendingId>,
    /// Lets a public page reach loopback and the LAN while this command runs. It needs a confirm.
    #[serde(skip_serializing_if = "is_default")]
    pub allow_local_network: bool,
}

impl Options {
    /// The names of its fields in a request's body.
    pub const FIELDS: [&str; 7] =
        ["tab", "profile", "timeout_ms", "yes", "confirm_token", "await_confirm", "allow_local_network"];

    /// The deadline of a command that gives none.
    pub const DEFAULT_TIMEOUT_MS: u64 = 30_000;
}

/// The text form of a list that may be cut short.
fn write_list(f: &mut fmt::Formatter<'_>, list: &[impl Display], what: &str, omitted: Option<&Omitted>) -> fmt::Result {
    if list.is_empty() {
        writeln!(f, "no {what}")?;
    }
    list.iter().try_for_each(|entry| write!(f, "{entry}"))?;
    omitted.iter().try_for_each(|omitted| writeln!(f, "omitted: {}", omitted.hint))
}
