// Chooses a page's main content among its blocks.

import { Blocks } from './blocks.js';
import { attribute } from './dom.js';
import { noteHosts } from './hosts.js';
import { elementOf } from './keys.js';
import { Scene, framing } from './scene.js';
import { isChrome } from './walk.js';

/** @typedef {import('./blocks.js').Placed} Placed */
/** @typedef {import('./box.js').Box} Box */

/**
 * Makes a test of whether a block lies in an element that `test` picks.
 * @param {(box: Box) => boolean} test
 * @returns {(block: Placed) => boolean}
 */
function within(test) {
  /** @type {Map<Box, boolean>} */
  const known = new Map();
  return ({ box }) => {
    const path = [];
    let /** @type {Box | null} */ up = box;
    for (; up && !known.has(up); up = up.parent) path.push(up);
    let inside = (up && known.get(up)) ?? false;
    for (const each of path.reverse()) known.set(each, (inside ||= test(each)));
    return inside;
  };
}

/** @param {Placed[]} blocks */
const lengthOf = (blocks) => blocks.reduce((sum, block) => sum + block.text.length, 0);

/**
 * All but the site's chrome.
 * @param {Placed[]} blocks
 */
function mainContent(blocks) {
  const inChrome = within(isChrome);
  const inMain = within(({ element, tag }) => tag === 'main' || attribute(element, 'role') === 'main');
  const own = blocks.filter((block) => block.level === 1 || !inChrome(block));
  const main = own.filter(inMain);
  return lengthOf(main) > lengthOf(own) / 4 ? main : own.length ? own : blocks;
}

/**
 * @param {object} request
 * @param {boolean} request.full
 * @param {boolean} request.showHidden
 * @param {number | null} request.root
 * @param {import('./describe.js').Item['framing'] | null} request.framing
 */
export function readPage(request) {
  Object.assign(framing, request.framing);
  // Chromium shows a text or JSON file in a `pre`, beside controls of its own.
  const file = /html|xml/.test(document.contentType) ? null : document.querySelector('pre');
  const root = request.root ? elementOf(request.root) : (file ?? document.documentElement);
  if (!root) return { title: '', blocks: [], hidden: {}, hosts: 0 };
  const scene = new Scene();
  const { blocks, hidden } = new Blocks(scene, request.showHidden).over(root);
  const chosen = request.full || request.root ? blocks : mainContent(blocks);
  const plain = chosen.map(({ type, text, markdown, level, key, framing, joined }) => ({
    type,
    text,
    markdown,
    level,
    key,
    framing,
    joined,
  }));
  return { title: document.title, blocks: plain, hidden, hosts: noteHosts(scene) };
}
