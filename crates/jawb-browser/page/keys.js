// Keys name elements to the daemon. One belongs to one element for as long as this document lives.

import { Problem } from './dom.js';

/** @type {WeakMap<Element, number>} */
const keys = new WeakMap();
/** @type {Map<number, WeakRef<Element>>} */
const keyed = new Map();
const forgotten = new FinalizationRegistry((/** @type {number} */ key) => keyed.delete(key));
let lastKey = 0;

/** @param {Element} element */
export function keyOf(element) {
  let key = keys.get(element);
  if (!key) {
    key = ++lastKey;
    keys.set(element, key);
    keyed.set(key, new WeakRef(element));
    forgotten.register(element, key);
  }
  return key;
}

/**
 * The element of `key`, if it is still in this document.
 * @param {number} key
 */
export function liveElement(key) {
  const element = keyed.get(key)?.deref();
  return element?.isConnected && element.ownerDocument === document ? element : null;
}

/** @param {number} key */
export function elementOf(key) {
  const element = liveElement(key);
  if (!element) throw new Problem('stale');
  return element;
}
