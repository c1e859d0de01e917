//! Each origin's localStorage and IndexedDB: whether it has been restored, what has changed, and saving that.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use jawb_protocol::state::{Edit, LOCAL};
use jawb_protocol::{Result, hint};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Saving, browser_failed};
use crate::chromium::cdp::Event;
use crate::origin::origin_of;
use crate::{Session, Tab};

/// How long a page may take to give its localStorage, and its databases, before a hidden one is asked.
const FOR_LOCAL: Duration = Duration::from_millis(500);
const FOR_DATABASES: Duration = Duration::from_secs(5);

/// What Chromium has said has changed.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Change {
    Local,
    Database(String),
    /// A database was made, upgraded or deleted.
    List,
}

#[derive(Default)]
pub struct Origin {
    /// `None` until it has been restored.
    saved: tokio::sync::Mutex<Option<Saved>>,
    /// Whether what is saved was changed from outside, and the session has yet to follow.
    stale: AtomicBool,
    /// When each change was told of. It stays until a later reading has been written.
    changes: Mutex<HashMap<Change, u64>>,
}

struct Saved {
    /// When the reading that was last written began.
    read_at: u64,
    /// Each part's sum.
    sums: BTreeMap<String, String>,
    /// The JSON of each item of localStorage, so that a page need send only those that have changed.
    local: Vec<String>,
}

/// The answer of `dumpStorage` in `storage.js`.
#[derive(Deserialize)]
struct Dump {
    local: Option<(String, Vec<LocalItem>)>,
    changed: Vec<(String, String, Option<String>)>,
    problems: Vec<String>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum LocalItem {
    Kept(usize),
    New(String),
}

impl Saving {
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
        struct Told {
            storage_id: Option<Box<Told>>,
            storage_key: String,
            is_local_storage: bool,
            database_name: Option<String>,
        }
        let told: Told = event.params()?;
        let (key, change) = match told.storage_id {
            Some(area) => area.is_local_storage.then_some((area.storage_key, Change::Local))?,
            None => (told.storage_key, told.database_name.map_or(Change::List, Change::Database)),
        };
        // What a frame stores under another site is apart from its origin's own storage, and is not saved.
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
    /// Puts back what was saved of `origin`, unless that has been done.
    pub(super) async fn restore(&self, saving: &Saving, origin: &str) -> Result<()> {
        let known = saving.origin(origin);
        let mut saved = known.saved.lock().await;
        if saved.is_none() {
            *saved = Some(self.put_back(saving, origin, true).await?);
        }
        Ok(())
    }

    /// Without `databases`, those that the session has are left alone.
    async fn put_back(&self, saving: &Saving, origin: &str, databases: bool) -> Result<Saved> {
        let (known, mut parts) = (saving.origin(origin), saving.read(origin).await?);
        let sums = parts.keys().map(|part| (part.clone(), String::new())).collect();
        parts.retain(|part, _| databases || part == LOCAL);
        if known.stale.load(Ordering::SeqCst) || !parts.is_empty() {
            let hint = hint![
                "What is saved is unchanged. Try again, or give it up with ",
                command("storage clear --domain HOST"),
                "."
            ];
            self.place_storage(origin, &parts, databases).await.map_err(|error| error.with_hint(hint))?;
        }
        known.stale.store(false, Ordering::SeqCst);
        Ok(Saved { read_at: saving.now(), sums, local: Vec::new() })
    }

    /// Saves what has changed of `origin`, and returns what could not be. `tab`, if given, is on that origin.
    pub(super) async fn save_origin(&self, saving: &Saving, origin: &str, tab: Option<&Tab>) -> Result<Vec<String>> {
        loop {
            if let Some(problems) = self.try_saving(saving, origin, tab).await? {
                return Ok(problems);
            }
        }
    }

    /// It gives `None` if an older reading was written meanwhile, which this one did not compare itself with.
    async fn try_saving(&self, saving: &Saving, origin: &str, tab: Option<&Tab>) -> Result<Option<Vec<String>>> {
        let known = saving.origin(origin);
        if known.stale.load(Ordering::SeqCst) {
            self.restore(saving, origin).await?;
        }
        let Some(sums) = known.saved.lock().await.as_ref().map(|saved| saved.sums.clone()) else {
            return Ok(Some(Vec::new()));
        };
        let began = saving.now();
        let changes: Vec<_> = known.changes.lock().keys().cloned().collect();
        let names =
            changes.iter().filter_map(|change| if let Change::Database(name) = change { Some(name) } else { None });
        let names = (!changes.contains(&Change::List)).then(|| names.collect::<Vec<_>>());
        let patience = if names.as_ref().is_some_and(Vec::is_empty) { FOR_LOCAL } else { FOR_DATABASES };
        let args = json!([origin, names, sums]);

        // No lock is held while a page is asked, since it may be frozen.
        let asking = async { tab?.dump_storage(args.clone()).await };
        let Dump { local, mut changed, problems } = match tokio::time::timeout(patience, asking).await.ok().flatten() {
            Some(dump) => dump,
            None if changes.is_empty() => return Ok(Some(Vec::new())),
            None => serde_json::from_value(self.call_hidden(origin, None, "dumpStorage", args).await?)
                .map_err(|_| browser_failed("it took the origin for another"))?,
        };

        let mut saved = known.saved.lock().await;
        // A later reading has had all the changes that this one had.
        let Some(saved) = saved.as_mut().filter(|saved| saved.read_at < began) else { return Ok(Some(problems)) };
        if saved.sums != sums {
            return Ok(None);
        }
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
        items.into_iter().for_each(|items| saved.local = items);
        known.changes.lock().retain(|_, told_at| *told_at > began);
        Ok(Some(problems))
    }

    /// Changes what is saved of some origins, all or none, and brings the session into line.
    pub async fn change_storage(&self, edits: &[Edit]) -> Result<()> {
        let Some(saving) = &self.saving else { return Ok(()) };
        let origins: BTreeMap<_, _> =
            edits.iter().map(|edit| (edit.group.as_str(), saving.origin(&edit.group))).collect();
        let mut locked = Vec::new();
        for (name, origin) in &origins {
            locked.push((*name, origin.saved.lock().await));
        }
        saving.write(edits)?;
        // Each is stale from here on, so none may be saved if this fails or is given up.
        locked.retain_mut(|(_, saved)| saved.take().is_some());
        locked.iter().for_each(|(name, _)| origins[name].stale.store(true, Ordering::SeqCst));
        for (name, mut saved) in locked {
            let databases = edits.iter().any(|edit| edit.group == name && edit.part != LOCAL);
            *saved = Some(self.put_back(saving, name, databases).await?);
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
