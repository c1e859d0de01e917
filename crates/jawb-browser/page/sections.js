// A section is a part of the page that has its lines to itself, so that it can be walked again alone.

import { attribute, lineage } from './dom.js';
import { isFloated, isOrderedByContent } from './order.js';
import { isAriaTable } from './tables.js';

/** @typedef {import('./box.js').Box} Box */
/** @typedef {import('./change-log.js').Change} Change */

const SECTION_DISPLAY = /^(block|flow-root|list-item|flex|grid|table|table-row)$/;

/** @param {Box} box Whether it lays its children out one below the other. */
const stacksChildren = ({ display, style }) =>
  /^(block|flow-root|list-item|table-.*-group)$/.test(display) ||
  (display === 'flex' && style.flexDirection === 'column');

/**
 * @param {Box} box
 * @param {import('./geometry.js').Rect | undefined} line The last line of the text before it.
 */
export function startsSection(box, line) {
  if (box.hidden || box.depth < 2 || !box.parent || !SECTION_DISPLAY.test(box.display)) return false;
  if (box.position === 'fixed') return true;
  if (box.position === 'absolute' || !stacksChildren(box.parent) || isFloated(box)) return false;
  return box.rect.top + 4 >= (line?.bottom ?? -Infinity);
}

/** @param {Box} box Whether what it holds is judged together, or with its neighbours, so that it has no sections. */
export const isIndivisible = (box) =>
  box.tag === 'label' ||
  isAriaTable(box.element) ||
  (box.tag === 'table' && attribute(box.element, 'aria-rowcount') !== null) ||
  isOrderedByContent(box);

/**
 * The sections that hold `changes`, of which none lies in another; or null if a change is in no section.
 * @param {Change[]} changes
 * @param {{has(element: Element): boolean}} sections
 * @returns {Change[] | null}
 */
export function sectionsAround(changes, sections) {
  const around = new Set(changes.map(({ element }) => lineage(element).find((up) => sections.has(up))));
  /** @type {Map<Element, Change>} */
  const outermost = new Map();
  for (const { element, isText } of changes) {
    const section = [...lineage(element)].findLast((up) => around.has(up));
    if (!section) return null;
    outermost.set(section, { element: section, isText: isText && (outermost.get(section)?.isText ?? true) });
  }
  return [...outermost.values()];
}
