//! Remembers what the agent has been shown of a tab, and finds how the page now differs.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use jawb_protocol::Result;
use serde_json::json;

use super::budget::distance;
use super::compare::{Baseline, BaselineItem};
use super::locate::normalize;
use super::rerender::replacements;
use super::snapshot::{Item, Part, Scope, Snapshot};
use crate::tab::Node;
use crate::{Job, Tab};

/// How many items are remembered after they have scrolled away, so that they are not reported as new when they return.
const REMEMBERED: usize = 2000;
const FOR_A_FRAME: Duration = Duration::from_secs(3);

#[derive(Default)]
pub(crate) struct Memory {
    pub ids: super::ids::Ids,
    pub target_words: super::target_words::TargetWords,
    pub revision: u64,
    /// The document that `baseline` describes.
    pub document: Option<u64>,
    pub(super) url: String,
    pub(super) baseline: Baseline,
}

/// The differences between a snapshot and the baseline.
pub(super) struct Changes {
    /// Indexes into the snapshot.
    pub added: Vec<usize>,
    pub changed: Vec<usize>,
    /// Those of `changed` that were drawn anew, and could not keep their ids.
    pub renumbered: Vec<usize>,
    pub reordered: std::ops::Range<usize>,
    /// For each item of the snapshot, whether the agent knew of it.
    pub was_shown: Vec<bool>,
    pub removed: Vec<BaselineItem>,
    /// The items that are still on the page, but outside the part that was walked.
    pub beyond: Vec<BaselineItem>,
}

/// An item of a snapshot that seems to be a copy of one in the baseline.
struct Copied {
    original: BaselineItem,
    index: usize,
    keeps_id: bool,
}

