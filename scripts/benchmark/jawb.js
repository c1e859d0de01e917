// A jawb of the scripts' own: it saves its profile, and reaches nothing but loopback.

import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** @type {(program: string, env: object) => (...args: string[]) => Promise<string>} */
export const cli =
  (program, env) =>
  async (...args) =>
    (await promisify(execFile)(program, args, { env: { ...process.env, ...env }, maxBuffer: 1 << 26 })).stdout;

/** How many runs of a very short command are timed together. */
export const IN_A_ROW = 100;

/**
 * Runs a command that often from one shell. Node.js takes longer to start a process than such a command takes.
 * @type {(env: object, ...command: string[]) => Promise<string>}
 */
export const inARow = (env, ...command) =>
  cli('sh', env)('-ec', `for run in $(seq ${IN_A_ROW}); do "$@"; done`, 'sh', ...command);

/** @param {string} data */
export const environmentOf = (data) => ({ JAWB_DATA_DIR: data, JAWB_VAULT_KEYFILE: `${data}.key` });

/** Makes the data directory and its keyfile, and returns their variables. @param {string} program @param {string} data */
export function setUp(program, data) {
  const env = environmentOf(data);
  mkdirSync(data);
  writeFileSync(join(data, 'config.toml'), 'egress.allow = ["127.0.0.1"]\n');
  execFileSync(program, ['setup', 'keyfile', env.JAWB_VAULT_KEYFILE], { env: { ...process.env, ...env } });
  return env;
}
