// Gives a walk's result again for as long as nothing that it rests on can have changed.

import { activity, watchedRoots } from './changes.js';
import { isMatch } from './dom.js';

/** @typedef {import('./scene.js').Scene} Scene */

const MOST_KEPT = 3;

/** @type {Map<string, unknown>} */
const keptResults = new Map();
let keptFor = '';
/** The scrollers that the kept results have come across. @type {Set<Element>} */
const keptScrollers = new Set();
let keptScrolls = '';

/** For when jawb has learnt more of a page that has not itself changed. */
export const forgetResults = () => keptResults.clear();

const scrollPlaces = () => [...keptScrollers].map(({ scrollLeft, scrollTop }) => [scrollLeft, scrollTop]).join();

/** Brings style and layout up to date, so that Chromium's counts of them are. */
export const flushLayout = () => void document.documentElement?.getBoundingClientRect();

/** All that can change without a mutation, a new style or a new layout; or null while that cannot be told. */
function undrawnState() {
  const roots = watchedRoots();
  if (roots.some((root) => root.getAnimations().some(({ playState }) => playState === 'running'))) return null;
  const live = roots.flatMap((root) => [
    ...root.querySelectorAll('input, select, textarea, option:checked, img, canvas, video'),
  ]);
  if (live.some((element) => element instanceof HTMLCanvasElement || element instanceof HTMLVideoElement)) return null;
  const states = live.map((element) => {
    if (element instanceof HTMLImageElement) return [element.complete, element.naturalWidth];
    const { value, checked, indeterminate } = /** @type {HTMLInputElement} */ (element);
    return [value, checked, indeterminate, isMatch(element, ':user-invalid'), isMatch(element, ':focus')];
  });
  const fetched = performance.getEntriesByType('resource').length;
  return JSON.stringify([activity.count, document.URL, scrollX, scrollY, innerWidth, innerHeight, fetched, states]);
}

/**
 * The result of `look`, or the one that it last gave for `key`.
 * @template T
 * @param {string} key
 * @param {string | null} drawn Chromium's counts of the page's styles and layouts, from just before this call.
 * @param {() => Promise<{scene?: Scene, result: T}>} look
 * @returns {Promise<T>}
 */
export async function reusing(key, drawn, look) {
  const undrawn = drawn && undrawnState();
  if (!undrawn || keptFor !== drawn + undrawn || keptScrolls !== scrollPlaces() || keptResults.size > MOST_KEPT) {
    forgetResults();
    keptScrollers.clear();
  }
  if (keptResults.has(key)) return /** @type {T} */ (keptResults.get(key));
  const { scene, result } = await look();
  if (undrawn && scene) {
    keptFor = drawn + undrawn;
    keptResults.set(key, result);
    for (const scroller of scene.scrollers) keptScrollers.add(scroller);
    keptScrolls = scrollPlaces();
  }
  return result;
}
