// Finds the popup that a widget has opened, and the options in it.

import { isClickable } from './clickable.js';
import { surfaceOf } from './describe.js';
import { attribute, closestTo, elementAt, focusedElement, holds, isMatch, lineage } from './dom.js';
import { encloses, overlap, spans } from './geometry.js';
import { nameOf, visibleText } from './names.js';
import { queryEverywhere } from './queries.js';
import { roleOf } from './roles.js';
import { piecesIn } from './shown.js';
import { isHeaderRow } from './tables.js';
import { hiddenBox } from './visibility.js';
import { EDITABLE_LINE, isGhost } from './widgets.js';

/** @typedef {import('./scene.js').Scene} Scene */

const OPTION = '[role=option], [role^=menuitem], [role=treeitem]';
/** Widgets whose options always stand on the page. */
export const STANDING_LIST = '[role=listbox], [role=tree], [role=treegrid], [role=radiogroup], [role=group], fieldset';
const IN_STANDING_LIST = `${OPTION}, [role=treegrid] [role=row], [role=radio], [role=checkbox], [type=radio], [type=checkbox], [aria-pressed]`;
/** What a list says in place of options, often with the role of one. */
const NOTHING_FOUND =
  /^(no (results?|options?|match(es)?|data|items?|suggestions?|records?)|nothing)( (found|available))?\.?$/i;
/** The words of a button with which a popup takes what has been picked or typed. */
const CONFIRMS = /^(ok|apply|confirm|done|set|select|确\s?[定认]|übernehmen|valider|aceptar)$/i;
/** A popup is no further from its widget than this. */
const WIDEST_GAP = 40;

/** The options and layers that were showing before jawb touched the widget. @type {WeakSet<Element>} */
let shownBefore = new WeakSet();

/** @param {Scene} scene @param {string} selector */
const visibleMatches = (scene, selector) => queryEverywhere(selector).filter((each) => !surfaceOf(scene, each).hidden);

/**
 * The outermost positioned box around `element` that does not hold `widget`.
 * @param {Scene} scene
 * @param {Element | null} element
 * @param {Element} widget
 */
export function layerAround(scene, element, widget) {
  const ancestors = new Set(lineage(widget));
  const own = [...lineage(element)].filter((up) => !ancestors.has(up));
  const layers = own.filter((up) => /absolute|fixed/.test(scene.box(up).position) && spans(scene.rect(up), 12));
  return layers.at(-1) ?? null;
}

/** @param {Scene} scene @param {Element} widget The layers that lie just under it and just above it. */
function layersBeside(scene, widget) {
  const { left, top, right, bottom } = scene.rect(surfaceOf(scene, widget).surface);
  const places = [bottom + 24, top - 24].flatMap((y) => [left + 24, (left + right) / 2, right - 24].map((x) => [x, y]));
  return [...new Set(places.flatMap(([x, y]) => layerAround(scene, elementAt(x, y), widget) ?? []))];
}

/** @param {Scene} scene @param {Element} widget Remembers what is showing, so that what it opens can be told from that. */
export function noteUnopened(scene, widget) {
  shownBefore = new WeakSet([...visibleMatches(scene, `${OPTION}, [role=dialog]`), ...layersBeside(scene, widget)]);
}

/** @param {Scene} scene @param {Element} field As `noteUnopened`, but only for what `pickerAt` looks at. */
export function noteLayersBeside(scene, field) {
  shownBefore = new WeakSet(layersBeside(scene, field));
}

/** @param {Element} widget */
const isExpanded = (widget) => attribute(closestTo(widget, '[aria-expanded]') ?? widget, 'aria-expanded') === 'true';

/** @param {Element} widget The elements that it says it controls. */
function namedLists(widget) {
  const root = /** @type {Document | ShadowRoot} */ (widget.getRootNode());
  const carriers = [widget, closestTo(widget, '[role=combobox]') ?? widget];
  const ids = carriers.flatMap((each) => [attribute(each, 'aria-controls'), attribute(each, 'aria-owns')]).join(' ');
  return ids.split(/\s+/).flatMap((id) => root.getElementById(id) ?? []);
}

/**
 * The boxes that `widget` has opened: those that it names, or else those that have appeared beside it or as a dialog.
 * @param {Scene} scene
 * @param {Element} widget
 */
export function popupsOf(scene, widget) {
  const named = namedLists(widget)
    .filter((list) => list.checkVisibility({ visibilityProperty: true }))
    // A virtual list may name a stand-in of no size, which lies beside the rows that are drawn.
    .map((list) => layerAround(scene, list, widget) ?? list)
    .filter((popup) => !hiddenBox(scene, scene.box(popup)))
    // A closed select may name the part of itself that shows its choice.
    .filter((popup) => !holds(widget, popup) || !encloses(scene.rect(widget), scene.rect(popup), 1));
  if (named.length) return named;
  const dialogs = visibleMatches(scene, '[role=dialog]').filter(
    (dialog) => !shownBefore.has(dialog) && !holds(dialog, widget),
  );
  const layers = layersBeside(scene, widget).filter((layer) => isExpanded(widget) || !shownBefore.has(layer));
  return [...new Set([...layers, ...dialogs])];
}

/**
 * The rows of a popup whose options have no role: whatever has words and reacts to the pointer.
 * @param {Scene} scene
 * @param {Element} popup
 */
