// The white space that means something: code's indentation, and the gaps inside its lines.
// While a line is gathered, such a space is held as a no-break space. Ordinary spaces can then still be merged.

/** @typedef {import('./box.js').Box} Box */

const KEPT_SPACE = '\u00a0';

/**
 * The text of `box` with the white space that a person sees.
 * @param {Box} box
 * @param {string} text
 */
export function withDrawnSpaces(box, text) {
  const isPreformatted = box.whiteSpace.startsWith('pre') || box.whiteSpace === 'break-spaces';
  if (isPreformatted && box.whiteSpace !== 'pre-line' && box.looksLikeCode) return text.replaceAll(' ', KEPT_SPACE);
  if (isPreformatted && text.includes('\n')) return text;
  // An editor draws its spaces as no-break spaces.
  if (text.includes(KEPT_SPACE) && box.looksLikeCode) return text.replace(/[^\S\u00a0]+/g, ' ');
  return text.replace(/\s+/g, ' ');
}

/** @param {string} text A finished line or lines, without blank lines around them and with the first one's indentation. */
export function tidySpaces(text) {
  const lead = text.slice(0, text.length - text.trimStart().length);
  const indent = lead.slice(lead.lastIndexOf('\n') + 1).replaceAll(' ', '');
  const body = text.trim();
  return (indent + (body.includes('\n') ? body : body.replace(/ {2,}/g, ' '))).replaceAll(KEPT_SPACE, ' ').trimEnd();
}

/** @type {(before: string, after: string) => string} The space that parts two texts, unless one of them brings its own. */
export const spaceBetween = (before, after) => (/\s/.test(before.slice(-1)) || /^\s/.test(after) ? '' : ' ');
