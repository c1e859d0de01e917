// What waits for the person: holds, and agents that ask them to take over.

import { byId, facts, fill, h, redraw } from './dom.js';
import { HoldCard, isRoutine } from './hold-card.js';
import { asSentence, ask, state } from './link.js';
import { drawOutcomes, noteGone, outcomes, titleOf } from './outcomes.js';
import { answerButton, noteMove, watchSizes } from './steady.js';
import { holdInWords } from './words.js';

/** @typedef {import('./link.js').Hold} Hold */

/** @type {Map<string, HoldCard>} */
const cards = new Map();
const announced = new Set();

const heading = h('h1', { tabIndex: -1 }, 'Approvals');
const handoffs = h('div', '');
const groups = h('div', '');
const groupReport = h('div', { role: 'status' });
const list = h('div', '');
const none = h(
  'div',
  'empty card',
  h('h2', '', 'Nothing is waiting for you'),
  h('p', 'soft', 'When an agent is about to spend money, it stops and asks here.'),
);
byId('approvals').append(heading, handoffs, groups, groupReport, list, none, outcomes);
watchSizes(document.body.children[0], byId('offline'), handoffs, groups, groupReport, list);

/** @param {string} tag @param {string} title @param {string} body */
function notify(tag, title, body) {
  if (announced.has(tag)) return;
  announced.add(tag);
  if (globalThis.Notification?.permission !== 'granted') return;
  try {
    new Notification(title, { body, tag }).onclick = () => {
      location.hash = `approvals/${tag}`;
      focus();
    };
  } catch {
    // A phone's browser has no such notifications. The title has the count.
  }
}

/** @param {Hold[]} holds */
function drawCards(holds) {
  for (const [pending, card] of cards) {
    if (holds.some((hold) => hold.pending === pending)) continue;
    // The focus goes to no button, so that a second press of Enter answers nothing.
    const next = /** @type {HTMLElement} */ (card.element.nextElementSibling ?? heading);
    if (card.element.contains(document.activeElement)) next.focus({ preventScroll: true });
    card.element.remove();
    cards.delete(pending);
    noteGone(card.hold);
    noteMove();
  }
  for (const hold of holds) {
    if (!cards.has(hold.pending)) {
      const card = new HoldCard(hold);
      cards.set(hold.pending, card);
      list.append(card.element);
      noteMove();
      notify(hold.pending, holdInWords(hold).heading, titleOf(hold));
    }
    cards.get(hold.pending)?.update(hold);
  }
}

/** @param {Hold[]} holds Approves them, and says which were not approved, and why. */
async function approveAll(holds) {
  /** @type {{refusal: string | null}[]} */
  const answers = await ask(
    'approve-all',
    holds.map(({ pending, digest }) => ({ pending, digest })),
  );
  const refused = answers.flatMap(({ refusal }, index) =>
    refusal ? [`${titleOf(holds[index])}: ${asSentence(refusal.replace(/^pc_\w+: /, ''))}`] : [],
  );
  const total = `${holds.length - refused.length} of ${holds.length} were approved. “Lately” says what came of each.`;
  const dismiss = h('button', { type: 'button', onclick: () => fill(groupReport) }, 'Dismiss');
  fill(
    groupReport,
    h('div', 'card', h('p', '', total), ...refused.map((text) => h('p', 'bad', h('bdi', '', text))), dismiss),
  );
}

/** @param {Hold[]} waiting */
function drawGroups(waiting) {
  const byAgent = [...Map.groupBy(waiting.filter(isRoutine), ({ agent }) => agent)].filter(([, all]) => all.length > 1);
  const draw = () =>
    byAgent.map(([agent, holds]) =>
      h(
        'div',
        'card row',
        h('p', 'wide', `${holds.length} from ${agent ?? 'an unnamed agent'} that are not orders.`),
        answerButton('Approve all', () => approveAll(holds)),
      ),
    );
  const members = byAgent.map(([, holds]) => holds.map(({ pending }) => pending));
  if (redraw(groups, members, draw)) noteMove();
}

/** @param {import('./link.js').Tab} asking */
function handoffCard({ tab, url, handoff, agent }) {
  notify(`${tab} ${handoff}`, 'An agent asks you to take over', handoff ?? '');
  const takeOver = () => ask('pause', { tab }).then(() => (location.hash = `activity/${tab}`));
  const text = h(
    'div',
    '',
    h('p', 'kind', 'An agent asks you to take over'),
    h('h2', '', URL.parse(url)?.host || url),
    facts([
      ['It says', handoff],
      ['Agent', agent],
    ]),
  );
  const decline = () => ask('resume', { tab, declined: true });
  const choices = h('div', 'row', answerButton('Take over', takeOver, 'main'), answerButton('Decline', decline));
  return h('article', 'card hold', text, choices);
}

/** The hold that was last brought into view. @type {string | undefined} */
let lastNamed;

/** @param {string | undefined} pending The hold that a link or a notification has led to. */
export function bringIntoView(pending) {
  const card = cards.get(pending ?? '');
  if (!card || pending === lastNamed) return;
  lastNamed = pending;
  card.element.focus();
  noteMove();
}

/** Brings the section up to date, and returns how many things wait. */
export function drawApprovals() {
  const { holds, tabs } = state.desk;
  const waiting = holds.filter((hold) => hold.state === 'pending');
  const asking = tabs.filter(({ handoff, taken }) => handoff && !taken);
  drawCards(holds);
  drawGroups(waiting);
  const requests = asking.map(({ tab, url, handoff }) => [tab, url, handoff]);
  if (redraw(handoffs, requests, () => asking.map(handoffCard))) noteMove();
  none.hidden = holds.length + asking.length > 0;
  drawOutcomes();
  return waiting.length + asking.length;
}
