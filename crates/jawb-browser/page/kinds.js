// Which field a target stands for, and how that field takes a value.

import { bareSelectAround, isBareSelect } from './bare-selects.js';
import { cellAround, isGridCell } from './cells.js';
import { surfaceOf } from './describe.js';
import { attribute, closestTo, focusedElement, holds, isMatch, lineage, shadowOf } from './dom.js';
import { takesText } from './facts.js';
import { labelsOf, nameOf, visibleText } from './names.js';
import { STANDING_LIST } from './popups.js';
import { queryEverywhere } from './queries.js';
import { FORMATTED, checkedState, isEditor, roleOf } from './roles.js';
import { Scene } from './scene.js';
import { boxesAround, segmentsAround } from './segments.js';
import { hiddenBox } from './visibility.js';
import {
  ANY_FIELD,
  CHOOSER_INPUT,
  frameAround,
  isEditorInput,
  isFramed,
  isGhost,
  pairOfFields,
  shellOf,
  wrappersOf,
} from './widgets.js';

const OPENER = '[aria-haspopup]:not([aria-haspopup=false])';
const LABEL = 'label, legend';

/** @param {Scene} scene @param {Element} element */
const isSeen = (scene, element) => !surfaceOf(scene, element).hidden;

/** @param {Element} root @param {string} selector The first of its matches, without the part that only shows a select's choice. */
function fieldsIn(root, selector) {
  const matches = [...(shadowOf(root) ?? root).querySelectorAll(selector).values().take(30)];
  return matches.filter((each) => !isMatch(each, '[role=combobox] [aria-readonly=true]:not(input)'));
}

/**
 * The one widget that `root` is or holds, or null.
 * @param {Scene} scene
 * @param {Element} root
 */
function soleWidgetIn(scene, root) {
  if (isMatch(root, ANY_FIELD) && isSeen(scene, root)) return root;
  if (segmentsAround(root) || boxesAround(root) || isMatch(root, '[role=radiogroup]')) return root;
  const groups = fieldsIn(root, '[role=radiogroup]');
  if (groups.length === 1 && fieldsIn(root, ANY_FIELD).every((field) => groups[0].contains(field))) return groups[0];
  const pair = pairOfFields(scene, root);
  if (pair) return pair[0];
  for (const selector of [ANY_FIELD, OPENER]) {
    const seen = fieldsIn(root, selector).filter((each) => isSeen(scene, each) && !isGhost(scene, each));
    const innermost = seen.filter((each) => !seen.some((other) => other !== each && each.contains(other)));
    if (innermost.length) return innermost.length === 1 ? innermost[0] : null;
  }
  return null;
}

/**
 * The widget that is drawn for a native field which is hidden: around it, or just after it.
 * @param {Scene} scene
 * @param {Element} twin
 */
function widgetFor(scene, twin) {
  const places = [twin.nextElementSibling, ...lineage(twin).drop(1).take(2)];
  const near = places.filter((place) => place !== null && !isMatch(place, 'body, form'));
  return near
    .values()
    .map((place) => soleWidgetIn(scene, /** @type {Element} */ (place)))
    .find(Boolean);
}

/** @param {Element} words What they label, by `for`, by `aria-labelledby` or as a legend. */
function labelledBy(words) {
  const root = /** @type {Document | ShadowRoot} */ (words.getRootNode());
  const label = closestTo(words, LABEL);
  const ids = [...lineage(words).take(3)].flatMap((up) => attribute(up, 'id') ?? []);
  const named = ids.flatMap((id) => [...root.querySelectorAll(`[aria-labelledby~="${CSS.escape(id)}"]`)]);
  const own =
    label instanceof HTMLLegendElement
      ? label.parentElement
      : (label?.control ?? root.getElementById(label?.htmlFor ?? ''));
  return [own ?? [], named.filter((each) => !each.contains(words))].flat();
}

/** @param {Scene} scene @param {Element} words The widget that follows a label which names none. */
function widgetAfter(scene, words) {
  const label = closestTo(words, LABEL);
  // A form's layout may give the label a box of its own.
  const start =
    label && !label.nextElementSibling && label.parentElement.childElementCount === 1 ? label.parentElement : label;
  for (let next = start?.nextElementSibling; next; next = next.nextElementSibling) {
    const widget = soleWidgetIn(scene, next);
    if (widget || visibleText(scene, next, undefined, 1)) return widget;
  }
  return null;
}

/**
 * The field that `element` stands for: itself, the only one in it, the one that it labels, or the cell that it is in.
 * @param {Element} element
 * @returns {Element}
 */
