// Puts a vault secret into a field, and keeps it out of pictures.

import { Problem, attribute, focusedElement, holds, isMatch } from './dom.js';
import { queryEverywhere } from './queries.js';
import { focusOn } from './fields.js';
import { keyOf, liveElement } from './keys.js';
import { labelsOf } from './names.js';

/**
 * Unlike a key, this cannot land in another frame that has taken the focus meanwhile.
 * @param {Element} element
 * @param {string} secret
 */
export function insertSecret(element, secret) {
  const { maxLength } = /** @type {HTMLInputElement} */ (element);
  if (maxLength >= 0 && secret.length > maxLength) throw new Problem('too_long');

  focusOn(element, 'all');
  if (!holds(element, focusedElement()) || !document.execCommand('insertText', false, secret))
    throw new Problem('no_focus');
  // Part of a secret would not be known for one, so the next edit takes all of it.
  /** @param {Event} event */
  const replaceAll = (event) => {
    if (element instanceof HTMLInputElement && /** @type {InputEvent} */ (event).inputType === 'insertLineBreak')
      return;
    focusOn(element, 'all');
    element.removeEventListener('beforeinput', replaceAll, true);
  };
  element.addEventListener('beforeinput', replaceAll, true);
}

/** How to undo each cover. @type {(() => void)[]} */
const covers = [];

/** Each field that shows its placeholder, with that. */
export const placeholders = () =>
  queryEverywhere(':placeholder-shown').map((field) => [keyOf(field), attribute(field, 'placeholder') ?? '']);

/** @param {number[]} keys Draws their text and their labels as dots. What shows an attribute is not drawn at all. */
export function cover(keys) {
  for (const element of keys.flatMap((key) => liveElement(key) ?? []).flatMap((own) => [own, ...labelsOf(own)])) {
    if (!(element instanceof HTMLElement || element instanceof SVGElement)) continue;
    const { style } = element;
    const [name, covered] = isMatch(element, 'img, :placeholder-shown')
      ? ['opacity', '0']
      : ['-webkit-text-security', 'disc'];
    const [value, priority, styled] = [
      style.getPropertyValue(name),
      style.getPropertyPriority(name),
      element.hasAttribute('style'),
    ];
    style.setProperty(name, covered, 'important');
    for (const change of element.getAnimations()) if (change instanceof CSSTransition) change.finish();
    covers.push(() => {
      style.setProperty(name, value, priority);
      if (!styled && !element.getAttribute('style')) element.removeAttribute('style');
    });
  }
}

export function uncover() {
  for (const undo of covers.splice(0).reverse()) undo();
}
