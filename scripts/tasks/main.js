// Serves MiniWoB++ on loopback, and runs each solver on several seeds. The page's own reward is the judge.

import { once } from 'node:events';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { extname, join } from 'node:path';
import { cli, setUp } from '../benchmark/jawb.js';
import { Agent } from './agent.js';
import { apps } from './apps.js';
import { clicks } from './clicks.js';
import { fields } from './fields.js';

const [program, pages, seeds = '5', ...chosen] = process.argv.slice(2);
const solvers = { ...clicks, ...fields, ...apps };
/** @type {Record<string, string>} */
const TYPES = {
  '.html': 'text/html; charset=utf-8',
  '.css': 'text/css',
  '.js': 'text/javascript; charset=utf-8',
  '.svg': 'image/svg+xml',
};
/** Seeds the episode, and tells the server how it ended. The task and its time limit stay as they are. */
const JUDGE = `<script>{
  const { startEpisodeReal, endEpisode } = core;
  core.startEpisodeReal = () => (Math.seedrandom(location.search), startEpisodeReal());
  core.endEpisode = (...given) => (endEpisode(...given), fetch('/reward?' + WOB_RAW_REWARD_GLOBAL));
}</script>`;

const server = createServer((request, response) => {
  const { pathname, search } = new URL(request.url ?? '/', 'http://127.0.0.1');
  if (pathname === '/reward') server.emit('reward', Number(search.slice(1)));
  try {
    const file = pathname === '/reward' ? '' : readFileSync(join(pages, pathname));
    response.writeHead(200, { 'content-type': TYPES[extname(pathname)] ?? 'application/octet-stream' });
    response.end(pathname.endsWith('.html') ? file + JUDGE : file);
  } catch {
    response.writeHead(404).end();
  }
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const origin = `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`;
const scratch = mkdtempSync(join(tmpdir(), 'jawb-tasks-'));
const jawb = cli(program, setUp(program, join(scratch, 'data')));

/** @param {string} task @param {number} seed Why it failed, or ''. */
async function episode(task, seed) {
  const agent = new Agent(jawb);
  try {
    await agent.run('open', `${origin}/miniwob/${task}.html?${seed}`);
    const judged = once(server, 'reward');
    await agent.start();
    await solvers[task](agent);
    const [reward] = await judged;
    return reward === 1 ? '' : `reward ${reward}\n${agent.transcript}`;
  } catch (error) {
    return `${error}\n${agent.transcript}`;
  } finally {
    server.removeAllListeners('reward').removeAllListeners('error');
    await jawb('close', '--all');
  }
}

try {
  const tasks = chosen.length ? chosen : Object.keys(solvers);
  let solved = 0;
  for (const task of tasks) {
    for (let seed = 1; seed <= Number(seeds); seed++) {
      const failure = await episode(task, seed);
      if (failure) console.log(`${task}, seed ${seed}: ${failure}`);
      else solved++;
    }
  }
  const episodes = tasks.length * Number(seeds);
  console.log(`${solved} of ${episodes} episodes solved, in ${tasks.length} tasks`);
  if (solved < 0.95 * episodes) process.exitCode = 1;
} finally {
  await jawb('daemon', 'stop');
  server.close();
  rmSync(scratch, { recursive: true, force: true });
}
