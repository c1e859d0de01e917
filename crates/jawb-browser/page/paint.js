// What is painted under and over a place, by CSS's painting order.

import { CLEAR, blend, coloursIn, drawnPixel, parseColour } from './colour.js';
import { contentRectOf, contentStyleOf } from './details.js';
import { attribute, childCount, childElements } from './dom.js';
import { edgesOf } from './edges.js';
import { clamp, hasPoint, overlap, rectAt, spans } from './geometry.js';
import { pictureOf, route } from './pictures.js';
import { Unscaled, isInBlock, transformedRect } from './shape.js';
import { gradientOf } from './veils.js';

/** @typedef {import('./box.js').Box} Box */
/** @typedef {import('./box.js').Plane} Plane */
/** @typedef {import('./colour.js').Colour} Colour */
/** @typedef {import('./geometry.js').Rect} Rect */

/** What has a place in the painting order. @typedef {Pick<Box, 'parent' | 'depth' | 'element' | 'style' | 'stacks' | 'position' | 'topLayer'> & {pseudo?: string, layers?: Ordered[], zIndex?: number}} Ordered */

/**
 * A background, a picture or a shape.
 * @typedef {object} Paint
 * @property {Box} box
 * @property {Ordered} order
 * @property {Rect} rect
 * @property {number} opacity
 * @property {Colour} colour
 * @property {boolean} [edge] Whether it is a border, a shadow or an outline.
 * @property {boolean} [outline] An outline is painted after the text of its layer.
 * @property {number} [frost] By how many pixels it blurs what is under it.
 * @property {string} image A computed `background-image`, or `picture` for an image, a video or a canvas.
 */

const PICTURES = new Set(['img', 'video', 'canvas', 'iframe', 'object', 'embed', 'image']);
const SHAPES = new Set(['rect', 'circle', 'ellipse', 'path', 'polygon']);
const STRIP = 256;
const MOST_STRIPS = 64;

/** @param {Ordered} box */
const isLayer = (box) => box.stacks || box.position !== 'static';

/**
 * The layer that `box` is painted with, after the stacking contexts around that.
 * @param {Ordered} box
 */
function layersOf(box) {
  if (box.layers) return box.layers;
  const layers = [];
  for (let /** @type {Ordered | null} */ up = box; up?.parent; up = up.parent) {
    if (layers.length ? up.stacks : isLayer(up)) layers.push(up);
    if (up.topLayer) break;
  }
  return (box.layers = layers.reverse());
}

/** @type {(a: Ordered, b: Ordered) => boolean} Whether `a` comes after `b` in the tree. */
const follows = (a, b) => {
  const deeper = a.depth > b.depth;
  while (a.depth > b.depth && a.parent) a = a.parent;
  while (b.depth > a.depth && b.parent) b = b.parent;
  if (a === b) return deeper;
  while (a.parent !== b.parent && a.parent && b.parent) [a, b] = [a.parent, b.parent];
  if (a.pseudo || b.pseudo) return a.pseudo === '::after' || b.pseudo === '::before';
  return Boolean(b.element.compareDocumentPosition(a.element) & Node.DOCUMENT_POSITION_FOLLOWING);
};

/** @param {Ordered | undefined} layer What is in no layer lies between the negative z-indexes and zero. */
function heightOf(layer) {
  if (!layer) return -0.5;
  if (layer.topLayer) return Infinity;
  return (layer.zIndex ??= parseInt(layer.style.zIndex) || 0);
}

/**
 * Whether the layer of `a` is over that of `b`, or null when they share one.
 * @param {Ordered} a
 * @param {Ordered} b
 */
function layerIsOver(a, b) {
  const [ours, theirs] = [layersOf(a), layersOf(b)];
  let i = 0;
  while (i < ours.length && ours[i] === theirs[i]) i++;
  if (!ours[i] && !theirs[i]) return null;
  const mine = heightOf(ours[i]);
  const other = heightOf(theirs[i]);
  return mine === other ? follows(ours[i], theirs[i]) : mine > other;
}

/** @type {(a: Ordered, b: Ordered) => boolean} Whether the background of `a` is over that of `b`. */
export const paintsOver = (a, b) => {
  // A stacking context's own background is under all that is in it.
  for (const [inner, outer] of [
    [a, b],
    [b, a],
  ]) {
    let /** @type {Ordered | null} */ up = inner;
    while (outer.stacks && up && up.depth > outer.depth) up = up.parent;
    if (outer.stacks && up === outer) return inner === a;
  }
  return layerIsOver(a, b) ?? follows(a, b);
};

