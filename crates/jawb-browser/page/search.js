// Finds the few parts of a large page that may show some words, without asking for any style or place.
// A walk then judges only those parts.

import { LARGEST_PART } from './band.js';
import {
  UNDRAWN,
  attribute,
  childCount,
  exceeds,
  firstChild,
  flatParent,
  isMatch,
  nextSibling,
  pageSize,
  tagOf,
} from './dom.js';
import { matchesIn, searchedRoots } from './queries.js';

/** With more parts than this, a whole walk costs no more. */
const MOST_PARTS = 60;
/** A match is walked with its neighbours, up to this many elements. */
const NEIGHBOURS = 120;
/** Asking more children than this for their size takes longer than it saves. */
const FEW_CHILDREN = 50;
/** These attributes can give an element its name. */
const NAMING = ['aria-label', 'aria-valuetext', 'title', 'alt', 'placeholder'];
const BUTTON_INPUT = 'input:is([type=submit], [type=button], [type=reset])';
const NAMED = `${NAMING.map((name) => `[${name}]`).join()}, ${BUTTON_INPUT}`;
const TEXT_FIELD = `textarea, input:not([type=hidden], [type=checkbox], [type=radio], ${BUTTON_INPUT})`;
const USUAL_BLOCKS = /^(tr|tbody|li|div|p|section|article|dt|dd|h[1-6]|option)$/;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;

/** The parts that were last found, so that the calls of one walk search once. @type {{text: string, parts: Element[] | null} | null} */
let lastFound = null;

/** @param {string} text */
const plain = (text) => text.replace(INVISIBLE, '').toLowerCase();

/** @param {string} text */
const wordsOf = (text) => plain(text).match(/[\p{L}\p{N}]+/gu) ?? [];

/** @type {(text: string, words: string[]) => boolean} */
function hasAllOf(text, words) {
  const searched = plain(text);
  return words.every((word) => searched.includes(word));
}

/** @type {(text: string, words: string[]) => boolean} */
const hasInOrder = (text, words) => hasAllOf(text, words) && wordsOf(text).join('').includes(words.join(''));

/**
 * The children of `parent` that the search must go into, and the text that it has besides theirs, in lines.
 * @param {Element} parent
 * @param {string[]} words
 */
function searchChildren(parent, words) {
  const hasFewChildren = childCount(parent) <= FEW_CHILDREN;
  const promising = [];
  const lines = [''];
  let ownText = '';
  let hasMatch = false;
  for (let node = firstChild(parent); node; node = nextSibling(node)) {
    if (node instanceof Text) {
      ownText += node.data;
      lines[lines.length - 1] += node.data;
    }
    if (!(node instanceof Element) || UNDRAWN.has(tagOf(node))) continue;
    // The text of a large child is read only once, in the parts that it is made of.
    const isLarge = hasFewChildren && exceeds(node, pageSize() / 8);
    const text = isLarge ? '' : node.textContent;
    const matches = hasAllOf(text, words);
    hasMatch ||= matches;
    if (isLarge || matches) promising.push(node);
    else if (USUAL_BLOCKS.test(tagOf(node))) lines.push(text, '');
    else lines[lines.length - 1] += text;
  }
  // Once a child has all the words, its siblings are likely to have each of them too, without showing them together.
  return { promising, lines: hasMatch ? [ownText] : lines };
}

/**
 * The innermost elements under `root` that have the words. This is null if they are too many, or if one is too large.
 * @param {Document | ShadowRoot} root
 * @param {string[]} words
 */
function innermostWithText(root, words) {
  const found = [];
  const tops = root instanceof ShadowRoot ? [...root.children] : [root.documentElement];
  const waiting = tops.filter(
    (top) => top === document.documentElement || (!UNDRAWN.has(tagOf(top)) && hasAllOf(top.textContent, words)),
  );
  for (let element; (element = waiting.pop());) {
    const { promising, lines } = searchChildren(element, words);
    if (hasAllOf(lines.join(''), words)) {
      // Only a whole walk reaches text that lies loose among many elements, as a line of a long listing does.
      if (exceeds(element, LARGEST_PART) && lines.some((line) => hasInOrder(line, words))) return null;
      found.push(element);
    }
    if (found.length + waiting.length + promising.length > MOST_PARTS) return null;
    waiting.push(...promising);
  }
  return found;
}

/** @param {Element} element What it says other than by its text. */
function namesOf(element) {
  const names = isMatch(element, BUTTON_INPUT) ? [...NAMING, 'value'] : NAMING;
  return names.map((name) => attribute(element, name) ?? '').join(' ');
}

/** @param {Element} element The controls that take their name from it, or from a label around it. */
function namedBy(element) {
  const control = element.closest('label')?.control;
  const id = element.closest('[id]')?.getAttribute('id');
  const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
  const labelled = matchesIn([root], '[aria-labelledby]').filter(
    (other) => id && attribute(other, 'aria-labelledby')?.split(/\s+/).includes(id),
  );
  return [...(control ? [control] : []), ...labelled];
}

/** @param {Element} element The largest small part of the page around it. */
function withNeighbours(element) {
  let part = element;
  for (let up; (up = flatParent(part)) && !exceeds(up, NEIGHBOURS);) part = up;
  return part;
}

/** @param {string} text */
function search(text) {
  const words = wordsOf(text);
  if (!words.length) return null;
  const found = [];
  const frames = [];
  for (const root of searchedRoots()) {
    const withText = innermostWithText(root, words);
    if (!withText) return null;
    found.push(...withText);
    for (const element of matchesIn([root], NAMED)) if (hasAllOf(namesOf(element), words)) found.push(element);
    // A value may be a password. So every filled field is walked, and what is walked tells nothing about its value.
    for (const field of matchesIn([root], TEXT_FIELD)) if (Reflect.get(field, 'value')) found.push(field);
    for (const frame of matchesIn([root], 'iframe, frame, object, embed')) frames.push(frame);
    if (found.length > MOST_PARTS) return null;
  }
  return [...new Set([...found, ...found.flatMap(namedBy)].map(withNeighbours)), ...frames];
}

/**
 * The parts of the page that may show all the words of `text`, and its frames; or null if that would save no work.
 * It does not find words that only CSS draws, or that are in a closed shadow root which no walk has come to.
 * @param {string} text
 * @param {boolean} isLastUse Whether the next call is for another walk, and so must search again.
 */
export function partsAbout(text, isLastUse) {
  const parts = lastFound?.text === text && isLastUse ? lastFound.parts : search(text);
  lastFound = isLastUse ? null : { text, parts };
  return parts;
}
