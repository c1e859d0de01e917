// Plans the steps that give a date picker its date, and judges whether it shows that date afterwards.

import { scrolls } from './box.js';
import { monthsIn, monthsNamedIn } from './calendar.js';
import { shownRole, surfaceOf } from './describe.js';
import { Problem, attribute, closestTo, holds, isMatch, lineage } from './dom.js';
import { iconOf } from './icons.js';
import { keyOf } from './keys.js';
import { unseenNames, visibleText } from './names.js';
import { confirmationsIn, layerAround, pickerAt, popupsOf } from './popups.js';
import { isDisabled, nativeValue } from './roles.js';
import { Scene } from './scene.js';
import { piecesIn } from './shown.js';

/** @typedef {import('./calendar.js').Month} Month */

/** What the calendar's buttons have been seen to do, in months, by their place among its buttons. */
const turning = {
  effects: /** @type {Map<number, number>} */ (new Map()),
  pressed: -1,
  from: 0,
  hasSetYear: false,
  overviewSteps: 0,
  scrolls: 0,
};
/** A month that is more presses away than this is looked for in the calendar's overview of years. */
const MOST_TURNS = 18;
const MOST_OVERVIEW_STEPS = 30;
const MOST_SCROLLS = 20;

export function beginTurning() {
  Object.assign(turning, { effects: new Map(), pressed: -1, hasSetYear: false, overviewSteps: 0, scrolls: 0 });
}

/** @param {Scene} scene @param {Element} field The months that it has opened. */
function monthsOf(scene, field) {
  const opened = popupsOf(scene, field).flatMap((popup) => monthsIn(scene, popup));
  if (opened.length) return opened;
  // A calendar may also open in the flow of the page, beside its field.
  const wrappers = lineage(field)
    .drop(1)
    .take(3)
    .filter((up) => up.querySelectorAll('input:not([type=hidden], [type=number])').length < 2);
  return wrappers.map((up) => monthsIn(scene, up)).find((months) => months.length) ?? [];
}

/** @param {Element} field */
export const showsCalendar = (field) => monthsOf(new Scene(), field).length > 0;

/** @param {Element} field @param {string} date Whether its open calendar is at the month of that date. */
export function showsMonthOf(field, date) {
  const [year, month] = date.split('-').map(Number);
  return monthsOf(new Scene(), field).some(({ index }) => index === year * 12 + month - 1);
}

/** @param {Scene} scene @param {Element} element Its names and classes, in lower case. */
function cluesOf(scene, element) {
  const classes = [element, ...element.querySelectorAll('*').values().take(3)].map((part) => attribute(part, 'class'));
  return [element.textContent, ...unseenNames(scene, element, 'button'), iconOf(element), ...classes]
    .join(' ')
    .toLowerCase();
}

/**
 * The buttons above the days, each with a guess at how many months it moves the calendar.
 * @param {Scene} scene
 * @param {Element} field
 * @param {Pick<Month, 'panel' | 'days'>[]} months
 */
function turnButtons(scene, field, [{ panel, days }]) {
  const calendar = layerAround(scene, panel, field) ?? panel;
  const middle = (scene.rect(calendar).left + scene.rect(calendar).right) / 2;
  const pressable = [...calendar.querySelectorAll('*')].filter(
    (part) =>
      scene.rect(part).bottom <= scene.rect(days[0]).top + 2 &&
      // A calendar may have fields of its own, such as one for the time.
      !part.querySelector('input') &&
      (isMatch(part, 'a') || /^(button|link|clickable)$/.test(shownRole(scene, part))),
  );
  const buttons = pressable.filter((part) => {
    const words = visibleText(scene, part, undefined, 40);
    const isInner = pressable.some((outer) => outer !== part && holds(outer, part) && scene.rect(outer).width < 64);
    return !isInner && !surfaceOf(scene, part).hidden && !/\d/.test(words) && !monthsNamedIn(words).length;
  });
  const guessed = buttons.map((element) => {
    const clues = cluesOf(scene, element);
    const says = /prev|back|[<‹«←]/.test(clues) ? -1 : /next|forward|[>›»→]/.test(clues) ? 1 : 0;
    const isOther =
      /close|clear|today|switch|view|toggle|select|mode/.test(clues) || /\p{L}{2}/u.test(visibleText(scene, element));
    const direction = says || (isOther ? 0 : Math.sign(scene.rect(element).left - middle));
    return { element, guess: direction * (/year|super|double|[«»]|<<|>>/.test(clues) ? 12 : 1) };
  });
  // Double arrows turn by a year only beside single ones.
  const hasMonths = guessed.some(({ guess }) => Math.abs(guess) === 1);
  return hasMonths ? guessed : guessed.map(({ element, guess }) => ({ element, guess: Math.sign(guess) }));
}

