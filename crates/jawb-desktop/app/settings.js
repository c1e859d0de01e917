// The guards, keys, devices and extensions. A change that weakens or installs is held like any other.

import { button, byId, card, h, item, redraw } from './dom.js';
import { extensionFinder, extensionRows } from './extensions.js';
import { guardRows, otherRows } from './guards.js';
import { grantRow, hasExpired, keyMaker, keyRows } from './keys.js';
import { ask, state } from './link.js';

/** @typedef {import('./dom.js').Child} Child */

const guards = h('div', '');
const others = h('div', '');
const keys = h('div', '');
const grants = h('div', '');
const devices = h('div', '');
const extensions = h('div', '');
byId('settings').append(
  h('h1', '', 'Settings'),
  card('Guards', guards, h('details', 'item', h('summary', '', 'All other settings'), others)),
  card('Keys', keys, grants, keyMaker()),
  card('Devices', devices),
  card('Extensions', extensions, extensionFinder()),
);

function drawDevices() {
  const notifies = globalThis.Notification?.permission;
  /** @param {string} name */
  const deviceRow = (name) =>
    item(
      name,
      name === state.me ? 'This one' : '',
      button('Revoke', () => ask('device-revoke', name)),
    );
  const turnOn = () => button('Turn on', () => Notification.requestPermission());
  redraw(devices, [state.devices, notifies], () => [
    ...state.devices.map(deviceRow),
    notifies === 'default' && item('Notifications', 'Be told of a hold while this page is out of sight.', turnOn()),
  ]);
}

/** The latest request for each element. An earlier one that is answered later is out of date. @type {Map<HTMLElement, object>} */
const latest = new Map();

/** @param {HTMLElement} element @param {Promise<any>} coming @param {(result: any) => Child[]} draw */
async function load(element, coming, draw) {
  latest.set(element, coming);
  try {
    const result = await coming;
    if (latest.get(element) === coming) redraw(element, result, () => draw(result));
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    redraw(element, message, () => [h('p', 'bad', message)]);
  }
}

export function drawSettings() {
  drawDevices();
  const configuration = ask('config-list');
  // A key also changes by growing old.
  const keyList = ask('key-list').then((list) => ({ ...list, expired: list.keys.map(hasExpired) }));
  load(guards, configuration, guardRows);
  load(others, configuration, otherRows);
  load(keys, keyList, (list) => keyRows(list.keys));
  load(grants, ask('grant-list'), (list) => list.grants.map(grantRow));
  load(extensions, ask('extension-list'), extensionRows);
}
