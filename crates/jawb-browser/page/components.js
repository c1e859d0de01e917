// A custom element can give itself a role and states through `ElementInternals`, which no other script can read.
// This chooses the elements that may have done so. The daemon asks Chromium about them, and hands in the answers.

import { builtInAttributes, isMatch, shadowOf } from './dom.js';
import { liveElement } from './keys.js';

const MOST_AT_ONCE = 300;
const OWN_CONTROL = 'input, select, textarea, button, a[href], [role], [tabindex]';

/** Components that Chromium has said are no controls. @type {WeakSet<Element>} */
const plainComponents = new WeakSet();

/** @param {Element} element Whether it takes the focus or a form's value itself, and yet shows no role. */
const mayHaveBuiltInRole = (element) =>
  !plainComponents.has(element) &&
  isMatch(element, ':defined:not([role]):is([tabindex], :enabled, :disabled)') &&
  !shadowOf(element)?.querySelector(OWN_CONTROL);

/** @param {Iterable<import('./box.js').Box>} boxes Those that the daemon should ask about. */
export function componentsAmong(boxes) {
  const found = Iterator.from(boxes).filter(
    (box) => box.tag.includes('-') && !box.hidden && mayHaveBuiltInRole(box.element),
  );
  return found.take(MOST_AT_ONCE).toArray();
}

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
