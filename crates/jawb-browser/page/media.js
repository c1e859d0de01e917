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
