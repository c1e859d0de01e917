// The bands that borders, shadows and outlines paint, where they are wide enough to lie under or over a line of text.

import { overlap } from './geometry.js';

/** @typedef {import('./geometry.js').Rect} Rect */
/** @typedef {{rect: Rect, css: string, outline?: boolean}} Edge */

/** @type {(rect: Rect, by: number, x?: number, y?: number) => Rect} */
const grown = ({ left, top, right, bottom }, by, x = 0, y = 0) => ({
  left: left + x - by,
  top: top + y - by,
  right: right + x + by,
  bottom: bottom + y + by,
});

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
  /** @type {Edge[]} */
  const edges = [];
  const { boxShadow, outlineStyle } = style;
  for (const shadow of boxShadow === 'none' ? [] : boxShadow.split(/,(?![^(]*\))/, 8).reverse()) {
    const [, css, lengths] = /(\w+\(.*?\)) (.*)/.exec(shadow) ?? ['', '', ''];
    const [x, y, blur, spread] = lengths.split(' ').map(parseFloat);
    const bands = shadow.includes('inset')
      ? around(grown(box.rect, 0), grown(box.rect, blur - spread, x, y))
      : around(grown(box.rect, spread - blur, x, y), box.rect);
    edges.push(...bands.map((rect) => ({ rect, css })));
  }
  // In the flow, a border makes room for itself. Only that of an empty or a placed box comes to lie at text.
  const placed = box.display !== 'inline' && (box.position !== 'static' || !box.element.firstChild);
  if (placed && /\b([89]|\d{2,})(\.\d+)?px/.test(style.borderWidth)) {
    const { left, top, right, bottom } = box.rect;
    const width = (/** @type {string} */ side) => parseFloat(style.getPropertyValue(`border-${side}-width`));
    edges.push(
      { rect: { left, top, right, bottom: top + width('top') }, css: style.borderTopColor },
      { rect: { left, top: bottom - width('bottom'), right, bottom }, css: style.borderBottomColor },
      { rect: { left, top, right: left + width('left'), bottom }, css: style.borderLeftColor },
      { rect: { left: right - width('right'), top, right, bottom }, css: style.borderRightColor },
    );
  }
  if (!/^(none|auto|dotted|dashed|double)$/.test(outlineStyle)) {
    // Chromium does not let an outline turn inside out.
    const offset = Math.max(parseFloat(style.outlineOffset), -Math.min(box.rect.width, box.rect.height) / 2);
    const bands = around(grown(box.rect, offset + parseFloat(style.outlineWidth)), grown(box.rect, offset));
    edges.push(...bands.map((rect) => ({ rect, css: style.outlineColor, outline: true })));
  }
  return edges;
}
