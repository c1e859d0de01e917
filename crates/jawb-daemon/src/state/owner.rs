//! Whom a command or a tab belongs to, and the bounds that follow from that.

use std::sync::Arc;

use jawb_protocol::{Class, Result};

use super::keys::Key;
use super::runs::Run;

/// A tab keeps its owner for life, and passes it on to its popups. The bounds are in the owner itself, so applying
/// them needs no lookup that could fail.
#[derive(Clone)]
pub enum Owner {
    /// Whoever has the daemon's token, under the name that they claim. The name may be empty.
    Agent(String),
    /// A scoped key, and the name that its agent claims.
    Key(Arc<Key>, String),
    /// A run of an extension's tool, which a key may have begun.
    Run(Arc<Run>),
}

impl Default for Owner {
    fn default() -> Self {
        Self::Agent(String::new())
    }
}

impl PartialEq for Owner {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Agent(name), Self::Agent(other)) => name == other,
            (Self::Key(key, name), Self::Key(other_key, other)) => key.hash == other_key.hash && name == other,
            (Self::Run(run), Self::Run(other)) => run.id == other.id,
            _ => false,
        }
    }
}

impl Eq for Owner {}

impl std::hash::Hash for Owner {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.name().hash(state);
    }
}

impl Owner {
    /// Its name in the trace and in the desktop app. No decision rests on the name, since an agent can claim any.
    pub fn name(&self) -> String {
        match self {
            Self::Agent(name) => name.clone(),
            Self::Key(key, name) => format!("key {} {} {name}", key.name(), key.info.id),
            Self::Run(run) => run.id.to_string(),
        }
    }

    pub fn key(&self) -> Option<&Arc<Key>> {
        match self {
            Self::Agent(_) => None,
            Self::Key(key, _) => Some(key),
            Self::Run(run) => run.key.as_ref(),
        }
    }

    pub fn run(&self) -> Option<&Arc<Run>> {
        if let Self::Run(run) = self { Some(run) } else { None }
    }

    /// Whether a key or a run limits what it may do.
    pub fn is_bounded(&self) -> bool {
        !matches!(self, Self::Agent(_))
    }

    pub fn check_url(&self, url: &str) -> Result<()> {
        if let Some(run) = self.run() {
            run.check_url(url)?;
        }
        self.key().map_or(Ok(()), |key| key.check_url(url))
    }

    /// In a run, the tool's ceiling stands in for the scopes of the key that began it.
    pub fn check_class(&self, class: Class) -> Result<()> {
        match self {
            Self::Agent(_) => Ok(()),
            Self::Key(key, _) => key.check_class(class),
            Self::Run(run) => run.check_class(class),
        }
    }

    /// `session` is `incognito`, `profile:NAME` or `session:NAME`.
    pub fn check_session(&self, session: &str) -> Result<()> {
        if let Some(run) = self.run() {
            run.check_session(session)?;
        }
        self.key().map_or(Ok(()), |key| key.check_session(session))
    }

    /// Whether it may use a tab that belongs to `tab_owner`. A tab whose owner is not known is for the token alone.
    pub fn may_use_tab_of(&self, tab_owner: Option<&Self>) -> bool {
        match self {
            Self::Agent(_) => true,
            Self::Key(key, _) => tab_owner.and_then(Self::key).is_some_and(|its_key| its_key.hash == key.hash),
            Self::Run(_) => tab_owner == Some(self),
        }
    }
}
