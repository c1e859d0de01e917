// The least MCP client, so that its own time is no part of a figure.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';

/**
 * Starts a server. A call gives the text of its result, and throws if that is an error.
 * @param {string} program
 * @param {string[]} args
 * @param {object} env
 * @param {string} [cwd]
 */
export async function speakMcp(program, args, env, cwd) {
  const server = spawn(program, args, { cwd, env: { ...process.env, ...env }, stdio: ['pipe', 'pipe', 'ignore'] });
  /** @type {Map<number, (reply: any) => void>} */
  const waiting = new Map();
  /** @type {(message: object) => void} */
  const send = (message) => void server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  /** @type {(method: string, params: object) => Promise<any>} */
  const request = (method, params) =>
    new Promise((resolve) => {
      waiting.set(waiting.size + 1, resolve);
      send({ id: waiting.size, method, params });
    });
  createInterface(server.stdout).on('line', (line) => {
    const reply = JSON.parse(line);
    if (!reply.method) waiting.get(reply.id)?.(reply);
  });
  const clientInfo = { name: 'bench', version: '1' };
  await request('initialize', { protocolVersion: '2025-06-18', capabilities: {}, clientInfo });
  send({ method: 'notifications/initialized' });
  return {
    /** @type {(name: string, input: object) => Promise<string>} */
    async call(name, input) {
      const { result, error } = await request('tools/call', { name, arguments: input });
      if (error || result.isError) throw new Error(JSON.stringify(error ?? result));
      return result.content.map((/** @type {{text: string}} */ part) => part.text).join('');
    },
    close() {
      server.stdin.end();
      return once(server, 'exit');
    },
  };
}
