// A frame, as the page around it draws it.

import { frameMatrix } from './aim.js';
import { attribute, shorten, squeeze } from './dom.js';
import { encloses, overlap, rectAt, unionOf } from './geometry.js';
import { framing } from './scene.js';
import { coloursBehind, hiddenBox } from './visibility.js';

/** @typedef {import('./box.js').Box} Box */
/** @typedef {import('./scene.js').Scene} Scene */

/**
 * The scale of an upright frame, and the part of its viewport that shows.
 * @param {Box} box
 */
function uprightView(box) {
  const { offsetHeight } = /** @type {HTMLElement} */ (box.element);
  const scale = box.rect.height / (offsetHeight || 1);
  const { left, top, right, bottom } = overlap(box.rect, box.space.clip);
  const shown = rectAt(
    (left - box.rect.left) / scale,
    (top - box.rect.top) / scale,
    (right - left) / scale,
    (bottom - top) / scale,
  );
  return { scale, shown, corners: null };
}

/**
 * The same for a frame that is turned or skewed, whose bounds in the page are larger than the frame.
 * @param {Box} box
 * @param {DOMMatrix} matrix
 */
function turnedView(box, matrix) {
  const { left, top, right, bottom } = overlap(box.rect, box.space.clip);
  const inverse = matrix.inverse();
  const points = [
    { x: left, y: top },
    { x: right, y: top },
    { x: right, y: bottom },
    { x: left, y: bottom },
  ].map((corner) => inverse.transformPoint(corner));
  const shown = points.map(({ x, y }) => rectAt(x, y, 0, 0)).reduce(unionOf);
  const area = Math.abs(matrix.a * matrix.d - matrix.b * matrix.c);
  // The height of a line of text is measured across its baseline.
  return { scale: area / Math.hypot(matrix.a, matrix.b), shown, corners: points.map(({ x, y }) => [x, y]) };
}

/**
 * What a frame's own walk needs to know of the place that it is drawn in.
 * @param {Scene} scene
 * @param {Box} box
 */
export function framingOf(scene, box) {
  const matrix = frameMatrix(box.element);
  const isTurned = Math.abs(matrix.b) + Math.abs(matrix.c) > 0.001 && Number.isFinite(matrix.inverse().a);
  const { scale, shown, corners } = isTurned ? turnedView(box, matrix) : uprightView(box);
  const isWhole = encloses(box.space.clip, box.rect, 1);
  return {
    scale: scale * framing.scale,
    opacity: box.opacity,
    shown: isWhole ? null : shown,
    corners: isWhole ? null : corners,
    backdrop: coloursBehind(scene, box),
  };
}

/** @param {Element} frame What to call the file that it shows: its title, or else the end of its address. */
export function frameName(frame) {
  const address = URL.parse(attribute(frame, 'src') ?? attribute(frame, 'data') ?? '', document.baseURI);
  const file = address?.protocol.startsWith('http') ? address.pathname.split('/').at(-1) : '';
  return shorten(squeeze(attribute(frame, 'aria-label') || attribute(frame, 'title') || file || ''), 80);
}

/** @param {Scene} scene @param {Box} box Why nothing in a frame can be read, or ''. */
export const hiddenFrame = (scene, box) =>
  hiddenBox(scene, box) || (Math.min(box.rect.width, box.rect.height) < 10 ? 'tiny' : '');
