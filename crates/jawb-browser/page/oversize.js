// Cuts a document that is over a limit down to its start, before Chromium lays it out. A layout cannot be interrupted, and
// for a million elements it takes twenty seconds, where parsing them takes two.
//
// This runs in the main frame from the document's start. `tab/partial.rs` calls it, and has the limits in bytes.

const MOST_ELEMENTS = 800_000;
const NODES_KEPT = 50_000;
const CHARACTERS_KEPT = 1_000_000;
/** Counting goes through the whole document, so it is not done more often than this. */
const COUNT_EVERY_MS = 200;
/** A document that is parsed for longer than this is a feed. It is drawn again, and no longer counted at each frame. */
const LONGEST_PARSE_MS = 15_000;

/** @type {Animation | undefined} */
let pause;
let countedMs = -Infinity;

/** The place where the part that is kept ends. @returns {[Node, number] | null} */
function endOfStart() {
  const walker = document.createTreeWalker(document.body ?? document);
  let characters = 0;
  for (let nodes = 1; walker.nextNode(); nodes++) {
    const node = walker.currentNode;
    const isCode = node.parentNode instanceof HTMLScriptElement || node.parentNode instanceof HTMLStyleElement;
    if (!(node instanceof Text) || isCode) {
      if (nodes > NODES_KEPT && node instanceof Element) return [node, 0];
    } else if (characters + node.length > CHARACTERS_KEPT) {
      return [node, CHARACTERS_KEPT - characters];
    } else {
      characters += node.length;
    }
  }
  return null;
}

function removeAllButStart() {
  const end = endOfStart();
  if (!end) return;
  const rest = new Range();
  rest.selectNodeContents(document.body ?? document.documentElement);
  rest.setStart(...end);
  rest.deleteContents();
}

/** Stops the load, and keeps only the start of what has been parsed. */
export function stopAndCut() {
  removeAllButStart();
  pause?.cancel();
  stop();
}

/** @param {'slow' | 'elements'} cause */
const reportCut = (cause) => Reflect.get(globalThis, 'reportCut')(cause);

/** The daemon cannot tell a slow parser from the layout that follows it. A document that is parsed stays whole. */
export function stopIfParsing() {
  if (document.readyState !== 'loading') return;
  reportCut('slow');
  stopAndCut();
}

function cutIfTooManyElements() {
  const isOver = document.getElementsByTagName('*').item(MOST_ELEMENTS) !== null;
  if (isOver) {
    reportCut('elements');
    if (document.readyState === 'loading') stopAndCut();
    else removeAllButStart();
  }
  countedMs = performance.now();
}

/**
 * Keeps Chromium from laying out a document that is still being parsed. An animation leaves the document's markup as it
 * is, and under `content-visibility` the page's scripts still get true sizes if they ask.
 */
export function pauseDrawing() {
  if (document.readyState !== 'loading') return;
  pause = document.documentElement?.animate({ contentVisibility: ['hidden', 'hidden'] }, LONGEST_PARSE_MS);
}

export function resumeDrawing() {
  cutIfTooManyElements();
  pause?.cancel();
}

/** A script or the parser needs longer than the time between two counts to add so many elements, so no flood is missed. */
function countIfDue() {
  if (performance.now() - countedMs > COUNT_EVERY_MS) cutIfTooManyElements();
}

/** This comes before each frame's layout. An observer would instead get a record of every node that is parsed. */
function countWhileParsing() {
  if (document.readyState !== 'loading' || performance.now() > LONGEST_PARSE_MS) return;
  countIfDue();
  requestAnimationFrame(countWhileParsing);
}

// Observers are called in the order in which they were made. This one comes first, since another may force a layout.
const additions = new MutationObserver(countIfDue);

function onParsed() {
  resumeDrawing();
  additions.observe(document, { childList: true, subtree: true });
}

if (self === top) {
  countWhileParsing();
  addEventListener('readystatechange', onParsed, { capture: true, once: true });
}
