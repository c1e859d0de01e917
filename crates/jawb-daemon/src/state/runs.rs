//! The runs of extensions' tools, and the bounds on their steps.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::time::Duration;

use jawb_protocol::commands::{Extension, ExtensionTool};
use jawb_protocol::text::excerpt;
use jawb_protocol::{Class, Code, Effect, Error, Grants, Reason, Result, RunId, hint, wire_name};
use parking_lot::Mutex;
use serde_json::Value;
use tokio::time::Instant;

use super::keys::{Counting, Key, Keys, SecretUse};

const MOST_RUNS: usize = 100;

/// One call of a tool, whose steps are commands that its client sends.
pub struct Run {
    pub id: RunId,
    /// The id of its extension.
    pub extension: String,
    pub output_schema: Option<Value>,
    /// The key that began it. No other caller can go on with it.
    pub key: Option<Arc<Key>>,
    pub deadline: Instant,
    tool: String,
    /// The digest of its extension.
    digest: String,
    grants: Grants,
    steps_taken: AtomicU32,
    has_ended: AtomicBool,
    /// The secrets for which it has spent a use of its key's grant.
    secrets_spent: Mutex<BTreeSet<String>>,
}

/// The error for what a run's grants do not allow.
pub fn refusal(reason: Reason, message: String) -> Error {
    let hint = match reason {
        Reason::NoRun => hint!["Call the tool again."],
        Reason::ExceedsMaxEffect => {
            hint!["If the extension is yours, raise max_effect in its manifest, and ", run("extension update ID"), "."]
        }
        _ => hint!["An extension can do only what was agreed to; ", command("extension show ID"), " lists that."],
    };
    Error::new(Code::PolicyDenied, message, hint).with_reason(reason)
}

impl Run {
    pub fn new(
        extension: &Extension,
        tool: &ExtensionTool,
        output_schema: Option<Value>,
        key: Option<Arc<Key>>,
    ) -> Self {
        let grants = &extension.about.grants;
        let max_effect = if grants.max_effect.includes(tool.max_effect) { tool.max_effect } else { grants.max_effect };
        Self {
            id: RunId::random(),
            extension: extension.about.id.clone(),
            output_schema,
            key,
            deadline: Instant::now() + Duration::from_secs(grants.max_run_seconds),
            tool: tool.name.clone(),
            digest: extension.digest.clone(),
            grants: Grants { max_effect, ..grants.clone() },
            steps_taken: AtomicU32::new(0),
            has_ended: AtomicBool::new(false),
            secrets_spent: Mutex::default(),
        }
    }

    pub fn refuse(&self, reason: Reason, what: impl std::fmt::Display) -> Error {
        refusal(reason, format!("{} {what}", self.extension))
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended.load(Ordering::SeqCst)
    }

    pub fn end(&self) {
        self.has_ended.store(true, Ordering::SeqCst);
    }

    /// Fails if it has been ended, or its time is up.
    pub fn check_going(&self) -> Result<()> {
        if self.has_ended() {
            return Err(self.refuse(Reason::NoRun, "has ended its run"));
        }
        self.check_time()
    }

    pub fn check_time(&self) -> Result<()> {
        if Instant::now() >= self.deadline {
            return Err(self.refuse(Reason::RunLimit, format_args!("may run for {} s", self.grants.max_run_seconds)));
        }
        Ok(())
    }

    pub fn count_step(&self) -> Result<()> {
        self.check_time()?;
        if self.steps_taken.fetch_add(1, Ordering::SeqCst) >= self.grants.max_steps {
            return Err(
                self.refuse(Reason::RunLimit, format_args!("may take {} steps in a run", self.grants.max_steps))
            );
        }
        Ok(())
    }

    pub fn check_class(&self, class: Class) -> Result<()> {
        let ceiling = self.grants.max_effect;
        if ceiling.includes(Effect::from(class)) {
            return Ok(());
        }
        let what = format!("has the ceiling {}, and this is of class {}", wire_name(&ceiling), wire_name(&class));
        Err(self.refuse(Reason::ExceedsMaxEffect, what).with(|details| details.class = Some(class)))
    }

    pub fn check_url(&self, url: &str) -> Result<()> {
        if url == "about:blank" || jawb_policy::origin::covers(&self.grants.origins, url) {
            return Ok(());
        }
        let origin = url::Url::parse(url).map(|url| url.origin().ascii_serialization()).unwrap_or_default();
        Err(self.refuse(Reason::OutsideMatches, format_args!("is not granted the origin {}", excerpt(&origin))))
    }

    /// `session` is written as in a manifest.
    pub fn check_session(&self, session: &str) -> Result<()> {
        if self.grants.sessions.iter().any(|granted| granted == session) {
            return Ok(());
        }
        Err(self.refuse(Reason::SessionNotGranted, format_args!("is not granted the session {}", excerpt(session))))
    }

    /// Fails unless the run may fill the secret `name`. For a key, one use of its grant covers the whole run.
    pub fn use_secret(&self, name: &str, keys: &Keys) -> Result<()> {
        if !self.grants.secrets.iter().any(|granted| granted == name) {
            return Err(self.refuse(Reason::SecretNotGranted, format_args!("is not granted the secret {name}")));
        }
        let Some(key) = &self.key else { return Ok(()) };
        let mut spent = self.secrets_spent.lock();
        let counting = if spent.contains(name) { Counting::AlreadySpent } else { Counting::Spend };
        let wanted = SecretUse { digest: &self.digest, tool: &self.tool, secrets: &[name.into()].into() };
        keys.check_grants(key, wanted, counting)?;
        spent.insert(name.into());
        Ok(())
    }
}

#[derive(Default)]
pub struct Runs(Mutex<HashMap<RunId, Arc<Run>>>);

impl Runs {
    pub fn add(&self, run: Arc<Run>) -> Result<()> {
        let mut runs = self.0.lock();
        if runs.values().filter(|run| run.check_going().is_ok()).count() >= MOST_RUNS {
            return Err(Error::new(Code::Limit, format!("{MOST_RUNS} runs are under way"), "Wait for one to end."));
        }
        runs.insert(run.id.clone(), run);
        Ok(())
    }

    /// The run, unless it has ended or `key` did not begin it.
    pub fn get(&self, id: &RunId, key: Option<&Key>) -> Result<Arc<Run>> {
        let has_same_key = |run: &Run| run.key.as_ref().map(|key| &key.hash) == key.map(|key| &key.hash);
        let run = self.0.lock().get(id).filter(|run| !run.has_ended() && has_same_key(run)).cloned();
        run.ok_or_else(|| refusal(Reason::NoRun, "that run has ended, or never began".into()))
    }

    pub fn all(&self) -> Vec<Arc<Run>> {
        self.0.lock().values().cloned().collect()
    }

    pub fn forget(&self, id: &RunId) {
        self.0.lock().remove(id);
    }
}
