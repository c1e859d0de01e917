// Has the page draw, for a picture of all of it, what it draws only once a person has scrolled there.

import { after, atRest, nextFrame } from './changes.js';
import { attribute, rectOf } from './dom.js';
import { queryEverywhere } from './queries.js';
import { clientArea, hiddenExtent, isInnerScroller, pageScroller } from './scroll.js';

/** A scroller that is lower than this, or that hides less, is not worth a warning. */
const LOWEST_PANE = 100;
const LEAST_HIDDEN = 8;

/** Each scroller with its offsets before the picture. @type {[Element, number, number][]} */
let earlierOffsets = [];

/** @param {Element} element */
const isDrawnNow = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });

/** The panes that scroll by themselves, the largest first. */
function scrollingPanes() {
  return queryEverywhere(':not(textarea, select)')
    .filter((element) => element.clientHeight >= LOWEST_PANE && hiddenExtent(element, false) >= LEAST_HIDDEN)
    .filter((element) => isInnerScroller(element, false) && isDrawnNow(element))
    .filter((element) => rectOf(element).right > 0 && rectOf(element).left < pageScroller().scrollWidth)
    .filter((element) => element !== document.body || getComputedStyle(document.documentElement).overflow !== 'visible')
    .sort((a, b) => clientArea(b) - clientArea(a));
}

/** How much the largest pane hides, and whether it scrolls in place of the page. */
export function innerOverflow() {
  const [pane] = scrollingPanes();
  if (!pane) return { hidden: 0, main: false };
  const main = hiddenExtent(pageScroller(), false) < LOWEST_PANE && clientArea(pane) > (innerWidth * innerHeight) / 4;
  return { hidden: hiddenExtent(pane, false), main };
}

export function rememberScrolling() {
  earlierOffsets = [pageScroller(), ...scrollingPanes()].map((pane) => [pane, pane.scrollLeft, pane.scrollTop]);
}

export async function restoreScrolling() {
  const offsets = earlierOffsets.splice(0);
  const isBack = () => offsets.every(([pane, , top]) => pane.scrollTop === top);
  // A pane cannot scroll until the viewport has its usual size again, which takes a frame or two.
  for (let frames = 0; frames < 4 && !isBack(); frames++) {
    if (frames) await nextFrame();
    for (const [pane, left, top] of offsets) pane.scrollTo({ left, top, behavior: 'instant' });
  }
}

/**
 * Scrolls through the page and back, so that whatever loads when it comes into view begins to.
 * @param {number} deepest The picture ends this many pixels into the page.
 * @param {number} ms
 */
export async function visitEachScreen(deepest, ms) {
  const giveUp = performance.now() + ms;
  const start = scrollY;
  // An endless feed grows meanwhile, so the end is fixed first.
  const end = Math.min(pageScroller().scrollHeight, deepest);
  if (end <= innerHeight) return;
  for (let top = 0; top < end && performance.now() < giveUp; top += 0.9 * innerHeight) {
    scrollTo({ top, behavior: 'instant' });
    // The page's observers learn of the scroll after one frame, and answer in the next.
    await nextFrame();
    await nextFrame();
  }
  scrollTo({ top: start, behavior: 'instant' });
  await atRest(4);
}

/** @param {HTMLImageElement} picture Whether it is loading, or still has a placeholder where its address belongs. */
function isPictureDue(picture) {
  const isDeferred = picture.getAttributeNames().some((name) => /^data-.*src/.test(name) && attribute(picture, name));
  return !picture.complete || (isDeferred && (!picture.currentSrc || picture.currentSrc.startsWith('data:')));
}

/**
 * Waits for the pictures that the screenshot will show, and returns how many have not loaded.
 * @param {number} deepest
 * @param {number} ms
 */
export async function awaitPictures(deepest, ms) {
  const giveUp = performance.now() + ms;
  /** @param {Element} picture */
  const isInScreenshot = (picture) => {
    const { left, right, top, width, height } = rectOf(picture);
    return width * height > 0 && right > 0 && left < innerWidth && top + scrollY < deepest;
  };
  let due = queryEverywhere('img')
    .filter((picture) => picture instanceof HTMLImageElement)
    .filter((picture) => isPictureDue(picture) && picture.checkVisibility() && isInScreenshot(picture));
  while (due.length && performance.now() < giveUp) {
    await after(25);
    due = due.filter((picture) => picture.isConnected && isPictureDue(picture));
  }
  return due.length;
}
