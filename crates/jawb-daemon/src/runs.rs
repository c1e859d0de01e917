//! The runs of extensions' tools, and the bounds on their steps. A run is the agent of its own tabs.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use jawb_browser::Tab;
use jawb_policy::settings::Gate;
use jawb_protocol::commands::{Extension, ExtensionTool, Step};
use jawb_protocol::text::excerpt;
use jawb_protocol::{Class, Code, Effect, Error, Grants, Result, RunId, wire_name};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::time::Instant;

use crate::Daemon;

const MOST_RUNS: usize = 100;
/// A run is remembered this long after its time is up or its last hold has ended, and bounds its tabs for as long.
const REMEMBERED: Duration = Duration::from_secs(60);
/// All that a run may send.
const PAGE_COMMANDS: &str = "open back forward reload close wait observe read screenshot pdf viewport emulate console \
    network media media-save tools tool-call click dblclick rightclick drag eval hover submit check uncheck fill type press select \
    scroll upload download";

pub struct Run {
    pub id: RunId,
    extension: String,
    pub tool: String,
    /// That of its extension.
    pub digest: String,
    /// The secrets for which it has spent a use of its key's grant.
    pub granted: Mutex<BTreeSet<String>>,
    grants: Grants,
    ends: Instant,
    steps: AtomicU32,
    has_ended: AtomicBool,
    pub output_schema: Option<Value>,
    /// The key that began it, and that alone can go on with it.
    pub key: Option<Arc<crate::keys::Key>>,
}

#[derive(Default)]
pub struct Runs(Mutex<HashMap<RunId, Arc<Run>>>);

fn refusal(reason: &str, message: String) -> Error {
    let hint = match reason {
        "no_run" => "Call the tool again.",
        "exceeds_max_effect" => {
            "If the extension is yours, raise max_effect in its manifest, and run `jawb extension update ID`."
        }
        _ => "An extension can do only what was agreed to; `jawb extension show ID` lists that.",
    };
    Error::new(Code::PolicyDenied, message, hint).reason(reason)
}

fn no_run() -> Error {
    refusal("no_run", "that run has ended, or never began".into())
}

/// Fails unless `route` is a command about a page.
pub fn check_scope(route: &str) -> Result<()> {
    let is_page_command = PAGE_COMMANDS.split(' ').any(|own| own == route);
    is_page_command
        .then_some(())
        .ok_or_else(|| refusal("outside_run_scope", format!("a run cannot use {}", excerpt(route))))
}

impl Runs {
    /// The run, even if it has ended.
    pub fn find(&self, id: &str) -> Option<Arc<Run>> {
        self.0.lock().get(&id.to_owned().into()).cloned()
    }

    pub fn get(&self, id: &RunId) -> Result<Arc<Run>> {
        self.find(id.as_str()).filter(|run| run.check_going().is_ok()).ok_or_else(no_run)
    }

    /// The run, if it is that of whoever has `key`.
    pub fn of(&self, id: &RunId, key: Option<&crate::keys::Key>) -> Result<Arc<Run>> {
        let own = self.get(id).ok().filter(|run| run.key.as_ref().map(|own| &own.hash) == key.map(|key| &key.hash));
        own.ok_or_else(no_run)
    }

    pub fn take(&self, id: &RunId) -> Result<Arc<Run>> {
        self.get(id).inspect(|run| run.has_ended.store(true, Ordering::SeqCst))
    }

    pub fn all(&self) -> Vec<Arc<Run>> {
        self.0.lock().values().cloned().collect()
    }
}

impl Run {
    /// Says in `step` that it is this run's.
    pub fn mark(&self, step: &mut Step) {
        (step.run, step.extension) = (Some(self.id.clone()), Some(self.extension.clone()));
        step.attribution = Some("client-claim".into());
        step.agent.take_if(|agent| agent == self.id.as_str());
    }

    fn check(&self, holds: bool, reason: &str, message: impl FnOnce() -> String) -> Result<()> {
        holds.then_some(()).ok_or_else(|| refusal(reason, format!("{} {}", self.extension, message())))
    }

    pub fn check_going(&self) -> Result<()> {
        self.check(!self.has_ended.load(Ordering::SeqCst), "no_run", || "has ended its run".into())
    }

    pub fn check_time(&self) -> Result<()> {
        self.check(Instant::now() < self.ends, "run_limit", || format!("may run for {} s", self.grants.max_run_seconds))
    }

    /// Counts a step.
    pub fn admit(&self) -> Result<()> {
        let fits = self.steps.fetch_add(1, Ordering::SeqCst) < self.grants.max_steps;
        self.check_time()
            .and(self.check(fits, "run_limit", || format!("may take {} steps in a run", self.grants.max_steps)))
    }

