// Watches an act arrive: whether its press really lands on its target, and whether its form is sent.

import { reaches } from './aim.js';
import { changeCount } from './changes.js';
import { elementAt, holds, isFrame, shorten } from './dom.js';
import { labelsOf, visibleText } from './names.js';
import { Scene } from './scene.js';

/** What became of the act that is under way. */
export const outcome = {
  /** @type {Element | null} */
  expected: null,
  /** `landed` or `missed`, once the press has arrived. */
  press: '',
  hovered: false,
  /** Whether the pointer's events should have come to this document, and none has. */
  silent: false,
  submitted: false,
  /** @type {string[]} */
  invalid: [],
};

/**
 * Starts an act. Until `outcome.expected` is cleared, a press that lands on anything else is swallowed.
 * @param {Element} target
 * @param {boolean} pointer Whether the act uses the pointer. A key can cause a click too.
 */
export function expectAct(target, pointer) {
  Object.assign(outcome, {
    expected: pointer ? target : null,
    press: '',
    hovered: false,
    // A frame, or the viewer of a PDF, gets the events in a document of its own.
    silent: !isFrame(target) && document.contentType !== 'application/pdf',
    submitted: false,
    invalid: [],
  });
  // `document.open` drops listeners, and adding the same one again changes nothing.
  for (const type of ['pointermove', 'pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click', 'contextmenu'])
    addEventListener(type, guardPress, true);
  for (const root of [window, target.getRootNode()]) {
    for (const type of ['submit', 'invalid']) root.addEventListener(type, noteSending, true);
  }
}

let changesAtPress = 0;

/** @param {Event} event */
function guardPress(event) {
  if (!outcome.expected || !event.isTrusted || !(event instanceof MouseEvent)) return;
  outcome.silent = false;
  if (event.type === 'pointermove') {
    outcome.hovered = true;
    return;
  }
  if (event.type === 'pointerdown' && !outcome.press) {
    outcome.press = reaches(outcome.expected, elementAt(event.clientX, event.clientY)) ? 'landed' : 'missed';
  }
  if (event.type === 'pointerdown') changesAtPress = changeCount();
  // A style for hovering can take the target from under the pointer. No script has answered, so it is pressed again.
  const slipped = event.type === 'click' && outcome.press === 'landed' && changeCount() === changesAtPress;
  if (slipped && event.detail && event.target instanceof Element && event.target !== outcome.expected)
    if (holds(event.target, outcome.expected) && !reaches(outcome.expected, elementAt(event.clientX, event.clientY)))
      outcome.press = 'missed';
  // A click without a count is a key's, and no part of this press.
  if (outcome.press === 'missed' && (event.type !== 'click' || event.detail)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }
}

/** @param {Event} event */
function noteSending({ type, target }) {
  if (type === 'submit') outcome.submitted = true;
  else if (target instanceof HTMLElement && 'validationMessage' in target && outcome.invalid.length < 8) {
    const scene = new Scene();
    const label =
      labelsOf(target)
        .map((each) => visibleText(scene, each, target))
        .join(' ') || target.getAttribute('name');
    const reason = shorten(`${label ?? 'A field'}: ${target.validationMessage}`, 160);
    if (!outcome.invalid.includes(reason)) outcome.invalid.push(reason);
  }
}
