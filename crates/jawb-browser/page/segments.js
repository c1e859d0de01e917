// Fields that are split into parts: the segments of a date or a time, and the boxes of a code.

import { Problem, attribute, isMatch, lineage, rectOf } from './dom.js';
import { keyOf } from './keys.js';

const SEGMENT = '[role=spinbutton], input:not([type=hidden], [aria-hidden=true]), [data-type][contenteditable=true]';
const WIDEST_BOX = 80;

/** @param {Element} segment Which part of a date or a time it holds, or ''. */
function partOf(segment) {
  const clues = ['data-type', 'data-segment', 'aria-label', 'placeholder', 'name']
    .map((name) => attribute(segment, name))
    .join(' ')
    .toLowerCase();
  if (/dayperiod|meridiem|am\/pm/.test(clues)) return 'period';
  const named = /(year|month|day|hour|minute|second)s?\b/.exec(clues)?.[1];
  if (named) return named;
  if (/\b(yyyy|jjjj|aaaa)\b/.test(clues)) return 'year';
  if (/\bdd\b/.test(clues)) return 'day';
  if (/\bmm\b/.test(clues)) return 'month';
  const most = Number(attribute(segment, 'aria-valuemax'));
  return most > 2000 ? 'year' : most === 12 ? 'month' : most >= 28 && most <= 31 ? 'day' : '';
}

/**
 * The segments of the date or time that `element` is, holds or belongs to, by part; or null.
 * @param {Element} element
 */
export function segmentsAround(element) {
  const isSegment = isMatch(element, SEGMENT);
  if (isSegment && !partOf(element)) return null;
  for (const group of lineage(element).take(isSegment ? 5 : 1)) {
    const all = [...group.querySelectorAll(SEGMENT)].filter((each) => each.checkVisibility() && rectOf(each).width > 1);
    const segments = new Map(all.map((each) => [partOf(each), each]));
    if (segments.has('') || segments.size < all.length) return null;
    const isWhole =
      ['year', 'month', 'day'].every((part) => segments.has(part)) || (segments.has('hour') && segments.has('minute'));
    if (isWhole) return { group, segments };
  }
  return null;
}

/**
 * What to type into which segment for `value`, or null if `value` is meant for one segment alone.
 * @param {Element} element
 * @param {string} value
 */
export function segmentTexts(element, value) {
  const { segments } = segmentsAround(element) ?? { segments: new Map() };
  if (isMatch(element, SEGMENT) && !/\d[-:]\d/.test(value)) return null;
  const pattern =
    /^(?:(?<year>\d{4})-(?<month>\d\d)-(?<day>\d\d))?[T ]?(?:(?<hour>\d\d):(?<minute>\d\d)(?::(?<second>\d\d))?)?$/;
  /** @type {Record<string, string | undefined>} */
  const parts = { ...pattern.exec(value.trim())?.groups };
  if (parts.hour && segments.has('period')) {
    parts.period = Number(parts.hour) < 12 ? 'A' : 'P';
    parts.hour = String(Number(parts.hour) % 12 || 12).padStart(2, '0');
  }
  const given = Object.keys(parts).filter((part) => parts[part]);
  if (!given.length || !given.every((part) => segments.has(part))) {
    const formats = [segments.has('day') && 'YYYY-MM-DD', segments.has('hour') && 'HH:MM'];
    throw new Problem('format', formats.filter(Boolean).join('T'));
  }
  // The year and the month come before the day, since they decide which days there are.
  return given.map((part) => ({ key: keyOf(segments.get(part)), text: parts[part] }));
}

/**
 * Whether a segment or a box shows `text`.
 * @param {Element} part
 * @param {string} text
 */
export function partShows(part, text) {
  const shown = (part instanceof HTMLInputElement ? part.value : part.textContent).replace(/\p{Cf}/gu, '').trim();
  if (!/^\d+$/.test(text)) return shown.toLowerCase().startsWith(text.toLowerCase());
  // A month may be shown by its name.
  const number = /^\d+$/.test(shown) || !shown ? shown : (attribute(part, 'aria-valuenow') ?? '');
  return number !== '' && Number(number) === Number(text);
}

/**
 * The row of one-character boxes that `element` is one of or holds, or null.
 * @param {Element} element
 */
export function boxesAround(element) {
  const isInput = element instanceof HTMLInputElement;
  if (isInput && rectOf(element).width > WIDEST_BOX && element.maxLength !== 1) return null;
  for (const group of lineage(element).take(isInput ? 5 : 1)) {
    const boxes = [...group.querySelectorAll('input')].filter(
      (input) => isMatch(input, ':read-write') && rectOf(input).width > 8,
    );
    if (boxes.length < 4 || boxes.length > 12) continue;
    const { top, width } = rectOf(boxes[0]);
    const isRow = boxes.every((box) => Math.abs(rectOf(box).top - top) < 4 && Math.abs(rectOf(box).width - width) < 4);
    // Without a limit of one character, narrow fields in a row may as well be the groups of a card's number.
    const isForCode = boxes.some((box) => isMatch(box, '[maxlength="1"], [size="1"], [autocomplete=one-time-code]'));
    const isSquare = width <= rectOf(boxes[0]).height * 1.3 && boxes.every((box) => box.maxLength < 0);
    return isRow && (isForCode || isSquare) ? boxes : null;
  }
  return null;
}

/**
 * Which character of `code` goes into which box, from the box `element` on.
 * @param {Element} element
 * @param {string} code
 */
export function boxTexts(element, code) {
  const all = boxesAround(element) ?? [];
  const boxes = all.slice(
    Math.max(
      0,
      all.findIndex((box) => box === element),
    ),
  );
  const characters = [...code.replace(/[\s-]/g, '')];
  if (characters.length > boxes.length) throw new Problem('format', `${boxes.length} characters at most`);
  return characters.map((text, i) => ({ key: keyOf(boxes[i]), text }));
}
