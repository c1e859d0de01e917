// The row or the card that an element belongs to.

import { attribute, holds, lineage, shorten, tagOf } from './dom.js';
import { visibleText } from './names.js';

/** @typedef {import('./scene.js').Scene} Scene */

/**
 * The words around `element` in the largest box that holds none of `rivals`, such as its row or its card.
 * @param {Scene} scene
 * @param {Element} element
 * @param {Element[]} rivals
 */
export function wordsAround(scene, element, rivals) {
  const shared = new Set(rivals.flatMap((rival) => [...lineage(rival)]));
  const row = [...lineage(element)].findLast((up) => !shared.has(up));
  return row && rivals.length ? shorten(visibleText(scene, row, element, 200), 80) : '';
}

/** @param {Element} element */
const cardKind = (element) => `${tagOf(element)}.${attribute(element, 'class')?.trim().split(/\s/, 1)[0] ?? ''}`;

/** @param {Element} element Whether it is one of several alike. A cell is only part of a row. */
const isRepeated = (element) =>
  !/^t[dh]$/.test(tagOf(element)) &&
  [element.previousElementSibling, element.nextElementSibling].some(
    (next) => next && cardKind(next) === cardKind(element),
  );

/**
 * Which of `near` are in the largest repeated box around `element` that has no more than `most` of them; or null without one.
 * @param {Element} element
 * @param {(Element | null)[]} near
 * @param {number} most
 */
export function cardMates(element, near, most) {
  const cards = [...lineage(element)].filter(isRepeated).map((card) => near.map((own) => holds(card, own)));
  const fitting = cards.findLast((inside) => inside.filter(Boolean).length <= most);
  return fitting && fitting.filter(Boolean).length > 1 ? fitting : null;
}

/** @type {(a: Element, b: Element) => Element} The innermost element that holds both. */
export const commonAncestor = (a, b) => (a === b ? a : (lineage(a).find((up) => holds(up, b)) ?? a));