fn find_copies(baseline: &Baseline, missing: &[usize], items: &[Item], added: &[usize]) -> Vec<Copied> {
    let before: Vec<_> = baseline.items.iter().take_while(|known| known.in_order).map(|known| &known.item).collect();
    let now: Vec<_> = items.iter().collect();
    replacements(&before, missing, &now, added)
        .into_iter()
        .map(|pair| Copied { original: baseline.items[pair.old].clone(), index: pair.new, keeps_id: pair.keeps_id })
        .collect()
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
    /// Compares `snapshot` with the baseline. For another document, everything is new. The ids of controls that were
    /// replaced with copies pass to those copies.
    pub(super) async fn changes(&self, snapshot: &Snapshot) -> Changes {
        let (mut changes, mut missing, copies) = {
            let memory = self.memory.lock();
            let nothing = Baseline::default();
            let baseline = if memory.document == Some(snapshot.document) { &memory.baseline } else { &nothing };
            let pairing = baseline.pair(&snapshot.items);
            let pairs = || pairing.earlier.iter().zip(&snapshot.items).enumerate();
            let mut changes = Changes {
                added: pairs()
                    .filter(|(_, (old, item))| old.is_none() && item.part != Part::Outline)
                    .map(|(i, _)| i)
                    .collect(),
                changed: pairs()
                    .filter(|(_, (old, item))| old.is_some_and(|old| baseline.has_changed(old, item)))
                    .map(|(i, _)| i)
                    .collect(),
                was_shown: pairing
                    .earlier
                    .iter()
                    .map(|old| old.is_some_and(|old| baseline.items[old].was_shown))
                    .collect(),
                reordered: baseline.reordered(&snapshot.items, &pairing.earlier),
                renumbered: Vec::new(),
                removed: Vec::new(),
                beyond: Vec::new(),
            };
            let copies = find_copies(baseline, &pairing.missing, &snapshot.items, &changes.added);
            // What the page itself has moved here from far away is news, even if the agent once saw it there.
            for (index, (old, item)) in pairs() {
                let Some(old) = *old else { continue };
                let is_back = baseline.items[old].is_beyond && !baseline.has_changed(old, item);
                // The walk also goes to a fresh element that has stayed far away.
                let is_still_far = baseline.items[old].item.node == item.node
                    && distance(item, snapshot.height) > i64::from(snapshot.height) / 2;
                if item.fresh && is_back && !is_still_far {
                    changes.added.push(index);
                    changes.was_shown[index] = false;
                }
            }
            (changes, pairing.missing.iter().map(|index| baseline.items[*index].clone()).collect::<Vec<_>>(), copies)
        };
        let replaced = self.adopt_copies(copies, &snapshot.items, &mut changes).await;
        missing.retain(|known| known.item.is_text() || !replaced.contains(&known.item.node));
        let beyond = if snapshot.pruned {
            // The walk has reached an element whose text it lists, so the page need not be asked about that one.
            let reached: HashSet<Node> =
                snapshot.items.iter().filter(|item| item.is_text()).map(Item::drawn_by).collect();
            let unsure = missing.iter().filter(|known| !reached.contains(&known.item.drawn_by()));
            self.select_nodes("outOfReach", unsure.flat_map(|known| self.with_its_frames(&known.item))).await
        } else {
            HashSet::new()
        };
        for known in missing {
            if self.with_its_frames(&known.item).any(|node| beyond.contains(&node)) {
                changes.beyond.push(known);
            } else {
                changes.removed.push(known);
            }
        }
        changes
    }

    /// The element that draws `item`, and then each frame element around it.
    fn with_its_frames(&self, item: &Item) -> impl Iterator<Item = Node> + use<'_> {
        std::iter::successors(Some(item.drawn_by()), |node| self.world_of(*node).ok()?.owner)
    }

    /// Counts each of `copies` as its original, provided that the original has left the document. Returns the
    /// originals.
    async fn adopt_copies(&self, copies: Vec<Copied>, items: &[Item], changes: &mut Changes) -> HashSet<Node> {
        let detached = self.select_nodes("detached", copies.iter().map(|copied| copied.original.item.node)).await;
        for Copied { original, index, keeps_id } in copies {
            if !detached.contains(&original.item.node) {
                continue;
            }
            changes.added.retain(|added| *added != index);
            changes.was_shown[index] = original.was_shown;
            if keeps_id {
                self.memory.lock().ids.pass_on(original.item.node, items[index].node);
            } else if original.was_shown {
                changes.renumbered.push(index);
            }
            if original.item.element != items[index].element || changes.renumbered.last() == Some(&index) {
                changes.changed.push(index);
            }
        }
        changes.changed.sort_unstable();
        detached
    }

    /// Asks each frame which of its `nodes` the page call `name` picks.
    async fn select_nodes(&self, name: &str, nodes: impl Iterator<Item = Node>) -> HashSet<Node> {
        let mut keys: HashMap<u64, Vec<u32>> = HashMap::new();
        for node in nodes {
            keys.entry(node.world).or_default().push(node.key);
        }
        let mut picked = HashSet::new();
        for (world, keys) in keys {
            let Ok(world) = self.world_of(Node { world, key: 0 }) else { continue };
            let asking = tokio::time::timeout(FOR_A_FRAME, self.ask::<Vec<u32>>(&world, name, json!([keys])));
            picked.extend(asking.await.into_iter().flatten().flatten().map(|key| world.node(key)));
        }
        picked
    }

    /// Makes `snapshot` the baseline, and returns the tab's revision.
    pub(super) fn remember(&self, snapshot: Snapshot, changes: Changes, revised: bool) -> u64 {
        let mut memory = self.memory.lock();
        let new_document = memory.document.replace(snapshot.document) != Some(snapshot.document);
        if new_document {
            memory.ids.retain(|node| self.world_of(node).is_ok());
        }
        let seen = snapshot.items.into_iter().zip(changes.was_shown).map(|(item, was_shown)| BaselineItem {
            item,
            was_shown,
            in_order: true,
            is_beyond: false,
        });
        let items = seen
            .chain(changes.beyond.into_iter().take(REMEMBERED).map(|known| BaselineItem {
                in_order: false,
                is_beyond: true,
                ..known
            }))
            .collect();
        memory.baseline = Baseline { items, whole: !snapshot.pruned };
        memory.url = self.url();
        memory.revision += u64::from(revised || new_document);
        memory.revision
    }

    /// Adds to the baseline what came into view when jawb scrolled to a target, so that the diff does not report those
    /// items as an effect of the act.
    pub(crate) async fn extend_baseline(&self, job: &Job) -> Result<()> {
        if self.memory.lock().baseline.whole {
            return Ok(());
        }
        let snapshot = self.snapshot(Scope { near: true, ..Scope::default() }, job).await?;
        let mut memory = self.memory.lock();
        let earlier = memory.baseline.pair(&snapshot.items).earlier;
        for old in earlier.iter().flatten() {
            memory.baseline.items[*old].is_beyond = false;
        }
        let arrived = snapshot.items.into_iter().zip(earlier).filter(|(item, old)| old.is_none() && !item.fresh);
        memory.baseline.items.extend(arrived.map(|(item, _)| BaselineItem {
            was_shown: distance(&item, snapshot.height) == 0,
            item,
            in_order: false,
            is_beyond: false,
        }));
        Ok(())
    }

    /// Finds the control that replaces `gone`, if the page has only re-rendered that control.
    pub(crate) async fn successor(&self, gone: &Item, job: &Job) -> Result<Option<Node>> {
        if self.world_of(gone.node).is_err() {
            return Ok(None);
        }
        let now = self.snapshot(Scope { near: true, ..Scope::default() }, job).await?.items;
        let memory = self.memory.lock();
        let is_twin = |item: &&Item| {
            item.element.role == gone.element.role && normalize(&item.element.label) == normalize(&gone.element.label)
        };
        let before: Vec<_> = memory.baseline.items.iter().map(|known| &known.item).filter(is_twin).collect();
        let now: Vec<_> = now.iter().filter(is_twin).collect();
        // If the number of look-alike controls has changed, there is no telling which one replaces `gone`.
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
}
