// Walks the page into a flat list of controls and runs of text, in reading order.

import { LARGEST_PART, childrenNear, isOutside } from './band.js';
import { dirty, watch } from './changes.js';
import { hasNativeControl } from './clickable.js';
import { describe, listedRole, shownRole, surfaceOf, valueOf } from './describe.js';
import {
  UNDRAWN,
  attribute,
  exceeds,
  flatChildren,
  flatParent,
  hasAttributes,
  isFrame,
  isMatch,
  lineage,
  shadowOf,
  shorten,
  squeeze,
  traverse,
} from './dom.js';
import { CANVAS_FALLBACK, fallbackRows } from './fallback.js';
import { frameName, framingOf, hiddenFrame } from './frames.js';
import { Gaps } from './gaps.js';
import { generatedText, wordsAtEnd } from './generated.js';
import { sidesOf } from './geometry.js';
import { ControlGroup, isControlGroup } from './groups.js';
import { addressOf, leadsToPage, signatureOf } from './identity.js';
import { keyOf } from './keys.js';
import { isBlock, isSign, markLook, mathSign, labelsOf } from './names.js';
import { CONTROLS, FIELDS, groupOf, isChrome } from './roles.js';
import { RowLine } from './row-line.js';
import { isIndivisible, startsSection } from './sections.js';
import { SPEAKS } from './sheets.js';
import { withDrawnSpaces } from './spaces.js';
import { SplitRows } from './split-rows.js';
import { isDataRow, isTableRow, sortOrderOf } from './tables.js';
import { TextRuns } from './text-runs.js';
import { VirtualLists } from './virtual.js';
import { hiddenBox, isBehind, shownOptions, sightText } from './visibility.js';
import { hangsOutside, isBareSelect } from './bare-selects.js';
import { inputOfShell } from './widgets.js';
import { isOnlyWrapper, labelsField, listensForTable, standsApart } from './wrappers.js';

/** @typedef {import('./band.js').Band} Band */
/** @typedef {import('./box.js').Box} Box */
/** @typedef {import('./describe.js').Item} Item */
/** @typedef {import('./geometry.js').Rect} Rect */
/** @typedef {import('./scene.js').Scene} Scene */

/**
 * What a walk knows of an item besides its description.
 * @typedef {object} Surroundings
 * @property {number} [row] The key of the table row that it is in, or whose line it is. Of a split row, the first part's.
 * @property {number} [list] The key of the list box that it is in.
 * @property {string} [within] The name of its group or dialog.
 * @property {string} [url] Where a link leads, if it has no name or all addresses are wanted.
 * @property {boolean} [addressed] Whether it is a link to a page, as opposed to one that may only run a script.
 * @property {number} [signature] See `signatureOf`.
 * @property {number} [sharedDepth] See `noteSharedDepths`.
 */

/** @typedef {Item & Surroundings} Listed */

/**
 * What holds for everything inside an element.
 * @typedef {object} Context
 * @property {boolean} muted Whether its text is already in a label.
 * @property {string} part
 * @property {boolean} fresh
 * @property {boolean} whole Whether it is walked wherever it lies.
 * @property {boolean} inField Whether its text is a field's value.
 * @property {Element | null} row The box around it that is laid out as a table's row.
 * @property {RowLine | null} rowLine The line that its text goes on.
 * @property {ControlGroup | null} group
 * @property {Element | null} list The list box around it.
 * @property {Box | null} around The nearest control around it, if that is of a kind that has others in it.
 * @property {string} aroundLabel The label of that control, if it is a tree's item.
 * @property {Box | null} section The innermost section around it. See `sections.js`.
 * @property {boolean} isDivisible Whether it may have sections in it.
 */

/** A control with more words than this is a card: it gets a short label, and its text is listed. */
const LONGEST_LABEL = 160;
/** A frame is walked later, by itself. It counts as this much, or a page of frames would never seem to have enough. */
const BYTES_OF_A_FRAME = 250;
/** A taller part may have much of the page beside it. */
const TALLEST_SURVEY = 3000;
export const MESSAGES = '[role=alert], [role=status], [aria-live=assertive], [aria-live=polite], output';

