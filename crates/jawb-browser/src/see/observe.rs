//! `observe`, in each of its forms.

use jawb_protocol::commands::Observe;
use jawb_protocol::{Code, Error, Navigation, Observation, Omitted, Result, hint};

use super::budget::{self, BUDGET};
use super::find::has_match_at;
use super::locate::normalize;
use super::memory::Changes;
use super::snapshot::{Item, Part, Scope, Snapshot};
use crate::{Job, Tab};

impl Tab {
    /// Lists what a person sees.
    pub async fn observe(&self, request: &Observe, job: &Job) -> Result<Observation> {
        let observation = self.observe_within(request, BUDGET, job).await?;
        self.report_warnings(job);
        Ok(observation)
    }

    /// The page as it was last seen. This makes no call into the page, so it works while the page cannot answer.
    pub fn last_observation(&self) -> Observation {
        let memory = self.memory.lock();
        let items: Vec<_> =
            memory.baseline.items.iter().filter(|known| known.was_shown).map(|known| known.item.clone()).collect();
        let revision = memory.revision;
        // `present` takes the same lock.
        drop(memory);
        let fitted = budget::fit(&items.iter().collect::<Vec<_>>(), 800, BUDGET, false);
        let omitted = (fitted.left > 0).then(|| Omitted {
            elements: fitted.left,
            hint: format!("{} elements", fitted.left),
            ..Omitted::default()
        });
        let elements = fitted.kept.iter().map(|(_, item)| self.present(item)).collect();
        Observation {
            tab: self.id.clone(),
            url: self.url(),
            title: self.info().title,
            revision,
            elements,
            omitted,
            hidden: Default::default(),
        }
    }

    /// Observes the page that the tab has arrived at.
    pub(crate) async fn arrival(&self, job: &Job) -> Result<Navigation> {
        self.arrival_within(BUDGET, job).await
    }

    pub(super) async fn arrival_within(&self, budget: usize, job: &Job) -> Result<Navigation> {
        let observation = self.observe_within(&Observe::default(), budget, job).await?;
        let status = self.state().navigation.status();
        Ok(Navigation { url: observation.url.clone(), title: observation.title.clone(), status, observation })
    }

    async fn observe_within(&self, request: &Observe, budget: usize, job: &Job) -> Result<Observation> {
        let budget = budget.saturating_sub(self.info().title.len());
        let partial =
            request.element.is_some() || request.find.is_some() || request.page.is_some() || request.show_hidden;
        let near = !(request.full || request.element.is_some() || request.find.is_some() || request.page.is_some());
        let Observe { show_hidden, urls, .. } = *request;
        let scope = Scope { near, outline: near, show_hidden, urls, consume: !partial, ..Scope::default() };
        let mut snapshot = match (request.element, &request.find) {
            (Some(id), _) => self.part_of(id, scope, job).await?,
            (None, Some(text)) => {
                let wanted = normalize(text);
                let has_match = |items: &[Item]| (0..items.len()).any(|index| has_match_at(items, index, &wanted));
                self.snapshot_about(text, scope, has_match, job).await?
            }
            (None, None) => self.snapshot(scope, job).await?,
        };
        snapshot.items.sort_by_key(|item| item.part != Part::Dialog);
        if let Some(text) = &request.find {
            snapshot.items = self.find(std::mem::take(&mut snapshot.items), text, snapshot.pruned).await?;
        }
        // The comparison comes before any id is given out, because a copy of a control may inherit that control's id.
        let compared = if partial { None } else { Some(self.compare_for_baseline(&snapshot).await) };
        let offered: Vec<usize> = (0..snapshot.items.len())
            .filter(|i| !request.interactive_only || snapshot.items[*i].is_control())
            .collect();
        let items: Vec<&Item> = offered.iter().map(|index| &snapshot.items[*index]).collect();

        let mut shown_indexes = Vec::new();
        let (shown, omitted) = if request.full && request.page.is_none() {
            shown_indexes.clone_from(&offered);
            (items.iter().map(|item| self.present(item)).collect(), None)
        } else if near {
            let fitted = budget::fit(&items, snapshot.height, budget, !request.interactive_only);
            shown_indexes.extend(fitted.kept.iter().map(|(place, _)| offered[*place]));
            (fitted.kept.iter().map(|(_, item)| self.present(item)).collect(), rest_of(&snapshot, fitted.left))
        } else {
            let (page, omitted) = page_of(items.into_iter().cloned().collect(), request.page.unwrap_or(1), budget)?;
            (page.iter().map(|item| self.present(item)).collect(), omitted)
        };

        self.warn_if_partial(job);
        let unread = || Omitted::new(0, hint!["this is a PDF; ", run("read"), " for its text"]);
        let omitted = snapshot.pdf.then(unread).or(omitted);
        let (title, hidden) = (snapshot.title.clone(), snapshot.hidden.clone());
        let (known, whole, mut revision) = {
            let memory = self.memory.lock();
            (memory.document == Some(snapshot.document), memory.baseline.whole, memory.revision)
        };
        if let Some((snapshot, mut changes)) = compared {
            let revised = changes.any(&snapshot, whole);
            for index in shown_indexes {
                changes.was_shown[index] = true;
            }
            revision = self.remember(snapshot, changes, revised);
        } else if !known {
            // The next diff needs a baseline to compare with.
            let start = self.snapshot(Scope { near: true, consume: true, ..Scope::default() }, job).await?;
            let changes = self.changes(&start).await;
            revision = self.remember(start, changes, true);
        }
        Ok(Observation { tab: self.id.clone(), url: self.url(), title, revision, elements: shown, omitted, hidden })
    }

