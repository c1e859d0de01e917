// One control as the daemon is told of it.

import { TEXT_INPUT, bareSelectAround, isBareSelect } from './bare-selects.js';
import { dateOfDay } from './calendar.js';
import { isClickable } from './clickable.js';
import { parseColour } from './colour.js';
import { attribute, flatChildren, focusedElement, holds, isMatch, shorten, squeeze, traverse } from './dom.js';
import { iconOf } from './icons.js';
import { keyOf } from './keys.js';
import { isBlock, labelsOf, nameOf, unseenNames, visibleText } from './names.js';
import { passwords } from './passwords.js';
import { CONTROLS, FIELDS, isEditor, nativeValue, roleOf, statesOf } from './roles.js';
import { Scene } from './scene.js';
import { segmentsAround } from './segments.js';
import { choicesIn, linesIn } from './shown.js';
import { hiddenBox, hiddenValue, lettersShow, sightText } from './visibility.js';
import { CODE_INPUT, inputOfShell, isEditorInput, isGhost, shellOf } from './widgets.js';

/**
 * The clues to what a field is for.
 * @typedef {{kind: string, autocomplete: string, name: string, id: string, label: string, hint: string, visible: boolean, value: string}} Field
 */

/**
 * A control, a heading, a run of text or a frame.
 * @typedef {object} Item
 * @property {number} key
 * @property {string} role
 * @property {string} label
 * @property {string} [value]
 * @property {string} [placeholder]
 * @property {string[]} [states]
 * @property {Field} [field] The daemon masks `value` by these.
 * @property {string} [hidden]
 * @property {number} [y] The top of it in the viewport.
 * @property {number[]} [place] Its left, top, right and bottom in the viewport, if the walk was asked for places.
 * @property {string} [part] `dialog`, `message`, `chrome` or `outline`.
 * @property {boolean} [covered]
 * @property {boolean} [fresh] Whether the page has changed it since the last walk.
 * @property {import('./scene.js').Framing} [framing]
 */

/** @param {import('./box.js').Box} box A field that hides its text now stays a password when it later shows that text. */
export function notePassword({ element, style }) {
  const hasType = element instanceof HTMLInputElement && element.type === 'password';
  if (hasType || !/^(none|)$/.test(style.getPropertyValue('-webkit-text-security'))) passwords.add(element);
}

/**
 * @param {Scene} scene
 * @param {Element} element
 * @returns {Field}
 */
export function fieldOf(scene, element) {
  const box = scene.box(element);
  const type = element instanceof HTMLInputElement ? element.type : box.tag === 'select' ? 'select' : 'text';
  notePassword(box);
  const role = roleOf(element);
  const label = nameOf(scene, element, role).label || textBefore(scene, element);
  return {
    kind: passwords.has(element) ? 'password' : type,
    autocomplete: shorten(attribute(element, 'autocomplete') ?? '', 200),
    name: shorten(attribute(element, 'name') ?? '', 200),
    id: shorten(attribute(element, 'id') ?? '', 200),
    label: shorten(label, 200),
    hint: shorten(unseenNames(scene, element, role).join(' '), 200),
    visible: !hiddenBox(scene, box),
    value: '',
  };
}

/**
 * The few words just before a field that nothing labels, as in a table cell to its left.
 * @param {Scene} scene
 * @param {Element} field
 */
function textBefore(scene, field) {
  let /** @type {Node | null} */ node = field;
  for (let steps = 0; node && steps < 12; steps++) {
    /** @type {Node | null} */
    const before = node.previousSibling;
    node = before ?? node.parentElement;
    if (
      before instanceof Element &&
      (isMatch(before, 'input:not([type=hidden]), select') || before.querySelector('input:not([type=hidden]), select'))
    )
      break;
    if (before instanceof Text && before.parentElement) scene.noteReading(before.parentElement);
    const seen =
      before instanceof Text && before.parentElement && sightText(scene, before, scene.box(before.parentElement));
    const text =
      before instanceof Element
        ? visibleText(scene, before, undefined, 60)
        : seen && !seen.hidden
          ? squeeze(seen.text)
          : '';
    if (/\p{L}/u.test(text)) return text.length <= 60 && !/\p{Sc}/u.test(text) ? text : '';
  }
  return '';
}

/**
 * The visible text of a rich editor, with its line breaks.
 * @param {Scene} scene
 * @param {Element} editor
 */
function editorText(scene, editor) {
  const isEdited = isEditor(editor) && holds(editor, focusedElement());
  let text = '';
  /** @param {Element} element */
  const edge = (element) => {
    if (isBlock(scene.box(element)) && text && !text.endsWith('\n')) text += '\n';
  };
  traverse(editor, {
    enter(element) {
      edge(element);
      if (text && element instanceof HTMLBRElement && !element.previousSibling && !element.nextSibling) text += '\n';
      // An editor marks its placeholder as no part of the document.
      const decoration =
        attribute(element, 'contenteditable') === 'false' && scene.box(element).style.pointerEvents === 'none';
      return scene.box(element).hidden || decoration ? null : flatChildren(element);
    },
    text(node, parent) {
      const seen = /\S/.test(node.data) ? sightText(scene, node, scene.box(parent)) : null;
      // The caret reaches what the edge of an editor cuts off.
      if (!seen?.hidden) text += seen && !isEdited ? seen.text : node.data;
    },
    leave: edge,
  });
  return text
    .replace(/\u00a0/g, ' ')
    .replace(/\ufeff/g, '')
    .trim();
}