/** @type {(label: Element, control: Element) => boolean} Whether the label is the control's name, and is short enough for one. */
const namesInBrief = (label, control) =>
  !attribute(control, 'aria-labelledby') && label.textContent.length <= 4 * LONGEST_LABEL;

/** @type {Context} */
const OUTERMOST = {
  muted: false,
  part: '',
  fresh: false,
  whole: false,
  inField: false,
  row: null,
  rowLine: null,
  group: null,
  list: null,
  around: null,
  aroundLabel: '',
  section: null,
  isDivisible: true,
};

export class Walk {
  /** @type {Listed[]} */
  items = [];
  /** The sections that it has come across, each with what held around it. @type {Map<Element, {box: Box, outer: Context}>} */
  sections = new Map();
  bytes = 0;
  pruned = false;
  /** The elements whose content was looked at. @type {WeakSet<Element>} */
  entered = new WeakSet();
  /** @type {Context[]} */
  #contexts = [OUTERMOST];
  /** The controls that have been listed, each with the section that did so. @type {Map<Element, Box | null>} */
  #listed = new Map();
  /** The section of each item. @type {WeakMap<Listed, Box | null>} */
  #sectionOf = new WeakMap();
  /** Each piece that has been left out. @type {{reason: string, section: Box | null}[]} */
  #leftOut = [];
  #gaps = new Gaps();
  #runs;
  #virtualLists = new VirtualLists();

  /**
   * @param {Scene} scene
   * @param {Band | null} band Only what is in it, or is wanted, is walked.
   * @param {Set<Node>} wanted Walked whole, wherever they lie.
   * @param {{showHidden?: boolean, places?: boolean, urls?: boolean}} options With `places`, the walk is for the policy.
   *   Each item then says where it is drawn, and the lines of a cell stay apart so that each keeps its own place.
   */
  constructor(scene, band, wanted, { showHidden = false, places = false, urls = false }) {
    this.scene = scene;
    this.#runs = new TextRuns(scene, places, (item, y, context) => this.#push(item, y, context));
    this.splitRows = new SplitRows(scene);
    this.urls = urls;
    this.band = band;
    this.wanted = wanted;
    this.showHidden = showHidden;
    this.places = places;
    const leadingToWanted = [...wanted].flatMap((node) => [node, ...lineage(flatParent(node))]);
    this.reached = new Set(band ? [...scene.showingIn(band), ...leadingToWanted] : []);
  }

  /** @param {Element} root */
  over(root) {
    this.splitRows.startAt(root);
    this.scene.paints(this.band ?? { top: -Infinity, bottom: Infinity });
    this.#visit(root, root);
    return this;
  }

