//! What a hold is about, who asks, and what comes of it.

use jawb_protocol::commands::{Acted, ApiReply, HeldPage, Opened};
use jawb_protocol::{Class, HoldKind, Reason, Summary, TabId};
use serde::Serialize;

use crate::state::owner::Owner;

/// What would happen if a person approved a hold.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Subject {
    /// An act would run. It is held because it is an order, or because of a rule, or both.
    Act { tab: TabId, control: Option<ControlId>, is_order: bool, by_rule: bool },
    /// A request, socket traffic or the answer to a dialog would be sent. A page that has closed has no tab.
    Request { tab: Option<TabId>, kind: HoldKind },
    /// An API tool's purchase would be sent.
    ApiCall,
    /// A command that a rule holds would run when its caller repeats it.
    Command,
    /// The agent would see the result of an act that has led to a page under a `read` rule.
    Result { tab: TabId },
    /// A key could be used from a new installation.
    FirstUse,
    /// Logins, a key or a secret would be handed over.
    Access,
    /// An extension would be installed, or a signer trusted.
    Install,
    /// A guard would be loosened.
    Weakening,
}

/// One control of one document, however a command has named it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ControlId {
    pub document: u64,
    pub key: u32,
}

impl Subject {
    pub fn class(&self) -> Class {
        match self {
            Self::Act { by_rule: true, .. } | Self::Command | Self::Result { .. } => Class::Escalated,
            Self::Act { .. } | Self::Request { .. } | Self::ApiCall => Class::PurchaseLike,
            Self::FirstUse | Self::Access => Class::Access,
            Self::Install => Class::Extension,
            Self::Weakening => Class::Config,
        }
    }

    /// Whether it is an order or a step, if it is a purchase at all.
    pub fn kind(&self) -> Option<HoldKind> {
        match self {
            Self::Act { is_order: true, .. } | Self::ApiCall => Some(HoldKind::Order),
            Self::Request { kind, .. } => Some(*kind),
            _ => None,
        }
    }

    pub fn tab(&self) -> Option<&TabId> {
        match self {
            Self::Act { tab, .. } | Self::Result { tab } => Some(tab),
            Self::Request { tab, .. } => tab.as_ref(),
            _ => None,
        }
    }

    /// Whether its approval runs nothing, and only lets the command through when that is sent again.
    pub fn is_pass(&self) -> bool {
        matches!(self, Self::Command | Self::FirstUse)
    }
}

/// All that is needed to raise a hold.
pub struct NewHold {
    pub subject: Subject,
    /// What the person is shown.
    pub summary: Summary,
    /// Stands for exactly what would happen. While a hold is open, asking with the same digest gives the same hold.
    pub digest: String,
    pub profile: Option<String>,
    /// The sign that raised it.
    pub reason: Option<Reason>,
    /// Its page as it is now, which only a person is shown.
    pub page: HeldPage,
}

impl NewHold {
    pub fn new(subject: Subject, summary: Summary, digest: String) -> Self {
        Self { subject, summary, digest, profile: None, reason: None, page: HeldPage::default() }
    }
}

/// Who asks for a hold.
#[derive(Clone)]
pub enum Asker {
    /// The owner of its tab, or else of its command.
    Owner(Owner),
    /// The person who has taken its tab over. No agent may see its result.
    Person,
}

impl Asker {
    pub fn owner(&self) -> Option<&Owner> {
        if let Self::Owner(owner) = self { Some(owner) } else { None }
    }

    /// Its name as a person is shown it. An agent may have none.
    pub fn name(&self) -> Option<String> {
        let Self::Owner(owner) = self else { return Some("none: a person has the tab".into()) };
        let name = owner.key().map_or(owner.name(), |key| format!("key {}", key.name()));
        Some(name).filter(|name| !name.is_empty())
    }
}

/// What an approved hold gave when it ran.
#[derive(Clone, Serialize)]
#[serde(untagged)]
pub enum HoldResult {
    Acted(Box<Acted>),
    Opened(Box<Opened>),
    ApiReply(ApiReply),
    Nothing,
}

impl HoldResult {
    pub fn into_acted(self) -> Option<Acted> {
        if let Self::Acted(acted) = self { Some(*acted) } else { None }
    }

    pub fn into_opened(self) -> Option<Opened> {
        if let Self::Opened(opened) = self { Some(*opened) } else { None }
    }

    pub fn into_api_reply(self) -> Option<ApiReply> {
        if let Self::ApiReply(reply) = self { Some(reply) } else { None }
    }
}
