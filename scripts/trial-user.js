// A new user for a trial: an empty home folder, and a daemon that reaches only loopback.

import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export class User {
  home = mkdtempSync(join(tmpdir(), 'jawb-trial-'));
  dataDir = join(this.home, '.local/share/jawb');
  /** @type {Record<string, string>} */
  env = { PATH: process.env.PATH ?? '', HOME: this.home, LANG: 'C.UTF-8' };

  constructor() {
    mkdirSync(this.dataDir, { recursive: true, mode: 0o700 });
    writeFileSync(join(this.dataDir, 'config.toml'), 'egress.allow = ["127.0.0.1", "localhost"]\n');
  }

  /**
   * @param {string} name A path under the home folder.
   * @param {string} text
   */
  write(name, text) {
    mkdirSync(dirname(join(this.home, name)), { recursive: true });
    writeFileSync(join(this.home, name), text);
  }

  /**
   * Runs a program in the home folder, for three minutes at most.
   * @param {string} program
   * @param {string[]} words
   * @returns {Promise<{ok: boolean, stdout: string, stderr: string}>}
   */
  run(program, ...words) {
    const options = { env: this.env, cwd: this.home, timeout: 180_000, maxBuffer: 1 << 26 };
    return new Promise((resolve) => {
      execFile(program, words, options, (error, stdout, stderr) =>
        resolve({ ok: !error, stdout, stderr }),
      ).stdin?.end();
    });
  }

  /**
   * The envelope of a command of jawb's.
   * @param {string[]} words
   */
  async jawb(...words) {
    return JSON.parse((await this.run('jawb', '--json', ...words)).stdout);
  }

  /**
   * Approves a hold through the route that `jawb confirm` uses.
   * @param {string} pending
   */
  async approve(pending) {
    const read = (/** @type {string} */ name) => readFileSync(join(this.dataDir, name), 'utf8').trim();
    const url = `${JSON.parse(read('daemon.json')).url}/v1/confirmations/${pending}`;
    const headers = { authorization: `Bearer ${read('daemon.token')}`, 'x-jawb-confirmer': read('confirm.token') };
    const { result } = /** @type {any} */ (await (await fetch(url, { headers })).json());
    await fetch(`${url}/approve`, { method: 'POST', headers, body: JSON.stringify({ digest: result.digest }) });
  }

  async end() {
    await this.jawb('daemon', 'stop');
    rmSync(this.home, { recursive: true, force: true, maxRetries: 10 });
  }
}

/**
 * Starts a server on a free port of loopback. It does not keep the trial from ending.
 * @param {import('node:http').RequestListener} listener
 * @returns {Promise<string>} Its origin.
 */
export async function serve(listener) {
  const server = createServer(listener).listen(0, '127.0.0.1').unref();
  await once(server, 'listening');
  return `http://127.0.0.1:${/** @type {import('node:net').AddressInfo} */ (server.address()).port}`;
}

/** Starts a shop whose every page is a checkout, and which counts its orders. */
export async function startShop() {
  const shop = { url: '', orders: 0 };
  shop.url = await serve((request, response) => {
    response.setHeader('content-type', 'text/html');
    if (request.method === 'POST') {
      shop.orders++;
      response.end('<h1>Thank you</h1>');
    } else {
      response.end(`<title>Checkout</title><h1>Checkout</h1><table><tr><td>Total<td>$28.50</table>
        <form method=post action=/placed><label>Deliver to <input></label><button>Place order</button></form>`);
    }
  });
  return shop;
}

/**
 * Waits up to a minute for `look` to give something.
 * @template T
 * @param {string} what
 * @param {() => T | Promise<T>} look
 */
export async function until(what, look) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(100)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`gave up waiting until ${what}`);
}
