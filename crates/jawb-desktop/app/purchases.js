// Every order that was held, with its picture and what came of it.

import { button, byId, facts, h, redraw } from './dom.js';
import { asSentence, ask, state } from './link.js';
import { pictureBox } from './picture.js';
import { answererInWords, endingInWords, timeInWords } from './words.js';

/**
 * @typedef {object} Purchase
 * @property {string} pending
 * @property {number} time_ms
 * @property {string | null} agent
 * @property {string | null} profile
 * @property {string | null} site
 * @property {string | null} amount
 * @property {string} action
 * @property {string} answer
 * @property {string | null} answered_by
 * @property {string} outcome
 * @property {import('./link.js').Ending} [ending]
 */

const PAGE = 10;

const list = h('div', '');
byId('purchases').append(
  h('h1', '', 'Purchases'),
  h(
    'p',
    'soft',
    'Each order that was held for you. jawb says what it saw, and only the shop knows whether it took an order.',
  ),
  list,
);
/** @type {Map<string, HTMLElement>} */
const pictures = new Map();
let count = PAGE;
/** What the desk said of holds when the list was last fetched. */
let fetchedFor = '';

/** @param {string} pending */
function pictureOf(pending) {
  if (!pictures.has(pending)) {
    const coming = ask('purchases', { pending }).then(({ purchases: [{ picture }] }) => picture && { data: picture });
    pictures.set(pending, pictureBox(coming));
  }
  return pictures.get(pending);
}

/** @param {Purchase} purchase */
function cardOf({ pending, time_ms, agent, profile, site, amount, action, answer, answered_by, outcome, ending }) {
  const [heading, colour] = endingInWords(answer, ending, true);
  const text = h(
    'div',
    '',
    h('p', 'kind', h('span', colour, heading), h('time', '', timeInWords(time_ms))),
    h('h2', '', h('bdi', '', site ?? 'An unknown site')),
    amount ? h('p', 'amount', h('bdi', '', amount)) : h('p', 'soft', 'The page did not make the amount clear.'),
    h('p', '', h('bdi', '', asSentence(outcome))),
    facts([
      ['Held', action],
      ['Agent', agent],
      ['Profile', profile !== 'default' && profile],
      ['Answered', answererInWords(answered_by)],
    ]),
  );
  return h('article', { className: 'card hold past', ariaLabel: `${heading}, ${site}` }, text, pictureOf(pending));
}

async function fetchList() {
  /** @type {{purchases: Purchase[], older: number}} */
  const { purchases, older } = await ask('purchases', { last: count });
  const showOlder = () => {
    count += PAGE;
    return fetchList();
  };
  redraw(list, [purchases, older], () => [
    ...purchases.map(cardOf),
    !purchases.length && h('div', 'empty card', h('h2', '', 'No order has been held yet')),
    older > 0 && button('Show older', showOlder),
  ]);
}

export function drawPurchases() {
  const { holds, ended, last_step } = state.desk;
  const now = JSON.stringify([
    holds.map((hold) => [hold.pending, hold.state]),
    ended[0]?.hold.pending,
    holds.length && last_step,
  ]);
  if (now === fetchedFor) return;
  fetchedFor = now;
  fetchList().catch(({ message }) => {
    fetchedFor = '';
    redraw(list, message, () => [h('p', 'bad', message)]);
  });
}
