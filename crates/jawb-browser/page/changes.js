// Watches the page change, so that a walk can find what is new and an act can tell when the page is at rest.

import { logChanges, replacesText } from './change-log.js';
import { isInClock, noteTick } from './clocks.js';
import { attribute, childCount, exceeds } from './dom.js';
import { passwords } from './passwords.js';
import { logRewrites } from './rewrites.js';

const MOST_DIRTY = 200;
const MOST_ADDED = 10 * MOST_DIRTY;
const LONGEST_ANIMATION_MS = 1200;
const MOVES =
  /^(opacity|transform|translate|scale|(max)?(height|width)|top|left|right|bottom|margin|inset|visibility|clip|grid|display)/i;

/** What has been added or changed since the last walk. @type {Set<Element>} */
export const dirty = new Set();
/** @type {Set<Document | ShadowRoot>} */
const watched = new Set();
/** @type {(() => void)[]} */
let waiting = [];
/**
 * `count` is of all mutations. `contentCount` leaves out those that only set an attribute, and `shapeCount` those that
 * only replace words. `newsCount` leaves out the ticks of clocks, and `lastMs` is when it last rose.
 */
export const activity = { count: 0, contentCount: 0, shapeCount: 0, newsCount: 0, lastMs: -Infinity };

/** A script's animation sets a style at least this often. */
const STEP_MS = 45;
/** A change of style after a longer pause than this begins another animation. */
const PAUSE_MS = 250;
/** When each element's present run of style changes began, and last went on. @type {WeakMap<Element, [number, number]>} */
const glides = new WeakMap();
let glidesUntil = 0;

/** @param {Element} element Notes that a script may be sliding or fading it. @param {string | null} before */
function noteGlide(element, before) {
  const [now, style] = [activity.lastMs, attribute(element, 'style')];
  if (style === before || !/opacity|height|transform/.test(style ?? '') || exceeds(element, 2000)) return;
  const [first, last] = glides.get(element) ?? [now, now];
  const began = now - last > PAUSE_MS ? now : first;
  glides.set(element, [began, now]);
  // One that goes on for longer is a ticker, and is not waited for.
  if (now - began < LONGEST_ANIMATION_MS && glidesUntil < now + STEP_MS && hasContent(element))
    glidesUntil = now + STEP_MS;
}

/** @param {Element | null} element An arrow that turns shows nothing new. */
const hasContent = (element) =>
  /[\p{L}\p{N}]/u.test(element?.textContent ?? '') || Boolean(element?.querySelector('input, button, img, iframe'));

/** @param {MutationRecord[]} records */
function note(records) {
  if (!records.length) return;
  activity.count += records.length;
  if (!records.every(replacesText)) activity.shapeCount++;
  logChanges(records, activity.count);
  logRewrites(records, activity.count);
  const now = performance.now();
  const countBefore = activity.newsCount;
  for (const record of records) {
    const { type } = record;
    if (type !== 'attributes') activity.contentCount++;
    const isFlood = activity.newsCount - countBefore >= MOST_DIRTY;
    // Reading a record is slow, and one more element among so many tells nothing new.
    if (isFlood && type === 'childList' && dirty.size >= MOST_DIRTY) continue;
    const { target, addedNodes, attributeName, oldValue } = record;
    const element = target instanceof Element ? target : target.parentElement;
    if (element && attributeName === 'type' && oldValue?.toLowerCase() === 'password') passwords.add(element);
    // Once the page has changed in some other way, a flood of mutations need not be searched for clocks.
    const mayTick = element && !isFlood;
    const isTick = mayTick && (type === 'attributes' ? isInClock(element) : noteTick(element, now));
    if (!isTick) {
      activity.newsCount++;
      activity.lastMs = now;
      if (element && attributeName === 'style') noteGlide(element, oldValue);
    }
    if (dirty.size >= MOST_DIRTY) continue;
    const added = addedNodes.values().take(MOST_ADDED).toArray();
    for (const node of added) if (node instanceof Element && dirty.size < MOST_DIRTY) dirty.add(node);
    const rewritten = type !== 'childList' || added.some((node) => node instanceof Text);
    // A new class on a large container is not news of everything in it.
    if (rewritten && element && !exceeds(element, 40) && childCount(element) < 20) dirty.add(element);
  }
  for (const wake of waiting) wake();
  waiting = [];
}

