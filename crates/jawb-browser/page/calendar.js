// Reads a calendar as a person does: a run of days from 1 to the month's end, under the month's name and its year.

import { attribute, exceeds, holds, lineage } from './dom.js';
import { piecesIn } from './shown.js';

/** @typedef {import('./scene.js').Scene} Scene */

/**
 * One month as it is drawn.
 * @typedef {object} Month
 * @property {number} index The year times 12, plus the month from 0.
 * @property {Element[]} days
 * @property {Element} panel The box that has the days and their heading.
 */

const LANGUAGES = 'en de fr es it pt nl sv da nb fi pl cs hu ro tr ru uk el id vi'.split(' ');
const SHORTEST_MONTH = 28;
/** A calendar of two months has fewer elements than this. */
const LARGEST_CALENDAR = 900;

/** Each month's names in lower case, the whole ones first. @type {Map<string, number>[] | undefined} */
let monthNames;

function namesOfMonths() {
  const languages = [
    ...(/^[a-z]{2,3}(-[A-Z]{2})?$/.exec(document.documentElement.lang)?.slice(0, 1) ?? []),
    ...LANGUAGES,
  ];
  return /** @type {const} */ (['long', 'short']).map((month) => {
    /** @type {Map<string, number>} */
    const names = new Map();
    // A month's name may differ when it stands with a day. An earlier language wins a name that two have.
    for (const language of languages.toReversed()) {
      for (const format of [{ month }, { month, day: /** @type {const} */ ('numeric') }].map(
        (parts) => new Intl.DateTimeFormat(language, parts),
      )) {
        for (let index = 0; index < 12; index++) {
          const name = format.formatToParts(new Date(2001, index, 15)).find(({ type }) => type === 'month');
          names.set(name?.value.toLowerCase().replace('.', '') ?? '', index);
        }
      }
    }
    return names;
  });
}

/** @param {string} text The months that it names in words, each from 0. */
export function monthsNamedIn(text) {
  const words = text.toLowerCase().match(/\p{L}{3,}/gu) ?? [];
  if (!words.length) return [];
  monthNames ??= namesOfMonths();
  const found = monthNames.map((names) => words.flatMap((word) => names.get(word) ?? []));
  return found.find((months) => months.length) ?? [];
}

/**
 * The index of the month that `text` names, or null.
 * @param {string} text
 * @param {number} nth Which one, if it names several.
 */
function monthIn(text, nth) {
  const years = text.match(/(?<!\d)(1[89]|2[01])\d\d(?!\d)/g)?.map(Number) ?? [];
  const inFigures = /\d{4}\s*[年년./-]\s*(\d{1,2})|(?<![\d./-])(\d{1,2})\s*[./-]\s*\d{4}/.exec(text);
  const named = monthsNamedIn(text);
  const month = named.length ? named[Math.min(nth, named.length - 1)] : Number(inFigures?.[1] ?? inFigures?.[2]) - 1;
  if (!years.length || !(month >= 0 && month < 12)) return null;
  return years[Math.min(nth, years.length - 1)] * 12 + month;
}

/** @param {Scene} scene @param {Element} panel @param {Element} firstDay The words and fields above the days. */
function headingOf(scene, panel, firstDay) {
  const { top } = scene.rect(firstDay);
  const words = piecesIn(scene, panel, () => false).filter(({ line }) => line.bottom <= top + 2);
  const fields = [...panel.querySelectorAll('select, input[type=number]')].filter((field) => field.checkVisibility());
  const values = fields.map((field) =>
    field instanceof HTMLSelectElement
      ? field.selectedOptions[0]?.label
      : /** @type {HTMLInputElement} */ (field).value,
  );
  return [...values, ...words.map(({ whole }) => whole)].join(' ');
}

/** @param {Element} day The texts of those attributes, on it and around it, that may give its date. */
function dateAttributes(day) {
  const names = ['aria-label', 'title', 'data-date', 'data-day', 'datetime'];
  return lineage(day)
    .take(3)
    .flatMap((up) => names.flatMap((name) => attribute(up, name) ?? []));
}

/** @param {Element} day The month that its own attributes give, or null. */
function monthByAttributes(day) {
  const months = dateAttributes(day).map((text) => monthIn(text, 0));
  return months.find((index) => index !== null) ?? null;
}

/** @param {number} index A month's. @param {number} day The date as YYYY-MM-DD. */
const isoDate = (index, day) => new Date(Date.UTC(0, index - 1900 * 12, day)).toISOString().slice(0, 10);

