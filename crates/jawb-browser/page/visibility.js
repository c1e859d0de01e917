// Whether a person could read a piece of text or see a control. Everything that gives the agent page text asks here.

import { FAINTEST } from './box.js';
import { CLEAR, blend, coloursIn, mixed, parseColour, standsOut } from './colour.js';
import { containsNode } from './dom.js';
import { centre, clamp, encloses, overlap, shapeHasPoint, spans } from './geometry.js';
import { withoutPaintedOut } from './highlights.js';
import { composite, isOpaqueAt, isOverText, isTransient, paintsOver, seenThrough } from './paint.js';
import { framing } from './scene.js';
import { isRuledOut, lineGround, lineStyle } from './lines.js';

/** @typedef {import('./box.js').Box} Box */
/** @typedef {import('./box.js').Plane} Plane */
/** @typedef {import('./colour.js').Colour} Colour */
/** @typedef {import('./geometry.js').Rect} Rect */
/** @typedef {import('./paint.js').Paint} Paint */
/** @typedef {import('./scene.js').Scene} Scene */

/**
 * @typedef {object} Sighting
 * @property {string} hidden Why a person could not read it, or ''.
 * @property {string} text What can be read of it. When it is hidden, all of it.
 * @property {Rect[]} lines
 * @property {string} [partly] Why the rest of it could not be read.
 */

/** The height in pixels of a line of five-pixel type. */
const SMALLEST_LINE = 5.5;

const textRange = new Range();

/**
 * The paints at a place in `plane`, and at that place in each plane that it is seen against.
 * @param {Scene} scene
 * @param {Plane} plane
 * @param {number} x
 * @param {number} y
 */
function paintsAround(scene, plane, x, y) {
  const { page, pinned } = scene.roots;
  const found = scene.paints({ top: y, bottom: y }).at(plane, x, y);
  for (let /** @type {Plane | null} */ inner = plane; inner; inner = inner.outer) {
    const { left, top, right, bottom } = inner.port;
    [x, y] = [clamp(x, left + 4, right - 4), clamp(y, top + 4, bottom - 4)];
    const outer = inner.outer ?? (inner.pinned ? page : pinned).plane;
    found.push(...scene.paints({ top: y, bottom: y }).at(outer, x, y));
  }
  return found;
}

/**
 * Whether `paint` stays over a place of `plane` however a person scrolls.
 * @param {Paint} paint
 * @param {Plane} plane
 * @param {number} y
 */
function staysOver({ box, rect }, plane, y) {
  const { port, extent } = plane;
  let sticks = false;
  for (let /** @type {Box | null} */ up = box; up; up = up.parent) sticks ||= up.position === 'sticky';
  if (box.space.plane === plane && !sticks) return true;
  if (plane.pinned && box.space.plane === box.scene.roots.page.plane && !sticks) {
    // The page moves over what is fixed under it, and may end above it.
    const page = box.space.plane;
    return rect.top <= y + page.extent.top - page.port.top && rect.bottom >= y + page.extent.bottom - page.port.bottom;
  }
  const [highest, lowest] = [y - (extent.bottom - port.bottom), y + (port.top - extent.top)];
  return rect.top <= Math.max(highest, port.top) + 4 && rect.bottom >= Math.min(lowest, port.bottom) - 4;
}

/**
 * What is under and over the text of `box` at a place.
 * @param {Scene} scene
 * @param {Box} box
 * @param {number} x
 * @param {number} y
 */
function layersAt(scene, box, x, y) {
  const { plane } = box.flow;
  /** @type {Paint[]} */
  const under = [];
  let through = 1;
  for (const paint of paintsAround(scene, plane, x, y)) {
    if (!isOverText(paint, box)) under.push(paint);
    else if (!staysOver(paint, plane, y) || isTransient(paint)) continue;
    else if (isOpaqueAt(paint, x, y)) through = 0;
    // A modal's backdrop dims or blurs the page, and goes with the modal.
    else if (paint.box.space.plane !== plane || scene.overlay) continue;
    else through *= (paint.frost ?? 0) > parseFloat(box.style.fontSize) / 4 ? 0 : seenThrough(paint, x, y);
  }
  return { under, covered: through < FAINTEST };
}

