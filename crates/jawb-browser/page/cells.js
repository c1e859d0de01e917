// The cells of a grid that a person can edit.

import { closestTo, elementAt, focusedElement, holds, isMatch, lineage, rectOf } from './dom.js';
import { centre, overlap, spans } from './geometry.js';
import { visibleText } from './names.js';
import { Scene } from './scene.js';
import { hiddenBox } from './visibility.js';

const CELL = '[role=gridcell], [role=cell], td';
const HEADER = '[role=columnheader], [role=rowheader], th';
const GRID = '[role=grid], [role=treegrid]';

/** @param {Element} element Whether it is a cell that may open an editor, or is its own editor. */
export function isGridCell(element) {
  if (!isMatch(element, CELL)) return false;
  const hasHeadings = Boolean(closestTo(element, 'table')?.querySelector('th'));
  return (
    hasHeadings ||
    isMatch(element, '[role=gridcell], [contenteditable], [tabindex]') ||
    closestTo(element, GRID) !== null
  );
}

/** @param {Element} element The cell that it is in, or null. */
export function cellAround(element) {
  const cell = closestTo(element, CELL);
  return cell && isGridCell(cell) ? /** @type {Element} */ (cell) : null;
}

/**
 * The cell in the row that has `rowText` and the column headed `heading`, in the grid around `start`; or null.
 * A grid may draw its headings in tables of their own, so rows and columns are matched by where they are drawn.
 * @param {Element} start
 * @param {string} rowText
 * @param {string} heading
 */
export function cellAt(start, rowText, heading) {
  const scene = new Scene();
  /** @type {(root: Element, selector: string, text: string) => DOMRect[]} */
  const placesOf = (root, selector, text) =>
    [...root.querySelectorAll(selector)].filter((cell) => visibleText(scene, cell).toLowerCase() === text).map(rectOf);
  for (const root of lineage(start).take(12)) {
    const [column] = placesOf(root, HEADER, heading);
    const rows = placesOf(root, `${CELL}, ${HEADER}`, rowText).filter((row) => column && row.top >= column.bottom - 2);
    if (!rows.length) continue;
    if (rows.some((row) => Math.abs(row.top - rows[0].top) > 4)) return null;
    const [[x], [, y]] = [centre(column), centre(rows[0])];
    const cell = [...root.querySelectorAll(CELL)].find((each) => {
      const { left, top, right, bottom } = rectOf(each);
      return left < x && x < right && top < y && y < bottom;
    });
    if (cell) return cell;
  }
  return null;
}

/** @param {Element} cell The field that has opened in it or over it and has the focus, or null. */
export function editorOfCell(cell) {
  const editor = focusedElement();
  if (!editor || editor === cell || !isMatch(editor, ':read-write, select, [role=combobox]')) return null;
  const scene = new Scene();
  const isOverCell = holds(cell, editor) || spans(overlap(rectOf(editor), rectOf(cell)), 6);
  return isOverCell && !hiddenBox(scene, scene.box(editor)) ? editor : null;
}

/** Where the cell that is being edited was drawn. */
let cellPlace = [0, 0];

/** @param {Element} cell Notes its place, in case the grid draws it anew. */
export function noteCell(cell) {
  cellPlace = centre(rectOf(cell));
}

/** @param {Element | null} cell The cell itself, or the one that now stands in its place. */
export function cellNow(cell) {
  const hit = elementAt(cellPlace[0], cellPlace[1]);
  return cell ?? (hit && cellAround(hit));
}
