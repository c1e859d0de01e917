// Tells the elements that only listen on behalf of controls from those that are controls themselves.

import { surfaceOf } from './describe.js';
import { attribute } from './dom.js';
import { encloses } from './geometry.js';
import { liveElement } from './keys.js';
import { visibleText } from './names.js';
import { CONTROLS, FIELDS } from './roles.js';

/** @typedef {import('./box.js').Box} Box */
/** @typedef {import('./describe.js').Item} Item */

/** @type {(part: Box, whole: Box) => boolean} Whether it is a small part of it, or hangs out of it as a menu does. */
export const standsApart = ({ rect }, whole) =>
  2 * rect.width * rect.height < whole.rect.width * whole.rect.height || !encloses(whole.rect, rect, 4);

/** @param {Box} box Whether it only listens for the rows inside it, which have lines of their own. */
export const listensForTable = ({ element, style }) =>
  style.cursor !== 'pointer' &&
  attribute(element, 'draggable') !== 'true' &&
  element.querySelector('[role=row], tr + tr') !== null;

/** @param {Element} element Whether it is or wraps the label of a select or a file input, and listens only for that. */
export function labelsField(element) {
  const label = element.childElementCount === 1 && element.querySelector(':scope > label');
  const isOnlyLabel = label && label.textContent.trim() === element.textContent.trim();
  const id = attribute(isOnlyLabel ? label : element, 'id');
  const field = `:is([role=combobox], [type=file])[aria-labelledby~="${CSS.escape(id ?? '')}"]`;
  return Boolean(id && element.parentElement?.querySelector(field));
}

/** @param {Item[]} items */
const lettersOf = (items) => items.map(({ label }) => label.replace(/\s|…$/g, '')).join('');

/**
 * Whether a clickable element adds nothing to the controls in it, and so needs no line of its own.
 * @param {import('./scene.js').Scene} scene
 * @param {Element} element
 * @param {Item} own Its own item.
 * @param {Item[]} inner The items that have been listed in it.
 * @param {boolean} endsWithText Whether more of its text is still to be listed.
 */
export function isOnlyWrapper(scene, element, own, inner, endsWithText) {
  const controls = inner.filter(({ role }) => CONTROLS.has(role));
  const { cursor } = scene.box(element).style;
  const onlyField = controls.length === 1 && FIELDS.has(controls[0].role) ? controls[0] : null;
  // The frame of a text field listens in order to pass the focus on, and may draw the field's placeholder.
  if (onlyField && cursor === 'text') return true;
  // A field's label, its track and its value may share one listener.
  if (onlyField?.label && cursor !== 'pointer' && own.label.startsWith(onlyField.label)) return true;
  if (endsWithText || !inner.every(({ role }) => role === 'clickable' || CONTROLS.has(role))) return false;
  const hasOnlyTheirWords = own.label ? lettersOf(inner).startsWith(lettersOf([own])) : controls.length > 0;
  const field = inner.length === 1 && onlyField && liveElement(onlyField.key);
  const showsOnlyField = field && visibleText(scene, surfaceOf(scene, field).surface) === visibleText(scene, element);
  const borrowsName = controls.some(({ label }) => label === own.label) && !visibleText(scene, element, undefined, 1);
  return Boolean(hasOnlyTheirWords || showsOnlyField || borrowsName);
}