/** @type {WeakMap<Scene, Colour[] | null>} */
const pageColours = new WeakMap();

/**
 * The colours that `under` adds up to, or null when a picture is among them.
 * @param {Scene} scene
 * @param {Paint[]} under
 * @param {[number, number]} [place]
 */
function backgroundOf(scene, under, place) {
  if (!pageColours.has(scene)) {
    const { canvas, source } = scene.backdrop;
    const [colour, image] = [parseColour(source.style.backgroundColor, source.filter), source.style.backgroundImage];
    pageColours.set(
      scene,
      composite([{ box: source, order: source, rect: source.rect, opacity: 1, colour, image }], canvas),
    );
  }
  under.sort((a, b) => (a.order === b.order ? 0 : paintsOver(a.order, b.order) ? 1 : -1));
  return composite(under, pageColours.get(scene) ?? null, place);
}

/**
 * The colours behind the middle of `box`, for the frame that it holds.
 * @param {Scene} scene
 * @param {Box} box
 */
export function coloursBehind(scene, box) {
  const { under } = layersAt(scene, box, ...centre(box.rect));
  return backgroundOf(
    scene,
    under.map((paint) => (paint.box === box ? { ...paint, image: 'none' } : paint)),
  );
}

/**
 * Whether `ink` on `fill` can be made out in `box`.
 * @param {Scene} scene
 * @param {Box} box
 * @param {Colour} ink
 * @param {Colour} fill
 * @param {Rect} [place] It is judged in the middle of this.
 */
export function inkShows(scene, box, ink, fill, place = box.rect) {
  const behind = backgroundOf(scene, layersAt(scene, box, ...centre(place)).under);
  const grounds = fill[3] === 1 ? [fill] : behind?.map((ground) => blend(fill, 1, ground));
  return grounds?.some((ground) => standsOut(blend(ink, box.opacity, ground), ground)) ?? true;
}

/**
 * The colours that the text of `box` is drawn in, or null when a picture fills it.
 * @param {Box} box
 * @param {boolean} all Whether to look past its fill, at its outline and shadow.
 * @param {number} y
 * @returns {Colour[] | null}
 */
function inksOf(box, all, y) {
  const { filter } = box;
  const style = lineStyle(box, y);
  if (box.element instanceof SVGElement) {
    const strokes = [
      [style.fill, style.fillOpacity],
      [parseFloat(style.strokeWidth) === 0 ? 'none' : style.stroke, style.strokeOpacity],
    ].filter(([css]) => css !== 'none');
    if (strokes.some(([css]) => css.startsWith('url'))) return null;
    return strokes.map(([css, opacity]) => {
      const [red, green, blue, alpha] = parseColour(css, filter);
      return [red, green, blue, alpha * Number(opacity)];
    });
  }
  const inks = [parseColour(style.webkitTextFillColor, filter)];
  if (!all) return inks;
  if (parseFloat(style.webkitTextStrokeWidth) > 0) inks.push(parseColour(style.webkitTextStrokeColor, filter));
  for (const shadow of style.textShadow.split(/,(?![^(]*\))/)) {
    const [across, down, blur] = (shadow.match(/-?[\d.]+(?=px)/g) ?? []).map(Number);
    if (Math.max(Math.abs(across), Math.abs(down)) < 100 && blur < parseFloat(style.fontSize) / 2)
      inks.push(...coloursIn(shadow, filter));
  }
  for (let /** @type {Box | null} */ up = box; up; up = up.parent) {
    if (!up.style.backgroundClip.includes('text')) continue;
    if (up.style.backgroundImage.includes('url(')) return null;
    inks.push(parseColour(up.style.backgroundColor, filter), ...coloursIn(up.style.backgroundImage, filter));
  }
  return inks;
}

/**
 * Whether something that is not among the known paints may give the text of `box` a ground to stand out on.
 * @param {Box} box
 * @param {(colour: Colour) => boolean} contrasts
 */
