// Runs jawb's own rules on the outlines of the saved articles, with any settings, and scores what they keep.

import { chooseArticle } from '../../crates/jawb-browser/page/article-choice.js';
import { combine, runsOf, scorePage } from './article-score.js';

/** @typedef {import('../../crates/jawb-browser/page/article-settings.js').ArticleSettings} ArticleSettings */
/** @typedef {import('../../crates/jawb-browser/page/article-text.js').Outline} Outline */
/** @typedef {import('./article-score.js').PageScore} PageScore */

/** A page is helped or hurt if its F1 changes by more than this. */
const NOTICEABLE = 0.001;

class TrialPage {
  /** By the indexes of the blocks that were kept. Most settings keep the same ones. @type {Map<string, PageScore>} */
  #scores = new Map();

  /** @param {import('./data.js').Article} article @param {Outline} outline */
  constructor({ site, body }, outline) {
    this.site = site;
    this.expected = runsOf(body);
    this.outline = outline;
  }

  /** @param {ArticleSettings} settings */
  score(settings) {
    const kept = chooseArticle(this.outline, settings) ?? this.outline.blocks.filter(({ isMain }) => isMain);
    const key = kept.map(({ index }) => index).join();
    const score = this.#scores.get(key) ?? scorePage(runsOf(kept.map(({ text }) => text).join('\n')), this.expected);
    this.#scores.set(key, score);
    return score;
  }
}

export class Trials {
  /** @type {Map<string, PageScore[]>} */
  #scoresBySettings = new Map();
  #pages;

  /** @param {import('./data.js').Article[]} articles @param {Outline[]} outlines */
  constructor(articles, outlines) {
    this.#pages = articles.map((article, index) => new TrialPage(article, outlines[index]));
    this.sites = [...new Set(articles.map(({ site }) => site))].sort();
  }

  /** @param {ArticleSettings} settings @param {string[]} sites The scores of those sites' pages. */
  scores(settings, sites = this.sites) {
    const key = JSON.stringify(settings);
    const all = this.#scoresBySettings.get(key) ?? this.#pages.map((page) => page.score(settings));
    this.#scoresBySettings.set(key, all);
    return all.filter((_, index) => sites.includes(this.#pages[index].site));
  }

  /**
   * What a change of settings does to `sites`: the gain in F1, and how many of them are helped and hurt.
   * @param {ArticleSettings} before
   * @param {ArticleSettings} after
   * @param {string[]} sites
   */
  compare(before, after, sites = this.sites) {
    /** @param {string[]} some */
    const gainOn = (some) => combine(this.scores(after, some)).f1 - combine(this.scores(before, some)).f1;
    const gains = sites.map((site) => gainOn([site]));
    return {
      gain: gainOn(sites),
      helped: gains.filter((gain) => gain > NOTICEABLE).length,
      hurt: gains.filter((gain) => gain < -NOTICEABLE).length,
    };
  }
}
