// What has lately become of holds. None goes without a line that says whether anything was sent.

import { h, redraw } from './dom.js';
import { asSentence, ask, state } from './link.js';
import { answererInWords, endingInWords, holdInWords, timeInWords } from './words.js';

/** @typedef {import('./link.js').Hold} Hold */
/** @typedef {import('./purchases.js').Purchase} Purchase */
/** @typedef {{pending: string, timeMs: number, heading: string[], answerer: string, title: string, outcome: string}} Outcome */

const MOST_SHOWN = 8;
const RECENT_MS = 24 * 3600 * 1000;

export const outcomes = h('div', { role: 'log', ariaLabel: 'What became of earlier holds', tabIndex: -1 });
/** The holds that ended with their daemon, while this page showed them. @type {Outcome[]} */
const lost = [];
/** The orders that had ended before this page was opened, or under an earlier daemon. @type {Outcome[]} */
let recorded = [];
let hasAskedForRecord = false;

/** @param {Hold} hold */
export function titleOf(hold) {
  const { target, amount } = hold.summary;
  return [holdInWords(hold).title, target && `“${target.label}”`, hold.kind && amount].filter(Boolean).join(', ');
}

/** @param {import('./link.js').EndedHold} ended @returns {Outcome} */
function fromDesk({ hold, ending, outcome }) {
  const unapproved = hold.state === 'expired' ? 'expired' : hold.answered_by ? 'denied' : 'withdrawn';
  const verified = hold.confirmed_via?.endsWith('-verified') ? ', verified by the system' : '';
  return {
    pending: hold.pending,
    timeMs: hold.created_ms,
    heading: endingInWords(hold.confirmed_via ? 'approved' : unapproved, ending, hold.kind === 'order'),
    answerer: answererInWords(hold.answered_by) + verified,
    title: titleOf(hold),
    outcome,
  };
}

/** @param {Purchase} purchase @returns {Outcome} */
const fromRecord = ({ pending, time_ms, answer, ending, answered_by, site, amount, outcome }) => ({
  pending,
  timeMs: time_ms,
  heading: endingInWords(answer, ending, true),
  answerer: answererInWords(answered_by),
  title: [site, amount].filter(Boolean).join(', '),
  outcome,
});

/** @param {Hold} hold It has gone from the list. If the daemon has gone too, nothing else will say what became of it. */
export function noteGone(hold) {
  if (state.link !== 'no daemon') return;
  const wasRunning = Boolean(hold.confirmed_via);
  lost.push({
    pending: hold.pending,
    timeMs: hold.created_ms,
    heading: endingInWords(wasRunning ? 'approved' : 'expired', 'uncertain', hold.kind === 'order'),
    answerer: answererInWords(hold.answered_by),
    title: titleOf(hold),
    outcome: `the daemon stopped ${wasRunning ? 'while it ran' : 'before anybody answered; nothing was sent'}`,
  });
}

async function fetchRecord() {
  /** @type {{purchases: Purchase[]}} */
  const { purchases } = await ask('purchases', { last: MOST_SHOWN }).catch(() => ({ purchases: [] }));
  const hasEnded = (/** @type {Purchase} */ { pending }) => state.desk.holds.every((hold) => hold.pending !== pending);
  const recent = purchases.filter(({ time_ms, answer }) => answer !== 'waiting' && Date.now() - time_ms < RECENT_MS);
  recorded = recent.filter(hasEnded).map(fromRecord);
  drawOutcomes();
}

/** @param {Outcome} outcome */
const lineOf = ({ timeMs, heading: [heading, colour], answerer, title, outcome }) =>
  h(
    'div',
    'item',
    h('p', '', h('strong', colour, heading), ': ', h('bdi', '', title)),
    h('p', '', h('bdi', '', asSentence(outcome))),
    h('p', 'soft', `Asked ${timeInWords(timeMs)}${answerer ? `, and answered ${answerer}` : ''}.`),
  );

/** The outcomes that this page has been told of, the newest last. @type {Map<string, Outcome>} */
const known = new Map();

export function drawOutcomes() {
  const isOnline = state.link === 'online';
  if (isOnline && !hasAskedForRecord) fetchRecord();
  hasAskedForRecord = isOnline;
  for (const outcome of [...lost.splice(0), ...state.desk.ended.map(fromDesk).reverse()]) {
    if (!known.has(outcome.pending)) known.set(outcome.pending, outcome);
  }
  const earlier = recorded.filter(({ pending }) => !known.has(pending));
  const shown = [...[...known.values()].reverse(), ...earlier].slice(0, MOST_SHOWN);
  redraw(outcomes, shown, () => (shown.length ? [h('h2', '', 'Lately'), ...shown.map(lineOf)] : []));
}