function hasOtherGround(box, contrasts) {
  for (let /** @type {Box | null} */ up = box, steps = 0; up && steps < 8; up = up.parent, steps++) {
    const { boxShadow, borderImageSource, mixBlendMode, backdropFilter } = up.style;
    if (/difference|exclusion/.test(mixBlendMode) || /invert|brightness/.test(backdropFilter)) return true;
    // Where a soft inset shadow gives way to the ground is not worked out.
    const soft = boxShadow.match(/\w+\([^)]*\) \S+ \S+ ([2-9]\d|\d{3,})\S* \S+ inset/g) ?? [];
    if (
      coloursIn(soft.join()).some(contrasts) ||
      (up.display === 'inline' && borderImageSource !== 'none' && up.style.borderImageSlice.includes('fill'))
    )
      return true;
    for (const pseudo of ['::before', '::after']) {
      const style = getComputedStyle(up.element, pseudo);
      if (style.content === 'none' || !/absolute|fixed/.test(style.position) || parseFloat(style.height) < 8) continue;
      const colours = [parseColour(style.backgroundColor), ...coloursIn(style.backgroundImage)];
      if (style.backgroundImage.includes('url(') || colours.some(contrasts)) return true;
    }
    if (parseColour(up.style.backgroundColor)[3] === 1) break;
  }
  return false;
}

/**
 * Whether a place lies in a corner of a turned frame that the page around it cuts off, and cannot be scrolled out of it.
 * @param {Scene} scene
 * @param {number} x
 * @param {number} y
 */
function isInCutCorner(scene, x, y) {
  if (!framing.corners) return false;
  const { port, extent } = scene.roots.page.plane;
  const [highest, lowest] = [y - (extent.bottom - port.bottom), y + (port.top - extent.top)];
  const heights = [y, clamp(centre(framing.shown ?? port)[1], highest, lowest)];
  return !heights.some((height) => shapeHasPoint(framing.corners ?? [], x, height));
}

/**
 * Why the text of `box` cannot be made out at a place, or ''.
 * @param {Scene} scene
 * @param {Box} box
 * @param {number} x
 * @param {number} y
 */
function hiddenAt(scene, box, x, y) {
  const { under, covered } = layersAt(scene, box, x, y);
  if (covered) return 'covered';
  if (box.shownAt(box.flow.plane, x, y) * box.opacity < FAINTEST || isInCutCorner(scene, x, y)) return 'clipped';
  const [behind, own] = [backgroundOf(scene, under, [x, y]), lineGround(box, y)];
  const blended = own[3] ? behind?.map((ground) => blend(own, box.opacity, ground)) : behind;
  const grounds = own[3] * box.opacity === 1 ? [own] : blended;
  /** @type {(ink: Colour, ground: Colour) => boolean} */
  const reads = (ink, ground) => standsOut(blend(mixed(ink, ground, box.mixing), box.opacity, ground), ground);
  /** @param {Colour} ink */
  const shows = (ink) => ink[3] * box.opacity >= FAINTEST && (!grounds || grounds.some((ground) => reads(ink, ground)));
  if (inksOf(box, false, y)?.some(shows)) return '';
  const inks = inksOf(box, true, y);
  if (!inks || inks.some(shows)) return '';
  if (inks.every((ink) => ink[3] * box.opacity < FAINTEST)) return 'transparent';
  const lands = (/** @type {Colour} */ ground) => ground[3] > 0.3 && inks.some((ink) => reads(ink, ground));
  return hasOtherGround(box, lands) ? '' : 'low_contrast';
}

/**
 * Why a line of the text of `box` cannot be read, or ''.
 * @param {Scene} scene
 * @param {Box} box
 * @param {Rect} line
 */
function hiddenLine(scene, box, line) {
  const shown = overlap(line, box.flow.clip);
  const [width, height] = [line.right - line.left, line.bottom - line.top];
  if (shown.right - shown.left < Math.min(width * 0.6, 6) || shown.bottom - shown.top < Math.min(height * 0.4, 12)) {
    const { page, pinned } = scene.roots;
    return box.flow === page || box.flow === pinned ? 'offscreen' : 'clipped';
  }
  const [x, y] = centre(shown);
  const reason = hiddenAt(scene, box, x, y);
  const reach = (shown.right - shown.left) * 0.4;
  return reason && hiddenAt(scene, box, x - reach, y) && hiddenAt(scene, box, x + reach, y) ? reason : '';
}

