// Libraries hide the real input and draw a widget around it. This finds that drawn box, which is called its shell.

import { TEXT_INPUT, bareSelectAround } from './bare-selects.js';
import { parseColour } from './colour.js';
import { attribute, closestTo, exceeds, isMatch, lineage, tagOf } from './dom.js';
import { encloses, spans } from './geometry.js';
import { matchesIn } from './queries.js';
import { hiddenBox, hiddenValue } from './visibility.js';

/** @typedef {import('./box.js').Box} Box */
/** @typedef {import('./scene.js').Scene} Scene */

/** Whatever holds a value. */
export const ANY_FIELD = `input:not([type=hidden], [type=button], [type=submit], [type=reset]), textarea, select,
  [contenteditable=true], [role=combobox], [role=textbox], [role=searchbox], [role=slider], [role=spinbutton],
  [role=checkbox], [role=switch], [role=radio]`;
/** A box, a radio button or a slider's thumb. */
const MARK_INPUT = 'input:is([type=checkbox], [type=radio], [type=range])';
/** An element that stands in for an input, and takes one line of text. */
export const EDITABLE_LINE = '[contenteditable]:read-write[aria-multiline=false]';
export const CHOOSER_INPUT = `:is(input, textarea, ${EDITABLE_LINE}):is([role=combobox], [aria-autocomplete=list], [aria-autocomplete=both],
  [aria-haspopup=listbox], [aria-haspopup=tree], [aria-haspopup=true], [role=combobox] *)`;
export const CODE_INPUT = 'input:is([autocomplete=one-time-code], [inputmode=numeric])';
const MAY_HAVE_SHELL = `${MARK_INPUT}, ${CHOOSER_INPUT}, ${CODE_INPUT}, ${TEXT_INPUT}, input[readonly], textarea, [role=textbox]`;

/** How many levels above its input a shell may be. */
const DEEPEST_INPUT = 6;
const TALLEST_MARK = 64;
const TALLEST_CHOOSER = 240;

/** @param {Box} box Whether it draws a border or a ground. */
export function isFramed({ style }) {
  return (
    parseFloat(style.borderBottomWidth) > 0 ||
    style.boxShadow !== 'none' ||
    style.backgroundImage !== 'none' ||
    parseColour(style.backgroundColor)[3] > 0.02
  );
}

/** @param {Scene} scene @param {Element} element Whether it is framed, by itself or by a child that lies over it. */
function drawsFrame(scene, element) {
  const box = scene.box(element);
  const children = [...element.children].slice(0, 8).map((child) => scene.box(child));
  return isFramed(box) || children.some((child) => encloses(child.rect, box.rect, 6) && isFramed(child));
}

/** @param {Element} input Whether the keyboard reaches it. A twin that only carries a form's value is out of reach. */
function takesKeys(input) {
  const isInTabOrder =
    attribute(input, 'tabindex') !== '-1' || isMatch(input, '[role=combobox], [type=radio], textarea[role=textbox]');
  return (
    isInTabOrder && attribute(input, 'aria-hidden') !== 'true' && input.checkVisibility({ visibilityProperty: true })
  );
}

/** @param {Scene} scene @param {Element} input Whether nothing reaches it, as with one that only draws a hint or a select's value. */
export const isGhost = (scene, input) =>
  isMatch(input, 'input[tabindex="-1"]:is([aria-hidden=true], [role=combobox] :not([role]))') &&
  scene.box(input).style.pointerEvents === 'none';

/**
 * Whether `input` only takes the keys for an editor that draws its own lines.
 * @param {Scene} scene
 * @param {Element} input
 */
export function isEditorInput(scene, input) {
  const hasEditContext = Boolean(Reflect.get(input, 'editContext'));
  if (tagOf(input) !== 'textarea' && !hasEditContext) return false;
  if (closestTo(input, '[role=combobox]')) return false;
  const box = scene.box(input);
  if (box.style.position !== 'absolute' && !hiddenBox(scene, box)) return false;
  if (hasEditContext) return box.sunk || !input.firstChild;
  return Boolean(hiddenBox(scene, box) || (box.rect.height < 30 && hiddenValue(scene, box)));
}

