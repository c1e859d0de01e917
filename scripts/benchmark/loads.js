// What requests, reading, downloads, large profiles and large pages cost.

import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { FILE_BYTES, SUBRESOURCES } from './pages.js';
import { startPlainChromium } from './plain-chromium.js';
import { median } from './round.js';
import { keepAndGive } from './sealing.js';

/**
 * @typedef {object} Setting
 * @property {(...args: string[]) => Promise<string>} run Runs `jawb`.
 * @property {(...args: string[]) => Promise<string>} runFirstRelease Runs the `jawb` of the first release.
 * @property {string} origin
 * @property {string} chromium The wrapper that the peers use.
 * @property {string} scratch
 */

/** @typedef {[name: string, result: string, target: string, isMet: boolean]} Row */

/** The median times of `steps`, which take turns. @param {number} runs @param {((run: number) => Promise<unknown>)[]} steps */
async function byTurns(runs, steps) {
  const times = steps.map(() => /** @type {number[]} */ ([]));
  for (let run = 0; run < runs; run++) {
    for (const [place, step] of steps.entries()) {
      await sleep(200);
      const began = performance.now();
      await step(run);
      times[place].push(performance.now() - began);
    }
  }
  return times.map((own) => Math.round(median(own)));
}

/** The most memory that the daemon has had, in MB. @param {Setting['run']} run */
async function daemonsPeak(run) {
  const { pid } = JSON.parse(await run('status', '--json')).result;
  return Math.round(Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024);
}

/** @param {string} shown @param {string} expected */
function check(shown, expected) {
  if (!shown.includes(expected)) throw new Error(`jawb did not show ${expected}`);
}

/** @param {Setting} setting @returns {Promise<Row>} */
async function subresources({ run, origin, chromium }) {
  const browser = await startPlainChromium(chromium);
  const pausing = await startPlainChromium(chromium);
  await pausing.pauseRequests();
  const following = await startPlainChromium(chromium);
  await following.pauseRequests();
  await following.reportRequests();
  const [tab] = (await run('open', `${origin}/counter.html`)).split(' ');
  const url = `${origin}/subresources.html`;
  const [ours, plain, paused, followed] = await byTurns(7, [
    async () => check(await run('open', url, '--tab', tab), 'All loaded'),
    () => browser.load(url),
    () => pausing.load(url),
    () => following.load(url),
  ]);
  await Promise.all([browser.close(), pausing.close(), following.close()]);
  const result = `${ours} ms, which is ${(ours / plain).toFixed(1)} times the ${plain} ms of plain Chromium. Only pausing each request takes ${(paused / plain).toFixed(1)} times, and ${(followed / plain).toFixed(1)} if Chromium also reports how each goes.`;
  return [`Opening a page of ${SUBRESOURCES} subresources`, result, '1.3 times', ours <= 1.3 * plain];
}

/** @param {Setting} setting @returns {Promise<Row>} */
async function reading({ run, runFirstRelease, origin }) {
  /** @param {Setting['run']} jawb @param {string} lane */
  const readFifty = async (jawb, lane) => {
    for (let n = 0; n < 50; n++) check(await jawb('read', `${origin}/article.html?${lane}-${n}`), 'Opening hours');
  };
  /** @param {Setting['run']} jawb @param {number} turn */
  const readAll = (jawb, turn) => Promise.all([0, 1, 2, 3].map((lane) => readFifty(jawb, `${turn}-${lane}`)));
  try {
    // Both begin with a new daemon and one tab.
    await run('daemon', 'stop');
    for (const jawb of [run, runFirstRelease]) await jawb('open', `${origin}/counter.html`);
    const times = await byTurns(3, [(turn) => readAll(run, turn), (turn) => readAll(runFirstRelease, turn)]);
    const [rate, firstRate] = times.map((time) => 200_000 / time);
    const result = `${rate.toFixed(1)} pages a second, which is ${(rate / firstRate).toFixed(1)} times the first release's ${firstRate.toFixed(1)}`;
    return ['200 `read URL`, four at a time', result, '3 times', rate >= 3 * firstRate];
  } finally {
    await runFirstRelease('daemon', 'stop');
  }
}

