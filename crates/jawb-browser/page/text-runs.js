// Joins the pieces of text that a walk comes across into runs, each of which a person reads without a break.

import { lineage } from './dom.js';
import { sidesOf, unionOf } from './geometry.js';
import { keyOf } from './keys.js';
import { isBlock } from './names.js';
import { commonAncestor } from './rows.js';
import { spaceBetween, tidySpaces } from './spaces.js';
import { columnsBetween } from './tables.js';

/** @typedef {import('./geometry.js').Rect} Rect */
/** @typedef {import('./walk.js').Context} Context */
/** @typedef {import('./walk.js').Listed} Listed */

/**
 * @typedef {object} Run
 * @property {string} text
 * @property {string} lastCharacter
 * @property {Element} owner The parent of its first piece.
 * @property {Element} last The parent of its last piece.
 * @property {Rect | undefined} line Its last line.
 * @property {number} y
 * @property {Rect | null} bounds
 * @property {string} hidden Why a person could not read it, or ''.
 * @property {Context} context
 */

export class TextRuns {
  /** The run that is not yet listed. @type {Run | null} */
  current = null;
  /** The table row of the walk's last item. @type {Element | null} */
  lastRow = null;
  /** The white space since the start of the line, or null once the line has words. @type {string | null} */
  indent = '';
  /** What has come between the run and the next text: nothing, or the edge of a `word`, a `block` or a `cell`. */
  #edge = '';
  /** Whether the walk has just skipped something, which may be the start of the next run. */
  #followsGap = false;
  #scene;
  #withPlaces;
  #list;

  /**
   * @param {import('./scene.js').Scene} scene
   * @param {boolean} withPlaces Whether each run says where it is drawn.
   * @param {(item: Listed, y: number, context: Context) => void} list Takes each run once it has ended.
   */
  constructor(scene, withPlaces, list) {
    this.#scene = scene;
    this.#withPlaces = withPlaces;
    this.#list = list;
  }

  /** @param {import('./box.js').Box} box Notes what its edge does to the run. */
  cross(box) {
    if (isBlock(box) && !box.display.startsWith('inline')) this.indent = '';
    if (box.display === 'table-cell') this.#edge = 'cell';
    else if (box.display === 'table-row' || box.tag === 'br') this.end();
    else if (isBlock(box)) this.#edge ||= box.display.startsWith('inline') ? 'word' : 'block';
    if (this.#edge === 'word' && isBlock(box) && !box.display.startsWith('inline')) this.#edge = 'block';
  }

  /**
   * Adds text to the run, or starts another where a person would see a break.
   * @param {string} text
   * @param {Element} parent
   * @param {Rect[]} lines
   * @param {string} hidden
   * @param {Context} context
   */
  append(text, parent, lines, hidden, context) {
    const edge = this.#edge;
    const [first] = lines;
    let run = this.current;
    this.#edge = '';
    const line = run?.line;
    const level = line && first && Math.min(line.bottom, first.bottom) - Math.max(line.top, first.top) > 4;
    const gap = level ? Math.max(first.left - line.right, line.left - first.right) : Infinity;
    if (run && run.hidden === hidden && run.context.part === context.part && run.context.rowLine === context.rowLine) {
      if (edge === 'cell' && run.context.row === context.row) this.extend(' | ');
      else if (edge && edge !== 'word' && gap > 24) run = null;
      else if (level ? gap > 2 : edge) this.extend(spaceBetween(run.lastCharacter, text));
    } else {
      run = null;
    }
    if (!run) {
      const lacksItsStart = this.#followsGap && !edge;
      this.end();
      const y = (first ?? this.#scene.box(parent).rect).top;
      const cell = context.row !== this.lastRow && lineage(parent).find((up) => up.parentElement === context.row);
      const skipped = context.row && cell ? columnsBetween(this.#scene.box(cell)) : 0;
      // White space in the middle of a line is no indentation.
      text = this.indent === null ? text.replace(/^[^\S\n]+/, '') : this.indent + text;
      run = this.current = {
        text: '',
        lastCharacter: '',
        owner: parent,
        last: parent,
        line: first,
        y,
        bounds: null,
        hidden,
        context,
      };
      this.extend('| '.repeat(skipped));
      if (lacksItsStart) this.extend('…');
    }
    this.extend(text);
    if (this.#withPlaces) for (const drawn of lines) run.bounds = unionOf(run.bounds ?? drawn, drawn);
    run.last = parent;
    run.line = lines[lines.length - 1];
    if (context.fresh) run.context = context;
  }

  /** @param {string} text Its last character is kept apart, since reading that from the run would copy all of the run. */
  extend(text) {
    if (!this.current || !text) return;
    this.current.text += text;
    this.current.lastCharacter = text.slice(-1);
  }

  /** Ends the run where the walk skips something. An ellipsis marks a line that this cuts, on both sides. */
  breakOff() {
    if (!this.#edge && this.current?.lastCharacter !== '\n') this.extend('…');
    this.end();
    this.#followsGap = true;
  }

  /** Lists the run, if there is one. */
  end() {
    this.#followsGap = false;
    const run = this.current;
    this.current = null;
    if (!run) return;
    const label = tidySpaces(run.text);
    // A comma between two links is not worth a line.
    if (/^[\s,.;:|·•/()[\]<>]{0,3}$/.test(label.trim())) return;
    const owner = commonAncestor(run.owner, run.last);
    /** @type {Listed} */
    const item = { key: keyOf(owner), role: 'text', label };
    if (this.#withPlaces) item.place = sidesOf(run.bounds ?? this.#scene.box(owner).rect);
    if (run.hidden) item.hidden = run.hidden;
    else run.context.rowLine?.runs.add(item);
    this.#list(item, run.y, run.context);
  }
}