/**
 * The date of a day that stands outside a whole month, as in a strip of one week; or ''. Its attributes must name that
 * day, and must leave no doubt about the month.
 * @param {Element} control
 * @param {number} day The number that it shows.
 */
function dateByAttributes(control, day) {
  for (const text of dateAttributes(control.querySelector('time') ?? control)) {
    const namedDay = monthsNamedIn(text).length
      ? /(?<!\d)\d\d?(?!\d)/.exec(text)?.[0]
      : /^\d{4}-\d\d-(\d\d)/.exec(text)?.[1];
    const index = Number(namedDay) === day ? monthIn(text, 0) : null;
    if (index !== null) return isoDate(index, day);
  }
  return '';
}

/** @param {{number: number, element: Element}[]} numbers Each run from 1 to a month's end. */
function runsOfDays(numbers) {
  /** @type {Element[][]} */
  const runs = [];
  for (const { number, element } of numbers) {
    const run = runs.at(-1);
    if (run && number === run.length + 1 && number <= 31) run.push(element);
    else if (number === 1) runs.push([element]);
  }
  return runs.filter((run) => run.length >= SHORTEST_MONTH);
}

/** @param {Scene} scene @param {Element} root The numbers of one or two digits that are drawn in it. */
function numbersIn(scene, root) {
  const pieces = piecesIn(scene, root, () => false).filter(({ whole }) => /^\s*\d{1,2}\s*$/.test(whole));
  return pieces.map(({ whole, element }) => ({ number: Number(whole), element }));
}

/**
 * The months that are drawn in `root`.
 * @param {Scene} scene
 * @param {Element} root
 * @returns {Month[]}
 */
export function monthsIn(scene, root) {
  if (exceeds(root, 3 * LARGEST_CALENDAR)) return [];
  const runs = runsOfDays(numbersIn(scene, root));
  return runs.flatMap((days) => {
    const around = lineage(days[0]).filter((up) => holds(up, days[SHORTEST_MONTH - 1]));
    for (const panel of around.take(8)) {
      if (exceeds(panel, LARGEST_CALENDAR)) break;
      const nth = runs.filter((run) => holds(panel, run[0])).indexOf(days);
      const index = monthIn(headingOf(scene, panel, days[0]), nth);
      if (index !== null) return [{ index: monthByAttributes(days[14]) ?? index, days, panel }];
    }
    const index = monthByAttributes(days[14]);
    return index === null ? [] : [{ index, days, panel: root }];
  });
}

/** The dates of the days in each grid that a scene has looked at. @type {WeakMap<Scene, Map<Element, Map<Element, string>>>} */
const knownDays = new WeakMap();

/** @param {Scene} scene @param {Element} grid The date of each of its days, with those of the months before and after. */
function datesIn(scene, grid) {
  /** @type {Map<Element, string>} */
  const dates = new Map();
  const numbers = numbersIn(scene, grid);
  for (const { index, days } of monthsIn(scene, grid).slice(0, 1)) {
    const first = numbers.findIndex(({ element }) => element === days[0]);
    for (const [place, { number, element }] of numbers.entries()) {
      const shift = days.includes(element) ? 0 : place < first ? -1 : 1;
      if (!shift || (shift < 0 ? number > 20 : number < 15)) dates.set(element, isoDate(index + shift, number));
    }
  }
  return dates;
}

/**
 * The date that a control stands for, as YYYY-MM-DD, if it is a day of a calendar; or ''.
 * @param {Scene} scene
 * @param {Element} control
 * @param {number} day The number that it shows.
 */
export const dateOfDay = (scene, control, day) => dateInGrid(scene, control) || dateByAttributes(control, day);

/** @param {Scene} scene @param {Element} control Its date by its place among a month's days, or ''. */
function dateInGrid(scene, control) {
  // The digits of 1 to 28 alone come to 47.
  const grid = lineage(control)
    .take(6)
    .find((up) => exceeds(up, LARGEST_CALENDAR) || up.textContent.replace(/\D/g, '').length >= 47);
  if (!grid || exceeds(grid, LARGEST_CALENDAR)) return '';
  const grids = knownDays.get(scene) ?? new Map();
  knownDays.set(scene, grids);
  if (!grids.has(grid)) grids.set(grid, datesIn(scene, grid));
  /** @type {Map<Element, string>} */
  const dates = grids.get(grid);
  return dates.entries().find(([day]) => holds(control, day))?.[1] ?? '';
}
