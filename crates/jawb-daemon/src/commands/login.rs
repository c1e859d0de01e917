//! `login`: a person signs in through a real window.
//!
//! The window is in a browser of its own, which starts from the profile as it is saved. Agents go on using the profile
//! meanwhile, so what the window changes is kept as a draft, and added to the profile when the window closes.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;
use std::time::Duration;

use jawb_browser::{Browser, Go, Keeper, Kind, Session, parse_url};
use jawb_protocol::commands::{Login, Tally};
use jawb_protocol::state::{COOKIES, Cookie, Edit, Parts};
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Result, Warning};
use jawb_store::Profile;
use parking_lot::Mutex;
use tokio::time::{Instant, sleep};

use super::storage::catch_up;
use crate::call::Call;
use crate::handler::Handler;
use crate::{approval, gate};

/// A person may quit the browser, which then answers nothing, so the draft is brought up to date this often.
const SAVE_EVERY: Duration = Duration::from_millis(400);
/// The window is closed this long before the deadline, so that what it has can still be saved.
const FOR_SAVING: Duration = Duration::from_secs(10);

/// A profile with changes that have not been made to it yet.
struct Draft {
    profile: Profile,
    /// By group and part.
    edits: Mutex<BTreeMap<(String, String), Option<String>>>,
}

impl Keeper for Draft {
    fn read(&self, group: &str) -> Result<Parts> {
        let mut parts = self.profile.read(group)?;
        for ((_, part), json) in self.edits.lock().iter().filter(|((edited, _), _)| edited == group) {
            match json {
                Some(json) => parts.insert(part.clone(), json.clone()),
                None => parts.remove(part),
            };
        }
        Ok(parts)
    }

    fn write(&self, edits: &[Edit]) -> Result<()> {
        let keyed = edits.iter().map(|edit| ((edit.group.clone(), edit.part.clone()), edit.json.clone()));
        self.edits.lock().extend(keyed);
        Ok(())
    }
}

impl Draft {
    fn cookies(&self) -> Result<Vec<Cookie>> {
        Ok(Cookie::list(&self.read(COOKIES)?).unwrap_or_default())
    }

    fn has_edited_cookies(&self) -> bool {
        self.edits.lock().keys().any(|(group, _)| group == COOKIES)
    }

    fn storage_edits(&self) -> Vec<Edit> {
        let edits = self.edits.lock().clone().into_iter().filter(|((group, _), _)| group != COOKIES);
        edits.map(|((group, part), json)| Edit { group, part, json }).collect()
    }
}

impl Handler for Login {
    async fn run(self, call: &Call) -> Result<Tally> {
        let url = parse_url(&self.url)?;
        if let Some(name) = self.display.keys().find(|name| !Self::DISPLAY_VARIABLES.contains(&name.as_str())) {
            let hint = format!("Give only {}.", Self::DISPLAY_VARIABLES.join(", "));
            return Err(Error::new(Code::Usage, format!("{} is no display's variable", excerpt(name)), hint));
        }
        let (name, profile) = call.profile().await?;
        call.warn_if_unsaved(&*call.store().await?);
        // Whoever has the window has every login of the profile.
        approval::verify_user(&call.daemon, &format!("jawb: open a window with the logins of profile {name}")).await?;
        catch_up(call, &name).await?;
        let draft = Arc::new(Draft { profile, edits: Mutex::default() });
        let cookies_before = draft.cookies()?;

        let settings = call.daemon.config.settings();
        let browser = call.daemon.fleet.start_for_person(&settings, self.display.into_iter().collect()).await?;
        let session = browser.session(Kind::Profile(name.clone(), draft.clone())).await?;
        let tab = browser.open_tab(&session).await?;
        tab.focus_page();
        // The page may ask the person for a password before it loads, so the window is watched from the start.
        let opening = async {
            if let Err(error) = gate::navigate(call, &tab, Go::To(url), async { Ok(()) }).await
                && error.code != Code::ConfirmationRequired
                && !tab.is_closed()
                && browser.pid().is_some()
                && tab.document() <= 1
            {
                return error;
            }
            std::future::pending().await
        };
        tokio::select! {
            error = opening => return Err(error),
            () = until_closed(call, &browser, &session) => {}
        }
        browser.kill();
        add_to_profile(call, name, &draft, &cookies_before).await
    }
}

/// Keeps the draft up to date until the last window has closed, the caller has gone or the time is nearly up.
async fn until_closed(call: &Call, browser: &Browser, session: &Session) {
    loop {
        sleep(SAVE_EVERY).await;
        let tabs = browser.tabs();
        let is_late = Instant::now() + FOR_SAVING > call.job.deadline();
        let is_over = tabs.is_empty() || browser.pid().is_none() || call.is_abandoned() || is_late;
        let saved = tokio::time::timeout(FOR_SAVING / 2, session.save(None, &tabs)).await;
        if is_over {
            for warning in saved.ok().and_then(Result::ok).unwrap_or_default() {
                call.job.warn(warning);
            }
            if is_late {
                call.job.warn(Warning::truncated("the time was up, so the window was closed"));
            }
            return;
        }
    }
}

/// Makes the window's own changes to the profile, and leaves what agents have changed meanwhile.
async fn add_to_profile(call: &Call, profile: String, draft: &Draft, before: &[Cookie]) -> Result<Tally> {
    let after = if draft.has_edited_cookies() { draft.cookies()? } else { before.to_vec() };
    let changed: Vec<_> = after.iter().filter(|cookie| !before.contains(cookie)).cloned().collect();
    let has = |cookies: &[Cookie], cookie: &Cookie| cookies.iter().any(|other| other.identity() == cookie.identity());
    let edits = draft.storage_edits();
    let session = call.session_of_profile(&profile).await?;
    session.change_cookies(|cookie| has(before, cookie) && !has(&after, cookie), &changed).await?;
    session.change_storage(&edits).await?;
    let origins: HashSet<_> = edits.iter().map(|edit| &edit.group).collect();
    Ok(Tally { done: "saved".into(), profile, cookies: changed.len(), origins: origins.len() })
}
