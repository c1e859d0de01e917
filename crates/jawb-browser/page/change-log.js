// Remembers which elements have changed, for as long as each change is of a kind that stays near its element.

import { closestTo, isMatch } from './dom.js';

/**
 * @typedef {object} Change
 * @property {Element} element The change has no effect outside it, other than through layout, paint or `:has()`.
 * @property {boolean} isText Whether only words were replaced by other words, which no selector can tell.
 */

const MOST_LOGGED = 60;
/** Looking into more records or nodes than this at once takes longer than a new walk. */
export const FLOOD = 2000;
const STYLING_ATTRIBUTE = /^(class|style|hidden|data-.*)$/;
/** Elements outside these depend on whether they exist or can be seen. */
export const DEPENDED_ON = `input, select, textarea, label, legend, output, dialog, iframe, frame, object, embed, slot,
  style, link, defs, mask, clipPath, [role], [aria-live], [aria-setsize], [popover], [contenteditable]`;
/** Elements outside these depend on whether they exist. */
const COUNTED = `${DEPENDED_ON}, [id], a, button, h1, h2, h3`;
/** The text in these is more than text: it is a value, a rule, or what decides a direction. */
const SPECIAL_TEXT = 'head, style, svg, select, textarea, bdi, [dir=auto]';

/** For each element, the numbers of its last change and of its last change that was not of text. @type {Map<Element, {last: number, lastOther: number}>} */
const loggedChanges = new Map();
/** The number of the last change that is not in the log. */
let lastUnlogged = 0;

/** @param {Node} node */
const hasLetters = (node) => node instanceof Text && /\S/.test(node.data);

/** @param {MutationRecord} record */
export function replacesText({ type, target, oldValue, addedNodes, removedNodes }) {
  if (type === 'characterData') return hasLetters(target) && /\S/.test(oldValue ?? '');
  const isText = (/** @type {NodeList} */ nodes) => nodes.length > 0 && nodes.values().every(hasLetters);
  return isText(addedNodes) && isText(removedNodes);
}

/** @param {MutationRecord} record The element that contains all its direct effects, or null if there is none. */
function elementAround(record) {
  const { target, attributeName, addedNodes, removedNodes } = record;
  if (addedNodes.length + removedNodes.length > FLOOD) return null;
  const element = target instanceof Element ? target : target.parentElement;
  if (replacesText(record)) return element;
  /** @param {Node} node */
  const isCounted = (node) =>
    node instanceof Element && (isMatch(node, COUNTED) || Element.prototype.querySelector.call(node, COUNTED));
  if (attributeName ? !STYLING_ATTRIBUTE.test(attributeName) : [...addedNodes, ...removedNodes].some(isCounted))
    return null;
  // A selector can go from an element to its later siblings.
  return element && !closestTo(element, SPECIAL_TEXT) ? element.parentElement : null;
}

/** @param {MutationRecord[]} records @param {number} number That of the last of them. */
export function logChanges(records, number) {
  for (const record of records) {
    const element = records.length > FLOOD ? null : elementAround(record);
    if (!element || closestTo(element, SPECIAL_TEXT) || loggedChanges.size === MOST_LOGGED) {
      loggedChanges.clear();
      lastUnlogged = number;
      return;
    }
    const lastOther = replacesText(record) ? (loggedChanges.get(element)?.lastOther ?? 0) : number;
    loggedChanges.set(element, { last: number, lastOther });
  }
}

/**
 * The changes after the one with this number, or null if they are not all in the log.
 * @param {number} number
 * @returns {Change[] | null}
 */
export function changesAfter(number) {
  if (lastUnlogged > number) return null;
  // The removal of an element is a change of its former parent.
  const later = [...loggedChanges].filter(([element, { last }]) => last > number && element.isConnected);
  return later.map(([element, { lastOther }]) => ({ element, isText: lastOther <= number }));
}
