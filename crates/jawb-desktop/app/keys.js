// Scoped keys, and the secrets that they may use.

import { change } from './change.js';
import { button, choice, fill, h, item } from './dom.js';
import { timeInWords } from './words.js';

/** @typedef {{name: string, scopes: string[], origins: string[], use_profile: string | null, expires_in_s: number | null}} Terms */
/** @typedef {{terms: Terms, created_ms: number}} Key */
/** @typedef {{id: string, used: number, terms: {key: string, account: string, tool: string, uses: number}}} Grant */

const SCOPES = [
  ['read', 'May read'],
  ['act', 'May click and type'],
  ['submit', 'May send forms'],
];

const madeKey = h('div', { role: 'status' });
/** The name of the key whose secret is showing. */
let madeName = '';

export function keyMaker() {
  const name = h('input', { ariaLabel: 'Name of a new key', placeholder: 'Name of a new key' });
  const scope = choice('Its scope', SCOPES, 'read');
  const create = async () => {
    const made = await change('key-create', { name: name.value, scopes: [scope.value] });
    if (!made) return;
    name.value = '';
    madeName = made.info.terms.name;
    fill(madeKey, h('p', '', `Copy the key ${madeName} now. It is not shown again: `, h('code', '', made.key)));
    madeKey.scrollIntoView({ block: 'nearest' });
  };
  return h('div', '', h('div', 'row item', name, scope, button('Create key', create)), madeKey);
}

/** @param {Key} key When it ends, in milliseconds since 1970, or null if it never does. */
const endOf = ({ created_ms, terms }) => terms.expires_in_s && created_ms + 1000 * terms.expires_in_s;

/** @param {Key} key */
export const hasExpired = (key) => (endOf(key) || Infinity) <= Date.now();

/** @param {Key} key */
function keyRow(key) {
  const { name, scopes, origins, use_profile } = key.terms;
  const end = endOf(key);
  const terms = [
    end && `${hasExpired(key) ? 'Expired' : 'Until'} ${timeInWords(end)}`,
    scopes.map((scope) => SCOPES.find(([code]) => code === scope)?.[1] ?? scope).join(', '),
    origins.join(' ') || 'any site',
    use_profile ? `profile ${use_profile}` : 'incognito',
  ];
  const ender = button(hasExpired(key) ? 'Remove' : 'Revoke', () => change('key-revoke', { name }));
  return item(hasExpired(key) ? `${name} (expired)` : name, terms.filter(Boolean).join(' · '), ender);
}

/** @param {Key[]} keys */
export function keyRows(keys) {
  if (madeName && keys.every(({ terms }) => terms.name !== madeName)) {
    fill(madeKey, h('p', 'soft', `The key ${madeName} has been revoked.`));
    madeName = '';
  }
  return keys.map(keyRow);
}

/** @param {Grant} grant */
export const grantRow = ({ id, used, terms: { key, account, tool, uses } }) =>
  item(
    `${key} may use the secret ${account}`,
    `through ${tool} · ${used} of ${uses} uses spent`,
    button('Revoke grant', () => change('grant-revoke', { id })),
  );
