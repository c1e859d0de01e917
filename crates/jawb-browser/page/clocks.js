// Recognises clocks and countdowns: short texts whose figures keep changing. Their ticks are no effect of an act.

import { exceeds, lineage } from './dom.js';

const LONGEST_CLOCK = 60;
const LONGEST_TICK_MS = 1500;
/** A figure that has changed this often in a row is taken for a clock. */
const FEWEST_TICKS = 3;

/** `words` is the text without its figures. @type {WeakMap<Element, {words: string, ticks: number, lastMs: number}>} */
const clocks = new WeakMap();

/**
 * Notes that the content of `element` has changed, and says whether that was the tick of a clock.
 * @param {Element} element
 * @param {number} now
 */
export function noteTick(element, now) {
  if (exceeds(element, 20)) return false;
  const text = element.textContent;
  if (text.length > LONGEST_CLOCK || !/\d/.test(text)) return false;
  const words = text.replace(/\d/g, '');
  const last = clocks.get(element);
  const goesOn = last?.words === words && now - last.lastMs < LONGEST_TICK_MS;
  // One tick may come as several mutations.
  const ticks = goesOn ? last.ticks + Number(now > last.lastMs) : 1;
  clocks.set(element, { words, ticks, lastMs: now });
  return ticks >= FEWEST_TICKS;
}

/** @param {Element} element Whether it is a running clock, or one of its figures. */
export function isInClock(element) {
  return lineage(element)
    .take(4)
    .some((up) => {
      const clock = clocks.get(up);
      return clock && clock.ticks >= FEWEST_TICKS && performance.now() - clock.lastMs < LONGEST_TICK_MS;
    });
}
