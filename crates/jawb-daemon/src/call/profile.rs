//! Finds the profile and the browser session that a command uses.

use std::sync::Arc;

use jawb_browser::{Keeper, Kind, Session};
use jawb_protocol::state::{Edit, Parts};
use jawb_protocol::{Code, Error, Result, Warning, hint};
use jawb_store::{DEFAULT_PROFILE, Profile, Store};

use super::context::Call;
use crate::names::name_of;
use crate::state::fleet::Opening;

/// Which cookies a new tab has.
#[derive(Clone)]
pub enum Place {
    /// Those of the command's profile.
    Profile,
    /// None; or with a name, those of the tabs that have the same name.
    Incognito(Option<String>),
    Session(Arc<Session>),
}

/// Lets the browser, which knows nothing of the store, read and write a profile.
struct StoredProfile(Profile);

impl Keeper for StoredProfile {
    fn read(&self, group: &str) -> Result<Parts> {
        self.0.read(group)
    }

    fn write(&self, edits: &[Edit]) -> Result<()> {
        self.0.write(edits)
    }
}

impl Call {
    pub async fn store(&self) -> Result<Arc<Store>> {
        self.daemon.vault.open(self.job.deadline()).await
    }

    /// The profile that the caller's new tabs use when the command names none.
    pub fn usual_profile(&self) -> String {
        let of_key = self.caller.key().and_then(|key| key.info.terms.use_profile.clone());
        let chosen = || self.daemon.vault.opened().map(|store| store.chosen(&self.caller.owner.name()));
        of_key.or_else(chosen).unwrap_or(DEFAULT_PROFILE.into())
    }

    /// The profile of the tab that the command names, or the profile that it names, or else the usual one.
    pub async fn profile(&self) -> Result<(String, Profile)> {
        let store = self.store().await?;
        let name = match (&self.options.tab, &self.options.profile) {
            (Some(_), _) => self.tab_without_waiting()?.session.profile().map(String::from).ok_or_else(|| {
                let hint = hint!["Leave ", flag("tab"), " out, or give ", flag("profile P"), "."];
                Error::new(Code::Usage, "that tab is incognito, and has no profile", hint)
            })?,
            (None, Some(name)) => name_of("profile", name, "")?,
            (None, None) => self.usual_profile(),
        };
        let profile = store.profile(&name)?;
        self.record.note_profile(&name);
        Ok((name, profile))
    }

    /// The session of `place`, and the turn to open a tab in it. The browser is started if need be.
    pub async fn session(&self, mut place: Place) -> Result<(Arc<Session>, Opening<'_>)> {
        let key_has_no_profile = self.caller.key().is_some_and(|key| key.info.terms.use_profile.is_none());
        if key_has_no_profile && matches!(place, Place::Profile) {
            place = Place::Incognito(None);
        }
        let owner = &self.caller.owner;
        match &place {
            Place::Incognito(None) => owner.check_session("incognito")?,
            Place::Incognito(Some(name)) => owner.check_session(&format!("session:{name}"))?,
            // This unlocks the store before the turn is taken, because unlocking may wait for a person.
            Place::Profile => owner.check_session(&format!("profile:{}", self.profile().await?.0))?,
            Place::Session(_) => {}
        }
        let opening = self.daemon.fleet.opening(&self.daemon.config.settings(), &self.job).await?;
        let session = match place {
            Place::Profile => {
                // The profile is looked up again, because it may have been deleted while this waited for its turn.
                let (name, profile) = self.profile().await?;
                opening.session(Kind::Profile(name, Arc::new(StoredProfile(profile)))).await?
            }
            Place::Incognito(name) => opening.session(Kind::Incognito(name)).await?,
            Place::Session(session) => session,
        };
        Ok((session, opening))
    }

    /// The session of the profile `name`, whichever profile the caller has chosen by now.
    pub async fn session_of_profile(&self, name: &str) -> Result<Arc<Session>> {
        let opening = self.daemon.fleet.opening(&self.daemon.config.settings(), &self.job).await?;
        let profile = self.store().await?.profile(name)?;
        opening.session(Kind::Profile(name.into(), Arc::new(StoredProfile(profile)))).await
    }

    /// Warns the caller if `store` is only in memory.
    pub fn warn_if_unsaved(&self, store: &Store) {
        if let Some(why) = &store.unsaved {
            let warning = hint!["profiles are in memory, and end with the daemon. ", hint(why.clone())];
            self.job.warn(Warning::profile_not_saved(warning));
        }
    }
}
