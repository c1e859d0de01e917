//! Restores and saves each origin's localStorage and IndexedDB, and tracks what has changed in them.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use jawb_protocol::state::{Edit, LOCAL, Parts};
use jawb_protocol::{Result, hint};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{SavedProfile, browser_failed};
use crate::chromium::cdp::Event;
use crate::origin::origin_of;
use crate::{Session, Tab};

/// How long a tab's page may take to return its localStorage, or its databases. After that, a hidden page is asked.
pub(super) const FOR_LOCAL: Duration = Duration::from_millis(500);
const FOR_DATABASES: Duration = Duration::from_secs(5);

/// A part of an origin's storage that Chromium has reported as changed.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Change {
    Local,
    /// The records of a store, which is given by its database's name and its own.
    Store(String, String),
    /// A database may have been made, upgraded or deleted. Chromium also reports this after every write.
    List,
}

#[derive(Default)]
pub struct Origin {
    /// This is `None` until the origin has been restored.
    saved: tokio::sync::Mutex<Option<Saved>>,
    /// Whether a command has edited the saved data, and the live session does not have the edit yet.
    stale: AtomicBool,
    /// When each change was reported. A change stays here until a later reading has been saved.
    changes: Mutex<HashMap<Change, u64>>,
}

struct Saved {
    /// The time at which the last saved reading began.
    read_at: u64,
    /// The checksum of each part.
    sums: BTreeMap<String, String>,
    /// The JSON of each localStorage item, so that the page only has to send the items that have changed.
    local: Vec<String>,
}

/// The answer of `dumpStorage` in `storage.js`.
#[derive(Deserialize)]
struct Dump {
    local: Option<(String, Vec<LocalItem>)>,
    /// Each part with its checksum, and its JSON unless it is gone.
    changed: Vec<(String, String, Option<Patch>)>,
    problems: Vec<String>,
}

/// A text that begins and ends with this many bytes of the saved one, and has the string between them.
#[derive(Deserialize)]
struct Patch(usize, String, usize);

impl Patch {
    fn needs_saved(&self) -> bool {
        self.0 > 0 || self.2 > 0
    }

    fn applied_to(&self, saved: &str) -> Option<String> {
        let Self(start, middle, end) = self;
        Some([saved.get(..*start)?, middle, saved.get(saved.len().checked_sub(*end)?..)?].concat())
    }
}

#[derive(Deserialize)]
#[serde(untagged)]
enum LocalItem {
    Kept(usize),
    New(String),
}

impl SavedProfile {
    fn now(&self) -> u64 {
        self.clock.fetch_add(1, Ordering::SeqCst)
    }

    fn origin(&self, origin: &str) -> Arc<Origin> {
        self.origins.lock().entry(origin.into()).or_default().clone()
    }

    /// Notes an event of localStorage or IndexedDB.
    pub fn note(&self, event: &Event) -> Option<()> {
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        struct Params {
            storage_id: Option<Box<Params>>,
            storage_key: String,
            is_local_storage: bool,
            database_name: Option<String>,
            object_store_name: String,
        }
        let params: Params = event.params()?;
        let (key, change) = match params.storage_id {
            Some(area) if area.is_local_storage => (area.storage_key, Change::Local),
            Some(_) => return None,
            None => (
                params.storage_key,
                params.database_name.map_or(Change::List, |name| Change::Store(name, params.object_store_name)),
            ),
        };
        // A key with `^` is for a frame embedded in another site. Such storage is partitioned, and is not saved.
        let origin = origin_of(&key).filter(|_| !key.contains('^'))?;
        self.origins.lock().get(&origin)?.changes.lock().insert(change, self.now());
        Some(())
    }

    /// The origins with changes that have not been saved.
    pub(super) fn changed(&self) -> BTreeSet<String> {
        let origins = self.origins.lock();
        origins.iter().filter(|(_, origin)| !origin.changes.lock().is_empty()).map(|(name, _)| name.clone()).collect()
    }
}

impl Session {
    /// Restores the saved storage of `origin`, unless it has been restored already.
    pub(super) async fn restore(&self, saving: &SavedProfile, origin: &str) -> Result<()> {
        let record = saving.origin(origin);
        let mut saved = record.saved.lock().await;
        if saved.is_none() {
            *saved = Some(self.load_saved(saving, origin, true).await?);
        }
        Ok(())
    }

    /// Loads the saved storage of `origin` into the session. If `databases` is false, the live databases are left
    /// alone.
    async fn load_saved(&self, saving: &SavedProfile, origin: &str, databases: bool) -> Result<Saved> {
        let record = saving.origin(origin);
        let mut parts = saving.read(origin).await?;
        let sums = parts.keys().map(|part| (part.clone(), String::new())).collect();
        parts.retain(|part, _| databases || part == LOCAL);
        if record.stale.load(Ordering::SeqCst) || !parts.is_empty() {
            let hint = hint![
                "What is saved is unchanged. Try again, or give it up with ",
                command("storage clear --domain HOST"),
                "."
            ];
            self.place_storage(origin, &parts, databases).await.map_err(|error| error.with_hint(hint))?;
        }
        record.stale.store(false, Ordering::SeqCst);
        Ok(Saved { read_at: saving.now(), sums, local: Vec::new() })
    }