/**
 * What the shell of `input` shows. The input's own text counts only where it can be read.
 * @param {Scene} scene
 * @param {Element} input
 * @param {Element} shell
 */
function valueInShell(scene, input, shell) {
  if (isEditorInput(scene, input)) return linesIn(scene, shell);
  const drawn = choicesIn(scene, shell, attribute(input, 'aria-label') ?? '').value;
  if (isMatch(input, CODE_INPUT) && !isMatch(input, '[role=combobox]')) return drawn.replaceAll(', ', '');
  if (isEditor(input)) return drawn;
  const box = scene.box(input);
  const isLegible = !hiddenBox(scene, box) && (isMatch(input, ':focus') || !hiddenValue(scene, box));
  const typed = isLegible ? (nativeValue(input) ?? '') : '';
  return [drawn, typed === drawn ? '' : typed].filter(Boolean).join(', ');
}

/**
 * What a field holds, or null when `element` is none.
 * @param {Scene} scene
 * @param {Element} element
 * @param {string} role
 */
export function valueOf(scene, element, role) {
  const shell = FIELDS.has(role) && role !== 'slider' ? shellOf(scene, element) : null;
  if (shell) return valueInShell(scene, element, shell);
  const native = nativeValue(element);
  if (native !== null) return native;
  if (isEditor(element) || role === 'textbox' || role === 'searchbox') return editorText(scene, element);
  if (role === 'combobox') return choicesIn(scene, element, attribute(element, 'aria-label') ?? '').value;
  const number = attribute(element, 'aria-valuenow');
  return number !== null && Number.isFinite(Number(number)) ? number : null;
}

/** @param {Scene} scene @param {Element} field What it shows while it is empty, or ''. */
function placeholderOf(scene, field) {
  const [box, words] = [scene.box(field), squeeze(attribute(field, 'placeholder') ?? '')];
  if (!words || !isMatch(field, ':placeholder-shown') || hiddenBox(scene, box) || hiddenValue(scene, box)) return '';
  const { webkitTextFillColor, opacity, visibility, fontSize } = getComputedStyle(field, '::placeholder');
  const [red, green, blue, alpha] = parseColour(webkitTextFillColor);
  const fits = words.length * parseFloat(fontSize) * 0.3 < box.rect.width * (box.tag === 'textarea' ? 3 : 1);
  const isDrawn = fits && visibility === 'visible' && parseFloat(fontSize) >= 6;
  return isDrawn && lettersShow(scene, box, [red, green, blue, alpha * Number(opacity)]) ? words : '';
}

/** @param {Element} input Whether it only carries the value of a box beside it, which has the role itself. */
const isTwinOfDrawnBox = (input) =>
  isMatch(input, ':is([role=checkbox], [role=switch], [role=radio]) + input[aria-hidden=true][tabindex="-1"]');

/**
 * What a person would press to work `element`: itself, or the shell or the label that stands for it.
 * @param {Scene} scene
 * @param {Element} element
 */
export function surfaceOf(scene, element) {
  const box = scene.box(element);
  const hidden = hiddenBox(scene, box);
  const shell = shellOf(scene, element);
  if (shell && !isMatch(element, '[type=checkbox], [type=radio]')) return { surface: shell, hidden: '' };
  if (!hidden) return { surface: element, hidden };
  if (isTwinOfDrawnBox(element)) return { surface: element, hidden };
  const standsIn = element instanceof HTMLInputElement && /^(checkbox|radio|file)$/.test(element.type);
  const label =
    standsIn || isMatch(element, 'button:is([role=switch], [role=checkbox], [role=radio])')
      ? labelsOf(element).find((each) => each instanceof HTMLLabelElement && !hiddenBox(scene, scene.box(each)))
      : null;
  if (label) return { surface: label, hidden: '' };
  // A clear native control that lies over a drawn one takes its clicks.
  const takesClicks = standsIn || (box.tag === 'select' && box.style.pointerEvents !== 'none');
  const clear = takesClicks && hidden === 'transparent' && Number(box.style.opacity) < 0.1;
  if (clear && box.parent && !hiddenBox(scene, box.parent) && box.rect.width >= 8)
    return { surface: element, hidden: '' };
  if (shell) return { surface: shell, hidden: '' };
  // A link around floated or positioned content has no size of its own.
  const inner = hidden === 'tiny' ? [...element.querySelectorAll('*')].slice(0, 20) : [];
  const child = inner.find((each) => !hiddenBox(scene, scene.box(each)));
  if (child || (hidden === 'tiny' && visibleText(scene, element, undefined, 20)))
    return { surface: child ?? element, hidden: '' };
  return { surface: element, hidden };
}

