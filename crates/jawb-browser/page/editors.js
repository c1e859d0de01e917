// Gives an editor text, and asks it for its text, through the events of the clipboard. The system's clipboard is not used.

import { focusedElement } from './dom.js';

/** @param {string} type @param {DataTransfer} clipboardData Sends it to what has the focus, and says whether the page took it. */
function sendClipboardEvent(type, clipboardData) {
  const event = new ClipboardEvent(type, { clipboardData, bubbles: true, cancelable: true, composed: true });
  return !(focusedElement() ?? document.documentElement).dispatchEvent(event);
}

/** @param {string} text Offers it as a paste. If the page does not take that, the browser has to insert the text. */
export function offerPaste(text) {
  const data = new DataTransfer();
  data.setData('text/plain', text);
  return sendClipboardEvent('paste', data);
}

/** The selection as an editor would copy it, with the lines that it has not drawn; or null if it leaves copying to the browser. */
export function copiedSelection() {
  const data = new DataTransfer();
  sendClipboardEvent('copy', data);
  return data.types.includes('text/plain') ? data.getData('text/plain') : null;
}
