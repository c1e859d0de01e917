// What agents have done, a page at a time, in words.

import { button, card, choice, h, redraw } from './dom.js';
import { ask, state } from './link.js';
import { answererInWords, commandInWords, endingInWords, outcomeInWords, timeInWords } from './words.js';

/**
 * @typedef {object} Step
 * @property {string} id
 * @property {number} time_ms
 * @property {string} command
 * @property {string} class
 * @property {string | null} url
 * @property {{label: string} | null} target
 * @property {string} outcome
 * @property {string} [reason]
 * @property {string | null} pending
 * @property {string | null} agent
 * @property {string} [key]
 * @property {string} [answered_by]
 * @property {string | null} confirmed_via
 * @property {string} [amount]
 * @property {string} [about]
 * @property {import('./link.js').Ending} [ending]
 */

const PAGE = 30;
const KINDS = [
  ['', 'Everything'],
  ['holds', 'Holds'],
  ['failures', 'Failures and refusals'],
  ['settings', 'Settings, keys and extensions'],
];

const search = h('input', { type: 'search', ariaLabel: 'Search the history', placeholder: 'Site, agent or amount' });
const kind = choice('Show', KINDS, '');
const lastDay = h('input', { type: 'date' });
const steps = h('div', '');
const pager = h('div', 'row item');
export const historyCard = card(
  'History',
  h('div', 'row filters', search, kind, h('label', '', 'Up to ', lastDay)),
  steps,
  pager,
);

/** The oldest step of each page before the one that is shown. @type {string[]} */
let newerPages = [];
/** The newest step that there was when the page was fetched. @type {string | null | undefined} */
let fetchedAt;
let latestFetch = 0;
let isFetching = false;

/** @param {Step} step How it ended, and the class that colours that. */
function outcomeOf({ pending, outcome, reason, answered_by, confirmed_via, ending, class: className }) {
  const answerer = answered_by ? ` (${answererInWords(answered_by)})` : '';
  if (reason === 'collected') return ['Fetched the outcome of its hold', 'soft'];
  if (confirmed_via && answered_by) {
    const [words, colour] = endingInWords('approved', ending, className === 'purchase-like');
    return [words + answerer, colour];
  }
  if (outcome === 'E_CONFIRMATION_REQUIRED') return [pending ? 'Held for you' : 'The agent had to confirm it', 'warn'];
  return [outcomeInWords(outcome, reason) + answerer, outcome === 'ok' || ending ? 'soft' : 'bad'];
}

/** @param {Step} step @param {Map<string, string>} keyNames */
function rowOf(step, keyNames) {
  const { time_ms, command, target, url, agent, key, amount, about } = step;
  const [outcome, colour] = outcomeOf(step);
  const what = [commandInWords(command), target && `“${target.label}”`, about && `(${about})`]
    .filter(Boolean)
    .join(' ');
  const keyName = key && (keyNames.has(key) ? `the key ${keyNames.get(key)}` : 'a key that has been revoked');
  const details = [timeInWords(time_ms), url && URL.parse(url)?.host, keyName || agent].filter(Boolean).join(' · ');
  return h(
    'li',
    'row item',
    h(
      'div',
      'wide',
      h('bdi', '', what),
      amount && h('strong', 'sum', h('bdi', '', ` ${amount}`)),
      h('p', 'soft', h('bdi', '', details)),
    ),
    h('span', colour, outcome),
  );
}

function filters() {
  const dayAfter = lastDay.value ? new Date(`${lastDay.value}T24:00`).getTime() : NaN;
  return {
    find: search.value.trim() || undefined,
    only: kind.value || undefined,
    until_ms: dayAfter > 0 ? dayAfter : undefined,
  };
}

/** @param {string[]} pages */
function turnTo(pages) {
  newerPages = pages;
  return fetchPage();
}

/** @param {Step[]} found Oldest first, with one more than fits if there is an older page. @param {Map<string, string>} keyNames */
function drawPage(found, keyNames) {
  const shown = found.slice(-PAGE).reverse();
  const isFiltered = Object.values(filters()).some(Boolean);
  const none = isFiltered ? 'Nothing matches.' : 'No agent has done anything yet.';
  redraw(steps, [shown.map(({ id }) => id), none, [...keyNames]], () => [
    shown.length ? h('ul', 'steps', ...shown.map((step) => rowOf(step, keyNames))) : h('p', 'soft', none),
  ]);
  const oldest = found.length > PAGE ? shown[shown.length - 1].id : '';
  pager.hidden = !oldest && !newerPages.length;
  redraw(pager, [oldest, newerPages], () => [
    newerPages.length > 0 && button('Newer', () => turnTo(newerPages.slice(0, -1))),
    oldest && button('Older', () => turnTo([...newerPages, oldest])),
    h('span', 'soft', `Page ${newerPages.length + 1}`),
  ]);
}

async function fetchPage() {
  const fetch = ++latestFetch;
  fetchedAt = state.desk.last_step;
  isFetching = true;
  try {
    const wanted = { ...filters(), before: newerPages.at(-1), last: PAGE + 1 };
    /** @type {[{steps: Step[]}, {keys: {id: string, terms: {name: string}}[]}]} */
    const [trace, { keys }] = await Promise.all([ask('trace', wanted), ask('key-list')]);
    if (fetch === latestFetch) drawPage(trace.steps, new Map(keys.map(({ id, terms }) => [id, terms.name])));
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    redraw(steps, message, () => [h('p', 'bad', message)]);
    fetchedAt = undefined;
  }
  isFetching = false;
}

for (const filter of [search, kind, lastDay]) filter.oninput = () => turnTo([]);

/** Follows the trace as it grows, unless the person has turned to an older page. */
export function drawHistory() {
  if (!isFetching && !newerPages.length && fetchedAt !== state.desk.last_step) fetchPage();
}
