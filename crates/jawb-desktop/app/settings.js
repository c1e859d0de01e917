// The gate, autonomy, rules, keys, devices and extensions. A change that weakens or installs is held like any other.

import { button, byId, h, redraw, toast } from './dom.js';
import { Refusal, ask, state } from './link.js';

/** @typedef {import('./dom.js').Child} Child */

const [guards, keys, grants, devices, extensions, madeKey] = [
  h('div', ''),
  h('div', ''),
  h('div', ''),
  h('div', ''),
  h('div', ''),
  h('div', { role: 'status' }),
];
/** @type {(title: string, ...children: Child[]) => HTMLElement} */
const card = (title, ...children) => h('section', 'card', h('h2', '', title), ...children);
/** @type {(text: string, note: string, ...controls: Child[]) => HTMLElement} */
const item = (text, note, ...controls) =>
  h('div', 'row item', h('div', 'wide', h('bdi', '', text), h('p', 'soft', note)), ...controls);
/** @type {(label: string, options: string[][], value: string) => HTMLSelectElement} */
const choice = (label, options, value) =>
  h(
    'select',
    { ariaLabel: label },
    ...options.map(([own, words]) => h('option', { value: own, selected: own === value }, words)),
  );
byId('settings').append(
  h('h1', '', 'Settings'),
  card('Guards', guards),
  card('Keys', keys, grants, newKey(), madeKey),
  card('Devices', devices),
  card('Extensions', extensions, finder()),
);

/** Sends a command. If that is held, it shows the hold and waits for its answer. @param {string} call @param {object} body */
async function change(call, body) {
  try {
    return await ask(call, body);
  } catch (error) {
    if (!(error instanceof Refusal && error.details.pending)) throw error;
    location.hash = 'approvals';
    return await ask(call, { ...body, await_confirm: error.details.pending }).finally(
      () => (location.hash = 'settings'),
    );
  } finally {
    drawSettings();
  }
}

function newKey() {
  const name = h('input', { ariaLabel: 'Name of a new key', placeholder: 'Name of a new key' });
  const scope = choice(
    'Its scope',
    [
      ['read', 'May read'],
      ['act', 'May click and type'],
      ['submit', 'May send forms'],
    ],
    'read',
  );
  const create = async () => {
    const { key } = await change('key-create', { name: name.value, scopes: [scope.value] });
    madeKey.replaceChildren(h('p', '', 'Copy it now. It is not shown again: ', h('code', '', key)));
  };
  return h('div', 'row item', name, scope, button('Create key', create));
}

function finder() {
  const query = h('input', { type: 'search', ariaLabel: 'Find an extension', placeholder: 'Find an extension' });
  const found = h('div', { ariaLive: 'polite' });
  const search = async () => {
    /** @type {{offers: (import('./link.js').About & {owners: string[]})[]}} */
    const { offers } = await ask('extension-search', { query: query.value });
    const newest = offers.filter(({ id }, index) => offers[index - 1]?.id !== id).slice(0, 50);
    const install = (/** @type {string} */ id) =>
      change('extension-install', { id }).then(() => found.replaceChildren());
    found.replaceChildren(
      ...newest.map(({ id, version, shape, owners, purpose }) =>
        item(
          `${id} ${version} (listed ${shape}, by ${owners.join(', ')})`,
          purpose,
          button('Install', () => install(id)),
        ),
      ),
    );
    if (!newest.length)
      found.append(
        h(
          'p',
          'soft',
          'No trusted index lists that. To add an index, run ',
          h('code', '', 'jawb extension trust add'),
          '.',
        ),
      );
    // The indexes that were just fetched may have revoked something. A new search need not wait for that.
    drawSettings();
  };
  const go = button('Search', search);
  query.onkeydown = ({ key }) => void (key === 'Enter' && go.click());
  return h('div', '', h('div', 'row item', query, go), found);
}

