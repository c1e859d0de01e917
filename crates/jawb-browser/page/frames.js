// A frame, as the page around it draws it.

import { encloses, overlap, rectAt } from './geometry.js';
import { framing } from './scene.js';
import { coloursBehind, hiddenBox } from './visibility.js';

/** @typedef {import('./box.js').Box} Box */
/** @typedef {import('./scene.js').Scene} Scene */

/**
 * What a frame's own walk needs to know of the place that it is drawn in.
 * @param {Scene} scene
 * @param {Box} box
 */
export function framingOf(scene, box) {
  const { offsetHeight } = /** @type {HTMLElement} */ (box.element);
  const scale = box.rect.height / (offsetHeight || 1);
  const { left, top, right, bottom } = overlap(box.rect, box.space.clip);
  const shown = encloses(box.space.clip, box.rect, 1)
    ? null
    : rectAt(
        (left - box.rect.left) / scale,
        (top - box.rect.top) / scale,
        (right - left) / scale,
        (bottom - top) / scale,
      );
  return { scale: scale * framing.scale, opacity: box.opacity, shown, backdrop: coloursBehind(scene, box) };
}

/** @param {Scene} scene @param {Box} box Why nothing in a frame can be read, or ''. */
export const hiddenFrame = (scene, box) =>
  hiddenBox(scene, box) || (Math.min(box.rect.width, box.rect.height) < 10 ? 'tiny' : '');
