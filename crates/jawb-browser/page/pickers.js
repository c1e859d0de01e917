// The list of a native select and the picker of a date are drawn outside the page. A person's app shows its own instead.

import { isMatch, shorten, squeeze } from './dom.js';
import { announce } from './fields.js';
import { nameOf } from './names.js';
import { FORMATTED, groupOf, roleOf } from './roles.js';
import { Scene } from './scene.js';

/** @param {HTMLSelectElement} select The options that its list would show. */
const listedOptions = (select) => [...select.options].filter((option) => getComputedStyle(option).display !== 'none');

/** @param {HTMLOptionElement} option */
const describeOption = (option) => ({
  label: shorten([groupOf(option), squeeze(option.label)].filter(Boolean).join(': '), 200),
  is_selected: option.selected,
  is_disabled: isMatch(option, ':disabled'),
});

/**
 * The prompt that stands for the list or the picker of `element`, or null if it has none. The element gets the focus.
 * @param {Element} element
 * @param {boolean} isEnter Enter opens a list, but sends the form of a date.
 */
export function pickerOf(element, isEnter) {
  const hasList =
    element instanceof HTMLSelectElement &&
    roleOf(element) === 'combobox' &&
    getComputedStyle(element).appearance !== 'base-select';
  const hasPicker =
    element instanceof HTMLInputElement && FORMATTED.has(element.type) && element.type !== 'range' && !element.readOnly;
  if (!(hasList || (hasPicker && !isEnter)) || isMatch(element, ':disabled')) return null;
  element.focus({ preventScroll: true });
  const label = shorten(nameOf(new Scene(), element, roleOf(element)).label, 200);
  if (hasList) return { kind: 'options', label, options: listedOptions(element).map(describeOption) };
  const { type, value, min, max } = /** @type {HTMLInputElement} */ (element);
  return { kind: 'picker', label, type, data: [value, min, max] };
}

/** @param {Element} select @param {number} index Among the options that `pickerOf` has listed. */
export function pickOption(select, index) {
  const option = listedOptions(/** @type {HTMLSelectElement} */ (select))[index];
  if (!option || option.selected || isMatch(option, ':disabled')) return;
  option.selected = true;
  announce(select);
}
