// Finds the few parts of a large page that may show some words, without asking for any style or place.
// A walk then judges only those parts.

import { LARGEST_PART } from './band.js';
import {
  UNDRAWN,
  attribute,
  childCount,
  exceeds,
  firstChild,
  flatChildren,
  flatParent,
  isMatch,
  nextSibling,
  pageSize,
  previousSibling,
  tagOf,
  textContentOf,
  traverse,
} from './dom.js';
import { matchesIn, searchedRoots } from './queries.js';

/** A child node, and its text without capitals or invisible characters. @typedef {{node: Node, text: string}} Child */

/** With more parts than this, a whole walk costs no more. */
const MOST_PARTS = 60;
/** A match is walked with its neighbours, up to this many elements. */
const NEIGHBOURS = 120;
/** A match that lies among loose text is walked with the rest of its line, and with so many nodes on each side. */
const SIBLINGS = { least: 6, most: 60 };
/** Asking more children than this for their size takes longer than it saves. */
const FEW_CHILDREN = 50;
/** These attributes can give an element its name. */
const NAMING = ['aria-label', 'aria-valuetext', 'title', 'alt', 'placeholder'];
const BUTTON_INPUT = 'input:is([type=submit], [type=button], [type=reset])';
export const NAMED = `${NAMING.map((name) => `[${name}]`).join()}, ${BUTTON_INPUT}`;
const TEXT_FIELD = `textarea, input:not([type=hidden], [type=checkbox], [type=radio], ${BUTTON_INPUT})`;
const USUAL_BLOCKS = /^(tr|tbody|li|div|p|section|article|dt|dd|h[1-6]|option)$/;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;

/** The parts that were last found, so that the calls of one walk search once. @type {{text: string, parts: Node[] | null} | null} */
let lastFound = null;

/** @param {string} text */
const plain = (text) => text.replace(INVISIBLE, '').toLowerCase();

/** @type {(plainText: string, words: string[]) => boolean} */
const hasAllOf = (plainText, words) => words.every((word) => plainText.includes(word));

/**
 * Sorts the children of `parent` into those that the search must go into, and the others.
 * @param {Element | ShadowRoot} parent
 * @param {string[]} words
 */
function sortChildren(parent, words) {
  const hasFewChildren = parent instanceof Element && childCount(parent) <= FEW_CHILDREN;
  /** @type {{large: Element[], matching: Element[], others: Child[]}} */
  const sorted = { large: [], matching: [], others: [] };
  for (let node = firstChild(parent); node; node = nextSibling(node)) {
    if (node instanceof Text) sorted.others.push({ node, text: plain(node.data) });
    if (!(node instanceof Element) || UNDRAWN.has(tagOf(node))) continue;
    // The text of a large child is read only once, in the parts that it is made of.
    if (hasFewChildren && exceeds(node, pageSize() / 8)) {
      sorted.large.push(node);
      continue;
    }
    const text = plain(textContentOf(node));
    if (hasAllOf(text, words)) sorted.matching.push(node);
    else sorted.others.push({ node, text });
  }
  return sorted;
}

/**
 * The children that the words run through, where those follow one another. One word does not run from block to block.
 * @param {Child[]} children
 * @param {string[]} words
 */
function childrenInPhrase(children, words) {
  const texts = children.map(({ node, text }) =>
    node instanceof Element && USUAL_BLOCKS.test(tagOf(node)) ? ` ${text} ` : text,
  );
  const phrase = new RegExp(words.join('[^\\p{L}\\p{N}]*'), 'gu');
  const matches = texts
    .join('')
    .matchAll(phrase)
    .take(MOST_PARTS + 1)
    .toArray();
  // Only the first matches were taken, so every child after them counts as a match.
  const searchedTo = matches.at(MOST_PARTS)?.index ?? Infinity;
  const nodes = [];
  let start = 0;
  for (const [place, text] of matches.length ? texts.entries() : []) {
    const end = start + text.length;
    const isInMatch = matches.some((match) => match.index < end && match.index + match[0].length > start);
    if ((isInMatch || start > searchedTo) && /\S/.test(text)) nodes.push(children[place].node);
    start = end;
  }
  return nodes;
}

