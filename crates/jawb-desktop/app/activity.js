// The tabs, the trace as it grows, and who answered which hold.

import { byId, h, redraw, table } from './dom.js';
import { ask, state } from './link.js';
import { live, showLive } from './live.js';

/** @typedef {import('./link.js').Step} Step */

/** @type {{steps: Step[], last: string | null | undefined, isFetching: boolean}} */
export const trace = { steps: [], last: undefined, isFetching: false };
const [choices, history, recent] = [h('div', 'row'), h('div', ''), h('div', '')];
byId('activity').append(
  h('h1', '', 'Activity'),
  h('section', 'card', h('h2', '', 'Tabs'), choices, live),
  h('section', 'card', h('h2', '', 'Holds'), history),
  h('section', 'card', h('h2', '', 'Trace'), recent),
);

/** Fetches the trace when it has grown. @param {() => void} changed */
export async function followTrace(changed) {
  if (trace.isFetching || trace.last === state.desk.last_step) return;
  [trace.isFetching, trace.last] = [true, state.desk.last_step];
  trace.steps = (await ask('trace', { last: 1000 }).catch(() => trace)).steps;
  trace.isFetching = false;
  changed();
}

/** How a hold ended, if this is the step that says so. @param {Step} step */
export function answerOf({ pending, answered_by, confirmed_via, reason, outcome }) {
  if (!pending || !answered_by) return pending && reason === 'expired' ? 'Expired, and nothing ran' : '';
  if (!confirmed_via) return `Denied on ${answered_by}`;
  return `Approved on ${answered_by} (${confirmed_via})${outcome === 'ok' ? '' : `, then ${reason ?? outcome}`}`;
}

/** @param {Step} step */
const cellsOf = ({ time_ms, command, target, url, agent, key }) => [
  new Date(time_ms).toLocaleTimeString([], { hourCycle: 'h23' }),
  h('bdi', '', [command, target && `“${target.label}”`, url && URL.parse(url)?.host].filter(Boolean).join(' ')),
  agent ?? (key ? `key ${key.slice(0, 6)}` : ''),
];

/** @param {string | undefined} chosen */
export function drawActivity(chosen) {
  const { tabs } = state.desk;
  const shown = tabs.find(({ tab }) => tab === chosen) ?? tabs.at(-1);
  redraw(choices, [tabs.map(({ tab, title }) => [tab, title]), shown?.tab], () =>
    tabs.length
      ? tabs.map(({ tab, title, url }) =>
          h(
            'button',
            { ariaPressed: String(tab === shown?.tab), onclick: () => (location.hash = `activity/${tab}`) },
            h('bdi', '', (title || url).slice(0, 40)),
          ),
        )
      : [h('p', 'soft', 'No agent has a tab open.')],
  );
  showLive(shown);
  // Fetching a hold's outcome did nothing, and would look like a second click.
  const steps = trace.steps.filter(({ reason }) => reason !== 'collected').toReversed();
  const ends = steps.filter(answerOf).slice(0, 30);
  redraw(
    history,
    ends.map(({ id }) => id),
    () => [
      table(
        ['Time', 'What', 'Agent', 'Answer'],
        ends.map((step) => [...cellsOf(step), answerOf(step)]),
        'No hold has ended yet.',
      ),
    ],
  );
  const outcomeOf = (/** @type {Step} */ { outcome, pending }) =>
    h('span', outcome === 'ok' ? 'good' : 'bad', pending && outcome === 'E_CONFIRMATION_REQUIRED' ? 'held' : outcome);
  redraw(recent, steps[0]?.id, () => [
    table(
      ['Time', 'What', 'Agent', 'Outcome'],
      steps.slice(0, 50).map((step) => [...cellsOf(step), outcomeOf(step)]),
      'No agent has done anything yet.',
    ),
  ]);
}
