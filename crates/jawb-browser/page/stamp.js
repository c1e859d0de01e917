// Notes everything that a look at the page rests on, so that a later call can tell what has changed since.

import { changesAfter } from './change-log.js';
import { changeCount } from './changes.js';
import { childElements, focusedElement, isMatch } from './dom.js';
import { hasHighlights } from './highlights.js';
import { keyOf } from './keys.js';
import { currentRoots, matchesIn } from './queries.js';

/** @typedef {import('./scene.js').Scene} Scene */
/** @typedef {Document | ShadowRoot} Root */

/** These elements have a state that changes without a mutation. */
const STATEFUL = 'input, select, textarea, img, canvas, video, [popover], :not(:defined)';
const STATES = [':invalid', ':user-invalid', ':autofill', ':popover-open', ':defined'];
const MEDIA_FEATURES = ['(prefers-color-scheme: dark)', '(prefers-reduced-motion)', '(pointer: fine)', 'print'];
/** Comparing more characters of style sheets than this takes longer than a walk. */
const LONGEST_SHEETS = 800_000;
/** This stands for the rules of a sheet from another origin. They cannot change, but may have any selector. */
const UNREADABLE = ':has(unreadable)';

/** How many pictures, fonts and other files the page has loaded. */
let filesLoaded = 0;
new PerformanceObserver((list) => {
  const entries = /** @type {PerformanceResourceTiming[]} */ (list.getEntries());
  filesLoaded += entries.filter(({ initiatorType }) => !/^(fetch|xmlhttprequest|beacon)$/.test(initiatorType)).length;
}).observe({ type: 'resource' });

/** The last text of the style sheets. It stays null once they could not be compared. @type {string | null} */
let lastSheets = '';
/** Whether `lastSheets` was written out so recently that no script of the page can have run since. */
let areSheetsCurrent = false;
/** Chromium's counts of styles and layouts, and the count of mutations, when `lastSheets` was last compared. */
let sheetsComparedAt = '';
/** How often jawb has learnt more of a page that had not itself changed. */
let discoveries = 0;

/** Makes every stamp outdated. */
export const noteDiscovery = () => void discoveries++;

/** Brings style and layout up to date, so that Chromium's counts of them are. */
export const flushLayout = () => void document.documentElement?.getBoundingClientRect();

/** @param {CSSStyleSheet} sheet @returns {string} */
function textOfSheet(sheet) {
  const head = `${sheet.href} ${sheet.disabled} ${sheet.media.mediaText}`;
  /** @param {CSSRule} rule */
  const textOf = (rule) =>
    rule instanceof CSSImportRule && rule.styleSheet ? textOfSheet(rule.styleSheet) : rule.cssText;
  try {
    return head + Array.from(sheet.cssRules, textOf).join('');
  } catch {
    return head + UNREADABLE;
  }
}

/**
 * The rules of all style sheets, or null if they are too many. A script can edit them without a mutation.
 * @param {Root[]} roots
 */
function sheetsText(roots) {
  if (areSheetsCurrent || lastSheets === null) return lastSheets;
  const lists = roots.map((root) => [...root.styleSheets, ...root.adoptedStyleSheets]);
  // Components share their sheets, so each is written out once.
  const places = new Map([...new Set(lists.flat())].map((sheet, place) => [sheet, place]));
  const uses = lists.map((list) => list.map((sheet) => places.get(sheet))).join(';');
  const text = uses + [...places.keys()].map(textOfSheet).join('\n');
  // A custom state can restyle an element without any sign.
  lastSheets = text.length > LONGEST_SHEETS || text.includes(':state(') ? null : text;
  areSheetsCurrent = true;
  queueMicrotask(() => (areSheetsCurrent = false));
  return lastSheets;
}

/** @param {Element} element */
function stateOfElement(element) {
  if (element instanceof HTMLImageElement) return [element.complete, element.naturalWidth];
  if (element instanceof HTMLSelectElement)
    return [Array.from(element.selectedOptions, keyOf), isMatch(element, ':user-invalid')];
  const { value, checked, indeterminate } = /** @type {HTMLInputElement} */ (element);
  return [keyOf(element), value, checked, indeterminate, STATES.map((state) => isMatch(element, state))];
}

