// Highlights, by which a script gives ranges of text other colours without changing any element.

import { parseColour } from './colour.js';

/** @typedef {import('./box.js').Box} Box */
/** @typedef {import('./colour.js').Colour} Colour */
/** @typedef {import('./geometry.js').Rect} Rect */
/** @typedef {import('./scene.js').Scene} Scene */
/** @typedef {{name: string, range: Range}} NamedRange */

/**
 * The ranges of each scene. Those within one text node are listed by that node, and all others under null.
 * @type {WeakMap<Scene, Map<Node | null, NamedRange[]>>}
 */
const highlightsByScene = new WeakMap();

export const hasHighlights = () => CSS.highlights.size > 0;

/** @returns {NamedRange[]} */
function highlightedRanges() {
  const found = [];
  for (const [name, highlight] of CSS.highlights) {
    for (const given of highlight) {
      const range = new Range();
      try {
        range.setStart(given.startContainer, given.startOffset);
        range.setEnd(given.endContainer, given.endOffset);
        found.push({ name, range });
      } catch {
        // A static range that no longer fits its nodes is not drawn.
      }
    }
  }
  return found;
}

/** @param {Scene} scene @param {Text} node */
function rangesOver(scene, node) {
  let byNode = highlightsByScene.get(scene);
  if (!byNode) {
    byNode = Map.groupBy(highlightedRanges(), ({ range: { commonAncestorContainer: holder } }) =>
      holder instanceof Text ? holder : null,
    );
    highlightsByScene.set(scene, byNode);
  }
  const wider = byNode.get(null)?.filter(({ range }) => range.intersectsNode(node));
  return [...(byNode.get(node) ?? []), ...(wider ?? [])];
}

/**
 * The highlighted parts of `node`, each with its colours.
 * @param {Text} node
 * @param {Box} box Its parent's.
 */
function highlightedParts(node, box) {
  const parts = [];
  for (const [name, ranges] of Map.groupBy(rangesOver(box.scene, node), ({ name }) => name)) {
    const { color, backgroundColor } = getComputedStyle(box.element, `::highlight(${CSS.escape(name)})`);
    const fill = parseColour(backgroundColor, box.filter);
    if (color === box.style.color && !fill[3]) continue;
    const ink = parseColour(color, box.filter);
    for (const { range } of ranges) {
      const start = range.startContainer === node ? range.startOffset : 0;
      const end = range.endContainer === node ? range.endOffset : node.length;
      if (start < end) parts.push({ start, end, ink, fill });
    }
  }
  return parts;
}

/**
 * The text of `node` without the parts that a highlight makes unreadable, or null if it has no such part.
 * @param {Text} node
 * @param {Box} box Its parent's.
 * @param {(ink: Colour, fill: Colour, place: Rect) => boolean} canBeRead
 */
export function withoutPaintedOut(node, box, canBeRead) {
  if (!hasHighlights()) return null;
  const parts = highlightedParts(node, box);
  const filled = parts.filter(({ fill }) => fill[3] > 0);
  const range = new Range();
  const unreadable = parts.filter(({ start, end, ink, fill }) => {
    range.setStart(node, start);
    range.setEnd(node, end);
    const place = range.getBoundingClientRect();
    // Of highlights that overlap, one may give the letters' colour and another their background.
    const fills = filled.filter((other) => other.start < end && other.end > start).map((other) => other.fill);
    return [fill, ...fills].some((each) => !canBeRead(ink, each, place));
  });
  if (!unreadable.length) return null;
  const pieces = [];
  let next = 0;
  for (const { start, end } of unreadable.sort((a, b) => a.start - b.start)) {
    if (start > next || !pieces.length) pieces.push(node.data.slice(next, start));
    next = Math.max(next, end);
  }
  return [...pieces, node.data.slice(next)].join('…');
}
