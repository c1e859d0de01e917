//! The settings in force. They follow `config.toml`, but never below the floor without a person.

use std::sync::Arc;

use jawb_policy::floor::{self, Granted};
use jawb_policy::hold::Refusal;
use jawb_policy::pack::Pack;
use jawb_policy::settings::{self, Settings};
use jawb_protocol::{Change, Class, Result, Summary, random_hex};
use jawb_store::DataDir;
use parking_lot::Mutex;

use crate::Daemon;
use crate::call::Caller;
use crate::egress::Rules;
use crate::holds::{Held, Subject};

/// The rules of all enabled policy packs. They have a file of their own, without which the daemon does not start, so that
/// a damaged list of extensions cannot take them away.
const PACKS: &str = "packs.json";

#[derive(serde::Deserialize)]
struct Packs {
    policy: Pack,
}

#[derive(Default)]
struct Loaded {
    /// The file as it was last read, whether or not it was valid.
    text: Option<String>,
    wanted: Arc<Settings>,
    in_force: Arc<Settings>,
    pack: Pack,
    /// What is in force, with the packs over it.
    effective: Arc<Settings>,
    granted: Granted,
    hold: Option<Arc<Held>>,
}

pub struct Config(Mutex<Loaded>);

impl Config {
    /// Nothing but the packs, and the lists of rules that were last in force. [`Daemon::load_config`] does the rest.
    pub fn new(dir: &DataDir) -> Result<Self> {
        let Settings { hosts, always_confirm, .. } =
            Settings::parse(&dir.kept_rules()?, &dir.kept_rules_path().to_string_lossy())?;
        Ok(Self(Mutex::new(Loaded {
            granted: Granted { weaker: Vec::new(), hosts, always_confirm },
            pack: dir.load::<Packs>(PACKS, 1)?.map(|file| file.policy).unwrap_or_default(),
            ..Loaded::default()
        })))
    }

    /// What is in force of the file.
    pub fn in_force(&self) -> Arc<Settings> {
        self.0.lock().in_force.clone()
    }

    /// What the file says.
    pub fn wanted(&self) -> Arc<Settings> {
        self.0.lock().wanted.clone()
    }
}

impl Daemon {
    pub fn settings(&self) -> Arc<Settings> {
        self.config.0.lock().effective.clone()
    }

    /// Puts `pack` in the place of the policy packs that are in force.
    pub fn set_packs(&self, pack: Pack) -> Result<()> {
        let mut loaded = self.config.0.lock();
        if loaded.pack == pack {
            return Ok(());
        }
        let effective = pack.over(&loaded.in_force);
        let rules = Rules::new(&effective, self.dir.path())?;
        self.dir.store(PACKS, &serde_json::json!({ "format": 1, "policy": pack }))?;
        self.egress.set_rules(rules);
        (loaded.pack, loaded.effective) = (pack, Arc::new(effective));
        Ok(())
    }

    /// Applies the file if it has changed, or with `again` in any case, and returns the hold that this raises.
    pub fn load_config(self: &Arc<Self>, again: bool) -> Result<Option<Arc<Held>>> {
        let mut loaded = self.config.0.lock();
        let text = self.dir.config()?;
        if loaded.text.replace(text.clone()).as_ref() == Some(&text) && !again {
            return Ok(None);
        }
        let wanted = Settings::parse(&text, &self.dir.config_path().to_string_lossy())?;
        self.adopt(&mut loaded, wanted)
    }

    /// Writes one setting to the file, or takes it out, and applies the file. An invalid one is not written.
    pub fn edit_config(self: &Arc<Self>, key: &str, value: Option<&str>) -> Result<Option<Arc<Held>>> {
        let mut loaded = self.config.0.lock();
        let before = self.dir.config()?;
        let mut text = settings::edit(&before, key, value)?;
        if before.contains("\r\n") {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        let wanted = Settings::parse(&text, &self.dir.config_path().to_string_lossy())?;
        Rules::new(&wanted, self.dir.path())?;
        self.dir.write_config(&text)?;
        loaded.text = Some(text);
        self.adopt(&mut loaded, wanted)
    }

    fn adopt(self: &Arc<Self>, loaded: &mut Loaded, wanted: Settings) -> Result<Option<Arc<Held>>> {
        let changes = self.enforce(loaded, Arc::new(wanted))?;
        let same = loaded.hold.clone().filter(|held| held.is_pending() && held.subject.summary.changes == changes);
        if same.is_some() {
            return Ok(same);
        }
        loaded.hold.take().inspect(|old| old.withdraw(Refusal::Superseded));
        if changes.is_empty() {
            return Ok(None);
        }
        let summary = Summary { action: "config".into(), changes, ..Summary::default() };
        let subject = Subject::new(Class::Config, summary, random_hex(32));
        let (held, _) = self.raise(subject, loaded.in_force.clone())?;
        loaded.hold = Some(held.clone());
        tokio::spawn(self.clone().keep_weakening(held.clone()));
        Ok(Some(held))
    }

    /// Puts as much of `wanted` in force as may be, and returns the rest.
    fn enforce(&self, loaded: &mut Loaded, wanted: Arc<Settings>) -> Result<Vec<Change>> {
        let mut granted = loaded.granted.clone();
        let (in_force, changes) = floor::apply(&wanted, &mut granted);
        let effective = Arc::new(loaded.pack.over(&in_force));
        let rules = Rules::new(&effective, self.dir.path())?;
        let show = jawb_policy::address::show;
        let allow =
            granted.hosts.allow.as_deref().map(|allow| format!("allow = {}\n", show(allow))).unwrap_or_default();
        let always = Some(&granted.always_confirm).filter(|rules| !rules.is_empty());
        let always = always
            .map(|rules| format!("[approval]\nalways_confirm = {}\n", serde_json::json!(rules)))
            .unwrap_or_default();
        self.dir.keep_rules(&format!("[egress]\n{allow}deny = {}\n{always}", show(&granted.hosts.deny)))?;
        self.egress.set_rules(rules);
        (loaded.wanted, loaded.in_force, loaded.effective, loaded.granted) =
            (wanted, Arc::new(in_force), effective, granted);
        Ok(changes)
    }

    async fn keep_weakening(self: Arc<Self>, held: Arc<Held>) {
        let verdict = held.verdict(std::future::pending()).await;
        let call = held.call(&self, Caller::default(), verdict.as_ref().ok().copied());
        let outcome = verdict.and_then(|_| {
            let mut loaded = self.config.0.lock();
            // The file may have changed between the approval and now.
            if loaded.hold.as_ref().is_none_or(|current| current.id != held.id) {
                return Err(held.refused(Refusal::Superseded));
            }
            let wanted = loaded.wanted.clone();
            floor::grant(&wanted, &held.subject.summary.changes, &mut loaded.granted);
            self.enforce(&mut loaded, wanted).map(drop)
        });
        held.finish(call.answer(outcome, true));
    }
}
