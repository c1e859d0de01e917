// Scrolls the page, or the scroller that a person would.

import { scrolls } from './box.js';
import { elementAt, lineage } from './dom.js';

/** @param {Element} element */
const canScroll = (element) =>
  element.scrollHeight > element.clientHeight + 1 && scrolls(getComputedStyle(element).overflowY);

/**
 * Scrolls the scroller around `target`, and says whether it moved.
 * @param {Element | null} target
 * @param {string} direction
 */
export function scrollAround(target, direction) {
  const page = document.scrollingElement ?? document.documentElement;
  /** @param {Element | null} element */
  const around = (element) => lineage(element).find((up) => up !== page && canScroll(up));
  const middle = elementAt(innerWidth / 2, innerHeight / 2);
  const modal = middle?.closest('dialog, [role$=dialog], [aria-modal=true]');
  const pageMoves = page.scrollHeight > innerHeight + 1;
  const largest = () =>
    [...document.querySelectorAll('*')]
      .filter(canScroll)
      .sort((a, b) => b.clientHeight * b.clientWidth - a.clientHeight * a.clientWidth)[0];
  const scroller =
    (target ? around(target) : modal ? around(middle) : pageMoves ? page : (around(middle) ?? largest())) ?? page;
  // Some of the last screen stays in view, under any sticky header.
  const screen = 0.8 * Math.min(scroller.clientHeight, innerHeight);
  const far = direction === 'top' || direction === 'bottom' ? scroller.scrollHeight : screen;
  const before = scroller.scrollTop;
  if (scroller !== page) scroller.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  scroller.scrollBy({ top: direction === 'up' || direction === 'top' ? -far : far, behavior: 'instant' });
  return scroller.scrollTop !== before;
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
