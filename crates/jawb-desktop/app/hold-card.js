// One hold, as the person decides on it.

import { facts, fill, h } from './dom.js';
import { ask } from './link.js';
import { pictureBox } from './picture.js';
import { answerButton } from './steady.js';
import { commandInWords, holdInWords } from './words.js';

/** @typedef {import('./link.js').Hold} Hold */
/** @typedef {[string, string | null | undefined | false][]} Rows */

const MOST_FIELDS = 15;
const INPUT_NAMES = new Map(Object.entries({ select: 'Option', press: 'Key', eval: 'Script', scroll: 'Direction' }));

/** @param {Hold} hold Whether it may be approved without being looked at by itself. */
export const isRoutine = (hold) => hold.kind !== 'order' && !['config', 'extension', 'access'].includes(hold.class);

/** @param {Hold} hold @returns {Rows} What would be done. */
function actionRows({ summary }) {
  const { target, action, url } = summary;
  // A script is in `input`, where more of it fits.
  const fields = action === 'eval' ? [] : summary.form;
  return [
    ['Action', url && action !== 'click' && commandInWords(action)],
    [target?.role === 'button' ? 'Button' : 'Control', target && `“${target.label}”`],
    ['In a frame of', summary.frame],
    [INPUT_NAMES.get(action) ?? 'Text', summary.input === '' ? '(nothing)' : summary.input],
    ['Sends', summary.request],
    ['The form goes to', summary.destination],
    ['Accepts', summary.dialog],
    .../** @type {Rows} */ (fields.slice(0, MOST_FIELDS).map(({ name, value }) => [`“${name}”`, value])),
    ['Not shown', fields.length > MOST_FIELDS && `${fields.length - MOST_FIELDS} more fields`],
  ];
}

/** @param {Hold} hold @returns {Rows} What would be changed or handed over. */
function changeRows({ summary: { changes = [], access, extension } }) {
  return [
    ['Gives', access],
    .../** @type {Rows} */ (changes.map(({ key, from, to }) => [key, `${from} → ${to}`])),
    ['New', extension?.wider.join('; ')],
    ...(extension?.rows.slice(1) ?? []),
  ];
}

/** @param {Hold} hold @returns {Rows} Who asks, where, and why it is held. */
function askerRows({ summary, agent, profile }) {
  const { asked_by: program } = summary;
  const isFromFile = program === 'config.toml';
  const isFromApp = program?.startsWith('jawb-desktop/');
  return [
    ['Agent', agent ?? (!isFromFile && !isFromApp && 'One that gave no name')],
    ['Asked through', isFromFile ? 'A value in config.toml' : isFromApp ? 'This app' : program],
    ['Profile', profile !== 'default' && profile],
    ['Page', summary.url?.slice(0, 200)],
    ['Your rule', summary.rule],
    ['Why', summary.checkout],
  ];
}

/** @param {Hold} hold */
function buttonsOf(hold) {
  const { pending, digest, kind } = hold;
  return [
    answerButton(holdInWords(hold).verb, () => ask('approve', { pending, digest }), 'main'),
    kind === 'step' && answerButton('Approve all steps here', () => ask('approve', { pending, digest, steps: true })),
    answerButton('Deny', () => ask('deny', { pending })),
  ];
}

/** @param {Hold} hold Its page as it was when it was raised. The tab may show another by now. */
function pageOf({ pending, kind }) {
  const coming = ask('hold-page', { pending });
  const prices = h('ul', { className: 'prices', ariaLabel: 'Prices on the page' });
  /** @param {{prices: string[]}} page */
  const list = (page) => fill(prices, ...(kind ? page.prices : []).map((row) => h('li', '', h('bdi', '', row))));
  // The picture's box says so if nothing comes.
  coming.then(list, () => {});
  return h('div', '', pictureBox(coming.then(({ picture }) => picture)), prices);
}

export class HoldCard {
  #clock = h('time', '');
  #buttons = h('div', 'row');
  #isAnswered = false;

  /** @param {Hold} hold */
  constructor(hold) {
    const { pending, kind, summary } = hold;
    const { heading, title } = holdInWords(hold);
    this.hold = hold;
    fill(this.#buttons, ...buttonsOf(hold));
    const amount = kind && summary.amount ? h('p', 'amount', h('bdi', '', summary.amount)) : null;
    const text = h(
      'div',
      '',
      h('p', 'kind', h('span', '', heading), this.#clock),
      h('h2', '', h('bdi', '', title)),
      amount ?? (kind === 'order' && h('p', 'bad', 'The page does not make the amount clear.')),
      summary.mocked && h('p', 'bad', 'This tab has mocks, so what is shown here may not come from the site.'),
      summary.repeats && h('p', 'bad', summary.repeats),
      facts([...actionRows(hold), ...changeRows(hold), ...askerRows(hold)]),
    );
    const className = `card hold ${kind ?? (isRoutine(hold) ? '' : 'grave')}`;
    const properties = { className, id: pending, ariaLabel: `${heading}, ${title}`, tabIndex: -1 };
    this.element = h('article', properties, text, hold.tab && pageOf(hold), this.#buttons);
  }

  /** @param {Hold} hold The same hold, as it stands now. */
  update(hold) {
    this.hold = hold;
    if (hold.state === 'pending') {
      const seconds = Math.ceil(hold.expires_in_ms / 1000);
      this.#clock.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')} left`;
      return;
    }
    if (this.#isAnswered) return;
    this.#isAnswered = true;
    if (this.#buttons.contains(document.activeElement)) this.element.focus({ preventScroll: true });
    this.#clock.textContent = '';
    fill(this.#buttons, h('p', 'status', hold.confirmed_via ? 'Approved, and running…' : 'Ending…'));
  }
}
