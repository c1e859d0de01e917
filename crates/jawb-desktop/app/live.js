// One tab as it is now. Once the person has taken it over, their pointer and keys go to it as ordinary commands.

import { button, h, redraw, toast } from './dom.js';
import { ask, state } from './link.js';

const BETWEEN_MS = 150;
const NAMED_KEYS = /^(Enter|Backspace|Delete|Tab|Home|End|Arrow\w+|Page\w+)$/;

/** @type {import('./link.js').Tab | undefined} */
let shown;
let isWatching = false;
/** The person's steps, in the order in which they made them. @type {Promise<unknown>} */
let queue = Promise.resolve();
let queued = 0;

const picture = h('img', { alt: 'The tab as it is now', draggable: false, hidden: true });
const screen = h('div', { className: 'shot live', ariaLabel: 'The tab. Escape leaves it' }, picture);
const controls = h('div', 'row controls');
// A phone shows its keyboard only for a field.
const entry = h('input', {
  type: 'password',
  ariaLabel: 'Text to type into the tab',
  placeholder: 'Type into the tab',
  autocomplete: 'off',
});
export const live = h('div', '', controls, screen);

/** @param {string} call @param {object} body */
function act(call, body = {}) {
  const tab = shown?.taken && shown.tab;
  if (!tab) return queue;
  queued++;
  const sending = queue.then(() => ask(call, { ...body, tab, yes: true }));
  return (queue = sending.catch((error) => toast(error.message)).finally(() => queued--));
}

/** @param {string} text */
const type = (text) => [...text.replace(/\s/g, ' ')].slice(0, 500).forEach((key) => act('press', { key }));

picture.onclick = ({ offsetX, offsetY }) => {
  const scale = picture.naturalWidth / picture.clientWidth;
  act('click', { target: { at: [offsetX, offsetY].map((place) => Math.max(0, Math.round(place * scale))) } });
};
screen.onwheel = (event) => {
  if (shown?.taken) event.preventDefault();
  if (!queued) act('scroll', { direction: event.deltaY < 0 ? 'up' : 'down' });
};
screen.onkeydown = (event) => {
  const { key, ctrlKey, metaKey, shiftKey } = event;
  const isChord = (ctrlKey || metaKey) && !event.getModifierState('AltGraph');
  if (key === 'Escape') return controls.querySelector('button')?.focus();
  if (isChord ? key !== 'a' : [...key].length > 1 && !NAMED_KEYS.test(key)) return;
  event.preventDefault();
  act('press', { key: isChord ? 'Control+a' : shiftKey && key.length > 2 ? `Shift+${key}` : key });
};
screen.onpaste = ({ clipboardData }) => type(clipboardData?.getData('text') ?? '');
entry.onkeydown = ({ key }) => {
  if (key !== 'Enter') return;
  if (entry.value) type(entry.value);
  else act('press', { key });
  entry.value = '';
};

/** A step of the person's that is held would otherwise stop the agent. @param {string} tab */
async function handBack(tab) {
  await queue;
  if (state.desk.holds.some((hold) => hold.tab === tab && hold.state === 'pending'))
    return toast('Something in this tab waits in Approvals. Answer it, then hand the tab back.');
  await ask('resume', { tab });
}

async function watch() {
  isWatching = true;
  while (shown && live.checkVisibility()) {
    const { tab } = shown;
    const glimpse = document.hidden ? null : await ask('glance', { tab }).catch(() => null);
    if (glimpse && tab === shown?.tab)
      Object.assign(picture, { src: `data:image/jpeg;base64,${glimpse.data}`, hidden: false });
    await new Promise((resolve) => setTimeout(resolve, shown?.taken ? BETWEEN_MS : 4 * BETWEEN_MS));
  }
  isWatching = false;
}

/** @param {import('./link.js').Tab | undefined} tab */
export function showLive(tab) {
  picture.hidden ||= tab?.tab !== shown?.tab;
  shown = tab;
  live.hidden = !tab;
  if (!tab) return;
  const { taken, url, handoff } = tab;
  screen.classList.toggle('taken', Boolean(taken));
  Object.assign(screen, { tabIndex: taken ? 0 : -1, role: taken ? 'application' : 'group' });
  const place = h(
    'p',
    'wide soft',
    h('bdi', '', url.slice(0, 120)),
    taken && h('br', ''),
    taken && `The agent cannot act or look. ${handoff ? `It asked: ${handoff}` : ''}`,
  );
  redraw(controls, [tab.tab, taken, url, handoff], () =>
    taken
      ? [
          button('Hand back', () => handBack(tab.tab), 'main'),
          button('Back', () => act('back')),
          button('Reload', () => act('reload')),
          entry,
          place,
        ]
      : [button('Take over', () => ask('pause', { tab: tab.tab })), place],
  );
  if (!isWatching) watch();
}
