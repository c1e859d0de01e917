// A custom element can give itself a role and states through `ElementInternals`, which no other script can read.
// This chooses the elements that may have done so. The daemon asks Chromium about them, and hands in the answers.

import { builtInAttributes, isMatch, shadowOf, tagOf } from './dom.js';
import { keyOf, liveElement } from './keys.js';

const MOST_AT_ONCE = 300;
const OWN_CONTROL = 'input, select, textarea, button, a[href], [role], [tabindex]';

/** Components that Chromium has said are no controls. @type {WeakSet<Element>} */
const plainComponents = new WeakSet();
/** @type {number[]} */
let componentKeys = [];

/** @param {Element} element Whether it takes the focus or a form's value itself, and yet shows no role. */
const mayHaveBuiltInRole = (element) =>
  tagOf(element).includes('-') &&
  !plainComponents.has(element) &&
  isMatch(element, ':defined:not([role]):is([tabindex], :enabled, :disabled)') &&
  !shadowOf(element)?.querySelector(OWN_CONTROL);

/** @param {import('./scene.js').Scene} scene Notes which of its elements the daemon should ask about. */
export function noteComponents(scene) {
  const drawn = scene.elements.filter((element) => mayHaveBuiltInRole(element) && !scene.box(element).hidden);
  componentKeys = drawn.take(MOST_AT_ONCE).map(keyOf).toArray();
}

/** The keys that `noteComponents` last noted. */
export const takeComponents = () => componentKeys.splice(0);

/**
 * Takes Chromium's answers, and says whether any of them is news.
 * @param {[number, Record<string, string> | null][]} answers Each has a key, and its attributes if it is a control.
 */
export function adoptComponents(answers) {
  let isNews = false;
  for (const [key, attributes] of answers) {
    const element = liveElement(key);
    if (!element) continue;
    isNews ||= JSON.stringify(builtInAttributes.get(element) ?? null) !== JSON.stringify(attributes);
    if (attributes) builtInAttributes.set(element, attributes);
    else if (!builtInAttributes.delete(element)) plainComponents.add(element);
  }
  return isNews;
}
