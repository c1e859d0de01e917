// What each part of desktop.js needs: a browser with the app in it, and the CLI as an agent.

import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import axe from 'axe-core';
import { chromium } from 'playwright-core';

export const [program, app, site, executablePath] = process.argv.slice(3);
const args = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--disable-background-networking'];
export const browser = await chromium.launch({ executablePath, args });

export const PHONE = { viewport: { width: 320, height: 700 }, colorScheme: 'dark', hasTouch: true, isMobile: true };

export const jawb = (agent, ...words) =>
  new Promise((resolve) => {
    const env = { ...process.env, JAWB_AGENT: agent };
    execFile(program, ['--json', ...words], { env }, (_, stdout) => resolve(JSON.parse(stdout)));
  });
export const held = async (...words) => (await jawb(...words)).error.details.pending;
export const waitingHolds = async () => (await jawb('', 'confirm')).result.confirmations;

export async function order(agent) {
  await jawb(agent, 'open', `${site}/checkout`);
  await jawb(agent, 'fill', '--text', 'Deliver to', '1 Harbour Road');
  return held(agent, 'click', '--text', 'Place order');
}

/** A browser that has not been paired. */
export async function stranger(options) {
  const page = await (await browser.newContext({ viewport: { width: 1100, height: 620 }, ...options })).newPage();
  page.on('pageerror', (error) => assert.fail(error));
  page.on('dialog', () => assert.fail('a page ran its script in the app'));
  await page.goto(app);
  await page.getByText(/^\w{4}-\w{4}$/).waitFor();
  return page;
}

export async function device(options) {
  const page = await stranger(options);
  console.log(`code ${await page.locator('#code').textContent()}`);
  await page.getByRole('heading', { name: 'Approvals' }).waitFor();
  return page;
}

export const goTo = (page, section) => page.getByRole('navigation').getByRole('link', { name: section }).click();

/** axe-core finds nothing, nothing is wider than the screen, and each button is large enough for a finger. */
export async function check(page, name) {
  if (!(await page.evaluate(() => 'axe' in globalThis))) await page.evaluate(axe.source);
  await page.locator('#approvals:not(.moving)').waitFor({ state: 'attached' });
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  assert.deepEqual(violations.map(({ id, nodes }) => [name, id, nodes[0].html]), []);
  const { width, height } = page.viewportSize();
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= width, `${name} is too wide`);
  const isSmall = (controls) => controls.filter((own) => own.checkVisibility() && own.offsetHeight < 44).map((own) => own.outerHTML);
  assert.deepEqual(await page.locator('button, select, nav a').evaluateAll(isSmall), []);
  const folder = process.env.JAWB_TEST_PICTURES;
  if (!folder) return;
  const usual = width < height ? 'dark' : 'light';
  for (const colorScheme of [usual === 'dark' ? 'light' : 'dark', usual]) {
    await page.emulateMedia({ colorScheme });
    assert.deepEqual((await page.evaluate(() => globalThis.axe.run())).violations.map(({ id }) => [name, id]), []);
    await page.screenshot({ path: `${folder}/${name}-${width}-${colorScheme}.png`, fullPage: true });
  }
}

/** Presses a button until it has gone, since a card that has just moved takes no press. */
export async function answer(scope, name) {
  const button = scope.getByRole('button', { name, exact: true });
  await button.waitFor();
  while (await button.isVisible()) {
    await button.page().locator('#approvals:not(.moving)').waitFor({ state: 'attached' });
    if (await button.isVisible()) await button.press('Enter', { timeout: 1000 }).catch(() => {});
  }
}
