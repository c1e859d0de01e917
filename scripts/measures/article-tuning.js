// Measures what each of the article settings is worth, and what settings that are chosen on some sites score on others.

import { ARTICLE_SETTINGS } from '../../crates/jawb-browser/page/article-settings.js';
import { combine, describeScore } from './article-score.js';

/** @typedef {import('../../crates/jawb-browser/page/article-settings.js').ArticleSettings} ArticleSettings */
/** @typedef {import('./article-trials.js').Trials} Trials */

const FOLDS = 5;

/** A word, a rule or a threshold is chosen only if it helps at least this many sites. */
const LEAST_SITES = 2;

/** Words that were tried and are not in the settings. A fold may still choose them. */
const REJECTED_WORDS = String.raw`commentlist disqus replies recommend\w* recirc\w* trending popular subscri\w+ signup
  promo\w* sponsor\w* advert\w* outbrain taboola navigation menu pagination pager timestamp dateline cutline slideshow
  toolbar disclaimer teaser noscript`.split(/\s+/);

const CANDIDATE_WORDS = [...new Set([...ARTICLE_SETTINGS.furnitureWords, ...REJECTED_WORDS])];

/** The values that are tried for each threshold. The search starts from the first, which is never the shipped one. */
const THRESHOLDS = {
  sentenceLength: [50, 30, 15],
  unpunctuatedLength: [150, 100, 60],
  linkShare: [0.5, 0.7, 0.9],
  teaserLength: [300, 600, 1000],
  clutterCost: [0.5, 1, 2],
  furnitureWorth: [0.4, 0.2, 0.1],
  wrapperShare: [0.95, 0.85, 0.75],
};

const OPTIONAL_RULES = Object.entries(ARTICLE_SETTINGS)
  .filter(([, value]) => typeof value === 'boolean')
  .map(([name]) => name);

/** @type {ArticleSettings} Where the search starts: no words, and no optional rules. */
const UNTUNED = {
  ...ARTICLE_SETTINGS,
  furnitureWords: [],
  ...Object.fromEntries(Object.entries(THRESHOLDS).map(([name, values]) => [name, values[0]])),
  ...Object.fromEntries(OPTIONAL_RULES.map((name) => [name, false])),
};

/** @param {ReturnType<Trials['compare']>} effect */
const isWorthTaking = ({ gain, helped }) => gain > 0 && helped >= LEAST_SITES;

/**
 * A word is tried with no other word and no optional rule, because several of those often catch the same element.
 * @param {Trials} trials
 * @param {string} word
 * @param {string[]} [sites]
 */
const effectOfWord = (trials, word, sites) => trials.compare(UNTUNED, { ...UNTUNED, furnitureWords: [word] }, sites);

/**
 * Chooses settings by their scores on `sites` alone.
 * @param {Trials} trials
 * @param {string[]} sites
 */
function tune(trials, sites) {
  const furnitureWords = CANDIDATE_WORDS.filter((word) => isWorthTaking(effectOfWord(trials, word, sites)));
  const changes = [
    ...Object.entries(THRESHOLDS).flatMap(([name, values]) => values.slice(1).map((value) => ({ [name]: value }))),
    ...OPTIONAL_RULES.map((name) => ({ [name]: true })),
  ];
  let settings = { ...UNTUNED, furnitureWords };
  for (const change of changes) {
    const changed = { ...settings, ...change };
    if (isWorthTaking(trials.compare(settings, changed, sites))) settings = changed;
  }
  return settings;
}

/**
 * Scores each page with settings that were chosen without its site. It gives null if there are too few sites.
 * @param {Trials} trials
 */
export function crossValidate(trials) {
  if (trials.sites.length < FOLDS) {
    console.log(`Cross-validation needs pages from at least ${FOLDS} sites.`);
    return null;
  }
  const scores = [];
  for (let fold = 0; fold < FOLDS; fold++) {
    const heldOut = trials.sites.filter((_, index) => index % FOLDS === fold);
    const training = trials.sites.filter((site) => !heldOut.includes(site));
    const settings = tune(trials, training);
    const foldScores = trials.scores(settings, heldOut);
    console.log(`fold ${fold + 1}\t${describeScore(combine(foldScores))}\t${JSON.stringify(settings)}`);
    scores.push(...foldScores);
  }
  return combine(scores);
}

/** @param {ReturnType<Trials['compare']>} effect */
const describeEffect = ({ gain, helped, hurt }) =>
  `F1 ${gain < 0 ? '' : '+'}${gain.toFixed(4)}, sites helped ${helped}, hurt ${hurt}`;

/**
 * Prints what each optional rule and each word adds. Without the words, the pages stand in for sites whose classes
 * are generated or in another language.
 * @param {Trials} trials
 */
export function printAblations(trials) {
  const wordless = { ...ARTICLE_SETTINGS, furnitureWords: [] };
  for (const rule of OPTIONAL_RULES) {
    const [withWords, withoutWords] = [ARTICLE_SETTINGS, wordless].map((settings) =>
      describeEffect(trials.compare({ ...settings, [rule]: false }, settings)),
    );
    console.log(`rule\t${rule}\t${withWords}\twithout words: ${withoutWords}`);
  }
  for (const word of CANDIDATE_WORDS) {
    const kind = ARTICLE_SETTINGS.furnitureWords.includes(word) ? 'word' : 'rejected word';
    console.log(`${kind}\t${word}\t${describeEffect(effectOfWord(trials, word))}`);
  }
  console.log(`Without any words: ${describeScore(combine(trials.scores(wordless)))}`);
}
