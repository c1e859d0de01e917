// Puts a vault secret into a field, and keeps it out of pictures.

import { Problem, focusedElement, holds } from './dom.js';
import { focusOn } from './fields.js';
import { liveElement } from './keys.js';

const DOTS = '-webkit-text-security';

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

/** @param {number[]} keys Draws their text as dots. */
export function cover(keys) {
  for (const element of keys.map(liveElement)) {
    if (!(element instanceof HTMLElement || element instanceof SVGElement)) continue;
    const { style } = element;
    const [value, priority, styled] = [
      style.getPropertyValue(DOTS),
      style.getPropertyPriority(DOTS),
      element.hasAttribute('style'),
    ];
    style.setProperty(DOTS, 'disc', 'important');
    covers.push(() => {
      style.setProperty(DOTS, value, priority);
      if (!styled && !element.getAttribute('style')) element.removeAttribute('style');
    });
  }
}

export function uncover() {
  for (const undo of covers.splice(0).reverse()) undo();
}
