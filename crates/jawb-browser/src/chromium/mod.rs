//! One running Chromium, and its sessions.

pub mod cdp;
mod challenge;
mod connection;
mod downloads;
mod folders;
mod inline_files;
mod intercept;
pub mod json;
mod launch;
mod local_files;
mod proxy;
mod sockets;
mod socks;
mod sources;
mod targets;
#[cfg(test)]
mod tests;
mod tls;
mod uploads;
mod watchdog;

use std::io::Read;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use jawb_os::BrowserProcess;
use jawb_protocol::{Code, Error, Reason, Result, TabId, hint};
use parking_lot::Mutex;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::json;
use tokio::sync::{oneshot, watch};

use self::cdp::{BROWSER, Cdp, Failure};
pub(crate) use self::challenge::send_credentials;
pub use self::downloads::read_whole;
use self::folders::{Folders, Storage};
pub use self::intercept::{Paused, Response};
use self::launch::Spawned;
pub use self::launch::{Launch, Windows};
pub use self::local_files::is_local_files_host;
use self::proxy::Proxy;
use self::targets::Targets;
pub(crate) use self::uploads::FolderCopy;
pub(crate) use self::watchdog::Fault;
use self::watchdog::{DeadEnd, Watchdog};
use crate::profile::SavedProfile;
use crate::{Guard, Keeper, Tab};

const START_TIMEOUT: Duration = Duration::from_secs(25);

/// A running Chromium. Dropping a `Browser` kills Chromium and removes the files that Chromium wrote.
pub struct Browser {
    targets: Arc<Targets>,
    /// Shared with the reading thread, which kills the process when it stops reading.
    process: Arc<Mutex<Option<BrowserProcess>>>,
    watchdog: Arc<Watchdog>,
    /// The scratch folder is removed only once, because a later browser may use the same path.
    scratch_removed: Once,
    launch: Launch,
    folders: Folders,
    version: String,
}

/// What a session is for.
#[derive(Clone)]
pub enum Kind {
    /// The profile of this name, whose state is restored and saved.
    Profile(String, Arc<dyn Keeper>),
    /// A session that saves nothing. If the session has a name, other tabs can join it.
    Incognito(Option<String>),
}

/// Cookies and storage that several tabs share. Chromium keeps them in memory only.
pub struct Session {
    /// A number that no other session of this daemon has had.
    pub id: u64,
    pub(crate) context: String,
    /// Whether Chromium shows its windows, so that a person can answer the browser's own dialogs.
    has_windows: bool,
    /// Whether its windows are a person's own, as those of `jawb login` are. No agent may see or use its tabs.
    pub is_persons: bool,
    download_folder: PathBuf,
    downloads: watch::Sender<Vec<downloads::Transfer>>,
    /// The lock is held by the one tab that is getting input with a modifier key.
    pub(crate) modified_input: tokio::sync::Mutex<()>,
    /// Newest first.
    uploaded_folders: Mutex<std::collections::VecDeque<FolderCopy>>,
    /// For each origin, the user who has answered its HTTP challenge. Chromium goes on sending that answer unasked.
    pub(crate) http_users: Mutex<std::collections::HashMap<String, String>>,
    /// The name that the caller gave an incognito session.
    pub(crate) name: Option<String>,
    pub(crate) saving: Option<SavedProfile>,
    /// Chromium's ids of the hidden pages that read and restore this session's storage.
    pub(crate) hidden: Mutex<std::collections::VecDeque<String>>,
    local_files: Mutex<Option<local_files::LocalFiles>>,
    pub(crate) proxy: Proxy,
    pub(crate) watchdog: Arc<Watchdog>,
    pub(crate) cdp: Cdp,
    pub(crate) guard: Arc<dyn Guard>,
}

impl Session {
    /// The profile that the session belongs to, if any.
    pub fn profile(&self) -> Option<&str> {
        self.saving.as_ref().map(|saving| saving.name.as_str())
    }

    /// Whether its Chromium is still running.
    pub fn has_browser(&self) -> bool {
        self.cdp.is_open() && self.watchdog.fault().is_none()
    }

    /// Keeps Chromium from sending the next request for `url` twice. Call this just before the request proceeds.
    ///
    /// Chromium repeats a request, even a POST, when a connection that it has reused closes without an answer. After
    /// this call, the HTTP/1.1 connections that are open to the host and port of `url` finish what they carry and
    /// take no further request. The HTTP/2 connections keep running, but Chromium repeats nothing when they close.
    pub fn retire_connections(&self, url: &str) {
        self.proxy.retire_connections(url);
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.cdp.post(BROWSER, "Target.disposeBrowserContext", json!({ "browserContextId": self.context }));
    }
}

