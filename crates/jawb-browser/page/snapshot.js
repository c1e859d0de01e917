// A frame's list of items: all of them, or those near the viewport with an outline of the rest.

import { changeCount, dirty } from './changes.js';
import { componentsAmong } from './components.js';
import { describe } from './describe.js';
import { isMatch, lineage, pageSize, rectOf, shorten } from './dom.js';
import { hostsToAsk, isQuickToAsk, noteHosts } from './hosts.js';
import { noteSharedDepths } from './identity.js';
import { elementOf, keyOf, liveElement } from './keys.js';
import { arriving } from './pictures.js';
import { matchesIn } from './queries.js';
import { renew } from './renew.js';
import { waitingIn, withReveals } from './reveal.js';
import { SMALL_PAGE, Scene, framing } from './scene.js';
import { partsAbout } from './search.js';
import { sectionsAround } from './sections.js';
import { Stamp } from './stamp.js';
import { hiddenBox } from './visibility.js';
import { MESSAGES, Walk } from './walk.js';

/** @typedef {import('./walk.js').Listed} Item */

/** A walk near the viewport widens until it has this much to choose from. */
const ENOUGH_BYTES = 7000;
const MOST_HEADINGS = 16;
const FIRST_REACH = 1.5;
/** A page with fewer elements than this is walked in about the time that it takes to check a kept walk. */
const LEAST_TO_KEEP = 200;
const MOST_KEPT = 4;
/** A walk near the viewport goes to these wherever they lie. */
const ALWAYS_WANTED = `dialog[open], [role$=dialog], ${MESSAGES}`;

/** How many screens beyond the viewport the last walk had to go. */
let reach = FIRST_REACH;

/** The elements that the last walk looked into. @type {WeakSet<Element>} */
let lastEntered = new WeakSet();

/**
 * The main headings that `walk` did not reach.
 * @param {Scene} scene
 * @param {Walk} walk
 * @returns {Item[]}
 */
function outline(scene, walk) {
  const all = matchesIn([document], 'h1, h2, h3');
  const unreached = all.values().filter((heading) => !walk.entered.has(heading) && heading.checkVisibility());
  let headings = unreached.take(2000).toArray();
  if (headings.length > MOST_HEADINGS) headings = headings.filter(({ localName }) => localName !== 'h3');
  headings = headings.filter((heading) => !heading.closest('nav, aside, footer'));
  const step = Math.ceil(headings.length / MOST_HEADINGS);
  return headings.flatMap((heading, i) => {
    if (i % step || hiddenBox(scene, scene.box(heading))) return [];
    const { seen, ...item } = describe(scene, heading, 'heading');
    return seen && item.label
      ? [{ ...item, label: shorten(item.label, 60), y: Math.round(rectOf(heading).top), part: 'outline' }]
      : [];
  });
}

/**
 * @typedef {object} Request
 * @property {boolean} near Only what is near the viewport.
 * @property {string | null} about With `near`: also the parts of the page that may show these words.
 * @property {boolean} outline
 * @property {boolean} showHidden
 * @property {boolean} urls Whether every link gives its address.
 * @property {boolean} places Whether each item says where it is drawn. Such a walk may run beside a command.
 * @property {boolean} consume Whether what is new now counts as seen.
 * @property {number | null} root
 * @property {string | null} drawn
 * @property {Item['framing'] | null} framing
 */

/**
 * A walk, and what is needed to give it again.
 * @typedef {object} View
 * @property {Walk} walk
 * @property {Item[]} headings The outline of what the walk did not reach.
 * @property {boolean} isShell Whether the overlay covers nothing, and so is the page itself and not a dialog.
 * @property {import('./box.js').Box[]} components
 * @property {number} consumed The value of `timesConsumed` when its items were marked as fresh.
 * @property {Stamp | null} stamp
 */

/** The last view for each request, oldest first. @type {Map<string, View>} */
const keptViews = new Map();
let timesConsumed = 0;
let hasBeenSeen = false;

/** @param {Request} request */
export async function snapshot({ consume, drawn, ...request }) {
  Object.assign(framing, request.framing);
  changeCount();
  // The gate may have watched the page being parsed. To the agent's first look, no part is newer than another.
  if (consume && !hasBeenSeen && window === top) dirty.clear();
  hasBeenSeen ||= consume;
  const key = JSON.stringify(request);
  let view = keptViews.get(key) ?? null;
  keptViews.delete(key);
  if (!view || !drawn || !bringUpToDate(view, drawn)) {
    // A diff never scrolls, since that would close a menu that its act has opened.
    // Nor does a walk beside a command, whose pointer may be on its way to a target.
    const mayScroll = !request.places && (request.outline || !request.near);
    view = (await withReveals(() => lookOnce(request, drawn), mayScroll)).result;
  }
  if (view?.stamp) keptViews.set(key, view);
  if (keptViews.size > MOST_KEPT) keptViews.delete([...keptViews.keys()][0]);
  if (consume && dirty.size) timesConsumed++;
  if (consume) dirty.clear();
  if (!request.places) lastEntered = view?.walk.entered ?? new WeakSet();

  const scroller = document.scrollingElement ?? document.documentElement;
  return {
    pdf: document.contentType === 'application/pdf',
    title: document.title,
    height: innerHeight,
    above: Math.round(scrollY),
    below: Math.max(0, Math.round((scroller?.scrollHeight ?? 0) - scrollY - innerHeight)),
    items: view ? itemsOf(view) : [],
    hidden: view?.walk.hidden ?? {},
    pruned: view?.walk.pruned ?? false,
    small: pageSize() <= LEAST_TO_KEEP,
    quickToAsk: isQuickToAsk(),
    hosts: hostsToAsk(),
    components: componentsAmong(view?.components ?? []).map(({ element }) => keyOf(element)),
  };
}

