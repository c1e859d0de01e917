// Answering holds, and what the app says of them afterwards.

import assert from 'node:assert/strict';
import { PHONE, answer, check, device, goTo, held, jawb, order, site, waitingHolds } from './person.js';

export async function approvals() {
  const [desk, phone] = [await device(), await device(PHONE)];
  await check(desk, 'empty');
  const pending = await order('shopper');
  for (const page of [desk, phone]) {
    await page.locator(`#${pending} .shot img`).waitFor();
    assert.match(await page.locator(`#${pending}`).innerText(), /Order[^]*left[^]*127\.0\.0\.1[^]*\$28\.50[^]*Place order[^]*Harbour[^]*shopper/);
    await check(page, 'order');
  }
  await Promise.all([desk, phone].map((page) => answer(page, 'Approve $28.50')));
  for (const page of [desk, phone]) await page.getByRole('log').locator('.good', { hasText: 'Approved' }).waitFor();

  await jawb('', 'config', 'set', 'approval.always_confirm', 'submit');
  await jawb('mailer', 'open', `${site}/odd`, '--incognito');
  const odd = await held('mailer', 'click', '1');
  for (const agent of ['mailer', 'mailer', 'other']) {
    await jawb(agent, 'open', `${site}/form`, '--incognito');
    await held(agent, 'click', '1');
  }
  await phone.reload();
  await phone.getByText('Buy now <img src=x onerror=alert(1)><b>bold').waitFor();
  assert.equal(await phone.locator('article b, article dd img').count(), 0);
  await check(desk, 'several');
  await answer(phone, 'Approve all');
  await phone.getByText('2 of 2 were approved').waitFor();
  await phone.waitForFunction(() => document.querySelectorAll('article').length === 2);
  const left = await waitingHolds();
  assert.deepEqual(left.map(({ agent, kind }) => [agent, kind]), [['mailer', 'order'], ['other', null]]);
  // Nor does an order pass in a list that the page itself would never send.
  const [{ refusal }] = await phone.evaluate(async ({ pending, digest }) => (await import('/link.js')).ask('approve-all', [{ pending, digest }]), left[0]);
  assert.match(refusal, /its own answer/);

  // The second press of a double tap lands on whatever has moved up.
  const deny = desk.locator(`#${odd}`).getByRole('button', { name: 'Deny' });
  await desk.locator('#approvals:not(.moving)').waitFor();
  await deny.evaluate((button) => {
    new MutationObserver(() => button.isConnected || globalThis.tapped || (globalThis.tapped = [document.querySelector('article button.answer:last-child').click()]))
      .observe(document.body, { childList: true, subtree: true });
  });
  await answer(desk.locator(`#${odd}`), 'Deny');
  await desk.getByRole('alert').getByText('The list has just changed').waitFor();
  assert.equal((await waitingHolds()).length, 1);
  await jawb('other', 'close');
  await desk.getByText('Its tab closed; nothing was sent').waitFor();

  await held('', 'config', 'set', 'purchase.gate', 'allow');
  await desk.getByText('approve → allow').waitFor();
  process.kill((await jawb('', 'status')).result.pid, 'SIGKILL');
  await desk.getByText('The daemon is not running').waitFor();
  await desk.getByText('The daemon stopped before anybody answered; nothing was sent').waitFor();
  await check(desk, 'offline');
  await jawb('', 'status');
  await goTo(desk, 'Activity');
  await desk.getByLabel('Show').selectOption('Holds');
  await desk.getByRole('listitem').filter({ hasText: /Place order[^]*\$28\.50[^]*Approved \(on Chrome/ }).waitFor();
}

/** The colour at the top left of a picture. */
const cornerOf = (image) =>
  image.evaluate(async (image) => {
    await image.decode();
    const context = new OffscreenCanvas(4, 4).getContext('2d');
    context.drawImage(image, 0, 0);
    const [red, , blue] = context.getImageData(2, 2, 1, 1).data;
    return red > blue ? 'red' : 'blue';
  });

export async function outcomes() {
  await jawb('', 'open', `${site}/laptop`);
  const laptop = await held('', 'click', '--text', 'Finish');
  await jawb('', 'click', '--text', 'See socks');
  const phone = await device(PHONE);
  const card = phone.locator(`#${laptop}`);
  assert.equal(await cornerOf(card.locator('.shot img')), 'red');
  assert.match(await card.innerText(), /\$480\.00[^]*Laptop/);
  await card.locator('.shot button').click();
  assert.equal(await cornerOf(phone.getByRole('dialog').getByRole('img')), 'red');
  await check(phone, 'enlarged');
  await phone.getByRole('button', { name: 'Close' }).click();
  await answer(card, 'Approve $480.00');
  await phone.getByRole('log').locator('.warn', { hasText: 'may have been placed' }).waitFor();

  await order('');
  await jawb('', 'click', '--text', 'Add gift wrap');
  await answer(phone, 'Approve $28.50');
  await phone.getByRole('log').locator('.bad', { hasText: 'Approved, but not sent' }).waitFor();
  assert.equal(await phone.getByRole('log').locator('.good').count(), 0);
  await check(phone, 'outcomes');

  await jawb('', 'config', 'set', 'approval.always_confirm', '127.0.0.1');
  await held('', 'fill', '--text', 'Deliver to', '9 Mill Lane');
  await phone.getByRole('article').getByText('9 Mill Lane').waitFor();
  await answer(phone, 'Deny');

  await goTo(phone, 'Purchases');
  const past = phone.getByRole('article');
  await past.nth(1).waitFor();
  assert.match((await past.allInnerTexts()).join(), /not sent[^]*\$28\.50[^]*may have been placed[^]*\$480\.00/);
  assert.equal(await cornerOf(past.nth(1).locator('.shot img')), 'red');
  await check(phone, 'purchases');
  await phone.setViewportSize({ width: 1100, height: 620 });
  await check(phone, 'purchases');

  for (let count = 0; count < 30; count++) await jawb('lister', 'profile', 'list');
  await goTo(phone, 'Activity');
  await phone.getByRole('button', { name: 'Older' }).click();
  const rows = phone.getByRole('listitem');
  await rows.filter({ hasText: 'Add gift wrap' }).waitFor();
  await check(phone, 'history');
  await phone.getByRole('searchbox', { name: 'Search the history' }).fill('480');
  await rows.filter({ hasText: 'Add gift wrap' }).waitFor({ state: 'detached' });
  assert.match(await rows.first().innerText(), /\$480\.00/);
  assert.doesNotMatch(await phone.getByRole('list').last().innerText(), /[EW]_|_/);
  await phone.setViewportSize(PHONE.viewport);
  await check(phone, 'history');
  await phone.getByLabel('Up to').fill('2020-01-01');
  await phone.getByText('Nothing matches').waitFor();
}

export async function verified() {
  const page = await device();
  await page.getByRole('button', { name: 'Weaken' }).waitFor();
  console.log('the system may ask now');
  await answer(page, 'Weaken');
  await page.getByText('verified by the system').waitFor();
}
