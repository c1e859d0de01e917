//! The settings in force. They follow `config.toml`, but go below the floor only once a person has agreed.

use std::sync::Arc;

use jawb_policy::address::show;
use jawb_policy::floor::{self, Granted};
use jawb_policy::pack::Pack;
use jawb_policy::settings::{self, Settings};
use jawb_protocol::{Change, Error, Result};
use jawb_store::DataDir;
use parking_lot::Mutex;
use tokio::sync::watch;

use crate::egress::{Egress, Rules};

/// The rules of all enabled policy packs. They have a file of their own, which the daemon needs in order to start, so
/// that a damaged list of extensions cannot take them away.
const PACKS_FILE: &str = "packs.json";

#[derive(serde::Deserialize)]
struct PacksFile {
    policy: Pack,
}

pub struct Config {
    dir: DataDir,
    egress: Arc<Egress>,
    loaded: Mutex<Loaded>,
    /// What the file weakens without a person's agreement.
    weakening: watch::Sender<Vec<Change>>,
}

#[derive(Default)]
struct Loaded {
    /// The text of the file when it was last applied.
    applied_text: Option<String>,
    /// Why the file could not be applied, once a command has been told.
    reported_failure: Option<Error>,
    /// What the file says.
    wanted: Arc<Settings>,
    /// As much of the file as may be in force.
    allowed: Arc<Settings>,
    pack: Pack,
    /// `allowed`, with the packs over it.
    effective: Arc<Settings>,
    granted: Granted,
}

impl Config {
    /// Reads the packs, and the lists of rules that were last in force. [`Self::reload`] then reads the settings.
    pub fn new(dir: DataDir, egress: Arc<Egress>) -> Result<Self> {
        let kept = Settings::parse(&dir.kept_rules()?, &dir.kept_rules_path().to_string_lossy())?;
        let loaded = Loaded {
            granted: Granted { weaker: Vec::new(), hosts: kept.hosts, always_confirm: kept.always_confirm },
            pack: dir.load::<PacksFile>(PACKS_FILE, 1)?.map(|file| file.policy).unwrap_or_default(),
            ..Loaded::default()
        };
        Ok(Self { dir, egress, loaded: Mutex::new(loaded), weakening: watch::Sender::default() })
    }

    /// The settings that decisions use.
    pub fn settings(&self) -> Arc<Settings> {
        self.loaded.lock().effective.clone()
    }

    /// What is in force of the file, without the packs.
    pub fn allowed(&self) -> Arc<Settings> {
        self.loaded.lock().allowed.clone()
    }

    /// What the file says.
    pub fn wanted(&self) -> Arc<Settings> {
        self.loaded.lock().wanted.clone()
    }

    /// Puts `pack` in the place of the policy packs that are in force.
    pub fn set_packs(&self, pack: Pack) -> Result<()> {
        let mut loaded = self.loaded.lock();
        if loaded.pack == pack {
            return Ok(());
        }
        let effective = pack.over(&loaded.allowed);
        let rules = Rules::new(&effective, self.dir.path())?;
        self.dir.store(PACKS_FILE, &serde_json::json!({ "format": 1, "policy": pack }))?;
        self.egress.set_rules(rules);
        loaded.pack = pack;
        loaded.effective = Arc::new(effective);
        Ok(())
    }

    /// Applies the file, and returns the weakenings in it that wait for a person.
    pub fn reload(&self) -> Result<Vec<Change>> {
        let mut loaded = self.loaded.lock();
        let text = self.dir.config()?;
        self.apply_text(&mut loaded, text)
    }

    /// Like [`Self::reload`], but returns no weakening if the file is as it was.
    ///
    /// A file that could not be applied is tried again each time, since the cause may lie elsewhere, as a missing
    /// certificate does. The same failure is returned only once.
    pub fn reload_if_changed(&self) -> Result<Vec<Change>> {
        let mut loaded = self.loaded.lock();
        let text = self.dir.config()?;
        if loaded.applied_text.as_ref() == Some(&text) {
            loaded.reported_failure = None;
            return Ok(Vec::new());
        }
        match self.apply_text(&mut loaded, text) {
            Err(error) if loaded.reported_failure.as_ref() == Some(&error) => Ok(Vec::new()),
            Err(error) => Err(loaded.reported_failure.insert(error).clone()),
            Ok(changes) => Ok(changes),
        }
    }

    /// Writes one setting to the file or takes it out, and applies the file. An invalid setting is not written.
    pub fn edit(&self, key: &str, value: Option<&str>) -> Result<Vec<Change>> {
        let mut loaded = self.loaded.lock();
        let before = self.dir.config()?;
        let mut text = settings::edit(&before, key, value)?;
        if before.contains("\r\n") {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        Rules::new(&self.parse(&text)?, self.dir.path())?;
        self.dir.write_config(&text)?;
        self.apply_text(&mut loaded, text)
    }

    /// Puts `changes` in force, now that a person has agreed. It returns false if the file asks for others by now.
    pub fn grant(&self, changes: &[Change]) -> Result<bool> {
        let mut loaded = self.loaded.lock();
        if *self.weakening.borrow() != changes {
            return Ok(false);
        }
        let wanted = loaded.wanted.clone();
        floor::grant(&wanted, changes, &mut loaded.granted);
        self.enforce(&mut loaded, wanted)?;
        Ok(true)
    }

    /// Resolves once the file no longer asks for exactly `changes`.
    pub async fn superseded(&self, changes: &[Change]) {
        let _ = self.weakening.subscribe().wait_for(|waiting| waiting != changes).await;
    }

    fn parse(&self, text: &str) -> Result<Settings> {
        Settings::parse(text, &self.dir.config_path().to_string_lossy())
    }

    fn apply_text(&self, loaded: &mut Loaded, text: String) -> Result<Vec<Change>> {
        let changes = self.enforce(loaded, Arc::new(self.parse(&text)?))?;
        loaded.applied_text = Some(text);
        loaded.reported_failure = None;
        Ok(changes)
    }

    /// Puts as much of `wanted` in force as the floor allows, and returns the rest.
    fn enforce(&self, loaded: &mut Loaded, wanted: Arc<Settings>) -> Result<Vec<Change>> {
        let mut granted = loaded.granted.clone();
        let (allowed, changes) = floor::apply(&wanted, &mut granted);
        let effective = loaded.pack.over(&allowed);
        let rules = Rules::new(&effective, self.dir.path())?;
        self.dir.keep_rules(&kept_rules(&granted))?;
        self.egress.set_rules(rules);
        loaded.wanted = wanted;
        loaded.allowed = Arc::new(allowed);
        loaded.effective = Arc::new(effective);
        loaded.granted = granted;
        self.weakening.send_replace(changes.clone());
        Ok(changes)
    }
}

/// The lists that must outlast the daemon, in the form of a settings file.
fn kept_rules(granted: &Granted) -> String {
    let mut text = String::from("[egress]\n");
    if let Some(allow) = &granted.hosts.allow {
        text += &format!("allow = {}\n", show(allow));
    }
    text += &format!("deny = {}\n", show(&granted.hosts.deny));
    if !granted.always_confirm.is_empty() {
        text += &format!("[approval]\nalways_confirm = {}\n", serde_json::json!(granted.always_confirm));
    }
    text
}
