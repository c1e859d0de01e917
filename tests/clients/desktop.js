// A person at the desktop app: node desktop.js PART JAWB APP SITE CHROMIUM. Each code that it prints is typed at the terminal.
// With JAWB_TEST_PICTURES, it saves what it sees in that folder.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { request } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import axe from 'axe-core';
import { chromium } from 'playwright-core';

const [part, program, app, site, executablePath] = process.argv.slice(2);
const args = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--disable-background-networking'];
const browser = await chromium.launch({ executablePath, args });

const jawb = (agent, ...words) =>
  new Promise((resolve) => {
    const env = { ...process.env, JAWB_AGENT: agent };
    execFile(program, ['--json', ...words], { env }, (_, stdout) => resolve(JSON.parse(stdout)));
  });
const held = async (...words) => (await jawb(...words)).error.details.pending;

async function order(agent) {
  await jawb(agent, 'open', `${site}/checkout`);
  await jawb(agent, 'fill', '--text', 'Deliver to', '1 Harbour Road');
  return held(agent, 'click', '--text', 'Place order');
}

async function stranger(options) {
  const page = await (await browser.newContext({ viewport: { width: 1100, height: 620 }, ...options })).newPage();
  page.on('pageerror', (error) => assert.fail(error));
  page.on('dialog', () => assert.fail('a page ran its script in the app'));
  await page.goto(app);
  await page.getByText(/^\w{4}-\w{4}$/).waitFor();
  return page;
}

async function device(options) {
  const page = await stranger(options);
  await check(page, 'pairing');
  console.log(`code ${await page.locator('#code').textContent()}`);
  await page.getByRole('heading', { name: 'Approvals' }).waitFor();
  return page;
}

/** No serious finding of axe-core, and nothing wider than the screen. */
async function check(page, name) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  assert.deepEqual(violations.filter(({ impact }) => /serious|critical/.test(impact)).map(({ id, nodes }) => [id, nodes[0].html]), []);
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  const folder = process.env.JAWB_TEST_PICTURES;
  if (folder) await page.screenshot({ path: `${folder}/${name}-${page.viewportSize().width}.png`, fullPage: true });
}

/** Presses a button until it has gone, since a card that has just moved takes no press. */
async function answer(scope, name) {
  const button = scope.getByRole('button', { name, exact: true });
  await button.waitFor();
  while (await button.isVisible()) await button.press('Enter', { timeout: 1000 }).then(() => sleep(200), () => {});
}

const PHONE = { viewport: { width: 390, height: 800 }, colorScheme: 'dark' };