export function fieldFor(element) {
  const field = fieldAt(new Scene(), element);
  const takesValue = isMatch(field, `${ANY_FIELD}, ${OPENER}, ${STANDING_LIST}`);
  // A select may keep its role on a wrapper, around the plain button that shows its choice.
  return (
    (!takesValue &&
      lineage(field)
        .take(3)
        .find((up) => isMatch(up, '[role=combobox]'))) ||
    field
  );
}

/** @param {Scene} scene @param {Element} element @returns {Element} */
function fieldAt(scene, element) {
  if (isMatch(element, 'input, textarea, select') || isEditor(element) || checkedState(element)) return element;
  if (element instanceof HTMLElement && element.isContentEditable)
    return closestTo(element, '[contenteditable]') ?? element;
  if (isBareSelect(scene, element)) return innerField(scene, element);
  const labelled = isMatch(element, ANY_FIELD) ? [] : labelledBy(element);
  for (const target of labelled) {
    const isFile = isMatch(target, '[type=file]');
    const widget = isFile || isSeen(scene, target) ? target : isMatch(target, ANY_FIELD) && widgetFor(scene, target);
    if (widget) return isMatch(widget, OPENER) ? widget : innerField(scene, widget);
  }
  const inner = innerField(scene, element);
  if (inner !== element || isMatch(element, `${ANY_FIELD}, ${OPENER}`)) return inner;
  return widgetAfter(scene, element) ?? labelled[0] ?? cellAround(element) ?? element;
}

/** @param {Scene} scene @param {Element} widget The one field in it that takes its value, or else itself. */
function innerField(scene, widget) {
  if (isMatch(widget, '[role=listbox], [role=tree], [role=radiogroup], [role=slider]')) return widget;
  const inner = fieldsIn(widget, ANY_FIELD);
  const usable = inner.filter(
    (each) =>
      isMatch(each, '[type=file]') ||
      (isSeen(scene, each) && !isGhost(scene, each) && !closestTo(each, '[role=listbox]')),
  );
  const innermost = usable.filter((each) => !usable.some((other) => other !== each && each.contains(other)));
  return innermost.length === 1 ? innermost[0] : widget;
}

/**
 * The group, tree or list of radio buttons that is called `name`, though no words on the page say so.
 * @param {string} name In lower case.
 */
export function groupNamed(name) {
  const scene = new Scene();
  const groups = queryEverywhere(`:is(${STANDING_LIST}, [role=grid])[aria-label]`).filter(
    (group) => nameOf(scene, group, 'listbox').label.toLowerCase() === name && !hiddenBox(scene, scene.box(group)),
  );
  return groups.length === 1 ? groups[0] : null;
}

/** @param {Element[]} controls Whether the first holds the others, or they are the parts of one date, range or code. */
export function areOneControl([first, ...rest]) {
  const parts = [
    ...(segmentsAround(first)?.segments.values() ?? boxesAround(first) ?? pairOfFields(new Scene(), first) ?? []),
  ];
  /** @param {Element} inner */
  const isItsOwn = (inner) =>
    holds(first, inner) &&
    (isMatch(inner, '[role=treeitem] :is([role=checkbox], [type=checkbox]), [role=combobox] input') ||
      inner.textContent.trim() === first.textContent.trim());
  /** @param {Element} other Whether it is the field in which the number of a slider can also be typed. */
  const isItsNumber = (other) =>
    roleOf(first) === 'slider' &&
    roleOf(other) === 'spinbutton' &&
    labelsOf(other).some((label) => labelsOf(first).includes(label));
  /** @param {Element} outer */
  const isItsShell = (outer) => shellOf(new Scene(), first) === outer;
  return rest.every(
    (control) => parts.includes(control) || isItsShell(control) || isItsOwn(control) || isItsNumber(control),
  );
}

/** @param {Scene} scene @param {Element} input Whether its own words, or its class, say that it takes tags. */
function saysItTakesTags(scene, input) {
  const clues = ['class', 'id', 'name', 'placeholder'].map((name) => attribute(input, name));
  const words = [nameOf(scene, input, 'textbox').label, ...clues].join(' ');
  return /(?<![a-z])(tags|chips|press enter to add|add (a )?tag)(?![a-z])/i.test(words);
}

