// Gets a field ready for input, and sets the values that no key can.

import { surfaceOf } from './describe.js';
import {
  Problem,
  attribute,
  closestTo,
  focusedElement,
  holds,
  isMatch,
  lineage,
  queryEverywhere,
  squeeze,
  tagOf,
} from './dom.js';
import { takesText } from './facts.js';
import { nameOf, visibleText } from './names.js';
import {
  FIELDS,
  FORMATTED,
  checkedState,
  groupOf,
  isDisabled,
  isEditor,
  isReadOnly,
  nativeValue,
  roleOf,
} from './roles.js';
import { Scene } from './scene.js';
import { shownOptions } from './visibility.js';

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
 * The field that `element` stands for: itself, the one that it labels, or the only one in it.
 * @param {Element} element
 */
export function fieldFor(element) {
  if (isMatch(element, 'input, textarea, select') || isEditor(element)) return element;
  const label = closestTo(element, 'label')?.control;
  if (label && (!(label instanceof HTMLSelectElement) || !surfaceOf(new Scene(), label).hidden)) return label;
  if (element instanceof HTMLElement && element.isContentEditable)
    return closestTo(element, '[contenteditable]') ?? element;
  const inner = (element.shadowRoot ?? element).querySelectorAll(
    'input:not([type=hidden], [aria-hidden=true]), textarea, select, [contenteditable=true]',
  );
  if (inner.length === 1 && !checkedState(element)) return inner[0];
  return fieldAfter(element) ?? label ?? element;
}

/** @param {Element} words The field that follows a label which names none, or none that can be seen. */
function fieldAfter(words) {
  const scene = new Scene();
  for (let next = closestTo(words, 'label')?.nextElementSibling; next; next = next.nextElementSibling) {
    const parts = [next, ...next.querySelectorAll('*').values().take(20)];
    const field = parts.find((part) => FIELDS.has(roleOf(part)) && !surfaceOf(scene, part).hidden);
    if (field || visibleText(scene, next, undefined, 1)) return field;
  }
  return undefined;
}

/**
 * How `element` takes a value.
 * @param {Element} element
 */
export function kindOf(element) {
  if (element instanceof HTMLSelectElement) return 'select';
  if (checkedState(element)) return /radio$/.test(roleOf(element)) ? 'radio' : 'checkbox';
  if (element instanceof HTMLInputElement && element.type === 'file') return 'file';
  if (element instanceof HTMLInputElement && FORMATTED.has(element.type)) return 'formatted';
  if (takesText(element)) return element instanceof HTMLInputElement ? 'line' : 'lines';
  const popup = /^(listbox|menu|true)$/.test(attribute(element, 'aria-haspopup') ?? '');
  return popup || /^(combobox|listbox)$/.test(roleOf(element)) ? 'choice' : 'other';
}

/**
 * Fails unless the field can take `value`.
 * @param {Element} element
 * @param {string | null} value
 */