  /**
   * Walks a section anew, once its scene is up to date. It returns the places of the new items, or null if they cannot
   * simply replace the old ones. The walk must then be thrown away.
   * @param {Element} element
   * @returns {[number, number] | null}
   */
  redo(element) {
    /** @param {Box | null | undefined} section */
    const isRedone = (section) => section?.isInside(element) ?? false;
    const outer = this.sections.get(element)?.outer;
    const first = this.items.findIndex((item) => isRedone(this.#sectionOf.get(item)));
    if (!outer) return null;
    const start = first < 0 ? this.items.length : first;
    const later = this.items.splice(start).filter((item) => !isRedone(this.#sectionOf.get(item)));
    this.#leftOut = this.#leftOut.filter(({ section }) => !isRedone(section));
    for (const [control, section] of this.#listed) if (isRedone(section)) this.#listed.delete(control);
    for (const [inner, { box }] of this.sections) if (isRedone(box)) this.sections.delete(inner);

    this.#contexts = [{ ...outer, fresh: lineage(flatParent(element)).some((up) => dirty.has(up)) }];
    this.#runs.lastRow = null;
    this.splitRows = new SplitRows(this.scene);
    this.#virtualLists = new VirtualLists();
    this.#visit(element, null);
    const end = this.items.length;
    this.items = this.items.concat(later);
    // A section that had no items has no known place among the others.
    return (first >= 0 || end === start) && this.sections.has(element) ? [start, end] : null;
  }

  /** How many pieces were left out, by reason. */
  get hidden() {
    const byReason = Map.groupBy(this.#leftOut, ({ reason }) => reason);
    return Object.fromEntries([...byReason].map(([reason, pieces]) => [reason, pieces.length]));
  }

  /** @param {Element} top @param {Element | null} root */
  #visit(top, root) {
    traverse(top, {
      enter: (element) => this.#enter(element, element === root),
      text: (node, parent) => this.#text(node, parent),
      leave: (element) => this.#leave(this.scene.box(element)),
    });
    this.#runs.end();
    this.scene.reader = null;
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
    this.#leftOut.push({ reason, section: this.scene.reader });
  }

  /** @param {Box} box Notes that the walk crosses its edge. */
  #cross(box) {
    if (isBlock(box)) this.#context.rowLine?.separate();
    this.#runs.cross(box);
  }

  /**
   * @param {Element} element
   * @param {boolean} isRoot
   */
  #enter(element, isRoot) {
    const { scene, band } = this;
    if (this.splitRows.isVisited(element)) return null;
    if (this.#gaps.hasOneBefore(element)) this.#runs.breakOff();
    const context = { ...this.#context };
    context.whole ||= this.wanted.has(element) && !exceeds(element, LARGEST_PART);
    const unseen = !isRoot && this.#isFolded(element);
    if (
      band &&
      !unseen &&
      !context.whole &&
      !this.reached.has(element) &&
      isOutside(element, band, scene.rect(element))
    ) {
      this.pruned = true;
      this.#runs.end();
      return null;
    }
    const box = scene.box(element);
    if (UNDRAWN.has(box.tag)) return null;
    const role =
      box.hidden && box.tag !== 'input' && box.tag !== 'select' && !this.showHidden ? '' : this.#roleOf(element);
    if (box.hidden && !role && !this.showHidden) {
      if (/\S/.test(element.textContent ?? '') || isFrame(element)) this.#count(box.hidden);
      return null;
    }
    this.entered.add(element);
    if (band && context.whole && !this.#context.whole) this.#surveyPaints(box);
    if (!this.places) this.#followSection(box, context);
    context.fresh ||= dirty.has(element);
    if (role.endsWith('dialog') || element === scene.overlay) context.part = 'dialog';
    else if (context.part !== 'dialog' && box.display !== 'contents') {
      if (hasAttributes(element) && isMatch(element, MESSAGES) && box.rect.height < 300) context.part = 'message';
      else if (!context.part && isChrome(box)) context.part = 'chrome';
    }
    if (isControlGroup(box)) context.group = new ControlGroup(box, context.group);
    if (role === 'listbox') context.list = element;
    // The open list inside a select is no part of the select's value.
    if (context.inField && hangsOutside(box) && box.parent && isBareSelect(scene, box.parent.element)) {
      context.muted = false;
      context.inField = false;
    }
    if (box.display === 'table-row') context.row = element;
    // An empty cell keeps its place, so that the next is not read as its column's.
    if (
      box.display === 'table-cell' &&
      this.#runs.current?.context.row === context.row &&
      !element.firstElementChild &&
      !element.textContent.trim() &&
      !SPEAKS.test(generatedText(scene, box))
    )
      this.#runs.extend(' |');
    this.#cross(box);
    if (!this.places) this.#followRow(box, context);
    this.#runs.extend(mathSign(box));
    context.rowLine?.add(mathSign(box));
    this.#listStandIn(element, context);
    if (isFrame(element)) this.#frame(box, context);
    else if (element instanceof HTMLLabelElement && element.control) this.#label(element, element.control, context);
    else if (role) this.#control(box, role, context);

    this.#contexts.push(context);
    context.isDivisible &&= !context.muted && !context.row && !context.rowLine && (!role || role.endsWith('dialog'));
    const isEmpty = !element.firstChild && box.tag !== 'br' && (box.tag === 'use' || !(element instanceof SVGElement));
    if (isEmpty && !role && !isFrame(element)) this.#generated(box);
    if (box.tag === 'canvas') this.#fallback(box, context);
    if (!this.places && !context.inField) this.#drawnPart(box, context);
    this.#atEnd(box, '::before');
    const shadow = shadowOf(element);
    if (shadow) watch(shadow);
    if (element instanceof HTMLSelectElement && (role === 'listbox' || isRoot)) this.#options(element, context);
    if (!band || context.whole) return this.splitRows.childrenOf(box, flatChildren(element));
    const { children, skipped } = childrenNear(element, band, this.reached);
    this.pruned ||= skipped;
    if (skipped) this.#gaps.note(children);
    return this.splitRows.childrenOf(box, children);
  }

  /** @param {Box} part Each survey goes down from the root, so one for a whole part is quicker than one for every few lines. */
  #surveyPaints({ rect }) {
    if (rect.height <= TALLEST_SURVEY) this.scene.paints(rect);
  }

  /** @param {Box} box Starts a section there, if one can start. @param {Context} context */
  #followSection(box, context) {
    if (!context.isDivisible) return;
    const isWhole = isIndivisible(box);
    if (!isWhole && startsSection(box, this.#runs.current?.line)) {
      this.#runs.end();
      this.sections.set(box.element, { box, outer: this.#context });
      this.scene.reader = context.section = box;
    }
    context.isDivisible = !isWhole;
  }

  /** @param {Element} element A walk for places serves the gate. */
  #roleOf(element) {
    return this.places ? shownRole(this.scene, element) : listedRole(this.scene, element);
  }

  /** @param {Box} box */
  #leave(box) {
    if (this.#gaps.hasOneAtEndOf(box.element)) this.#runs.breakOff();
    this.#atEnd(box, '::after');
    const { around, rowLine, section } = this.#context;
    this.#contexts.pop();
    if (around === box) this.#dropIfWrapper(box.element);
    rowLine?.leave(box.element);
    if (rowLine?.box === box) this.#endRow(rowLine, section);
    this.#cross(box);
    if (section === box) this.#runs.end();
    this.scene.reader = this.#context.section;
  }

  /**
   * Starts a row's line or its next cell, or takes `box` off the line.
   * @param {Box} box
   * @param {Context} context
   */
  #followRow(box, context) {
    const { rowLine } = context;
    if (isTableRow(box) && !context.inField && isDataRow(box)) {
      this.#runs.end();
      const parts = this.splitRows.partsOf(box.element);
      for (const part of parts) this.entered.add(part);
      context.fresh ||= parts.some((part) => dirty.has(part));
      // A row is one line, so whatever has brought the walk to one of its cells brings it to all.
      context.whole ||= this.band !== null && !exceeds(box.element, LARGEST_PART);
      context.rowLine = new RowLine(box, parts, this.items.length);
    } else if (rowLine?.opensCell(box)) {
      rowLine.enterCell(box);
    } else if (rowLine?.isLeftBy(box)) {
      context.rowLine = null;
    }
    if (context.rowLine && context.fresh) context.rowLine.fresh = true;
  }

  /** @param {RowLine} rowLine Puts the line in place of the row's runs of text, before the row's controls. @param {Box | null} section */
  #endRow(rowLine, section) {
    this.#runs.end();
    const line = rowLine.item();
    if (!line) return;
    const inside = this.items.splice(rowLine.start).filter((item) => !rowLine.repeats(item));
    this.#push(line, rowLine.top, { ...this.#context, section, fresh: rowLine.fresh });
    for (const item of inside) this.items.push(Object.assign(item, { row: rowLine.key }));
  }

  /** @param {Box} box @param {Context} context Says how much of a virtual grid or list is drawn. */
  #drawnPart(box, context) {
    const part = this.#virtualLists.drawnPart(box);
    if (!part) return;
    context.isDivisible = false;
    this.#runs.end();
    const key = keyOf(part.holder);
    // The rows of a list box or a tree may lie in a few wrappers.
    const last = this.items.at(-1);
    if (last && last.role !== 'text' && (last.key === key || (context.list && last.key === keyOf(context.list)))) {
      last.states = [...(last.states ?? []), ...part.states];
      return;
    }
    this.#listed.set(part.holder, context.section);
    const top = Math.max(box.rect.top, Math.min(box.space.plane.port.top, box.rect.bottom));
    this.#push({ key, role: part.role, label: '', states: part.states }, top, context);
  }

  /** @param {Box} canvas @param {Context} context */
  #fallback({ element, rect }, context) {
    if (!/\S/.test(element.textContent)) return;
    this.#count(CANVAS_FALLBACK);
    if (!this.showHidden) return;
    this.#runs.end();
    for (const cells of fallbackRows(element)) {
      const label = cells.join(' | ');
      this.#push({ key: keyOf(element), role: 'text', label, hidden: CANVAS_FALLBACK }, rect.top, context);
    }
  }

  /**
   * @param {Listed} item
   * @param {number} y
   * @param {Context} context
   */
  #push(item, y, context) {
    item.y = Math.round(y);
    if (context.part) item.part = context.part;
    if (context.fresh) item.fresh = true;
    if (context.list) item.list = keyOf(context.list);
    this.bytes += Math.min(item.label.length, 500) + 12;
    this.items.push(item);
    this.#sectionOf.set(item, context.section);
    this.#runs.lastRow = context.row;
  }

  /** @param {Box} box @param {Context} context */
  #frame(box, context) {
    const hidden = hiddenFrame(this.scene, box);
    if (hidden) this.#count(hidden);
    if (hidden && !this.showHidden) return;
    this.#runs.end();
    const framing = framingOf(this.scene, box);
    const item = { key: keyOf(box.element), role: 'frame', label: frameName(box.element), framing };
    this.#push(hidden ? { ...item, hidden } : item, box.rect.top, context);
    this.bytes += BYTES_OF_A_FRAME;
  }

