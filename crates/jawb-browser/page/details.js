// The box that holds what a `details` shows below its summary. It is no element, and is styled as `::details-content`.

import { rectOf } from './dom.js';
import { clipPathBounds, spans } from './geometry.js';

/** @param {Element} details */
export const contentStyleOf = (details) => getComputedStyle(details, '::details-content');

/** @param {Element} details Only its first summary is drawn outside its content. */
export const summaryOf = (details) => details.querySelector(':scope > summary');

/**
 * Whether nothing of `details` but its summary can be seen.
 * @param {HTMLDetailsElement} details
 * @param {number} faintest Less opaque than this, nothing can be read.
 */
export function showsOnlySummary(details, faintest) {
  const style = contentStyleOf(details);
  // A Chromium that does not know this pseudo-element gives no style for it.
  if (!style.display) return !details.open;
  if (style.contentVisibility === 'hidden' || style.display === 'none' || style.visibility !== 'visible') return true;
  const filterOpacity = Number(/opacity\(([\d.e-]+)\)/.exec(style.filter)?.[1] ?? 1);
  if (Number(style.opacity) * filterOpacity < faintest) return true;
  const shown = style.clipPath === 'none' ? null : clipPathBounds(style.clipPath, details, rectOf(details));
  if (shown && !spans(shown, 2)) return true;
  return style.overflow !== 'visible' && (parseFloat(style.height) < 2 || parseFloat(style.width) < 2);
}

/**
 * The height on the screen below which a `details` cuts off its content, as a teaser does. It is infinite without a cut.
 * @param {import('./box.js').Box} box
 */
export function cutOfContent(box) {
  const style = contentStyleOf(box.element);
  if (!/^(hidden|clip)$/.test(style.overflowY) || /^(absolute|fixed)$/.test(style.position)) return Infinity;
  // This box cannot be measured, so the cut is the lowest place at which the `details` lets it end.
  const { offsetHeight, scrollHeight, clientHeight, scrollTop } = /** @type {HTMLElement} */ (box.element);
  const scale = box.rect.height / offsetHeight;
  const isScrolling = /^(auto|scroll)$/.test(box.style.overflowY) && scrollHeight > clientHeight;
  if (isScrolling) return box.rect.bottom + scale * (scrollHeight - clientHeight - scrollTop);
  const edge = parseFloat(box.style.paddingBottom) + parseFloat(box.style.borderBottomWidth);
  // Without such an edge, the margin may have collapsed out of the `details`.
  const margin = edge > 0 ? parseFloat(style.marginBottom) : 0;
  const endOfDetails = box.rect.bottom - scale * (edge + margin);
  // Content that is too tall for the `details` hangs out of it.
  const cut = Math.max(endOfDetails, contentRectOf(box).top + scale * parseFloat(style.height));
  return Number.isFinite(cut) ? cut : Infinity;
}

/** @param {import('./box.js').Box} box A `details`. @returns {import('./geometry.js').Rect} Where its content lies. */
export function contentRectOf({ element, rect: { left, top, right, bottom } }) {
  const summary = summaryOf(element);
  return { left, top: summary ? rectOf(summary).bottom : top, right, bottom };
}