/**
 * The words of `node` that can be read, when some cannot.
 * @param {Scene} scene
 * @param {Text} node
 * @param {Box} box
 */
function readableWords(scene, node, box) {
  let text = '';
  let gap = false;
  // Scripts without spaces are taken a few characters at a time.
  for (const word of node.data.matchAll(/\s*(?:[\u3000-\u9fff]{1,2}|[^\s\u3000-\u9fff]{1,40})\s*/gu).take(5000)) {
    textRange.setStart(node, word.index);
    textRange.setEnd(node, word.index + word[0].trimEnd().length);
    const shows = [...textRange.getClientRects()].some((line) => line.width && !hiddenLine(scene, box, line));
    text += shows ? word[0] : gap ? '' : '… ';
    gap = !shows;
  }
  return text;
}

/**
 * What a person could read of a text node.
 * @param {Scene} scene
 * @param {Text} node
 * @param {Box} box Its parent's.
 * @returns {Sighting}
 */
export function sightText(scene, node, box) {
  // A control's words are asked for again by its row.
  box.sightings ??= new Map();
  let sighting = box.sightings.get(node);
  if (!sighting) box.sightings.set(node, (sighting = measureText(scene, node, box)));
  return sighting;
}

/** @type {(scene: Scene, node: Text, box: Box) => Sighting} */
function measureText(scene, node, box) {
  const text = node.data;
  if (box.hidden || box.folds) return { hidden: box.hidden || 'not_displayed', text, lines: [] };
  textRange.selectNodeContents(node);
  const rects = textRange.getClientRects();
  const lines = [];
  let [length, thickest] = [0, 0];
  for (let i = 0; i < rects.length; i++) {
    const { left, top, width, height } = rects[i];
    const line = { left, top, width, height, right: left + width, bottom: top + height };
    if (line.width > 0 && line.height > 0) lines.push(line);
    [length, thickest] = [length + Math.max(line.width, line.height), Math.max(thickest, line.height)];
  }
  if (!rects.length || !box.showsText) return { hidden: 'not_displayed', text, lines };
  const widest = lines.reduce((most, line) => Math.max(most, line.width), 0);
  // Letters that are squeezed or piled on one another cannot be read at any height.
  const crushed =
    widest < 1.5 || (length < text.length * 1.5 && length < text.replace(/[\s\p{M}\p{Cf}]/gu, '').length * 1.5);
  const speck = thickest > widest / 2 && !(box.element instanceof SVGElement) && parseFloat(box.style.fontSize) < 3;
  // The rectangles of SVG text do not show that `textLength` has squeezed it.
  const squeezed = box.element instanceof SVGTextContentElement && box.rect.width < 3 && text.trim().length > 1;
  if (thickest * framing.scale < SMALLEST_LINE || crushed || squeezed || speck) return { hidden: 'tiny', text, lines };
  if (box.ruled && isRuledOut(box, box.ruled)) return { hidden: 'covered', text, lines };
  if (box.blur > thickest / 5 && !scene.overlay) return { hidden: 'blurred', text, lines };

  let [hidden, whole, some] = ['', true, false];
  const step = Math.ceil(lines.length / 50);
  for (let i = lines.length - 1; i >= 0; i -= step) {
    const reason = hiddenLine(scene, box, lines[i]);
    hidden ||= reason;
    some ||= !reason;
    whole &&= !reason && lines[i].left >= box.flow.clip.left - 12 && lines[i].right <= box.flow.clip.right + 12;
  }
  if (!whole && !some && step === 1) return { hidden, text, lines };
  const rest = withoutPaintedOut(
    node,
    box,
    (ink, fill, place) => ink[3] >= FAINTEST && inkShows(scene, box, ink, fill, place),
  );
  if (rest !== null) {
    // What is both cut and painted over is not taken apart word by word.
    const hasRest = whole && /[^\s…]/.test(rest);
    return hasRest
      ? { hidden: '', text: rest, lines, partly: 'low_contrast' }
      : { hidden: 'low_contrast', text, lines };
  }
  if (whole) return { hidden: '', text, lines };
  return { hidden: '', text: readableWords(scene, node, box), lines, partly: hidden || 'clipped' };
}

