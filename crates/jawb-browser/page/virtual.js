// How much is drawn of a grid or a list that draws only the rows near its viewport.

import { attribute, childCount, childElements, closestTo, isMatch } from './dom.js';
import { commonAncestor } from './rows.js';
import { ARIA_TABLES, TABLE_ROWS, countIn, isAriaTable, isHeaderRow } from './tables.js';
import { hiddenBox } from './visibility.js';

/** @typedef {import('./box.js').Box} Box */
/** @typedef {import('./scene.js').Scene} Scene */

/**
 * @typedef {object} DrawnPart
 * @property {string} role `grid` or `list`.
 * @property {Element} holder The element around the rows. It is inside whatever scrolls them.
 * @property {string[]} states Such as `rows 1-19 of 200`.
 */

const FEWEST_DRAWN = 3;
const MOST_DRAWN = 600;
const SPACERS = ':is(div, span, li, tr, td):not(:has(img, svg, canvas, video, iframe))';
/** A script makes room for the rows that it leaves out with a size in a `style` attribute. */
const RESERVES_ROOM = /(?:^|[\s;])(?:(?:min-)?height|padding(?:-top|-bottom)?):[^;]*\d{3}(?:\.\d+)?px/;

/**
 * Such as `rows 1-19 of 200`, or '' if all are drawn. A row that is kept for its focus, far from the others, is left out.
 * @param {string} noun
 * @param {number[]} indexes
 * @param {number} total It is -1 if the page does not say.
 * @param {number} [estimate] For then.
 */
function drawnRange(noun, indexes, total, estimate) {
  const sorted = [...new Set(indexes)].filter((index) => index > 0).sort((a, b) => a - b);
  if (!sorted.length || (total >= 0 && sorted.length >= total)) return '';
  const stretches = [...Map.groupBy(sorted, (index, place) => index - place).values()];
  const longest = stretches.reduce((best, stretch) => (stretch.length > best.length ? stretch : best));
  const drawn = longest.length > sorted.length / 2 ? longest : sorted;
  const guess = estimate ? `about ${estimate}` : 'an unknown number';
  return `${noun} ${drawn[0]}-${drawn.at(-1)} of ${total < 0 ? guess : total}`;
}

/** @type {(scene: Scene, rows: Element[]) => boolean} */
const showsAny = (scene, rows) =>
  rows.some((row) => [row, row.lastElementChild].some((part) => part && !hiddenBox(scene, scene.box(part))));

/**
 * Reads `aria-rowcount` and `aria-colcount`. Rows of headers are not counted.
 * @param {Box} box
 * @returns {DrawnPart | null}
 */
function byRowCount({ scene, element }) {
  const all = element.querySelectorAll(TABLE_ROWS);
  if (all.length > MOST_DRAWN) return null;
  const rows = [...all].filter((row) => closestTo(row, `${ARIA_TABLES}, [aria-rowcount]`) === element);
  const body = rows.filter((row) => !isHeaderRow(row) && row.checkVisibility());
  if (!showsAny(scene, body)) return null;
  const headers = new Set(rows.filter(isHeaderRow).map((row) => countIn(row, 'aria-rowindex')));
  headers.delete(0);
  const count = countIn(element, 'aria-rowcount');
  const indexes = body.map((row) => countIn(row, 'aria-rowindex') - headers.size);
  const parent = body[0].parentElement ?? element;
  const holder = body.length === 1 || body[1].parentElement === parent ? parent : body.reduce(commonAncestor);
  const total = count < 0 ? -1 : Math.max(0, count - headers.size);
  const states = [drawnRange('rows', indexes, total, count < 0 ? measure(scene.box(holder))?.total : undefined)];
  if (indexes.every((index) => index <= 0) && count > rows.length) states.push(`${body.length} rows of ${count}`);
  const columns = [...element.querySelectorAll('[aria-colindex]')].flatMap((cell) => {
    const span = Math.min(Math.max(countIn(cell, 'aria-colspan'), countIn(cell, 'colspan'), 1), 100);
    return Array.from({ length: span }, (_, offset) => countIn(cell, 'aria-colindex') + offset);
  });
  states.push(drawnRange('columns', columns, countIn(element, 'aria-colcount')));
  return { role: 'grid', holder, states: states.filter(Boolean) };
}

/** @param {Element | undefined} child The list's entry that it is or wraps, if that says how large its set is. */
const entryIn = (child) => [child, child?.firstElementChild].find((entry) => entry && attribute(entry, 'aria-setsize'));

/**
 * Reads `aria-setsize`. The entries of a tree, or of a list with groups, are of several sets and tell nothing.
 * @param {Box} box
 */
function bySetSize({ scene, element }) {
  const children = childElements(element);
  // The first child may be a spacer.
  if (!entryIn(children[1])) return '';
  const entries = [...children].flatMap((child) => entryIn(child) ?? []);
  const sets = new Set(entries.map((entry) => `${attribute(entry, 'aria-level')} ${attribute(entry, 'aria-setsize')}`));
  if (sets.size > 1 || !showsAny(scene, entries)) return '';
  const total = countIn(entries[0], 'aria-setsize');
  // The rest of the set may be in a neighbouring group.
  const list = closestTo(element, '[role=listbox], [role=menu], [role=list], [role=feed]') ?? element;
  if (total > 0 && list !== element && list.querySelectorAll('[aria-setsize]').length >= total) return '';
  const indexes = entries.map((entry) => countIn(entry, 'aria-posinset'));
  return drawnRange('rows', indexes, total);
}

