// An element's role, states and value, as ARIA and HTML define them.

import { attribute, closestTo, isFrame, isMatch, lineage, rectOf, squeeze, tagOf } from './dom.js';

/** Roles that take input. */
export const CONTROLS = new Set(
  `button link checkbox radio switch textbox searchbox combobox listbox option slider spinbutton tab menuitem
   menuitemcheckbox menuitemradio treeitem`.split(/\s+/),
);
/** Controls that hold a value, and are named by something beside them. */
export const FIELDS = new Set(['textbox', 'searchbox', 'combobox', 'listbox', 'slider', 'spinbutton']);
export const CHECKABLE = new Set(['checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio']);
const OTHER_ROLES = new Set(['heading', 'img', 'dialog', 'alertdialog', 'progressbar', 'meter']);

/** @type {Map<string, string>} */
const INPUT_ROLES = new Map(
  Object.entries({
    button: 'button',
    submit: 'button',
    reset: 'button',
    image: 'button',
    file: 'button',
    checkbox: 'checkbox',
    radio: 'radio',
    range: 'slider',
    number: 'spinbutton',
    search: 'searchbox',
    hidden: '',
  }),
);
/** @type {Map<string, string>} */
const TAG_ROLES = new Map(
  Object.entries({
    button: 'button',
    summary: 'button',
    textarea: 'textbox',
    option: 'option',
    dialog: 'dialog',
    img: 'img',
    canvas: 'canvas',
    video: 'video',
    audio: 'audio',
    progress: 'progressbar',
    meter: 'meter',
    h1: 'heading',
    h2: 'heading',
    h3: 'heading',
    h4: 'heading',
    h5: 'heading',
    h6: 'heading',
  }),
);
/** Input types whose value has a format, and is set rather than typed. */
export const FORMATTED = new Set(['date', 'time', 'datetime-local', 'month', 'week', 'color', 'range']);

/** @param {Element} element */
export const isEditor = (element) =>
  element instanceof HTMLElement && element.isContentEditable === true && !element.parentElement?.isContentEditable;

/**
 * The role of `element`, or '' if it has none that the agent is shown.
 * @param {Element} element
 */
export function roleOf(element) {
  const tag = tagOf(element);
  const declared = attribute(element, 'role')
    ?.toLowerCase()
    .split(/\s+/)
    .find((role) => CONTROLS.has(role) || OTHER_ROLES.has(role));
  if (declared && !isFrame(element) && (CONTROLS.has(declared) || !/^(input|button|select|textarea)$/.test(tag)))
    return declared;
  if (element instanceof HTMLInputElement) {
    const role = INPUT_ROLES.get(element.type) ?? 'textbox';
    return element.list && role !== 'slider' ? 'combobox' : role;
  }
  // The item that opens a submenu is often left without its role.
  if (tag === 'li' && attribute(element, 'aria-haspopup') && element.parentElement?.role === 'menu') return 'menuitem';
  // A menu that holds its own closed list is the button that opens that list.
  if (
    attribute(element, 'aria-expanded') &&
    attribute(element, 'aria-haspopup') !== null &&
    isMatch(element, '[tabindex="0"]:not([role]), [role=menu]')
  )
    return 'button';
  if (element instanceof HTMLSelectElement) return element.multiple || element.size > 1 ? 'listbox' : 'combobox';
  if (tag === 'a' || tag === 'area')
    return element.hasAttribute('href') || element.hasAttribute('xlink:href') ? 'link' : '';
  return TAG_ROLES.get(tag) ?? (attribute(element, 'contenteditable') !== null && isEditor(element) ? 'textbox' : '');
}

/** @param {Element} element */
export const isDisabled = (element) =>
  isMatch(element, ':disabled') || closestTo(element, '[aria-disabled=true]') !== null;

/** @param {Element} element */
export const isReadOnly = (element) =>
  ((element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) && element.readOnly) ||
  attribute(element, 'aria-readonly') === 'true';

/** The `aria-checked` of each native box when jawb first saw it, or null once that has changed. @type {WeakMap<Element, string | null>} */
const firstAriaChecked = new WeakMap();

/**
 * Whether the page keeps the `aria-checked` of a native box up to date. A library may draw that state, and let the
 * box's own fall behind. Elsewhere the attribute is often written once and forgotten.
 * @param {Element} input
 */
function keepsAriaChecked(input) {
  const state = attribute(input, 'aria-checked');
  if (state === null) return false;
  if (!firstAriaChecked.has(input)) firstAriaChecked.set(input, state);
  if (firstAriaChecked.get(input) !== state) firstAriaChecked.set(input, null);
  return firstAriaChecked.get(input) === null;
}

/**
 * `checked`, `unchecked` or `mixed`, or '' for what cannot be checked.
 * @param {Element} element
 */
export function checkedState(element) {
  if (element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type) && !keepsAriaChecked(element)) {
    return element.indeterminate ? 'mixed' : element.checked ? 'checked' : 'unchecked';
  }
  const state = CHECKABLE.has(roleOf(element))
    ? (attribute(element, 'aria-checked') ?? 'false')
    : attribute(element, 'aria-pressed');
  return state === null ? '' : state === 'true' ? 'checked' : state === 'mixed' ? 'mixed' : 'unchecked';
}

/** @param {Element} element */
export function headingLevel(element) {
  const level = Number(attribute(element, 'aria-level') ?? /^h(\d)$/.exec(tagOf(element))?.[1]);
  return Number.isInteger(level) && level >= 1 && level <= 6 ? level : 2;
}

