//! The browser's life, its sessions, and which tab is whose.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use jawb_browser::{Browser, Guard, Kind, Launch, Session, Tab};
use jawb_policy::settings::Settings;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Result, TabId, limit};
use parking_lot::Mutex;

const IDLE_EXIT: Duration = Duration::from_secs(300);

/// Which cookies a new tab has.
pub enum Place {
    /// Those of the command's profile.
    Profile,
    /// None, or with a name those of the tabs that have the same.
    Incognito(Option<String>),
    Session(Arc<Session>),
}

#[derive(Default)]
struct Running {
    browser: Option<Arc<Browser>>,
    profiles: HashMap<String, Arc<Session>>,
    /// The agent that opened each tab.
    owners: HashMap<TabId, String>,
    current: HashMap<String, TabId>,
    last_opened: Option<Instant>,
}

pub struct Fleet {
    guard: Arc<dyn Guard>,
    scratch: PathBuf,
    running: Mutex<Running>,
    /// Held while a tab is made, so that one browser starts, and a session is made once.
    opening: tokio::sync::Mutex<()>,
}

/// The running browser, for as long as it is the caller's turn to open a session or a tab in it.
pub struct Opening<'a> {
    fleet: &'a Fleet,
    browser: Arc<Browser>,
    _turn: tokio::sync::MutexGuard<'a, ()>,
}

impl Opening<'_> {
    /// The session of this profile or name, which is made if there is none.
    pub async fn session(&self, kind: Kind) -> Result<Arc<Session>> {
        let known = match &kind {
            Kind::Profile(name, _) => self.fleet.running.lock().profiles.get(name).cloned(),
            Kind::Incognito(name) => {
                let sharing = self.browser.tabs().into_iter().find(|tab| name.is_some() && tab.info().session == *name);
                sharing.map(|tab| tab.session.clone())
            }
        };
        let session = match known {
            Some(session) => session,
            None => self.browser.session(kind).await?,
        };
        self.fleet.running.lock().profiles.extend(session.profile().map(|name| (name.into(), session.clone())));
        Ok(session)
    }

    /// Opens a blank tab for `agent`.
    pub async fn tab(&self, session: &Session, agent: &str) -> Result<Arc<Tab>> {
        let tabs = self.browser.tabs();
        if tabs.len() >= limit::TABS {
            let message = format!("{} tabs are open, which is the limit", limit::TABS);
            return Err(Error::new(Code::Limit, message, "Close some with `jawb close --tab T`."));
        }
        let tab = self.browser.open_tab(session).await?;
        let mut running = self.fleet.running.lock();
        running.owners.retain(|id, _| tabs.iter().any(|tab| tab.id == *id || tab.opener.as_ref() == Some(id)));
        running.owners.insert(tab.id.clone(), agent.into());
        Ok(tab)
    }
}

/// The Chromium that the settings, `JAWB_CHROME` or the machine offer.
pub fn find_chromium(settings: &Settings) -> Result<PathBuf> {
    let variable = std::env::var_os("JAWB_CHROME").filter(|path| !path.is_empty()).map(PathBuf::from);
    let source = if settings.browser_path.is_some() { "browser.path" } else { "JAWB_CHROME" };
    let configured = settings.browser_path.clone().or(variable);
    jawb_os::find_chromium(configured.as_deref()).ok_or_else(|| {
        let (message, hint) = match configured {
            Some(path) => (
                format!("{source} names {}, which is not a program", path.display()),
                format!("Correct {source}, then run `jawb daemon restart`."),
            ),
            None => (
                "no Chromium was found".into(),
                "Install it (`apt install chromium`), or set JAWB_CHROME and run `jawb daemon restart`.".into(),
            ),
        };
        Error::new(Code::BrowserUnavailable, message, hint).reason("not_found")
    })
}

impl Fleet {
    pub fn new(guard: Arc<dyn Guard>, scratch: PathBuf) -> Self {
        // What a killed daemon's Chromium left.
        let _ = jawb_os::remove_scratch(&scratch);
        Self { guard, scratch, running: Mutex::default(), opening: tokio::sync::Mutex::default() }
    }

    /// The browser, if it is running.
    pub fn browser(&self) -> Option<Arc<Browser>> {
        self.running.lock().browser.clone().filter(|browser| browser.pid().is_some())
    }

    pub fn tabs(&self) -> Vec<Arc<Tab>> {
        self.running.lock().browser.as_ref().map(|browser| browser.tabs()).unwrap_or_default()
    }

    /// The profiles that the browser has.
    pub fn profiles(&self) -> Vec<Arc<Session>> {
        self.browser().map(|_| self.running.lock().profiles.values().cloned().collect()).unwrap_or_default()
    }

