// The words, thresholds and optional rules with which an article is found. `scripts/figures` measures each of them.

/** @typedef {typeof ARTICLE_SETTINGS} ArticleSettings */

export const ARTICLE_SETTINGS = {
  /** What classes and ids call the things that sites put around and into an article. Each is a regular expression. */
  furnitureWords: String.raw`comments? respond related\w* share\w* sharing social newsletter ads? cta sidebar nav
    breadcrumbs? footer copyright byline authors? bio meta date tags \w*captions? credits? gallery cookies? consent
    modal popup print`.split(/\s+/),

  /** A block that ends like a sentence is prose above this length. */
  sentenceLength: 30,
  /** Any other block is prose above this length. */
  unpunctuatedLength: 100,
  /** A block counts as a link if more than this share of it is linked. */
  linkShare: 0.7,
  /** A teaser has less prose than this beside its link. */
  teaserLength: 600,
  /** How much each character that is not prose counts against an element that might be the body. */
  clutterCost: 1,
  /** How much an element is worth as the body if it is in furniture. */
  furnitureWorth: 0.2,
  /** A child that has more than this share of an element's prose is the body in its place. */
  wrapperShare: 0.85,

  /** Whether to leave out what lies around an `article` element that has the page's title and a long text. */
  staysInArticleTag: true,
  /** Whether to leave out a link that stands alone and reads like the headline of another article. */
  dropsHeadlines: true,
  /** Whether to leave out the text that stands in for a picture. */
  dropsPictureText: true,
  /** Whether to leave out a short text that shares its element with a picture. */
  dropsCaptions: true,
  /** Whether to leave out a word or two between paragraphs, such as "Advertisement". */
  dropsLabels: true,
  /** Whether to leave out what follows the last of the prose, such as tags and buttons. */
  dropsEnding: true,
  /** Whether paragraphs in smaller letters than the body's are part of that ending. */
  dropsSmallPrint: true,
};