/**
 * The ancestors of `input` that can be seen and hold no other field, nearest first.
 * @param {Scene} scene
 * @param {Element} input
 */
export function wrappersOf(scene, input) {
  const wrappers = [];
  for (const up of lineage(input).drop(1).take(DEEPEST_INPUT)) {
    if (isMatch(up, 'body, form, main, dialog, [role=dialog]')) break;
    const others = [...up.querySelectorAll(ANY_FIELD).values().take(12)].filter(
      (field) => !field.contains(input) && !isGhost(scene, field),
    );
    if (others.some((field) => !hiddenBox(scene, scene.box(field)) || (takesKeys(field) && !isPopupPart(field)))) break;
    const box = scene.box(up);
    if (!hiddenBox(scene, box) && spans(box.rect, 8)) wrappers.push(up);
    // A wrapper that hides only the input is part of the widget. One that hides words hides the whole widget.
    else if (box.hidden && /\S/.test(up.textContent)) break;
  }
  return wrappers;
}

/** @param {Element} field Whether it is in a widget's own list or search bar. */
const isPopupPart = (field) => closestTo(field, '[role=listbox], [role=dialog], [aria-hidden=true]') !== null;

/** @param {Scene} scene @param {Element} input A checkbox, a radio button or a range. */
function markAround(scene, input) {
  const [wrapper] = wrappersOf(scene, input);
  if (!wrapper || exceeds(wrapper, 24) || wrapper.querySelector('a[href], button')) return null;
  const { width, height } = scene.rect(wrapper);
  const invitesPress = [wrapper, ...wrapper.children].some(
    (part) => part !== input && scene.box(part).style.cursor === 'pointer',
  );
  const isOnlyTheMark = width < TALLEST_MARK && (wrapper.childElementCount > 1 || drawsFrame(scene, wrapper));
  const isThumb = width < TALLEST_MARK && /clipped|tiny/.test(hiddenBox(scene, scene.box(input)));
  // A clear range lies over the track and the thumb that are drawn for it.
  const isTrack =
    isMatch(input, '[type=range]') &&
    wrapper.childElementCount > 1 &&
    encloses(scene.rect(wrapper), scene.rect(input), 4) &&
    scene.rect(input).width > width / 2;
  return height < TALLEST_MARK && (invitesPress || isOnlyTheMark || isThumb || isTrack) ? wrapper : null;
}

/**
 * The box that looks like the field: the nearest one with a frame, or else the widest that invites the pointer.
 * @param {Scene} scene
 * @param {Element} input
 */
export function frameAround(scene, input) {
  const wrappers = wrappersOf(scene, input).filter(
    (up) => scene.rect(up).height <= TALLEST_CHOOSER && !up.querySelector('a[href]:not([role], [tabindex="-1"])'),
  );
  const shell =
    wrappers.find((up) => attribute(up, 'role') === 'combobox') ??
    wrappers.find((up) => drawsFrame(scene, up)) ??
    wrappers.findLast((up) => /^(pointer|text)$/.test(scene.box(up).style.cursor));
  // A panel with a search field above its list is more than that field.
  const list = shell?.querySelector('[role=listbox]:has([role=option]:not([aria-selected=true]))');
  const isPanel = shell && list && spans(scene.rect(list), 8) && encloses(scene.rect(shell), scene.rect(list), 2);
  return shell && !isPanel ? shell : null;
}

/**
 * The two text fields that share the frame which `element` is, holds or lies in, as the ends of a range do; or null.
 * @param {Scene} scene
 * @param {Element} element
 */
export function pairOfFields(scene, element) {
  for (const up of lineage(element).take(isMatch(element, 'input') ? DEEPEST_INPUT : 1)) {
    const fields = [...up.querySelectorAll(ANY_FIELD).values().take(3)];
    if (fields.length < 2) continue;
    const areBare = fields.every((field) => isMatch(field, TEXT_INPUT) && !isFramed(scene.box(field)));
    if (fields.length > 2 || !areBare) return null;
    const ownFrames = fields.flatMap((field) => wrappersOf(scene, field)).filter((own) => isFramed(scene.box(own)));
    const isOneLine = Math.abs(scene.rect(fields[0]).top - scene.rect(fields[1]).top) < 4;
    return isOneLine && !ownFrames.some((own) => parseFloat(scene.box(own).style.borderBottomWidth) > 0)
      ? fields
      : null;
  }
  return null;
}

