// The box that holds what a `details` shows below its summary. It is no element, and is styled as `::details-content`.

import { rectOf } from './dom.js';
import { clipPathBounds, spans } from './geometry.js';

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
  // This box cannot be measured. It ends where the `details` does, unless it is too tall to fit into that.
  const scale = box.rect.height / /** @type {HTMLElement} */ (box.element).offsetHeight;
  const below = [style.marginBottom, box.style.paddingBottom, box.style.borderBottomWidth];
  const inside = box.rect.bottom - scale * below.reduce((sum, length) => sum + parseFloat(length), 0);
  const cut = Math.max(inside, contentRectOf(box).top + scale * parseFloat(style.height));
  return Number.isFinite(cut) ? cut : Infinity;
}

/** @param {import('./box.js').Box} box A `details`. @returns {import('./geometry.js').Rect} Where its content lies. */
export function contentRectOf({ element, rect: { left, top, right, bottom } }) {
  const summary = element.querySelector(':scope > summary');
  return { left, top: summary ? rectOf(summary).bottom : top, right, bottom };
}