/** @param {Element} item How deep it is in its tree, from 1. */
function treeLevel(item) {
  const declared = Number(attribute(item, 'aria-level'));
  if (Number.isInteger(declared) && declared >= 1 && declared < 100) return declared;
  const inTree = [...lineage(item)].filter((up) => closestTo(up, '[role=tree]'));
  /** @param {string} role */
  const count = (role) => inTree.filter((up) => attribute(up, 'role') === role).length;
  const nested = Math.max(count('treeitem'), count('group') + 1);
  return nested > 1 ? nested : levelByIndent(item);
}

/** @param {Element} item A virtual tree draws all its items side by side, and only indents the deeper ones. */
function levelByIndent(item) {
  /** @param {Element} row */
  const indentOf = (row) => {
    const texts = document.createTreeWalker(row, NodeFilter.SHOW_TEXT, (node) =>
      node.textContent?.trim() ? NodeFilter.FILTER_ACCEPT : NodeFilter.FILTER_SKIP,
    );
    const [words, edges] = [rectOf(texts.nextNode()?.parentElement ?? row), rectOf(row)];
    return isMatch(row, ':dir(rtl)') ? edges.right - words.right : words.left - edges.left;
  };
  let level = 1;
  let indent = indentOf(item);
  let above = item.previousElementSibling;
  for (let steps = 0; above && steps < 100; steps++, above = above.previousElementSibling) {
    if (!isMatch(above, '[role=treeitem][aria-expanded=true]') || indentOf(above) > indent - 6) continue;
    indent = indentOf(above);
    level++;
  }
  return level;
}

/** @param {Element} slider Its least and greatest values, with the defaults that HTML and ARIA give them. */
export function rangeOf(slider) {
  /** @type {(name: string, usual: number) => number} */
  const limit = (name, usual) => {
    const number = parseFloat(attribute(slider, name) ?? attribute(slider, `aria-value${name}`) ?? '');
    return Number.isFinite(number) ? number : usual;
  };
  return { min: limit('min', 0), max: limit('max', 100) };
}

/**
 * The states of `element`. Each is one of jawb's own words, never the page's.
 * @param {Element} element
 * @param {string} role
 */
export function statesOf(element, role) {
  if (role === 'heading') return [`h${headingLevel(element)}`];
  /** @param {string} name */
  const is = (name) => attribute(element, name) === 'true';
  const states = [];
  if (element instanceof HTMLInputElement && (FORMATTED.has(element.type) || /^(password|file)$/.test(element.type))) {
    if (role !== 'slider') states.push(element.type);
  }
  if (CHECKABLE.has(role)) states.push(checkedState(element));
  else if (is('aria-pressed')) states.push('pressed');
  // A calendar marks the cell around a day's button.
  const isDay = role === 'button' && isMatch(element, '[role=gridcell][aria-selected=true] > :only-child');
  if (element instanceof HTMLOptionElement ? element.selected : is('aria-selected') || isDay) states.push('selected');
  const details = tagOf(element) === 'summary' ? element.parentElement : null;
  const expanded = details instanceof HTMLDetailsElement ? String(details.open) : attribute(element, 'aria-expanded');
  if (expanded === 'true' || expanded === 'false') states.push(expanded === 'true' ? 'expanded' : 'collapsed');
  if (role === 'treeitem') states.push(`level ${treeLevel(element)}`);
  const range = role === 'slider' && rangeOf(element);
  if (range) states.push(`${range.min} to ${range.max}`);
  if ((attribute(element, 'aria-current') ?? 'false') !== 'false') states.push('current');
  if (element instanceof HTMLSelectElement) states.push(`${element.length} option${element.length === 1 ? '' : 's'}`);
  if (role !== 'link' || is('aria-disabled')) {
    if (isDisabled(element)) states.push('disabled');
    // The input of a select is read-only just so that nothing can be typed into it.
    if (isReadOnly(element) && !isMatch(element, 'input[role=combobox]:not([aria-readonly=true])'))
      states.push('readonly');
    if (isMatch(element, ':required') || is('aria-required')) states.push('required');
    if (isMatch(element, ':user-invalid') || is('aria-invalid')) states.push('invalid');
  }
  if (role.endsWith('dialog') && (is('aria-modal') || isMatch(element, ':modal'))) states.push('modal');
  return states;
}

/**
 * What a native field holds, or null when `element` is none.
 * @param {Element} element
 */
export function nativeValue(element) {
  if (element instanceof HTMLSelectElement)
    return [...element.selectedOptions].map((option) => squeeze(option.label)).join(', ');
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement)
    return `${element.value} of ${element.max}`;
  if (!(element instanceof HTMLInputElement)) return null;
  if (element.type === 'file') return [...(element.files ?? [])].map((file) => file.name).join(', ');
  return /^(button|checkbox|radio)$/.test(INPUT_ROLES.get(element.type) ?? '') ? null : element.value;
}

/** @param {HTMLOptionElement} option The label of its group, or ''. */
export const groupOf = ({ parentElement: group }) => (group instanceof HTMLOptGroupElement ? squeeze(group.label) : '');

/** @param {import('./box.js').Box} box Whether it is the site's own furniture. */
export function isChrome({ element, tag }) {
  const role = attribute(element, 'role');
  if (role) return /^(navigation|banner|contentinfo|complementary|search)$/.test(role);
  return (
    tag === 'nav' || (/^(header|footer|aside)$/.test(tag) && !closestTo(element, 'article, main, section, dialog'))
  );
}
