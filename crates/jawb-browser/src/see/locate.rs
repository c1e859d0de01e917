//! Finds the one element that a target names.

use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all};
use jawb_protocol::{Code, Element, Error, Hidden, Reason, Result, Selector, Target, hint};
use serde::Deserialize;
use serde_json::json;

use super::budget::shortened;
use super::snapshot::{Item, RawItem, Scope, clean};
use crate::tab::{Node, World};
use crate::{Job, Tab};

const CANDIDATES: usize = 10;
const FIELDS: [&str; 6] = ["textbox", "searchbox", "combobox", "listbox", "spinbutton", "slider"];
const BOXES: [&str; 5] = ["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"];

/// The kind of element that an act is for. When several elements share a name, this kind is preferred.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TargetKind {
    Pressable,
    Field,
    Checkable,
}

/// Normalises text for comparison: lower case, plain spaces, plain quotes, and no strike-through marks.
pub fn normalize(text: &str) -> String {
    let plain = jawb_protocol::text::strip(text).0.to_lowercase().replace(['‘', '’'], "'").replace(['“', '”'], "\"");
    plain.replace("~~", "").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The items that match `selector` best. A whole name beats part of a name. After that the wanted kind of element wins,
/// and then an element that is not behind a modal.
pub fn best<'a>(items: &'a [Item], selector: Selector, want: TargetKind) -> Vec<&'a Item> {
    let (role, name) = match selector {
        Selector::Role(role, name) => (Some(role.to_lowercase()), name.map(normalize)),
        Selector::Text(text) => (None, Some(normalize(text))),
        Selector::Id(_) | Selector::Css(_) | Selector::At(_) => return Vec::new(),
    };
    let score = |item: &Item| {
        let item_role = item.element.role.as_str();
        if role.as_ref().is_some_and(|role| role != item_role) {
            return None;
        }
        let mut label = normalize(&item.element.label);
        // A field can also be named by the words that it shows in place of a value, and a select by its choice.
        let is_by_content = name.as_ref().is_some_and(|name| !label.contains(name));
        if is_by_content {
            let choice = item.element.value.as_ref().filter(|_| item_role == "combobox");
            label = normalize(item.element.placeholder.as_ref().or(choice)?);
        }
        let partial = match &name {
            Some(name) if !label.contains(name) => return None,
            // The labels "Name *" and "Name:" both match "Name" in full.
            Some(name) => {
                label != *name && !label.split(" | ").any(|cell| cell.trim_end_matches([':', '*', ' ']) == name)
            }
            None => false,
        };
        let fits = match want {
            TargetKind::Pressable => item.is_control() && !FIELDS.contains(&item_role),
            TargetKind::Field => FIELDS.contains(&item_role),
            TargetKind::Checkable => BOXES.contains(&item_role),
        };
        // Only a field can be filled, so a field's name beats the same words on any other kind of element.
        let other_kind = want != TargetKind::Pressable && !fits;
        Some((other_kind, partial, is_by_content, !item.is_control(), !fits, item.covered && name.is_some()))
    };
    let scored: Vec<_> = items.iter().filter_map(|item| Some((score(item)?, item))).collect();
    let top = scored.iter().map(|(score, _)| *score).min();
    let mut best: Vec<_> = scored.into_iter().filter(|(score, _)| Some(*score) == top).map(|(_, item)| item).collect();
    // A clickable wrapper around a row or a button has the same words and comes just before it. Prefer the inner
    // element.
    if let [outer, inner] = best[..]
        && name.is_some()
        && outer.element.role == "clickable"
        && (outer.element.label.len() > inner.element.label.len()
            || (want == TargetKind::Field && inner.element.role != "clickable"))
        && outer.element.label.contains(&inner.element.label)
    {
        best.remove(0);
    }
    best
}

/// What a CSS selector matches: every element that a person can see, and a few of the hidden elements.
#[derive(Default)]
pub struct Matches {
    pub seen: Vec<Node>,
    pub unseen: Vec<Node>,
}

impl Tab {
    pub(crate) async fn locate(&self, target: &Target, want: TargetKind, job: &Job) -> Result<Node> {
        let node = self.find_target(target, want, job).await?;
        let words = if let Selector::Text(text) = target.selector()? { Some(text.to_owned()) } else { None };
        self.memory.lock().target_words.note(node, words);
        Ok(node)
    }

