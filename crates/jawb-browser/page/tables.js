// What counts as a table, a row and a cell, in HTML and in ARIA, and what their attributes say.

import { attribute, childCount, closestTo, isMatch } from './dom.js';

/** @typedef {import('./box.js').Box} Box */

export const ARIA_TABLES = '[role=grid], [role=treegrid], [role=table]';
export const TABLE_ROWS = 'tr, [role=row]:not(td, th)';
export const TABLE_CELLS = 'td, th, [role=cell], [role=gridcell], [role=columnheader], [role=rowheader]';

/** A row with one of these in it lays out a page. */
const PAGE_PARTS = `table, ${TABLE_ROWS}, h1, h2, nav, iframe`;
const TALLEST_ROW = 400;
/** How many characters a row may have for each of its cells. The white space of its markup counts too. */
const LONGEST_CELL = 4000;

/** @param {Element} element */
export const isAriaTable = (element) => /^(grid|treegrid|table)$/.test(attribute(element, 'role') ?? '');

/** @param {Box} box */
export const isTableRow = (box) =>
  box.tag === 'tr' ||
  box.display === 'table-row' ||
  (attribute(box.element, 'role') === 'row' && isMatch(box.element, TABLE_ROWS));

/**
 * Whether `box` is a cell of `row`. In a row that marks no cells, each child is one.
 * @param {Box} box
 * @param {Element} row
 */
export const isCellOf = (box, row) =>
  box.display === 'table-cell' ||
  isMatch(box.element, TABLE_CELLS) ||
  (box.parent?.element === row && box.tag !== 'slot' && !row.querySelector(TABLE_CELLS));

/** @param {Box} row Whether its cells read as one line, as those of a table that only lays a page out do not. */
export function isDataRow({ element, rect }) {
  if (rect.height > TALLEST_ROW || element.textContent.length > LONGEST_CELL * childCount(element)) return false;
  if (!element.querySelector(`${PAGE_PARTS}, pre`)) return true;
  const isOneLine = (/** @type {Element} */ code) => !code.textContent.trim().includes('\n');
  return !element.querySelector(PAGE_PARTS) && [...element.querySelectorAll('pre')].every(isOneLine);
}

/** @param {Element} row */
export const isHeaderRow = (row) =>
  closestTo(row, 'thead') !== null ||
  (row.querySelector('[role=columnheader]') !== null && !row.querySelector('[role=gridcell], [role=cell]'));

/**
 * The whole number in an attribute, or 0.
 * @param {Element} element
 * @param {string} name
 */
export function countIn(element, name) {
  const count = Number(attribute(element, name));
  return Number.isSafeInteger(count) ? count : 0;
}

/** @param {Element} cell `sorted ascending`, `sorted descending`, `sorted` or ''. */
export function sortOrderOf(cell) {
  const order = attribute(cell, 'aria-sort');
  if (order === 'ascending' || order === 'descending') return `sorted ${order}`;
  return order === 'other' ? 'sorted' : '';
}

/** @param {Element} row Its states, in jawb's own words. */
export function rowStates(row) {
  const states = [];
  if (countIn(row, 'aria-level') > 1) states.push(`level ${countIn(row, 'aria-level')}`);
  // A row of a tree may leave this to the cell that holds its arrow.
  const holder = [row, ...row.children].find((part) => attribute(part, 'aria-expanded') && isExpandable(part));
  if (holder) states.push(attribute(holder, 'aria-expanded') === 'true' ? 'expanded' : 'collapsed');
  if (attribute(row, 'aria-selected') === 'true') states.push('selected');
  return states;
}

/** @param {Element} part A header that is expanded has opened a menu or a group of columns. */
const isExpandable = (part) => isMatch(part, `${TABLE_ROWS}, td, [role=gridcell], [role=rowheader]`);

/**
 * How many columns of an HTML table lie between two cells of a row. Those are filled from a row above.
 * @param {Box} cell
 * @param {Box} [previous] Without one, the columns before `cell`.
 */
export function columnsBetween(cell, previous) {
  const { scene, element, rect } = cell;
  const row = element.parentElement;
  if (previous && Math.abs(rect.left - previous.rect.right) < 8) return 0;
  const head = row instanceof HTMLTableRowElement ? row.closest('table')?.rows[0] : null;
  if (!head || (previous && head.cells.length <= (row?.childElementCount ?? 0)) || !head.querySelector('th')) return 0;
  const isRightToLeft = cell.parent?.style.direction === 'rtl';
  const from = isRightToLeft ? rect.right : (previous?.rect.right ?? -Infinity);
  const to = isRightToLeft ? (previous?.rect.left ?? Infinity) : rect.left;
  const columns = [...head.cells].map((header) => scene.rect(header));
  return columns.filter(({ left, right, width }) => width && left >= from - 2 && right <= to + 2).length;
}
