// What a widget draws in place of its input's value.

import { hangsOutside } from './bare-selects.js';
import { parseColour } from './colour.js';
import { attribute, flatChildren, isMatch, lineage, squeeze, traverse } from './dom.js';
import { clamp, encloses } from './geometry.js';
import { sightText } from './visibility.js';

/** @typedef {import('./scene.js').Scene} Scene */

/**
 * One text node that a person can see.
 * @typedef {object} Piece
 * @property {string} text What can be read of it.
 * @property {string} whole All of it, with what an edge cuts off. This is for comparing, and is never shown.
 * @property {Element} element
 * @property {import('./geometry.js').Rect} line Its first line.
 */

export const POPUP = '[role=listbox], [role=menu], [role=tree], [role=dialog], [role=option]';

/**
 * The text that can be seen in `root`, outside the elements that `isSkipped` picks.
 * @param {Scene} scene
 * @param {Element} root
 * @param {(element: Element) => boolean} isSkipped
 */
export function piecesIn(scene, root, isSkipped) {
  /** @type {Piece[]} */
  const pieces = [];
  traverse(root, {
    enter: (element) =>
      scene.box(element).hidden || (element !== root && isSkipped(element)) ? null : flatChildren(element),
    text(node, element) {
      if (!node.data.trim()) return;
      const { hidden, text, lines } = sightText(scene, node, scene.box(element));
      if (!hidden) pieces.push({ text, whole: node.data, element, line: lines[0] });
    },
  });
  return pieces;
}

/**
 * Whether `piece` only prompts for a value. Some libraries give the value and the prompt one class, so its colour counts too.
 * @param {Scene} scene
 * @param {Piece} piece
 */
export function isPrompt(scene, { element }) {
  const around = lineage(element).take(3).toArray();
  if (around.some((up) => isMatch(up, '[data-placeholder=""], [data-placeholder=true]'))) return true;
  const isCalledSo = around.some((up) => /placeholder/i.test(`${attribute(up, 'class')} ${attribute(up, 'id')}`));
  const box = scene.box(element);
  const [red, green, blue, alpha] = parseColour(box.style.color);
  const lightness = (red + green + blue) / 3;
  return isCalledSo && (alpha * box.opacity < 0.7 || (lightness > 108 && lightness < 205));
}

/** @param {Piece[]} pieces Joins the text nodes of one element, and parts those of different ones by commas. */
function listed(pieces) {
  const groups = [...Map.groupBy(pieces, ({ element }) => element).values()];
  const texts = groups.map((group) => squeeze(group.map(({ text }) => text).join('')));
  return texts.filter((text) => /[\p{L}\p{N}]/u.test(text)).join(', ');
}

/** @param {Scene} scene @param {Element} element Whether its letters are the name of an icon, which its font draws in their place. */
const isLigature = (scene, element) => /icon|symbols/i.test(scene.box(element).style.fontFamily.split(',')[0]);

/**
 * The choices that the shell of a select shows, and its prompt.
 * @param {Scene} scene
 * @param {Element} shell
 * @param {string} name The select's name, which a floating label may show inside the shell.
 */
export function choicesIn(scene, shell, name = '') {
  /** @param {Element} part Some libraries give the chips inside the box the roles of a list. */
  const isPopup = (part) =>
    (isMatch(part, POPUP) || hangsOutside(scene.box(part))) && !encloses(scene.rect(shell), scene.rect(part), 1);
  const pieces = piecesIn(
    scene,
    shell,
    (part) => isMatch(part, 'label, button, kbd') || isPopup(part) || isLigature(scene, part),
  ).filter(({ whole }) => squeeze(whole) !== name);
  const prompts = pieces.filter((piece) => isPrompt(scene, piece));
  return { value: listed(pieces.filter((piece) => !prompts.includes(piece))), prompt: listed(prompts) };
}

/**
 * The lines that an editor has drawn, in their order on screen, with their indentation and without their numbers.
 * @param {Scene} scene
 * @param {Element} shell
 */
export function linesIn(scene, shell) {
  const editor = scene.rect(shell);
  /** @param {Element} element */
  const isGutter = (element) => {
    const { right, height } = scene.rect(element);
    return (
      height > editor.height / 2 &&
      right < editor.left + Math.min(120, editor.width / 3) &&
      /^[\d\s]*$/.test(element.textContent)
    );
  };
  /** @type {Map<number, {left: number, bottom: number, text: string}[]>} */
  const rows = new Map();
  const range = new Range();
  let gutterEnd = -Infinity;
  traverse(shell, {
    enter(element) {
      if (scene.box(element).hidden || isMatch(element, POPUP)) return null;
      if (!isGutter(element)) return flatChildren(element);
      if (/\d/.test(element.textContent)) gutterEnd = Math.max(gutterEnd, scene.rect(element).right);
      return null;
    },
    text(node, parent) {
      const box = scene.box(parent);
      const isBlank = !/\S/.test(node.data);
      // Spaces that the page's markup only happens to have are not drawn.
      if (isBlank && !node.data.includes('\u00a0') && !box.style.whiteSpace.startsWith('pre')) return;
      const sighting = isBlank ? null : sightText(scene, node, box);
      range.selectNodeContents(node);
      const [line] = range.getClientRects();
      // A line that sticks to the top has its number over the gutter, and not in it.
      if (!line || sighting?.hidden || (line.right <= gutterEnd && /^\d+$/.test(node.data))) return;
      const top = [...rows.keys()].find((known) => Math.abs(known - line.top) < line.height / 2) ?? line.top;
      rows.set(top, [
        ...(rows.get(top) ?? []),
        { left: line.left, bottom: line.bottom, text: sighting?.text ?? node.data },
      ]);
    },
  });
  const tops = [...rows.keys()].sort((a, b) => a - b);
  const lineHeight = Math.min(...tops.slice(1).map((top, i) => top - tops[i]));
  const lines = tops.map((top, i) => {
    // A line may be taller than the others, as a heading in Markdown is.
    const above = Math.max(...(rows.get(tops[i - 1]) ?? [{ bottom: top }]).map(({ bottom }) => bottom));
    const blanks = clamp(Math.floor((top - above) / lineHeight + 0.25), 0, 20);
    const parts = rows.get(top)?.sort((a, b) => a.left - b.left) ?? [];
    return '\n'.repeat(blanks) + parts.map(({ text }) => text).join('');
  });
  return lines.join('\n').replaceAll('\u00a0', ' ').trimEnd();
}