/** @param {Scene} scene @param {Element} input */
function editorAround(scene, input) {
  const shell = lineage(input)
    .drop(1)
    .take(DEEPEST_INPUT)
    .find((up) => spans(scene.rect(up), 12) && (drawsFrame(scene, up) || isMatch(up, 'body, form, main')));
  if (!shell || isMatch(shell, 'body, form, main') || hiddenBox(scene, scene.box(shell))) return null;
  // An editor moves its input along with the caret, so the input is placed against the editor's own box.
  const { offsetParent } = /** @type {HTMLElement} */ (input);
  const isPlacedInside =
    offsetParent !== null && shell.contains(offsetParent) && scene.box(input).hidden !== 'not_displayed';
  return isPlacedInside && !shell.querySelector('label, [type=submit]') ? shell : null;
}

/** @param {Scene} scene @param {Element} input */
function findShell(scene, input) {
  if (!isMatch(input, MAY_HAVE_SHELL)) return null;
  const select = input.checkVisibility() ? bareSelectAround(scene, input) : null;
  if (select || !takesKeys(input)) return select;
  const box = scene.box(input);
  const hidden = hiddenBox(scene, box);
  if (isMatch(input, MARK_INPUT)) return hidden ? markAround(scene, input) : null;
  if (isEditorInput(scene, input)) return editorAround(scene, input);
  if (isMatch(input, CHOOSER_INPUT)) return hidden || !isFramed(box) ? frameAround(scene, input) : null;
  if (!hidden || tagOf(input) !== 'input') return null;
  if (isMatch(input, '[readonly]')) {
    const shell = frameAround(scene, input);
    return shell && scene.box(shell).style.cursor === 'pointer' ? shell : null;
  }
  if (!isMatch(input, CODE_INPUT)) return null;
  // A clear input lies over the boxes that show a code's digits.
  const wrapper = wrappersOf(scene, input).find((up) => up.childElementCount > 1);
  return wrapper && hidden === 'transparent' && encloses(box.rect, scene.rect(wrapper), 8) ? wrapper : null;
}

/** @type {WeakMap<Scene, Map<Element, Element | null>>} */
const knownShells = new WeakMap();

/**
 * The drawn box that a person takes for `input`, or null if the input draws itself or nothing stands for it.
 * @param {Scene} scene
 * @param {Element} input
 */
export function shellOf(scene, input) {
  const known = knownShells.get(scene) ?? new Map();
  knownShells.set(scene, known);
  if (!known.has(input)) known.set(input, findShell(scene, input));
  return /** @type {Element | null} */ (known.get(input));
}

/** For each root of a scene, the inputs that each element could be the shell of. @type {WeakMap<Scene, Map<Node, Map<Element, Element[]>>>} */
const inputsUnder = new WeakMap();

/** @param {Document | ShadowRoot} root */
function indexInputs(root) {
  /** @type {Map<Element, Element[]>} */
  const index = new Map();
  for (const input of matchesIn([root], MAY_HAVE_SHELL)) {
    for (const up of lineage(input).drop(1).take(DEEPEST_INPUT)) {
      const inputs = index.get(up) ?? [];
      // An element with many inputs is the shell of none, and neither is anything above it.
      if (inputs.length > 3) break;
      index.set(up, [...inputs, input]);
    }
  }
  return index;
}

/**
 * The input whose shell `element` is, or null.
 * @param {Scene} scene
 * @param {Element} element
 */
export function inputOfShell(scene, element) {
  const roots = inputsUnder.get(scene) ?? new Map();
  inputsUnder.set(scene, roots);
  const root = scene.box(element).inShadow ? Node.prototype.getRootNode.call(element) : document;
  if (!roots.has(root)) roots.set(root, indexInputs(/** @type {Document | ShadowRoot} */ (root)));
  /** @type {Element[]} */
  const inputs = roots.get(root).get(element) ?? [];
  return (inputs.length <= 3 && inputs.find((input) => shellOf(scene, input) === element)) || null;
}
