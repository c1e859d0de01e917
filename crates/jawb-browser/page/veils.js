// What differs from place to place in a box: a gradient's colour, and how much a mask or a clip lets through.

import { coloursIn, parseColour } from './colour.js';
import { centre, clamp, pixels, polygonOf } from './geometry.js';

/** @typedef {import('./colour.js').Colour} Colour */
/** @typedef {import('./geometry.js').Rect} Rect */
/** How much shows at a place, from 0 to 1. @typedef {(x: number, y: number) => number} Veil */

/** @type {Record<string, number>} */
const SIDES = { 'to top': 0, 'to right': 90, 'to bottom': 180, 'to left': 270 };

/**
 * The colour at each place of one linear gradient that fills `rect`, or null for any other image.
 * @param {string} image
 * @param {Rect} rect
 * @param {string} [filter]
 * @returns {((x: number, y: number) => Colour) | null}
 */
export function gradientOf(image, rect, filter) {
  const [, way = 'to bottom', list] =
    /^linear-gradient\((?:(to \w+|[-\d.]+deg), )?((?:rgba?\([^()]*\)(?: [-\d.]+(?:px|%))?(?:, )?)+)\)$/.exec(image) ??
    [];
  if (!list) return null;
  const angle = ((SIDES[way] ?? parseFloat(way)) * Math.PI) / 180;
  const [across, down] = [Math.sin(angle), -Math.cos(angle)];
  const length = Math.abs((rect.right - rect.left) * across) + Math.abs((rect.bottom - rect.top) * down);
  const stops = [...list.matchAll(/(rgba?\([^)]*\))(?: ([^,]+))?/g)].map(([, css, at], i, all) => ({
    colour: parseColour(css, filter),
    at: at ? pixels(at, length) : i === 0 ? 0 : i === all.length - 1 ? length : NaN,
  }));
  stops.forEach((stop, i) => {
    const [last, next] = [stops[i - 1]?.at ?? -Infinity, stops.findIndex(({ at }, j) => j >= i && !Number.isNaN(at))];
    stop.at = Math.max(last, next === i ? stop.at : last + (stops[next].at - last) / (next - i + 1));
  });
  const [cx, cy] = centre(rect);
  return (x, y) => {
    const at = (x - cx) * across + (y - cy) * down + length / 2;
    const [from, to] = [stops.findLast((stop) => stop.at <= at) ?? stops[0], stops.find((stop) => stop.at > at)];
    if (!to || to === from) return from.colour;
    const share = clamp((at - from.at) / (to.at - from.at), 0, 1);
    const [a, b] = [from.colour[3] * (1 - share), to.colour[3] * share];
    /** @param {number} i */
    const mix = (i) => (from.colour[i] * a + to.colour[i] * b) / (a + b || 1);
    return [mix(0), mix(1), mix(2), a + b];
  };
}

/** @param {Colour} colour @param {CSSStyleDeclaration} style How much a mask of that colour lets through. */
function strengthOf([red, green, blue, alpha], style) {
  return style.maskMode === 'luminance' ? (alpha * (0.21 * red + 0.72 * green + 0.07 * blue)) / 255 : alpha;
}

/** @param {CSSStyleDeclaration} style The most that its mask of gradients lets through anywhere. */
export function maskOpacity(style) {
  const isEmpty = style.maskSize.split(', ').every((size) => /(^| )0(px|%)( |$)/.test(size));
  return isEmpty ? 0 : Math.max(0, ...coloursIn(style.maskImage).map((colour) => strengthOf(colour, style)));
}

/**
 * @param {CSSStyleDeclaration} style
 * @param {Rect} rect
 * @returns {Veil | null}
 */
export function maskVeil(style, rect) {
  const gradient = style.maskSize === 'auto' ? gradientOf(style.maskImage, rect) : null;
  return gradient && ((x, y) => strengthOf(gradient(x, y), style));
}

/**
 * @param {string} path A computed `clip-path`.
 * @param {Rect} rect
 * @returns {Veil | null}
 */
export function clipVeil(path, rect) {
  const points = polygonOf(path, rect);
  if (!points) return null;
  return (x, y) => {
    [x, y] = [x - rect.left, y - rect.top];
    let turns = 0;
    points.forEach(([ax, ay], i) => {
      const [bx, by] = points[(i + 1) % points.length];
      if (ay <= y !== by <= y && x < ax + ((y - ay) * (bx - ax)) / (by - ay)) turns += Math.sign(by - ay);
    });
    return Number(path.includes('evenodd') ? turns % 2 !== 0 : turns !== 0);
  };
}
