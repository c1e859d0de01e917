// What waits for the person: holds, and agents that ask them to take over.

import { answerOf, trace } from './activity.js';
import { button, byId, facts, fill, h, redraw, toast } from './dom.js';
import { ask, state } from './link.js';

/** @typedef {import('./link.js').Hold} Hold */

/** A card that has just come or moved takes no press, since that was meant for what was there before. */
const TO_SETTLE_MS = 500;
const SHOWN_ENDED = 3;
const ACCESS = new Map([
  ['key-create', 'A new scoped key'],
  ['first use', 'A key, from a new place'],
  ['storage-export', 'Your logins, as a file'],
]);

/** @type {Map<string, {card: HTMLElement, clock: HTMLElement, title: string}>} */
const cards = new Map();
/** The title of each hold that has ended while it was shown. @type {Map<string, string>} */
const ended = new Map();
const announced = new Set();
const [asking, groups, list, past] = [h('div', ''), h('div', ''), h('div', ''), h('div', { ariaLive: 'polite' })];
const none = h(
  'div',
  'empty card',
  h('h2', '', 'Nothing is waiting for you'),
  h('p', 'soft', 'When an agent is about to spend money, it stops and asks here.'),
);
byId('approvals').append(h('h1', '', 'Approvals'), asking, groups, list, none, past);
let movedAt = 0;

/** @param {Hold} hold */
const isRoutine = (hold) => hold.kind !== 'order' && !['config', 'extension', 'access'].includes(hold.class);

/** @param {Hold} hold @returns {[kind: string, title: string, approve: string]} */
function wordsOf({ kind, site, summary, class: name }) {
  const place = site ?? 'An unknown site';
  if (kind === 'order')
    return ['Order: this may spend money', place, summary.amount ? `Approve ${summary.amount}` : 'Approve order'];
  if (kind === 'step') return ['Checkout step: not the order', place, 'Approve step'];
  if (summary.extension)
    return [
      summary.extension.shape === 'code' ? 'Install code: it has your full access' : 'Install an extension',
      `${summary.extension.id} ${summary.extension.version}`,
      'Install',
    ];
  if (name === 'extension') return ['Trust a key', 'A signer of extensions', 'Trust'];
  if (name === 'config') return ['Weaken a guard', 'A change of settings', 'Weaken'];
  if (name === 'access') return ['Give access', ACCESS.get(summary.action) ?? summary.action, 'Give access'];
  return ['You always confirm this', site ?? summary.action, 'Approve'];
}

/** @param {Hold} hold */
function factsOf({ summary, agent, profile }) {
  const { extension, target } = summary;
  /** @typedef {[string, string][]} Rows */
  return facts([
    [target?.role === 'button' ? 'Button' : 'Target', target && `“${target.label}”`],
    [
      'Action',
      summary.url &&
        summary.action !== 'click' &&
        (summary.action === 'request' ? 'None: the page sent this by itself' : summary.action),
    ],
    ['Sends', summary.request],
    ['Accepts', summary.dialog],
    ['Rule', summary.rule],
    ['Gives', summary.access],
    .../** @type {Rows} */ ((summary.changes ?? []).map(({ key, from, to }) => [key, `${from} → ${to}`])),
    ['New', extension?.wider.join('; ')],
    ...(extension?.rows.slice(1) ?? []),
    .../** @type {Rows} */ (summary.form.slice(0, 15).map(({ name, value }) => [`“${name}”`, value])),
    ['Not shown', summary.form.length > 15 && `${summary.form.length - 15} more fields`],
    ['Agent', agent],
    ['Profile', profile !== 'default' && profile],
    ['Page', summary.url?.slice(0, 200)],
    ['Why', summary.checkout],
  ]);
}

/** @param {Hold} hold @param {HTMLElement} card */
async function addPicture({ tab, summary }, card) {
  const { data, outline } = await ask('glance', { tab, outline: summary.target?.id });
  const picture = h('img', { src: `data:image/jpeg;base64,${data}`, alt: 'The page, with the target outlined' });
  await picture.decode();
  const mark = outline && h('div', 'outline');
  const sides = [picture.naturalWidth, picture.naturalHeight];
  if (mark)
    ['left', 'top', 'width', 'height'].forEach((name, i) =>
      mark.style.setProperty(name, `${(100 * outline[i]) / sides[i % 2]}%`),
    );
  card.append(h('div', 'shot', picture, mark));
  movedAt = performance.now();
}

/** @param {string} call @param {unknown} body */
const approve = (call, body) =>
  performance.now() - movedAt < TO_SETTLE_MS
    ? toast('The list has just changed. Look again, then approve.')
    : ask(call, body);

