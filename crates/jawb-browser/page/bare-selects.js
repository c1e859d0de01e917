// Selects that have no roles. A person knows one by its look: a labelled box with an arrow, which invites the pointer.

import { isMatch, lineage } from './dom.js';
import { spans } from './geometry.js';
import { nameOf } from './names.js';
import { hiddenBox } from './visibility.js';

/** @typedef {import('./box.js').Box} Box */
/** @typedef {import('./scene.js').Scene} Scene */

export const TEXT_INPUT = 'input:is([type=text], [type=search], :not([type]))';
const LARGEST_ARROW = 48;

/** @param {Scene} scene @param {Box} box Whether it has a small picture at its end. */
function hasArrow(scene, { element, rect, style }) {
  const pictures = element.querySelectorAll('i, svg, img').values().take(20);
  return pictures.some((picture) => {
    const own = scene.rect(picture);
    const gap = style.direction === 'rtl' ? own.left - rect.left : rect.right - own.right;
    return spans(own, 6) && !spans(own, LARGEST_ARROW) && gap < LARGEST_ARROW / 2;
  });
}

/** @param {Scene} scene @param {Element} element */
export function isBareSelect(scene, element) {
  const box = scene.box(element);
  if (box.style.cursor !== 'pointer' || !isMatch(element, ':is(div, span):not([role])')) return false;
  const twin = element.querySelector(':scope > :is(select, input[type=hidden])');
  if (!(twin || isMatch(element, '[tabindex="0"]')) || box.rect.width < 64 || box.rect.height > 240) return false;
  // A box that holds real controls only wraps them. A clear select that lies over the box is such a control.
  if (element.querySelector('a[href], button, [role=combobox], [aria-haspopup]') || twin?.checkVisibility())
    return false;
  if (twin instanceof HTMLSelectElement) return true;
  if (!hasArrow(scene, box)) return false;
  const { label, seen } = nameOf(scene, element, 'combobox');
  return seen && label !== '';
}

/** @param {Scene} scene @param {Element} input The select whose options it searches, or null. */
export function bareSelectAround(scene, input) {
  if (!isMatch(input, TEXT_INPUT)) return null;
  const wrappers = lineage(input).drop(1).take(3);
  return wrappers.find((up) => isBareSelect(scene, up) && !hiddenBox(scene, scene.box(up))) ?? null;
}

/** @param {Box} box Whether it hangs under or over its parent, as the list does that a select keeps inside itself. */
export const hangsOutside = ({ position, rect, parent }) =>
  position === 'absolute' &&
  parent !== null &&
  spans(rect, 20) &&
  (rect.top >= parent.rect.bottom - 4 || rect.bottom <= parent.rect.top + 4);
