// What every measure runs on: a loopback server for the saved pages, a jawb with one tab, and a second Chromium.

// Playwright's types are written in terms of the DOM's.
/// <reference lib="dom" />

import { once } from 'node:events';
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { cli, setUp } from '../benchmark/jawb.js';

/** @typedef {{ok: boolean, result: any, error: {code: string, message: string, details?: {reason?: string}}}} Envelope */

/** The saved pages refer to real hosts. This keeps them from loading or running anything. */
const CONTENT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; form-action 'none'";

const CHROMIUM_NAMES = ['chromium', 'chromium-browser', 'google-chrome-stable', 'google-chrome'];
const ONLY_LOOPBACK = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--disable-background-networking'];
const JAWB_VIEWPORT = { width: 1280, height: 800 };

function findChromium() {
  const folders = (process.env.PATH ?? '').split(delimiter);
  const paths = CHROMIUM_NAMES.flatMap((name) => folders.map((folder) => join(folder, name)));
  return process.env.JAWB_CHROME || paths.find((path) => existsSync(path));
}

export class Harness {
  #scratch = mkdtempSync(join(tmpdir(), 'jawb-figures-'));
  #jawb = cli('jawb', setUp('jawb', join(this.#scratch, 'data')));
  /** @type {string | undefined} */
  #tab;
  /** @type {import('playwright-core').Browser | undefined} */
  #browser;
  /** @type {import('playwright-core').Page | undefined} */
  #page;
  /** @type {Map<string, string>} */
  #served = new Map();
  #server = createServer((request, response) => {
    const html = this.#served.get(request.url ?? '');
    response.writeHead(html === undefined ? 404 : 200, {
      'content-type': 'text/html; charset=utf-8',
      'content-security-policy': CONTENT_POLICY,
    });
    response.end(html);
  });

  /** @param {string} html Serves it, and gives its address. */
  async serve(html) {
    if (!this.#server.listening) await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    const path = `/${this.#served.size}`;
    this.#served.set(path, html);
    const { port } = /** @type {import('node:net').AddressInfo} */ (this.#server.address());
    return `http://127.0.0.1:${port}${path}`;
  }

  /**
   * Runs a command of jawb that may fail.
   * @param {string[]} words
   * @returns {Promise<Envelope>}
   */
  async attempt(...words) {
    const printed = await this.#jawb('--json', ...words).catch((failure) => {
      if (!failure.stdout) throw failure;
      return failure.stdout;
    });
    return JSON.parse(printed);
  }

  /** @param {string[]} words Runs a command of jawb that must succeed, and gives its result. */
  async run(...words) {
    const { ok, result, error } = await this.attempt(...words);
    if (!ok) throw new Error(`jawb ${words.join(' ')} failed with ${error.code}: ${error.message}`);
    return result;
  }

  /** @param {string} url Loads it in jawb's one tab. */
  async openInJawb(url) {
    const opened = await this.run('open', url, ...(this.#tab ? ['--tab', this.#tab] : []));
    this.#tab = opened.tab;
  }

  /** @param {string} url Loads it in the one tab of a Chromium that the script itself drives. */
  async openInChromium(url) {
    this.#browser ??= await chromium.launch({ executablePath: findChromium(), args: ONLY_LOOPBACK });
    this.#page ??= await this.#browser.newPage({ viewport: JAWB_VIEWPORT });
    await this.#page.goto(url);
    return this.#page;
  }

  async close() {
    await this.#browser?.close();
    await this.#jawb('daemon', 'stop');
    this.#server.close();
    rmSync(this.#scratch, { recursive: true, force: true });
  }
}
