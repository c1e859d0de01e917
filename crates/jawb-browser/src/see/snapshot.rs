//! Gathers the items of all of a tab's frames into one list. Text is cleaned and masked here, as it arrives.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, join_all};
use jawb_protocol::facts::{Field, Place};
use jawb_protocol::text::{MASK, cut, strip};
use jawb_protocol::{Element, Hidden, Reason, Result};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::tab::{Node, World, too_large_near_viewport};
use crate::{Job, Tab};

/// A frame with more elements than this takes too long to walk whole while a request waits.
const MOST_TO_PLACE: u64 = 20_000;
/// A page with fewer elements than this is walked whole in about the time that a search takes.
const LEAST_TO_SEARCH: u64 = 4000;
/// If a search finds nothing in a page with more elements than this, that is the answer.
const MOST_TO_WALK_AGAIN: u64 = 50_000;
/// The address of a link without a name stands in for its name, so it is cut about as short as an unseen name.
const LONGEST_UNASKED_URL: usize = 120;
/// The roles of the elements that take no input.
const PASSIVE_ROLES: [&str; 10] =
    ["text", "heading", "img", "dialog", "alertdialog", "progressbar", "meter", "grid", "list", "document"];

/// Where an item stands in the page.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Part {
    #[default]
    Content,
    Dialog,
    Message,
    Chrome,
    /// A heading from outside the part of the page that was walked.
    Outline,
}

/// The `Item` of `describe.js`, with the `Surroundings` of `walk.js`.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct RawItem {
    pub key: u32,
    role: String,
    pub label: String,
    pub value: Option<String>,
    pub states: Vec<String>,
    placeholder: Option<String>,
    field: Option<Field>,
    hidden: Option<String>,
    y: i32,
    place: [i32; 4],
    part: Part,
    covered: bool,
    fresh: bool,
    framing: Value,
    row: Option<u32>,
    list: Option<u32>,
    within: Option<String>,
    url: Option<String>,
    addressed: bool,
    signature: i32,
    shared_depth: u32,
}

/// An element, without its id, and where it is.
#[derive(Debug, Clone)]
pub struct Item {
    pub node: Node,
    pub element: Element,
    /// The distance from the top of the viewport to the top of the element.
    pub y: i32,
    /// Its box in its frame's viewport. This is empty unless the scope asked for places.
    pub place: Place,
    pub part: Part,
    /// Whether a modal or a banner covers the element.
    pub covered: bool,
    /// Whether the page has changed the element since the last look.
    pub fresh: bool,
    /// The table row that it is in, or whose line it is. Of a row that is drawn in parts, the first part.
    pub row: Option<Node>,
    /// The list box that it is in.
    pub list: Option<Node>,
    /// Whether it is a link to a page, as opposed to one that may only run a script.
    pub addressed: bool,
    /// A hash of the attributes that say what it acts on.
    pub signature: i32,
    /// The depth of the deepest element that holds both this item and the one before it.
    pub shared_depth: u32,
}

impl Item {
    pub fn is_text(&self) -> bool {
        self.element.role == "text"
    }

    /// Whether the element takes input.
    pub fn is_control(&self) -> bool {
        !PASSIVE_ROLES.contains(&&*self.element.role)
    }

    /// The element that draws the item. The `node` of a split row's line is an ancestor that other rows share.
    pub fn drawn_by(&self) -> Node {
        self.row.filter(|_| self.is_text()).unwrap_or(self.node)
    }

    /// Leaves the address as an observation without `urls` gives it: short, and only on a link without a name.
    pub fn drop_unasked_url(&mut self) {
        let url = self.element.url.take().filter(|_| self.element.label.is_empty());
        self.element.url = url.map(|url| cut(&url, LONGEST_UNASKED_URL));
    }
}

/// How much of the page to walk.
#[derive(Debug, Clone, Copy, Default)]
pub struct Scope<'a> {
    /// Only what is near the viewport.
    pub near: bool,
    /// With `near`: also the parts of the main frame that may show these words, and all of each other frame.
    pub about: Option<&'a str>,
    pub outline: bool,
    pub show_hidden: bool,
    /// Whether every link gives its address.
    pub urls: bool,
    /// Whether this walk resets the `fresh` mark of the items that it reports.
    pub consume: bool,
    pub root: Option<Node>,
    /// Whether to leave the vault's secrets unmasked. Such a snapshot is never shown to the agent.
    pub unmasked: bool,
    /// Whether to report where each item is drawn. Such a walk may run beside a command: it never scrolls, and of a
    /// very large frame it takes only what is near the viewport.
    pub places: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Snapshot {
    #[serde(skip)]
    pub items: Vec<Item>,
    #[serde(skip)]
    pub document: u64,
    pub hidden: Hidden,
    pub title: String,
    /// The viewport's height, and how many pixels lie above and below it.
    pub height: i32,
    pub above: i32,
    pub below: i32,
    /// Whether some of the page was not walked.
    pub pruned: bool,
    #[serde(rename = "items")]
    raw: Vec<RawItem>,
    /// Whether the frame has so few elements that it keeps no walk.
    small: bool,
    /// Whether the frame can be asked for all its listeners at once.
    quick_to_ask: bool,
    hosts: usize,
    /// The keys of the custom elements that may have given themselves a role.
    components: Vec<u32>,
    pub pdf: bool,
}

