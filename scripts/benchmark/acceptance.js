// One scenario of 20 criteria: whether its report is the same 20 times, and its time beside Playwright Test's.

import { execFile } from 'node:child_process';
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { cli, setUp } from './jawb.js';

const [CRITERIA, REPEATS, RACES] = [20, 20, 5];
const VARYING = /^(started_at|ended_at|duration_ms|run_id|trace_ids)$/;

/** A shop's search, its results and a basket, in one file. */
export const STORE = `<!doctype html><title>Store</title><h1>Store</h1>
  <form><label>Search <input name=q></label><label><input type=checkbox name=stock> In stock</label><button>Go</button></form>
  <p id=found></p><button onclick="basket.innerText = 'Basket has 1 item'">Add to basket</button><p id=basket>Basket is empty
  <script>found.innerText = 'Results for ' + (new URLSearchParams(location.search).get('q') ?? 'everything')</script>`;

/** Each kind of criterion, as steps and as Playwright's code. @type {((n: number) => [string, string])[]} */
const KINDS = [
  (n) => [
    `{ fill = { target = "Search", value = "tea${n}" } }, { click = "Go" }, { expect_url = "*q=tea${n}" }, { expect_text = "Results for tea${n}" }`,
    `await page.getByLabel('Search').fill('tea${n}'); await page.getByRole('button', { name: 'Go' }).click();
     await expect(page).toHaveURL(/q=tea${n}/); await expect(page.getByText('Results for tea${n}')).toBeVisible();`,
  ],
  () => [
    `{ click = "Add to basket" }, { expect_text = "Basket has 1 item" }, { expect_no_text = "Basket is empty" }`,
    `await page.getByText('Add to basket').click(); await expect(page.getByText('Basket has 1 item')).toBeVisible();
     await expect(page.getByText('Basket is empty')).toBeHidden();`,
  ],
  () => [
    `{ check = "In stock" }, { press = { target = "Search", key = "Enter" } }, { expect_url = "*stock=on" }`,
    `await page.getByLabel('In stock').check(); await page.getByLabel('Search').press('Enter'); await expect(page).toHaveURL(/stock=on/);`,
  ],
  () => [
    `{ expect_element = { role = "heading", text = "Store" } }, { expect_text = "Results for everything" }`,
    `await expect(page.getByRole('heading', { name: 'Store' })).toBeVisible(); await expect(page.getByText('Results for everything')).toBeVisible();`,
  ],
];

/** Installs the extension, as the person at the terminal would. @param {(...args: string[]) => Promise<string>} run @param {string} data */
async function install(run, data) {
  await run('extension', 'install', 'app.jawb.uat').catch(() => {});
  const [{ pending, digest }] = JSON.parse(await run('confirm', '--json')).result.confirmations;
  const read = (/** @type {string} */ name) => readFileSync(join(data, name), 'utf8');
  const headers = { authorization: `Bearer ${read('daemon.token')}`, 'x-jawb-confirmer': read('confirm.token') };
  const route = `${JSON.parse(read('daemon.json')).url}/v1/confirmations/${pending}/approve`;
  await fetch(route, { method: 'POST', headers, body: JSON.stringify({ digest }) });
}

/**
 * Prints the result, and says whether the targets are met.
 * @param {string} program
 * @param {string} peers Their `node_modules`.
 * @param {string} chromium
 * @param {string} folder A new one.
 * @param {string} url Of `STORE`.
 */
export async function measureAcceptance(program, peers, chromium, folder, url) {
  mkdirSync(folder);
  symlinkSync(peers, join(folder, 'node_modules'));
  const all = Array.from({ length: CRITERIA }, (_, n) => KINDS[n % KINDS.length](n));
  const criteria = all.map(
    ([steps], n) => `[[criteria]]\nid = "AC${n}"\ntext = "Works"\nsteps = [{ open = "${url}" }, ${steps}]\n`,
  );
  const tests = all.map(
    ([, code], n) => `test('AC${n}', async ({ page }) => { await page.goto('${url}'); ${code} });\n`,
  );
  const config = {
    workers: 1,
    reporter: [['junit', { outputFile: 'junit.xml' }]],
    use: { launchOptions: { executablePath: chromium } },
  };
  writeFileSync(
    join(folder, 's.toml'),
    `[scenario]\nid = "s"\nbase_url = "${new URL(url).origin}"\n${criteria.join('')}`,
  );
  writeFileSync(join(folder, 's.spec.js'), `const { test, expect } = require('@playwright/test');\n${tests.join('')}`);
  writeFileSync(join(folder, 'playwright.config.js'), `module.exports = ${JSON.stringify(config)}`);
  const env = setUp(program, join(folder, 'data'));
  const run = cli(program, env);
  /** @type {(program: string, args: string[]) => Promise<number>} */
  const time = async (program, args) => {
    const began = performance.now();
    await promisify(execFile)(program, args, { cwd: folder, env: { ...process.env, ...env } });
    return performance.now() - began;
  };
  const [ours, theirs, reports] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([]), new Set()];
  try {
    await install(run, env.JAWB_DATA_DIR);
    for (let repeat = 0; repeat < REPEATS; repeat++) {
      if (repeat < RACES) {
        await run('daemon', 'stop');
        theirs.push(await time(process.execPath, [join(peers, '@playwright/test/cli.js'), 'test']));
      }
      const input = { scenario: 's.toml', fail_on: ['FAIL', 'UNCERTAIN', 'BLOCKED'] };
      ours.push(await time(program, ['tool', 'call', 'uat.run', '--input', JSON.stringify(input)]));
      const report = JSON.parse(readFileSync(join(folder, 'jawb-uat/s/report.json'), 'utf8'));
      reports.add(JSON.stringify(report, (key, value) => (VARYING.test(key) ? undefined : value)));
    }
  } finally {
    await run('daemon', 'stop');
  }
  const [own, other] = [ours.slice(0, RACES), theirs].map((times) => times.sort((a, b) => a - b)[RACES >> 1] / 1000);
  const met = own <= other && reports.size === 1;
  const times = `${own.toFixed(1)} s, and ${other.toFixed(1)} s in Playwright Test`;
  console.log(
    `\n${CRITERIA} criteria take ${times}. ${REPEATS} runs gave ${reports.size} distinct report${met ? '' : ': missed'}.`,
  );
  return met;
}
