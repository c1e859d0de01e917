// What a line of text gets from elsewhere than its own computed style: a first line's colour, and rules drawn through it.

import { parseColour, standsOut } from './colour.js';
import { pixels } from './geometry.js';
import { sheetUses } from './sheets.js';

/** @typedef {import('./box.js').Box} Box */

/**
 * The style of the text of `box` at a height.
 * @param {Box} box
 * @param {number} y
 */
export function lineStyle(box, y) {
  const { scene, style } = box;
  if (!sheetUses(scene).firstLines || box.display === 'inline') return style;
  const first = getComputedStyle(box.element, '::first-line');
  if (!first.color || first.color === style.color) return style;
  const height = parseFloat(style.lineHeight) || 1.3 * parseFloat(style.fontSize);
  return y < box.rect.top + parseFloat(style.paddingTop) + height ? first : style;
}

/**
 * Whether the line that `owner` draws through or under its text is so thick that the text of `box` is lost in it.
 * @param {Box} box
 * @param {Box} owner
 */
export function isRuledOut(box, { style }) {
  const [size, own] = [parseFloat(box.style.fontSize), parseFloat(style.fontSize)];
  const [thickness, colour] = [pixels(style.textDecorationThickness, own), parseColour(style.textDecorationColor)];
  if (thickness < size * 0.6 || colour[3] < 0.92 || style.textDecorationStyle !== 'solid') return false;
  if (style.textDecorationLine.includes('line-through')) return true;
  // An underline is painted first, and so hides only letters of its own colour.
  const top = pixels(style.textUnderlineOffset, own);
  const spansLetters = style.textDecorationLine.includes('underline') && top < -size / 2 && top + thickness >= 0;
  return spansLetters && style.textDecorationSkipInk === 'none' && !standsOut(colour, parseColour(box.style.color));
}
