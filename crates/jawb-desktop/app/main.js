// Chooses what is shown.

import { drawActivity, followTrace } from './activity.js';
import { drawApprovals } from './approvals.js';
import { byId } from './dom.js';
import { connect, state } from './link.js';
import { drawSettings } from './settings.js';

const SECTIONS = ['approvals', 'activity', 'settings'];
/** @type {Record<string, string>} */
const TROUBLE = {
  'no app': 'Offline: jawb desktop is not running. Nothing can be answered here until it is. Trying again…',
  'no daemon': 'The daemon is not running, so nothing is held. It starts with an agent’s next command.',
};

function draw() {
  const [name, tab] = location.hash.slice(1).split('/');
  const [section, isOnline] = [SECTIONS.includes(name) ? name : 'approvals', state.link === 'online'];
  byId('offline').hidden = !(byId('offline').textContent = TROUBLE[state.link] ?? '');
  byId('pairing').hidden = state.link !== 'pairing';
  byId('code').textContent = state.code;
  byId('nav').hidden = !isOnline;
  for (const own of SECTIONS) byId(own).hidden = !isOnline || own !== section;
  for (const link of byId('nav').querySelectorAll('a')) link.ariaCurrent = link.hash === `#${section}` ? 'page' : null;
  const count = isOnline ? drawApprovals() : 0;
  Object.assign(byId('count'), { hidden: !count, textContent: count });
  document.title = count ? `(${count}) jawb` : 'jawb';
  if (!isOnline) return;
  followTrace(draw);
  if (section === 'activity') drawActivity(tab);
  if (section === 'settings') drawSettings();
}

addEventListener('hashchange', draw);
connect(draw);
