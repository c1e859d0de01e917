//! Joins the browser's profile sessions to the store: after each command, now and then, and before the daemon stops.

use std::sync::Arc;
use std::time::Duration;

use jawb_browser::{Keeper, Kind, Session, Tab};
use jawb_protocol::state::{Edit, Parts};
use jawb_protocol::{Code, Error, Result, Warning};
use jawb_store::{Profile, Store};
use tokio::time::Instant;

use crate::Daemon;
use crate::call::Call;
use crate::fleet::{Opening, Place};
use crate::vault::name_of;

/// What a page changes by itself, while no command runs, is saved this often.
const EVERY: Duration = Duration::from_secs(5);
/// Saving may take this long even when a command's time has run out, or the daemon is stopping.
const AT_LEAST: Duration = Duration::from_secs(5);

struct Kept(Profile);

impl Keeper for Kept {
    fn read(&self, group: &str) -> Result<Parts> {
        self.0.read(group)
    }

    fn write(&self, edits: &[Edit]) -> Result<()> {
        self.0.write(edits)
    }
}

impl Daemon {
    async fn save_all(&self) {
        let (sessions, tabs) = (self.fleet.profiles(), self.fleet.tabs());
        // What fails stays unsaved, and the next command tries again and says why.
        futures_util::future::join_all(sessions.iter().map(|session| session.save(None, &tabs)).collect::<Vec<_>>())
            .await;
    }

    /// It never returns.
    pub async fn save_now_and_then(&self) {
        loop {
            tokio::time::sleep(EVERY).await;
            self.save_all().await;
        }
    }

    /// Saves, and stops the browser.
    pub async fn wind_down(&self) {
        let _ = tokio::time::timeout(AT_LEAST, self.save_all()).await;
        self.fleet.stop();
    }
}

impl Call {
    /// The profile that the command names, or that its tab is of, or that its agent has chosen.
    pub async fn profile(&self) -> Result<(String, Profile)> {
        let store = self.store().await?;
        let name = match (&self.options.tab, &self.options.profile) {
            (Some(_), _) => self.find_tab()?.session.profile().map(String::from).ok_or_else(|| {
                Error::new(
                    Code::Usage,
                    "that tab is incognito, and has no profile",
                    "Leave --tab out, or give --profile P.",
                )
            })?,
            (None, Some(name)) => name_of("profile", name, "")?,
            (None, None) => self
                .caller
                .key
                .as_ref()
                .and_then(|key| key.info.terms.use_profile.clone())
                .unwrap_or_else(|| store.chosen(&self.caller.agent)),
        };
        let profile = store.profile(&name)?;
        self.step.lock().profile = Some(name.clone());
        Ok((name, profile))
    }

    /// The session of `place`, and the turn to open a tab in it. The browser is started if need be.
    pub async fn session(&self, place: Place) -> Result<(Arc<Session>, Opening<'_>)> {
        let has_none = self.caller.key.as_ref().is_some_and(|key| key.info.terms.use_profile.is_none());
        let place = if has_none && matches!(place, Place::Profile) { Place::Incognito(None) } else { place };
        match &place {
            Place::Incognito(None) => self.check_session("incognito")?,
            Place::Incognito(Some(name)) => self.check_session(&format!("session:{name}"))?,
            Place::Profile | Place::Session(_) => {}
        }
        if matches!(place, Place::Profile) {
            // Unlocking may wait for a person, and must not hold up other tabs.
            let (name, _) = self.profile().await?;
            self.check_session(&format!("profile:{name}"))?;
        }
        let opening = self.daemon.fleet.opening(&self.daemon.settings()).await?;
        let kind = match place {
            Place::Profile => {
                self.profile().await.map(|(name, profile)| Kind::Profile(name, Arc::new(Kept(profile))))?
            }
            Place::Incognito(name) => Kind::Incognito(name),
            Place::Session(session) => return Ok((session, opening)),
        };
        Ok((opening.session(kind).await?, opening))
    }

    /// Says so if `store` is only in memory.
    pub fn warn_if_unsaved(&self, store: &Store) {
        let warning =
            |why| Warning::profile_not_saved(format!("profiles are in memory, and end with the daemon. {why}"));
        store.unsaved.iter().for_each(|why| self.job.warn(warning(why)));
    }

    /// Begins to save a tab to which this command will do nothing more, so that the rest of its work goes on meanwhile.
    pub fn begin_saving(&self, tab: Arc<Tab>) {
        let tabs = self.daemon.fleet.tabs();
        let saves = tab.session.profile().is_some();
        *self.saving.lock() = saves.then(|| tokio::spawn(async move { tab.session.save(Some(&tab), &tabs).await }));
    }

    /// Saves what `tab` may have changed. The command has happened by now, so a failure is a warning.
    pub async fn save(&self, tab: Arc<Tab>) {
        if self.saving.lock().is_none() {
            self.begin_saving(tab);
        }
        let Some(saving) = self.saving.lock().take() else { return };
        let warnings = match tokio::time::timeout_at(self.job.deadline().max(Instant::now() + AT_LEAST), saving).await {
            Ok(Ok(Ok(warnings))) => warnings,
            Ok(Ok(Err(Error { message, hint, .. }))) => {
                vec![Warning::profile_not_saved(format!("the latest logins are not saved yet: {message}. {hint}"))]
            }
            _ => vec![Warning::profile_not_saved("the latest logins are still being saved")],
        };
        warnings.into_iter().for_each(|warning| self.job.warn(warning));
    }
}
