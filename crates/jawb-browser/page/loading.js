// Whether a page shows that its content is still to come: by skeletons, by `aria-busy`, or by being an empty shell.

import { showingNow } from './band.js';
import { after, changeCount, nextChange } from './changes.js';
import { parseColour } from './colour.js';
import { attribute, isMatch, pageSize, rectOf, tagOf } from './dom.js';
import { overlap, spans, viewportRect } from './geometry.js';

const BUSY = '[aria-busy=true]';
const SKELETON_CLASSES = ['skeleton', 'shimmer', 'placeholder-glow', 'placeholder-wave', 'animate-pulse'];
const LOADING_MARKS = [BUSY, ...SKELETON_CLASSES.map((name) => `[class*=${name} i]`)].join();
const CONTENT = 'img, video, canvas, iframe, embed, object, input, select, textarea, button, a[href]';
/** On a larger page only what lies at a few places in the viewport is looked at. */
const MOST_TO_SEARCH = 10_000;
const LARGEST_SHELL = 400;

/** The ids of the elements that frameworks draw an application in. */
export const MOUNTS =
  /^(__?)?(root|app|next|nuxt|svelte|gatsby|react|vue|ember|mount|main|content|application)([-_]?(root|app|container|content))?$/i;

/** `kind` is `busy`, `skeleton` or `shell`. `name` stays the same if the page draws the sign anew. @typedef {{kind: string, name: string}} LoadingSign */

/** The signs that have outlasted a wait. They are not waited for again while they last. @type {Set<string>} */
let lastingSigns = new Set();
let lastSearch = { changes: -1, found: /** @type {Element[]} */ ([]) };

/** @param {Element} element What is below the viewport may not load until it is scrolled to. */
const isInView = (element) =>
  spans(overlap(rectOf(element), viewportRect()), 4) &&
  Element.prototype.checkVisibility.call(element, { opacityProperty: true, visibilityProperty: true });

/** @param {Element} element */
function isFilled(element) {
  const { backgroundColor, backgroundImage } = getComputedStyle(element);
  return parseColour(backgroundColor)[3] > 0 || backgroundImage.includes('gradient') || tagOf(element) === 'rect';
}

/** @param {Element} element Whether it is a bar or a box that stands in for content. A pulsing dot is none. */
function isSkeleton(element) {
  if (rectOf(element).width < 24 || isMatch(element, CONTENT) || element.querySelector(CONTENT)) return false;
  // A skeleton's class often stays on the wrapper once the content is there.
  const text = element instanceof HTMLElement ? element.innerText : '';
  if (/[\p{L}\p{N}]/u.test(text) && parseColour(getComputedStyle(element).color)[3] > 0) return false;
  return [element, ...element.querySelectorAll('*').values().take(10)].some(isFilled);
}

/** Whether the page has a place for an application, and apart from the site's frame shows at most the word "Loading". */
function isEmptyShell() {
  const { body } = document;
  if (!body || pageSize() > LARGEST_SHELL || !document.querySelector('script')) return false;
  const chrome = 'header, nav, footer';
  let text = body.innerText;
  for (const part of body.querySelectorAll(chrome))
    text = text.replace(/** @type {HTMLElement} */ (part).innerText, '');
  const saysLoading = /^\W*(loading|please wait)\b.{0,30}$/i.test(text.trim());
  if (!saysLoading && /\S/.test(text)) return false;
  const all = [...body.querySelectorAll('*')].filter((element) => !Element.prototype.closest.call(element, chrome));
  if (all.some((element) => element.shadowRoot || (isMatch(element, CONTENT) && isInView(element)))) return false;
  const isMount = (/** @type {Element} */ element) =>
    MOUNTS.test(attribute(element, 'id') ?? '') || /-(root|app)$/.test(tagOf(element));
  // A mount that has a size without showing any text has its content in a closed shadow root, or is a drawing.
  return saysLoading || all.some((element) => isMount(element) && (element.firstElementChild || !isInView(element)));
}

/** The elements that are marked as busy or have a skeleton's class. The search is kept until the page changes. */
function markedElements() {
  if (pageSize() > MOST_TO_SEARCH) return [...showingNow()].filter((element) => isMatch(element, LOADING_MARKS));
  const changes = changeCount();
  if (lastSearch.changes !== changes) lastSearch = { changes, found: [...document.querySelectorAll(LOADING_MARKS)] };
  return lastSearch.found;
}

/** @returns {LoadingSign[]} */
function loadingSigns() {
  const signs = [];
  for (const element of markedElements().slice(0, 200)) {
    const classes = attribute(element, 'class') ?? '';
    const isBusy = isMatch(element, BUSY);
    if (!isInView(element) || (!isBusy && !isSkeleton(element))) continue;
    const name = `${tagOf(element)} ${attribute(element, 'id')} ${classes.trim().split(/\s/, 1)[0]}`;
    signs.push({ kind: isBusy ? 'busy' : 'skeleton', name });
  }
  return signs.length || !isEmptyShell() ? signs : [{ kind: 'shell', name: 'shell' }];
}

/** The first sign that the page is loading, and whether any is worth waiting for; or null. */
export function loadingState() {
  const signs = loadingSigns();
  lastingSigns = lastingSigns.intersection(new Set(signs.map(({ name }) => name)));
  return signs.length ? { kind: signs[0].kind, isNew: signs.some(({ name }) => !lastingSigns.has(name)) } : null;
}

/** @param {number} ms Resolves when the new signs have gone. Those that last this long are not waited for again. */
export async function whileLoading(ms) {
  const giveUp = performance.now() + ms;
  while (loadingState()?.isNew) {
    if (performance.now() >= giveUp) lastingSigns = new Set(loadingSigns().map(({ name }) => name));
    // The pause keeps a page that never rests from being searched after each of its changes.
    else await Promise.all([nextChange(100), after(20)]);
  }
}
