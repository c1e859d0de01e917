// What a picture looks like, as far as its pixels can be read: whether it is opaque, and whether it is one flat colour.

import { CLEAR } from './colour.js';
import { lengthsIn, pixels } from './geometry.js';

/** @typedef {import('./colour.js').Colour} Colour */
/** @typedef {{flat: Colour | null, opaque: boolean, area: number}} Look */

const SIDE = 16;

/** Whether the page was loaded without its scripts and pictures. */
export const route = { scriptless: false };

/** @type {Map<string, Look | null>} */
const looks = new Map();
/** Pictures whose look is not known yet. @type {Promise<unknown>[]} */
export const arriving = [];

/** @param {HTMLImageElement} image @returns {Look | null} Null for one from another origin, which keeps its pixels. */
function sample(image) {
  const canvas = new OffscreenCanvas(SIDE, SIDE).getContext('2d', { willReadFrequently: true });
  if (!canvas) return null;
  try {
    canvas.imageSmoothingQuality = 'high';
    canvas.drawImage(image, 0, 0, SIDE, SIDE);
    const { data } = canvas.getImageData(0, 0, SIDE, SIDE);
    const flat = data.every((value, i) => Math.abs(value - data[i % 4]) <= 3);
    return {
      flat: flat ? [data[0], data[1], data[2], data[3] / 255] : null,
      opaque: data.every((value, i) => i % 4 < 3 || value > 240),
      area: image.naturalWidth * image.naturalHeight,
    };
  } catch {
    return null;
  }
}

/**
 * The look of a picture that the page has loaded, or null where it is not known.
 * @param {string} url
 * @param {HTMLImageElement} [loaded]
 * @returns {Look | null}
 */
function lookOf(url, loaded) {
  if (looks.has(url) || route.scriptless) return looks.get(url) ?? null;
  const [entry] = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByName(url));
  if (entry?.responseStatus >= 400) return { flat: CLEAR, opaque: false, area: 0 };
  // Only what the page has already fetched is asked for.
  if (!loaded && !entry?.responseStatus && !url.startsWith('data:')) return null;
  const image = loaded ?? Object.assign(new Image(), { src: url });
  const note = () => looks.set(url, image.naturalWidth ? sample(image) : null);
  if (image.complete) note();
  else arriving.push(looks.set(url, null) && image.decode().then(note, note));
  return looks.get(url) ?? null;
}

/** @param {Element} element @param {CSSStyleDeclaration} style Whether one copy of its background picture fills it. */
function fillsBox(element, { backgroundSize, backgroundPosition }) {
  if (/^(cover|100% 100%)$/.test(backgroundSize)) return true;
  const [width, height] = lengthsIn(backgroundSize);
  const isShifted = !/^(\d\d?%|100%|0px) (\d\d?%|100%|0px)$/.test(backgroundPosition);
  if (!width || !height || isShifted) return false;
  const { clientWidth, clientHeight } = element;
  return clientWidth > 0 && pixels(width, clientWidth) >= clientWidth && pixels(height, clientHeight) >= clientHeight;
}

/**
 * The look of the picture that `paint` draws, over all of its box.
 * @param {import('./paint.js').Paint} paint
 * @returns {Look | null}
 */
export function pictureOf({ box: { element }, order: { style }, image, rect }) {
  if (image === 'picture') {
    const fills = element instanceof HTMLImageElement && element.naturalWidth && /fill|cover/.test(style.objectFit);
    return fills ? lookOf(element.currentSrc, element) : null;
  }
  const url = /^url\("([^"]*)"\)$/.exec(image.replaceAll('\\"', '%22'))?.[1];
  const look = url ? lookOf(url) : null;
  if (!look || style.backgroundRepeat === 'repeat' || fillsBox(element, style)) return look;
  // An icon in a corner is no ground for the text beside it.
  const icon = style.backgroundSize === 'auto' && look.area * 10 < (rect.right - rect.left) * (rect.bottom - rect.top);
  return icon || look.flat?.[3] === 0 ? { ...look, flat: CLEAR, opaque: false } : null;
}
