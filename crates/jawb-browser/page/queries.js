// Searches the whole page for elements, and keeps each result until the page changes more than its words.

import { activity, changeCount, watch, watchedRoots } from './changes.js';
import { Problem, attribute, pageSize, shadowOf, tagOf } from './dom.js';

/** @typedef {Document | ShadowRoot} Root */

/** The HTML standard allows a shadow root only on these elements, and on custom ones. */
export const HOST_TAGS = /^(div|span|p|section|article|aside|blockquote|body|footer|header|main|nav|h[1-6])$|-/;

let keptResults = { shapeCount: -1, byRoot: /** @type {WeakMap<Root, Map<string, unknown>>} */ (new WeakMap()) };

/**
 * @template Result
 * @param {Root} root
 * @param {string} name What is sought.
 * @param {() => Result} search
 */
function keptResult(root, name, search) {
  // The root of an element that is not on the page must not be watched.
  if (root instanceof Element) return search();
  watch(root);
  changeCount();
  if (keptResults.shapeCount !== activity.shapeCount)
    keptResults = { shapeCount: activity.shapeCount, byRoot: new WeakMap() };
  const results = keptResults.byRoot.get(root) ?? new Map();
  keptResults.byRoot.set(root, results);
  if (!results.has(name)) results.set(name, search());
  return /** @type {Result} */ (results.get(name));
}

/**
 * What `selector` matches in `roots`. An element must not be able to begin matching it without a mutation.
 * @param {Root[]} roots
 * @param {string} selector
 */
export const matchesIn = (roots, selector) =>
  roots.flatMap((root) => keptResult(root, selector, () => [...root.querySelectorAll(selector)]));

/**
 * How many elements in `element` match. Each field of a long form asks this of the same few ancestors.
 * @param {Element} element
 * @param {string} selector As for `matchesIn`.
 */
export function countMatches(element, selector) {
  const root = /** @type {Root} */ (Node.prototype.getRootNode.call(element));
  const counts = keptResult(root, `count of ${selector}`, () => /** @type {Map<Element, number>} */ (new Map()));
  const count = counts.get(element) ?? Element.prototype.querySelectorAll.call(element, selector).length;
  counts.set(element, count);
  return count;
}

/**
 * The labels of a native control. Its own `labels` searches the page, and so is slow to ask of every field.
 * @param {Element} control
 */
export function nativeLabelsOf(control) {
  const root = /** @type {Root} */ (control.getRootNode());
  const group = () => Map.groupBy(root.querySelectorAll('label'), (label) => label.control);
  const labels = keptResult(root, 'labels by control', group).get(/** @type {HTMLElement} */ (control)) ?? [];
  // A custom element can take a label over when it is defined, which is no mutation.
  return labels.filter((label) => label.control === control);
}

/** @param {Element} element The first label that names its id, or null. */
export function labelFor(element) {
  const id = attribute(element, 'id');
  if (!id) return null;
  const root = /** @type {Root} */ (element.getRootNode());
  const group = () => Map.groupBy(root.querySelectorAll('label[for]'), (label) => attribute(label, 'for'));
  return keptResult(root, 'labels by id', group).get(id)?.[0] ?? null;
}

/** @param {Root} root Its elements that could have a shadow root. Attaching one is no mutation. */
function possibleHostsIn(root) {
  return keptResult(root, 'hosts', () => {
    const all = root.querySelectorAll('*');
    const hosts = [];
    // A node list's iterator takes several times as long as this loop.
    for (let i = 0, { length } = all; i < length; i++) if (HOST_TAGS.test(tagOf(all[i]))) hosts.push(all[i]);
    return hosts;
  });
}

/** A page with fewer elements is searched for new shadow roots on every call. */
const QUICK_TO_SEARCH = 3000;
/** The value of `activity.contentCount` when the page was last searched for shadow roots. */
let rootsSearchedAt = -1;

/** The document and its shadow roots, after a search for new ones. */
export function searchedRoots() {
  /** @type {Root[]} */
  const roots = [document];
  for (const root of roots) {
    for (const host of possibleHostsIn(root)) {
      const shadow = shadowOf(host);
      if (shadow) roots.push(shadow);
    }
  }
  rootsSearchedAt = activity.contentCount;
  return roots;
}

/** The document and its shadow roots. All are watched from now on, so that a change in any of them is counted. */
export function currentRoots() {
  const isQuickToSearch = pageSize() < QUICK_TO_SEARCH;
  if (isQuickToSearch || rootsSearchedAt !== activity.contentCount) searchedRoots();
  return watchedRoots();
}

/**
 * What `selector` matches in the document and in every shadow root, at this moment.
 * @param {string} selector
 */
export function queryEverywhere(selector) {
  const roots = searchedRoots();
  try {
    return roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  } catch {
    throw new Problem('bad_selector', selector);
  }
}