impl Browser {
    /// Starts Chromium. Interception is on before any page exists, and is never turned off.
    pub async fn start(launch: Launch, guard: Arc<dyn Guard>) -> Result<Self> {
        let began = Instant::now();
        let browser = match Self::start_with(launch.clone(), guard.clone(), Storage::MemoryIfPossible).await {
            Ok(browser) if !browser.folders.is_memory_unseen() => browser,
            Err(error) if began.elapsed() >= START_TIMEOUT => return Err(error),
            // A confined Chromium may not see the folder in memory, or may exit because it cannot use that folder.
            unusable => {
                drop(unusable);
                Self::start_with(launch, guard, Storage::Disk).await?
            }
        };
        browser.folders.prevent_crash_reports();
        Ok(browser)
    }

    async fn start_with(launch: Launch, guard: Arc<dyn Guard>, storage: Storage) -> Result<Self> {
        #[derive(Deserialize)]
        struct Version {
            product: String,
        }
        let dead_end = DeadEnd::bind(guard.clone()).await.map_err(|error| launch.failed(error, &[]))?;
        let Spawned { process, commands, messages, folders, stderr } =
            launch.spawn(dead_end.port, storage).map_err(|error| {
                let _ = jawb_os::remove_scratch(&launch.scratch);
                launch.failed(error, &[])
            })?;
        let cdp = Cdp::new(commands);
        let targets = Arc::new(Targets::new(cdp.clone(), guard));
        let process = Arc::new(Mutex::new(Some(process)));
        let watchdog = Arc::new(Watchdog::new(cdp.clone(), process.clone()));
        tokio::spawn(watchdog.clone().watch(dead_end, folders.clone()));
        let mut browser = Self {
            targets: targets.clone(),
            process: process.clone(),
            watchdog,
            scratch_removed: Once::new(),
            launch,
            folders,
            version: String::new(),
        };
        let runtime = tokio::runtime::Handle::current();
        std::thread::spawn(move || {
            let _runtime = runtime.enter();
            read_until_closed(&targets, messages, &process);
        });
        let ready = async {
            tokio::try_join!(
                cdp.call::<Version>(BROWSER, "Browser.getVersion", json!({})),
                cdp.run(
                    BROWSER,
                    "Fetch.enable",
                    json!({ "handleAuthRequests": true, "patterns": [{ "urlPattern": "*" }] })
                ),
                cdp.run(BROWSER, "Target.setAutoAttach", targets::auto_attach()),
                cdp.run(
                    BROWSER,
                    "Target.setDiscoverTargets",
                    json!({ "discover": true, "filter": [{ "type": "page" }] })
                ),
            )
        };
        let cause = match tokio::time::timeout(START_TIMEOUT, ready).await {
            Ok(Ok((version, ..))) => {
                jawb_os::remember_version(&browser.launch.path, &version.product);
                browser.version = version.product;
                tokio::spawn(browser.watchdog.clone().watch_for_freeze());
                return Ok(browser);
            }
            Ok(Err(Failure::Gone)) => "it exited".into(),
            Ok(Err(Failure::Refused(cause))) => cause,
            Err(_) => "it does not answer on its pipe".into(),
        };
        browser.kill();
        let stderr = tokio::time::timeout(Duration::from_secs(1), stderr).await;
        Err(browser.launch.failed(cause, &stderr.ok().and_then(Result::ok).unwrap_or_default()))
    }

    /// Chromium's version, such as `Chrome/156.0.8078.73`.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// How Chromium was started.
    pub fn launch(&self) -> &Launch {
        &self.launch
    }

    /// Chromium's process id, while Chromium is running.
    pub fn pid(&self) -> Option<u32> {
        self.process.lock().as_ref().filter(|_| self.targets.cdp.is_open()).map(BrowserProcess::pid)
    }

    /// Stops Chromium now if it has lost one of the processes that hold its sessions' state.
    pub async fn check_health(&self) {
        self.watchdog.check().await;
    }