    /// Compares `snapshot` with the baseline in the form that a diff would have taken it, and returns that form too.
    async fn compare_for_baseline(&self, snapshot: &Snapshot) -> (Snapshot, Changes) {
        let mut items = snapshot.items.clone();
        items.iter_mut().for_each(Item::drop_unasked_url);
        let plain = Snapshot::of_items(items, snapshot);
        let changes = self.changes(&plain).await;
        (plain, changes)
    }

    /// What is inside an element, or for a heading, its section.
    async fn part_of(&self, id: u32, scope: Scope<'_>, job: &Job) -> Result<Snapshot> {
        let node = self.memory.lock().ids.node(id)?;
        let inside = self.snapshot(Scope { root: Some(node), ..scope }, job).await?;
        let Some(heading) = inside.items.first().filter(|item| item.node == node && item.element.role == "heading")
        else {
            return Ok(inside);
        };
        let ends = |item: &Item| {
            item.node != node && item.element.role == "heading" && item.element.states <= heading.element.states
        };
        let mut page = self.snapshot(scope, job).await?;
        page.items =
            page.items.into_iter().skip_while(|item| item.node != node).take_while(|item| !ends(item)).collect();
        Ok(page)
    }
}

fn page_of(items: Vec<Item>, number: usize, budget: usize) -> Result<(Vec<Item>, Option<Omitted>)> {
    let mut pages = budget::paginate(items, budget);
    let count = pages.len();
    check_page(number, count)?;
    let page = pages.remove(number - 1);
    Ok((page, other_pages(number, count, pages.iter().map(Vec::len).sum())))
}

/// Describes what page `number` of `count` leaves out. Returns `None` if there is only one page.
pub(super) fn other_pages(number: usize, count: usize, elements: usize) -> Option<Omitted> {
    let mut hint = hint!["this is page {number} of {count}"];
    if number < count {
        hint = hint![hint(hint), "; go on with ", flag("page {}", number + 1)];
    }
    (count > 1).then(|| Omitted { pages: Some(count), ..Omitted::new(elements, hint) })
}

/// Fails unless `number` is one of `count` pages.
pub(super) fn check_page(number: usize, count: usize) -> Result<()> {
    if (1..=count).contains(&number) {
        return Ok(());
    }
    Err(Error::new(Code::Usage, format!("there is no page {number}"), hint!["Give ", flag("page"), " 1 to {count}."]))
}

fn rest_of(snapshot: &Snapshot, left: usize) -> Option<Omitted> {
    let screens = |pixels: i32| pixels.max(0).unsigned_abs().div_ceil(snapshot.height.max(1).unsigned_abs());
    let (screens_above, screens_below) = (screens(snapshot.above), screens(snapshot.below));
    let count = match (left, snapshot.pruned) {
        (0, true) => "more".into(),
        (_, true) => format!("{left}+"),
        (_, false) => left.to_string(),
    };
    let hint = hint![
        "{count} elements; {screens_above} screens above, {screens_below} below. Use ",
        command("scroll"),
        ", or ",
        command("observe"),
        " with ",
        flag("find TEXT"),
        ", ",
        flag("page N"),
        " or ",
        flag("full")
    ];
    (left > 0 || snapshot.pruned).then(|| Omitted { screens_above, screens_below, ..Omitted::new(left, hint) })
}
