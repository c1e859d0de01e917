// Blacks out parts of a picture of the viewport. Unlike `cover` in secrets.js, this changes nothing in the page.

import { frameMatrix } from './aim.js';
import { fieldOf } from './describe.js';
import { Problem, attribute, isFrame, rectOf } from './dom.js';
import { overlap, rectAt, sidesOf, spans, unionOf, viewportRect } from './geometry.js';
import { elementOf, keyOf, liveElement } from './keys.js';
import { labelsOf } from './names.js';
import { queryEverywhere } from './queries.js';
import { nativeValue } from './roles.js';
import { Scene } from './scene.js';
import { Walk } from './walk.js';

/** @typedef {import('./describe.js').Field} Field */

/**
 * Something that is drawn in the viewport. Each box is a left, a top, a right and a bottom.
 * @typedef {{key: number, text: string, field?: Field, boxes: number[][]}} Shown
 */

/** Letters can reach this many pixels out of their box. */
const BLACKOUT_MARGIN = 2;
/** A picture has the scrollbars, which the visual viewport leaves out. */
const WIDEST_SCROLLBAR = 24;

/** @param {Element} element */
const isInViewport = (element) => spans(overlap(rectOf(element), viewportRect()), 1);

/** @param {Element} element */
const boxOf = (element) => sidesOf(rectOf(element));

/** The text, the fields and the frames in the viewport. The daemon picks those that must be blacked out. */
export function shownInViewport() {
  const scene = new Scene();
  const walk = new Walk(scene, { top: 0, bottom: innerHeight }, new Set(), { places: true }).over(
    document.documentElement,
  );
  /** @type {Shown[]} */
  const shown = [];
  for (const { key, role, label, value = '', field, place } of walk.items) {
    const element = liveElement(key);
    if (!element || !place) continue;
    if (role === 'text') {
      shown.push({ key, text: label, boxes: [place] });
      continue;
    }
    // A control's name is drawn in its labels, or inside it.
    shown.push({ key, text: label, boxes: [place, ...labelsOf(element).map(boxOf)] });
    if (value) shown.push({ key, text: value, field, boxes: [place] });
  }
  // A walk leaves out a field that is faint or lies under a veil, but a picture may still show it.
  const drawn = queryEverywhere('input, textarea, iframe, frame, object, embed').filter(isInViewport);
  for (const element of drawn.filter((each) => !isFrame(each))) {
    const value = nativeValue(element);
    const text = value || (attribute(element, 'placeholder') ?? '');
    shown.push({
      key: keyOf(element),
      text,
      field: value ? fieldOf(scene, element) : undefined,
      boxes: [boxOf(element)],
    });
  }
  const frames = drawn.filter(
    (element) => isFrame(element) && element.checkVisibility({ opacityProperty: true, visibilityProperty: true }),
  );
  return { shown, frames: frames.map((frame) => ({ key: keyOf(frame), box: boxOf(frame) })) };
}

/**
 * Where boxes in a frame's viewport are drawn in this one. What the frame cuts off is left out.
 * @param {number} key The frame element's.
 * @param {number[][]} boxes
 */
export function boxesThroughFrame(key, boxes) {
  const frame = elementOf(key);
  const matrix = frameMatrix(frame);
  const moved = boxes.map(([left, top, right, bottom]) => {
    const corners = [left, right].flatMap((x) => [top, bottom].map((y) => matrix.transformPoint({ x, y })));
    return overlap(corners.map(({ x, y }) => rectAt(x, y, 0, 0)).reduce(unionOf), rectOf(frame));
  });
  return moved.filter((rect) => spans(rect, 1)).map(sidesOf);
}

/**
 * A picture of the viewport with `boxes` filled in. Both pictures are JPEGs in base64.
 * @param {string} picture
 * @param {number[][]} boxes
 */
export async function blackOut(picture, boxes) {
  const bytes = Uint8Array.from(atob(picture), (character) => character.charCodeAt(0));
  const image = await createImageBitmap(new Blob([bytes], { type: 'image/jpeg' }));
  const canvas = Object.assign(document.createElement('canvas'), { width: image.width, height: image.height });
  const context = canvas.getContext('2d');
  if (!context || !visualViewport) throw new Problem('outside');
  const { width, height, offsetLeft, offsetTop } = visualViewport;
  const scale = devicePixelRatio * visualViewport.scale;
  // In a picture of anything but the viewport, the boxes would land in the wrong places.
  const misfit = Math.max(Math.abs(image.width / scale - width), Math.abs(image.height / scale - height));
  if (misfit > WIDEST_SCROLLBAR) throw new Problem('outside');

  context.drawImage(image, 0, 0);
  context.scale(scale, scale);
  context.translate(-offsetLeft - BLACKOUT_MARGIN, -offsetTop - BLACKOUT_MARGIN);
  context.fillStyle = '#444';
  for (const [left, top, right, bottom] of boxes) {
    context.fillRect(left, top, right - left + 2 * BLACKOUT_MARGIN, bottom - top + 2 * BLACKOUT_MARGIN);
  }
  return canvas.toDataURL('image/jpeg', 0.6).split(',')[1];
}
