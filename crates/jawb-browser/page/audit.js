// Measures a page for `audit`. This runs in an isolated world of its own, beside axe-core.

import { uniqueSelectorOf } from './selectors.js';

/** @typedef {{id: string, impact: string, help: string, nodes: {element: Element}[]}} Violation */

const IMPACTS = ['critical', 'serious', 'moderate', 'minor'];
const MOST_ELEMENTS = 4;

/** @param {string} type @returns {any[]} The entries that Chromium has kept since the page began to load. */
function entriesOf(type) {
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries;
}

/** The worst burst of shifts. A burst ends after a second without a shift, or after five seconds. */
function layoutShift() {
  let worst = 0;
  let burst = { start: -Infinity, last: -Infinity, sum: 0 };
  for (const { startTime, value } of entriesOf('layout-shift').filter((shift) => !shift.hadRecentInput)) {
    if (startTime - burst.last > 1000 || startTime - burst.start > 5000) burst = { start: startTime, last: 0, sum: 0 };
    burst.last = startTime;
    burst.sum += value;
    worst = Math.max(worst, burst.sum);
  }
  return Math.round(worst * 1000) / 1000;
}

function timings() {
  const whole = (/** @type {number | undefined} */ ms) => (ms ? Math.round(ms) : null);
  const [navigation] = entriesOf('navigation');
  const interactions = [...entriesOf('first-input'), ...entriesOf('event').filter((event) => event.interactionId)];
  return {
    ttfb_ms: whole(navigation?.responseStart),
    dom_content_loaded_ms: whole(navigation?.domContentLoadedEventEnd),
    load_ms: whole(navigation?.loadEventEnd),
    fcp_ms: whole(entriesOf('paint').find(({ name }) => name === 'first-contentful-paint')?.startTime),
    lcp_ms: whole(entriesOf('largest-contentful-paint').at(-1)?.startTime),
    cls: layoutShift(),
    inp_ms: interactions.length ? Math.round(Math.max(...interactions.map(({ duration }) => duration))) : null,
  };
}

/** @param {number} deviceWidth A phone lays a page out wider than its screen unless the page says otherwise. */
function overflow(deviceWidth) {
  const { scrollWidth, clientWidth } = document.scrollingElement ?? document.documentElement;
  if (scrollWidth <= deviceWidth + 1) return null;
  /** @type {{element: Element, right: number}[]} */
  const culprits = [];
  const waiting = [...(document.body?.children ?? [])];
  for (let element; (element = waiting.pop());) {
    const { position, overflowX } = getComputedStyle(element);
    const { left, right } = element.getBoundingClientRect();
    const hasLongText = overflowX === 'visible' && !element.firstElementChild;
    const end = scrollX + (hasLongText ? Math.max(right, left + element.scrollWidth) : right);
    if (position === 'fixed') continue;
    if (end > clientWidth + 1) culprits.push({ element, right: end });
    else if (overflowX === 'visible') for (const child of element.children) waiting.push(child);
  }
  const widest = culprits.sort((a, b) => b.right - a.right).slice(0, MOST_ELEMENTS);
  const elements = widest.map(({ element }) => uniqueSelectorOf(element));
  if (clientWidth > deviceWidth + 1) elements.unshift('<meta name="viewport"> is missing, or asks for this width');
  return { page_width: scrollWidth, viewport_width: deviceWidth, elements };
}

async function accessibility() {
  // An element with the id `axe` is a global too, but an inherited one.
  if (!Object.hasOwn(globalThis, 'axe')) return null;
  const axe = Reflect.get(globalThis, 'axe');
  // With `preload`, axe-core would fetch style sheets and media, and an audit must send nothing.
  const options = { iframes: false, preload: false, elementRef: true, selectors: false, resultTypes: ['violations'] };
  /** @type {{violations: Violation[]}} */
  const { violations } = await axe.run(document, options);
  violations.sort((a, b) => IMPACTS.indexOf(a.impact) - IMPACTS.indexOf(b.impact));
  return violations.map(({ id, impact, help, nodes }) => ({
    rule: id,
    impact,
    help,
    count: nodes.length,
    elements: nodes.slice(0, MOST_ELEMENTS).map(({ element }) => uniqueSelectorOf(element)),
  }));
}

/** @param {number} deviceWidth */
export async function audit(deviceWidth) {
  const found = { timings: timings(), overflow: overflow(deviceWidth), accessibility: await accessibility() };
  return JSON.stringify(found).toWellFormed();
}
