// The rows of a table, as `read` gives them.

import { attribute } from './dom.js';
import { TABLE_CELLS, TABLE_ROWS, countIn, isAriaTable, isHeaderRow, rowStates, sortOrderOf } from './tables.js';

/** A cell's text, its Markdown, and if those have a note of jawb's, the text without it. @typedef {[string, string, string?]} Cell */

const WIDEST_SPAN = 20;

/** @param {Element} table Whether it holds data, and does not only lay a page out. */
export function isDataTable(table) {
  if (isAriaTable(table)) return table.querySelector(TABLE_ROWS) !== null;
  return (
    table instanceof HTMLTableElement &&
    !/presentation|none/.test(attribute(table, 'role') ?? '') &&
    !table.querySelector('table, h1, h2, pre') &&
    [...table.rows].some((row) => row.cells.length > 1) &&
    (table.querySelector('th') !== null || table.querySelectorAll('p, br').length <= 2 * table.rows.length)
  );
}

/** @type {(cell: Cell, note: string) => Cell} */
const withNote = ([text, markdown, plain = text], note) => [
  `${text} (${note})`.trim(),
  `${markdown} (${note})`.trim(),
  plain,
];

let tablesMade = 0;

export class MarkdownTable {
  #number = ++tablesMade;
  /** How many rows have been written. */
  rows = 0;
  /** Whether every row so far is a row of headers. */
  hasOnlyHeaders = true;
  /** The row that is being gathered. @type {Element | null} */
  row = null;
  /** @type {Cell[]} */
  #cells = [];
  /** By column, a cell from above and how many more rows it spans. @type {[Cell, number][]} */
  #tall = [];

  /** Repeats the cells from above that come next in the row. */
  #carryDown() {
    const cells = this.#cells;
    while (this.#tall[cells.length]?.[1] > 0) {
      this.#tall[cells.length][1]--;
      cells.push(this.#tall[cells.length][0]);
    }
  }

  /**
   * @param {Element} element
   * @param {Cell} content
   */
  addCell(element, content) {
    const isNative = element instanceof HTMLTableCellElement;
    const columns = isNative ? element.colSpan : Math.max(countIn(element, 'aria-colspan'), 1);
    const rows = isNative ? element.rowSpan : 1;
    const order = sortOrderOf(element);
    this.#carryDown();
    // For a reader, a header names each column that it spans.
    const isHeader = element.localName === 'th' || attribute(element, 'role') === 'columnheader';
    const padding = Array(Math.min(columns, WIDEST_SPAN) - 1).fill(['', '', isHeader ? content[0] : '']);
    for (const cell of [order ? withNote(content, order) : content, ...padding]) {
      this.#tall[this.#cells.length] = [cell, rows - 1];
      this.#cells.push(cell);
    }
  }

  /** @param {Element} row Ends it, and returns its block; or null if it has no text. */
  endRow(row) {
    this.#carryDown();
    const cells = this.#cells.splice(0);
    const first = cells.findIndex(([text]) => text);
    if (first < 0) return null;
    const states = rowStates(row).filter((state) => state !== 'selected');
    if (states.length) cells[first] = withNote(cells[first], states.join(', '));
    this.hasOnlyHeaders &&=
      isHeaderRow(row) || [...row.querySelectorAll(TABLE_CELLS)].every(({ localName }) => localName === 'th');
    const line = `| ${cells.map(([, markdown]) => markdown.replaceAll('|', '\\|')).join(' | ')} |`;
    const markdown = this.rows ? line : `${line}\n|${' --- |'.repeat(cells.length)}`;
    return {
      text: cells.map(([text]) => text).join(' | '),
      markdown,
      joined: this.rows++ > 0,
      cells: cells.map(([text, , plain = text]) => plain),
      table: this.#number,
      header: this.hasOnlyHeaders,
    };
  }
}