    /// Waits for its turn to open something, and gives the browser, which is started if need be.
    pub async fn opening(&self, settings: &Settings) -> Result<Opening<'_>> {
        let _turn = self.opening.lock().await;
        self.running.lock().last_opened = Some(Instant::now());
        if !self.adopt_launch(settings) {
            let message = "browser.path or browser.headed has changed, and the browser that is running has open tabs";
            return Err(Error::new(Code::Config, message, "Run `jawb close --all` or `jawb daemon restart`."));
        }
        let browser = match self.browser() {
            Some(browser) => browser,
            None => self.start(settings).await?,
        };
        Ok(Opening { fleet: self, browser, _turn })
    }

    /// Runs `delete` and ends the session of a profile, unless that has a tab.
    pub async fn end_profile(&self, name: &str, delete: impl FnOnce() -> Result<()>) -> Result<()> {
        let _opening = self.opening.lock().await;
        let is_live = |tab: &&Arc<Tab>| tab.session.profile() == Some(name);
        if let Some(tab) = self.tabs().iter().find(is_live) {
            let hint = format!("Close it with `jawb close --tab {}`; `jawb tabs` lists any others.", tab.id);
            return Err(
                Error::new(Code::Usage, format!("the profile {name} has a tab open"), hint).reason("profile_in_use")
            );
        }
        delete().map(|()| drop(self.running.lock().profiles.remove(name)))
    }

    async fn start(&self, settings: &Settings) -> Result<Arc<Browser>> {
        self.stop();
        let path = find_chromium(settings)?;
        let launch = Launch {
            scratch: jawb_os::scratch_for(&path, &self.scratch),
            path,
            headed: settings.headed,
            trusted_key: crate::egress::own_key(),
        };
        let browser = Arc::new(Browser::start(launch, self.guard.clone()).await?);
        tracing::info!("started {}", browser.version());
        self.running.lock().browser = Some(browser.clone());
        Ok(browser)
    }

    /// Whether the next tab will be in a browser that has these settings. An idle one that has others is stopped.
    pub fn adopt_launch(&self, settings: &Settings) -> bool {
        let differs = |launch: &Launch| {
            launch.headed != settings.headed || find_chromium(settings).ok().as_ref() != Some(&launch.path)
        };
        let Some(browser) = self.browser().filter(|browser| differs(browser.launch())) else { return true };
        browser.tabs().is_empty().then(|| self.stop()).is_some()
    }

    /// Kills the browser.
    pub fn stop(&self) {
        let browser = self.running.lock().browser.take();
        browser.inspect(|browser| browser.kill());
        self.running.lock().profiles.clear();
    }

    /// Stops the browser whenever it has had no tabs for a while. It never returns.
    pub async fn retire_when_idle(&self) {
        let mut used = Instant::now();
        loop {
            tokio::time::sleep(Duration::from_secs(5)).await;
            let _opening = self.opening.lock().await;
            if !self.tabs().is_empty() {
                used = Instant::now();
            } else if used.max(self.running.lock().last_opened.unwrap_or(used)).elapsed() >= IDLE_EXIT {
                self.stop();
            }
        }
    }

    /// The tab that is asked for, or else the agent's current one.
    pub fn tab(&self, asked: Option<&TabId>, agent: &str) -> Result<Arc<Tab>> {
        let Some(id) = asked.cloned().or_else(|| self.current(agent)) else {
            let hint = "Run `jawb open URL`, or give --tab T.";
            return Err(Error::new(Code::NotFound, "this agent has no tab open", hint).reason("no_tab"));
        };
        self.tabs().into_iter().find(|tab| tab.id == id).ok_or_else(|| {
            let message = format!("no tab {} is open", excerpt(id.as_str()));
            Error::new(Code::NotFound, message, "Run `jawb tabs` to see the open ones.").reason("unknown_tab")
        })
    }

    pub fn current(&self, agent: &str) -> Option<TabId> {
        self.running.lock().current.get(agent).cloned()
    }

    pub fn set_current(&self, agent: &str, tab: Option<TabId>) {
        let current = &mut self.running.lock().current;
        let _ = match tab {
            Some(tab) => current.insert(agent.into(), tab),
            None => current.remove(agent),
        };
    }

    /// The tabs that `agent` opened, and those that their pages did.
    pub fn tabs_of(&self, agent: &str) -> Vec<Arc<Tab>> {
        self.owned().into_iter().filter_map(|(tab, owner)| (owner? == agent).then_some(tab)).collect()
    }

    /// The agent that opened `tab`, or the page that opened it.
    pub fn owner_of(&self, tab: &TabId) -> Option<String> {
        self.owned().into_iter().find(|(own, _)| own.id == *tab)?.1
    }

    /// Each tab with its agent.
    pub fn owned(&self) -> Vec<(Arc<Tab>, Option<String>)> {
        let tabs = self.tabs();
        let owners = &mut self.running.lock().owners;
        for tab in &tabs {
            if let Some(owner) = tab.opener.as_ref().and_then(|opener| owners.get(opener)).cloned() {
                owners.insert(tab.id.clone(), owner);
            }
        }
        tabs.into_iter().map(|tab| (tab.clone(), owners.get(&tab.id).cloned())).collect()
    }
}
