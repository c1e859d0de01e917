// Pictures, sounds and films, and saving what only the page can fetch.

import { Problem, shorten } from './dom.js';
import { nameOf } from './names.js';
import { Scene } from './scene.js';

/** @param {Element} element */
export function mediumOf(element) {
  const label = shorten(nameOf(new Scene(), element, 'img').label, 80);
  if (element instanceof HTMLImageElement) {
    const { currentSrc, src, naturalWidth, naturalHeight } = element;
    return { kind: 'image', label, url: currentSrc || src, width: naturalWidth, height: naturalHeight };
  }
  if (!(element instanceof HTMLMediaElement)) throw new Problem('no_medium');
  const url = element.currentSrc || element.src || (element.querySelector('source')?.src ?? '');
  const film = element instanceof HTMLVideoElement ? element : null;
  return { kind: element.localName, label, url, width: film?.videoWidth ?? 0, height: film?.videoHeight ?? 0 };
}

/** @param {string} [href] Of this origin, or a `data:` or `blob:` address. Without one, this document. */
export function save(href = document.URL) {
  Object.assign(document.createElementNS('http://www.w3.org/1999/xhtml', 'a'), { href, download: '' }).click();
}

/** @param {Blob} blob */
function saveBlob(blob) {
  const href = URL.createObjectURL(blob);
  save(href);
  URL.revokeObjectURL(href);
}

/**
 * Saves a picture whose address is a blob's, which may have been revoked. Says whether the bytes are the original ones.
 * @param {Element} element
 * @param {[type: string, base64: string] | null} cached The picture's file, if the browser still holds it.
 */
export async function savePicture(element, cached) {
  const picture = /** @type {HTMLImageElement} */ (element);
  const original = cached
    ? new Blob([Uint8Array.fromBase64(cached[1])], { type: cached[0] })
    : await fetch(picture.currentSrc).then(
        (response) => response.blob(),
        () => null,
      );
  if (original) {
    saveBlob(original);
    return true;
  }
  if (!picture.naturalWidth) throw new Problem('no_medium');
  const canvas = new OffscreenCanvas(picture.naturalWidth, picture.naturalHeight);
  canvas.getContext('2d')?.drawImage(picture, 0, 0);
  saveBlob(await canvas.convertToBlob());
  return false;
}

/** @param {NavigateEvent} event */
function saveInsteadOfShowing(event) {
  if (!event.destination.url.startsWith('blob:') || event.downloadRequest !== null || !event.cancelable) return;
  event.preventDefault();
  save(event.destination.url);
}

/** @param {boolean} on Saves a blob that this frame is about to go to. The blob would end with this document. */
export function saveBlobPages(on) {
  if (on) navigation.addEventListener('navigate', saveInsteadOfShowing);
  else navigation.removeEventListener('navigate', saveInsteadOfShowing);
}
