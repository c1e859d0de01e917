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

use jawb_egress::{Egress, Rules};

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
    /// Every weakening that waits for a person, in the file or as a proposal.
    waiting: watch::Sender<Vec<Change>>,
}

/// What came of setting a value.
pub enum Edited {
    /// It is in the file. These weakenings, from edits by hand, have begun to wait.
    Written(Vec<Change>),
    /// It is a weakening, and is written only once a person has approved it.
    Proposed(Change),
}

/// A weakening that a command has asked for.
struct Proposal {
    change: Change,
    /// The value as it was typed, or `None` to take the setting out.
    value: Option<String>,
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
    /// What the file weakens without a person's agreement.
    unapproved: Vec<Change>,
    proposals: Vec<Proposal>,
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
        Ok(Self { dir, egress, loaded: Mutex::new(loaded), waiting: watch::Sender::default() })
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
        self.apply_text(&mut loaded, text)?;
        Ok(loaded.unapproved.clone())
    }

    /// Like [`Self::reload`], but returns only the weakenings that are new.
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

    /// Sets one setting or takes it out. A value that is invalid or weaker is not written.
    pub fn edit(&self, key: &str, value: Option<&str>) -> Result<Edited> {
        let mut loaded = self.loaded.lock();
        let key = key.trim().to_lowercase();
        let (text, weakening) = self.try_edit(&loaded, &key, value)?;
        loaded.proposals.retain(|earlier| earlier.change.key != key);
        let Some(change) = weakening else {
            self.dir.write_config(&text)?;
            return self.apply_text(&mut loaded, text).map(Edited::Written);
        };
        loaded.proposals.push(Proposal { change: change.clone(), value: value.map(String::from) });
        self.publish_waiting(&loaded);
        Ok(Edited::Proposed(change))
    }

    /// The text that the file would have after an edit, and what that edit itself would weaken.
    fn try_edit(&self, loaded: &Loaded, key: &str, value: Option<&str>) -> Result<(String, Option<Change>)> {
        let before = self.dir.config()?;
        let mut text = settings::edit(&before, key, value)?;
        if before.contains("\r\n") {
            text = text.replace("\r\n", "\n").replace('\n', "\r\n");
        }
        let wanted = self.parse(&text)?;
        Rules::new(&wanted, self.dir.path())?;
        let (_, changes) = floor::apply(&wanted, &loaded.allowed, &mut loaded.granted.clone());
        let own = changes.into_iter().find(|change| change.key == key);
        Ok((text, own.map(|change| Change { from: floor::shown(&loaded.allowed, key), ..change })))
    }

    /// Puts `change` in force, now that a person has agreed. It returns false if nothing asks for exactly that by now.
    pub fn grant(&self, change: &Change) -> Result<bool> {
        let mut loaded = self.loaded.lock();
        let proposal = loaded.proposals.extract_if(.., |proposal| proposal.change == *change).next();
        let mut wanted = loaded.wanted.clone();
        if let Some(proposal) = proposal {
            let (text, weakening) = self.try_edit(&loaded, &change.key, proposal.value.as_deref())?;
            if weakening.as_ref() != Some(change) {
                return Ok(false);
            }
            self.dir.write_config(&text)?;
            wanted = Arc::new(self.parse(&text)?);
            loaded.applied_text = Some(text);
        } else if !loaded.unapproved.contains(change) {
            return Ok(false);
        }
        floor::grant(&wanted, &change.key, &mut loaded.granted);
        self.enforce(&mut loaded, wanted)?;
        Ok(true)
    }

    /// Forgets the proposal of `change`, which will not be approved.
    pub fn drop_proposal(&self, change: &Change) {
        let mut loaded = self.loaded.lock();
        loaded.proposals.retain(|proposal| proposal.change != *change);
        self.publish_waiting(&loaded);
    }

    /// Resolves once nothing asks for exactly `change` any more.
    pub async fn superseded(&self, change: &Change) {
        let _ = self.waiting.subscribe().wait_for(|waiting| !waiting.contains(change)).await;
    }

    fn publish_waiting(&self, loaded: &Loaded) {
        let proposed = loaded.proposals.iter().map(|proposal| &proposal.change);
        self.waiting.send_replace(loaded.unapproved.iter().chain(proposed).cloned().collect());
    }

    fn parse(&self, text: &str) -> Result<Settings> {
        Settings::parse(text, &self.dir.config_path().to_string_lossy())
    }

    /// Applies the file's text, and returns the weakenings in it that were not waiting before.
    fn apply_text(&self, loaded: &mut Loaded, text: String) -> Result<Vec<Change>> {
        let earlier = loaded.unapproved.clone();
        self.enforce(loaded, Arc::new(self.parse(&text)?))?;
        loaded.applied_text = Some(text);
        loaded.reported_failure = None;
        Ok(loaded.unapproved.iter().filter(|change| !earlier.contains(change)).cloned().collect())
    }

    /// Puts as much of `wanted` in force as the floor allows.
    fn enforce(&self, loaded: &mut Loaded, wanted: Arc<Settings>) -> Result<()> {
        let mut granted = loaded.granted.clone();
        let (allowed, unapproved) = floor::apply(&wanted, &loaded.allowed, &mut granted);
        let effective = loaded.pack.over(&allowed);
        let rules = Rules::new(&effective, self.dir.path())?;
        self.dir.keep_rules(&kept_rules(&granted))?;
        self.egress.set_rules(rules);
        // A proposal shows the value that is in force, so it ends when that value changes.
        loaded.proposals.retain(|Proposal { change, .. }| floor::shown(&allowed, &change.key) == change.from);
        loaded.wanted = wanted;
        loaded.allowed = Arc::new(allowed);
        loaded.effective = Arc::new(effective);
        loaded.granted = granted;
        loaded.unapproved = unapproved;
        self.publish_waiting(loaded);
        Ok(())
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
