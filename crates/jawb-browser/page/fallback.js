// What a canvas holds for those who cannot see it. Nobody can check that against the drawing, so it counts as hidden.

import { squeeze } from './dom.js';
import { TABLE_CELLS, TABLE_ROWS } from './tables.js';

/** The reason that it is counted and marked with. */
export const CANVAS_FALLBACK = 'canvas_fallback';

const MOST_FALLBACK_ROWS = 2000;

/**
 * The cells of each row of a canvas's fallback table. Any other fallback text is one row of one cell.
 * @param {Element} canvas
 */
export function fallbackRows(canvas) {
  const rows = [...canvas.querySelectorAll(TABLE_ROWS)].slice(0, MOST_FALLBACK_ROWS);
  const cells = rows.length ? rows.map((row) => [...row.querySelectorAll(TABLE_CELLS)]) : [[canvas]];
  return cells.map((row) => row.map((cell) => squeeze(cell.textContent))).filter((row) => row.some(Boolean));
}
