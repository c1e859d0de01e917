// The extensions that are installed or built in, and those that an index lists.

import { change } from './change.js';
import { button, h, item, redraw } from './dom.js';
import { ask, news } from './link.js';

/** @typedef {import('./link.js').About} About */
/** @typedef {About & {consent?: string, enabled?: boolean, revoked?: string}} Extension */
/** @typedef {About & {owners: string[]}} Offer */

const MOST_OFFERS = 50;

const found = h('div', { ariaLive: 'polite' });
/** What the last search found, or null before the first. @type {Offer[] | null} */
let offers = null;
/** @type {Extension[]} */
let installed = [];

/** @param {Offer} offer */
function offerRow({ id, version, shape, owners, purpose }) {
  const own = installed.find((extension) => extension.id === id);
  const control =
    own?.version === version
      ? h('span', 'good', 'Installed')
      : button(own ? `Replace ${own.version}` : 'Install', () => change('extension-install', { id }));
  return item(`${id} ${version} (listed ${shape}, by ${owners.join(', ')})`, purpose, control);
}

function drawOffers() {
  const none = () =>
    h(
      'p',
      'soft',
      'No trusted index lists that. To add an index, run ',
      h('code', '', 'jawb extension trust add'),
      '.',
    );
  redraw(found, [offers, installed], () => (offers?.length === 0 ? [none()] : (offers ?? []).map(offerRow)));
}

export function extensionFinder() {
  const query = h('input', { type: 'search', ariaLabel: 'Find an extension', placeholder: 'Find an extension' });
  const search = async () => {
    /** @type {{offers: Offer[]}} */
    const { offers: all } = await ask('extension-search', { query: query.value });
    offers = all.filter(({ id }, index) => all[index - 1]?.id !== id).slice(0, MOST_OFFERS);
    drawOffers();
    // The indexes that were just fetched may have revoked something.
    news.dispatchEvent(new Event('change'));
  };
  const searcher = button('Search', search);
  query.onkeydown = ({ key }) => void (key === 'Enter' && searcher.click());
  return h('div', '', h('div', 'row item', query, searcher), found);
}

/** @param {Extension} extension */
function extensionRow({ id, version, purpose, shape, trust, consent, enabled, revoked }) {
  const verbs = revoked ? ['Remove'] : consent ? [enabled ? 'Disable' : 'Enable', 'Remove'] : ['Install'];
  return item(
    `${id} ${version} (${consent ? trust : 'built in'}${shape === 'code' ? ', code with your full access' : ''})`,
    revoked ? `Revoked: ${revoked}` : purpose,
    ...verbs.map((verb) => button(verb, () => change(`extension-${verb.toLowerCase()}`, { id }))),
  );
}

/** @param {{extensions: Extension[], available: Extension[]}} list */
export function extensionRows({ extensions, available }) {
  installed = extensions;
  drawOffers();
  return [...extensions, ...available].map(extensionRow);
}
