// The text that an SVG `use` draws. Its copy cannot be reached, so it is judged by the original and by the place.

import { parseColour } from './colour.js';
import { lettersShow } from './visibility.js';

/**
 * What can be read of the copy, if that is of one plain `text`. Of anything more, no part's place is known.
 * @param {import('./scene.js').Scene} scene
 * @param {import('./box.js').Box} box
 */
export function copiedText(scene, box) {
  const { element, rect } = box;
  if (!(element instanceof SVGUseElement) || !element.href.baseVal.startsWith('#')) return '';
  const source = /** @type {Document} */ (element.getRootNode()).getElementById(element.href.baseVal.slice(1));
  const text = source?.childElementCount === 1 ? source.firstElementChild : source;
  if (!source || !(text instanceof SVGTextElement) || text.childElementCount) return '';
  const styles = [source, text].map((own) => getComputedStyle(own));
  const isPlain = styles.every(
    ({ display, visibility, filter, clipPath, maskImage }) =>
      display !== 'none' && visibility === 'visible' && [filter, clipPath, maskImage].every((own) => own === 'none'),
  );
  // What the original does not set, the copy takes from the `use`.
  const around = getComputedStyle(source.parentElement ?? source);
  /** @param {'fill' | 'fillOpacity'} name */
  const taken = (name) => (styles[1][name] === around[name] ? box.style[name] : styles[1][name]);
  const words = text.textContent ?? '';
  if (!isPlain || /^(none|url)/.test(taken('fill')) || rect.width < words.trim().length * 1.5) return '';
  const [red, green, blue, alpha] = parseColour(taken('fill'), box.filter);
  const opacity = Number(taken('fillOpacity')) * Number(styles[0].opacity) * Number(styles[1].opacity);
  return lettersShow(scene, box, [red, green, blue, alpha * opacity]) ? words : '';
}
