// A grid with pinned columns draws each row in parts, one in each of several containers. This puts them together again.

import { attribute, closestTo, flatChildren } from './dom.js';
import { ARIA_TABLES, TABLE_ROWS, countIn, isAriaTable } from './tables.js';
import { hiddenBox } from './visibility.js';

/** @typedef {import('./box.js').Box} Box */
/** @typedef {import('./scene.js').Scene} Scene */

/** A grid that splits its rows draws only those near its viewport. */
const MOST_SPLIT_ROWS = 600;

/** @param {Element} element The column of a cell, or of the first cell in a wrapper; or 0. */
const columnOf = (element) =>
  countIn(element, 'aria-colindex') || countIn(element.querySelector('[aria-colindex]') ?? element, 'aria-colindex');

/** The split rows that one walk comes across. */
export class SplitRows {
  /** All the parts of each row that has several. @type {Map<Element, Element[]>} */
  #parts = new Map();
  /** For each container of a split grid, its own rows and those of the containers beside it. @type {Map<Element, Element[]>} */
  #rowsBeside = new Map();
  /** @type {Set<Element>} */
  #visited = new Set();

  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
  }

  /** @param {Element} root Where the walk starts, which may be inside a grid. */
  startAt(root) {
    const grid = root.parentElement && closestTo(root.parentElement, ARIA_TABLES);
    if (grid) this.#survey(grid);
  }

  /** @param {Element} row Its parts, in the document's order. */
  partsOf(row) {
    return this.#parts.get(row) ?? [row];
  }

  /** @param {Element} element Whether it is a row, or part of one, that the walk has already been through. */
  isVisited(element) {
    return this.#visited.has(element);
  }

  /**
   * What to visit in `box`: for a row the cells of all its parts, and otherwise `children` in the order on screen.
   * @param {Box} box
   * @param {Node[]} children
   * @returns {Node[]}
   */
  childrenOf(box, children) {
    const { element } = box;
    if (isAriaTable(element)) this.#survey(element);
    const parts = this.#parts.get(element);
    for (const part of parts ?? []) this.#visited.add(part);
    if (parts && parts.length > 1) return this.#cellsOf(parts);
    const rows = this.#rowsBeside.get(element);
    if (!rows) return box.inOrder(children);
    return [...rows, ...children.filter((child) => !(child instanceof Element && this.#parts.has(child)))];
  }

  /** @param {Element} grid */
  #survey(grid) {
    const { scene } = this;
    const all = grid.querySelectorAll(TABLE_ROWS);
    if (all.length > MOST_SPLIT_ROWS) return;
    const rows = [...all].filter((row) => scene.rect(row).height && closestTo(row, ARIA_TABLES) === grid);
    const byPlace = Map.groupBy(rows, (row) => `${attribute(row, 'aria-rowindex')} ${Math.round(scene.rect(row).top)}`);
    const split = [...byPlace.values()].filter((parts) => this.#areOneRow(parts));
    if (!split.length) return;
    for (const row of rows) this.#parts.set(row, [row]);
    for (const parts of split) for (const part of parts) this.#parts.set(part, parts);
    // A row that spans all columns has a container of its own, and belongs between the rows of the others.
    const level = Map.groupBy(rows, (row) => Math.round(scene.rect(row.parentElement ?? grid).top));
    for (const beside of level.values()) {
      beside.sort((a, b) => scene.rect(a).top - scene.rect(b).top);
      for (const row of beside) this.#rowsBeside.set(row.parentElement ?? grid, beside);
    }
  }

  /** @param {Element[]} rows Rows at one height. A sticky header may also lie over a row, but has the same columns. */
  #areOneRow(rows) {
    if (rows.length < 2 || new Set(rows.map((row) => row.parentElement)).size < rows.length) return false;
    const [first, second] = rows.map((row) => this.scene.rect(row));
    return attribute(rows[0], 'aria-rowindex') !== null || Math.abs(first.left - second.left) > 2;
  }

  /** @param {Element[]} parts */
  #cellsOf(parts) {
    const { scene } = this;
    const nodes = parts.flatMap((part) => scene.box(part).inOrder(flatChildren(part)));
    const cells = nodes.filter((node) => node instanceof Element);
    if (!cells.every(columnOf)) return nodes;
    // A pinned column may be a copy that is drawn over the original.
    const columns = [...Map.groupBy(cells, columnOf)].sort(([a], [b]) => a - b);
    return columns.map(([, copies]) => copies.findLast((cell) => !hiddenBox(scene, scene.box(cell))) ?? copies[0]);
  }
}

/**
 * The elements that draw the row of which `element` is a part. Anything else is its own only part.
 * @param {Scene} scene
 * @param {Element} element
 */
export function rowParts(scene, element) {
  const rows = new SplitRows(scene);
  rows.startAt(element);
  return rows.partsOf(element);
}