  /**
   * The control that `element` is the drawn surface of, or null.
   * @param {Element} element
   * @returns {Element | null}
   */
  #standsFor(element) {
    const input = inputOfShell(this.scene, element);
    if (input) return input;
    const control = element instanceof HTMLLabelElement ? element.control : null;
    if (!control || !(namesInBrief(element, control) || labelsOf(control).every((label) => label === element)))
      return null;
    return surfaceOf(this.scene, control).surface === element ? control : null;
  }

  /** @param {Element} element @param {Context} context Lists the control that it stands for. Its words are that control's. */
  #listStandIn(element, context) {
    const control = this.#standsFor(element);
    if (!control) return;
    this.#control(this.scene.box(control), this.#roleOf(control), context);
    context.muted = true;
  }

  /** @param {HTMLLabelElement} label @param {Element} control @param {Context} context Its words are its control's name. */
  #label(label, control, context) {
    if (!namesInBrief(label, control) || surfaceOf(this.scene, control).hidden) return;
    const box = this.scene.box(control);
    context.muted ||= box.tag !== 'button' && Math.abs(box.rect.top - this.scene.box(label).rect.top) < 400;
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
    if (role === 'clickable' && listensForTable(box)) return;
    const { surface, hidden } = surfaceOf(scene, element);
    if (hidden) {
      // Its content is judged piece by piece: a dialog's wrapper often has no size.
      if (!element.firstChild && attribute(element, 'value')) this.#count(hidden);
      if (!this.showHidden || !CONTROLS.has(role)) return;
    }
    const { seen, ...described } = describe(scene, element, role);
    /** @type {Listed} */
    const item = described;
    if (role === 'clickable' && item.label && (item.label === context.aroundLabel || labelsField(element))) return;
    if (!item.label && (role === 'img' || role === 'heading')) return;
    if (role === 'heading' && !seen) return;
    if (hidden) item.hidden = hidden;
    this.#runs.end();
    this.#listed.set(element, context.section);
    const container = role.endsWith('dialog') || (role === 'listbox' && box.tag !== 'select');
    const card = role === 'clickable' && hasNativeControl(element);
    if (!FIELDS.has(role) && (item.label.length > LONGEST_LABEL || card)) item.label = shorten(item.label, 60);
    else if (!container) context.muted ||= seen || FIELDS.has(role) || CONTROLS.has(role);
    if (container) context.muted = false;
    // The text of a cell that can be edited stays on its row's line.
    context.inField ||= FIELDS.has(role) && !container && context.rowLine?.cell?.box !== box;
    if (role === 'img' && !hidden && isSign(box)) context.rowLine?.add(` ${item.label} `);
    if (element instanceof HTMLInputElement && role === 'button' && seen && !hidden && element.type !== 'file')
      context.rowLine?.add(` ${item.label} `);
    context.around = /^(clickable|tab|treeitem)$/.test(role) ? box : null;
    context.aroundLabel = role === 'treeitem' ? item.label : '';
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
    } else {
      this.#addSurroundings(item, element, context);
    }
    this.#push(item, shown.rect.top, context);
  }

  /** @param {Listed} item @param {Element} element @param {Context} context */
  #addSurroundings(item, element, { group, rowLine }) {
    item.signature = signatureOf(element);
    if (!CONTROLS.has(item.role) && item.role !== 'clickable') return;
    item.within = group?.nameFor(item.label) || undefined;
    const sortOrder = rowLine?.cell?.box && sortOrderOf(rowLine.cell.box.element);
    if (sortOrder && !FIELDS.has(item.role)) item.states = [...(item.states ?? []), sortOrder];
    if (item.role !== 'link') return;
    if (leadsToPage(element)) item.addressed = true;
    if (this.urls || !item.label) item.url = addressOf(element) || undefined;
  }

  /** @param {Element} element It is not listed if it only listens around controls, and has no words but theirs. */
  #dropIfWrapper(element) {
    const key = keyOf(element);
    const place = this.items.findLastIndex((item) => item.key === key && item.role !== 'text');
    const [own, ...inner] = this.items.slice(place);
    if (place < 0 || own.role !== 'clickable' || !inner.length) return;
    if (isOnlyWrapper(this.scene, element, own, inner, this.#runs.current !== null)) this.items.splice(place, 1);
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
    const text = this.#wantsText ? wordsAtEnd(this.scene, box, pseudo) : '';
    if (!text) return;
    if (pseudo === '::before' || !this.#runs.current || this.#context.muted)
      return this.#add(text, box.element, [box.rect]);
    this.#runs.extend(text);
    this.#context.rowLine?.add(text);
  }

  /** @param {Box} box An empty element, whose text CSS may draw. */
  #generated(box) {
    if (!this.#wantsText || box.hidden || box.rect.width < 4 || box.rect.height < 6) return;
    const text = generatedText(this.scene, box);
    if (SPEAKS.test(text) && !hiddenBox(this.scene, box)) this.#add(text, box.element, [box.rect]);
  }

  /** @param {Text} node @param {Element} parent */
  #text(node, parent) {
    if (this.#gaps.hasOneBefore(node)) this.#runs.breakOff();
    const box = this.scene.box(parent);
    const { muted, rowLine } = this.#context;
    if (!/\S/.test(node.data)) {
      const blank = withDrawnSpaces(box, node.data);
      this.#runs.extend(blank);
      if (this.#runs.indent !== null) this.#runs.indent += blank;
      else rowLine?.add(blank);
      return;
    }
    if (!this.#wantsText && !this.showHidden) {
      this.#runs.indent = null;
      return;
    }
    const { hidden, text, lines, partly } = sightText(this.scene, node, box);
    if ((hidden || partly) && (!muted || this.showHidden)) this.#count(hidden || partly || '');
    const before = rowLine?.cell?.text.slice(-1) ?? this.#runs.current?.lastCharacter ?? '';
    const marked = markLook(withDrawnSpaces(box, text), box, before);
    if (!hidden) this.#add(marked, parent, lines);
    else if (this.showHidden) this.#runs.append(marked, parent, lines, hidden, this.#context);
    if (partly && this.showHidden && !muted)
      this.#runs.append(squeeze(node.data), parent, lines, partly, this.#context);
  }

  /** Whether text goes anywhere from here. That of a label is listed with its control, but still belongs to its row. */
  get #wantsText() {
    const { muted, rowLine, inField } = this.#context;
    return !muted || (rowLine !== null && !inField);
  }

  /**
   * Takes text that a person can read.
   * @param {string} text
   * @param {Element} parent
   * @param {Rect[]} lines
   */
  #add(text, parent, lines) {
    const { muted, rowLine, inField } = this.#context;
    if (!inField) rowLine?.add((this.#runs.indent ?? '') + text, lines);
    if (!muted) this.#runs.append(text, parent, lines, '', this.#context);
    this.#runs.indent = null;
  }
}
