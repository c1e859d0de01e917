// One look at the page: the boxes and paints that have been worked out. It is good until the page next runs,
// unless `renew.js` then brings it up to date.

import { childrenNear, isOutside, showingNow } from './band.js';
import { Box, rootSpaces } from './box.js';
import { parseColour } from './colour.js';
import { elementAt, flatChildren, flatParent, isMatch, lineage, pageSize, rectOf, traverse } from './dom.js';
import { encloses, isSameRect, viewportRect } from './geometry.js';
import { Paints } from './paint.js';
import { matchesIn } from './queries.js';
import { straysIn } from './strays.js';

/** @typedef {import('./band.js').Band} Band */
/** @typedef {import('./colour.js').Colour} Colour */

/** Up to this many elements, looking at all of them costs no more than choosing among them. */
export const SMALL_PAGE = 1000;

/**
 * How the frame around this one shows it.
 * @typedef {object} Framing
 * @property {Colour[] | null | undefined} backdrop What shows through it.
 * @property {number} scale
 * @property {number} opacity
 * @property {import('./geometry.js').Rect | null} shown The part of its viewport that is not cut away.
 * @property {number[][] | null} corners The corners of that part, if the frame is turned. `shown` is then their bounds.
 */

/** @type {Framing} */
export const framing = { backdrop: undefined, scale: 1, opacity: 1, shown: null, corners: null };

/** The fixed element or modal dialog that takes every click in the viewport, if there is one. */
function findOverlay() {
  const modal = matchesIn([document], 'dialog').findLast((dialog) => isMatch(dialog, ':modal'));
  if (modal) return modal;
  const corner = lineage(elementAt(2, innerHeight - 20));
  return (
    corner.find((element) => {
      const fills = encloses(element.getBoundingClientRect(), viewportRect(), 20);
      return fills && getComputedStyle(element).position === 'fixed';
    }) ?? null
  );
}

export class Scene {
  /** @type {Map<Element, Box>} */
  #boxes = new Map();
  /** @type {Band[]} */
  #surveyed = [];
  /** @type {Set<Element> | undefined} */
  #showing;
  #paints = new Paints();
  /** Elements in the flow that are hidden by their own opacity or visibility. @type {Element[]} */
  faded = [];
  /** Elements that cut off their content, and so may be scrolled. @type {Set<Element>} */
  scrollers = new Set();
  /** The section that a walk is in. @type {Box | null} */
  reader = null;
  /** Each element whose words have gone into a name, and the section that needed them. @type {{source: Box, reader: Box | null}[]} */
  readings = [];
  /** @type {Map<Element, DOMRect>} */
  #rects = new Map();
  /** @type {Element | null | undefined} */
  #overlay;

  constructor() {
    const stopped = /hidden|clip/.test(
      [document.documentElement, document.body].map((root) => root && getComputedStyle(root).overflowY).join(),
    );
    const locked = stopped && (this.overlay !== null || matchesIn([document], '[aria-modal=true]').length > 0);
    this.roots = { ...rootSpaces(locked, framing.shown), opacity: framing.opacity };
  }