/**
 * The role that the agent is shown for `element`, or ''.
 * @param {Scene} scene
 * @param {Element} element
 */
export function shownRole(scene, element) {
  const role = roleOf(element);
  const plain = !CONTROLS.has(role) && !role.endsWith('dialog') && !/^(canvas|video|audio)$/.test(role);
  if (!plain || !isClickable(scene.box(element))) return role;
  // A virtual list keeps its roles on a few stand-ins, and leaves the rows that it draws with only their state.
  return isMatch(element, ':is(div, li)[aria-selected]:not([role])') ? 'option' : 'clickable';
}

/** @param {Scene} scene @param {Element} element Whether it stands for a file input in it, which nothing else draws. */
function isUploadZone(scene, element) {
  const input = element.querySelector(':scope > input[type=file]');
  if (!input || element.querySelector('input:not([type=file]), button, a[href]')) return false;
  return surfaceOf(scene, input).hidden !== '';
}

/** @param {Scene} scene @param {Element} element Whether it is a date's field that draws its segments only once it has the focus. */
function hasUnseenSegments(scene, element) {
  const segment = element.querySelector('[role=spinbutton]');
  return segment !== null && scene.box(segment).hidden === 'transparent' && segmentsAround(element) !== null;
}

/** @param {Scene} scene @param {Element} input Whether it is the unseen input of a combobox, and so is listed as that. */
function hidesInCombobox(scene, input) {
  const shell = shellOf(scene, input);
  return shell !== null && attribute(shell, 'role') === 'combobox' && hiddenBox(scene, scene.box(input)) !== '';
}

/**
 * As `shownRole`, with the controls that are only known by their look. The gate does not use this, because a page could
 * give that look to a button.
 * @param {Scene} scene
 * @param {Element} element
 */
export function listedRole(scene, element) {
  const role = shownRole(scene, element);
  if (role === 'textbox' && isGhost(scene, element)) return '';
  if (role === 'textbox' && (bareSelectAround(scene, element) || hidesInCombobox(scene, element))) return 'combobox';
  const input = role === 'combobox' && inputOfShell(scene, element);
  if (input && hidesInCombobox(scene, input)) return '';
  if (role !== 'clickable') return role;
  if (isUploadZone(scene, element)) return 'button';
  if (hasUnseenSegments(scene, element)) return 'textbox';
  if (!isBareSelect(scene, element)) return role;
  const hasInput = [...element.querySelectorAll(TEXT_INPUT)].some((input) => shellOf(scene, input) === element);
  return hasInput ? role : 'combobox';
}

/**
 * @param {Scene} scene
 * @param {Element} element
 * @param {string} [role]
 * @returns {Item & {seen: boolean}}
 */
export function describe(scene, element, role = listedRole(scene, element) || 'text') {
  const shell = shellOf(scene, element);
  const { label, seen } = nameOf(scene, element, role, shell);
  /** @type {Item & {seen: boolean}} */
  const item = { key: keyOf(element), role, label, seen };
  const states = statesOf(element, role);
  if (role === 'button' && isUploadZone(scene, element)) states.push('file');
  const icon = !label && /^(button|link|clickable)$/.test(role) && iconOf(element);
  if (!label && role === 'clickable' && scene.box(element).style.cursor.endsWith('resize'))
    states.push('resize handle');
  else if (icon) states.push(`${icon} icon`);
  const date = /^\d{1,2}$/.test(label) && role !== 'text' && dateOfDay(scene, element, Number(label));
  if (date) states.push(date);
  if (states.length) item.states = states;
  const value = role === 'link' || role === 'heading' ? null : valueOf(scene, element, role);
  if (!value) {
    const prompt =
      role === 'combobox' && (shell || !isMatch(element, 'input, select'))
        ? choicesIn(scene, shell ?? element).prompt
        : '';
    const placeholder = prompt || (FIELDS.has(role) ? placeholderOf(scene, element) : '');
    if (!label.toLowerCase().includes(placeholder.toLowerCase())) item.placeholder = shorten(placeholder, 80);
    return item;
  }
  if (FIELDS.has(role)) item.field = fieldOf(scene, element);
  const box = scene.box(element);
  // A clear select lies over a drawn one, which shows its value.
  const typed =
    isMatch(element, 'input:not([type=range], [type=color], [type=file]), textarea') ||
    (box.tag === 'select' && Number(box.style.opacity) >= 0.1);
  // A code editor draws a clear textarea over its own rendering, so the value being edited counts as seen.
  if (!typed || shell || isMatch(element, ':focus') || !hiddenValue(scene, box)) item.value = value;
  return item;
}

/** @param {Element} element Describes it by itself, outside a walk. @param {Scene} [scene] */
export function describeOne(element, scene = new Scene()) {
  const item = describe(scene, element);
  return { ...item, label: shorten(item.label, 200) };
}