/** @param {Hold} hold */
function cardOf(hold) {
  const { pending, digest, kind, summary } = hold;
  const [[name, title, verb], clock] = [wordsOf(hold), h('time', '')];
  const card = h(
    'article',
    { className: `card hold ${kind ?? (isRoutine(hold) ? '' : 'grave')}`, id: pending, ariaLabel: `${name}, ${title}` },
    h(
      'div',
      '',
      h('p', 'kind', h('span', '', name), clock),
      h('h2', '', h('bdi', '', title)),
      summary.amount && kind
        ? h('p', 'amount', h('bdi', '', summary.amount))
        : kind === 'order' && h('p', 'bad', 'The page does not make the amount clear.'),
      summary.repeats && h('p', 'bad', summary.repeats),
      factsOf(hold),
      h(
        'div',
        'row',
        button(verb, () => approve('approve', { pending, digest }), 'main'),
        kind === 'step' && button('Approve all steps here', () => approve('approve', { pending, digest, steps: true })),
        button('Deny', () => ask('deny', { pending })),
      ),
    ),
  );
  // A page that is stopped draws nothing, and the card stands without.
  if (hold.tab) addPicture(hold, card).catch(() => {});
  return {
    card,
    clock,
    title: [title, summary.target && `“${summary.target.label}”`, summary.amount].filter(Boolean).join(', '),
  };
}

/** @param {string} tag @param {string} title @param {string} body */
function announce(tag, title, body) {
  if (announced.has(tag) || !announced.add(tag) || globalThis.Notification?.permission !== 'granted') return;
  try {
    new Notification(title, { body, tag }).onclick = () => focus();
  } catch {
    // A phone's browser has no such notifications. The title has the count.
  }
}

/** Brings the section up to date, and returns how many things wait. */
export function drawApprovals() {
  const { holds, tabs } = state.desk;
  for (const [pending, { card, title }] of cards) {
    if (holds.some((hold) => hold.pending === pending)) continue;
    card.remove();
    cards.delete(pending);
    ended.set(pending, title);
    movedAt = performance.now();
  }
  for (const hold of holds) {
    let shown = cards.get(hold.pending);
    if (!shown) {
      cards.set(hold.pending, (shown = cardOf(hold)));
      list.append(shown.card);
      movedAt = performance.now();
      announce(hold.pending, wordsOf(hold)[0], shown.title);
    }
    const seconds = Math.ceil(hold.expires_in_ms / 1000);
    shown.clock.textContent =
      hold.state === 'pending'
        ? `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')} left`
        : 'Approved, and running';
  }
  const waiting = holds.filter((hold) => hold.state === 'pending');
  const routine = [...Map.groupBy(waiting.filter(isRoutine), ({ agent }) => agent)].filter(([, own]) => own.length > 1);
  const sets = routine.map(([agent, own]) => ({ agent, own: own.map(({ pending, digest }) => ({ pending, digest })) }));
  redraw(groups, sets, () =>
    sets.map(({ agent, own }) =>
      h(
        'div',
        'card row',
        h('p', 'wide', `${own.length} from ${agent ?? 'an unnamed agent'} that are not orders.`),
        button('Approve all', () => approve('approve-all', own)),
      ),
    ),
  );
  const asked = tabs.filter(({ handoff, taken }) => handoff && !taken);
  redraw(asking, asked, () =>
    asked.map(({ tab, url, handoff, agent }) => {
      announce(`${tab} ${handoff}`, 'An agent asks you to take over', handoff ?? '');
      movedAt = performance.now();
      const take = () => ask('pause', { tab }).then(() => (location.hash = `activity/${tab}`));
      const choices = h(
        'div',
        'row',
        button('Take over', take, 'main'),
        button('Decline', () => ask('resume', { tab, declined: true })),
      );
      return h(
        'article',
        'card hold',
        h(
          'div',
          '',
          h('p', 'kind', 'An agent asks you to take over'),
          h('h2', '', URL.parse(url)?.host || url),
          facts([
            ['It says', handoff],
            ['Agent', agent],
          ]),
          choices,
        ),
      );
    }),
  );
  none.hidden = holds.length + asked.length > 0;
  const lines = [...ended]
    .slice(-SHOWN_ENDED)
    .reverse()
    .flatMap(([pending, title]) => {
      const answer = trace.steps
        .filter((step) => step.pending === pending)
        .map(answerOf)
        .find(Boolean);
      return answer
        ? [
            h(
              'p',
              'item',
              h('strong', answer.startsWith('Approved') ? 'good' : 'bad', answer),
              ': ',
              h('bdi', '', title),
            ),
          ]
        : [];
    });
  if (past.textContent !== lines.map((line) => line.textContent).join('')) fill(past, ...lines);
  return waiting.length + asked.length;
}
