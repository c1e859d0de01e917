// Cuts a document that is over a limit, before Chromium lays it out. A layout cannot be interrupted, and for a million
// elements it takes twenty seconds, where parsing them takes two. A page that is opening is cut down to its start. A page
// that is in use loses only most of the elements that have just taken it over the limit.
//
// This runs in the main frame from the document's start. `tab/partial.rs` calls it, and has the limits in bytes.

/** @typedef {{nodes: number, characters: number}} Amount */
/** Two nodes of one parent, and all between them. @typedef {{first: Node, last: Node}} Siblings */

/** The warning in `tab/partial.rs` names this number. */
const MOST_ELEMENTS = 800_000;
/** What stays of a document that is cut. @type {Amount} */
const KEPT = { nodes: 50_000, characters: 1_000_000 };
/** How many elements stay of a flood that comes while the page is in use. */
const KEPT_ADDITIONS = 25_000;
/** Laying out more than this takes seconds. @type {Amount} */
const HEAVY = { nodes: 150_000, characters: 2_000_000 };
/** Counting goes through the whole document, so it is not done more often than this. */
const COUNT_EVERY_MS = 200;
/** After this, the page is no longer opening. It is drawn again, and counts as in use. */
const OPENING_MS = 15_000;

const beganMs = performance.now();
let mayPause = false;
/** @type {{animation: Animation, focused: Element | null} | null} */
let pause = null;
let countedMs = -Infinity;
let hasHadInput = false;
/** The fields that something has been entered in. @type {Set<Node>} */
const edited = new Set();

const isParsing = () => document.readyState === 'loading';
const isCountDue = () => performance.now() - countedMs > COUNT_EVERY_MS;
const isOpening = () => !hasHadInput && performance.now() - beganMs < OPENING_MS;
/** @param {'slow' | 'elements'} cause */
const reportCut = (cause) => Reflect.get(globalThis, 'reportCut')(cause);

/**
 * The place where the content of `root` passes `amount`, if it does.
 * @param {Amount} amount
 * @param {Node} [root]
 * @returns {[Node, number] | null}
 */
function placeAfter(amount, root = document.body ?? document) {
  const walker = document.createTreeWalker(root);
  let characters = 0;
  for (let nodes = 1; walker.nextNode(); nodes++) {
    const node = walker.currentNode;
    if (node instanceof Element && nodes > amount.nodes) return [node, 0];
    const isCode = node.parentNode instanceof HTMLScriptElement || node.parentNode instanceof HTMLStyleElement;
    if (!(node instanceof Text) || isCode) continue;
    if (characters + node.length > amount.characters) return [node, amount.characters - characters];
    characters += node.length;
  }
  return null;
}

/** @param {Range} range Removes its content unless that has an edited field, and says whether it has. */
function removeUnlessEdited(range) {
  if (edited.values().some((field) => range.intersectsNode(field))) return false;
  range.deleteContents();
  return true;
}

/** @param {Element} root @param {Amount} kept @returns {boolean} Whether anything was removed. */
function removeAllButStart(root = document.body ?? document.documentElement, kept = KEPT) {
  const end = placeAfter(kept, root);
  if (!end) return false;
  const rest = new Range();
  rest.selectNodeContents(root);
  rest.setStart(...end);
  return removeUnlessEdited(rest);
}

/** @param {Siblings} siblings @returns {boolean} Whether they were removed. */
function removeSiblings({ first, last }) {
  const parent = first.parentNode;
  if (!parent || parent !== last.parentNode) return false;
  if (first !== last) {
    const range = new Range();
    range.setStartBefore(first);
    range.setEndAfter(last);
    return removeUnlessEdited(range);
  }
  // A range is slow to set up in a long list, so a single node gets none. A single text may be a new price, and stays.
  const isEdited = edited.values().some((field) => Node.prototype.contains.call(first, field));
  if (isEdited || !(first instanceof Element)) return false;
  parent.removeChild(first);
  return true;
}

/**
 * Removes all but the start of what has just been added, and says whether there was so much.
 * @param {MutationRecord[]} records
 */