    async fn find_target(&self, target: &Target, want: TargetKind, job: &Job) -> Result<Node> {
        let selector = target.selector()?;
        self.await_commit(job).await?;
        match selector {
            Selector::Id(id) => self.by_id(id, target.id_revision, job).await,
            Selector::At(place) => Ok(self.aim_at_place(place).await?.item.node),
            Selector::Css(css) => self.by_css(css, target, job).await,
            Selector::Text(_) | Selector::Role(..) => {
                let items = self.items_for(selector, want, job).await?;
                let matches = best(&items, selector, want);
                if target.nth.is_none()
                    && !matches!(selector, Selector::Role(_, None))
                    && let Some(node) = self.single_control(&matches).await?
                {
                    return Ok(node);
                }
                if let (Selector::Text(text), TargetKind::Field, None) = (selector, want, target.nth)
                    && let Some(node) = self.unlisted_field(text, &items, &matches).await?
                {
                    return Ok(node);
                }
                let Some(item) = pick(&matches, target.nth) else {
                    let nameless = if let Selector::Role(role, Some(_)) = selector {
                        best(&items, Selector::Role(role, None), want)
                    } else {
                        Vec::new()
                    };
                    let shown = if matches.is_empty() { &nameless } else { &matches };
                    let candidates = self.candidates(shown).await;
                    return Err(
                        no_single(selector, matches.len(), target.nth).with(|details| details.candidates = candidates)
                    );
                };
                match selector {
                    Selector::Text(text) if !item.is_control() || item.element.role == "clickable" => {
                        Ok(Node { key: self.ask_of(item.node, "narrow", &[text.into()]).await?, ..item.node })
                    }
                    _ => Ok(item.node),
                }
            }
        }
    }

    /// The page's items, or of a large page at least those that `selector` can match.
    async fn items_for(&self, selector: Selector<'_>, want: TargetKind, job: &Job) -> Result<Vec<Item>> {
        let snapshot = match selector {
            // A cell's name has its column's heading, which is far from the cell.
            Selector::Text(name) | Selector::Role(_, Some(name)) if !name.contains(" | ") => {
                let has_match = |items: &[Item]| !best(items, selector, want).is_empty();
                self.snapshot_about(name, Scope::default(), has_match, job).await?
            }
            _ => self.snapshot(Scope::default(), job).await?,
        };
        Ok(snapshot.items)
    }

    /// The first of several matches that a person takes for one control, such as the parts of a date.
    async fn single_control(&self, matches: &[&Item]) -> Result<Option<Node>> {
        let [first, _, ..] = matches else { return Ok(None) };
        let is_part = |item: &&Item| item.node.world == first.node.world && item.is_control();
        if !matches.iter().all(is_part) || first.element.role == "clickable" {
            return Ok(None);
        }
        let keys: Vec<_> = matches.iter().map(|item| item.node.key).collect();
        let is_one: bool = self.ask(&*self.world_of(first.node)?, "areOneControl", json!([keys])).await?;
        Ok(is_one.then_some(first.node))
    }

    /// Finds a field that no item stands for: a grid's cell that is named as `ROW | COLUMN`, or a group that has only
    /// an unseen name.
    async fn unlisted_field(&self, text: &str, items: &[Item], matches: &[&Item]) -> Result<Option<Node>> {
        let name = normalize(text);
        if let Some((row, heading)) = name.split_once(" | ") {
            let has_heading = |item: &&Item| normalize(&item.element.label).contains(heading);
            for item in items.iter().filter(has_heading).take(CANDIDATES) {
                if let Some(key) = self.ask_of(item.node, "cellAt", &[row.into(), heading.into()]).await? {
                    return Ok(Some(Node { key, ..item.node }));
                }
            }
        }
        if !matches.is_empty() {
            return Ok(None);
        }
        let world = self.main_world().await?;
        Ok(self.ask::<Option<u32>>(&world, "groupNamed", json!([name])).await?.map(|key| world.node(key)))
    }

