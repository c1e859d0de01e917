// An order is held while no app is open. A click on its notification opens the app's own window, where it is approved.

import assert from 'node:assert/strict';

import { startShop, until } from '../trial-user.js';

/**
 * @param {import('../trial-user.js').User} user
 * @param {import('./screen.js').Screen} screen
 */
export async function notification(user, screen) {
  const shop = await startShop();
  const shown = async () => Number((await user.run('dunstctl', 'count', 'displayed')).stdout);
  async function order() {
    await user.jawb('open', `${shop.url}/checkout`);
    const { pending } = (await user.jawb('click', '--text', 'Place order')).error.details;
    await until('a notification is shown', shown);
    return pending;
  }

  await user.approve(await order());
  await until('the notification of an answered hold has gone', async () => !(await shown()));

  const pending = await order();
  await screen.picture('notification');
  await screen.xdotool('mousemove', '--window', await screen.findWindow('Dunst'), '40', '20', 'click', '1');
  await screen.focus('^\\(1\\) jawb');
  await screen.picture('window');
  assert.equal(shop.orders, 1);
  // The hold's card has the focus. Its picture comes first, and then Approve.
  await screen.xdotool('key', 'Tab', 'Tab');
  await until('the order has arrived', async () => {
    await screen.xdotool('key', 'Return');
    return shop.orders === 2;
  });
  assert.equal(
    (await user.jawb('click', '--text', 'Place order', '--await-confirm', pending)).result.confirmed_via,
    'desktop-asserted',
  );

  await screen.xdotool('key', 'alt+F4');
  await until('the app has ended', async () => !(await user.jawb('status')).result.app_is_open);
}
