// Finds or starts the daemon, checks that it is the daemon, and sends it commands.

/** @import { Code } from './api.js' */

import { execFile } from 'node:child_process';
import { createHash, createHmac, randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { request } from 'node:http';
import { homedir, hostname } from 'node:os';
import { join, resolve } from 'node:path';
import { json } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

import { API_LEVEL } from './commands.js';
import { JawbError } from './reply.js';

const HEALTH_TIMEOUT_MS = 3000;
/** The daemon keeps each deadline. The client gives up this much later, in case the daemon itself is stuck. */
const GRACE_MS = 10_000;
const USUAL_TIMEOUT_MS = 30_000;
const LONGEST_TIMEOUT_MS = 3_600_000;

/**
 * @typedef {object} DaemonOptions
 * @property {string} [dataDir] In place of JAWB_DATA_DIR.
 * @property {string} [daemon] In place of JAWB_DAEMON.
 * @property {string} [agent] In place of JAWB_AGENT.
 * @property {string} [key] In place of JAWB_KEY.
 */

/**
 * @param {Code} code
 * @param {string} message
 * @param {string} hint
 */
const failure = (code, message, hint) => new JawbError({ code, message, hint });

function usualDataDir() {
  if (process.platform === 'win32') return join(process.env.LOCALAPPDATA ?? '', 'jawb');
  if (process.platform === 'darwin') return join(homedir(), 'Library/Application Support/jawb');
  return join(process.env.XDG_DATA_HOME || join(homedir(), '.local/share'), 'jawb');
}

/** @param {string} url */
function loopbackOrigin(url) {
  const origin = /^(http:\/\/(?:127\.0\.0\.1|localhost|\[::1\]):\d+)\/?$/.exec(url)?.[1];
  if (origin) return origin.replace('localhost', '127.0.0.1');
  throw failure(
    'E_USAGE',
    `${JSON.stringify(url)} is not a loopback daemon address`,
    'Give it as http://127.0.0.1:PORT.',
  );
}

/**
 * A POST of `body`, or without one a GET. Node's `fetch` would give up after five minutes.
 * @param {string} url
 * @param {{body?: string, headers?: Record<string, string>, timeoutMs: number}} options
 * @returns {Promise<any>}
 */
async function exchange(url, { body, headers, timeoutMs }) {
  const options = { method: body ? 'POST' : 'GET', headers, agent: false, signal: AbortSignal.timeout(timeoutMs) };
  try {
    return await json(
      await new Promise((resolve, reject) => request(url, options, resolve).on('error', reject).end(body)),
    );
  } catch (cause) {
    const hint = 'Run `jawb daemon logs` to see why. If this was an act, it may have happened.';
    throw failure('E_DAEMON_UNAVAILABLE', `no answer from a daemon at ${new URL(url).host}: ${cause}`, hint);
  }
}

/** @param {unknown} target */
function asTarget(target) {
  if (typeof target === 'number') return { id: target };
  return typeof target === 'string' ? { text: target } : target;
}

export class Daemon {
  #dataDir;
  #url;
  #key;
  /** @type {Record<string, string>} */
  #headers;

  /** @param {DaemonOptions} options */
  constructor({ dataDir, daemon, agent, key }) {
    const { env } = process;
    this.#dataDir = resolve(dataDir || env.JAWB_DATA_DIR || usualDataDir());
    this.#url = daemon || env.JAWB_DAEMON;
    this.#key = (key || env.JAWB_KEY)?.trim();
    this.#headers = {
      'content-type': 'application/json',
      'x-jawb-client': 'jawb-node',
      'x-jawb-agent': agent || env.JAWB_AGENT || `node-${randomBytes(4).toString('hex')}`,
    };
    if (this.#key) this.#headers['x-jawb-installation'] = env.JAWB_INSTALLATION || hostname();
  }

  /**
   * @param {string} command
   * @param {{target?: unknown, timeout_ms?: number | null, await_confirm?: string}} fields
   */
  async send(command, fields) {
    if (!/^[a-z-]+(\/[a-z]+)?$/.test(command)) {
      throw failure('E_USAGE', `${JSON.stringify(command)} is no command`, 'GET /v1/openapi.json lists them.');
    }
    const { origin, token } = await this.#connect();
    const deadline = fields.timeout_ms ?? (fields.await_confirm ? LONGEST_TIMEOUT_MS : USUAL_TIMEOUT_MS);
    return await exchange(`${origin}/v1/${command}`, {
      body: JSON.stringify({ ...fields, target: asTarget(fields.target) }),
      headers: { ...this.#headers, authorization: `Bearer ${token}` },
      timeoutMs: Math.min(deadline, LONGEST_TIMEOUT_MS) + GRACE_MS,
    });
  }

  /** The daemon is challenged before every call, since its port may change hands. */
  async #connect() {
    try {
      return await this.#challenge();
    } catch (error) {
      const canStart = !this.#url && !this.#key;
      if (!canStart || !(error instanceof JawbError) || error.code === 'E_VERSION_MISMATCH') throw error;
    }
    await this.#start();
    return await this.#challenge();
  }

  /** @param {string} name */
  async #read(name) {
    try {
      return (await readFile(join(this.#dataDir, name), 'utf8')).trim();
    } catch {
      throw failure('E_DAEMON_UNAVAILABLE', `no daemon is running for ${this.#dataDir}`, 'Run `jawb daemon start`.');
    }
  }

  async #challenge() {
    const origin = loopbackOrigin(this.#url || JSON.parse(await this.#read('daemon.json')).url);
    const token = this.#key || (await this.#read('daemon.token'));
    // Of a scoped key, the daemon has only the hash.
    const shared = this.#key ? createHash('sha256').update(token).digest('hex') : token;
    const challenge = randomBytes(16).toString('hex');
    const query = this.#key ? `challenge=${challenge}&key=${shared.slice(0, 16)}` : `challenge=${challenge}`;
    const health = (await exchange(`${origin}/v1/health?${query}`, { timeoutMs: HEALTH_TIMEOUT_MS }))?.result;
    if (health?.proof !== createHmac('sha256', shared).update(challenge).digest('hex')) {
      const message = `what listens at ${origin} does not know this client's token`;
      throw failure('E_UNAUTHORIZED', message, 'Check JAWB_DATA_DIR, JAWB_DAEMON and JAWB_KEY.');
    }
    if (health.api_level < API_LEVEL) {
      const message = `the daemon has API level ${health.api_level}, and this client needs ${API_LEVEL}`;
      throw failure('E_VERSION_MISMATCH', message, 'Run `jawb daemon restart`.');
    }
    return { origin, token };
  }

  async #start() {
    const name = process.platform === 'win32' ? 'jawb.exe' : 'jawb';
    const carried = fileURLToPath(new URL(`../bin/${name}`, import.meta.url));
    const env = { ...process.env, JAWB_DATA_DIR: this.#dataDir };
    try {
      await promisify(execFile)(existsSync(carried) ? carried : name, ['daemon', 'start', '--json'], { env });
    } catch (cause) {
      const { stdout } = /** @type {{stdout?: string}} */ (cause);
      if (stdout) throw new JawbError(JSON.parse(stdout).error);
      throw failure('E_DAEMON_UNAVAILABLE', `cannot run jawb: ${cause}`, 'Install jawb again.');
    }
  }
}