    /// Whether a person can see an element that fits `target`. A search is enough to show that one is there.
    pub(crate) async fn has_appeared(&self, target: &Target, job: &Job) -> Result<bool> {
        match (target.selector()?, target.nth) {
            (selector @ (Selector::Text(_) | Selector::Role(..)), None) => {
                let items = self.items_for(selector, TargetKind::Pressable, job).await?;
                Ok(!best(&items, selector, TargetKind::Pressable).is_empty())
            }
            (_, nth) => Ok(self.count(target, job).await? >= nth.unwrap_or(1)),
        }
    }

    /// How many elements that a person can see fit `target`.
    pub(crate) async fn count(&self, target: &Target, job: &Job) -> Result<usize> {
        Ok(match target.selector()? {
            Selector::Css(css) => self.query(css, job).await?.seen.len(),
            Selector::Id(_) | Selector::At(_) => {
                return Err(Error::new(
                    Code::Usage,
                    "an id or a place cannot be waited for",
                    "Give text, role or css.",
                ));
            }
            selector => best(&self.snapshot(Scope::default(), job).await?.items, selector, TargetKind::Pressable).len(),
        })
    }

    /// A target that would find `item` again after a reload, judging by the last observation.
    pub(crate) fn lasting_target(&self, item: &Item, want: TargetKind) -> Target {
        let (role, label) = (&item.element.role, item.element.label.trim_end_matches('…'));
        let target = match label {
            "" => Target::role(role),
            _ if item.is_text() => Target::text(label),
            _ => Target::role(format!("{role}:{label}")),
        };
        let memory = self.memory.lock();
        let alike = memory.baseline.items.iter().map(|known| &known.item).filter(|other| other.element.role == *role);
        let alike: Vec<_> = alike.cloned().collect();
        let matches = target.selector().map(|selector| best(&alike, selector, want)).unwrap_or_default();
        let nth = matches.iter().position(|other| other.node == item.node).filter(|_| matches.len() > 1);
        Target { nth: nth.map(|index| index + 1), ..target }
    }

    async fn by_id(&self, id: u32, revision: Option<u64>, job: &Job) -> Result<Node> {
        let node = self.memory.lock().ids.node(id)?;
        self.world_of(node)?;
        match revision {
            Some(revision) if self.true_revision(job).await? != revision => {
                let message = format!("the page has changed since revision {revision}");
                Err(Error::new(Code::Stale, message, hint![run("observe"), "."]).with_reason(Reason::RevisionChanged))
            }
            _ => Ok(node),
        }
    }

    async fn by_css(&self, css: &str, target: &Target, job: &Job) -> Result<Node> {
        let Matches { seen, unseen } = self.query(css, job).await?;
        // If the only match is hidden, it is still the target, so that the act's error can say why it is hidden.
        let matches = if seen.is_empty() && unseen.len() == 1 { unseen } else { seen };
        if let Some(node) = pick(&matches, target.nth) {
            return Ok(node);
        }
        let mut items = Vec::new();
        for node in matches.iter().take(CANDIDATES + 1) {
            items.push(self.describe(*node).await?);
        }
        let candidates = self.candidates(&items.iter().collect::<Vec<_>>()).await;
        Err(no_single(Selector::Css(css), matches.len(), target.nth).with(|details| details.candidates = candidates))
    }

    /// Describes the first few `items`, for an error to list as candidates.
    async fn candidates(&self, items: &[&Item]) -> Vec<Element> {
        let items = &items[..items.len().min(CANDIDATES + 1)];
        let described = items.iter().take(CANDIDATES).map(|item| async {
            let others = items
                .iter()
                .map(|other| other.node)
                .filter(|other| other.world == item.node.world && *other != item.node);
            let rivals = json!(others.map(|other| other.key).collect::<Vec<_>>());
            let words: String = self.ask_of(item.node, "wordsAround", &[rivals]).await.unwrap_or_default();
            let within = Some(self.session.guard.conceal(&clean(&words, &mut Hidden::new())));
            Element { within: within.filter(|words| !words.is_empty()), ..self.present(&shortened(item, 120).0) }
        });
        join_all(described.collect::<Vec<_>>()).await
    }

