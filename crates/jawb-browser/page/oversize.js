// Cuts a document that is over a limit down to its start, before Chromium lays it out. A layout cannot be interrupted, and
// for a million elements it takes twenty seconds, where parsing them takes two.
//
// This runs in the main frame from the document's start. `tab/partial.rs` calls it, and has the limits in bytes.

/** @typedef {{nodes: number, characters: number}} Amount */
/** Two nodes of one parent, and all between them. @typedef {{first: Node, last: Node}} Siblings */

/** The warning in `tab/partial.rs` names this number. */
const MOST_ELEMENTS = 800_000;
/** What stays of a document that is cut. @type {Amount} */
const KEPT = { nodes: 50_000, characters: 1_000_000 };
/** Laying out more than this takes seconds. @type {Amount} */
const HEAVY = { nodes: 150_000, characters: 2_000_000 };
/** Counting goes through the whole document, so it is not done more often than this. */
const COUNT_EVERY_MS = 200;
/** After this, the page is no longer opening. It is drawn again, and keeps the elements that it has. */
const OPENING_MS = 15_000;

const beganMs = performance.now();
let mayPause = false;
/** @type {{animation: Animation, focused: Element | null} | null} */
let pause = null;
let countedMs = -Infinity;
let hasHadInput = false;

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

/** @param {Element} root @param {Amount} kept */
function removeAllButStart(root = document.body ?? document.documentElement, kept = KEPT) {
  const end = placeAfter(kept, root);
  if (!end) return;
  const rest = new Range();
  rest.selectNodeContents(root);
  rest.setStart(...end);
  rest.deleteContents();
}

/** @param {Siblings} siblings A range removes many nodes quickly, but finding its ends is slow in a long list. */
function removeSiblings({ first, last }) {
  if (first === last) {
    first.parentNode?.removeChild(first);
  } else if (first.parentNode && first.parentNode === last.parentNode) {
    const range = new Range();
    range.setStartBefore(first);
    range.setEndAfter(last);
    range.deleteContents();
  }
}

/**
 * Removes all but the start of what has just been added. What the page has left in place stays, with all that was
 * entered there.
 * @param {MutationRecord[]} records
 */
function removeMostAdditions(records) {
  let room = KEPT.nodes / 2;
  /** @type {Siblings[]} */
  const excess = [];
  for (const { addedNodes, previousSibling } of records) {
    const { length } = addedNodes;
    let place = 0;
    for (; room > 0 && place < length; place++) {
      const node = addedNodes[place];
      if (!(node instanceof Element)) continue;
      const size = 1 + Element.prototype.getElementsByTagName.call(node, '*').length;
      if (size > room) removeAllButStart(node, { ...KEPT, nodes: room });
      room -= size;
    }
    if (place === length) continue;
    const latest = excess.at(-1);
    if (latest?.last === previousSibling) latest.last = addedNodes[length - 1];
    else excess.push({ first: addedNodes[place], last: addedNodes[length - 1] });
  }
  excess.forEach(removeSiblings);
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
    reportCut('elements');
    additions.disconnect();
    removeMostAdditions(records);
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

function onInput() {
  hasHadInput = true;
}

if (self === top) {
  watchParsing();
  const first = { capture: true, once: true, passive: true };
  addEventListener('readystatechange', onParsed, first);
  for (const type of ['pointerdown', 'keydown', 'input']) addEventListener(type, onInput, first);
}
