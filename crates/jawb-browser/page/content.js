// Chooses a page's main content among its blocks.

import { articleIn } from './article.js';
import { Blocks } from './blocks.js';
import { attribute, pageSize } from './dom.js';
import { noteHosts } from './hosts.js';
import { elementOf } from './keys.js';
import { MOUNTS } from './loading.js';
import { route } from './pictures.js';
import { waitingIn, withReveals } from './reveal.js';
import { isChrome } from './roles.js';
import { Scene, framing } from './scene.js';

/** @typedef {import('./blocks.js').Block} Block */
/** @typedef {import('./blocks.js').Placed} Placed */
/** @typedef {import('./box.js').Box} Box */

/** Of a page whose load was stopped, and which has more elements than this, only the top is read. */
const MOST_OF_A_STOPPED_PAGE = 50_000;
const TOP_PIXELS = 200_000;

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
 * Whether a page that was loaded without its scripts lacks content that they would give it.
 * @param {Scene} scene
 * @param {Placed[]} blocks Its main content.
 */
function isShell(scene, blocks) {
  if (!document.querySelector('script:not([type*=json], [type*=template]), [onload], noscript')) return false;
  const length = lengthOf(
    blocks.filter(({ text }) => text.length > 200 || !/javascript|loading|please wait|^\W*$/i.test(text)),
  );
  const slots = [...document.querySelectorAll('body [id], body :not(:defined), main, [aria-busy=true]')].filter(
    (element) => {
      const holder = /^(div|main|section|article|ul|ol|tbody)$|-/.test(element.localName);
      return holder && /^(\W*(loading|please wait).{0,30})?$/is.test(element.textContent.trim());
    },
  );
  const mounted = slots.some(
    (slot) => MOUNTS.test(slot.id) || /^main$|-(root|app)$/.test(slot.localName) || slot.ariaBusy === 'true',
  );
  // What is set up to move, and is not there, is waiting for a script to bring it in.
  const waiting = waitingIn(scene).filter((element) => {
    const { transitionDuration, transform, animationName } = scene.box(element).style;
    return transitionDuration !== '0s' || transform !== 'none' || animationName !== 'none';
  });
  const withheld = waiting.reduce((sum, element) => sum + element.textContent.trim().length, 0);
  const loading = blocks.some(({ text }) => /^\W*(loading|please wait)\b.{0,30}$/i.test(text));
  return (
    length < 10 || (length < 80 && slots.length > 0) || (length < 600 && (mounted || loading)) || withheld > length / 20
  );
}

/** @param {Placed} block @returns {Block} */
function forDocument({ type, text, markdown, level, key, name, framing, joined }) {
  return { type, text, markdown, level, key, name, framing, joined };
}

/** @param {Placed} block @returns {Block} */
function forReader({ type, text, level, key, name, framing, links, cells, table, header, drawn }) {
  if (drawn) return { type: 'drawn', text: drawn, markdown: '' };
  return { type, text, markdown: '', level, key, name, framing, links, cells, table, header };
}

/**
 * @param {object} request
 * @param {boolean} request.full
 * @param {boolean} request.forReader
 * @param {boolean} request.showHidden
 * @param {boolean} request.scriptless
 * @param {boolean} request.wasStopped Whether jawb has stopped the document's load.
 * @param {number | null} request.root
 * @param {import('./describe.js').Item['framing'] | null} request.framing
 */
export function readPage(request) {
  Object.assign(framing, request.framing);
  route.scriptless = request.scriptless;
  if (document.contentType === 'application/pdf') return { instead: 'pdf' };
  // Chromium shows a text or JSON file in a `pre`, beside controls of its own.
  const file = /html|xml/.test(document.contentType) ? null : document.querySelector('pre');
  const root = request.root ? elementOf(request.root) : (file ?? document.documentElement);
  if (!root) return {};
  const isTopOnly = request.wasStopped && !request.root && pageSize() > MOST_OF_A_STOPPED_PAGE;
  const look = () => {
    const scene = new Scene();
    const band = isTopOnly ? { top: -scrollY, bottom: TOP_PIXELS - scrollY } : null;
    const { blocks, hidden, leftoverLinks } = new Blocks(scene, request.showHidden).over(root, band);
    const main = request.root || file ? blocks : mainContent(blocks);
    const chosen = request.full ? blocks : request.root || file ? blocks : (articleIn(blocks, main) ?? main);
    const plain = chosen.map(request.forReader ? forReader : forDocument);
    if (request.forReader && leftoverLinks.length) {
      plain.push({ type: 'paragraph', text: '', markdown: '', links: leftoverLinks });
    }
    const instead = request.scriptless && isShell(scene, main) ? 'shell' : null;
    return {
      scene,
      result: {
        title: document.title,
        blocks: plain,
        trimmed: chosen !== main && chosen !== blocks && lengthOf(chosen) < lengthOf(main),
        hidden,
        hosts: noteHosts(scene),
        instead,
        thin: lengthOf(main) < 600,
      },
    };
  };
  return withReveals(look, !request.scriptless).then(({ result }) => result);
}
