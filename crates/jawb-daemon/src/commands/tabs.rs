//! Opening, moving, listing and closing tabs.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use jawb_browser::{Go, Tab, parse_url};
use jawb_protocol::commands::{Back, Close, Closed, Forward, Open, Opened, Reload, TabList, Tabs, Wait, Waited};
use jawb_protocol::{Class, Code, Error, Result, TabInfo};

use crate::call::{Call, Turn};
use crate::fleet::Place;
use crate::gate;
use crate::pipeline::Handler;

/// A tab that a command has made. It closes when the command ends, however that is, unless it is kept or has a hold.
pub struct NewTab<'a>(&'a Call, Option<Arc<Tab>>);

impl NewTab<'_> {
    /// Makes `tab` the agent's current one, and leaves it open.
    pub fn keep(&mut self, tab: &Tab) {
        self.1 = None;
        self.0.daemon.fleet.set_current(&self.0.caller.agent, Some(tab.id.clone()));
    }
}

impl Drop for NewTab<'_> {
    fn drop(&mut self) {
        match self.1.take() {
            Some(tab) if self.0.daemon.ledger.holds_any(&tab.id) => self.keep(&tab),
            Some(tab) => tab.close(),
            None => {}
        }
    }
}

pub async fn new_tab(call: &Call, place: Place) -> Result<(Turn, NewTab<'_>)> {
    let (session, opening) = call.session(place).await?;
    let tab = opening.tab(&session, &call.caller.agent).await?;
    drop(opening);
    let new = NewTab(call, Some(tab.clone()));
    // A run that ended while the tab was made has not closed it.
    call.in_run(|run| run.check_going().and(run.check_time()))?;
    if session.profile().is_some() && !call.daemon.vault.warned.swap(true, Ordering::SeqCst) {
        call.warn_if_unsaved(&*call.store().await?);
    }
    let open = call.daemon.fleet.tabs();
    call.daemon.ledger.change(|books| books.prune(&open));
    Ok((call.take_turn(tab).await, new))
}

/// `url`, if the command may go there for something of this `class`.
pub fn destination(call: &Call, url: &str, class: Class) -> Result<url::Url> {
    let url = parse_url(url)?;
    call.note_url(url.as_str());
    call.raise_class(class);
    call.check_url(url.as_str())?;
    call.daemon.egress.check_url(url.as_str())?;
    call.pass(class, Some(url.as_str()), None).map(|_| url)
}

/// Checks `url`, and finds the tab to open it in: the one that the call names, or a new one.
pub async fn tab_for<'a>(call: &'a Call, url: &str, place: Place) -> Result<(Go, Turn, NewTab<'a>)> {
    let url = destination(call, url, Class::Navigate)?;
    if call.options.tab.is_some() {
        return Ok((Go::To(url), call.tab().await?, NewTab(call, None)));
    }
    call.daemon.ledger.check_repeat(&call.daemon.fleet.tabs_of(&call.caller.agent), &call.fingerprint)?;
    new_tab(call, place).await.map(|(tab, new)| (Go::To(url), tab, new))
}

impl Handler for Open {
    const CLASS: Class = Class::Navigate;

    async fn run(self, call: &Call) -> Result<Opened> {
        let usage = |message, hint| Err(Error::new(Code::Usage, message, hint));
        let place = match (self.incognito, self.session) {
            (false, None) => Place::Profile,
            _ if call.options.tab.is_some() => {
                return usage("a tab cannot move to another session", "Leave --tab out.");
            }
            _ if call.options.profile.is_some() => {
                return usage("an incognito tab or a named session has no profile", "Leave --profile out.");
            }
            (true, None) => Place::Incognito(None),
            (_, Some(name)) if (1..=64).contains(&name.trim().len()) => Place::Incognito(Some(name.trim().into())),
            _ => return usage("a session's name has 1 to 64 bytes", "Give a short name."),
        };
        let (go, tab, mut new) = tab_for(call, &self.url, place).await?;
        tab.prepare_device(self.viewport.as_deref(), self.color_scheme, &call.job).await?;
        let opened = gate::navigate(call, &tab, go, tab.opened(&call.job)).await?;
        new.keep(&tab);
        Ok(opened)
    }
}

macro_rules! moves {
    ($($command:ident),*) => {$(
        impl Handler for $command {
            const CLASS: Class = Class::Navigate;

            async fn run(self, call: &Call) -> Result<Opened> {
                let tab = call.tab().await?;
                gate::navigate(call, &tab, Go::$command, tab.opened(&call.job)).await
            }
        }
    )*};
}

moves!(Back, Forward, Reload);

impl Handler for Tabs {
    const CLASS: Class = Class::Read;

    async fn run(self, call: &Call) -> Result<TabList> {
        let current = call.daemon.fleet.current(&call.caller.agent);
        let info = |tab: &Arc<Tab>| {
            let info = TabInfo { current: current.as_ref() == Some(&tab.id), ..tab.info() };
            if call.is_kept_from(tab) {
                TabInfo { url: String::new(), title: "(a person has this tab)".into(), ..info }
            } else {
                info
            }
        };
        Ok(TabList {
            tabs: call
                .daemon
                .fleet
                .tabs()
                .iter()
                .filter(|tab| call.caller.owns(&call.daemon, &tab.id))
                .map(info)
                .collect(),
        })
    }
}

impl Handler for Close {
    const CLASS: Class = Class::Navigate;

    async fn run(self, call: &Call) -> Result<Closed> {
        let (fleet, agent) = (&call.daemon.fleet, call.caller.agent.as_str());
        // It takes no turn, so that it works on a tab that is stuck.
        let mut tabs = match self.all {
            true if call.options.tab.is_some() => {
                return Err(Error::new(Code::Usage, "--all and --tab do not go together", "Give one of them."));
            }
            true if agent.is_empty() => fleet.tabs(),
            true => fleet.tabs_of(agent),
            false => vec![call.find_tab()?],
        };
        let profile = call.options.profile.as_ref().map(|name| name.trim().to_lowercase());
        tabs.retain(|tab| profile.is_none() || tab.session.profile() == profile.as_deref());
        tabs.retain(|tab| !call.is_kept_from(tab));
        let own = fleet.tabs_of(agent);
        tabs.iter().for_each(|tab| tab.close());

        if fleet.tab(None, agent).is_err() {
            fleet.set_current(agent, own.iter().rfind(|tab| !tab.is_closed()).map(|tab| tab.id.clone()));
        }
        for tab in &tabs {
            call.save(tab.clone()).await;
        }
        Ok(Closed { closed: tabs.iter().map(|tab| tab.id.clone()).collect(), current: fleet.current(agent) })
    }
}

impl Handler for Wait {
    const CLASS: Class = Class::Read;

    async fn run(self, call: &Call) -> Result<Waited> {
        let tab = call.tab().await?.tab.clone();
        call.note_values(self.target.is_none().then(|| self.condition.clone()));
        let waited = tab.wait(&self, &call.job).await?;
        gate::look(&call.daemon, &tab, false).await;
        Ok(waited)
    }
}
