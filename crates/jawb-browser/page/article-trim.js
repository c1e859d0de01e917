// Leaves out what a site has put into an article's body without giving it a telling name.

import { isCodeOrRow, isLinkBlock, proseLength, statesPrice } from './article-text.js';

/** @typedef {import('./article-regions.js').Region} Region */
/** @typedef {import('./article-settings.js').ArticleSettings} ArticleSettings */
/** @typedef {import('./article-text.js').OutlineBlock} OutlineBlock */

/** A link that stands alone is a headline above this length. A label is no longer than this. */
const FEW_WORDS = 25;
const LONGEST_CAPTION = 300;
/** If more of the body than this is beside pictures, the pictures are the steps of a guide or the items of a list. */
const MOST_CAPTION_SHARE = 0.25;
/** Letters are small print below this share of the body's size. */
const SMALL_PRINT = 0.9;

/** The blocks of an article's body, with the size and the place that most of its prose has. */
class BodyText {
  /** @param {OutlineBlock[]} blocks @param {Region[]} regions @param {ArticleSettings} settings */
  constructor(blocks, regions, settings) {
    this.blocks = blocks;
    this.regions = regions;
    this.settings = settings;
    this.fontSize = this.#commonest((block) => block.fontSize) ?? 0;
    this.place = this.#commonest((block) => this.#placeOf(block));
  }

  /** @template T @param {(block: OutlineBlock) => T} valueFor The value that the most prose has. */
  #commonest(valueFor) {
    /** @type {Map<T, number>} */
    const lengths = new Map();
    for (const block of this.blocks) {
      const value = valueFor(block);
      lengths.set(value, (lengths.get(value) ?? 0) + proseLength(block, this.settings));
    }
    return [...lengths].sort((a, b) => b[1] - a[1]).at(0)?.[0];
  }

  /** @param {OutlineBlock} block The tag and the depth of its paragraph's element. */
  #placeOf(block) {
    let region = this.regions[block.element];
    while (region.parent && region.element.isInline) region = region.parent;
    return `${region.element.tag} ${region.depth}`;
  }

  /** @param {OutlineBlock | undefined} block */
  #isProse(block) {
    return block !== undefined && proseLength(block, this.settings) > 0;
  }

  /** @param {OutlineBlock} block Whether it is a paragraph that is no quotation, note or price. */
  #isOrdinary(block) {
    const { inQuotation, inNote } = this.regions[block.element];
    return block.type === 'paragraph' && !inQuotation && !inNote && !statesPrice(block);
  }

  /** @param {OutlineBlock} block Whether it is an ordinary paragraph that does not stand where the body's own do. */
  #isInserted(block) {
    return this.#isOrdinary(block) && this.#placeOf(block) !== this.place;
  }

  /** @param {OutlineBlock} block @param {OutlineBlock | undefined} next */
  isHeadline(block, next) {
    if (!isLinkBlock(block, this.settings) || block.length <= FEW_WORDS) return false;
    const isAddress = block.text.includes('/');
    const headsSection = block.type === 'heading' && this.#isProse(next);
    return !isAddress && !headsSection && !isCodeOrRow(block) && !statesPrice(block);
  }

  /** @param {OutlineBlock} block A short picture text that is no link may be a rating or a tick, and is not one. */
  isPictureText(block) {
    const isDescription = block.length > FEW_WORDS || isLinkBlock(block, this.settings);
    return block.isPictureText && isDescription && this.#isOrdinary(block);
  }

  /** @param {OutlineBlock} block */
  #isBesidePicture(block) {
    /** @type {Region | null} */
    let up = this.regions[block.element];
    while (up && !up.element.hasPicture) up = up.parent;
    return up !== null && up.length <= LONGEST_CAPTION && up.element.tag !== 'p' && this.#isInserted(block);
  }

  captions() {
    /** @param {OutlineBlock[]} blocks */
    const total = (blocks) => blocks.reduce((sum, block) => sum + block.length, 0);
    const captions = this.blocks.filter((block) => !block.isPictureText && this.#isBesidePicture(block));
    return total(captions) <= MOST_CAPTION_SHARE * total(this.blocks) ? captions : [];
  }

  /** @param {OutlineBlock} block @param {OutlineBlock | undefined} previous @param {OutlineBlock | undefined} next */
  isLabel(block, previous, next) {
    if (block.length > FEW_WORDS || block.isSentence || block.isPictureText || /\d/.test(block.text)) return false;
    const looksLikeHeading = block.isBold || block.fontSize > this.fontSize;
    // A paragraph that ends with a colon introduces what follows it.
    const interrupts = this.#isProse(previous) && !previous?.text.endsWith(':') && this.#isProse(next);
    return interrupts && !looksLikeHeading && !block.linkedShare && this.#isInserted(block);
  }

  /** @param {OutlineBlock} block @param {OutlineBlock | undefined} previous Whether the article can end with it. */
  mayBeLast(block, previous) {
    if (isCodeOrRow(block) || this.regions[block.element].inQuotation) return true;
    if (block.type === 'item' && !isLinkBlock(block, this.settings)) return true;
    // A section may be one short sentence.
    if (previous?.type === 'heading' && block.text.endsWith('.') && !block.linkedShare) return true;
    const isSmallPrint = block.fontSize < SMALL_PRINT * this.fontSize && this.#isOrdinary(block);
    return this.#isProse(block) && !(this.settings.dropsSmallPrint && isSmallPrint);
  }
}

/**
 * @param {OutlineBlock[]} blocks Those of the body.
 * @param {Region[]} regions
 * @param {boolean} hasCode Whether the page is technical. Its links and short lines are then content.
 * @param {ArticleSettings} settings
 */
export function trimArticle(blocks, regions, hasCode, settings) {
  const body = new BodyText(blocks, regions, settings);
  let kept = blocks;
  if (!hasCode) {
    const captions = new Set(settings.dropsCaptions ? body.captions() : []);
    kept = kept.filter((block) => !captions.has(block));
    if (settings.dropsPictureText) kept = kept.filter((block) => !body.isPictureText(block));
    if (settings.dropsHeadlines) kept = kept.filter((block, i, all) => !body.isHeadline(block, all[i + 1]));
    if (settings.dropsLabels) kept = kept.filter((block, i, all) => !body.isLabel(block, all[i - 1], all[i + 1]));
  }
  if (!settings.dropsEnding) return kept;
  const last = kept.findLastIndex((block, i, all) => body.mayBeLast(block, all[i - 1]));
  return kept.slice(0, last + 1);
}
