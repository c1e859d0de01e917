// The calls with which the daemon sets a field and reads it back.

import { describeOne } from './describe.js';
import {
  ariaChoice,
  checkWritable,
  commit,
  fieldFor,
  focusOn,
  kindOf,
  nativeChoices,
  selectNative,
  setFormatted,
  showsChoice,
} from './fields.js';
import { elementOf, keyOf, liveElement } from './keys.js';
import { checkedState } from './roles.js';

export const fieldCalls = {
  /** @param {number} key */
  field(key) {
    const field = fieldFor(elementOf(key));
    return { key: keyOf(field), kind: kindOf(field), checked: checkedState(field) };
  },
  /** @param {number} key @param {string | null} value */
  checkWritable: (key, value) => checkWritable(elementOf(key), value),
  /** @param {number} key @param {Parameters<typeof focusOn>[1]} selection */
  focus: (key, selection) => focusOn(elementOf(key), selection),
  /** @param {number} key */
  commit: (key) => commit(elementOf(key)),
  /** @param {number} key @param {string} value */
  setFormatted: (key, value) => setFormatted(elementOf(key), value),
  /** @param {number} key @param {string[]} wanted */
  checkChoices: (key, wanted) => nativeChoices(elementOf(key), wanted).length,
  /** @param {number} key @param {string[]} wanted */
  selectNative: (key, wanted) => selectNative(elementOf(key), wanted),
  /** @param {number} key @param {string} wanted */
  ariaChoice: (key, wanted) => describeOne(ariaChoice(elementOf(key), wanted).element),
  /** @param {number} key @param {number} option @param {string} label */
  showsChoice: (key, option, label) => showsChoice(elementOf(key), liveElement(option), label),
};