impl Snapshot {
    /// A snapshot with these `items`, of the same part of the same document as `other`.
    pub fn of_items(items: Vec<Item>, other: &Self) -> Self {
        Self { items, document: other.document, pruned: other.pruned, ..Self::default() }
    }
}

/// Removes the invisible characters from `text`, and counts them in `hidden`.
pub fn clean(text: &str, hidden: &mut Hidden) -> String {
    let (kept, stripped) = strip(text);
    if stripped > 0 {
        *hidden.entry("invisible_characters".into()).or_default() += u32::try_from(stripped).unwrap_or(0);
    }
    kept
}

pub fn add_hidden(hidden: &mut Hidden, more: Hidden) {
    for (reason, count) in more {
        *hidden.entry(reason).or_default() += count;
    }
}

impl Tab {
    pub(crate) async fn snapshot(&self, scope: Scope<'_>, job: &Job) -> Result<Snapshot> {
        let mut snapshot = self
            .on_stable_page(job, || async {
                let document = self.document();
                let world = self.world_for(scope.root).await?;
                Ok(Snapshot { document, ..self.walk(world, scope, Value::Null, 0, job).await? })
            })
            .await
            .map_err(|error| {
                let was_only_near = scope.near && scope.about.is_none();
                if was_only_near && error.has_reason(Reason::TooLarge) { too_large_near_viewport() } else { error }
            })?;
        snapshot.title = if scope.root.is_some() { self.info().title } else { self.set_title(&snapshot.title) };
        Ok(snapshot)
    }

    /// A snapshot that has at least the items which show `text`.
    ///
    /// On a large page it walks only the parts that may have the words. If `has_match` finds nothing there, it walks the
    /// whole page after all, unless that would take many seconds.
    pub(crate) async fn snapshot_about(
        &self,
        text: &str,
        scope: Scope<'_>,
        has_match: impl Fn(&[Item]) -> bool,
        job: &Job,
    ) -> Result<Snapshot> {
        let measure = || async { self.ask::<u64>(&*self.main_world().await?, "pageSize", json!([])).await };
        let size = self.on_stable_page(job, measure).await?;
        // The search sees unmasked text. What it walks would tell an agent whether it has guessed part of a secret.
        if size < LEAST_TO_SEARCH || scope.show_hidden || self.session.guard.has_secrets() {
            return self.snapshot(scope, job).await;
        }
        let part = self.snapshot(Scope { near: true, about: Some(text), ..scope }, job).await?;
        if !part.pruned || size > MOST_TO_WALK_AGAIN || has_match(&part.items) {
            return Ok(part);
        }
        self.snapshot(scope, job).await
    }

