// Rectangles in viewport pixels, and the rectangles that CSS clips to.

/** @typedef {{left: number, top: number, right: number, bottom: number}} Rect */

/** @type {Rect} */
export const NOWHERE = { left: 0, top: 0, right: 0, bottom: 0 };

/** @type {(left: number, top: number, width: number, height: number) => Rect} */
export const rectAt = (left, top, width, height) => ({ left, top, right: left + width, bottom: top + height });
/** @type {(a: Rect, b: Rect) => Rect} */
export const overlap = (a, b) => ({
  left: Math.max(a.left, b.left),
  top: Math.max(a.top, b.top),
  right: Math.min(a.right, b.right),
  bottom: Math.min(a.bottom, b.bottom),
});
/** @type {(a: Rect, b: Rect) => Rect} The smallest rectangle around both. */
export const unionOf = (a, b) => ({
  left: Math.min(a.left, b.left),
  top: Math.min(a.top, b.top),
  right: Math.max(a.right, b.right),
  bottom: Math.max(a.bottom, b.bottom),
});
/** @type {(rect: Rect, origin: number[], across: number, down: number) => Rect} A negative scale mirrors it. */
export function scaledRect({ left, top, right, bottom }, [x, y], across, down) {
  const xs = [left, right].map((side) => x + (side - x) * across);
  const ys = [top, bottom].map((side) => y + (side - y) * down);
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}
/** @type {(rect: Rect, by: number, x?: number, y?: number) => Rect} */
export const grown = ({ left, top, right, bottom }, by, x = 0, y = 0) => ({
  left: left + x - by,
  top: top + y - by,
  right: right + x + by,
  bottom: bottom + y + by,
});
/** @type {(rect: Rect) => number[]} Its left, top, right and bottom, as whole numbers that fit in 32 bits. */
export const sidesOf = ({ left, top, right, bottom }) =>
  [left, top, right, bottom].map((side) => Math.round(clamp(side || 0, -1e9, 1e9)));
/** @type {(rect: Rect, least: number) => boolean} */
export const spans = (rect, least) => rect.right - rect.left >= least && rect.bottom - rect.top >= least;
/** @type {(rect: Rect, x: number, y: number) => boolean} */
export const hasPoint = (rect, x, y) => x >= rect.left && x <= rect.right && y >= rect.top && y <= rect.bottom;
/** @type {(corners: number[][], x: number, y: number) => boolean} For a convex shape, whose corners are in order. */
export function shapeHasPoint(corners, x, y) {
  const sides = corners.map(([ax, ay], i) => {
    const [bx, by] = corners[(i + 1) % corners.length];
    return (bx - ax) * (y - ay) - (by - ay) * (x - ax);
  });
  return sides.every((side) => side >= 0) || sides.every((side) => side <= 0);
}
/** @type {(outer: Rect, inner: Rect, slack: number) => boolean} */
export const encloses = (outer, inner, slack) =>
  inner.left >= outer.left - slack &&
  inner.right <= outer.right + slack &&
  inner.top >= outer.top - slack &&
  inner.bottom <= outer.bottom + slack;
/** @type {(rect: Rect) => [number, number]} */
export const centre = (rect) => [(rect.left + rect.right) / 2, (rect.top + rect.bottom) / 2];
/** @type {(value: number, low: number, high: number) => number} */
export const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
export const viewportRect = () => rectAt(0, 0, innerWidth, innerHeight);

/**
 * The pixels in a computed length such as `50%` or `calc(100% - 8px)`.
 * @param {string} length
 * @param {number} whole What 100% is.
 */
export function pixels(length, whole) {
  const terms = length.replace(/([+-]) /g, '$1').matchAll(/([+-]?[\d.]+(?:e[+-]?\d+)?)(%?)/g);
  return terms.reduce((sum, [, number, percent]) => sum + Number(number) * (percent ? whole / 100 : 1), 0);
}

/** @param {string} list */
export const lengthsIn = (list) => list.match(/calc\([^)]*\)|[+-]?[\d.]\S*/g) ?? [];

/**
 * The corners of a `shape()` that is one outline of straight lines, or null for any other.
 * @param {string} path
 * @param {number[]} size The width and the height of its box.
 */
function cornersOfShape(path, size) {
  const corners = [];
  let corner = [0, 0];
  const commands = /^shape\((?:evenodd |nonzero )?(.*)\)/.exec(path)?.[1] ?? '';
  for (const command of commands.replace(/, close$/, '').split(', ', 1000)) {
    const [, verb, way, rest = ''] = /^(from|[hv]?line) (?:(to|by) )?(.*)/.exec(command) ?? [];
    const axes = verb === 'hline' ? [0] : verb === 'vline' ? [1] : [0, 1];
    const lengths = lengthsIn(rest);
    if (!verb || lengths.length !== axes.length) return null;
    corner = [...corner];
    for (const [place, axis] of axes.entries())
      corner[axis] = pixels(lengths[place], size[axis]) + (way === 'by' ? corner[axis] : 0);
    corners.push(corner);
  }
  return corners;
}

/**
 * The box that a clip or a mask is laid out in.
 * @param {string} value A computed value, which may end with the name of a box.
 * @param {CSSStyleDeclaration} style
 * @param {Rect} border
 * @returns {Rect}
 */