const observer = new MutationObserver(note);

/** How many changes there have been, up to this moment. */
export function changeCount() {
  note(observer.takeRecords());
  return activity.count;
}

/** The document, and the shadow roots in it that are being watched. */
export function watchedRoots() {
  for (const root of watched) if (!root.isConnected) watched.delete(root);
  return [...watched];
}

/** @param {Document | ShadowRoot} root */
export function watch(root) {
  if (watched.has(root)) return;
  watched.add(root);
  observer.observe(root, {
    subtree: true,
    childList: true,
    characterData: true,
    characterDataOldValue: true,
    attributes: true,
    attributeOldValue: true,
  });
}

/** @param {number} ms */
export const after = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Resolves once the page has drawn a frame and run the tasks that were due. A frame out of view draws none.
 * @returns {Promise<boolean>} Whether it has drawn one.
 */
export function nextFrame() {
  const drawn = new Promise((resolve) => requestAnimationFrame(() => scheduler.postTask(() => resolve(true))));
  return Promise.race([drawn, after(100).then(() => false)]);
}

/** @param {number} ms Resolves when the page changes, or after this long, since not every change is a mutation. */
export const nextChange = (ms) =>
  Promise.race([new Promise((resolve) => waiting.push(() => resolve(undefined))), after(ms)]);

/** The short animations that are bringing content in, or taking it out. */
function arrivals() {
  return document.getAnimations().filter((animation) => {
    const { effect, playState } = animation;
    if (playState !== 'running' || !(effect instanceof KeyframeEffect) || effect.pseudoElement) return false;
    const left = Number(effect.getComputedTiming().endTime) - Number(animation.currentTime);
    const moves = effect.getKeyframes().some((frame) => Object.keys(frame).some((property) => MOVES.test(property)));
    // A button that grows under the pointer shows nothing new.
    const content = hasContent(effect.target) && !effect.target?.matches('a:hover, button:hover');
    return left <= LONGEST_ANIMATION_MS && moves && content && !(effect.target && isInClock(effect.target));
  });
}

/**
 * Waits until no script is sliding or fading anything. On a busy machine a frame can outlast a step of an animation,
 * so this also waits until one frame has been drawn without a step.
 * @param {boolean} hasJustStepped Whether the last frame had a step.
 * @param {number} giveUp
 */
async function glidesEnd(hasJustStepped, giveUp) {
  let mayGoOn = hasJustStepped;
  while (performance.now() < giveUp && (mayGoOn || performance.now() < glidesUntil)) {
    const previousGlidesUntil = glidesUntil;
    const wasDrawn = await nextFrame();
    // A frame out of view never draws, and so the time alone decides there.
    mayGoOn = glidesUntil !== previousGlidesUntil || (!wasDrawn && window === top);
  }
}

/**
 * Resolves after the first frame in which the page did not change. One that never rests is given a few frames.
 * @param {number} most
 */
export async function atRest(most) {
  const giveUp = performance.now() + LONGEST_ANIMATION_MS;
  for (let frames = 0, animated = false; frames < most; frames++) {
    changeCount();
    const before = activity.newsCount;
    const previousGlidesUntil = glidesUntil;
    await nextFrame();
    if (!animated) await glidesEnd(glidesUntil !== previousGlidesUntil, giveUp);
    const running = animated ? [] : arrivals();
    if (running.length) {
      animated = true;
      await Promise.race([Promise.allSettled(running.map(({ finished }) => finished)), after(LONGEST_ANIMATION_MS)]);
    } else if (activity.newsCount === before) {
      return;
    }
  }
}
