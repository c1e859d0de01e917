// Decides whether a page is an article, and which of its blocks are the article's.

import { articleBody, regionsOf } from './article-regions.js';
import { isCodeOrRow, isLinkBlock, proseLength, statesPrice } from './article-text.js';
import { trimArticle } from './article-trim.js';

/** @typedef {import('./article-regions.js').Region} Region */
/** @typedef {import('./article-settings.js').ArticleSettings} ArticleSettings */
/** @typedef {import('./article-text.js').Outline} Outline */
/** @typedef {import('./article-text.js').OutlineBlock} OutlineBlock */

/** A body with less prose than this is no article. */
const LEAST_ARTICLE_PROSE = 300;

/** A product's price is a short block among the first few after its title, and comes before any long paragraph. */
const PRODUCT_PRICE = { withinBlocks: 11, longest: 40, longParagraph: 200 };

/** @param {string} text */
const lettersAndDigits = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/**
 * The heading that the document's title repeats, or else the first `h1` that is not a link.
 * @param {Outline} outline
 * @param {ArticleSettings} settings
 */
function titleBlock(outline, settings) {
  const headings = outline.blocks.filter(({ type }) => type === 'heading');
  const documentTitle = lettersAndDigits(outline.title);
  const repeated = headings.filter(({ text }) => {
    const heading = lettersAndDigits(text);
    return heading.length > documentTitle.length / 3 && documentTitle.includes(heading);
  });
  if (repeated.length) return repeated.find(({ level }) => level === 1) ?? repeated[0];
  return headings.find((block) => block.level === 1 && !isLinkBlock(block, settings));
}

/** @param {OutlineBlock[]} blocks @param {OutlineBlock} title @param {ArticleSettings} settings */
function hasProductPrice(blocks, title, settings) {
  for (const block of blocks.slice(title.index + 1, title.index + 1 + PRODUCT_PRICE.withinBlocks)) {
    if (proseLength(block, settings) > PRODUCT_PRICE.longParagraph) return false;
    if (block.text.length < PRODUCT_PRICE.longest && statesPrice(block)) return true;
  }
  return false;
}

/** @param {Region} body Whether it is a list, or only the longest entry of one. An entry has not the page's title. */
function belongsToList(body) {
  for (let /** @type {Region | null} */ up = body; up; up = up.parent) {
    if (up.entries.fills(up)) return true;
    if (up.holdsTitle) break;
  }
  return body.isTeaserList;
}

/**
 * Sorts the blocks into those of the body, and the page's other content. Furniture and chrome are in neither.
 * @param {OutlineBlock[]} blocks
 * @param {Region[]} regions
 * @param {Region} body
 * @param {ArticleSettings} settings
 */
function splitAtBody(blocks, regions, body, settings) {
  /** @type {Map<Region | null, 'body' | 'furniture'>} */
  const places = new Map([[body, 'body']]);
  for (const region of regions) {
    const around = places.get(region.parent);
    if (around) places.set(region, region.isFurniture ? 'furniture' : around);
  }
  const inside = [];
  const outside = [];
  for (const block of blocks) {
    const region = regions[block.element];
    const place = places.get(region);
    if (place === 'body' || (place === 'furniture' && isCodeOrRow(block))) inside.push(block);
    else if (!place && block.isMain && !region.inFurniture && !isLinkBlock(block, settings)) outside.push(block);
  }
  return { inside, outside };
}

/**
 * Whether the page has next to nothing but its body. Prose after the body may be the answer to a question.
 * @param {Region} body
 * @param {OutlineBlock[]} outside
 * @param {ArticleSettings} settings
 */
function fillsPage(body, outside, settings) {
  if (outside.some(isCodeOrRow)) return false;
  if (outside.some((block) => block.index > body.start && proseLength(block, settings))) return false;
  return body.prose > 2 * outside.reduce((sum, block) => sum + block.length, 0);
}

/**
 * Puts the title first. A title that stands apart from the text is left to the document's own, if that repeats it.
 * @param {OutlineBlock[]} kept
 * @param {OutlineBlock} title
 * @param {Outline} outline
 */
function withTitle(kept, title, outline) {
  if (kept.includes(title)) return kept;
  const standsApart = kept[0]?.index !== title.index + 1;
  const isRepeated = lettersAndDigits(outline.title).includes(lettersAndDigits(title.text));
  return standsApart && isRepeated ? kept : [title, ...kept];
}

/**
 * The blocks of the page's title and article, or null if the page is not an article.
 * @param {Outline} outline
 * @param {ArticleSettings} settings
 */
export function chooseArticle(outline, settings) {
  const { blocks } = outline;
  const title = titleBlock(outline, settings);
  if (!blocks.length || (title && hasProductPrice(blocks, title, settings))) return null;

  const regions = regionsOf(outline, title, settings);
  const body = articleBody(outline, regions, title, settings);
  if (body.prose < LEAST_ARTICLE_PROSE || belongsToList(body)) return null;

  // Code outside the body shows that the body is only one section of a manual.
  const { inside, outside } = splitAtBody(blocks, regions, body, settings);
  if (outside.some(({ type }) => type === 'code')) return null;
  const hasCode = blocks.some(({ type, isMain }) => type === 'code' && isMain);
  const isDeclared = outline.isDeclaredArticle || body.inArticleTag;
  if (!isDeclared && (hasCode || !fillsPage(body, outside, settings))) return null;

  const kept = trimArticle(inside, regions, hasCode, settings);
  return title ? withTitle(kept, title, outline) : kept;
}
