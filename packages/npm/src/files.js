// The daemon opens no path of a caller's, so a file travels as its bytes.

import { readFile } from 'node:fs/promises';
import { basename } from 'node:path';

/**
 * The file at `path`, for `Tab.upload`.
 * @param {string} path
 * @returns {Promise<import('./api.js').File>}
 */
export async function loadFile(path) {
  return { name: basename(path), data: await readFile(path, 'base64') };
}