/** @type {(paint: Paint, box: Box) => boolean} Whether `paint` is over the text of `box`. */
export const isOverText = (paint, box) => {
  if (paint.outline) return layerIsOver(paint.order, box) ?? true;
  let /** @type {Box | null} */ up = box;
  while (up && up.depth > paint.order.depth) up = up.parent;
  // The body's background is the canvas's, which is under everything.
  if (up === paint.order) return box.sunk && !up.stacks && up.depth > 1 && !up.sunk && layerIsOver(up, box) === true;
  const over = layerIsOver(paint.order, box);
  if (over !== null) return over;
  // In one layer, block backgrounds are under all text. Pictures, inlines, and flex and grid items go in tree order.
  const { display, parent } = paint.box;
  const atomic = paint.image === 'picture' || display.startsWith('inline') || /flex|grid/.test(parent?.display ?? '');
  return atomic && follows(paint.order, box);
};

/**
 * The colours that a picture has at a place: one where its pixels can be read, and otherwise none.
 * @param {Paint} paint
 * @param {number} x
 * @param {number} y
 * @returns {Colour[]}
 */
function pictureColours({ box }, x, y) {
  const { element, rect } = box;
  if (!(element instanceof HTMLImageElement || element instanceof HTMLCanvasElement)) return [];
  if (element instanceof HTMLImageElement && !element.naturalWidth) return [];
  try {
    // A patch, not a pixel: one white pixel of a photograph hides nothing.
    return [-12, 0, 12].map((shift) => {
      const left = clamp(x + shift - rect.left, 0, rect.width - 1);
      return drawnPixel((canvas) => canvas.drawImage(element, -left, rect.top - y, rect.width, rect.height));
    });
  } catch {
    return [];
  }
}

/** @type {(paint: Paint, x: number, y: number) => boolean} Whether a place is in its shape, and not only in its bounds. */
const isInShape = ({ box, order }, x, y) => order !== box || box.display === 'inline' || isInBlock(box, x, y);

/** @type {(paint: Paint, x: number, y: number) => Colour[]} The colour of a gradient at a place, or else all that it names. */
const stopsAt = ({ box, order, image }, x, y) => {
  const fills = order === box && box.display !== 'inline' && box.style.backgroundSize === 'auto' && box.depth > 1;
  if (!fills || box.style.backgroundAttachment !== 'scroll') return coloursIn(image, box.filter);
  const unscaled = new Unscaled(box);
  const gradient = unscaled.isTurned ? null : gradientOf(image, unscaled.rect, box.filter);
  return gradient ? [gradient(...unscaled.fromScreen(x, y))] : coloursIn(image, box.filter);
};

/** @type {(paint: Paint, x: number, y: number) => number} How much of what is under a plain colour shows through it. */
export const seenThrough = (paint, x, y) =>
  paint.colour[3] && paint.order.style.mixBlendMode === 'normal' && isInShape(paint, x, y)
    ? 1 - paint.colour[3] * paint.opacity * paint.box.shownAt(paint.box.space.plane, x, y)
    : 1;

/** @type {(paint: Paint, x: number, y: number) => boolean} */
export const isOpaqueAt = (paint, x, y) => {
  /** @param {Colour} colour */
  const solid = (colour) => colour[3] * paint.opacity >= 0.92;
  if (!solid(paint.colour) && (paint.image === 'none' || paint.opacity < 0.92)) return false;
  if (paint.box.shownAt(paint.box.space.plane, x, y) < 0.92) return false;
  if (!paint.edge && !isInShape(paint, x, y)) return false;
  if (solid(paint.colour)) return paint.order.style.mixBlendMode === 'normal';
  const { element, tag } = paint.box;
  if (paint.image !== 'picture' && !paint.image.includes('url(')) return stopsAt(paint, x, y).every(solid);
  const colours = paint.image === 'picture' ? pictureColours(paint, x, y) : [];
  if (colours.length) return colours.every(solid);
  const look = pictureOf(paint);
  if (look) return look.opaque;
  // A picture that was not fetched is taken to hide what it lies over.
  if (route.scriptless && tag === 'img') return true;
  // Pixels that cannot be read count as opaque only in a format that has no transparency.
  const source = element instanceof HTMLImageElement && element.naturalWidth ? element.currentSrc : paint.image;
  return tag === 'video' || /\.jpe?g\b|image\/jpeg/i.test(source);
};

