// What can be told of a block by itself: whether it is prose, a link, data or a price.

/** @typedef {import('./article-settings.js').ArticleSettings} ArticleSettings */

/**
 * @typedef {object} OutlineElement
 * @property {number} parent The index of its parent, which comes before it. The root has -1.
 * @property {string} tag
 * @property {string} words The words of its class and id, each between spaces.
 * @property {boolean} isInline
 * @property {boolean} hasPicture
 */

/**
 * @typedef {object} OutlineBlock
 * @property {number} index Its place among the page's blocks.
 * @property {number} element The index of the element that holds it.
 * @property {string} type
 * @property {number} level The level of a heading, or 0.
 * @property {string} text
 * @property {number} length See `lengthInLetters`.
 * @property {number} linkedShare How much of its text is in links.
 * @property {boolean} isSentence Whether it ends like one.
 * @property {boolean} isPictureText Whether it is the text that stands in for a picture.
 * @property {boolean} isMain Whether it is outside the site's chrome.
 * @property {number} fontSize
 * @property {boolean} isBold
 */

/**
 * A page as plain data.
 * @typedef {{title: string, isDeclaredArticle: boolean, elements: OutlineElement[], blocks: OutlineBlock[]}} Outline
 */

const AMOUNT_OF_MONEY = /\p{Sc}\s?\d|\d\s?(\p{Sc}|kr\b|zł|USD|EUR|GBP|CHF)/u;
const CHINESE_JAPANESE_KOREAN = /[\u3040-\u9fff\uac00-\ud7af]/g;

/** @param {string} text Its length, where a Chinese, Japanese or Korean character counts as two and a half letters. */
export const lengthInLetters = (text) => text.length + 1.5 * (text.match(CHINESE_JAPANESE_KOREAN)?.length ?? 0);

/** @param {string} text */
export const endsLikeSentence = (text) => /[.!?。…:"”»)]$/.test(text);

/** @param {OutlineBlock} block */
export const statesPrice = ({ text }) => AMOUNT_OF_MONEY.test(text);

/** @param {OutlineBlock} block Whether it is code or a row of a table. Those are kept wherever in the article they are. */
export const isCodeOrRow = ({ type }) => type === 'code' || type === 'row';

/** @param {OutlineBlock} block @param {ArticleSettings} settings */
export const isLinkBlock = (block, settings) => block.linkedShare > settings.linkShare;

/** @param {OutlineBlock} block @param {ArticleSettings} settings Its length if it is running text, and otherwise 0. */
export function proseLength(block, settings) {
  if (block.type === 'heading' || block.isPictureText || isLinkBlock(block, settings)) return 0;
  const least = block.isSentence ? settings.sentenceLength : settings.unpunctuatedLength;
  return block.length > least ? block.length : 0;
}
