// The app in Firefox: pairing, approving an order, each screen under axe-core, and a take-over.

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

import { serve, startShop, until } from '../trial-user.js';

/**
 * @param {import('../trial-user.js').User} user
 * @param {import('./screen.js').Screen} screen
 * @param {NodeJS.Require} load
 */
export async function firefox(user, screen, load) {
  // Only a terminal can pair a browser, and `script` gives the app one.
  const terminal = screen.launch('script', '--quiet', '--command', 'jawb desktop --no-open', '/dev/null');
  let printed = '';
  terminal.stdout.on('data', (data) => (printed += data));
  const app = await until('the app has an address', () => /http:\S+(?=\s)/.exec(printed)?.[0]);

  const options = { browser: 'firefox', executablePath: '/usr/bin/firefox-esr', headless: false, env: user.env };
  const browser = await load('puppeteer-core').launch({ ...options, defaultViewport: { width: 1100, height: 760 } });
  try {
    const page = await browser.newPage();
    const shows = (/** @type {string} */ words) =>
      until(`the app shows ${words}`, async () => (await page.evaluate('document.body.innerText')).includes(words));
    const press = async (/** @type {string} */ name) => {
      await page.waitForSelector('#approvals:not(.moving)');
      await page.locator(`::-p-xpath(//section[not(@hidden)]//button[normalize-space()="${name}"])`).click();
    };
    const check = async (/** @type {string} */ name) => {
      await page.evaluate(load('axe-core').source);
      assert.deepEqual(
        await page.evaluate('axe.run().then((found) => found.violations.map(({ id }) => id))'),
        [],
        name,
      );
      await page.screenshot({ path: join(screen.pictures, `firefox-${name}.png`) });
    };

    await page.goto(app);
    await screen.picture('firefox');
    terminal.stdin.write(
      `${await until('there is a code', () => page.evaluate('document.querySelector("#code").textContent'))}\n`,
    );
    await shows('Nothing is waiting for you');

    const shop = await startShop();
    await user.jawb('open', `${shop.url}/checkout`);
    await user.jawb('click', '--text', 'Place order');
    await shows('$28.50');
    await check('approvals');
    assert.equal(shop.orders, 0);
    await press('Approve $28.50');
    await until('the order has arrived', () => shop.orders === 1);
    for (const section of ['purchases', 'settings', 'activity']) {
      await page.click(`nav a[href="#${section}"]`);
      await page.waitForSelector(`#${section}:not([hidden]) h1`);
      await check(section);
    }

    let received = '';
    const site = await serve(async (request, response) => {
      received += await text(request);
      const field =
        '<input name=code style="position:fixed;inset:0;font-size:60px;width:100%;height:100%" aria-label=Code>';
      response.writeHead(200, { 'content-type': 'text/html' }).end(`<form method=post action=/in>${field}</form>`);
    });
    await user.jawb('open', site);
    const handoff = user.jawb('handoff', '--reason', 'Please sign in');
    await page.click('nav a[href="#approvals"]');
    await shows('Please sign in');
    await press('Take over');
    await shows('Hand back');
    await page.locator('img[alt="The tab as it is now"]').click();
    await page.keyboard.type('Zq7-4821\n');
    await until('the site has the code', () => received === 'code=Zq7-4821');
    await check('takeover');
    await press('Hand back');
    assert.ok((await handoff).ok);
    assert.doesNotMatch(JSON.stringify(await user.jawb('back')), /Zq7-4821/);
  } finally {
    await browser.close();
  }
}
