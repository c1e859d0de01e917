// Which of a control's options some words name.

import { Problem, attribute, squeeze } from './dom.js';
import { isDisabled } from './roles.js';

/** @template {Element} [T=Element] @typedef {{element: T, label: string}} Option */

/**
 * The options that `wanted` names outright, by label or else by value.
 * @template {Element} T
 * @param {Option<T>[]} options
 * @param {string} wanted
 */
export function namedExactly(options, wanted) {
  const words = squeeze(wanted);
  /** @type {((option: Option<T>) => boolean)[]} */
  const tests = [
    ({ label }) => label === words,
    ({ label }) => label.toLowerCase() === words.toLowerCase(),
    ({ element }) => (attribute(element, 'value') ?? attribute(element, 'data-value')) === wanted,
  ];
  return tests.map((test) => options.filter(test)).find((matches) => matches.length) ?? [];
}

/** @param {string} text A regular expression that matches exactly this text. */
export const asPattern = (text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/**
 * Whether `wanted` is whole words of `label`. "10" is no part of "100" or of "10.5", nor "Niger" of "Nigeria".
 * @param {string} label
 * @param {string} wanted
 */
export function hasWholeWords(label, wanted) {
  const words = asPattern(squeeze(wanted));
  const pattern = new RegExp(`(^| )${words}(?![\\p{sc=Latin}\\p{sc=Cyrillic}\\p{N}]|[.,]\\d)`, 'iu');
  return words !== '' && pattern.test(label);
}

/**
 * Whether `text` has `words` other than inside a longer word or number, as "Size" has "S".
 * @param {string} text
 * @param {string} words
 */
export function showsWords(text, words) {
  const inWord = '[\\p{sc=Latin}\\p{sc=Cyrillic}\\p{N}]';
  return new RegExp(`(?<!${inWord})${asPattern(words)}(?!${inWord})`, 'u').test(text);
}

/**
 * The one of `options` that `wanted` names: outright, or else by whole words of its label.
 * @template {Element} T
 * @param {Option<T>[]} options
 * @param {string} wanted
 */
export function choose(options, wanted) {
  const exact = namedExactly(options, wanted);
  const found = exact.length ? exact : options.filter(({ label }) => hasWholeWords(label, wanted));
  const labels = (found.length ? found : options).map(({ label }) => label);
  if (!found.length) throw new Problem('no_option', wanted, labels);
  // A long list often repeats its most common choices at the top.
  const same = found.every(
    ({ element, label }) => label === labels[0] && attribute(element, 'value') === attribute(found[0].element, 'value'),
  );
  if (!same) throw new Problem('many_options', wanted, labels);
  if (isDisabled(found[0].element)) throw new Problem('disabled_option', found[0].label);
  return found[0];
}
