// Which elements without a control's role react to the pointer.

import { attribute, childCount, childElements, tagOf } from './dom.js';
import { iconOf } from './icons.js';

/** @typedef {import('./box.js').Box} Box */

const CONTROL_TAGS = 'a[href], button, input, select, textarea';

/** Elements with a click or pointer listener, which the daemon finds and hands in. @type {WeakSet<Element>} */
export const listening = new WeakSet();

/** @param {Element} element */
export const hasNativeControl = (element) => element.querySelector(CONTROL_TAGS) !== null;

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

/** @param {Box} box Whether it is the cross of a tab or a chip, whose list listens for it. */
const isCross = ({ element, tag, parent }) =>
  (tag === 'div' || tag === 'span') &&
  parent !== null &&
  attribute(parent.element, 'role') === 'tab' &&
  !/\S/.test(element.textContent) &&
  iconOf(element) === 'close';

/** @param {Box} box */
export function isClickable(box) {
  const { element, parent, tag } = box;
  if (tag === 'html' || tag === 'body' || tag === 'label' || !parent) return false;
  if (hasOwnPointer(box) || isCross(box)) return true;
  const isRow = parent.tag !== 'body' && listensForRows(parent.element) && !hasOwnPointer(parent) && rowKind(element);
  if (!isRow && !listening.has(element) && attribute(element, 'draggable') !== 'true') return false;
  // A cell is on its row's line, and is named by its text or as `ROW | COLUMN`.
  if (/^(grid)?cell$/.test(attribute(element, 'role') ?? '')) return false;
  // A listener on a list, or on most of the page, is there for the things inside it.
  if (listensForRows(element)) return false;
  const controls = element.querySelectorAll(CONTROL_TAGS).length;
  return controls === 0 || (controls < 6 && box.rect.width * box.rect.height < (innerWidth * innerHeight) / 2);
}
