// One daemon with one tab, for a whole trial.

import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setUp } from '../benchmark/jawb.js';

/**
 * @typedef {{code: string, message: string}} Notice
 * @typedef {{ok: boolean, result?: any, error?: Notice, warnings: Notice[]}} Envelope
 */

export class Jawb {
  /** The working directory of the commands. */
  folder = mkdtempSync(join(tmpdir(), 'jawb-gallery-'));
  #env = { ...process.env, ...setUp('jawb', join(this.folder, 'data')) };
  #tab = '';

  /** What a command prints, whether it fails or not. @param {string[]} args @returns {Promise<string>} */
  text(...args) {
    const options = { env: this.#env, cwd: this.folder, maxBuffer: 1 << 26 };
    return new Promise((resolve) => execFile('jawb', args, options, (_, stdout, stderr) => resolve(stdout || stderr)));
  }

  /** @param {string[]} args @returns {Promise<Envelope>} */
  async envelope(...args) {
    return JSON.parse(await this.text('--json', ...args));
  }

  /** The result of a command that must succeed. @param {string[]} args */
  async result(...args) {
    const { result, error } = await this.envelope(...args);
    if (error) throw new Error(`${args[0]} failed with ${error.code}: ${error.message}`);
    return result;
  }

  /** @param {string} url */
  async open(url) {
    if (!this.#tab) {
      await this.result('open', 'about:blank');
      this.#tab = /t_[0-9a-f]+/.exec(await this.text('tabs'))?.[0] ?? '';
    }
    await this.result('open', '--tab', this.#tab, url);
  }

  async stop() {
    await this.text('daemon', 'stop');
    rmSync(this.folder, { recursive: true, force: true });
  }
}
