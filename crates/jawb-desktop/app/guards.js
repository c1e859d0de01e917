// Every setting that is in force, where it comes from, and what the file asks for besides.

import { change } from './change.js';
import { button, choice, h, item, toast } from './dom.js';

/** @typedef {{key: string, value: any, configured: any, is_default: boolean}} Setting */
/** @typedef {{path: string, settings: Setting[], pack_rules?: {list: string, rule: string}[]}} Configuration */

const RULES = 'approval.always_confirm';
const GATES = [
  ['approve', 'Ask me'],
  ['deny', 'Always refuse'],
  ['allow', 'Let them through'],
];
const AUTONOMY = [
  ['false', 'The agent confirms each'],
  ['true', 'They run unasked'],
];
/** @type {Record<string, string>} */
const PACK_LISTS = {
  always_confirm: 'Always ask me',
  deny_hosts: 'Never reached',
  purchase_phrases: 'Counts as an order',
  order_calls: 'Counts as an order',
};

/** @param {string} key @param {unknown} value */
const set = (key, value) =>
  change('config-set', { key, value: typeof value === 'string' ? value : JSON.stringify(value) });

/** @param {unknown} value */
const valueInWords = (value) => (value === null ? 'not set' : [value].flat().join(', ') || 'none');

/** @param {Setting} setting */
const sourceOf = ({ is_default }) => (is_default ? 'This is the default.' : 'This is set in config.toml.');

/** @param {Setting} setting @param {string} label @param {string} note @param {string[][]} options */
function chooser(setting, label, note, options) {
  const select = choice(label, options, String(setting.value));
  select.onchange = () => {
    set(setting.key, select.value).catch((error) => toast(error.message));
    // It shows what is in force, until that has changed.
    select.value = String(setting.value);
  };
  return item(label, note, select);
}

/** @param {Setting} setting A value that somebody has written into the file, and that nobody has approved. */
function waitingEdit({ key, value, configured }) {
  const row = item(
    `Waiting: ${key} = ${valueInWords(configured)}`,
    `config.toml asks for this, and nobody has approved it. In force: ${valueInWords(value)}.`,
    button('Withdraw', () => set(key, value)),
    button('Review', () => set(key, configured)),
  );
  row.classList.add('warn');
  return row;
}

/** @param {Setting[]} settings */
function gates(settings) {
  const ofProfiles = settings.filter(({ key }) => key.startsWith('profiles.'));
  const profileOf = (/** @type {Setting} */ { key }) => key.split('.')[1];
  const exceptions = ofProfiles.length
    ? ` It does not apply in profile ${ofProfiles.map(profileOf).join(' or ')}.`
    : '';
  const note = `What happens when an agent is about to spend money.${exceptions}`;
  return [
    ...settings.filter(({ key }) => key === 'purchase.gate').map((gate) => chooser(gate, 'Purchases', note, GATES)),
    ...ofProfiles.map((gate) =>
      chooser(gate, `Purchases in profile ${profileOf(gate)}`, 'This profile has its own setting.', GATES),
    ),
  ];
}

/** What has been typed as a new rule. It outlasts the field, which is drawn anew whenever a setting changes. */
let typedRule = '';

/** @param {string[]} rules */
function ruleRows(rules) {
  const field = h('input', { ariaLabel: 'A new rule', placeholder: 'submit@bank.example', value: typedRule });
  field.oninput = () => (typedRule = field.value);
  const add = () => {
    const rule = field.value.trim().toLowerCase();
    if (!rule) return toast('Type a rule first, such as upload or submit@bank.example.');
    if (rules.some((other) => other.toLowerCase() === rule)) return toast('You have that rule already.');
    typedRule = '';
    return set(RULES, [...rules, rule]);
  };
  const adder = button('Add rule', add);
  field.onkeydown = ({ key }) => void (key === 'Enter' && adder.click());
  /** @param {string} rule */
  const remove = (rule) =>
    set(
      RULES,
      rules.filter((other) => other !== rule),
    );
  return [
    item('Always ask me', 'A class such as upload, a host, both, tool:NAME, or keys.', field, adder),
    ...[...new Set(rules)].map((rule) =>
      item(
        rule,
        '',
        button('Remove rule', () => remove(rule)),
      ),
    ),
  ];
}

/** @param {Configuration} configuration */
export function guardRows({ settings, pack_rules = [] }) {
  const named = (/** @type {string} */ name) => settings.filter(({ key }) => key === name);
  const isWaiting = (/** @type {Setting} */ { value, configured }) =>
    JSON.stringify(value) !== JSON.stringify(configured);
  return [
    ...settings.filter(isWaiting).map(waitingEdit),
    ...gates(settings),
    ...named('approval.autonomous').map((autonomy) =>
      chooser(autonomy, 'Autonomy', 'Passwords, uploads and scripts. Never purchases.', AUTONOMY),
    ),
    ...ruleRows(named(RULES)[0].value),
    ...pack_rules.map(({ list, rule }) =>
      item(`${PACK_LISTS[list]}: ${rule}`, 'A policy pack adds this. Disable the pack to end it.'),
    ),
  ];
}

/** @param {Configuration} configuration The settings that the app has no control for. */
export function otherRows({ settings, path }) {
  const others = settings.filter(({ key }) => !/purchase\.gate$|^approval\.(autonomous|always_confirm)$/.test(key));
  return [
    h('p', 'soft', 'Change these with ', h('code', '', 'jawb config set'), ', or in ', h('code', '', path), '.'),
    ...others.map((setting) => item(`${setting.key}: ${valueInWords(setting.value)}`, sourceOf(setting))),
  ];
}
