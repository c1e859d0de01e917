// A frame's list of items: all of them, or those near the viewport with an outline of the rest.

import { dirty } from './changes.js';
import { noteComponents, takeComponents } from './components.js';
import { describe } from './describe.js';
import { rectOf, shorten } from './dom.js';
import { hostsToAsk, noteHosts } from './hosts.js';
import { noteSharedDepths } from './identity.js';
import { elementOf, liveElement } from './keys.js';
import { reusing } from './reuse.js';
import { withReveals } from './reveal.js';
import { SMALL_PAGE, Scene, framing, pageSize } from './scene.js';
import { partsAbout } from './search.js';
import { hiddenBox } from './visibility.js';
import { MESSAGES, Walk } from './walk.js';

/** @typedef {import('./walk.js').Listed} Item */

/** A walk near the viewport widens until it has this much to choose from. */
const ENOUGH_BYTES = 7000;
const MOST_HEADINGS = 16;
const FIRST_REACH = 1.5;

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
  const all = document.querySelectorAll('h1, h2, h3');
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

/** @param {Request} request */
export async function snapshot({ consume, drawn, ...request }) {
  // A diff never scrolls, since that would close a menu that its act has opened.
  // Nor does a walk beside a command, whose pointer may be on its way to a target.
  const mayScroll = !request.places && (request.outline || !request.near);
  const look = () => withReveals(() => lookOnce(request), mayScroll);
  const { entered, ...result } = await reusing(JSON.stringify(request), pageSize() > 200 ? drawn : null, look);
  if (!dirty.size) for (const item of result.items) item.fresh &&= undefined;
  if (consume) dirty.clear();
  if (!request.places) lastEntered = entered;
  return { ...result, hosts: hostsToAsk(), components: takeComponents() };
}

/** @param {Omit<Request, 'consume' | 'drawn'>} request */
function lookOnce(request) {
  Object.assign(framing, request.framing);
  const root = request.root ? elementOf(request.root) : document.documentElement;
  const scroller = document.scrollingElement ?? document.documentElement;
  const pdf = document.contentType === 'application/pdf';
  const place = { pdf, title: document.title, size: pageSize(), height: innerHeight, above: Math.round(scrollY) };
  if (!root) return { result: { ...place, below: 0, items: [], hidden: {}, pruned: false, entered: new WeakSet() } };
  const scene = new Scene();
  let walk;
  if (request.about !== null) {
    const parts = partsAbout(request.about, true);
    if (parts) walk = new Walk(scene, { top: 0, bottom: innerHeight }, new Set(parts), request).over(root);
  } else if (request.near && (pageSize() > SMALL_PAGE || scroller.scrollHeight > 8 * innerHeight)) {
    const asked = document.querySelectorAll(`dialog[open], [role$=dialog], :popover-open, ${MESSAGES}`);
    const wanted = new Set([...asked.values().take(50), ...dirty].filter((element) => element.isConnected));
    for (let screens = reach; !walk || (walk.pruned && walk.bytes < ENOUGH_BYTES && screens < 400); screens *= 1.7) {
      const band = { top: (-screens / 3) * innerHeight, bottom: (1 + screens) * innerHeight };
      walk = new Walk(scene, band, wanted, request).over(root);
      if (!request.places) reach = walk.bytes > 2 * ENOUGH_BYTES ? FIRST_REACH : screens;
    }
  }
  walk ??= new Walk(scene, null, new Set(), request).over(root);
  const { hidden, pruned } = walk;
  let { items } = walk;
  // A fixed shell that covers nothing is the page itself, not a dialog.
  if (scene.overlay && !items.some((item) => item.part !== 'dialog')) for (const item of items) delete item.part;
  if (pruned && request.outline) {
    const headings = outline(scene, walk);
    items = [...headings.filter(({ y = 0 }) => y < 0), ...items, ...headings.filter(({ y = 0 }) => y >= 0)];
  }
  if (!request.places) noteSharedDepths(scene, items);
  noteHosts(scene);
  noteComponents(scene);
  const below = Math.max(0, Math.round(scroller.scrollHeight - scrollY - innerHeight));
  return { scene, result: { ...place, below, items, hidden, pruned, entered: walk.entered } };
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
