// What the MCP server adds to a call: the same observation through it and straight from the API, by turns.

import { readFileSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { cli } from './jawb.js';
import { speakMcp } from './mcp-client.js';

const RUNS = 301;
const MOST_MS = 2;

/**
 * Prints the medians, and says whether the target is met.
 * @param {string} program
 * @param {{JAWB_DATA_DIR: string}} env
 * @param {string} url
 */
export async function measureMcp(program, env, url) {
  const server = await speakMcp(program, ['mcp'], { ...env, JAWB_AGENT: 'bench' });
  try {
    await server.call('jawb_open', { url });
    const read = (/** @type {string} */ name) => readFileSync(join(env.JAWB_DATA_DIR, name), 'utf8');
    const headers = { authorization: `Bearer ${read('daemon.token')}`, 'x-jawb-agent': 'bench' };
    const [route, agent] = [`${JSON.parse(read('daemon.json')).url}/v1/observe`, new Agent({ keepAlive: true })];
    const post = () => new Promise((resolve) => request(route, { method: 'POST', headers, agent }, resolve).end());
    const ways = [() => server.call('jawb_observe', {}), async () => JSON.parse(await text(await post())).result.title];
    const times = ways.map(() => /** @type {number[]} */ ([]));
    for (let run = 0; run < RUNS; run++) {
      for (const [which, way] of ways.entries()) {
        const began = performance.now();
        if (!(await way()).includes('Ownership')) throw new Error('an observation failed');
        times[which].push(performance.now() - began);
      }
    }
    agent.destroy();
    const [through, straight] = times.map((own) => own.sort((a, b) => a - b)[RUNS >> 1]);
    const verdict = `a target of ${MOST_MS} ms more${through - straight > MOST_MS ? ': missed' : ''}`;
    console.log(
      `\nObserving book takes ${through.toFixed(1)} ms over MCP and ${straight.toFixed(1)} ms from the API, with ${verdict}.`,
    );
    return through - straight <= MOST_MS;
  } finally {
    server.close();
    await cli(program, env)('daemon', 'stop');
  }
}
