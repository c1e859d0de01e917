// Scores `jawb read` on saved articles, and then measures how much of that score comes from fitting these pages.

import { ARTICLE_SETTINGS } from '../../crates/jawb-browser/page/article-settings.js';
import { combine, describeScore, runsOf, scorePage } from './article-score.js';
import { Trials } from './article-trials.js';
import { crossValidate, printAblations } from './article-tuning.js';
import { outlinesOf } from './outlines.js';

/** @typedef {import('./harness.js').Harness} Harness */

/** A page with a lower F1 is printed. */
const POOR_SCORE = 0.9;

/** @param {Harness} harness @param {string} html All that `read` gives for the page, as plain text. */
async function readText(harness, html) {
  const command = ['read', await harness.serve(html), '--format', 'text'];
  const first = await harness.run(...command);
  const parts = [first.content];
  for (let page = 2; page <= first.pages; page++) {
    const { content } = await harness.run(...command, '--page', String(page));
    parts.push(content);
  }
  return parts.join('\n');
}

/**
 * @param {Harness} harness
 * @param {import('./data.js').Article[]} articles
 */
export async function measureArticles(harness, articles) {
  const scores = [];
  for (const { name, site, html, body } of articles) {
    const score = scorePage(runsOf(await readText(harness, html)), runsOf(body));
    scores.push(score);
    const alone = combine([score]);
    if (alone.f1 < POOR_SCORE) console.log(`poor\t${name}\t${site}\t${describeScore(alone)}`);
  }

  const trials = new Trials(articles, await outlinesOf(harness, articles));
  printAblations(trials);
  const validated = crossValidate(trials);

  console.log(`jawb read on ${articles.length} pages: ${describeScore(combine(scores))}`);
  console.log(`The source's settings, outside jawb: ${describeScore(combine(trials.scores(ARTICLE_SETTINGS)))}`);
  if (validated) console.log(`Cross-validated by site: ${describeScore(validated)}`);
}
