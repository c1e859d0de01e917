// Runs the same steps with each tool, one tool at a time, and prints medians as a Markdown table.

import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { cpus, tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { STORE, measureAcceptance } from './acceptance.js';
import { IN_A_ROW, cli, inARow, setUp } from './jawb.js';
import { measureMcp } from './mcp.js';
import { megabytes, processesOf } from './memory.js';
import { SIGNED_IN, measureSaving } from './saving.js';
import { tools } from './tools.js';

const [built, docs] = process.argv.slice(2);
const COUNTER =
  '<!doctype html><p id=n>Count 0</p><button onclick="n.innerText = `Count ${++window.c}`">More</button><script>c = 0</script>';
const PAGES = [
  ['book', 'Ownership', '/book/ch04-01-what-is-ownership.html'],
  ['Vec', 'Vec', '/std/vec/struct.Vec.html'],
];
const TICK_MS = 200;
/** Added to a page, so that it has changed before each observation. */
const CLOCK = `<p id=clock style="position:fixed;top:0;right:0;width:9em;height:2em;contain:strict"></p>
  <script>setInterval(() => (clock.textContent = Date.now()), ${TICK_MS})</script>`;
/** @type {Record<string, string>} */
const TYPES = { '.html': 'text/html', '.css': 'text/css', '.js': 'text/javascript', '.svg': 'image/svg+xml' };

/** The most that jawb's figure may be, as a ratio to the best peer's. @type {Record<string, number>} */
const TARGETS = {
  'Cold start to first observation of book (ms)': 0.5,
  'Memory on book, all processes (MB)': 0.6,
  'A command that does nothing (ms)': 0.6,
  'Open and observe book (ms)': 1,
  'Click, and see what changed (ms)': 1,
  'Observe book (ms)': 0.3,
  'Observe all of book (ms)': 0.5,
  'Observe Vec (ms)': 0.05,
  'Observe all of Vec (ms)': 0.5,
  'Observe all of Vec (KB)': 0.5,
};

/** The most that the figure itself may be. @type {Record<string, number>} */
const CEILINGS = { 'Memory on book, daemon (MB)': 25, 'Memory after Vec, daemon (MB)': 60, 'Observe Vec (KB)': 8 };

const server = createServer((request, response) => {
  const { pathname: path, search } = new URL(request.url ?? '/', 'http://127.0.0.1');
  try {
    const body =
      { '/counter.html': COUNTER, '/signed-in.html': SIGNED_IN, '/store.html': STORE }[path] ??
      readFileSync(join(docs, path));
    response.writeHead(200, { 'content-type': TYPES[extname(path)] ?? 'application/octet-stream' });
    response.end(search === '?changing' ? body + CLOCK : body);
  } catch {
    response.writeHead(404).end();
  }
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`;

/** @param {import('./tools.js').Tool} tool */
async function measure(tool) {
  /** @type {Record<string, number>} */
  const figures = {};
  /**
   * Times `step`, checks that it showed `expected`, and returns what it last showed.
   * @type {(name: string, runs: number, expected: string, step: () => Promise<string>, before?: () => Promise<unknown>) => Promise<string>}
   */
  const time = async (name, runs, expected, step, before) => {
    const times = [];
    let shown = '';
    for (let run = 0; run < runs; run++) {
      await before?.();
      const began = performance.now();
      shown = await step();
      times.push(performance.now() - began);
      if (!shown.includes(expected)) throw new Error(`${tool.name}: ${name} did not show ${expected}`);
    }
    figures[`${name} (ms)`] = times.sort((a, b) => a - b)[runs >> 1];
    return shown;
  };
  const stop = async () => {
    await tool.stop();
    for (let waited = 0; processesOf(tool.mark).length && waited < 200; waited++) await sleep(50);
  };
  const book = () => tool.open(origin + PAGES[0][2]);
  const counter = () => tool.open(`${origin}/counter.html`);
  try {
    await time('Cold start to first observation of book', 5, 'Ownership', book, stop);
    // Start-up's own background work is no part of the later figures.
    await sleep(3000);
    figures['Memory on book, all processes (MB)'] = megabytes(processesOf(tool.mark));
    figures['Memory on book, daemon (MB)'] = megabytes(processesOf(tool.mark).slice(0, 1));
    await time('A command that does nothing', 7, origin, tool.nothing);
    figures['A command that does nothing (ms)'] /= IN_A_ROW;
    await time('Open and observe book', 7, 'Ownership', book, counter);
    for (const [page, expected, path] of PAGES) {
      await tool.open(origin + path);
      // These rows are of a page at rest. Those further down are of one that has changed.
      await sleep(1000);
      figures[`Observe ${page} (KB)`] =
        Buffer.byteLength(await time(`Observe ${page}`, 7, expected, tool.observe)) / 1000;
      const all = await time(`Observe all of ${page}`, 3, expected, tool.observeAll);
      figures[`Observe all of ${page} (KB)`] = Buffer.byteLength(all) / 1000;
    }
    figures['Memory after Vec, daemon (MB)'] = megabytes(processesOf(tool.mark).slice(0, 1));
    for (const [page, expected, path] of PAGES) {
      await tool.open(`${origin}${path}?changing`);
      const tick = () => sleep(TICK_MS);
      await time(`Observe ${page} after a change`, 5, expected, tool.observe, tick);
      await time(`Observe all of ${page} after a change`, 3, expected, tool.observeAll, tick);
    }
    const page = await counter();
    await time('Click, and see what changed', 11, 'Count', () => tool.click(page, 'More'));
    if (!(await tool.observe()).includes('Count 11')) throw new Error(`${tool.name} lost a click`);
  } finally {
    await stop();
  }
  return figures;
}

const scratch = mkdtempSync(join(tmpdir(), 'jawb-bench-'));
try {
  const all = tools(built, scratch);
  const results = [];
  for (const tool of all) results.push(await measure(tool));
  const [ours, ...peers] = results;
  console.log(`${cpus().length} cores, ${cpus()[0].model}\n`);
  console.log(
    `| | ${all.map(({ name }) => name).join(' | ')} | Ratio to the best peer | Target |\n|---|--:|--:|--:|--:|--:|`,
  );
  for (const [name, figure] of Object.entries(ours)) {
    // Only agent-browser pays, as jawb does, for starting a process for each command.
    const rivals = name.includes('does nothing') ? peers.slice(0, 1) : peers;
    const ratio = figure / Math.min(...rivals.map((peer) => peer[name]));
    const missed = ratio > TARGETS[name] || figure > CEILINGS[name];
    const target = TARGETS[name] ?? (CEILINGS[name] ? `${CEILINGS[name]} ${name.slice(-3, -1)}` : '');
    const cells = results.map((result) => result[name].toFixed(result[name] < 20 ? 1 : 0));
    console.log(`| ${name} | ${cells.join(' | ')} | ${ratio.toFixed(2)} | ${target}${missed ? ' missed' : ''} |`);
    if (missed) process.exitCode = 1;
  }
  const began = performance.now();
  await inARow({}, '/bin/true');
  console.log(
    `\nStarting a program that does nothing takes ${((performance.now() - began) / IN_A_ROW).toFixed(1)} ms.`,
  );
  const program = join(built, 'release/jawb');
  const saving = cli(program, setUp(program, join(scratch, 'saving')));
  if (!(await measureSaving(saving, `${origin}/signed-in.html`))) process.exitCode = 1;
  if (!(await measureMcp(program, setUp(program, join(scratch, 'mcp')), origin + PAGES[0][2]))) process.exitCode = 1;
  const places = /** @type {const} */ ([
    join(built, 'peers/node_modules'),
    join(scratch, 'chromium'),
    join(scratch, 'acceptance'),
  ]);
  if (!(await measureAcceptance(program, ...places, `${origin}/store.html`))) process.exitCode = 1;
} finally {
  server.close();
  rmSync(scratch, { recursive: true, force: true });
}
