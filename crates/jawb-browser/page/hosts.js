// Chooses the elements that the daemon should ask Chromium about: for closed shadow roots, and for listeners.

import { LARGEST_PART, childrenNear, isOutside } from './band.js';
import { exceeds, isMatch, pageSize, rectOf, shadowOf, tagOf, traverse } from './dom.js';
import { HOST_TAGS } from './queries.js';
import { Scene } from './scene.js';
import { NAMED, partsAbout } from './search.js';

/** How each possible host looked when it was last asked about. @type {WeakMap<Element, string>} */
const asked = new WeakMap();
/** @type {Element[]} */
let unasked = [];

/**
 * Notes which of `elements` may have a closed shadow root that is not yet known, and says how many.
 * @param {Scene} scene
 * @param {Iterable<Element>} [elements]
 */
export function noteHosts(scene, elements = scene.elements) {
  unasked = unasked.filter(({ isConnected }) => isConnected);
  for (const element of elements) {
    const tag = tagOf(element);
    if (!HOST_TAGS.test(tag) || shadowOf(element) || scene.box(element).hidden) continue;
    // A root can be attached at any time. It then changes the size of an empty or custom element.
    const rect = tag.includes('-') || !element.firstChild ? rectOf(element) : null;
    const look = rect ? `${rect.width}x${rect.height}` : '';
    if (asked.get(element) !== look) unasked.push(element);
    asked.set(element, look);
  }
  return unasked.length;
}

export const hostsToAsk = () => unasked.length;

/** The elements that `noteHosts` last counted. */
export const takeHosts = () => unasked.splice(0);

/** Whether asking the whole document for its listeners takes no longer than choosing parts of it. */
export const isQuickToAsk = () => pageSize() <= 4000;

/**
 * The subtrees to ask about listeners: the document, or of a large one a few that hold all that is near the viewport.
 * @param {boolean} near Whether only that part is about to be walked.
 * @param {string | null} about The words that the walk will look for. The parts that may have them count too.
 */
export function listenerRoots(near, about) {
  const sought = about === null || !document.documentElement ? [] : partsAbout(about, false);
  const asksWhole = near && sought ? isQuickToAsk() : pageSize() <= 200_000;
  if (asksWhole || !document.documentElement) return [document];
  const band = { top: -innerHeight, bottom: 3 * innerHeight };
  /** @type {Element[]} */
  const regions = [];
  const showing = new Scene().showingIn(band);
  traverse(document.documentElement, {
    enter(element) {
      if (isOutside(element, band, rectOf(element)) && !showing.has(element)) return null;
      if (exceeds(element, 400)) return childrenNear(element, band, showing).children;
      if (element.checkVisibility() || element.firstElementChild) regions.push(element);
      return null;
    },
  });
  return [...regions.slice(0, 400), ...(sought ?? []).filter(mayBeTarget)];
}

/** @param {Node} part A large element that only has the words somewhere in its text is not itself what they name. */
function mayBeTarget(part) {
  return part instanceof Element && (!exceeds(part, LARGEST_PART) || isMatch(part, `${NAMED}, [aria-labelledby]`));
}
