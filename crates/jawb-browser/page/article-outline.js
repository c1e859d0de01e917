// Describes a page's blocks as plain data, so that the rules on articles need no document.

import { endsLikeSentence, lengthInLetters } from './article-text.js';
import { attribute, isMatch } from './dom.js';

/** @typedef {import('./article-text.js').Outline} Outline */
/** @typedef {import('./article-text.js').OutlineElement} OutlineElement */
/** @typedef {import('./blocks.js').Placed} Placed */
/** @typedef {import('./box.js').Box} Box */

const ARTICLE_MARKUP = `meta[property="og:type"][content*=article i], meta[property="article:published_time"],
  [itemprop~=articleBody]`;
const ARTICLE_IN_JSON_LD = /"@type"\s*:\s*\[?\s*"(\w*Article|BlogPosting)"/;

/** Whether the page tells search engines or social networks that it is an article. */
function declaresArticle() {
  if (document.querySelector(ARTICLE_MARKUP)) return true;
  const scripts = [...document.querySelectorAll('script[type="application/ld+json"]')];
  return scripts.some((script) => ARTICLE_IN_JSON_LD.test(script.textContent));
}

/** @param {Element} element Whether it is a heading or a subsection. The id of one only repeats the heading's words. */
function isLinkTarget(element) {
  if (isMatch(element, 'h1, h2, h3, h4, h5, h6')) return true;
  return isMatch(element, ':is(h1, h2, h3) ~ :is(section:not([class]), .section):has(> :is(h2, h3, h4))');
}

/** @param {Element} element The words of its class and id, in lower case, each between spaces. */
function namingWords(element) {
  const id = attribute(element, 'id');
  const names = ` ${attribute(element, 'class') ?? ''} ${id && !isLinkTarget(element) ? id : ''} `;
  // A blog files its posts under tags and categories of any name.
  const ownNames = names.replace(/\s(tag|category)-\S+/g, ' ');
  return ownNames
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^a-z]+/gi, ' ')
    .toLowerCase();
}

/** The elements that have a picture or a video in them. */
function elementsWithPictures() {
  /** @type {Set<Element>} */
  const found = new Set();
  for (const picture of document.querySelectorAll('img, video')) {
    for (let up = picture.parentElement; up && !found.has(up); up = up.parentElement) found.add(up);
  }
  return found;
}

/** @param {Placed} block */
function linkedShareOf({ type, text, markdown, linked }) {
  // A heading often links to itself. Only a link to another page is in its Markdown.
  if (!text || (type === 'heading' && !markdown.includes(']('))) return 0;
  return linked / text.length;
}

/** @param {Placed} block Whether it has nothing but the text that stands in for a picture. */
const isOnlyPicture = ({ box, text }) =>
  box.tag === 'img' && text.length <= (attribute(box.element, 'alt')?.length ?? 0);

/**
 * The box that holds most of a block. A block's own box is that of its first words, which may be a link or a date.
 * @param {Placed} block
 * @param {Map<Box, number>} textLengths Those that are known. One inline element may be around thousands of blocks.
 */
function holderOf({ box, text }, textLengths) {
  let holder = box;
  while (holder.parent && holder.display === 'inline') {
    const length = textLengths.get(holder) ?? holder.element.textContent.length;
    textLengths.set(holder, length);
    if (length >= 0.8 * text.length) break;
    holder = holder.parent;
  }
  return holder;
}

/**
 * @param {Placed[]} blocks All of the page's blocks.
 * @param {Placed[]} main Those that are not the site's chrome.
 * @returns {Outline}
 */
export function outlineOf(blocks, main) {
  const inMain = new Set(main);
  const withPictures = elementsWithPictures();
  /** @type {OutlineElement[]} */
  const elements = [];
  /** @type {Map<Box | null, number>} */
  const indexes = new Map();
  /** @type {Map<Box, number>} */
  const textLengths = new Map();

  /** @param {Box} innermost Adds it after its ancestors, and gives its index. */
  const add = (innermost) => {
    const missing = [];
    for (let /** @type {Box | null} */ up = innermost; up && !indexes.has(up); up = up.parent) missing.push(up);
    for (const box of missing.reverse()) {
      indexes.set(box, elements.length);
      elements.push({
        parent: indexes.get(box.parent) ?? -1,
        tag: box.tag,
        words: namingWords(box.element),
        isInline: box.display === 'inline',
        hasPicture: withPictures.has(box.element),
      });
    }
    return indexes.get(innermost) ?? 0;
  };

  const described = blocks.map((block, index) => {
    const holder = holderOf(block, textLengths);
    return {
      index,
      element: add(holder),
      type: block.type,
      level: block.level ?? 0,
      text: block.text,
      length: lengthInLetters(block.text),
      linkedShare: linkedShareOf(block),
      isSentence: endsLikeSentence(block.text),
      isPictureText: isOnlyPicture(block),
      isMain: inMain.has(block),
      fontSize: parseFloat(holder.style.fontSize),
      isBold: Number(holder.style.fontWeight) >= 600,
    };
  });
  return { title: document.title, isDeclaredArticle: declaresArticle(), elements, blocks: described };
}
