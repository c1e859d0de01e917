// Finds an article's own text among a page's blocks.

import { chooseArticle } from './article-choice.js';
import { outlineOf } from './article-outline.js';
import { ARTICLE_SETTINGS } from './article-settings.js';

/** @typedef {import('./blocks.js').Placed} Placed */

/**
 * The page's title and article, or null if the page is something else: a product, a list, a reference or an app.
 * @param {Placed[]} blocks All of the page's blocks.
 * @param {Placed[]} main Those that are not the site's chrome.
 */
export function articleIn(blocks, main) {
  const chosen = chooseArticle(outlineOf(blocks, main), ARTICLE_SETTINGS);
  return chosen && chosen.map(({ index }) => blocks[index]);
}
