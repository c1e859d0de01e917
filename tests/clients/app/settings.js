// The guards, keys, devices and extensions.

import assert from 'node:assert/strict';
import { PHONE, answer, check, device, goTo, jawb, waitingHolds } from './person.js';

export async function settings() {
  const phone = await device(PHONE);
  await goTo(phone, 'Settings');
  await phone.getByText('Waiting: egress.local_network = allow').waitFor();
  await phone.getByText('It does not apply in profile work').waitFor();
  await check(phone, 'waiting');
  await phone.getByRole('button', { name: 'Withdraw' }).click();
  await phone.getByText('Waiting:').waitFor({ state: 'detached' });

  const gate = phone.getByLabel('Purchases', { exact: true });
  await gate.selectOption('Always refuse');
  await phone.waitForFunction(() => document.querySelector('#settings select').value === 'deny');
  await gate.selectOption('Let them through');
  await phone.getByText('deny → allow').waitFor();
  await check(phone, 'weaken');
  await answer(phone, 'Deny');
  await phone.getByLabel('Autonomy').selectOption('They run unasked');
  await phone.getByText('false → true').waitFor();
  assert.doesNotMatch(await phone.getByRole('article').innerText(), /purchase/);
  await answer(phone, 'Weaken');
  assert.equal(await gate.inputValue(), 'deny');

  const addRule = async (rule) => {
    await phone.getByLabel('A new rule').fill(rule);
    await phone.getByRole('button', { name: 'Add rule' }).click();
  };
  await addRule('upload');
  await phone.getByRole('button', { name: 'Remove rule' }).waitFor();
  await addRule('Upload');
  await phone.getByRole('alert').getByText('You have that rule already').waitFor();
  await addRule('pay@@bank');
  await phone.getByRole('alert').getByText('submit@').waitFor();

  const createKey = async (name) => {
    await phone.getByLabel('Name of a new key').fill(name);
    await phone.getByRole('button', { name: 'Create key' }).click();
  };
  await createKey('no spaces!');
  await phone.getByRole('alert').getByText('letters').waitFor();
  await createKey('lost');
  await phone.getByRole('button', { name: 'Give access' }).waitFor();
  await phone.reload();
  await phone.getByText('Nothing is waiting for you').waitFor();
  assert.deepEqual(await waitingHolds(), []);
  await goTo(phone, 'Settings');
  await createKey('ci');
  await answer(phone, 'Give access');
  await phone.getByText(/jk_\w{64}/).waitFor();
  await phone.getByRole('button', { name: 'Install' }).first().click();
  await phone.getByText('Install an extension').waitFor();
  await check(phone, 'install');
  await answer(phone.getByRole('article'), 'Install');
  await phone.getByRole('button', { name: 'Disable' }).waitFor();
  await check(phone, 'settings');
  await phone.setViewportSize({ width: 1100, height: 620 });
  await check(phone, 'settings');
  await phone.locator('.item', { hasText: 'This one' }).getByRole('button', { name: 'Revoke' }).click();
  await phone.getByText('pairing has been revoked').waitFor();
}

export async function extensions() {
  const page = await device();
  const tell = async () => console.log(`installed: ${(await jawb('', 'extension', 'list')).result.extensions.map(({ trust }) => trust)}`);
  const search = async (words) => {
    await page.getByRole('searchbox').fill(words);
    await page.keyboard.press('Enter');
  };
  await page.getByRole('link', { name: 'Settings' }).click();
  await search('kettles');
  await page.getByText('No trusted index lists that').waitFor();
  await search('photograph NOTES');
  const offer = page.locator('.item', { hasText: '(listed workflow, by ada)Photograph <b>a</b> local' });
  await offer.waitFor();
  await check(page, 'search');
  await offer.getByRole('button', { name: 'Install' }).click();
  await page.getByRole('article').getByText(/github:ada.*no review/).waitFor();
  await check(page, 'consent');
  await answer(page.getByRole('article'), 'Install');
  const remove = page.getByRole('button', { name: 'Remove', exact: true });
  await remove.waitFor();
  await tell();
  await remove.click();
  await remove.waitFor({ state: 'detached' });
  await tell();
}