export function checkWritable(element, value) {
  if (isReadOnly(element)) throw new Problem('readonly');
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
  const plain = element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement;
  if (!plain || roleOf(element) === 'combobox' || focusedElement() !== element) return;
  element.blur();
  if (focusedElement() === document.body) element.focus({ preventScroll: true });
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
 * The one of `options` that `wanted` names: by its label, or else by its value, or else by whole words of its label.
 * @template {Element} T
 * @param {{element: T, label: string}[]} options
 * @param {string} wanted
 */
function choose(options, wanted) {
  const [exact, folded] = [squeeze(wanted), squeeze(wanted).toLowerCase()];
  // "10" is no part of "100" or of "10.5", nor "Niger" of "Nigeria".
  const asWords = new RegExp(
    `(^| )${folded.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}(?![\\p{sc=Latin}\\p{sc=Cyrillic}\\p{N}]|[.,]\\d)`,
    'iu',
  );
  /** @type {((option: {element: T, label: string}) => boolean)[]} */
  const tests = [
    ({ label }) => label === exact,
    ({ label }) => label.toLowerCase() === folded,
    ({ element }) => (attribute(element, 'value') ?? attribute(element, 'data-value')) === wanted,
    ({ label }) => folded !== '' && asWords.test(label),
  ];
  const found = tests.map((test) => options.filter(test)).find((matches) => matches.length) ?? [];
  const labels = (found.length ? found : options).map(({ label }) => label);
  if (!found.length) throw new Problem('no_option', wanted, labels);
  // A long list often repeats its most common choices at the top.
  const same = found.every(
    ({ element, label }) => label === labels[0] && attribute(element, 'value') === attribute(found[0].element, 'value'),
  );
  if (!same) throw new Problem('many_options', wanted, labels);
  if (isDisabled(found[0].element)) throw new Problem('disabled_option', found[0].label);
  return found[0];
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

/** The labels that `ariaChoice` last chose among, and what its widget then held. */
let offer = { labels: [''], value: '' };

/**
 * The option that `wanted` names, among those that an ARIA widget is showing.
 * @param {Element} widget
 * @param {string} wanted
 */
export function ariaChoice(widget, wanted) {
  const scene = new Scene();
  if (widget instanceof HTMLInputElement && widget.list) throw new Problem('suggestions');
  const root = /** @type {Document | ShadowRoot} */ (widget.getRootNode());
  const ids = `${attribute(widget, 'aria-controls') ?? ''} ${attribute(widget, 'aria-owns') ?? ''}`.split(/\s+/);
  const lists = [widget, ...ids.flatMap((id) => root.getElementById(id) ?? [])];
  const all = queryEverywhere('[role=option], [role^=menuitem]').filter((option) => !surfaceOf(scene, option).hidden);
  const own = all.filter((option) => lists.some((list) => holds(list, option)));
  // A widget that does not name its list can only mean one that is open now.
  const closed = attribute(widget, 'aria-expanded') === 'false' || roleOf(widget) === 'listbox' || lists.length > 1;
  /** @param {Element} option Whether it is of a list that stands on the page as a control of its own. */
  const isAnothers = (option) =>
    option.closest('[role=listbox]:is([aria-label], [aria-labelledby], [tabindex="0"])') !== null &&
    attribute(widget, 'aria-expanded') !== 'true' &&
    !lineage(option).some((up) => /absolute|fixed/.test(scene.box(up).position));
  const shown = own.length || closed ? own : all.filter((option) => tagOf(option) !== 'a' && !isAnothers(option));
  if (!shown.length) throw new Problem('no_options');
  const options = shown.map((element) => ({ element, label: nameOf(scene, element, 'option').label }));
  offer = { labels: options.map(({ label }) => label.toLowerCase()), value: nativeValue(widget) ?? '' };
  return choose(options, wanted);
}

/**
 * Whether a widget shows that it has taken an option: the option is marked, or its label is on or beside the widget.
 * @param {Element} widget
 * @param {Element | null} option
 * @param {string} label
 */
export function showsChoice(widget, option, label) {
  const scene = new Scene();
  if (option && (attribute(option, 'aria-selected') === 'true' || attribute(option, 'aria-checked') === 'true'))
    return true;
  const open = option !== null && !surfaceOf(scene, option).hidden;
  // A menu's item is a command, and leaves no mark.
  if (!open && (option ? roleOf(option) : attribute(widget, 'aria-haspopup'))?.startsWith('menu')) return true;
  const around = lineage(widget)
    .take(widget instanceof HTMLInputElement ? 4 : 1)
    .toArray();
  const list = option?.closest('[role=listbox], [role=menu]') ?? option ?? undefined;
  // With the list still open, what was typed to find the option is no sign that it was taken.
  const value = open && nativeValue(widget) === offer.value ? '' : (nativeValue(widget) ?? '');
  const shown = [value, ...around.map((up) => visibleText(scene, up, list, 300))].map((text) => text.toLowerCase());
  const wanted = label.toLowerCase();
  const longer = offer.labels.filter((other) => other !== wanted && other.includes(wanted));
  /** @param {string} text */
  const has = (text) => longer.reduce((rest, other) => rest.replaceAll(other, ''), text).includes(wanted);
  // It may show a short form, such as a country without its dialling code.
  return shown.some((text) => has(text) || (text !== '' && wanted.includes(text) && !offer.labels.includes(text)));
}