/** @param {View} view */
function itemsOf({ walk, headings, isShell }) {
  if (isShell) for (const item of walk.items) delete item.part;
  return [...headings.filter(({ y = 0 }) => y < 0), ...walk.items, ...headings.filter(({ y = 0 }) => y >= 0)];
}

/** @param {Walk} walk Whether it has to go beyond its band for something that is new. */
function reachesForNews({ band }) {
  if (!band) return false;
  /** @param {Element} element What is not drawn lies where its ancestors do. */
  const isBeyond = (element) => {
    const { top, bottom } = rectOf(lineage(element).find((up) => rectOf(up).height > 0) ?? element);
    return top < band.top || bottom > band.bottom;
  };
  return dirty.values().some((element) => element.isConnected && isBeyond(element));
}

/**
 * Walks only what has changed since `view` was made, and says whether that gives what a whole walk would.
 * @param {View} view
 * @param {string} drawn
 */
function bringUpToDate(view, drawn) {
  const { walk } = view;
  const { scene } = walk;
  const changes = view.stamp?.advance(drawn);
  if (!changes) return false;
  if (view.consumed !== timesConsumed) for (const item of walk.items) delete item.fresh;
  view.consumed = timesConsumed;
  if (!changes.length) return true;

  const sections = !reachesForNews(walk) && sectionsAround(changes, walk.sections);
  const waiting = waitingIn(scene).length;
  const scrollers = scene.scrollers.size;
  if (!sections || !renew(scene, sections)) return false;
  for (const { element } of sections) {
    const places = walk.redo(element);
    if (!places) return false;
    const boxes = scene.boxesIn(element);
    noteHosts(
      scene,
      boxes.map((box) => box.element),
    );
    view.components = [...view.components.filter((box) => !box.isInside(element)), ...componentsAmong(boxes)];
    const before = view.headings.filter(({ y = 0 }) => y < 0).length;
    noteSharedDepths(scene, itemsOf(view), before + places[0], before + places[1] + 1);
  }
  return !arriving.length && waitingIn(scene).length === waiting && scene.scrollers.size === scrollers;
}

/**
 * @param {Omit<Request, 'consume' | 'drawn'>} request
 * @param {string | null} drawn
 * @returns {{scene?: Scene, result: View | null}}
 */
function lookOnce(request, drawn) {
  Object.assign(framing, request.framing);
  const root = request.root ? elementOf(request.root) : document.documentElement;
  if (!root) return { result: null };
  const scene = new Scene();
  const walk = walkFor(request, scene, root);
  // A change anywhere may give a search another match.
  const mayKeep = drawn !== null && request.about === null && pageSize() > LEAST_TO_KEEP && !reachesForNews(walk);
  /** @type {View} */
  const view = {
    walk,
    headings: walk.pruned && request.outline ? outline(scene, walk) : [],
    isShell: scene.overlay !== null && walk.items.every((item) => item.part === 'dialog'),
    components: componentsAmong(scene.boxes),
    consumed: timesConsumed,
    stamp: mayKeep ? new Stamp(scene, drawn) : null,
  };
  if (!request.places) noteSharedDepths(scene, itemsOf(view));
  noteHosts(scene);
  return { scene, result: view };
}

/**
 * @param {Omit<Request, 'consume' | 'drawn'>} request
 * @param {Scene} scene
 * @param {Element} root
 */
function walkFor(request, scene, root) {
  const scroller = document.scrollingElement ?? document.documentElement;
  let walk;
  if (request.about !== null) {
    const parts = partsAbout(request.about, true);
    if (parts) walk = new Walk(scene, { top: 0, bottom: innerHeight }, new Set(parts), request).over(root);
  } else if (request.near && (pageSize() > SMALL_PAGE || scroller.scrollHeight > 8 * innerHeight)) {
    const asked = matchesIn([document], `${ALWAYS_WANTED}, [popover]`)
      .values()
      .filter((element) => isMatch(element, `${ALWAYS_WANTED}, :popover-open`));
    const wanted = new Set([...asked.take(50), ...dirty].filter((element) => element.isConnected));
    for (let screens = reach; !walk || (walk.pruned && walk.bytes < ENOUGH_BYTES && screens < 400); screens *= 1.7) {
      const band = { top: (-screens / 3) * innerHeight, bottom: (1 + screens) * innerHeight };
      walk = new Walk(scene, band, wanted, request).over(root);
      if (!request.places) reach = walk.bytes > 2 * ENOUGH_BYTES ? FIRST_REACH : screens;
    }
  }
  return walk ?? new Walk(scene, null, new Set(), request).over(root);
}

/** @param {number} key The line of a table's row as it is now, or null if the row has none. */
export function lineOfRow(key) {
  const row = elementOf(key);
  const { items } = new Walk(new Scene(), rectOf(row), new Set([row]), {}).over(row);
  return items.find((item) => item.role === 'text' && item.row === key) ?? null;
}

/**
 * Which of these keys name something that is still drawn, in a place that the last walk did not reach.
 * @param {number[]} keys
 */
export function outOfReach(keys) {
  const options = { opacityProperty: true, visibilityProperty: true };
  return keys.filter((key) => {
    const element = liveElement(key);
    return element && !lastEntered.has(element) && element.checkVisibility(options);
  });
}
