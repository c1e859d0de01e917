//! The browser's life, its sessions, and which tab is whose.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use jawb_browser::{Browser, Guard, Job, Kind, Launch, Session, Tab, Windows};
use jawb_policy::settings::Settings;
use jawb_protocol::text::excerpt;
use jawb_protocol::{Code, Error, Reason, Result, TabId, Warning, hint, limit};
use parking_lot::Mutex;

use super::owner::Owner;
use super::spare_tabs::SpareTabs;

/// The browser is stopped once it has had no tabs for this long.
const IDLE_EXIT: Duration = Duration::from_secs(300);
/// What pages change by themselves, while no command runs, is saved this often.
const SAVE_EVERY: Duration = Duration::from_secs(5);
const FOR_THE_LAST_SAVE: Duration = Duration::from_secs(5);
const PERSONS_SCRATCH: &str = "browser-login";

pub struct Fleet {
    guard: Arc<dyn Guard>,
    scratch: PathBuf,
    running: Mutex<Running>,
    /// Held while a tab is being made, so that only one browser starts and each session is made once.
    opening: tokio::sync::Mutex<()>,
}

#[derive(Default)]
struct Running {
    browser: Option<Arc<Browser>>,
    /// The browser of `jawb login`, while a person has its window.
    persons_browser: Weak<Browser>,
    profiles: HashMap<String, Arc<Session>>,
    /// The owner of each tab that a command opened. An entry stays while any popup that descends from the tab is open.
    owners: HashMap<TabId, Owner>,
    current_tabs: HashMap<Owner, TabId>,
    last_opened: Option<Instant>,
    /// Whether the data directory has gone. The scratch folder may then be another daemon's.
    is_abandoned: bool,
}

/// The tab that a command opened, and that `tab` is or descends from.
fn first_ancestor(tab: &Tab) -> &TabId {
    tab.openers.last().unwrap_or(&tab.id)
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
        let existing = match &kind {
            Kind::Profile(name, _) => self.fleet.running.lock().profiles.get(name).cloned(),
            Kind::Incognito(None) => None,
            Kind::Incognito(name) => {
                self.browser.tabs().iter().find(|tab| tab.info().session == *name).map(|tab| tab.session.clone())
            }
        };
        if let Some(session) = existing {
            return Ok(session);
        }
        let session = self.browser.session(kind).await?;
        if let Some(name) = session.profile() {
            self.fleet.running.lock().profiles.insert(name.into(), session.clone());
        }
        Ok(session)
    }

    /// Opens a blank tab for `owner`, or takes one of `spares`.
    pub async fn tab(&self, session: &Session, owner: &Owner, spares: Option<&SpareTabs>) -> Result<Arc<Tab>> {
        if self.browser.tabs().len() >= limit::TABS {
            let message = format!("{} tabs are open, which is the limit", limit::TABS);
            return Err(Error::new(Code::Limit, message, hint!["Close some with ", command("close --tab T"), "."]));
        }
        let tab = match spares.and_then(|spares| spares.take(session, owner)) {
            Some(spare) => spare,
            None => self.browser.open_tab(session).await?,
        };
        tab.set_spare(false);
        let open = self.browser.tabs();
        let owners = &mut self.fleet.running.lock().owners;
        owners.retain(|id, _| open.iter().any(|tab| first_ancestor(tab) == id));
        owners.insert(tab.id.clone(), owner.clone());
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
                hint!["Correct {source}, then ", run("daemon restart"), "."],
            ),
            None => (
                "no Chromium was found".into(),
                hint!["Install it (`apt install chromium`), or set JAWB_CHROME and ", run("daemon restart"), "."],
            ),
        };
        Error::new(Code::BrowserUnavailable, message, hint).with_reason(Reason::NotFound)
    })
}

fn windows_of(settings: &Settings) -> Windows {
    if settings.headed { Windows::Shown } else { Windows::None }
}

fn launch_for(settings: &Settings, windows: Windows, scratch: &Path) -> Result<Launch> {
    let path = find_chromium(settings)?;
    Ok(Launch {
        scratch: jawb_os::scratch_for(&path, scratch),
        path,
        windows,
        third_party_cookies: settings.third_party_cookies,
        trusted_key: jawb_egress::own_key(),
    })
}

impl Fleet {
    pub fn new(guard: Arc<dyn Guard>, scratch: PathBuf) -> Self {
        // The Chromium of a daemon that was killed may have left files here.
        let _ = jawb_os::remove_scratch(&scratch);
        let _ = jawb_os::remove_scratch(&scratch.with_file_name(PERSONS_SCRATCH));
        Self { guard, scratch, running: Mutex::default(), opening: tokio::sync::Mutex::default() }
    }

