// Finds the few parts of a large page that may show some words, without asking for any style or place.
// A walk then judges only those parts.

import { UNDRAWN, attribute, childElements, exceeds, flatParent, isMatch, tagOf } from './dom.js';
import { matchesIn, searchedRoots } from './queries.js';

/** With more parts than this, a whole walk costs no more. */
const MOST_PARTS = 60;
/** A match is walked with its neighbours, up to this many elements. */
const NEIGHBOURS = 120;
/** These attributes can give an element its name. */
const NAMING = ['aria-label', 'aria-valuetext', 'title', 'alt', 'placeholder'];
const BUTTON_INPUT = 'input:is([type=submit], [type=button], [type=reset])';
const NAMED = `${NAMING.map((name) => `[${name}]`).join()}, ${BUTTON_INPUT}`;
const TEXT_FIELD = `textarea, input:not([type=hidden], [type=checkbox], [type=radio], ${BUTTON_INPUT})`;
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/gu;

/** The parts that were last found, so that the calls of one walk search once. @type {{text: string, parts: Element[] | null} | null} */
let lastFound = null;

/** @param {string} text */
const plain = (text) => text.replace(INVISIBLE, '').toLowerCase();

/**
 * The innermost elements under `root` whose text matches. It stops once there are too many.
 * @param {Document | ShadowRoot} root
 * @param {(text: string) => boolean} matches
 */
function innermostWithText(root, matches) {
  /** @param {Element} element */
  const fits = (element) => !UNDRAWN.has(tagOf(element)) && matches(element.textContent);
  const found = [];
  const waiting = root instanceof ShadowRoot ? [...root.children].filter(fits) : [root.documentElement];
  for (let element; found.length + waiting.length <= MOST_PARTS && (element = waiting.pop());) {
    const inner = [...childElements(element)].filter(fits);
    const ownText = [...element.childNodes].map((node) => (node instanceof Text ? node.data : '')).join('');
    if (matches(ownText) || (!inner.length && fits(element))) found.push(element);
    for (const child of inner) waiting.push(child);
  }
  return [...found, ...waiting];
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
  const words = plain(text).match(/[\p{L}\p{N}]+/gu);
  if (!words) return null;
  /** @param {string} candidate */
  const matches = (candidate) => {
    const searched = plain(candidate);
    return words.every((word) => searched.includes(word));
  };
  const found = [];
  const frames = [];
  for (const root of searchedRoots()) {
    for (const element of innermostWithText(root, matches)) found.push(element);
    for (const element of matchesIn([root], NAMED)) if (matches(namesOf(element))) found.push(element);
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