export function referenceBox(value, style, border) {
  const name = /(\w+)-box$/.exec(value)?.[1];
  /** @param {string} side */
  const inset = (side) => {
    const width = (/** @type {string} */ property) => parseFloat(style.getPropertyValue(property)) || 0;
    if (name === 'margin') return -width(`margin-${side}`);
    if (name === 'padding') return width(`border-${side}-width`);
    return name === 'content' ? width(`border-${side}-width`) + width(`padding-${side}`) : 0;
  };
  return {
    left: border.left + inset('left'),
    top: border.top + inset('top'),
    right: border.right - inset('right'),
    bottom: border.bottom - inset('bottom'),
  };
}

/**
 * The corners of a computed `clip-path` from the corner of `box`, or null if it is no polygon.
 * @param {string} path
 * @param {Rect} box
 */
export function polygonOf(path, { left, top, right, bottom }) {
  if (path.startsWith('shape(')) return cornersOfShape(path, [right - left, bottom - top]);
  const corners = /^polygon\((.*)\)/.exec(path)?.[1].split(',').slice(0, 1000);
  const points = corners?.map((corner) =>
    lengthsIn(corner).map((length, axis) => pixels(length, axis ? bottom - top : right - left)),
  );
  return points?.filter((point) => point.length === 2) ?? null;
}

/**
 * The bounds of a polygon, or nothing if it has no area.
 * @param {number[][]} points
 * @param {Rect} box
 */
function polygonBounds(points, box) {
  const fan = points.slice(2).map(([x, y], i) => {
    const [[ax, ay], [bx, by]] = [points[0], points[i + 1]];
    return Math.abs((bx - ax) * (y - ay) - (x - ax) * (by - ay)) / 2;
  });
  if (fan.reduce((sum, area) => sum + area, 0) < 16) return NOWHERE;
  const [xs, ys] = [points.map(([x]) => x + box.left), points.map(([, y]) => y + box.top)];
  return { left: Math.min(...xs), top: Math.min(...ys), right: Math.max(...xs), bottom: Math.max(...ys) };
}

/**
 * The bounds of a computed `clip-path`, or null where they cannot be told.
 * @param {string} path
 * @param {Element} element
 * @param {Rect} box Its reference box.
 * @returns {Rect | null}
 */
export function clipPathBounds(path, element, box) {
  if (/^(content|padding|border|margin)-box$/.test(path)) return box;
  const [, shape, inside = ''] = /^(\w+)\((.*)\)/.exec(path) ?? [];
  const size = [box.right - box.left, box.bottom - box.top];
  if (shape === 'inset') {
    const [top = '0', right = top, bottom = top, left = right] = lengthsIn(inside.split('round')[0]);
    return {
      left: box.left + pixels(left, size[0]),
      top: box.top + pixels(top, size[1]),
      right: box.right - pixels(right, size[0]),
      bottom: box.bottom - pixels(bottom, size[1]),
    };
  }
  if (shape === 'circle' || shape === 'ellipse') {
    const [radii, at = '50% 50%'] = inside.split('at ');
    const [across = '', down = across] = lengthsIn(radii);
    if (!across) return null;
    const wholes = shape === 'circle' ? size.map(() => Math.hypot(...size) / Math.SQRT2) : size;
    const [x, y] = lengthsIn(at).map((length, axis) => pixels(length, size[axis]));
    const [rx, ry] = [pixels(across, wholes[0]), pixels(down, wholes[1])];
    return rectAt(box.left + x - rx, box.top + y - ry, 2 * rx, 2 * ry);
  }
  const points = polygonOf(path, box);
  if (points) return polygonBounds(points, box);
  if (shape === 'path') {
    const outline = new Path2D(/"(.*)"/.exec(inside)?.[1] ?? '');
    const canvas = new OffscreenCanvas(1, 1).getContext('2d');
    const grid = Array.from({ length: 100 }, (_, i) => [((i % 10) + 0.5) / 10, (Math.floor(i / 10) + 0.5) / 10]);
    return grid.some(([x, y]) => canvas?.isPointInPath(outline, x * size[0], y * size[1])) ? null : NOWHERE;
  }
  if (shape === 'url') {
    const root = /** @type {Document | ShadowRoot} */ (element.getRootNode());
    const clipper = root.getElementById(/#(.*)"/.exec(inside)?.[1] ?? '');
    if (!(clipper instanceof SVGClipPathElement) || getComputedStyle(clipper).display === 'none') return null;
    const least = clipper.getAttribute('clipPathUnits') === 'objectBoundingBox' ? 0.02 : 2;
    const parts = [...clipper.children].filter((part) => part instanceof SVGGraphicsElement);
    return parts.some((part) => Math.min(part.getBBox().width, part.getBBox().height) > least) ? null : NOWHERE;
  }
  return null;
}

/**
 * The bounds of a computed `clip`.
 * @param {string} clip
 * @param {Rect} box
 * @returns {Rect}
 */
export function clipBounds(clip, box) {
  const [top, right, bottom, left] = clip.slice(5).split(',').map(parseFloat);
  return {
    left: box.left + (left || 0),
    top: box.top + (top || 0),
    right: Number.isNaN(right) ? box.right : box.left + right,
    bottom: Number.isNaN(bottom) ? box.bottom : box.top + bottom,
  };
}

/** @type {(a: Rect, b: Rect) => boolean} */
export const isSameRect = (a, b) =>
  a.left === b.left && a.top === b.top && a.right === b.right && a.bottom === b.bottom;
