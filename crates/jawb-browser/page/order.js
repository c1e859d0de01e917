// The order in which a person reads an element's children, where that differs from their order in the document.

import { previousSibling } from './dom.js';

/** @typedef {import('./box.js').Box} Box */
/** @typedef {import('./geometry.js').Rect} Rect */

/**
 * Siblings that move together: one block, or a stretch of inline content. What is not drawn stays behind its neighbour.
 * @typedef {object} Piece
 * @property {Node[]} nodes
 * @property {Box | null} block
 * @property {Rect | null} rect It is null if the piece keeps its place whatever lies around it.
 */

/** A box that is taller than this is a column or a picture, and no part of a line. */
const TALLEST_LINE = 80;
const MOST_TO_ORDER = 1000;

const pieceRange = new Range();

/** @param {Box} box Whether the page says where it goes, so that it may lie anywhere among its siblings. */
const isPlaced = (box) => box.position === 'absolute' || box.moved;

/** @param {Box} box */
export const isFloated = (box) => !/^(inline|table-|contents)/.test(box.display) && box.style.float !== 'none';

/** @param {Box} box Whether its place in the order depends on its content. */
export const isOrderedByContent = (box) => Boolean(box.parent?.ordersByContent) && box.rect.height <= TALLEST_LINE;

/**
 * The box of a child that is drawn. A child that the scene has not looked at lies outside the part that is walked.
 * @param {Box} parent
 * @param {Node} node
 */
function drawnBox({ scene }, node) {
  const box = node instanceof Element ? scene.knownBox(node) : undefined;
  return box && !box.hidden ? box : null;
}

/**
 * @param {Box} parent
 * @param {Node[]} children
 */
function piecesOf(parent, children) {
  /** @type {Piece[]} */
  const pieces = [];
  let isInLine = false;
  for (const node of children) {
    const box = drawnBox(parent, node);
    const isInline = box ? box.display.startsWith('inline') : node instanceof Text && /\S/.test(node.data);
    const last = pieces.at(-1);
    // A piece that went on past what the walk skips would be measured with all of that.
    const followsGap = node.parentNode === parent.element && previousSibling(node) !== last?.nodes.at(-1);
    if (last && !followsGap && ((!box && !isInline) || (isInline && isInLine && box?.tag !== 'br'))) {
      last.nodes.push(node);
      continue;
    }
    pieces.push({ nodes: [node], block: isInline ? null : box, rect: null });
    isInLine = isInline && box?.tag !== 'br';
  }
  return pieces;
}

/**
 * @param {Piece} piece
 * @param {boolean} besideFloats A block reaches under a float, so only its content tells where it is read.
 * @returns {Rect | null}
 */
function rectOfPiece({ nodes, block }, besideFloats) {
  if (block) {
    // Where these lie depends on how far the page is scrolled.
    if (block.position === 'fixed' || block.position === 'sticky') return null;
    if (!besideFloats || block.rect.height > TALLEST_LINE || isFloated(block) || isPlaced(block)) return block.rect;
    pieceRange.selectNodeContents(block.element);
  } else {
    pieceRange.setStartBefore(nodes[0]);
    pieceRange.setEndAfter(nodes[nodes.length - 1]);
  }
  return pieceRange.getBoundingClientRect();
}

/** @type {(a: Rect, b: Rect) => boolean} */
function shareLine(a, b) {
  if (Math.abs(a.top - b.top) < 2 && Math.abs(a.bottom - b.bottom) < 2) return true;
  const heights = [a.bottom - a.top, b.bottom - b.top];
  const shared = Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top);
  return Math.max(...heights) <= TALLEST_LINE && shared > Math.min(...heights) / 2;
}

/** @param {Box} box Whether it is a grid that the page fills column by column. */
const fillsColumns = (box) => box.display.endsWith('grid') && box.style.gridAutoFlow.startsWith('column');