function rowsIn(scene, popup) {
  const rows = piecesIn(scene, popup, () => false).flatMap(({ element }) => {
    const path = [...lineage(element)];
    const inside = path.slice(0, path.indexOf(popup));
    const isRow = (/** @type {Element} */ up) => isMatch(up, '[aria-selected], button') || isClickable(scene.box(up));
    // A link leads to another page, and is a choice only where the page says that it lists choices.
    const link = inside.find((up) => isMatch(up, 'a[href]:not([href^="#"], [href^="javascript:"])'));
    if (link) return closestTo(link, '[role=listbox]') ? link : [];
    const row = inside.find(isRow) ?? inside.find((up) => isMatch(up, 'li, [role=row], [role=grid] tr'));
    return row && !isHeaderRow(row) ? row : [];
  });
  return [...new Set(rows)];
}

/**
 * @param {Scene} scene
 * @param {Element} widget
 */
function optionElements(scene, widget) {
  if (isMatch(widget, STANDING_LIST)) {
    const inside = visibleMatches(scene, IN_STANDING_LIST).filter((option) => holds(widget, option));
    const rows = inside.filter((option) => !isMatch(option, '[role=checkbox], [type=checkbox]'));
    return rows.length ? rows : inside;
  }
  const popups = popupsOf(scene, widget);
  const all = visibleMatches(scene, OPTION);
  const homes = [widget, ...namedLists(widget), ...popups];
  const own = all.filter((option) => homes.some((home) => holds(home, option)));
  if (own.length) return own;
  const rect = scene.rect(surfaceOf(scene, widget).surface);
  /** @param {Element} option Whether it floats at the widget, as the list of one that was opened earlier does. */
  const isAtWidget = (option) => {
    const layer = layerAround(scene, option, widget);
    return layer !== null && isMatch(option, '[role=option]') && spans(overlap(scene.rect(layer), rect), -WIDEST_GAP);
  };
  const saysClosed = attribute(widget, 'aria-expanded') === 'false';
  const unnamed = all.filter(
    (option) =>
      !isMatch(option, 'a[href]') &&
      (!shownBefore.has(option) || (!saysClosed && isAtWidget(option)) || (isExpanded(widget) && !popups.length)),
  );
  return unnamed.length ? unnamed : popups.flatMap((popup) => rowsIn(scene, popup));
}

/** @param {Scene} scene @param {Element | null} popup Its buttons whose words confirm, other than those of its options. */
export function confirmationsIn(scene, popup) {
  const buttons = [...(popup?.querySelectorAll('button, [role=button]') ?? [])];
  return buttons.filter((button) => !closestTo(button, OPTION) && CONFIRMS.test(visibleText(scene, button)));
}

/**
 * The popup that has opened at a text field, if it has something to pick or to press; or null. A tip has neither.
 * @param {Scene} scene
 * @param {Element} field
 */
export function pickerAt(scene, field) {
  const isAtField = (/** @type {Element} */ layer) => spans(overlap(scene.rect(layer), scene.rect(field)), -WIDEST_GAP);
  const offersChoice = (/** @type {Element} */ layer) =>
    layer.querySelector(OPTION) !== null ||
    confirmationsIn(scene, layer).length > 0 ||
    rowsIn(scene, layer).some((row) => isClickable(scene.box(row)) || isMatch(row, 'button'));
  // A dialog that lies over the field itself is the page's answer to it, and no part of it.
  const covers = (/** @type {Element} */ layer) => encloses(scene.rect(layer), scene.rect(field), 0);
  return (
    layersBeside(scene, field).find(
      (layer) => !shownBefore.has(layer) && isAtField(layer) && !covers(layer) && offersChoice(layer),
    ) ?? null
  );
}

/** @param {Scene} scene @param {Element} widget Whether its open list says that it has no options. */
export const saysNothingFound = (scene, widget) =>
  popupsOf(scene, widget).some((popup) => NOTHING_FOUND.test(visibleText(scene, popup, undefined, 40)));

/**
 * The options that `widget` is showing.
 * @param {Scene} scene
 * @param {Element} widget
 * @returns {import('./matching.js').Option[]}
 */
export function optionsOf(scene, widget) {
  const options = optionElements(scene, widget).map((element) => ({
    element,
    label: nameOf(scene, element, roleOf(element) || 'option').label,
  }));
  if (options.length === 1 && NOTHING_FOUND.test(options[0].label)) return [];
  // A tree's item may wrap an option of the same words.
  return options.filter(({ element, label }, i) => {
    const next = options[i + 1];
    return label && !(next?.label === label && element.contains(next.element));
  });
}

/**
 * The field in which typing narrows the options of `widget`: its own input, or one in its popup.
 * @param {Scene} scene
 * @param {Element} widget
 */
export function searchFieldOf(scene, widget) {
  const writable = ':is(input, textarea):read-write:not([aria-readonly=true], [inputmode=none])';
  if (isMatch(widget, `${writable}, ${EDITABLE_LINE}`)) return widget;
  const fields = [widget, ...popupsOf(scene, widget)].flatMap((home) => [...home.querySelectorAll(writable)]);
  const shown = fields.filter((field) => !surfaceOf(scene, field).hidden && !isGhost(scene, field));
  return shown.find((field) => field === focusedElement()) ?? shown[0] ?? null;
}
