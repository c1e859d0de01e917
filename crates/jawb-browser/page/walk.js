// Walks the page into a flat list of controls and runs of text, in reading order.

import { childrenNear, isOutside } from './band.js';
import { dirty, watch } from './changes.js';
import { hasNativeControl } from './clickable.js';
import { describe, shownRole, surfaceOf, valueOf } from './describe.js';
import {
  UNDRAWN,
  attribute,
  exceeds,
  flatChildren,
  flatParent,
  hasAttributes,
  holds,
  isFrame,
  isMatch,
  lineage,
  shadowOf,
  shorten,
  squeeze,
  traverse,
} from './dom.js';
import { framingOf, hiddenFrame } from './frames.js';
import { generatedText, wordsAtEnd } from './generated.js';
import { encloses, sidesOf, unionOf } from './geometry.js';
import { keyOf } from './keys.js';
import { isBlock, isSign, markLook, mathSign } from './names.js';
import { CONTROLS, FIELDS, groupOf, isChrome } from './roles.js';
import { columnsSkipped } from './rows.js';
import { SPEAKS } from './sheets.js';
import { hiddenBox, isBehind, shownOptions, sightText } from './visibility.js';
import { inputOfShell } from './widgets.js';

/** @typedef {import('./band.js').Band} Band */
/** @typedef {import('./box.js').Box} Box */
/** @typedef {import('./describe.js').Item} Item */
/** @typedef {import('./geometry.js').Rect} Rect */
/** @typedef {import('./scene.js').Scene} Scene */

/**
 * What holds for everything inside an element.
 * @typedef {object} Context
 * @property {boolean} muted Whether its text is already in a label.
 * @property {string} part
 * @property {boolean} fresh
 * @property {boolean} whole Whether it is walked wherever it lies.
 * @property {Element | null} row
 * @property {Box | null} around The nearest control around it, if that is of a kind that has others in it.
 */

/** A control with more words than this is a card: it gets a short label, and its text is listed. */
const LONGEST_LABEL = 160;
export const MESSAGES = '[role=alert], [role=status], [aria-live=assertive], [aria-live=polite], output';

/** @type {(part: Box, whole: Box) => boolean} Whether it is a small part of it, or hangs out of it as a menu does. */
const standsApart = ({ rect }, whole) =>
  2 * rect.width * rect.height < whole.rect.width * whole.rect.height || !encloses(whole.rect, rect, 4);

export class Walk {
  /** @type {Item[]} */
  items = [];
  /** @type {Record<string, number>} */
  hidden = {};
  bytes = 0;
  pruned = false;
  /** The elements whose content was looked at. @type {WeakSet<Element>} */
  entered = new WeakSet();
  /** @type {Context[]} */
  #contexts = [{ muted: false, part: '', fresh: false, whole: false, row: null, around: null }];
  /** @type {Set<Element>} */
  #listed = new Set();
  /** @type {{text: string, owner: Element, last: Element, line: Rect | undefined, y: number, bounds: Rect | null, hidden: string, context: Context} | null} */
  #run = null;
  /** The table row of the last item. @type {Element | null} */
  #lastRow = null;
  /** What has come between the run and the next text: nothing, a block's edge or a cell's. */
  #edge = '';

  /**
   * @param {Scene} scene
   * @param {Band | null} band Only what is in it, or is wanted, is walked.
   * @param {Set<Element>} wanted Walked whole, wherever they lie.
   * @param {{showHidden?: boolean, places?: boolean}} options With `places`, each item says where it is drawn.
   */
  constructor(scene, band, wanted, { showHidden = false, places = false }) {
    this.scene = scene;
    this.band = band;
    this.wanted = wanted;
    this.showHidden = showHidden;
    this.places = places;
    this.reached = new Set(band ? [...scene.showing, ...[...wanted].flatMap((element) => [...lineage(element)])] : []);
  }

  /** @param {Element} root */
  over(root) {
    this.scene.paints(this.band ?? { top: -Infinity, bottom: Infinity });
    traverse(root, {
      enter: (element) => this.#enter(element, element === root),
      text: (node, parent) => this.#text(node, parent),
      leave: (element) => {
        this.#atEnd(this.scene.box(element), '::after');
        if (this.#contexts.pop()?.around?.element === element) this.#dropIfWrapper(element);
        this.#cross(this.scene.box(element));
      },
    });
    this.#flush();
    return this;
  }

  get #context() {
    return this.#contexts[this.#contexts.length - 1];
  }

