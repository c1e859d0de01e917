// Finds the content that fades in when it is scrolled to, by scrolling to it as a person would, and back.

import { revealed, risesSoon, scrolls } from './box.js';
import { after, nextFrame } from './changes.js';
import { lineage, rectOf } from './dom.js';
import { arriving } from './pictures.js';

/** @typedef {import('./scene.js').Scene} Scene */

/** A page may look where it has been scrolled to only this often. */
const FOR_A_REVEAL_MS = 180;
const FOR_ALL_MS = 4000;

/** @type {WeakSet<Element>} */
const tried = new WeakSet();

/** @param {Element} element Whether it can be seen, or is on its way to that. */
function shows(element) {
  const { opacity, visibility } = getComputedStyle(element);
  return visibility === 'visible' && (Number(opacity) > 0.3 || element.getAnimations().some(risesSoon));
}

/**
 * What `scene` found to be hidden, and that may be waiting to be scrolled to.
 * @param {Scene} scene
 */
export const waitingIn = (scene) =>
  scene.faded.filter((element) => !tried.has(element) && /\S/.test(element.textContent ?? ''));

/**
 * Tries what is waiting in `scene`, and says whether the page was scrolled for that.
 * @param {Scene} scene
 */
async function reveal(scene) {
  if (scene.overlay) return false;
  const began = performance.now();
  /** @type {Map<Element, number>} */
  const places = new Map();
  const all = waitingIn(scene);
  for (const element of all) {
    if (performance.now() - began > FOR_ALL_MS) break;
    const { top, bottom } = rectOf(element);
    // What is in the middle of the viewport has had its chance.
    if (tried.has(element) || (!places.size && bottom > 0 && top < innerHeight * 0.6)) continue;
    const page = document.scrollingElement ?? document.documentElement;
    const around = lineage(element)
      .drop(1)
      .filter((up) => up !== page && up.scrollHeight > up.clientHeight && scrolls(getComputedStyle(up).overflowY));
    for (const scroller of [...around, page]) {
      if (!places.has(scroller)) places.set(scroller, scroller.scrollTop);
      const from = scroller === page ? 0 : rectOf(scroller).top;
      scroller.scrollBy({ top: rectOf(element).top - from - scroller.clientHeight * 0.15, behavior: 'instant' });
    }
    const inView = all.filter(
      (each) => each === element || Math.abs(rectOf(each).top - innerHeight * 0.35) < innerHeight * 0.35,
    );
    for (const until = performance.now() + FOR_A_REVEAL_MS; performance.now() < until && !inView.every(shows);)
      await nextFrame();
    for (const each of inView) {
      tried.add(each);
      if (shows(each)) revealed.add(each);
    }
  }
  for (const [scroller, top] of places) scroller.scrollTo({ top, behavior: 'instant' });
  if (places.size) await nextFrame();
  return places.size > 0;
}

/**
 * What `look` gives once what fades in counts as seen, and the pictures that it asked about are known.
 * @template T
 * @param {() => {scene?: Scene, result: T}} look
 * @param {boolean} may Whether the page may be scrolled.
 */
export async function withReveals(look, may) {
  const seen = look();
  const pictures = arriving.splice(0);
  if (pictures.length) await Promise.race([Promise.all(pictures), after(FOR_A_REVEAL_MS)]);
  return (may && seen.scene && (await reveal(seen.scene))) || pictures.length ? look() : seen;
}
