// Chooses what is shown.

import { bringIntoView, drawApprovals } from './approvals.js';
import { button, byId, h, toast } from './dom.js';
import { drawHistory, historyCard } from './history.js';
import { connect, news, state } from './link.js';
import { drawPurchases } from './purchases.js';
import { drawSettings } from './settings.js';
import { noteMove } from './steady.js';
import { drawTabs, tabsCard } from './tabs.js';

const SECTIONS = ['approvals', 'activity', 'purchases', 'settings'];
/** @type {Record<string, string>} */
const TROUBLE = {
  'no app': 'Offline: jawb desktop is not running. Nothing can be answered here until it is. Trying again…',
  'no daemon': 'The daemon is not running, so nothing is held. It starts with an agent’s next command.',
  silent: 'jawb does not answer, so what was shown here may be out of date. Nothing can be answered until it does.',
};

byId('activity').append(h('h1', '', 'Activity'), tabsCard, historyCard);
byId('pairing').append(button('Open jawb’s window', askForWindow, 'main'));

/** The hold or the tab that the address names after its section. */
const namedInAddress = () => location.hash.split('/')[1];

async function askForWindow() {
  const { ok } = await fetch('/window', { method: 'POST', body: namedInAddress() });
  toast(ok ? 'It is open. You can close this page.' : 'No window can be opened there. Pair this browser instead.');
}

/** The section to show, or '' for none. Without a daemon, Approvals still says what became of its holds. */
function sectionNow() {
  const [name] = location.hash.slice(1).split('/');
  if (state.link === 'online') return SECTIONS.includes(name) ? name : 'approvals';
  return state.link === 'no daemon' ? 'approvals' : '';
}

function draw() {
  const section = sectionNow();
  const trouble = TROUBLE[state.link] ?? '';
  if (byId('offline').textContent !== trouble) byId('offline').textContent = trouble;
  byId('offline').hidden = !trouble;
  byId('pairing').hidden = state.link !== 'pairing';
  byId('revoked').hidden = !state.isRevoked;
  byId('code').textContent = state.code;
  byId('nav').hidden = state.link !== 'online';
  if (section && byId(section).hidden) noteMove();
  for (const other of SECTIONS) byId(other).hidden = other !== section;
  for (const link of byId('nav').querySelectorAll('a')) link.ariaCurrent = link.hash === `#${section}` ? 'page' : null;

  const count = section ? drawApprovals() : 0;
  Object.assign(byId('count'), { hidden: !count, textContent: count });
  document.title = count ? `(${count}) jawb` : 'jawb';
  if (section === 'approvals') bringIntoView(namedInAddress());
  if (section === 'activity') {
    drawTabs(namedInAddress());
    drawHistory();
  }
  if (section === 'purchases') drawPurchases();
  if (section === 'settings') drawSettings();
}

addEventListener('hashchange', draw);
news.addEventListener('change', draw);
connect();