  /** @param {Element} element Measuring what a closed `details` holds would have Chromium lay it out. */
  #isFolded(element) {
    const parent = flatParent(element);
    return parent !== null && this.scene.box(parent).folds && this.scene.box(element).hidden !== '';
  }

  /** @param {string} reason */
  #count(reason) {
    this.hidden[reason] = (this.hidden[reason] ?? 0) + 1;
  }

  /** @param {Box} box */
  #cross(box) {
    if (box.display === 'table-cell') this.#edge = 'cell';
    else if (box.display === 'table-row' || box.tag === 'br') this.#flush();
    else if (isBlock(box)) this.#edge ||= box.display.startsWith('inline') ? 'word' : 'block';
    if (this.#edge === 'word' && isBlock(box) && !box.display.startsWith('inline')) this.#edge = 'block';
  }

  /**
   * @param {Element} element
   * @param {boolean} isRoot
   */
  #enter(element, isRoot) {
    const { scene, band } = this;
    const context = { ...this.#context };
    context.whole ||= this.wanted.has(element) && !exceeds(element, 300);
    const unseen = !isRoot && this.#isFolded(element);
    if (
      band &&
      !unseen &&
      !context.whole &&
      !this.reached.has(element) &&
      isOutside(element, band, scene.rect(element))
    ) {
      this.pruned = true;
      this.#flush();
      return null;
    }
    const box = scene.box(element);
    if (UNDRAWN.has(box.tag)) return null;
    const role =
      box.hidden && box.tag !== 'input' && box.tag !== 'select' && !this.showHidden ? '' : shownRole(scene, element);
    if (box.hidden && !role && !this.showHidden) {
      if (/\S/.test(element.textContent ?? '') || isFrame(element)) this.#count(box.hidden);
      return null;
    }
    this.entered.add(element);
    context.fresh ||= dirty.has(element);
    if (role.endsWith('dialog') || element === scene.overlay) context.part = 'dialog';
    else if (context.part !== 'dialog' && box.display !== 'contents') {
      if (hasAttributes(element) && isMatch(element, MESSAGES) && box.rect.height < 300) context.part = 'message';
      else if (!context.part && isChrome(box)) context.part = 'chrome';
    }
    if (box.display === 'table-row') context.row = element;
    // An empty cell keeps its place, so that the next is not read as its column's.
    if (
      box.display === 'table-cell' &&
      this.#run?.context.row === context.row &&
      !element.firstElementChild &&
      !element.textContent.trim() &&
      !SPEAKS.test(generatedText(scene, box))
    )
      this.#run.text += ' |';
    this.#cross(box);
    if (this.#run) this.#run.text += mathSign(box);
    const input = inputOfShell(scene, element);
    if (input) {
      this.#control(scene.box(input), shownRole(scene, input), context);
      context.muted = true;
    } else if (isFrame(element)) this.#frame(box, context);
    else if (element instanceof HTMLLabelElement && element.control) this.#label(element, element.control, context);
    else if (role) this.#control(box, role, context);
    else if (
      !element.firstChild &&
      !context.muted &&
      box.tag !== 'br' &&
      (box.tag === 'use' || !(element instanceof SVGElement))
    )
      this.#generated(box);

    this.#contexts.push(context);
    this.#atEnd(box, '::before');
    const shadow = shadowOf(element);
    if (shadow) watch(shadow);
    if (element instanceof HTMLSelectElement && (role === 'listbox' || isRoot)) this.#options(element, context);
    if (!band || context.whole) return box.inOrder(flatChildren(element));
    const { children, skipped } = childrenNear(element, band, this.reached);
    this.pruned ||= skipped;
    return box.inOrder(children);
  }

  /**
   * @param {Item} item
   * @param {number} y
   * @param {Context} context
   */
  #push(item, y, context) {
    item.y = Math.round(y);
    if (context.part) item.part = context.part;
    if (context.fresh) item.fresh = true;
    this.bytes += Math.min(item.label.length, 500) + 12;
    this.items.push(item);
    this.#lastRow = context.row;
  }

  /** @param {Box} box @param {Context} context */
  #frame(box, context) {
    const hidden = hiddenFrame(this.scene, box);
    if (hidden) this.#count(hidden);
    if (hidden && !this.showHidden) return;
    this.#flush();
    const item = { key: keyOf(box.element), role: 'frame', label: '', framing: framingOf(this.scene, box) };
    this.#push(hidden ? { ...item, hidden } : item, box.rect.top, context);
  }

  /** @param {HTMLLabelElement} label @param {Element} control @param {Context} context */
  #label(label, control, context) {
    const { surface, hidden } = surfaceOf(this.scene, control);
    if (hidden || attribute(control, 'aria-labelledby') || (label.textContent ?? '').length > 4 * LONGEST_LABEL) return;
    const box = this.scene.box(control);
    const role = shownRole(this.scene, control);
    if (surface === label) this.#control(box, role, { ...context });
    context.muted ||=
      (box.tag !== 'button' && Math.abs(box.rect.top - this.scene.box(label).rect.top) < 400) || surface === label;
  }

  /** @param {Box} box @param {string} role @param {Context} context */
  #control(box, role, context) {
    const { scene } = this;
    const { element } = box;
    const picture = /^(img|canvas|video|audio)$/.test(role);
    if (
      this.#listed.has(element) ||
      (picture && (context.muted || (Math.min(box.rect.width, box.rect.height) < 24 && !isSign(box))))
    )
      return;
    // What only looks clickable inside a control is part of that control. A row's star or a tab's cross is not.
    const apart = role === 'clickable' && context.around && standsApart(box, context.around);
    if ((role === 'clickable' || role === 'heading') && context.muted && !apart) return;
    const { surface, hidden } = surfaceOf(scene, element);
    if (hidden) {
      // Its content is judged piece by piece: a dialog's wrapper often has no size.
      if (!element.firstChild && attribute(element, 'value')) this.#count(hidden);
      if (!this.showHidden || !CONTROLS.has(role)) return;
    }
    const { seen, ...item } = describe(scene, element, role);
    if (!item.label && (role === 'img' || role === 'heading')) return;
    if (role === 'heading' && !seen) return;
    if (hidden) item.hidden = hidden;
    this.#flush();
    this.#listed.add(element);
    const container = role.endsWith('dialog') || (role === 'listbox' && box.tag !== 'select');
    const card = role === 'clickable' && hasNativeControl(element);
    if (!FIELDS.has(role) && (item.label.length > LONGEST_LABEL || card)) item.label = shorten(item.label, 60);
    else if (!container) context.muted ||= seen || FIELDS.has(role) || CONTROLS.has(role);
    if (container) context.muted = false;
    context.around = /^(clickable|tab|treeitem)$/.test(role) ? box : null;
    const last = this.items[this.items.length - 1];
    // A heading that is one link is listed once, as the link.
    if (last?.role === 'heading' && last.label === item.label && this.#context.muted && item.role === 'link') {
      item.states = [...(item.states ?? []), ...(this.items.pop()?.states ?? [])];
    }
    const shown = scene.box(surface);
    if (!hidden && (CONTROLS.has(role) || role === 'clickable') && isBehind(scene, shown)) item.covered = true;
    if (this.places) {
      item.place = sidesOf(shown.rect);
      // A value that cannot be read is left out, but the policy must still know that the field is filled.
      if (!item.value && FIELDS.has(role) && valueOf(scene, element, role)) item.value = '…';
    }
    this.#push(item, shown.rect.top, context);
  }

  /** @param {Element} element It is not listed if it only listens around controls, and has no words but theirs. */
  #dropIfWrapper(element) {
    const key = keyOf(element);
    const place = this.items.findLastIndex((item) => item.key === key && item.role !== 'text');
    const [own, ...inner] = this.items.slice(place);
    if (place < 0 || own.role !== 'clickable' || this.#run || !inner.length) return;
    /** @param {Item[]} items */
    const letters = (items) => items.map(({ label }) => label.replace(/\s|…$/g, '')).join('');
    const isWrapper = own.label
      ? letters(inner).startsWith(letters([own]))
      : inner.some(({ role }) => CONTROLS.has(role));
    if (isWrapper && inner.every(({ role }) => role === 'clickable' || CONTROLS.has(role))) this.items.splice(place, 1);
  }

  /** @param {HTMLSelectElement} select @param {Context} context */
  #options(select, context) {
    if (!this.#listed.has(select)) return;
    const place = this.places ? sidesOf(this.scene.box(select).rect) : undefined;
    let group = '';
    for (const option of shownOptions(this.scene, select)) {
      const y = select.getBoundingClientRect().top + 16 * option.index;
      if (group !== (group = groupOf(option)) && group)
        this.#push({ key: keyOf(select), role: 'text', label: shorten(group, 80), place }, y, context);
      const { key, role, label, states } = describe(this.scene, option, 'option');
      this.#push({ key, role, label, states, place }, y, context);
    }
  }

  /** @param {Box} box @param {'::before' | '::after'} pseudo */
  #atEnd(box, pseudo) {
    const text = this.#context.muted ? '' : wordsAtEnd(this.scene, box, pseudo);
    if (text && this.#run && pseudo === '::after') this.#run.text += text;
    else if (text) this.#append(text, box.element, [box.rect], '');
  }

  /** @param {Box} box An empty element, whose text CSS may draw. */
  #generated(box) {
    if (box.hidden || box.rect.width < 4 || box.rect.height < 6) return;
    const text = generatedText(this.scene, box);
    if (SPEAKS.test(text) && !hiddenBox(this.scene, box)) this.#append(text, box.element, [box.rect], '');
  }

  /** @param {Text} node @param {Element} parent */
  #text(node, parent) {
    if (!/\S/.test(node.data)) {
      if (this.#run) this.#run.text += this.scene.box(parent).style.whiteSpace.startsWith('pre') ? node.data : ' ';
      return;
    }
    if (this.#context.muted && !this.showHidden) return;
    const box = this.scene.box(parent);
    const { hidden, text, lines, partly } = sightText(this.scene, node, box);
    if (hidden || partly) this.#count(hidden || partly || '');
    if (hidden ? !this.showHidden : this.#context.muted) return;
    const kept = text.includes('\n') && box.style.whiteSpace.startsWith('pre') ? text : text.replace(/\s+/g, ' ');
    this.#append(markLook(kept, box, this.#run?.text.slice(-1) ?? ''), parent, lines, hidden);
    if (partly && this.showHidden) this.#append(squeeze(node.data), parent, lines, partly);
  }

  /**
   * Adds text to the run, or starts another where a person would see a break.
   * @param {string} text
   * @param {Element} parent
   * @param {Rect[]} lines
   * @param {string} hidden
   */
  #append(text, parent, lines, hidden) {
    const [context, edge, first] = [this.#context, this.#edge, lines[0]];
    let run = this.#run;
    this.#edge = '';
    const line = run?.line;
    const level = line && first && Math.min(line.bottom, first.bottom) - Math.max(line.top, first.top) > 4;
    const gap = level ? Math.max(first.left - line.right, line.left - first.right) : Infinity;
    if (run && run.hidden === hidden && run.context.part === context.part) {
      if (edge === 'cell' && run.context.row === context.row) run.text += ' | ';
      else if (edge && edge !== 'word' && gap > 24) run = null;
      else if (level ? gap > 2 : edge) run.text += ' ';
    } else {
      run = null;
    }
    if (!run) {
      this.#flush();
      const y = (first ?? this.scene.box(parent).rect).top;
      const skipped =
        context.row && context.row !== this.#lastRow ? columnsSkipped(this.scene, context.row, parent) : 0;
      run = this.#run = {
        text: '| '.repeat(skipped),
        owner: parent,
        last: parent,
        line: first,
        y,
        bounds: null,
        hidden,
        context,
      };
    }
    run.text += text;
    if (this.places) for (const drawn of lines) run.bounds = unionOf(run.bounds ?? drawn, drawn);
    run.last = parent;
    run.line = lines[lines.length - 1];
    if (context.fresh) run.context = context;
  }

  #flush() {
    const run = this.#run;
    this.#run = null;
    if (!run) return;
    const label = run.text.includes('\n') ? run.text.trim() : squeeze(run.text);
    // A comma between two links is not worth a line.
    if (/^[\s,.;:|·•/()[\]<>]{0,3}$/.test(label)) return;
    const owner =
      run.owner === run.last ? run.owner : (lineage(run.owner).find((up) => holds(up, run.last)) ?? run.owner);
    /** @type {Item} */
    const item = { key: keyOf(owner), role: 'text', label };
    if (this.places) item.place = sidesOf(run.bounds ?? this.scene.box(owner).rect);
    this.#push(run.hidden ? { ...item, hidden: run.hidden } : item, run.y, run.context);
  }
}