/** @param {Piece[]} cells Whether they are single lines, and the last is a figure that belongs with the words beside it. */
function pairsFigures(cells) {
  const blocks = cells.flatMap(({ block }) => block ?? []);
  const lastText = blocks.at(-1)?.element.textContent ?? '';
  const isFigure = /\d/.test(lastText) && !/\p{L}{4}/u.test(lastText);
  return isFigure && blocks.every(({ rect }) => rect.height <= TALLEST_LINE);
}

/**
 * Moves each piece in front of those that it plainly precedes: on their line, or above them in their column. Any other
 * pair keeps the document's order, so that the lines of two columns are never mixed.
 * @param {Box} parent
 * @param {Piece[]} pieces
 * @param {boolean} besideFloats
 */
function sortByPlace(parent, pieces, besideFloats) {
  if (parent.style.writingMode !== 'horizontal-tb') return pieces;
  const isRightToLeft = parent.style.direction === 'rtl';
  const isGrid = parent.display.endsWith('grid');
  const isTableLike = fillsColumns(parent) && pairsFigures(pieces);
  /** @type {(piece: Piece, other: Piece) => boolean} */
  const precedes = ({ rect: a, block }, { rect: b, block: otherBlock }) => {
    if (!a || !b) return false;
    if (shareLine(a, b)) return isRightToLeft ? a.left >= b.right - 2 : a.right <= b.left + 2;
    if (isTableLike) return a.bottom <= b.top + 2;
    const mayRise = isGrid || [block, otherBlock].some((box) => box && isPlaced(box));
    return mayRise && a.bottom <= b.top + 2 && Math.max(a.left, b.left) < Math.min(a.right, b.right);
  };
  /** @type {Piece[]} */
  const sorted = [];
  for (const piece of pieces) {
    const rect = rectOfPiece(piece, besideFloats);
    if (!rect || rect.right - rect.left < 1 || rect.bottom - rect.top < 2) continue;
    piece.rect = rect;
    let place = sorted.length;
    while (place > 0 && precedes(piece, sorted[place - 1])) place--;
    sorted.splice(place, 0, piece);
  }
  let next = 0;
  return pieces.map((piece) => (piece.rect ? sorted[next++] : piece));
}

/**
 * Applies `order` and the reversed directions of a flex container.
 * @param {Box} parent
 * @param {Node[]} children
 * @param {Box[]} boxes
 */
function inFlexOrder(parent, children, boxes) {
  const { flexDirection } = parent.style;
  const hasOrder = boxes.some(({ style }) => style.order !== '0');
  if (!hasOrder && !flexDirection.endsWith('reverse')) return children;
  /** @param {Piece} piece */
  const orderOf = ({ block }) => Number(block?.style.order ?? 0);
  let pieces = piecesOf(parent, children).sort((a, b) => orderOf(a) - orderOf(b));
  // A reversed row that wraps turns each of its lines round, and keeps the order of the lines.
  if (flexDirection === 'row-reverse' && parent.style.flexWrap === 'wrap') pieces = sortByPlace(parent, pieces, false);
  else if (flexDirection.endsWith('reverse')) pieces.reverse();
  return pieces.flatMap(({ nodes }) => nodes);
}

/**
 * @param {Box} parent
 * @param {Node[]} children
 * @returns {Node[]}
 */
export function inScreenOrder(parent, children) {
  if (children.length < 2 || parent.hidden || parent.folds || parent.element instanceof SVGElement) return children;
  /** @type {Box[]} */
  const boxes = [];
  for (const node of children) {
    const box = drawnBox(parent, node);
    if (box) boxes.push(box);
  }
  if (!boxes.length) return children;
  const isFlex = parent.display.endsWith('flex');
  const isGrid = parent.display.endsWith('grid');
  const ordered = isFlex ? inFlexOrder(parent, children, boxes) : children;
  if (ordered !== children || boxes.length > MOST_TO_ORDER) return ordered;
  const hasFloats = !isFlex && !isGrid && boxes.some(isFloated);
  parent.ordersByContent = hasFloats || fillsColumns(parent);
  if (!isGrid && !hasFloats && !boxes.some(isPlaced)) return children;
  return sortByPlace(parent, piecesOf(parent, children), hasFloats).flatMap(({ nodes }) => nodes);
}