/** @param {{key: string, value: any}[]} settings */
function guardsOf(settings) {
  const valueOf = (/** @type {string} */ key) => settings.find((own) => own.key === key)?.value;
  const set = (/** @type {string} */ key, /** @type {string} */ value) => change('config-set', { key, value });
  /** @type {(key: string, label: string, note: string, options: string[][]) => HTMLElement} */
  const chosen = (key, label, note, options) => {
    const select = choice(label, options, String(valueOf(key)));
    select.onchange = () => {
      set(key, select.value).catch((error) => toast(error.message));
      select.value = String(valueOf(key));
    };
    return item(label, note, select);
  };
  /** @type {string[]} */
  const rules = valueOf('approval.always_confirm');
  const setRules = (/** @type {string[]} */ all) => set('approval.always_confirm', JSON.stringify(all));
  const rule = h('input', { ariaLabel: 'A new rule', placeholder: 'submit@bank.example' });
  return [
    chosen('purchase.gate', 'Purchases', 'What happens when an agent is about to spend money.', [
      ['approve', 'Ask me'],
      ['deny', 'Always refuse'],
      ['allow', 'Let them through'],
    ]),
    chosen('approval.autonomous', 'Autonomy', 'Passwords, uploads and scripts. Never purchases.', [
      ['false', 'The agent confirms each'],
      ['true', 'They run unasked'],
    ]),
    item(
      'Always ask me',
      'A class such as upload, a host, both, tool:NAME, or keys.',
      rule,
      button('Add rule', () => setRules([...rules, rule.value])),
    ),
    ...rules.map((own) =>
      item(
        own,
        '',
        button(`Remove rule`, () => setRules(rules.filter((other) => other !== own))),
      ),
    ),
  ];
}

export async function drawSettings() {
  const notifies = globalThis.Notification?.permission;
  redraw(devices, [state.devices, notifies], () => [
    ...state.devices.map((name) =>
      item(
        name,
        name === state.me ? 'This one' : '',
        button('Revoke', () => ask('device-revoke', name)),
      ),
    ),
    notifies === 'default' &&
      item(
        'Notifications',
        'Be told of a hold while this page is out of sight.',
        button('Turn on', () => Notification.requestPermission()),
      ),
  ]);
  /** @type {(element: HTMLElement, call: string, draw: (result: any) => Child[]) => Promise<void>} */
  const load = (element, call, draw) =>
    ask(call).then(
      (result) => redraw(element, result, () => draw(result)),
      ({ message }) => redraw(element, message, () => [h('p', 'bad', message)]),
    );
  /** @param {{terms: {name: string, scopes: string[], origins: string[], use_profile: string | null}}} key */
  const keyOf = ({ terms: { name, scopes, origins, use_profile } }) =>
    item(
      name,
      [scopes.join(' '), origins.join(' ') || 'any site', use_profile ?? 'incognito'].join(' · '),
      button('Revoke', () => change('key-revoke', { name })),
    );
  /** @param {import('./link.js').About & {consent?: string, enabled?: boolean, revoked?: string}} extension */
  const extensionOf = ({ id, version, purpose, shape, trust, consent, enabled, revoked }) => {
    const verbs = revoked ? ['Remove'] : consent ? [enabled ? 'Disable' : 'Enable', 'Remove'] : ['Install'];
    return item(
      `${id} ${version} (${consent ? trust : 'built in'}${shape === 'code' ? ', code with your full access' : ''})`,
      revoked ? `Revoked: ${revoked}` : purpose,
      ...verbs.map((verb) => button(verb, () => change(`extension-${verb.toLowerCase()}`, { id }))),
    );
  };
  /** @param {{id: string, used: number, terms: {key: string, account: string, tool: string, uses: number}}} grant */
  const grantOf = ({ id, used, terms: { key, account, tool, uses } }) =>
    item(
      `${key} may use the secret ${account}`,
      `through ${tool} · ${used} of ${uses} uses spent`,
      button('Revoke grant', () => change('grant-revoke', { id })),
    );
  await Promise.all([
    load(guards, 'config-list', ({ settings }) => guardsOf(settings)),
    load(keys, 'key-list', (list) => list.keys.map(keyOf)),
    load(grants, 'grant-list', (list) => list.grants.map(grantOf)),
    load(extensions, 'extension-list', (list) => [...list.extensions, ...list.available].map(extensionOf)),
  ]);
}
