// Finds the part of a large page that lies in a band of heights, without looking at the rest.

import { childElements, elementAt, flatChildren, lineage, nextSibling, rectOf, shadowOf } from './dom.js';

/** Heights in viewport pixels. @typedef {{top: number, bottom: number}} Band */

const LONG_LIST = 300;
const MARGIN = 16;

/** The elements that lie at a grid of places in the viewport, with their ancestors. */
export function showingNow() {
  /** @type {Set<Element>} */
  const showing = new Set();
  for (const x of [0.03, 0.5, 0.96]) {
    for (const y of [0.03, 0.5, 0.96]) {
      for (const element of lineage(elementAt(x * innerWidth, y * innerHeight))) showing.add(element);
    }
  }
  return showing;
}

/**
 * Whether `element` and all that is laid out in it lie outside `band`.
 * @param {Element} element
 * @param {Band} band
 */
export function isOutside(element, band) {
  const { top, bottom, height, width } = rectOf(element);
  if (height === 0 && width === 0) return false;
  return top > band.bottom || (bottom < band.top && top + element.scrollHeight < band.top);
}

/**
 * The children of `element` that may be in `band`. A long list that runs down the page is searched by halves.
 * @param {Element} element
 * @param {Band} band
 * @param {Set<Element>} wanted Children that are kept wherever they are.
 * @returns {{children: Node[], skipped: boolean}}
 */
export function childrenNear(element, band, wanted) {
  const list = childElements(element);
  const count = list.length;
  const all = () => ({ children: flatChildren(element), skipped: false });
  if (count < LONG_LIST || shadowOf(element) || element instanceof HTMLSelectElement) return all();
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
  /** @param {Element} child */
  const isBefore = (child) => Boolean(child.compareDocumentPosition(near[0]) & Node.DOCUMENT_POSITION_FOLLOWING);
  const children = [...far.filter(isBefore), ...near, ...far.filter((child) => !isBefore(child))];
  return { children, skipped: from > 0 || to < count };
}
