//! Reports what has changed in a tab since its last result.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use jawb_protocol::text::{cut, line};
use jawb_protocol::{Diff, Element, Omitted, Result, TabInfo};
use serde_json::json;

use super::budget::{self, BUDGET, distance};
use super::compare::{Baseline, Known};
use super::snapshot::{Item, Part, Scope, Snapshot};
use crate::tab::Node;
use crate::{Job, Tab};

const REMOVED_BYTES: usize = 1200;
/// How many items that have been scrolled away are remembered, so that their return is not news.
const REMEMBERED: usize = 2000;
const FOR_A_POPUP: Duration = Duration::from_secs(3);
const FOR_A_DOWNLOAD: Duration = Duration::from_secs(5);
const MOST_POPUPS: usize = 5;

/// The differences between a snapshot and the baseline.
pub(super) struct Changes {
    /// Indexes into the snapshot.
    added: Vec<usize>,
    changed: Vec<usize>,
    reordered: std::ops::Range<usize>,
    /// For each item of the snapshot, whether the agent knew of it.
    pub told: Vec<bool>,
    removed: Vec<Known>,
    /// Still on the page, beyond what was walked.
    pub beyond: Vec<Known>,
}

impl Changes {
    /// Whether the page itself changed, and did not only scroll.
    pub fn any(&self, snapshot: &Snapshot, whole: bool) -> bool {
        !self.changed.is_empty()
            || !self.removed.is_empty()
            || !self.reordered.is_empty()
            || self.added.iter().any(|i| whole || snapshot.items[*i].fresh)
    }
}

impl Tab {
    /// What changed. With `in_view`, whatever is in the viewport and has not been shown counts as added.
    pub(crate) async fn diff(&self, in_view: bool, job: &Job) -> Result<Diff> {
        let popups = self.await_popups(job).await;
        let happenings = self.take_happenings(job);
        if let Some(id) = &happenings.download {
            let _ = tokio::time::timeout_at(job.patience(FOR_A_DOWNLOAD), self.session.download(id)).await;
        }
        let mut diff = Diff {
            opened_tabs: popups,
            dialog: happenings.dialog,
            download: self.session.downloads().into_iter().find(|own| Some(&own.id) == happenings.download.as_ref()),
            console_errors: happenings
                .console_errors
                .iter()
                .map(|error| cut(&line(&self.redact(error)), 200))
                .collect(),
            ..Diff::default()
        };
        let budget = BUDGET.saturating_sub(diff.to_string().len());
        let known = self.memory.lock().document;
        if known == Some(self.state.borrow().document) {
            let snapshot = self.snapshot(Scope { near: true, consume: true, ..Scope::default() }, job).await?;
            if known == Some(snapshot.document) {
                diff.url = Some(self.url()).filter(|url| *url != self.memory.lock().url);
                let in_view = in_view || diff.url.is_some();
                self.fill_diff(&mut diff, snapshot, in_view, budget).await;
                return Ok(diff);
            }
        }
        diff.navigation = Some(Box::new(self.arrival_within(budget, job).await?));
        Ok(diff)
    }

