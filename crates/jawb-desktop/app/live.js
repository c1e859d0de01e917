// One tab as it is now. Once the person has taken it over, their pointer and keys go to it.

import { button, h, redraw, toast } from './dom.js';
import { keyboardField } from './keyboard.js';
import { Refusal, ask, state } from './link.js';
import { followPointer } from './pointer.js';
import { showPrompt } from './prompts.js';

/** @typedef {import('./link.js').Tab} Tab */
/** @typedef {{type: string, at?: number[], by?: number[]} & Record<string, unknown>} InputEvent */

/** A page at its desktop size cannot be used on a screen that is narrower than this. */
const NARROW_SCREEN = 700;
const NARROWEST_PAGE = 360;
const RETRY_MS = 500;

/** @type {Tab | undefined} */
let shown;
/** The size of the page that the picture shows. */
let pageSize = [0, 0];
let isWatching = false;
let fitsScreen = innerWidth < NARROW_SCREEN;
/** The size that each tab has been given. @type {Map<string, string>} */
const givenSizes = new Map();
/** The person's input that has not been sent yet, in order. @type {{tab: string, event: InputEvent}[]} */
const queue = [];
/** Resolves once the queue is empty. @type {Promise<void> | null} */
let sending = null;

const picture = h('img', { alt: 'The tab as it is now', draggable: false, hidden: true });
const trouble = h('p', { className: 'trouble', role: 'status' });
const screen = h('div', 'live', picture, trouble);
const controls = h('div', 'row controls');
const address = h('p', 'soft address');
const waiting = h('p', { role: 'status' });
const keyboard = keyboardField(send, () => controls.querySelector('button')?.focus());
export const live = h('div', '', controls, address, screen, waiting);
followPointer(picture, { send, pageSize: () => pageSize, isTaken: () => Boolean(shown?.taken), keyboard });

async function sendQueue() {
  for (let next = queue.shift(); next; next = queue.shift()) {
    await ask('input', { tab: next.tab, events: [next.event] }).catch((error) => {
      const isHeld = error instanceof Refusal && error.details.pending;
      const isGone = error instanceof Refusal && error.code === 'E_NOT_FOUND';
      if (!isGone) toast(isHeld ? 'That is held, as it would be for an agent. Answer it in Approvals.' : error.message);
    });
  }
  sending = null;
}

/** @param {InputEvent} event */
function send(event) {
  if (!shown?.taken) return;
  const last = queue.at(-1);
  // While the page is busy, a movement takes the place of the one before it.
  if (last?.tab === shown.tab && last.event.type === event.type && /^(move|wheel)$/.test(event.type)) {
    last.event = { ...event, by: event.by?.map((pixels, axis) => pixels + (last.event.by?.[axis] ?? 0)) };
  } else {
    queue.push({ tab: shown.tab, event });
  }
  sending ??= sendQueue();
}

/** @param {string} tab */
const holdsOf = (tab) =>
  state.desk.holds.filter(
    (hold) =>
      hold.state === 'pending' && state.desk.tabs.some((other) => other.tab === hold.tab && other.taken === tab),
  );

/** A step of the person's that is held would otherwise stop the agent. @param {Tab} tab */
async function handBack({ tab, taken }) {
  await sending;
  if (holdsOf(taken ?? tab).length)
    return toast('Something in this tab waits in Approvals. Answer it, then hand the tab back.');
  await ask('resume', { tab });
}

/** @param {string} tab Shows its pictures and prompts for as long as it is the one in view. */
async function watchTab(tab) {
  let version = 0;
  while (shown?.tab === tab && live.checkVisibility() && !document.hidden) {
    const view = await ask('watch', { tab, after: version });
    if (shown?.tab !== tab) return;
    version = view.version;
    trouble.textContent = view.is_frozen ? 'The page does not answer. This is the last picture of it.' : '';
    showPrompt(
      shown.taken && view.prompt && { ...view.prompt, version: view.prompt_version },
      URL.parse(shown.url)?.host ?? '',
      send,
    );
    if (!view.data) continue;
    pageSize = view.size;
    picture.src = `data:image/jpeg;base64,${view.data}`;
    picture.hidden = false;
  }
}

async function watch() {
  isWatching = true;
  while (shown && live.checkVisibility() && !document.hidden) {
    await watchTab(shown.tab).catch(({ message }) => {
      trouble.textContent = message;
      return new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    });
  }
  showPrompt(null, '', send);
  isWatching = false;
}

/** @param {Tab} tab Gives a tab that the person has the size of their screen, or its usual size again. */
function fitToScreen({ tab, taken }) {
  if (!taken) return void givenSizes.delete(tab);
  if (!fitsScreen && !givenSizes.has(tab)) return;
  const width = Math.max(NARROWEST_PAGE, screen.clientWidth);
  // A phone's keyboard changes the window's height, which must not change the page.
  const size = fitsScreen ? [width, Math.round(Math.min(width * 1.5, 800))] : [1280, 800];
  if (givenSizes.get(tab) !== String(size)) send({ type: 'resize', size });
  givenSizes.set(tab, String(size));
}

/** @param {Tab} tab */
function controlsOf(tab) {
  if (!tab.taken) return [button('Take over', () => ask('pause', { tab: tab.tab }))];
  /** @param {string} command */
  const move = async (command) => {
    await sending;
    await ask(command, { tab: tab.tab });
  };
  const toggleFit = () => {
    fitsScreen = !fitsScreen;
    showLive(shown);
  };
  return [
    button('Hand back', () => handBack(tab), 'main'),
    button('Back', () => move('back')),
    button('Reload', () => move('reload')),
    button(fitsScreen ? 'Desktop size' : 'Fit to screen', toggleFit),
    keyboard,
  ];
}

/** @param {Tab | undefined} tab */
export function showLive(tab) {
  const isAnother = tab?.tab !== shown?.tab;
  // On a phone, the focus would raise the keyboard over the page.
  const isJustTaken = Boolean(tab?.taken && (isAnother || !shown?.taken)) && matchMedia('(pointer: fine)').matches;
  const needsKeyboard = isJustTaken || document.activeElement === keyboard;
  if (isAnother) {
    picture.hidden = true;
    trouble.textContent = '';
  }
  shown = tab;
  live.hidden = !tab;
  if (!tab) return;
  const { taken, url, handoff } = tab;
  screen.classList.toggle('taken', Boolean(taken));
  redraw(controls, [tab.tab, taken, fitsScreen], () => controlsOf(tab));
  if (needsKeyboard) keyboard.focus({ preventScroll: true });
  address.textContent = url;
  const isHeld = Boolean(taken && holdsOf(taken).length);
  redraw(waiting, [isHeld, taken, handoff], () => [
    isHeld && h('a', { className: 'bad', href: '#approvals' }, 'Something in this tab waits for your answer.'),
    taken && h('span', 'soft', ` The agent cannot act or look, and is never shown what you type.`),
    taken && handoff && h('span', 'soft', ' It asked: ', h('bdi', '', handoff)),
  ]);
  fitToScreen(tab);
  if (!isWatching) watch();
}