/**
 * The innermost elements under `root` that have the words, and the texts that have them in a large element.
 * This is null if only a whole walk will do.
 * @param {Document | ShadowRoot} root
 * @param {string[]} words
 */
function innermostWithText(root, words) {
  /** @type {Node[]} */
  const found = [];
  /** @type {(Element | ShadowRoot)[]} */
  const waiting = [root instanceof ShadowRoot ? root : root.documentElement];
  for (let parent; (parent = waiting.pop());) {
    const element = parent instanceof ShadowRoot ? parent.host : parent;
    const { large, matching, others } = sortChildren(parent, words);
    const inPhrase = childrenInPhrase(others, words);
    // Once a child has all the words, its siblings are likely to have each of them too, without showing them together.
    const loose = matching.length ? others.filter(({ node }) => node instanceof Text) : others;
    if (inPhrase.length || hasAllOf(loose.map(({ text }) => text).join(''), words)) found.push(element);
    if (inPhrase.length && exceeds(element, LARGEST_PART)) {
      if (inPhrase.some((child) => child instanceof Element && exceeds(child, LARGEST_PART))) return null;
      found.push(...inPhrase);
    }
    if (found.length + waiting.length + large.length + matching.length > MOST_PARTS) return null;
    waiting.push(...large, ...matching);
  }
  return found;
}

/**
 * Whether a component's own text and the text in its slots have the words between them.
 * @param {ShadowRoot} root
 * @param {string[]} words
 */
function hasWordsAroundSlots(root, words) {
  const ownText = plain(root.textContent ?? '');
  if (!words.some((word) => ownText.includes(word)) || !root.querySelector('slot')) return false;
  if (exceeds(root.host, LARGEST_PART)) return false;
  let text = '';
  traverse(root.host, { enter: flatChildren, text: (node) => void (text += node.data) });
  return hasAllOf(plain(text), words);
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

/** @param {Node} node Whether a line is likely to end there. */
function endsLine(node) {
  if (node instanceof Element) return tagOf(node) === 'br' || USUAL_BLOCKS.test(tagOf(node));
  return node instanceof Text && node.data.includes('\n');
}

/** @param {Node} node Itself and its nearest siblings. */
function withSiblings(node) {
  const siblings = [node];
  for (const step of [previousSibling, nextSibling]) {
    let sibling = step(node);
    for (let count = 1; sibling && count <= SIBLINGS.most; count++) {
      siblings.push(sibling);
      if (count >= SIBLINGS.least && endsLine(sibling)) break;
      sibling = step(sibling);
    }
  }
  return siblings;
}

/**
 * The largest small part of the page around `node`. In a long text, such as a listing, the rest of its line comes with it.
 * @param {Node} node
 */
function withNeighbours(node) {
  let part = node;
  for (let up; (up = flatParent(part)) && !exceeds(up, NEIGHBOURS);) part = up;
  const stretch = withSiblings(part);
  return stretch.some((sibling) => sibling instanceof Text && /\S/.test(sibling.data)) ? stretch : [part];
}

/** @param {string} text */
function search(text) {
  const words = plain(text).match(/[\p{L}\p{N}]+/gu);
  if (!words) return null;
  const found = [];
  const frames = [];
  for (const root of searchedRoots()) {
    const withText = innermostWithText(root, words);
    if (!withText) return null;
    found.push(...withText);
    if (root instanceof ShadowRoot && !withText.length && hasWordsAroundSlots(root, words)) found.push(root.host);
    for (const element of matchesIn([root], NAMED)) if (hasAllOf(plain(namesOf(element)), words)) found.push(element);
    // A value may be a password. So every filled field is walked, and what is walked tells nothing about its value.
    for (const field of matchesIn([root], TEXT_FIELD)) if (Reflect.get(field, 'value')) found.push(field);
    for (const frame of matchesIn([root], 'iframe, frame, object, embed')) frames.push(frame);
    if (found.length > MOST_PARTS) return null;
  }
  const named = found.filter((node) => node instanceof Element).flatMap(namedBy);
  return [...new Set([...found, ...named].flatMap(withNeighbours)), ...frames];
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
