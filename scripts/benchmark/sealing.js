// The least that must be done with a download that is kept encrypted, and is also given to the caller.

import { createCipheriv, randomBytes } from 'node:crypto';
import { closeSync, openSync, readSync, rmSync, writeSync } from 'node:fs';

/**
 * Reads the file `arrived` once, and removes it.
 * @param {string} arrived
 * @param {string} kept Where its encrypted copy goes.
 * @param {string} given Where the caller's copy goes.
 */
export function keepAndGive(arrived, kept, given) {
  const cipher = createCipheriv('aes-256-gcm', randomBytes(32), randomBytes(12));
  const files = [openSync(arrived, 'r'), openSync(kept, 'w'), openSync(given, 'w')];
  const [source, encrypted, plain] = files;
  const buffer = Buffer.alloc(1 << 16);
  for (let length; (length = readSync(source, buffer));) {
    const piece = buffer.subarray(0, length);
    writeSync(encrypted, cipher.update(piece));
    writeSync(plain, piece);
  }
  for (const file of files) closeSync(file);
  rmSync(arrived);
}
