// Gathers the cells of a table's row into one line, while a walk goes through the row.

import { attribute, closestTo } from './dom.js';
import { encloses } from './geometry.js';
import { keyOf } from './keys.js';
import { commonAncestor } from './rows.js';
import { spaceBetween, tidySpaces } from './spaces.js';
import { ARIA_TABLES, columnsBetween, isCellOf, rowStates, sortOrderOf } from './tables.js';

/** @typedef {import('./box.js').Box} Box */
/** @typedef {import('./geometry.js').Rect} Rect */
/** @typedef {import('./walk.js').Listed} Listed */

export class RowLine {
  /** A cell without a box is text that lies between the cells, or a column that a row above fills. @type {{box?: Box, text: string}[]} */
  #cells = [];
  /** The cell that the walk is in. @type {{box?: Box, text: string} | null} */
  cell = null;
  /** @type {Rect | undefined} */
  #lastLine;
  /** The runs of text that the walk has listed in the row. @type {Set<Listed>} */
  runs = new Set();
  /** Whether the page has changed any of it since the last walk. */
  fresh = false;

  /**
   * @param {Box} box
   * @param {Element[]} parts The elements that draw the row.
   * @param {number} start How many items the walk had before the row.
   */
  constructor(box, parts, start) {
    this.box = box;
    this.parts = parts;
    this.start = start;
    this.key = keyOf(parts[0]);
  }

  /** @param {Box} box */
  opensCell(box) {
    return !this.cell?.box && this.parts.some((part) => isCellOf(box, part));
  }

  /** @param {Box} box Whether it hangs out of its cell, as an open menu does, and so is no part of the line. */
  isLeftBy(box) {
    if (!this.cell?.box || (box.position !== 'absolute' && box.position !== 'fixed')) return false;
    const { top, bottom } = this.cell.box.rect;
    return !encloses({ top, bottom, left: -Infinity, right: Infinity }, box.rect, 12);
  }

  /** @param {Listed} item Whether the line says all that this item of the row does. */
  repeats(item) {
    return this.runs.has(item) || (item.role === 'heading' && !item.hidden);
  }

  /** @param {Box} box */
  enterCell(box) {
    const skipped = this.#cells.length || !isFirstColumn(box) ? columnsBetween(box, this.#cells.at(-1)?.box) : 0;
    for (let column = 0; column < skipped; column++) this.#cells.push({ text: '' });
    this.cell = { box, text: '' };
    this.#cells.push(this.cell);
  }

  /** @param {Element} element */
  leave(element) {
    if (this.cell?.box?.element === element || (this.cell && !this.cell.box)) this.cell = null;
  }

  /** Parts the next text from the last, as the edge of a block does. */
  separate() {
    if (this.cell && /\S/.test(this.cell.text)) this.cell.text += ' ';
  }

  /**
   * @param {string} text
   * @param {Rect[]} [lines] Where it is drawn.
   */
  add(text, lines = []) {
    if (!this.cell && !/\S/.test(text)) return;
    if (!this.cell) this.#cells.push((this.cell = { text: '' }));
    const last = this.#lastLine;
    const gap = last && lines[0] ? Math.max(lines[0].left - last.right, last.left - lines[0].right) : 0;
    this.cell.text += (gap > 2 ? spaceBetween(this.cell.text, text) : '') + text;
    this.#lastLine = lines.at(-1) ?? last;
  }

  /**
   * The row's line, or null if the row has too little in it to need one.
   * @returns {Listed | null}
   */
  item() {
    const { element } = this.box;
    const texts = this.#cells.map(({ text }) => tidySpaces(text));
    const first = texts.findIndex(Boolean);
    if (first < 0) return null;
    const last = texts.findLastIndex(Boolean);
    const isAria = attribute(element, 'role') === 'row';
    // Empty cells at the start keep their places only where there are headers to count them by.
    const from = first > 0 && !isAria && !hasHeaders(element) ? first : 0;
    const states = rowStates(element);
    for (const [column, { box }] of this.#cells.slice(from).entries()) {
      const order = box && sortOrderOf(box.element);
      if (order) states.push(`column ${column + 1} ${order}`);
    }
    if (first === last && !states.length && !(isAria && this.runs.size)) return null;
    const cells = texts.slice(from, last + 1).map((text) => (text ? ` ${text} ` : ' '));
    const label = cells.join('|').slice(1, -1);
    /** @type {Listed} */
    const item = { key: keyOf(this.parts.reduce(commonAncestor)), role: 'text', label, row: this.key };
    if (states.length) item.states = states;
    return item;
  }

  /** The top of the row. A row that is `display: contents` has no box of its own. */
  get top() {
    const drawn = this.box.rect.height ? this.box : this.#cells.find(({ box }) => box)?.box;
    return (drawn ?? this.box).rect.top;
  }
}

/** @param {Box} cell Whether it starts where its row does. */
const isFirstColumn = ({ rect, parent }) => Math.abs(rect.left - (parent?.rect.left ?? 0)) < 4;

/** @param {Element} row */
const hasHeaders = (row) => Boolean(closestTo(row, `table, ${ARIA_TABLES}`)?.querySelector('th, [role=columnheader]'));
