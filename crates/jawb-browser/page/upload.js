// Hands files to the page. They are made in memory, from bytes that the caller sent.

import { Problem } from './dom.js';
import { announce } from './fields.js';

/** @type {{name: string, type: string, parts: Uint8Array<ArrayBuffer>[]}[]} */
let incoming = [];

/**
 * Takes part of a file.
 * @param {number} index Which file.
 * @param {number} part Which part of it.
 * @param {string} name
 * @param {string} type
 * @param {string} base64
 */
export function receiveFile(index, part, name, type, base64) {
  if (!index && !part) incoming = [];
  (incoming[index] ??= { name, type, parts: [] }).parts.push(Uint8Array.fromBase64(base64));
}

/**
 * Puts the files into a file input, or drops them on anything else.
 * @param {Element} element
 */
export function deliverFiles(element) {
  const dataTransfer = new DataTransfer();
  for (const { name, type, parts } of incoming.splice(0)) dataTransfer.items.add(new File(parts, name, { type }));
  if (element instanceof HTMLInputElement && element.type === 'file') {
    if (element.disabled) throw new Problem('disabled');
    if (dataTransfer.files.length > 1 && !element.multiple) throw new Problem('one_file');
    element.files = dataTransfer.files;
    announce(element);
    return;
  }
  /** @param {string} type A page takes a drop by cancelling these. */
  const taken = (type) =>
    !element.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true, composed: true }));
  if (!['dragenter', 'dragover', 'drop'].map(taken)[2]) throw new Problem('no_files');
}