function removeMostAdditions(records) {
  let room = KEPT_ADDITIONS;
  let hasRemoved = false;
  /** @type {Siblings[]} */
  const excess = [];
  for (const { addedNodes, previousSibling } of records) {
    const { length } = addedNodes;
    let place = 0;
    for (; room > 0 && place < length; place++) {
      const node = addedNodes[place];
      if (!(node instanceof Element)) continue;
      const size = 1 + Element.prototype.getElementsByTagName.call(node, '*').length;
      if (size > room && removeAllButStart(node, { ...KEPT, nodes: room })) hasRemoved = true;
      room -= size;
    }
    if (place === length) continue;
    // Nodes that were appended one by one are removed together, which is several times as quick.
    const latest = excess.at(-1);
    if (latest?.last === previousSibling) latest.last = addedNodes[length - 1];
    else excess.push({ first: addedNodes[place], last: addedNodes[length - 1] });
  }
  for (const siblings of excess) if (removeSiblings(siblings)) hasRemoved = true;
  return hasRemoved;
}

/** Stops the load. If what has been parsed is heavy, only its start is kept. */
export function stopAndCut() {
  try {
    if (placeAfter(HEAVY)) removeAllButStart();
  } finally {
    resumeDrawing();
    stop();
  }
}

/** A layout can delay this call until the whole document is there. It then stays whole. */
export function stopIfParsing() {
  if (!isParsing()) return;
  reportCut('slow');
  stopAndCut();
}

function hasTooManyElements() {
  const hasTooMany = document.getElementsByTagName('*').item(MOST_ELEMENTS) !== null;
  countedMs = performance.now();
  return hasTooMany;
}

/** A page that has had input is not cut to its start, since what was entered would be lost. */
function cutIfTooManyElements() {
  if (hasHadInput || !hasTooManyElements()) return;
  reportCut('elements');
  if (isParsing()) stopAndCut();
  else removeAllButStart();
}

/**
 * Keeps Chromium from laying out a document that is still being parsed. An animation leaves the markup as it is. To the
 * page's own scripts, the content is hidden meanwhile: it has sizes, but it takes no focus and cannot be scrolled to.
 */
export function pauseDrawing() {
  if (!isParsing() || pause || !document.documentElement) return;
  const focused = document.activeElement;
  const animation = document.documentElement.animate({ contentVisibility: ['hidden', 'hidden'] }, OPENING_MS);
  pause = { animation, focused };
}

/** Most large documents consist of scripts and data. Those are quick to lay out, and are never paused. */
export function pauseDrawingOnceHeavy() {
  mayPause = true;
}

function resumeDrawing() {
  mayPause = false;
  if (!pause) return;
  const { animation, focused } = pause;
  pause = null;
  animation.cancel();
  const toFocus = focused === document.body ? document.querySelector('[autofocus]') : focused;
  if (toFocus instanceof HTMLElement) toFocus.focus({ preventScroll: true });
}

export function cutOrResume() {
  cutIfTooManyElements();
  resumeDrawing();
}

/** This comes before each frame's layout. An observer would instead get a record of every node that is parsed. */
function watchParsing() {
  if (!isParsing() || !isOpening()) return;
  if (mayPause && !pause && placeAfter(HEAVY)) pauseDrawing();
  if (isCountDue()) cutIfTooManyElements();
  requestAnimationFrame(watchParsing);
}

/** @param {MutationRecord[]} records */
function onAdditions(records) {
  if (!isCountDue()) return;
  if (isOpening()) {
    cutIfTooManyElements();
  } else if (hasTooManyElements()) {
    additions.disconnect();
    if (removeMostAdditions(records)) reportCut('elements');
    watchAdditions();
  }
}

// Observers are called in the order in which they were made. This one comes first, since another may force a layout.
const additions = new MutationObserver(onAdditions);
const watchAdditions = () => additions.observe(document, { childList: true, subtree: true });

function onParsed() {
  cutOrResume();
  watchAdditions();
}

/** @param {Event} event */
function onInput({ type, target }) {
  hasHadInput = true;
  for (const field of edited) if (!field.isConnected) edited.delete(field);
  if (type === 'input' && target instanceof Node) edited.add(target);
}

if (self === top) {
  watchParsing();
  const beforeOthers = { capture: true, passive: true };
  addEventListener('readystatechange', onParsed, { ...beforeOthers, once: true });
  for (const type of ['pointerdown', 'keydown', 'input']) addEventListener(type, onInput, beforeOthers);
}
