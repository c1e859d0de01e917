// The box that holds what a `details` shows below its summary. It is no element, and is styled as `::details-content`.

import { rectOf } from './dom.js';

/** @param {Element} details */
export const contentStyleOf = (details) => getComputedStyle(details, '::details-content');

/**
 * Whether nothing of `details` but its summary can be seen.
 * @param {HTMLDetailsElement} details
 * @param {number} faintest Less opaque than this, nothing can be read.
 */
export function showsOnlySummary(details, faintest) {
  const style = contentStyleOf(details);
  // A Chromium that does not know this pseudo-element gives no style for it.
  if (!style.display) return !details.open;
  if (style.contentVisibility === 'hidden' || style.display === 'none' || Number(style.opacity) < faintest) return true;
  if (style.visibility !== 'visible') return true;
  return style.overflow !== 'visible' && (parseFloat(style.height) < 2 || parseFloat(style.width) < 2);
}

/** @param {import('./box.js').Box} box A `details`. @returns {import('./geometry.js').Rect} Where its content lies. */
export function contentRectOf({ element, rect: { left, top, right, bottom } }) {
  const summary = element.querySelector(':scope > summary');
  return { left, top: summary ? rectOf(summary).bottom : top, right, bottom };
}