  /** See `findOverlay`. It is sought only when needed, since a hit test on a large page takes milliseconds. */
  get overlay() {
    if (this.#overlay === undefined) this.#overlay = findOverlay();
    return this.#overlay;
  }

  /** Whether the page has another overlay than the one that this scene has relied on. */
  hasOtherOverlay() {
    return this.#overlay !== undefined && this.#overlay !== findOverlay();
  }

  /** @param {Element} element */
  box(element) {
    let box = this.#boxes.get(element) ?? null;
    if (box) return box;
    const missing = [];
    for (let /** @type {Element | null} */ up = element; up && !box;) {
      missing.push(up);
      up = flatParent(up);
      box = (up && this.#boxes.get(up)) ?? null;
    }
    for (const each of missing.reverse()) this.#boxes.set(each, (box = new Box(each, box, this)));
    return /** @type {Box} */ (box);
  }

  /** @param {Element} element Its box, if that has been worked out. */
  knownBox(element) {
    return this.#boxes.get(element);
  }

  /** @param {Element} element Its border box. */
  rect(element) {
    let rect = this.#rects.get(element);
    if (!rect) this.#rects.set(element, (rect = rectOf(element)));
    return rect;
  }

  /** @param {Element} element Its border box, if that has been measured. */
  knownRect(element) {
    return this.#rects.get(element);
  }

  /** @param {Element} element Notes that its words go into a name. */
  noteReading(element) {
    this.readings.push({ source: this.box(element), reader: this.reader });
  }

  /** The boxes that have been worked out. */
  get boxes() {
    return this.#boxes.values();
  }

  /** How many boxes have been worked out. */
  get size() {
    return this.#boxes.size;
  }

  /** @param {Element} part Its box and those in it, as far as they have been worked out. */
  boxesIn(part) {
    return this.boxes.filter((box) => box.isInside(part)).toArray();
  }

  /**
   * Measures every known box again. It stops and returns false at one that has moved, unless that `mayMove`.
   * @param {(element: Element) => boolean} mayMove
   */
  measureAgain(mayMove) {
    for (const [element, before] of this.#rects) {
      const now = rectOf(element);
      if (isSameRect(before, now)) continue;
      if (!element.isConnected) this.#rects.delete(element);
      else if (mayMove(element)) this.#rects.set(element, now);
      else return false;
    }
    return true;
  }

  /** @param {Element} part Forgets all that is known of it, and returns its paints as they were and as they are now. */
  lookAgainAt(part) {
    const outdated = this.boxesIn(part);
    for (const { element } of outdated) this.#boxes.delete(element);
    this.readings = this.readings.filter(({ reader }) => !reader?.isInside(part));
    const before = this.#paints.remove(outdated);
    for (const band of this.#surveyed) this.#survey(part, band);
    return [before, this.#paints.of(this.boxesIn(part))];
  }

  /** The elements that have been looked at. */
  get elements() {
    return this.#boxes.keys();
  }

  /** @param {Band} band What is in it or in the viewport, whatever its ancestors' boxes say, as a fixed banner is. */
  showingIn(band) {
    this.#showing ??= showingNow();
    return new Set([...this.#showing, ...straysIn(this, band)]);
  }

  /** The colours behind everything, or null when they are a picture's. */
  get backdrop() {
    const root = this.box(document.documentElement);
    const { backgroundColor, backgroundImage } = root.style;
    const bare = parseColour(backgroundColor)[3] === 0 && backgroundImage === 'none';
    const source = bare && document.body ? this.box(document.body) : root;
    const meta = matchesIn([document], 'meta[name=color-scheme]').at(0)?.getAttribute('content') ?? '';
    const scheme = root.style.colorScheme === 'normal' ? meta : root.style.colorScheme;
    const dark =
      scheme.includes('dark') && (!scheme.includes('light') || matchMedia('(prefers-color-scheme:dark)').matches);
    const canvas =
      dark || framing.backdrop === undefined ? [parseColour(dark ? '#121212' : '#fff', root.filter)] : framing.backdrop;
    return { canvas, source };
  }

  /**
   * The page's paints, with all those in `band` among them.
   * @param {Band} band
   */
  paints(band) {
    if (this.#surveyed.some(({ top, bottom }) => top <= band.top && bottom >= band.bottom)) return this.#paints;
    const whole = pageSize() <= SMALL_PAGE || band.top === -Infinity;
    const wide = whole ? { top: -Infinity, bottom: Infinity } : { top: band.top - 100, bottom: band.bottom + 100 };
    this.#surveyed.push(wide);
    this.#survey(document.documentElement, wide);
    return this.#paints;
  }

  /** @param {Element} root Notes the paints in it that lie in `band`. @param {Band} band */
  #survey(root, band) {
    const whole = band.top === -Infinity;
    const showing = whole ? new Set() : this.showingIn(band);
    traverse(root, {
      enter: (element) => {
        if (!whole && isOutside(element, band, this.rect(element)) && !showing.has(element)) return null;
        const box = this.box(element);
        if (box.hidden) return null;
        this.#paints.add(box);
        return whole ? flatChildren(element) : childrenNear(element, band, showing).children;
      },
    });
  }
}
