// Where some words are drawn in an element that has more text than those, so that a press can land on them.

import { scrolls } from './box.js';
import { flatChildren, lineage, rectOf, squeeze, traverse } from './dom.js';
import { centre, hasPoint, viewportRect } from './geometry.js';
import { asPattern } from './matching.js';
import { Scene } from './scene.js';
import { sightText } from './visibility.js';

const MOST_OCCURRENCES = 20;

/**
 * The first visible occurrence of `words` in `element`, as one range for each text node.
 * It is null if there is none, or if the element has no other text.
 * @param {Element} element
 * @param {string} words
 * @returns {Range[] | null}
 */
export function rangesOfWords(element, words) {
  /** @type {{node: Text, parent: Element, start: number}[]} */
  const pieces = [];
  let text = '';
  const scene = new Scene();
  traverse(element, {
    enter: flatChildren,
    text(node, parent) {
      pieces.push({ node, parent, start: text.length });
      text += node.data;
    },
  });
  const pattern = new RegExp(squeeze(words).split(' ').map(asPattern).join('\\s*'), 'giu');
  for (const { 0: found, index } of text.matchAll(pattern).take(MOST_OCCURRENCES)) {
    if (found === text.trim()) return null;
    const end = index + found.length;
    const touched = pieces.filter(
      ({ node, start }) => start < end && start + node.length > index && /\S/.test(node.data),
    );
    if (!touched.length || touched.some(({ node, parent }) => sightText(scene, node, scene.box(parent)).hidden))
      continue;
    return touched.map(({ node, start }) => {
      const range = new Range();
      range.setStart(node, Math.max(0, index - start));
      range.setEnd(node, Math.min(node.length, end - start));
      return range;
    });
  }
  return null;
}

/**
 * Scrolls each pane around `range`, and the page, until the range is in its middle.
 * @param {Range} range
 * @param {Element} element The element that it is in.
 */
export function scrollToRange(range, element) {
  for (const up of lineage(range.startContainer.parentElement ?? element)) {
    const isPage = up === document.scrollingElement;
    const { overflowX, overflowY } = getComputedStyle(up);
    if (!isPage && !scrolls(overflowX) && !scrolls(overflowY)) continue;
    const port = isPage ? viewportRect() : rectOf(up);
    const [x, y] = centre(range.getClientRects()[0] ?? port);
    const [middleX, middleY] = centre(port);
    up.scrollBy({ left: hasPoint(port, x, middleY) ? 0 : x - middleX, top: y - middleY, behavior: 'instant' });
  }
}
