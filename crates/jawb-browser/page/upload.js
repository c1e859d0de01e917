// Hands files to the page. They are made in memory, from bytes that the caller sent.

import { after } from './changes.js';
import { Problem, closestTo, isMatch, lineage, shadowOf } from './dom.js';

/** How many levels above its label or button an uploader may keep its input. */
const UPLOADER_LEVELS = 7;
const FOLDER_MS = 10_000;

/** @type {{name: string, type: string, parts: Uint8Array<ArrayBuffer>[]}[]} */
let incomingFiles = [];

/** `chooser` is the input whose chooser the upload's click opened. `folderInput` is the one that awaits a folder. */
export const uploading = {
  /** @type {Element | undefined} */
  chooser: undefined,
  /** @type {HTMLInputElement | undefined} */
  folderInput: undefined,
  folderArrived: Promise.resolve(false),
};

/** @param {unknown} element @returns {element is HTMLInputElement} */
const isFileInput = (element) => element instanceof HTMLInputElement && element.type === 'file';

/**
 * The file inputs in `element`. An uploader may have one for files and one for folders, and then only one fits.
 * @param {Element} element
 * @param {boolean} isFolder
 */
function fileInputsIn(element, isFolder) {
  const roots = [element, shadowOf(element) ?? []].flat();
  const inputs = roots.flatMap((root) => [...root.querySelectorAll('input')]).filter(isFileInput);
  return inputs.length > 1 ? inputs.filter((input) => input.webkitdirectory === isFolder) : inputs;
}

/**
 * The file input that `element` stands for: itself, the one that it labels, or the only one in it.
 * @param {Element} element
 * @param {boolean} isFolder
 */
export function fileInputFor(element, isFolder) {
  const named = [element, closestTo(element, 'label')?.control].find(isFileInput);
  const inner = fileInputsIn(element, isFolder);
  return named ?? (inner.length === 1 ? inner[0] : undefined);
}

/**
 * The only file input of the uploader that `element` is a part of. An uploader has no fields of other kinds.
 * @param {Element} element
 * @param {boolean} isFolder
 */
function fileInputBeside(element, isFolder) {
  for (const up of lineage(element).take(UPLOADER_LEVELS)) {
    const hasOtherField = up.querySelector('input:not([type=file], [type=hidden], [type=button]), select, textarea');
    if (hasOtherField || isMatch(up, 'body, main')) break;
    const inputs = fileInputsIn(up, isFolder);
    if (inputs.length) return inputs.length === 1 ? inputs[0] : undefined;
  }
  const neighbours = [element.previousElementSibling, element.nextElementSibling].filter(isFileInput);
  return neighbours.length === 1 ? neighbours[0] : undefined;
}

/**
 * Takes part of a file.
 * @param {number} index Which file.
 * @param {number} part Which part of it.
 * @param {string} name
 * @param {string} type
 * @param {string} base64
 */
export function receiveFile(index, part, name, type, base64) {
  if (!index && !part) incomingFiles = [];
  (incomingFiles[index] ??= { name, type, parts: [] }).parts.push(Uint8Array.fromBase64(base64));
}

/**
 * Sends one event of a drag, and tells how the page took it. A page takes such an event by cancelling it. Many pages
 * cancel them all at the top of the document, only so that a stray drop does not open the file.
 * @param {Element} element
 * @param {string} type
 * @param {DataTransfer} dataTransfer
 * @returns {'zone' | 'page' | null}
 */
function sendDragEvent(element, type, dataTransfer) {
  const event = new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true, composed: true });
  const outermost = lineage(element).find((up) => up.parentElement === document.body);
  let isUntakenAtTop = false;
  const note = () => (isUntakenAtTop = !event.defaultPrevented);
  outermost?.addEventListener(type, note);
  element.dispatchEvent(event);
  outermost?.removeEventListener(type, note);
  if (!event.defaultPrevented) return null;
  return isUntakenAtTop ? 'page' : 'zone';
}

/** @param {HTMLInputElement} input @param {FileList} files */
function setFiles(input, files) {
  if (isMatch(input, ':disabled')) throw new Problem('disabled');
  if (files.length > 1 && !input.multiple) throw new Problem('one_file');
  input.files = files;
  input.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  input.dispatchEvent(new Event('change', { bubbles: true }));
}

/**
 * Gives the files to the input whose chooser is open. Without one, they go to the target.
 * @param {() => Element} findTarget A page may remove the target once its chooser has opened.
 */
export function deliverFiles(findTarget) {
  const dataTransfer = new DataTransfer();
  for (const { name, type, parts } of incomingFiles.splice(0)) dataTransfer.items.add(new File(parts, name, { type }));
  const element = uploading.chooser ?? findTarget();
  if (isFileInput(element)) return setFiles(element, dataTransfer.files);
  const isZone = ['dragenter', 'dragover'].map((type) => sendDragEvent(element, type, dataTransfer)).includes('zone');
  const beside = isZone ? undefined : fileInputBeside(element, false);
  if (beside) {
    sendDragEvent(element, 'dragleave', dataTransfer);
    return setFiles(beside, dataTransfer.files);
  }
  if (!sendDragEvent(element, 'drop', dataTransfer)) throw new Problem('no_files');
}

/**
 * Finds the input that the daemon will give a folder to, and says whether there is one.
 * @param {() => Element} findTarget
 */
export function expectFolder(findTarget) {
  const element = uploading.chooser ?? findTarget();
  const input = isFileInput(element) ? element : fileInputBeside(element, true);
  if (!input?.webkitdirectory) return false;
  if (isMatch(input, ':disabled')) throw new Problem('disabled');
  const arrived = new Promise((resolve) => {
    for (const type of ['input', 'change']) input.addEventListener(type, () => resolve(true), { once: true });
  });
  uploading.folderInput = input;
  uploading.folderArrived = Promise.race([arrived, after(FOLDER_MS).then(() => false)]);
  return true;
}
