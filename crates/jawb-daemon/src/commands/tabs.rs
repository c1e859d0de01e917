//! Opening, moving, listing and closing tabs.

use std::sync::Arc;

use jawb_browser::{Go, Tab, parse_url};
use jawb_protocol::commands::{Back, Close, Closed, Forward, Open, Opened, Reload, TabList, Tabs, Wait, Waited};
use jawb_protocol::{Code, Error, Hint, Result, TabInfo, Warning, hint};

use super::http_auth;
use crate::call::{Call, Place, Turn};
use crate::gate;
use crate::handler::Handler;
use crate::state::holds::HoldResult;
use crate::state::owner::Owner;
use crate::state::spare_tabs::SpareTab;

/// A tab that a command has made. It closes when the command ends, however that is, unless it is kept or has a hold.
pub struct NewTab<'a> {
    call: &'a Call,
    to_close: Option<Arc<Tab>>,
}

impl NewTab<'_> {
    /// Makes `tab` the agent's current one, and leaves it open.
    pub fn keep(&mut self, tab: &Tab) {
        self.to_close = None;
        self.call.daemon.fleet.set_current(&self.call.caller.owner, Some(tab.id.clone()));
    }

    /// Leaves the tab, which has run no scripts, to a later `read URL`. Returns whether it could.
    pub fn leave_spare(&mut self) -> bool {
        let Call { daemon, caller, tab_use, .. } = self.call;
        let may_stay = |tab: &mut Arc<Tab>| tab.session.profile().is_some() && !daemon.holds.has_pending_in(&tab.id);
        let Some(tab) = self.to_close.take_if(may_stay) else { return false };
        tab_use.leave_spare(SpareTab::new(tab, caller.owner.clone()));
        daemon.gate.keep_tabs(&daemon.fleet.tabs());
        true
    }
}

/// Whether a command needs a tab that has never been used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blank {
    New,
    NewOrSpare,
}

impl Drop for NewTab<'_> {
    fn drop(&mut self) {
        match self.to_close.take() {
            Some(tab) if self.call.daemon.holds.has_pending_in(&tab.id) => self.keep(&tab),
            Some(tab) => tab.close(),
            None => {}
        }
    }
}

async fn blank_tab(call: &Call, place: Place, blank: Blank) -> Result<Arc<Tab>> {
    let (session, opening) = call.session(place).await?;
    let spares = (blank == Blank::NewOrSpare).then_some(&call.daemon.spare_tabs);
    opening.tab(&session, &call.caller.owner, spares).await
}

pub async fn new_tab(call: &Call, place: Place, blank: Blank) -> Result<(Turn<'_>, NewTab<'_>)> {
    let had_browser = call.daemon.fleet.browser().is_some();
    let tab = match blank_tab(call, place.clone(), blank).await {
        // Opening a tab may be what shows that Chromium is broken. A new one then gets its chance.
        Err(_) if had_browser && call.daemon.fleet.browser().is_none() && !matches!(place, Place::Session(_)) => {
            blank_tab(call, place, blank).await?
        }
        tab => tab?,
    };
    let new = NewTab { call, to_close: Some(tab.clone()) };
    // If the run ended while the tab was made, its end did not close this tab.
    if let Some(run) = call.caller.run() {
        run.check_going()?;
        run.check_time()?;
    }
    if tab.session.profile().is_some() && call.daemon.vault.note_profile_tab() {
        call.warn_if_unsaved(&*call.store().await?);
    }
    call.daemon.gate.keep_tabs(&call.daemon.fleet.tabs());
    Ok((call.take_turn(tab).await, new))
}

/// Finds the tab to open `url` in: the one that the call names, or a new one.
pub async fn tab_for<'a>(call: &'a Call, url: &str, place: Place, blank: Blank) -> Result<(Go, Turn<'a>, NewTab<'a>)> {
    let mut url = parse_url(url)?;
    let credentials = http_auth::take_from_address(call, &mut url);
    let (tab, new) = if call.options.tab.is_some() {
        (call.tab().await?, NewTab { call, to_close: None })
    } else {
        // While the same command is held in an earlier tab, a new tab would only raise a second hold.
        for tab in call.daemon.fleet.tabs_of(&call.caller.owner) {
            call.daemon.gate.check_not_repeated(&tab.id, |earlier| earlier.fingerprint == call.fingerprint)?;
        }
        new_tab(call, place, blank).await?
    };
    if let Some(credentials) = credentials {
        tab.set_credentials(credentials)?;
    }
    Ok((Go::To(url), tab, new))
}

