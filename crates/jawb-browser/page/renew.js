// Brings a kept scene up to date in the parts that have changed, and checks that nothing outside them is affected.

import { DEPENDED_ON } from './change-log.js';
import { holds, lineage } from './dom.js';
import { isSameRect, overlap, spans, unionOf } from './geometry.js';

/** @typedef {import('./change-log.js').Change} Change */
/** @typedef {import('./geometry.js').Rect} Rect */
/** @typedef {import('./paint.js').Paint} Paint */
/** @typedef {import('./scene.js').Scene} Scene */

/** Text is tested against the paints that lie up to this far from it. */
const PAINT_REACH = 8;

/** @type {(before: Paint[], now: Paint[]) => boolean} */
const lieAsBefore = (before, now) =>
  before.length === now.length &&
  before.every((paint, i) => paint.box.element === now[i].box.element && isSameRect(paint.rect, now[i].rect));

/**
 * Whether none of `paints` lies under or over anything outside `part`.
 * @param {Scene} scene
 * @param {Element} part
 * @param {Paint[]} paints
 */
function touchNothingElse(scene, part, paints) {
  if (!paints.length) return true;
  // Scrolling can bring any of the page under what is fixed.
  if (paints.some(({ box }) => box.space.plane.pinned)) return false;
  const { left, top, right, bottom } = paints.map(({ rect }) => rect).reduce(unionOf);
  const reach = {
    left: left - PAINT_REACH,
    top: top - PAINT_REACH,
    right: right + PAINT_REACH,
    bottom: bottom + PAINT_REACH,
  };
  const ancestors = new Set(lineage(part));
  for (const box of scene.boxes) {
    if (box.hidden || box.isInside(part)) continue;
    const lines = [...(box.sightings?.values() ?? [])].flatMap((sighting) => sighting.lines);
    const own = ancestors.has(box.element) ? undefined : scene.knownRect(box.element);
    // Only what is in another plane is tested at a place that may be beside its own.
    const area = box.flow.plane === paints[0].box.space.plane ? { left, top, right, bottom } : reach;
    if ([...lines, ...(own ? [own] : [])].some((rect) => spans(overlap(rect, area), 0.5))) return false;
  }
  return true;
}

/**
 * Looks at `part` anew, and says whether everything outside it still looks and reads as it did.
 * @param {Scene} scene
 * @param {Change} change
 */
function renewPart(scene, { element: part, isText }) {
  const lendsItsWords = scene.readings.some(
    ({ source, reader }) =>
      (source.isInside(part) || scene.box(part).isInside(source.element)) && !reader?.isInside(part),
  );
  if (lendsItsWords || (!isText && Element.prototype.querySelector.call(part, DEPENDED_ON))) return false;
  const [before, now] = scene.lookAgainAt(part);
  if (!isText && scene.boxesIn(part).some((box) => box.inShadow)) return false;
  return (isText && lieAsBefore(before, now)) || touchNothingElse(scene, part, [...before, ...now]);
}

/**
 * Whether `scene` is now up to date. If it is not, it must be thrown away.
 * @param {Scene} scene
 * @param {Change[]} changes
 */
export function renew(scene, changes) {
  /** @param {Element} moved A part that changes its own size can push bare text aside, which has no box to measure. */
  const mayMove = (moved) =>
    changes.some(({ element }) =>
      moved === element ? scene.box(element).position === 'fixed' : holds(element, moved),
    );
  if (!scene.measureAgain(mayMove)) return false;
  if (changes.some(({ isText }) => !isText) && scene.hasOtherOverlay()) return false;
  return changes.every((change) => renewPart(scene, change));
}
