//! The trace. A step is on disk under the key of its profile. One that has no key to go under stays in memory.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use jawb_protocol::Result;
use jawb_protocol::commands::Step;
use parking_lot::Mutex;

use crate::{Profile, Store};

const MOST_STEPS: usize = 10_000;
const OLDEST_US: i64 = 7 * 24 * 3600 * 1_000_000;
/// The steps on disk are counted once in this many.
const PRUNE_EVERY: u32 = 100;

/// The latest steps, bounded by count and age.
#[derive(Default)]
pub struct TraceLog(Mutex<Inner>);

#[derive(Default)]
struct Inner {
    /// Each with the time at which it was recorded, which no other has.
    memory: VecDeque<(i64, Step)>,
    last_us: i64,
    written: u32,
    store: Option<Arc<Store>>,
}

fn now_us() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |since| i64::try_from(since.as_micros()).unwrap_or(0))
}

/// Whose key `step` goes under. A step about a page that is in no profile has none.
fn owner_of(step: &Step, store: &Store) -> Option<Profile> {
    match &step.profile {
        Some(name) => store.profile(name).ok(),
        None => (step.tab.is_none() && step.url.is_none()).then(|| store.root.clone()),
    }
}

impl Inner {
    /// Writes `step` to the disk, or else keeps it.
    fn put(&mut self, time_us: i64, step: Step) {
        let Some(owner) = self.store.as_ref().and_then(|store| owner_of(&step, store)) else {
            return self.keep(time_us, step);
        };
        let sealed = owner.key.seal(&owner.place(time_us), serde_json::json!(step).to_string().as_bytes());
        let prune = self.written.is_multiple_of(PRUNE_EVERY);
        self.written = self.written.wrapping_add(1);
        let written = owner.database.transact(|transaction| {
            transaction.prepare_cached("INSERT INTO trace VALUES (?, ?, ?)")?.execute((time_us, &owner.id, sealed))?;
            let sql = "DELETE FROM trace WHERE time_us < ? OR time_us <= \
                       (SELECT time_us FROM trace ORDER BY time_us DESC LIMIT 1 OFFSET ?)";
            prune.then(|| transaction.execute(sql, (time_us - OLDEST_US, MOST_STEPS as i64))).transpose()
        });
        if written.is_err() {
            self.keep(time_us, step);
        }
    }

    fn keep(&mut self, time_us: i64, step: Step) {
        while self.memory.len() >= MOST_STEPS || self.memory.front().is_some_and(|(old, _)| old + OLDEST_US < time_us) {
            self.memory.pop_front();
        }
        self.memory.push_back((time_us, step));
    }
}

impl TraceLog {
    /// Writes to `store` from now on, beginning with the steps that have waited for it.
    pub fn attach(&self, store: Arc<Store>) {
        let mut inner = self.0.lock();
        inner.store = Some(store);
        std::mem::take(&mut inner.memory).into_iter().for_each(|(time_us, step)| inner.put(time_us, step));
    }

    /// Adds a step.
    pub fn record(&self, step: Step) {
        let mut inner = self.0.lock();
        let time_us = now_us().max(inner.last_us + 1);
        inner.last_us = time_us;
        inner.put(time_us, step);
    }

    /// The last `count` steps, of those that `filter` picks if there is one, oldest first.
    pub fn last(&self, count: usize, filter: Option<&dyn Fn(&Step) -> bool>) -> Result<Vec<Step>> {
        Ok(self.timed(count, filter)?.into_iter().map(|(_, step)| step).collect())
    }

    /// Forgets the steps that `filter` picks, and says how many there were.
    pub fn forget(&self, filter: &dyn Fn(&Step) -> bool) -> Result<usize> {
        let (steps, mut inner) = (self.timed(MOST_STEPS, Some(filter))?, self.0.lock());
        inner.memory.retain(|(_, step)| !filter(step));
        let delete = |store: &Arc<Store>| {
            store.root.database.transact(|transaction| {
                steps.iter().try_for_each(|(time_us, _)| {
                    transaction.execute("DELETE FROM trace WHERE time_us = ?", [time_us]).map(drop)
                })
            })
        };
        inner.store.iter().try_for_each(delete).map(|()| steps.len())
    }