    async fn fill_diff(&self, diff: &mut Diff, snapshot: Snapshot, in_view: bool, budget: usize) {
        let whole = self.memory.lock().baseline.whole;
        let mut changes = self.changes(&snapshot).await;
        let revised = changes.any(&snapshot, whole);
        let (items, height) = (&snapshot.items, snapshot.height);
        let is_news = |item: &Item| {
            whole || item.fresh || item.part != Part::Content || distance(item, height) <= i64::from(height) / 2
        };
        let added: HashSet<usize> = changes.added.iter().copied().filter(|index| is_news(&items[*index])).collect();
        let changed: HashSet<usize> = changes.changed.iter().copied().filter(|index| changes.told[*index]).collect();
        let arrived = |index: usize| in_view && !changes.told[index] && distance(&items[index], height) == 0;
        let news = |index: &usize| {
            added.contains(index)
                || changes.changed.binary_search(index).is_ok()
                || arrived(*index)
                || changes.reordered.contains(index)
        };
        let news: Vec<usize> = (0..items.len()).filter(news).collect();

        let gone = changes.removed.iter().filter(|known| known.told).map(|known| budget::shortened(&known.item, 80).0);
        let gone: Vec<Item> = gone.map(|item| Item { covered: false, ..item }).collect();
        let removed = budget::fit(&gone.iter().collect::<Vec<_>>(), height, REMOVED_BYTES.min(budget), false);
        let spent: usize = removed.kept.iter().map(|(_, item)| budget::cost(item)).sum();
        let shown =
            budget::fit(&news.iter().map(|index| &items[*index]).collect::<Vec<_>>(), height, budget - spent, false);
        diff.removed = removed.kept.iter().map(|(_, item)| self.present(item)).collect();
        for (place, item) in &shown.kept {
            let list = match news[*place] {
                index if changes.reordered.contains(&index) && !added.contains(&index) => &mut diff.reordered,
                index if changed.contains(&index) => &mut diff.changed,
                _ => &mut diff.added,
            };
            list.push(self.present(item));
            changes.told[news[*place]] = true;
        }
        if shown.left + removed.left > 0 {
            let hint =
                format!("{} more added or changed, {} more removed; run `jawb observe`", shown.left, removed.left);
            diff.omitted = Some(Omitted { elements: shown.left + removed.left, hint, ..Omitted::default() });
        }
        self.remember(snapshot, changes, revised);
    }

    /// Compares `snapshot` with the baseline. For another document, everything is new.
    pub(super) async fn changes(&self, snapshot: &Snapshot) -> Changes {
        let (mut changes, missing) = {
            let memory = self.memory.lock();
            let nothing = Baseline::default();
            let baseline = if memory.document == Some(snapshot.document) { &memory.baseline } else { &nothing };
            let pairing = baseline.pair(&snapshot.items);
            let pairs = || pairing.earlier.iter().zip(&snapshot.items).enumerate();
            let changes = Changes {
                added: pairs()
                    .filter(|(_, (old, item))| old.is_none() && item.part != Part::Outline)
                    .map(|(i, _)| i)
                    .collect(),
                changed: pairs()
                    .filter(|(_, (old, item))| old.is_some_and(|old| baseline.has_changed(old, item)))
                    .map(|(i, _)| i)
                    .collect(),
                told: pairing.earlier.iter().map(|old| old.is_some_and(|old| baseline.items[old].told)).collect(),
                reordered: baseline.reordered(&snapshot.items, &pairing.earlier),
                removed: Vec::new(),
                beyond: Vec::new(),
            };
            (changes, pairing.missing.iter().map(|index| baseline.items[*index].clone()).collect::<Vec<_>>())
        };
        let beyond = if snapshot.pruned { self.out_of_reach(&missing).await } else { HashSet::new() };
        (changes.beyond, changes.removed) = missing.into_iter().partition(|known| beyond.contains(&known.item.node));
        changes
    }

    /// Which of `missing` are still drawn, where the last walk did not go.
    async fn out_of_reach(&self, missing: &[Known]) -> HashSet<Node> {
        let mut keys: HashMap<u64, Vec<u32>> = HashMap::new();
        missing.iter().for_each(|known| keys.entry(known.item.node.world).or_default().push(known.item.node.key));
        let mut beyond = HashSet::new();
        for (world, keys) in keys {
            let Ok(world) = self.world_of(Node { world, key: 0 }) else { continue };
            let asking = tokio::time::timeout(FOR_A_POPUP, self.ask::<Vec<u32>>(&world, "outOfReach", json!([keys])));
            beyond.extend(asking.await.into_iter().flatten().flatten().map(|key| world.node(key)));
        }
        beyond
    }

    /// Makes `snapshot` the baseline, and returns the tab's revision.
    pub(super) fn remember(&self, snapshot: Snapshot, changes: Changes, revised: bool) -> u64 {
        let mut memory = self.memory.lock();
        let new_document = memory.document.replace(snapshot.document) != Some(snapshot.document);
        if new_document {
            memory.ids.retain(|node| self.world_of(node).is_ok());
        }
        let seen =
            snapshot.items.into_iter().zip(changes.told).map(|(item, told)| Known { item, told, in_order: true });
        let items = seen
            .chain(changes.beyond.into_iter().take(REMEMBERED).map(|known| Known { in_order: false, ..known }))
            .collect();
        memory.baseline = Baseline { items, whole: !snapshot.pruned };
        memory.url = self.url();
        memory.revision += u64::from(revised || new_document);
        memory.revision
    }