/**
 * The colours that show at a place through `paints`, the lowest first, or null where a picture leaves them unknown.
 * @param {Paint[]} paints
 * @param {Colour[] | null} backdrop
 * @param {[number, number]} [place]
 */
export function composite(paints, backdrop, place) {
  let colours = backdrop;
  for (const paint of paints) {
    const { colour, image, opacity, box } = paint;
    const pictured = image === 'picture' || image.includes('url(');
    const flat = pictured && !box.filter ? pictureOf(paint)?.flat : null;
    const stops = flat
      ? [flat]
      : image === 'none'
        ? []
        : place
          ? stopsAt(paint, ...place)
          : coloursIn(image, box.filter);
    colours = colour[3] * opacity > 0.98 ? [colour] : (colours?.map((under) => blend(colour, opacity, under)) ?? null);
    if (pictured && !flat) colours = null;
    else if (stops.length) {
      const under = colours ?? (stops.every((stop) => stop[3] * opacity > 0.98) ? [CLEAR] : null);
      colours = under?.flatMap((below) => stops.map((stop) => blend(stop, opacity, below))).slice(0, 32) ?? null;
    }
  }
  return colours;
}

/**
 * Whether a cover is one that a person expects to go away: a dialog, a menu, or a fixed banner with a control.
 * @param {Paint} paint
 */
export function isTransient({ box }) {
  for (let /** @type {Box | null} */ up = box; up; up = up.parent) {
    const role = attribute(up.element, 'role') ?? '';
    // A library's popup is often a painted box around the list that has the role.
    const list = up.position !== 'static' && childCount(up.element) === 1 && childElements(up.element)[0];
    if (list && /^(menu|listbox)$/.test(attribute(list, 'role') ?? '')) return true;
    if (up.topLayer || up.tag === 'dialog' || /^(alertdialog|dialog|menu|listbox|tooltip)$/.test(role)) return true;
    if (up.position === 'fixed' && up.element.querySelector('a[href], button, input, [role=button], iframe'))
      return true;
  }
  return false;
}

/** Every paint that has been found, by plane and by strip of the page. */
export class Paints {
  /** @type {Map<Plane, Map<number, Paint[]>>} */
  #planes = new Map();
  /** What each box that has been added paints. @type {Map<Box, Paint[]>} */
  #known = new Map();