/** @param {Root} root The innermost element under the pointer, and whether that is pressed. */
function pointedAt(root) {
  let innermost = null;
  for (
    let next = root.querySelector(':hover');
    next;
    next = [...childElements(next)].find((child) => isMatch(child, ':hover')) ?? null
  )
    innermost = next;
  return innermost && [keyOf(innermost), isMatch(innermost, ':active')];
}

/** @param {Animation} animation One that is not running may still hold its element in some state. */
function stateOfAnimation({ effect, currentTime }) {
  const isDrawn = effect instanceof KeyframeEffect && effect.target;
  return isDrawn ? [keyOf(isDrawn), String(currentTime), effect.getKeyframes(), effect.getTiming()] : [];
}

/**
 * All that can change without a mutation or an edit of a sheet; or null while that cannot be told.
 * @param {Root[]} roots
 * @param {Element[]} scrollers
 */
function pageState(roots, scrollers) {
  const stateful = matchesIn(roots, STATEFUL);
  const animations = roots.flatMap((root) => root.getAnimations());
  const moves = stateful.some((element) => element instanceof HTMLCanvasElement || element instanceof HTMLVideoElement);
  if (moves || hasHighlights() || animations.some(({ playState }) => playState === 'running')) return null;
  const page = document.scrollingElement ?? document.documentElement;
  return JSON.stringify([
    [discoveries, filesLoaded, roots.length, document.URL, document.designMode, document.fonts.size],
    [innerWidth, innerHeight, devicePixelRatio, MEDIA_FEATURES.map((query) => matchMedia(query).matches)],
    [page, ...scrollers].map((each) => [each.scrollLeft, each.scrollTop, each.scrollWidth, each.scrollHeight]),
    [focusedElement(), document.fullscreenElement].map((element) => element && keyOf(element)),
    roots.map(pointedAt),
    stateful.map(stateOfElement),
    animations.map(stateOfAnimation),
  ]);
}

/** The page as it was when a scene was worked out. */
export class Stamp {
  /**
   * @param {Scene} scene
   * @param {string} drawn Chromium's counts of the page's styles and layouts, from just before this call.
   *   The page may have changed since they were read.
   */
  constructor(scene, drawn) {
    this.drawn = drawn;
    this.count = changeCount();
    const roots = currentRoots();
    this.scrollers = [...scene.scrollers];
    this.state = pageState(roots, this.scrollers);
    this.sheets = this.state && sheetsText(roots);
  }

  /**
   * Moves the stamp on to now, and returns what has changed meanwhile. It returns null if anything may have.
   * @param {string} drawn
   * @param {boolean} [mayShareSheets] Whether it may use the sheets that another stamp has just compared, if the page has
   *   not been styled or changed since. The answer then holds for the moment at which `drawn` was read, as it does for a
   *   page at rest. A caller that goes on to read new text must not share, since a sheet may be edited after that moment.
   */
  advance(drawn, mayShareSheets = false) {
    const count = changeCount();
    const isAtRest = count === this.count;
    const changes = changesAfter(this.count);
    // A new style or layout without a mutation has a cause that is not known.
    if (!this.state || !changes || (isAtRest && drawn !== this.drawn)) return null;
    const roots = currentRoots();
    if (pageState(roots, this.scrollers) !== this.state) return null;
    if (isAtRest) return changes;
    if (!this.sheets) return null;
    const moment = `${drawn} ${count}`;
    const sheets = mayShareSheets && sheetsComparedAt === moment ? lastSheets : sheetsText(roots);
    sheetsComparedAt = moment;
    if (sheets !== this.sheets) return null;
    if (changes.some(({ isText }) => !isText) && this.sheets.includes(':has(')) return null;
    this.drawn = drawn;
    this.count = count;
    return changes;
  }
}
