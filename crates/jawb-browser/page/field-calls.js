// The calls with which the daemon sets a field and reads it back. Each takes keys for elements, and gives keys back.

import { cellAt, cellNow, editorOfCell, noteCell } from './cells.js';
import {
  beginChoosing,
  firstUnshownPick,
  fitOfOptions,
  hadChoice,
  hasBecomeChips,
  isOpen,
  labelNamed,
  labelThatAdds,
  nextBranch,
  listConfirmation,
  noteSurroundings,
  noteEntered,
  notePressed,
  optionToPress,
  scrollOptions,
} from './choosing.js';
import {
  beginTurning,
  calendarConfirmation,
  formsOfDate,
  nextCalendarStep,
  showsCalendar,
  showsDate,
  showsMonthOf,
  showsRange,
} from './dates.js';
import { focusedElement, holds } from './dom.js';
import { copiedSelection, offerPaste } from './editors.js';
import {
  checkWritable,
  commit,
  focusOn,
  leave,
  nativeChoices,
  selectNative,
  setFormatted,
  typedText,
} from './fields.js';
import { elementOf, keyOf, liveElement } from './keys.js';
import { areOneControl, fieldFor, groupNamed, traitsOf } from './kinds.js';
import { visibleText } from './names.js';
import { pickerAt, popupsOf, saysNothingFound, searchFieldOf } from './popups.js';
import { isEditor, nativeValue } from './roles.js';
import { Scene } from './scene.js';
import { boxTexts, partShows, segmentTexts } from './segments.js';
import { readSlider } from './sliders.js';
import { shellOf } from './widgets.js';

/**
 * Makes a call of a function whose first argument is an element.
 * @template {unknown[]} Rest
 * @param {(element: Element, ...rest: Rest) => unknown} action
 * @returns {(key: number, ...rest: Rest) => unknown}
 */
const onElement =
  (action) =>
  (key, ...rest) => {
    const result = action(elementOf(key), ...rest);
    return result instanceof Element ? keyOf(result) : result;
  };

/** @param {Element | null} element */
const keyOrNull = (element) => element && keyOf(element);

export const fieldCalls = {
  field: onElement((element) => {
    const field = fieldFor(element);
    return { key: keyOf(field), ...traitsOf(field) };
  }),
  /** @param {string} name */
  groupNamed: (name) => keyOrNull(groupNamed(name)),
  /** @param {number[]} keys */
  areOneControl: (keys) => areOneControl(keys.map(elementOf)),
  checkWritable: onElement(checkWritable),
  hasFocus: onElement((element) => holds(element, focusedElement())),
  isEditable: onElement(isEditor),
  typedText: onElement(typedText),
  isEmpty: onElement((field) => !(nativeValue(field) ?? field.textContent.replace(/[\u200b\ufeff]/g, ''))),
  drawsText: onElement(
    (editor) =>
      !(shellOf(new Scene(), editor) ?? editor).querySelector('canvas:not([aria-hidden=true] *, [aria-hidden=true])'),
  ),
  focus: onElement(focusOn),
  commit: onElement(commit),
  leave: onElement(leave),
  setFormatted: onElement(setFormatted),
  /** @param {number} key @param {string[]} wanted */
  checkChoices: (key, wanted) => nativeChoices(elementOf(key), wanted).length,
  selectNative: onElement(selectNative),

  beginChoosing: onElement(beginChoosing),
  fitOfOptions: onElement(fitOfOptions),
  searchFieldOf: onElement((widget) => searchFieldOf(new Scene(), widget)),
  scrollOptions: onElement(scrollOptions),
  nextBranch: onElement(nextBranch),
  labelNamed,
  labelThatAdds: onElement(labelThatAdds),
  hadChoice: onElement(hadChoice),
  optionToPress: onElement(optionToPress),
  notePressed: onElement(notePressed),
  noteEntered,
  isOpen: onElement(isOpen),
  hasPopup: onElement((widget) => popupsOf(new Scene(), widget).length > 0),
  saysNothingFound: onElement((widget) => saysNothingFound(new Scene(), widget)),
  firstUnshownPick: onElement(firstUnshownPick),
  listConfirmation: onElement(listConfirmation),
  hasPicker: onElement((field) => pickerAt(new Scene(), field) !== null),
  noteSurroundings: onElement(noteSurroundings),
  hasBecomeChips: onElement(hasBecomeChips),

  beginTurning,
  showsCalendar: onElement(showsCalendar),
  nextCalendarStep: onElement(nextCalendarStep),
  calendarConfirmation: onElement(calendarConfirmation),
  formsOfDate: onElement(formsOfDate),
  showsMonthOf: onElement(showsMonthOf),
  showsDate: onElement(showsDate),
  showsRange: onElement(showsRange),
  segmentTexts: onElement(segmentTexts),
  boxTexts: onElement(boxTexts),
  partShows: onElement(partShows),

  readSlider: onElement(readSlider),
  offerPaste,
  copiedSelection,

  cellAt: onElement(cellAt),
  noteCell: onElement(noteCell),
  editorOfCell: onElement(editorOfCell),
  /** @param {number} key The text of the cell, or of the one that has taken its place. */
  readCell(key) {
    const cell = cellNow(liveElement(key));
    return cell && { text: visibleText(new Scene(), cell) };
  },
};
