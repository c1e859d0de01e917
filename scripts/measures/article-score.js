// The score of scrapinghub/article-extraction-benchmark: runs of four words, averaged over the pages.

/** @typedef {Map<string, number>} Runs How often a text has each run of words. */
/** @typedef {{precision: number | null, recall: number | null}} PageScore A share of nothing is null. */
/** @typedef {{f1: number, precision: number, recall: number}} Score */

const WORDS_IN_A_RUN = 4;

/**
 * @param {string} text
 * @returns {Runs}
 */
export function runsOf(text) {
  // This is what `\w+` matches in Python, in which the benchmark is written.
  const words = text.match(/[\p{L}\p{N}_]+/gu) ?? [];
  const count = words.length ? Math.max(1, words.length - WORDS_IN_A_RUN + 1) : 0;
  const runs = new Map();
  for (let start = 0; start < count; start++) {
    const run = words.slice(start, start + WORDS_IN_A_RUN).join(' ');
    runs.set(run, (runs.get(run) ?? 0) + 1);
  }
  return runs;
}

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/**
 * @param {Runs} found
 * @param {Runs} expected
 * @returns {PageScore}
 */
export function scorePage(found, expected) {
  let shared = 0;
  for (const [run, count] of expected) shared += Math.min(count, found.get(run) ?? 0);
  return {
    precision: found.size ? shared / sum([...found.values()]) : null,
    recall: expected.size ? shared / sum([...expected.values()]) : null,
  };
}

/**
 * Averages precision and recall over the pages, and combines the two averages.
 * @param {PageScore[]} pages
 * @returns {Score}
 */
export function combine(pages) {
  /** @param {(number | null)[]} shares */
  const mean = (shares) => {
    const known = shares.filter((each) => each !== null);
    return known.length ? sum(known) / known.length : 0;
  };
  const precision = mean(pages.map((page) => page.precision));
  const recall = mean(pages.map((page) => page.recall));
  const f1 = precision + recall ? (2 * precision * recall) / (precision + recall) : 0;
  return { f1, precision, recall };
}

/** @param {Score} score */
export const describeScore = ({ f1, precision, recall }) =>
  `F1 ${f1.toFixed(3)} (precision ${precision.toFixed(3)}, recall ${recall.toFixed(3)})`;
