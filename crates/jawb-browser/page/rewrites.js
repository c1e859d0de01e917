// Remembers the elements whose text or children have changed, so that a search of the page's text can skip the rest.

import { FLOOD } from './change-log.js';

const MOST_REWRITES = 60;

/** For each element, the number of its last such change. @type {Map<Element, number>} */
const rewrites = new Map();
/** The number of the last change that is not remembered. */
let lastForgottenRewrite = 0;

/** @param {MutationRecord[]} records @param {number} number That of the last of them. */
export function logRewrites(records, number) {
  for (const { type, target } of records) {
    if (type === 'attributes') continue;
    const element = target instanceof Element ? target : target.parentElement;
    if (!element || records.length > FLOOD || rewrites.size === MOST_REWRITES) {
      rewrites.clear();
      lastForgottenRewrite = number;
      return;
    }
    rewrites.set(element, number);
  }
}

/**
 * The elements that hold all changes of text after the change with this number, or null if some are not remembered.
 * @param {number} number
 */
export function rewrittenAfter(number) {
  if (lastForgottenRewrite > number) return null;
  // The removal of an element is a change of its former parent.
  return [...rewrites].filter(([element, last]) => last > number && element.isConnected).map(([element]) => element);
}