    /// The matches of `css` in every frame and shadow root.
    pub(crate) async fn query(&self, css: &str, job: &Job) -> Result<Matches> {
        // A page may copy a field's value into an attribute. These operators would let an agent guess the value letter
        // by letter.
        let bare = css.replace(char::is_whitespace, "");
        if ["^=", "$=", "*=", "~=", "|=", "/*"].iter().any(|sign| bare.contains(sign)) {
            self.refuse_after_secret("a selector that matches part of an attribute")?;
        }
        let look = || self.on_stable_page(job, || async { self.query_in(self.main_world().await?, css, 0, job).await });
        let matches = look().await?;
        if !matches.seen.is_empty() {
            return Ok(matches);
        }
        // Walking the page finds the closed shadow roots that have appeared since the last walk.
        self.snapshot(Scope { near: true, ..Scope::default() }, job).await?;
        look().await
    }

    fn query_in<'a>(
        &'a self,
        world: Arc<World>,
        css: &'a str,
        depth: usize,
        job: &'a Job,
    ) -> BoxFuture<'a, Result<Matches>> {
        #[derive(Deserialize)]
        struct Found {
            seen: Vec<u32>,
            unseen: Vec<u32>,
            frames: Vec<u32>,
        }
        async move {
            let found: Found = self.ask(&world, "query", json!([css])).await?;
            let nodes = |keys: Vec<u32>| keys.into_iter().map(|key| world.node(key)).collect();
            let mut matches = Matches { seen: nodes(found.seen), unseen: nodes(found.unseen) };
            for key in found.frames {
                let inner = self.in_frame((&world, key, depth), job, |world| self.query_in(world, css, depth + 1, job));
                let inner = inner.await.unwrap_or_default();
                matches.seen.extend(inner.seen);
                matches.unseen.extend(inner.unseen);
            }
            Ok(matches)
        }
        .boxed()
    }

    /// One element as it is now.
    pub(crate) async fn describe(&self, node: Node) -> Result<Item> {
        let raw: RawItem = self.ask_of(node, "describe", &[]).await?;
        Ok(self.item(&*self.world_of(node)?, raw, &mut Hidden::new()))
    }
}

pub fn pick<T: Copy>(matches: &[T], nth: Option<usize>) -> Option<T> {
    match (nth, matches) {
        (Some(nth), _) => matches.get(nth.checked_sub(1)?).copied(),
        (None, [only]) => Some(*only),
        (None, _) => None,
    }
}

fn no_single(selector: Selector, count: usize, nth: Option<usize>) -> Error {
    match (count, nth) {
        (0, _) => {
            let hint = hint![
                run("observe --find TEXT"),
                " to search the page, or ",
                command("wait"),
                " if it is still loading."
            ];
            Error::new(Code::NotFound, format!("nothing that a person can see has {selector}"), hint)
        }
        (_, Some(nth)) => {
            let message = format!("there is no match {nth} of {selector}");
            Error::new(Code::NotFound, message, hint!["Give ", flag("nth"), " 1 to {count}."])
        }
        (_, None) => Error::new(
            Code::Ambiguous,
            format!("{count} elements have {selector}"),
            hint!["Give one's id, or add ", flag("nth"), " N."],
        ),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(items: &[(&str, &str)], selector: Selector, want: TargetKind) -> Vec<u32> {
        let items: Vec<_> =
            items.iter().zip(0..).map(|((role, label), key)| Item::sample(key, role, label, 0)).collect();
        best(&items, selector, want).iter().map(|item| item.node.key).collect()
    }

    #[test]
    fn a_whole_name_beats_a_partial_one_and_a_control_beats_text() {
        let page = [("heading", "Save"), ("button", "Save all"), ("button", "save"), ("link", "Save all")];
        assert_eq!(keys(&page, Selector::Text("Save"), TargetKind::Pressable), [2]);
        assert_eq!(keys(&page, Selector::Text("save  ALL"), TargetKind::Pressable), [1, 3]);
        assert_eq!(keys(&page, Selector::Role("Link", Some("sav")), TargetKind::Pressable), [3]);
    }

    #[test]
    fn the_act_decides_between_a_field_and_a_button_of_one_name() {
        let page = [("searchbox", "Search the shop"), ("button", "Search")];
        assert_eq!(keys(&page, Selector::Text("Search"), TargetKind::Field), [0]);
        assert_eq!(keys(&page, Selector::Text("Search"), TargetKind::Pressable), [1]);
    }
}