    pub fn check_effect(&self, class: Class) -> Result<()> {
        let ceiling = self.grants.max_effect;
        let message = || format!("has the ceiling {}, and this is of class {}", wire_name(&ceiling), wire_name(&class));
        let checked = self.check(Effect::from(class) <= ceiling, "exceeds_max_effect", message);
        checked.map_err(|error| error.with(|details| details.class = Some(class)))
    }

    pub fn check_url(&self, url: &str) -> Result<()> {
        let fits = url == "about:blank" || jawb_policy::origin::covers(&self.grants.origins, url);
        let origin = || url::Url::parse(url).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
        self.check(fits, "outside_matches", || format!("is not granted the origin {}", excerpt(&origin())))
    }

    /// `session` is as a manifest names one.
    pub fn check_session(&self, session: &str) -> Result<()> {
        let fits = self.grants.sessions.iter().any(|own| own == session);
        self.check(fits, "session_not_granted", || format!("is not granted the session {}", excerpt(session)))
    }

    pub fn check_secret(&self, name: &str) -> Result<()> {
        let fits = self.grants.secrets.iter().any(|own| own == name);
        self.check(fits, "secret_not_granted", || format!("is not granted the secret {name}"))
    }

    pub fn check_tab(&self, daemon: &Daemon, tab: &Tab) -> Result<()> {
        self.check(self.owns(daemon, tab), "outside_run_scope", || "can use only the tabs of its run".into())
    }

    fn owns(&self, daemon: &Daemon, tab: &Tab) -> bool {
        daemon.fleet.tabs_of(self.id.as_str()).iter().any(|own| own.id == tab.id)
    }
}

impl Daemon {
    pub fn begin_run(
        self: &Arc<Self>,
        Extension { about, digest, .. }: &Extension,
        tool: &ExtensionTool,
        output_schema: Option<Value>,
        key: Option<Arc<crate::keys::Key>>,
    ) -> Result<Arc<Run>> {
        let run = Arc::new(Run {
            id: RunId::random(),
            extension: about.id.clone(),
            tool: tool.name.clone(),
            digest: digest.clone(),
            granted: Mutex::default(),
            grants: Grants { max_effect: tool.max_effect.min(about.grants.max_effect), ..about.grants.clone() },
            ends: Instant::now() + Duration::from_secs(about.grants.max_run_seconds),
            steps: AtomicU32::new(0),
            key,
            has_ended: AtomicBool::new(false),
            output_schema,
        });
        let mut runs = self.runs.0.lock();
        if runs.values().filter(|run| run.check_going().and(run.check_time()).is_ok()).count() >= MOST_RUNS {
            return Err(Error::new(Code::Limit, format!("{MOST_RUNS} runs are under way"), "Wait for one to end."));
        }
        runs.insert(run.id.clone(), run.clone());
        // Its client may never come back.
        let (daemon, own) = (self.clone(), run.clone());
        tokio::spawn(async move {
            tokio::time::sleep_until(own.ends).await;
            daemon.runs.get(&own.id).iter().for_each(|run| drop(daemon.close_tabs_of(run, false)));
            loop {
                let was_held = daemon.holds.pending().iter().any(|hold| {
                    hold.tab.as_ref().and_then(|tab| daemon.fleet.owner_of(tab)).as_deref() == Some(own.id.as_str())
                });
                tokio::time::sleep(REMEMBERED).await;
                if !was_held {
                    break;
                }
            }
            daemon.close_tabs_of(&own, false);
            daemon.runs.0.lock().remove(&own.id);
        });
        Ok(run)
    }

    pub fn close_tabs_of(&self, run: &Run, keep_held: bool) -> Vec<Arc<Tab>> {
        let mut tabs = self.fleet.tabs_of(run.id.as_str());
        let holds = self.holds.pending();
        tabs.retain(|tab| !(keep_held && holds.iter().any(|hold| hold.tab.as_ref() == Some(&tab.id))));
        tabs.retain(|tab| !self.desk.is_taken(tab));
        tabs.iter().for_each(|tab| tab.close());
        self.fleet.set_current(run.id.as_str(), None);
        tabs
    }

    pub fn end_runs_of(&self, extension: &str) {
        let own = self.runs.all().into_iter().filter(|run| run.extension == extension);
        own.flat_map(|run| self.runs.take(&run.id)).for_each(|run| drop(self.close_tabs_of(&run, false)));
    }

    /// The run that opened `tab`, or the page that opened it.
    pub fn run_of(&self, tab: &Tab) -> Option<Arc<Run>> {
        self.runs.find(&self.fleet.owner_of(&tab.id)?)
    }

    /// The purchase gate of `tab`. It is never open for a run or a key, or against a rule.
    pub fn gate_of(&self, tab: &Tab) -> Gate {
        let gate = self.settings().gate_of(tab.session.profile());
        let is_bound = || {
            self.run_of(tab).is_some()
                || self.key_of(&tab.id).is_some()
                || self.is_ruled(Class::PurchaseLike, vec![tab.url()])
        };
        if gate == Gate::Allow && is_bound() { Gate::Approve } else { gate }
    }
}
