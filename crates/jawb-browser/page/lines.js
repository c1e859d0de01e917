// What a line of text gets from elsewhere than its own computed style: a first line's colour, and rules drawn through it.

import { CLEAR, parseColour, standsOut } from './colour.js';
import { contentStyleOf } from './details.js';
import { pixels } from './geometry.js';
import { sheetUses } from './sheets.js';

/** @typedef {import('./box.js').Box} Box */

/** The style of each box's first line, or null where that has no colours of its own. @type {WeakMap<Box, CSSStyleDeclaration | null>} */
const firstLineStyles = new WeakMap();

/**
 * The style of the first line of `box`, or null if that line is not at this height or has no colours of its own.
 * @param {Box} box
 * @param {number} y
 */
function firstLineAt(box, y) {
  const { scene, style } = box;
  if (!sheetUses(scene).firstLines || box.display === 'inline') return null;
  if (!firstLineStyles.has(box)) {
    const first = getComputedStyle(box.element, '::first-line');
    const hasColours = first.color && (first.color !== style.color || parseColour(first.backgroundColor)[3] > 0);
    firstLineStyles.set(box, hasColours ? first : null);
  }
  const first = firstLineStyles.get(box);
  if (!first) return null;
  const height = parseFloat(style.lineHeight) || 1.3 * parseFloat(style.fontSize);
  return y < box.rect.top + parseFloat(style.paddingTop) + height ? first : null;
}

/**
 * The style of the text of `box` at a height.
 * @param {Box} box
 * @param {number} y
 */
export function lineStyle(box, y) {
  const content = box.tag === 'details' ? contentStyleOf(box.element) : null;
  if (content?.color) return content;
  const first = firstLineAt(box, y);
  return first && first.color !== box.style.color ? first : box.style;
}

/**
 * The background that the line of `box` at a height has of its own.
 * @param {Box} box
 * @param {number} y
 */
export function lineGround(box, y) {
  const css = firstLineAt(box, y)?.backgroundColor;
  return css ? parseColour(css, box.filter) : CLEAR;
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
