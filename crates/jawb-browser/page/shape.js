// A box as it is drawn: turned, scaled and with round corners.

import { centre, lengthsIn, pixels, rectAt, scaledRect } from './geometry.js';

/** @typedef {import('./box.js').Box} Box */
/** @typedef {import('./geometry.js').Rect} Rect */

const UNCHANGED = new DOMMatrix();
/** @type {WeakMap<Box, DOMMatrix>} */
const matrices = new WeakMap();

/** @param {DOMMatrix} matrix Whether it turns or slants a box. */
const turns = ({ b, c }) => Math.abs(b) + Math.abs(c) > 0.001;

/** @param {Pick<Box, 'style' | 'display'>} box What it adds to the transforms around it, or null. */
function ownMatrix({ style, display }) {
  if (display === 'inline' || display === 'contents') return null;
  const { transform, rotate, scale, zoom } = style;
  if (transform === 'none' && rotate === 'none' && scale === 'none' && zoom === '1') return null;
  const [across = 1, down = across] = scale === 'none' ? [] : scale.split(' ').map(Number);
  return new DOMMatrix()
    .rotate(parseFloat(rotate) || 0)
    .scale(across, down)
    .scale(Number(zoom) || 1)
    .multiply(new DOMMatrix(transform === 'none' ? undefined : transform));
}

/**
 * Whether a box's own transforms turn its back to the viewer.
 * @param {string} transform
 * @param {string} rotate Such as `y 180deg` or `1 1 0 180deg`. An angle alone turns it within its plane.
 */
export function turnsOver(transform, rotate) {
  if (!transform.startsWith('matrix3d') && !rotate.includes(' ')) return false;
  const words = rotate.replace('x ', '1 0 0 ').replace('y ', '0 1 0 ').split(' ').map(parseFloat);
  const turned = words.length === 4 ? new DOMMatrix().rotateAxisAngle(...words) : UNCHANGED;
  return turned.multiply(new DOMMatrix(transform)).m33 < 0;
}

/**
 * Where an `svg` inside another shows its content. Its own bounds are those of that content.
 * @param {SVGSVGElement} svg
 * @returns {Rect | null}
 */
export function innerViewport(svg) {
  const matrix = svg.ownerSVGElement && svg.parentNode instanceof SVGGraphicsElement && svg.parentNode.getScreenCTM();
  if (!matrix || turns(matrix)) return null;
  const [x, y, width, height] = [svg.x, svg.y, svg.width, svg.height].map(({ animVal }) => animVal.value);
  const { left, top, right, bottom } = scaledRect(rectAt(x, y, width, height), [0, 0], matrix.a, matrix.d);
  return rectAt(left + matrix.e, top + matrix.f, right - left, bottom - top);
}

/** @param {Box} box Its own transforms, and those of its ancestors. */
function matrixOf(box) {
  const unknown = [];
  let /** @type {Box | null} */ up = box;
  for (; up && !matrices.has(up); up = up.topLayer ? null : up.parent) unknown.push(up);
  let matrix = (up && matrices.get(up)) ?? UNCHANGED;
  for (const each of unknown.reverse()) {
    const own = ownMatrix(each);
    if (own) matrix = matrix.multiply(own);
    matrices.set(each, matrix);
  }
  return matrix;
}

/**
 * Whether a place within the bounds of a block is also in its shape.
 * @param {Box} box
 * @param {number} x
 * @param {number} y
 */
export function isInBlock(box, x, y) {
  const matrix = matrixOf(box);
  const isTurned = turns(matrix);
  const { borderRadius } = box.style;
  if (!isTurned && borderRadius === '0px') return true;
  const { offsetWidth: width, offsetHeight: height } = /** @type {HTMLElement} */ (box.element);
  if (!width) return true;
  // The bounds of an upright box show its scale whatever the cause, which may also be an SVG picture around it.
  const { a, b, c, d } = isTurned
    ? matrix.inverse()
    : { a: width / box.rect.width, b: 0, c: 0, d: height / box.rect.height };
  const [middleX, middleY] = centre(box.rect);
  const across = Math.abs(a * (x - middleX) + c * (y - middleY));
  const down = Math.abs(b * (x - middleX) + d * (y - middleY));
  if (isTurned && (across > width / 2 || down > height / 2)) return false;
  const radius = parseFloat(borderRadius);
  if (!radius) return true;
  const [radiusX, radiusY] = borderRadius.endsWith('%')
    ? [width, height].map((side) => (side * Math.min(radius, 50)) / 100)
    : Array(2).fill(Math.min(radius, width / 2, height / 2));
  const intoCornerX = Math.max(0, across - width / 2 + radiusX) / radiusX;
  const intoCornerY = Math.max(0, down - height / 2 + radiusY) / radiusY;
  return !(Math.hypot(intoCornerX, intoCornerY) > 1);
}

/** A box as its own styles measure it, before it is scaled or mirrored. A box that is turned counts as unscaled. */
export class Unscaled {
  #across = 1;
  #down = 1;
  #middle;

  /** @param {Box} box */
  constructor(box) {
    const matrix = matrixOf(box);
    this.isTurned = turns(matrix);
    if (!this.isTurned && matrix.a && matrix.d) {
      this.#across = matrix.a;
      this.#down = matrix.d;
    }
    this.#middle = centre(box.rect);
    this.width = box.rect.width / Math.abs(this.#across);
    this.height = box.rect.height / Math.abs(this.#down);
    /** Its border box. Its middle is where the middle is drawn. */
    this.rect = rectAt(this.#middle[0] - this.width / 2, this.#middle[1] - this.height / 2, this.width, this.height);
  }

  /** @param {Rect} rect Where that is drawn. */
  toScreen(rect) {
    return scaledRect(rect, this.#middle, this.#across, this.#down);
  }

  /** @param {number} x @param {number} y @returns {[number, number]} */
  fromScreen(x, y) {
    const [middleX, middleY] = this.#middle;
    return [middleX + (x - middleX) / this.#across, middleY + (y - middleY) / this.#down];
  }
}

/**
 * Where a pseudo-element's own transforms put its box, or null if they turn it.
 * @param {Rect} rect
 * @param {CSSStyleDeclaration} style
 */
export function transformedRect(rect, style) {
  const matrix = ownMatrix({ style, display: 'block' }) ?? UNCHANGED;
  if (turns(matrix) || !matrix.is2D) return null;
  const [originX, originY] = style.transformOrigin.split(' ').map(parseFloat);
  const { left, top, right, bottom } = scaledRect(rect, [rect.left + originX, rect.top + originY], matrix.a, matrix.d);
  const [across = '0', down = '0'] = lengthsIn(style.translate);
  const shiftX = matrix.e + pixels(across, rect.right - rect.left);
  const shiftY = matrix.f + pixels(down, rect.bottom - rect.top);
  return rectAt(left + shiftX, top + shiftY, right - left, bottom - top);
}
