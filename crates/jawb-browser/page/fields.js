// Gets a field ready for input, and sets the values that no key can.

import { Problem, attribute, focusedElement, holds, isMatch, squeeze } from './dom.js';
import { choose } from './matching.js';
import { FORMATTED, groupOf, isEditor, isReadOnly, nativeValue, roleOf } from './roles.js';
import { Scene } from './scene.js';
import { shownOptions } from './visibility.js';
import { EDITABLE_LINE } from './widgets.js';

/** @type {Record<string, string>} */
const FORMATS = {
  date: 'YYYY-MM-DD',
  time: 'HH:MM',
  'datetime-local': 'YYYY-MM-DDTHH:MM',
  month: 'YYYY-MM',
  week: 'YYYY-Www',
  color: '#rrggbb',
  number: 'a number such as 12 or 3.5',
};

/**
 * Fails unless the field can take `value`.
 * @param {Element} element
 * @param {string | null} value
 */
export function checkWritable(element, value) {
  if (isReadOnly(element)) throw new Problem('readonly');
  // A number widget would put its nearest limit in place of the value. A plain input keeps it, and its form complains.
  const [least, most] = ['min', 'max'].map((limit) => parseFloat(attribute(element, `aria-value${limit}`) ?? ''));
  if (value && attribute(element, 'role') === 'spinbutton' && (Number(value) < least || Number(value) > most)) {
    const limits = [least > -1e15 && `from ${least}`, most < 1e15 && `up to ${most}`];
    throw new Problem('format', `a number ${limits.filter(Boolean).join(' ')}`);
  }
  if (!(element instanceof HTMLInputElement) || !value || !(FORMATTED.has(element.type) || element.type === 'number'))
    return;
  const probe = /** @type {HTMLInputElement} */ (element.cloneNode());
  probe.value = value.trim();
  if (element.type === 'range' && Number(probe.value) !== Number(value)) {
    const [min, max, step] = [
      [element.min, 0],
      [element.max, 100],
      [element.step, 1],
    ].map(([own, usual]) => parseFloat(String(own)) || usual);
    throw new Problem('format', `a number from ${min} to ${max} in steps of ${step}`);
  }
  const fits = element.type === 'color' ? probe.value === value.trim().toLowerCase() : probe.value !== '';
  if (!fits) throw new Problem('format', FORMATS[element.type]);
}

/** @param {Element} field The text in an input itself, whether or not it can be seen. It is compared, or typed again, and never shown. */
export function typedText(field) {
  // An element that is emptied may keep a character of no width, so that it keeps its caret.
  if (isMatch(field, EDITABLE_LINE)) return field.textContent.replace(/[\u200b\ufeff]/g, '');
  return isMatch(field, 'input, textarea') ? (nativeValue(field) ?? '') : '';
}

/** @param {string} value Whether it is a mask that still has blanks, such as `(55_) ___-____`. */
const isMask = (value) => /__/.test(value) && /_[^\p{L}\p{N}]*$/u.test(value);

/**
 * Gives `element` the focus.
 * @param {Element} element
 * @param {'all' | 'end' | 'tail'} selection `end` leaves the caret of a field that has the focus, and `tail` does not.
 */
export function focusOn(element, selection) {
  // A document's body counts as its active element even while another frame has the keyboard.
  const had = holds(element, focusedElement()) && element !== document.body;
  if (element === document.body) focus();
  if (!had && (element instanceof HTMLElement || element instanceof SVGElement)) element.focus({ preventScroll: true });
  if (!holds(element, focusedElement())) throw new Problem('no_focus');
  // Typing into a mask begins at its first blank.
  if (
    selection === 'end' &&
    element instanceof HTMLInputElement &&
    element.selectionStart !== null &&
    isMask(element.value)
  ) {
    const blank = element.value.indexOf('_');
    if ((element.selectionStart ?? 0) > blank || !had) return element.setSelectionRange(blank, blank);
  }
  if (selection === 'end' && (had || (element === document.body && getSelection()?.anchorOffset))) return;
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) element.select();
  else if (isEditor(element)) getSelection()?.selectAllChildren(element);
  else return;
  // Email and number inputs have no `setSelectionRange`.
  if (selection !== 'all' && getSelection()?.type === 'Range')
    getSelection()?.modify('move', 'forward', 'documentboundary');
}

/** @param {Element} element Leaves a plain field and comes back, so that the page checks what it holds. */
export function commit(element) {
  const plain = element instanceof HTMLElement && isMatch(element, `input, textarea, ${EDITABLE_LINE}`);
  if (!plain || roleOf(element) === 'combobox' || focusedElement() !== element) return;
  element.blur();
  if (focusedElement() === document.body) element.focus({ preventScroll: true });
}

/** @param {Element} element Moves the focus out of a text field that it is or holds, and says whether it did. */
export function leave(element) {
  const focused = focusedElement();
  const isInside = focused instanceof HTMLElement && holds(element, focused);
  if (
    !isInside ||
    !(focused.isContentEditable || isMatch(focused, 'input, textarea, [role=spinbutton], [role=slider]'))
  )
    return false;
  focused.blur();
  return true;
}

/** @param {Element} element */
export function announce(element) {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  element.dispatchEvent(new Event('change', { bubbles: true }));
}

/**
 * Sets an input that has a picker, and returns the value in its standard form.
 * @param {Element} element
 * @param {string} value
 */
export function setFormatted(element, value) {
  const input = /** @type {HTMLInputElement} */ (element);
  input.focus({ preventScroll: true });
  input.value = value.trim();
  const standard = input.value;
  announce(input);
  return standard;
}

/**
 * The options of a native select that `wanted` names.
 * @param {Element} element
 * @param {string[]} wanted
 */
export function nativeChoices(element, wanted) {
  const select = /** @type {HTMLSelectElement} */ (element);
  if (wanted.length > 1 && !select.multiple) throw new Problem('one_option');
  const shown = shownOptions(new Scene(), select);
  const alike = Map.groupBy(shown, ({ label }) => label);
  const options = shown.map((option) => {
    // Only its group tells it from another choice of the same words.
    const isTwin = groupOf(option) && alike.get(option.label)?.some(({ value }) => value !== option.value);
    return { element: option, label: squeeze(isTwin ? `${groupOf(option)}: ${option.label}` : option.label) };
  });
  return wanted.map((each) => choose(options, each).element);
}

/**
 * Selects options of a native select, and returns the value that it should then show.
 * @param {Element} element
 * @param {string[]} wanted
 */
export function selectNative(element, wanted) {
  const select = /** @type {HTMLSelectElement} */ (element);
  const chosen = nativeChoices(select, wanted);
  select.focus({ preventScroll: true });
  for (const option of select.options) option.selected = chosen.includes(option);
  const expected = [...select.selectedOptions].map((option) => squeeze(option.label)).join(', ');
  announce(select);
  return expected;
}
