// Finds what a large page has placed far from its parent, such as a cover or a menu at the end of the body. A walk that
// keeps to a band goes by the parents' boxes, and would otherwise never come to it.

import { LONG_LIST } from './band.js';
import { activity, changeCount } from './changes.js';
import { childCount, lineage, pageSize, rectOf } from './dom.js';
import { spans } from './geometry.js';
import { sheetUses } from './sheets.js';

/** @typedef {import('./band.js').Band} Band */
/** @typedef {import('./scene.js').Scene} Scene */

/** The search takes time in proportion to the page, after each change of more than its words. */
const LARGEST_PAGE_FOR_STRAYS = 50_000;
/** A survey of paints goes this many pixels beyond its band. */
const NEAR_ITS_PLACE = 100;
const PLACED_BY_STYLE = '[style*=absolute i], [style*=fixed i]';

let lastStrays = { when: '', elements: /** @type {Element[]} */ ([]) };

/** @param {DOMRect} rect @param {Element} place */
function liesAt(rect, place) {
  const { top, bottom } = rectOf(place);
  return rect.top >= top - NEAR_ITS_PLACE && rect.bottom <= bottom + NEAR_ITS_PLACE;
}

/** @param {Element} element @param {Map<Element, number>} childCounts Counting a long list for each child would be slow. */
function isStray(element, childCounts) {
  if (!Element.prototype.checkVisibility.call(element)) return false;
  const { position } = getComputedStyle(element);
  if (position !== 'absolute') return position === 'fixed';
  const rect = rectOf(element);
  const parent = element.parentElement;
  if (!(parent instanceof Element) || !spans(rect, 3)) return false;
  const count = childCounts.get(parent) ?? childCount(parent);
  childCounts.set(parent, count);
  // In a long list, a child is sought among its neighbours.
  const neighbour = count >= LONG_LIST && (element.previousElementSibling ?? element.nextElementSibling);
  return !liesAt(rect, parent) || (neighbour instanceof Element && !liesAt(rect, neighbour));
}

/** @param {Scene} scene */
function allStrays(scene) {
  changeCount();
  const when = [activity.shapeCount, document.scrollingElement?.scrollHeight, innerWidth, innerHeight].join();
  if (lastStrays.when === when) return lastStrays.elements;
  const selector = [sheetUses(scene).placing, PLACED_BY_STYLE].filter(Boolean).join();
  const candidates = pageSize() > LARGEST_PAGE_FOR_STRAYS ? [] : [...document.querySelectorAll(selector)];
  const childCounts = new Map();
  lastStrays = { when, elements: candidates.filter((element) => isStray(element, childCounts)) };
  return lastStrays.elements;
}

/**
 * The strays that lie in `band`, with their ancestors.
 * @param {Scene} scene
 * @param {Band} band
 */
export function straysIn(scene, band) {
  /** @param {Element} element */
  const isInBand = (element) => scene.rect(element).top <= band.bottom && scene.rect(element).bottom >= band.top;
  return allStrays(scene)
    .filter(isInBand)
    .flatMap((element) => [...lineage(element)]);
}