    fn walk<'a>(
        &'a self,
        world: Arc<World>,
        scope: Scope<'a>,
        framing: Value,
        depth: usize,
        job: &'a Job,
    ) -> BoxFuture<'a, Result<Snapshot>> {
        async move {
            let is_too_large = scope.places && self.ask::<u64>(&world, "pageSize", json!([])).await? > MOST_TO_PLACE;
            let near = scope.near || is_too_large;
            let (drawn, listeners) =
                tokio::join!(self.times_drawn(&world), self.find_listeners(&world, near, scope.about));
            listeners?;
            let request = json!([{
                "near": near,
                "about": scope.about,
                "places": scope.places,
                "urls": scope.urls,
                "outline": scope.outline,
                "showHidden": scope.show_hidden,
                "consume": scope.consume,
                "root": scope.root.map(|root| root.key),
                "framing": framing,
                "drawn": drawn,
            }]);
            let look = || self.ask_with_roots(&world, "snapshot", request.clone(), |s: &Snapshot| s.hosts);
            let mut snapshot = look().await?;
            if self.update_components(&world, &snapshot.components).await? {
                snapshot = look().await?;
            }
            world.was_small.store(snapshot.small, Ordering::Relaxed);
            world.was_quick_to_ask.store(snapshot.quick_to_ask, Ordering::Relaxed);
            let raw = std::mem::take(&mut snapshot.raw);
            let near = scope.near && scope.about.is_none();
            let inner = Scope { root: None, outline: false, about: None, near, ..scope };
            let frames = raw.iter().filter(|item| item.role == "frame").map(|frame| {
                self.in_frame((&world, frame.key, depth), job, move |world| {
                    self.walk(world, inner, frame.framing.clone(), depth + 1, job)
                })
            });
            let mut frames = join_all(frames.collect::<Vec<_>>()).await.into_iter();
            for item in raw {
                if item.role != "frame" {
                    let item = self.cleaned(&world, item, &mut snapshot.hidden);
                    let mut item = if scope.unmasked { item } else { self.concealed(item) };
                    if !scope.urls {
                        item.drop_unasked_url();
                    }
                    if !item.is_text() || !item.element.label.is_empty() {
                        snapshot.items.push(item);
                    }
                } else if let Some(frame) = frames.next().flatten() {
                    if frame.pdf && !scope.places {
                        let states = vec!["PDF".into(), "`read` gives its text".into()];
                        let file = RawItem { role: "document".into(), states, ..item };
                        let file = self.item(&world, file, &mut snapshot.hidden);
                        snapshot.items.push(file);
                        continue;
                    }
                    add_hidden(&mut snapshot.hidden, frame.hidden);
                    snapshot.pruned |= frame.pruned;
                    snapshot.items.extend(frame.items.into_iter().map(|mut inner| {
                        inner.y = inner.y.saturating_add(item.y);
                        inner.part = if item.part == Part::Content { inner.part } else { item.part };
                        inner.fresh |= item.fresh;
                        inner.element.hidden = item.hidden.clone().or(inner.element.hidden);
                        inner
                    }));
                }
            }
            Ok(snapshot)
        }
        .boxed()
    }

    /// Masks and cleans what the page reported.
    pub(crate) fn item(&self, world: &World, raw: RawItem, hidden: &mut Hidden) -> Item {
        self.concealed(self.cleaned(world, raw, hidden))
    }

    /// Masks the vault's secrets in `item`. This must happen before anything searches or cuts the item's text.
    pub(super) fn concealed(&self, mut item: Item) -> Item {
        let guard = &self.session.guard;
        let element = &mut item.element;
        if guard.has_secrets() {
            let was_given_one = self.secrets.was_filled(item.node);
            element.label = guard.conceal(&element.label);
            element.placeholder = element.placeholder.take().map(|words| guard.conceal(&words));
            element.within = element.within.take().map(|name| guard.conceal(&name));
            element.url = element.url.take().map(|url| guard.conceal(&url));
            element.value =
                element.value.take().map(|value| if was_given_one { MASK.into() } else { guard.conceal(&value) });
        }
        item
    }

    fn cleaned(&self, world: &World, raw: RawItem, hidden: &mut Hidden) -> Item {
        let secret = raw.field.is_some_and(|field| self.session.guard.is_secret(&field));
        let label = clean(&raw.label, hidden);
        // Text keeps the white space at its start, which is code's indentation.
        let label = if raw.role == "text" { label.trim_end() } else { label.trim() }.to_owned();
        let element = Element {
            id: None,
            role: raw.role,
            label,
            value: raw.value.map(|value| if secret { MASK.into() } else { clean(&value, hidden) }),
            placeholder: raw.placeholder.map(|words| clean(&words, hidden)),
            states: raw.states,
            frame: world.owner.map(|_| world.origin.clone()),
            hidden: raw.hidden,
            within: raw.within.map(|name| strip(&name).0),
            url: raw.url.map(|url| strip(&url).0),
        };
        let [left, top, right, bottom] = raw.place;
        let place = Place { left, top, right, bottom };
        Item {
            node: world.node(raw.key),
            element,
            y: raw.y,
            place,
            part: raw.part,
            covered: raw.covered,
            fresh: raw.fresh,
            row: raw.row.map(|key| world.node(key)),
            list: raw.list.map(|key| world.node(key)),
            addressed: raw.addressed,
            signature: raw.signature,
            shared_depth: raw.shared_depth,
        }
    }

    /// The element as the agent is shown it, with its id.
    pub(crate) fn present(&self, item: &Item) -> Element {
        let mut element = item.element.clone();
        element.id = if item.is_text() { None } else { Some(self.memory.lock().ids.of(item.node)) };
        if item.covered {
            element.states.push("covered".into());
        }
        element
    }
}

#[cfg(test)]
impl Item {
    pub fn sample(key: u32, role: &str, label: &str, y: i32) -> Self {
        let element = Element { role: role.into(), label: label.into(), ..Element::default() };
        Self {
            node: Node { world: 0, key },
            element,
            y,
            place: Place::default(),
            part: Part::Content,
            covered: false,
            fresh: false,
            row: None,
            list: None,
            addressed: false,
            signature: 0,
            shared_depth: 0,
        }
    }
}