/** @param {Element} day Whether the calendar offers it. */
function isOffered(day) {
  const marks = lineage(day)
    .take(3)
    .map((up) => attribute(up, 'class') ?? '')
    .toArray();
  return !isDisabled(day) && closestTo(day, ':disabled') === null && !/(^|[\s_-])disabled(\s|$)/.test(marks.join(' '));
}

/** @param {Element} element @returns {{step: 'turn', key: number, presses: number}} */
const pressOnce = (element) => ({ step: 'turn', key: keyOf(element), presses: 1 });

/**
 * What to press where a calendar shows its years or its months in place of its days; or null if it shows neither.
 * @param {Scene} scene
 * @param {Element} field
 * @param {number} year
 * @param {number} month From 0.
 */
function partOfOverview(scene, field, year, month) {
  for (const panel of popupsOf(scene, field)) {
    const pieces = piecesIn(scene, panel, () => false);
    const years = pieces.filter(({ whole }) => /^\s*\d{4}\s*$/.test(whole));
    const months = pieces.filter(({ whole }) => !/\d/.test(whole) && monthsNamedIn(whole).length === 1);
    if (months.length >= 12 && years.length === 1) {
      // The year above the months opens the years.
      if (Number(years[0].whole) !== year) return years[0].element;
      return months.findLast(({ whole }) => monthsNamedIn(whole)[0] === month)?.element ?? null;
    }
    if (years.length < 8) continue;
    const wanted = years.findLast(({ whole }) => Number(whole) === year);
    if (wanted) return wanted.element;
    const direction = Math.sign(year - Number(years[0].whole));
    // A heading may name the first and last years too, so the buttons are those above the middle of the list.
    const buttons = turnButtons(scene, field, [{ panel, days: [years[years.length >> 1].element] }]);
    return buttons.find(({ guess }) => Math.sign(guess) === direction)?.element ?? null;
  }
  return null;
}

/** @param {Scene} scene @param {Month} month The year in its heading, if that invites a press. */
function yearHeading(scene, { panel, days }) {
  const year = piecesIn(scene, panel, () => false).find(
    ({ whole, line }) => /\d{4}/.test(whole) && line.bottom <= scene.rect(days[0]).top + 2,
  );
  const invitesPress =
    year && (scene.box(year.element).style.cursor === 'pointer' || closestTo(year.element, 'button'));
  return invitesPress ? year.element : null;
}

/**
 * Scrolls a calendar whose months follow one another towards a month, and says whether it moved.
 * @param {Scene} scene
 * @param {Element} field
 * @param {Month[]} months
 * @param {number} wanted The month's index.
 */
function scrollToMonth(scene, field, months, wanted) {
  const [{ index, days }] = months.toSorted((a, b) => Math.abs(a.index - wanted) - Math.abs(b.index - wanted));
  const [first, last] = [scene.rect(days[0]), scene.rect(days[days.length - 1])];
  // A month's heading takes about a third of the room that its days do.
  const pitch = 1.3 * (last.bottom - first.top);
  const scroller = lineage(days[0]).find(
    (up) => !holds(up, field) && scrolls(scene.box(up).style.overflowY) && up.scrollHeight > up.clientHeight + pitch,
  );
  if (!scroller || turning.scrolls++ >= MOST_SCROLLS) return false;
  const before = scroller.scrollTop;
  const top = first.top - scene.rect(scroller).top + (wanted - index) * pitch;
  scroller.scrollBy({ top, behavior: 'instant' });
  return scroller.scrollTop !== before;
}

/**
 * What to do next in the open calendar of `field`.
 * @param {Element} field
 * @param {string} date As YYYY-MM-DD.
 * @returns {{step: 'closed' | 'scrolled'} | {step: 'pick' | 'type_year' | 'select_year', key: number} | {step: 'turn', key: number, presses: number}}
 */
