// Reads a slider that a page draws for itself.

import { surfaceOf } from './describe.js';
import { attribute, lineage } from './dom.js';
import { nativeValue, rangeOf } from './roles.js';
import { Scene } from './scene.js';

/**
 * Its value, its limits, and the line along which its thumb moves from the least value to the greatest.
 * @param {Element} slider
 */
export function readSlider(slider) {
  const scene = new Scene();
  const { surface } = surfaceOf(scene, slider);
  const thumb = scene.rect(surface);
  const isUpright = attribute(slider, 'aria-orientation') === 'vertical';
  /** @param {DOMRect} rect */
  const lengthOf = (rect) => (isUpright ? rect.height : rect.width);
  const track = lineage(surface)
    .take(6)
    .map((up) => scene.rect(up))
    .find((rect) => lengthOf(rect) > Math.max(64, 2 * Math.min(thumb.width, thumb.height)));
  const length = track ? lengthOf(track) : 0;
  const isReversed = scene.box(surface).style.direction === 'rtl';
  return {
    ...rangeOf(slider),
    value: parseFloat(nativeValue(slider) ?? attribute(slider, 'aria-valuenow') ?? ''),
    // This is only compared with what the caller gave, and is never shown.
    words: attribute(slider, 'aria-valuetext') ?? '',
    isNative: slider instanceof HTMLInputElement,
    travel: isUpright ? [0, -length] : [isReversed ? -length : length, 0],
  };
}
