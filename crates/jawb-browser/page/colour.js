// Colours as red, green and blue from 0 to 255 and alpha from 0 to 1, and whether two can be told apart.

/** @typedef {[number, number, number, number]} Colour */

/** @type {Colour} */
export const CLEAR = [0, 0, 0, 0];

/** @type {Map<string, Colour>} */
const parsedColours = new Map();

/**
 * Draws one pixel and reads it back.
 * @param {(canvas: OffscreenCanvasRenderingContext2D) => void} draw
 * @returns {Colour}
 */
export function drawnPixel(draw) {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!canvas) return CLEAR;
  draw(canvas);
  const [red, green, blue, alpha] = canvas.getImageData(0, 0, 1, 1).data;
  return [red, green, blue, alpha / 255];
}

/**
 * A computed colour in any colour space, as it comes out of `filter`.
 * @param {string} css
 * @param {string} [filter]
 * @returns {Colour}
 */
export function parseColour(css, filter = '') {
  let colour = parsedColours.get(css + filter);
  if (colour) return colour;
  if (css.startsWith('rgb') && !filter) {
    const [red, green, blue, alpha = 1] = (css.match(/[\d.]+(?:e-?\d+)?/g) ?? []).map(Number);
    colour = [red, green, blue, alpha];
  } else {
    colour = drawnPixel((canvas) => {
      canvas.filter = filter || 'none';
      canvas.fillStyle = css;
      canvas.fillRect(0, 0, 1, 1);
    });
  }
  if (parsedColours.size > 4096) parsedColours.clear();
  parsedColours.set(css + filter, colour);
  return colour;
}

/**
 * The colours that a computed gradient names.
 * @param {string} image
 * @param {string} [filter]
 */
export const coloursIn = (image, filter) =>
  (image.match(/\b(?:rgba?|color|(?:ok)?l(?:ab|ch))\([^)]*\)/g) ?? []).map((css) => parseColour(css, filter));

/**
 * `top`, thinned by `opacity`, over the opaque `under`.
 * @type {(top: Colour, opacity: number, under: Colour) => Colour}
 */
export const blend = (top, opacity, under) => {
  const alpha = top[3] * opacity;
  /** @param {number} i */
  const mix = (i) => top[i] * alpha + under[i] * (1 - alpha);
  return [mix(0), mix(1), mix(2), 1];
};

/** @param {Colour} colour */
function luminance([red, green, blue]) {
  return 0.2126 * (red / 255) ** 2.2 + 0.7152 * (green / 255) ** 2.2 + 0.0722 * (blue / 255) ** 2.2;
}

/** Far below any accessibility guideline: pale grey on white is readable, and near-white is not. */
const LEAST_CONTRAST = 1.2;

/** @type {(a: Colour, b: Colour) => boolean} */
export const standsOut = (a, b) => {
  // Two hues of the same lightness can still be read.
  if (Math.max(Math.abs(a[0] - b[0]), Math.abs(a[1] - b[1]), Math.abs(a[2] - b[2]) / 2) > 64) return true;
  const [first, second] = [luminance(a) + 0.05, luminance(b) + 0.05];
  return Math.max(first / second, second / first) >= LEAST_CONTRAST;
};

/**
 * `ink` as a blend mode leaves it over `ground`.
 * @type {(ink: Colour, ground: Colour, mode: string) => Colour}
 */
export const mixed = (ink, ground, mode) => {
  if (mode === 'normal') return ink;
  const [red, green, blue] = drawnPixel((canvas) => {
    for (const colour of [ground, ink]) {
      canvas.fillStyle = `rgb(${colour.slice(0, 3)})`;
      canvas.fillRect(0, 0, 1, 1);
      canvas.globalCompositeOperation = /** @type {GlobalCompositeOperation} */ (mode);
    }
  });
  return [red, green, blue, ink[3]];
};