/** @param {Scene} scene @param {Element} input Whether it shares one frame with its chips, or has room for them there. */
function isAmongChips(scene, input) {
  const hasBorder = parseFloat(scene.box(input).style.borderBottomWidth) > 0;
  if (!hasBorder && saysItTakesTags(scene, input) && frameAround(scene, input)) return true;
  const frame = !isFramed(scene.box(input)) && frameAround(scene, input);
  const wrappers = lineage(input)
    .drop(1)
    .take(3)
    .filter((up) => Boolean(frame) && holds(/** @type {Element} */ (frame), up));
  return wrappers.some((up) => scene.box(up).display.endsWith('flex') && scene.box(up).style.flexWrap === 'wrap');
}

/** @param {Scene} scene @param {Element} input Whether it is for searching the site, so that its suggestions lead away. */
function isSiteSearch(scene, input) {
  if (closestTo(input, 'search, [role=search]') || isMatch(input, '[role=searchbox], [enterkeyhint=search]'))
    return true;
  const isCalledSo = /^(q|s|query|search\w*|keywords?)$/i.test(attribute(input, 'name') ?? '');
  return isCalledSo || /^search\b/i.test(nameOf(scene, input, 'combobox').label);
}

/** @param {Element} input Whether only its class says that it has suggestions of its own. */
const isStyledAsSuggesting = (input) =>
  isMatch(input, 'input[autocomplete=off]') &&
  /auto-?complete|typeahead|suggest/i.test(attribute(input, 'class') ?? '');

/** @param {Scene} scene @param {Element} input Whether it lies in a frame that is drawn in place of a hidden select. */
function replacesSelect(scene, input) {
  if (!isMatch(input, 'input') || parseFloat(scene.box(input).style.borderBottomWidth) > 0) return false;
  const twins = wrappersOf(scene, input)
    .slice(0, 3)
    .map((wrapper) => wrapper.previousElementSibling);
  return twins.some((twin) => twin instanceof HTMLSelectElement && !twin.checkVisibility());
}

/** @param {Scene} scene @param {Element} element Whether it takes the keys of a widget that has options. */
const isChooserInput = (scene, element) =>
  isMatch(element, CHOOSER_INPUT) || bareSelectAround(scene, element) !== null || replacesSelect(scene, element);

/** @param {Scene} scene @param {Element} element */
function kindOf(scene, element) {
  if (element instanceof HTMLSelectElement) return 'select';
  if (checkedState(element)) return /radio$/.test(roleOf(element)) ? 'radio' : 'checkbox';
  if (element instanceof HTMLInputElement && element.type === 'file') return 'file';
  const isDrawnItself = !hiddenBox(scene, scene.box(element));
  if (roleOf(element) === 'slider' && !(element instanceof HTMLInputElement && isDrawnItself)) return 'slider';
  if (element instanceof HTMLInputElement && FORMATTED.has(element.type)) return 'formatted';
  if (isGridCell(element)) return 'cell';
  const isChooser = isChooserInput(scene, element);
  if (isEditorInput(scene, element)) return 'code';
  if (isEditor(element) && /monospace/.test(scene.box(element).style.fontFamily)) return 'code';
  if (isChooser && !isMatch(element, ':read-write:not([inputmode=none])')) return 'choice';
  if (takesText(element)) return element instanceof HTMLInputElement || isChooser ? 'line' : 'lines';
  return isMatch(element, `${OPENER}, [role=combobox], ${STANDING_LIST}`) || isBareSelect(scene, element)
    ? 'choice'
    : 'other';
}

/** @param {Element} field What the daemon needs to know in order to set it. */
export function traitsOf(field) {
  const scene = new Scene();
  const kind = kindOf(scene, field);
  const suggests =
    kind === 'line' && (isChooserInput(scene, field) || isStyledAsSuggesting(field) || roleOf(field) === 'combobox');
  const isNumber = isMatch(field, '[type=number], [role=spinbutton], [inputmode=numeric], [inputmode=decimal]');
  // A field that has the focus already may be an editor in place, which closes when it is left. One that turns the
  // browser's suggestions off may have its own, which leaving would cancel.
  const dislikesLeaving =
    holds(field, focusedElement()) || isMatch(field, '[autocomplete=off], [type=search]') || isSiteSearch(scene, field);
  return {
    kind,
    checked: checkedState(field),
    suggests,
    maySuggest: isMatch(field, 'input[autocomplete=off]'),
    hasDatalist: field instanceof HTMLInputElement && field.list !== null,
    isSiteSearch: kind === 'line' && isSiteSearch(scene, field),
    takesChips: kind === 'line' && !isMatch(field, 'input:read-only') && isAmongChips(scene, field),
    hasSegments: segmentsAround(field) !== null,
    hasBoxes: boxesAround(field) !== null,
    isReadOnly: isMatch(field, 'input:read-only'),
    mayBeLeft: isNumber || !dislikesLeaving,
  };
}