const parts = {
  async approvals() {
    const [desk, phone] = [await device(), await device(PHONE)];
    await check(desk, 'empty');
    for (const page of [desk, phone])
      await page.evaluate(() => new MutationObserver(() => (globalThis.seen ??= document.querySelector('article') && Date.now())).observe(document.body, { childList: true, subtree: true }));
    const pending = await order('shopper');
    const { created_ms } = (await jawb('', 'confirm')).result.confirmations[0];
    for (const page of [desk, phone]) {
      await page.locator(`#${pending} .outline`).waitFor();
      assert.match(await page.locator(`#${pending}`).innerText(), /Order[^]*left[^]*127\.0\.0\.1[^]*\$28\.50[^]*Place order[^]*Harbour[^]*shopper/);
      console.log(`a hold was shown after ${(await page.evaluate(() => globalThis.seen)) - created_ms} ms`);
      await check(page, 'order');
    }
    await Promise.all([desk, phone].map((page) => answer(page, 'Approve $28.50')));
    for (const page of [desk, phone]) await page.getByText(/Approved on Chrome \w{4} \(desktop-asserted\): /).waitFor();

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
    await phone.waitForFunction(() => document.querySelectorAll('article').length === 2);
    const left = (await jawb('', 'confirm')).result.confirmations;
    assert.deepEqual(left.map(({ agent, kind }) => [agent, kind]), [['mailer', 'order'], ['other', null]]);
    // Nor does an order pass in a list that the page itself would never send.
    assert.equal(await phone.evaluate(async ({ pending, digest }) => (await import('/link.js')).ask('approve-all', [{ pending, digest }]), left[0]), 0);
    await answer(desk.locator(`#${odd}`), 'Deny');
    await jawb('other', 'close');
    await desk.getByText('Expired, and nothing ran: ').waitFor();

    await jawb('', 'daemon', 'stop');
    await desk.getByText('The daemon is not running').waitFor();
    await check(desk, 'offline');
    await desk.locator(`#${await held('', 'config', 'set', 'purchase.gate', 'allow')}`).getByText('approve → allow').waitFor();
    await desk.getByRole('link', { name: 'Activity' }).click();
    await desk.getByRole('cell', { name: /Approved on Chrome/ }).first().waitFor();
  },

  async handoff() {
    const page = await device();
    const { tab } = (await jawb('', 'open', `${site}/login`)).result;
    const declined = jawb('', 'handoff', '--reason', 'Read me your mail');
    await answer(page, 'Decline');
    assert.equal((await declined).error.details.reason, 'denied');

    const waiting = jawb('', 'wait', 'text:Your account', '--timeout-ms', '100000');
    const handoff = jawb('', 'handoff', '--reason', 'Please sign in');
    await page.getByText('Please sign in').waitFor();
    await check(page, 'asked');
    await page.getByRole('button', { name: 'Take over' }).click();
    await page.getByRole('button', { name: 'Hand back' }).waitFor();
    const looks = [['observe'], ['screenshot'], ['network'], ['click', '1'], ['close']].map((words) => jawb('', ...words, '--tab', tab));
    for (const look of [waiting, ...looks]) assert.equal((await look).error.details.reason, 'paused');
    assert.doesNotMatch(JSON.stringify(await jawb('', 'tabs')), /login/);

    const picture = page.getByRole('img', { name: 'The tab as it is now' });
    await picture.waitFor();
    const scale = (await picture.boundingBox()).width / 1280;
    await picture.click({ position: { x: 300 * scale, y: 340 * scale } });
    await page.getByRole('alert').getByText('is held for a person').waitFor();
    await page.getByRole('button', { name: 'Hand back' }).click();
    await page.getByRole('alert').getByText('waits in Approvals').waitFor();
    await page.getByRole('link', { name: 'Approvals' }).click();
    await answer(page, 'Deny');
    await page.goBack();
    await picture.click({ position: { x: 300 * scale, y: 140 * scale } });
    await page.keyboard.type('Zq7-x');
    await check(page, 'live');
    await page.getByLabel('Text to type into the tab').fill('é');
    for (let presses = 0; presses < 2; presses++) await page.keyboard.press('Enter');
    await page.getByRole('button', { name: 'Hand back' }).click();
    assert.match(JSON.stringify((await handoff).result.observation), /Your account/);
    await jawb('', 'open', `${site}/later`, '--tab', tab);
  },

  async strangers() {
    const pending = await order('');
    const { digest } = (await jawb('', 'confirm')).result.confirmations[0];
    const page = await stranger();
    assert.doesNotMatch(await page.content(), /28\.50|pc_/);
    const attempt = (url) =>
      page.evaluate(
        ([url, body]) =>
          new Promise((resolve) => {
            const [socket, heard] = [new WebSocket(url), []];
            socket.onopen = () => [{ token: '', ticket: '' }, { id: 1, call: 'approve', body }].forEach((own) => socket.send(JSON.stringify(own)));
            socket.onmessage = ({ data }) => heard.push(...Object.keys(JSON.parse(data)));
            socket.onclose = () => resolve(heard);
          }),
        [url, { pending, digest }],
      );
    const link = `${app.replace('http', 'ws')}/link`;
    assert.deepEqual(await attempt(link), ['code']);
    await page.goto(`${site}/checkout`);
    assert.deepEqual(await attempt(link), []);
    await page.evaluate((src) => new Promise((onload) => document.body.append(Object.assign(document.createElement('iframe'), { src, onload }))), app);
    assert.notEqual(page.frames()[1].url(), `${app}/`);
    assert.equal(await new Promise((resolve) => request(app, { headers: { host: 'shop.example' } }, (reply) => resolve(reply.resume().statusCode)).end()), 403);
    assert.equal((await jawb('spy', 'open', app)).error.details.reason, 'control_port');
    assert.equal((await jawb('', 'confirm')).result.confirmations.length, 1);
    await jawb('', 'close');

    const phone = await device(PHONE);
    await phone.getByRole('link', { name: 'Settings' }).click();
    await phone.getByLabel('A new rule').fill('upload');
    await phone.getByRole('button', { name: 'Add rule' }).click();
    await phone.getByRole('button', { name: 'Remove rule' }).waitFor();
    await phone.getByLabel('Name of a new key').fill('ci');
    await phone.getByRole('button', { name: 'Create key' }).click();
    await answer(phone, 'Give access');
    await phone.getByText(/jk_\w{64}/).waitFor();
    await phone.getByRole('button', { name: 'Install' }).first().click();
    await phone.getByText('Install an extension').waitFor();
    await check(phone, 'install');
    await answer(phone.getByRole('article'), 'Install');
    await phone.getByRole('button', { name: 'Disable' }).waitFor();
    await check(phone, 'settings');
    await phone.locator('.item', { hasText: 'This one' }).getByRole('button', { name: 'Revoke' }).click();
    await phone.getByText('Pair this browser').waitFor();
  },

  async extensions() {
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
  },

  async sample() {
    const page = await stranger();
    await page.evaluate((token) => localStorage.setItem('token', token), process.env.SAMPLE_TOKEN);
    await page.reload();
    await page.getByText('Nothing is waiting for you').waitFor();
  },

  async verified() {
    const page = await device();
    await page.getByRole('button', { name: 'Weaken' }).waitFor();
    console.log('the system may ask now');
    await answer(page, 'Weaken');
    await page.getByText('(desktop-verified): ').waitFor();
  },
};

try {
  await parts[part]();
} finally {
  await browser.close();
}