/** @param {Setting} setting @returns {Promise<Row>} */
async function download({ run, origin, chromium, scratch }) {
  const [url, file] = [`${origin}/large.csv`, join(scratch, 'large.csv')];
  /** @param {string} path */
  const checkAndRemove = (path) => {
    if (statSync(path).size !== FILE_BYTES) throw new Error('the download is not whole');
    rmSync(path);
  };
  const curl = () => promisify(execFile)('curl', ['--silent', '--noproxy', '*', '--output', file, url]);
  const browser = await startPlainChromium(chromium);
  const kept = mkdtempSync(join(scratch, 'kept-'));
  const [ours, plain, alone, sealed] = await byTurns(5, [
    () => run('download', url, '--out', file).then(() => checkAndRemove(file)),
    () => curl().then(() => checkAndRemove(file)),
    () => browser.download(url).then(checkAndRemove),
    async (turn) => {
      keepAndGive(await browser.download(url), join(kept, String(turn)), file);
      checkAndRemove(file);
    },
  ]);
  await browser.close();
  rmSync(kept, { recursive: true });
  const peak = await daemonsPeak(run);
  const result = `${ours} ms, which is ${(ours / plain).toFixed(1)} times curl's ${plain} ms. Plain Chromium takes ${(alone / plain).toFixed(1)} times, and ${(sealed / plain).toFixed(1)} if the file is then kept encrypted. The daemon's peak is ${peak} MB.`;
  return ['A download of 95 MB', result, '3 times, and 60 MB', ours <= 3 * plain && peak <= 60];
}

/** @param {Setting} setting @returns {Promise<Row[]>} */
async function largeProfile({ run, origin, scratch }) {
  const cookies = Array.from({ length: 3000 }, (_, n) => {
    return {
      name: `c${n % 10}`,
      value: 'x'.repeat(60),
      domain: `h${Math.floor(n / 10)}.example`,
      path: '/',
      expires: -1,
    };
  });
  writeFileSync(join(scratch, 'cookies.json'), JSON.stringify({ cookies, origins: [] }));
  await run('storage', 'import', join(scratch, 'cookies.json'), '--yes');
  const tabs = [];
  for (const flags of [[], ['--incognito']]) {
    tabs.push((await run('open', `${origin}/database.html`, ...flags)).split(' ')[0]);
    await run('wait', 'text:Filled');
  }
  /** @type {Row[]} */
  const rows = [];
  for (const [label, name] of [
    ['Nothing', 'With 3,000 cookies, a click that sends no request'],
    ['Request', 'With 3,000 cookies, a click that sends one'],
    ['Small', 'A click that writes to a small store of a 12 MB IndexedDB'],
    ['Large', 'A click that writes to its large store'],
  ]) {
    const click = (/** @type {string} */ tab) => () => run('click', '--text', label, '--tab', tab);
    const [saved, unsaved] = await byTurns(9, tabs.map(click));
    rows.push([name, `${saved} ms, against ${unsaved} ms in an incognito tab`, '', true]);
  }
  return rows;
}

/**
 * The time of a new daemon's first `observe --full` of a page, and the daemon's peak memory.
 * @param {Setting} setting
 * @param {string} path
 * @param {number} rows
 */
async function costOfPage({ run, origin }, path, rows) {
  await run('daemon', 'stop');
  await run('open', `${origin}${path}?${rows}`, '--incognito', '--timeout-ms', '120000');
  const [time] = await byTurns(1, [async () => check(await run('observe', '--full'), `Item ${rows - 1}`)]);
  return { time, memory: await daemonsPeak(run) };
}

/** @param {Setting} setting @returns {Promise<Row[]>} */
async function growth(setting) {
  /** @type {Row[]} */
  const rows = [];
  for (const [kind, path] of [
    ['table', '/rows.html'],
    ['form', '/fields.html'],
  ]) {
    const ratios = [];
    for (let run = 0; run < 3; run++) {
      const usual = await costOfPage(setting, path, 1500);
      const large = await costOfPage(setting, path, 15_000);
      ratios.push({ time: large.time / usual.time, memory: large.memory / usual.memory });
    }
    const time = median(ratios.map((ratio) => ratio.time));
    const memory = median(ratios.map((ratio) => ratio.memory));
    const name = `The first \`observe --full\` of a ${kind} of 60,000 elements, against 6,000`;
    const result = `${time.toFixed(1)} times the time, and ${memory.toFixed(1)} times the daemon's memory`;
    rows.push([name, result, '10 times', time <= 10 && memory <= 10]);
  }
  return rows;
}

/** Prints a table, and says whether every target is met. @param {Setting} setting */
export async function measureLoads(setting) {
  const rows = [];
  try {
    for (const measure of [subresources, reading, download]) rows.push(await measure(setting));
    for (const measure of [largeProfile, growth]) rows.push(...(await measure(setting)));
  } finally {
    await setting.run('daemon', 'stop');
  }
  console.log('\n| | Result | Target |\n|---|---|---|');
  for (const [name, result, target, isMet] of rows)
    console.log(`| ${name} | ${result} | ${target}${isMet ? '' : ', missed'} |`);
  return rows.every((row) => row[3]);
}
