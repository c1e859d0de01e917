// The daemon opens no path of a caller's, so a file travels as its bytes.

import { readFile, readdir } from 'node:fs/promises';
import { basename, join } from 'node:path';

/**
 * The file at `path`, for `Tab.upload`.
 * @param {string} path
 * @returns {Promise<import('./api.js').File>}
 */
export async function loadFile(path) {
  return { name: basename(path), data: await readFile(path, 'base64') };
}

/**
 * The files of `folder`, for `Client.openFiles`. Hidden files and links are left out.
 * @param {string} folder
 * @returns {Promise<Record<string, string>>}
 */
export async function loadFolder(folder) {
  const files = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (entry.name.startsWith('.')) continue;
    if (entry.isFile()) files.push([entry.name, await readFile(join(folder, entry.name), 'base64')]);
    if (!entry.isDirectory()) continue;
    for (const [path, data] of Object.entries(await loadFolder(join(folder, entry.name)))) {
      files.push([`${entry.name}/${path}`, data]);
    }
  }
  return Object.fromEntries(files);
}