    fn timed(&self, count: usize, filter: Option<&dyn Fn(&Step) -> bool>) -> Result<Vec<(i64, Step)>> {
        let (count, inner) = (count.min(MOST_STEPS), self.0.lock());
        let wanted = |(_, step): &(i64, Step)| filter.is_none_or(|filter| filter(step));
        let mut steps: Vec<_> = inner.memory.iter().rev().filter(|step| wanted(step)).take(count).cloned().collect();
        let store = inner.store.clone();
        drop(inner);
        if let Some(store) = store {
            let profiles = store.profiles().into_iter().filter_map(|name| store.profile(&name).ok());
            let owners: Vec<_> = profiles.chain([store.root.clone()]).collect();
            let open = |(time_us, id, sealed): (i64, String, Vec<u8>)| {
                let owner = owners.iter().find(|owner| owner.id == id)?;
                Some((time_us, serde_json::from_slice(&owner.key.open(&owner.place(time_us), &sealed)?).ok()?))
            };
            let sql = "SELECT time_us, owner, sealed FROM trace ORDER BY time_us DESC LIMIT ?";
            let most = if filter.is_some() { MOST_STEPS } else { count } as i64;
            let rows: Vec<_> = store.root.database.with(|connection| {
                connection.prepare_cached(sql)?.query_map([most], |row| row.try_into())?.collect::<Result<_, _>>()
            })?;
            steps.extend(rows.into_iter().filter_map(open).filter(wanted).take(count));
        }
        steps.sort_by_key(|(time_us, _)| *time_us);
        Ok(steps.split_off(steps.len().saturating_sub(count)))
    }

    /// Forgets every step, and says how many there were.
    pub fn clear(&self) -> Result<usize> {
        let mut inner = self.0.lock();
        let clear =
            |store: &Arc<Store>| store.root.database.with(|connection| connection.execute("DELETE FROM trace", []));
        Ok(inner.store.as_ref().map_or(Ok(0), clear)? + std::mem::take(&mut inner.memory).len())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::DataDir;

    fn step(command: &str, profile: Option<&str>) -> Step {
        let step = serde_json::json!({
            "id": "tr_1", "time_ms": 0, "tab": "t_1", "command": command, "profile": profile,
            "class": "read", "decision": "allow", "outcome": "ok", "duration_ms": 0,
        });
        serde_json::from_value(step).unwrap()
    }

    #[test]
    fn on_disk_and_in_memory_it_is_bounded_by_age_and_count_and_keeps_its_order() {
        let folder = tempfile::tempdir().unwrap();
        let (dir, key) = (DataDir::open(&folder.path().join("data")).unwrap(), folder.path().join("key"));
        crate::keyfile::create(&key, dir.path()).unwrap();
        let (store, trace) = (Arc::new(Store::open(&dir, Some(&key)).unwrap()), TraceLog::default());
        trace.attach(store.clone());
        let commands =
            |count| trace.last(count, None).unwrap().into_iter().map(|step| step.command).collect::<Vec<_>>();
        let kept = || {
            let count = |own: &rusqlite::Connection| own.query_one("SELECT count(*) FROM trace", [], |row| row.get(0));
            [store.root.database.with::<u32>(count).unwrap() as usize, trace.0.lock().memory.len()]
        };
        let both = |name: &str| [Some("default"), None].map(|profile| trace.record(step(name, profile)));

        for (age, profile) in [(OLDEST_US + 2, Some("default")), (OLDEST_US + 1, None)] {
            trace.0.lock().put(now_us() - age, step("old", profile));
        }
        assert_eq!(kept(), [1, 1]);
        (0..PRUNE_EVERY).for_each(|_| _ = both("new"));
        assert_eq!(commands(1000), ["new"; 200]);

        (0..MOST_STEPS).for_each(|number| _ = both(&number.to_string()));
        assert_eq!(kept(), [MOST_STEPS; 2]);
        assert_eq!(commands(3), ["9998", "9999", "9999"]);
        assert_eq!((trace.clear().unwrap(), kept()), (2 * MOST_STEPS, [0, 0]));
    }
}
