// Eight agents work in four tabs each of one saved profile. It fails on a crossed tab, a failed command or growing memory.

import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { cli, setUp } from './jawb.js';
import { megabytes } from './memory.js';

const [program, minutes = '10'] = process.argv.slice(2);
const [AGENTS, TABS] = [8, 4];
/** The most that the daemon may grow from the end of the third tenth of the run to its end. */
const MOST_GROWTH = 1.15;

/** How often each tab's page has posted. @type {Map<string, number>} */
const posted = new Map();
const server = createServer((request, response) => {
  const name = new URL(request.url ?? '/', 'http://127.0.0.1').searchParams.get('tab') ?? '';
  if (request.method === 'POST') posted.set(name, (posted.get(name) ?? 0) + 1);
  response.writeHead(200, { 'content-type': 'text/html', 'set-cookie': `${name || 'none'}=${Date.now()}` });
  response.end(`<!doctype html><h1>Tab ${name}.</h1><input id=note aria-label=Note><p id=said></p>
    <button onclick="localStorage['${name}'] = note.value; fetch('', { method: 'POST' }).then(() => said.innerText = 'Saved ' + note.value)">Save</button>`);
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`;
const scratch = mkdtempSync(join(tmpdir(), 'jawb-soak-'));
const env = setUp(program, join(scratch, 'data'));
let [commands, running] = [0, true];

/** @param {number} agent */
async function work(agent) {
  const run = cli(program, { ...env, JAWB_AGENT: `agent-${agent}` });
  /** @param {string} expected @param {string[]} args */
  const expect = async (expected, ...args) => {
    const shown = await run(...args, '--json');
    commands++;
    if (!shown.includes(expected) || !shown.includes('"warnings":[]'))
      throw new Error(`${args}: no ${expected} in ${shown}`);
    return JSON.parse(shown).result;
  };
  /** @param {string} name */
  const open = async (name) => (await expect(`Tab ${name}.`, 'open', `${origin}/?tab=${name}`)).tab;
  const tabs = [];
  for (let n = 0; n < TABS; n++) tabs.push({ name: `a${agent}t${n}`, id: await open(`a${agent}t${n}`), saves: 0 });
  let current = tabs[TABS - 1];
  for (let round = 0; running; round++) {
    const tab = tabs[round % TABS];
    await expect(`${tab.name}-${round}`, 'fill', '--text', 'Note', `${tab.name}-${round}`, '--tab', tab.id);
    await expect(`Saved ${tab.name}-${round}`, 'click', '--role', 'button', '--tab', tab.id);
    if (posted.get(tab.name) !== ++tab.saves) throw new Error(`${tab.name} did not post exactly once`);
    await expect(`Tab ${current.name}.`, round % 2 ? 'read' : 'observe');
    if (round % 5 === 0) await expect(`Tab ${tab.name}.`, 'reload', '--tab', tab.id);
    if (round % 25 === 24) {
      await expect(tab.id, 'close', '--tab', tab.id);
      [tab.id, current] = [await open(tab.name), tab];
    }
  }
}

async function watchMemory() {
  const { pid } = JSON.parse(await cli(program, env)('status', '--json')).result;
  const samples = [];
  for (let tenth = 1; tenth <= 10 && running; tenth++) {
    await sleep(Number(minutes) * 6000);
    samples.push(megabytes([pid]));
    console.log(`${tenth}/10: ${commands} commands, daemon ${samples[tenth - 1].toFixed(1)} MB`);
  }
  running = false;
  if (samples[9] > MOST_GROWTH * samples[2]) throw new Error('the daemon has grown');
}

try {
  await Promise.all([watchMemory(), ...Array.from({ length: AGENTS }, (_, agent) => work(agent))]);
  console.log(`${commands} commands: none failed, and none met another agent's tab.`);
} finally {
  running = false;
  await cli(program, env)('daemon', 'stop');
  server.close();
  rmSync(scratch, { recursive: true, force: true });
}
