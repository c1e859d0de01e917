//! Reports what has changed in a tab since its last result.

use std::collections::HashSet;
use std::time::Duration;

use jawb_protocol::text::{cut, line};
use jawb_protocol::{Diff, DownloadState, Omitted, Result, hint};

use super::budget::{self, BUDGET, distance};
use super::snapshot::{Item, Part, Scope, Snapshot};
use crate::{Job, Tab};

const REMOVED_BYTES: usize = 1200;
/// The state that marks a control which was drawn anew, and whose earlier id is now stale.
const NEW_ID: &str = "new id";
const FOR_A_DOWNLOAD: Duration = Duration::from_secs(5);

/// Leaves out of `gone` the content of each list that has closed. If that would leave a diff without any other news
/// empty, the first item stays.
fn without_closed_options<'a>(gone: Vec<&'a Item>, items: &[Item], has_other_news: bool) -> Vec<&'a Item> {
    let open: HashSet<_> = items.iter().filter_map(|item| item.list).collect();
    let is_closed = |item: &Item| item.list.is_some_and(|list| list != item.node && !open.contains(&list));
    let kept: Vec<_> = gone.iter().copied().filter(|item| !is_closed(item)).collect();
    if kept.is_empty() && !has_other_news { gone.into_iter().take(1).collect() } else { kept }
}

impl Tab {
    /// Reports what has changed. With `in_view`, items in the viewport that the agent has not seen count as added.
    pub(crate) async fn diff(&self, in_view: bool, job: &Job) -> Result<Diff> {
        let popups = self.await_popups(job).await;
        let mut unreported = self.take_unreported(job);
        let download = match unreported.take_download() {
            Some(id) => self.session.await_download_until(&id, job.patience(FOR_A_DOWNLOAD)).await,
            None => None,
        };
        if let Some(failed) = download.as_ref().filter(|download| download.state == DownloadState::Failed)
            && let Err(cause) = self.session.download_file(&failed.id)
        {
            unreported.add_console_error(cause.message);
        }
        let mut diff = Diff {
            opened_tabs: popups,
            dialog: unreported.take_dialog(),
            download,
            console_errors: unreported
                .console_errors()
                .iter()
                .map(|error| cut(&line(&self.redact(error)), 200))
                .collect(),
            ..Diff::default()
        };
        let budget = BUDGET.saturating_sub(diff.to_string().len());
        let known = self.memory.lock().document;
        if known == Some(self.document()) {
            let snapshot = self.snapshot(Scope { near: true, consume: true, ..Scope::default() }, job).await?;
            if known == Some(snapshot.document) {
                diff.url = Some(self.url()).filter(|url| *url != self.memory.lock().url);
                let in_view = in_view || diff.url.is_some();
                self.fill_diff(&mut diff, snapshot, in_view, budget).await;
                self.warn_if_partial(job);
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
        let is_worth_reporting = |item: &Item| {
            whole || item.fresh || item.part != Part::Content || distance(item, height) <= i64::from(height) / 2
        };
        let added: HashSet<usize> =
            changes.added.iter().copied().filter(|index| is_worth_reporting(&items[*index])).collect();
        let changed: HashSet<usize> =
            changes.changed.iter().copied().filter(|index| changes.was_shown[*index]).collect();
        let arrived = |index: usize| in_view && !changes.was_shown[index] && distance(&items[index], height) == 0;
        let should_report = |index: &usize| {
            added.contains(index)
                || changes.changed.binary_search(index).is_ok()
                || arrived(*index)
                || changes.reordered.contains(index)
        };
        let reported: Vec<usize> = (0..items.len()).filter(should_report).collect();

        let gone = changes.removed.iter().filter(|known| known.was_shown).map(|known| &known.item);
        let gone = without_closed_options(gone.collect(), items, !reported.is_empty());
        let gone: Vec<Item> =
            gone.into_iter().map(|item| Item { covered: false, ..budget::shortened(item, 80).0 }).collect();
        let removed = budget::fit(&gone.iter().collect::<Vec<_>>(), height, REMOVED_BYTES.min(budget), false);
        let spent: usize = removed.kept.iter().map(|(_, item)| budget::cost(item)).sum();
        let shown = budget::fit(
            &reported.iter().map(|index| &items[*index]).collect::<Vec<_>>(),
            height,
            (budget - spent).saturating_sub(changes.renumbered.len().min(100) * (NEW_ID.len() + 3)),
            false,
        );
        diff.removed = removed.kept.iter().map(|(_, item)| self.present(item)).collect();
        for (place, item) in &shown.kept {
            let list = match reported[*place] {
                index if changes.reordered.contains(&index) && !added.contains(&index) => &mut diff.reordered,
                index if changed.contains(&index) => &mut diff.changed,
                _ => &mut diff.added,
            };
            let mut element = self.present(item);
            if changes.renumbered.contains(&reported[*place]) {
                element.states.push(NEW_ID.into());
            }
            list.push(element);
            changes.was_shown[reported[*place]] = true;
        }
        if shown.left + removed.left > 0 {
            let counts = format!("{} more added or changed, {} more removed", shown.left, removed.left);
            diff.omitted = Some(Omitted::new(shown.left + removed.left, hint!["{counts}; ", run("observe")]));
        }
        self.remember(snapshot, changes, revised);
    }
}
