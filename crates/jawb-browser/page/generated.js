// The text that CSS draws before and after an element's own. It has no box to measure, so only what is plainly drawn counts.

import { parseColour } from './colour.js';
import { copiedText } from './copies.js';
import { isMatch, shadowOf } from './dom.js';
import { encloses } from './geometry.js';
import { SPEAKS, sheetUses } from './sheets.js';
import { hiddenBox, inkShows } from './visibility.js';

/** @typedef {import('./box.js').Box} Box */
/** @typedef {import('./scene.js').Scene} Scene */

/**
 * `own`, with the text that CSS draws before and after it; or for SVG's `use`, what that copies.
 * @param {Scene} scene
 * @param {Box} box
 */
export const generatedText = (scene, box, own = '') =>
  box.tag === 'use'
    ? copiedText(scene, box)
    : pseudoText(scene, box, '::before') + own + pseudoText(scene, box, '::after');

/**
 * The words that CSS draws at one end of an element that has content of its own.
 * @param {Scene} scene
 * @param {Box} box
 * @param {'::before' | '::after'} pseudo
 */
export function wordsAtEnd(scene, box, pseudo) {
  const [{ element }, { generating }] = [box, sheetUses(scene)];
  if (box.hidden || box.depth < 2 || !element.firstChild) return '';
  if (!(generating && isMatch(element, generating)) && !box.inShadow && !shadowOf(element)) return '';
  const text = pseudoText(scene, box, pseudo);
  const flow = box.uncutFlow ?? box.flow;
  if (!SPEAKS.test(text) || hiddenBox(scene, box) || !encloses(flow.clip, box.rect, 2)) return '';
  // In a font of its own, a letter is as often an icon.
  if (text.trim().length === 1 && getComputedStyle(element, pseudo).fontFamily !== box.style.fontFamily) return '';
  const overflows = element.scrollWidth > element.clientWidth + 1 || element.scrollHeight > element.clientHeight + 1;
  return overflows && flow !== box.space ? '' : text;
}

/** @param {CSSStyleDeclaration} style Whether it is drawn where the flow puts it, and as it is. */
function isInPlace(style) {
  const effects = [style.transform, style.scale, style.translate, style.clipPath, style.maskImage, style.filter];
  const shifts = [style.marginLeft, style.marginTop, ...(style.position === 'static' ? [] : [style.left, style.top])];
  return (
    /^(static|relative)$/.test(style.position) &&
    effects.every((effect) => effect === 'none') &&
    !shifts.some((shift) => parseFloat(shift) < -8 || parseFloat(shift) > innerWidth) &&
    !(parseFloat(style.letterSpacing) < -1.5) &&
    Number(style.opacity) > 0.3 &&
    parseFloat(style.fontSize) >= 6
  );
}

/** @param {Box} box @param {CSSStyleDeclaration} style How many narrow letters fit in what is not clipped away. */
function roomFor({ flow: { clip } }, style) {
  const clips = style.overflow !== 'visible' && style.display !== 'inline';
  const width = Math.min(clip.right - clip.left, clips ? parseFloat(style.width) || 0 : Infinity);
  const height = Math.min(clip.bottom - clip.top, clips ? parseFloat(style.height) || 0 : Infinity);
  const size = parseFloat(style.fontSize);
  const lines = Math.min(Math.floor(height / size + 0.4), style.whiteSpace === 'nowrap' ? 1 : Infinity);
  return ((width - Math.abs(parseFloat(style.textIndent))) / (0.3 * size)) * lines;
}

/** @param {Scene} scene @param {Box} box @param {string} pseudo */
function pseudoText(scene, box, pseudo) {
  const style = getComputedStyle(box.element, pseudo);
  const { content } = style;
  if (!content.startsWith('"') || content === '""' || style.display === 'none' || style.visibility !== 'visible')
    return '';
  const ink = parseColour(style.webkitTextFillColor);
  if (!isInPlace(style) || ink[3] < 0.3 || /icon|awesome|symbol/i.test(style.fontFamily)) return '';
  if (!inkShows(scene, box, ink, parseColour(style.backgroundColor))) return '';
  const words = [...content.split(' / ')[0].matchAll(/"((?:[^"\\]|\\.)*)"/g)]
    .map(([, text]) => text.replace(/\\[\da-f]{1,6} ?/g, ' ').replace(/\\(.)|\p{Co}/gu, '$1'))
    .join('');
  if (words.trim().length > roomFor(box, style)) return '';
  const apart =
    style.display !== 'inline' ||
    style.float !== 'none' ||
    parseFloat(style.marginLeft) + parseFloat(style.marginRight) > 2;
  return apart && words ? ` ${words} ` : words;
}
