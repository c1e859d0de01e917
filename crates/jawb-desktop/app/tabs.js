// The open tabs, and which of them is shown. The view stays where the person has put it, and follows only their own popups.

import { card, h, redraw } from './dom.js';
import { state } from './link.js';
import { live, showLive } from './live.js';

/** @typedef {import('./link.js').Tab} Tab */

const choices = h('div', 'row');
export const tabsCard = card('Tabs', choices, live);

/** @type {Tab | undefined} */
let shown;
/** The tab that the address last named. @type {string | undefined} */
let lastNamed;
/** @type {Set<string>} */
let known = new Set();

/** @param {Tab[]} tabs @param {string | undefined} named */
function tabToShow(tabs, named) {
  /** @param {string | null | undefined} id */
  const find = (id) => tabs.find(({ tab }) => tab === id);
  const chosen = named !== lastNamed && find(named);
  const popup = shown?.taken && tabs.findLast(({ tab, taken }) => taken === shown?.taken && !known.has(tab));
  const stillOpen = find(shown?.tab) ?? find(shown?.opener) ?? find(shown?.taken);
  return chosen || popup || stillOpen || tabs.find(({ taken }) => taken) || tabs.at(-1);
}

/** @param {Tab} tab */
function choiceOf({ tab, title, url }) {
  const choose = () => {
    lastNamed = undefined;
    history.replaceState(null, '', `#activity/${tab}`);
    drawTabs(tab);
  };
  return h(
    'button',
    { ariaPressed: String(tab === shown?.tab), onclick: choose },
    h('bdi', '', (title || url).slice(0, 40)),
  );
}

/** @param {string | undefined} named The tab in the app's address. */
export function drawTabs(named) {
  const { tabs } = state.desk;
  shown = tabToShow(tabs, named);
  lastNamed = named;
  known = new Set(tabs.map(({ tab }) => tab));
  // Another agent's new tab must not move the page under the person's pointer.
  const listed = shown?.taken ? tabs.filter(({ taken }) => taken) : tabs;
  redraw(choices, [listed.map(({ tab, title, url }) => [tab, title || url]), shown?.tab], () =>
    listed.length ? listed.map(choiceOf) : [h('p', 'soft', 'No agent has a tab open.')],
  );
  showLive(shown);
}