/** @param {Element | null} element @returns {element is Element} */
const reservesRoom = (element) => element !== null && RESERVES_ROOM.test(attribute(element, 'style') ?? '');

/** @param {Element} element The empty boxes at its two ends that have been given a size. */
function spacersIn({ firstElementChild, lastElementChild }) {
  // A table's spacer is a row, whose size may be on its cell.
  const ends = [firstElementChild, lastElementChild].flatMap((end) =>
    end instanceof HTMLTableRowElement ? [end, end.firstElementChild] : [end],
  );
  return ends.filter(reservesRoom).filter((end) => !end.textContent.trim() && isMatch(end, SPACERS));
}

/**
 * The elements that reserve room for all the rows of `box`: itself, its wrappers, and empty spacers in or beside those.
 * @param {Box} box
 */
function roomKeepers(box) {
  const keepers = [];
  let /** @type {Box | null} */ up = box;
  for (let steps = 0; up && steps < 5; steps++, up = up.parent) {
    const { element } = up;
    // The size of a box that scrolls or cuts off its content says nothing of the rows.
    const isWindow = up.flow !== up.space && element.scrollHeight > element.clientHeight + 50;
    const found = [...spacersIn(element), ...(!isWindow && reservesRoom(element) ? [element] : [])];
    if (found.length && element.textContent.length > 1.3 * box.element.textContent.length) break;
    keepers.push(...found);
    if (isWindow) break;
  }
  return keepers;
}

/**
 * Counts the rows that would fit the room that is reserved for them.
 * @param {Box} box
 */
function measure(box) {
  const { scene, element } = box;
  const keepers = roomKeepers(box).map((keeper) => scene.rect(keeper));
  if (!keepers.length) return null;
  const rows = [...childElements(element)].filter((row) => scene.rect(row).height && /\S/.test(row.textContent));
  const rects = rows.map((row) => scene.rect(row)).sort((a, b) => a.top - b.top);
  const isStacked = rects.every((rect, i) => i === 0 || Math.abs(rect.top - rects[i - 1].bottom) <= rect.height / 2);
  const areAlike = rows.every((row) => row.localName === rows[0].localName);
  if (rows.length < FEWEST_DRAWN || !isStacked || !areAlike) return null;
  const [first, last] = [rects[0], rects[rects.length - 1]];
  const pitch = (last.top - first.top) / (rects.length - 1);
  const top = Math.min(first.top, ...keepers.map((rect) => rect.top));
  const bottom = Math.max(last.bottom, ...keepers.map((rect) => rect.bottom));
  const total = Math.round((bottom - top) / pitch);
  // The rows of a virtual list fill its window. Otherwise the room is simply empty.
  const { clip, plane } = scene.box(rows[0]).space;
  const shown = Math.min(bottom, plane.port.bottom, clip.bottom) - Math.max(top, plane.port.top, clip.top);
  const fills = shown > 0 && last.bottom - first.top >= 0.8 * shown;
  const undrawn = bottom - top - (last.bottom - first.top);
  if (!fills || pitch > shown || undrawn < Math.max(shown / 2, 2 * pitch) || !showsAny(scene, rows)) return null;
  const isEven = rects.every(({ height }) => Math.abs(height - first.height) < 1);
  const isExact = isEven && Math.abs(total * pitch - (bottom - top)) <= pitch - first.height + 2;
  return { start: Math.round((first.top - top) / pitch) + 1, count: rows.length, total, isExact };
}

/** @param {Box} box */
function byGeometry(box) {
  const measured = measure(box);
  if (!measured) return '';
  const { start, count, total, isExact } = measured;
  return `rows ${start}-${start + count - 1} of ${isExact ? '' : 'about '}${total}`;
}

/** The virtual grids and lists that one walk comes across. */
export class VirtualLists {
  /** The grids whose rows have been counted, so that each container in them need not be. @type {Set<Element>} */
  #counted = new Set();
  /** The last list's range and top. A list beside it with the same range, such as a gutter, has the same rows. */
  #lastPlace = '';

  /**
   * @param {Box} box
   * @returns {DrawnPart | null} Null unless `box` is a grid or a list that draws only some of its rows.
   */
  drawnPart(box) {
    const { element } = box;
    if (box.hidden || box.folds) return null;
    if ((box.tag === 'table' || isAriaTable(element)) && countIn(element, 'aria-rowcount')) {
      const part = byRowCount(box);
      if (part) this.#counted.add(element);
      if (part) return part.states.length ? part : null;
    }
    const count = childCount(element);
    if (count < 2 || count > MOST_DRAWN || box.display === 'inline' || box.tag === 'tr') return null;
    if (element instanceof HTMLFormElement) return null;
    const range = bySetSize(box) || (count >= FEWEST_DRAWN && byGeometry(box));
    if (!range) return null;
    const grid = closestTo(element, ARIA_TABLES) ?? (box.tag === 'tbody' ? element.parentElement : null);
    const place = `${range} ${Math.round(box.rect.top)}`;
    if (this.#counted.has(grid) || place === this.#lastPlace) return null;
    this.#lastPlace = place;
    if (grid) this.#counted.add(grid);
    return { role: grid ? 'grid' : 'list', holder: element, states: [range] };
  }
}
