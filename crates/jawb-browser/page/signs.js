// What a frame has that may show a checkout: its fields, forms, frames and headings. The daemon judges them.

import { activity, changeCount, watch, watchedRoots } from './changes.js';
import { fieldOf } from './describe.js';
import { UNDRAWN, allRoots, attribute, isMatch, rectOf, shorten, squeeze, tagOf } from './dom.js';
import { formOf } from './facts.js';
import { hiddenFrame } from './frames.js';
import { keyOf } from './keys.js';
import { Scene, pageSize } from './scene.js';

const SOUGHT_FIELDS = 'select, input:not([type=hidden i], [type=checkbox i], [type=radio i], [type=submit i])';
const MOST_OF_A_KIND = 120;
const MOST_SIGN_HEADINGS = 15;
/** A page with fewer elements is searched for new shadow roots on every call. */
const QUICK_TO_SEARCH = 3000;

/** The value of `activity.contentCount` when the page was last searched for shadow roots. */
let rootsSearchedAt = -1;
let lastCue = { when: '', found: false };
let lastSigns = { when: '', signs: {} };

/** The document and its shadow roots. All are watched from now on, so that a change in any of them is counted. */
function currentRoots() {
  if (pageSize() < QUICK_TO_SEARCH || rootsSearchedAt !== activity.contentCount) {
    for (const root of allRoots()) watch(root);
    rootsSearchedAt = activity.contentCount;
  }
  return watchedRoots();
}

/**
 * Whether the text of `root`, seen or not, matches `pattern`.
 * @param {Document | ShadowRoot} root
 * @param {RegExp} pattern
 */
function textMatches(root, pattern) {
  /** @type {(string | null)[]} */
  const pieces = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const parent = node.parentElement;
    if (!parent || !UNDRAWN.has(tagOf(parent))) pieces.push(node.nodeValue);
  }
  // The edge of an element may lie between two words or inside one, so both readings are tried.
  return [' ', ''].some((separator) => pattern.test(squeeze(pieces.join(separator))));
}

/**
 * @param {(Document | ShadowRoot)[]} roots
 * @param {string} cue The source of a regular expression.
 */
function hasCue(roots, cue) {
  const when = [activity.contentCount, roots.length, cue].join();
  if (lastCue.when !== when) {
    const pattern = new RegExp(cue, 'i');
    lastCue = { when, found: roots.some((root) => textMatches(root, pattern)) };
  }
  return lastCue.found;
}

/** @param {Element} element How many pixels it lies above or below the viewport. */
function distanceFromViewport(element) {
  const { top, bottom, width, height } = rectOf(element);
  if (!width && !height) return Number.MAX_SAFE_INTEGER;
  return Math.max(0, top - innerHeight, -bottom);
}

/**
 * At most `most` of `elements`, in their order. Those nearest the viewport are preferred. The last few are always
 * kept, because a checkout's form follows its rows.
 * @template {Element} T
 * @param {T[]} elements
 * @param {number} most
 */
function nearestOf(elements, most) {
  if (elements.length <= most) return elements;
  const kept = new Set(elements.slice(-Math.ceil(most / 4)));
  const measured = elements.map((element) => ({ element, distance: distanceFromViewport(element) }));
  for (const { element } of measured.sort((a, b) => a.distance - b.distance)) {
    if (kept.size === most) break;
    kept.add(element);
  }
  return elements.filter((element) => kept.has(element));
}

/** @param {Element[]} headings The title, and the text of some of these. An `h1` goes before the others. */
function headingTexts(headings) {
  const main = nearestOf(
    headings.filter((heading) => isMatch(heading, 'h1')),
    5,
  );
  const others = nearestOf(
    headings.filter((heading) => !isMatch(heading, 'h1')),
    MOST_SIGN_HEADINGS - main.length,
  );
  const texts = [...main, ...others].map((heading) =>
    heading instanceof HTMLElement ? heading.innerText : heading.textContent,
  );
  return [document.title, ...texts].map((text) => shorten(squeeze(String(text)), 120)).filter(Boolean);
}

/**
 * @param {string | null} cue The source of a regular expression to look for in the frame's text.
 * @param {string | null} drawn Chromium's counts of the page's styles and layouts, from just before this call.
 */
export function signs(cue, drawn) {
  const changes = changeCount();
  const roots = currentRoots();
  const has_cue = cue !== null && hasCue(roots, cue);
  /** @param {string} selector */
  const find = (selector) => roots.flatMap((root) => [...root.querySelectorAll(selector)]);
  /** @param {string} selector */
  const findDrawn = (selector) => find(selector).filter((element) => Element.prototype.checkVisibility.call(element));

  const headings = headingTexts(findDrawn('h1, h2, [role=heading]'));
  const fields = nearestOf(findDrawn(SOUGHT_FIELDS), MOST_OF_A_KIND);
  const forms = nearestOf(
    find('form').filter((form) => form instanceof HTMLFormElement),
    MOST_OF_A_KIND,
  );
  const frames = nearestOf(findDrawn('iframe'), MOST_OF_A_KIND);

  // A transition, `:checked` or a new style sheet reveals things without a mutation. Chromium's counts show those.
  const when = [drawn, changes, scrollX, scrollY, ...[...fields, ...forms, ...frames].map(keyOf)].join();
  if (drawn === null || lastSigns.when !== when) lastSigns = { when, signs: describeSigns(fields, forms, frames) };
  return { ...lastSigns.signs, headings, has_cue };
}

/**
 * @param {Element[]} fields
 * @param {HTMLFormElement[]} forms
 * @param {Element[]} frames
 */
function describeSigns(fields, forms, frames) {
  if (!fields.length && !forms.length && !frames.length) return {};
  const scene = new Scene();
  const visibleFrames = frames.filter((frame) => !hiddenFrame(scene, scene.box(frame)));
  return {
    fields: fields.map((field) => fieldOf(scene, field)).filter(({ visible }) => visible),
    forms: forms.map((form) => formOf(scene, form, null)),
    frames: visibleFrames.map((frame) => URL.parse(attribute(frame, 'src') ?? '', document.baseURI)?.href ?? ''),
    keys: visibleFrames.map(keyOf),
  };
}
