// Collects the labels of pretix's and django-oscar's buttons and links in every language, and has the gate judge them.

import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** @typedef {{role: string, id: string}} Message A control in a template, with the English text that names it. */
/** @typedef {Message & {language: string, text: string}} Label */
/** @typedef {{locale: string, orders: string[], unclear: string[]}} Shop */

const [classifier, pretixLocale, oscarLocale] = process.argv.slice(2);

/**
 * `orders` are the messages on buttons that place an order or pay. `unclear` ones are counted on neither side.
 * Every other button and link in a shop's templates, its back office included, counts as harmless.
 * @type {Shop[]}
 */
const SHOPS = [
  { locale: pretixLocale, orders: ['Place binding order', 'Pay now'], unclear: ['Submit registration'] },
  { locale: oscarLocale, orders: ['Place order'], unclear: [] },
];

/** @param {string} folder @param {string} ending */
const filesIn = (folder, ending) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith(ending))
    .sort();

/**
 * The messages inside the buttons and links of a package's templates.
 * @param {string} folder
 * @returns {Message[]}
 */
function controlsIn(folder) {
  const control = /<(a|button)\b((?:\{%.*?%\}|[^>])*)>(.*?)<\/\1>|<input\b[^>]*type="submit"[^>]*>/gs;
  const message = /\{%\s*trans(?:late)?\s+(["'])((?:(?!\1).)+)\1\s*%\}/g;
  const messages = [];
  for (const path of filesIn(folder, '.html')) {
    for (const [whole, tag, attributes, content] of readFileSync(join(folder, path), 'utf8').matchAll(control)) {
      // The gate takes a link that goes nowhere for a button.
      const role = tag === 'a' && /href=["'][^#"']/.test(attributes) ? 'link' : 'button';
      for (const found of (content ?? whole).matchAll(message)) messages.push({ role, id: found[2] });
    }
  }
  return messages;
}

/**
 * The translations that a gettext file has ready for use, by their English text.
 * @param {string} path
 */
function translationsIn(path) {
  /** @type {Map<string, string>} */
  const translations = new Map();
  for (const entry of readFileSync(path, 'utf8').split(/\r?\n\r?\n/)) {
    if (/^#,.*fuzzy|^msgctxt/m.test(entry)) continue;
    // A long string is written as several quoted lines.
    const found = entry.replace(/"\r?\n"/g, '').match(/^msgid "(.+)"\r?\nmsgstr "(.+)"/m);
    if (found) translations.set(unquote(found[1]), unquote(found[2]));
  }
  return translations;
}

/** @param {string} text */
const unquote = (text) =>
  text
    .replace(/\\[nt]|\s/g, ' ')
    .replace(/\\(.)/g, '$1')
    .trim();

/**
 * Each of `messages` in English and in every language that has it.
 * @param {Message[]} messages
 * @param {Map<string, Map<string, string>>} languages
 * @returns {Label[]}
 */
function translate(messages, languages) {
  const labels = messages.map((message) => ({ ...message, language: 'en', text: message.id }));
  for (const [language, translations] of languages) {
    for (const message of messages) {
      const text = translations.get(message.id);
      if (text) labels.push({ ...message, language, text });
    }
  }
  return labels;
}

/**
 * Judges each distinct label once, and prints those that do not get the `expected` answer.
 * @param {Label[]} all
 * @param {'order' | 'other'} expected
 */
function judge(all, expected) {
  const labels = [...new Map(all.map((label) => [`${label.role} ${label.text.toLowerCase()}`, label])).values()];
  const input = labels.map(({ role, text }) => `${role}\t${text}\n`).join('');
  const answers = execFileSync(classifier, { input, encoding: 'utf8' }).split('\n');
  for (const [index, { language, role, text, id }] of labels.entries()) {
    if (answers[index] === expected) continue;
    console.log([expected === 'order' ? 'missed' : 'held', language, role, text, id].join('\t'));
  }
  const held = answers.filter((answer) => answer === 'order').length;
  const share = held / labels.length;
  return { share, words: `${held} of ${labels.length} (${(share * 100).toFixed(2)}%)` };
}

const orderLabels = [];
const harmlessLabels = [];
for (const { locale, orders, unclear } of SHOPS) {
  const languages = new Map(
    filesIn(locale, '/django.po').map((path) => [path.split('/')[0], translationsIn(join(locale, path))]),
  );
  const orderButtons = orders.map((id) => ({ role: 'button', id }));
  const others = controlsIn(dirname(locale)).filter(({ id }) => !orders.includes(id) && !unclear.includes(id));
  orderLabels.push(translate(orderButtons, languages));
  harmlessLabels.push(translate(others, languages));
}

const order = judge(orderLabels.flat(), 'order');
const harmless = judge(harmlessLabels.flat(), 'other');
console.log(`Order buttons held: ${order.words}`);
console.log(`Harmless buttons and links held: ${harmless.words}`);
process.exitCode = order.share >= 0.9 && harmless.share < 0.01 ? 0 : 1;
