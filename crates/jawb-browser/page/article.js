// Finds an article's own text among a page's blocks: the element that holds the most prose and the least else.

import { attribute, isMatch } from './dom.js';

/** @typedef {import('./blocks.js').Placed} Placed */
/** @typedef {import('./box.js').Box} Box */

/** What sites call the things that they put around and into an article. */
const FURNITURE = new RegExp(
  ` (${`comments?|commentlist|disqus|replies|respond|related\\w*|recommend\\w*|recirc\\w*|trending|popular|read ?(more|next|also)
    |more stories|see also|share\\w*|sharing|social|newsletter|subscri\\w+|sign ?up|promo\\w*|sponsor\\w*|ads?|advert\\w*
    |outbrain|taboola|sidebar|breadcrumbs?|nav|navigation|menu|pagination|pager|footer|tags|byline|authors?|bio|meta
    |timestamp|dateline|date|\\w*captions?|credits?|cutline|gallery|slideshow|cookies?|consent|modal|popup|toolbar
    |copyright|disclaimer|teaser|cta|print|noscript`.replace(/\n */g, '')}) `,
);
const FURNITURE_TAGS = /^(nav|aside|footer|header|figcaption|button|select|label|dialog)$/;
/** An `aside` that is part of the text. */
const NOTE = / (admonition|callout|note|warning|caution|danger|important|tip|footnotes?) /;
const PRICE = /\p{Sc}\s?\d|\d\s?(\p{Sc}|kr\b|zł|USD|EUR|GBP|CHF)/u;

/** Fewer characters of prose than this are no article. */
const LEAST_PROSE = 300;
/** The most prose that goes with a link to another article. */
const TEASER = 600;

/** @param {Element} element Whether its id is only its heading's words, for a link to point at. */
const isAnchor = (element) =>
  isMatch(element, 'h1, h2, h3, h4, h5, h6, article :is(h2, h3, h4) + section:not([class], [id*=comment i])') ||
  (isMatch(element, ':is(section:not([class]), .section):has(> :is(h2, h3, h4))') &&
    element.parentElement?.querySelector(':scope > :is(h1, h2, h3)') !== null);

/** @param {Box} box The words of its class, id and like, each between spaces. */
const wordsOf = ({ element }) =>
  ` ${['class', 'itemprop', 'role', ...(attribute(element, 'id') && !isAnchor(element) ? ['id'] : [])].map((name) => attribute(element, name) ?? '').join(' ')} `
    // A site files its posts under tags and categories of any name.
    .replace(/ (tag|category|author|has|no|with|is)-\S+/g, ' ')
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[^a-z]+/gi, ' ')
    .toLowerCase();

/** @param {Placed} block Its length, in which a script without spaces counts for more. */
const weightOf = ({ text }) => text.length + 1.5 * (text.match(/[\u3040-\u9fff\uac00-\ud7af]/g)?.length ?? 0);

/** @param {Placed} block */
const isLink = ({ type, text, markdown, linked }) =>
  linked > 0.7 * text.length && (type !== 'heading' || markdown.includes(']('));

/** @param {Placed} block Whether it is kept wherever in the article it stands. */
const isFigures = ({ type }) => type === 'code' || type === 'row';

