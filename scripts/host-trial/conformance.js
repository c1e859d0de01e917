// Runs the official conformance suite. It speaks only HTTP, so a bridge passes each message to `jawb mcp` unchanged.

import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';

import { serve } from '../trial-user.js';

/** The other scenarios test an HTTP transport, or need the suite's own tools, prompts and resources. */
const SCENARIOS = ['server-initialize', 'ping', 'tools-list'];

/** @param {import('../trial-user.js').User} user */
async function startBridge(user) {
  const server = spawn('jawb', ['mcp'], { env: user.env, stdio: ['pipe', 'pipe', 'inherit'] });
  const answers = new EventEmitter();
  createInterface(server.stdout).on('line', (line) => answers.emit(`id ${JSON.parse(line).id}`, line));
  const url = await serve(async (request, response) => {
    if (request.method !== 'POST') return void response.writeHead(405).end();
    const message = /** @type {{id?: string | number}} */ (await json(request));
    server.stdin.write(`${JSON.stringify(message)}\n`);
    if (message.id === undefined) return void response.writeHead(202).end();
    const [answer] = await once(answers, `id ${message.id}`);
    response.writeHead(200, { 'content-type': 'application/json' }).end(answer);
  });
  return { url, stop: () => server.stdin.end() };
}

/**
 * @param {import('../trial-user.js').User} user
 * @param {string} packages
 */
export async function runConformance(user, packages) {
  let passes = true;
  for (const scenario of SCENARIOS) {
    const bridge = await startBridge(user);
    const run = await user.run(
      join(packages, '.bin/conformance'),
      'server',
      '--url',
      bridge.url,
      '--scenario',
      scenario,
    );
    bridge.stop();
    console.log(`conformance ${scenario}: ${run.ok ? /Passed: .*/.exec(run.stdout)?.[0] : run.stdout + run.stderr}`);
    passes &&= run.ok;
  }
  return passes;
}