    /// After jawb has scrolled to a target: what that brought into view is not the act's doing.
    pub(crate) async fn rebase(&self, job: &Job) -> Result<()> {
        if self.memory.lock().baseline.whole {
            return Ok(());
        }
        let snapshot = self.snapshot(Scope { near: true, ..Scope::default() }, job).await?;
        let mut memory = self.memory.lock();
        let earlier = memory.baseline.pair(&snapshot.items).earlier;
        let arrived = snapshot.items.into_iter().zip(earlier).filter(|(item, old)| old.is_none() && !item.fresh);
        memory.baseline.items.extend(arrived.map(|(item, _)| Known {
            told: distance(&item, snapshot.height) == 0,
            item,
            in_order: false,
        }));
        Ok(())
    }

    /// The control that the page has drawn in the place of `gone`, if it has only been drawn anew.
    pub(crate) async fn successor(&self, gone: &Item, job: &Job) -> Result<Option<Node>> {
        if self.world_of(gone.node).is_err() {
            return Ok(None);
        }
        let now = self.snapshot(Scope { near: true, ..Scope::default() }, job).await?.items;
        let memory = self.memory.lock();
        let is_twin =
            |item: &&Item| (&item.element.role, &item.element.label) == (&gone.element.role, &gone.element.label);
        let before: Vec<_> = memory.baseline.items.iter().map(|known| &known.item).filter(is_twin).collect();
        let now: Vec<_> = now.iter().filter(is_twin).collect();
        // With a twin more or fewer, it cannot be told which is which.
        let place = before.iter().position(|item| item.node == gone.node).or((before.len() <= 1).then_some(0));
        let place = place.filter(|_| before.len().max(1) == now.len());
        Ok(place.map(|place| now[place].node).filter(|node| before.iter().all(|item| item.node != *node)))
    }

    /// The tab's revision, counting changes that no result has reported yet.
    pub(crate) async fn true_revision(&self, job: &Job) -> Result<u64> {
        let snapshot = self.snapshot(Scope { near: true, ..Scope::default() }, job).await?;
        let changes = self.changes(&snapshot).await;
        let memory = self.memory.lock();
        Ok(memory.revision + u64::from(changes.any(&snapshot, memory.baseline.whole)))
    }

    /// The tabs that the page has opened, once they have an address.
    async fn await_popups(&self, job: &Job) -> Vec<TabInfo> {
        let opened =
            self.state.borrow().happenings.opened.iter().filter_map(std::sync::Weak::upgrade).collect::<Vec<_>>();
        let give_up = job.patience(FOR_A_POPUP);
        let mut tabs = Vec::new();
        for tab in opened.iter().take(MOST_POPUPS) {
            let _ = tokio::time::timeout_at(give_up, tab.introduce(job)).await;
            tabs.extend((!tab.is_closed()).then(|| tab.info()));
        }
        tabs
    }

    async fn introduce(&self, job: &Job) -> Result<()> {
        // A window that a script opens blank, and writes to, never navigates.
        let begun = self.until(|state| state.document > 0 || state.pending.is_some() || state.failure.is_some());
        let _ = tokio::time::timeout(Duration::from_millis(500), begun).await;
        self.until(|state| state.pending.is_none() && state.is_parsed()).await?;
        let title: String =
            self.steadily(job, || async { self.ask(&*self.main_world().await?, "title", json!([])).await }).await?;
        self.set_title(&title);
        Ok(())
    }

    /// Elements for an error's evidence.
    pub(crate) fn candidates<'a>(&self, items: impl Iterator<Item = &'a Item>) -> Vec<Element> {
        items.take(10).map(|item| self.present(&budget::shortened(item, 120).0)).collect()
    }
}
