// The bands that borders, shadows and outlines paint, where they are wide enough to lie under or over a line of text.

import { grown, overlap, spans } from './geometry.js';
import { Unscaled } from './shape.js';

/** @typedef {import('./geometry.js').Rect} Rect */
/** @typedef {{rect: Rect, css: string, outline?: boolean}} Edge */

const NARROWEST = 8;

/** @type {(outer: Rect, hole: Rect) => Rect[]} What is left of `outer` above, right of, below and left of `hole`. */
const around = (outer, { left, top, right, bottom }) =>
  right <= left || bottom <= top
    ? [outer]
    : [{ bottom: top }, { left: right }, { top: bottom }, { right: left }].map((side) =>
        overlap(outer, { ...outer, ...side }),
      );

/**
 * @param {import('./box.js').Box} box
 * @returns {Edge[]} The lowest first.
 */
export function edgesOf(box) {
  const { style } = box;
  const { boxShadow, outlineStyle } = style;
  // In the flow, a border makes room for itself. Only that of an empty or a placed box comes to lie at text.
  const placed = box.display !== 'inline' && (box.position !== 'static' || !box.element.firstChild);
  const hasBorder = placed && style.borderWidth !== '0px';
  const hasOutline = !/^(none|auto|dotted|dashed|double)$/.test(outlineStyle);
  if (boxShadow === 'none' && !hasBorder && !hasOutline) return [];
  const unscaled = new Unscaled(box);
  /** @type {Edge[]} */
  const edges = [];
  for (const shadow of boxShadow === 'none' ? [] : boxShadow.split(/,(?![^(]*\))/, 8).reverse()) {
    const [, css, lengths] = /(\w+\(.*?\)) (.*)/.exec(shadow) ?? ['', '', ''];
    const [x, y, blur, spread] = lengths.split(' ').map(parseFloat);
    const bands = shadow.includes('inset')
      ? around(grown(unscaled.rect, 0), grown(unscaled.rect, blur - spread, x, y))
      : around(grown(unscaled.rect, spread - blur, x, y), unscaled.rect);
    edges.push(...bands.map((rect) => ({ rect, css })));
  }
  if (hasBorder) {
    const { left, top, right, bottom } = unscaled.rect;
    const width = (/** @type {string} */ side) => parseFloat(style.getPropertyValue(`border-${side}-width`));
    edges.push(
      { rect: { left, top, right, bottom: top + width('top') }, css: style.borderTopColor },
      { rect: { left, top: bottom - width('bottom'), right, bottom }, css: style.borderBottomColor },
      { rect: { left, top, right: left + width('left'), bottom }, css: style.borderLeftColor },
      { rect: { left: right - width('right'), top, right, bottom }, css: style.borderRightColor },
    );
  }
  if (hasOutline) {
    // Chromium does not let an outline turn inside out.
    const offset = Math.max(parseFloat(style.outlineOffset), -Math.min(unscaled.width, unscaled.height) / 2);
    const bands = around(grown(unscaled.rect, offset + parseFloat(style.outlineWidth)), grown(unscaled.rect, offset));
    edges.push(...bands.map((rect) => ({ rect, css: style.outlineColor, outline: true })));
  }
  return edges
    .filter(({ rect }) => spans(rect, 0))
    .map((edge) => ({ ...edge, rect: unscaled.toScreen(edge.rect) }))
    .filter(({ rect }) => spans(rect, NARROWEST));
}
