// Adds up the prose and the clutter in each element of a page, and finds the element that is an article's body.
//
// Furniture is what a site puts around and into an article: comments, teasers, captions, bylines and the like.

import { isCodeOrRow, isLinkBlock, proseLength } from './article-text.js';

/** @typedef {import('./article-settings.js').ArticleSettings} ArticleSettings */
/** @typedef {import('./article-text.js').Outline} Outline */
/** @typedef {import('./article-text.js').OutlineBlock} OutlineBlock */
/** @typedef {import('./article-text.js').OutlineElement} OutlineElement */

const FURNITURE_TAGS = new Set(['nav', 'aside', 'footer', 'header', 'figcaption']);

/** What documentation calls the boxes that are part of its text. */
const NOTE_WORDS = / (admonition|callout|note|warning|caution|danger|important|tip|footnotes?) /;

const COMMENT_WORDS = / comments? /;

/** A link that is longer than this may be the title of another page. */
const SHORTEST_LINKED_TITLE = 30;

/** No more prose than this stands between an article's title and its body. */
const LONGEST_SUMMARY = 300;

/** Furniture seldom has more prose than this, unless it is comments. */
const LONGEST_FURNITURE = 1000;

/** A heading or a short line counts as this much of a link's clutter, because articles have those too. */
const FRAGMENT_WEIGHT = 0.25;

/** Children of one kind, counted so as to tell whether their parent is a list of them. */
class ChildTally {
  count = 0;
  prose = 0;

  /** @param {Region} child */
  add(child) {
    this.count++;
    this.prose += child.prose;
  }

  /** @param {Region} parent Whether there are several of these children, and they have nearly all of its prose. */
  fills(parent) {
    return this.count >= 3 && this.prose > 0.8 * parent.prose;
  }
}

/** An element, and what the blocks in it add up to. */
export class Region {
  /** The length of its running text, without that in its furniture. */
  prose = 0;
  /** The length of its code, its tables and the short items of its lists, without those in its furniture. */
  facts = 0;
  /** The length of its links and fragments, without those in its furniture. */
  clutter = 0;
  /** The length of all its text. */
  length = 0;
  /** The index of its first block. */
  start = Infinity;
  depth = 0;
  holdsTitle = false;
  /** Whether it is a note or a warning, or is inside one. The next three are alike. */
  inNote = false;
  inComments = false;
  inArticleTag = false;
  inQuotation = false;
  isFurniture = false;
  /** Whether it is furniture, or is inside some. */
  inFurniture = false;
  /** Whether it has a link that may be the title of another page. */
  hasLinkedTitle = false;
  hasLinkedHeading = false;
  /** Its children that are a linked title with little or no prose. */
  teasers = new ChildTally();
  /** Its children that are a linked heading with any amount of prose. */
  entries = new ChildTally();

  /** @param {OutlineElement} element @param {Region | null} parent */
  constructor(element, parent) {
    this.element = element;
    this.parent = parent;
    if (!parent) return;
    this.depth = parent.depth + 1;
    this.inNote = parent.inNote || (this.isPartOfPage && NOTE_WORDS.test(element.words));
    this.inComments = parent.inComments || (this.isPartOfPage && COMMENT_WORDS.test(element.words));
    this.inArticleTag = parent.inArticleTag || element.tag === 'article';
    this.inQuotation = parent.inQuotation || element.tag === 'blockquote';
  }

  /** Whether it is below `html` and `body`, whose classes describe the whole page. */
  get isPartOfPage() {
    return this.depth > 1;
  }

  get isTeaserList() {
    return this.teasers.fills(this);
  }

  /** @param {OutlineBlock} block @param {boolean} isTitle @param {ArticleSettings} settings */
  addBlock(block, isTitle, settings) {
    const prose = proseLength(block, settings);
    this.prose += prose;
    this.length += block.length;
    this.start = Math.min(this.start, block.index);
    const isLink = isLinkBlock(block, settings);
    if (isCodeOrRow(block) || (block.type === 'item' && !isLink)) this.facts += block.length - prose;
    else if (!prose) this.clutter += isLink ? block.length : block.length * FRAGMENT_WEIGHT;
    if (isTitle || !isLink) return;
    if (block.type === 'heading') this.hasLinkedHeading = true;
    if (block.type === 'heading' || block.length > SHORTEST_LINKED_TITLE) this.hasLinkedTitle = true;
  }