/**
 * Whether text in `ink` that fills `box` can be read.
 * @param {Scene} scene
 * @param {Box} box
 * @param {Colour} ink
 */
export const lettersShow = (scene, box, ink) =>
  box.rect.height * framing.scale >= SMALLEST_LINE &&
  !hiddenBox(scene, box) &&
  ink[3] * box.opacity >= FAINTEST &&
  inkShows(scene, box, ink, CLEAR);

/**
 * Why a person could not see the box of a control, a picture or a frame, or ''.
 * @param {Scene} scene
 * @param {Box} box
 */
export function hiddenBox(scene, box) {
  if (box.hidden) return box.hidden;
  if (box.style.visibility !== 'visible') return 'not_displayed';
  if (!spans(box.rect, 3 / framing.scale)) return 'tiny';
  const shown = overlap(box.rect, box.space.clip);
  if (!spans(shown, 3)) return encloses(box.space.plane.extent, box.rect, 0) ? 'clipped' : 'offscreen';
  const [x, y] = centre(shown);
  /** @param {Paint} paint What a control holds is part of it. */
  const isOther = (paint) => !containsNode(box.element, paint.box.element);
  /** @param {number} at */
  const covered = (at) =>
    paintsAround(scene, box.space.plane, at, y).some(
      (paint) =>
        isOverText(paint, box) &&
        isOther(paint) &&
        isOpaqueAt(paint, at, y) &&
        staysOver(paint, box.space.plane, y) &&
        !isTransient(paint),
    );
  return covered(x) && covered(shown.left + 2) && covered(shown.right - 2) ? 'covered' : '';
}

/**
 * Why the text that a field draws for itself, its value or its placeholder, cannot be read, or ''.
 * @param {Scene} scene
 * @param {Box} box
 */
export function hiddenValue(scene, box) {
  if (parseFloat(box.style.fontSize) * framing.scale < 5) return 'tiny';
  if (Math.abs(parseFloat(box.style.textIndent)) > box.rect.width) return 'clipped';
  // A control in the platform's own look has a ground that its style does not show.
  const native = box.style.appearance !== 'none' && box.tag === 'select';
  const reason = native ? '' : hiddenAt(scene, box, ...centre(overlap(box.rect, box.space.clip)));
  return reason === 'covered' ? '' : reason;
}

/**
 * The options that a person finds in `select`. Only a list box draws them in the page's own styles on every system.
 * @param {Scene} scene
 * @param {HTMLSelectElement} select
 */
export function shownOptions(scene, select) {
  const box = scene.box(select);
  const isDrawn = (select.multiple || select.size > 1) && !hiddenBox(scene, box);
  return [...select.options].filter((option) => {
    const { display, visibility, opacity, fontSize, webkitTextFillColor, backgroundColor } = getComputedStyle(option);
    if (display === 'none' || getComputedStyle(option.parentElement ?? option).display === 'none') return false;
    if (!isDrawn) return true;
    if (visibility !== 'visible' || Number(opacity) < FAINTEST || parseFloat(fontSize) * framing.scale < 5)
      return false;
    return inkShows(scene, box, parseColour(webkitTextFillColor), parseColour(backgroundColor));
  });
}

/**
 * Whether a modal, or something fixed to the viewport, is over `box` now.
 * @param {Scene} scene
 * @param {Box} box
 */
export function isBehind(scene, box) {
  if (scene.overlay) {
    const overlay = scene.box(scene.overlay);
    if (paintsOver(overlay, box) && !containsNode(box.element, overlay.element)) return true;
  }
  const [x, y] = centre(box.rect);
  if (box.space.plane !== scene.roots.page.plane || y < 0 || y > innerHeight) return false;
  const pinned = scene.paints({ top: y, bottom: y }).at(scene.roots.pinned.plane, x, y);
  return pinned.some((paint) => isOverText(paint, box) && isOpaqueAt(paint, x, y));
}