    /// The browser, if it is running.
    pub fn browser(&self) -> Option<Arc<Browser>> {
        self.running.lock().browser.clone().filter(|browser| browser.pid().is_some())
    }

    /// The agents' browser and that of a person's window, even if they have died.
    pub fn all_browsers(&self) -> Vec<Arc<Browser>> {
        let running = self.running.lock();
        running.browser.clone().into_iter().chain(running.persons_browser.upgrade()).collect()
    }

    /// The open tabs. Those of a browser that has died are among them, so that their commands can say so.
    pub fn tabs(&self) -> Vec<Arc<Tab>> {
        self.all_browsers().iter().flat_map(|browser| browser.tabs()).collect()
    }

    /// The sessions of the profiles that the browser has.
    pub fn profiles(&self) -> Vec<Arc<Session>> {
        if self.browser().is_none() {
            return Vec::new();
        }
        self.running.lock().profiles.values().cloned().collect()
    }

    /// Waits for the turn to open something, and starts the browser if need be. `job` is warned if that replaces one with tabs.
    pub async fn opening(&self, settings: &Settings, job: &Job) -> Result<Opening<'_>> {
        let turn = self.opening.lock().await;
        self.check_not_abandoned()?;
        self.running.lock().last_opened = Some(Instant::now());
        if !self.adopt_launch(settings) {
            let message = "a setting of the browser has changed, and the browser that is running has open tabs";
            return Err(Error::new(
                Code::Config,
                message,
                hint![run("close --all"), " or ", command("daemon restart"), "."],
            ));
        }
        if let Some(browser) = self.browser() {
            browser.check_health().await;
        }
        let browser = match self.browser() {
            Some(browser) => browser,
            None => {
                self.warn_of_lost_tabs(job);
                self.start(settings).await?
            }
        };
        Ok(Opening { fleet: self, browser, _turn: turn })
    }

    fn warn_of_lost_tabs(&self, job: &Job) {
        let dead = self.running.lock().browser.clone();
        let Some(dead) = dead.filter(|browser| !browser.tabs().is_empty()) else { return };
        let cause = dead.fault().unwrap_or("Chromium exited");
        job.warn(Warning::tab_closed(format!(
            "{cause}, so jawb starts a new Chromium; the earlier tabs and incognito sessions have ended, and a profile has what its last finished command stored"
        )));
    }

    /// Runs `delete` and ends the session of a profile, unless that profile has a tab.
    pub async fn end_profile(&self, name: &str, delete: impl FnOnce() -> Result<()>) -> Result<()> {
        let _opening = self.opening.lock().await;
        if let Some(tab) = self.tabs().iter().find(|tab| tab.session.profile() == Some(name)) {
            let hint =
                hint!["Close it with ", command("close --tab {}", tab.id), "; ", command("tabs"), " lists any others."];
            let error = Error::new(Code::Usage, format!("the profile {name} has a tab open"), hint);
            return Err(error.with_reason(Reason::ProfileInUse));
        }
        delete()?;
        self.running.lock().profiles.remove(name);
        Ok(())
    }

    async fn start(&self, settings: &Settings) -> Result<Arc<Browser>> {
        self.stop();
        let launch = launch_for(settings, windows_of(settings), &self.scratch)?;
        let browser = Arc::new(Browser::start(launch, self.guard.clone()).await?);
        tracing::info!("started {}", browser.version());
        self.running.lock().browser = Some(browser.clone());
        Ok(browser)
    }

    /// Starts a second browser, whose windows are a person's own. It ends when the result is dropped.
    pub async fn start_for_person(&self, settings: &Settings, display: Vec<(String, String)>) -> Result<Arc<Browser>> {
        let _opening = self.opening.lock().await;
        self.check_not_abandoned()?;
        if self.running.lock().persons_browser.strong_count() > 0 {
            let hint = "Close that window first.";
            return Err(Error::new(Code::Usage, "a window for signing in is open already", hint));
        }
        let launch = launch_for(settings, Windows::ForPerson(display), &self.scratch.with_file_name(PERSONS_SCRATCH))?;
        let browser = Arc::new(Browser::start(launch, self.guard.clone()).await?);
        self.running.lock().persons_browser = Arc::downgrade(&browser);
        Ok(browser)
    }

    /// Returns whether the next tab will be in a browser with these settings. An idle browser with others is stopped.
    pub fn adopt_launch(&self, settings: &Settings) -> bool {
        let Some(browser) = self.browser() else { return true };
        let launch = browser.launch();
        let is_alike =
            launch.windows == windows_of(settings) && launch.third_party_cookies == settings.third_party_cookies;
        if is_alike && find_chromium(settings).is_ok_and(|path| path == launch.path) {
            return true;
        }
        let is_idle = browser.tabs().is_empty();
        if is_idle {
            self.stop();
        }
        is_idle
    }

    /// Ends every browser without touching the data directory, and lets no other start.
    pub fn abandon(&self) {
        self.running.lock().is_abandoned = true;
        for browser in self.all_browsers() {
            browser.abandon();
        }
    }

    fn check_not_abandoned(&self) -> Result<()> {
        if self.running.lock().is_abandoned {
            let message = "jawb's data directory was deleted or replaced, so this daemon is ending";
            return Err(Error::new(Code::DaemonUnavailable, message, "Repeat the command, which starts a new one."));
        }
        Ok(())
    }

    fn stop(&self) {
        let browser = self.running.lock().browser.take();
        if let Some(browser) = browser {
            browser.kill();
        }
        self.running.lock().profiles.clear();
    }

    /// Stops the browser whenever it has had no tabs for a while. This never returns.
    pub async fn stop_when_idle(&self) {
        let mut last_used = Instant::now();
        loop {
            tokio::time::sleep(Duration::from_secs(5)).await;
            let _opening = self.opening.lock().await;
            let last_opened = self.running.lock().last_opened.unwrap_or(last_used);
            if !self.tabs().is_empty() {
                last_used = Instant::now();
            } else if last_used.max(last_opened).elapsed() >= IDLE_EXIT {
                self.stop();
            }
        }
    }

    async fn save_profiles(&self) -> Result<()> {
        let (sessions, tabs) = (self.profiles(), self.tabs());
        let saves: Vec<_> = sessions.iter().map(|session| session.save(None, &tabs)).collect();
        futures_util::future::join_all(saves).await.into_iter().try_for_each(|saved| saved.map(drop))
    }

    /// This never returns.
    pub async fn save_periodically(&self) {
        loop {
            tokio::time::sleep(SAVE_EVERY).await;
            // What fails here stays unsaved. The next command tries again, and says why.
            let _ = self.save_profiles().await;
        }
    }

    /// Stops the browser, whether or not its profiles could be saved. The warning says if they could not.
    pub async fn save_and_stop(&self) -> Option<Warning> {
        let cause = match tokio::time::timeout(FOR_THE_LAST_SAVE, self.save_profiles()).await {
            Ok(saved) => saved.err().map(|error| error.message),
            Err(_) => Some("Chromium did not answer".into()),
        };
        self.stop();
        let persons_browser = self.running.lock().persons_browser.upgrade();
        if let Some(browser) = persons_browser {
            browser.kill();
        }
        let message = format!("the latest logins were not saved, and are lost: {}", cause?);
        tracing::warn!("the latest logins were not saved");
        Some(Warning::profile_not_saved(message))
    }

    pub fn tab(&self, id: &TabId) -> Result<Arc<Tab>> {
        self.tabs().into_iter().find(|tab| tab.id == *id).ok_or_else(|| {
            let message = format!("no tab {} is open", excerpt(id.as_str()));
            Error::new(Code::NotFound, message, hint![run("tabs"), " to see the open ones."])
                .with_reason(Reason::UnknownTab)
        })
    }

    /// The tab that is asked for, or else the current tab of `owner`.
    pub fn tab_or_current(&self, asked: Option<&TabId>, owner: &Owner) -> Result<Arc<Tab>> {
        let Some(id) = asked.cloned().or_else(|| self.current(owner)) else {
            let hint = hint![run("open URL"), ", or give ", flag("tab T"), "."];
            return Err(Error::new(Code::NotFound, "this agent has no tab open", hint).with_reason(Reason::NoTab));
        };
        self.tab(&id)
    }

    pub fn current(&self, owner: &Owner) -> Option<TabId> {
        self.running.lock().current_tabs.get(owner).cloned()
    }

    pub fn set_current(&self, owner: &Owner, tab: Option<TabId>) {
        let mut running = self.running.lock();
        match tab {
            Some(tab) => running.current_tabs.insert(owner.clone(), tab),
            None => running.current_tabs.remove(owner),
        };
    }

    /// Whose `tab` is. A popup belongs to the owner of the tab that it descends from.
    pub fn owner_of(&self, tab: &Tab) -> Option<Owner> {
        self.running.lock().owners.get(first_ancestor(tab)).cloned()
    }

    pub fn tabs_of(&self, owner: &Owner) -> Vec<Arc<Tab>> {
        self.tabs().into_iter().filter(|tab| self.owner_of(tab).as_ref() == Some(owner)).collect()
    }

    /// The tabs that `owner` may use. Those in a person's own window are not even listed.
    pub fn tabs_for(&self, owner: &Owner) -> Vec<Arc<Tab>> {
        let may_use = |tab: &Arc<Tab>| !tab.session.is_persons && owner.may_use_tab_of(self.owner_of(tab).as_ref());
        self.tabs().into_iter().filter(may_use).collect()
    }
}
