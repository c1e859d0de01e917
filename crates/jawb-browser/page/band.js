// Finds the part of a large page that lies in a band of heights, without looking at the rest.

import { activity } from './changes.js';
import { childCount, childElements, elementAt, flatChildren, lineage, nextSibling, rectOf, shadowOf } from './dom.js';

/** Heights in viewport pixels. @typedef {{top: number, bottom: number}} Band */

/** A part of the page that is wanted outside the band is walked whole only if it has no more elements than this. */
export const LARGEST_PART = 300;
/** Of an element with fewer children than this, all the children are visited. */
export const LONG_LIST = 100;
const MARGIN = 8;

let grid = { when: '', showing: /** @type {Set<Element>} */ (new Set()) };

/** The elements that lie at a grid of places in the viewport, with their ancestors. */
export function showingNow() {
  // A hit test on a large page takes milliseconds, so the grid is kept until the page scrolls, or
  // changes more than its words.
  const when = [
    activity.shapeCount,
    document.scrollingElement?.scrollHeight,
    scrollX,
    scrollY,
    innerWidth,
    innerHeight,
    location.hash,
  ].join();
  if (grid.when === when) return grid.showing;
  const places = [
    [0.5, 0.5],
    [0.5, 0.03],
    [0.5, 0.96],
    [0.03, 0.96],
    [0.96, 0.96],
    [0.96, 0.1],
  ];
  grid = {
    when,
    showing: new Set(places.flatMap(([x, y]) => [...lineage(elementAt(x * innerWidth, y * innerHeight))])),
  };
  return grid.showing;
}

/**
 * Whether `element` and all that is laid out in it lie outside `band`.
 * @param {Element} element
 * @param {Band} band
 * @param {DOMRect} rect Its border box.
 */
export function isOutside(element, band, { top, bottom, height, width }) {
  if (height === 0 && width === 0) return false;
  return top > band.bottom || (bottom < band.top && top + element.scrollHeight < band.top);
}

/**
 * The children of `element` that may be in `band`. A long list that runs down the page is searched by halves.
 * @param {Element} element
 * @param {Band} band
 * @param {Set<Node>} wanted Children that are kept wherever they are.
 * @returns {{children: Node[], skipped: boolean}}
 */
export function childrenNear(element, band, wanted) {
  const count = childCount(element);
  const all = () => ({ children: flatChildren(element), skipped: false });
  if (count < LONG_LIST || shadowOf(element) || element instanceof HTMLSelectElement) return all();
  const list = childElements(element);
  /** @param {number} from The top of the first child from here on that has a box. */
  const topAt = (from) => {
    for (let i = from; i < Math.min(count, from + 32); i++) {
      const { top, height } = rectOf(list[i]);
      if (height) return top;
    }
    return NaN;
  };
  const samples = Array.from({ length: 16 }, (_, i) => topAt(Math.floor((i * count) / 16)));
  if (!samples.every((top, i) => top >= (samples[i - 1] ?? -Infinity))) return all();
  /** @param {number} height */
  const firstBelow = (height) => {
    let [low, high] = [0, count];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (topAt(middle) < height) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  const [from, to] = [Math.max(0, firstBelow(band.top) - MARGIN), firstBelow(band.bottom) + MARGIN];
  /** @type {Node[]} */
  const near = [];
  const end = list.item(to);
  for (let node = from ? list[from] : element.firstChild; node && node !== end;) {
    near.push(node);
    node = /** @type {ChildNode | null} */ (nextSibling(node));
  }
  const kept = new Set(near);
  const far = [...wanted].filter((child) => child.parentNode === element && !kept.has(child));
  far.sort((a, b) => (a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1));
  /** @param {Node} child */
  const isBefore = (child) => Boolean(child.compareDocumentPosition(near[0]) & Node.DOCUMENT_POSITION_FOLLOWING);
  const children = [...far.filter(isBefore), ...near, ...far.filter((child) => !isBefore(child))];
  return { children, skipped: from > 0 || to < count };
}