export function nextCalendarStep(field, date) {
  const scene = new Scene();
  const [year, month, dayOfMonth] = date.split('-').map(Number);
  const wanted = year * 12 + month - 1;
  const months = monthsOf(scene, field);
  if (turning.overviewSteps > 0 && turning.overviewSteps++ < MOST_OVERVIEW_STEPS && !months.length) {
    const part = partOfOverview(scene, field, year, month - 1);
    if (part) return pressOnce(part);
  }
  // A calendar that has been scrolled may draw its months a few frames later.
  if (!months.length) return { step: turning.scrolls > 0 && turning.scrolls++ < MOST_SCROLLS ? 'scrolled' : 'closed' };
  const day = months.find(({ index }) => index === wanted)?.days[dayOfMonth - 1];
  if (day && !isOffered(day)) throw new Problem('disabled_option', date);
  if (day) return { step: 'pick', key: keyOf(day) };

  if (scrollToMonth(scene, field, months, wanted)) return { step: 'scrolled' };

  const [{ index, panel }] = months;
  if (turning.pressed >= 0) turning.effects.set(turning.pressed, index - turning.from);
  turning.pressed = -1;
  const shownYear = String(Math.floor(index / 12));
  const yearField = [...panel.querySelectorAll('select, input:read-write')].find(
    (each) => nativeValue(each) === shownYear,
  );
  if (yearField && Math.abs(wanted - index) > 12 && !turning.hasSetYear) {
    turning.hasSetYear = true;
    return { step: isMatch(yearField, 'select') ? 'select_year' : 'type_year', key: keyOf(yearField) };
  }
  const buttons = turnButtons(scene, field, months);
  const turns = buttons
    .map(({ element, guess }, place) => ({ element, place, effect: turning.effects.get(place) ?? guess }))
    .filter(
      ({ element, effect }) => !isDisabled(element) && Math.abs(wanted - index - effect) < Math.abs(wanted - index),
    );
  const [best] = turns.sort((a, b) => Math.abs(b.effect) - Math.abs(a.effect));
  // An overview that could not be read may lie over the buttons, and a calendar that scrolls has none.
  if (!best && (turning.overviewSteps || buttons.every(({ guess }) => !guess))) return { step: 'closed' };
  if (!best) throw new Problem('disabled_option', date);
  const presses = Math.ceil((wanted - index) / best.effect);
  const heading = presses > MOST_TURNS && !turning.overviewSteps && yearHeading(scene, months[0]);
  if (heading) {
    turning.overviewSteps = 1;
    return pressOnce(heading);
  }
  turning.pressed = best.place;
  turning.from = index;
  return { step: 'turn', key: keyOf(best.element), presses };
}

/** @param {Element} field The button with which its open calendar or clock takes what it has been given, or null. */
export function calendarConfirmation(field) {
  const scene = new Scene();
  const [month] = monthsOf(scene, field);
  const popup = month ? layerAround(scene, month.panel, field) : clockAt(scene, field);
  return confirmationsIn(scene, popup).find((button) => !isDisabled(button)) ?? null;
}

/** @param {Scene} scene @param {Element} field The popup at it that lists hours or minutes, or null. */
function clockAt(scene, field) {
  const popup = pickerAt(scene, field);
  const numbers = popup ? piecesIn(scene, popup, () => false).filter(({ whole }) => /^\s*\d\d?\s*$/.test(whole)) : [];
  return numbers.length >= 12 ? popup : null;
}

/**
 * `date` as `field` asks for it in its placeholder, such as DD.MM.YYYY; or else in the usual forms, unchanged first.
 * @param {Element} field
 * @param {string} date
 */
export function formsOfDate(field, date) {
  const [year, month, day] = date.split('-');
  const asked = /\b(dd|tt|jj|gg|mm|yyyy|jjjj|aaaa)([./ -])(dd|mm)\2(dd|mm|yyyy|jjjj|aaaa)\b/i.exec(
    attribute(field, 'placeholder') ?? '',
  );
  if (!asked) return [date, `${month}/${day}/${year}`, `${day}/${month}/${year}`, `${day}.${month}.${year}`];
  const [, first, separator, second, third] = asked;
  const parts = [first, second, third].map((part) => (part.length === 4 ? year : /mm/i.test(part) ? month : day));
  return [parts.join(separator)];
}

/** @param {Element} field */
const textShownBy = (field) => nativeValue(field) ?? visibleText(new Scene(), field);

/** @param {Element} field @param {string} date Whether it shows that date, in any format. */
export const showsDate = (field, date) => hasDate(textShownBy(field), date);

/**
 * Whether `field` shows both dates, or shows the first while the field after it shows the last.
 * @param {Element} field
 * @param {string} first
 * @param {string} last
 */
export function showsRange(field, first, last) {
  const text = textShownBy(field);
  if (!hasDate(text, first)) return false;
  const pair = lineage(field)
    .take(5)
    .map((up) => [...up.querySelectorAll('input')].filter((input) => input.checkVisibility()))
    .find((inputs) => inputs.length > 1);
  const next = pair?.[pair.findIndex((input) => input === field) + 1];
  return hasDate(text, last) || (next !== undefined && showsDate(next, last));
}

/** @param {string} text @param {string} date */
function hasDate(text, date) {
  const [year, month, day] = date.split('-').map(Number);
  const numbers = text.match(/\d+/g)?.map(Number) ?? [];
  // The parts must stand together, or two dates of a range could make up a third.
  const hasRun = (/** @type {number[]} */ run) =>
    numbers.some((_, start) => run.every((part, index) => numbers[start + index] === part));
  const isMonthNamed = monthsNamedIn(text).includes(month - 1);
  const dayAndMonth = [[month, day], [day, month], ...(isMonthNamed ? [[day]] : [])];
  return dayAndMonth.some(
    (parts) =>
      [year, year % 100].some((shown) => hasRun([...parts, shown]) || hasRun([shown, ...parts])) ||
      // A short form may leave the year out.
      (numbers.length === parts.length && hasRun(parts)),
  );
}