    /// Saves the changes to `origin`, and describes anything that could not be saved. `tab`, if given, is on that
    /// origin.
    pub(super) async fn save_origin(
        &self,
        saving: &SavedProfile,
        origin: &str,
        tab: Option<&Tab>,
    ) -> Result<Vec<String>> {
        loop {
            if let Some(problems) = self.try_saving(saving, origin, tab).await? {
                return Ok(problems);
            }
        }
    }

    /// Returns `None` if an older reading was saved in the meantime. This reading was then compared with outdated
    /// checksums, and must be taken again.
    async fn try_saving(&self, saving: &SavedProfile, origin: &str, tab: Option<&Tab>) -> Result<Option<Vec<String>>> {
        let record = saving.origin(origin);
        if record.stale.load(Ordering::SeqCst) {
            self.restore(saving, origin).await?;
        }
        let Some(sums) = record.saved.lock().await.as_ref().map(|saved| saved.sums.clone()) else {
            return Ok(Some(Vec::new()));
        };
        let began = saving.now();
        let changes: Vec<_> = record.changes.lock().keys().cloned().collect();
        let stores = changes.iter().filter_map(|change| match change {
            Change::Store(database, store) => Some((database, store)),
            Change::Local | Change::List => None,
        });
        let stores: Vec<_> = stores.collect();
        let patience = if changes.iter().all(|change| *change == Change::Local) { FOR_LOCAL } else { FOR_DATABASES };
        let args = json!([origin, stores, changes.contains(&Change::List), sums]);

        // No lock is held while the page is asked, because the page may be frozen.
        let asking = async { tab?.dump_storage(args.clone()).await };
        let Dump { local, changed, problems } = match tokio::time::timeout(patience, asking).await.ok().flatten() {
            Some(dump) => dump,
            None if changes.is_empty() => return Ok(Some(Vec::new())),
            None => serde_json::from_value(self.call_hidden(origin, None, "dumpStorage", args).await?)
                .map_err(|_| browser_failed("it took the origin for another"))?,
        };

        // If the storage process has died, this reading lacks what that process held.
        if local.is_some() || !changed.is_empty() {
            self.watchdog.check().await;
            if self.watchdog.fault().is_some() {
                return Err(browser_failed("it has lost its storage"));
            }
        }

        let mut saved = record.saved.lock().await;
        // If a later reading has been saved, it already includes every change that this reading saw.
        let Some(saved) = saved.as_mut().filter(|saved| saved.read_at < began) else { return Ok(Some(problems)) };
        if saved.sums != sums {
            return Ok(None);
        }
        let needs_saved = changed.iter().any(|(.., patch)| patch.as_ref().is_some_and(Patch::needs_saved));
        let parts = if needs_saved { saving.read(origin).await? } else { Parts::default() };
        let whole = |(part, sum, patch): (String, String, Option<Patch>)| {
            let before = parts.get(&part).map_or("", String::as_str);
            let json = patch
                .map(|patch| patch.applied_to(before).ok_or_else(|| browser_failed("its database does not add up")));
            Ok((part, sum, json.transpose()?))
        };
        let mut changed = changed.into_iter().map(whole).collect::<Result<Vec<_>>>()?;
        drop(parts);
        let mut items = None;
        if let Some((sum, list)) = local {
            let json_of = |item| match item {
                LocalItem::Kept(place) => saved.local.get(place).cloned(),
                LocalItem::New(json) => Some(json),
            };
            let all: Option<Vec<_>> = list.into_iter().map(json_of).collect();
            let all = items.insert(all.ok_or_else(|| browser_failed("its localStorage does not add up"))?);
            changed.push((LOCAL.into(), sum, (!all.is_empty()).then(|| format!("[{}]", all.join(",")))));
        }
        let edits = changed.iter_mut().map(|(part, _, json)| Edit {
            group: origin.into(),
            part: part.clone(),
            json: json.take(),
        });
        saving.write(&edits.collect::<Vec<_>>())?;
        saved.sums.extend(changed.into_iter().map(|(part, sum, _)| (part, sum)));
        saved.read_at = began;
        if let Some(items) = items {
            saved.local = items;
        }
        record.changes.lock().retain(|_, reported_at| *reported_at > began);
        Ok(Some(problems))
    }

    /// Edits the saved storage of some origins atomically, then updates the live session to match.
    pub async fn change_storage(&self, edits: &[Edit]) -> Result<()> {
        let Some(saving) = &self.saving else { return Ok(()) };
        let origins: BTreeMap<_, _> =
            edits.iter().map(|edit| (edit.group.as_str(), saving.origin(&edit.group))).collect();
        let mut locked = Vec::new();
        for (name, origin) in &origins {
            locked.push((*name, origin.saved.lock().await));
        }
        saving.write(edits)?;
        // The live origins are now out of date. Mark them, so that none is saved if the update below fails or is
        // cancelled.
        locked.retain_mut(|(_, saved)| saved.take().is_some());
        for (name, _) in &locked {
            origins[name].stale.store(true, Ordering::SeqCst);
        }
        for (name, mut saved) in locked {
            let databases = edits.iter().any(|edit| edit.group == name && edit.part != LOCAL);
            *saved = Some(self.load_saved(saving, name, databases).await?);
        }
        Ok(())
    }
}

impl Tab {
    async fn dump_storage(&self, args: Value) -> Option<Dump> {
        let asking = async { self.ask(&*self.main_world().await?, "dumpStorage", args).await };
        self.unless_leaving(asking).await.ok().flatten().flatten()
    }
}