  /** @param {Region} child @param {ArticleSettings} settings */
  addChild(child, settings) {
    this.length += child.length;
    this.start = Math.min(this.start, child.start);
    this.hasLinkedTitle ||= child.hasLinkedTitle;
    this.hasLinkedHeading ||= child.hasLinkedHeading;
    if (child.isFurniture) return;
    this.prose += child.prose;
    this.facts += child.facts;
    this.clutter += child.clutter;
    if (child.hasLinkedTitle && child.prose < settings.teaserLength) this.teasers.add(child);
    if (child.hasLinkedHeading && child.prose) this.entries.add(child);
  }
}

/** @param {Region} region @param {RegExp} furnitureWords */
function isNamedAsFurniture({ element }, furnitureWords) {
  if (FURNITURE_TAGS.has(element.tag)) return !NOTE_WORDS.test(element.words);
  return furnitureWords.test(element.words);
}

/**
 * The region of each of the outline's elements, in the same order.
 * @param {Outline} outline
 * @param {OutlineBlock | undefined} title
 * @param {ArticleSettings} settings
 */
export function regionsOf(outline, title, settings) {
  /** @type {Region[]} */
  const regions = [];
  for (const element of outline.elements) regions.push(new Region(element, regions[element.parent] ?? null));
  for (const block of outline.blocks) regions[block.element].addBlock(block, block === title, settings);
  for (let up = title ? regions[title.element] : null; up; up = up.parent) up.holdsTitle = true;

  const furnitureWords = new RegExp(` (${settings.furnitureWords.join('|')}) `);
  // Children come after their parents, so going backwards completes each region before it is judged.
  for (const region of regions.toReversed()) {
    // An element that holds the title is not furniture, whatever it is called.
    const mayBeFurniture = region.isPartOfPage && !region.holdsTitle;
    region.isFurniture = mayBeFurniture && (region.isTeaserList || isNamedAsFurniture(region, furnitureWords));
    region.parent?.addChild(region, settings);
  }
  for (const region of regions) region.inFurniture = region.isFurniture || Boolean(region.parent?.inFurniture);
  return regions;
}

/**
 * For each block, how much prose lies between the title and it.
 * @param {OutlineBlock[]} blocks
 * @param {Region[]} regions
 * @param {OutlineBlock | undefined} title
 * @param {ArticleSettings} settings
 */
function proseSinceTitle(blocks, regions, title, settings) {
  let total = 0;
  return blocks.map((block) => {
    const before = total;
    if (title && block.index > title.index && !regions[block.element].inFurniture)
      total += proseLength(block, settings);
    return before;
  });
}

/**
 * The `article` element inside `body` that has the page's title and a long text, if there is one.
 * @param {Region} body
 * @param {Region[]} regions
 */
function articleTagIn(body, regions) {
  const tagged = regions.findLast((region) => region.holdsTitle && region.element.tag === 'article');
  const isInside = tagged && body.holdsTitle && tagged.depth > body.depth;
  return isInside && tagged.prose > LONGEST_FURNITURE ? tagged : undefined;
}

/**
 * The region that is most nearly the article and nothing else.
 * @param {Outline} outline
 * @param {Region[]} regions
 * @param {OutlineBlock | undefined} title
 * @param {ArticleSettings} settings
 */
export function articleBody({ blocks, isDeclaredArticle }, regions, title, settings) {
  // An article starts soon after its title. The prose that a region would skip counts against it.
  const skipped = proseSinceTitle(blocks, regions, title, settings);
  /** @param {Region} region */
  const worthOf = (region) => {
    const worth = region.prose - settings.clutterCost * region.clutter;
    // A site may name the article's wrapper after what stands beside it, as in "content-with-sidebar".
    const followsTitle = title && region.start > title.index && skipped[region.start] < LONGEST_SUMMARY;
    const mayBeMisnamed = followsTitle && region.prose > LONGEST_FURNITURE;
    const isDoubtful = region.inFurniture && !mayBeMisnamed;
    return worth * (isDoubtful ? settings.furnitureWorth : 1) - skipped[region.start];
  };
  // Comments are never the body, however much longer than the post they are.
  const candidates = regions.filter((region) => !(region.inComments && region.inFurniture));
  let body = candidates.reduce((best, region) => (worthOf(region) >= worthOf(best) ? region : best));
  if (settings.staysInArticleTag && isDeclaredArticle) body = articleTagIn(body, regions) ?? body;

  // The little that a wrapper adds to the body is a summary, a caption or a notice.
  const leastContent = settings.wrapperShare * (body.prose + body.facts);
  for (const region of regions) {
    const mayBeBody = region.parent === body && !region.isFurniture && region.element.tag !== 'p';
    if (mayBeBody && region.prose + region.facts > leastContent) body = region;
  }
  return body;
}
