// Scrolls the page, or the native scroller that a person would.

import { scrolls } from './box.js';
import { elementAt, holds, lineage, rectOf } from './dom.js';
import { centre } from './geometry.js';

/** @param {string} direction */
export const isSideways = (direction) => direction === 'left' || direction === 'right';

export const pageScroller = () => document.scrollingElement ?? document.documentElement;

/** @type {(element: Element, sideways: boolean) => number} How many pixels of its content do not fit in it. */
export const hiddenExtent = (element, sideways) =>
  sideways ? element.scrollWidth - element.clientWidth : element.scrollHeight - element.clientHeight;

/** @type {(element: Element, sideways: boolean) => boolean} */
export const isInnerScroller = (element, sideways) =>
  element !== pageScroller() &&
  hiddenExtent(element, sideways) > 1 &&
  scrolls(getComputedStyle(element)[sideways ? 'overflowX' : 'overflowY']);

/** @param {Element} element */
export const clientArea = (element) => element.clientWidth * element.clientHeight;

/**
 * Where the search for a scroller begins. A grid or an editor often wraps the part that scrolls, so the search begins
 * at the innermost part that fills most of the target.
 * @param {Element} target
 */
export function scrollOrigin(target) {
  const hit = elementAt(...centre(rectOf(target)));
  if (!holds(target, hit)) return target;
  return lineage(hit).find((up) => up === target || clientArea(up) > clientArea(target) / 2) ?? target;
}

/**
 * The native scroller that `scroll` moves.
 * @param {Element | null} target
 * @param {boolean} sideways
 */
export function nativeScroller(target, sideways) {
  const page = pageScroller();
  /** @param {Element | null} element */
  const around = (element) => lineage(element).find((up) => isInnerScroller(up, sideways));
  if (target) return around(scrollOrigin(target)) ?? page;
  const middle = elementAt(innerWidth / 2, innerHeight / 2);
  if (middle?.closest('dialog, [role$=dialog], [aria-modal=true]')) return around(middle) ?? page;
  if (sideways ? page.scrollWidth > innerWidth + 1 : page.scrollHeight > innerHeight + 1) return page;
  const largest = () =>
    [...document.querySelectorAll('*')]
      .filter((element) => isInnerScroller(element, sideways))
      .sort((a, b) => clientArea(b) - clientArea(a))[0];
  return around(middle) ?? largest() ?? page;
}

/**
 * Scrolls the scroller around `target`, and says whether it moved.
 * @param {Element | null} target
 * @param {string} direction
 */
export function scrollAround(target, direction) {
  const sideways = isSideways(direction);
  const scroller = nativeScroller(target, sideways);
  const shown = sideways ? Math.min(scroller.clientWidth, innerWidth) : Math.min(scroller.clientHeight, innerHeight);
  // Some of the last screen stays in view, under any sticky header.
  const distance = direction === 'top' || direction === 'bottom' ? scroller.scrollHeight : 0.8 * shown;
  const step = ['up', 'top', 'left'].includes(direction) ? -distance : distance;
  const offset = () => (sideways ? scroller.scrollLeft : scroller.scrollTop);
  const before = offset();
  if (scroller !== pageScroller()) scroller.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  scroller.scrollBy({ [sideways ? 'left' : 'top']: step, behavior: 'instant' });
  return offset() !== before;
}

/** @type {Animation[]} */
let rendering = [];

/** @param {boolean} on Has Chromium draw what it leaves out until it is near the viewport, or go back to that. */
export function renderAll(on) {
  for (const animation of rendering) animation.cancel();
  const lazy = on
    ? [...document.querySelectorAll('*')].filter((element) => getComputedStyle(element).contentVisibility === 'auto')
    : [];
  // An animation changes the style without changing the page's markup.
  rendering = lazy.map((element) => element.animate({ contentVisibility: 'visible' }, { fill: 'forwards' }));
}
