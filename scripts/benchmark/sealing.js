// The least that any tool does with a download if it keeps that encrypted, and also gives it to the caller.

import { createCipheriv, createDecipheriv, randomBytes } from 'node:crypto';
import { closeSync, openSync, readSync, rmSync, writeSync } from 'node:fs';

/** @param {string} from @param {string} to @param {{update(piece: Buffer): Buffer}} cipher */
function copyThrough(from, to, cipher) {
  const [source, target] = [openSync(from, 'r'), openSync(to, 'w')];
  const piece = Buffer.alloc(1 << 16);
  for (let length; (length = readSync(source, piece));) writeSync(target, cipher.update(piece.subarray(0, length)));
  closeSync(source);
  closeSync(target);
}

/** Encrypts the file `arrived` as `kept`, removes it, and decrypts it as `given`. @param {string} arrived @param {string} kept @param {string} given */
export function sealAndOpen(arrived, kept, given) {
  const [key, nonce] = [randomBytes(32), randomBytes(12)];
  copyThrough(arrived, kept, createCipheriv('aes-256-gcm', key, nonce));
  rmSync(arrived);
  copyThrough(kept, given, createDecipheriv('aes-256-gcm', key, nonce));
}
