// What tells a listed element from another that looks the same: where it leads, its attributes and its place in the tree.

import { attribute, shorten } from './dom.js';
import { liveElement } from './keys.js';

/** @typedef {import('./walk.js').Listed} Listed */

const LONGEST_ADDRESS = 1000;
/** The attributes that say what a control acts on. Those of `data-` that only mirror its state are left out. */
const IDENTIFYING =
  /^(id|name|href|src|form|formaction|on\w+|data-(?!state|focus|hover|active|highlighted|selected|checked).*)$/;
/** Items of one row lie closer together than any others, wherever the row's parts are in the tree. */
const SAME_ROW_DEPTH = 100_000;

/** @param {Element} link Where it leads, or '' if it only runs a script. */
export function addressOf(link) {
  const written = (attribute(link, 'href') ?? attribute(link, 'xlink:href') ?? '').trim();
  const url = written && written !== '#' ? URL.parse(written, link.baseURI) : null;
  if (!url || !/^(https?|mailto|tel):$/.test(url.protocol)) return '';
  return shorten(withoutCredentials(url.href), LONGEST_ADDRESS);
}

/** @param {string} address */
export function withoutCredentials(address) {
  const url = URL.parse(address);
  if (!url) return address;
  url.username = '';
  url.password = '';
  return url.href;
}

/** @param {Element} link */
export const leadsToPage = (link) => /^\s*(?!javascript:)[^#\s]/i.test(attribute(link, 'href') ?? '');

/** @param {Element} element A hash of the attributes that say what it acts on. */
export function signatureOf(element) {
  // What is typed into a field may be copied to its `value`. That of a button or a box says which one it is.
  const hasFixedValue =
    element.localName !== 'input' || /^(checkbox|radio|submit)$/.test(attribute(element, 'type') ?? '');
  let hash = 0;
  for (const name of Element.prototype.getAttributeNames.call(element)) {
    if (!IDENTIFYING.test(name) && !(name === 'value' && hasFixedValue)) continue;
    const text = `${name}=${attribute(element, name)}`;
    for (let i = 0; i < Math.min(text.length, 2000); i++) hash = (Math.imul(hash, 31) + text.charCodeAt(i)) | 0;
  }
  return hash;
}

/**
 * Gives each item the depth of the deepest element that holds both it and the item before it. From these depths the
 * daemon can tell which items share a card, even after the page has replaced them.
 * @param {import('./scene.js').Scene} scene
 * @param {Listed[]} items
 * @param {number} [start] With `end`, only the items between these places are given theirs.
 * @param {number} [end]
 */
export function noteSharedDepths(scene, items, start = 0, end = items.length) {
  /** @param {Listed | undefined} item */
  const boxOf = (item) => {
    const element = item ? liveElement(item.row ?? item.key) : null;
    return element && scene.box(element);
  };
  let previous = boxOf(items[start - 1]);
  for (let index = start; index < Math.min(end, items.length); index++) {
    const item = items[index];
    const box = boxOf(item);
    let [a, b] = [box, previous];
    while (a && b && a !== b) {
      if (a.depth > b.depth) a = a.parent;
      else b = b.parent;
    }
    item.sharedDepth = item.row && item.row === items[index - 1]?.row ? SAME_ROW_DEPTH : a && b ? a.depth : 0;
    previous = box;
  }
}
