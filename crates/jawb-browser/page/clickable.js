// Which elements without a control's role react to the pointer.

import { attribute, childCount, childElements, rectOf, tagOf } from './dom.js';

/** @typedef {import('./box.js').Box} Box */

const NATIVE_CONTROLS = 'a[href], button, input, select, textarea';
const ANY_CONTROLS = `${NATIVE_CONTROLS}, [role=tab], [role=menuitem], [role=option], [role=button]`;

/** Elements with a click or pointer listener, which the daemon finds and hands in. @type {WeakSet<Element>} */
export const listening = new WeakSet();

/** @param {Element} element */
export const hasNativeControl = (element) => element.querySelector(NATIVE_CONTROLS) !== null;

/** @param {Box} box */
const hasOwnPointer = ({ style, parent }) => style.cursor === 'pointer' && parent?.style.cursor !== 'pointer';

/** @param {Element} element What it has in common with the others of a list. */
const rowKind = (element) => {
  const [tag, name] = [tagOf(element), attribute(element, 'class')?.trim().split(/\s/, 1)[0]];
  return tag === 'li' || tag === 'tr' ? tag : tag === 'div' && name ? `.${name}` : '';
};

/** @param {Element} element Whether it listens for a row of like children, as a sortable list does. */
function listensForRows(element) {
  if (!listening.has(element) || childCount(element) < 2) return false;
  const [first, second, third] = [0, 1, 2].map((i) => childElements(element)[i]).map((row) => row && rowKind(row));
  // Two boxes of one class are as often the halves of one control.
  return first !== '' && first === second && (first === third || !first.startsWith('.'));
}

/** @param {Element} element Whether it has no words but those of the controls in it. */
function onlyWraps(element) {
  /** @param {Element} part */
  const letters = (part) => part.textContent.replace(/\s/g, '').length;
  const outermost = [...element.querySelectorAll(ANY_CONTROLS)].filter(
    (control, i, all) => !all.slice(0, i).some((outer) => outer.contains(control)),
  );
  return (
    outermost.some(
      (control) =>
        control.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && rectOf(control).width > 3,
    ) && outermost.reduce((sum, control) => sum + letters(control), 0) === letters(element)
  );
}

/** @param {Box} box */
export function isClickable(box) {
  const { element, parent, tag } = box;
  if (tag === 'html' || tag === 'body' || tag === 'label' || !parent) return false;
  const pointer = hasOwnPointer(box);
  const isRow = parent.tag !== 'body' && listensForRows(parent.element) && !hasOwnPointer(parent) && rowKind(element);
  if (!pointer && !isRow && !listening.has(element) && attribute(element, 'draggable') !== 'true') return false;
  // A listener on a list, around controls, or on most of the page, is there for the things inside it.
  if (!pointer && listensForRows(element)) return false;
  const controls = element.querySelectorAll(ANY_CONTROLS).length;
  if (controls === 0) return true;
  if (controls >= 6) return pointer;
  return (pointer || box.rect.width * box.rect.height < (innerWidth * innerHeight) / 2) && !onlyWraps(element);
}