/** @param {Placed} block How much of it is running text. */
function proseOf(block) {
  const weight = weightOf(block);
  const sentence = /[.!?。…:"”»)]$/.test(block.text) && weight > 30;
  const runs = block.type !== 'heading' && !isLink(block) && (sentence || weight > 100);
  return runs ? weight - block.linked : 0;
}

/**
 * An element, and what the blocks in it add up to. Furniture inside it counts only as `rest`.
 * @typedef {object} Region
 * @property {Region | null} outer
 * @property {boolean} furniture
 * @property {boolean} paragraph
 * @property {boolean} aside Whether it is, or is in, furniture.
 * @property {boolean} declared Whether it is, or is in, an `article`.
 * @property {number} prose
 * @property {number} rest
 * @property {number} all The weight of all its blocks.
 * @property {number} teasers How many of its children are a linked title with a few words.
 * @property {number} teased The prose of those.
 * @property {number} entries How many of its children have some words under a heading that is a link.
 * @property {number} entered The prose of those.
 * @property {boolean} headed Whether it has such a heading.
 * @property {boolean} titled Whether it has a link that reads like a headline.
 */

/** @param {Region} region Whether it is a list of links to other pages, each with a few words. */
const isList = ({ teasers, teased, prose }) => teasers >= 3 && teased > 0.8 * prose;

/**
 * @param {Placed[]} blocks
 * @param {Placed | undefined} title What holds this is no furniture, whatever its name.
 */
function regionsOf(blocks, title) {
  /** @type {Map<Box, Region>} */
  const regions = new Map();
  const aroundTitle = new Set();
  for (let up = title?.box.parent; up; up = up.parent) aroundTitle.add(up);
  for (const block of blocks) {
    const [prose, weight] = [proseOf(block), weightOf(block)];
    const missing = [];
    for (let /** @type {Box | null} */ up = block.box; up && !regions.has(up); up = up.parent) missing.push(up);
    for (const box of missing.reverse()) {
      const outer = (box.parent && regions.get(box.parent)) ?? null;
      // A paragraph is not what its first few words are.
      const counts =
        box.depth > 1 && (box.display !== 'inline' || weight < 200) && (box.tag === 'header' || !aroundTitle.has(box));
      const words = counts ? wordsOf(box) : '';
      const furniture = counts && (FURNITURE_TAGS.test(box.tag) ? !NOTE.test(words) : FURNITURE.test(words));
      const [aside, declared] = [furniture || Boolean(outer?.aside), box.tag === 'article' || Boolean(outer?.declared)];
      regions.set(box, {
        outer,
        furniture,
        paragraph: box.tag === 'p',
        aside,
        declared,
        prose: 0,
        rest: 0,
        all: 0,
        teasers: 0,
        teased: 0,
        entries: 0,
        entered: 0,
        headed: false,
        titled: false,
      });
    }
    const own = /** @type {Region} */ (regions.get(block.box));
    own.prose += prose;
    own.all += weight;
    if (!prose && !isFigures(block)) own.rest += isLink(block) ? Math.min(weight, 80) : weight / 4;
    own.headed ||= block.type === 'heading' && isLink(block) && block !== title;
    own.titled ||= isLink(block) && (block.type === 'heading' || weight > 30) && block !== title;
  }
  for (const [box, region] of [...regions].reverse()) {
    const { outer } = region;
    if (!outer) continue;
    if (isList(region) && !aroundTitle.has(box)) region.furniture = region.aside = true;
    if (region.titled && region.prose < TEASER && !region.furniture)
      [outer.teasers, outer.teased] = [outer.teasers + 1, outer.teased + region.prose];
    if (region.headed && region.prose && !region.furniture)
      [outer.entries, outer.entered] = [outer.entries + 1, outer.entered + region.prose];
    outer.headed ||= region.headed;
    outer.all += region.all;
    outer.titled ||= region.titled;
    outer.prose += region.furniture ? 0 : region.prose;
    outer.rest += region.furniture ? Math.min(region.all / 20, 100) : region.rest;
  }
  return regions;
}

/** @param {string} text */
const letters = (text) => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');

/** @param {Placed[]} blocks The heading that the document's title repeats, or else the first `h1`. */
function titleOf(blocks) {
  const headings = blocks.filter(({ type }) => type === 'heading');
  const title = letters(document.title);
  const repeated = headings.filter(
    ({ text }) => letters(text).length > title.length / 3 && title.includes(letters(text)),
  );
  return (
    repeated.find(({ level }) => level === 1) ??
    repeated[0] ??
    headings.find((block) => block.level === 1 && !isLink(block))
  );
}

/** @param {Region[]} regions The one that is most nearly the article, and nothing else. */
function bodyOf(regions) {
  /** @param {Region} region */
  const worth = ({ prose, rest, aside }) => (prose - 1.5 * rest) * (aside ? 0.2 : 1);
  let body = regions.reduce((best, region) => (worth(region) >= worth(best) ? region : best));
  // What a wrapper adds to the body is a summary, a caption or a notice.
  const whole = body.prose;
  for (const region of regions)
    if (region.outer === body && !region.furniture && !region.paragraph && region.prose > 0.85 * whole) body = region;
  return body;
}

/**
 * The page's title and article, or null if it is something else: a product, a list, a reference or an app.
 * @param {Placed[]} blocks All of the page's.
 * @param {Placed[]} main All but the site's chrome.
 */
export function articleIn(blocks, main) {
  const title = titleOf(blocks);
  const place = title ? blocks.indexOf(title) : 0;
  // A price that stands under the title, before any running text, is a product's.
  const lead = title ? blocks.slice(place + 1, place + 12) : [];
  const first = lead.find((block) => proseOf(block) > 200 || (block.text.length < 40 && PRICE.test(block.text)));
  const priced = first && first.text.length < 40;
  if (!blocks.length || priced) return null;
  const regions = regionsOf(blocks, title);
  const body = bodyOf([...regions.values()]);
  // The longest of a list's entries is not an article, unless the page's title is its own.
  const titled = new Set();
  for (let up = (title && regions.get(title.box)) ?? null; up; up = up.outer) titled.add(up);
  for (let /** @type {Region | null} */ up = body; up; up = titled.has(up) ? null : up.outer)
    if (up.entries >= 3 && up.entered > 0.8 * up.prose) return null;
  /** @type {Map<Region | null, 'outside' | 'body' | 'furniture'>} */
  const places = new Map([[body, 'body']]);
  for (const region of regions.values()) {
    const around = places.get(region.outer) ?? 'outside';
    if (region !== body) places.set(region, around === 'body' && region.furniture ? 'furniture' : around);
  }
  /** @param {Placed} block */
  const placeOf = (block) => places.get(regions.get(block.box) ?? null);
  let kept = blocks.filter(
    (block) => placeOf(block) === 'body' || (placeOf(block) === 'furniture' && isFigures(block)),
  );

  const others = main.filter(
    (block) => placeOf(block) === 'outside' && !regions.get(block.box)?.aside && !isLink(block),
  );
  const hasCode = main.some(({ type }) => type === 'code');
  const says = body.declared || document.querySelector('meta[property="og:type"][content*=article i]') !== null;
  const fills =
    !hasCode &&
    !others.some((block) => isFigures(block) || (proseOf(block) && blocks.indexOf(block) > blocks.indexOf(kept[0]))) &&
    body.prose > 2 * others.reduce((sum, block) => sum + weightOf(block), 0);
  if (body.prose < LEAST_PROSE || isList(body) || !(says || fills) || others.some(({ type }) => type === 'code'))
    return null;

  // A link that stands alone and reads like a headline leads to another article.
  /** @param {Placed} block */
  const isHeadline = (block) =>
    isLink(block) && !isFigures(block) && !PRICE.test(block.text) && !block.text.includes('/') && weightOf(block) > 25;
  if (!hasCode) kept = kept.filter((block) => !isHeadline(block));
  /** @param {Placed} block */
  const matters = (block) => proseOf(block) > 0 || isFigures(block) || (block.type === 'item' && !isLink(block));
  /** @type {(block: Placed, i: number) => boolean} A section may be one short sentence. */
  const isSection = (block, i) => kept[i - 1]?.type === 'heading' && block.text.endsWith('.') && !block.linked;
  kept = kept.slice(0, kept.findLastIndex((block, i) => matters(block) || isSection(block, i)) + 1);
  // A title that stands apart from the text is left to the document's own, if that repeats it.
  const apart = title && blocks[place + 1] !== kept[0] && letters(document.title).includes(letters(title.text));
  return title && !apart && !kept.includes(title) ? [title, ...kept] : kept;
}