  /**
   * Notes what `box` paints.
   * @param {Box} box
   */
  add(box) {
    if (this.#known.has(box) || box.display === 'contents') return;
    this.#known.set(box, []);
    const { style, element } = box;
    const shape = SHAPES.has(box.tag) && element instanceof SVGElement;
    const css = shape ? style.fill : style.backgroundColor;
    const colour = css.startsWith('url') || css === 'none' ? CLEAR : parseColour(css, box.filter);
    const image = PICTURES.has(box.tag) || css.startsWith('url') ? 'picture' : style.backgroundImage;
    if ((colour[3] > 0 || image !== 'none') && style.visibility === 'visible' && style.backgroundClip !== 'text') {
      // A path fills only part of its bounds, so it may be a background but is never sure to be a cover.
      const opacity = box.opacity * (shape ? Number(style.fillOpacity) * (box.tag === 'rect' ? 1 : 0.9) : 1);
      const rects = box.display === 'inline' && !shape ? [...element.getClientRects()] : [box.rect];
      for (const rect of rects) this.#put(box.space, { box, order: box, rect, opacity, colour, image });
    }
    if (box.display !== 'inline') this.#addInnerGrounds(box);
    const frame =
      box.position !== 'static' ? box : box.display !== 'inline' && box.parent?.position !== 'static' && box.parent;
    if (frame && (frame === box || childCount(frame.element) < 8))
      for (const pseudo of ['::before', '::after']) this.#addPseudo(box, frame, pseudo);
    if (box.position === 'absolute') {
      const frost = Number(/blur\(([\d.]+)/.exec(style.backdropFilter)?.[1]);
      if (frost && box.opacity > 0.92 && style.visibility === 'visible')
        this.#put(box.space, { box, order: box, rect: box.rect, opacity: 1, colour: CLEAR, image: 'none', frost });
    }
    for (const { rect, css, outline } of edgesOf(box)) {
      const colour = parseColour(css, box.filter);
      const paint = { box, order: box, rect, opacity: box.opacity, colour, image: 'none', edge: true, outline };
      if (style.visibility === 'visible') this.#put(box.space, paint);
    }
  }

  /** @param {Box} box Notes what lies between its background and its text: a filled border image, or the content of a `details`. */
  #addInnerGrounds(box) {
    const { style, opacity } = box;
    if (
      style.borderImageSource !== 'none' &&
      style.borderImageSlice.includes('fill') &&
      style.visibility === 'visible'
    ) {
      const image = style.borderImageSource;
      this.#put(box.space, { box, order: box, rect: box.rect, opacity, colour: CLEAR, image });
    }
    if (box.tag !== 'details' || box.folds) return;
    const colour = parseColour(contentStyleOf(box.element).backgroundColor || 'transparent', box.filter);
    if (colour[3]) this.#put(box.space, { box, order: box, rect: contentRectOf(box), opacity, colour, image: 'none' });
  }

  /** @param {Box} box @param {Box} frame What it is placed in. @param {string} pseudo */
  #addPseudo(box, frame, pseudo) {
    const style = getComputedStyle(box.element, pseudo);
    if (style.content === 'none' || style.position !== 'absolute' || style.display === 'none') return;
    const [colour, image] = [parseColour(style.backgroundColor, box.filter), style.backgroundImage];
    if ((colour[3] === 0 && image === 'none') || style.visibility !== 'visible') return;
    const [left, top, width, height] = [style.left, style.top, style.width, style.height].map(parseFloat);
    const unscaled = new Unscaled(frame);
    const laidOut = rectAt(unscaled.rect.left + left, unscaled.rect.top + top, width, height);
    const transformed = transformedRect(laidOut, style);
    const rect = unscaled.toScreen(transformed ?? laidOut);
    // The shape of one that is turned, masked or clipped is not worked out, so it is never sure to be a cover.
    // Nor is that of a round one that has been transformed, such as a ripple.
    const isRipple = style.borderRadius !== '0px' && (style.transform !== 'none' || style.scale !== 'none');
    const sure = transformed !== null && !isRipple && style.maskImage === 'none' && style.clipPath === 'none';
    const opacity = box.opacity * Number(style.opacity) * (sure ? 1 : 0.5);
    const { element } = box;
    const stacks = style.zIndex !== 'auto';
    const order = {
      parent: box,
      depth: box.depth + 1,
      element,
      style,
      stacks,
      position: 'absolute',
      topLayer: false,
      pseudo,
    };
    this.#put(box.flow, { box, order, rect, opacity, colour, image });
  }

  /** @param {import('./box.js').Space} space @param {Paint} paint */
  #put({ clip, plane }, paint) {
    paint.rect = overlap(paint.rect, clip);
    if (!spans(paint.rect, 3)) return;
    this.#known.get(paint.box)?.push(paint);
    const strips = this.#planes.get(plane) ?? new Map();
    this.#planes.set(plane, strips);
    const [first, last] = [Math.floor(paint.rect.top / STRIP), Math.floor(paint.rect.bottom / STRIP)];
    // Very tall paints share one list, so that a page's height costs nothing.
    const places = last - first > MOST_STRIPS ? [NaN] : Array.from({ length: last - first + 1 }, (_, i) => first + i);
    for (const strip of places) {
      if (!strips.has(strip)) strips.set(strip, []);
      strips.get(strip).push(paint);
    }
  }

  /** @param {Box[]} boxes */
  of(boxes) {
    return boxes.flatMap((box) => this.#known.get(box) ?? []);
  }

  /** @param {Box[]} boxes Forgets their paints, and returns those. */
  remove(boxes) {
    const removed = new Set(this.of(boxes));
    for (const box of boxes) this.#known.delete(box);
    for (const strips of removed.size ? this.#planes.values() : []) {
      for (const [strip, paints] of strips)
        strips.set(
          strip,
          paints.filter((paint) => !removed.has(paint)),
        );
    }
    return [...removed];
  }

  /**
   * The paints of `plane` at a place.
   * @param {Plane} plane
   * @param {number} x
   * @param {number} y
   */
  at(plane, x, y) {
    const strips = this.#planes.get(plane);
    const found = [];
    for (const strip of strips ? [NaN, Math.floor(y / STRIP)] : []) {
      for (const paint of strips?.get(strip) ?? []) if (hasPoint(paint.rect, x, y)) found.push(paint);
    }
    return found;
  }
}