impl Handler for Open {
    fn from_hold(result: HoldResult) -> Option<Opened> {
        result.into_opened()
    }

    async fn run(self, call: &Call) -> Result<Opened> {
        let usage = |message, hint: Hint| Err(Error::new(Code::Usage, message, hint));
        let place = match (self.incognito, self.session) {
            (false, None) => Place::Profile,
            _ if call.options.tab.is_some() => {
                return usage("a tab cannot move to another session", hint!["Leave ", flag("tab"), " out."]);
            }
            _ if call.options.profile.is_some() => {
                return usage(
                    "an incognito tab or a named session has no profile",
                    hint!["Leave ", flag("profile"), " out."],
                );
            }
            (true, None) => Place::Incognito(None),
            (_, Some(name)) if (1..=64).contains(&name.trim().len()) => Place::Incognito(Some(name.trim().into())),
            _ => return usage("a session's name has 1 to 64 bytes", hint!["Give a short name."]),
        };
        let credentials = match &self.auth {
            Some(reference) => Some(http_auth::from_vault(call, reference, &parse_url(&self.url)?).await?),
            None => None,
        };
        let (go, tab, mut new) = tab_for(call, &self.url, place, Blank::New).await?;
        if let Some(credentials) = credentials {
            tab.set_credentials(credentials)?;
        }
        tab.prepare_device(self.viewport.as_deref(), self.color_scheme, &call.job).await?;
        let opened = gate::navigate(call, &tab, go, tab.opened(&call.job)).await?;
        new.keep(&tab);
        Ok(opened)
    }
}

macro_rules! moves {
    ($($command:ident),*) => {$(
        impl Handler for $command {
            async fn run(self, call: &Call) -> Result<Opened> {
                let tab = call.tab().await?;
                if matches!(Go::$command, Go::Reload) && tab.session.has_local_files() {
                    let hint = hint!["this is the folder as it was when it was opened; ", run("open PATH --tab {}", tab.id), " for its changes"];
                    call.job.warn(Warning::not_updated(hint));
                }
                gate::navigate(call, &tab, Go::$command, tab.opened(&call.job)).await
            }

            fn from_hold(result: HoldResult) -> Option<Opened> {
                result.into_opened()
            }
        }
    )*};
}

moves!(Back, Forward, Reload);

impl Handler for Tabs {
    async fn run(self, call: &Call) -> Result<TabList> {
        let current = call.daemon.fleet.current(&call.caller.owner);
        let info = |tab: &Arc<Tab>| {
            let info = TabInfo { current: current.as_ref() == Some(&tab.id), ..tab.info() };
            if call.check_not_handed_over(tab).is_err() {
                TabInfo { url: String::new(), title: "(a person has this tab)".into(), ..info }
            } else {
                info
            }
        };
        Ok(TabList { tabs: call.daemon.fleet.tabs_for(&call.caller.owner).iter().map(info).collect() })
    }
}

impl Handler for Close {
    async fn run(self, call: &Call) -> Result<Closed> {
        let fleet = &call.daemon.fleet;
        let owner = &call.caller.owner;
        // It takes no turn, so that it works on a tab that is stuck.
        let mut tabs = match self.all {
            true if call.options.tab.is_some() => {
                return Err(Error::new(Code::Usage, "--all and --tab do not go together", "Give one of them."));
            }
            true if *owner == Owner::default() => fleet.tabs(),
            true => fleet.tabs_of(owner),
            false => vec![call.tab_without_waiting()?],
        };
        let profile = call.named_profile();
        tabs.retain(|tab| profile.is_none() || tab.session.profile() == profile.as_deref());
        tabs.retain(|tab| call.check_not_handed_over(tab).is_ok());
        for tab in &tabs {
            tab.close();
        }

        if fleet.tab_or_current(None, owner).is_err() {
            fleet.set_current(
                owner,
                fleet.tabs_of(owner).iter().rfind(|tab| !tab.is_closed()).map(|tab| tab.id.clone()),
            );
        }
        for tab in &tabs {
            call.save(tab.clone()).await;
        }
        Ok(Closed { closed: tabs.iter().map(|tab| tab.id.clone()).collect(), current: fleet.current(owner) })
    }
}

impl Handler for Wait {
    async fn run(self, call: &Call) -> Result<Waited> {
        let mut tab = call.tab().await?;
        tab.let_others_pass();
        call.record.note_values(self.target.is_none().then(|| self.condition.clone()));
        let waited = tab.wait(&self, &call.job).await?;
        gate::examine(&call.daemon, &tab, gate::Depth::Signs).await;
        Ok(waited)
    }
}
