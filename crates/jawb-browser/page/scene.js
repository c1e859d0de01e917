// One look at the page: the boxes and paints that have been worked out. It is good until the page next runs.

import { childrenNear, isOutside, showingNow } from './band.js';
import { Box, rootSpaces } from './box.js';
import { parseColour } from './colour.js';
import { elementAt, flatChildren, flatParent, lineage, rectOf, traverse } from './dom.js';
import { encloses, viewportRect } from './geometry.js';
import { Paints } from './paint.js';

/** @typedef {import('./band.js').Band} Band */
/** @typedef {import('./colour.js').Colour} Colour */

/** Up to this many elements, looking at all of them costs no more than choosing among them. */
export const SMALL_PAGE = 1000;

const everyElement = document.getElementsByTagName('*');
export const pageSize = () => everyElement.length;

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
  const modal = [...document.querySelectorAll('dialog:modal')].pop();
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
  /** Elements that a script or a person can scroll. @type {Element[]} */
  scrollers = [];
  /** What `sightText` has found. A control's words are asked for again by its row. @type {Map<Text, import('./visibility.js').Sighting>} */
  sightings = new Map();
  /** @type {Map<Element, DOMRect>} */
  #rects = new Map();

  constructor() {
    this.overlay = findOverlay();
    const stopped = /hidden|clip/.test(
      [document.documentElement, document.body].map((root) => root && getComputedStyle(root).overflowY).join(),
    );
    const locked = stopped && (this.overlay !== null || document.querySelector('[aria-modal=true]') !== null);
    this.roots = { ...rootSpaces(locked, framing.shown), opacity: framing.opacity };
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

  /** The elements that have been looked at. */
  get elements() {
    return this.#boxes.keys();
  }

  /** What is in the viewport whatever its ancestors' boxes say, as a fixed banner is. */
  get showing() {
    return (this.#showing ??= showingNow());
  }

  /** The colours behind everything, or null when they are a picture's. */
  get backdrop() {
    const root = this.box(document.documentElement);
    const { backgroundColor, backgroundImage } = root.style;
    const bare = parseColour(backgroundColor)[3] === 0 && backgroundImage === 'none';
    const source = bare && document.body ? this.box(document.body) : root;
    const meta = document.querySelector('meta[name=color-scheme]')?.getAttribute('content') ?? '';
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
    traverse(document.documentElement, {
      enter: (element) => {
        if (!whole && isOutside(element, wide, this.rect(element)) && !this.showing.has(element)) return null;
        const box = this.box(element);
        if (box.hidden) return null;
        this.#paints.add(box);
        return whole ? flatChildren(element) : childrenNear(element, wide, this.showing).children;
      },
    });
    return this.#paints;
  }
}