    /// Why jawb has stopped this Chromium, if it has done so for a fault.
    pub fn fault(&self) -> Option<&'static str> {
        self.watchdog.fault().map(Fault::describe)
    }

    /// The open tabs, oldest first.
    pub fn tabs(&self) -> Vec<Arc<Tab>> {
        self.targets.tabs()
    }

    /// The sessions that have not ended.
    pub fn sessions(&self) -> Vec<Arc<Session>> {
        self.targets.sessions()
    }

    /// One open tab.
    pub fn tab(&self, id: &TabId) -> Option<Arc<Tab>> {
        self.tabs().into_iter().find(|tab| tab.id == *id)
    }

    /// Creates a session with a proxy of its own. For a profile, this also restores the saved cookies.
    pub async fn session(&self, kind: Kind) -> Result<Arc<Session>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Created {
            browser_context_id: String,
        }
        let Targets { cdp, guard, .. } = &*self.targets;
        static LAST_SESSION: AtomicU64 = AtomicU64::new(0);
        let id = LAST_SESSION.fetch_add(1, Ordering::Relaxed);
        let proxy = Proxy::start(&self.targets, id).await.map_err(|error| unavailable(&error.to_string()))?;
        // Without `disposeOnDetach`, Chromium sends all paused requests when the pipe closes.
        let options = json!({
            "disposeOnDetach": true,
            "proxyServer": proxy.rules(),
            "proxyBypassList": "<-loopback>",
        });
        let created: Created = cdp.call(BROWSER, "Target.createBrowserContext", options).await.map_err(open_failed)?;
        let context = created.browser_context_id;
        // With `allowAndName`, Chromium names the files itself, so a name that a page suggests never becomes a path.
        let download_folder = self.folders.downloads();
        let downloads = json!({
            "behavior": "allowAndName",
            "downloadPath": download_folder.to_string_lossy(),
            "browserContextId": context,
            "eventsEnabled": true,
        });
        cdp.post(BROWSER, "Browser.setDownloadBehavior", downloads);
        let (name, saving) = match kind {
            Kind::Profile(name, keeper) => (None, Some(SavedProfile::new(name, keeper))),
            Kind::Incognito(name) => (name, None),
        };
        let session = Arc::new(Session {
            id,
            context,
            has_windows: self.launch.windows != Windows::None,
            is_persons: matches!(self.launch.windows, Windows::ForPerson(_)),
            download_folder,
            downloads: watch::Sender::default(),
            modified_input: tokio::sync::Mutex::default(),
            uploaded_folders: Mutex::default(),
            http_users: Mutex::default(),
            name,
            saving,
            hidden: Mutex::default(),
            local_files: Mutex::default(),
            proxy,
            watchdog: self.watchdog.clone(),
            cdp: cdp.clone(),
            guard: guard.clone(),
        });
        self.targets.adopt(&session);
        session.restore_cookies().await?;
        Ok(session)
    }

    /// Opens a blank tab. Each tab gets its own window, so that Chromium never treats it as a background tab.
    ///
    /// If the tab's process dies at once twice in a row, Chromium is stopped, so that the next tab gets a new one.
    pub async fn open_tab(&self, session: &Session) -> Result<Arc<Tab>> {
        for _ in 0..2 {
            match self.create_tab(session).await {
                Err(error) if error.has_reason(Reason::PageCrashed) => {}
                created => return created,
            }
        }
        self.watchdog.stop_chromium(Fault::NoNewPages);
        Err(unavailable(Fault::NoNewPages.describe()))
    }

    async fn create_tab(&self, session: &Session) -> Result<Arc<Tab>> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Created {
            target_id: String,
        }
        let options = json!({ "url": "about:blank", "browserContextId": session.context, "newWindow": true });
        let creating = session.cdp.call::<Created>(BROWSER, "Target.createTarget", options);
        let targets = self.targets.clone();
        let watchdog = self.watchdog.clone();
        let (sender, tab) = oneshot::channel();
        // This runs as a separate task, so that the new tab is closed if the command has timed out in the meantime.
        tokio::spawn(async move {
            let making = async {
                let target = creating.await.map_err(open_failed)?.target_id;
                let tab = targets.tab_of_frame(&target).ok_or_else(|| unavailable("the new tab closed at once"))?;
                // A navigation that overtakes the tab's set-up crashes its renderer.
                if let Err(error) = tab.call::<IgnoredAny>("Page.getFrameTree", json!({})).await {
                    tab.close();
                    return Err(error);
                }
                // Learn which processes this Chromium has before any page runs, so that a replacement is noticed.
                watchdog.learn_pids().await;
                Ok::<_, Error>(tab)
            };
            if let Err(Ok(unwanted)) = sender.send(making.await) {
                unwanted.close();
            }
        });
        tab.await.map_err(|_| open_failed(Failure::Gone))?
    }

    /// Kills Chromium now. No paused request is sent.
    pub fn kill(&self) {
        *self.process.lock() = None;
        self.scratch_removed.call_once(|| self.folders.remove());
    }

    /// Like [`Self::kill`], but leaves the scratch folder, which may be another daemon's by now.
    pub fn abandon(&self) {
        self.watchdog.stop_chromium(Fault::DataDirectoryLost);
        self.scratch_removed.call_once(|| self.folders.remove_memory());
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Handles Chromium's messages until the pipe closes or a handler panics. Then it ends every tab, and drops `process`,
/// which kills Chromium: a browser that nobody listens to must not keep running.
fn read_until_closed<Process>(targets: &Targets, messages: impl Read, process: &Mutex<Option<Process>>) {
    targets.cdp.listen(messages, |event| {
        targets.handle(event);
    });
    targets.browser_died();
    *process.lock() = None;
}

fn open_failed(failure: Failure) -> Error {
    match failure {
        Failure::Refused(cause) => unavailable(&cause),
        Failure::Gone => unavailable("Chromium exited"),
    }
}

fn unavailable(cause: &str) -> Error {
    Error::new(
        Code::BrowserUnavailable,
        format!("cannot open a tab: {cause}"),
        hint!["Try again, or ", run("doctor"), "."],
    )
}
